#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_GRAPH_PAGE (ms_graph_page_get_type ())
G_DECLARE_FINAL_TYPE (MsGraphPage, ms_graph_page, MS, GRAPH_PAGE, MsPage)
