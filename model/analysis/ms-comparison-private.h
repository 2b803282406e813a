#pragma once

#include "model/analysis/ms-comparison.h"

/* What ms-comparison-timeline.c does for the format of two captures. */
MsTimeline *ms_comparison_build_timeline (MsRun *run, MsJob *job, GError **error);
void ms_comparison_append_label (MsRun *run, MsRef ref, GString *out);
MsRef ms_comparison_convert (MsRun *run, MsRef ref, MsRefKind kind);
MsReport *ms_comparison_describe (MsRun *run, MsRef ref);
void ms_comparison_list_slices (MsRun *run, MsRef task, GArray *items);

/* Of the timeline: the finer of the two. */
MsClock ms_comparison_get_clock (const MsComparison *self);
