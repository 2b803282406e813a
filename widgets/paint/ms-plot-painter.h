#pragma once

#include "model/core/ms-plot.h"
#include "widgets/paint/ms-pen.h"

/* Paints over the whole of the pen's area, and leaves its background alone. */
void ms_plot_paint (const MsPlot *plot, MsPen *pen);

/* Returns the bin at @x of a picture @width wide, or NULL. */
const MsPlotBin *ms_plot_pick (const MsPlot *plot, double x, double width);
