/* From a draft to a capture: the checks that need the whole file, the join of its two tables, and one axis.
 */

#include "model/core/ms-search.h"
#include "model/formats/simpler/ms-capture-private.h"

#define MAX_SCHEDULER_ID 255

const char *
ms_engine_get_name (MsEngine engine)
{
  return engine == MS_ENGINE_AIC ? "AIC" : "AIV";
}

const char *
ms_scheduler_get_name (MsSchedulerKind kind)
{
  static const char *const names[] = { [MS_SCHEDULER_AICPU] = "aicpu", [MS_SCHEDULER_AICORE] = "aicore" };

  return names[kind];
}

void
ms_capture_free (MsCapture *self)
{
  g_free (self->clock_domain);
  g_free (self->collection);
  g_free (self->saved_alignment);
  g_free (self->rows);
  g_free (self->cores);
  g_free (self->epochs);
  g_free (self->phases);
  g_free (self->tracks);
  ms_buckets_clear (&self->rows_by_run);
  ms_buckets_clear (&self->phases_by_run);
  g_array_unref (self->core_engines);
  g_array_unref (self->core_to_thread);
  ms_string_pool_free (self->words);
  ms_string_pool_free (self->extras);
  g_clear_pointer (&self->fanout, g_array_unref);
  g_free (self);
}

guint32
ms_capture_count_phases (const MsCapture *self, MsTrackKind kind)
{
  guint32 count = 0;

  for (guint32 i = 0; i < self->n_tracks; i++)
    count += self->tracks[i].kind == kind ? self->tracks[i].count : 0;
  return count;
}

const guint32 *
ms_capture_get_phases (const MsCapture *self, const MsTrack *track, guint32 run, guint32 *count)
{
  const guint32 *phases = ms_buckets_get (&self->phases_by_run, run);
  guint32 size = ms_buckets_size (&self->phases_by_run, run),
          first = MS_BISECT (at, 0, size, phases[at] < track->first);

  *count = MS_BISECT (at, first, size, phases[at] < track->first + track->count) - first;
  return phases + first;
}

gboolean
ms_capture_is_resolution_thread (const MsCapture *self, const MsTrack *track, guint32 run)
{
  gboolean resolves = FALSE, has_cores = FALSE, others_have_cores = FALSE;
  guint32 count = track->count;
  const guint32 *in_run = run != MS_NONE ? ms_capture_get_phases (self, track, run, &count) : NULL;

  for (guint32 i = 0; i < count; i++)
    {
      const MsPhase *phase = &self->phases[run != MS_NONE ? in_run[i] : track->first + i];

      if (!ms_phase_is_work (phase))
        continue;
      if (phase->kind != MS_PHASE_RESOLVE && phase->kind != MS_PHASE_ASYNC_POLL
          && phase->kind != MS_PHASE_DUMMY)
        return FALSE;
      resolves |= phase->kind == MS_PHASE_RESOLVE;
    }
  for (guint i = 0; i < self->core_to_thread->len && !resolves; i++)
    {
      gint64 thread = g_array_index (self->core_to_thread, gint64, i);

      has_cores |= thread == track->index;
      others_have_cores |= thread >= 0 && thread != track->index;
    }
  return resolves || (others_have_cores && !has_cores);
}

static gboolean
check_document (const MsCaptureDraft *self, GError **error)
{
  const MsCapture *capture = self->capture;

  if (self->has_level ? self->level < 1 || self->level > 4 : !self->has_version)
    return ms_fail (error, MS_ERROR_MALFORMED,
                    _ ("the capture’s level (chip_swimlane_level) is missing or not from 1 to 4"));
  if (self->has_rows && self->has_objects)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("it has both aicore_tasks and tasks"));
  if (!self->has_objects && capture->clock_hz <= 0)
    return ms_fail (
        error, MS_ERROR_MALFORMED,
        _ ("metadata.clock_freq_hz is missing or not positive, so cycles cannot be turned into time"));
  if (self->has_scheduler_tasks && self->has_aicpu_tasks)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("it has both scheduler_tasks and aicpu_tasks"));
  if (ms_capture_count_phases (capture, MS_TRACK_ORCHESTRATOR) > 0
      && ms_capture_count_phases (capture, MS_TRACK_HOST_ORCHESTRATOR) > 0)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("it has both AICPU and host orchestrator records"));

  gsize n_rows = capture->n_rows + (gsize) self->scheduler_rows->len, with_epoch = 0;

  for (guint32 i = 0; i < capture->n_rows; i++)
    with_epoch += capture->rows[i].run != MS_NONE;
  for (guint i = 0; i < self->scheduler_rows->len; i++)
    with_epoch += g_array_index (self->scheduler_rows, MsSchedulerRow, i).run != MS_NONE;
  if (with_epoch > 0 && with_epoch < n_rows)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("some rows have a run_epoch and others lack one"));
  return TRUE;
}

