#include "widgets/paint/ms-graph-painter.h"

#include <math.h>

#define EDGE_COLOR 0x888888
#define EXPLICIT_COLOR 0xb0b0b0
#define NOTE_COLOR 0xc04040
#define SPMD_COLOR 0xc62828
#define INK_COLOR 0x1c1c20

/* The zooms from which each detail is drawn. */
#define OUTLINES_FROM 0.24
#define FULL_TEXT_FROM 0.6
#define PORTS_FROM 0.3

/* A frame's edges may cost this many pixels of line, and each piece of one this many more. */
#define EDGE_INK 420000
#define INK_PER_PIECE 24

#define DASH 5

typedef struct
{
  const MsGraphScene *scene;
  const MsDiagram *diagram;
  MsPen *pen;
  double scale;
  MsColor background;
  GArray *line;
  GString *text;
} Painter;

static void
paint_dashes (MsPen *pen, MsPixel from, MsPixel to, MsColor color, double alpha)
{
  double dx = to.x - from.x, dy = to.y - from.y, length = hypot (dx, dy);
  int count = length > 2 * (pen->width + pen->height) ? 1 : (int) ceil (length / (2 * DASH));

  for (int i = 0; i < count; i++)
    {
      double start = (double) i / count, end = count > 1 || length < 4 * DASH ? (i + 0.6) / count : 1;

      ms_pen_line (pen, from.x + dx * start, from.y + dy * start, from.x + dx * end, from.y + dy * end, color,
                   alpha);
    }
}

static void
paint_arrow (Painter *self, guint32 arrow, double alpha)
{
  const MsGraphScene *scene = self->scene;
  const MsWire *wire = self->diagram->wires != NULL ? &self->diagram->wires[arrow] : NULL;
  MsEdge ends = self->diagram->links.edges[arrow];
  gboolean dashed = wire != NULL && wire->dashed,
           is_lit = scene->lit != NULL && scene->lit[ends.from] && scene->lit[ends.to];
  MsColor color = self->diagram->on_cycle != NULL && self->diagram->on_cycle[arrow] ? MS_COLOR_DATA_WAIT
                  : is_lit                                                          ? self->pen->theme->text
                  : dashed                                                          ? EXPLICIT_COLOR
                                                                                    : EDGE_COLOR;

  alpha = is_lit ? 1 : scene->lit != NULL ? alpha / 2 : alpha;
  alpha = scene->dropped != NULL && scene->dropped[arrow] ? MIN (alpha, 0.7) / 4 : alpha;
  ms_graph_scene_trace (scene, arrow, self->line);

  const MsPixel *line = (const MsPixel *) self->line->data, *tip = line + self->line->len - 1;

  if (dashed && self->scale >= OUTLINES_FROM)
    for (const MsPixel *at = line; at < tip; at++)
      paint_dashes (self->pen, at[0], at[1], color, alpha);
  else
    ms_pen_polyline (self->pen, line, self->line->len, color, alpha);
  if (self->scale >= OUTLINES_FROM && tip > line)
    ms_pen_arrowhead (self->pen, tip->x, tip->y, tip->x - tip[-1].x, tip->y - tip[-1].y,
                      MIN (3 + 5 * self->scale, 12),
                      ms_color_mix (self->background, color, (guint) (256 * MIN (1.3 * alpha, 1))));
  if (wire != NULL && wire->note != NULL && self->scale >= FULL_TEXT_FROM)
    ms_pen_text (self->pen, ms_fonts_get (self->pen->fonts, 10, FALSE), (line->x + tip->x) / 2 - 12,
                 (line->y + tip->y) / 2 - 7, wire->note, 120, NOTE_COLOR);
}

static gboolean
is_hidden (const MsGraphScene *scene, guint32 arrow)
{
  return scene->hides_dropped && scene->dropped != NULL && scene->dropped[arrow];
}

