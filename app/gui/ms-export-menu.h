/* The Export menu of a window, its actions, and the exports that are under way. */

#pragma once

#include "app/gui/ms-run-view.h"

/* Adds to @window the actions "export" (row of the table, and whether only the visible part), "export-to"
 * (format and path), "copy-image" and "cancel-export". @get_view may return NULL. */
void ms_export_menu_install (GtkApplicationWindow *window,
                             GtkMenuButton *button,
                             GtkBox *progress_rows,
                             MsRunView *(*get_view) (gpointer window));

/* Writes @file in the background, with progress and cancelling in the window of @widget. Without a file, a
 * picture or a table goes to the clipboard. It takes @request. */
void ms_export_start (GtkWidget *widget, const MsExport *export, MsExportRequest *request, GFile *file);
