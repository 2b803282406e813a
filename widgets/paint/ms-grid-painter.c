#include "widgets/paint/ms-grid-painter.h"

#include <math.h>

#define ROW_HEIGHT 17
#define GUTTER 130
#define TITLE_SPACING 64

int
ms_grid_get_height (const MsGrid *grid)
{
  return (int) (grid->n_rows + 1) * ROW_HEIGHT;
}

static double
get_pitch (const MsGrid *grid, double width)
{
  return MAX (width - GUTTER, 1) / MAX (grid->n_columns, 1);
}

void
ms_grid_paint (const MsGrid *grid, MsPen *pen)
{
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE);
  double pitch = get_pitch (grid, pen->width);

  for (guint32 row = 0; row < grid->n_rows; row++)
    {

      ms_pen_text (pen, font, 0, (row + 0.5) * ROW_HEIGHT, grid->row_titles[row], GUTTER - 8,
                   pen->theme->text);

      for (guint32 column = 0; column < grid->n_columns; column++)
        {
          const MsGridCell *cell = ms_grid_get (grid, row, column);
          MsRect rect = { GUTTER + column * pitch, row * ROW_HEIGHT, pitch - (pitch >= 4), ROW_HEIGHT - 1 };

          if (cell->count > 0)
            ms_pen_fill (pen, rect, ms_grid_get_color (grid, row, column));
          else
            ms_pen_tint (pen, rect, pen->theme->text, 0.04);
        }
    }
  for (guint32 column = 0;
       column < grid->n_columns && column * pitch + GUTTER + TITLE_SPACING / 2.0 < pen->width;
       column += (guint32) ceil (TITLE_SPACING / pitch))
    ms_pen_text (pen, font, GUTTER + column * pitch, (grid->n_rows + 0.5) * ROW_HEIGHT,
                 grid->column_titles[column], TITLE_SPACING - 4, pen->theme->dim_text);
}

gboolean
ms_grid_pick (const MsGrid *grid, double x, double y, double width, guint32 *row, guint32 *column)
{
  if (x < GUTTER || y < 0)
    return FALSE;
  *row = (guint32) (y / ROW_HEIGHT);
  *column = (guint32) ((x - GUTTER) / get_pitch (grid, width));
  return *row < grid->n_rows && *column < grid->n_columns && ms_grid_get (grid, *row, *column)->count > 0;
}
