/* A critical path as a timeline shows it: a lane of its own, and the slices of its tasks. */

#pragma once

#include "model/analysis/ms-causes.h"
#include "model/analysis/ms-critical-path.h"
#include "model/analysis/ms-highlight.h"

enum
{
  MS_PATH_ROW_TASKS,
  MS_PATH_ROW_STALLS,
  MS_PATH_ROW_QUEUES
};

typedef struct
{
  const char *title;
  MsTimeline *timeline; /* one lane, with the rows above, over every execution in the run */
  MsRef *tasks;         /* by item: the task or its bar, or the one that a stall held up */
  MsHighlight *highlight;

  /*< private >*/
  MsStringPool *names;
} MsPathLane;

const char *ms_path_get_title (MsPathKind kind);

/* One sentence on the question that it answers. */
const char *ms_path_get_description (MsPathKind kind);

/* The result lives as long as the run. */
const MsPathLane *ms_run_get_path_lane (MsRun *run, MsPathKind kind, MsJob *job, GError **error);
