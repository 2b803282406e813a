#pragma once

#include "model/core/ms-run.h"

/* Reports the time that a capture's rows took, by function. An @epoch of -1 pools all runs. */
MsReport *ms_task_stats_report (MsRun *run, gint64 epoch, GError **error);
