#include "model/analysis/ms-top.h"
#include "model/core/ms-call-views.h"
#include "model/core/ms-flame-layout.h"
#include "tests/model/formats/ms-test-shapes.h"

#define N_NAMES 12
#define N_STACKS 300
#define MAX_DEPTH 9

static MsRun *
load (const char *text)
{
  return ms_test_load (ms_test_write ("a.folded", text, -1));
}

static void
test_views (void)
{
  g_autoptr (MsRun) run = load ("main;f;g;f;h 4\nmain;f 1\nmain;k;f;g 2\nmain;k 8\n");
  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, NULL, NULL, NULL);
  g_autoptr (MsCallTree) again = ms_run_get_call_tree (run, &(MsCallScope){ 0 }, NULL, NULL);
  guint32 f = ms_string_pool_find (run->names, "f");

  g_assert_true (tree == again);
  ms_test_assert_stacks (ms_call_tree_reverse (tree, NULL, NULL),
                         "f;main 1, g;f;k;main 2, h;f;g;f;main 4, k;main 8");
  ms_test_assert_stacks (ms_call_tree_find_callers (tree, f, NULL, NULL), "f;k;main 2, f;main 5");
  ms_test_assert_stacks (ms_call_tree_find_callees (tree, f, NULL, NULL), "f 1, f;g 2, f;g;f;h 4");
}

static void
test_baseline (void)
{
  g_autoptr (MsRun) run = load ("a;gone 6 0\na;b 2 4\n");
  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, NULL, NULL, NULL);

  g_assert_cmpfloat (tree->baseline_total[MS_CALL_ROOT], ==, 8);
  ms_test_assert_stacks (ms_call_tree_swap_baseline (tree, NULL, NULL), "a;b 4>2, a;gone 0>6");
  ms_test_assert_stacks (ms_call_tree_normalise_baseline (tree, NULL, NULL), "a;b 1>4, a;gone 3>0");
  ms_test_assert_stacks (ms_call_tree_reverse (tree, NULL, NULL), "b;a 2>4, gone;a 6>0");
}

static void
check_layout (MsCallTree *tree, MsFlameOrder order)
{
  g_autoptr (MsFlameLayout) layout = ms_flame_layout_new (tree, order, NULL, NULL);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      double left = layout->left[tree->parent[node]];

      if (tree->total[node] == 0)
        continue;
      for (guint32 other = 1; other < tree->n_nodes; other++)
        {
          gboolean by_weight = order == MS_FLAME_HEAVIEST_FIRST && tree->total[other] != tree->total[node];

          if (tree->parent[other] == tree->parent[node]
              && (by_weight ? tree->total[other] > tree->total[node]
                            : strcmp (ms_string_pool_get (tree->names, tree->name[other]),
                                      ms_string_pool_get (tree->names, tree->name[node]))
                                  < 0))
            left += tree->total[other];
        }
      g_assert_cmpfloat (layout->left[node], ==, left);
      g_assert_cmpuint (ms_flame_layout_pick (layout, tree->depth[node], left), ==, node);
      g_assert_cmpuint (ms_flame_layout_pick (layout, tree->depth[node], left + tree->total[node] - 0.5), ==,
                        node);
      g_assert_cmpuint (ms_flame_layout_pick (layout, tree->depth[node], left + tree->total[node]), !=, node);
    }
}

