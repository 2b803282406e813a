#include "model/export/ms-graph-write.h"
#include "model/export/ms-html.h"
#include "model/export/ms-put.h"

#define MAX_LISTED 200

static void
put_point (GString *out, const char *before, double x, double y)
{
  ms_put_pixels (out, before, x);
  ms_put_pixels (out, " ", y);
}

static void
put_arrow (const MsDiagram *diagram, guint32 arrow, GString *out)
{
  const MsLayout *layout = diagram->layout;
  gboolean vertical = ms_flow_is_vertical (diagram->options.flow);

  ms_put_uint (out, "<path data-ends=\"b", diagram->links.edges[arrow].from);
  ms_put_uint (out, " b", diagram->links.edges[arrow].to);
  ms_put (out, diagram->on_cycle != NULL && diagram->on_cycle[arrow] ? "\" class=\"cycle" : "");
  ms_put (out, diagram->wires != NULL && diagram->wires[arrow].dashed ? "\" stroke-dasharray=\"4 3\" d=\""
                                                                      : "\" d=\"");
  for (guint32 i = layout->routes[arrow]; i < layout->routes[arrow + 1]; i++)
    {
      gboolean is_first = i == layout->routes[arrow];
      MsPoint to = layout->points[i], from = layout->points[i - !is_first];
      float dx = vertical ? 0 : 0.4f * (to.x - from.x), dy = vertical ? 0.4f * (to.y - from.y) : 0;

      if (!is_first && layout->is_smooth)
        {
          put_point (out, "C", from.x + dx, from.y + dy);
          put_point (out, " ", to.x - dx, to.y - dy);
        }
      put_point (out, is_first ? "M" : " ", to.x, to.y);
    }
  ms_put (out, "\"/>\n");
}

static void
put_shape (GString *out, MsOutline outline, MsBounds at, MsColor fill)
{
  double x = (at.left + at.right) / 2, y = (at.top + at.bottom) / 2;

  if (outline == MS_OUTLINE_DIAMOND)
    {
      put_point (out, "<polygon points=\"", at.left, y);
      put_point (out, " ", x, at.top);
      put_point (out, " ", at.right, y);
      put_point (out, " ", x, at.bottom);
    }
  else
    {
      ms_put_pixels (out, "<rect x=\"", at.left);
      ms_put_pixels (out, "\" y=\"", at.top);
      ms_put_pixels (out, "\" width=\"", at.right - at.left);
      ms_put_pixels (out, "\" height=\"", at.bottom - at.top);
      ms_put (out, outline == MS_OUTLINE_ELLIPSE ? "\" rx=\"9999\" ry=\"9999"
                   : outline == MS_OUTLINE_NOTE  ? "\" stroke-dasharray=\"4 3"
                                                 : "\" rx=\"4");
    }
  ms_put_color (out, "\" fill=\"", fill);
  ms_put (out, "\"/>");
}

static void
put_text (GString *out, const char *attributes, double x, double y, const char *text)
{
  ms_put_pixels (ms_put (out, attributes), " x=\"", x);
  ms_put_pixels (out, "\" y=\"", y);
  ms_put_markup (out, "\">", text);
  ms_put (out, "</text>");
}

/* Returns the place of the header. */
static MsBounds
put_ports (const MsDiagram *diagram, guint32 box, const GArray *ports, GString *out)
{
  static const MsColor fills[] = {
    [MS_PORT_INPUT] = 0xeaf2ff, [MS_PORT_OTHER] = 0xeeeeee, [MS_PORT_OUTPUT] = 0xfff2e5
  };
  MsBounds whole = ms_diagram_get_bounds (diagram, box), cell = whole;
  g_autofree MsBounds *cells = ms_diagram_arrange_ports (diagram, box, ports, &(MsPoint){ 0 });

  for (guint i = 0; i <= ports->len; i++)
    {
      cell = (MsBounds){ whole.left + cells[i].left, whole.top + cells[i].top, whole.left + cells[i].right,
                         whole.top + cells[i].bottom };
      if (i == ports->len)
        break;

      g_auto (GStrv) lines = g_strsplit (g_array_index (ports, MsPort, i).text, "\n", 0);

      put_shape (out, MS_OUTLINE_BOX, cell, fills[g_array_index (ports, MsPort, i).side]);
      for (int line = 0; lines[line] != NULL; line++)
        put_text (out, "<text font-size=\"10\"", cell.left + 5, cell.top + (line + 0.8) * MS_DIAGRAM_LINE,
                  lines[line]);
    }
  return cell;
}

