/* The call tree of any run. */

#pragma once

#include "model/core/ms-run.h"

/* Returns a reference to the tree of @scope, or of the whole run if that is NULL, which is built once. The
 * run must have MS_SHAPE_CALL_TREE, and must outlive the tree. */
MsCallTree *ms_run_get_call_tree (MsRun *self, const MsCallScope *scope, MsJob *job, GError **error);

/* A slice's parent is the slice of the row above that contains it. Weights are in ns, or in cycles if ticks
 * are not time. */
MsCallTree *
ms_timeline_build_call_tree (const MsTimeline *self, const MsCallScope *scope, MsJob *job, GError **error);
