/* Which edges of a simpler graph say nothing new, because a longer path implies them. */

#pragma once

#include "model/core/ms-run.h"

typedef enum
{
  MS_EDGES_FULL,
  MS_EDGES_REDUCED,          /* all but the redundant: those that are implied and keep no memory alive */
  MS_EDGES_OMITTED,          /* only the redundant */
  MS_EDGES_REDUCED_DATAFLOW, /* the same two, with also those redundant that are proven not to need to */
  MS_EDGES_OMITTED_DATAFLOW,
  MS_N_EDGE_MODES,
} MsEdgeMode;

#define MS_EDGE_MODE_WORDS "full|reduced|omitted|reduced_dataflow|omitted_dataflow"

const char *ms_edge_mode_get_title (MsEdgeMode mode);

/* Whether @run has a graph that can be reduced: simpler's, without a cycle. */
gboolean ms_run_can_reduce (const MsRun *run);

/* Returns a flag for each edge: whether it is redundant in @mode, which is not full. It lives as long as the
 * run. */
const guint8 *ms_run_get_redundant_edges (MsRun *run, MsEdgeMode mode, MsJob *job, GError **error);

/* @redundant is NULL in the full mode. */
static inline gboolean
ms_edge_mode_selects (MsEdgeMode mode, const guint8 *redundant, guint32 edge)
{
  return redundant == NULL
         || redundant[edge] == (mode == MS_EDGES_OMITTED || mode == MS_EDGES_OMITTED_DATAFLOW);
}

/* Returns a flag for each edge that @mode does not select; NULL, with no error, if it selects all. */
guint8 *ms_flag_dropped_edges (MsRun *run, MsEdgeMode mode, MsJob *job, GError **error);

/* Adds why each mode keeps or drops @edge, and a path that implies it. */
void ms_explain_edge (MsRun *run, guint32 edge, MsReport *report);
