#pragma once

#include "model/analysis/ms-comparison.h"

/* What ms-comparison-timeline.c does for the format of two captures. */
MsTimeline *ms_comparison_build_timeline (MsRun *run, MsJob *job, GError **error);
void ms_comparison_append_label (MsRun *run, MsRef ref, GString *out);
MsRef ms_comparison_convert (MsRun *run, MsRef ref, MsRefKind kind);
MsReport *ms_comparison_describe (MsRun *run, MsRef ref);
void ms_comparison_list_slices (MsRun *run, MsRef task, GArray *items);

/* Sets @flags to the lanes of one side's own timeline that stand for @lanes of the comparison's, or to NULL
 * if those have no core. A core that is chosen on either side counts on both. */
gboolean ms_comparison_flag_side (MsRun *run,
                                  MsWhen side,
                                  const guint8 *lanes,
                                  guint8 **flags,
                                  MsJob *job,
                                  GError **error);

/* Of the timeline: the finer of the two. */
MsClock ms_comparison_get_clock (const MsComparison *self);