static double
paint_arrows (Painter *self)
{
  const MsSpatialIndex *index = &self->diagram->arrows;
  const guint32 *routes = self->diagram->layout->routes;
  g_autoptr (GArray) found = ms_array_new (guint32);
  double ink = 0, pieces = INK_PER_PIECE * CLAMP (12 * self->scale, 1, 5);

  ms_graph_scene_find (self->scene, index, (MsRect){ 0, 0, self->pen->width, self->pen->height }, 6, found);
  for (guint i = 0; i < found->len; i++)
    {
      guint32 position = g_array_index (found, guint32, i), arrow = index->items[position];
      MsRect rect = ms_graph_scene_get_rect (self->scene, index->bounds[position]);
      double width = MIN (rect.x + rect.width, self->pen->width) - MAX (rect.x, 0),
             height = MIN (rect.y + rect.height, self->pen->height) - MAX (rect.y, 0);

      ink += is_hidden (self->scene, arrow) ? 0
                                            : MAX (width, height) + MIN (width, height) / 2
                                                  + pieces * (routes[arrow + 1] - routes[arrow] - 1);
    }

  /* A picture that is saved has the time to draw them all. */
  double share = self->pen->is_exact ? 1 : MIN (EDGE_INK / MAX (ink, 1), 1),
         alpha = CLAMP (0.3 + 0.7 * self->scale, 0.3, 0.85);

  for (guint i = 0; i < found->len; i++)
    {
      guint32 arrow = index->items[g_array_index (found, guint32, i)];

      if (!is_hidden (self->scene, arrow) && (arrow * 0x9e3779b9u) / (G_MAXUINT32 + 1.0) < share)
        paint_arrow (self, arrow, alpha);
    }
  return share;
}

static void
fill_outline (MsPen *pen, MsRect rect, MsOutline outline, MsColor color)
{
  double right = rect.x + rect.width, bottom = rect.y + rect.height, x = rect.x + rect.width / 2,
         y = rect.y + rect.height / 2, fold = rect.height / 3;

  if (outline == MS_OUTLINE_BOX)
    ms_pen_fill_rounded (pen, rect, rect.height / 4.5, color);
  else if (outline == MS_OUTLINE_DIAMOND)
    ms_pen_fill_convex (pen, (double[]){ rect.x, x, right, x }, (double[]){ y, rect.y, y, bottom }, 4, color);
  else if (outline == MS_OUTLINE_NOTE)
    ms_pen_fill_convex (pen, (double[]){ rect.x, right - fold, right, right, rect.x },
                        (double[]){ rect.y, rect.y, rect.y + fold, bottom, bottom }, 5, color);
  else
    ms_pen_fill_ellipse (pen, rect, color);
}

void
ms_graph_paint_outline (MsPen *pen,
                        MsRect rect,
                        MsOutline outline,
                        MsColor fill,
                        MsColor border,
                        double border_width)
{
  double right = rect.x + rect.width, bottom = rect.y + rect.height, fold = rect.height / 3;
  double side = outline == MS_OUTLINE_DIAMOND ? border_width * rect.width / rect.height : border_width;

  if (outline != MS_OUTLINE_NOTE)
    {
      fill_outline (pen, rect, outline, border);
      fill_outline (pen,
                    (MsRect){ rect.x + side, rect.y + border_width, rect.width - 2 * side,
                              rect.height - 2 * border_width },
                    outline, fill);
      return;
    }

  const MsPixel corners[] = { { right - fold, rect.y },
                              { rect.x, rect.y },
                              { rect.x, bottom },
                              { right, bottom },
                              { right, rect.y + fold },
                              { right - fold, rect.y },
                              { right - fold, rect.y + fold },
                              { right, rect.y + fold } };

  fill_outline (pen, rect, outline, fill);
  for (gsize i = 1; i < G_N_ELEMENTS (corners); i++)
    paint_dashes (pen, corners[i - 1], corners[i], border, 1);
}

/* A flame for an early producer, and a star for a task that is eligible. */
void
ms_graph_paint_badge (MsPen *pen, MsBadges badge, double x, double y, double radius)
{
  if (badge == MS_BADGE_EARLY_PRODUCER)
    {
      ms_pen_fill_ellipse (pen, (MsRect){ x - 0.7 * radius, y - 0.4 * radius, 1.4 * radius, 1.4 * radius },
                           0xd9480f);
      ms_pen_fill_convex (pen, (double[]){ x - 0.65 * radius, x + 0.15 * radius, x + 0.65 * radius },
                          (double[]){ y + 0.1 * radius, y - 1.1 * radius, y + 0.1 * radius }, 3, 0xd9480f);
      return;
    }
  for (int i = 0; i < 5; i++)
    {
      double dx = radius * sin (2 * G_PI * i / 5), dy = -radius * cos (2 * G_PI * i / 5);

      ms_pen_arrowhead (pen, x + dx, y + dy, dx, dy, 1.1 * radius, 0x8a6400);
    }
}

