/* The controls for the choices that a run's reader offers. Each activates "tab.choose", with the index of its
 * choice and that of the entry. */

#pragma once

#include "model/core/ms-run.h"

#include <gtk/gtk.h>

/* Replaces the children of @box. */
void ms_choice_bar_fill (GtkBox *box, const MsRun *run);
