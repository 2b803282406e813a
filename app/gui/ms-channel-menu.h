#pragma once

#include "model/core/ms-options.h"

#include <gtk/gtk.h>

/* Returns a button with controls for the reader's options @declared. Applying them reloads the tab that the
 * button is in. */
GtkWidget *ms_channel_menu_new (const MsOption *const *declared);