/* Numbers each (run, core), so that with a row's seq it makes one key. Neighbours mostly share it. */
typedef struct
{
  MsIdMap cores, slots;
  gint64 core_id;
  guint32 run, slot;
} JoinKeys;

static guint64
make_join_key (JoinKeys *keys, guint32 run, gint64 core_id, guint32 seq)
{
  if (keys->slots.len == 0 || run != keys->run || core_id != keys->core_id)
    {
      keys->run = run;
      keys->core_id = core_id;
      keys->slot = ms_id_map_number (&keys->slots,
                                     ms_pair_key (run, ms_id_map_number (&keys->cores, (guint64) core_id)));
    }
  return ms_pair_key (keys->slot, seq);
}

/* Returns the index of a row that shares its key, or MS_NONE. */
static guint32
sort_and_find_duplicate (MsKeyed *keys, guint32 count)
{
  ms_sort_keyed (keys, count);
  for (guint32 i = 1; i < count; i++)
    if (keys[i].key == keys[i - 1].key)
      return keys[i].index;
  return MS_NONE;
}

static gboolean
join_scheduler_rows (MsCaptureDraft *self, GError **error)
{
  MsCapture *capture = self->capture;
  const MsSchedulerRow *timings = (const MsSchedulerRow *) self->scheduler_rows->data;
  guint32 n_timings = self->scheduler_rows->len, duplicate;
  g_autofree MsKeyed *left = g_new (MsKeyed, capture->n_rows + 1), *right = g_new (MsKeyed, n_timings + 1);
  JoinKeys keys = { 0 };

  for (guint32 i = 0; i < capture->n_rows; i++)
    left[i] = (MsKeyed){ make_join_key (&keys, capture->rows[i].run, capture->cores[capture->rows[i].core].id,
                                        g_array_index (self->seqs, guint32, i)),
                         i };
  for (guint32 i = 0; i < n_timings; i++)
    right[i] = (MsKeyed){ make_join_key (&keys, timings[i].run, timings[i].core_id, timings[i].seq), i };
  ms_id_map_clear (&keys.cores);
  ms_id_map_clear (&keys.slots);

  if ((duplicate = sort_and_find_duplicate (left, capture->n_rows)) != MS_NONE)
    return ms_fail (
        error, MS_ERROR_MALFORMED,
        _ ("core row %u is a duplicate: an earlier one has the same run, core and sequence number"),
        duplicate + 1);
  if ((duplicate = sort_and_find_duplicate (right, n_timings)) != MS_NONE)
    return ms_fail (
        error, MS_ERROR_MALFORMED,
        _ ("scheduler row %u is a duplicate: an earlier one has the same run, core and sequence number"),
        duplicate + 1);

  for (guint32 i = 0, at = 0; i < n_timings; i++)
    {
      while (at < capture->n_rows && left[at].key < right[i].key)
        at++;
      if (at == capture->n_rows || left[at].key != right[i].key)
        {
          capture->unmatched_scheduler_rows++;
          continue;
        }

      MsRow *row = &capture->rows[left[at].index];

      row->dispatch = timings[right[i].index].dispatch;
      row->finish = timings[right[i].index].finish;
      row->timed = TRUE;
    }
  return TRUE;
}

/* The runs are the epochs that have rows. A phase without an epoch belongs to the only run, if there is just
 * one. */
