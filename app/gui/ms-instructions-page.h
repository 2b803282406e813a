/* One tile's instructions, scrolled to the selection, with their counts beside them. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_INSTRUCTIONS_PAGE (ms_instructions_page_get_type ())
G_DECLARE_FINAL_TYPE (MsInstructionsPage, ms_instructions_page, MS, INSTRUCTIONS_PAGE, MsPage)
