#include "model/core/ms-sort.h"
#include "model/core/ms-text.h"
#include "model/core/ms-timeline-private.h"

void
ms_clock_append (const MsClock *self, GString *out, double ticks)
{
  if (self->rate > 0)
    ms_append_duration (out, ticks / self->rate);
  else
    g_string_append_printf (out, "%.0f %s", ticks, self->unit);
}

static void
free_lane (gpointer data)
{
  MsLane *lane = data;

  g_free (lane->name);
  g_free (lane->rows);
  g_free (lane->columns);
  g_free (lane->summaries);
  g_clear_pointer (&lane->counter, ms_counter_free);
  g_free (lane);
}

static void
free_group (gpointer data)
{
  MsGroup *group = data;

  g_free (group->name);
  g_free (group->detail);
  g_free (group->occupancy.busy_before);
  g_free (group);
}

static void
clear_period (gpointer period)
{
  g_free (((MsPeriod *) period)->name);
}

MsTimeline *
ms_timeline_new (const MsStringPool *names, MsClock clock)
{
  MsTimeline *self = g_new0 (MsTimeline, 1);
  guint32 n_names = ms_string_pool_get_count (names);

  self->clock = clock;
  self->names = names;
  self->hatched_name = MS_NONE;
  self->colors = g_new (MsColor, n_names + 1);
  for (guint32 name = 0; name < n_names; name++)
    self->colors[name] = ms_color_for_name (ms_string_pool_get (names, name));
  self->groups = g_ptr_array_new_with_free_func (free_group);
  self->lanes = g_ptr_array_new_with_free_func (free_lane);
  self->periods = ms_array_new (MsPeriod);
  g_array_set_clear_func (self->periods, clear_period);
  self->overview_title = _ ("Lanes busy");
  return self;
}

void
ms_timeline_free (MsTimeline *self)
{
  g_free (self->colors);
  g_ptr_array_unref (self->groups);
  g_ptr_array_unref (self->lanes);
  g_array_unref (self->periods);
  g_free (self->unfinished);
  g_free (self->occupancy.busy_before);
  g_free (self->places);
  g_free (self);
}

MsGroup *
ms_timeline_add_group (MsTimeline *self, gint64 id, const char *name, MsGroupFlags flags)
{
  MsGroup *group = g_new (MsGroup, 1);

  *group = (MsGroup){ .id = id, .name = g_utf8_make_valid (name, -1), .flags = flags };
  g_ptr_array_add (self->groups, group);
  return group;
}

MsLane *
ms_timeline_add_lane (MsTimeline *self, gint64 id, const char *format, ...)
{
  g_return_val_if_fail (self->groups->len > 0, NULL);

  MsLane *lane = g_new (MsLane, 1);
  va_list args;

  va_start (args, format);
  g_autofree char *name = g_strdup_vprintf (format, args);
  va_end (args);

  *lane = (MsLane){ .id = id, .name = g_utf8_make_valid (name, -1), .group = self->groups->len - 1 };
  g_ptr_array_add (self->lanes, lane);
  return lane;
}

void
ms_timeline_add_period (MsTimeline *self, gint64 start, gint64 end, const char *name)
{
  *ms_array_push (self->periods, MsPeriod) = (MsPeriod){ start, end, g_strdup (name) };
}

void
ms_lane_set_slices (MsLane *self, const MsSlice *slices, guint32 count)
{
  g_return_if_fail (self->rows == NULL);

  g_auto (MsBuckets) by_row = { 0 };
  gboolean has_lead = FALSE;
  gsize n_summaries = 0;

  if (count == 0)
    return;
  for (guint32 i = 0; i < count; i++)
    {
      self->n_rows = MAX (self->n_rows, slices[i].row + 1);
      has_lead |= slices[i].lead > 0;
    }
  ms_buckets_init_by (&by_row, self->n_rows, MsSlice, slices, row, count);
  for (guint32 row = 0; row < self->n_rows; row++)
    n_summaries += ms_slice_row_count_summaries (ms_buckets_size (&by_row, row));

  self->n_slices = count;
  self->rows = g_new (MsSliceRow, self->n_rows);
  self->summaries = g_new (MsSummary, n_summaries + 1);
  self->columns = g_malloc_n (count, 2 * sizeof (gint64) + (2 + has_lead) * sizeof (guint32));

  gint64 *start = self->columns, *end = start + count;
  guint32 *name = (guint32 *) (end + count), *item = name + count, *lead = item + count;
  MsSummary *summaries = self->summaries;

  for (guint32 i = 0; i < count; i++)
    {
      const MsSlice *slice = &slices[by_row.items[i]];

      start[i] = slice->start;
      end[i] = slice->end;
      name[i] = slice->name;
      item[i] = slice->item;
      if (has_lead)
        lead[i] = slice->lead;
    }
  for (guint32 row = 0; row < self->n_rows; row++)
    {
      guint32 at = by_row.offsets[row];

      self->rows[row] = (MsSliceRow){ .start = start + at,
                                      .end = end + at,
                                      .name = name + at,
                                      .item = item + at,
                                      .lead = has_lead ? lead + at : NULL,
                                      .len = ms_buckets_size (&by_row, row) };
      ms_slice_row_summarise (&self->rows[row], summaries);
      summaries += ms_slice_row_count_summaries (self->rows[row].len);
    }
}

