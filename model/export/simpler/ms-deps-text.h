/* The text layouts of simpler's graph scripts. People grep and diff them, so they are exact and never
 * translated. */

#pragma once

#include "model/export/ms-report-writer.h"

/* These two write what ms_deps_report() returned: the redundant edges, if it reduced any way, and the
 * listing. */
void ms_deps_write_headline (const MsReport *report, MsOutput *out);
void ms_deps_write_text (const MsReport *report, MsOutput *out);

void ms_wait_reduction_write_text (const MsReport *report, MsOutput *out);
