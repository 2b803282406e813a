/* The Compare menu, whose entries compare the tab in view, as BEFORE, with something else. */

#pragma once

#include "app/gui/ms-window.h"

/* Adds the actions "compare-with" (a path), "compare-with-tab" (its position), "compare-with-latest",
 * "compare-with-file" and "compare-with-folder" to @window. */
void ms_compare_menu_install (MsWindow *window, GtkMenuButton *button);

/* Opens the comparison of the tab in view with @file. */
void ms_compare_with_file (GtkWidget *window, GFile *file, gpointer unused);
