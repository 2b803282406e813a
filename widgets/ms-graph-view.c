#include "widgets/ms-graph-view.h"

#include "model/analysis/ms-reachability.h"
#include "model/core/ms-text.h"

#include <math.h>

#define MAX_ZOOM 20
#define READABLE_ZOOM 0.6
#define MAX_MARKED_ARROWS 250

struct _MsGraphView
{
  MsCanvas parent_instance;

  MsDiagram *diagram;
  MsGraphScene scene;
  char *message;
  MsRect area;
  MsRef selection;
  guint32 box, hovered;    /* or MS_NONE */
  GArray *arrows, *detour; /* of the selection, and of a path that implies a selected edge */
  guint32 hub;             /* the node among whose edges a key steps */
};

G_DEFINE_FINAL_TYPE (MsGraphView, ms_graph_view, MS_TYPE_CANVAS)

MsGraphScene *
ms_graph_view_get_scene (MsGraphView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  return &self->scene;
}

static MsRect
to_rect (MsBounds bounds)
{
  return (MsRect){ bounds.left, bounds.top, bounds.right - bounds.left, bounds.bottom - bounds.top };
}

static MsExtent
ms_graph_view_arrange (MsCanvas *canvas, int width, int height)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  MsPoint size = self->diagram != NULL ? self->diagram->layout->size : (MsPoint){ 0, 0 };

  self->area =
      (MsRect){ 0, 0, width, MAX (height - ms_graph_get_legend_height (ms_canvas_get_fonts (canvas)), 1) };
  return (MsExtent){
    self->area, ms_rect_grow ((MsRect){ 0, 0, size.x, size.y }, MS_GRAPH_MARGIN + MIN (size.x, size.y) / 50),
    MS_ZOOM_BOTH, MAX_ZOOM
  };
}

/* Gives what is selected, in the picture's units. */
static gboolean
measure_selection (MsGraphView *self, MsRect *rect)
{
  if (self->box != MS_NONE)
    *rect = to_rect (ms_diagram_get_bounds (self->diagram, self->box));
  else if (self->arrows->len > 0)
    {
      MsEdge ends = self->diagram->links.edges[g_array_index (self->arrows, guint32, 0)];
      MsBounds a = ms_diagram_get_bounds (self->diagram, ends.from),
               b = ms_diagram_get_bounds (self->diagram, ends.to);

      *rect = to_rect ((MsBounds){ MIN (a.left, b.left), MIN (a.top, b.top), MAX (a.right, b.right),
                                   MAX (a.bottom, b.bottom) });
    }
  return self->box != MS_NONE || self->arrows->len > 0;
}

static void
ms_graph_view_fit_selection (MsCanvas *canvas)
{
  MsRect rect;

  if (measure_selection (MS_GRAPH_VIEW (canvas), &rect))
    ms_canvas_fit (canvas, ms_rect_grow (rect, MS_GRAPH_MARGIN));
  else
    ms_canvas_fit_all (canvas);
}

void
ms_graph_view_reveal (MsGraphView *self, gboolean closely)
{
  MsRect rect;

  if (gtk_widget_get_width (GTK_WIDGET (self)) == 0 || !measure_selection (self, &rect))
    return;
  if (closely || ms_graph_view_get_scene (self)->viewport.scale_x < READABLE_ZOOM / 2)
    ms_graph_view_fit_selection (MS_CANVAS (self));
  else
    ms_canvas_scroll_to (MS_CANVAS (self), rect);
}

/* A graph that can be read whole is shown whole. Of any other, the selection or the beginning is. */
static void
ms_graph_view_frame (MsCanvas *canvas)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  const MsDiagram *diagram = self->diagram;

  if (diagram == NULL)
    return;

  MsPoint size = diagram->layout->size;
  double across = self->area.width / (size.x + 2 * MS_GRAPH_MARGIN),
         down = self->area.height / (size.y + 2 * MS_GRAPH_MARGIN);
  double scale = MIN (across, down) >= (diagram->options.ports ? READABLE_ZOOM : 0.36)
                     ? 0
                     : CLAMP (MAX (across, down), diagram->options.ports ? 0.8 : 0.4, 0.8);
  guint32 first = diagram->links.order != NULL && diagram->links.n_nodes > 0 ? diagram->links.order[0] : 0;
  MsRect rect = { 0 };

  if (measure_selection (self, &rect))
    scale = scale > 0 ? 0.8 : 0;
  else if (diagram->links.n_nodes > 0)
    {
      for (guint32 box = 0; box < diagram->links.n_nodes; box++)
        {
          MsPoint own = diagram->layout->centres[box], best = diagram->layout->centres[first];

          first = (float[]){ own.x - best.x, own.y - best.y, best.y - own.y,
                             best.x - own.x }[diagram->options.flow]
                          < 0
                      ? box
                      : first;
        }
      rect = to_rect (ms_diagram_get_bounds (diagram, first));
    }
  scale = MAX (scale, 1e-12);
  ms_canvas_set_viewport (
      MS_CANVAS (self), (MsViewport){ rect.x + (rect.width - self->area.width / scale) / 2,
                                      rect.y + (rect.height - self->area.height / scale) / 2, scale, scale });
}

