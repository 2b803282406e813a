/* One command's report: its options, its fields as cards, and its tables. It runs when it is first shown. */

#pragma once

#include "app/commands/ms-command.h"
#include "app/gui/ms-page.h"

#define MS_TYPE_REPORT_PANE (ms_report_pane_get_type ())
G_DECLARE_FINAL_TYPE (MsReportPane, ms_report_pane, MS, REPORT_PANE, GtkBox)

GtkWidget *ms_report_pane_new (MsPage *page, const MsCommand *command);

/* Returns the table in view, or NULL. */
GtkWidget *ms_report_pane_get_view (MsReportPane *self);
