/* A plot of labelled rows. */

#pragma once

#include "model/core/ms-plot.h"
#include "widgets/paint/ms-pen.h"

int ms_rows_get_height (const MsPlot *plot);

/* Paints over the whole of the pen's area, and leaves its background alone. */
void ms_rows_paint (const MsPlot *plot, MsPen *pen);

/* Returns the row at @y, or NULL. */
const MsPlotRow *ms_rows_pick (const MsPlot *plot, double y);
