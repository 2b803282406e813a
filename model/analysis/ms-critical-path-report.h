#pragma once

#include "model/analysis/ms-critical-path.h"

typedef struct
{
  gint64 tolerance;
  gint64 epoch;        /* the one run to report, or -1 for all */
  gint64 max_families; /* 0 for all */
} MsCriticalPathOptions;

/* Returns a report with a section under "runs" for each execution. */
MsReport *ms_critical_path_report (MsRun *run, MsCriticalPathOptions options, MsJob *job, GError **error);
