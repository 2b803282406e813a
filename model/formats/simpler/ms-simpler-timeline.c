/* The lanes of a capture. Groups and lanes have the numbers and names of simpler's own Chrome traces. */

#include "model/core/ms-parallel.h"
#include "model/formats/simpler/ms-simpler-private.h"

/* A lane that is yet to be filled. */
typedef struct
{
  MsLane *lane;
  MsBarKind kind;
  GArray *indexes; /* guint32, of bars of that kind */
  int queue;       /* of a counter, else -1 */
} Order;

typedef struct
{
  const MsSimpler *simpler;
  const MsCapture *capture;
  MsTimeline *timeline;
  GArray *orders;
  MsJob *job;
} Builder;

/* Returns the array to which the lane's bars are to be added. */
static GArray *
order_bars (Builder *self, MsLane *lane, MsBarKind kind)
{
  Order order = { lane, kind, ms_array_new (guint32), -1 };

  g_array_append_val (self->orders, order);
  return order.indexes;
}

/* Sub-lanes take their bars by start, then task id, then file order. */
static void
sort_for_sub_lanes (const MsSimpler *simpler, MsSlice *slices, guint32 count)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, count + 1);
  g_autofree MsSlice *unsorted = g_memdup2 (slices, count * sizeof *slices);

  for (guint32 i = 0; i < count; i++)
    {
      MsBar bar = ms_simpler_get_bar (simpler, slices[i].item);

      order[i] = (MsKeyed){ bar.kind == MS_BAR_EXPANSION ? simpler->expansions[bar.index].id
                                                         : simpler->capture->rows[bar.index].id,
                            i };
    }
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    order[i].key = ms_signed_key (unsorted[order[i].index].start);
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    slices[i] = unsorted[order[i].index];
}

static void
fill_bars (const Builder *self, const Order *order)
{
  guint32 count = order->indexes->len;
  g_autofree MsSlice *slices = g_new (MsSlice, count + 1);
  gboolean rising = TRUE;

  for (guint32 i = 0; i < count; i++)
    {
      slices[i] = ms_simpler_get_slice (self->simpler,
                                        (MsBar){ order->kind, g_array_index (order->indexes, guint32, i) });
      rising &= i == 0 || slices[i - 1].start < slices[i].start;
    }
  if (!rising && (order->kind == MS_BAR_SCHEDULED || order->kind == MS_BAR_EXPANSION))
    sort_for_sub_lanes (self->simpler, slices, count);
  else if (!rising)
    ms_slices_sort (slices, count);
  ms_slices_pack (slices, count);
  ms_lane_set_slices (order->lane, slices, count);
}

static void
fill_queue (const Builder *self, const Order *order)
{
  guint32 count = 0;
  gint64 *time = g_new (gint64, order->indexes->len + 1);
  double *value = g_new (double, order->indexes->len + 1);

  /* A sample that repeats the one before adds nothing, but the last shows how far the record goes. */
  for (guint32 i = 0; i < order->indexes->len; i++)
    {
      const MsPhase *phase = &self->capture->phases[g_array_index (order->indexes, guint32, i)];

      time[count] = MAX (phase->end, 0);
      value[count] = phase->queue_at_end[order->queue];
      count += count == 0 || value[count] != value[count - 1] || i + 1 == order->indexes->len;
    }
  order->lane->counter = ms_counter_new (time, value, count);
}

static void
fill_lane (guint index, gpointer data)
{
  const Builder *self = data;
  const Order *order = &g_array_index (self->orders, Order, index);

  if (ms_job_check (self->job, NULL))
    (order->queue >= 0 ? fill_queue : fill_bars) (self, order);
  g_array_unref (order->indexes);
}

/* Returns the tracks of @kind, as guint32, by their index. */
static GArray *
list_tracks (const MsCapture *capture, MsTrackKind kind)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, capture->n_tracks + 1);
  GArray *tracks = ms_array_new (guint32);
  guint count = 0;

  for (guint32 i = 0; i < capture->n_tracks; i++)
    if (capture->tracks[i].kind == kind && capture->tracks[i].count > 0)
      order[count++] = (MsKeyed){ (guint64) capture->tracks[i].index, i };
  ms_sort_keyed (order, count);
  for (guint i = 0; i < count; i++)
    *ms_array_push (tracks, guint32) = order[i].index;
  return tracks;
}