static void
drop_empty (MsTimeline *self)
{
  gsize n_lanes, n_groups;
  g_autofree MsLane **lanes = (MsLane **) g_ptr_array_steal (self->lanes, &n_lanes);
  g_autofree MsGroup **groups = (MsGroup **) g_ptr_array_steal (self->groups, &n_groups);

  for (gsize i = 0; i < n_lanes; i++)
    {
      MsGroup *group = groups[lanes[i]->group];

      if (lanes[i]->n_slices == 0 && (lanes[i]->counter == NULL || lanes[i]->counter->len == 0))
        {
          free_lane (lanes[i]);
          continue;
        }
      if (group->n_lanes++ == 0)
        {
          group->first_lane = self->lanes->len;
          g_ptr_array_add (self->groups, group);
        }
      lanes[i]->group = self->groups->len - 1;
      g_ptr_array_add (self->lanes, lanes[i]);
    }
  for (gsize i = 0; i < n_groups; i++)
    if (groups[i]->n_lanes == 0)
      free_group (groups[i]);
}

static void
widen_extent (MsTimeline *self, gint64 start, gint64 end)
{
  self->start = MIN (self->start, start);
  self->end = MAX (self->end, end);
}

static void
number_rows (MsTimeline *self, MsLane *lane)
{
  for (MsSliceRow *row = lane->rows; row != NULL && row < lane->rows + lane->n_rows; row++)
    {
      row->first_slice = self->n_slices;
      row->first_summary = self->n_summaries;
      self->n_slices += row->len;
      self->n_summaries += ms_slice_row_count_summaries (row->len);
      if (row->len > 0)
        widen_extent (self, row->start[0], row->end[row->len - 1]);
    }
  for (guint32 i = 0; lane->rows != NULL && i < lane->n_slices; i++)
    self->n_items = MAX (self->n_items, lane->rows[0].item[i] + 1);
}

void
ms_timeline_finish (MsTimeline *self)
{
  drop_empty (self);
  self->start = self->lanes->len > 0 ? G_MAXINT64 : 0;
  self->end = self->lanes->len > 0 ? G_MININT64 : 0;
  for (guint32 i = 0; i < self->lanes->len; i++)
    {
      MsLane *lane = self->lanes->pdata[i];

      number_rows (self, lane);
      if (lane->counter != NULL)
        widen_extent (self, ms_counter_get_time (lane->counter, 0),
                      ms_counter_get_time (lane->counter, lane->counter->len - 1) - lane->overhang);
      if (lane->samples != NULL)
        widen_extent (self, ms_counter_get_time (lane->samples, 0),
                      ms_counter_get_time (lane->samples, lane->samples->len - 1));
    }
  /* The extent is divided by, so it must not vanish when both ends are rounded to doubles. */
  self->end = MAX (self->end, self->start + MAX (1, ABS (self->start) >> 50));

  self->places = (gpointer) ms_indexes_new (2 * (gsize) self->n_items);
  for (guint32 i = 0; i < self->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (self, i);

      for (guint32 position = 0; position < lane->n_slices; position++)
        {
          self->places[lane->rows[0].item[position]].lane = i;
          self->places[lane->rows[0].item[position]].position = position;
        }
    }
  ms_timeline_measure_occupancy (self);
}

gint64
ms_timeline_get_doubt (const MsTimeline *self, guint32 lane, guint32 other_lane)
{
  const MsGroup *a = ms_timeline_get_group (self, ms_timeline_get_lane (self, lane)->group),
                *b = ms_timeline_get_group (self, ms_timeline_get_lane (self, other_lane)->group);

  return a->clock != b->clock ? a->slack + b->slack : 0;
}

guint8 *
ms_timeline_flag_groups (const MsTimeline *self, GHashTable *ids)
{
  guint8 *flags = g_new0 (guint8, self->lanes->len + 1);

  for (guint32 i = 0; i < self->groups->len; i++)
    {
      const MsGroup *group = ms_timeline_get_group (self, i);

      memset (flags + group->first_lane, g_hash_table_contains (ids, GUINT_TO_POINTER (group->id)),
              group->n_lanes);
    }
  return flags;
}

gboolean
ms_timeline_locate (const MsTimeline *self, guint32 item, MsPlace *place)
{
  if (item >= self->n_items || self->places[item].lane == MS_NONE)
    return FALSE;

  const MsLane *lane = ms_timeline_get_lane (self, self->places[item].lane);
  guint32 slice = lane->rows[0].first_slice + self->places[item].position;
  guint32 low = 0, high = lane->n_rows - 1;

  while (low < high)
    {
      guint32 middle = high - (high - low) / 2;

      if (lane->rows[middle].first_slice <= slice)
        low = middle;
      else
        high = middle - 1;
    }
  *place = (MsPlace){ self->places[item].lane, low, slice - lane->rows[low].first_slice };
  return TRUE;
}
