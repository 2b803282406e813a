/* A lane for each profile, in which neighbouring samples merge as far as their stacks agree. */

#include "model/formats/stacks/ms-speedscope-private.h"

/* Leaves room for rounding. */
#define MAX_EXTENT ((double) MS_MAX_TICK / 2)

static MsWeightUnit
get_axis_unit (const MsSpeedscope *self)
{
  return ms_speedscope_get_profile (self, self->active)->unit;
}

/* Returns the ticks in one of @profile's units, or 0 if the axis measures something else. */
static double
get_natural_scale (const MsSpeedscope *self, const MsProfile *profile)
{
  if (ms_weight_unit_get_ns (get_axis_unit (self)) > 0)
    return ms_weight_unit_get_ns (profile->unit);
  return profile->unit == get_axis_unit (self);
}

static double
get_start (const MsProfile *profile)
{
  return g_array_index (profile->steps, MsProfileStep, 0).at;
}

static double
get_end (const MsProfile *profile)
{
  return g_array_index (profile->steps, MsProfileStep, profile->steps->len - 1).at;
}

gboolean
ms_speedscope_place_profiles (MsSpeedscope *self)
{
  double start = INFINITY, end = -INFINITY;

  for (guint i = 0; i < self->profiles->len; i++)
    {
      MsProfile *profile = ms_speedscope_get_profile (self, i);
      double scale = profile->ticks_per_unit = get_natural_scale (self, profile);

      if (scale > 0 && profile->steps->len > 1)
        {
          start = MIN (start, get_start (profile) * scale);
          end = MAX (end, get_end (profile) * scale);
        }
    }
  for (guint i = 0; i < self->profiles->len; i++)
    {
      MsProfile *profile = ms_speedscope_get_profile (self, i);
      double length = get_end (profile) - get_start (profile);

      profile->origin = get_start (profile);
      if (profile->ticks_per_unit == 0)
        profile->ticks_per_unit = MAX (end - start, 1) / MAX (length, 1e-9);
      else if (profile->steps->len > 1)
        profile->origin = start / profile->ticks_per_unit;
    }
  return end - start <= MAX_EXTENT;
}

/* Appends the slices of @profile, numbering their items from @first_item. */
static gboolean
list_slices (const MsCallTree *stacks,
             const MsProfile *profile,
             guint32 first_item,
             guint32 *open,
             GArray *slices,
             MsJob *job,
             GError **error)
{
  guint32 current = MS_CALL_ROOT;

  for (guint i = 0; i < profile->steps->len; i++)
    {
      MsProfileStep step = g_array_index (profile->steps, MsProfileStep, i);
      gint64 tick = ms_profile_get_tick (profile, step.at);

      if (ms_is_checkpoint (i) && !ms_job_check (job, error))
        return FALSE;

      /* Both stacks are climbed to where they meet. At any depth the old frame is met before the new. */
      for (guint32 next = step.node; next != current;)
        if (stacks->depth[current] >= stacks->depth[next])
          {
            g_array_index (slices, MsSlice, open[stacks->depth[current]]).end = tick;
            current = stacks->parent[current];
          }
        else
          {
            MsSlice slice = { tick, tick, stacks->name[next], first_item + slices->len,
                              stacks->depth[next] - 1 };

            open[stacks->depth[next]] = slices->len;
            g_array_append_val (slices, slice);
            next = stacks->parent[next];
          }
      current = step.node;
    }
  return TRUE;
}

MsTimeline *
ms_speedscope_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsSpeedscope *self = run->records;
  MsWeightUnit unit = get_axis_unit (self);
  g_autoptr (MsTimeline) timeline = ms_timeline_new (
      run->names, (MsClock){ ms_weight_unit_get_ns (unit) > 0 ? 1e9 : 0, ms_weight_unit_get_title (unit) });
  g_autoptr (GArray) slices = ms_array_new (MsSlice);
  g_autofree guint32 *open = ms_indexes_new ((gsize) self->stacks->max_depth + 1);
  guint32 n_items = 0;

  for (guint32 name = 0; name < ms_string_pool_get_count (run->names); name++)
    timeline->colors[name] = ms_call_tree_get_color (self->stacks, name);
  for (int is_foreign = FALSE; is_foreign <= TRUE; is_foreign++)
    {
      MsGroup *group = ms_timeline_add_group (timeline, is_foreign,
                                              is_foreign ? "Profiles in other units" : _ ("Profiles"),
                                              is_foreign ? 0 : MS_GROUP_WORKERS);

      group->detail = is_foreign ? g_strdup (_ ("stretched to fit the axis")) : NULL;
      for (guint i = 0; i < self->profiles->len; i++)
        {
          const MsProfile *profile = ms_speedscope_get_profile (self, i);

          if ((get_natural_scale (self, profile) == 0) != is_foreign)
            continue;
          if (!list_slices (self->stacks, profile, n_items, open, g_array_set_size (slices, 0), job, error))
            return NULL;
          ms_lane_set_slices (ms_timeline_add_lane (timeline, i, "%s", run->parts[i]),
                              (MsSlice *) slices->data, slices->len);
          n_items += slices->len;
        }
    }
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}

static void
add_weight (MsReport *report, const char *title, const MsProfile *profile, gint64 ticks)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_weight_append (text, (double) ticks / profile->ticks_per_unit, profile->unit);
  ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (text->str));
}

MsReport *
ms_speedscope_describe (MsRun *run, MsRef ref)
{
  const MsTimeline *timeline = ref.kind == MS_REF_SLICE ? ms_run_get_timeline (run, NULL, NULL) : NULL;
  MsPlace place;

  if (timeline == NULL || !ms_timeline_locate (timeline, ref.index, &place))
    return NULL;

  const MsLane *lane = ms_timeline_get_lane (timeline, place.lane);
  const MsProfile *profile = ms_speedscope_get_profile (run->records, (guint) lane->id);
  const MsSliceRow *row = &lane->rows[place.row], *below = place.row + 1 < lane->n_rows ? row + 1 : NULL;
  gint64 start = row->start[place.index], end = row->end[place.index], own = end - start;
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, row->name[place.index]));

  if (below != NULL)
    for (guint32 i = ms_slice_row_seek (below, start + 1); i < below->len && below->start[i] < end; i++)
      own -= below->end[i] - below->start[i];
  ms_report_set_subtitle (report, "%s", lane->name);
  ms_report_add_heading (report, _ ("Extent"));
  add_weight (report, _ ("Start"), profile, start);
  add_weight (report, _ ("End"), profile, end);
  add_weight (report, _ ("Total"), profile, end - start);
  add_weight (report, _ ("Self"), profile, own);
  return report;
}
