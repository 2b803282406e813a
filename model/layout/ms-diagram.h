/* A run's graph, or part of it, folded or with its ports, sized and laid out. Sizes come from counts of
 * characters and not from a font, so a diagram is the same on every machine. */

#pragma once

#include "model/core/ms-run.h"
#include "model/layout/ms-layout.h"

/* In the units of the picture. */
#define MS_DIAGRAM_TEXT 12.0
#define MS_DIAGRAM_PORT_TEXT 10.0
#define MS_DIAGRAM_LINE 13.0
#define MS_DIAGRAM_HEADER 26.0

typedef struct
{
  MsFlow flow;
  int engine;
  gboolean fold;  /* tasks of one family that lie side by side become one box */
  gboolean ports; /* a box that is one task lists its arguments, and each reason for an edge is an arrow */
  guint32 focus;  /* the node whose neighbourhood alone is shown, or MS_NONE */
  guint depth;    /* of that neighbourhood, in edges either way */
  gboolean is_unplaced; /* only boxes and arrows are chosen: there are no sizes, layout or indexes */
} MsDiagramOptions;

typedef struct
{
  float left, top, right, bottom;
} MsBounds;

/* Things in order along the picture, in blocks with their bounds, so that those out of view are passed in
 * bulk. */
#define MS_DIAGRAM_BLOCK 64

typedef struct
{
  guint32 count;
  guint32 *items;
  MsBounds *bounds, *blocks;
} MsSpatialIndex;

typedef struct
{
  MsRun *run;
  const MsGraph *graph;
  MsDiagramOptions options;

  MsDigraph links;   /* boxes and the arrows between them */
  guint32 *box_of;   /* by node; MS_NONE if it is not shown */
  MsBuckets members; /* nodes by box */
  MsBuckets edges;   /* the graph's edges by arrow */
  MsWire *wires;     /* by arrow; NULL without ports */
  guint8 *on_cycle;  /* by arrow; NULL if there is none */
  MsPoint *sizes;
  MsLayout *layout;
  MsSpatialIndex boxes, arrows;
} MsDiagram;

MsDiagram *ms_diagram_new (MsRun *run, MsDiagramOptions options, MsJob *job, GError **error);
void ms_diagram_free (MsDiagram *self);

/* The first node of a box. */
static inline guint32
ms_diagram_get_node (const MsDiagram *self, guint32 box)
{
  return *ms_buckets_get (&self->members, box);
}

/* Whether @edges, a flag for each edge or NULL, holds all that an arrow stands for. */
gboolean ms_diagram_is_dropped (const MsDiagram *self, guint32 arrow, const guint8 *edges);

MsBounds ms_diagram_get_bounds (const MsDiagram *self, guint32 box);

/* Appends what a box reads: in full, or just its name and count. */
void ms_diagram_append_text (const MsDiagram *self, guint32 box, gboolean in_full, GString *out);

/* Returns the MsPort of a box, which are none unless it is drawn with them. */
GArray *ms_diagram_list_ports (const MsDiagram *self, guint32 box);

/* Returns the cell of each port, from the box's top left, and then that of its header; and gives the box's
 * size. */
MsBounds *ms_diagram_arrange_ports (const MsDiagram *self, guint32 box, const GArray *ports, MsPoint *size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsDiagram, ms_diagram_free)
