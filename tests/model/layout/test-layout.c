#include "model/layout/ms-diagram.h"
#include "tests/support/ms-test.h"

#include <math.h>

#define N_NODES 70

/* A long chain, so that some edges are express, with others at random. */
static void
init_graph (MsDigraph *graph, MsPoint *sizes, GRand *random, gboolean with_cycles)
{
  MsEdge *edges = g_new (MsEdge, 2 * N_NODES);
  guint32 count = 0;

  for (guint32 node = 0; node < N_NODES; node++)
    {
      guint32 other = (guint32) g_rand_int_range (random, 0, N_NODES);

      sizes[node] =
          (MsPoint){ (float) g_rand_int_range (random, 20, 200), (float) g_rand_int_range (random, 20, 90) };
      if (node < 20)
        edges[count++] = (MsEdge){ node, node + 1 };
      if (with_cycles || other != node)
        edges[count++] =
            with_cycles ? (MsEdge){ node, other } : (MsEdge){ MIN (node, other), MAX (node, other) };
    }
  ms_digraph_init (graph, N_NODES, edges, count);
}

/* How far @point is outside a node, along the axis on which it is furthest. */
static float
get_clearance (const MsLayoutRequest *request,
               const MsLayout *layout,
               guint32 node,
               MsPoint point,
               MsPoint size)
{
  return MAX (fabsf (layout->centres[node].x - point.x) - (request->sizes[node].x + size.x) / 2,
              fabsf (layout->centres[node].y - point.y) - (request->sizes[node].y + size.y) / 2);
}

static void
check_nodes (const MsLayoutRequest *request, const MsLayout *layout)
{
  for (guint32 node = 0; node < N_NODES; node++)
    {
      g_assert_cmpfloat (layout->centres[node].x - request->sizes[node].x / 2, >, -1);
      g_assert_cmpfloat (layout->centres[node].y + request->sizes[node].y / 2, <, layout->size.y + 1);
      for (guint32 other = 0; other < node; other++)
        g_assert_cmpfloat (
            get_clearance (request, layout, node, layout->centres[other], request->sizes[other]), >, -0.1);
    }
}

static void
check_route (const MsLayoutRequest *request, const MsLayout *layout, guint32 edge)
{
  const MsPoint *first = layout->points + layout->routes[edge],
                *last = layout->points + layout->routes[edge + 1] - 1;

  g_assert_cmpfloat (
      fabsf (get_clearance (request, layout, request->graph->edges[edge].from, *first, (MsPoint){ 0 })), <,
      1);
  g_assert_cmpfloat (
      fabsf (get_clearance (request, layout, request->graph->edges[edge].to, *last, (MsPoint){ 0 })), <, 1);
  for (const MsPoint *at = first; at < last && request->engine == 0; at++)
    for (guint32 node = 0; node < N_NODES; node++)
      g_assert_cmpfloat (get_clearance (request, layout, node,
                                        (MsPoint){ (at[0].x + at[1].x) / 2, (at[0].y + at[1].y) / 2 },
                                        (MsPoint){ fabsf (at[0].x - at[1].x), fabsf (at[0].y - at[1].y) }),
                         >, -0.1);
  if (request->graph->order != NULL)
    g_assert_cmpfloat (((float[]){ last->x - first->x, last->y - first->y, first->y - last->y,
                                   first->x - last->x })[request->flow],
                       >, 0);
}

static void
check_engine (int engine, int n_rounds)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < n_rounds; round++)
    {
      g_auto (MsDigraph) graph = { 0 };
      MsPoint sizes[N_NODES];
      MsLayoutRequest request = { &graph, sizes, NULL, round % 4, engine };

      init_graph (&graph, sizes, random, round % 3 == 2);

      g_autoptr (MsLayout) layout = ms_layout_new (&request, NULL, NULL);
      g_autoptr (MsLayout) again = ms_layout_new (&request, NULL, NULL);

      check_nodes (&request, layout);
      for (guint32 edge = 0; edge < graph.n_edges; edge++)
        check_route (&request, layout, edge);
      g_assert_cmpmem (layout->centres, sizeof sizes, again->centres, sizeof sizes);
    }
}

