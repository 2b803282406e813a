#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-job.h"

/* Returns a flag for each edge: whether a path of two or more edges joins its ends. @graph must have no
 * cycle. Memory is linear. Time is at most O(nodes * edges / 64), and about linear where edges are short. */
guint8 *ms_find_implied_edges (const MsDigraph *graph, MsJob *job, GError **error);

/* Returns the edges, as guint32, of a shortest path between the ends of @edge that does not take it; none if
 * there is no such path. */
GArray *ms_find_detour (const MsDigraph *graph, guint32 edge);
