#include "model/analysis/ms-critical-path.h"

/* The best of the tasks that a node stands for. A barrier between m and n tasks has m + n edges but m * n
 * pairs, so producers are never listed: every rule asks only for a greatest value, which is carried through.
 */
typedef struct
{
  guint32 latest;  /* by end, then by id as text; MS_NONE if it stands for no task */
  guint32 longest; /* by the length of the static path that ends with it */
  gint64 last_start;
} Carried;

#define NOTHING_CARRIED ((Carried){ MS_NONE, MS_NONE, G_MININT64 })

typedef struct
{
  guint32 task; /* MS_NONE if there is none */
  gint64 end;   /* of its row on that core */
} CorePredecessor;

typedef struct
{
  const MsSchedule *schedule;
  gint64 tolerance;
  Carried *carried; /* by node; for a task, the best of its kept producers */
  gint64 *length;   /* by task */
  CorePredecessor *core_predecessors;
} Search;

/* Orders ids as their decimal texts, so that 9 follows 10. simpler's reports break ties so, and ties are
 * common. */
static int
compare_as_text (guint64 a, guint64 b)
{
  unsigned __int128 left = a, right = b;

  for (guint64 i = a, k = b; i >= 10 || k >= 10; i /= 10, k /= 10)
    {
      left *= i < 10 ? 10 : 1;
      right *= k < 10 ? 10 : 1;
    }
  return left != right ? MS_COMPARE (left, right) : MS_COMPARE (a, b);
}

/* Whether task @a, at time @a_end, wins over task @b at @b_end. */
static gboolean
is_later (const MsSchedule *schedule, guint32 a, gint64 a_end, guint32 b, gint64 b_end)
{
  return a_end != b_end ? a_end > b_end : compare_as_text (schedule->tasks[a].id, schedule->tasks[b].id) > 0;
}

static void
merge (const Search *self, Carried *into, Carried other)
{
  const MsScheduleTask *tasks = self->schedule->tasks;

  if (into->latest == MS_NONE
      || is_later (self->schedule, other.latest, tasks[other.latest].end, into->latest,
                   tasks[into->latest].end))
    into->latest = other.latest;
  if (into->longest == MS_NONE || self->length[other.longest] > self->length[into->longest])
    into->longest = other.longest;
  into->last_start = MAX (into->last_start, other.last_start);
}

/* Returns the number of edges kept: those into a task that all their producers happened before. */
static guint32
carry (Search *self)
{
  const MsSchedule *schedule = self->schedule;
  guint32 kept = 0;

  for (guint32 i = 0; i < schedule->waits.n_nodes; i++)
    {
      guint32 node = schedule->waits.order[i];
      const MsScheduleTask *task = node < schedule->n_tasks ? &schedule->tasks[node] : NULL;
      Carried best = NOTHING_CARRIED;

      MS_BUCKET_FOREACH (edge, &schedule->waits.in, node)
        {
          guint32 from = schedule->waits.edges[edge].from;
          Carried other = from < schedule->n_tasks ? (Carried){ from, from, schedule->tasks[from].start }
                                                   : self->carried[from];

          if (other.latest == MS_NONE)
            continue;
          if (task != NULL
              && (schedule->tasks[other.latest].end - task->start > self->tolerance
                  || other.last_start >= task->start))
            continue;
          merge (self, &best, other);
          kept += task != NULL;
        }
      self->carried[node] = best;
      if (task != NULL
          && __builtin_add_overflow (task->end - task->start,
                                     best.longest != MS_NONE ? self->length[best.longest] : 0,
                                     &self->length[node]))
        self->length[node] = G_MAXINT64;
    }
  return kept;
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
                          : compare_as_text (schedule->tasks[a->task].id, schedule->tasks[b->task].id);
}

static void
sort_rows (const MsSchedule *schedule, guint32 *rows, guint32 count)
{
  for (guint32 i = 1; i < count; i++)
    if (compare_rows (&rows[i - 1], &rows[i], (gpointer) schedule) > 0)
      g_qsort_with_data (rows, (int) count, sizeof *rows, compare_rows, (gpointer) schedule);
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

      sort_rows (schedule, ms_buckets_get (&by_core, core), ms_buckets_size (&by_core, core));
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
      task = self->carried[task].longest;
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
      guint32 producer = self->carried[task].latest;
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

  g_autofree Carried *carried = g_new0 (Carried, schedule->waits.n_nodes);
  g_autofree gint64 *length = g_new0 (gint64, schedule->n_tasks);
  g_autofree CorePredecessor *core_predecessors = g_new (CorePredecessor, schedule->n_tasks);
  Search search = { schedule, tolerance, carried, length, core_predecessors };
  MsCriticalPaths *self = g_new (MsCriticalPaths, 1);
  guint32 last = 0, longest = 0;

  self->kept_edges = carry (&search);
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
  for (int kind = 0; kind < MS_N_PATH_KINDS; kind++)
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

gboolean
ms_run_check_schedules (MsRun *run, GError **error)
{
  if (run->n_schedules > 0)
    return TRUE;
  return ms_fail (error, MS_ERROR_UNSUITABLE, "%s: %s", run->path,
                  run->why_no_schedules != NULL ? run->why_no_schedules
                                                : _ ("it has no tasks with times and dependencies"));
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
ms_refuse_epoch (const MsRun *run, gint64 epoch, GError **error)
{
  return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no run with the epoch %lld"), run->path,
                  (long long) epoch);
}
