/* Joins a capture's rows and phases to the graph and the names. */

#include "model/formats/simpler/ms-simpler-private.h"

guint32
ms_simpler_add_function (MsSimpler *self, MsStringPool *names, gint32 func)
{
  guint32 index = ms_id_map_number (&self->function_numbers, (guint32) func);

  if (index == self->functions->len)
    {
      g_autoptr (GString) name = g_string_new (func < 0 ? "task" : NULL);

      if (func >= 0)
        ms_name_map_append (self->name_map, func, name);
      *ms_array_push (self->functions, MsFunction) =
          (MsFunction){ func, ms_string_pool_intern (names, name->str, -1) };
    }
  return index;
}

static guint32
name_function (MsSimpler *self, MsStringPool *names, gint32 func)
{
  guint32 index = ms_simpler_add_function (self, names, func);

  return g_array_index (self->functions, MsFunction, index).name;
}

guint32
ms_simpler_find_task (const MsSimpler *self, guint32 run, guint64 id)
{
  guint32 number = ms_id_map_lookup (&self->id_numbers, id);

  /* The first run's tasks are numbered as their ids are. */
  if (run == 0)
    return self->capture->n_runs > 0 && number < self->runs[0].n_tasks ? number : MS_NONE;
  return ms_id_map_lookup (&self->task_numbers, ms_pair_key (run, number));
}

/* Returns the task, which if it is new is added with the times given. */
static guint32
add_task (MsSimpler *self, GArray *tasks, guint32 run, guint64 id, gint64 start, gint64 end)
{
  guint32 number = ms_id_map_number (&self->id_numbers, id);
  guint32 task =
      run == 0 ? number : ms_id_map_add (&self->task_numbers, ms_pair_key (run, number), tasks->len);

  if (task == tasks->len)
    *ms_array_push (tasks, MsTask) =
        (MsTask){ .id = id,
                  .start = start,
                  .end = end,
                  .run = run,
                  .node = self->deps != NULL ? ms_deps_find (self->deps, id) : MS_NONE,
                  .name = MS_NONE };
  return task;
}

static const MsDepsNode *
find_node (const MsSimpler *self, guint64 id)
{
  guint32 node = self->deps != NULL ? ms_deps_find (self->deps, id) : MS_NONE;

  return node != MS_NONE ? &self->deps->nodes[node] : NULL;
}

static gboolean
is_instant (const MsCapture *capture, const MsPhase *phase)
{
  return capture->tracks[phase->track].kind == MS_TRACK_SCHEDULER
         && (phase->kind == MS_PHASE_DUMMY_TASK || phase->kind == MS_PHASE_PREDICATED_SKIP);
}

static gboolean
is_submit (const MsCapture *capture, const MsPhase *phase)
{
  MsTrackKind kind = capture->tracks[phase->track].kind;

  return (kind == MS_TRACK_ORCHESTRATOR || kind == MS_TRACK_HOST_ORCHESTRATOR)
         && phase->kind == MS_PHASE_SUBMIT && (phase->flags & MS_PHASE_HAS_TASK);
}

/* A submit of something that never retired and has no kernel slots is an allocation. */
static void
find_allocations (MsSimpler *self, MsStringPool *names, GArray *markers)
{
  const MsCapture *capture = self->capture;
  g_auto (MsIdMap) retired = { 0 };

  for (guint32 i = 0; i < capture->n_rows; i++)
    ms_id_map_number (&retired, capture->rows[i].id);
  for (guint i = 0; i < markers->len; i++)
    ms_id_map_number (&retired, capture->phases[g_array_index (markers, MsMarker, i).phase].task_id);
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      if (!is_submit (capture, &capture->phases[i])
          || ms_id_map_lookup (&retired, capture->phases[i].task_id) != MS_NONE)
        continue;

      const MsDepsNode *node = find_node (self, capture->phases[i].task_id);

      if (node == NULL || (node->kind != MS_NODE_SUBMIT && node->kind != MS_NODE_DUMMY))
        *ms_array_push (markers, MsMarker) =
            (MsMarker){ i, MS_NONE, ms_string_pool_intern (names, "alloc", -1) };
    }
}

static void
find_markers (MsSimpler *self, MsStringPool *names)
{
  const MsCapture *capture = self->capture;
  GArray *markers = ms_array_new (MsMarker);
  gboolean has_submits = FALSE;

  self->phase_names = ms_indexes_new (ms_string_pool_get_count (capture->words));
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      const MsPhase *phase = &capture->phases[i];

      has_submits |= is_submit (capture, phase);
      if (is_instant (capture, phase))
        {
          const MsDepsNode *node = find_node (self, phase->task_id);
          guint32 name =
              phase->kind == MS_PHASE_DUMMY_TASK
                  ? ms_string_pool_intern (names, "dummy", -1)
                  : name_function (self, names, node != NULL ? ms_deps_node_get_kernel (node) : -1);

          *ms_array_push (markers, MsMarker) = (MsMarker){ i, MS_NONE, name };
        }
      else if (self->phase_names[phase->kind] == MS_NONE)
        self->phase_names[phase->kind] =
            ms_string_pool_intern (names, ms_string_pool_get (capture->words, phase->kind), -1);
    }
  if (has_submits)
    find_allocations (self, names, markers);
  self->markers = ms_array_finish (markers, &self->n_markers);
}

