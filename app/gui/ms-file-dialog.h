/* The desktop's file chooser. GTK's call for it changed in 4.10, so it is made in this one place. */

#pragma once

#include <gtk/gtk.h>

typedef void (*MsFileChosen) (GtkWidget *owner, GFile *file, gpointer data);

/* Calls @chosen for each file, unless @owner has gone by then, and then @free_data, which may be NULL.
 * @suggestion is the name to save under. */
void ms_choose_files (GtkWidget *owner,
                      GtkFileChooserAction action,
                      const char *title,
                      const char *suggestion,
                      MsFileChosen chosen,
                      gpointer data,
                      GDestroyNotify free_data);