/* Adds a lane for each track of @kind. Without @numbered there is only one, and @name is all its name. */
static void
add_plain_tracks (Builder *self, MsTrackKind kind, gint64 first_tid, const char *name, gboolean numbered)
{
  g_autoptr (GArray) tracks = list_tracks (self->capture, kind);

  for (guint i = 0; i < tracks->len; i++)
    {
      const MsTrack *track = &self->capture->tracks[g_array_index (tracks, guint32, i)];
      MsLane *lane = numbered ? ms_timeline_add_lane (self->timeline, first_tid + track->index,
                                                      "%s%" G_GINT64_FORMAT, name, track->index)
                              : ms_timeline_add_lane (self->timeline, first_tid, "%s", name);
      GArray *phases = order_bars (self, lane, MS_BAR_PHASE);

      for (guint32 phase = track->first; phase < track->first + track->count; phase++)
        g_array_append_val (phases, phase);
    }
}

static void
add_orchestrator (Builder *self)
{
  const char *orchestrator = self->simpler->name_map->orchestrator;
  g_autofree char *name = NULL;

  if (ms_capture_count_phases (self->capture, MS_TRACK_HOST_ORCHESTRATOR) > 0)
    name = g_strdup ("Host Orchestrator");
  else if (ms_capture_count_phases (self->capture, MS_TRACK_ORCHESTRATOR) > 0)
    name = g_strconcat ("AICPU ", orchestrator != NULL ? orchestrator : "Orchestrator", NULL);
  MsGroup *group = ms_timeline_add_group (self->timeline, MS_PID_ORCHESTRATOR,
                                          name != NULL ? name : "Host Prepare", MS_GROUP_COLLAPSED);

  if (self->capture->is_aligned)
    {
      GString *detail = g_string_new ("± ");

      group->clock = 1;
      group->slack = (gint64) MIN ((double) self->capture->host_doubt * self->capture->clock.rate / 1e9,
                                   (double) MS_MAX_TICK);
      ms_clock_append (&self->capture->clock, detail, (double) group->slack);
      group->detail = g_string_free (detail, FALSE);
    }
  add_plain_tracks (self, MS_TRACK_ORCHESTRATOR, MS_TID_ORCHESTRATOR, "Orch_", TRUE);
  add_plain_tracks (self, MS_TRACK_HOST_ORCHESTRATOR, MS_TID_ORCHESTRATOR, "Host_", TRUE);
  add_plain_tracks (self, MS_TRACK_HOST_UPLOADS, MS_TID_UPLOADS, "H2D", FALSE);
}

static void
add_expansions (Builder *self)
{
  ms_timeline_add_group (self->timeline, MS_PID_GRAPH, "Graph Execution", 0);

  GArray *expansions =
      order_bars (self, ms_timeline_add_lane (self->timeline, MS_TID_GRAPH, "Graph"), MS_BAR_EXPANSION);

  for (guint32 i = 0; i < self->simpler->n_expansions; i++)
    g_array_append_val (expansions, i);
}

/* Adds the lanes of one scheduler, and to @samples those of its phases that sample the ready queues. */
static void
add_scheduler (Builder *self, const MsTrack *track, GArray *samples)
{
  gboolean on_aicore = track->scheduler == MS_SCHEDULER_AICORE;
  gboolean resolves_only = ms_capture_is_resolution_thread (self->capture, track, MS_NONE);
  GArray *lanes[2];

  for (int nested = 0; nested < 2; nested++)
    {
      MsLane *lane =
          ms_timeline_add_lane (self->timeline, MS_TID_SCHEDULER + MS_TID_STRIDE * track->index + nested,
                                "%s_%" G_GINT64_FORMAT, on_aicore ? "Scheduler" : "Sched",
                                on_aicore && track->worker_id >= 0 ? track->worker_id : track->index);

      lanes[nested] = order_bars (self, lane, MS_BAR_PHASE);
    }
  for (guint32 i = track->first; i < track->first + track->count; i++)
    {
      const MsPhase *phase = &self->capture->phases[i];

      if (phase->kind == MS_PHASE_DUMMY_TASK || phase->kind == MS_PHASE_PREDICATED_SKIP)
        continue;
      *ms_array_push (lanes[(phase->flags & MS_PHASE_NESTED) != 0], guint32) = i;
      if (phase->kind == MS_PHASE_IDLE || phase->kind >= MS_N_KNOWN_PHASES)
        self->timeline->colors[self->simpler->phase_names[phase->kind]] = MS_COLOR_NEUTRAL;
      if (ms_phase_samples_queues (phase, resolves_only))
        *ms_array_push (samples, MsKeyed) = (MsKeyed){ ms_signed_key (phase->end), i };
    }
}

