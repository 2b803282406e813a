#include "widgets/paint/ms-table-painter.h"

#include <math.h>

#define TEXT_SIZE 0.92
#define PADDING 10
#define SWATCH 16
#define SORT_MARK 12
#define ROWS_SAMPLED 100

/* In ems. */
#define SHARE_BAR 5
#define SHARE_TEXT 3.2
#define WIDEST_TEXT 40

static double
get_edge (const MsTableScene *self, guint column)
{
  return g_array_index (self->edges, double, column);
}

static double
measure_column (const MsTable *table, guint index, MsFonts *fonts)
{
  const MsColumn *column = &table->columns[index];
  double em = ms_fonts_get_em (fonts), most = WIDEST_TEXT * em, width = 0;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint64 i = 0, count = MIN (table->n_rows, 2 * ROWS_SAMPLED); i < count; i++)
    {
      guint32 row =
          (guint32) (i < ROWS_SAMPLED ? i
                                      : ROWS_SAMPLED
                                            + (i + 1 - ROWS_SAMPLED) * (table->n_rows - ROWS_SAMPLED)
                                                  / (count - ROWS_SAMPLED)
                                            - 1);

      ms_value_append (g_string_truncate (text, 0), ms_table_get_cell (table, row, index, scratch),
                       column->unit);
      width = MAX (width, ms_font_measure (ms_fonts_get (fonts, TEXT_SIZE * em, FALSE), text->str, most));
    }
  width += column->unit == MS_UNIT_NAME ? SWATCH : 0;
  width = column->unit == MS_UNIT_SHARE ? (SHARE_BAR + SHARE_TEXT) * em : MIN (width, most);
  ms_column_append_heading (g_string_truncate (text, 0), column);
  return ceil (MAX (width, ms_font_measure (ms_fonts_get (fonts, MS_SMALL_TEXT * em, TRUE), text->str, most)))
         + 2 * PADDING;
}

void
ms_table_scene_arrange (MsTableScene *self, const MsTable *table, MsFonts *fonts, double width)
{
  g_autofree double *widths = g_new0 (double, table->n_columns + 1);
  double em = ms_fonts_get_em (fonts), total = 0, x = 2;
  guint n_visible = 0, widest = 0;

  for (guint i = 0; i < table->n_columns; i++)
    {
      widths[i] = table->columns[i].title != NULL ? measure_column (table, i, fonts) : 0;
      total += widths[i];
      n_visible += widths[i] > 0;
      widest = !ms_unit_is_numeric (table->columns[i].unit) && widths[i] > widths[widest] ? i : widest;
    }

  /* Long text gives way before numbers go out of view. Spare room is shared, but columns stay within a
   * glance. */
  double spare = width - total - 2 * x, taken = spare < 0 && !ms_unit_is_numeric (table->columns[widest].unit)
                                                    ? CLAMP (widths[widest] - 14 * em, 0, -spare)
                                                    : 0;

  widths[widest] -= taken;
  spare = CLAMP (spare / MAX (n_visible, 1), 0, 5 * em);
  self->row_height = round (1.7 * em);
  g_array_set_size (self->edges, 0);
  for (guint i = 0; i <= table->n_columns; i++)
    {
      g_array_append_val (self->edges, x);
      x += widths[i] > 0 ? floor (widths[i] + spare) : 0;
    }
}

int
ms_table_scene_find_column (const MsTableScene *self, double x)
{
  for (guint i = 0; i + 1 < self->edges->len; i++)
    if (x + self->viewport.x >= get_edge (self, i) && x + self->viewport.x < get_edge (self, i + 1))
      return (int) i;
  return -1;
}

guint32
ms_table_scene_find_row (const MsTableScene *self, double y)
{
  double row = (y + self->viewport.y) / self->row_height - 1;

  return y >= self->row_height && row < self->table->n_rows ? (guint32) row : MS_NONE;
}

static MsRect
get_cell_rect (const MsTableScene *self, guint column, double y)
{
  return (MsRect){ get_edge (self, column) - self->viewport.x + PADDING, y,
                   get_edge (self, column + 1) - get_edge (self, column) - 2 * PADDING, self->row_height };
}

/* Returns where the text begins. */
static double
paint_text (MsPen *pen, MsFont *font, MsRect rect, const char *text, gboolean to_the_right, MsColor color)
{
  double x =
      rect.x + (to_the_right ? MAX (rect.width - ms_font_measure (font, text, rect.width), -PADDING) : 0);

  ms_pen_text (pen, font, x, rect.y + rect.height / 2, text, rect.x + rect.width - x + 1, color);
  return x;
}

