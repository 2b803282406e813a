/* Tasks and their dependencies, as a picture shows them. Nodes and edges are numbered as their refs are. */

#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-palette.h"

typedef enum
{
  MS_OUTLINE_BOX,
  MS_OUTLINE_ELLIPSE,
  MS_OUTLINE_DIAMOND,
  MS_OUTLINE_NOTE
} MsOutline;

/* A kind of node: one line of the legend. */
typedef struct
{
  const char *title; /* untranslated */
  MsOutline outline;
  MsColor color;
} MsNodeStyle;

typedef enum
{
  MS_BADGE_EARLY_PRODUCER = 1 << 0, /* its consumers may be dispatched before it ends */
  MS_BADGE_EARLY_ELIGIBLE = 1 << 1, /* it may be dispatched before its producers end */
} MsBadges;

typedef struct
{
  guint32 name;   /* in the run's names */
  guint32 blocks; /* it runs as this many */
  float seconds;  /* as measured; negative if it was not */
  guint8 style, badges;
} MsGraphNode;

typedef struct
{
  const MsDigraph *links; /* the run's */
  MsGraphNode *nodes;
  const MsNodeStyle *styles;
  guint n_styles;
  gboolean has_ports, has_times;

} MsGraph;

void ms_graph_free (MsGraph *self);

/* An argument of a task. Its inputs come before its outputs. */
typedef struct
{
  enum
  {
    MS_PORT_INPUT,
    MS_PORT_OTHER,
    MS_PORT_OUTPUT
  } side;     /* the second is an input that orders nothing */
  char *text; /* lines; the first is its title */
} MsPort;

/* Returns an empty array of MsPort. */
GArray *ms_ports_new (void);

/* One reason for an edge, drawn as an arrow of its own between ports. */
typedef struct
{
  guint32 from_port, to_port; /* MS_NONE for the node itself */
  gboolean dashed;
  const char *note; /* lives as long as the run; may be NULL */
} MsWire;
