/* One execution of a task graph, with its times, in terms that know no format. The path analyses read this.
 */

#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-ref.h"
#include "model/core/ms-timeline.h"

#define MS_MAX_ENGINES 4
#define MS_NO_SUBMIT G_MININT64

/* Times are on the timeline's axis. */
typedef struct
{
  guint64 id;
  gint64 start, end;       /* the earliest and the latest over its rows */
  gint64 dispatch, finish; /* likewise over those with scheduler timing */
  gint64 submit;           /* when it was submitted, or MS_NO_SUBMIT */
  guint32 name;            /* in the run's names */
  MsRef ref;               /* the indexes of a schedule's tasks are consecutive */
} MsScheduleTask;

/* One execution of a task on a core. */
typedef struct
{
  gint64 start, end;
  guint32 task, core;
  gint64 dispatch, finish; /* the scheduler posts it, and notices its end; only if timed */
  gint64 receive;          /* the core sees it */
  guint32 item;            /* of its bar */
  guint8 engine, timed;
} MsScheduleRow;

/* A kind of core. */
typedef struct
{
  const char *name;
  guint32 n_cores; /* with rows or without */
  gboolean has_rows;
} MsScheduleEngine;

typedef struct
{
  MsClock clock;
  gint64 epoch; /* the number by which the user knows this execution, or -1 */

  MsScheduleTask *tasks; /* in the order of their first rows */
  MsScheduleRow *rows;   /* in file order; cores are numbered as they first appear */
  gint64 *core_ids;
  guint32 n_tasks, n_rows, n_cores, n_engines;
  MsScheduleEngine engines[MS_MAX_ENGINES];
  gboolean is_timed; /* every row is */

  /* What waits for what. The first n_tasks nodes are the tasks. The rest have no rows (barriers, allocations,
   * skipped tasks), and dependencies pass through them. */
  MsDigraph waits;
} MsSchedule;

void ms_schedule_free (MsSchedule *self);

/* Returns the producers or consumers of @node, as an array of tasks. This walks through every node without
 * rows on the way, so it suits one node and not all of them. @kept, unless NULL, flags the edges of @node
 * that count. */
GArray *
ms_schedule_list_neighbours (const MsSchedule *self, guint32 node, MsDirection direction, const guint8 *kept);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsSchedule, ms_schedule_free)
