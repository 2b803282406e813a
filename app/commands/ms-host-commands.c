#include "app/commands/ms-host-commands.h"

#include "model/analysis/ms-host-reports.h"
#include "model/analysis/ms-ranks-report.h"
#include "model/export/simpler/ms-host-write.h"

static const MsOption option_rounds = { "rounds-table", .title = N_ ("Rounds"),
                                        .help = N_ ("List each run of the callable that has most"),
                                        .group = "table" };
static const MsOption option_tree = { "tree", .title = N_ ("Median tree"),
                                      .help = N_ ("Nest the stages, and give their medians"),
                                      .group = "table" };
static const MsOption option_swimlane = { "swimlane", 0, MS_OPTION_FILE, "FILE",
                                          .help = N_ ("Also write the host swimlane as a Chrome trace") };
static const MsOption option_trace_out = { "trace-out", 0, MS_OPTION_FILE, "FILE",
                                           .help =
                                               N_ ("Also write a Chrome trace with a process for each run") };
static const MsOption option_keep_first = { "keep-first", .title = N_ ("Cold binds too"),
                                            .help = N_ ("Also count the first bind of each process") };
static const MsOption option_phase = { "phase", 0, MS_OPTION_TEXT, "NAME", .help = N_ ("Only this segment") };

static gboolean
check_records (MsRun *run, GError **error)
{
  return (ms_host_get (run) != NULL && ms_host_get (run)->n_spans > 0)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no [STRACE] records"), run->path);
}

static MsReport *
report_timing (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  gboolean rounds = ms_options_get (options, &option_rounds) != NULL,
           tree = ms_options_get (options, &option_tree) != NULL;

  if (!rounds || !tree)
    return (rounds ? ms_host_rounds_report
            : tree ? ms_host_tree_report
                   : ms_host_timing_report) (ms_host_get (run));
  ms_fail (error, MS_ERROR_USAGE, _ ("choose either --rounds-table or --tree"));
  return NULL;
}

static gboolean
save_trace (MsRun *run, const MsOptions *options, const MsOption *option, GError **error)
{
  if (ms_options_get (options, option) == NULL)
    return TRUE;

  g_autoptr (MsOutput) out = ms_open_output (run->inputs, ms_options_get (options, option), NULL, error);

  if (out == NULL)
    return FALSE;
  if (option == &option_swimlane)
    ms_host_write_swimlane (run, out);
  else
    ms_host_write_runs (ms_host_get (run), out);
  return ms_output_commit (out, error);
}

static gboolean
save_traces (MsRun *run, const MsReport *report, const MsOptions *options, GError **error)
{
  return save_trace (run, options, &option_swimlane, error)
         && save_trace (run, options, &option_trace_out, error);
}

static void
write_timing (const MsReport *report, MsOutput *out)
{
  (ms_report_find (report, "rounds") != NULL ? ms_host_write_rounds : ms_report_write_text) (report, out);
}

static const MsCommand host_timing = {
  .name = "host-timing",
  .title = N_ ("Host timing"),
  .summary = N_ ("What one run costs the host, by stage, from [STRACE] logs"),
  .search = { &ms_format_simpler_host },
  .options = MS_OPTION_LIST (&option_rounds, &option_tree, &option_swimlane, &option_trace_out),
  .reader_options = MS_OPTION_LIST (&ms_option_phase_records),
  .check = check_records,
  .report = report_timing,
  .save = save_traces,
  .write_text = write_timing,
};

static MsReport *
report_binds (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_bind_phases_report (run, ms_options_get (options, &option_keep_first) != NULL, error);
}

static const MsCommand bind_phases = {
  .name = "bind-phases",
  .title = N_ ("Bind phases"),
  .summary = N_ ("What each segment of building the graph on the host costs"),
  .search = { &ms_format_simpler_host },
  .options = MS_OPTION_LIST (&option_keep_first),
  .check = check_records,
  .report = report_binds,
};

static MsReport *
report_split (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_phase_split_report (run, ms_options_get (options, &option_phase), error);
}

static const MsCommand phase_split = {
  .name = "phase-split",
  .title = N_ ("CPU split"),
  .summary = N_ ("Whether each segment of a bind was computing or waiting"),
  .search = { &ms_format_simpler_host },
  .options = MS_OPTION_LIST (&option_phase),
  .check = check_records,
  .report = report_split,
};

static gboolean
check_ranks (MsRun *run, GError **error)
{
  return ms_ranks_get (run) != NULL
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no rank directories, such as rank0"),
                     run->path);
}

static MsReport *
report_ranks (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_ranks_report (run);
}

static const MsCommand ranks = {
  .name = "ranks",
  .title = N_ ("Ranks"),
  .summary = N_ ("Place several devices, or one capture, on the host’s clock"),
  .search = { &ms_format_simpler_ranks },
  .reader_options =
      MS_OPTION_LIST (&ms_option_dispatch, &ms_option_dispatch_id, &ms_option_host_log, &ms_option_rank_pid),
  .check = check_ranks,
  .report = report_ranks,
};

const MsCommand *const ms_host_commands[] = { &host_timing, &bind_phases, &phase_split, &ranks, NULL };
