#include "model/analysis/ms-overhead-private.h"

static MsValue
to_us (const MsOverhead *self, double ticks)
{
  return ms_schedule_to_us (self->schedule, ticks);
}

static double
get_share (const MsOverhead *self, double ticks)
{
  return ms_percent (ticks, (double) (self->end - self->start));
}

/* The time for which a counter is above 0. */
static gint64
integrate (const MsOverhead *self, guint counter)
{
  const MsOverheadStep *steps = (const MsOverheadStep *) self->steps->data;
  gint64 total = 0;

  for (guint i = 0; i + 1 < self->steps->len; i++)
    total += ms_overhead_get_value (self, &steps[i], counter) > 0 ? steps[i + 1].time - steps[i].time : 0;
  return total;
}

static void
add_verdict (const MsOverhead *self, const char *heading, MsReport *report)
{
  static const char *const verdicts[][2] = {
    { "scheduler-bound", N_ ("Yes. For a quarter of the run or more, tasks were ready while cores that could "
                             "take them idled.") },
    { "partially-scheduler-limited",
      N_ ("In part. For some of the run, tasks were ready while cores that could take them idled.") },
    { "compute-dependency-bound", N_ ("No. When cores idled there was seldom anything ready to give them.") },
  };
  gint64 has = integrate (self, MS_OH_HAS), all = integrate (self, MS_OH_ALL);
  int verdict = get_share (self, (double) has) >= 25 ? 0 : get_share (self, (double) has) >= 8 ? 1 : 2;

  ms_report_add_heading (report, heading);
  ms_report_add_paragraph (report, _ (verdicts[verdict][1]));
  ms_report_add (report, "verdict", NULL, MS_UNIT_TEXT, ms_text (verdicts[verdict][0]));
  ms_report_add_gauge (report, "has_overhead_pct", _ ("Every ready task had an idle core"), MS_UNIT_PERCENT,
                       ms_real (get_share (self, (double) has)), get_share (self, (double) has),
                       MS_COLOR_DATA_WAIT);
  ms_report_add_gauge (report, "all_overhead_pct", _ ("Every engine had both"), MS_UNIT_PERCENT,
                       ms_real (get_share (self, (double) all)), get_share (self, (double) all),
                       MS_COLOR_DATA_WAIT);
  ms_report_add (report, "has_overhead_us", NULL, MS_UNIT_US, to_us (self, (double) has));
  ms_report_add (report, "all_overhead_us", NULL, MS_UNIT_US, to_us (self, (double) all));
}

void
ms_overhead_add_verdict (MsRun *run, guint index, MsReport *report)
{
  g_auto (MsOverhead) self = { 0 };

  if (ms_overhead_init (&self, run, index, NULL) && self.n_rows > 0)
    add_verdict (&self, _ ("Is the scheduler at fault?"), report);
}

/* The time before @tick for which @engine has something ready. @before holds that at each step, and @at is a
 * step no later than @tick, which is moved on. */
static gint64
get_ready_before (const MsOverhead *self, const gint64 *before, guint engine, guint *at, gint64 tick)
{
  const MsOverheadStep *steps = (const MsOverheadStep *) self->steps->data;

  for (guint stride = 1; stride > 0;)
    if (*at + stride < self->steps->len && steps[*at + stride].time <= tick)
      {
        *at += stride;
        stride *= 2;
      }
    else
      stride /= 2;
  return before[*at] + (steps[*at].ready[engine] > 0 ? tick - steps[*at].time : 0);
}

typedef struct
{
  gint64 count, least, most;
  double total, in_overhead;
} Switches;

