#include "model/analysis/ms-critical-path.h"

typedef struct
{
  guint32 task; /* MS_NONE if there is none */
  gint64 end;   /* of its row on that core */
} CorePredecessor;

typedef struct
{
  const MsSchedule *schedule;
  gint64 tolerance;
  guint32 *latest, *longest; /* by task: the best of its kept producers by end, and by length */
  gint64 *length;            /* by task: of the static path that ends with it */
  CorePredecessor *core_predecessors;
} Search;

/* Whether task @a, at time @a_end, wins over task @b at @b_end. */
static gboolean
is_later (const MsSchedule *schedule, guint32 a, gint64 a_end, guint32 b, gint64 b_end)
{
  return a_end != b_end ? a_end > b_end
                        : ms_compare_as_text (schedule->tasks[a].id, schedule->tasks[b].id) > 0;
}

static int
compare_rows (gconstpointer left, gconstpointer right, gpointer data)
{
  const MsSchedule *schedule = data;
  const MsScheduleRow *a = &schedule->rows[*(const guint32 *) left],
                      *b = &schedule->rows[*(const guint32 *) right];

  if (a->start != b->start)
    return MS_COMPARE (a->start, b->start);
  return a->end != b->end ? MS_COMPARE (a->end, b->end)
                          : ms_compare_as_text (schedule->tasks[a->task].id, schedule->tasks[b->task].id);
}

static void
find_core_predecessors (Search *self)
{
  const MsSchedule *schedule = self->schedule;
  g_auto (MsBuckets) by_core = { 0 };

  for (guint32 task = 0; task < schedule->n_tasks; task++)
    self->core_predecessors[task] = (CorePredecessor){ MS_NONE, G_MININT64 };
  ms_buckets_init_by (&by_core, schedule->n_cores, MsScheduleRow, schedule->rows, core, schedule->n_rows);
  for (guint32 core = 0; core < schedule->n_cores; core++)
    {
      const MsScheduleRow *before = NULL;

      ms_sort_indexes (ms_buckets_get (&by_core, core), ms_buckets_size (&by_core, core), compare_rows,
                       schedule);
      MS_BUCKET_FOREACH (index, &by_core, core)
        {
          const MsScheduleRow *row = &schedule->rows[index];
          CorePredecessor *best = &self->core_predecessors[row->task];

          if (before != NULL && row->start == schedule->tasks[row->task].start && before->task != row->task
              && before->end - row->start <= self->tolerance && before->end > best->end)
            *best = (CorePredecessor){ before->task, before->end };
          if (before == NULL || row->end > before->end)
            before = row;
        }
    }
}

static GArray *
reverse (GArray *steps)
{
  for (guint i = 0; i < steps->len / 2; i++)
    {
      MsPathStep step = g_array_index (steps, MsPathStep, i);

      g_array_index (steps, MsPathStep, i) = g_array_index (steps, MsPathStep, steps->len - 1 - i);
      g_array_index (steps, MsPathStep, steps->len - 1 - i) = step;
    }
  return steps;
}

static GArray *
walk_static (const Search *self, guint32 task)
{
  GArray *steps = ms_array_new (MsPathStep);

  do
    {
      *ms_array_push (steps, MsPathStep) = (MsPathStep){ .task = task };
      task = self->longest[task];
    }
  while (task != MS_NONE && self->length[task] > 0);
  return reverse (steps);
}

static GArray *
walk_observed (const Search *self, guint32 task)
{
  const MsScheduleTask *tasks = self->schedule->tasks;
  GArray *steps = ms_array_new (MsPathStep);

  while (task != MS_NONE)
    {
      CorePredecessor neighbour = self->core_predecessors[task];
      guint32 producer = self->latest[task];
      MsStallKind kind = producer != MS_NONE ? MS_STALL_DATA : MS_STALL_FRONT;

      if (neighbour.task != MS_NONE && tasks[neighbour.task].start < tasks[task].start
          && (producer == MS_NONE
              || is_later (self->schedule, neighbour.task, neighbour.end, producer, tasks[producer].end)))
        kind = MS_STALL_CORE;
      *ms_array_push (steps, MsPathStep) = (MsPathStep){ .task = task, .kind = kind };
      task = kind == MS_STALL_CORE ? neighbour.task : producer;
    }
  return reverse (steps);
}