static void
link_row (MsSimpler *self, MsStringPool *names, GArray *tasks, guint32 index)
{
  const MsRow *row = &self->capture->rows[index];
  guint32 number = add_task (self, tasks, row->run, row->id, row->start, row->end);
  MsTask *task = &g_array_index (tasks, MsTask, number);
  const MsDepsNode *node = task->node != MS_NONE ? &self->deps->nodes[task->node] : NULL;
  gint32 func = row->func;

  /* The file cannot tell the two vector slots apart. */
  if (func < 0 && node != NULL)
    func = node->kernels[row->engine == MS_ENGINE_AIC       ? MS_SLOT_AIC
                         : node->kernels[MS_SLOT_AIV0] >= 0 ? MS_SLOT_AIV0
                                                            : MS_SLOT_AIV1];
  if (task->name == MS_NONE)
    {
      gint32 kernel =
          node != NULL && node->kind == MS_NODE_SUBMIT ? ms_deps_node_get_kernel (node) : row->func;

      task->name =
          kernel >= 0 ? name_function (self, names, kernel) : ms_string_pool_intern (names, "unknown", -1);
    }
  task->start = MIN (task->start, row->start);
  task->end = MAX (task->end, row->end);
  task->engines |= 1 << row->engine;
  self->row_links[index] = (MsRowLink){ number, ms_simpler_add_function (self, names, func) };
}

static void
link_marker (MsSimpler *self, GArray *tasks, MsMarker *marker)
{
  const MsPhase *phase = &self->capture->phases[marker->phase];
  MsSlice slice = ms_simpler_get_slice (self, (MsBar){ MS_BAR_MARKER, (guint32) (marker - self->markers) });

  marker->task = add_task (self, tasks, phase->run, phase->task_id, slice.start, slice.end);

  MsTask *task = &g_array_index (tasks, MsTask, marker->task);

  if (task->name == MS_NONE)
    task->name = marker->name;
}

static void
gather_tasks (MsSimpler *self, MsStringPool *names)
{
  const MsCapture *capture = self->capture;
  GArray *tasks = ms_array_new (MsTask);
  g_autofree guint32 *marker_runs = g_new (guint32, self->n_markers + 1);
  g_auto (MsBuckets) markers_by_run = { 0 };

  for (guint32 i = 0; i < self->n_markers; i++)
    {
      const MsPhase *phase = &capture->phases[self->markers[i].phase];

      marker_runs[i] = phase->flags & MS_PHASE_HAS_TASK ? phase->run : MS_NONE;
    }
  ms_buckets_init (&markers_by_run, capture->n_runs, marker_runs, sizeof (guint32), self->n_markers);
  ms_id_map_reserve (&self->id_numbers, self->deps != NULL ? self->deps->graph.n_nodes : 0);
  self->runs = g_new0 (MsTaskRange, capture->n_runs + 1);
  self->row_links = g_new (MsRowLink, capture->n_rows + 1);
  for (guint32 run = 0; run < capture->n_runs; run++)
    {
      MsTaskRange *range = &self->runs[run];

      range->first_task = tasks->len;
      MS_BUCKET_FOREACH (row, &capture->rows_by_run, run)
        link_row (self, names, tasks, row);
      range->n_tasks_with_rows = tasks->len - range->first_task;
      MS_BUCKET_FOREACH (marker, &markers_by_run, run)
        link_marker (self, tasks, &self->markers[marker]);
      range->n_tasks = tasks->len - range->first_task;
    }
  self->tasks = ms_array_finish (tasks, &self->n_tasks);
  ms_buckets_init_by (&self->rows_by_task, self->n_tasks, MsRowLink, self->row_links, task, capture->n_rows);
  ms_buckets_init_by (&self->markers_by_task, self->n_tasks, MsMarker, self->markers, task, self->n_markers);
}

static gboolean
is_listed (const MsSimpler *self, guint32 node)
{
  return node != MS_NONE && self->deps->nodes[node].position != MS_NONE;
}

/* The graph decides for a task that it lists. Any other is SPMD if in some run it has several rows on one
 * engine. */
static void
mark_spmd (MsSimpler *self)
{
  g_auto (MsIdMap) repeated = { 0 };

  for (guint32 i = 0; i < self->n_tasks; i++)
    {
      const MsTask *task = &self->tasks[i];

      if (!is_listed (self, task->node) && ms_buckets_size (&self->rows_by_task, i) > 1
          && (task->engines & (task->engines - 1)) == 0)
        ms_id_map_number (&repeated, task->id);
    }
  for (guint32 i = 0; i < self->n_tasks; i++)
    {
      MsTask *task = &self->tasks[i];

      task->spmd = is_listed (self, task->node) ? self->deps->nodes[task->node].blocks > 1
                                                : ms_id_map_lookup (&repeated, task->id) != MS_NONE;
    }
}

