#include "app/commands/ms-overview.h"

#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-comparison-report.h"
#include "model/analysis/ms-npu-reports.h"
#include "model/analysis/ms-summary.h"

gboolean
ms_overview_applies (const MsRun *run)
{
  return run->n_schedules > 0 || ms_comparison_get (run) != NULL || ms_npu_get (run) != NULL;
}

MsReport *
ms_overview_new (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  if (ms_comparison_get (run) != NULL)
    return ms_comparison_report (run, NULL, job, error);
  if (ms_npu_get (run) != NULL)
    return ms_npu_overview_report (run);
  return ms_overview_report (run, ms_options_get_count (options, &ms_option_one_run), job, error);
}