static void
ms_graph_view_paint (MsCanvas *canvas, MsPen *pen)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  const MsGraphScene *scene = ms_graph_view_get_scene (self);

  if (self->diagram == NULL || self->diagram->links.n_nodes == 0)
    {
      ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, ms_graph_get_background (pen->theme));
      ms_pen_message (pen, self->diagram != NULL ? _ ("The graph has no tasks.") : self->message);
      return;
    }
  ms_graph_paint_legend (scene, ms_graph_paint (scene, pen) < 1 ? _ ("Zoom in to see every edge") : NULL,
                         pen);
  ms_graph_paint_map (scene, pen);
}

static void
mark_arrows (MsGraphView *self, MsPen *pen, const GArray *arrows, MsColor color, double width)
{
  g_autoptr (GArray) line = ms_array_new (MsPixel);

  cairo_set_line_width (pen->cr, width);
  for (guint i = 0; i < arrows->len; i++)
    {
      guint32 arrow = g_array_index (arrows, guint32, i);
      gboolean dropped = self->scene.dropped != NULL && self->scene.dropped[arrow] && self->box != MS_NONE;

      if (dropped && self->scene.hides_dropped)
        continue;
      ms_graph_scene_trace (&self->scene, arrow, line);

      const MsPixel *points = (const MsPixel *) line->data, *tip = points + line->len - 1;

      for (const MsPixel *at = points; at <= tip; at++)
        cairo_line_to (pen->cr, CLAMP (at->x, -1e5, 1e5), CLAMP (at->y, -1e5, 1e5));
      ms_pen_set_color (pen, color, dropped ? 0.3 : 1);
      cairo_stroke (pen->cr);
      if (!dropped && tip > points)
        ms_pen_arrowhead (pen, tip->x, tip->y, tip->x - tip[-1].x, tip->y - tip[-1].y, 6 + 2 * width, color);
    }
}

static void
mark_box (MsGraphView *self, MsPen *pen, guint32 box, double width, MsColor color)
{
  if (box != MS_NONE)
    ms_pen_outline (
        pen,
        ms_rect_grow (ms_graph_scene_get_rect (&self->scene, ms_diagram_get_bounds (self->diagram, box)),
                      2 + width),
        6, width, color);
}

static void
ms_graph_view_paint_overlay (MsCanvas *canvas, MsPen *pen)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);

  if (self->diagram == NULL)
    return;
  ms_graph_view_get_scene (self);
  ms_pen_clip (pen, self->area);
  mark_arrows (self, pen, self->detour, MS_COLOR_CORE_WAIT, 2.5);
  mark_arrows (self, pen, self->arrows, pen->theme->accent,
               self->box == MS_NONE     ? 2.5
               : self->arrows->len > 20 ? 1
                                        : 1.6);
  mark_box (self, pen, self->hovered, 1, pen->theme->text);
  mark_box (self, pen, self->box, 2, pen->theme->accent);
}

/* Appends the arrows that stand for @edge. */
static void
find_arrows (const MsDiagram *diagram, guint32 edge, GArray *arrows)
{
  MsEdge ends = diagram->graph->links->edges[edge];

  if (diagram->box_of[ends.from] == MS_NONE)
    return;
  MS_BUCKET_FOREACH (arrow, &diagram->links.out, diagram->box_of[ends.from])
    if (diagram->links.edges[arrow].to == diagram->box_of[ends.to])
      g_array_append_val (arrows, arrow);
}

