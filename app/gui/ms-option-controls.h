#pragma once

#include "model/core/ms-options.h"

#include <gtk/gtk.h>

/* Appends to @box a control for each of @declared that has a title. When one changes, it sets its value in
 * @options, which must outlive it, and calls @changed. */
void ms_add_option_controls (GtkBox *box,
                             const MsOption *const *declared,
                             MsOptions *options,
                             void (*changed) (gpointer),
                             gpointer data);
