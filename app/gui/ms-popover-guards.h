/* Keeps two faults of GTK 4.8's popovers from the user. */

#pragma once

/* Covers every popover of the program, also those inside GTK's own widgets. */
void ms_popover_guards_install (void);
