/* A two-dimensional field of means, for a heat map. */

#pragma once

#include "model/core/ms-palette.h"
#include "model/core/ms-table.h"

typedef struct
{
  double sum, greatest;
  guint32 count;
  MsRef ref; /* of the greatest */
} MsGridCell;

typedef struct
{
  guint32 n_rows, n_columns;
  MsUnit unit;
  GStrv row_titles, column_titles; /* the builder fills them */
  MsGridCell *cells;
  double scale; /* the value of the darkest colour; 0 gives each row a scale of its own */
} MsGrid;

MsGrid *ms_grid_new (guint32 n_rows, guint32 n_columns, MsUnit unit);
MsGrid *ms_grid_ref (MsGrid *self);
void ms_grid_unref (MsGrid *self);

static inline MsGridCell *
ms_grid_get (const MsGrid *self, guint32 row, guint32 column)
{
  return &self->cells[(gsize) row * self->n_columns + column];
}

static inline double
ms_grid_cell_get_mean (const MsGridCell *cell)
{
  return cell->sum / MAX (cell->count, 1);
}

/* A row's own scale is palest at three quarters of the row's mean, and darkest at one and a half times
 * it. */
MsColor ms_grid_get_color (const MsGrid *self, guint32 row, guint32 column);

void ms_grid_add (MsGrid *self, guint32 row, guint32 column, double value, MsRef ref);
