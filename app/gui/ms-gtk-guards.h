/* Keeps faults of GTK 4.8 and libadwaita 1.2 from the user. */

#pragma once

#include <adwaita.h>

/* Covers every popover and toast of the program, also those inside GTK's own widgets. */
void ms_guard_popups (void);

void ms_guard_focus (GtkWindow *window);
