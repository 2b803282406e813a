#include "model/analysis/ms-reachability.h"
#include "model/analysis/ms-regions.h"
#include "tests/support/ms-test.h"

static void
test_implied_edges_match_a_search (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 40; round++)
    {
      /* Some graphs span several bands. */
      guint32 n_nodes = round % 10 == 0 ? 2500 : 2 + (guint32) round, n_edges = 0;
      MsEdge *edges = g_new (MsEdge, 3 * n_nodes);
      g_auto (MsDigraph) graph = { 0 };

      for (guint32 to = 1; to < n_nodes; to++)
        for (gint64 from = to, left = 3;
             left > 0 && (from -= g_rand_int_range (random, 1, left == 1 ? 1500 : 5)) >= 0; left--)
          edges[n_edges++] = (MsEdge){ n_nodes - 1 - (guint32) from, n_nodes - 1 - to };
      ms_digraph_init (&graph, n_nodes, edges, n_edges);

      g_autofree guint8 *implied = ms_find_implied_edges (&graph, NULL, NULL);

      for (guint32 edge = 0; edge < n_edges; edge++)
        {
          g_autoptr (GArray) detour = ms_find_detour (&graph, edge);
          guint32 at = edges[edge].from;

          g_assert_cmpint (implied[edge], ==, detour->len > 1);
          for (guint i = 0; i < detour->len; at = edges[g_array_index (detour, guint32, i++)].to)
            g_assert_cmpuint (edges[g_array_index (detour, guint32, i)].from, ==, at);
          g_assert_cmpuint (at, ==, detour->len > 0 ? edges[edge].to : edges[edge].from);
        }
    }
}

#define N_TASKS 24

/* The runtime's reducer, bit by bit, over tasks in submission order. */
static int
simulate_bitmap (gboolean waits[N_TASKS][N_TASKS], int window)
{
  guint64 ancestors[N_TASKS] = { 0 }, mask = (G_GUINT64_CONSTANT (1) << window) - 1;
  int removed = 0;

  for (int task = 0; task < N_TASKS; task++)
    {
      guint64 direct = 0, via = 0;

      for (int distance = 1; distance <= MIN (window, task); distance++)
        if (waits[task - distance][task])
          {
            direct |= G_GUINT64_CONSTANT (1) << (distance - 1);
            via |= ancestors[task - distance] << distance & mask;
          }
      ancestors[task] = direct | via;
      removed += __builtin_popcountll (direct & via);
    }
  return removed;
}

static void
test_windows_match_the_bitmap (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 60; round++)
    {
      g_autoptr (GString) tasks = g_string_new (NULL);
      g_autoptr (GString) edges = g_string_new ("{'pred': 0, 'succ': 0, 'flags': ['retain']}");
      gboolean waits[N_TASKS][N_TASKS] = { { FALSE } };
      int depth[N_TASKS];

      /* Some waits lead back in submission order, though never round a cycle. */
      for (int task = 0; task < N_TASKS; task++)
        {
          depth[task] = task + g_rand_int_range (random, 0, 1 + round % 2 * 6);
          g_string_append_printf (tasks, "%s{'task_id': %d}", task > 0 ? "," : "", task * 7 % N_TASKS);
        }
      for (int from = 0; from < N_TASKS; from++)
        for (int to = 0; to < N_TASKS; to++)
          if ((waits[from][to] = depth[from] < depth[to] && g_rand_int_range (random, 0, 5) == 0))
            g_string_append_printf (edges, ",{'pred': %d, 'succ': %d}", from * 7 % N_TASKS, to * 7 % N_TASKS);

      g_autoptr (MsRun) run = ms_test_load (
          ms_test_write_json ("deps.json", "{'tasks': [%s], 'edges': [%s]}", tasks->str, edges->str));
      g_autofree char *json =
          ms_test_write_report (run, "wait-reduction", MS_REPORT_JSON, "bl", "2,5,11,40", NULL);
      g_autofree char *expected = g_strdup_printf (
          "{'files': [{'windows': [{'removed': %d}, {'removed': %d}, {'removed': %d}, {'removed': %d}]}]}",
          simulate_bitmap (waits, 2), simulate_bitmap (waits, 5), simulate_bitmap (waits, 11),
          simulate_bitmap (waits, 40));

      ms_test_assert_json (json, expected);
    }
}

/* Returns a region of a buffer of 64 bytes, and gives its bytes as bits. */
static GArray *
new_region (GRand *random, guint64 *bits)
{
  g_autoptr (GArray) shape = ms_array_new (gint64);
  g_autoptr (GArray) strides = ms_array_new (gint64);
  int start = g_rand_int_range (random, 0, 16);

  *bits = G_GUINT64_CONSTANT (3) << 2 * start;
  for (int rank = g_rand_int_range (random, 1, 4); rank > 0; rank--)
    {
      gint64 extent = g_rand_int_range (random, 1, 4), stride = g_rand_int_range (random, 1, 3);

      g_array_append_val (shape, extent);
      g_array_append_val (strides, stride);
      while (--extent > 0)
        *bits |= *bits << 2 * stride;
    }
  return ms_region_new (shape, strides, start, 32, 2);
}