/* Splits @bar among the columns that have colours. Returns FALSE if they add up to nothing. */
static gboolean
paint_parts (MsPen *pen, MsRect bar, const MsTable *table, guint32 row, GString *scratch)
{
  double whole = 0, length = bar.width;

  for (guint i = 0; i < table->n_columns; i++)
    whole += table->columns[i].color != 0 ? ms_value_to_real (ms_table_get_cell (table, row, i, scratch)) : 0;
  for (guint i = 0; i < table->n_columns && whole > 0; i++)
    if (table->columns[i].color != 0)
      {
        bar.width = length * ms_value_to_real (ms_table_get_cell (table, row, i, scratch)) / whole;
        if (bar.width > 0)
          ms_pen_fill (pen, bar, table->columns[i].color);
        bar.x += bar.width;
      }
  return whole > 0;
}

static void
paint_cell (MsPen *pen,
            MsRect rect,
            const MsTable *table,
            guint32 row,
            guint column,
            GString *text,
            GString *scratch)
{
  MsValue value = ms_table_get_cell (table, row, column, scratch);
  MsUnit unit = table->columns[column].unit;
  double em = ms_fonts_get_em (pen->fonts), middle = rect.y + rect.height / 2;

  if (unit == MS_UNIT_NAME && value.type == MS_VALUE_TEXT)
    {
      ms_pen_fill_rounded (pen, (MsRect){ rect.x, middle - 5, 10, 10 }, 2,
                           table->colors != NULL && table->colors[row] != 0 ? table->colors[row]
                                                                            : ms_color_for_name (value.text));
      rect.x += SWATCH;
      rect.width -= SWATCH;
    }
  else if (unit == MS_UNIT_SHARE && value.type != MS_VALUE_NULL)
    {
      MsRect track = { rect.x + rect.width - (SHARE_BAR + SHARE_TEXT) * em, middle - 4, SHARE_BAR * em, 8 };

      ms_pen_fill_rounded (pen, track, 3, pen->theme->grid);
      track.width *= CLAMP (ms_value_to_real (value) / 100, 0, 1);
      if (!paint_parts (pen, track, table, row, text))
        ms_pen_fill_rounded (pen, track, 3, ms_color_mix (pen->theme->chart, pen->theme->accent, 70));
    }
  ms_value_append (g_string_truncate (text, 0), value, unit);
  paint_text (pen, ms_pen_get_font (pen, TEXT_SIZE, FALSE), rect, text->str, ms_unit_is_numeric (unit),
              value.type == MS_VALUE_NULL ? pen->theme->dim_text : pen->theme->text);
}

static void
paint_headings (const MsTableScene *scene, MsPen *pen, GString *text)
{
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, TRUE);

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, scene->row_height }, pen->theme->background);
  ms_pen_fill (pen, (MsRect){ 0, scene->row_height - 1, pen->width, 1 }, pen->theme->grid);
  for (guint i = 0; i < scene->table->n_columns; i++)
    {
      const MsColumn *column = &scene->table->columns[i];
      gboolean sorted = scene->order.column == (int) i, numeric = ms_unit_is_numeric (column->unit);

      if (column->title == NULL)
        continue;
      ms_column_append_heading (g_string_truncate (text, 0), column);

      double x = paint_text (pen, font, get_cell_rect (scene, i, 0), text->str, numeric,
                             sorted ? pen->theme->text : pen->theme->dim_text);
      double down = scene->order.descending ? 1 : -1;

      if (column->color != 0)
        ms_pen_fill (pen,
                     (MsRect){ x, scene->row_height - 3, ms_font_measure (font, text->str, INFINITY), 3 },
                     column->color);
      if (sorted)
        ms_pen_arrowhead (pen,
                          numeric ? x - SORT_MARK / 2.0
                                  : x + ms_font_measure (font, text->str, INFINITY) + SORT_MARK / 2.0,
                          scene->row_height / 2 + 3.5 * down, 0, down, 7, pen->theme->text);
    }
}

void
ms_table_paint (const MsTableScene *scene, MsPen *pen)
{
  const MsTable *table = scene->table;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  for (guint32 row = (guint32) (scene->viewport.y / scene->row_height); row < table->n_rows; row++)
    {
      double y = round ((row + 1.0) * scene->row_height - scene->viewport.y);

      if (y >= pen->height)
        break;
      if (row == scene->current || row == scene->hovered)
        ms_pen_fill (pen, (MsRect){ 0, y, pen->width, scene->row_height },
                     row == scene->current ? ms_color_mix (pen->theme->background, pen->theme->accent, 46)
                                           : pen->theme->band);
      for (guint i = 0; i < table->n_columns; i++)
        if (table->columns[i].title != NULL)
          paint_cell (pen, get_cell_rect (scene, i, y), table, row, i, text, scratch);
    }
  paint_headings (scene, pen, text);
}
