/* One run of a capture as an MsSchedule. Its nodes begin with the run's tasks, in their own order. */

#include "model/formats/simpler/ms-simpler-private.h"

static void
add_tasks_and_rows (const MsSimpler *self, guint32 run, MsSchedule *schedule)
{
  const MsCapture *capture = self->capture;
  guint32 first = self->runs[run].first_task;
  g_auto (MsIdMap) cores = { 0 };

  schedule->n_tasks = self->runs[run].n_tasks_with_rows;
  schedule->tasks = g_new (MsScheduleTask, schedule->n_tasks);
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    {
      const MsTask *task = &self->tasks[first + i];

      schedule->tasks[i] =
          (MsScheduleTask){ task->id, task->start, task->end, task->name, ms_ref (MS_REF_TASK, first + i) };
    }
  schedule->rows = g_new (MsScheduleRow, ms_buckets_size (&capture->rows_by_run, run));
  MS_BUCKET_FOREACH (index, &capture->rows_by_run, run)
    {
      const MsRow *row = &capture->rows[index];

      schedule->rows[schedule->n_rows++] =
          (MsScheduleRow){ row->start, row->end, self->row_links[index].task - first,
                           ms_id_map_number (&cores, row->core) };
    }
  schedule->n_cores = cores.len;
}

static void
add_waits (const MsSimpler *self, guint32 run, MsSchedule *schedule)
{
  const MsDeps *deps = self->deps;
  const MsTask *tasks = self->tasks + self->runs[run].first_task;
  g_autofree guint32 *numbers = ms_indexes_new (deps->graph.n_nodes);
  MsEdge *edges = g_new (MsEdge, (gsize) deps->graph.n_edges + schedule->n_tasks);
  guint32 n_nodes = self->runs[run].n_tasks, n_edges = 0;

  for (guint32 i = 0; i < n_nodes; i++)
    if (tasks[i].node != MS_NONE)
      numbers[tasks[i].node] = i;
  for (guint32 node = 0; node < deps->graph.n_nodes; node++)
    if (numbers[node] == MS_NONE)
      numbers[node] = n_nodes++;
  for (guint32 i = 0; i < deps->graph.n_edges; i++)
    {
      guint32 pair = deps->pairs_in_file_order[i];
      MsEdge ends = deps->graph.edges[pair];

      if ((deps->pair_flags[pair] & MS_DEP_WAIT) && ends.from != ends.to)
        edges[n_edges++] = (MsEdge){ numbers[ends.from], numbers[ends.to] };
    }

  /* A modular task has no rows, but is not over until its sub-tasks are. */
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    {
      guint64 parent;
      guint32 node = tasks[i].node == MS_NONE && ms_task_id_get_parent (self->runtime, tasks[i].id, &parent)
                         ? ms_deps_find (deps, parent)
                         : MS_NONE;

      if (node != MS_NONE && deps->nodes[node].kind == MS_NODE_DUMMY && numbers[node] >= schedule->n_tasks)
        edges[n_edges++] = (MsEdge){ i, numbers[node] };
    }
  ms_digraph_init (&schedule->waits, n_nodes, edges, n_edges);
}

MsSchedule *
ms_simpler_build_schedule (MsRun *run, guint index)
{
  const MsSimpler *self = run->records;
  MsSchedule *schedule = g_new0 (MsSchedule, 1);

  schedule->clock = self->capture->clock;
  schedule->epoch = self->capture->epochs[index];
  add_tasks_and_rows (self, index, schedule);
  add_waits (self, index, schedule);
  return schedule;
}