/* Sums over the stacks themselves are the oracle. */
static void
check_random_stacks (GRand *random)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  double self[N_NAMES] = { 0 }, total[N_NAMES] = { 0 }, matched = 0, previous = G_MAXDOUBLE;
  guint8 matches[N_NAMES] = { 0 };

  for (int stack = 0; stack < N_STACKS; stack++)
    {
      int weight = g_rand_int_range (random, 0, 5), name = 0;
      guint seen = 0;

      for (int depth = g_rand_int_range (random, 1, MAX_DEPTH); depth > 0; depth--)
        {
          name = g_rand_int_range (random, 0, g_rand_boolean (random) ? 2 : N_NAMES);
          seen |= 1u << name;
          g_string_append_printf (text, "%c%c", 'a' + name, depth > 1 ? ';' : ' ');
        }
      g_string_append_printf (text, "%d\n", weight);
      self[name] += weight;
      for (name = 0; name < N_NAMES; name++)
        total[name] += seen >> name & 1 ? weight : 0;
      matched += seen & (1u << ('c' - 'a') | 1u << ('d' - 'a')) ? weight : 0;
    }

  g_autoptr (MsRun) run = load (text->str);
  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, NULL, NULL, NULL);
  g_autoptr (MsTable) table = ms_top_table_new (run, tree, (MsTopChoice){ MS_TOP_BY_TOTAL }, NULL, NULL);

  g_assert_cmpuint (table->n_rows, ==, N_NAMES);
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      int name = *ms_string_pool_get (run->names, ms_table_get_ref (table, row).index) - 'a';
      g_autoptr (MsCallTree) callers =
          ms_call_tree_find_callers (tree, ms_table_get_ref (table, row).index, NULL, NULL);

      g_assert_cmpfloat (ms_value_to_real (ms_table_get_cell (table, row, 1, scratch)), ==, self[name]);
      g_assert_cmpfloat (ms_value_to_real (ms_table_get_cell (table, row, 2, scratch)), ==, total[name]);
      g_assert_cmpfloat (callers->total[MS_CALL_ROOT], ==, total[name]);
      g_assert_cmpfloat (total[name], <=, previous);
      previous = total[name];
    }
  matches[ms_string_pool_find (run->names, "c")] = matches[ms_string_pool_find (run->names, "d")] = TRUE;
  g_assert_cmpfloat (ms_call_tree_weigh_matches (tree, matches), ==, matched);
  check_layout (tree, MS_FLAME_BY_NAME);
  check_layout (tree, MS_FLAME_HEAVIEST_FIRST);
}

static void
test_random (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 10; round++)
    check_random_stacks (random);
}

static void
test_from_timeline (void)
{
  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  guint32 a = ms_string_pool_intern (names, "a", -1), b = ms_string_pool_intern (names, "b", -1);
  g_autoptr (MsTimeline) timeline = ms_timeline_new (names, (MsClock){ .rate = 5e8 });

  /* The last slice is under one that does not contain it. */
  const MsSlice slices[] = { { 0, 10, a, 0, 0 }, { 2, 6, b, 1, 1 }, { 3, 4, a, 2, 2 }, { 8, 12, b, 3, 1 } };

  ms_timeline_add_group (timeline, 0, "group", 0);
  ms_lane_set_slices (ms_timeline_add_lane (timeline, 0, "first"), slices, G_N_ELEMENTS (slices));
  ms_lane_set_slices (ms_timeline_add_lane (timeline, 1, "second"), &(MsSlice){ 0, 100, a, 4, 0 }, 1);
  ms_timeline_finish (timeline);
  ms_test_assert_stacks (ms_timeline_build_call_tree (timeline, &(MsCallScope){ 0 }, NULL, NULL),
                         "a 212, a;b 6, a;b;a 2, b 8");
  ms_test_assert_stacks (
      ms_timeline_build_call_tree (
          timeline, &(MsCallScope){ .lanes = (guint8[]){ 1, 0 }, .has_range = TRUE, 4, 9 }, NULL, NULL),
      "a 6, a;b 4, b 2");
}

static void
test_limits (void)
{
  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  guint32 name = ms_string_pool_intern (names, "f", -1);
  MsCallBuilder *builder = ms_call_builder_new (names, MS_WEIGHT_SAMPLES);
  g_autoptr (MsJob) job = ms_job_new ();
  g_autoptr (GError) error = NULL;

  for (guint32 depth = 0, node = MS_CALL_ROOT; depth < 100000; depth++)
    ms_call_builder_add (builder, node = ms_call_builder_get_child (builder, node, name), 1);

  g_autoptr (MsCallTree) tree = ms_call_builder_finish (builder);
  g_autoptr (MsFlameLayout) layout = ms_flame_layout_new (tree, MS_FLAME_BY_NAME, NULL, NULL);

  g_assert_cmpuint (layout->n_rows, ==, 100001);
  ms_test_assert_stacks (ms_call_tree_find_callers (tree, name, NULL, NULL), "f 100000");
  g_assert_null (ms_call_tree_reverse (tree, NULL, &error));
  g_assert_error (error, MS_ERROR, MS_ERROR_LIMIT);
  g_clear_error (&error);

  ms_job_cancel (job);
  g_assert_null (ms_flame_layout_new (tree, MS_FLAME_BY_NAME, job, NULL));
  g_assert_null (ms_call_tree_find_callers (tree, name, job, NULL));
  g_assert_null (ms_call_tree_find_callees (tree, name, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/call-tree/views", test_views);
  g_test_add_func ("/call-tree/baseline", test_baseline);
  g_test_add_func ("/call-tree/random", test_random);
  g_test_add_func ("/call-tree/from-timeline", test_from_timeline);
  g_test_add_func ("/call-tree/limits", test_limits);
  return g_test_run ();
}
