/* Sets of a graph's nodes, each as a flag for every node. */

#pragma once

#include "model/analysis/ms-critical-path.h"

/* The node whose label is @query; else those whose name or label matches it. */
guint8 *ms_flag_matching_nodes (MsRun *run, const char *query);

/* Those of a name or a family. */
guint8 *ms_flag_named_nodes (MsRun *run, MsRef name);

guint8 *ms_flag_path_nodes (MsRun *run, MsPathKind kind, MsJob *job, GError **error);
