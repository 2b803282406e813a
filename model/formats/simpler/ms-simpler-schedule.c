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
          (MsScheduleTask){ task->id,
                            task->start,
                            task->end,
                            MS_MAX_TICK,
                            -MS_MAX_TICK,
                            MS_NO_SUBMIT,
                            task->name,
                            ms_ref (MS_REF_TASK, first + i),
                            task->node != MS_NONE ? self->deps->nodes[task->node].position : MS_NONE };
    }
  schedule->rows = g_new (MsScheduleRow, ms_buckets_size (&capture->rows_by_run, run));
  schedule->core_ids = g_new (gint64, MIN (capture->n_cores, ms_buckets_size (&capture->rows_by_run, run)));
  schedule->is_timed = TRUE;
  MS_BUCKET_FOREACH (index, &capture->rows_by_run, run)
    {
      const MsRow *row = &capture->rows[index];
      guint32 core = ms_id_map_number (&cores, row->core);
      MsScheduleTask *task = &schedule->tasks[self->row_links[index].task - first];

      schedule->rows[schedule->n_rows++] = (MsScheduleRow){ row->start,
                                                            row->end,
                                                            self->row_links[index].task - first,
                                                            core,
                                                            row->dispatch,
                                                            row->finish,
                                                            row->receive,
                                                            ms_simpler_get_item (self, MS_BAR_WORKER, index),
                                                            row->engine,
                                                            row->timed };
      schedule->is_timed &= row->timed;
      task->dispatch = row->timed ? MIN (task->dispatch, row->dispatch) : task->dispatch;
      task->finish = row->timed ? MAX (task->finish, row->finish) : task->finish;
      if (core < schedule->n_cores)
        continue;

      gint64 id = schedule->core_ids[schedule->n_cores++] = capture->cores[row->core].id;

      schedule->engines[row->engine].has_rows = TRUE;
      schedule->engines[row->engine].n_cores +=
          id >= capture->core_engines->len
          || g_array_index (capture->core_engines, guint8, id) != row->engine;
    }
}

static void
add_engines (const MsCapture *capture, MsSchedule *schedule)
{
  schedule->n_engines = MS_N_ENGINES;
  for (MsEngine engine = 0; engine < MS_N_ENGINES; engine++)
    schedule->engines[engine].name = ms_engine_get_name (engine);
  for (guint i = 0; i < capture->core_engines->len; i++)
    schedule->engines[g_array_index (capture->core_engines, guint8, i)].n_cores++;
}

/* The host's records are on another clock, and do not count. */
static void
add_submits (const MsSimpler *self, guint32 run, MsSchedule *schedule)
{
  MS_BUCKET_FOREACH (index, &self->capture->phases_by_run, run)
    {
      const MsPhase *phase = &self->capture->phases[index];
      guint32 task = (phase->flags & MS_PHASE_HAS_TASK)
                             && self->capture->tracks[phase->track].kind == MS_TRACK_ORCHESTRATOR
                         ? ms_simpler_find_task (self, run, phase->task_id)
                         : MS_NONE;

      if (task != MS_NONE && (task -= self->runs[run].first_task) < schedule->n_tasks)
        schedule->tasks[task].submit = MAX (schedule->tasks[task].submit, phase->end);
    }
}

static void
add_waits (const MsSimpler *self, guint32 run, MsSchedule *schedule)
{
  const MsDeps *deps = self->deps;
  const MsTask *tasks = self->tasks + self->runs[run].first_task;
  guint32 *numbers = schedule->graph_nodes = ms_indexes_new (deps->graph.n_nodes);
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
  add_engines (self->capture, schedule);
  add_submits (self, index, schedule);
  if (self->deps != NULL)
    add_waits (self, index, schedule);
  else
    ms_digraph_init (&schedule->waits, schedule->n_tasks, NULL, 0);
  return schedule;
}
