/* The merged timeline, in nanoseconds from the merge's origin, and what its items are. */

#include "model/core/ms-text.h"
#include "model/formats/simpler-ranks/ms-ranks.h"

static const MsCapture *
get_capture (const MsRank *rank)
{
  return ms_simpler_get (rank->run)->capture;
}

static gint64
place_tick (const MsRanks *self, const MsRank *rank, gint64 tick)
{
  return ms_placement_to_host (&rank->placement, get_capture (rank), tick) - self->origin;
}

/* Returns the host's record behind one of a rank's own items, or NULL for the device's. */
static const MsPhase *
get_host_phase (const MsRank *rank, guint32 item)
{
  const MsSimpler *simpler = ms_simpler_get (rank->run);
  MsBar bar = ms_simpler_get_bar (simpler, item);

  if (bar.kind != MS_BAR_PHASE && bar.kind != MS_BAR_MARKER)
    return NULL;

  const MsPhase *phase =
      &simpler->capture->phases[bar.kind == MS_BAR_PHASE ? bar.index : simpler->markers[bar.index].phase];

  return ms_track_is_host (&simpler->capture->tracks[phase->track]) ? phase : NULL;
}

/* Takes a slice of a rank's own timeline to the merged one. */
static MsSlice
place_slice (const MsRanks *self, const MsRank *rank, MsSlice own)
{
  const MsPhase *phase = get_host_phase (rank, own.item);
  MsSlice slice = { place_tick (self, rank, own.start), place_tick (self, rank, own.end),
                    rank->names[own.name], rank->first_item + MS_RANK_OWN_ITEMS + own.item, own.row };

  if (own.lead > 0)
    slice.lead =
        (guint32) CLAMP (place_tick (self, rank, own.start + own.lead) - slice.start, 0, G_MAXUINT32);
  if (phase != NULL)
    {
      slice.start = get_capture (rank)->host_origin + MAX (phase->start, 0) - self->origin;
      slice.end = MAX (get_capture (rank)->host_origin + phase->end - self->origin, slice.start);
    }
  return slice;
}

static void
copy_lane (const MsRanks *self, const MsRank *rank, const MsLane *own, MsLane *lane)
{
  g_autofree MsSlice *slices = g_new (MsSlice, own->n_slices + 1);
  gboolean has_host = FALSE;
  guint32 count = 0;

  if (own->counter != NULL)
    {
      gint64 *time = g_new (gint64, own->counter->len);
      double *value = g_new (double, own->counter->len);

      for (guint32 i = 0; i < own->counter->len; i++)
        {
          time[i] = place_tick (self, rank, ms_counter_get_time (own->counter, i));
          value[i] = ms_counter_get_value (own->counter, i);
        }
      lane->counter = ms_counter_new (time, value, own->counter->len);
    }
  for (guint32 r = 0; r < own->n_rows; r++)
    for (guint32 i = 0; i < own->rows[r].len; i++)
      {
        const MsSliceRow *row = &own->rows[r];

        has_host |= row->start[i] <= 0 && get_host_phase (rank, row->item[i]) != NULL;
        slices[count++] = place_slice (self, rank,
                                       (MsSlice){ row->start[i], row->end[i], row->name[i], row->item[i], r,
                                                  row->lead != NULL ? row->lead[i] : 0 });
      }

  /* The host's records have moved against the device's. */
  if (has_host)
    {
      ms_slices_sort (slices, count);
      ms_slices_pack (slices, count);
    }
  ms_lane_set_slices (lane, slices, count);
}

static MsGroup *
add_group (MsTimeline *timeline, const MsRank *rank, const char *view, MsGroupFlags flags)
{
  g_autofree char *name = g_strdup_printf ("rank%lld / %s", (long long) rank->folder->rank, view);

  return ms_timeline_add_group (timeline, timeline->groups->len + 1, name, flags);
}

static MsGroup *
add_device_group (MsTimeline *timeline, const MsRank *rank, const char *view, MsGroupFlags flags)
{
  MsGroup *group = add_group (timeline, rank, view, flags);

  group->clock = rank->first_item;
  group->slack = ms_placement_get_slack (&rank->placement);
  return group;
}

