/* Whether the scheduler is the bottleneck, or has nothing to hand out. Only rows with scheduler timing count.
 */

#pragma once

#include "model/analysis/ms-producers.h"

/* Fails, saying why, unless @run is a capture with scheduler timing and a graph. */
gboolean ms_overhead_check (MsRun *run, GError **error);

/* Has a section under "runs" for each execution, or only for that of @epoch. */
MsReport *ms_overhead_report (MsRun *run, gint64 epoch, gboolean with_counters, MsJob *job, GError **error);

/* Adds the verdict on schedule @index, for people, if it can be had. */
void ms_overhead_add_verdict (MsRun *run, guint index, MsReport *report);

/* For each engine: its idle cores, its ready tasks, and whether it has both. Then whether every engine has
 * both, and whether some task is ready and every engine with one has an idle core. */
enum
{
  MS_OH_IDLE,
  MS_OH_READY,
  MS_OH_OVERHEAD,
  MS_OH_PER_ENGINE,
  MS_OH_ALL = 2 * MS_OH_PER_ENGINE,
  MS_OH_HAS,
  MS_N_OVERHEAD_COUNTERS
};

const char *ms_overhead_get_counter_name (guint counter);
const char *ms_overhead_get_counter_title (guint counter);

typedef struct
{
  MsCounter *counters[MS_N_OVERHEAD_COUNTERS]; /* over every execution; empty for an engine without rows */
} MsOverheadCounters;

/* They live as long as the run. */
const MsOverheadCounters *ms_run_get_overhead_counters (MsRun *run, MsJob *job, GError **error);