/* A switch is a gap in which a core picks up work that it already held. */
static Switches
measure_switches (const MsOverhead *self, guint engine)
{
  const MsOverheadStep *steps = (const MsOverheadStep *) self->steps->data;
  g_autofree gint64 *before = g_new0 (gint64, self->steps->len);
  Switches switches = { .least = G_MAXINT64 };

  for (guint i = 1; i < self->steps->len; i++)
    before[i] = before[i - 1] + (steps[i - 1].ready[engine] > 0 ? steps[i].time - steps[i - 1].time : 0);
  for (guint32 core = 0; core < self->schedule->n_cores; core++)
    {
      const guint32 *rows = ms_buckets_get (&self->rows_by_core, core);
      guint32 count = ms_buckets_size (&self->rows_by_core, core);
      gint64 total = 0;
      guint at = 0;

      if (count == 0 || self->schedule->rows[rows[0]].engine != engine)
        continue;
      for (guint32 i = 1; i < count; i++)
        {
          const MsScheduleRow *a = &self->schedule->rows[rows[i - 1]], *b = &self->schedule->rows[rows[i]];

          if (b->start <= a->end || b->dispatch >= a->end)
            continue;
          total += b->start - a->end;
          switches.count++;
          switches.in_overhead -= (double) get_ready_before (self, before, engine, &at, a->end);
          switches.in_overhead += (double) get_ready_before (self, before, engine, &at, b->start);
        }
      switches.total += (double) total;
      switches.least = MIN (switches.least, total);
      switches.most = MAX (switches.most, total);
    }
  return switches;
}

