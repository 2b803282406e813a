#include "model/formats/simpler-host/ms-host.h"

#include "model/io/ms-files.h"
#include "model/io/ms-lines.h"

const MsOption ms_option_phase_records = {
  "host-phase-records", 0, MS_OPTION_REPEATED, "FILE",
  .help = N_ ("Draw the records of a host_phase_records.jsonl under their binds; may be repeated")
};

const MsOption ms_option_host_view = { "host-view", 0, MS_OPTION_CHOICE, "threads|runs" };

/* Whole logs, and then the excerpts that lie beside captures. */
static const char *const usual_names[] = { "host.*.log", "host_clock_alignment.*.log" };

gboolean
ms_host_recognise (const char *path)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, NULL, NULL);
  MsText line;

  while (lines != NULL && ms_lines_next (lines, &line))
    if (ms_text_find (line, "[STRACE] v=") != NULL)
      return TRUE;
  return FALSE;
}

static int
compare_paths (gconstpointer left, gconstpointer right)
{
  return strcmp (*(char *const *) left, *(char *const *) right);
}

/* Enters the folders that begin with each of @prefixes in turn, and looks at the top and the bottom. */
static void
collect_logs (const char *directory, const char *pattern, const char *const *prefixes, GPtrArray *paths)
{
  g_autoptr (GPtrArray) children = *prefixes != NULL ? ms_files_list (directory, *prefixes) : NULL;

  if (prefixes[0] == NULL || prefixes[1] != NULL)
    g_ptr_array_extend_and_steal (paths, ms_files_match (directory, pattern));
  for (guint i = 0; children != NULL && i < children->len; i++)
    collect_logs (children->pdata[i], pattern, prefixes + 1, paths);
}

/* Appends the files that match @pattern in @directory and in the dN of its rank folders. */
static void
list_logs (const char *directory, const char *pattern, GPtrArray *paths)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);

  collect_logs (directory, pattern, (const char *const[]){ "rank", "d", NULL }, found);
  g_ptr_array_sort (found, compare_paths);
  g_ptr_array_extend_and_steal (paths, found);
}

void
ms_host_list_all_logs (const char *directory, GPtrArray *paths)
{
  for (gsize i = 0; i < G_N_ELEMENTS (usual_names); i++)
    list_logs (directory, usual_names[i], paths);
}

gboolean
ms_host_has_usual_name (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  if (g_str_has_suffix (name, ".gz"))
    *strrchr (name, '.') = '\0';
  return g_pattern_match_simple (usual_names[0], name) || g_pattern_match_simple (usual_names[1], name);
}

static gboolean
add_directory (const char *directory, GPtrArray *paths)
{
  guint before = paths->len;

  for (gsize i = 0; i < G_N_ELEMENTS (usual_names) && paths->len == before; i++)
    list_logs (directory, usual_names[i], paths);
  return paths->len > before;
}

char *
ms_host_find (const char *directory)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  return add_directory (directory, paths) ? g_strdup (directory) : NULL;
}

static void
offer_views (MsRun *run, const MsHostLog *log)
{
  MsChoice *choice = ms_choices_add (run->choices, _ ("Timeline of"), &ms_option_host_view);

  ms_choice_add (choice, _ ("Threads"), "threads", !log->is_drawn_by_run);
  ms_choice_add (choice, _ ("Runs"), "runs", log->is_drawn_by_run);
  if (log->is_drawn_by_run)
    ms_note (run->notices,
             _ ("Each lane starts at its own first span: the host’s and the device’s zeros differ."));
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) details = ms_options_get_all (options, &ms_option_phase_records);

  for (; *paths != NULL; paths++)
    if (g_file_test (*paths, G_FILE_TEST_IS_DIR))
      add_directory (*paths, files);
    else
      g_ptr_array_add (files, g_strdup (*paths));
  for (guint i = 0; i < files->len; i++)
    g_ptr_array_add (run->inputs, g_strdup (files->pdata[i]));
  for (char **path = details; *path != NULL; path++)
    g_ptr_array_add (run->inputs, g_strdup (*path));
  g_ptr_array_add (files, NULL);

  MsHostLog *log = run->records =
      ms_host_log_read ((const char *const *) files->pdata, (const char *const *) details, run->names,
                        run->notices, job, error);

  if (log == NULL)
    return FALSE;

  GString *summary = g_string_new (NULL);

  g_string_append_printf (summary, ngettext ("%u span", "%u spans", log->n_spans), log->n_spans);
  g_string_append_printf (g_string_append (summary, " · "), ngettext ("%u run", "%u runs", log->n_runs),
                          log->n_runs);
  run->summary = g_string_free (summary, FALSE);
  log->is_drawn_by_run = log->n_runs > 0 && ms_options_get_choice (options, &ms_option_host_view) == 1;
  if (log->n_runs > 0 && ms_options_get (options, &ms_option_host_view) != NULL)
    offer_views (run, log);
  run->shapes = MS_SHAPE_TIMELINE | MS_SHAPE_CALL_TREE;
  return TRUE;
}