static void
number_runs (MsCaptureDraft *self)
{
  MsCapture *capture = self->capture;
  g_autofree guint32 *run_of = ms_indexes_new (self->epochs->len);
  g_autofree MsKeyed *order = g_new (MsKeyed, self->epochs->len + 1);
  gboolean has_epochs = capture->n_rows > 0 && capture->rows[0].run != MS_NONE;

  for (guint32 i = 0; i < capture->n_rows && has_epochs; i++)
    {
      guint32 number = capture->rows[i].run;

      if (run_of[number] == MS_NONE)
        order[capture->n_runs++] =
            (MsKeyed){ (guint64) g_array_index (self->epochs, gint64, number), number };
      run_of[number] = 0;
    }
  ms_sort_keyed (order, capture->n_runs);
  capture->epochs = g_new (gint64, capture->n_runs + 1);
  for (guint32 run = 0; run < capture->n_runs; run++)
    {
      capture->epochs[run] = (gint64) order[run].key;
      run_of[order[run].index] = run;
    }
  if (capture->n_rows > 0 && !has_epochs)
    capture->epochs[capture->n_runs++] = -1;

  for (guint32 i = 0; i < capture->n_rows; i++)
    capture->rows[i].run = has_epochs ? run_of[capture->rows[i].run] : 0;
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      MsPhase *phase = &capture->phases[i];

      if (has_epochs && phase->run != MS_NONE)
        phase->run = run_of[phase->run];
      else
        phase->run = capture->n_runs == 1 ? 0 : MS_NONE;
    }
  ms_buckets_init_by (&capture->rows_by_run, capture->n_runs, MsRow, capture->rows, run, capture->n_rows);
  ms_buckets_init_by (&capture->phases_by_run, capture->n_runs, MsPhase, capture->phases, run,
                      capture->n_phases);
}

static void
assign_engines (MsCapture *capture)
{
  for (guint32 i = 0; i < capture->n_cores; i++)
    {
      MsCore *core = &capture->cores[i];

      core->engine = core->id < capture->core_engines->len
                         ? g_array_index (capture->core_engines, guint8, core->id)
                         : MS_ENGINE_AIV;
      core->thread = core->id < capture->core_to_thread->len
                         ? g_array_index (capture->core_to_thread, gint64, core->id)
                         : -1;
    }
  /* A core is of one kind, even if its rows disagree: the last that names one decides. */
  for (guint32 i = 0; i < capture->n_rows && capture->has_objects; i++)
    if (capture->rows[i].engine != MS_N_ENGINES)
      capture->cores[capture->rows[i].core].engine = capture->rows[i].engine;
  for (guint32 i = 0; i < capture->n_rows; i++)
    {
      MsRow *row = &capture->rows[i];

      row->engine = (guint8) capture->cores[row->core].engine;
      capture->untimed_rows += !row->timed;
    }
}

/* Silent schedulers are left out of the file, so a stream's id is its index, unless the ids cannot be
 * trusted. */
static void
number_schedulers (MsCapture *capture)
{
  gboolean seen[MAX_SCHEDULER_ID + 1] = { FALSE }, usable = TRUE;
  gint64 position = 0;

  for (guint32 i = 0; i < capture->n_tracks && usable; i++)
    {
      const MsTrack *track = &capture->tracks[i];

      if (track->kind == MS_TRACK_SCHEDULER)
        usable = track->index >= 0 && track->index <= MAX_SCHEDULER_ID && !seen[track->index]++;
    }
  for (guint32 i = 0; i < capture->n_tracks && !usable; i++)
    if (capture->tracks[i].kind == MS_TRACK_SCHEDULER)
      capture->tracks[i].index = position++;
}

static void
mark_nested_resolves (MsCapture *capture, const MsTrack *track)
{
  MsPhase *phases = capture->phases + track->first;
  g_autofree MsKeyed *order = g_new (MsKeyed, track->count + 1);
  guint32 count = 0, n_resolves = 0;
  gint64 outer_end = G_MININT64;

  for (guint32 i = 0; i < track->count; i++)
    {
      gboolean resolves = phases[i].kind == MS_PHASE_RESOLVE && !(phases[i].flags & MS_PHASE_STANDALONE);

      n_resolves += resolves;
      if (resolves || phases[i].kind == MS_PHASE_COMPLETE || phases[i].kind == MS_PHASE_DUMMY)
        order[count++] = (MsKeyed){ ms_signed_key (2 * phases[i].start + resolves), i };
    }
  if (n_resolves == 0)
    return;
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    {
      MsPhase *phase = &phases[order[i].index];

      if (phase->kind != MS_PHASE_RESOLVE)
        outer_end = phase->end;
      else if (outer_end > phase->end)
        phase->flags |= MS_PHASE_NESTED;
    }
}

/* A stamp of 0 was never taken. */
static inline gint64
earliest (gint64 origin, gint64 stamp)
{
  return stamp != 0 && stamp < origin ? stamp : origin;
}

