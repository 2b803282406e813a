#include "app/commands/ms-simpler-commands.h"

#include "app/commands/ms-export-command.h"
#include "model/analysis/ms-critical-path-report.h"
#include "model/analysis/ms-deps-report.h"
#include "model/analysis/ms-explain.h"
#include "model/analysis/ms-overhead.h"
#include "model/analysis/ms-summary.h"
#include "model/analysis/ms-task-stats.h"
#include "model/analysis/ms-wait-reduction.h"
#include "model/export/simpler/ms-critical-path-markdown.h"
#include "model/export/simpler/ms-deps-text.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler/ms-simpler.h"

static gboolean
has_several_runs (const MsRun *run)
{
  return run->n_schedules > 1;
}

static const MsOption option_run = { "run",
                                     0,
                                     MS_OPTION_COUNT,
                                     "EPOCH",
                                     .title = N_ ("Run"),
                                     .help = N_ ("Only the run with this epoch, of several in the file"),
                                     .matters = has_several_runs };
const MsOption ms_option_one_run = { "run",
                                     0,
                                     MS_OPTION_COUNT,
                                     "EPOCH",
                                     .title = N_ ("Run"),
                                     .help = N_ ("The run with this epoch, and not the last in the file"),
                                     .matters = has_several_runs };
static const MsOption option_top = {
  "top", 0, MS_OPTION_COUNT, "N", "25", N_ ("Families"), N_ ("List this many families; 0 for all")
};
const MsOption ms_option_tolerance = { "tol",
                                       0,
                                       MS_OPTION_COUNT,
                                       "TICKS",
                                       G_STRINGIFY (MS_DEFAULT_TOLERANCE),
                                       N_ ("Tolerance"),
                                       N_ ("Ticks by which a producer may end after its consumer starts") };
static const MsOption option_report = {
  "report", 0, MS_OPTION_FILE_NAME, "NAME",
  .help = N_ ("Also write the Markdown report under this name, beside each capture")
};
static const MsOption option_traces = {
  "traces", .help = N_ ("Also write CPM_static.json and CPM_observed.json beside each capture")
};
static const MsOption option_stdout = {
  "stdout", .help = N_ ("Accepted for simpler’s script; the report always goes there")
};

static const MsOption *const capture_options[] = { &ms_option_deps_json, &ms_option_func_names,
                                                   &ms_option_kernel_config, NULL };

/* The path analyses also take the barriers of raw NPU counters. */
static const MsOption *const schedule_options[] = { &ms_option_deps_json, &ms_option_func_names,
                                                    &ms_option_kernel_config, MS_NPU_READER_OPTIONS, NULL };

static gboolean
check_capture (MsRun *run, GError **error)
{
  return (ms_simpler_get (run) != NULL && ms_simpler_get (run)->capture != NULL)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: not a simpler capture"), run->path);
}

static MsReport *
report_stats (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_task_stats_report (run, ms_options_get_count (options, &option_run), error);
}

static const MsCommand stats = {
  .name = "stats",
  .title = N_ ("Kernels"),
  .summary = N_ ("Which kernels take the time, and how much scheduling surrounds each"),
  .table_title = N_ ("Kernels"),
  .search = { &ms_format_simpler_capture },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&option_run),
  .reader_options = capture_options,
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = check_capture,
  .report = report_stats,
};

static MsReport *
report_critical_path (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  MsCriticalPathOptions chosen = {
    .tolerance = ms_options_get_count (options, &ms_option_tolerance),
    .epoch = ms_options_get_count (options, &option_run),
    .max_families = ms_options_get_count (options, &option_top),
  };

  return ms_critical_path_report (run, chosen, job, error);
}

/* Without a @format it is the report that is saved. */
static gboolean
save_beside (MsRun *run,
             const char *name,
             const char *format,
             const MsReport *report,
             const MsOptions *options,
             GError **error)
{
  g_autofree char *directory = g_path_get_dirname (run->path),
                  *path = g_build_filename (directory, name, NULL);

  if (run->archive != NULL && !g_file_test (directory, G_FILE_TEST_IS_DIR))
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: nothing can be written beside a capture in an archive; unpack the archive, or "
                       "name one file with -o"),
                    run->path);

  g_autoptr (MsOutput) out = ms_open_output (run->inputs, path, NULL, error);

  if (out != NULL && format == NULL)
    ms_critical_path_write_markdown (report, out);
  return out != NULL && (format == NULL || ms_export_run (run, format, options, out, report->notices, error))
         && ms_output_commit (out, error);
}

static gboolean
save_critical_path (MsRun *run, const MsReport *report, const MsOptions *options, GError **error)
{
  const char *name = ms_options_get (options, &option_report);

  return (name == NULL || save_beside (run, name, NULL, report, options, error))
         && (ms_options_get (options, &option_traces) == NULL
             || (save_beside (run, "CPM_static.json", "cpm-static", report, options, error)
                 && save_beside (run, "CPM_observed.json", "cpm-observed", report, options, error)));
}

static const MsCommand critical_path = {
  .name = "critical-path",
  .title = N_ ("Critical path"),
  .summary = N_ ("Which chain of tasks set the run time, and what each waited for"),
  .flags = MS_COMMAND_TAKES_ALL,
  .search = { &ms_format_simpler_capture, .everywhere = TRUE, .or_npu = TRUE },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&option_top,
                             &ms_option_tolerance,
                             &option_run,
                             &option_report,
                             &option_traces,
                             &option_stdout),
  .reader_options = schedule_options,
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = ms_run_check_schedules,
  .report = report_critical_path,
  .save = save_critical_path,
  .write_markdown = ms_critical_path_write_markdown,
};

