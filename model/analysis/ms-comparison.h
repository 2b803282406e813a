/* Two runs as one, which every view can show: their timelines stacked, and their stacks as a differential
 * tree. */

#pragma once

#include "model/analysis/ms-survey.h"

/* The readers' options that choose a run of each capture. */
extern const MsOption ms_option_before_run, ms_option_after_run;

typedef enum
{
  MS_BEFORE,
  MS_AFTER,
  MS_N_COMPARED
} MsWhen;

typedef struct
{
  MsRun *run;
  guint32 *names; /* the comparison's, by its own */

  /* Only of captures. */
  MsSurvey survey;
  MsBuckets rows_by_task;
  guint32 *pair_of; /* by task */
  guint8 *on_chain; /* by task */
} MsCompared;

/* Ids do not survive a rebuild, so tasks are matched by name and by how many of that name came before. */
typedef struct
{
  guint32 name, occurrence;
  guint32 tasks[MS_N_COMPARED]; /* in each side's schedule; one may be MS_NONE */
} MsTaskPair;

typedef struct
{
  MsCompared sides[MS_N_COMPARED];
  gboolean has_schedules; /* it is of two captures, and not of two profiles */
  GArray *pairs;          /* MsTaskPair, numbered as its MS_REF_TASK */
  guint32 time_names[MS_N_TIME_KINDS];
} MsComparison;

/* Keeps both runs, which may be the same. Fails if they do not measure the same thing. */
MsRun *ms_comparison_new (MsRun *before, MsRun *after, const MsOptions *options, MsJob *job, GError **error);

/* Whether @run could be one side. */
gboolean ms_comparison_accepts (const MsRun *run);

/* Returns NULL if @run is not a comparison. */
const MsComparison *ms_comparison_get (const MsRun *run);

static inline const MsTaskPair *
ms_comparison_get_pair (const MsComparison *self, guint32 index)
{
  return &g_array_index (self->pairs, MsTaskPair, index);
}

/* Returns NULL if the pair has no task on that side. */
static inline const MsScheduleTask *
ms_comparison_get_task (const MsComparison *self, const MsTaskPair *pair, MsWhen side)
{
  return pair->tasks[side] != MS_NONE ? &self->sides[side].survey.schedule->tasks[pair->tasks[side]] : NULL;
}

/* "Before" or "After", translated. */
const char *ms_when_get_title (MsWhen side);

/* Returns after less before in µs, each given in ticks of its own clock. Equal changes give equal results. */
double ms_comparison_subtract (const MsComparison *self, const double ticks[MS_N_COMPARED]);
