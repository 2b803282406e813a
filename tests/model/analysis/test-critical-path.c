/* Holds the carried maxima against the definitions, applied naively to lists of producers. */

#include "model/analysis/ms-critical-path.h"
#include "tests/support/ms-test.h"

#define N_TASKS 14
#define N_NODES 20
#define N_CORES 4

/* Coarse times make ties common, and some edges are broken. */
static MsSchedule *
new_schedule (GRand *random)
{
  MsSchedule *self = g_new0 (MsSchedule, 1);
  MsEdge *edges = g_new (MsEdge, N_NODES * N_NODES);
  guint32 rank[N_NODES], n_edges = 0;

  *self = (MsSchedule){ .tasks = g_new (MsScheduleTask, N_TASKS),
                        .rows = g_new (MsScheduleRow, 2 * N_TASKS),
                        .n_tasks = N_TASKS,
                        .n_cores = N_CORES };
  for (guint32 task = 0; task < N_TASKS; task++)
    {
      MsScheduleTask *entry = &self->tasks[task];

      *entry = (MsScheduleTask){ .id = task * 37 % 101 * (task % 3 == 0 ? 10 : 1), .start = G_MAXINT64 };
      for (int blocks = g_rand_int_range (random, 1, 3); blocks > 0; blocks--)
        {
          gint64 start = 2 * task + g_rand_int_range (random, 0, 5),
                 end = start + g_rand_int_range (random, 0, 5);

          self->rows[self->n_rows++] =
              (MsScheduleRow){ start, end, task, (guint32) g_rand_int_range (random, 0, N_CORES) };
          entry->start = MIN (entry->start, start);
          entry->end = MAX (entry->end, end);
        }
    }
  for (guint32 node = 0; node < N_NODES; node++)
    rank[node] = node < N_TASKS ? 2 * node : 2 * (guint32) g_rand_int_range (random, 0, N_TASKS) + 1;
  for (guint32 from = N_NODES; from-- > 0;)
    for (guint32 to = 0; to < N_NODES; to++)
      if (rank[from] < rank[to] && g_rand_int_range (random, 0, 6) == 0)
        edges[n_edges++] = (MsEdge){ from, to };
  ms_digraph_init (&self->waits, N_NODES, edges, n_edges);
  return self;
}

/* Appends the tasks that @node stands for, in the order of the edges. */
static void
expand (const MsSchedule *self, guint32 node, GArray *tasks)
{
  if (node < N_TASKS)
    g_array_append_val (tasks, node);
  for (guint32 edge = 0; edge < self->waits.n_edges && node >= N_TASKS; edge++)
    if (self->waits.edges[edge].to == node)
      expand (self, self->waits.edges[edge].from, tasks);
}

static GArray *
list_kept_producers (const MsSchedule *self, guint32 task, gint64 tolerance, guint32 *n_edges)
{
  GArray *tasks = ms_array_new (guint32);

  for (guint32 edge = 0; edge < self->waits.n_edges; edge++)
    {
      guint before = tasks->len;

      if (self->waits.edges[edge].to == task)
        expand (self, self->waits.edges[edge].from, tasks);
      for (guint i = before; i < tasks->len; i++)
        {
          const MsScheduleTask *producer = &self->tasks[g_array_index (tasks, guint32, i)];

          if (producer->end > self->tasks[task].start + tolerance
              || producer->start >= self->tasks[task].start)
            g_array_set_size (tasks, before);
        }
      *n_edges += tasks->len > before;
    }
  return tasks;
}

static int
compare_ids (const MsSchedule *self, guint32 a, guint32 b)
{
  g_autofree char *left = g_strdup_printf ("%" G_GUINT64_FORMAT, self->tasks[a].id),
                  *right = g_strdup_printf ("%" G_GUINT64_FORMAT, self->tasks[b].id);

  return strcmp (left, right);
}

static gboolean
precedes (const MsSchedule *self, const MsScheduleRow *a, const MsScheduleRow *b)
{
  if (a->start != b->start || a->end != b->end)
    return a->start < b->start || (a->start == b->start && a->end < b->end);
  return a->task != b->task ? compare_ids (self, a->task, b->task) < 0 : a < b;
}

