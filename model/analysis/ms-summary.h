#pragma once

#include "model/analysis/ms-causes.h"

/* What bounds one execution: whether the capture can be trusted, the verdict, the makespan tiled, and
 * findings. An @epoch of -1 means the last run. */
MsReport *ms_summary_report (MsRun *run, gint64 epoch, GError **error);

/* The same as the window leads with: its title is the verdict, and it has the scheduler's verdict and a heat
 * map. */
MsReport *ms_overview_report (MsRun *run, gint64 epoch, MsJob *job, GError **error);

/* Adds the verdict on the last run and its tiling, for the inspector. */
void ms_summary_add_brief (MsRun *run, MsReport *report);
