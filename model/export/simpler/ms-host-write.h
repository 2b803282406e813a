/* A host log in the layouts of simpler's own tools. */

#pragma once

#include "model/export/ms-chrome.h"
#include "model/formats/simpler-ranks/ms-ranks.h"

/* Both as Trace Event JSON: every host span on its thread, and each run as a process. */
void ms_host_write_swimlane (MsRun *run, MsOutput *out);
void ms_host_write_runs (const MsHostLog *log, MsOutput *out);

/* Appends the args of an event of a merged timeline. */
void ms_ranks_put_args (GString *out, const MsRanks *ranks, guint32 item);

/* The text of a rounds report. Scripts parse it, so it is the same in every locale. */
void ms_host_write_rounds (const MsReport *report, MsOutput *out);
