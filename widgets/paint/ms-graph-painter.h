#pragma once

#include "model/layout/ms-diagram.h"
#include "widgets/paint/ms-pen.h"

/* Around the layout, in its units. */
#define MS_GRAPH_MARGIN 48

typedef enum
{
  MS_COLOR_BY_KIND,
  MS_COLOR_BY_NAME,
  MS_COLOR_BY_TIME
} MsGraphColoring;

typedef struct
{
  const MsDiagram *diagram;
  MsViewport viewport;
  MsGraphColoring coloring;
  gboolean hides_dropped; /* else they are faint */

  /* Set by the calls below. */
  guint8 *lit;     /* by box; NULL if none is dimmed */
  guint8 *dropped; /* by arrow; NULL if none is */
  float *seconds;  /* by box: the longest of its tasks */
  float least_seconds, most_seconds;
  guint32 n_dropped; /* edges */
  guint32 styles;    /* a bit for each that is in use */
  guint badges;
} MsGraphScene;

/* Forgets what was lit and dropped. @diagram is borrowed, and may be NULL. */
void ms_graph_scene_set_diagram (MsGraphScene *self, const MsDiagram *diagram);

/* These take a flag for each node or edge of the graph, or NULL. */
void ms_graph_scene_set_lit (MsGraphScene *self, const guint8 *nodes);
void ms_graph_scene_set_dropped (MsGraphScene *self, const guint8 *edges);

/* In pixels. */
MsRect ms_graph_scene_get_rect (const MsGraphScene *self, MsBounds bounds);

/* Replaces the contents of @line, an array of MsPixel, with the course of an arrow. */
void ms_graph_scene_trace (const MsGraphScene *self, guint32 arrow, GArray *line);

/* These return MS_NONE if nothing is at that pixel. */
guint32 ms_graph_scene_pick_box (const MsGraphScene *self, double x, double y);
guint32 ms_graph_scene_pick_arrow (const MsGraphScene *self, double x, double y);

/* Appends to @found the positions in @index of what touches @rect of the picture. With @least, a block that
 * is smaller than that many pixels stands for its items as its first alone. */
void ms_graph_scene_find (const MsGraphScene *self,
                          const MsSpatialIndex *index,
                          MsRect rect,
                          double least,
                          GArray *found);

/* The fill of a box, before it is dimmed. */
MsColor ms_graph_scene_get_color (const MsGraphScene *self, guint32 box);

MsColor ms_graph_get_background (const MsTheme *theme);

/* Paints the graph, with the detail that the zoom allows. Where edges are too many to draw in a frame, an
 * even sample of them is drawn; returns the share that was. */
double ms_graph_paint (const MsGraphScene *scene, MsPen *pen);

/* These two are also what the legend draws. */
void ms_graph_paint_outline (MsPen *pen,
                             MsRect rect,
                             MsOutline outline,
                             MsColor fill,
                             MsColor border,
                             double border_width);
void ms_graph_paint_badge (MsPen *pen, MsBadges badge, double x, double y, double radius);

/* Paints the key to the colours, the counts, and @remark if it is not NULL, along the bottom. */
void ms_graph_paint_legend (const MsGraphScene *scene, const char *remark, MsPen *pen);

double ms_graph_get_legend_height (MsFonts *fonts);

/* Where the map of the whole graph is in a picture of this size, less its legend. It has no width while
 * everything is in view. */
MsRect ms_graph_scene_get_map (const MsGraphScene *self, double width, double height);
void ms_graph_paint_map (const MsGraphScene *scene, MsPen *pen);
