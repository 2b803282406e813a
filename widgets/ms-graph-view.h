/* A dependency graph. A double click on a box activates its node. */

#pragma once

#include "widgets/ms-canvas.h"
#include "widgets/paint/ms-graph-painter.h"

#define MS_TYPE_GRAPH_VIEW (ms_graph_view_get_type ())
G_DECLARE_FINAL_TYPE (MsGraphView, ms_graph_view, MS, GRAPH_VIEW, MsCanvas)

/* Takes @diagram, and forgets what was lit and dropped. Without one, @message is shown. */
void ms_graph_view_set_diagram (MsGraphView *self, MsDiagram *diagram, const char *message);

/* Change the scene only through its own calls, and then repaint the canvas. */
MsGraphScene *ms_graph_view_get_scene (MsGraphView *self);

void ms_graph_view_set_selection (MsGraphView *self, MsRef ref);

/* Brings the selection into view, zooming if it cannot be read or with @closely. */
void ms_graph_view_reveal (MsGraphView *self, gboolean closely);

/* Returns the node of the box after or before the selection along the picture; with @only_lit, among those.
 */
MsRef ms_graph_view_find_next (MsGraphView *self, gboolean only_lit, gboolean backwards);