static gboolean
add_capture (MsTimeline *timeline, const MsRanks *self, const MsRank *rank, MsJob *job, GError **error)
{
  g_autoptr (MsTimeline) own = rank->run->format->build_timeline (rank->run, job, error);

  if (own == NULL)
    return FALSE;
  for (guint32 name = 0; name < ms_string_pool_get_count (own->names); name++)
    timeline->colors[rank->names[name]] = own->colors[name];
  for (guint32 i = 0; i < own->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (own, i);
      const MsGroup *group = ms_timeline_get_group (own, lane->group);

      if (i == group->first_lane)
        (group->id == MS_PID_ORCHESTRATOR
                 && ms_capture_count_phases (get_capture (rank), MS_TRACK_ORCHESTRATOR) == 0
             ? add_group
             : add_device_group) (timeline, rank, group->name, group->flags)
            ->detail = g_strdup (group->detail);
      copy_lane (self, rank, lane, ms_timeline_add_lane (timeline, lane->id, "%s", lane->name));
    }
  return TRUE;
}

static void
add_bar (MsTimeline *timeline, const char *lane, gint64 start, gint64 length, guint32 name, guint32 item)
{
  ms_lane_set_slices (ms_timeline_add_lane (timeline, timeline->lanes->len, "%s", lane),
                      &(MsSlice){ start, start + length, name, item }, 1);
}

static void
add_placement (MsTimeline *timeline, const MsRanks *self, const MsRank *rank)
{
  const MsPlacement *placement = &rank->placement;
  const MsHostLog *log = self->log;
  g_autoptr (GString) slack = g_string_new (NULL);

  add_group (timeline, rank, "Host", 0);
  for (guint32 i = 0; i < self->lanes->lanes->len; i++)
    if (ms_host_lanes_get (self->lanes, i)->pid == placement->pid
        && ms_ranks_find_pid (self, placement->pid) == rank)
      ms_host_lanes_draw (self->lanes, log, i, self->origin, timeline);
  add_device_group (timeline, rank, "Device phases (placed)", 0);
  MS_BUCKET_FOREACH (i, &log->spans_by_call, rank->window->call)
    {
      const MsHostSpan *span = &log->spans[i];
      const char *name = ms_host_get_name (log, span);

      if (span->on_device && span->is_stage && span->dur > 0 && g_str_has_prefix (name, MS_SPAN_WALL))
        add_bar (timeline, strrchr (name, '.') + 1, placement->low + span->ts - self->origin, span->dur,
                 span->name, i);
    }
  ms_append_duration (slack, (double) ms_placement_get_slack (placement) / 1e9);
  add_group (timeline, rank, "Placement Bound", 0)->detail =
      g_strdup_printf (_ ("up to %s later"), slack->str);
  add_bar (timeline, "runner_run", placement->outer_start - self->origin, placement->outer_duration,
           self->window_name, rank->first_item);
  add_bar (timeline, "slack", placement->low - self->origin, ms_placement_get_slack (placement),
           self->slack_name, rank->first_item + 1);
  timeline->hatched_name = self->slack_name;
  timeline->colors[self->slack_name] = MS_COLOR_FRONT_GAP;
  timeline->colors[self->window_name] = MS_COLOR_NEUTRAL;
}

MsTimeline *
ms_ranks_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsRanks *self = run->records;
  g_autoptr (MsTimeline) timeline = ms_timeline_new (run->names, (MsClock){ 1e9 });

  for (guint32 i = 0; i < self->lanes->lanes->len; i++)
    {
      const MsHostLane *lane = ms_host_lanes_get (self->lanes, i);

      if (ms_ranks_find_pid (self, lane->pid) != NULL)
        continue;
      if (i == 0 || lane->pid != lane[-1].pid)
        ms_timeline_add_group (timeline, timeline->groups->len + 1, lane->process, 0);
      ms_host_lanes_draw (self->lanes, self->log, i, self->origin, timeline);
    }
  for (guint i = 0; self->is_placed && i < self->n_ranks; i++)
    add_placement (timeline, self, &self->ranks[i]);
  for (guint i = 0; self->is_placed && i < self->n_ranks; i++)
    if (!add_capture (timeline, self, &self->ranks[i], job, error))
      return NULL;
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}

