/* A critical path as a timeline shows it: a lane of its own, and the slices of its tasks. */

#pragma once

#include "model/analysis/ms-critical-path.h"
#include "model/analysis/ms-highlight.h"

enum
{
  MS_PATH_ROW_TASKS,
  MS_PATH_ROW_STALLS
};

typedef struct
{
  const char *title;
  MsTimeline *timeline; /* one lane, with the two rows above, over every execution in the run */
  MsRef *tasks;         /* by item: the task, or the one that a stall held up */
  MsHighlight *highlight;

  /*< private >*/
  MsStringPool *names;
} MsPathLane;

const char *ms_path_get_title (MsPathKind kind);

/* One sentence on the question that it answers. */
const char *ms_path_get_description (MsPathKind kind);

/* The result lives as long as the run. */
const MsPathLane *ms_run_get_path_lane (MsRun *run, MsPathKind kind, MsJob *job, GError **error);

/* Returns where the stalls before @task begin, or @fallback if it has none on this path. */
gint64 ms_path_lane_find_wait (const MsPathLane *self, MsRef task, gint64 fallback);
