/* The tables of a comparison of two captures, and their charts. */

#pragma once

#include "model/analysis/ms-comparison.h"

/* Of each list, this many are drawn as bars. */
#define MS_N_LARGEST_CHANGES 6

/* Adds the change in makespan by kind of time, as a waterfall, and by family and kind, which add up to it;
 * then what joined or left the chain, and the @limit families and tasks that changed most, or all for 0. */
void ms_comparison_add_account (MsRun *run, gint64 limit, MsReport *report);
