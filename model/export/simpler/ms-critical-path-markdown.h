#pragma once

#include "model/export/ms-report-writer.h"

/* Writes what ms_critical_path_report() returned, with the content of simpler's critical_path_report.md. */
void ms_critical_path_write_markdown (const MsReport *report, MsOutput *out);