const MsHostLog *
ms_host_get (const MsRun *run)
{
  return run->format == &ms_format_simpler_host ? run->records : NULL;
}

static gpointer
build_lanes (MsRun *run, guint index, MsJob *job, GError **error)
{
  return ms_host_lanes_new (run->records, NULL);
}

const MsHostLanes *
ms_host_get_lanes (MsRun *run)
{
  static const MsDerivation kind = { build_lanes, (GDestroyNotify) ms_host_lanes_free };

  return ms_run_derive (run, &kind, 0, NULL, NULL);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  static const MsColumn columns[] = {
    { "pid", NULL, MS_UNIT_TEXT },          { "process", N_ ("Process"), MS_UNIT_TEXT },
    { "tid", N_ ("Thread"), MS_UNIT_TEXT }, { "slot", NULL, MS_UNIT_NUMBER },
    { "name", N_ ("Lane"), MS_UNIT_TEXT },  { "spans", N_ ("Spans"), MS_UNIT_NUMBER },
  };
  const MsHostLog *log = run->records;
  const MsHostLanes *lanes = ms_host_get_lanes (run);
  g_auto (MsIdMap) pids = { 0 };
  gint64 n_device = 0, by_family[MS_FAMILY_EXTERNAL + 1] = { 0 };

  for (guint32 i = 0; i < log->n_spans; i++)
    {
      n_device += log->spans[i].on_device;
      by_family[log->spans[i].family]++;
      ms_id_map_number (&pids, ms_host_get_pid (log, &log->spans[i]));
    }
  ms_report_add_count (report, "spans", _ ("Spans"), log->n_spans);
  ms_report_add_count (report, "device_spans", _ ("Device spans"), n_device);
  ms_report_add_count (report, "scheduler_spans", _ ("Scheduler spans"), by_family[MS_FAMILY_SCHEDULER]);
  ms_report_add_count (report, "external_spans", _ ("External spans"), by_family[MS_FAMILY_EXTERNAL]);
  ms_report_add_count (report, "torn_records", _ ("Torn records"), (gint64) log->n_torn);
  ms_report_add_count (report, "dropped_records", _ ("Dropped records"), (gint64) log->n_dropped);
  ms_report_add_count (report, "processes", _ ("Processes"), pids.len);
  ms_report_add_count (report, "runs", _ ("Runs"), log->n_runs);
  ms_report_add_count (report, "callables", _ ("Callables"), log->n_callables);
  ms_report_add_count (report, "flows", _ ("Flows"), lanes->flows->len);

  MsTable *table =
      ms_report_add_table (report, ms_table_new ("lanes", _ ("Lanes"), columns, G_N_ELEMENTS (columns)));

  for (guint32 i = 0; i < lanes->lanes->len; i++)
    {
      const MsHostLane *lane = ms_host_lanes_get (lanes, i);

      ms_table_add_row (table, ms_ref (MS_REF_SLICE, *ms_buckets_get (&lanes->spans, i)),
                        (MsValue[]){ ms_int (lane->pid), ms_text (lane->process), ms_int (lane->tid),
                                     ms_value_if (lane->is_split, ms_int (lane->slot)), ms_text (lane->name),
                                     ms_int (ms_buckets_size (&lanes->spans, i)) });
    }
  return TRUE;
}

char *
ms_host_name_run (const MsHostLog *log, guint32 call)
{
  return g_strdup_printf ("%s inv=%" G_GUINT64_FORMAT " (pid=%u)",
                          log->callables[log->calls[call].callable].label, log->calls[call].inv,
                          log->calls[call].pid);
}

static void
draw_run (const MsHostLog *log, guint32 call, MsTimeline *timeline)
{
  g_autofree char *name = ms_host_name_run (log, call);
  g_autofree guint32 *spans = g_new (guint32, ms_buckets_size (&log->spans_by_call, call));

  ms_timeline_add_group (timeline, timeline->groups->len + 1, name, 0);
  for (int on_device = 0; on_device < 2; on_device++)
    {
      gint64 origin = G_MAXINT64;
      guint32 count = 0;

      MS_BUCKET_FOREACH (i, &log->spans_by_call, call)
        if (log->spans[i].on_device == on_device && ms_host_is_drawn_in_run (&log->spans[i]))
          {
            origin = MIN (origin, log->spans[i].ts);
            spans[count++] = i;
          }
      ms_host_fill_lane (ms_timeline_add_lane (timeline, on_device, on_device ? "device (clk=dev)" : "host"),
                         log, spans, count, origin);
    }
}