static void
rebase (MsCaptureDraft *self)
{
  MsCapture *capture = self->capture;
  gint64 origins[2] = { MS_MAX_TICK, MS_MAX_TICK }; /* of the device and the host */

  for (guint32 i = 0; i < capture->n_rows; i++)
    {
      const MsRow *row = &capture->rows[i];

      origins[0] = earliest (earliest (earliest (origins[0], row->receive), row->start), row->end);
      origins[0] = earliest (earliest (origins[0], row->dispatch), row->finish);
    }
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      gint64 *origin = &origins[ms_track_is_host (&capture->tracks[capture->phases[i].track])];

      *origin = earliest (earliest (*origin, capture->phases[i].start), capture->phases[i].end);
    }
  if (self->has_host_origin)
    origins[1] = earliest (origins[1], MAX (self->host_origin, 0));
  if (capture->has_objects || origins[0] == MS_MAX_TICK)
    origins[0] = 0;
  if (origins[1] == MS_MAX_TICK)
    origins[1] = 0;
  capture->origin = origins[0];
  capture->host_origin = origins[1];

  for (guint32 i = 0; i < capture->n_rows; i++)
    {
      MsRow *row = &capture->rows[i];

      row->dispatch -= origins[0];
      row->receive -= origins[0];
      row->start -= origins[0];
      row->end -= origins[0];
      row->finish -= origins[0];
    }
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      MsPhase *phase = &capture->phases[i];
      gboolean on_host = ms_track_is_host (&capture->tracks[phase->track]);

      phase->start -= origins[on_host];
      phase->end -= origins[on_host];
      if (on_host)
        capture->host_end = MAX (capture->host_end, phase->end);
    }
}

/* The analyses add up durations, and the gaps between them on every core, as integers. */
static gboolean
check_sums (const MsCapture *capture, GError **error)
{
  double sum = 0, latest = 0;

  for (guint32 i = 0; i < capture->n_rows; i++)
    {
      sum += (double) (capture->rows[i].end - capture->rows[i].start);
      latest = MAX (latest, (double) capture->rows[i].end);
    }
  for (guint32 i = 0; i < capture->n_phases; i++)
    sum += (double) (capture->phases[i].end - capture->phases[i].start);
  return sum + latest * capture->n_cores <= (double) MS_MAX_TICK
         || ms_fail (error, MS_ERROR_LIMIT,
                     _ ("bad timing: its times add up to more than the limit of 2^62 ticks"));
}

/* The key “version” changed its meaning, so the level of such a file is judged by what it holds. */
static int
infer_level (const MsCapture *capture)
{
  if (ms_capture_count_phases (capture, MS_TRACK_ORCHESTRATOR) > 0)
    return 4;
  if (ms_capture_count_phases (capture, MS_TRACK_SCHEDULER) > 0)
    return 3;
  return capture->untimed_rows < capture->n_rows ? 2 : 1;
}

static gpointer
steal (GArray *array, guint32 *count)
{
  *count = array->len;
  return g_array_steal (array, NULL);
}

gboolean
ms_capture_draft_finish (MsCaptureDraft *self, GError **error)
{
  MsCapture *capture = self->capture;

  capture->has_objects = self->has_objects;
  capture->rows = steal (self->rows, &capture->n_rows);
  capture->cores = steal (self->cores, &capture->n_cores);
  capture->phases = steal (self->phases, &capture->n_phases);
  capture->tracks = steal (self->tracks, &capture->n_tracks);
  if (!check_document (self, error) || (!capture->has_objects && !join_scheduler_rows (self, error)))
    return FALSE;

  number_runs (self);
  assign_engines (capture);
  number_schedulers (capture);
  for (guint32 i = 0; i < capture->n_tracks; i++)
    if (capture->tracks[i].scheduler == MS_SCHEDULER_AICPU && capture->tracks[i].count > 0)
      mark_nested_resolves (capture, &capture->tracks[i]);
  rebase (self);
  capture->host_zero = capture->host_end;
  capture->clock.rate = capture->has_objects ? 1e9 : (double) capture->clock_hz;
  capture->level = self->has_level ? (int) self->level : infer_level (capture);
  if (capture->untimed_rows == capture->n_rows)
    capture->scheduler = MS_SCHEDULER_NONE;
  return check_sums (capture, error);
}
