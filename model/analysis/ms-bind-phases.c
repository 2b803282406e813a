/* The cost of each segment of a bind, and how much of it was spent on a CPU. */

#include "model/analysis/ms-host-reports.h"

/* Returns the X of a host span named chip.run.bind.X, or NULL for another span. */
static const char *
get_segment (const MsHostLog *log, const MsHostSpan *span)
{
  const char *name = ms_host_get_name (log, span);

  if (span->on_device || span->is_detail || !g_str_has_prefix (name, MS_SPAN_BIND "."))
    return NULL;
  name += strlen (MS_SPAN_BIND ".");
  return *name != '\0' && strchr (name, '.') == NULL ? name : NULL;
}

/* Returns a flag for each call: whether it has its process's earliest segment. */
static guint8 *
flag_cold (const MsHostLog *log)
{
  guint8 *cold = g_new0 (guint8, log->n_calls + 1);
  g_autofree guint32 *earliest = ms_indexes_new (log->n_calls + 1);
  g_auto (MsIdMap) pids = { 0 };

  for (guint32 i = 0; i < log->n_spans; i++)
    if (get_segment (log, &log->spans[i]) != NULL)
      {
        guint32 *first = &earliest[ms_id_map_number (&pids, ms_host_get_pid (log, &log->spans[i]))];

        if (*first == MS_NONE || log->spans[i].ts < log->spans[*first].ts)
          *first = i;
      }
  for (guint32 i = 0; i < pids.len; i++)
    cold[log->spans[earliest[i]].call] = TRUE;
  return cold;
}

static MsReport *
refuse_without_segments (const MsRun *run, GError **error)
{
  ms_fail (error, MS_ERROR_UNSUITABLE,
           _ ("%s: it has no bind segments; record a host_build_graph run with "
              "SIMPLER_HBG_BIND_BREAKDOWN_ENABLE=1"),
           run->path);
  return NULL;
}

/* Returns a bind's segments, from name to the last span of it. */
static GHashTable *
list_segments (const MsHostLog *log, guint32 call)
{
  GHashTable *segments = g_hash_table_new (g_str_hash, g_str_equal);

  MS_BUCKET_FOREACH (i, &log->spans_by_call, call)
    if (get_segment (log, &log->spans[i]) != NULL)
      g_hash_table_insert (segments, (gpointer) get_segment (log, &log->spans[i]), &log->spans[i]);
  return segments;
}

/* Returns the milliseconds of each segment over @binds, from its name to an array of doubles. */
static GHashTable *
gather_times (const GPtrArray *binds)
{
  GHashTable *times = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);
  GHashTableIter at;
  gpointer name, span;

  for (guint i = 0; i < binds->len; i++)
    for (g_hash_table_iter_init (&at, binds->pdata[i]); g_hash_table_iter_next (&at, &name, &span);)
      {
        GArray *values = g_hash_table_lookup (times, name);

        if (values == NULL)
          g_hash_table_insert (times, name, values = ms_array_new (double));
        *ms_array_push (values, double) = (double) ((const MsHostSpan *) span)->dur / 1e6;
      }
  return times;
}

/* Sets three @cells to the least, the median and the greatest of @values, which may be NULL. */
static void
spread (GArray *values, MsValue *cells)
{
  cells[0] = cells[1] = cells[2] = ms_null ();
  if (values == NULL || values->len == 0)
    return;
  cells[1] = ms_real (ms_host_median (values));
  cells[0] = ms_real (g_array_index (values, double, 0));
  cells[2] = ms_real (g_array_index (values, double, values->len - 1));
}

static MsRef
find_segment_name (const MsHostLog *log, const char *segment)
{
  g_autofree char *name = g_strconcat (MS_SPAN_BIND ".", segment, NULL);

  return ms_ref (MS_REF_NAME, ms_string_pool_find (log->names, name));
}

