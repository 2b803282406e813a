/* Sliders on families and switches on edges, and what the run would take with them.
 * It emits "estimated" (const MsEstimate *), which is good until the next time, and NULL if nothing is
 * changed. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_WHAT_IF_PANE (ms_what_if_pane_get_type ())
G_DECLARE_FINAL_TYPE (MsWhatIfPane, ms_what_if_pane, MS, WHAT_IF_PANE, MsPage)