static const MsScheduleRow *
find_core_predecessor (const MsSchedule *self, guint32 task, gint64 tolerance)
{
  const MsScheduleRow *best = NULL;

  for (const MsScheduleRow *row = self->rows; row < self->rows + self->n_rows; row++)
    {
      const MsScheduleRow *before = NULL;

      if (row->task != task || row->start != self->tasks[task].start)
        continue;
      for (const MsScheduleRow *other = self->rows; other < self->rows + self->n_rows; other++)
        if (other->core == row->core && precedes (self, other, row)
            && (before == NULL || other->end > before->end
                || (other->end == before->end && precedes (self, other, before))))
          before = other;
      if (before != NULL && before->task != task && before->end <= row->start + tolerance
          && (best == NULL || before->end > best->end
              || (before->end == best->end && before->core < best->core)))
        best = before;
    }
  return best;
}

static void
check_observed (const MsSchedule *self, const GArray *steps, gint64 tolerance)
{
  for (guint i = 0; i < steps->len; i++)
    {
      const MsPathStep *step = &g_array_index (steps, MsPathStep, i);
      g_autoptr (GArray) producers = list_kept_producers (self, step->task, tolerance, &(guint32){ 0 });
      const MsScheduleRow *row = find_core_predecessor (self, step->task, tolerance);
      guint32 best =
          row != NULL && self->tasks[row->task].start < self->tasks[step->task].start ? row->task : MS_NONE;
      gint64 time = best != MS_NONE ? row->end : -1;
      MsStallKind kind = best != MS_NONE ? MS_STALL_CORE : MS_STALL_FRONT;

      for (guint k = 0; k < producers->len; k++)
        {
          guint32 producer = g_array_index (producers, guint32, k);

          if (self->tasks[producer].end > time
              || (self->tasks[producer].end == time && compare_ids (self, producer, best) >= 0))
            {
              best = producer;
              time = self->tasks[producer].end;
              kind = MS_STALL_DATA;
            }
        }
      g_assert_cmpint (step->kind, ==, kind);
      g_assert_cmpuint (i > 0 ? step[-1].task : MS_NONE, ==, best);
    }
}

static gint64
measure_static (const MsSchedule *self, guint32 task, gint64 tolerance, guint32 *via)
{
  g_autoptr (GArray) producers = list_kept_producers (self, task, tolerance, &(guint32){ 0 });
  gint64 longest = 0;

  *via = MS_NONE;
  for (guint i = 0; i < producers->len; i++)
    {
      gint64 length =
          measure_static (self, g_array_index (producers, guint32, i), tolerance, &(guint32){ 0 });

      *via = length > longest ? g_array_index (producers, guint32, i) : *via;
      longest = MAX (longest, length);
    }
  return longest + self->tasks[task].end - self->tasks[task].start;
}

static void
test_matches_the_definitions (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 400; round++)
    {
      gint64 tolerance = round % 3, longest = 0;
      g_autoptr (MsSchedule) schedule = new_schedule (random);
      g_autoptr (MsCriticalPaths) paths = ms_critical_paths_find (schedule, tolerance);
      guint32 n_edges = 0, via;

      for (guint32 task = 0; task < N_TASKS; task++)
        {
          gint64 length = measure_static (schedule, task, tolerance, &via);

          g_array_unref (list_kept_producers (schedule, task, tolerance, &n_edges));
          longest = MAX (longest, length);
        }
      g_assert_cmpuint (paths->kept_edges, ==, n_edges);
      g_assert_cmpint (paths->static_length, ==, longest);
      for (guint i = 0; i < paths->steps[MS_PATH_STATIC]->len; i++)
        {
          const MsPathStep *step = &g_array_index (paths->steps[MS_PATH_STATIC], MsPathStep, i);

          measure_static (schedule, step->task, tolerance, &via);
          g_assert_cmpuint (i > 0 ? step[-1].task : MS_NONE, ==, via);
        }
      check_observed (schedule, paths->steps[MS_PATH_OBSERVED], tolerance);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/critical-path/matches-the-definitions", test_matches_the_definitions);
  return g_test_run ();
}
