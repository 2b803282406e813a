/* Times a painter off screen over a sweep of pans and zooms, and prints the 95th percentile of a frame's CPU
 * time in milliseconds.
 *
 * usage: frames VIEW PATH
 *        frames timeline LANES SLICES   for a generated timeline */

#include "app/commands/ms-args-command.h"
#include "model/core/ms-call-scope.h"
#include "widgets/paint/ms-flame-painter.h"
#include "widgets/paint/ms-graph-painter.h"
#include "widgets/paint/ms-tensor-painter.h"
#include "widgets/paint/ms-timeline-painter.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 400
#define N_NAMES 200

/* @depth runs from 0, all in view, to 1, the closest zoom; @x and @y say where to look, from 0 to 1. */
typedef void (*Painter) (gpointer scene, MsPen *pen, double depth, double x, double y);

static double
get_cpu_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
sweep (Painter painter, gpointer scene, MsFonts *fonts)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  MsKeyed times[N_FRAMES];

  for (guint32 frame = 0; frame < N_FRAMES; frame++)
    {
      double before = get_cpu_milliseconds ();
      cairo_t *cr = cairo_create (surface);
      MsPen pen;

      ms_pen_begin (&pen, cr, ms_theme_get (FALSE), fonts, WIDTH, HEIGHT, 1);
      painter (scene, &pen, (double) frame / (N_FRAMES - 1), g_rand_double (random), g_rand_double (random));
      ms_pen_end (&pen);
      cairo_destroy (cr);
      times[frame] = (MsKeyed){ (guint64) (1e6 * (get_cpu_milliseconds () - before)), frame };
    }
  ms_sort_keyed (times, N_FRAMES);
  g_print ("%.2f\n", (double) times[ms_percentile_index (N_FRAMES, 95)].key / 1e6);
  cairo_surface_destroy (surface);
}

/* Bursts of short slices among long ones, with idle stretches. */
static MsTimeline *
generate_timeline (MsStringPool *names, guint32 n_lanes, guint32 n_slices)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  guint32 count = n_slices / n_lanes;
  g_autofree MsSlice *slices = g_new0 (MsSlice, count);

  for (guint i = 0; i < N_NAMES; i++)
    {
      g_autofree char *name = g_strdup_printf ("kernel_%c%u", 'a' + i % 26, i);

      ms_string_pool_intern (names, name, -1);
    }

  MsTimeline *timeline = ms_timeline_new (names, (MsClock){ .rate = 1e9 });

  ms_timeline_add_group (timeline, 0, "Workers", MS_GROUP_WORKERS);
  for (guint32 lane = 0; lane < n_lanes; lane++)
    {
      gint64 now = 0;

      for (guint32 i = 0; i < count; i++)
        {
          now += (gint64) (20 + 3000 * pow (g_rand_double (random), 30));
          slices[i] = (MsSlice){ .start = now,
                                 .name = (guint32) g_rand_int_range (random, 0, N_NAMES),
                                 .item = lane * count + i };
          slices[i].end = now += (gint64) (50 + 4000 * pow (g_rand_double (random), 4));
        }
      ms_lane_set_slices (ms_timeline_add_lane (timeline, lane, "Core %u", lane), slices, count);
    }
  ms_timeline_finish (timeline);
  return timeline;
}

static void
paint_timeline (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsTimelineScene *scene = data;
  double whole = (double) (scene->timeline->end - scene->timeline->start),
         visible = whole * pow (MIN (200 / whole, 1), depth);

  scene->viewport = (MsViewport){ (double) scene->timeline->start + x * (whole - visible),
                                  floor (y * MAX (scene->plan->height - scene->lanes.height, 0)),
                                  scene->lanes.width / visible, 1 };
  ms_timeline_paint (scene, pen);
}

static void
sweep_timeline (Painter painter, MsRun *run, const MsTimeline *timeline, MsFonts *fonts)
{
  g_autoptr (MsLanePlan) plan = ms_lane_plan_new (timeline);
  MsTimelineScene scene = { .run = run,
                            .timeline = timeline,
                            .plan = plan,
                            .path = run != NULL ? ms_run_get_path_lane (run, 0, NULL, NULL) : NULL };

  scene.highlight = scene.path != NULL ? scene.path->highlight : NULL;
  ms_timeline_scene_arrange (&scene, fonts, WIDTH, HEIGHT);
  sweep (painter, &scene, fonts);
}

/* All that follows a move of a slider: the replay, and the picture. */
static void
paint_what_if (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsTimelineScene *scene = data;
  const MsSchedule *schedule = ms_run_get_schedule (scene->run, 0);
  g_autofree char *scale = g_strdup_printf (
      "%s=0.%02d",
      ms_string_pool_get (scene->run->names, schedule->tasks[(guint32) (x * schedule->n_tasks)].name),
      (int) (100 * y));
  g_autoptr (MsOptions) changes = ms_options_new ();

  ms_options_add (changes, &ms_option_scale, scale);

  g_autoptr (MsEstimate) estimate = ms_estimate_new (scene->run, 0, changes, NULL);

  scene->estimate = estimate;
  paint_timeline (scene, pen, depth, x, y);
}

