#include "widgets/paint/ms-map-painter.h"

#include <math.h>

#define TEXT_SIZE 0.72 /* ems */
#define MARGIN 8
#define LEAST_SPACED_CELL 6

void
ms_map_scene_arrange (MsMapScene *self, MsFonts *fonts, double width, double height)
{
  double em = ms_fonts_get_em (fonts), line = round (1.3 * em);
  const char *longest = self->grid->n_rows > 0 ? self->grid->row_titles[self->grid->n_rows - 1] : "";
  double gutter =
      MARGIN + ceil (ms_font_measure (ms_fonts_get (fonts, TEXT_SIZE * em, FALSE), longest, INFINITY)) + 4;

  self->area =
      (MsRect){ gutter, line, MAX (width - gutter - MARGIN, 1), MAX (height - 2 * line - MARGIN, 1) };
}

MsMapPoint
ms_map_scene_pick (const MsMapScene *self, double x, double y)
{
  return (MsMapPoint){
    (int) floor ((self->viewport.x + (x - self->area.x) / self->viewport.scale_x) / MS_MAP_CELL),
    (int) floor ((self->viewport.y + (y - self->area.y) / self->viewport.scale_y) / MS_MAP_CELL)
  };
}

const MsGridCell *
ms_map_scene_get_cell (const MsMapScene *self, MsMapPoint point)
{
  if ((guint) point.row >= self->grid->n_rows || (guint) point.column >= self->grid->n_columns)
    return NULL;

  const MsGridCell *cell = ms_grid_get (self->grid, point.row, point.column);

  return cell->count > 0 ? cell : NULL;
}

MsRect
ms_map_scene_locate (const MsMapScene *self, MsMapPoint point)
{
  double scale = self->viewport.scale_x;

  return (MsRect){ self->area.x + ((double) point.column * MS_MAP_CELL - self->viewport.x) * scale,
                   self->area.y + ((double) point.row * MS_MAP_CELL - self->viewport.y) * scale,
                   MS_MAP_CELL * scale, MS_MAP_CELL * scale };
}

/* The hottest colour is the one furthest from the background. */
static MsColor
get_color (const MsTheme *theme, double share)
{
  return theme->dark ? ms_color_mix (theme->grid, ms_color_for_heat (1.0 / 3), (guint) (256 * share))
                     : ms_color_for_heat (share);
}

static gboolean
is_chosen (const MsMapScene *self, int column, int row)
{
  const MsGridCell *cell = ms_map_scene_get_cell (self, (MsMapPoint){ column, row });

  return cell != NULL && g_hash_table_contains (self->chosen, GUINT_TO_POINTER (cell->ref.index));
}

static void
paint_cell (const MsMapScene *self, MsPen *pen, MsMapPoint point)
{
  const MsGridCell *cell = ms_map_scene_get_cell (self, point);
  MsRect rect = ms_map_scene_locate (self, point);

  if (cell == NULL)
    return;
  rect.width = rect.height = MAX (rect.width - (rect.width >= LEAST_SPACED_CELL), 1);
  ms_pen_fill (pen, rect, get_color (pen->theme, cell->greatest / self->grid->scale));
}

/* Chosen neighbours share one outline. */
static void
outline_cell (const MsMapScene *self, MsPen *pen, MsMapPoint point, double width, MsColor color)
{
  if (!is_chosen (self, point.column, point.row))
    return;

  MsRect rect = ms_rect_grow (ms_map_scene_locate (self, point), width / 2);

  if (!is_chosen (self, point.column - 1, point.row))
    ms_pen_fill (pen, (MsRect){ rect.x, rect.y, width, rect.height }, color);
  if (!is_chosen (self, point.column + 1, point.row))
    ms_pen_fill (pen, (MsRect){ rect.x + rect.width - width, rect.y, width, rect.height }, color);
  if (!is_chosen (self, point.column, point.row - 1))
    ms_pen_fill (pen, (MsRect){ rect.x, rect.y, rect.width, width }, color);
  if (!is_chosen (self, point.column, point.row + 1))
    ms_pen_fill (pen, (MsRect){ rect.x, rect.y + rect.height - width, rect.width, width }, color);
}

