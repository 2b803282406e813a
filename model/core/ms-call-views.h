/* Other ways to look at a call tree. Each returns a new tree, or NULL if it is cancelled or too large. */

#pragma once

#include "model/core/ms-call-tree.h"

/* Every stack from its leaf to its root. */
MsCallTree *ms_call_tree_reverse (const MsCallTree *self, MsJob *job, GError **error);

/* In these two the root's only child is @name, with that name's total. Where it recurs, its outermost call is
 * taken. */
MsCallTree *ms_call_tree_find_callers (const MsCallTree *self, guint32 name, MsJob *job, GError **error);
MsCallTree *ms_call_tree_find_callees (const MsCallTree *self, guint32 name, MsJob *job, GError **error);

/* These two need a comparison. The second scales the baseline to the same grand total. */
MsCallTree *ms_call_tree_swap_baseline (const MsCallTree *self, MsJob *job, GError **error);
MsCallTree *ms_call_tree_normalise_baseline (const MsCallTree *self, MsJob *job, GError **error);
