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
  guint32 position;        /* in the order of submission; MS_NONE if it is not known */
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
  guint32 *graph_nodes; /* its node for each of the run's graph; may be NULL */
} MsSchedule;

void ms_schedule_free (MsSchedule *self);

typedef struct
{
  gint64 start, end;
} MsInterval;

/* From the first start to the last end. */
MsInterval ms_schedule_get_extent (const MsSchedule *self);

/* The ticks of work on each core of the busier engine, if it were shared evenly. @durations are by row, or
 * NULL for as measured. */
double ms_schedule_find_work_floor (const MsSchedule *self, const gint64 *durations);

/* Returns the cores in order of engine and id. */
guint32 *ms_schedule_sort_cores (const MsSchedule *self);
char *ms_schedule_name_core (const MsSchedule *self, const MsScheduleRow *row);

/* Returns the producers or consumers of @node, as an array of tasks. This walks through every node without
 * rows on the way, so it suits one node and not all of them. @kept, unless NULL, flags the edges of @node
 * that count. */
GArray *
ms_schedule_list_neighbours (const MsSchedule *self, guint32 node, MsDirection direction, const guint8 *kept);

/* The same with the producer that ends last, or the consumer that starts first, in front. */
GArray *ms_schedule_rank_neighbours (const MsSchedule *self, guint32 node, MsDirection direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsSchedule, ms_schedule_free)
