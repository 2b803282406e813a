#include "model/export/ms-put.h"
#include "model/export/ms-stacks-write.h"

#include <math.h>

#define CHARACTER_WIDTH (0.59 * 12)
#define FOOTER 34

static void
put_count (GString *out, double count)
{
  gsize start = out->len;

  ms_put_pixels (out, "", count);
  for (gssize at = (gssize) (start + strspn (out->str + start, "0123456789")) - 3; at > (gssize) start;
       at -= 3)
    g_string_insert_c (out, at, ',');
}

static void
put_percent (GString *out, const char *before, double percent)
{
  gint64 hundredths = (gint64) MIN (round (fabs (percent) * 100), 1e18);

  ms_put_int (out, before, hundredths / 100);
  ms_put_int (out, hundredths % 100 < 10 ? ".0" : ".", hundredths % 100);
  ms_put (out, "%");
}

/* Cuts @name to fit, as the script does. */
static void
put_label (GString *out, GString *name, double width)
{
  glong room = (glong) (width / CHARACTER_WIDTH);

  if (room < 3)
    return;
  if (g_utf8_strlen (name->str, -1) > room)
    ms_put (g_string_truncate (name, (gsize) (g_utf8_offset_to_pointer (name->str, room - 2) - name->str)),
            "..");
  ms_put_markup (out, "", name->str);
}

/* The script reads the exact extent from data-x and data-w, and the name's length in the title from
 * data-tail. */
static void
put_frame (const MsFlame *flame,
           const MsFlameSvgOptions *options,
           guint32 node,
           double y,
           GString *name,
           GString *out)
{
  const MsCallTree *tree = flame->layout->tree;
  double whole = tree->total[MS_CALL_ROOT], scale = (options->width - 2 * MS_FLAME_SVG_MARGIN) / whole;
  double x = MS_FLAME_SVG_MARGIN + flame->layout->left[node] * scale, width = tree->total[node] * scale;
  MsColor color = ms_flame_get_color (flame, node, options->negated);

  ms_flame_append_name (flame, node, g_string_truncate (name, 0));
  ms_put_real (out, "<g data-x=\"", flame->layout->left[node]);
  ms_put_real (out, "\" data-w=\"", tree->total[node]);
  ms_put_markup (out, "\" data-name=\"", name->str);
  ms_put_markup (out, "\"><title>", name->str);
  put_count (ms_put (out, " ("), tree->total[node]);
  ms_put_markup (out, " ",
                 options->count_name != NULL ? options->count_name : ms_weight_unit_get_id (tree->unit));
  put_percent (out, ", ", ms_percent (tree->total[node], whole));
  if (tree->baseline_self != NULL)
    {
      double change = (tree->self[node] - tree->baseline_self[node]) * (options->negated ? -1 : 1);

      put_percent (out, change > 0 ? "; +" : change < 0 ? "; -" : "; ", ms_percent (change, whole));
    }
  ms_put_pixels (out, ")</title><rect x=\"", x);
  ms_put_pixels (out, "\" y=\"", y);
  ms_put_pixels (out, "\" width=\"", width);
  ms_put_pixels (out, "\" height=\"", options->frame_height - 1);
  ms_put_color (out, "\" rx=\"2\" fill=\"", color);
  ms_put_pixels (out, "\"/><text x=\"", x + 3);
  ms_put_pixels (out, "\" y=\"", y + options->frame_height / 2 + 3.5);
  ms_put_color (out, "\" fill=\"", ms_color_for_text (color));
  put_label (ms_put (out, "\">"), name, width);
  ms_put (out, "</text></g>\n");
}

static void
put_words (GString *out, const char *attributes, double x, double y, const char *text)
{
  ms_put_pixels (ms_put (ms_put (out, "<text "), attributes), " x=\"", x);
  ms_put_pixels (out, "\" y=\"", y);
  ms_put_markup (out, "\">", text);
  ms_put (out, "</text>\n");
}

void
ms_flame_write_svg (const MsFlame *flame, const MsFlameSvgOptions *options, MsOutput *out)
{
  const MsFlameLayout *layout = flame->layout;
  const double *total = layout->tree->total;
  double least = options->least_width * total[MS_CALL_ROOT] / (options->width - 2 * MS_FLAME_SVG_MARGIN),
         right = options->width - MS_FLAME_SVG_MARGIN;
  g_autoptr (GString) name = g_string_new (NULL);
  guint32 n_rows = 1;

  for (guint32 node = 1; node < layout->tree->n_nodes; node++)
    if (total[node] > 0 && total[node] >= least)
      n_rows = MAX (n_rows, layout->tree->depth[node] + 1);

  double top = options->subtitle != NULL ? 60 : 40, height = top + n_rows * options->frame_height + FOOTER;

  ms_put_pixels (
      out->text,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"",
      options->width);
  ms_put_pixels (out->text, "\" height=\"", height);
  ms_put_pixels (out->text, "\" viewBox=\"0 0 ", options->width);
  ms_put_pixels (out->text, " ", height);
  ms_put (out->text, "\" font-family=\"Verdana, sans-serif\" font-size=\"12\">\n"
                     "<style>#frames g, .control { cursor: pointer } .control { fill: #1c71d8 } #frames "
                     "g:hover rect { stroke: #000 } "
                     ".faded { opacity: .5 } .match rect { fill: #e600e6 } .match text { fill: #fff "
                     "}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
  put_words (out->text, "font-size=\"17\" text-anchor=\"middle\"", options->width / 2, 24, options->title);
  if (options->subtitle != NULL)
    put_words (out->text, "fill=\"#777\" text-anchor=\"middle\"", options->width / 2, 46, options->subtitle);
  put_words (out->text, "id=\"reset\" class=\"control\" display=\"none\"", MS_FLAME_SVG_MARGIN, 24,
             "Reset Zoom");
  put_words (out->text, "id=\"search\" class=\"control\" display=\"none\" text-anchor=\"end\"", right, 24,
             "Search");
  put_words (out->text, "id=\"status\"", MS_FLAME_SVG_MARGIN, height - 13, "");
  put_words (out->text, "id=\"matched\" text-anchor=\"end\"", right, height - 13, "");
  ms_put (out->text, "<g id=\"frames\">\n");
  for (guint32 depth = 0; depth < MIN (n_rows, layout->n_rows) && total[MS_CALL_ROOT] > 0; depth++)
    for (guint32 i = 0; i < layout->rows[depth].len && ms_output_drain (out); i++)
      if (depth == 0 || total[layout->rows[depth].node[i]] >= least)
        put_frame (flame, options, layout->rows[depth].node[i],
                   top + (options->root_at_top ? depth : n_rows - 1 - depth) * options->frame_height, name,
                   out->text);
  ms_put_asset (out->text, "</g>\n<script><![CDATA[\n", "flame.js");
  ms_put (out->text, "]]></script>\n</svg>\n");
}
