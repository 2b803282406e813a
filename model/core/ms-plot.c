#include "model/core/ms-plot.h"

MsPlot *
ms_plot_new (const char *x_title, MsUnit x_unit, MsUnit y_unit)
{
  MsPlot *self = g_atomic_rc_box_new (MsPlot);

  *self = (MsPlot){ x_title, x_unit, y_unit, .bins = ms_array_new (MsPlotBin),
                    .marks = ms_array_new (MsPlotMark) };
  return self;
}

MsPlot *
ms_plot_ref (MsPlot *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_plot (gpointer plot)
{
  g_array_unref (((MsPlot *) plot)->bins);
  g_array_unref (((MsPlot *) plot)->marks);
}

void
ms_plot_unref (MsPlot *self)
{
  g_atomic_rc_box_release_full (self, clear_plot);
}

void
ms_plot_add_mark (MsPlot *self, double x, const char *format, ...)
{
  MsPlotMark *mark = ms_array_push (self->marks, MsPlotMark);
  va_list args;

  mark->x = x;
  va_start (args, format);
  g_vsnprintf (mark->label, sizeof mark->label, format, args);
  va_end (args);
}
