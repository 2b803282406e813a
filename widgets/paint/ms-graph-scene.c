/* Where things are in a picture of a graph, and which colour they have. */

#include "widgets/paint/ms-graph-painter.h"

#include <math.h>

#define PICK_REACH 5
#define MAX_CURVE_STEPS 14

static void
measure_times (MsGraphScene *self)
{
  const MsDiagram *diagram = self->diagram;

  self->seconds = g_new (float, diagram->links.n_nodes + 1);
  self->least_seconds = INFINITY;
  self->most_seconds = 0;
  self->styles = self->badges = 0;
  for (guint32 box = 0; box < diagram->links.n_nodes; box++)
    {
      self->seconds[box] = -1;
      MS_BUCKET_FOREACH (node, &diagram->members, box)
        {
          self->seconds[box] = MAX (self->seconds[box], diagram->graph->nodes[node].seconds);
          self->styles |= 1u << diagram->graph->nodes[node].style;
          self->badges |= diagram->graph->nodes[node].badges;
        }
      self->least_seconds =
          self->seconds[box] > 0 ? MIN (self->least_seconds, self->seconds[box]) : self->least_seconds;
      self->most_seconds = MAX (self->most_seconds, self->seconds[box]);
    }
}

void
ms_graph_scene_set_diagram (MsGraphScene *self, const MsDiagram *diagram)
{
  self->diagram = diagram;
  self->n_dropped = 0;
  g_clear_pointer (&self->lit, g_free);
  g_clear_pointer (&self->dropped, g_free);
  g_clear_pointer (&self->seconds, g_free);
  if (diagram != NULL)
    measure_times (self);
}

void
ms_graph_scene_set_lit (MsGraphScene *self, const guint8 *nodes)
{
  g_clear_pointer (&self->lit, g_free);
  if (nodes == NULL)
    return;
  self->lit = g_new0 (guint8, self->diagram->links.n_nodes + 1);
  for (guint32 node = 0; node < self->diagram->graph->links->n_nodes; node++)
    if (nodes[node] && self->diagram->box_of[node] != MS_NONE)
      self->lit[self->diagram->box_of[node]] = 1;
}

void
ms_graph_scene_set_dropped (MsGraphScene *self, const guint8 *edges)
{
  g_clear_pointer (&self->dropped, g_free);
  self->n_dropped = 0;
  if (edges == NULL)
    return;
  self->dropped = g_new (guint8, self->diagram->links.n_edges + 1);
  for (guint32 edge = 0; edge < self->diagram->graph->links->n_edges; edge++)
    self->n_dropped += edges[edge];
  for (guint32 arrow = 0; arrow < self->diagram->links.n_edges; arrow++)
    self->dropped[arrow] = (guint8) ms_diagram_is_dropped (self->diagram, arrow, edges);
}

MsRect
ms_graph_scene_get_rect (const MsGraphScene *self, MsBounds bounds)
{
  double scale = self->viewport.scale_x;

  return (MsRect){ (bounds.left - self->viewport.x) * scale, (bounds.top - self->viewport.y) * scale,
                   (bounds.right - bounds.left) * scale, (bounds.bottom - bounds.top) * scale };
}

void
ms_graph_scene_trace (const MsGraphScene *self, guint32 arrow, GArray *line)
{
  const MsLayout *layout = self->diagram->layout;
  gboolean vertical = ms_flow_is_vertical (self->diagram->options.flow);
  guint32 first = layout->routes[arrow], end = layout->routes[arrow + 1];
  MsPixel *out = (MsPixel *) g_array_set_size (line, (end - first) * MAX_CURVE_STEPS)->data, from = { 0, 0 };

  for (guint32 i = first; i < end; i++)
    {
      MsPixel to = { (layout->points[i].x - self->viewport.x) * self->viewport.scale_x,
                     (layout->points[i].y - self->viewport.y) * self->viewport.scale_x };
      double bend = i > first && layout->is_smooth ? MIN (fabs (to.x - from.x), fabs (to.y - from.y)) : 0;
      int steps = bend < 4 ? 1 : (int) MIN (2 + sqrt (bend), MAX_CURVE_STEPS);

      /* A cubic that leaves and arrives along the flow. Its ends bend most, so the steps are closer there. */
      for (int step = 1; step < steps; step++)
        {
          double even = (double) step / steps, t = (even + even * even * (3 - 2 * even)) / 2,
                 across = t * t * (3 - 2 * t), along = t * (1.2 - t * (0.6 - 0.4 * t));

          *out++ = (MsPixel){ from.x + (to.x - from.x) * (vertical ? across : along),
                              from.y + (to.y - from.y) * (vertical ? along : across) };
        }
      *out++ = from = to;
    }
  g_array_set_size (line, (guint) (out - (MsPixel *) line->data));
}

