/* What the window's pages paint, and what the inspector says of the things on them. */

#include "tests/fuzz/ms-exercise.h"

#include "app/commands/ms-inspection.h"
#include "model/analysis/ms-args-report.h"
#include "model/analysis/ms-slice-totals.h"
#include "model/core/ms-call-scope.h"
#include "model/core/ms-call-views.h"
#include "widgets/paint/ms-flame-painter.h"
#include "widgets/paint/ms-graph-painter.h"
#include "widgets/paint/ms-grid-painter.h"
#include "widgets/paint/ms-plot-painter.h"
#include "widgets/paint/ms-table-painter.h"
#include "widgets/paint/ms-tensor-painter.h"
#include "widgets/paint/ms-timeline-painter.h"

#define WIDTH 400
#define HEIGHT 300
#define MAX_VISITED 48
#define PAINTING_RARITY 8

static MsFonts *
get_fonts (void)
{
  static MsFonts *fonts;

  if (fonts == NULL)
    fonts = ms_fonts_new ("sans-serif", 10, 1);
  return fonts;
}

static MsPen *
begin_picture (void)
{
  static cairo_surface_t *surface;
  MsPen *pen = g_new (MsPen, 1);

  if (surface == NULL)
    surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  ms_pen_begin (pen, cairo_create (surface), ms_theme_get (FALSE), get_fonts (), WIDTH, HEIGHT, 1);
  return pen;
}

static void
end_picture (MsPen *pen)
{
  cairo_t *cr = pen->cr;

  ms_pen_end (pen);
  g_assert_cmpstr (cairo_status_to_string (cairo_status (cr)), ==,
                   cairo_status_to_string (CAIRO_STATUS_SUCCESS));
  cairo_destroy (cr);
  g_free (pen);
}

typedef MsPen Picture;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, end_picture)

static void
paint_table (MsTable *table)
{
  g_autoptr (Picture) pen = begin_picture ();
  g_autoptr (GArray) edges = ms_array_new (double);
  MsTableScene scene = { .edges = edges,
                         .order = { "1", (int) table->n_columns - 1, TRUE },
                         .viewport = { 0, 0, 1, 1 } };
  g_autoptr (MsTable) sorted = ms_table_arrange (table, scene.order, NULL, NULL);

  scene.table = sorted;
  ms_table_scene_arrange (&scene, table, get_fonts (), WIDTH);
  ms_table_paint (&scene, pen);
}

void
ms_exercise_report_painters (const MsReport *report)
{
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);
      g_autoptr (Picture) pen = item->kind > MS_ITEM_TABLE ? begin_picture () : NULL;

      if (item->kind == MS_ITEM_TABLE)
        paint_table (item->table);
      else if (item->kind == MS_ITEM_PLOT)
        ms_plot_paint (item->plot, pen);
      else if (item->kind == MS_ITEM_GRID)
        ms_grid_paint (item->grid, pen);
    }
  for (guint i = 0; i < report->sections->len; i++)
    ms_exercise_report_painters (report->sections->pdata[i]);
}

static void
inspect (MsRun *run, MsRef ref)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsReport) report = ms_inspect (run, ref, NULL, &error);
  g_autoptr (GString) label = g_string_new (NULL);

  if (ms_exercise_check (report != NULL, &error))
    ms_exercise_report (report, NULL);
  ms_run_append_label (run, ref, label);
  ms_run_find (run, label->str);
  ms_run_follow (run, ref, MS_UPSTREAM);
  ms_run_follow (run, ref, MS_DOWNSTREAM);
  ms_explain_step_back (run, ref);
}

/* Inspects a spread of the @count things of @kind. */
static void
inspect_all (MsRun *run, MsRefKind kind, guint32 count)
{
  for (guint32 i = 0; i < count; i += 1 + count / MAX_VISITED)
    if (ms_exercise_takes (MIN (count, MAX_VISITED)))
      inspect (run, ms_ref (kind, i));
}