/* Returns FALSE for a task that neither ran nor retired as a dummy. */
static gboolean
find_retirement (const MsSimpler *self, guint32 task, gint64 *tick)
{
  gboolean found = FALSE;

  *tick = G_MININT64;
  MS_BUCKET_FOREACH (index, &self->rows_by_task, task)
    {
      const MsRow *row = &self->capture->rows[index];

      *tick = MAX (*tick, row->timed ? row->finish : row->end);
      found = TRUE;
    }
  MS_BUCKET_FOREACH (marker, &self->markers_by_task, task)
    {
      const MsPhase *phase = &self->capture->phases[self->markers[marker].phase];

      if (phase->kind == MS_PHASE_DUMMY_TASK)
        {
          *tick = MAX (*tick, phase->end);
          found = TRUE;
        }
    }
  return found;
}

static void
find_expansions (MsSimpler *self, MsStringPool *names)
{
  const MsCapture *capture = self->capture;
  GArray *expansions = ms_array_new (MsExpansion);
  g_auto (MsIdMap) numbers = { 0 };
  guint kept = 0;

  /* A modular task's id fits 32 bits. */
  for (guint32 i = 0; i < capture->n_phases; i++)
    {
      const MsPhase *phase = &capture->phases[i];

      if (phase->kind != MS_PHASE_GRAPH_PREPARE || !(phase->flags & MS_PHASE_HAS_TASK)
          || phase->task_id > G_MAXUINT32)
        continue;

      guint32 number = ms_id_map_number (&numbers, ms_pair_key (phase->run, (guint32) phase->task_id));

      if (number == expansions->len)
        *ms_array_push (expansions, MsExpansion) = (MsExpansion){ phase->task_id,
                                                                  phase->start,
                                                                  G_MININT64,
                                                                  phase->run,
                                                                  .least_local_id = G_MAXUINT32,
                                                                  .execution_start = G_MAXINT64 };
      g_array_index (expansions, MsExpansion, number).n_prepares++;
      g_array_index (expansions, MsExpansion, number).prepare_ticks += phase->end - phase->start;
      g_array_index (expansions, MsExpansion, number).start =
          MIN (g_array_index (expansions, MsExpansion, number).start, phase->start);
    }
  for (guint32 task = 0; task < self->n_tasks && numbers.len > 0; task++)
    {
      guint64 parent;
      gint64 retired;

      if (!ms_task_id_get_parent (self->runtime, self->tasks[task].id, &parent)
          || !find_retirement (self, task, &retired))
        continue;

      guint32 number = ms_id_map_lookup (&numbers, ms_pair_key (self->tasks[task].run, (guint32) parent));

      if (number != MS_NONE)
        {
          MsExpansion *expansion = &g_array_index (expansions, MsExpansion, number);

          expansion->end = MAX (expansion->end, retired);
          expansion->n_sub_tasks++;
          expansion->least_local_id =
              MIN (expansion->least_local_id, ms_task_id_get_local (self->runtime, self->tasks[task].id));
          expansion->greatest_local_id =
              MAX (expansion->greatest_local_id, ms_task_id_get_local (self->runtime, self->tasks[task].id));
          expansion->execution_start = MIN (expansion->execution_start, self->tasks[task].start);
          MS_BUCKET_FOREACH (row, &self->rows_by_task, task)
            expansion->execution_start =
                MIN (expansion->execution_start,
                     capture->rows[row].timed ? capture->rows[row].dispatch : capture->rows[row].receive);
        }
    }
  for (guint i = 0; i < expansions->len; i++)
    if (g_array_index (expansions, MsExpansion, i).n_sub_tasks > 0)
      g_array_index (expansions, MsExpansion, kept++) = g_array_index (expansions, MsExpansion, i);
  self->expansions = ms_array_finish (g_array_set_size (expansions, kept), &self->n_expansions);
  if (kept > 0)
    self->expansion_name = ms_string_pool_intern (names, "GraphExecution", -1);
}

/* A graph need not list the sub-tasks of its modular tasks. */
static void
warn_of_unlisted_tasks (const MsSimpler *self, GPtrArray *notices)
{
  guint count = 0;

  for (guint32 i = 0; i < self->n_tasks; i++)
    {
      const MsTask *task = &self->tasks[i];
      guint64 parent;

      if (task->engines == 0 || is_listed (self, task->node))
        continue;

      guint32 modular = ms_task_id_get_parent (self->runtime, task->id, &parent)
                            ? ms_deps_find (self->deps, parent)
                            : MS_NONE;

      count += modular == MS_NONE || self->deps->nodes[modular].kind != MS_NODE_DUMMY;
    }
  if (count > 0)
    ms_warn (notices,
             ngettext ("%u task that ran is not in deps.json, which may be from another program.",
                       "%u tasks that ran are not in deps.json, which may be from another program.", count),
             count);
}

void
ms_simpler_link (MsSimpler *self, MsStringPool *names, GPtrArray *notices)
{
  if (self->capture == NULL)
    return;
  find_markers (self, names);
  gather_tasks (self, names);
  mark_spmd (self);
  find_expansions (self, names);
  if (self->deps != NULL && self->deps->has_task_list)
    warn_of_unlisted_tasks (self, notices);
}
