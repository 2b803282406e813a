#include "widgets/paint/ms-rows-painter.h"

#define LINE 18
#define BAR 10
#define GAP 8
#define MAX_ROWS 64

static guint
count_rows (const MsPlot *plot)
{
  return MIN (plot->rows->len, MAX_ROWS);
}

int
ms_rows_get_height (const MsPlot *plot)
{
  return (int) (count_rows (plot) + 1) * LINE;
}

const MsPlotRow *
ms_rows_pick (const MsPlot *plot, double y)
{
  return y >= LINE && y < ms_rows_get_height (plot)
             ? &g_array_index (plot->rows, MsPlotRow, (guint) y / LINE - 1)
             : NULL;
}

/* The figure beside a row: a stack's whole, or a range's middle. */
static const char *
format_value (const MsPlot *plot, const MsPlotRow *row, GString *text)
{
  ms_value_append_with_unit (g_string_truncate (text, 0),
                             ms_real (plot->part_titles[0] != NULL ? row->until - row->from : row->middle),
                             plot->x_unit);
  return text->str;
}

/* Returns the left end of the text. */
static double
paint_leftwards (MsPen *pen, MsFont *font, double right, double y, const char *text)
{
  double left = right - ms_font_measure (font, text, pen->width);

  ms_pen_text (pen, font, left, y, text, pen->width, pen->theme->dim_text);
  return left;
}

static void
paint_heading (const MsPlot *plot, MsPen *pen, MsFont *font)
{
  double x = pen->width;

  for (int part = 1; part >= 0 && plot->part_titles[0] != NULL; part--)
    {
      x = paint_leftwards (pen, font, x, LINE / 2.0, plot->part_titles[part]) - BAR - GAP / 2.0;
      ms_pen_fill (pen, (MsRect){ x, (LINE - BAR) / 2.0, BAR, BAR },
                   part == 0 ? MS_COLOR_COMPUTE : MS_COLOR_CORE_WAIT);
      x -= GAP;
    }
  ms_pen_text (pen, ms_pen_get_font (pen, MS_SMALL_TEXT, TRUE), 0, LINE / 2.0, plot->x_title, x,
               pen->theme->text);
}

/* @track is where zero to @most lie. */
static void
paint_bar (const MsPlot *plot, const MsPlotRow *row, MsRect track, double most, MsPen *pen)
{
  double scale = most > 0 ? track.width / most : 0, from = track.x + row->from * scale,
         middle = track.x + row->middle * scale, until = track.x + row->until * scale;

  ms_pen_tint (pen, (MsRect){ track.x, track.y + BAR / 2.0, track.width, 1 }, pen->theme->dim_text, 0.2);
  if (plot->part_titles[0] != NULL)
    {
      ms_pen_fill (pen, (MsRect){ from, track.y, MAX (until - from, 1), BAR },
                   until - middle > middle - from ? MS_COLOR_CORE_WAIT : MS_COLOR_COMPUTE);
      ms_pen_fill (pen, (MsRect){ from, track.y, middle - from, BAR }, MS_COLOR_COMPUTE);
      ms_pen_fill (pen, (MsRect){ middle, track.y, until - middle, BAR }, MS_COLOR_CORE_WAIT);
      return;
    }
  ms_pen_tint (pen, (MsRect){ from, track.y + 1, until - from, BAR - 2 }, MS_COLOR_COMPUTE, 0.7);
  ms_pen_fill (pen, (MsRect){ middle - 1, track.y - 1, 2, BAR + 2 }, pen->theme->text);
}

void
ms_rows_paint (const MsPlot *plot, MsPen *pen)
{
  const MsPlotRow *rows = (const MsPlotRow *) plot->rows->data;
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE);
  g_autoptr (GString) text = g_string_new (NULL);
  double labels = 0, values = 0, most = 0;

  for (guint i = 0; i < count_rows (plot); i++)
    {
      labels = MAX (labels, ms_font_measure (font, rows[i].label, pen->width));
      values = MAX (values, ms_font_measure (font, format_value (plot, &rows[i], text), pen->width));
      most = MAX (most, rows[i].until);
    }
  labels = MIN (labels + 1, 0.4 * pen->width);
  paint_heading (plot, pen, font);
  for (guint i = 0; i < count_rows (plot); i++)
    {
      double y = (i + 1.5) * LINE;

      ms_pen_text (pen, font, 0, y, rows[i].label, labels, pen->theme->text);
      paint_bar (
          plot, &rows[i],
          (MsRect){ labels + GAP, y - BAR / 2.0, MAX (pen->width - labels - values - 2 * GAP, 1), BAR }, most,
          pen);
      paint_leftwards (pen, font, pen->width, y, format_value (plot, &rows[i], text));
    }
}
