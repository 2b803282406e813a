#include "model/export/ms-graph-write.h"
#include "model/export/ms-put.h"

/* Graphviz reads entities in any label, and refuses a quoted string of over 16 KiB. */
#define MAX_LABEL 1500

static void
put_label (GString *out, const char *text)
{
  g_autoptr (GString) escaped = g_string_new (NULL);
  g_autofree char *head = g_strndup (text, MAX_LABEL);

  ms_put_markup (escaped, "", head);
  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\n", "\\n", 0);
  ms_put (ms_put (ms_put (out, "label=\""), escaped->str), "\"");
}

void
ms_diagram_write_dot (const MsDiagram *diagram, const guint8 *dropped, MsOutput *out)
{
  static const char *const shapes[] = { [MS_OUTLINE_BOX] = "box style=\"rounded,filled\"",
                                        [MS_OUTLINE_ELLIPSE] = "ellipse",
                                        [MS_OUTLINE_DIAMOND] = "diamond",
                                        [MS_OUTLINE_NOTE] = "note style=\"dashed,filled\"" };
  g_auto (GStrv) flows = g_strsplit (MS_FLOW_WORDS, "|", 0);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (out->text,
                          "digraph deps {\n  rankdir=%s;\n  node [style=filled fontname=\"sans-serif\"];\n  "
                          "edge [color=\"#888888\"];\n",
                          flows[diagram->options.flow]);
  for (guint32 box = 0; box < diagram->links.n_nodes && ms_output_drain (out); box++)
    {
      const MsGraphNode *node = &diagram->graph->nodes[ms_diagram_get_node (diagram, box)];
      g_autoptr (GArray) ports = ms_diagram_list_ports (diagram, box);

      ms_diagram_append_text (diagram, box, TRUE, g_string_truncate (text, 0));
      for (guint i = 0; i < ports->len; i++)
        ms_put (ms_put (text, "\n"), g_array_index (ports, MsPort, i).text);
      ms_put_uint (out->text, "  n", box);
      put_label (ms_put (out->text, " ["), text->str);
      ms_put_color (
          ms_put (ms_put (out->text, " shape="), shapes[diagram->graph->styles[node->style].outline]),
          " fillcolor=\"", diagram->graph->styles[node->style].color);
      if (node->blocks > 1)
        ms_put_uint (out->text, "\" color=\"#c62828\" xlabel=\"x", node->blocks);
      ms_put (out->text, "\"];\n");
    }
  for (guint32 arrow = 0; arrow < diagram->links.n_edges && ms_output_drain (out); arrow++)
    {
      if (ms_diagram_is_dropped (diagram, arrow, dropped))
        continue;
      ms_put_uint (out->text, "  n", diagram->links.edges[arrow].from);
      ms_put_uint (out->text, " -> n", diagram->links.edges[arrow].to);
      ms_put (out->text,
              diagram->wires != NULL && diagram->wires[arrow].dashed ? " [style=dashed];\n" : ";\n");
    }
  ms_put (out->text, "}\n");
}