static inline gboolean
touches (MsBounds a, MsBounds b)
{
  return a.left <= b.right && a.right >= b.left && a.top <= b.bottom && a.bottom >= b.top;
}

void
ms_graph_scene_find (const MsGraphScene *self,
                     const MsSpatialIndex *index,
                     MsRect rect,
                     double least,
                     GArray *found)
{
  double scale = self->viewport.scale_x, left = self->viewport.x + rect.x / scale,
         top = self->viewport.y + rect.y / scale;
  MsBounds wanted = { (float) left, (float) top, (float) (left + rect.width / scale),
                      (float) (top + rect.height / scale) };

  for (guint32 first = 0; first < index->count; first += MS_DIAGRAM_BLOCK)
    {
      MsBounds block = index->blocks[first / MS_DIAGRAM_BLOCK];
      guint32 end = MAX (block.right - block.left, block.bottom - block.top) * scale < least
                        ? first + 1
                        : MIN (first + MS_DIAGRAM_BLOCK, index->count),
              count = 0;
      guint32 positions[MS_DIAGRAM_BLOCK];

      if (!touches (block, wanted))
        continue;
      for (guint32 i = first; i < end; i++)
        {
          positions[count] = i;
          count += touches (index->bounds[i], wanted);
        }
      g_array_append_vals (found, positions, count);
    }
}

guint32
ms_graph_scene_pick_box (const MsGraphScene *self, double x, double y)
{
  g_autoptr (GArray) found = ms_array_new (guint32);

  for (int reach = 0; reach <= 2 && found->len == 0; reach += 2)
    ms_graph_scene_find (self, &self->diagram->boxes, ms_rect_grow ((MsRect){ x, y }, reach), 0, found);
  return found->len > 0 ? self->diagram->boxes.items[g_array_index (found, guint32, 0)] : MS_NONE;
}

static double
measure_distance (MsPixel a, MsPixel b, double x, double y)
{
  double dx = b.x - a.x, dy = b.y - a.y,
         share = dx == 0 && dy == 0 ? 0 : ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy);

  share = CLAMP (share, 0, 1);
  return hypot (a.x + share * dx - x, a.y + share * dy - y);
}

guint32
ms_graph_scene_pick_arrow (const MsGraphScene *self, double x, double y)
{
  g_autoptr (GArray) found = ms_array_new (guint32);
  g_autoptr (GArray) line = ms_array_new (MsPixel);
  double nearest = PICK_REACH;
  guint32 best = MS_NONE;

  ms_graph_scene_find (self, &self->diagram->arrows, ms_rect_grow ((MsRect){ x, y }, PICK_REACH), 2, found);
  for (guint i = 0; i < found->len; i++)
    {
      guint32 arrow = self->diagram->arrows.items[g_array_index (found, guint32, i)];

      if (self->hides_dropped && self->dropped != NULL && self->dropped[arrow])
        continue;
      ms_graph_scene_trace (self, arrow, line);
      for (guint k = 1; k < line->len; k++)
        {
          double distance =
              measure_distance (g_array_index (line, MsPixel, k - 1), g_array_index (line, MsPixel, k), x, y);

          best = distance < nearest ? arrow : best;
          nearest = MIN (nearest, distance);
        }
    }
  return best;
}

MsColor
ms_graph_scene_get_color (const MsGraphScene *self, guint32 box)
{
  const MsGraph *graph = self->diagram->graph;
  const MsGraphNode *node = &graph->nodes[ms_diagram_get_node (self->diagram, box)];

  if (self->coloring == MS_COLOR_BY_KIND
      || (self->coloring == MS_COLOR_BY_NAME && graph->styles[node->style].outline == MS_OUTLINE_NOTE))
    return graph->styles[node->style].color;
  if (self->coloring == MS_COLOR_BY_NAME)
    return ms_color_for_name (ms_string_pool_get (self->diagram->run->names, node->name));
  if (self->seconds[box] <= 0)
    return graph->styles[0].color;
  return ms_color_for_heat (log ((double) self->seconds[box] / self->least_seconds)
                            / MAX (log ((double) self->most_seconds / self->least_seconds), 1e-9));
}

MsColor
ms_graph_get_background (const MsTheme *theme)
{
  return theme->dark ? 0x1c1f24 : 0xeef2f7;
}
