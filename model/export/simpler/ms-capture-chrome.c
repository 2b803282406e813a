/* The lanes, slices and counters of a capture's Chrome trace. A slice's id is its item. */

#include "model/analysis/ms-overhead.h"
#include "model/export/simpler/ms-capture-chrome-private.h"

static void
put_span (const MsCaptureWriter *self, const char *before, gint64 start, gint64 end)
{
  ms_put_us (self->out->text, before,
             ms_capture_writer_to_ns (self, end) - ms_capture_writer_to_ns (self, start));
}

static void
put_hint (const MsCaptureWriter *self, const char *before, guint32 node, MsDirection direction)
{
  const MsDeps *deps = self->simpler->deps;
  GString *out = self->out->text;
  guint count = 0;

  ms_put_uint (out, before,
               node != MS_NONE ? ms_buckets_size (ms_digraph_get_edges (&deps->graph, direction), node) : 0);
  ms_put (out, ": [");
  if (node != MS_NONE)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (&deps->graph, direction), node)
      ms_task_id_append_label (ms_put (out, count++ > 0 ? ", " : ""), self->simpler->runtime,
                               deps->nodes[ms_digraph_follow (&deps->graph, edge, direction)].id);
  ms_put (out, "]\"");
}

/* Each of these opens the args, and returns the slice's run or MS_NONE. */
static guint32
put_row (const MsCaptureWriter *self, MsBar bar, const MsSlice *slice)
{
  const MsRow *row = &self->capture->rows[bar.index];
  GString *out = self->out->text;

  ms_put_uint (out, ",\"cat\":\"event\",\"id\":", slice->item);
  ms_put_uint (out, ",\"args\":{\"taskId\":", row->id);
  ms_task_id_append_label (ms_put (out, ",\"event-hint\":\"Task:"), self->simpler->runtime, row->id);
  ms_put_int (out, ", FuncId:", ms_simpler_get_function (self->simpler, bar.index)->id);
  ms_put_int (out, ", CoreId:", self->capture->cores[row->core].id);
  if (bar.kind == MS_BAR_SCHEDULED)
    {
      ms_put_us (out, "\",\"dispatch-time-us\":", ms_capture_writer_to_ns (self, slice->start));
      ms_put_us (out, ",\"finish-time-us\":", ms_capture_writer_to_ns (self, slice->end));
      put_span (self, ",\"scheduler-duration-us\":", slice->start, slice->end);
      return row->run;
    }
  put_hint (self, "\",\"fanout-hint\":\"",
            self->simpler->tasks[self->simpler->row_links[bar.index].task].node, MS_DOWNSTREAM);
  put_hint (self, ",\"fanin-hint\":\"", self->simpler->tasks[self->simpler->row_links[bar.index].task].node,
            MS_UPSTREAM);
  put_span (self, ",\"duration-us\":", slice->start, slice->end);
  put_span (self, ",\"kernel-duration-us\":", row->start, row->end);
  put_span (self, ",\"local_setup_us\":", slice->start, row->start);
  return row->run;
}

static guint32
put_marker (const MsCaptureWriter *self, MsBar bar, const MsSlice *slice, const char *name)
{
  const MsPhase *phase = &self->capture->phases[self->simpler->markers[bar.index].phase];
  const MsTrack *track = &self->capture->tracks[phase->track];
  GString *out = self->out->text;

  ms_put_uint (out, ",\"cat\":\"event\",\"id\":", slice->item);
  ms_put_uint (out, ",\"args\":{\"task_id\":", phase->task_id);
  ms_put_json (out, ",\"event-hint\":", name);
  if (track->kind != MS_TRACK_SCHEDULER)
    ms_put (out, ",\"phase\":\"alloc\"");
  else
    ms_put_int (out,
                phase->kind == MS_PHASE_DUMMY_TASK ? ",\"phase\":\"dummy_task\",\"loop_iter\":"
                                                   : ",\"predicated_pass\":false,\"loop_iter\":",
                phase->number);
  return ms_track_is_host (track) ? MS_NONE : phase->run;
}

static void
put_queues (GString *out, const char *before, const guint32 *depths)
{
  for (int i = 0; i < MS_N_QUEUES; i++)
    ms_put_uint (out, i == 0 ? before : ",", depths[i]);
  ms_put (out, "]");
}

