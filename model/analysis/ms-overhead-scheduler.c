/* Where the schedulers' own time went in one run. */

#include "model/analysis/ms-overhead-private.h"

typedef struct
{
  const MsTrack *track;
  double total;
  gint64 loops, tasks, finishes;
} Thread;

typedef struct
{
  double ticks;
  gint64 count;
} Total;

typedef struct
{
  const MsOverhead *overhead;
  const MsSimpler *simpler;
  GArray *threads;
  MsIdMap thread_numbers; /* by index */
  Total *phases;          /* by word */
  gint64 pop_hits, pop_misses, dropped, n_records;
} Account;

static MsValue
to_us (const Account *self, double ticks)
{
  return ms_schedule_to_us (self->overhead->schedule, ticks);
}

static double
divide (double part, double whole)
{
  return whole != 0 ? part / whole : 0;
}

/* An AICPU thread is idle between its work records; what it recorded as idle is ignored. */
static void
add_track (Account *self, const MsTrack *track)
{
  const MsPhase *phases = self->simpler->capture->phases;
  guint32 n_records, count = 0;
  const guint32 *records =
      ms_capture_get_phases (self->simpler->capture, track, self->overhead->index, &n_records);
  g_autofree MsKeyed *order = g_new0 (MsKeyed, n_records + 1);
  Thread thread = { track };

  self->dropped += track->dropped;
  self->n_records += n_records;
  for (guint32 i = 0; i < n_records; i++)
    {
      const MsPhase *phase = &phases[records[i]];

      if (track->scheduler == MS_SCHEDULER_AICPU && !ms_phase_is_work (phase))
        continue;
      order[count++] = (MsKeyed){ ms_signed_key (phase->start), records[i] };
      self->phases[phase->kind].ticks += (double) (phase->end - phase->start);
      self->phases[phase->kind].count++;
      thread.total += (double) (phase->end - phase->start);
      thread.loops = MAX (thread.loops, phase->number);
      thread.finishes += phase->kind == MS_PHASE_COMPLETE ? phase->tasks_processed : 0;
      self->pop_hits += phase->kind == MS_PHASE_DISPATCH ? phase->pop_hits : 0;
      self->pop_misses += phase->kind == MS_PHASE_DISPATCH ? phase->pop_misses : 0;
    }
  if (count == 0 || track->scheduler != MS_SCHEDULER_AICPU)
    return;
  ms_sort_keyed (order, count);
  for (gint64 i = 0, frontier = phases[order[0].index].start; i < count;
       frontier = MAX (frontier, phases[order[i].index].end), i++)
    {
      double idle = (double) MAX (0, phases[order[i].index].start - frontier);

      thread.total += idle;
      self->phases[MS_PHASE_IDLE].ticks += idle;
    }
  g_array_append_val (self->threads, thread);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const Thread *) a)->track->index, ((const Thread *) b)->track->index);
}

static gint64
get_thread (const Account *self, guint32 row)
{
  return self->simpler->capture->cores[self->simpler->capture->rows[row].core].thread;
}

typedef struct
{
  gint64 edges[2], most[2]; /* by MsDirection */
} Degrees;

/* A task is the thread's whose core holds its last row to finish. */
static Degrees
assign_tasks (Account *self)
{
  const MsSimpler *simpler = self->simpler;
  const MsRow *rows = simpler->capture->rows;
  gboolean any_assigned = FALSE;
  Degrees degrees = { { 0 }, { 0 } };

  for (guint32 i = 0; i < self->overhead->schedule->n_tasks; i++)
    {
      guint32 task = self->overhead->schedule->tasks[i].ref.index, first = MS_NONE, last = MS_NONE;

      MS_BUCKET_FOREACH (row, &simpler->rows_by_task, task)
        {
          first = first == MS_NONE && rows[row].timed ? row : first;
          last = rows[row].timed && get_thread (self, row) >= 0
                         && (last == MS_NONE || rows[row].finish > rows[last].finish)
                     ? row
                     : last;
        }

      guint32 thread = last != MS_NONE
                           ? ms_id_map_lookup (&self->thread_numbers, (guint64) get_thread (self, last))
                           : MS_NONE;

      any_assigned |= last != MS_NONE;
      if (thread != MS_NONE)
        g_array_index (self->threads, Thread, thread).tasks++;
      if (first == MS_NONE || simpler->tasks[task].node == MS_NONE
          || ms_id_map_lookup (&self->thread_numbers, (guint64) get_thread (self, first)) == MS_NONE)
        continue;
      for (MsDirection side = MS_UPSTREAM; side <= MS_DOWNSTREAM; side++)
        {
          gint64 degree =
              ms_buckets_size (ms_digraph_get_edges (&simpler->deps->graph, side), simpler->tasks[task].node);

          degrees.edges[side] += degree;
          degrees.most[side] = MAX (degrees.most[side], degree);
        }
    }
  for (guint i = 0; i < self->threads->len && !any_assigned; i++)
    g_array_index (self->threads, Thread, i).tasks = g_array_index (self->threads, Thread, i).finishes;
  return degrees;
}