void
ms_graph_view_set_selection (MsGraphView *self, MsRef ref)
{
  const MsDiagram *diagram = self->diagram;
  MsRef node = diagram != NULL ? ms_run_convert (diagram->run, ref, MS_REF_NODE) : MS_NO_REF;
  g_autoptr (GString) label = g_string_new (NULL);

  self->selection = ref;
  self->box = node.kind != MS_REF_NONE ? diagram->box_of[node.index] : MS_NONE;
  self->hub = node.kind != MS_REF_NONE ? node.index : self->hub;
  g_array_set_size (self->arrows, 0);
  g_array_set_size (self->detour, 0);
  for (MsDirection side = MS_UPSTREAM; side <= MS_DOWNSTREAM && self->box != MS_NONE; side++)
    {
      const MsBuckets *arrows = ms_digraph_get_edges (&diagram->links, side);

      g_array_append_vals (self->arrows, ms_buckets_get (arrows, self->box),
                           MIN (ms_buckets_size (arrows, self->box), MAX_MARKED_ARROWS / 2));
    }
  if (diagram != NULL && ref.kind == MS_REF_EDGE)
    {
      g_autoptr (GArray) detour = ms_find_detour (diagram->graph->links, ref.index);

      find_arrows (diagram, ref.index, self->arrows);
      for (guint i = 0; i < MIN (detour->len, MAX_MARKED_ARROWS); i++)
        find_arrows (diagram, g_array_index (detour, guint32, i), self->detour);
    }
  if (self->box != MS_NONE)
    ms_diagram_append_text (diagram, self->box, TRUE, label);
  else if (diagram != NULL)
    ms_run_append_label (diagram->run, ref, label);
  ms_canvas_announce (MS_CANVAS (self), label->str);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

MsRef
ms_graph_view_find_next (MsGraphView *self, gboolean only_lit, gboolean backwards)
{
  const MsSpatialIndex *index = self->diagram != NULL ? &self->diagram->boxes : &(MsSpatialIndex){ 0 };
  guint32 from = 0;

  while (from < index->count && index->items[from] != self->box)
    from++;
  from = from == index->count && !backwards ? index->count - 1 : from;
  for (guint64 step = 1; step <= index->count; step++)
    {
      guint32 box = index->items[(backwards ? from + index->count - step : from + step) % index->count];

      if (!only_lit || (self->scene.lit != NULL && self->scene.lit[box]))
        return ms_ref (MS_REF_NODE, ms_diagram_get_node (self->diagram, box));
    }
  return MS_NO_REF;
}

/* Returns FALSE if @start_x, @start_y is not on the map. */
static gboolean
look_at_map (MsGraphView *self, double start_x, double start_y, double x, double y)
{
  MsViewport viewport = ms_graph_view_get_scene (self)->viewport;
  MsRect map = self->diagram != NULL
                   ? ms_graph_scene_get_map (&self->scene, self->area.width, self->area.height)
                   : (MsRect){ 0 };

  if (!ms_rect_contains (map, start_x, start_y))
    return FALSE;
  viewport.x =
      (x - map.x) / map.width * self->diagram->layout->size.x - self->area.width / viewport.scale_x / 2;
  viewport.y =
      (y - map.y) / map.height * self->diagram->layout->size.y - self->area.height / viewport.scale_x / 2;
  ms_canvas_set_viewport (MS_CANVAS (self), viewport);
  return TRUE;
}

static gboolean
ms_graph_view_drag (MsCanvas *canvas, MsDragPhase phase, double start_x, double start_y, double x, double y)
{
  return look_at_map (MS_GRAPH_VIEW (canvas), start_x, start_y, x, y);
}

/* Of the edges that an arrow stands for, the first. */
static MsRef
pick (MsGraphView *self, double x, double y)
{
  if (self->diagram == NULL || !ms_rect_contains (self->area, x, y))
    return MS_NO_REF;

  guint32 box = ms_graph_scene_pick_box (ms_graph_view_get_scene (self), x, y),
          arrow = box == MS_NONE ? ms_graph_scene_pick_arrow (&self->scene, x, y) : MS_NONE;

  if (box != MS_NONE)
    return ms_ref (MS_REF_NODE, ms_diagram_get_node (self->diagram, box));
  return arrow != MS_NONE ? ms_ref (MS_REF_EDGE, *ms_buckets_get (&self->diagram->edges, arrow)) : MS_NO_REF;
}

static void
ms_graph_view_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  MsRef ref = pick (self, x, y);

  if (look_at_map (self, x, y, x, y))
    return;
  ms_canvas_emit_chosen (canvas, ref);
  if (n_clicks == 2)
    ms_graph_view_fit_selection (canvas);
  if (n_clicks == 2 && ref.kind == MS_REF_NODE)
    ms_canvas_emit_activated (canvas, ref);
}

static void
ms_graph_view_hover (MsCanvas *canvas, double x, double y)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  guint32 box = self->diagram != NULL && x >= 0
                    ? ms_graph_scene_pick_box (ms_graph_view_get_scene (self), x, y)
                    : MS_NONE;

  if (box != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = box;
}

