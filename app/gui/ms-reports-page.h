/* Every report that applies to the run, from the table of commands. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_REPORTS_PAGE (ms_reports_page_get_type ())
G_DECLARE_FINAL_TYPE (MsReportsPage, ms_reports_page, MS, REPORTS_PAGE, MsPage)
