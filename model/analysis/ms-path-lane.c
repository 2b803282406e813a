#include "model/analysis/ms-path-lane.h"

static const struct
{
  const char *title, *description;
} kinds[MS_N_PATH_KINDS] = {
  [MS_PATH_CHAIN] = { N_ ("Chain of causes"),
                      N_ ("What set the length of this run, with evidence for each step. Start here") },
  [MS_PATH_OBSERVED] = { N_ ("Observed path"),
                         N_ ("Much the same by whole tasks, as simpler’s critical_path reports it") },
  [MS_PATH_STATIC] = { N_ ("Static path"),
                       N_ ("The longest chain of dependencies: the least time with unlimited cores") },
};

const char *
ms_path_get_title (MsPathKind kind)
{
  return _ (kinds[kind].title);
}

const char *
ms_path_get_description (MsPathKind kind)
{
  return _ (kinds[kind].description);
}

typedef struct
{
  MsRun *run;
  MsStringPool *names;
  GArray *slices, *tasks, *colors;
} Builder;

static void
add_slice (Builder *self, guint32 row, gint64 start, gint64 end, MsRef task, const char *name, MsColor color)
{
  guint32 id = ms_string_pool_intern (self->names, name, -1);

  if (id == self->colors->len)
    g_array_append_val (self->colors, color);
  *ms_array_push (self->slices, MsSlice) =
      (MsSlice){ MAX (start, 0), MAX (end, 0), id, self->tasks->len, row };
  g_array_append_val (self->tasks, task);
}

static void
add_path (Builder *self, const MsSchedule *schedule, MsPathKind kind)
{
  g_autoptr (MsCriticalPaths) paths = ms_critical_paths_find (schedule, MS_DEFAULT_TOLERANCE);

  for (guint i = 0; i < paths->steps[kind]->len; i++)
    {
      const MsPathStep *step = &g_array_index (paths->steps[kind], MsPathStep, i);
      const MsScheduleTask *task = &schedule->tasks[step->task];
      const char *name = ms_string_pool_get (self->run->names, task->name);

      if (step->stall > 0)
        add_slice (self, MS_PATH_ROW_STALLS, task->start - step->stall, task->start, task->ref,
                   ms_stall_get_title (step->kind), ms_stall_get_color (step->kind));
      add_slice (self, MS_PATH_ROW_TASKS, task->start, task->end, task->ref, name, ms_color_for_name (name));
    }
}

/* The time for which ready work queued behind a row is marked under its end. */
static void
add_chain (Builder *self, const MsCauses *causes)
{
  for (guint i = 0; i < causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (causes->chain, MsChainLink, i);
      const MsScheduleRow *row = &causes->schedule->rows[link->row];
      const char *name = ms_string_pool_get (self->run->names, causes->schedule->tasks[row->task].name);
      MsRef bar = ms_ref (MS_REF_SLICE, row->item);
      gint64 at = link->from;

      for (gsize k = 0; k <= G_N_ELEMENTS (ms_waits_in_order); k++)
        {
          MsTimeKind kind = k < G_N_ELEMENTS (ms_waits_in_order) ? ms_waits_in_order[k] : MS_TIME_CORE;

          at = kind == MS_TIME_CORE ? row->end - link->times.ticks[kind] : at;
          if (link->times.ticks[kind] > 0)
            add_slice (self, kind == MS_TIME_CORE ? MS_PATH_ROW_QUEUES : MS_PATH_ROW_STALLS, at,
                       at + link->times.ticks[kind], bar, _ (ms_time_kind_get (kind)->title),
                       ms_time_kind_get (kind)->color);
          at += link->times.ticks[kind];
        }
      add_slice (self, MS_PATH_ROW_TASKS, row->start, row->end, bar, name, ms_color_for_name (name));
    }
}

/* A task shows only what it adds to the path. */
static void
remove_overlaps (MsSlice *slices, guint32 count)
{
  gint64 frontier[MS_PATH_ROW_QUEUES + 1] = { 0 };

  ms_slices_sort (slices, count);
  for (MsSlice *slice = slices; slice < slices + count; slice++)
    {
      slice->start = MAX (slice->start, frontier[slice->row]);
      frontier[slice->row] = slice->end = MAX (slice->end, slice->start);
    }
}

static gpointer
build (MsRun *run, guint kind, MsJob *job, GError **error)
{
  if (!ms_run_check_schedules (run, error))
    return NULL;
  for (guint i = 0; i < run->n_schedules; i++)
    if (!ms_job_check (job, error) || ms_run_get_acyclic_schedule (run, i, error) == NULL
        || (kind == MS_PATH_CHAIN && ms_run_get_causes (run, i, error) == NULL))
      return NULL;

  const MsTimeline *timeline = ms_run_get_timeline (run, job, error);

  if (timeline == NULL)
    return NULL;

  g_autoptr (GArray) slices = ms_array_new (MsSlice);
  g_autoptr (GArray) colors = ms_array_new (MsColor);
  Builder builder = { run, ms_string_pool_new (), slices, ms_array_new (MsRef), colors };
  MsPathLane *self = g_new (MsPathLane, 1);
  guint32 count;

  for (guint i = 0; i < run->n_schedules; i++)
    if (kind == MS_PATH_CHAIN)
      add_chain (&builder, ms_run_get_causes (run, i, NULL));
    else
      add_path (&builder, ms_run_get_schedule (run, i), kind);
  remove_overlaps ((MsSlice *) slices->data, slices->len);

  self->title = ms_path_get_title (kind);
  self->names = builder.names;
  self->tasks = ms_array_finish (builder.tasks, &count);
  self->highlight = ms_highlight_new_for_tasks (run, timeline, self->tasks, count);
  self->timeline = ms_timeline_new (self->names, timeline->clock);
  memcpy (self->timeline->colors, colors->data, colors->len * sizeof (MsColor));
  ms_timeline_add_group (self->timeline, 0, self->title, 0);
  ms_lane_set_slices (ms_timeline_add_lane (self->timeline, 0, "%s", self->title),
                      (const MsSlice *) slices->data, slices->len);
  ms_timeline_finish (self->timeline);
  return self;
}

static void
free_path_lane (gpointer data)
{
  MsPathLane *self = data;

  ms_timeline_free (self->timeline);
  ms_highlight_free (self->highlight);
  ms_string_pool_free (self->names);
  g_free (self->tasks);
  g_free (self);
}

const MsPathLane *
ms_run_get_path_lane (MsRun *run, MsPathKind kind, MsJob *job, GError **error)
{
  static const MsDerivation derivation = { build, free_path_lane };

  return ms_run_derive (run, &derivation, kind, job, error);
}