/* A halo keeps the line clear of cells of any colour. */
static void
outline_chosen (const MsMapScene *self, MsPen *pen, MsMapPoint first, MsMapPoint last)
{
  for (int is_line = 0; is_line < 2; is_line++)
    for (int row = first.row; row <= last.row; row++)
      for (int column = first.column; column <= last.column; column++)
        outline_cell (self, pen, (MsMapPoint){ column, row }, is_line ? 2 : 4,
                      is_line ? pen->theme->text : pen->theme->background);
}

/* Titles go beside the grid, or at the edge of the area once it has scrolled there. */
static void
paint_titles (const MsMapScene *self, MsPen *pen, MsMapPoint first, MsMapPoint last)
{
  MsFont *font = ms_pen_get_font (pen, TEXT_SIZE, FALSE);
  MsRect corner = ms_map_scene_locate (self, first);
  double left = MAX (corner.x, self->area.x), top = MAX (corner.y, self->area.y), line = self->area.y;
  double widest = ms_font_measure (font, self->grid->column_titles[last.column], INFINITY) + MARGIN;

  for (int column = first.column; column <= last.column; column += (int) ceil (widest / corner.width))
    {
      const char *title = self->grid->column_titles[column];
      double x = corner.x + (column - first.column + 0.5) * corner.width;

      if (ms_rect_contains (self->area, x, top))
        ms_pen_text (pen, font, x - ms_font_measure (font, title, INFINITY) / 2, top - line / 2, title,
                     INFINITY, pen->theme->dim_text);
    }
  for (int row = first.row; row <= last.row; row += (int) ceil (0.8 * line / corner.height))
    {
      const char *title = self->grid->row_titles[row];
      double y = corner.y + (row - first.row + 0.5) * corner.height;

      if (ms_rect_contains (self->area, left, y))
        ms_pen_text (pen, font, left - 4 - ms_font_measure (font, title, INFINITY), y, title, INFINITY,
                     pen->theme->dim_text);
    }
}

static void
paint_legend (const MsMapScene *self, MsPen *pen)
{
  MsFont *font = ms_pen_get_font (pen, TEXT_SIZE, FALSE);
  g_autoptr (GString) most = g_string_new (NULL);
  double y = pen->height - (self->area.y + MARGIN) / 2, left = pen->width / 4;
  int length = (int) (pen->width / 2);

  ms_value_append_with_unit (most, ms_int ((gint64) self->grid->scale), self->grid->unit);
  ms_pen_text (pen, font, left - 4 - ms_font_measure (font, "0", INFINITY), y, "0", INFINITY,
               pen->theme->dim_text);
  for (int x = 0; x < length; x++)
    ms_pen_fill (pen, (MsRect){ left + x, y - 3, 1, 6 }, get_color (pen->theme, (double) x / length));
  ms_pen_text (pen, font, left + length + 4, y, most->str, left - 4, pen->theme->dim_text);
}

void
ms_map_paint (const MsMapScene *self, MsPen *pen)
{
  MsMapPoint first = ms_map_scene_pick (self, self->area.x, self->area.y),
             last =
                 ms_map_scene_pick (self, self->area.x + self->area.width, self->area.y + self->area.height);

  first = (MsMapPoint){ MAX (first.column, 0), MAX (first.row, 0) };
  last = (MsMapPoint){ MIN (last.column, (int) self->grid->n_columns - 1),
                       MIN (last.row, (int) self->grid->n_rows - 1) };
  if (first.column > last.column || first.row > last.row)
    return;
  paint_titles (self, pen, first, last);
  paint_legend (self, pen);
  ms_pen_clip (pen, ms_rect_grow (self->area, 2));
  for (int row = first.row; row <= last.row; row++)
    for (int column = first.column; column <= last.column; column++)
      paint_cell (self, pen, (MsMapPoint){ column, row });
  if (self->chosen != NULL)
    outline_chosen (self, pen, first, last);
  ms_pen_unclip (pen);
}
