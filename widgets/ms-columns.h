/* Cards in two columns of equal width, each card below whichever column is shorter. */

#pragma once

#include <gtk/gtk.h>

#define MS_TYPE_COLUMNS (ms_columns_get_type ())
G_DECLARE_FINAL_TYPE (MsColumns, ms_columns, MS, COLUMNS, GtkWidget)

/* Replaces its cards. It takes @cards, an array of floating widgets. */
void ms_columns_fill (MsColumns *self, GPtrArray *cards);
