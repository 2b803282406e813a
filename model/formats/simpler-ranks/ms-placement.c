#include "model/formats/simpler-ranks/ms-placement.h"

#include "model/formats/simpler-ranks/ms-members.h"
#include "model/formats/simpler-ranks/ms-rank-tree.h"
#include "model/io/ms-files.h"

#include <math.h>

static const char *const phase_names[] = { MS_SPAN_WALL ".sched", MS_SPAN_WALL ".orch" };

GArray *
ms_host_list_windows (const MsHostLog *log)
{
  static const char *const keys[MS_N_IDENTITY] = { "run_id", "dispatch_id", "slot_id", "generation" };
  GArray *windows = ms_array_new (MsHostWindow);

  for (guint32 i = 0; i < log->n_calls; i++)
    {
      guint32 call = log->call_order[i];
      MsHostWindow window = { call, ms_host_find_stage (log, call, MS_SPAN_RUNNER),
                              ms_host_find_stage (log, call, MS_SPAN_WALL), ms_host_get_root (log, call),
                              TRUE };

      if (window.runner == NULL || window.runner->on_device || window.wall == NULL || !window.wall->on_device)
        continue;
      for (int k = 0; k < MS_N_IDENTITY; k++)
        window.has_identity &= ms_host_get_integer (log, window.root, keys[k], &window.identity[k]);
      window.has_identity &= window.identity[1] != 0;
      g_array_append_val (windows, window);
    }
  return windows;
}

gboolean
ms_host_window_has_identity (const MsHostWindow *self, GHashTable *sidecar)
{
  static const char *const keys[MS_N_IDENTITY] = { "run_id", "endpoint_dispatch_id", "pipeline_slot",
                                                   "pipeline_generation" };
  gint64 value;

  for (int i = 0; self->has_identity && i < MS_N_IDENTITY; i++)
    if (ms_members_get_int (sidecar, keys[i], &value) && value != self->identity[i])
      return FALSE;
  return self->has_identity;
}

gboolean
ms_host_window_has_pid (const MsHostWindow *self, const MsHostLog *log, GHashTable *sidecar)
{
  gint64 pid;

  return !ms_members_get_int (sidecar, "host_pid", &pid) || pid == log->calls[self->call].pid;
}

gboolean
ms_host_window_contains (const MsHostWindow *self, MsRange range)
{
  return self->root != NULL && self->root->ts <= range.low && range.high <= self->root->ts + self->root->dur;
}

static void
widen (MsRange *range, gint64 stamp)
{
  if (stamp > 0)
    *range = (MsRange){ range->high > 0 ? MIN (range->low, stamp) : stamp, MAX (range->high, stamp) };
}

gboolean
ms_capture_extent_measure (MsCaptureExtent *self, const MsCapture *capture, GError **error)
{
  gboolean has_host = capture->has_host_metadata;

  *self = (MsCaptureExtent){ (double) capture->clock_hz };
  for (const MsRow *row = capture->rows; row != NULL && row < capture->rows + capture->n_rows; row++)
    {
      const gint64 stamps[] = { row->receive, row->start, row->end, row->dispatch, row->finish };

      for (int i = 0; i < (row->timed ? 5 : 3); i++)
        widen (&self->all, capture->origin + stamps[i]);
    }
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      const MsPhase *phase = &capture->phases[i];
      const MsTrack *track = &capture->tracks[phase->track];
      gint64 origin = ms_track_is_host (track) ? capture->host_origin : capture->origin;
      MsRange *range = ms_track_is_host (track) ? &self->host
                       : track->kind == MS_TRACK_LIFECYCLE
                           ? &self->all
                           : &self->phases[track->kind == MS_TRACK_ORCHESTRATOR];

      has_host |= ms_track_is_host (track);
      widen (range, origin + phase->start);
      widen (range, origin + phase->end);
    }
  for (int i = 0; i < 2; i++)
    {
      widen (&self->all, self->phases[i].low);
      widen (&self->all, self->phases[i].high);
    }
  self->is_mixed = has_host && capture->runtime != MS_RUNTIME_TMR && capture->level >= 3;
  if (capture->has_objects || capture->clock_hz <= 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("it has no raw cycles, or no clock_freq_hz"));
  return self->all.high > 0 || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("it has no device records"));
}

static double
to_ns (const MsCaptureExtent *self, gint64 cycles)
{
  return (double) cycles * 1e9 / self->hz;
}