static void
add_segments (MsReport *report,
              const MsHostLog *log,
              GHashTable *times,
              const char *const *plane,
              guint n_binds)
{
  static const MsColumn columns[] = {
    { "name", N_ ("Segment"), MS_UNIT_TEXT },
    { "known", NULL, MS_UNIT_TEXT },
    { "control_plane", N_ ("Control plane"), MS_UNIT_TEXT },
    { "status", N_ ("Status"), MS_UNIT_TEXT },
    { "count", N_ ("Binds"), MS_UNIT_NUMBER },
    { "min_ms", N_ ("Shortest"), MS_UNIT_MS },
    { "median_ms", N_ ("Median"), MS_UNIT_MS },
    { "max_ms", N_ ("Longest"), MS_UNIT_MS },
  };
  MsTable *table = ms_report_add_table (
      report, ms_table_new ("segments", _ ("Segments"), columns, G_N_ELEMENTS (columns)));
  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_keys (times), (GCompareFunc) strcmp);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  MsPlot *plot = ms_plot_new (_ ("Shortest, median and longest"), MS_UNIT_US, MS_UNIT_NUMBER);

  for (const char *const *name = ms_bind_segments; *name != NULL; name++)
    if (g_hash_table_contains (times, *name) || g_strv_contains (plane, *name))
      g_ptr_array_add (names, (gpointer) *name);
  for (const GList *name = sorted; name != NULL; name = name->next)
    if (!g_strv_contains (ms_bind_segments, name->data))
      g_ptr_array_add (names, name->data);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      GArray *values = g_hash_table_lookup (times, name);
      guint count = values != NULL ? values->len : 0;
      MsValue cells[G_N_ELEMENTS (columns)] = { ms_text (name),
                                                ms_bool (g_strv_contains (ms_bind_segments, name)),
                                                ms_bool (g_strv_contains (plane, name)),
                                                ms_text (count == 0        ? "absent"
                                                         : count < n_binds ? "partial"
                                                                           : "complete"),
                                                ms_int (count) };

      spread (values, &cells[5]);
      ms_table_add_row (table, find_segment_name (log, name), cells);
      if (count > 0)
        ms_plot_add_row (plot, name, 1000 * cells[5].real, 1000 * cells[6].real, 1000 * cells[7].real,
                         find_segment_name (log, name));
      if (count > 0 && count < n_binds && g_strv_contains (plane, name))
        ms_warn (report->notices,
                 _ ("Segment %s is partial: it is in %u of %u binds. The others lost records, and are left "
                    "out of the total."),
                 name, count, n_binds);
    }
  ms_report_add_plot (report, plot);
}

/* Sums within each bind, since the segments' minima together make a time that no bind achieved. */
static void
add_total (MsReport *report, const GPtrArray *binds, GHashTable *times, const char *const *plane)
{
  g_autoptr (GArray) totals = ms_array_new (double);
  MsValue cells[3];

  for (guint i = 0; i < binds->len; i++)
    {
      gboolean is_whole = TRUE;
      gint64 sum = 0;

      for (const char *const *name = plane; *name != NULL; name++)
        {
          const MsHostSpan *span = g_hash_table_lookup (binds->pdata[i], *name);

          sum += span != NULL ? span->dur : 0;
          is_whole &= span != NULL || !g_hash_table_contains (times, *name);
        }
      if (is_whole)
        *ms_array_push (totals, double) = (double) sum / 1e6;
    }
  spread (totals, cells);
  ms_report_add_heading (report, _ ("Control plane"));
  ms_report_add_count (report, "total_count", _ ("Binds"), totals->len);
  ms_report_add (report, "total_min_ms", _ ("Shortest"), MS_UNIT_MS, cells[0]);
  ms_report_add (report, "total_median_ms", _ ("Median"), MS_UNIT_MS, cells[1]);
  ms_report_add (report, "total_max_ms", _ ("Longest"), MS_UNIT_MS, cells[2]);
}

static void
add_conditions (MsReport *report, const MsHostLog *log)
{
  static const MsColumn columns[] = { { "record", N_ ("Record"), MS_UNIT_TEXT } };
  guint32 count = ms_string_pool_get_count (log->autoload);
  MsTable *table = ms_table_new ("autoload", NULL, columns, G_N_ELEMENTS (columns));

  ms_report_add (report, "stamp", log->stamp != NULL ? _ ("Stamp") : NULL, MS_UNIT_TEXT,
                 ms_text (log->stamp));
  for (guint32 i = 0; i < count; i++)
    {
      ms_table_add_row (table, MS_NO_REF, (MsValue[]){ ms_text (ms_string_pool_get (log->autoload, i)) });
      ms_report_add_paragraph (report, ms_string_pool_get (log->autoload, i));
    }
  ms_report_add_table (report, table);
  if (log->stamp == NULL)
    ms_warn (report->notices,
             _ ("The log has no [stamp] line, so it cannot safely be compared with another."));
  if (count == 0)
    ms_warn (
        report->notices,
        _ ("The log has no torch_backend_autoload record, so it cannot safely be compared with another."));
}