static void
add_schedulers (Builder *self)
{
  static const char *const queues[MS_N_QUEUES] = { "AIC", "AIV", "MIX" };
  g_autoptr (GArray) tracks = list_tracks (self->capture, MS_TRACK_SCHEDULER);
  g_autoptr (GArray) samples = ms_array_new (MsKeyed);
  g_autoptr (GArray) sampled = ms_array_new (guint32);
  gboolean on_aicore = TRUE;

  for (guint32 i = 0; i < self->capture->n_tracks; i++)
    on_aicore &= self->capture->tracks[i].scheduler != MS_SCHEDULER_AICPU;
  ms_timeline_add_group (self->timeline, MS_PID_SCHEDULER, on_aicore ? "AICore Scheduler" : "AICPU Scheduler",
                         MS_GROUP_COLLAPSED);
  for (guint i = 0; i < tracks->len; i++)
    add_scheduler (self, &self->capture->tracks[g_array_index (tracks, guint32, i)], samples);

  ms_sort_keyed ((MsKeyed *) samples->data, samples->len);
  g_array_set_size (sampled, samples->len);
  for (guint i = 0; i < samples->len; i++)
    g_array_index (sampled, guint32, i) = g_array_index (samples, MsKeyed, i).index;
  for (int queue = 0; queue < MS_N_QUEUES; queue++)
    *ms_array_push (self->orders, Order) =
        (Order){ ms_timeline_add_lane (self->timeline, MS_TID_QUEUES, "Ready %s", queues[queue]),
                 MS_BAR_PHASE, g_array_ref (sampled), queue };
}

/* Adds a lane for each core of @engine, or of any for MS_N_ENGINES. Returns how many. */
static guint
add_cores (Builder *self, const MsBuckets *rows_by_core, MsEngine engine, MsBarKind view)
{
  const MsCapture *capture = self->capture;
  g_autofree MsKeyed *order = g_new (MsKeyed, capture->n_cores + 1);
  guint count = 0;

  for (guint32 i = 0; i < capture->n_cores; i++)
    if (engine == MS_N_ENGINES || capture->cores[i].engine == engine)
      order[count++] = (MsKeyed){ (guint64) capture->cores[i].id, i };
  ms_sort_keyed (order, count);
  for (guint i = 0; i < count; i++)
    {
      const MsCore *core = &capture->cores[order[i].index];
      GArray *rows = order_bars (self,
                                 ms_timeline_add_lane (self->timeline, MS_TID_CORE + MS_TID_STRIDE * core->id,
                                                       "%s_%" G_GINT64_FORMAT,
                                                       ms_engine_get_name (core->engine), core->id),
                                 view);

      MS_BUCKET_FOREACH (row, rows_by_core, order[i].index)
        if (view == MS_BAR_WORKER || capture->rows[row].timed)
          *ms_array_push (rows, guint32) = row;
    }
  return count;
}

/* Orchestrator threads are numbered after the schedulers. */
static gint64
count_scheduler_threads (const MsCapture *capture)
{
  gint64 count = 0, n_streams = 0;

  for (guint i = 0; i < capture->core_to_thread->len; i++)
    count = MAX (count, g_array_index (capture->core_to_thread, gint64, i) + 1);
  for (guint32 i = 0; i < capture->n_tracks; i++)
    {
      const MsTrack *track = &capture->tracks[i];

      n_streams += track->kind == MS_TRACK_SCHEDULER;
      if (track->kind == MS_TRACK_SCHEDULER && track->count > 0)
        count = MAX (count, track->index + 1);
    }
  return count > 0 ? count : n_streams;
}

