/* Properties of the schedule graph on random schedules, and slack held against replays. */

#include "model/analysis/ms-causes.h"
#include "tests/support/ms-test.h"

#define N_TASKS 16
#define N_CORES 4

static gint64
roll (GRand *random, int below)
{
  return g_rand_int_range (random, 0, below);
}

/* Tasks of one or two rows run after their producers, on cores that are free; coarse times make ties common.
 */
static MsSchedule *
new_schedule (GRand *random, gboolean is_timed)
{
  MsSchedule *self = g_new0 (MsSchedule, 1);
  MsEdge *edges = g_new (MsEdge, N_TASKS * N_TASKS);
  gint64 free_from[N_CORES] = { 0 };
  guint32 n_edges = 0;

  *self = (MsSchedule){ .clock.rate = 1e6,
                        .tasks = g_new0 (MsScheduleTask, N_TASKS),
                        .rows = g_new0 (MsScheduleRow, 2 * N_TASKS),
                        .n_tasks = N_TASKS,
                        .n_cores = N_CORES,
                        .n_engines = 2,
                        .engines = { { "A", 2, TRUE }, { "B", 2, TRUE } },
                        .is_timed = is_timed };
  for (guint32 task = 0; task < N_TASKS; task++)
    {
      MsScheduleTask *entry = &self->tasks[task];
      gint64 ready = 0;

      for (guint32 producer = 0; producer < task; producer++)
        if (roll (random, 5) == 0)
          {
            edges[n_edges++] = (MsEdge){ producer, task };
            ready = MAX (ready, self->tasks[producer].end);
          }
      *entry = (MsScheduleTask){ .id = task,
                                 .start = G_MAXINT64,
                                 .dispatch = G_MAXINT64,
                                 .submit = roll (random, 3) == 0 ? ready + roll (random, 9) : MS_NO_SUBMIT };
      for (gint64 blocks = roll (random, 2); blocks >= 0; blocks--)
        {
          guint32 core = (guint32) roll (random, N_CORES);
          gint64 dispatch = MAX (ready, entry->submit) + roll (random, 6),
                 start = MAX (dispatch, free_from[core]) + roll (random, 4),
                 end = free_from[core] = start + 3 + roll (random, 12);

          self->rows[self->n_rows++] = (MsScheduleRow){ start,
                                                        end,
                                                        task,
                                                        core,
                                                        dispatch,
                                                        end + roll (random, 4),
                                                        start,
                                                        .engine = core / 2,
                                                        .timed = is_timed };
          entry->start = MIN (entry->start, start);
          entry->end = MAX (entry->end, end);
          entry->dispatch = MIN (entry->dispatch, dispatch);
          entry->finish = MAX (entry->finish, self->rows[self->n_rows - 1].finish);
        }
    }
  ms_digraph_init (&self->waits, N_TASKS, edges, n_edges);
  return self;
}

static void
check_tiling (const MsCauses *causes)
{
  gint64 sum = 0, start = G_MAXINT64, end = 0;

  for (guint32 row = 0; row < causes->schedule->n_rows; row++)
    {
      start = MIN (start, causes->schedule->rows[row].start);
      end = MAX (end, causes->schedule->rows[row].end);
    }
  for (guint i = 0; i < causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (causes->chain, MsChainLink, i);

      g_assert_cmpint (causes->rows[link->row].slack, ==, 0);
      for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS; kind++)
        {
          g_assert_cmpint (link->times.ticks[kind], >=, 0);
          sum += link->times.ticks[kind];
        }
    }
  g_assert_cmpint (sum, ==, end - start);
  g_assert_cmpint (causes->graph_floor, <=, sum);
}

static gint64
replay_end (const MsCauses *causes, guint32 longer, gint64 by)
{
  gint64 durations[2 * N_TASKS] = { 0 }, end = 0;

  for (guint32 row = 0; row < causes->schedule->n_rows; row++)
    durations[row] =
        causes->schedule->rows[row].end - causes->schedule->rows[row].start + (row == longer ? by : 0);

  g_autofree gint64 *starts = ms_causes_replay (causes, (MsChanges){ durations });

  for (guint32 row = 0; row < causes->schedule->n_rows; row++)
    end = MAX (end, starts[row] + durations[row]);
  return end;
}

static void
test_random_schedules (void)
{
  for (guint32 seed = 0; seed < 400; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (MsSchedule) schedule = new_schedule (random, seed % 2);
      g_autoptr (MsCauses) causes = ms_causes_new (schedule);
      g_autofree gint64 *starts = ms_causes_replay (causes, (MsChanges){ 0 });
      gint64 end = causes->start + causes->makespan;

      check_tiling (causes);
      for (guint32 row = 0; row < schedule->n_rows; row++)
        {
          g_assert_cmpint (starts[row], ==, schedule->rows[row].start);
          g_assert_cmpint (replay_end (causes, row, causes->rows[row].slack), ==, end);
          g_assert_cmpint (replay_end (causes, row, causes->rows[row].slack + 1), ==, end + 1);
        }
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/causes/random-schedules", test_random_schedules);
  return g_test_run ();
}
