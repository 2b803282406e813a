#pragma once

#include "model/analysis/ms-overhead.h"
#include "model/formats/simpler/ms-simpler.h"

/* The counters from @time on. */
typedef struct
{
  gint64 time;
  gint32 idle[MS_N_ENGINES], ready[MS_N_ENGINES];
} MsOverheadStep;

typedef struct
{
  MsRun *run;
  guint index;
  const MsSchedule *schedule;
  guint8 *present;        /* by task: it has rows with scheduler timing */
  gint64 *starts, *ends;  /* by task, over those rows */
  guint32 *producers;     /* by task: the one that ends last */
  MsBuckets rows_by_core; /* those rows, by start, end and dispatch */
  guint32 n_rows, n_cores[MS_N_ENGINES];
  gint64 start, end; /* the window */
  GArray *steps;     /* MsOverheadStep, and one more at the window's end */
} MsOverhead;

gboolean ms_overhead_init (MsOverhead *self, MsRun *run, guint index, GError **error);
void ms_overhead_clear (MsOverhead *self);

/* Returns -1 for a counter of an engine without rows. */
gint32 ms_overhead_get_value (const MsOverhead *self, const MsOverheadStep *step, guint counter);

/* Part 5: adds the scheduler's own time. @mean_tail is in ticks. */
void ms_overhead_add_scheduler (const MsOverhead *self, double mean_tail, MsReport *report);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsOverhead, ms_overhead_clear)
