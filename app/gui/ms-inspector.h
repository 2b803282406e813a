/* The panel beside the pages, which describes the selection. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_INSPECTOR (ms_inspector_get_type ())
G_DECLARE_FINAL_TYPE (MsInspector, ms_inspector, MS, INSPECTOR, MsPage)