static void
add_markers (Builder *self)
{
  guint32 count = self->simpler->n_markers;
  g_autofree MsKeyed *order = g_new (MsKeyed, count + 1);
  gint64 n_schedulers = count_scheduler_threads (self->capture);
  GArray *markers = NULL;

  for (guint32 i = 0; i < count; i++)
    {
      const MsTrack *track =
          &self->capture->tracks[self->capture->phases[self->simpler->markers[i].phase].track];

      order[i] =
          (MsKeyed){ (guint64) (track->index + (track->kind == MS_TRACK_SCHEDULER ? 0 : n_schedulers)), i };
    }
  ms_sort_keyed (order, count);
  ms_timeline_add_group (self->timeline, MS_PID_WORKER_VIEW, "Worker View", MS_GROUP_COLLAPSED)->detail =
      g_strdup ("AICPU");
  for (guint32 i = 0; i < count; i++)
    {
      gint64 thread = (gint64) order[i].key;

      if (i == 0 || order[i].key != order[i - 1].key)
        markers = order_bars (
            self,
            ms_timeline_add_lane (self->timeline, MS_TID_MARKERS + thread, "AICPU_%" G_GINT64_FORMAT, thread),
            MS_BAR_MARKER);
      *ms_array_push (markers, guint32) = order[i].index;
    }
}

static void
add_views (Builder *self)
{
  g_auto (MsBuckets) rows_by_core = { 0 };

  ms_buckets_init_by (&rows_by_core, self->capture->n_cores, MsRow, self->capture->rows, core,
                      self->capture->n_rows);
  ms_timeline_add_group (self->timeline, MS_PID_SCHEDULER_VIEW, "Scheduler View", MS_GROUP_COLLAPSED);
  add_cores (self, &rows_by_core, MS_N_ENGINES, MS_BAR_SCHEDULED);
  for (MsEngine engine = 0; engine < MS_N_ENGINES; engine++)
    {
      MsGroup *group =
          ms_timeline_add_group (self->timeline, MS_PID_WORKER_VIEW, "Worker View", MS_GROUP_WORKERS);

      group->detail = g_strdup_printf ("%u %s", add_cores (self, &rows_by_core, engine, MS_BAR_WORKER),
                                       ms_engine_get_name (engine));
    }
  add_markers (self);
}

static void
add_periods (Builder *self)
{
  for (guint32 run = 0; run < self->capture->n_runs && self->capture->n_runs > 1; run++)
    {
      g_autofree char *name = g_strdup_printf (_ ("run %lld"), (long long) self->capture->epochs[run]);
      gint64 start = G_MAXINT64, end = 0;

      MS_BUCKET_FOREACH (row, &self->capture->rows_by_run, run)
        {
          start = MIN (start, MAX (self->capture->rows[row].receive, 0));
          end = MAX (end, self->capture->rows[row].end);
        }
      ms_timeline_add_period (self->timeline, start, end, name);
    }
}

MsTimeline *
ms_simpler_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsSimpler *simpler = run->records;
  g_autoptr (MsTimeline) timeline = ms_timeline_new (run->names, simpler->capture->clock);
  g_autoptr (GArray) orders = ms_array_new (Order);
  Builder self = { simpler, simpler->capture, timeline, orders, job };

  add_orchestrator (&self);
  add_expansions (&self);
  ms_timeline_add_group (timeline, MS_PID_LIFECYCLE, "AICPU Lifecycle", MS_GROUP_COLLAPSED);
  add_plain_tracks (&self, MS_TRACK_LIFECYCLE, MS_TID_LIFECYCLE, "AICPU Thread ", TRUE);
  add_schedulers (&self);
  add_views (&self);
  add_periods (&self);
  ms_parallel_for (orders->len, fill_lane, &self);
  if (!ms_job_check (job, error))
    return NULL;

  timeline->has_seam = simpler->capture->host_end > 0 && !simpler->capture->is_aligned;
  timeline->overview_title = _ ("Cores busy");
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}
