/* What a host log says of the cost of runs and of binds. */

#pragma once

#include "model/formats/simpler-host/ms-host.h"

/* The mean of each stage of each callable. */
MsReport *ms_host_timing_report (const MsHostLog *log);

/* A row for each run of the callable that has most. */
MsReport *ms_host_rounds_report (const MsHostLog *log);

/* The median of each stage, nested by name. */
MsReport *ms_host_tree_report (const MsHostLog *log);

/* These two fail if the log lacks what they need. @phase may be NULL. */
MsReport *ms_bind_phases_report (MsRun *run, gboolean keep_first, GError **error);
MsReport *ms_phase_split_report (MsRun *run, const char *phase, GError **error);

/* Sorts @values, which are doubles and must be some. The median of an even count is the mean of two. */
double ms_host_median (GArray *values);