static MsTimeline *
build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsHostLog *log = run->records;
  const MsHostLanes *lanes = ms_host_get_lanes (run);
  g_autoptr (MsTimeline) timeline = ms_timeline_new (run->names, (MsClock){ 1e9 });

  for (guint32 i = 0; log->is_drawn_by_run && i < log->n_calls; i++)
    if (log->calls[log->call_order[i]].callable != MS_NONE)
      draw_run (log, log->call_order[i], timeline);
  for (guint32 i = 0; !log->is_drawn_by_run && i < lanes->lanes->len; i++)
    {
      const MsHostLane *lane = ms_host_lanes_get (lanes, i);

      if (!ms_job_check (job, error))
        return NULL;
      if (i == 0 || lane->pid != lane[-1].pid)
        ms_timeline_add_group (timeline, lane->pid, lane->process, 0);
      ms_host_lanes_draw (lanes, log, i, log->origin, timeline);
    }
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}

static void
add_wall_time (MsReport *report, const MsHostLog *log, const MsHostSpan *span)
{
  const MsHostAnchor *anchor =
      g_hash_table_lookup (log->anchors, GUINT_TO_POINTER (ms_host_get_pid (log, span)));

  if (anchor == NULL || span->on_device || span->ts < anchor->mono)
    return;

  gint64 us = (anchor->wall + span->ts - anchor->mono) / 1000;
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_utc (us / G_USEC_PER_SEC);
  g_autoptr (GDateTime) time = g_date_time_add (second, us % G_USEC_PER_SEC);
  g_autofree char *text = g_date_time_format_iso8601 (time);

  ms_report_add (report, NULL, _ ("Began at"), MS_UNIT_TEXT, ms_text (text));
}

MsReport *
ms_host_describe_span (const MsHostLog *log, guint32 index)
{
  const MsHostSpan *span = &log->spans[index];
  const char *cursor = ms_string_pool_get (log->texts, span->attributes);
  MsReport *report = ms_report_new (ms_host_get_name (log, span));
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_heading = FALSE;
  MsText key, value;

  ms_report_add (report, NULL, _ ("Duration"), MS_UNIT_US, ms_real ((double) span->dur / 1000));
  add_wall_time (report, log, span);
  ms_report_add (report, NULL, "pid", MS_UNIT_TEXT, ms_id (ms_host_get_pid (log, span)));
  ms_report_add (report, NULL, "tid", MS_UNIT_TEXT, ms_id (span->tid));
  ms_report_add (report, NULL, "inv", MS_UNIT_TEXT, ms_id (log->calls[span->call].inv));
  ms_report_add (report, NULL, "hid", MS_UNIT_TEXT, ms_text (ms_string_pool_get (log->texts, span->hid)));
  while (ms_host_next_attribute (&cursor, &key, &value))
    {
      ms_host_append_unescaped (g_string_truncate (text, 0), value);

      g_autofree char *title = g_strndup (key.text, key.length);
      g_autofree char *valid = g_utf8_make_valid (text->str, (gssize) text->len);

      ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (valid));
    }
  if (span->family != MS_FAMILY_CHIP)
    return report;
  MS_BUCKET_FOREACH (i, &log->spans_by_call, span->call)
    if (log->spans[i].on_device && log->spans[i].is_stage && log->spans[i].dur > 0)
      {
        const char *name = ms_host_get_name (log, &log->spans[i]), *dot = strrchr (name, '.');

        if (!has_heading)
          ms_report_add_heading (report, _ ("This run, on the device’s clock"));
        has_heading = TRUE;
        ms_report_add (report, NULL, dot != NULL ? dot + 1 : name, MS_UNIT_US,
                       ms_real ((double) log->spans[i].dur / 1000));
      }
  return report;
}

static MsReport *
describe (MsRun *run, MsRef ref)
{
  return ms_host_describe_span (run->records, ref.index);
}

void
ms_host_list_flows (const MsHostLanes *lanes, guint32 item, gint64 origin, guint limit, GArray *arrows)
{
  MS_BUCKET_FOREACH (end, &lanes->flow_ends, item)
    if (limit > 0)
      {
        const MsArrow *flow = &g_array_index (lanes->flows, MsArrow, end / 2);

        *ms_array_push (arrows, MsArrow) =
            (MsArrow){ flow->from, flow->to, flow->from_tick - origin, flow->to_tick - origin };
        limit--;
      }
}

static void
list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  ms_host_list_flows (ms_host_get_lanes (run), item, ms_host_get (run)->origin, limit, arrows);
}

const MsFormat ms_format_simpler_host = {
  .id = "simpler-host-log",
  .load = load,
  .free_records = (GDestroyNotify) ms_host_log_free,
  .add_info = add_info,
  .build_timeline = build_timeline,
  .describe = describe,
  .list_arrows = list_arrows,
};