/* Returns the edge of the hub after the selected one: those into it, and then those out of it. */
static MsRef
find_next_edge (MsGraphView *self)
{
  const MsDigraph *graph = self->diagram->graph->links;
  guint32 first = MS_NONE;
  gboolean passed = FALSE;

  for (MsDirection side = MS_UPSTREAM; side <= MS_DOWNSTREAM && self->hub != MS_NONE; side++)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (graph, side), self->hub)
      {
        if (passed)
          return ms_ref (MS_REF_EDGE, edge);
        first = first == MS_NONE ? edge : first;
        passed = ms_ref_equal (self->selection, ms_ref (MS_REF_EDGE, edge));
      }
  return first != MS_NONE ? ms_ref (MS_REF_EDGE, first) : self->selection;
}

static gboolean
ms_graph_view_key (MsCanvas *canvas, guint key, GdkModifierType modifiers)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  MsViewport viewport = ms_canvas_get_viewport (canvas);
  double shrink = (1 / viewport.scale_x - 1) / 2;

  if (self->diagram == NULL || modifiers != 0)
    return FALSE;
  if (key == GDK_KEY_r)
    {
      ms_canvas_fit (canvas, (MsRect){ viewport.x + self->area.width * shrink,
                                       viewport.y + self->area.height * shrink, self->area.width,
                                       self->area.height });
      return TRUE;
    }
  if (key != GDK_KEY_comma && key != GDK_KEY_period && key != GDK_KEY_e)
    return FALSE;
  ms_canvas_emit_chosen (canvas, key == GDK_KEY_e
                                     ? find_next_edge (self)
                                     : ms_graph_view_find_next (self, FALSE, key == GDK_KEY_comma));
  ms_graph_view_reveal (self, FALSE);
  return TRUE;
}

static char *
ms_graph_view_make_tooltip (MsCanvas *canvas, double x, double y)
{
  MsGraphView *self = MS_GRAPH_VIEW (canvas);
  MsRef ref = pick (self, x, y);
  guint32 box = ref.kind == MS_REF_NODE ? self->diagram->box_of[ref.index] : MS_NONE;
  g_autoptr (GString) text = g_string_new (NULL);

  if (ref.kind == MS_REF_NONE)
    return NULL;

  GString *markup = g_string_new (NULL);

  if (box != MS_NONE)
    ms_diagram_append_text (self->diagram, box, TRUE, text);
  else
    ms_run_append_label (self->diagram->run, ref, text);
  ms_tooltip_add_line (markup, text->str);
  if (box != MS_NONE && self->scene.seconds[box] >= 0)
    {
      ms_append_duration (
          g_string_assign (text, ms_buckets_size (&self->diagram->members, box) > 1 ? "≤ " : ""),
          self->scene.seconds[box]);
      ms_tooltip_add_line (markup, text->str);
    }
  return g_string_free (markup, FALSE);
}

void
ms_graph_view_set_diagram (MsGraphView *self, MsDiagram *diagram, const char *message)
{
  g_clear_pointer (&self->diagram, ms_diagram_free);
  g_free (self->message);
  self->diagram = diagram;
  self->message = g_utf8_make_valid (message != NULL ? message : "", -1);
  self->hovered = MS_NONE;

  ms_graph_scene_set_diagram (&self->scene, diagram);
  ms_graph_view_set_selection (self, self->selection);
  ms_canvas_start_afresh (MS_CANVAS (self));
}

static void
ms_graph_view_finalize (GObject *object)
{
  MsGraphView *self = MS_GRAPH_VIEW (object);

  ms_graph_scene_set_diagram (&self->scene, NULL);
  g_clear_pointer (&self->diagram, ms_diagram_free);
  g_array_unref (self->arrows);
  g_array_unref (self->detour);
  g_free (self->message);
  G_OBJECT_CLASS (ms_graph_view_parent_class)->finalize (object);
}

static void
ms_graph_view_class_init (MsGraphViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ms_graph_view_finalize;
  canvas_class->frame = ms_graph_view_frame;
  canvas_class->arrange = ms_graph_view_arrange;
  canvas_class->paint = ms_graph_view_paint;
  canvas_class->paint_overlay = ms_graph_view_paint_overlay;
  canvas_class->click = ms_graph_view_click;
  canvas_class->hover = ms_graph_view_hover;
  canvas_class->drag = ms_graph_view_drag;
  canvas_class->key = ms_graph_view_key;
  canvas_class->fit_selection = ms_graph_view_fit_selection;
  canvas_class->make_tooltip = ms_graph_view_make_tooltip;
}

static void
ms_graph_view_init (MsGraphView *self)
{
  self->box = self->hovered = self->hub = MS_NONE;
  self->arrows = ms_array_new (guint32);
  self->detour = ms_array_new (guint32);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Graph"), -1);
}
