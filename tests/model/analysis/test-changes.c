/* Comparisons and what-ifs of random captures. */

#include "model/analysis/ms-comparison-report.h"
#include "model/analysis/ms-what-if.h"
#include "model/core/ms-call-scope.h"
#include "tests/support/ms-test.h"

#include <math.h>

#define N_TASKS 18
#define N_CORES 4
#define N_FAMILIES 4
#define N_CASES 120

static int
roll (GRand *random, int below)
{
  return g_rand_int_range (random, 0, below);
}

/* Some tasks are barriers, without rows, and some start up to a tick before their producers end. */
static MsRun *
load_random_capture (GRand *random, const char *name, int rate)
{
  g_autoptr (GString) rows = g_string_new (NULL), timing = g_string_new (NULL), tasks = g_string_new (NULL),
                      edges = g_string_new (NULL);
  g_autofree char *records = g_build_filename (name, "chip_swimlane_records.json", NULL),
                  *deps = g_build_filename (name, "deps.json", NULL);
  int ends[N_TASKS], free_from[N_CORES] = { 0 }, level = 1 + roll (random, 2), n_rows = 0;

  for (int task = 0; task < N_TASKS; task++)
    {
      gboolean is_barrier = task > 0 && roll (random, 6) == 0;
      int ready = 100;

      g_string_append_printf (tasks, "%s{'task_id': '%d', 'kernel_ids': [%d, -1, -1]}", task > 0 ? "," : "",
                              task + 1, is_barrier ? -1 : roll (random, N_FAMILIES));
      for (int producer = 0; producer < task; producer++)
        if (roll (random, 5) == 0)
          {
            g_string_append_printf (edges, "%s{'pred': '%d', 'succ': '%d'}", edges->len > 0 ? "," : "",
                                    producer + 1, task + 1);
            ready = MAX (ready, ends[producer]);
          }
      ends[task] = ready;
      for (int blocks = is_barrier ? 0 : 1 + roll (random, 2); blocks > 0; blocks--, n_rows++)
        {
          int core = roll (random, N_CORES), dispatch = ready - 1 + roll (random, 6),
              start = MAX (dispatch, free_from[core]), end;

          start += roll (random, 3);
          end = free_from[core] = start + 4 + roll (random, 20);
          g_string_append_printf (rows, "%s[%d, %d, %d, %d, %d, 0, 0]", n_rows > 0 ? "," : "", core, task + 1,
                                  n_rows, start, end);
          g_string_append_printf (timing, "%s[%d, %d, %d, %d, 0]", n_rows > 0 ? "," : "", core, n_rows,
                                  dispatch, end + roll (random, 4));
          ends[task] = MAX (ends[task], end);
        }
    }
  ms_test_write_json (deps, "{'tasks': [%s], 'edges': [%s]}", tasks->str, edges->str);
  return ms_test_load (
      ms_test_write_json (records,
                          "{'chip_swimlane_level': %d, 'metadata': {'clock_freq_hz': %d, 'core_types': "
                          "['aic', 'aic', 'aic', 'aic']},"
                          " 'aicore_tasks': [%s], 'scheduler_tasks': {'producer': 'aicpu', 'records': [%s]}}",
                          level, rate, rows->str, level > 1 ? timing->str : ""));
}

static MsReport *
compare (MsRun *before, MsRun *after)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsRun) run = ms_comparison_new (before, after, NULL, NULL, &error);

  g_assert_no_error (error);
  return ms_comparison_report (run, NULL, NULL, NULL);
}

static double
get_number (const MsReport *report, const char *key)
{
  return ms_value_to_real (ms_report_find (report, key)->value);
}

static double
sum_changes (const MsReport *report, const char *key, gboolean by_size)
{
  const MsTable *table = ms_report_find (report, key)->table;
  g_autoptr (GString) scratch = g_string_new (NULL);
  double sum = 0;

  for (guint32 row = 0; row < table->n_rows; row++)
    {
      double change = ms_table_find_cell (table, row, "delta_us", scratch).real;

      sum += by_size ? fabs (change) : change;
    }
  return sum;
}

