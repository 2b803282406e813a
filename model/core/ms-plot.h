/* A small chart in a report. */

#pragma once

#include "model/core/ms-sort.h"
#include "model/core/ms-table.h"
#include "model/core/ms-timeline.h"

typedef struct
{
  double from, until, value;
  MsRef ref; /* that a click leads to */
} MsPlotBin;

typedef struct
{
  double x;
  char label[32];
} MsPlotMark;

typedef struct
{
  const char *x_title; /* translated and static */
  MsUnit x_unit, y_unit;
  gboolean is_logarithmic; /* across */
  gboolean is_continuous;  /* its bins are the steps of one curve, not bars */
  GArray *bins;            /* MsPlotBin, from left to right */
  GArray *marks;           /* MsPlotMark */
} MsPlot;

MsPlot *ms_plot_new (const char *x_title, MsUnit x_unit, MsUnit y_unit);
/* Of @count durations in ticks, sorted, whose indexes are timeline items. Each bar leads to its longest. */
MsPlot *ms_plot_new_histogram (const MsKeyed *sorted, guint32 count, const MsClock *clock);

MsPlot *ms_plot_ref (MsPlot *self);
void ms_plot_unref (MsPlot *self);
void ms_plot_add_mark (MsPlot *self, double x, const char *format, ...) G_GNUC_PRINTF (3, 4);
