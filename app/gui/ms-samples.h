/* A small generated input of each family, kept in the program. */

#pragma once

#include "app/gui/ms-window.h"

/* Adds a button for each, which activates "win.open-sample" with its name. */
void ms_samples_fill (GtkGrid *grid);

/* Unpacks it into the user's cache and opens it. */
void ms_sample_open (MsWindow *window, const char *name);