static void
put_box (const MsDiagram *diagram, guint32 box, GString *out)
{
  const MsGraphNode *node = &diagram->graph->nodes[ms_diagram_get_node (diagram, box)];
  const MsNodeStyle *style = &diagram->graph->styles[node->style];
  g_autoptr (GArray) ports = ms_diagram_list_ports (diagram, box);
  g_autoptr (GString) text = g_string_new (node->badges & MS_BADGE_EARLY_PRODUCER ? "🔥" : "");

  ms_put_uint (out, "<g id=\"b", box);
  ms_put (out, node->blocks > 1 ? "\" stroke=\"#c62828\" data-nodes=\"" : "\" stroke=\"#666\" data-nodes=\"");
  MS_BUCKET_FOREACH (member, &diagram->members, box)
    ms_put_uint (out, " ", member);
  ms_put (out, "\">");

  MsBounds at = ports->len > 0 ? put_ports (diagram, box, ports, out) : ms_diagram_get_bounds (diagram, box);

  put_shape (out, ports->len > 0 ? MS_OUTLINE_BOX : style->outline, at, style->color);
  ms_diagram_append_text (diagram, box, TRUE,
                          ms_put (text, node->badges & MS_BADGE_EARLY_ELIGIBLE ? "⭐" : ""));
  put_text (out, "<text text-anchor=\"middle\"", (at.left + at.right) / 2, (at.top + at.bottom) / 2,
            text->str);
  if (node->blocks > 1)
    {
      ms_put_uint (g_string_truncate (text, 0), "x", node->blocks);
      put_text (out, "<text", at.right + 3, at.top + 3, text->str);
    }
  ms_put (out, "</g>\n");
}

static void
put_header (const MsDiagram *diagram, guint32 n_arrows, GString *out)
{
  g_autofree char *counts = g_strdup_printf (_ ("Nodes: %u · Edges: %u"), diagram->links.n_nodes, n_arrows);

  guint32 used = 0;

  for (guint32 box = 0; box < diagram->links.n_nodes; box++)
    used |= 1u << diagram->graph->nodes[ms_diagram_get_node (diagram, box)].style;
  ms_put_markup (out, "<header><b>", diagram->run->name);
  ms_put_markup (out, "</b><input id=\"search\" type=\"search\" placeholder=\"", _ ("Search"));
  ms_put_markup (out, "\"><span id=\"matched\"></span>", counts);
  for (guint i = 0; i < diagram->graph->n_styles; i++)
    {
      if (!(used & 1u << i))
        continue;
      ms_put_color (out, "<span><i style=\"background:", diagram->graph->styles[i].color);
      ms_put_markup (out, "\"></i>", _ (diagram->graph->styles[i].title));
      ms_put (out, "</span>");
    }
  ms_put_markup (out, "<small>", _ ("Drag pans · Ctrl+wheel zooms · F fits · R is actual size"));
  ms_put (out, "</small></header>\n<aside id=\"details\"></aside>\n");
}

void
ms_diagram_write_html (const MsDiagram *diagram, const guint8 *dropped, MsOutput *out)
{
  guint32 n_arrows = 0;

  ms_html_begin (out->text, diagram->run->name, "graph");
  ms_put (out->text, "<svg font-size=\"12\" dominant-baseline=\"central\"><marker id=\"head\" viewBox=\"0 0 "
                     "8 8\" refX=\"8\" refY=\"4\" markerWidth=\"8\" markerHeight=\"8\" "
                     "markerUnits=\"userSpaceOnUse\" orient=\"auto\"><path d=\"M0 1 8 4 0 7z\" "
                     "fill=\"#888\"/></marker>\n<g id=\"world\"><g id=\"arrows\">\n");
  for (guint32 arrow = 0; arrow < diagram->links.n_edges && ms_output_drain (out); arrow++)
    if (!ms_diagram_is_dropped (diagram, arrow, dropped))
      {
        put_arrow (diagram, arrow, out->text);
        n_arrows++;
      }
  ms_put (out->text, "</g><g id=\"boxes\">\n");
  for (guint32 box = 0; box < diagram->links.n_nodes && ms_output_drain (out); box++)
    put_box (diagram, box, out->text);
  put_header (diagram, n_arrows, ms_put (out->text, "</g></g></svg>\n"));
  for (guint32 box = 0; box < diagram->links.n_nodes && ms_output_drain (out); box++)
    {
      g_autoptr (MsReport) report = diagram->run->format->describe (
          diagram->run, ms_ref (MS_REF_NODE, ms_diagram_get_node (diagram, box)));

      ms_put_uint (out->text, "<template id=\"about-b", box);
      ms_put_markup (out->text, "\"><h2>", report->title);
      ms_put_markup (out->text, "</h2><p>", report->subtitle != NULL ? report->subtitle : "");
      ms_put (out->text, "</p>");
      ms_html_put_report (report, MAX_LISTED, out);
      ms_put (out->text, "</template>\n");
    }
  ms_put_asset (out->text, "<script>\n", "graph.js");
  ms_put (out->text, "</script>\n");
}
