/* Keeps faults of GTK 4.8 from the user. */

#pragma once

#include <gtk/gtk.h>

/* Covers every popover of the program, also those inside GTK's own widgets. */
void ms_guard_popovers (void);

void ms_guard_focus (GtkWindow *window);
