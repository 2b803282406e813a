#pragma once

#include "model/core/ms-run.h"

#include <gtk/gtk.h>

/* Returns one line, which expands, of what was skipped, repaired or assumed in reading @run; NULL if nothing
 * was. */
GtkWidget *ms_notice_bar_new (const MsRun *run);
