#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_ARGS_PAGE (ms_args_page_get_type ())
G_DECLARE_FINAL_TYPE (MsArgsPage, ms_args_page, MS, ARGS_PAGE, MsPage)