static gboolean
check_tasks (MsRun *run, GError **error)
{
  return (run->n_schedules > 0 || ms_run_check_schedules (run, error)) && check_capture (run, error);
}

static MsReport *
report_summary (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_summary_report (run, ms_options_get_count (options, &ms_option_one_run), error);
}

static const MsCommand summary = {
  .name = "summary",
  .title = N_ ("Summary"),
  .summary = N_ ("What bounds the run, and what is most worth changing"),
  .table_title = N_ ("On the chain"),
  .search = { &ms_format_simpler_capture },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&ms_option_one_run),
  .reader_options = capture_options,
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = check_tasks,
  .report = report_summary,
};

static const MsOption option_task = {
  "task", 0, MS_OPTION_TEXT, "LABEL", .title = N_ ("Task"), .help = N_ ("The task, by its label or id")
};

static MsReport *
report_explain (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  const char *label = ms_options_get (options, &option_task);

  if (label == NULL)
    ms_fail (error, MS_ERROR_USAGE, _ ("select the task to explain, or name it with --task"));
  return label != NULL
             ? ms_explain_report (run, label, ms_options_get_count (options, &ms_option_one_run), error)
             : NULL;
}

static const MsCommand explain = {
  .name = "explain",
  .title = N_ ("Explain"),
  .summary = N_ ("Why one task started when it did"),
  .search = { &ms_format_simpler_capture, .or_npu = TRUE },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&option_task, &ms_option_one_run),
  .reader_options = schedule_options,
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = ms_run_check_schedules,
  .report = report_explain,
  .subject = &option_task,
};

static const MsOption option_counters = { "counters", .title = N_ ("Counters"),
                                          .help = N_ ("Also list every change of the overhead counters") };
static const MsOption option_records = { "chip-swimlane-records-json", 0, MS_OPTION_FILE, "FILE",
                                         .help = N_ ("Another way to give PATH") };

static MsReport *
report_overhead (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_overhead_report (run, ms_options_get_count (options, &option_run),
                             ms_options_get (options, &option_counters) != NULL, job, error);
}

static const MsCommand overhead = {
  .name = "overhead",
  .title = N_ ("Overhead"),
  .summary = N_ ("Whether the scheduler is the bottleneck, or has nothing to hand out"),
  .search = { &ms_format_simpler_capture },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&option_counters, &option_run, &option_records),
  .reader_options = capture_options,
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = ms_overhead_check,
  .report = report_overhead,
  .path = &option_records,
};

const MsOption ms_option_edge_mode = {
  "edge-mode",
  0,
  MS_OPTION_CHOICE,
  MS_EDGE_MODE_WORDS,
  "full",
  N_ ("Edges"),
  N_ ("All edges, those that no longer path implies, or only the others")
};
const MsOption ms_option_tensor_info = { "show-tensor-info", .title = N_ ("Tensors"),
                                         .help = N_ (
                                             "Also give each task’s arguments and each reason for an edge") };
static const MsOption option_windows = {
  "bl", 0, MS_OPTION_COUNTS, "N,N,…", "64,128,256", N_ ("Windows"), N_ ("The windows to try, in submissions")
};
static const MsOption option_json = { "json", 0, MS_OPTION_FILE, "FILE",
                                      .help = N_ ("Also write the report to this file as JSON") };

static gboolean
check_graph (MsRun *run, GError **error)
{
  return (ms_simpler_get (run) != NULL && ms_simpler_get (run)->deps != NULL)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no deps.json"), run->path);
}

static MsReport *
report_deps (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_deps_report (run, ms_options_get_choice (options, &ms_option_edge_mode),
                         ms_options_get (options, &ms_option_tensor_info) != NULL, job, error);
}

static gboolean
write_graph_page (MsRun *run, const MsOptions *options, MsOutput *out, GPtrArray *notices, GError **error)
{
  return ms_export_run (run, "html", options, out, notices, error);
}

static const MsCommand deps = {
  .name = "deps",
  .title = N_ ("Dependencies"),
  .summary = N_ ("What each task waits for, and which edges say nothing new"),
  .search = { &ms_format_simpler_deps },
  .newest = &ms_format_simpler_deps,
  .options =
      MS_OPTION_LIST (&ms_option_edge_mode, &ms_option_tensor_info, &ms_option_direction, &ms_option_engine),
  .reader_options = MS_OPTION_LIST (&ms_option_func_names, &ms_option_kernel_config),
  .check = check_graph,
  .report = report_deps,
  .write = write_graph_page,
  .write_text = ms_deps_write_text,
  .write_headline = ms_deps_write_headline,
};

static MsReport *
report_wait_reduction (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (GArray) windows = ms_options_get_counts (options, &option_windows);

  return ms_wait_reduction_report (run, (const gint64 *) windows->data, windows->len, job, error);
}

static const MsCommand wait_reduction = {
  .name = "wait-reduction",
  .title = N_ ("WAIT reduction"),
  .summary = N_ ("How many waits the runtime’s reducer finds, and whether a wider window would find more"),
  .flags = MS_COMMAND_TAKES_PATHS,
  .search = { &ms_format_simpler_deps },
  .options = MS_OPTION_LIST (&option_windows, &option_json),
  .implied = MS_OPTION_LIST (&ms_option_without_tensors, &ms_option_without_capture),
  .check = check_graph,
  .report = report_wait_reduction,
  .write_text = ms_wait_reduction_write_text,
  .json_copy = &option_json,
};

const MsCommand *const ms_simpler_commands[] = { &summary, &explain, &overhead,       &critical_path,
                                                 &stats,   &deps,    &wait_reduction, NULL };
