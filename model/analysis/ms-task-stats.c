#include "model/analysis/ms-task-stats.h"

#include "model/analysis/ms-producers.h"
#include "model/formats/simpler/ms-simpler.h"

typedef struct
{
  __int128 ticks;
  gint64 count;
} Sum;

typedef struct
{
  Sum exec, latency, head, tail, propagation, setup;
} Sums;

static void
add (Sum *sum, gint64 ticks)
{
  sum->ticks += ticks;
  sum->count++;
}

static void
add_row (Sums *sums, const MsRow *row)
{
  add (&sums->exec, row->end - row->start);
  if (row->has_receive)
    add (&sums->setup, row->start - row->receive);
  if (!row->timed)
    return;
  add (&sums->latency, row->finish - row->dispatch);
  add (&sums->head, row->start - row->dispatch);
  add (&sums->tail, row->finish - row->end);
  if (row->has_receive)
    add (&sums->propagation, row->receive - row->dispatch);
}

static MsValue
total (const MsClock *clock, Sum sum)
{
  return ms_real (ms_clock_to_us (clock, (double) sum.ticks));
}

static MsValue
mean (const MsClock *clock, Sum sum)
{
  return sum.count > 0 ? ms_real (total (clock, sum).real / (double) sum.count) : ms_null ();
}

static MsValue
exec_share (const Sums *sums)
{
  return ms_value_if (sums->latency.count > 0,
                      ms_real (ms_percent ((double) sums->exec.ticks, (double) sums->latency.ticks)));
}

static MsTable *
list_functions (MsRun *run, const Sums *by_function)
{
  static const MsColumn columns[] = {
    { "func_id", N_ ("Id"), MS_UNIT_NUMBER },
    { "name", N_ ("Kernel"), MS_UNIT_NAME },
    { "count", N_ ("Count"), MS_UNIT_NUMBER },
    { "total_exec_us", N_ ("Total"), MS_UNIT_US },
    { "avg_exec_us", N_ ("Exec"), MS_UNIT_US },
    { "avg_latency_us", N_ ("Latency"), MS_UNIT_US },
    { "exec_pct", N_ ("Exec of latency"), MS_UNIT_SHARE },
    { "avg_head_us", N_ ("Head"), MS_UNIT_US },
    { "avg_tail_us", N_ ("Tail"), MS_UNIT_US },
    { "avg_propagation_us", N_ ("Propagation"), MS_UNIT_US },
    { "avg_local_setup_us", N_ ("Setup"), MS_UNIT_US },
  };
  const MsSimpler *simpler = ms_simpler_get (run);
  const MsClock *clock = &simpler->capture->clock;
  MsTable *table = ms_table_new ("functions", _ ("Kernels; times after the total are means"), columns,
                                 G_N_ELEMENTS (columns));
  g_autofree MsKeyed *order = g_new (MsKeyed, simpler->functions->len + 1);

  for (guint i = 0; i < simpler->functions->len; i++)
    order[i] = (MsKeyed){ ms_signed_key (g_array_index (simpler->functions, MsFunction, i).id), i };
  ms_sort_keyed (order, simpler->functions->len);
  for (guint i = 0; i < simpler->functions->len; i++)
    {
      const MsFunction *function = &g_array_index (simpler->functions, MsFunction, order[i].index);
      const Sums *sums = &by_function[order[i].index];

      if (sums->exec.count > 0)
        ms_table_add_row (
            table, ms_ref (MS_REF_NAME, function->name),
            (MsValue[]){
                ms_int (function->id),
                ms_text (function->id < 0 ? "unknown" : ms_string_pool_get (run->names, function->name)),
                ms_int (sums->exec.count), total (clock, sums->exec), mean (clock, sums->exec),
                mean (clock, sums->latency), exec_share (sums), mean (clock, sums->head),
                mean (clock, sums->tail), mean (clock, sums->propagation), mean (clock, sums->setup) });
    }
  return table;
}

static gboolean
is_in_run (const MsCapture *capture, const MsRow *row, gint64 epoch)
{
  return epoch < 0 || capture->epochs[row->run] == epoch;
}

MsReport *
ms_task_stats_report (MsRun *run, gint64 epoch, GError **error)
{
  const MsSimpler *simpler = ms_simpler_get (run);
  const MsCapture *capture = simpler->capture;
  const MsClock *clock = &capture->clock;
  g_autofree Sums *by_function = g_new0 (Sums, simpler->functions->len + 1);
  MsRow extent = {
    .dispatch = MS_MAX_TICK, .receive = MS_MAX_TICK, .end = -MS_MAX_TICK / 2, .finish = -MS_MAX_TICK / 2
  };
  gboolean timed = FALSE;
  Sums all = { 0 };

  for (guint32 i = 0; i < capture->n_rows && !timed; i++)
    timed = capture->rows[i].timed && is_in_run (capture, &capture->rows[i], epoch);
  for (guint32 i = 0; i < capture->n_rows; i++)
    {
      const MsRow *row = &capture->rows[i];

      if (row->timed != timed || !is_in_run (capture, row, epoch))
        continue;
      add_row (&all, row);
      add_row (&by_function[simpler->row_links[i].function], row);
      extent.dispatch = MIN (extent.dispatch, row->dispatch);
      extent.receive = MIN (extent.receive, row->receive);
      extent.end = MAX (extent.end, row->end);
      extent.finish = MAX (extent.finish, row->finish);
    }
  if (epoch >= 0 && !ms_run_find_schedule (run, epoch, &(guint){ 0 }, error))
    return NULL;

  MsReport *report = ms_report_new (_ ("Task statistics"));

  ms_report_set_subtitle (report, "%s", run->name);
  ms_report_add_heading (report, _ ("All kernels"));
  ms_report_add_count (report, "level", _ ("Capture level"), capture->level);
  ms_report_add_count (report, "count", _ ("Rows"), all.exec.count);
  ms_report_add (report, "total_test_time_us", timed ? _ ("Total Test Time") : NULL, MS_UNIT_US,
                 ms_value_if (timed, total (clock, (Sum){ .ticks = extent.finish - extent.dispatch })));
  ms_report_add (
      report, "aicore_span_us", timed ? NULL : _ ("AICore Observed Span"), MS_UNIT_US,
      ms_value_if (all.exec.count > 0, total (clock, (Sum){ .ticks = extent.end - extent.receive })));
  ms_report_add_heading (report, _ ("Exec: start to end"));
  ms_report_add (report, "total_exec_us", _ ("Total"), MS_UNIT_US, total (clock, all.exec));
  ms_report_add (report, "avg_exec_us", _ ("Mean"), MS_UNIT_US, mean (clock, all.exec));
  ms_report_add (report, "exec_pct", _ ("Share of latency"), MS_UNIT_PERCENT, exec_share (&all));
  ms_report_add_heading (report, _ ("Latency: dispatch to finish"));
  ms_report_add (report, "total_latency_us", _ ("Total"), MS_UNIT_US,
                 ms_value_if (timed, total (clock, all.latency)));
  ms_report_add (report, "avg_latency_us", _ ("Mean"), MS_UNIT_US, mean (clock, all.latency));
  ms_report_add_table (report, list_functions (run, by_function));
  return report;
}
