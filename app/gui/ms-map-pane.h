/* The map on which the session's groups are chosen, coloured by what the timeline has in view. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_MAP_PANE (ms_map_pane_get_type ())
G_DECLARE_FINAL_TYPE (MsMapPane, ms_map_pane, MS, MAP_PANE, MsPage)
