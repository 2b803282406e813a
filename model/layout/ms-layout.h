/* Places for a graph's nodes and routes for its edges, given the nodes' sizes. */

#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-job.h"

typedef enum
{
  MS_FLOW_RIGHT,
  MS_FLOW_DOWN,
  MS_FLOW_UP,
  MS_FLOW_LEFT
} MsFlow;

/* The words of the two options, in the order of MsFlow and of engines' numbers. Engine 0 is our own. */
#define MS_FLOW_WORDS "LR|TB|BT|RL"
#define MS_ENGINE_WORDS "layered|dot|sfdp|neato|fdp|circo|twopi"

static inline gboolean
ms_flow_is_vertical (MsFlow flow)
{
  return flow == MS_FLOW_DOWN || flow == MS_FLOW_UP;
}

typedef struct
{
  float x, y;
} MsPoint;

typedef struct
{
  const MsDigraph *graph;
  const MsPoint *sizes; /* by node */
  const MsPoint *ports; /* by edge: how far from their middles, across the flow, it leaves (x) and arrives
                           (y); may be NULL */
  MsFlow flow;
  int engine;
} MsLayoutRequest;

/* The picture begins at 0, 0. */
typedef struct
{
  MsPoint size;
  MsPoint *centres; /* by node */
  guint32 *routes;  /* edge e runs through points[routes[e]] up to points[routes[e + 1]] */
  MsPoint *points;
  gboolean is_smooth; /* a route leaves and reaches each point along the flow; else its pieces are straight */
} MsLayout;

/* The same request always gives the same layout. Ours takes time and memory about linear in the graph's size.
 */
MsLayout *ms_layout_new (const MsLayoutRequest *request, MsJob *job, GError **error);
void ms_layout_free (MsLayout *self);

/* Returns the layer of each node. Every edge but those that close cycles leads to a later one, and edges are
 * short. */
guint32 *ms_layout_rank (const MsDigraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsLayout, ms_layout_free)
