/* A report's chart. A bar that leads somewhere activates MS_SHOW_ACTION when it is clicked. */

#pragma once

#include "model/core/ms-report.h"
#include "widgets/ms-canvas.h"

#define MS_TYPE_PLOT_VIEW (ms_plot_view_get_type ())
G_DECLARE_FINAL_TYPE (MsPlotView, ms_plot_view, MS, PLOT_VIEW, GtkWidget)

GtkWidget *ms_plot_view_new (const MsItem *item);
