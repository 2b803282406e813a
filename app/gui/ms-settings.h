/* What is remembered from one start to the next. */

#pragma once

#include <adwaita.h>

/* Lives as long as the process. */
GSettings *ms_settings_get (void);

/* Applies the chosen style, and adds the action "style" that chooses it. */
void ms_settings_attach_style (GApplication *application);

/* Gives a new window its last size and inspector, and saves them when it closes. */
void ms_settings_attach_window (GtkApplicationWindow *window);