static void
paint_timeline (MsRun *run, const MsTimeline *timeline, MsRef selection, double zoom)
{
  g_autoptr (Picture) pen = begin_picture ();
  g_autoptr (MsLanePlan) plan = ms_lane_plan_new (timeline);
  g_autoptr (GArray) selected = ms_run_list_slices (run, selection);
  g_autoptr (GArray) arrows = ms_array_new (MsArrow);
  g_autoptr (GArray) markers = ms_array_new (double);
  MsTimelineScene scene = { run,
                            timeline,
                            plan,
                            ms_run_get_path_lane (run, MS_PATH_OBSERVED, NULL, NULL),
                            .overhead = ms_run_get_overhead_counters (run, NULL, NULL),
                            .all_arrows = TRUE };
  MsTimelineMarks marks = { selected, arrows, markers };
  double extent = MAX ((double) timeline->end - (double) timeline->start, 1);

  ms_timeline_scene_arrange (&scene, get_fonts (), WIDTH, HEIGHT);
  scene.viewport = (MsViewport){ (double) timeline->start + extent * (1 - 1 / zoom) / 2, 0,
                                 zoom * scene.lanes.width / extent, 1 };
  marks.has_wait = ms_explain_in_place (run, selection, &marks.wait);
  marks.hovered = ms_timeline_scene_pick (&scene, WIDTH * 0.7, HEIGHT * 0.5);
  if (selection.kind == MS_REF_SLICE && run->format->list_arrows != NULL)
    run->format->list_arrows (run, selection.index, MAX_VISITED, arrows);
  ms_timeline_paint (&scene, pen);
  ms_timeline_paint_marks (&scene, &marks, pen);
}

static void
visit_timeline (MsRun *run, const MsTimeline *timeline)
{
  g_autofree guint8 *lanes = memset (g_malloc (timeline->lanes->len + 1), TRUE, timeline->lanes->len);
  g_autoptr (MsTable) totals = ms_total_range (timeline, lanes, timeline->start, timeline->end, NULL, NULL);
  MsRef selection = MS_NO_REF;
  MsPlace place;

  for (guint32 i = 0; i < timeline->n_items; i += 1 + timeline->n_items / MAX_VISITED)
    if (ms_exercise_takes (12) && ms_timeline_locate (timeline, i, &place))
      {
        selection = ms_ref (MS_REF_SLICE, i);
        inspect (run, selection);
        inspect (run, ms_run_convert (run, selection, MS_REF_TASK));
      }
  if (!ms_exercise_takes (PAINTING_RARITY))
    return;
  paint_table (totals);
  paint_timeline (run, timeline, selection, 1);
  paint_timeline (run, timeline, selection, 8);
}

static void
paint_graph (MsRun *run, MsDiagramOptions options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsDiagram) diagram = ms_diagram_new (run, options, NULL, &error);
  g_autoptr (Picture) pen = begin_picture ();
  MsGraphScene scene = { .viewport = { 0, 0, 0.6, 0.6 } };

  if (!ms_exercise_check (diagram != NULL, &error))
    return;
  ms_graph_scene_set_diagram (&scene, diagram);
  ms_graph_paint (&scene, pen);
  ms_graph_paint_legend (&scene, NULL, pen);
  ms_graph_paint_map (&scene, pen);
  ms_graph_scene_pick_box (&scene, WIDTH / 8.0, HEIGHT / 8.0);
  ms_graph_scene_pick_arrow (&scene, WIDTH / 8.0, HEIGHT / 8.0);
  ms_graph_scene_set_diagram (&scene, NULL);
}

static void
visit_graph (MsRun *run, const MsDigraph *links)
{
  inspect_all (run, MS_REF_NODE, links->n_nodes);
  inspect_all (run, MS_REF_EDGE, links->n_edges);
  if (ms_exercise_takes (PAINTING_RARITY))
    paint_graph (run, (MsDiagramOptions){ .fold = TRUE, .focus = MS_NONE });
  if (ms_exercise_takes (PAINTING_RARITY))
    paint_graph (run,
                 (MsDiagramOptions){ .ports = TRUE, .focus = links->n_nodes > 0 ? 0 : MS_NONE, .depth = 2 });
}

