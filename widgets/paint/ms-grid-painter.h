#pragma once

#include "model/core/ms-grid.h"
#include "widgets/paint/ms-pen.h"

int ms_grid_get_height (const MsGrid *grid);

/*  The background is left alone. */
void ms_grid_paint (const MsGrid *grid, MsPen *pen);

/* Gives the cell at a point of a picture @width wide. */
gboolean ms_grid_pick (const MsGrid *grid, double x, double y, double width, guint32 *row, guint32 *column);
