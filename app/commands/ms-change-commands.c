#include "app/commands/ms-change-commands.h"

#include "app/commands/ms-general-commands.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-comparison-report.h"
#include "model/analysis/ms-what-if.h"
#include "model/formats/perfetto/ms-perfetto.h"

static gboolean
check_comparison (MsRun *run, GError **error)
{
  return ms_comparison_get (run) != NULL
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: there is nothing to compare it with"), run->path);
}

static const MsCommand compare = {
  .name = "compare",
  .title = N_ ("Comparison"),
  .summary = N_ ("Whether a change helped, and where"),
  .table_title = N_ ("Account"),
  .flags = MS_COMMAND_COMPARES,
  .options = MS_OPTION_LIST (&ms_option_fail_above,
                             &ms_option_changes_listed,
                             &ms_option_changes_by,
                             &ms_option_normalize),
  .reader_options = MS_OPTION_LIST (&ms_option_before_run, &ms_option_after_run, MS_READER_OPTIONS),
  .implied =
      MS_OPTION_LIST (&ms_option_dispatches_only, &ms_option_without_tensors, &ms_option_without_annotations),
  .check = check_comparison,
  .report = ms_comparison_report,
};

static MsReport *
report_what_if (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_what_if_report (run, ms_options_get_count (options, &ms_option_one_run), options, job, error);
}

static const MsCommand what_if = {
  .name = "what-if",
  .title = N_ ("What if"),
  .summary = N_ ("What a faster kernel, a dropped edge or an instant scheduler would gain"),
  .search = { &ms_format_simpler_capture, .or_npu = TRUE },
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&ms_option_scale,
                             &ms_option_drop_edge,
                             &ms_option_no_scheduler_delay,
                             &ms_option_one_run),
  .reader_options = MS_OPTION_LIST (&ms_option_deps_json,
                                    &ms_option_func_names,
                                    &ms_option_kernel_config,
                                    MS_NPU_READER_OPTIONS),
  .implied = MS_OPTION_LIST (&ms_option_without_tensors),
  .check = ms_run_check_schedules,
  .report = report_what_if,
};

const MsCommand *const ms_change_commands[] = { &compare, &what_if, NULL };
