/* What helps to read a graph: its legend and its map. */

#include "model/core/ms-text.h"
#include "widgets/paint/ms-graph-painter.h"

#include <math.h>

#define MAP_WIDTH 200
#define MAP_HEIGHT 110
#define MAP_MARGIN 10
#define MAP_BOXES 2500
#define GAP 14

double
ms_graph_get_legend_height (MsFonts *fonts)
{
  return round (1.8 * ms_fonts_get_em (fonts));
}

/* Each returns where the next entry begins. */
static double
paint_words (MsPen *pen, double x, double y, double right, const char *text)
{
  return x
         + ms_pen_text (pen, ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE), x, y, text, right - x,
                        pen->theme->dim_text)
         + GAP;
}

static double
paint_heat_key (const MsGraphScene *scene, MsPen *pen, double x, double y, double right)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_append_duration (text, MIN (scene->least_seconds, scene->most_seconds));
  x = paint_words (pen, x, y, right, text->str) - GAP + 6;
  for (int i = 0; i < 80; i++)
    ms_pen_fill (pen, (MsRect){ x + i, y - 5, 1, 10 }, ms_color_for_heat (i / 79.0));
  ms_append_duration (g_string_truncate (text, 0), scene->most_seconds);
  return paint_words (pen, x + 86, y, right, text->str);
}

static void
paint_key (const MsGraphScene *scene, MsPen *pen, double y, double right)
{
  const MsGraph *graph = scene->diagram->graph;
  double x = scene->coloring == MS_COLOR_BY_TIME ? paint_heat_key (scene, pen, 10, y, right) : 10;

  for (guint i = 0; i < graph->n_styles && x + 60 < right; i++)
    {
      MsColor color = scene->coloring == MS_COLOR_BY_KIND ? graph->styles[i].color : graph->styles[0].color;

      if (!(scene->styles & 1u << i))
        continue;
      ms_graph_paint_outline (pen, (MsRect){ x, y - 6, 20, 12 }, graph->styles[i].outline, color,
                              ms_color_mix (color, 0, 90), 1);
      x = paint_words (pen, x + 25, y, right, _ (graph->styles[i].title));
    }
  for (MsBadges badge = MS_BADGE_EARLY_PRODUCER; badge <= MS_BADGE_EARLY_ELIGIBLE && x + 60 < right;
       badge <<= 1)
    if (scene->badges & badge)
      {
        ms_graph_paint_badge (pen, badge, x + 5, y, 5.5);
        x = paint_words (pen, x + 15, y, right,
                         badge == MS_BADGE_EARLY_PRODUCER ? _ ("Early producer") : _ ("Early eligible"));
      }
}

void
ms_graph_paint_legend (const MsGraphScene *scene, const char *remark, MsPen *pen)
{
  const MsDiagram *diagram = scene->diagram;
  g_autoptr (GString) counts = g_string_new (NULL);
  guint n_nodes = diagram->graph->links->n_nodes, n_edges = diagram->graph->links->n_edges,
        n_shown = diagram->members.offsets[diagram->links.n_nodes];
  double height = ms_graph_get_legend_height (pen->fonts), y = pen->height - height / 2;

  if (remark != NULL)
    g_string_append_printf (counts, "%s · ", remark);
  if (n_shown < n_nodes)
    g_string_append_printf (counts, ngettext ("%u of %u node", "%u of %u nodes", n_nodes), n_shown, n_nodes);
  else
    g_string_append_printf (counts, ngettext ("%u node", "%u nodes", n_nodes), n_nodes);
  g_string_append (counts, " · ");
  if (scene->dropped != NULL)
    g_string_append_printf (counts, ngettext ("%u of %u edge", "%u of %u edges", n_edges),
                            n_edges - scene->n_dropped, n_edges);
  else
    g_string_append_printf (counts, ngettext ("%u edge", "%u edges", n_edges), n_edges);

  double left = MAX (
      pen->width - 10 - ms_font_measure (ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE), counts->str, INFINITY),
      10);

  ms_pen_fill (pen, (MsRect){ 0, pen->height - height, pen->width, height }, pen->theme->background);
  ms_pen_fill (pen, (MsRect){ 0, pen->height - height, pen->width, 1 }, pen->theme->grid);
  paint_words (pen, left, y, pen->width, counts->str);
  paint_key (scene, pen, y, left - GAP);
}

/* A long thin graph is stretched, or its map would be a line. */
MsRect
ms_graph_scene_get_map (const MsGraphScene *self, double width, double height)
{
  MsPoint size = self->diagram->layout->size;
  double scale = MIN (MAP_WIDTH / MAX (size.x, 1), MAP_HEIGHT / MAX (size.y, 1));
  double map_width = round (MAX (size.x * scale, 50)), map_height = round (MAX (size.y * scale, 44));

  if (size.x * self->viewport.scale_x <= width && size.y * self->viewport.scale_x <= height)
    return (MsRect){ 0 };
  return (MsRect){ width - map_width - MAP_MARGIN, height - map_height - MAP_MARGIN, map_width, map_height };
}

void
ms_graph_paint_map (const MsGraphScene *scene, MsPen *pen)
{
  const MsSpatialIndex *index = &scene->diagram->boxes;
  double height = pen->height - ms_graph_get_legend_height (pen->fonts);
  MsRect map = ms_graph_scene_get_map (scene, pen->width, height);
  double across = map.width / MAX (scene->diagram->layout->size.x, 1),
         down = map.height / MAX (scene->diagram->layout->size.y, 1);

  if (map.width == 0)
    return;
  ms_pen_fill_rounded (pen, ms_rect_grow (map, 5), 6,
                       ms_color_mix (pen->theme->grid, pen->theme->dim_text, 50));
  ms_pen_fill_rounded (pen, ms_rect_grow (map, 4), 5, pen->theme->background);
  for (guint32 i = 0; i < index->count; i += index->count / MAP_BOXES + 1)
    {
      MsBounds bounds = index->bounds[i];

      ms_pen_fill (pen,
                   (MsRect){ map.x + bounds.left * across, map.y + bounds.top * down,
                             MAX ((bounds.right - bounds.left) * across, 1),
                             MAX ((bounds.bottom - bounds.top) * down, 1) },
                   ms_color_mix (ms_graph_scene_get_color (scene, index->items[i]), 0, 20));
    }

  MsRect view = { map.x + scene->viewport.x * across, map.y + scene->viewport.y * down,
                  MAX (pen->width / scene->viewport.scale_x * across, 3),
                  MAX (height / scene->viewport.scale_x * down, 3) };
  double left = MAX (view.x, map.x - 3), top = MAX (view.y, map.y - 3);

  ms_pen_outline (pen,
                  (MsRect){ left, top, MIN (view.x + view.width, map.x + map.width + 3) - left,
                            MIN (view.y + view.height, map.y + map.height + 3) - top },
                  2, 1, pen->theme->accent);
}
