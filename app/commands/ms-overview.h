/* The answer that a run leads with: its Overview page, and the exports of that. */

#pragma once

#include "model/core/ms-run.h"

gboolean ms_overview_applies (const MsRun *run);

/* The report's title is the verdict. Of several executions, ms_option_one_run in @options chooses one. */
MsReport *ms_overview_new (MsRun *run, const MsOptions *options, MsJob *job, GError **error);
