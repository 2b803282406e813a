/* What bounds a run, with links to the evidence. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_OVERVIEW_PAGE (ms_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (MsOverviewPage, ms_overview_page, MS, OVERVIEW_PAGE, MsPage)
