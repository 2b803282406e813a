/* Loading two runs for a comparison. */

#pragma once

#include "model/analysis/ms-comparison.h"
#include "model/formats/ms-formats.h"

/* The window's flag that gives BEFORE, with which whatever is opened is compared. */
extern const MsOption ms_option_baseline;

/* The runs of a comparison, kept so that another choice among them reads nothing. Zeroed, it holds none. */
typedef struct
{
  MsRun *runs[MS_N_COMPARED];
} MsRunPair;

MsRunPair ms_run_pair_copy (const MsRunPair *self);
void ms_run_pair_clear (MsRunPair *self);

/* Loads the runs that it lacks from the @sources in the same places, both at once. A source that is given
 * twice is read once. */
gboolean ms_run_pair_load (MsRunPair *self,
                           const MsSource *const sources[MS_N_COMPARED],
                           const MsOptions *options,
                           MsJob *job,
                           GError **error);

/* For the window: loads what it lacks, from the baseline in @options and from @after, and returns a
 * comparison that offers its direction and its executions as choices. */
MsRun *ms_run_pair_compare (MsRunPair *self,
                            const MsSource *after,
                            const MsOptions *options,
                            MsJob *job,
                            GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsRunPair, ms_run_pair_clear)
