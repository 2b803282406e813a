/* One execution of a task graph, with its times, in terms that know no format. The path analyses read this.
 */

#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-ref.h"
#include "model/core/ms-timeline.h"

typedef struct
{
  guint64 id;
  gint64 start, end; /* the earliest and the latest over its rows, on the timeline's axis */
  guint32 name;      /* in the run's names */
  MsRef ref;
} MsScheduleTask;

/* One execution of a task on a core. */
typedef struct
{
  gint64 start, end;
  guint32 task, core;
} MsScheduleRow;

typedef struct
{
  MsClock clock;
  gint64 epoch; /* the number by which the user knows this execution, or -1 */

  MsScheduleTask *tasks; /* in the order of their first rows */
  MsScheduleRow *rows;   /* in file order; cores are numbered as they first appear */
  guint32 n_tasks, n_rows, n_cores;

  /* What waits for what. The first n_tasks nodes are the tasks. The rest have no rows (barriers, allocations,
   * skipped tasks), and dependencies pass through them. */
  MsDigraph waits;
} MsSchedule;

void ms_schedule_free (MsSchedule *self);

/* Returns the producers or consumers of @node, as an array of tasks. This walks through every node without
 * rows on the way, so it suits one node and not all of them. */
GArray *ms_schedule_list_neighbours (const MsSchedule *self, guint32 node, MsDirection direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsSchedule, ms_schedule_free)
