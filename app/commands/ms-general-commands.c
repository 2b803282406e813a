#include "app/commands/ms-general-commands.h"

#include "model/formats/simpler/ms-simpler.h"

static MsReport *
report_info (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsReport) report = ms_report_new (run->name);

  ms_report_add (report, "format", _ ("Format"), MS_UNIT_TEXT, ms_text (run->format->id));
  return run->format->add_info (run, report, job, error) ? g_steal_pointer (&report) : NULL;
}

static const MsCommand info = {
  .name = "info",
  .title = N_ ("Contents"),
  .summary = N_ ("Say what an input is and count what it holds"),
  .newest = &ms_format_simpler_capture,
  .reader_options = MS_OPTION_LIST (&ms_option_deps_json, &ms_option_func_names, &ms_option_kernel_config),
  .report = report_info,
};

const MsCommand *const ms_general_commands[] = { &info, NULL };
