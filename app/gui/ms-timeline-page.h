#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_TIMELINE_PAGE (ms_timeline_page_get_type ())
G_DECLARE_FINAL_TYPE (MsTimelinePage, ms_timeline_page, MS, TIMELINE_PAGE, MsPage)