const MsRank *
ms_ranks_find_rank (const MsRanks *self, guint32 item)
{
  for (guint i = self->n_ranks; self->is_placed && i-- > 0;)
    if (item < self->log->n_spans
            ? self->log->spans[item].on_device && self->log->spans[item].call == self->ranks[i].window->call
            : item >= self->ranks[i].first_item)
      return &self->ranks[i];
  return NULL;
}

/* Returns what @item is in the rank's own run; nothing for a span or a bar of the placement. @rank may be
 * NULL. */
static MsRef
get_own_ref (const MsRank *rank, guint32 item)
{
  return rank != NULL && item >= rank->first_item + MS_RANK_OWN_ITEMS
             ? ms_ref (MS_REF_SLICE, item - rank->first_item - MS_RANK_OWN_ITEMS)
             : MS_NO_REF;
}

void
ms_ranks_append_label (MsRun *run, MsRef ref, GString *out)
{
  const MsRanks *self = run->records;
  const MsRank *rank = ms_ranks_find_rank (self, ref.index);

  if (ref.index < self->log->n_spans)
    g_string_append (out, ms_host_get_name (self->log, &self->log->spans[ref.index]));
  else if (get_own_ref (rank, ref.index).kind != MS_REF_NONE)
    ms_run_append_label (rank->run, get_own_ref (rank, ref.index), out);
  else if (rank != NULL)
    g_string_append (out, ms_string_pool_get (run->names, ref.index == rank->first_item ? self->window_name
                                                                                        : self->slack_name));
}

/* Copies the plain fields of a rank's own description: its links and tables lead into that run, not this one.
 */
static void
add_own_fields (MsReport *report, const MsRank *rank, MsRef ref)
{
  g_autoptr (MsReport) own = rank->run->format->describe (rank->run, ref);

  ms_report_add_heading (report, _ ("On the device’s own clock"));
  for (guint i = 0; own != NULL && i < own->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (own, i);

      if (ms_item_has_value (item))
        ms_report_add (report, NULL, item->title, item->unit, item->value);
    }
}

MsReport *
ms_ranks_describe (MsRun *run, MsRef ref)
{
  const MsRanks *self = run->records;
  const MsRank *rank = ms_ranks_find_rank (self, ref.index);
  g_autoptr (GString) label = g_string_new (NULL);

  ms_ranks_append_label (run, ref, label);

  MsReport *report = ref.index < self->log->n_spans ? ms_host_describe_span (self->log, ref.index)
                                                    : ms_report_new (label->str);

  if (rank == NULL)
    return report;
  ms_report_add_count (report, NULL, _ ("Rank"), rank->folder->rank);
  ms_report_add (report, NULL, _ ("Slack"), MS_UNIT_US,
                 ms_real ((double) ms_placement_get_slack (&rank->placement) / 1000));
  if (get_own_ref (rank, ref.index).kind != MS_REF_NONE)
    add_own_fields (report, rank, get_own_ref (rank, ref.index));
  return report;
}

/* Moves one end of a rank's own arrow to the merged timeline. */
static void
place_end (const MsRanks *self, const MsRank *rank, guint32 *item, gint64 *tick)
{
  const MsSimpler *simpler = ms_simpler_get (rank->run);
  MsSlice slice =
      place_slice (self, rank, ms_simpler_get_slice (simpler, ms_simpler_get_bar (simpler, *item)));

  *tick = get_host_phase (rank, *item) != NULL ? slice.end : place_tick (self, rank, *tick);
  *item = slice.item;
}

void
ms_ranks_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  const MsRanks *self = run->records;
  const MsRank *rank = ms_ranks_find_rank (self, item);
  MsRef own = get_own_ref (rank, item);
  guint first = arrows->len;

  if (item < self->log->n_spans)
    ms_host_list_flows (self->lanes, item, self->origin, limit, arrows);
  if (own.kind == MS_REF_NONE)
    return;
  rank->run->format->list_arrows (rank->run, own.index, limit, arrows);
  for (guint i = first; i < arrows->len; i++)
    {
      MsArrow *arrow = &g_array_index (arrows, MsArrow, i);

      place_end (self, rank, &arrow->from, &arrow->from_tick);
      place_end (self, rank, &arrow->to, &arrow->to_tick);
    }
}