static guint32
put_phase (const MsCaptureWriter *self, guint32 index)
{
  const MsPhase *phase = &self->capture->phases[index];
  const MsTrack *track = &self->capture->tracks[phase->track];
  const char *kind = ms_string_pool_get (self->capture->words, phase->kind);
  GString *out = self->out->text;

  if (track->kind == MS_TRACK_HOST_UPLOADS)
    ms_put_int (out, ",\"cat\":\"host_h2d\",\"args\":{\"bytes\":", phase->number);
  else if (track->kind == MS_TRACK_LIFECYCLE)
    ms_put_int (out, ",\"cat\":\"aicpu_lifecycle\",\"args\":{\"aicpu_thread_id\":", track->index);
  else if (track->kind != MS_TRACK_SCHEDULER)
    {
      g_autofree char *step = g_strconcat ("orch_", kind, NULL);

      ms_put_json (out, ",\"cat\":\"orchestrator\",\"args\":{\"phase\":", step);
      ms_put_int (out, ",\"submit_idx\":", phase->number);
    }
  else
    {
      ms_put_json (out, ",\"cat\":\"scheduler\",\"args\":{\"phase\":", kind);
      ms_put_int (out, ",\"loop_iter\":", phase->number);
      ms_put_uint (out, ",\"tasks_processed\":", phase->tasks_processed);
    }
  if ((phase->flags & MS_PHASE_HAS_TASK)
      && (track->kind != MS_TRACK_SCHEDULER || track->scheduler == MS_SCHEDULER_AICORE))
    ms_put_uint (out, ",\"task_id\":", phase->task_id);
  if (phase->flags & MS_PHASE_HAS_QUEUE_AT_START)
    put_queues (out, ",\"shared_at_start (aic,aiv,mix)\":[", phase->queue_at_start);
  if (phase->flags & MS_PHASE_HAS_QUEUE_AT_END)
    put_queues (out, ",\"shared_at_end (aic,aiv,mix)\":[", phase->queue_at_end);
  if (phase->kind == MS_PHASE_COMPLETE && track->kind == MS_TRACK_SCHEDULER)
    {
      ms_put_uint (out, ",\"finishes_processed\":", phase->tasks_processed);
      ms_put_uint (out, ",\"finish_rows_attributed\":", self->n_collected[index]);
    }
  return ms_track_is_host (track) ? MS_NONE : phase->run;
}

static guint32
put_expansion (const MsCaptureWriter *self, const MsExpansion *expansion)
{
  GString *out = self->out->text;

  ms_put_uint (out, ",\"cat\":\"graph_execution\",\"args\":{\"outer_task_id\":", expansion->id);
  ms_put_uint (out, ",\"visible_sub_task_count\":", expansion->n_sub_tasks);
  ms_put_uint (out, ",\"visible_sub_task_local_id_min\":", expansion->least_local_id);
  ms_put_uint (out, ",\"visible_sub_task_local_id_max\":", expansion->greatest_local_id);
  ms_put_uint (out, ",\"prepare_slice_count\":", expansion->n_prepares);
  put_span (self, ",\"prepare_duration_us\":", 0, expansion->prepare_ticks);
  ms_put_us (out, ",\"execution_start_us\":", ms_capture_writer_to_ns (self, expansion->execution_start));
  put_span (self, ",\"execution_duration_us\":", expansion->execution_start, expansion->end);
  return expansion->run;
}

/* With @on_path, a flag for each task, the rows of other tasks get names that Perfetto gives one quiet
 * colour. */