/* Gives the number of tasks, and the mean loop of the threads that feed cores. */
static MsTable *
list_threads (const Account *self, gint64 *n_tasks, double *loop)
{
  static const MsColumn columns[] = {
    { "thread", N_ ("Thread"), MS_UNIT_NUMBER },
    { "role", N_ ("Role"), MS_UNIT_TEXT },
    { "loops", N_ ("Loops"), MS_UNIT_NUMBER },
    { "tasks", N_ ("Tasks"), MS_UNIT_NUMBER },
    { "finishes", N_ ("Rows collected"), MS_UNIT_NUMBER },
    { "total_us", N_ ("Total"), MS_UNIT_US },
    { "ns_per_loop", N_ ("A loop"), MS_UNIT_NS },
  };
  MsTable *table = ms_table_new ("threads", _ ("Threads"), columns, G_N_ELEMENTS (columns));
  double total = 0, loops = 0;

  for (guint i = 0; i < self->threads->len; i++)
    {
      const Thread *thread = &g_array_index (self->threads, Thread, i);
      gboolean resolves =
          ms_capture_is_resolution_thread (self->simpler->capture, thread->track, self->overhead->index);

      *n_tasks += thread->tasks;
      total += resolves ? 0 : thread->total;
      loops += resolves ? 0 : (double) thread->loops;
      ms_table_add_row (
          table, MS_NO_REF,
          (MsValue[]){ ms_int (thread->track->index), ms_text (resolves ? "resolution" : "scheduler"),
                       ms_int (thread->loops), ms_int (thread->tasks), ms_int (thread->finishes),
                       to_us (self, thread->total),
                       ms_real (1e3 * to_us (self, divide (thread->total, (double) thread->loops)).real) });
    }
  *loop = divide (total, loops);
  return table;
}

static int
compare_words (gconstpointer a, gconstpointer b, gpointer words)
{
  return strcmp (ms_string_pool_get (words, *(const guint32 *) a),
                 ms_string_pool_get (words, *(const guint32 *) b));
}