static void
test_nothing_overlaps (void)
{
  check_engine (0, 120);
}

static void
test_graphviz (void)
{
  check_engine (1, 4);
}

static void
test_a_missing_engine_is_named (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_autoptr (GError) error = NULL;
  g_auto (MsDigraph) graph = { 0 };

  ms_digraph_init (&graph, 0, NULL, 0);
  g_setenv ("PATH", ms_test_path ("nowhere"), TRUE);
  g_assert_null (ms_layout_new (&(MsLayoutRequest){ .graph = &graph, .engine = 2 }, NULL, &error));
  g_assert_nonnull (strstr (error->message, "sfdp"));
  g_setenv ("PATH", path, TRUE);
}

/* An allocation that every task of a long chain uses. */
static void
test_long_edges_take_few_points (void)
{
  const guint32 count = 3000;
  MsEdge *edges = g_new (MsEdge, 2 * count);
  g_autofree MsPoint *sizes = g_new0 (MsPoint, count + 2);
  g_auto (MsDigraph) graph = { 0 };
  g_autoptr (MsJob) job = ms_job_new ();

  for (guint32 i = 0; i < count; i++)
    {
      edges[2 * i] = (MsEdge){ i + 1, i + 2 };
      edges[2 * i + 1] = (MsEdge){ 0, i + 1 };
    }
  ms_digraph_init (&graph, count + 2, edges, 2 * count);

  g_autoptr (MsLayout) layout = ms_layout_new (&(MsLayoutRequest){ &graph, sizes }, job, NULL);

  g_assert_cmpuint (layout->routes[2 * count], <, 10 * count);
  ms_job_cancel (job);
  g_assert_null (ms_layout_new (&(MsLayoutRequest){ &graph, sizes }, job, NULL));
}

static void
assert_boxes (MsRun *run, MsDiagramOptions options, const char *expected, guint32 n_arrows)
{
  g_autoptr (MsDiagram) diagram = ms_diagram_new (run, options, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 box = 0; box < diagram->links.n_nodes; box++)
    ms_diagram_append_text (diagram, box, FALSE, g_string_append_c (text, '|'));
  g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpuint (diagram->links.n_edges, ==, n_arrows);
}

static void
test_folding_focus_and_ports (void)
{
  ms_test_write_json ("name_map.json", "{'0': 'mm_0', '1': 'mm_1', '2': 'sum'}");

  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json (
      "deps.json", "{'tasks': [{'task_id': 1, 'kernel_ids': [0], 'args': [{'idx': 0, 'type': 'OUTPUT'}]}, "
                   "{'task_id': 2, 'kernel_ids': [1]}, {'task_id': 3, 'kernel_ids': [0, 2, 2]}],"
                   " 'edges': [{'pred': 0, 'succ': 1}, {'pred': 0, 'succ': 2}, {'pred': 1, 'succ': 3}, "
                   "{'pred': 1, 'succ': 3}, {'pred': 2, 'succ': 3}]}"));

  assert_boxes (run, (MsDiagramOptions){ .focus = MS_NONE }, "|alloc|mm_0|mm_1|mm_0 + sum", 4);
  assert_boxes (run, (MsDiagramOptions){ .focus = MS_NONE, .ports = TRUE }, "|alloc|mm_0|mm_1|mm_0 + sum", 5);
  assert_boxes (run, (MsDiagramOptions){ .focus = MS_NONE, .fold = TRUE }, "|alloc|mm × 2|mm_0 + sum", 2);
  assert_boxes (run, (MsDiagramOptions){ .focus = 2, .depth = 1 }, "|alloc|mm_1|mm_0 + sum", 2);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/layout/nothing-overlaps", test_nothing_overlaps);
  g_test_add_func ("/layout/graphviz", test_graphviz);
  g_test_add_func ("/layout/a-missing-engine-is-named", test_a_missing_engine_is_named);
  g_test_add_func ("/layout/long-edges-take-few-points", test_long_edges_take_few_points);
  g_test_add_func ("/layout/folding-focus-and-ports", test_folding_focus_and_ports);
  return g_test_run ();
}
