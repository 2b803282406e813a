/* The three tables of `host-timing`. */

#include "model/analysis/ms-host-reports.h"

/* A trimmed average drops this many rounds at each end. */
#define N_TRIMMED 10

static int
compare_reals (gconstpointer left, gconstpointer right)
{
  return MS_COMPARE (*(const double *) left, *(const double *) right);
}

double
ms_host_median (GArray *values)
{
  g_array_sort (values, compare_reals);
  return (g_array_index (values, double, (values->len - 1) / 2)
          + g_array_index (values, double, values->len / 2))
         / 2;
}

static double
get_us (const MsHostSpan *span)
{
  return span != NULL ? (double) span->dur / 1000 : 0;
}

/* The durations of the spans of one name. */
typedef struct
{
  const char *name;
  guint32 id;
  GArray *values; /* double, in µs */
} Series;

typedef struct
{
  GArray *series;
  MsIdMap numbers; /* by name */
} Tally;

static void
clear_tally (Tally *self)
{
  for (guint i = 0; i < self->series->len; i++)
    g_array_unref (g_array_index (self->series, Series, i).values);
  g_array_unref (self->series);
  ms_id_map_clear (&self->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, clear_tally)

static void
count_span (Tally *self, const MsHostLog *log, const MsHostSpan *span)
{
  guint32 number = ms_id_map_number (&self->numbers, span->name);
  double value = get_us (span);

  if (number == self->series->len)
    *ms_array_push (self->series, Series) =
        (Series){ ms_host_get_name (log, span), span->name, ms_array_new (double) };
  g_array_append_val (g_array_index (self->series, Series, number).values, value);
}

/* The mean of all but @skip values at each end. */
static MsValue
get_mean (const GArray *values, guint skip)
{
  double sum = 0;

  for (guint i = skip; i + skip < values->len; i++)
    sum += g_array_index (values, double, i);
  return values->len > 2 * skip ? ms_real (sum / (values->len - 2 * skip)) : ms_null ();
}

static int
compare_names (gconstpointer left, gconstpointer right)
{
  return strcmp (((const Series *) left)->name, ((const Series *) right)->name);
}

static int
compare_counts (gconstpointer left, gconstpointer right)
{
  const Series *a = left, *b = right;

  return a->values->len != b->values->len ? MS_COMPARE (b->values->len, a->values->len)
                                          : compare_names (a, b);
}

static void
add_means (MsReport *report, const char *key, const char *title, Tally *tally, GCompareFunc compare)
{
  static const MsColumn columns[] = { { "name", N_ ("Span"), MS_UNIT_NAME },
                                      { "count", N_ ("Count"), MS_UNIT_NUMBER },
                                      { "mean_us", N_ ("Mean"), MS_UNIT_US } };
  MsTable *table = ms_report_add_table (
      report, ms_table_new (key, tally->series->len > 0 ? title : NULL, columns, G_N_ELEMENTS (columns)));

  g_array_sort (tally->series, compare);
  for (guint i = 0; i < tally->series->len; i++)
    {
      const Series *series = &g_array_index (tally->series, Series, i);

      ms_table_add_row (
          table, ms_ref (MS_REF_NAME, series->id),
          (MsValue[]){ ms_text (series->name), ms_int (series->values->len), get_mean (series->values, 0) });
    }
}

static MsReport *
add_callable (MsReport *report, const MsHostLog *log, guint32 index)
{
  const MsHostCallable *callable = &log->callables[index];
  const char *hid = ms_string_pool_get (log->texts, callable->hid);
  g_autofree char *title = g_strdup_printf ("%s (hid=%s)", callable->label, hid);
  MsReport *section = ms_report_add_section (report, "callables", ms_report_new (title));

  ms_report_add (section, "hid", NULL, MS_UNIT_TEXT, ms_text (hid));
  ms_report_add (section, "label", NULL, MS_UNIT_TEXT, ms_text (callable->label));
  section->n_identifying = 2;
  ms_report_add_count (section, "runs", _ ("Runs"), ms_buckets_size (&log->runs_by_callable, index));
  return section;
}

MsReport *
ms_host_timing_report (const MsHostLog *log)
{
  MsReport *report = ms_report_new (_ ("Host timing"));
  g_auto (Tally) other = { ms_array_new (Series) };

  report->sections_key = "callables";
  report->main_table = "stages";
  report->is_ranked = TRUE;
  for (guint32 callable = 0; callable < log->n_callables; callable++)
    {
      MsReport *section = add_callable (report, log, callable);
      g_auto (Tally) stages = { ms_array_new (Series) };
      g_autoptr (GArray) roots = ms_array_new (double);
      double least = G_MAXDOUBLE, most = 0;

      MS_BUCKET_FOREACH (call, &log->runs_by_callable, callable)
        MS_BUCKET_FOREACH (i, &log->spans_by_call, call)
          if (log->spans[i].is_stage)
            count_span (&stages, log, &log->spans[i]);
          else if (i == log->calls[call].root)
            {
              *ms_array_push (roots, double) = get_us (&log->spans[i]);
              least = MIN (least, get_us (&log->spans[i]));
              most = MAX (most, get_us (&log->spans[i]));
            }
      ms_report_add (section, "mean_us", _ ("Mean"), MS_UNIT_US, get_mean (roots, 0));
      ms_report_add (section, "min_us", _ ("Shortest"), MS_UNIT_US,
                     ms_value_if (roots->len > 0, ms_real (least)));
      ms_report_add (section, "max_us", _ ("Longest"), MS_UNIT_US,
                     ms_value_if (roots->len > 0, ms_real (most)));
      add_means (section, "stages", _ ("Stages"), &stages, compare_counts);
    }
  for (guint32 i = 0; i < log->n_spans; i++)
    if (log->spans[i].family == MS_FAMILY_CHIP && log->spans[i].depth == 0
        && log->calls[log->spans[i].call].root != i)
      count_span (&other, log, &log->spans[i]);
  add_means (report, "other", _ ("Outside the runs"), &other, compare_names);
  return report;
}

/* The hull of two spans in µs. Either may be NULL. */
static double
get_effective (const MsHostSpan *a, const MsHostSpan *b)
{
  if (a == NULL || b == NULL)
    return get_us (a != NULL ? a : b);
  return (double) (MAX (a->ts + a->dur, b->ts + b->dur) - MIN (a->ts, b->ts)) / 1000;
}

/* Returns the callable with most runs that have a root, or MS_NONE. */
static guint32
choose_rounds (const MsHostLog *log)
{
  g_autofree guint32 *counts = g_new0 (guint32, log->n_callables + 1);
  guint32 best = MS_NONE;

  /* Going backwards, the last to reach the greatest count is the one with the smallest pid and inv. */
  for (guint32 i = log->n_calls; i-- > 0;)
    {
      const MsHostCall *call = &log->calls[log->call_order[i]];

      if (call->root == MS_NONE)
        continue;
      counts[call->callable]++;
      if (best == MS_NONE || counts[call->callable] >= counts[best])
        best = call->callable;
    }
  return best;
}

enum
{
  HOST,
  DEVICE,
  EFFECTIVE,
  ORCH,
  SCHED,
  N_TIMES
};

static void
add_round (MsTable *table, const MsHostLog *log, guint32 call, GArray **values, MsPlot **plots)
{
  const MsHostSpan *orch = ms_host_find_stage (log, call, MS_SPAN_WALL ".orch"),
                   *sched = ms_host_find_stage (log, call, MS_SPAN_WALL ".sched");
  const double times[N_TIMES] = { get_us (ms_host_get_root (log, call)),
                                  get_us (ms_host_find_stage (log, call, MS_SPAN_WALL)),
                                  get_effective (orch, sched), get_us (orch), get_us (sched) };
  MsValue cells[3 + N_TIMES] = { ms_int (table->n_rows), ms_int (log->calls[call].pid),
                                 ms_id (log->calls[call].inv) };
  MsRef ref = ms_ref (MS_REF_SLICE, log->calls[call].root);

  for (int i = 0; i < N_TIMES; i++)
    if (i == HOST || times[i] > 0)
      {
        cells[3 + i] = ms_real (times[i]);
        *ms_array_push (values[i], double) = times[i];
        *ms_array_push (plots[i]->bins, MsPlotBin) =
            (MsPlotBin){ table->n_rows, table->n_rows + 1, times[i], ref };
      }
  ms_table_add_row (table, ref, cells);
}

MsReport *
ms_host_rounds_report (const MsHostLog *log)
{
  static const MsColumn columns[] = {
    { "round", N_ ("Round"), MS_UNIT_NUMBER },
    { "pid", "pid", MS_UNIT_TEXT },
    { "inv", "inv", MS_UNIT_TEXT },
    { "host_us", N_ ("Host"), MS_UNIT_US },
    { "device_us", N_ ("Device"), MS_UNIT_US },
    { "effective_us", N_ ("Effective"), MS_UNIT_US },
    { "orch_us", N_ ("Orch"), MS_UNIT_US },
    { "sched_us", N_ ("Sched"), MS_UNIT_US },
  };
  static const struct
  {
    const char *key, *title, *axis, *trimmed_key, *trimmed_title;
  } averages[N_TIMES] = {
    { "avg_host_us", N_ ("Mean host time"), N_ ("Host time, by round"), "trimmed_avg_host_us",
      N_ ("Trimmed mean host time") },
    { "avg_device_us", N_ ("Mean device time"), N_ ("Device time, by round"), "trimmed_avg_device_us",
      N_ ("Trimmed mean device time") },
    { "avg_effective_us", N_ ("Mean effective time"), N_ ("Effective time, by round") },
    { "avg_orch_us", N_ ("Mean orch time"), N_ ("Orch time, by round") },
    { "avg_sched_us", N_ ("Mean sched time"), N_ ("Sched time, by round") },
  };
  MsReport *report = ms_report_new (_ ("Rounds"));
  MsTable *table = ms_table_new ("rounds", _ ("Rounds"), columns, G_N_ELEMENTS (columns));
  guint32 callable = choose_rounds (log);
  GArray *values[N_TIMES];
  MsPlot *plots[N_TIMES];

  for (int i = 0; i < N_TIMES; i++)
    {
      values[i] = ms_array_new (double);
      plots[i] = ms_plot_new (_ (averages[i].axis), MS_UNIT_NUMBER, MS_UNIT_US);
      plots[i]->is_continuous = TRUE;
    }
  if (callable != MS_NONE)
    MS_BUCKET_FOREACH (call, &log->runs_by_callable, callable)
      if (log->calls[call].root != MS_NONE)
        add_round (table, log, call, values, plots);
  ms_report_add (
      report, "hid", "hid", MS_UNIT_TEXT,
      ms_text (callable != MS_NONE ? ms_string_pool_get (log->texts, log->callables[callable].hid) : NULL));
  ms_report_add_count (report, "round_count", _ ("Rounds"), table->n_rows);
  ms_report_add_count (report, "device_rounds", _ ("Rounds with a device time"), values[DEVICE]->len);
  for (int i = 0; i < N_TIMES; i++)
    ms_report_add (report, averages[i].key, values[i]->len > 0 ? _ (averages[i].title) : NULL, MS_UNIT_US,
                   get_mean (values[i], 0));
  for (int i = HOST; i <= DEVICE; i++)
    {
      g_array_sort (values[i], compare_reals);
      ms_report_add (report, averages[i].trimmed_key,
                     values[i]->len > 2 * N_TRIMMED ? _ (averages[i].trimmed_title) : NULL, MS_UNIT_US,
                     get_mean (values[i], N_TRIMMED));
    }
  ms_report_add_table (report, table);
  for (int i = 0; i < N_TIMES; i++)
    {
      if (values[i]->len > 1)
        ms_report_add_plot (report, plots[i]);
      else
        ms_plot_unref (plots[i]);
      g_array_unref (values[i]);
    }
  return report;
}

typedef struct
{
  const MsHostLog *log;
  guint32 callable;
  Tally *tally;
  const MsKeyed *nodes; /* spans of one run, by start */
  MsBuckets children;   /* by node; the last bucket has the top level */
  MsTable *table;
} Tree;

static void
add_node (const Tree *self, const char *name, MsRef ref, guint level, gboolean on_device, GArray *values)
{
  const char *dot = level > 0 ? strrchr (name, '.') : NULL;
  g_autofree char *indented = g_strdup_printf ("%*s%s", (int) level * 2, "", dot != NULL ? dot + 1 : name);

  ms_table_add_row (self->table, ref,
                    (MsValue[]){ ms_text (name), ms_text (indented), ms_int (level),
                                 ms_text (on_device ? "device" : "host"), ms_int (values->len),
                                 ms_real (ms_host_median (values)) });
}

static void
add_effective (const Tree *self, const MsHostSpan *orch, const MsHostSpan *sched, guint level)
{
  g_autoptr (GArray) values = ms_array_new (double);

  MS_BUCKET_FOREACH (call, &self->log->runs_by_callable, self->callable)
    {
      const MsHostSpan *a = ms_host_find_stage (self->log, call, ms_host_get_name (self->log, orch)),
                       *b = ms_host_find_stage (self->log, call, ms_host_get_name (self->log, sched));

      if (a != NULL && b != NULL)
        *ms_array_push (values, double) = get_effective (a, b);
    }
  add_node (self, "Effective", MS_NO_REF, level, TRUE, values);
}

static const MsHostSpan *
get_node (const Tree *self, guint32 node)
{
  return &self->log->spans[self->nodes[node].index];
}

static guint32
find_child (const Tree *self, guint32 parent, const char *suffix)
{
  MS_BUCKET_FOREACH (node, &self->children, parent)
    if (g_str_has_suffix (ms_host_get_name (self->log, get_node (self, node)), suffix))
      return node;
  return MS_NONE;
}

static void add_children (const Tree *self, guint32 parent, guint level);

static void
add_subtree (const Tree *self, guint32 node, guint level)
{
  const MsHostSpan *span = get_node (self, node);
  const Series *series =
      &g_array_index (self->tally->series, Series, ms_id_map_lookup (&self->tally->numbers, span->name));

  add_node (self, series->name, ms_ref (MS_REF_NAME, span->name), level, span->on_device, series->values);
  add_children (self, node, level + 1);
}

static void
add_children (const Tree *self, guint32 parent, guint level)
{
  guint32 orch = find_child (self, parent, ".orch"), sched = find_child (self, parent, ".sched");

  MS_BUCKET_FOREACH (node, &self->children, parent)
    if (orch == MS_NONE || sched == MS_NONE || (node != orch && node != sched))
      add_subtree (self, node, level);
    else if (node == orch)
      {
        add_effective (self, get_node (self, orch), get_node (self, sched), level);
        add_subtree (self, orch, level + 1);
        add_subtree (self, sched, level + 1);
      }
}

/* Bounds the search for a parent, and so the depth of the tree. */
#define MAX_PARENT_LENGTH 1024

/* Returns the node with the longest dotted prefix of @name, or @otherwise. */
static guint32
find_parent (const MsHostLog *log, const MsIdMap *nodes, const char *name, guint32 otherwise)
{
  g_autofree char *prefix = g_strndup (name, MAX_PARENT_LENGTH + 1);

  for (char *dot; (dot = strrchr (prefix, '.')) != NULL;)
    {
      *dot = '\0';

      guint32 node = ms_id_map_lookup (nodes, ms_string_pool_find (log->names, prefix));

      if (node != MS_NONE)
        return node;
    }
  return otherwise;
}

static void
fill_tree (MsTable *table, const MsHostLog *log, guint32 callable)
{
  g_auto (Tally) tally = { ms_array_new (Series) };
  g_auto (MsIdMap) by_name = { 0 };
  guint32 shape = *ms_buckets_get (&log->runs_by_callable, callable), count = 0;

  MS_BUCKET_FOREACH (call, &log->runs_by_callable, callable)
    {
      if (log->calls[call].root != MS_NONE || log->calls[shape].root == MS_NONE)
        shape = call;
      MS_BUCKET_FOREACH (i, &log->spans_by_call, call)
        if (log->spans[i].is_stage || i == log->calls[call].root)
          count_span (&tally, log, &log->spans[i]);
    }

  g_autofree MsKeyed *nodes = g_new (MsKeyed, ms_buckets_size (&log->spans_by_call, shape));
  g_autofree guint32 *parents = g_new (guint32, ms_buckets_size (&log->spans_by_call, shape));
  Tree tree = { log, callable, &tally, nodes, .table = table };

  MS_BUCKET_FOREACH (i, &log->spans_by_call, shape)
    if (log->spans[i].is_stage || i == log->calls[shape].root)
      nodes[count++] = (MsKeyed){ (guint64) log->spans[i].ts, i };
  ms_sort_keyed (nodes, count);
  for (guint32 i = 0; i < count; i++)
    ms_id_map_add (&by_name, get_node (&tree, i)->name, i);
  for (guint32 i = 0; i < count; i++)
    parents[i] = find_parent (log, &by_name, ms_host_get_name (log, get_node (&tree, i)), count);
  ms_buckets_init (&tree.children, count + 1, parents, sizeof *parents, count);
  add_children (&tree, count, 0);
  ms_buckets_clear (&tree.children);
}

MsReport *
ms_host_tree_report (const MsHostLog *log)
{
  static const MsColumn columns[] = {
    { "name", NULL, MS_UNIT_TEXT },
    { NULL, N_ ("Span"), MS_UNIT_TEXT },
    { "level", NULL, MS_UNIT_NUMBER },
    { "clock", N_ ("Clock"), MS_UNIT_TEXT },
    { "count", N_ ("Count"), MS_UNIT_NUMBER },
    { "median_us", N_ ("Median"), MS_UNIT_US },
  };
  MsReport *report = ms_report_new (_ ("Median tree"));

  report->sections_key = "callables";
  report->is_ranked = TRUE;
  for (guint32 i = 0; i < log->n_callables; i++)
    fill_tree (ms_report_add_table (add_callable (report, log, i),
                                    ms_table_new ("nodes", _ ("Stages"), columns, G_N_ELEMENTS (columns))),
               log, i);
  return report;
}
