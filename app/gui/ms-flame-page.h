#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_FLAME_PAGE (ms_flame_page_get_type ())
G_DECLARE_FINAL_TYPE (MsFlamePage, ms_flame_page, MS, FLAME_PAGE, MsPage)
