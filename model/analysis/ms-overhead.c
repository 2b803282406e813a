/* The overhead counters. A task is ready from the end of its last producer, not from when the scheduler
 * noticed, because that delay is the scheduler's cost. An idle engine with nothing ready is the graph's
 * fault. */

#include "model/analysis/ms-overhead-private.h"

static const char *const counter_words[MS_N_OVERHEAD_COUNTERS][2] = {
  { "oh_aic_idle", N_ ("AIC idle") },
  { "oh_aic_ready", N_ ("AIC ready") },
  { "oh_aic_overhead", N_ ("AIC overhead") },
  { "oh_aiv_idle", N_ ("AIV idle") },
  { "oh_aiv_ready", N_ ("AIV ready") },
  { "oh_aiv_overhead", N_ ("AIV overhead") },
  { "oh_all_overhead", N_ ("All in overhead") },
  { "oh_has_overhead", N_ ("Overhead") },
};

const char *
ms_overhead_get_counter_name (guint counter)
{
  return counter_words[counter][0];
}

const char *
ms_overhead_get_counter_title (guint counter)
{
  return _ (counter_words[counter][1]);
}

gboolean
ms_overhead_check (MsRun *run, GError **error)
{
  const MsCapture *capture = ms_simpler_get (run) != NULL ? ms_simpler_get (run)->capture : NULL;

  if (capture != NULL && capture->n_rows > 0 && capture->scheduler == MS_SCHEDULER_NONE)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: no row has scheduler timing; capture at swimlane level 2 or above"), run->path);
  for (guint32 i = 0; capture != NULL && capture->n_rows > 0 && i < capture->n_tracks; i++)
    if (capture->tracks[i].kind == MS_TRACK_SCHEDULER && capture->tracks[i].count > 0
        && capture->tracks[i].scheduler != capture->scheduler)
      return ms_fail (error, MS_ERROR_UNSUITABLE,
                      _ ("%s: its scheduler rows and streams disagree on the producer"), run->path);
  return ms_run_check_schedules (run, error)
         && (capture != NULL
             || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: not a simpler capture"), run->path));
}

static int
compare_rows (gconstpointer left, gconstpointer right, gpointer rows)
{
  const MsScheduleRow *a = (const MsScheduleRow *) rows + *(const guint32 *) left,
                      *b = (const MsScheduleRow *) rows + *(const guint32 *) right;

  return a->start != b->start ? MS_COMPARE (a->start, b->start)
         : a->end != b->end   ? MS_COMPARE (a->end, b->end)
                              : MS_COMPARE (a->dispatch, b->dispatch);
}

static void
gather_rows (MsOverhead *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree guint32 *cores = ms_indexes_new (schedule->n_rows);

  for (guint32 i = 0; i < schedule->n_rows; i++)
    {
      const MsScheduleRow *row = &schedule->rows[i];

      if (!row->timed)
        continue;
      cores[i] = row->core;
      self->starts[row->task] =
          self->present[row->task] ? MIN (self->starts[row->task], row->start) : row->start;
      self->ends[row->task] = self->present[row->task] ? MAX (self->ends[row->task], row->end) : row->end;
      self->present[row->task] |= 1 << row->engine;
      self->start = self->n_rows > 0 ? MIN (self->start, row->start) : row->start;
      self->end = self->n_rows++ > 0 ? MAX (self->end, row->end) : row->end;
    }
  ms_buckets_init (&self->rows_by_core, schedule->n_cores, cores, sizeof (guint32), schedule->n_rows);
  for (guint32 core = 0; core < schedule->n_cores; core++)
    {
      guint32 *rows = ms_buckets_get (&self->rows_by_core, core),
              count = ms_buckets_size (&self->rows_by_core, core);

      ms_sort_indexes (rows, count, compare_rows, schedule->rows);
      if (count > 0)
        self->n_cores[schedule->rows[rows[0]].engine]++;
    }
}

/* An event's index says what changes: bit 0 ends it, bit 1 is the engine, and bit 2 is for ready, not
 * running. */
static void
add_interval (const MsOverhead *self, MsKeyed **next, gint64 start, gint64 end, guint32 what)
{
  start = MAX (start, self->start);
  end = MIN (end, self->end);
  if (end <= start)
    return;
  *(*next)++ = (MsKeyed){ (guint64) (start - self->start), what };
  *(*next)++ = (MsKeyed){ (guint64) (end - self->start), what | 1 };
}

static void
sweep (MsOverhead *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree MsKeyed *events =
      g_new (MsKeyed, 2 * (gsize) self->n_rows + 2 * (gsize) MS_N_ENGINES * schedule->n_tasks + 1);
  MsKeyed *end = events;
  MsOverheadStep step = { self->start, { (gint32) self->n_cores[0], (gint32) self->n_cores[1] } };

  for (const MsScheduleRow *row = schedule->rows; row < schedule->rows + schedule->n_rows; row++)
    if (row->timed)
      add_interval (self, &end, row->start, row->end, (guint32) row->engine << 1);
  for (guint32 task = 0; task < schedule->n_tasks; task++)
    for (guint32 engine = 0; engine < MS_N_ENGINES && self->producers[task] != MS_NONE; engine++)
      if (self->present[task] & 1 << engine)
        add_interval (self, &end, self->ends[self->producers[task]], schedule->tasks[task].dispatch,
                      4 | engine << 1);
  ms_sort_keyed (events, (gsize) (end - events));

  self->steps = g_array_sized_new (FALSE, FALSE, sizeof (MsOverheadStep), (guint) (end - events) + 2);
  for (const MsKeyed *event = events; event < end; event++)
    {
      gint32 change = event->index & 1 ? -1 : 1;

      if (self->start + (gint64) event->key != step.time)
        g_array_append_val (self->steps, step);
      step.time = self->start + (gint64) event->key;
      *(event->index & 4 ? &step.ready[event->index >> 1 & 1] : &step.idle[event->index >> 1 & 1]) +=
          event->index & 4 ? change : -change;
    }
  if (step.time < self->end || self->steps->len == 0)
    g_array_append_val (self->steps, step);
  step.time = self->end;
  g_array_append_val (self->steps, step);
}

gboolean
ms_overhead_init (MsOverhead *self, MsRun *run, guint index, GError **error)
{
  const MsSchedule *schedule =
      ms_overhead_check (run, error) ? ms_run_get_acyclic_schedule (run, index, error) : NULL;

  if (schedule == NULL)
    return FALSE;
  *self = (MsOverhead){ run,
                        index,
                        schedule,
                        g_new0 (guint8, schedule->n_tasks + 1),
                        g_new0 (gint64, schedule->n_tasks + 1),
                        g_new0 (gint64, schedule->n_tasks + 1) };
  gather_rows (self);
  self->producers = ms_find_best_producers (
      schedule, (MsRanking){ self->ends, MS_TIES_TO_GREATEST_ID, .present = self->present });
  sweep (self);
  return TRUE;
}

void
ms_overhead_clear (MsOverhead *self)
{
  g_free (self->present);
  g_free (self->starts);
  g_free (self->ends);
  g_free (self->producers);
  ms_buckets_clear (&self->rows_by_core);
  g_clear_pointer (&self->steps, g_array_unref);
}

gint32
ms_overhead_get_value (const MsOverhead *self, const MsOverheadStep *step, guint counter)
{
  gboolean all = TRUE, has = step->ready[0] + step->ready[1] > 0;

  if (counter < MS_OH_ALL)
    {
      guint engine = counter / MS_OH_PER_ENGINE, part = counter % MS_OH_PER_ENGINE;

      return self->n_cores[engine] == 0 ? -1
             : part == MS_OH_IDLE       ? step->idle[engine]
             : part == MS_OH_READY      ? step->ready[engine]
                                        : step->idle[engine] > 0 && step->ready[engine] > 0;
    }
  for (guint engine = 0; engine < MS_N_ENGINES; engine++)
    {
      all &= self->n_cores[engine] == 0 || (step->idle[engine] > 0 && step->ready[engine] > 0);
      has &= step->ready[engine] == 0 || step->idle[engine] > 0;
    }
  return counter == MS_OH_ALL ? all : has;
}

static void
add_samples (const MsOverhead *self, guint counter, GArray *times, GArray *values)
{
  const MsOverheadStep *steps = (const MsOverheadStep *) self->steps->data;

  for (guint i = 0;
       i < self->steps->len && (counter >= MS_OH_ALL || self->n_cores[counter / MS_OH_PER_ENGINE] > 0); i++)
    {
      double value = i + 1 < self->steps->len ? ms_overhead_get_value (self, &steps[i], counter) : 0;

      if (i > 0 && value == g_array_index (values, double, values->len - 1))
        continue;
      *ms_array_push (times, gint64) = MAX (steps[i].time, 0);
      g_array_append_val (values, value);
    }
}

static void
free_counters (gpointer data)
{
  MsOverheadCounters *self = data;

  for (guint i = 0; i < MS_N_OVERHEAD_COUNTERS; i++)
    ms_counter_free (self->counters[i]);
  g_free (self);
}

static gpointer
build_counters (MsRun *run, guint unused, MsJob *job, GError **error)
{
  MsOverheadCounters *self = g_new0 (MsOverheadCounters, 1);
  GArray *times[MS_N_OVERHEAD_COUNTERS], *values[MS_N_OVERHEAD_COUNTERS];
  gboolean ok = ms_overhead_check (run, error);
  guint32 count;

  for (guint i = 0; i < MS_N_OVERHEAD_COUNTERS; i++)
    {
      times[i] = ms_array_new (gint64);
      values[i] = ms_array_new (double);
    }
  for (guint index = 0; ok && index < run->n_schedules; index++)
    {
      g_auto (MsOverhead) overhead = { 0 };

      ok = ms_job_check (job, error) && ms_overhead_init (&overhead, run, index, error);
      for (guint i = 0; ok && overhead.n_rows > 0 && i < MS_N_OVERHEAD_COUNTERS; i++)
        add_samples (&overhead, i, times[i], values[i]);
    }
  for (guint i = 0; i < MS_N_OVERHEAD_COUNTERS; i++)
    {
      gint64 *column = ms_array_finish (times[i], &count);

      self->counters[i] = ms_counter_new (column, (double *) g_array_free (values[i], FALSE), count);
    }
  if (!ok)
    g_clear_pointer (&self, free_counters);
  return self;
}

const MsOverheadCounters *
ms_run_get_overhead_counters (MsRun *run, MsJob *job, GError **error)
{
  static const MsDerivation derivation = { build_counters, free_counters };

  return ms_run_derive (run, &derivation, 0, job, error);
}
