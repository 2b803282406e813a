/* A directed graph of numbered nodes and edges. */

#pragma once

#include "model/core/ms-sort.h"

typedef struct
{
  guint32 from, to;
} MsEdge;

typedef struct
{
  guint32 n_nodes, n_edges;
  MsEdge *edges;
  MsBuckets in, out; /* edges by node, in ascending order */
  guint32 *order;    /* the nodes, each after its predecessors; NULL if there is a cycle */
} MsDigraph;

/* Takes @edges. */
void ms_digraph_init (MsDigraph *self, guint32 n_nodes, MsEdge *edges, guint32 n_edges);
void ms_digraph_clear (MsDigraph *self);

/* Returns the nodes so that only edges that close cycles lead back. */
guint32 *ms_digraph_sort_loosely (const MsDigraph *self);

/* The same, in the reverse of the order in which a depth-first search from the sources leaves them. */
guint32 *ms_digraph_sort_depth_first (const MsDigraph *self);

/* Returns a flag for each edge: whether it lies on a cycle. */
guint8 *ms_digraph_flag_cycles (const MsDigraph *self);

typedef enum
{
  MS_UPSTREAM,   /* towards producers */
  MS_DOWNSTREAM, /* towards consumers */
} MsDirection;

static inline const MsBuckets *
ms_digraph_get_edges (const MsDigraph *self, MsDirection direction)
{
  return direction == MS_UPSTREAM ? &self->in : &self->out;
}

static inline guint32
ms_digraph_follow (const MsDigraph *self, guint32 edge, MsDirection direction)
{
  return direction == MS_UPSTREAM ? self->edges[edge].from : self->edges[edge].to;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsDigraph, ms_digraph_clear)