static void
write_slice (const MsCaptureWriter *self, const MsSlice *slice, const guint8 *on_path, GString *name)
{
  MsBar bar = ms_simpler_get_bar (self->simpler, slice->item);
  GString *out = self->out->text;

  g_string_truncate (name, 0);
  if (on_path != NULL && bar.kind == MS_BAR_WORKER && !on_path[self->simpler->row_links[bar.index].task])
    {
      ms_task_id_append_label (ms_put (name, "·("), self->simpler->runtime,
                               self->capture->rows[bar.index].id);
      ms_put (name, ")");
    }
  else
    ms_run_append_label (self->run, ms_ref (MS_REF_SLICE, slice->item), name);
  ms_chrome_begin_event (out, "X", self->threads[slice->item]);
  ms_put_json (out, ",\"name\":", name->str);
  ms_put_us (out, ",\"ts\":", ms_capture_writer_to_ns (self, slice->start));
  put_span (self, ",\"dur\":", slice->start, slice->end);

  guint32 run = bar.kind == MS_BAR_PHASE       ? put_phase (self, bar.index)
                : bar.kind == MS_BAR_MARKER    ? put_marker (self, bar, slice, name->str)
                : bar.kind == MS_BAR_EXPANSION ? put_expansion (self, &self->simpler->expansions[bar.index])
                                               : put_row (self, bar, slice);

  if (run != MS_NONE && self->capture->epochs[run] >= 0)
    ms_put_int (out, ",\"run_epoch\":", self->capture->epochs[run]);
  ms_put (out, "}}");
}

static void
write_lane (const MsCaptureWriter *self, const MsLane *lane, const guint8 *on_path)
{
  gint64 pid = ms_timeline_get_group (self->timeline, lane->group)->id;
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint32 index = 0; index < lane->n_rows; index++)
    {
      const MsSliceRow *row = &lane->rows[index];
      gboolean is_sub_lane = pid == MS_PID_SCHEDULER_VIEW || pid == MS_PID_GRAPH;
      MsThreadId thread = { pid, lane->id + (is_sub_lane ? index : 0) };

      g_string_assign (name, lane->name);
      if (pid == MS_PID_GRAPH)
        ms_put_uint (name, "_", index);
      if (index == 0 || is_sub_lane)
        ms_chrome_name_thread (self->out->text, thread, name->str);
      for (guint32 i = 0; i < row->len && ms_output_drain (self->out); i++)
        if (ms_range_touches (&self->options->range, row->start[i], row->end[i]))
          {
            self->threads[row->item[i]] = thread;
            write_slice (self, &(MsSlice){ row->start[i], row->end[i], .item = row->item[i] }, on_path, name);
          }
    }
}

/* Returns FALSE if @tick is out of range; else the event is left open. */
static gboolean
begin_sample (const MsCaptureWriter *self, gint64 tid, const char *name, gint64 tick)
{
  if (!ms_range_touches (&self->options->range, tick, tick) || !ms_output_drain (self->out))
    return FALSE;
  ms_chrome_begin_event (self->out->text, "C", (MsThreadId){ MS_PID_SCHEDULER, tid });
  ms_put_json (self->out->text, ",\"name\":", name);
  ms_put_us (self->out->text, ",\"ts\":", ms_capture_writer_to_ns (self, tick));
  return TRUE;
}

static void
write_queues (const MsCaptureWriter *self)
{
  for (const MsTrack *track = self->capture->tracks; track < self->capture->tracks + self->capture->n_tracks;
       track++)
    {
      gboolean resolves_only = track->kind == MS_TRACK_SCHEDULER
                               && ms_capture_is_resolution_thread (self->capture, track, MS_NONE);

      for (const MsPhase *phase = self->capture->phases + track->first;
           phase < self->capture->phases + track->first + track->count; phase++)
        {
          if (!ms_phase_samples_queues (phase, resolves_only)
              || !begin_sample (self, MS_TID_QUEUES, "shared_ready_queue", phase->end))
            continue;
          ms_put_uint (self->out->text, ",\"cat\":\"queue\",\"args\":{\"AIC\":", phase->queue_at_end[0]);
          ms_put_uint (self->out->text, ",\"AIV\":", phase->queue_at_end[1]);
          ms_put_uint (self->out->text, ",\"MIX\":", phase->queue_at_end[2]);
          ms_put (self->out->text, "}}");
        }
    }
}

static void
write_overhead (const MsCaptureWriter *self, const MsOverheadCounters *overhead)
{
  for (guint i = 0; i < MS_N_OVERHEAD_COUNTERS; i++)
    for (guint32 k = 0; k < overhead->counters[i]->len; k++)
      if (begin_sample (self, 9101 + 10 * (i / MS_OH_PER_ENGINE) + i % MS_OH_PER_ENGINE,
                        ms_overhead_get_counter_name (i), ms_counter_get_time (overhead->counters[i], k)))
        {
          ms_put_json (self->out->text, ",\"cat\":\"overhead\",\"args\":{", ms_overhead_get_counter_name (i));
          ms_put_real (self->out->text, ":", ms_counter_get_value (overhead->counters[i], k));
          ms_put (self->out->text, "}}");
        }
}