static void
paint_flame (MsCallTree *tree)
{
  g_autoptr (MsFlame) flame = ms_flame_new (tree, MS_FLAME_HEAVIEST_FIRST, NULL, NULL);
  g_autoptr (Picture) pen = begin_picture ();
  MsFlameScene scene = { flame, { 0, 0, WIDTH / tree->total[MS_CALL_ROOT], 1 }, .root_at_top = TRUE };

  ms_flame_scene_arrange (&scene, get_fonts (), HEIGHT);
  ms_flame_paint (&scene, pen);
}

static void
visit_maps (MsRun *run)
{
  for (guint i = 0; run->format->map_measures[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      MsGrid *map = run->format->build_map (run, i, &(MsCallScope){ 0 }, NULL, &error);

      if (ms_exercise_check (map != NULL, &error))
        ms_grid_unref (map);
    }
}

static void
visit_tensor (const MsTensor *tensor)
{
  g_autoptr (Picture) pen = begin_picture ();
  g_autofree MsHeatMap *map = ms_tensor_new_heat_map (
      tensor, 0, (MsRegion){ 0, 0, ms_tensor_get_rows (tensor), ms_tensor_get_columns (tensor) }, NULL, NULL);
  MsTensorScene scene = { *tensor, .viewport = { 0, 0, 1, 1 } };
  guint64 found;

  ms_tensor_find_nonfinite (tensor, 0, &found, NULL, NULL);
  ms_tensor_scene_arrange (&scene, get_fonts ());
  ms_tensor_paint (&scene, pen);
  if (map != NULL)
    ms_heat_map_paint (&(MsHeatScene){ map, NULL, { 0, 0, 1, 1 }, WIDTH, HEIGHT }, pen);
}

static void
visit_dump (MsRun *run, const MsArgsDump *dump)
{
  g_free (ms_args_scan (dump, NULL, NULL));
  inspect_all (run, MS_REF_ARG, dump->n_args);
  for (guint32 i = 0; i < MIN (dump->n_args, MAX_VISITED); i++)
    if (!dump->args[i].is_scalar && dump->args[i].n_elements > 0 && ms_exercise_takes (PAINTING_RARITY))
      {
        guint32 partner = ms_args_dump_find_partner (dump, i);
        MsTensor own = ms_args_dump_get_tensor (dump, i), difference,
                 other = ms_args_dump_get_tensor (dump, partner != MS_NONE ? partner : i);

        visit_tensor (&own);
        if (partner != MS_NONE && ms_tensor_subtract (&own, &other, &difference))
          visit_tensor (&difference);
      }
}

void
ms_exercise_views (MsRun *run)
{
  const MsTimeline *timeline = run->shapes & MS_SHAPE_TIMELINE ? ms_run_get_timeline (run, NULL, NULL) : NULL;
  const MsArgsDump *dump = run->shapes & MS_SHAPE_TENSORS ? ms_args_get (run, NULL, NULL) : NULL;
  g_autoptr (MsCallTree) tree =
      run->shapes & MS_SHAPE_CALL_TREE ? ms_run_get_call_tree (run, NULL, NULL, NULL) : NULL;

  inspect (run, MS_NO_REF);
  inspect_all (run, MS_REF_NAME, ms_string_pool_get_count (run->names));
  inspect_all (run, MS_REF_FAMILY, ms_string_pool_get_count (run->names));
  if (timeline != NULL)
    visit_timeline (run, timeline);
  if (run->shapes & MS_SHAPE_GRAPH)
    visit_graph (run, ms_run_get_graph (run)->links);
  if (tree != NULL && tree->total[MS_CALL_ROOT] > 0 && ms_exercise_takes (PAINTING_RARITY))
    paint_flame (tree);
  if (run->format->build_map != NULL)
    visit_maps (run);
  if (dump != NULL)
    visit_dump (run, dump);
}
