#include "model/core/ms-grid.h"

MsGrid *
ms_grid_new (guint32 n_rows, guint32 n_columns, MsUnit unit)
{
  MsGrid *self = g_atomic_rc_box_new (MsGrid);

  *self = (MsGrid){ n_rows,
                    n_columns,
                    unit,
                    g_new0 (char *, n_rows + 1),
                    g_new0 (char *, n_columns + 1),
                    g_new0 (MsGridCell, (gsize) n_rows * n_columns + 1) };
  return self;
}

MsGrid *
ms_grid_ref (MsGrid *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_grid (gpointer grid)
{
  MsGrid *self = grid;

  g_strfreev (self->row_titles);
  g_strfreev (self->column_titles);
  g_free (self->cells);
}

void
ms_grid_unref (MsGrid *self)
{
  g_atomic_rc_box_release_full (self, clear_grid);
}

void
ms_grid_add (MsGrid *self, guint32 row, guint32 column, double value, MsRef ref)
{
  MsGridCell *cell = ms_grid_get (self, row, column);

  cell->sum += value;
  if (cell->count++ == 0 || value > cell->greatest)
    {
      cell->greatest = value;
      cell->ref = ref;
    }
}

MsColor
ms_grid_get_color (const MsGrid *self, guint32 row, guint32 column)
{
  MsGridCell whole = { 0 };

  if (self->scale > 0)
    return ms_color_for_heat (ms_grid_cell_get_mean (ms_grid_get (self, row, column)) / self->scale);
  for (guint32 i = 0; i < self->n_columns; i++)
    {
      whole.sum += ms_grid_get (self, row, i)->sum;
      whole.count += ms_grid_get (self, row, i)->count;
    }
  return ms_color_for_heat (
      1.0 / 3
      + (whole.sum > 0
             ? ms_grid_cell_get_mean (ms_grid_get (self, row, column)) / ms_grid_cell_get_mean (&whole) - 1
             : 0)
            * 4 / 3);
}
