#include "model/analysis/ms-producers.h"

int
ms_compare_as_text (guint64 a, guint64 b)
{
  unsigned __int128 left = a, right = b;

  for (guint64 i = a, k = b; i >= 10 || k >= 10; i /= 10, k /= 10)
    {
      left *= i < 10 ? 10 : 1;
      right *= k < 10 ? 10 : 1;
    }
  return left != right ? MS_COMPARE (left, right) : MS_COMPARE (a, b);
}

static gboolean
is_better (const MsSchedule *schedule, const MsRanking *ranking, guint32 a, guint32 b)
{
  if (ranking->measures[a] != ranking->measures[b] || ranking->ties == MS_TIES_TO_EARLIEST_EDGE)
    return ranking->measures[a] > ranking->measures[b];

  guint64 left = schedule->tasks[a].id, right = schedule->tasks[b].id;

  return ranking->ties == MS_TIES_TO_GREATEST_TEXT ? ms_compare_as_text (left, right) > 0
         : ranking->ties == MS_TIES_TO_LEAST_ID    ? left < right
                                                   : left > right;
}

static inline gboolean
is_task (const MsSchedule *schedule, const guint8 *present, guint32 node)
{
  return node < schedule->n_tasks && (present == NULL || present[node]);
}

guint32 *
ms_find_best_producers (const MsSchedule *schedule, MsRanking ranking)
{
  guint32 *best = ms_indexes_new (schedule->waits.n_nodes);

  ranking.measures = ranking.lengths != NULL ? ranking.lengths : ranking.measures;
  for (guint32 i = 0; i < schedule->waits.n_nodes; i++)
    {
      guint32 node = schedule->waits.order[i];

      MS_BUCKET_FOREACH (edge, &schedule->waits.in, node)
        {
          guint32 from = schedule->waits.edges[edge].from,
                  task = is_task (schedule, ranking.present, from) ? from : best[from];

          if (task != MS_NONE && (ranking.kept == NULL || node >= schedule->n_tasks || ranking.kept[edge])
              && (best[node] == MS_NONE || is_better (schedule, &ranking, task, best[node])))
            best[node] = task;
        }
      if (ranking.lengths != NULL && node < schedule->n_tasks && best[node] != MS_NONE
          && __builtin_add_overflow (ranking.lengths[node], ranking.lengths[best[node]],
                                     &ranking.lengths[node]))
        ranking.lengths[node] = G_MAXINT64;
    }
  return best;
}

gint64 *
ms_measure_tasks (const MsSchedule *schedule, gsize offset)
{
  gint64 *measures = g_new0 (gint64, schedule->n_tasks + 1);

  for (guint32 task = 0; task < schedule->n_tasks; task++)
    measures[task] = G_STRUCT_MEMBER (gint64, &schedule->tasks[task], offset);
  return measures;
}

MsKeptEdges
ms_find_kept_edges (const MsSchedule *schedule, const gint64 *starts, gint64 tolerance)
{
  MsKeptEdges self = { .kept = g_new0 (guint8, schedule->waits.n_edges + 1),
                       .has_broken = g_new0 (guint8, schedule->n_tasks + 1) };
  g_autofree gint64 *ends = MS_MEASURE (schedule, end);
  g_autofree guint32 *last_to_end = ms_find_best_producers (schedule, (MsRanking){ ends }),
                     *last_to_start = ms_find_best_producers (schedule, (MsRanking){ starts });

  for (guint32 edge = 0; edge < schedule->waits.n_edges; edge++)
    {
      MsEdge link = schedule->waits.edges[edge];
      gboolean is_direct = link.from < schedule->n_tasks;

      if (link.to >= schedule->n_tasks || (!is_direct && last_to_end[link.from] == MS_NONE))
        continue;

      gint64 start = schedule->tasks[link.to].start;

      self.kept[edge] = ends[is_direct ? link.from : last_to_end[link.from]] - start <= tolerance
                        && starts[is_direct ? link.from : last_to_start[link.from]] < start;
      self.n_kept += self.kept[edge];
      self.n_broken += !self.kept[edge];
      self.has_broken[link.to] |= !self.kept[edge];
    }
  return self;
}

