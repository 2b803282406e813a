#include "widgets/paint/ms-plot-painter.h"

#include <math.h>

#define TEXT_SIZE 0.75
#define LINE 16

typedef struct
{
  double from, until, width;
  gboolean is_logarithmic;
} Axis;

static Axis
get_axis (const MsPlot *plot, double width)
{
  Axis axis = { g_array_index (plot->bins, MsPlotBin, 0).from,
                g_array_index (plot->bins, MsPlotBin, plot->bins->len - 1).until, width,
                plot->is_logarithmic };

  for (guint i = 0; i < plot->marks->len && plot->is_continuous; i++)
    axis.until = MAX (axis.until, 1.3 * g_array_index (plot->marks, MsPlotMark, i).x);
  return axis;
}

static double
get_x (Axis axis, double value)
{
  if (axis.until <= axis.from)
    return value <= axis.from ? 0 : axis.width;
  return axis.width
         * (axis.is_logarithmic ? log (value / axis.from) / log (axis.until / axis.from)
                                : (value - axis.from) / (axis.until - axis.from));
}

const MsPlotBin *
ms_plot_pick (const MsPlot *plot, double x, double width)
{
  for (guint i = 0; i < plot->bins->len; i++)
    if (x <= get_x (get_axis (plot, width), g_array_index (plot->bins, MsPlotBin, i).until))
      return &g_array_index (plot->bins, MsPlotBin, i);
  return NULL;
}

/* @anchor is the share of the text that lies to the left of @x. Returns its right end. */
static double
paint_words (MsPen *pen, double x, double y, double anchor, const char *text)
{
  MsFont *font = ms_pen_get_font (pen, TEXT_SIZE, FALSE);
  double width = ms_font_measure (font, text, pen->width);

  x = MAX (MIN (x - anchor * width, pen->width - width), 0);
  return x + ms_pen_text (pen, font, x, y, text, pen->width, pen->theme->dim_text);
}

static void
paint_number (MsPen *pen, double x, double y, double anchor, double value, MsUnit unit)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_value_append_with_unit (text, ms_real (unit == MS_UNIT_NUMBER ? round (value) : value), unit);
  paint_words (pen, x, y, anchor, text->str);
}

static void
paint_bins (const MsPlot *plot, Axis axis, double most, MsRect area, MsPen *pen)
{
  double bottom = area.y + area.height, done = -1, tallest = 0;

  for (guint i = 0; i < plot->bins->len; i++)
    {
      const MsPlotBin *bin = &g_array_index (plot->bins, MsPlotBin, i);
      double left = MAX (round (get_x (axis, bin->from)), done),
             right = plot->is_continuous && i + 1 == plot->bins->len ? axis.width
                                                                     : round (get_x (axis, bin->until));

      /* Of the bins that share a pixel, the tallest shows. */
      tallest = MAX (tallest, bin->value);
      if (right <= left && axis.until > axis.from)
        continue;

      double height = tallest > 0 ? MAX (area.height * tallest / most, 2) : 0;

      tallest = 0;
      right = axis.until > axis.from ? right : axis.width;
      ms_pen_tint (pen, (MsRect){ left, bottom - height, right - left - !plot->is_continuous, height },
                   plot->is_continuous ? pen->theme->chart : MS_COLOR_COMPUTE, plot->is_continuous ? 0.5 : 1);
      if (plot->is_continuous)
        ms_pen_fill (pen, (MsRect){ left, bottom - height, right - left, 2 }, MS_COLOR_COMPUTE);
      done = right;
    }
}

void
ms_plot_paint (const MsPlot *plot, MsPen *pen)
{
  MsRect area = { 0, LINE, pen->width, pen->height - 2 * LINE };
  double most = 0, taken = 44;

  if (plot->bins->len == 0)
    return;

  Axis axis = get_axis (plot, area.width);

  for (guint i = 0; i < plot->bins->len; i++)
    most = MAX (most, g_array_index (plot->bins, MsPlotBin, i).value);
  paint_bins (plot, axis, most, area, pen);
  ms_pen_tint (pen, (MsRect){ 0, area.y + area.height, area.width, 1 }, pen->theme->dim_text, 0.5);
  paint_number (pen, 0, LINE / 2.0 - 1, 0, most, plot->y_unit);
  paint_number (pen, 0, pen->height - LINE / 2.0 + 1, 0, axis.from, plot->x_unit);
  paint_number (pen, area.width, pen->height - LINE / 2.0 + 1, 1, axis.until, plot->x_unit);
  paint_words (pen, area.width / 2, pen->height - LINE / 2.0 + 1, 0.5, plot->x_title);
  for (guint i = 0; i < plot->marks->len; i++)
    {
      const MsPlotMark *mark = &g_array_index (plot->marks, MsPlotMark, i);
      double x = MIN (get_x (axis, MAX (mark->x, axis.from)), area.width - 1);

      ms_pen_tint (pen, (MsRect){ x, area.y - 2, 1, area.height + 2 }, pen->theme->text, 0.6);
      if (x - 8 > taken)
        taken = paint_words (pen, x, LINE / 2.0 - 1, 0.5, mark->label);
    }
}
