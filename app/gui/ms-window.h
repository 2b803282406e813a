/* The window: tabs, the start page, and the actions by which menus, scripts and tests drive it. */

#pragma once

#include "model/core/ms-options.h"

#include <adwaita.h>

#define MS_TYPE_WINDOW (ms_window_get_type ())
G_DECLARE_FINAL_TYPE (MsWindow, ms_window, MS, WINDOW, AdwApplicationWindow)

/* Opens @file in a new tab. @options may be NULL. */
void ms_window_open (MsWindow *self, GFile *file, const MsOptions *options);