void
ms_kept_edges_clear (MsKeptEdges *self)
{
  g_clear_pointer (&self->kept, g_free);
  g_clear_pointer (&self->has_broken, g_free);
}

gboolean
ms_run_check_schedules (MsRun *run, GError **error)
{
  if (run->n_schedules > 0 && run->why_no_dependencies == NULL)
    return TRUE;
  return ms_fail (error, MS_ERROR_UNSUITABLE, "%s: %s", run->path,
                  run->why_no_dependencies != NULL ? run->why_no_dependencies
                                                   : _ ("it has no tasks with times"));
}

const MsSchedule *
ms_run_get_acyclic_schedule (MsRun *run, guint index, GError **error)
{
  const MsSchedule *schedule = ms_run_get_schedule (run, index);

  if (schedule->waits.order != NULL)
    return schedule;
  ms_fail (error, MS_ERROR_UNSUITABLE,
           _ ("%s: its dependencies form a cycle, so the graph cannot be of this run"), run->path);
  return NULL;
}

gboolean
ms_run_find_schedule (MsRun *run, gint64 epoch, guint *index, GError **error)
{
  for (*index = run->n_schedules; (*index)-- > 0;)
    if (epoch < 0 || ms_run_get_schedule (run, *index)->epoch == epoch)
      return TRUE;
  return epoch < 0 ? ms_run_check_schedules (run, error)
                   : ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no run with the epoch %lld"),
                              run->path, (long long) epoch);
}

gboolean
ms_run_locate_task (MsRun *run, MsRef ref, guint *index, guint32 *task)
{
  ref = ms_run_convert (run, ref, MS_REF_TASK);
  for (*index = 0; *index < run->n_schedules && ref.kind != MS_REF_NONE; ++*index)
    {
      const MsSchedule *schedule = ms_run_get_schedule (run, *index);

      *task = ref.index - schedule->tasks[0].ref.index;
      if (*task < schedule->n_tasks)
        return TRUE;
    }
  return FALSE;
}

guint32
ms_run_find_scheduled_task (MsRun *run, guint index, const char *text)
{
  const MsSchedule *schedule = ms_run_get_schedule (run, index);
  guint32 task;
  guint latest;

  /* A label finds the task in the last run that has it. */
  if (run->format->find == NULL || !ms_run_locate_task (run, run->format->find (run, text), &latest, &task))
    return MS_NONE;
  if (latest == index)
    return task;
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    if (schedule->tasks[i].id == ms_run_get_schedule (run, latest)->tasks[task].id)
      return i;
  return MS_NONE;
}

MsReport *
ms_report_new_for_schedule (const MsRun *run, const MsSchedule *schedule, gboolean with_directory)
{
  g_autofree char *title =
      schedule->epoch < 0 ? g_strdup (run->place)
                          : g_strdup_printf (_ ("%s / run %lld"), run->place, (long long) schedule->epoch);
  MsReport *report = ms_report_new (title);

  if (with_directory)
    ms_report_add (report, "directory", NULL, MS_UNIT_TEXT, ms_text (run->place));
  ms_report_add (report, "run_epoch", NULL, MS_UNIT_NUMBER,
                 ms_value_if (schedule->epoch >= 0, ms_int (schedule->epoch)));
  report->n_identifying = report->items->len;
  return report;
}

void
ms_schedule_append_task (MsRun *run, const MsSchedule *schedule, guint32 task, GString *out)
{
  g_string_append (out, ms_string_pool_get (run->names, schedule->tasks[task].name));
  ms_run_append_label (run, schedule->tasks[task].ref, g_string_append_c (out, '('));
  g_string_append_c (out, ')');
}