static void
test_a_run_against_itself (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int i = 0; i < N_CASES; i++)
    {
      g_autoptr (MsRun) run = load_random_capture (random, "run", 1000000), again = ms_test_load (run->path);
      g_autoptr (MsReport) report = compare (run, again);

      g_assert_cmpfloat (get_number (report, "delta_us"), ==, 0);
      g_assert_cmpfloat (get_number (report, "matched_tasks"), ==, ms_run_get_schedule (run, 0)->n_tasks);
      g_assert_cmpfloat (sum_changes (report, "kinds", TRUE) + sum_changes (report, "families", TRUE), ==, 0);
      for (const char *const *key = (const char *const[]){ "account", "chain_changes", "tasks", NULL };
           *key != NULL; key++)
        g_assert_cmpuint (ms_report_find (report, *key)->table->n_rows, ==, 0);
    }
}

static void
test_the_account_sums_to_the_change (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int i = 0; i < N_CASES; i++)
    {
      g_autoptr (MsRun) before = load_random_capture (random, "before", 1000000),
                        after = load_random_capture (random, "after", i % 2 ? 1000000 : 3000000);
      g_autoptr (MsReport) report = compare (before, after), reverse = compare (after, before);
      double change = get_number (report, "after_us") - get_number (report, "before_us");

      g_assert_cmpfloat_with_epsilon (get_number (report, "delta_us"), change, 1e-9);
      g_assert_cmpfloat_with_epsilon (sum_changes (report, "account", FALSE), change, 1e-9);
      g_assert_cmpfloat_with_epsilon (sum_changes (report, "kinds", FALSE), change, 1e-9);
      g_assert_cmpfloat (get_number (report, "added_tasks"), ==, get_number (reverse, "removed_tasks"));
    }
}

static void
test_bars_of_a_pair_lead_back_to_it (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (MsRun) before = load_random_capture (random, "before", 1000000),
                    after = load_random_capture (random, "after", 3000000),
                    run = ms_comparison_new (before, after, NULL, NULL, NULL);
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  guint32 n_on_cores = 0;
  MsPlace place;

  for (guint32 pair = 0; pair < ms_comparison_get (run)->pairs->len; pair++)
    {
      g_autoptr (GArray) items = ms_run_list_slices (run, ms_ref (MS_REF_TASK, pair));

      for (guint i = 0; i < items->len; i++)
        {
          g_assert_cmpuint (
              ms_run_convert (run, ms_ref (MS_REF_SLICE, g_array_index (items, guint32, i)), MS_REF_TASK)
                  .index,
              ==, pair);
          n_on_cores += ms_timeline_locate (timeline, g_array_index (items, guint32, i), &place)
                        && ms_timeline_get_lane (timeline, place.lane)->group > 0;
        }
    }
  g_assert_cmpuint (n_on_cores, ==,
                    ms_run_get_schedule (before, 0)->n_rows + ms_run_get_schedule (after, 0)->n_rows);
}

static void
choose_changes (GRand *random, MsRun *run, MsOptions *changes)
{
  const MsSchedule *schedule = ms_run_get_schedule (run, 0);
  const MsDigraph *links = ms_run_get_graph (run)->links;
  g_autoptr (GString) text = g_string_new (NULL);

  for (int count = roll (random, 4); count > 0; count--)
    {
      g_string_printf (
          text, "%s=%d.%03d",
          ms_string_pool_get (run->names, schedule->tasks[roll (random, (int) schedule->n_tasks)].name),
          roll (random, 2), roll (random, 1000));
      ms_options_add (changes, &ms_option_scale, text->str);
    }
  for (int count = roll (random, 4); count > 0; count--)
    {
      MsEdge edge = links->edges[roll (random, (int) links->n_edges)];

      ms_run_append_label (run, ms_ref (MS_REF_NODE, edge.from), g_string_truncate (text, 0));
      ms_run_append_label (run, ms_ref (MS_REF_NODE, edge.to), g_string_append_c (text, ':'));
      ms_options_add (changes, &ms_option_drop_edge, text->str);
    }
  ms_options_set_flag (changes, &ms_option_no_scheduler_delay, roll (random, 2));
}

