/* Carries a way of looking at one run over to another. */

#pragma once

#include "app/gui/ms-run-view.h"

/* Gives @to the page of @from, that page's zoom, its selection by label, its search and its marks, as far as
 * its run has them. */
void ms_view_state_copy (MsRunView *from, MsRunView *to);
