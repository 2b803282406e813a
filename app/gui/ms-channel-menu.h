/* A button whose controls choose what the timeline holds. */

#pragma once

#include "model/core/ms-run.h"

#include <gtk/gtk.h>

typedef void (*MsChannelsChanged) (gpointer data, const MsOptions *options);

/* The controls are those of the timeline options of @run. @changed is called after each valid edit. */
GtkWidget *ms_channel_menu_new (const MsRun *run, MsChannelsChanged changed, gpointer data);