/* Sizes are coarse, since each is a font of its own. */
static MsFont *
get_font (Painter *self, double size, gboolean bold)
{
  return ms_fonts_get (self->pen->fonts, size < 16 ? floor (size + 0.2) : exp2 (floor (4 * log2 (size)) / 4),
                       bold);
}

/* Zoomed out, a box reads only its name, as large as fits. */
static void
paint_title (Painter *self, guint32 box, MsRect rect, MsColor color)
{
  const MsGraphNode *node = &self->diagram->graph->nodes[ms_diagram_get_node (self->diagram, box)];
  gboolean is_single = ms_buckets_size (&self->diagram->members, box) == 1,
           in_full = self->scale >= FULL_TEXT_FROM;
  double size = in_full ? MS_DIAGRAM_TEXT * self->scale : MIN (MS_DIAGRAM_HEADER * self->scale * 0.8, 10),
         room = rect.width - 4, middle = rect.y + rect.height / 2;
  double badge = in_full && is_single ? 13 * self->scale : 0,
         badges = badge * __builtin_popcount (node->badges);

  if (size < 6.8)
    return;
  ms_diagram_append_text (self->diagram, box, in_full, g_string_truncate (self->text, 0));

  MsFont *font = get_font (self, size, !is_single && in_full);
  double width = ms_font_measure (font, self->text->str, room - badges),
         x = rect.x + 2 + MAX (room - badges - width, 0) / 2;

  for (MsBadges bit = MS_BADGE_EARLY_PRODUCER; bit <= MS_BADGE_EARLY_ELIGIBLE && badge > 0; bit <<= 1)
    if (node->badges & bit)
      {
        ms_graph_paint_badge (self->pen, bit, x + 0.4 * badge, middle, 0.4 * badge);
        x += badge;
      }
  ms_pen_text (self->pen, font, x, middle, self->text->str, room - badges, color);
}

static MsColor
dim_if (const Painter *self, gboolean dimmed, MsColor color)
{
  return dimmed ? ms_color_mix (color, self->background, 175) : color;
}