/* Looks at a box, since a graph's corners are empty. */
static void
paint_graph (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsGraphScene *scene = data;
  const MsLayout *layout = scene->diagram->layout;
  MsPoint centre = layout->centres[(guint32) (x * scene->diagram->links.n_nodes)];
  double least = MIN (WIDTH / layout->size.x, HEIGHT / layout->size.y),
         scale = least * pow (4 / least, depth);
  double left = MIN (centre.x - WIDTH / scale / 2, layout->size.x - WIDTH / scale),
         top = MIN (centre.y - HEIGHT / scale / 2, layout->size.y - HEIGHT / scale);

  scene->viewport = (MsViewport){ MAX (left, 0), MAX (top, 0), scale, scale };
  ms_graph_paint (scene, pen);
  ms_graph_paint_legend (scene, NULL, pen);
  ms_graph_paint_map (scene, pen);
}

static void
sweep_graph (MsRun *run, MsFonts *fonts)
{
  g_autoptr (MsDiagram) diagram = ms_diagram_new (run, (MsDiagramOptions){ .focus = MS_NONE }, NULL, NULL);
  MsGraphScene scene = { 0 };

  ms_graph_scene_set_diagram (&scene, diagram);
  sweep (paint_graph, &scene, fonts);
  ms_graph_scene_set_diagram (&scene, NULL);
}

static void
paint_flame (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsFlameScene *scene = data;
  double whole = scene->flame->layout->tree->total[MS_CALL_ROOT], visible = whole * pow (1e-6, depth);

  scene->viewport =
      (MsViewport){ x * (whole - visible), floor (y * (scene->height - HEIGHT)), WIDTH / visible, 1 };
  ms_flame_paint (scene, pen);
}

static void
sweep_flame (MsRun *run, MsFonts *fonts)
{
  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, NULL, NULL, NULL);
  g_autoptr (MsFlame) flame = ms_flame_new (tree, MS_FLAME_HEAVIEST_FIRST, NULL, NULL);
  MsFlameScene scene = { .flame = flame, .root_at_top = TRUE };

  ms_flame_scene_arrange (&scene, fonts, HEIGHT);
  sweep (paint_flame, &scene, fonts);
}

static void
paint_tensor (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsTensorScene *scene = data;

  scene->viewport =
      (MsViewport){ floor (x * (scene->cell_width * (double) ms_tensor_get_columns (&scene->tensor) - WIDTH)),
                    floor (y * (scene->cell_height * (double) ms_tensor_get_rows (&scene->tensor) - HEIGHT)),
                    1, 1 };
  ms_tensor_paint (scene, pen);
}

static void
sweep_tensor (MsRun *run, MsFonts *fonts)
{
  MsTensorScene scene = { .tensor = ms_args_dump_get_tensor (ms_args_get (run, NULL, NULL), 0) };

  ms_tensor_scene_arrange (&scene, fonts);
  sweep (paint_tensor, &scene, fonts);
}

static void
paint_heat (gpointer data, MsPen *pen, double depth, double x, double y)
{
  MsHeatScene *scene = data;
  double scale = pow (MS_HEAT_SIDE, depth);

  scene->viewport = (MsViewport){ x * WIDTH * (1 - 1 / scale), y * HEIGHT * (1 - 1 / scale), scale, scale };
  ms_heat_map_paint (scene, pen);
}

static void
sweep_heat (MsRun *run, MsFonts *fonts)
{
  MsTensor tensor = ms_args_dump_get_tensor (ms_args_get (run, NULL, NULL), 0);
  g_autofree MsHeatMap *map = ms_tensor_new_heat_map (
      &tensor, 0, (MsRegion){ 0, 0, ms_tensor_get_rows (&tensor), ms_tensor_get_columns (&tensor) }, NULL,
      NULL);

  sweep (paint_heat, &(MsHeatScene){ map, .width = WIDTH, .height = HEIGHT }, fonts);
}

int
main (int argc, char **argv)
{
  g_autoptr (MsFonts) fonts = ms_fonts_new ("Cantarell", 14.67, 1);
  g_autoptr (GError) error = NULL;

  if (argc == 4)
    {
      g_autoptr (MsStringPool) names = ms_string_pool_new ();
      g_autoptr (MsTimeline) timeline = generate_timeline (names, (guint32) strtoul (argv[2], NULL, 10),
                                                           (guint32) strtoul (argv[3], NULL, 10));

      sweep_timeline (paint_timeline, NULL, timeline, fonts);
      return EXIT_SUCCESS;
    }

  g_autoptr (GPtrArray) sources = argc == 3 ? ms_discover (argv[2], (MsSearch){ 0 }, NULL, &error) : NULL;
  g_autoptr (MsRun) run = sources != NULL ? ms_source_load (sources->pdata[0], NULL, NULL, &error) : NULL;

  if (run == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "usage: frames VIEW PATH");
      return EXIT_FAILURE;
    }
  if (strcmp (argv[1], "graph") == 0)
    sweep_graph (run, fonts);
  else if (strcmp (argv[1], "tensor") == 0)
    sweep_tensor (run, fonts);
  else if (strcmp (argv[1], "heat") == 0)
    sweep_heat (run, fonts);
  else if (strcmp (argv[1], "flame") == 0)
    sweep_flame (run, fonts);
  else
    sweep_timeline (strcmp (argv[1], "what-if") == 0 ? paint_what_if : paint_timeline, run,
                    ms_run_get_timeline (run, NULL, NULL), fonts);
  return EXIT_SUCCESS;
}
