/* What a diagram's boxes read, and how large that makes them. */

#include "model/core/ms-text.h"
#include "model/layout/ms-diagram.h"

#include <math.h>

/* Of the text's size. */
#define CHARACTER_WIDTH 0.56

#define MAX_CHARACTERS 64
#define PADDING 10
#define BADGE_WIDTH 13

void
ms_diagram_append_text (const MsDiagram *self, guint32 box, gboolean in_full, GString *out)
{
  guint32 node = ms_diagram_get_node (self, box), count = ms_buckets_size (&self->members, box);

  if (count == 1 && in_full)
    {
      ms_run_append_label (self->run, ms_ref (MS_REF_NODE, node), out);
      g_string_append (out, " · ");
    }
  ms_run_append_label (self->run,
                       ms_ref (count > 1 ? MS_REF_FAMILY : MS_REF_NAME, self->graph->nodes[node].name), out);
  if (count > 1)
    ms_append_uint (g_string_append (out, " × "), count);
  else if (in_full)
    {
      ms_append_uint (g_string_append (out, " ↓"), ms_buckets_size (&self->graph->links->in, node));
      ms_append_uint (g_string_append (out, " ↑"), ms_buckets_size (&self->graph->links->out, node));
    }
}

GArray *
ms_diagram_list_ports (const MsDiagram *self, guint32 box)
{
  GArray *ports = ms_ports_new ();

  if (self->options.ports && ms_buckets_size (&self->members, box) == 1)
    self->run->format->list_ports (self->run, ms_diagram_get_node (self, box), ports);
  return ports;
}

/* Returns the width of the longest line, and the number of lines. Characters from U+3000 on count double. */
static MsPoint
measure (const char *text, double size)
{
  guint columns = 0, widest = 0, n_lines = 1;

  for (const guchar *at = (const guchar *) text; *at != '\0'; at++)
    {
      columns = *at == '\n' ? 0 : columns + ((*at & 0xc0) != 0x80) + (*at >= 0xe3);
      widest = MAX (widest, columns);
      n_lines += *at == '\n';
    }
  return (MsPoint){ (float) ceil (MIN (widest, MAX_CHARACTERS) * size * CHARACTER_WIDTH) + 2 * PADDING,
                    (float) n_lines };
}

static MsPoint
measure_header (const MsDiagram *self, guint32 box, gboolean is_plain)
{
  static const MsPoint growth[] = { [MS_OUTLINE_BOX] = { 1, 1 },
                                    [MS_OUTLINE_ELLIPSE] = { 1.08f, 1.15f },
                                    [MS_OUTLINE_DIAMOND] = { 1.35f, 1.7f },
                                    [MS_OUTLINE_NOTE] = { 1, 1 } };
  const MsGraphNode *node = &self->graph->nodes[ms_diagram_get_node (self, box)];
  MsPoint scale = growth[is_plain ? MS_OUTLINE_BOX : self->graph->styles[node->style].outline];
  g_autoptr (GString) text = g_string_sized_new (100);

  ms_diagram_append_text (self, box, TRUE, text);
  return (MsPoint){ roundf (scale.x
                            * (measure (text->str, MS_DIAGRAM_TEXT).x
                               + BADGE_WIDTH * (float) __builtin_popcount (node->badges))),
                    roundf (scale.y * MS_DIAGRAM_HEADER) };
}

/* Cells lie across the flow, so that each has a side for its arrows: in one column, or in a row above the
 * header and one below. */
MsBounds *
ms_diagram_arrange_ports (const MsDiagram *self, guint32 box, const GArray *ports, MsPoint *size)
{
  MsBounds *cells = g_new (MsBounds, ports->len + 1);
  MsPoint header = measure_header (self, box, ports->len > 0), sides[2] = { { 0, 0 }, { 0, 0 } };
  gboolean in_rows = ms_flow_is_vertical (self->options.flow);
  int upper = self->options.flow == MS_FLOW_UP;

  for (guint i = 0; i < ports->len; i++)
    {
      MsPoint text = measure (g_array_index (ports, MsPort, i).text, MS_DIAGRAM_PORT_TEXT),
              *side = &sides[g_array_index (ports, MsPort, i).side == MS_PORT_OUTPUT];
      float height = text.y * MS_DIAGRAM_LINE + 6;

      cells[i] = in_rows ? (MsBounds){ side->x, 0, side->x + text.x, 0 }
                         : (MsBounds){ 0, side->y, 0, side->y + height };
      *side = in_rows ? (MsPoint){ side->x + text.x, MAX (side->y, height) }
                      : (MsPoint){ MAX (side->x, text.x), side->y + height };
    }
  *size = (MsPoint){ MAX (header.x, MAX (sides[0].x, sides[1].x)), sides[0].y + header.y + sides[1].y };
  cells[ports->len] = (MsBounds){ 0, sides[upper].y, size->x, sides[upper].y + header.y };
  for (guint i = 0; i < ports->len; i++)
    {
      int side = g_array_index (ports, MsPort, i).side == MS_PORT_OUTPUT;
      float top = side == upper ? 0 : cells[ports->len].bottom, stretch = size->x / sides[side].x;

      cells[i] =
          in_rows ? (MsBounds){ cells[i].left * stretch, top, cells[i].right * stretch, top + sides[side].y }
                  : (MsBounds){ 0, top + cells[i].top, size->x, top + cells[i].bottom };
    }
  return cells;
}