/* Switches are totalled for each core: a sum over cores misleads, since they overlap. */
static void
add_engines (const MsOverhead *self, MsReport *report)
{
  static const MsColumn columns[] = {
    { "engine", N_ ("Engine"), MS_UNIT_TEXT },
    { "cores", N_ ("Cores"), MS_UNIT_NUMBER },
    { "overhead_us", N_ ("Overhead"), MS_UNIT_US },
    { "overhead_pct", N_ ("Share"), MS_UNIT_SHARE },
    { "switches", N_ ("Switches"), MS_UNIT_NUMBER },
    { "switch_min_us", N_ ("Least a core"), MS_UNIT_US },
    { "switch_mean_us", N_ ("Mean a core"), MS_UNIT_US },
    { "switch_max_us", N_ ("Most a core"), MS_UNIT_US },
    { "switch_each_us", N_ ("Each"), MS_UNIT_US },
    { "switch_overhead_us", N_ ("In overhead"), MS_UNIT_US },
    { "switch_independent_us", N_ ("Independent"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("engines", _ ("Engines"), columns, G_N_ELEMENTS (columns));
  gint64 lower = G_MAXINT64, upper = 0;

  for (guint engine = 0; engine < MS_N_ENGINES; engine++)
    {
      if (self->n_cores[engine] == 0)
        continue;

      Switches s = measure_switches (self, engine);
      double overhead = (double) integrate (self, engine * MS_OH_PER_ENGINE + MS_OH_OVERHEAD);

      lower = MIN (lower, s.least);
      upper += s.least;
      ms_table_add_row (
          table, MS_NO_REF,
          (MsValue[]){ ms_text (engine == MS_ENGINE_AIC ? "aic" : "aiv"), ms_int (self->n_cores[engine]),
                       to_us (self, overhead), ms_real (get_share (self, overhead)), ms_int (s.count),
                       to_us (self, (double) s.least), to_us (self, s.total / self->n_cores[engine]),
                       to_us (self, (double) s.most), to_us (self, s.total / (double) MAX (s.count, 1)),
                       to_us (self, s.in_overhead), to_us (self, s.total - s.in_overhead) });
    }
  ms_report_add_heading (report, _ ("2. What switching between held tasks costs the run"));
  ms_report_add (report, "switch_lower_us", _ ("At least"), MS_UNIT_US, to_us (self, (double) lower));
  ms_report_add (report, "switch_upper_us", _ ("At most"), MS_UNIT_US, to_us (self, (double) upper));
  ms_report_add_table (report, table);
}

/* Sorts @values, whose indexes are timeline items, and returns their mean. */
static double
add_distribution (const MsOverhead *self, const char *name, MsKeyed *values, MsTable *table, MsReport *report)
{
  static const guint percents[] = { 10, 25, 50, 75, 90, 95, 99, 100 };
  MsValue cells[4 + G_N_ELEMENTS (percents)] = { ms_text (name), ms_int (self->n_rows) };
  double total = 0;

  ms_sort_keyed (values, self->n_rows);
  for (guint32 i = 0; i < self->n_rows; i++)
    total += (double) values[i].key;
  for (gsize i = 0; i < G_N_ELEMENTS (percents); i++)
    cells[2 + i] = to_us (self, (double) values[ms_percentile_index (self->n_rows, percents[i])].key);
  cells[G_N_ELEMENTS (cells) - 2] = to_us (self, total / self->n_rows);
  cells[G_N_ELEMENTS (cells) - 1] = to_us (self, total);
  ms_table_add_row (table, ms_ref (MS_REF_SLICE, values[self->n_rows - 1].index), cells);
  ms_report_add_plot (report, ms_plot_new_histogram (values, self->n_rows, &self->schedule->clock));
  ms_report_add (report, NULL, _ ("Mean"), MS_UNIT_US, cells[G_N_ELEMENTS (cells) - 2]);
  return total / self->n_rows;
}

/* Returns the mean tail. This head, unlike that of the kernels' statistics, leaves out queueing. */
static double
add_heads_and_tails (const MsOverhead *self, MsReport *report)
{
  static const MsColumn columns[] = {
    { "name", N_ ("Name"), MS_UNIT_TEXT },  { "count", N_ ("Count"), MS_UNIT_NUMBER },
    { "p10_us", "p10", MS_UNIT_US },        { "p25_us", "p25", MS_UNIT_US },
    { "p50_us", "p50", MS_UNIT_US },        { "p75_us", "p75", MS_UNIT_US },
    { "p90_us", "p90", MS_UNIT_US },        { "p95_us", "p95", MS_UNIT_US },
    { "p99_us", "p99", MS_UNIT_US },        { "max_us", N_ ("Longest"), MS_UNIT_US },
    { "mean_us", N_ ("Mean"), MS_UNIT_US }, { "total_us", N_ ("Total"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("distributions", _ ("Heads and tails"), columns, G_N_ELEMENTS (columns));
  g_autofree MsKeyed *heads = g_new0 (MsKeyed, self->n_rows + 1), *tails = g_new0 (MsKeyed, self->n_rows + 1);
  guint32 count = 0;

  for (guint32 core = 0; core < self->schedule->n_cores; core++)
    {
      const MsScheduleRow *before = NULL;

      MS_BUCKET_FOREACH (index, &self->rows_by_core, core)
        {
          const MsScheduleRow *row = &self->schedule->rows[index];

          heads[count] = (MsKeyed){ (guint64) MAX (0, row->start
                                                          - (before != NULL ? MAX (row->dispatch, before->end)
                                                                            : row->dispatch)),
                                    row->item };
          tails[count++] = (MsKeyed){ (guint64) MAX (0, row->finish - row->end), row->item };
          before = row;
        }
    }
  ms_report_add_heading (report, _ ("3. Head: from dispatch, or a free core, to start"));
  add_distribution (self, "head", heads, table, report);
  ms_report_add_heading (report, _ ("4. Tail: from end until the scheduler notices"));

  double mean_tail = add_distribution (self, "tail", tails, table, report);

  ms_report_add_table (report, table);
  return mean_tail;
}

/* This path follows only data edges, from the task that finishes last. */
static void
add_path (const MsOverhead *self, MsReport *report)
{
  const MsScheduleTask *tasks = self->schedule->tasks;
  double compute = 0, scheduler = 0;
  gint64 first = G_MAXINT64, hops = 0;
  guint32 last = MS_NONE;

  for (guint32 i = 0; i < self->schedule->n_tasks; i++)
    if (self->present[i]
        && (last == MS_NONE || tasks[i].finish > tasks[last].finish
            || (tasks[i].finish == tasks[last].finish && tasks[i].id < tasks[last].id)))
      last = i;
  if (last == MS_NONE)
    return;
  for (guint32 task = last, producer; task != MS_NONE; task = producer)
    {
      producer = self->producers[task];
      compute += (double) (self->ends[task] - self->starts[task]);
      scheduler += (double) MAX (
          0, self->starts[task] - (producer != MS_NONE ? self->ends[producer] : tasks[task].dispatch));
      first = MIN (first,
                   producer != MS_NONE ? self->starts[task] : MIN (self->starts[task], tasks[task].dispatch));
      hops += producer != MS_NONE;
    }

  double span = (double) (tasks[last].finish - first);

  ms_report_add_heading (report, _ ("6. What the scheduler adds along the last task’s producers"));
  ms_report_add_part (report, "path_compute_us", _ ("Compute"), MS_UNIT_US, to_us (self, compute),
                      MS_COLOR_COMPUTE);
  ms_report_add_part (report, "path_scheduler_us", _ ("Scheduler"), MS_UNIT_US, to_us (self, scheduler),
                      MS_COLOR_DATA_WAIT);
  ms_report_add_part (report, "path_other_us", _ ("Other"), MS_UNIT_US,
                      to_us (self, MAX (0, span - compute - scheduler)), MS_COLOR_NEUTRAL);
  ms_report_add (report, "path_span_us", _ ("Span"), MS_UNIT_US, to_us (self, span));
  ms_report_add_count (report, "path_hops", _ ("Hops"), hops);
  ms_report_add (report, "path_compute_pct", NULL, MS_UNIT_PERCENT, ms_real (ms_percent (compute, span)));
  ms_report_add (report, "path_scheduler_pct", NULL, MS_UNIT_PERCENT, ms_real (ms_percent (scheduler, span)));
}

static MsTable *
list_counters (const MsOverhead *self)
{
  static const MsColumn columns[] = { { "time_us", N_ ("Time"), MS_UNIT_US },
                                      { "name", N_ ("Name"), MS_UNIT_TEXT },
                                      { "value", N_ ("Value"), MS_UNIT_NUMBER } };
  MsTable *table = ms_table_new ("counters", _ ("Counters"), columns, G_N_ELEMENTS (columns));
  const MsOverheadStep *steps = (const MsOverheadStep *) self->steps->data;

  for (guint i = 0; i + 1 < self->steps->len; i++)
    for (guint counter = 0; counter < MS_N_OVERHEAD_COUNTERS; counter++)
      {
        gint32 value = ms_overhead_get_value (self, &steps[i], counter);

        if (i == 0 ? counter >= MS_OH_ALL || self->n_cores[counter / MS_OH_PER_ENGINE] > 0
                   : value != ms_overhead_get_value (self, &steps[i - 1], counter))
          ms_table_add_row (table, MS_NO_REF,
                            (MsValue[]){ to_us (self, (double) (steps[i].time - self->start)),
                                         ms_text (ms_overhead_get_counter_name (counter)), ms_int (value) });
      }
  return table;
}

static MsReport *
describe (const MsOverhead *self, gboolean with_counters)
{
  MsReport *report = ms_report_new_for_schedule (self->run, self->schedule, FALSE);

  add_verdict (self, _ ("1. Is the scheduler at fault?"), report);
  ms_report_add (report, "window_us", _ ("First start to last end"), MS_UNIT_US,
                 to_us (self, (double) (self->end - self->start)));
  ms_report_add_count (report, "rows", _ ("Rows"), self->n_rows);
  add_engines (self, report);
  ms_overhead_add_scheduler (self, add_heads_and_tails (self, report), report);
  add_path (self, report);
  if (with_counters)
    ms_report_add_table (report, list_counters (self));
  return report;
}

MsReport *
ms_overhead_report (MsRun *run, gint64 epoch, gboolean with_counters, MsJob *job, GError **error)
{
  g_autoptr (MsReport) report = ms_report_new (_ ("Scheduler overhead"));
  guint last;

  if (!ms_overhead_check (run, error) || !ms_run_find_schedule (run, epoch, &last, error))
    return NULL;
  ms_report_add_count (report, "level", NULL, ms_simpler_get (run)->capture->level);
  ms_report_add (report, "scheduler_producer", NULL, MS_UNIT_TEXT,
                 ms_text (ms_scheduler_get_name (ms_simpler_get (run)->capture->scheduler)));
  for (guint index = epoch < 0 ? 0 : last; index <= last; index++)
    {
      g_auto (MsOverhead) self = { 0 };

      if (!ms_job_check (job, error) || !ms_overhead_init (&self, run, index, error))
        return NULL;
      if (self.n_rows > 0)
        ms_report_add_section (report, "runs", describe (&self, with_counters));
    }
  if (report->sections->len > 0)
    return g_steal_pointer (&report);
  ms_fail (error, MS_ERROR_UNSUITABLE,
           _ ("%s: no row has scheduler timing; capture at swimlane level 2 or above"), run->path);
  return NULL;
}