static void
name_processes (const MsCaptureWriter *self, gboolean has_overhead)
{
  guint named = 0;

  for (guint32 i = 0; i < self->timeline->groups->len; i++)
    {
      const MsGroup *group = ms_timeline_get_group (self->timeline, i);

      if (!(named & 1u << group->id))
        ms_chrome_name_process (self->out->text, group->id, group->name,
                                group->id >= MS_PID_GRAPH ? group->id - MS_PID_WORKER_VIEW : group->id);
      named |= 1u << group->id;
    }
  if (has_overhead && !(named & 1u << MS_PID_SCHEDULER))
    ms_chrome_name_process (self->out->text, MS_PID_SCHEDULER,
                            self->capture->scheduler == MS_SCHEDULER_AICORE ? "AICore Scheduler"
                                                                            : "AICPU Scheduler",
                            MS_PID_SCHEDULER);
}

static guint8 *
flag_path (MsRun *run, const MsCaptureChromeOptions *options, GError **error)
{
  g_autofree guint8 *flags = g_new0 (guint8, ms_simpler_get (run)->n_tasks + 1);

  if (!ms_run_check_schedules (run, error))
    return NULL;
  for (guint i = 0; i < run->n_schedules; i++)
    {
      const MsSchedule *schedule = ms_run_get_acyclic_schedule (run, i, error);

      if (schedule == NULL)
        return NULL;

      g_autoptr (MsCriticalPaths) paths = ms_critical_paths_find (schedule, options->tolerance);

      for (guint k = 0; k < paths->steps[options->highlight]->len; k++)
        flags[schedule->tasks[g_array_index (paths->steps[options->highlight], MsPathStep, k).task]
                  .ref.index] = TRUE;
    }
  return g_steal_pointer (&flags);
}

gboolean
ms_capture_write_chrome (MsRun *run,
                         const MsCaptureChromeOptions *options,
                         MsOutput *out,
                         GPtrArray *notices,
                         MsJob *job,
                         GError **error)
{
  MsCaptureWriter self = {
    run, ms_simpler_get (run), ms_simpler_get (run)->capture, ms_run_get_timeline (run, job, error), options,
    out
  };
  g_autofree guint8 *on_path =
      self.timeline != NULL && options->highlight != MS_N_PATH_KINDS ? flag_path (run, options, error) : NULL;
  g_autoptr (GError) why = NULL;

  if (self.timeline == NULL || (on_path == NULL && options->highlight != MS_N_PATH_KINDS))
    return FALSE;

  const MsOverheadCounters *overhead =
      options->overhead ? ms_run_get_overhead_counters (run, job, &why) : NULL;

  if (why != NULL)
    ms_warn (notices, _ ("The overhead counters are left out: %s"), why->message);
  self.threads = g_new0 (
      MsThreadId, ms_simpler_get_item (self.simpler, MS_BAR_EXPANSION, self.simpler->n_expansions) + 1);
  ms_capture_writer_find_collectors (&self);
  ms_job_expect (job, (guint64) self.timeline->n_slices / 4 + self.simpler->n_tasks);
  ms_chrome_begin (out->text);
  name_processes (&self, overhead != NULL);
  for (guint32 lane = 0; lane < self.timeline->lanes->len; lane++)
    {
      write_lane (&self, ms_timeline_get_lane (self.timeline, lane), on_path);
      ms_job_advance (job, ms_timeline_get_lane (self.timeline, lane)->n_slices / 4);
    }
  write_queues (&self);
  if (overhead != NULL)
    write_overhead (&self, overhead);
  ms_capture_writer_write_arrows (&self, job);
  ms_put (out->text, "\n],\"metadata\":{");
  if (ms_runtime_get_name (self.capture->runtime) != NULL)
    ms_put_json (out->text, "\"runtime\":", ms_runtime_get_name (self.capture->runtime));
  ms_put (out->text, "}}\n");
  g_free (self.threads);
  g_free (self.collectors);
  g_free (self.n_collected);
  return TRUE;
}
