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

/* A labelled bar across. */
typedef struct
{
  char label[48];
  double from, middle, until;
  MsRef ref; /* that a click leads to */
} MsPlotRow;

typedef struct
{
  const char *x_title; /* translated and static */
  MsUnit x_unit, y_unit;
  gboolean is_logarithmic; /* across */
  gboolean is_continuous;  /* its bins are the steps of one curve, not bars */
  GArray *bins;            /* MsPlotBin, from left to right */
  GArray *marks;           /* MsPlotMark */

  /* In place of bins. A row is a range with a tick at its middle; or, if the parts have titles, two stacked
   * bars that meet there. */
  GArray *rows;               /* MsPlotRow, from the top */
  const char *part_titles[2]; /* translated and static */
} MsPlot;

MsPlot *ms_plot_new (const char *x_title, MsUnit x_unit, MsUnit y_unit);
/* Of @count durations in ticks, sorted, whose indexes are timeline items. Each bar leads to its longest. */
MsPlot *ms_plot_new_histogram (const MsKeyed *sorted, guint32 count, const MsClock *clock);

MsPlot *ms_plot_ref (MsPlot *self);
void ms_plot_unref (MsPlot *self);
void ms_plot_add_mark (MsPlot *self, double x, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ms_plot_add_row (MsPlot *self, const char *label, double from, double middle, double until, MsRef ref);
