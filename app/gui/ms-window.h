/* The window: tabs, the start page, and the actions by which menus, scripts and tests drive it. */

#pragma once

#include "app/gui/ms-tab.h"

#define MS_TYPE_WINDOW (ms_window_get_type ())
G_DECLARE_FINAL_TYPE (MsWindow, ms_window, MS, WINDOW, AdwApplicationWindow)

/* Opens @file in a new tab. @options may be NULL. */
void ms_window_open (MsWindow *self, GFile *file, const MsOptions *options);

/* Takes @tab, and brings it into view. */
void ms_window_add_tab (MsWindow *self, MsTab *tab);

/* The one in view, or NULL. */
MsTab *ms_window_get_tab (MsWindow *self);
AdwTabView *ms_window_get_tabs (MsWindow *self);