/* Returns sched or orch if both the capture and the log have it. */
static const MsHostSpan *
find_shared_phase (const MsCaptureExtent *extent, const MsHostLog *log, const MsHostWindow *window, int which)
{
  const MsHostSpan *phase = ms_host_find_stage (log, window->call, phase_names[which]);

  return phase != NULL && phase->dur > 0 && extent->phases[which].high > 0 ? phase : NULL;
}

double
ms_capture_extent_get_cost (const MsCaptureExtent *self, const MsHostLog *log, const MsHostWindow *window)
{
  gboolean shares = FALSE;
  double cost = 0;

  for (int i = 0; i < 2; i++)
    {
      const MsHostSpan *phase = find_shared_phase (self, log, window, i);
      double spare =
          phase != NULL ? (double) phase->dur - to_ns (self, self->phases[i].high - self->phases[i].low) : 0;

      shares |= phase != NULL;
      cost += spare < 0 ? INFINITY : spare;
    }
  if (!shares)
    cost = (double) window->wall->dur - to_ns (self, self->all.high - self->all.low);
  return cost < 0 ? INFINITY : cost;
}

gboolean
ms_placement_compute (MsPlacement *self,
                      const MsCaptureExtent *extent,
                      const MsHostLog *log,
                      const MsHostWindow *window,
                      GError **error)
{
  const MsHostSpan *launch = ms_host_find_stage (log, window->call, MS_SPAN_RUNNER ".aicpu_launch");
  gint64 start = window->runner->ts, end = start + window->runner->dur, last_phase = 0;
  double low = 0, high = (double) window->wall->dur - to_ns (extent, extent->all.high - extent->all.low);

  *self = (MsPlacement){ FALSE,
                         log->calls[window->call].pid,
                         log->calls[window->call].inv,
                         start,
                         window->runner->dur,
                         launch != NULL ? launch->ts : -1,
                         window->wall->dur,
                         .anchor_cycles = extent->all.low };
  for (int i = 0; i < 2; i++)
    {
      const MsHostSpan *phase = find_shared_phase (extent, log, window, i);

      self->joins[i] = phase != NULL;
      if (phase == NULL)
        continue;
      low = fmax (low, (double) phase->ts - to_ns (extent, extent->phases[i].low - extent->all.low));
      high = fmin (high, (double) (phase->ts + phase->dur)
                             - to_ns (extent, extent->phases[i].high - extent->all.low));
    }
  if (low > high)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("it does not fit the device times that pid %u logged; the log and the capture are not "
                       "of the same run"),
                    self->pid);
  if (launch != NULL && (launch->on_device || launch->ts < start || launch->ts > end))
    return ms_fail (error, MS_ERROR_MALFORMED,
                    _ ("its aicpu_launch marker is not a host time inside runner_run"));

  MS_BUCKET_FOREACH (i, &log->spans_by_call, window->call)
    if (log->spans[i].is_stage && log->spans[i].dur > 0
        && g_str_has_prefix (ms_host_get_name (log, &log->spans[i]), MS_SPAN_WALL "."))
      last_phase = MAX (last_phase, log->spans[i].ts + log->spans[i].dur);
  self->device_extent = MAX (self->wall, last_phase);
  self->extra_slack = last_phase > 0 ? self->device_extent - last_phase : 0;
  self->low = MAX (start, self->launch);
  self->high = end - self->device_extent;
  self->residual = high - low;
  self->anchor = self->low + llround ((low + high) / 2);
  self->anchor_min = self->low + (gint64) floor (low);
  self->anchor_max = self->high + (gint64) ceil (high);
  return self->high >= self->low
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("the host’s window is narrower than the device’s run"));
}

gint64
ms_placement_to_host (const MsPlacement *self, const MsCapture *capture, gint64 tick)
{
  double ns = (double) (capture->origin - self->anchor_cycles + tick) * 1e9 / capture->clock.rate;

  return self->anchor + llround (CLAMP (ns, -0x1p60, 0x1p60));
}