static MsTable *
list_phases (const Account *self, gint64 n_tasks, const char **dominant)
{
  static const MsColumn columns[] = {
    { "phase", N_ ("Phase"), MS_UNIT_NAME },      { "records", N_ ("Records"), MS_UNIT_NUMBER },
    { "total_us", N_ ("Total"), MS_UNIT_US },     { "share_pct", N_ ("Share"), MS_UNIT_SHARE },
    { "per_task_us", N_ ("A task"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("phases", _ ("Phases"), columns, G_N_ELEMENTS (columns));
  MsStringPool *words = self->simpler->capture->words;
  gboolean on_aicpu = self->simpler->capture->scheduler == MS_SCHEDULER_AICPU;
  g_autoptr (GArray) kinds = ms_array_new (guint32);
  double whole = 0, most = -1;

  for (guint32 kind = 0; kind < ms_string_pool_get_count (words); kind++)
    if (self->phases[kind].count > 0 || self->phases[kind].ticks > 0)
      {
        g_array_append_val (kinds, kind);
        whole += self->phases[kind].ticks;
      }
  if (!on_aicpu)
    g_array_sort_with_data (kinds, compare_words, words);
  for (guint i = 0; i < kinds->len; i++)
    {
      guint32 kind = g_array_index (kinds, guint32, i);
      Total total = self->phases[kind];

      if (kind != MS_PHASE_IDLE && total.ticks > most)
        {
          most = total.ticks;
          *dominant = ms_string_pool_get (words, kind);
        }
      ms_table_add_row (
          table, ms_ref (MS_REF_NAME, self->simpler->phase_names[kind]),
          (MsValue[]){ ms_text (ms_string_pool_get (words, kind)), ms_int (total.count),
                       to_us (self, total.ticks), ms_real (ms_percent (total.ticks, whole)),
                       ms_value_if (on_aicpu, to_us (self, divide (total.ticks, (double) n_tasks))) });
    }
  return table;
}

static void
add_scalar (MsReport *report, gboolean known, const char *key, const char *title, MsUnit unit, MsValue value)
{
  ms_report_add (report, key, known ? title : NULL, unit, ms_value_if (known, value));
}

void
ms_overhead_add_scheduler (const MsOverhead *overhead, double mean_tail, MsReport *report)
{
  const MsCapture *capture = ms_simpler_get (overhead->run)->capture;
  g_autoptr (GArray) threads = ms_array_new (Thread);
  g_autofree Total *phases = g_new0 (Total, ms_string_pool_get_count (capture->words));
  Account self = { overhead, ms_simpler_get (overhead->run), threads, .phases = phases };
  const char *dominant = NULL;
  gint64 n_tasks = 0;
  double loop;

  for (guint32 i = 0; i < capture->n_tracks; i++)
    if (capture->tracks[i].kind == MS_TRACK_SCHEDULER)
      add_track (&self, &capture->tracks[i]);
  g_array_sort (threads, compare_threads);
  for (guint i = 0; i < threads->len; i++)
    ms_id_map_add (&self.thread_numbers, (guint64) g_array_index (threads, Thread, i).track->index, i);

  Degrees degrees = assign_tasks (&self);
  MsTable *by_thread = list_threads (&self, &n_tasks, &loop),
          *by_phase = list_phases (&self, n_tasks, &dominant);
  gboolean known = threads->len > 0;

  ms_report_add_heading (report, _ ("5. The scheduler’s own time"));
  if (self.n_records == 0)
    ms_report_add_paragraph (report, _ ("It was not recorded. Capture at swimlane level 3 or above."));
  add_scalar (report, known, "dominant_phase", _ ("Its largest phase"), MS_UNIT_TEXT, ms_text (dominant));
  add_scalar (report, known, "avg_loop_ns", _ ("Polling interval"), MS_UNIT_NS,
              ms_real (1e3 * to_us (&self, loop).real));
  add_scalar (report, known, "tail_loops", _ ("Polls that a finished row waits"), MS_UNIT_NUMBER,
              ms_real (divide (mean_tail, loop)));
  add_scalar (report, known, "pop_hit_pct", _ ("Pops that found a task"), MS_UNIT_PERCENT,
              ms_real (ms_percent ((double) self.pop_hits, (double) (self.pop_hits + self.pop_misses))));
  add_scalar (report, known, "pop_hits", NULL, MS_UNIT_NUMBER, ms_int (self.pop_hits));
  add_scalar (report, known, "pop_misses", NULL, MS_UNIT_NUMBER, ms_int (self.pop_misses));
  for (MsDirection side = MS_UPSTREAM; side <= MS_DOWNSTREAM; side++)
    {
      gboolean in = side == MS_UPSTREAM;

      add_scalar (report, known, in ? "fanin_edges" : "fanout_edges", NULL, MS_UNIT_NUMBER,
                  ms_int (degrees.edges[side]));
      add_scalar (report, known, in ? "fanin_avg" : "fanout_avg", in ? _ ("Mean fan-in") : _ ("Mean fan-out"),
                  MS_UNIT_NUMBER, ms_real (divide ((double) degrees.edges[side], (double) n_tasks)));
      add_scalar (report, known, in ? "fanin_max" : "fanout_max",
                  in ? _ ("Greatest fan-in") : _ ("Greatest fan-out"), MS_UNIT_NUMBER,
                  ms_int (degrees.most[side]));
    }
  add_scalar (report, self.n_records > 0, "dropped_records", _ ("Records dropped"), MS_UNIT_NUMBER,
              ms_int (self.dropped));
  ms_report_add_table (report, by_thread);
  ms_report_add_table (report, by_phase);
  ms_id_map_clear (&self.thread_numbers);
}
