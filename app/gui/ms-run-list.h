/* The runs of a folder, to choose among. */

#pragma once

#include "model/formats/ms-formats.h"

#include <adwaita.h>

#define MS_TYPE_RUN_LIST (ms_run_list_get_type ())
G_DECLARE_FINAL_TYPE (MsRunList, ms_run_list, MS, RUN_LIST, AdwBin)

/* @sources holds MsSource, newest first. The list emits "chosen" (const MsSource *). */
GtkWidget *ms_run_list_new (const char *title, GPtrArray *sources);
