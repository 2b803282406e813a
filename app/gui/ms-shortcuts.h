#pragma once

#include <gtk/gtk.h>

/* Shows the keys and gestures, in a window over @parent. */
void ms_show_shortcuts (GtkWindow *parent);
