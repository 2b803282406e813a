/* What a change would gain: the run replayed with other durations, fewer edges, or no scheduler delay.
 *
 * The replay keeps each row's core and order, so its makespan is an estimate. The floors make a bound. */

#pragma once

#include "model/analysis/ms-survey.h"

extern const MsOption ms_option_scale, ms_option_drop_edge, ms_option_no_scheduler_delay;

typedef struct
{
  const MsCauses *causes;     /* the run's */
  gint64 *starts, *durations; /* by row */
  gint64 makespan;
  double graph_floor, work_floor; /* ticks */
  guint32 n_scaled_tasks, n_dropped_edges;
} MsEstimate;

/* Replays schedule @index with the changes that the three options name. The run must outlive the result. */
MsEstimate *ms_estimate_new (MsRun *run, guint index, const MsOptions *changes, GError **error);
void ms_estimate_free (MsEstimate *self);

static inline double
ms_estimate_get_bound (const MsEstimate *self)
{
  return MAX (self->graph_floor, self->work_floor);
}

typedef struct
{
  guint32 family; /* of the survey */
  gint64 ticks;
} MsGain;

/* Returns at most @limit MsGain, greatest first: how much shorter the estimate is if a family takes half the
 * time. The survey must have causes. */
GArray *ms_survey_rank_gains (const MsSurvey *self, guint limit, MsJob *job);

/* Adds that ranking under a heading, if anything would gain. */
void ms_survey_add_gains (const MsSurvey *self, MsReport *report, MsJob *job);

/* With no change at all, it ranks the families instead. An @epoch of -1 means the last run. */
MsReport *ms_what_if_report (MsRun *run, gint64 epoch, const MsOptions *changes, MsJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsEstimate, ms_estimate_free)
