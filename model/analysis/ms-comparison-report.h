/* What changed between two runs, and where. */

#pragma once

#include "model/analysis/ms-comparison.h"

extern const MsOption ms_option_fail_above, ms_option_changes_listed, ms_option_changes_by,
    ms_option_normalize;

/* The key of the field that says whether the change is above --fail-above. */
#define MS_KEY_EXCEEDED "exceeded"

/* @run must be a comparison. The report's title is the answer. */
MsReport *ms_comparison_report (MsRun *run, const MsOptions *options, MsJob *job, GError **error);