/* Each task of a path may start before its producer ends, by the tolerance. */
static double
sum_lanes_named (const MsTimeline *timeline, const char *name)
{
  double ticks = 0;

  for (guint32 i = 0; i < timeline->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (timeline, i);

      for (guint32 row = 0; g_str_equal (lane->name, name) && row < lane->n_rows; row++)
        for (guint32 k = 0; k < lane->rows[row].len; k++)
          ticks += (double) (lane->rows[row].end[k] - lane->rows[row].start[k]);
    }
  return ticks;
}

static void
test_a_chosen_core_counts_on_both_sides (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int i = 0; i < N_CASES / 4; i++)
    {
      g_autoptr (MsRun) before = load_random_capture (random, "before", 1000000000),
                        after = load_random_capture (random, "after", 1000000000),
                        run = ms_comparison_new (before, after, NULL, NULL, NULL);
      const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
      int chosen = g_rand_int_range (random, MS_N_COMPARED, (int) timeline->lanes->len);
      g_autofree guint8 *lanes = g_new0 (guint8, timeline->lanes->len);

      lanes[chosen] = TRUE;

      g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, &(MsCallScope){ lanes }, NULL, NULL);

      g_assert_cmpfloat (tree->total[MS_CALL_ROOT] + tree->baseline_total[MS_CALL_ROOT], ==,
                         sum_lanes_named (timeline, ms_timeline_get_lane (timeline, chosen)->name));
    }
}

static void
test_no_estimate_is_below_its_bound (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int i = 0; i < N_CASES; i++)
    {
      g_autoptr (MsRun) run = load_random_capture (random, "run", 1000000);
      g_autoptr (MsOptions) changes = ms_options_new ();
      g_autoptr (MsEstimate) unchanged = ms_estimate_new (run, 0, NULL, NULL);
      g_autoptr (GError) error = NULL;
      gint64 early = 0;

      choose_changes (random, run, changes);

      g_autoptr (MsEstimate) estimate = ms_estimate_new (run, 0, changes, &error);

      g_assert_no_error (error);
      for (guint32 row = 0; row < estimate->causes->schedule->n_rows; row++)
        early += estimate->causes->rows[row].delay < 0 ? MS_DEFAULT_TOLERANCE : 0;
      g_assert_cmpint (unchanged->makespan, ==, unchanged->causes->makespan);
      g_assert_cmpfloat ((double) (estimate->makespan + early), >=, ms_estimate_get_bound (estimate));
    }
}

static void
test_the_ranking_of_gains (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int i = 0; i < N_CASES; i++)
    {
      g_autoptr (MsRun) run = load_random_capture (random, "run", 1000000);
      g_auto (MsSurvey) survey = { 0 };
      gint64 best = 0;

      g_assert_true (ms_survey_init (&survey, run, -1, NULL));
      for (guint32 family = 0; family < survey.families->len; family++)
        {
          g_autofree char *half = g_strconcat (ms_survey_get_family (&survey, family)->name, "=0.5", NULL);
          g_autoptr (MsOptions) changes = ms_options_new ();

          ms_options_add (changes, &ms_option_scale, half);

          g_autoptr (MsEstimate) estimate = ms_estimate_new (run, 0, changes, NULL);

          best = MAX (best, survey.makespan - estimate->makespan);
        }

      g_autoptr (GArray) gains = ms_survey_rank_gains (&survey, 1, NULL);

      g_assert_cmpint (gains->len > 0 ? g_array_index (gains, MsGain, 0).ticks : 0, ==, best);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/changes/a-run-against-itself", test_a_run_against_itself);
  g_test_add_func ("/changes/the-account-sums-to-the-change", test_the_account_sums_to_the_change);
  g_test_add_func ("/changes/bars-of-a-pair-lead-back-to-it", test_bars_of_a_pair_lead_back_to_it);
  g_test_add_func ("/changes/a-chosen-core-counts-on-both-sides", test_a_chosen_core_counts_on_both_sides);
  g_test_add_func ("/changes/no-estimate-is-below-its-bound", test_no_estimate_is_below_its_bound);
  g_test_add_func ("/changes/the-ranking-of-gains", test_the_ranking_of_gains);
  return g_test_run ();
}