static guint64
to_bits (const GArray *region)
{
  guint64 bits = 0;

  for (guint i = 0; i < region->len; i++)
    for (guint64 byte = g_array_index (region, MsByteRange, i).start;
         byte < g_array_index (region, MsByteRange, i).end; byte++)
      bits |= G_GUINT64_CONSTANT (1) << byte;
  return bits;
}

static void
test_regions_match_bits (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 3000; round++)
    {
      guint64 a_bits, b_bits;
      g_autoptr (GArray) a = new_region (random, &a_bits);
      g_autoptr (GArray) b = new_region (random, &b_bits);
      g_autoptr (GArray) both = ms_array_new (MsByteRange);

      ms_region_intersect (a, b, both);
      g_assert_cmphex (to_bits (a), ==, a_bits);
      g_assert_cmphex (to_bits (both), ==, a_bits & b_bits);
      g_assert_cmpint (ms_region_contains (a, b), ==, (b_bits & ~a_bits) == 0);
    }
}

#define TASK(id)                                                                                           \
  "{'task_id': " #id ", 'kernel_ids': [7], 'args': [{'idx': 0, 'type': 'INOUT', 'tensor_id': 9, 'dtype': " \
  "'FLOAT32', 'shape': [8], 'strides': [1], 'start_offset': 0}]}"
#define HOLDS(id) "{'pred': 0, 'succ': " #id ", 'source': 'creator', 'arg': 0, 'tensor_id': 9}"
#define FLOWS(from, to, length)                                                   \
  "{'pred': " #from ", 'succ': " #to                                              \
  ", 'source': 'tensormap', 'arg': 0, 'tensor_id': 9, 'producer_shape': [" length \
  "], 'producer_strides': [1], 'producer_start_offset': 0}"

/* Three tasks update one allocation in turn. The first passes on @length of its 8 elements. */
static MsRun *
load_updates (int length)
{
  return ms_test_load (ms_test_write_json (
      "deps.json",
      "{'tasks': [" TASK (1) "," TASK (2) "," TASK (
          3) "], 'tensors': [{'tensor_id': 9, 'buffer_addr': 64, 'dtype': 'float32', 'buffer_numel': 8}],"
             " 'edges': [" HOLDS (1) "," HOLDS (2) "," HOLDS (3) "," FLOWS (1, 2, "%d") "," FLOWS (
                 2, 3, "8") ", {'pred': 1, 'succ': 3, 'source': 'explicit'}]}",
      length));
}

static void
assert_headline (MsRun *run, const char *mode, const char *expected)
{
  const MsCommand *command = ms_command_find ("deps");
  g_autoptr (MsOptions) options = ms_options_new ();
  g_autoptr (MsOutput) out = ms_output_new_for_memory ();

  ms_options_set (options, command->options[0], mode, NULL);

  g_autoptr (MsReport) report = command->report (run, options, NULL, NULL);

  command->write_headline (report, out);
  g_assert_cmpstr (out->text->str, ==, expected);
}

static void
test_modes (void)
{
  g_autoptr (MsRun) whole = load_updates (8);
  g_autoptr (MsRun) partial = load_updates (7);
  g_autofree char *text = ms_test_write_report (whole, "deps", MS_REPORT_TEXT, "edge-mode", "omitted", NULL);

  assert_headline (whole, "full", "");
  assert_headline (whole, "reduced",
                   "Transitive reduction: removed 1 redundant edge(s) of 6 (5 kept)\n  - 1 -> 3\n");
  assert_headline (
      whole, "omitted_dataflow",
      "Dataflow-verified redundant edges only: showing 2 redundant edge(s) of 6\n  - 0 -> 2\n  - 1 -> 3\n");
  assert_headline (
      partial, "reduced_dataflow",
      "Dataflow-verified transitive reduction: removed 1 redundant edge(s) of 6 (5 kept)\n  - 1 -> 3\n");
  g_assert_nonnull (strstr (
      text, "\n  tasks: 4\n  unique_task_edges: 1\n  annotated_edges: 1\n  tensors: 1\n  perf_sidecar: no\n  "
            "func_name_map: no\n\nTASK INDEX\nTASK 0 kind=alloc func_id=none fanin=0 fanout=0\n"));
  g_assert_true (g_str_has_suffix (
      text, "\n\n=== TASK 3 kind=submit func_id=[7,-1,-1] ===\nFANIN 1\n  <- 1\nFANOUT 0\n"));
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/reduction/implied-edges-match-a-search", test_implied_edges_match_a_search);
  g_test_add_func ("/reduction/windows-match-the-bitmap", test_windows_match_the_bitmap);
  g_test_add_func ("/reduction/regions-match-bits", test_regions_match_bits);
  g_test_add_func ("/reduction/modes", test_modes);
  return g_test_run ();
}