static gboolean
read_saved (MsPlacement *self, const MsCapture *capture, GPtrArray *notices)
{
  g_autoptr (GHashTable) saved = ms_members_parse (capture->saved_alignment);
  g_autofree char *status = ms_members_get_string (saved, "status");

  *self = (MsPlacement){ .is_saved = TRUE };
  if (g_strcmp0 (status, "bounded") == 0
      && ms_members_get_int (saved, "device_anchor_cycles", &self->anchor_cycles)
      && ms_members_get_int (saved, "host_anchor_ns", &self->anchor)
      && ms_members_get_int (saved, "host_anchor_min_ns", &self->anchor_min)
      && ms_members_get_int (saved, "host_anchor_max_ns", &self->anchor_max) && self->anchor_cycles > 0
      && self->anchor_min > 0 && self->anchor_min <= self->anchor && self->anchor <= self->anchor_max
      && MAX (self->anchor_max, self->anchor_cycles) < MS_MAX_TICK / 2)
    return TRUE;
  if (capture->saved_alignment != NULL && g_strcmp0 (status, "unavailable") != 0)
    ms_warn (notices, _ ("The capture’s saved clock_alignment is not valid, and is not used."));
  return FALSE;
}

/* Returns the windows that the capture and the sidecar in @directory allow. */
static GArray *
list_candidates (const MsHostLog *log,
                 const MsCapture *capture,
                 const MsCaptureExtent *extent,
                 const char *directory)
{
  g_autofree char *path = ms_files_find (directory, MS_SIDECAR_NAME);
  g_autoptr (GHashTable) sidecar = path != NULL ? ms_members_read_file (path, NULL) : NULL;
  g_autoptr (GHashTable) collection = ms_members_parse (capture->collection);
  g_autoptr (GArray) all = ms_host_list_windows (log);
  g_auto (MsIdMap) pids = { 0 };
  GArray *kept = ms_array_new (MsHostWindow);
  gboolean has_epochs = FALSE;
  gint64 wanted, epoch;
  guint count = 0;

  for (guint i = 0; i < all->len; i++)
    {
      const MsHostWindow *window = &g_array_index (all, MsHostWindow, i);

      if (window->runner->ts <= 0 || window->runner->dur <= 0 || window->wall->dur <= 0
          || !ms_host_window_has_pid (window, log, sidecar)
          || (window->has_identity && !ms_host_window_has_identity (window, sidecar))
          || (extent->host.high > 0 && !ms_host_window_contains (window, extent->host)))
        continue;
      g_array_append_val (kept, *window);
      has_epochs |= ms_host_get_integer (log, window->root, "run_epoch", &epoch);
      ms_id_map_number (&pids, log->calls[window->call].pid);
    }

  /* Epochs count within a process, so they cannot choose among several. */
  if (!has_epochs || pids.len > 1 || !ms_members_get_int (collection, "run_epoch", &wanted))
    return kept;
  for (guint i = 0; i < kept->len; i++)
    if (ms_host_get_integer (log, g_array_index (kept, MsHostWindow, i).root, "run_epoch", &epoch)
        && epoch == wanted)
      g_array_index (kept, MsHostWindow, count++) = g_array_index (kept, MsHostWindow, i);
  return g_array_set_size (kept, count);
}

gboolean
ms_placement_align (MsPlacement *self,
                    const MsCapture *capture,
                    const char *directory,
                    const char *const *logs,
                    GPtrArray *inputs,
                    GPtrArray *notices,
                    MsJob *job,
                    GError **error)
{
  MsCaptureExtent extent;

  if (!ms_capture_extent_measure (&extent, capture, error))
    return FALSE;
  if (*logs == NULL && read_saved (self, capture, notices))
    return TRUE;

  g_autoptr (GPtrArray) siblings = ms_files_match (directory, "host_clock_alignment.*.log");

  if (siblings->len == 0)
    g_ptr_array_extend_and_steal (siblings, ms_files_match (directory, "host.*.log"));
  g_ptr_array_add (siblings, NULL);
  logs = *logs != NULL ? logs : (const char *const *) siblings->pdata;
  if (*logs == NULL)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("there is no host log beside it; name one with --host-log"));
  for (const char *const *path = logs; *path != NULL; path++)
    g_ptr_array_add (inputs, g_strdup (*path));

  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  g_autoptr (MsHostLog) log = ms_host_log_read (logs, NULL, names, notices, job, error);

  if (log == NULL)
    return FALSE;

  g_autoptr (GArray) windows = list_candidates (log, capture, &extent, directory);

  if (windows->len != 1)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("exactly one runner_run in the log must match it; the number found is %u"),
                    windows->len);
  return ms_placement_compute (self, &extent, log, (const MsHostWindow *) windows->data, error);
}