MsReport *
ms_bind_phases_report (MsRun *run, gboolean keep_first, GError **error)
{
  static const char *const current_plane[] = { "host_orch", "graph_pack", "arena_h2d", NULL };
  static const char *const retired_plane[] = { "host_orch", "graph_upload", "relocate",
                                               "sm_h2d",    "arena_h2d",    NULL };
  const MsHostLog *log = ms_host_get (run);
  g_autofree guint8 *cold = flag_cold (log);
  g_autoptr (GPtrArray) binds = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_auto (MsIdMap) ranks = { 0 };
  guint n_binds = 0;

  for (guint32 call = 0; call < log->n_calls; call++)
    {
      g_autoptr (GHashTable) segments = list_segments (log, call);

      if (!g_hash_table_contains (segments, "host_orch"))
        continue;
      n_binds++;
      ms_id_map_number (&ranks, log->calls[call].pid);
      if (keep_first || !cold[call])
        g_ptr_array_add (binds, g_steal_pointer (&segments));
    }
  if (n_binds == 0)
    return refuse_without_segments (run, error);
  if (binds->len == 0)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE,
               _ ("%s: every bind is its process’s first, and so cold; --keep-first counts them"), run->path);
      return NULL;
    }

  g_autoptr (GHashTable) times = gather_times (binds);
  gboolean is_retired = g_hash_table_contains (times, "graph_upload")
                        || g_hash_table_contains (times, "relocate")
                        || g_hash_table_contains (times, "sm_h2d");
  MsReport *report = ms_report_new (_ ("Bind phases"));

  report->main_table = "segments";
  add_conditions (report, log);
  ms_report_add_count (report, "ranks", _ ("Ranks"), ranks.len);
  ms_report_add_count (report, "binds", _ ("Binds"), n_binds);
  ms_report_add_count (report, "cold_dropped", _ ("Cold binds left out"), n_binds - binds->len);
  ms_report_add_count (report, "binds_used", _ ("Binds used"), binds->len);
  add_segments (report, log, times, is_retired ? retired_plane : current_plane, binds->len);
  add_total (report, binds, times, is_retired ? retired_plane : current_plane);
  return report;
}

/* The counters come first, in the order of their attributes. */
enum
{
  CPU,
  RECORDING,
  FAULTS,
  THREAD_FAULTS,
  BLOCKED,
  PREEMPTED,
  N_COUNTERS,
  DURATION = N_COUNTERS,
  OFF_CPU,
  RATIO,
  N_MEASURES
};

static gboolean
measure (const MsHostLog *log, const MsHostSpan *span, double *measures)
{
  static const char *const keys[N_COUNTERS] = {
    "cpu_ns", "rec_cpu_ns", "minflt", "tminflt", "nvcsw", "nivcsw"
  };
  gint64 value;

  for (int i = 0; i < N_COUNTERS; i++)
    {
      if (!ms_host_get_integer (log, span, keys[i], &value))
        return FALSE;
      measures[i] = (double) value;
    }
  measures[DURATION] = (double) span->dur;
  measures[OFF_CPU] = MAX (measures[DURATION] - measures[CPU], 0);
  measures[RATIO] = span->dur > 0 ? measures[RECORDING] / measures[DURATION] : 0;
  return TRUE;
}

static void
add_split (MsReport *report,
           MsTable *table,
           MsPlot *plot,
           const MsHostLog *log,
           const guint32 *spans,
           guint32 count,
           gboolean is_cold)
{
  g_autofree double *all = g_new0 (double, (gsize) count *N_MEASURES);
  const char *segment = get_segment (log, &log->spans[*spans]);
  double median[N_MEASURES];
  guint n_suspect = 0;

  for (gsize i = 0; i < count; i++)
    {
      measure (log, &log->spans[spans[i]], &all[i * N_MEASURES]);
      n_suspect += all[i * N_MEASURES + CPU] > all[i * N_MEASURES + DURATION];
    }
  for (int kind = 0; kind < N_MEASURES; kind++)
    {
      g_autoptr (GArray) values = ms_array_new (double);

      for (gsize i = 0; i < count; i++)
        g_array_append_val (values, all[i * N_MEASURES + kind]);
      median[kind] = ms_host_median (values);
    }
  ms_table_add_row (
      table, ms_ref (MS_REF_NAME, log->spans[*spans].name),
      (MsValue[]){ ms_text (segment), ms_text (is_cold ? "cold" : "warm"), ms_int (count),
                   ms_real (median[DURATION] / 1000), ms_real (median[CPU] / 1000),
                   ms_real (median[OFF_CPU] / 1000), ms_real (ms_percent (median[OFF_CPU], median[DURATION])),
                   ms_real (median[RECORDING] / 1000), ms_real (median[RATIO]), ms_real (median[FAULTS]),
                   ms_real (median[THREAD_FAULTS]), ms_real (median[BLOCKED]), ms_real (median[PREEMPTED]),
                   ms_int (n_suspect) });
  ms_plot_add_row (plot, segment, 0, median[CPU] / 1000, (median[CPU] + median[OFF_CPU]) / 1000,
                   ms_ref (MS_REF_NAME, log->spans[*spans].name));
  if (n_suspect > 0)
    ms_warn (report->notices,
             _ ("A row of %s is unreliable: some of its spans have more CPU time than duration."), segment);
}