static void
tile (const MsSchedule *schedule, MsCriticalPaths *paths)
{
  gint64 frontier = paths->start, total = 0;

  for (guint i = 0; i < paths->steps[MS_PATH_OBSERVED]->len; i++)
    {
      MsPathStep *step = &g_array_index (paths->steps[MS_PATH_OBSERVED], MsPathStep, i);
      const MsScheduleTask *task = &schedule->tasks[step->task];

      step->stall = MAX (0, task->start - frontier);
      step->compute = MAX (0, task->end - MAX (task->start, frontier));
      frontier = MAX (frontier, task->end);
      total += step->stall + step->compute;
    }
  g_assert (total == paths->makespan);
}

MsCriticalPaths *
ms_critical_paths_find (const MsSchedule *schedule, gint64 tolerance)
{
  g_return_val_if_fail (schedule->n_tasks > 0 && schedule->waits.order != NULL, NULL);

  g_autofree gint64 *starts = MS_MEASURE (schedule, start), *ends = MS_MEASURE (schedule, end),
                    *length = MS_MEASURE (schedule, end);
  g_auto (MsKeptEdges) edges = ms_find_kept_edges (schedule, starts, tolerance);

  for (guint32 task = 0; task < schedule->n_tasks; task++)
    length[task] -= starts[task];

  g_autofree guint32 *by_end =
      ms_find_best_producers (schedule, (MsRanking){ ends, MS_TIES_TO_GREATEST_TEXT, edges.kept });
  g_autofree guint32 *by_length =
      ms_find_best_producers (schedule, (MsRanking){ .kept = edges.kept, .lengths = length });
  g_autofree CorePredecessor *core_predecessors = g_new0 (CorePredecessor, schedule->n_tasks);
  Search search = { schedule, tolerance, by_end, by_length, length, core_predecessors };
  MsCriticalPaths *self = g_new0 (MsCriticalPaths, 1);
  guint32 last = 0, longest = 0;

  self->kept_edges = edges.n_kept;
  find_core_predecessors (&search);
  self->start = G_MAXINT64;
  for (guint32 task = 0; task < schedule->n_tasks; task++)
    {
      self->start = MIN (self->start, schedule->tasks[task].start);
      last = schedule->tasks[task].end > schedule->tasks[last].end ? task : last;
      longest = length[task] > length[longest] ? task : longest;
    }
  self->makespan = schedule->tasks[last].end - self->start;
  self->static_length = length[longest];
  self->steps[MS_PATH_STATIC] = walk_static (&search, longest);
  self->steps[MS_PATH_OBSERVED] = walk_observed (&search, last);
  tile (schedule, self);
  return self;
}

void
ms_critical_paths_free (MsCriticalPaths *self)
{
  for (int kind = MS_PATH_OBSERVED; kind < MS_N_PATH_KINDS; kind++)
    g_array_unref (self->steps[kind]);
  g_free (self);
}

static const struct
{
  const char *name, *title;
  MsColor color;
} stalls[MS_N_STALL_KINDS] = {
  [MS_STALL_DATA] = { "data-wait", N_ ("Waiting for a producer"), MS_COLOR_DATA_WAIT },
  [MS_STALL_CORE] = { "core-wait", N_ ("Waiting for a core"), MS_COLOR_CORE_WAIT },
  [MS_STALL_FRONT] = { "front-gap", N_ ("Before the path begins"), MS_COLOR_FRONT_GAP },
};

const char *
ms_stall_get_name (MsStallKind kind)
{
  return stalls[kind].name;
}

const char *
ms_stall_get_title (MsStallKind kind)
{
  return _ (stalls[kind].title);
}

MsColor
ms_stall_get_color (MsStallKind kind)
{
  return stalls[kind].color;
}
