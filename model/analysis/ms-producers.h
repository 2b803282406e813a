/* A task's producers: the one definition that every timing analysis uses.
 *
 * Dependencies pass through nodes without rows, which stand for all the tasks that their incoming edges stand
 * for. A barrier between m and n tasks has m + n edges but m * n pairs, so producers are never listed: each
 * rule asks only for the best of them by some measure, and that is carried through. */

#pragma once

#include "model/core/ms-run.h"

/* Ticks by which a producer's end may follow its consumer's start: two processors stamp them. */
#define MS_DEFAULT_TOLERANCE 2

typedef struct
{
  const gint64 *measures; /* by task; the greatest is best */
  enum
  {
    MS_TIES_TO_EARLIEST_EDGE,
    MS_TIES_TO_LEAST_ID,
    MS_TIES_TO_GREATEST_ID,
    MS_TIES_TO_GREATEST_TEXT
  } ties;
  const guint8 *kept;    /* by edge: which of those into tasks count; NULL for all */
  const guint8 *present; /* by task: which count as having rows; NULL for all */

  /* If not NULL, this is the measures, and each task's own grows by that of its best producer: the longest
   * path. */
  gint64 *lengths;
} MsRanking;

/* Returns for each node the best of its producers, or MS_NONE. @schedule must have no cycle. */
guint32 *ms_find_best_producers (const MsSchedule *schedule, MsRanking ranking);

/* Returns one measure for each task: the gint64 member of MsScheduleTask at @offset. */
gint64 *ms_measure_tasks (const MsSchedule *schedule, gsize offset);

#define MS_MEASURE(schedule, member) ms_measure_tasks ((schedule), offsetof (MsScheduleTask, member))

typedef struct
{
  guint8 *kept; /* by edge into a task: it stands for some tasks, and all of them happened before */
  guint32 n_kept, n_broken;
  guint8 *has_broken; /* by task */
} MsKeptEdges;

/* A task happened before another if it ended by the other's start, within @tolerance, and its @starts is
 * earlier. */
MsKeptEdges ms_find_kept_edges (const MsSchedule *schedule, const gint64 *starts, gint64 tolerance);
void ms_kept_edges_clear (MsKeptEdges *self);

/* Orders ids as their decimal texts, so that 9 follows 10. simpler's reports break ties so, and ties are
 * common. */
int ms_compare_as_text (guint64 a, guint64 b);

/* Fails, saying why, unless @run has tasks with times and dependencies. */
gboolean ms_run_check_schedules (MsRun *run, GError **error);

/* Returns schedule @index if it has no cycle. */
const MsSchedule *ms_run_get_acyclic_schedule (MsRun *run, guint index, GError **error);

/* Gives the schedule with @epoch; for -1 the last, since the first is often cold. */
gboolean ms_run_find_schedule (MsRun *run, gint64 epoch, guint *index, GError **error);

/* Gives the schedule that the task @ref is in, and its number there. */
gboolean ms_run_locate_task (MsRun *run, MsRef ref, guint *index, guint32 *task);

/* Returns the task of schedule @index that has the label or id @text, or MS_NONE. */
guint32 ms_run_find_scheduled_task (MsRun *run, guint index, const char *text);

/* Begins a section on one execution, with the fields that identify it. */
MsReport *ms_report_new_for_schedule (const MsRun *run, const MsSchedule *schedule, gboolean with_directory);

/* Appends a task's name and label: QK(r0t7). */
void ms_schedule_append_task (MsRun *run, const MsSchedule *schedule, guint32 task, GString *out);

static inline MsValue
ms_schedule_to_us (const MsSchedule *schedule, double ticks)
{
  return ms_real (ms_clock_to_us (&schedule->clock, ticks));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsKeptEdges, ms_kept_edges_clear)
