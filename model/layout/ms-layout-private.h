/* The stages of the layered layout: ms-ranking.c, ms-layers.c, ms-ordering.c, ms-placing.c and ms-routing.c.
 *
 * An edge that skips layers needs a place in each. Such edges share one trunk with the others from the same
 * source, or into the same target, whichever has more; so a fan-in of thousands costs one vertex a layer. A
 * trunk that would be very long gets no vertices at all, and runs as an express track around the picture. */

#pragma once

#include "model/layout/ms-layout.h"

#define MS_MAX_LOCAL_SPAN 12

typedef struct
{
  const MsLayoutRequest *request;
  guint32 n_nodes, n_layers;

  /* Vertices are the nodes, and then the points of trunks. */
  guint32 *layer_of;
  MsDigraph segments; /* each from one layer to the next */
  guint32 *weights;   /* by segment: the edges that run through it */
  MsBuckets layers;   /* vertices, in order once that is chosen */
  float *across;      /* by vertex, once placed */

  guint8 *by_target; /* by edge: its trunk is its target's */
  guint32 *trunks;   /* at 2 * node + by_target: the trunk's vertex next to that node; the rest follow it */
} MsLayers;

void ms_layers_init (MsLayers *self, const MsLayoutRequest *request);
void ms_layers_clear (MsLayers *self);

/* The ends of @edge in the order of their layers. */
MsEdge ms_layers_orient (const MsLayers *self, guint32 edge);

/* The node whose trunk @edge shares, as an index of self->trunks. */
guint32 ms_layers_get_trunk (const MsLayers *self, guint32 edge);

/* The vertex by which a local @edge crosses @layer, which lies between its ends. */
guint32 ms_layers_get_crossing (const MsLayers *self, guint32 edge, guint32 layer);

/* A node's size along the flow (x) and across it (y); nothing for the point of a trunk. */
MsPoint ms_layers_get_size (const MsLayers *self, guint32 vertex);

void ms_layers_order (MsLayers *self, MsJob *job);
void ms_layers_place (MsLayers *self, MsJob *job);
MsLayout *ms_layers_route (const MsLayers *self);

MsLayout *ms_layout_with_graphviz (const MsLayoutRequest *request, MsJob *job, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsLayers, ms_layers_clear)
