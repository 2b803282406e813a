#pragma once

#include "model/core/ms-run.h"

/* Reports how many of a graph's waits the runtime's reducer would drop, looking back over each of @count
 * @windows of submissions, beside the most that could be dropped. It has one section, under "files". */
MsReport *
ms_wait_reduction_report (MsRun *run, const gint64 *windows, guint count, MsJob *job, GError **error);
