/* The ways from one thing in a simpler run to another. */

#include "model/formats/simpler/ms-simpler-private.h"

/* Of several runs the last is taken, since the first is often cold. */
static MsRef
find_latest_task (const MsSimpler *self, guint64 id)
{
  guint32 task = MS_NONE;

  for (guint32 run = self->capture != NULL ? self->capture->n_runs : 0; run > 0 && task == MS_NONE; run--)
    task = ms_simpler_find_task (self, run - 1, id);
  return ms_ref (MS_REF_TASK, task);
}

MsRef
ms_simpler_find (MsRun *run, const char *text)
{
  const MsSimpler *self = run->records;
  const char *opening = strrchr (text, '(');
  g_autofree char *label = opening != NULL && g_str_has_suffix (text, ")") && !g_ascii_isdigit (opening[1])
                               ? g_strndup (opening + 1, strlen (opening) - 2)
                               : g_strdup (text);
  guint64 id;

  if (!ms_task_id_parse (self->runtime, label, &id))
    return MS_NO_REF;

  MsRef task = find_latest_task (self, id);

  return task.kind == MS_REF_NONE && self->deps != NULL ? ms_ref (MS_REF_NODE, ms_deps_find (self->deps, id))
                                                        : task;
}

MsRef
ms_simpler_convert (MsRun *run, MsRef ref, MsRefKind kind)
{
  const MsSimpler *self = run->records;

  if (ref.kind == MS_REF_SLICE)
    ref = ms_ref (MS_REF_TASK, ms_simpler_get_bar_task (self, ms_simpler_get_bar (self, ref.index)));
  else if (ref.kind == MS_REF_NODE)
    ref = find_latest_task (self, self->deps->nodes[ref.index].id);
  if (ref.kind != MS_REF_TASK)
    return MS_NO_REF;
  if (kind == MS_REF_NODE)
    return ms_ref (kind, self->tasks[ref.index].node);
  if (kind == MS_REF_NAME)
    return ms_ref (kind, self->tasks[ref.index].name);
  return kind == MS_REF_TASK ? ref : MS_NO_REF;
}

void
ms_simpler_list_slices (MsRun *run, MsRef task, GArray *items)
{
  const MsSimpler *self = run->records;
  guint first = items->len;

  MS_BUCKET_FOREACH (row, &self->rows_by_task, task.index)
    {
      guint32 item = ms_simpler_get_item (self, MS_BAR_WORKER, row);

      g_array_append_val (items, item);
      if (self->capture->rows[row].start < self->capture->rows[g_array_index (items, guint32, first)].start)
        {
          g_array_index (items, guint32, items->len - 1) = g_array_index (items, guint32, first);
          g_array_index (items, guint32, first) = item;
        }
    }
  MS_BUCKET_FOREACH (row, &self->rows_by_task, task.index)
    if (self->capture->rows[row].timed)
      *ms_array_push (items, guint32) = ms_simpler_get_item (self, MS_BAR_SCHEDULED, row);
  MS_BUCKET_FOREACH (marker, &self->markers_by_task, task.index)
    *ms_array_push (items, guint32) = ms_simpler_get_item (self, MS_BAR_MARKER, marker);
}

GArray *
ms_simpler_list_neighbours (MsRun *run, guint32 task, MsDirection direction)
{
  const MsSimpler *self = run->records;

  if (self->deps == NULL)
    return ms_array_new (guint32);

  guint32 first = self->runs[self->tasks[task].run].first_task;
  GArray *tasks =
      ms_schedule_rank_neighbours (ms_run_get_schedule (run, self->tasks[task].run), task - first, direction);

  for (guint i = 0; i < tasks->len; i++)
    g_array_index (tasks, guint32, i) += first;
  return tasks;
}

MsRef
ms_simpler_follow (MsRun *run, MsRef ref, MsDirection direction)
{
  const MsSimpler *self = run->records;
  MsRef task = ms_run_convert (run, ref, MS_REF_TASK);

  if (task.kind != MS_REF_NONE)
    {
      g_autoptr (GArray) tasks = ms_simpler_list_neighbours (run, task.index, direction);

      if (tasks->len > 0)
        return ms_ref (MS_REF_TASK, g_array_index (tasks, guint32, 0));
    }
  if (ref.kind == MS_REF_EDGE)
    return ms_ref (MS_REF_NODE, ms_digraph_follow (&self->deps->graph, ref.index, direction));
  if (ref.kind == MS_REF_NODE)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (&self->deps->graph, direction), ref.index)
      return ms_ref (MS_REF_NODE, ms_digraph_follow (&self->deps->graph, edge, direction));
  return MS_NO_REF;
}
