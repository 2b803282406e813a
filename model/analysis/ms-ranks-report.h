#pragma once

#include "model/formats/simpler-ranks/ms-ranks.h"

/* A tree's units, a merge's placements with the ranks side by side, or one capture's alignment: whichever
 * @run holds. */
MsReport *ms_ranks_report (MsRun *run);
