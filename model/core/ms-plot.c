#include "model/core/ms-plot.h"

MsPlot *
ms_plot_new (const char *x_title, MsUnit x_unit, MsUnit y_unit)
{
  MsPlot *self = g_atomic_rc_box_new (MsPlot);

  *self = (MsPlot){ x_title,
                    x_unit,
                    y_unit,
                    .bins = ms_array_new (MsPlotBin),
                    .marks = ms_array_new (MsPlotMark),
                    .rows = ms_array_new (MsPlotRow) };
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
  g_array_unref (((MsPlot *) plot)->rows);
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

void
ms_plot_add_row (MsPlot *self, const char *label, double from, double middle, double until, MsRef ref)
{
  MsPlotRow *row = ms_array_push (self->rows, MsPlotRow);
  const char *end;

  *row = (MsPlotRow){ "", from, middle, until, ref };
  g_utf8_validate_len (label, MIN (strlen (label), sizeof row->label - 1), &end);
  memcpy (row->label, label, (gsize) (end - label));
}

#define MAX_BINS 32

MsPlot *
ms_plot_new_histogram (const MsKeyed *sorted, guint32 count, const MsClock *clock)
{
  MsPlot *self = ms_plot_new (_ ("duration"), clock->rate > 0 ? MS_UNIT_US : MS_UNIT_NUMBER, MS_UNIT_NUMBER);
  guint64 least = count > 0 ? sorted[0].key : 0, range = count > 0 ? sorted[count - 1].key - least + 1 : 0,
          width = range / MAX_BINS + 1;
  double scale = clock->rate > 0 ? ms_clock_to_us (clock, 1) : 1;

  for (guint64 from = least; from < least + range; from += width)
    *ms_array_push (self->bins, MsPlotBin) =
        (MsPlotBin){ (double) from * scale, (double) (from + width) * scale };
  for (guint32 i = 0; i < count; i++)
    {
      MsPlotBin *bin = &g_array_index (self->bins, MsPlotBin, (sorted[i].key - least) / width);

      bin->value++;
      bin->ref = ms_ref (MS_REF_SLICE, sorted[i].index);
    }
  if (count > 0)
    ms_plot_add_mark (self, (double) sorted[ms_percentile_index (count, 50)].key * scale, "%s", _ ("median"));
  return self;
}