MsReport *
ms_phase_split_report (MsRun *run, const char *phase, GError **error)
{
  static const MsColumn columns[] = {
    { "phase", N_ ("Segment"), MS_UNIT_TEXT },
    { "warmth", N_ ("Bind"), MS_UNIT_TEXT },
    { "count", N_ ("Count"), MS_UNIT_NUMBER },
    { "dur_us", N_ ("Duration"), MS_UNIT_US },
    { "cpu_us", N_ ("On CPU"), MS_UNIT_US },
    { "off_cpu_us", N_ ("Off CPU"), MS_UNIT_US },
    { "off_cpu_pct", N_ ("Off CPU"), MS_UNIT_SHARE },
    { "rec_cpu_us", N_ ("Recording"), MS_UNIT_US },
    { "rec_ratio", N_ ("Recorders busy"), MS_UNIT_NUMBER },
    { "minflt", "minflt", MS_UNIT_NUMBER },
    { "tminflt", "tminflt", MS_UNIT_NUMBER },
    { "nvcsw", "nvcsw", MS_UNIT_NUMBER },
    { "nivcsw", "nivcsw", MS_UNIT_NUMBER },
    { "suspect", N_ ("Suspect"), MS_UNIT_NUMBER },
  };
  const MsHostLog *log = ms_host_get (run);
  g_autofree guint8 *cold = flag_cold (log);
  g_autofree guint32 *row_of = ms_indexes_new (log->n_spans + 1);
  g_auto (MsIdMap) names = { 0 };
  g_auto (MsBuckets) rows = { 0 };
  guint n_segments = 0, n_clocked = 0, n_incomplete = 0;
  double measures[N_MEASURES];

  for (guint32 i = 0; i < log->n_spans; i++)
    {
      const MsHostSpan *span = &log->spans[i];
      const char *segment = get_segment (log, span);

      if (segment == NULL)
        continue;
      n_segments++;
      n_clocked += ms_host_get_attribute (log, span, "cpu_ns").text != NULL;
      if (!measure (log, span, measures))
        n_incomplete++;
      else if (phase == NULL || g_str_equal (phase, segment))
        row_of[i] = 2 * ms_id_map_number (&names, span->name) + !cold[span->call];
    }
  if (n_segments == 0)
    return refuse_without_segments (run, error);
  if (n_clocked == 0)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE,
               _ ("%s: no segment has cpu_ns; the log is from before simpler recorded CPU time"), run->path);
      return NULL;
    }

  MsReport *report = ms_report_new (_ ("On and off the CPU"));
  MsTable *table = ms_table_new ("rows", _ ("Medians"), columns, G_N_ELEMENTS (columns));

  /* A cold bind would dwarf the warm ones, so each has its own scale. */
  MsPlot *plots[] = { ms_plot_new (_ ("Cold binds"), MS_UNIT_US, MS_UNIT_NUMBER),
                      ms_plot_new (_ ("Warm binds"), MS_UNIT_US, MS_UNIT_NUMBER) };

  ms_report_add_count (report, "incomplete_spans", _ ("Spans without all their counters"), n_incomplete);
  ms_buckets_init (&rows, 2 * names.len, row_of, sizeof *row_of, log->n_spans);
  for (guint32 row = 0; row < 2 * names.len; row++)
    if (ms_buckets_size (&rows, row) > 0)
      add_split (report, table, plots[row % 2], log, ms_buckets_get (&rows, row),
                 ms_buckets_size (&rows, row), row % 2 == 0);
  ms_report_add_table (report, table);
  for (gsize i = G_N_ELEMENTS (plots); i-- > 0;)
    {
      plots[i]->part_titles[0] = _ ("On CPU");
      plots[i]->part_titles[1] = _ ("Off CPU");
      if (plots[i]->rows->len > 0)
        ms_report_add_plot (report, plots[i]);
      else
        ms_plot_unref (plots[i]);
    }
  return report;
}