static void
paint_port (Painter *self, const MsPort *port, MsRect rect, gboolean dimmed)
{
  static const MsColor fills[] = {
    [MS_PORT_INPUT] = 0xeaf2ff, [MS_PORT_OTHER] = 0xededed, [MS_PORT_OUTPUT] = 0xfff2e5
  };
  double y = rect.y + (3 + MS_DIAGRAM_LINE / 2) * self->scale;

  ms_pen_fill (self->pen, (MsRect){ rect.x + 1, rect.y + 1, rect.width - 1, rect.height - 1 },
               dim_if (self, dimmed, fills[port->side]));
  if (self->scale < FULL_TEXT_FROM)
    return;

  g_auto (GStrv) lines = g_strsplit (port->text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    ms_pen_text (self->pen, get_font (self, MS_DIAGRAM_PORT_TEXT * self->scale, i == 0),
                 rect.x + 8 * self->scale, y + i * MS_DIAGRAM_LINE * self->scale, lines[i],
                 rect.width - 10 * self->scale,
                 dim_if (self, dimmed, port->side == MS_PORT_OTHER || i > 0 ? 0x55555c : INK_COLOR));
}

/* Returns where the header is. */
static MsRect
paint_ports (Painter *self, guint32 box, const GArray *ports, MsRect rect, MsColor border, gboolean dimmed)
{
  g_autofree MsBounds *cells = ms_diagram_arrange_ports (self->diagram, box, ports, &(MsPoint){ 0 });
  MsRect cell = rect;

  ms_pen_fill (self->pen, (MsRect){ rect.x, rect.y, rect.width + 1, rect.height + 1 }, border);
  for (guint i = 0; i <= ports->len; i++)
    {
      cell = (MsRect){ rect.x + cells[i].left * self->scale, rect.y + cells[i].top * self->scale,
                       (cells[i].right - cells[i].left) * self->scale,
                       (cells[i].bottom - cells[i].top) * self->scale };
      if (i < ports->len)
        paint_port (self, &g_array_index (ports, MsPort, i), cell, dimmed);
    }
  return cell;
}

static void
paint_box (Painter *self, guint32 box, MsRect rect)
{
  const MsGraphNode *node = &self->diagram->graph->nodes[ms_diagram_get_node (self->diagram, box)];
  gboolean dimmed = self->scene->lit != NULL && !self->scene->lit[box],
           is_single = ms_buckets_size (&self->diagram->members, box) == 1;
  MsColor color = ms_graph_scene_get_color (self->scene, box), fill = dim_if (self, dimmed, color);

  if (self->scale < OUTLINES_FROM)
    {
      ms_pen_fill (self->pen, (MsRect){ rect.x, rect.y, MAX (rect.width, 1), MAX (rect.height, 1) },
                   dim_if (self, dimmed, ms_color_mix (color, 0, self->pen->theme->dark ? 0 : 28)));
      return;
    }

  MsOutline outline = self->diagram->graph->styles[node->style].outline;
  MsColor border = dim_if (self, dimmed, node->blocks > 1 ? SPMD_COLOR : ms_color_mix (color, 0, 90));
  g_autoptr (GArray) ports = self->diagram->options.ports && self->scale >= PORTS_FROM
                                 ? ms_diagram_list_ports (self->diagram, box)
                                 : NULL;
  double depth = MAX (3 * self->scale, 1.5);

  if (!is_single)
    ms_graph_paint_outline (self->pen, (MsRect){ rect.x + depth, rect.y + depth, rect.width, rect.height },
                            outline, fill, border, 1);
  if (ports != NULL && ports->len > 0)
    {
      rect = paint_ports (self, box, ports, rect, border, dimmed);
      ms_pen_fill (self->pen, (MsRect){ rect.x + 1, rect.y + 1, rect.width - 1, rect.height - 1 }, fill);
    }
  else
    ms_graph_paint_outline (self->pen, rect, outline, fill, border,
                            node->blocks > 1 && self->scale >= FULL_TEXT_FROM ? 2 : 1);
  paint_title (self, box, rect, dimmed ? self->pen->theme->dim_text : ms_color_for_text (color));
  if (node->blocks > 1 && is_single && self->scale >= FULL_TEXT_FROM)
    {
      g_string_printf (self->text, "x%u", node->blocks);
      ms_pen_text (self->pen, get_font (self, MS_DIAGRAM_PORT_TEXT * self->scale, TRUE),
                   rect.x + rect.width + 2, rect.y + rect.height / 2 - 10 * self->scale, self->text->str,
                   INFINITY, dim_if (self, dimmed, self->pen->theme->dark ? 0xff7b72 : SPMD_COLOR));
    }
}

double
ms_graph_paint (const MsGraphScene *scene, MsPen *pen)
{
  g_autoptr (GArray) line = ms_array_new (MsPixel);
  g_autoptr (GArray) found = ms_array_new (guint32);
  g_autoptr (GString) text = g_string_new (NULL);
  Painter self = {
    scene, scene->diagram, pen, scene->viewport.scale_x, ms_graph_get_background (pen->theme), line, text
  };
  const MsSpatialIndex *index = &scene->diagram->boxes;

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, self.background);

  double share = paint_arrows (&self);

  /* What is lit goes on top, so that it is not lost where boxes share pixels. */
  ms_graph_scene_find (scene, index,
                       ms_rect_grow ((MsRect){ 0, 0, pen->width, pen->height }, 40 * self.scale),
                       scene->lit != NULL ? 0 : 3, found);
  for (int lit = scene->lit == NULL; lit < 2; lit++)
    for (guint i = 0; i < found->len; i++)
      {
        guint32 position = g_array_index (found, guint32, i), box = index->items[position];

        if (scene->lit == NULL || scene->lit[box] == lit)
          paint_box (&self, box, ms_graph_scene_get_rect (scene, index->bounds[position]));
      }
  return share;
}
