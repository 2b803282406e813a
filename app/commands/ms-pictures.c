#include "app/commands/ms-pictures.h"

#include "app/commands/ms-export-command.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-reduction.h"
#include "model/core/ms-call-scope.h"
#include "model/core/ms-call-views.h"
#include "model/formats/stacks/ms-folded.h"
#include "widgets/paint/ms-flame-painter.h"
#include "widgets/paint/ms-png.h"
#include "widgets/paint/ms-timeline-painter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define LEAST_WIDTH 200
#define MAX_SIDE 32000      /* cairo's images end at 32767 */
#define MAX_PIXELS 64e6     /* of an image: 256 MB */
#define MAX_VECTOR_SIDE 1e6 /* cairo's coordinates overflow at eight million */
#define MAX_PDF_SIDE 14400  /* that readers accept */
#define LEAST_GRAPH_WIDTH 900
#define ROOM_FOR_LANES 1100

typedef struct
{
  MsPictureFormat format;
  MsExportRequest *request;
  MsFonts *fonts;
  MsOutput *out;
  MsJob *job;
} Easel;

static cairo_status_t
write_bytes (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (((MsOutput *) out)->text, (const char *) bytes, length);

  /* The output keeps its own failure, with a better message than cairo's. */
  ms_output_drain (out);
  return CAIRO_STATUS_SUCCESS;
}

/* An image has two device pixels to one, where that fits. */
static gboolean
paint_picture (const Easel *self,
               double width,
               double height,
               void (*paint) (gconstpointer, MsPen *),
               gconstpointer scene,
               GError **error)
{
  gboolean is_image = self->format == MS_PICTURE_PNG;
  int scale = is_image && 4 * width * height <= MAX_PIXELS / 2 && 2 * MAX (width, height) <= MAX_SIDE ? 2 : 1;
  double shrink = self->format == MS_PICTURE_PDF ? MIN (1, MAX_PDF_SIDE / MAX (width, height)) : 1;

  if (MAX (width, height) > (is_image ? MAX_SIDE : MAX_VECTOR_SIDE)
      || (is_image && width * height > MAX_PIXELS))
    return ms_fail (
        error, MS_ERROR_LIMIT,
        _ ("a picture of %.0f × %.0f pixels is past the limit of its format; export a part of it"), width,
        height);

  cairo_surface_t *surface =
      is_image ? cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) width * scale, (int) height * scale)
               : (self->format == MS_PICTURE_SVG ? cairo_svg_surface_create_for_stream
                                                 : cairo_pdf_surface_create_for_stream) (
                   write_bytes, self->out, width * shrink, height * shrink);
  g_autoptr (MsFonts) fonts = ms_fonts_new (self->request->font, self->request->em, scale);
  MsPen pen;

  cairo_surface_set_device_scale (surface, scale * shrink, scale * shrink);

  cairo_t *cr = cairo_create (surface);

  if (cairo_status (cr) == CAIRO_STATUS_SUCCESS)
    {
      ms_pen_begin (&pen, cr, ms_theme_get (self->request->dark), fonts, width, height, scale);
      pen.is_exact = TRUE;
      paint (scene, &pen);
      ms_pen_end (&pen);
    }

  cairo_status_t status = cairo_status (cr);

  cairo_destroy (cr);
  if (is_image && status == CAIRO_STATUS_SUCCESS && !ms_png_write (surface, self->out))
    status = CAIRO_STATUS_PNG_ERROR;
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS
         || ms_fail (error, MS_ERROR_LIMIT, _ ("the picture could not be drawn: %s"),
                     cairo_status_to_string (status));
}

double
ms_export_request_get_width (const MsExportRequest *request, GError **error)
{
  gint64 width = ms_options_get_count (request->options, &ms_option_width);

  if (width >= LEAST_WIDTH && width <= MAX_SIDE)
    return (double) width;
  return ms_fail (error, MS_ERROR_USAGE, _ ("--width must be from %d to %d"), LEAST_WIDTH, MAX_SIDE);
}

static void
paint_timeline (gconstpointer scene, MsPen *pen)
{
  ms_timeline_paint (scene, pen);
}

static gboolean
dress_timeline (const Easel *self, MsTimelineScene *scene, GError **error)
{
  const MsExportRequest *request = self->request;
  int highlight = ms_options_get_choice (request->options, &ms_option_highlight);
  g_autoptr (GError) why = NULL;

  if (request->timeline.folds != NULL)
    {
      memcpy (scene->plan->folds, request->timeline.folds, scene->timeline->groups->len);
      memcpy (scene->plan->pinned, request->timeline.pinned, scene->timeline->lanes->len);
    }
  scene->plan->filter = g_strdup (request->timeline.filter);
  scene->plan->groups = request->timeline.groups != NULL ? g_hash_table_ref (request->timeline.groups) : NULL;
  scene->by_engine = request->timeline.by_engine;
  scene->all_arrows = request->timeline.all_arrows;
  scene->path = ms_run_get_path_lane (request->run,
                                      highlight >= 0 ? MS_PATH_OBSERVED + highlight : request->timeline.path,
                                      self->job, highlight >= 0 ? error : NULL);
  scene->highlight =
      scene->path != NULL && (highlight >= 0 || request->timeline.dims) ? scene->path->highlight : NULL;
  if (ms_options_get (request->options, &ms_option_overhead) != NULL)
    scene->overhead = ms_run_get_overhead_counters (request->run, self->job, &why);
  if (why != NULL)
    ms_warn (request->notices, _ ("The overhead counters are left out: %s"), why->message);
  return highlight < 0 || scene->path != NULL;
}

static gboolean
write_timeline (const Easel *self, GError **error)
{
  const MsExportRequest *request = self->request;
  const MsTimeline *timeline = ms_run_get_timeline (request->run, self->job, error);
  g_autoptr (MsLanePlan) plan = timeline != NULL ? ms_lane_plan_new (timeline) : NULL;
  g_autoptr (MsEstimate) estimate = timeline != NULL && request->timeline.changes != NULL
                                        ? ms_estimate_new (request->run, request->timeline.changed_schedule,
                                                           request->timeline.changes, NULL)
                                        : NULL;
  MsTimelineScene scene = { request->run, timeline, plan, .viewport = request->viewport,
                            .estimate = estimate };
  double width = request->width, height = request->height;

  if (timeline == NULL || !dress_timeline (self, &scene, error)
      || (width == 0 && (width = ms_export_request_get_width (request, error)) == 0))
    return FALSE;
  ms_timeline_scene_arrange (&scene, self->fonts, width, request->width > 0 ? height : ROOM_FOR_LANES);
  if (request->width == 0)
    {
      scene.lanes.height = ceil (MAX (plan->height, 60));
      scene.counters.y = scene.lanes.y + scene.lanes.height;
      height = scene.counters.y + scene.counters.height;
      scene.viewport = (MsViewport){ (double) timeline->start, 0,
                                     scene.lanes.width / ms_timeline_scene_get_span (&scene), 1 };
    }
  return paint_picture (self, width, height, paint_timeline, &scene, error);
}

MsDiagram *
ms_export_request_new_diagram (MsExportRequest *request, gboolean is_unplaced, MsJob *job, GError **error)
{
  MsDiagramOptions options = { ms_options_get_choice (request->options, &ms_option_direction),
                               ms_options_get_choice (request->options, &ms_option_engine),
                               request->graph.fold,
                               ms_options_get (request->options, &ms_option_tensor_info) != NULL,
                               request->graph.focus,
                               request->graph.depth,
                               is_unplaced };

  return ms_diagram_new (request->run, options, job, error);
}

guint8 *
ms_export_request_flag_dropped (MsExportRequest *request, MsJob *job, GError **error)
{
  return ms_flag_dropped_edges (request->run, ms_options_get_choice (request->options, &ms_option_edge_mode),
                                job, error);
}

static void
paint_graph (gconstpointer scene, MsPen *pen)
{
  ms_graph_paint (scene, pen);
  ms_graph_paint_legend (scene, NULL, pen);
}

static gboolean
write_graph (const Easel *self, GError **error)
{
  MsExportRequest *request = self->request;
  g_autoptr (MsDiagram) diagram = ms_export_request_new_diagram (request, FALSE, self->job, error);
  g_autoptr (GError) failure = NULL;
  g_autofree guint8 *dropped =
      diagram != NULL ? ms_export_request_flag_dropped (request, self->job, &failure) : NULL;
  MsGraphScene scene = { .viewport = request->viewport,
                         .coloring = request->graph.coloring,
                         .hides_dropped = !request->graph.shows_dropped };
  double width = request->width, height = request->height;

  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (diagram == NULL)
    return FALSE;
  if (request->width == 0)
    {
      double across = diagram->layout->size.x + 2 * MS_GRAPH_MARGIN,
             down = diagram->layout->size.y + 2 * MS_GRAPH_MARGIN;
      double scale = MIN (1, 0.9
                                 * (self->format == MS_PICTURE_PNG ? MIN (MAX_SIDE / MAX (across, down),
                                                                          sqrt (MAX_PIXELS / across / down))
                                                                   : MAX_VECTOR_SIDE / MAX (across, down)));

      width = ceil (MAX (across * scale, LEAST_GRAPH_WIDTH));
      height = ceil (down * scale + ms_graph_get_legend_height (self->fonts));
      scene.viewport =
          (MsViewport){ -MS_GRAPH_MARGIN - (width / scale - across) / 2, -MS_GRAPH_MARGIN, scale, scale };
    }
  ms_graph_scene_set_diagram (&scene, diagram);
  ms_graph_scene_set_dropped (&scene, dropped);

  gboolean ok = paint_picture (self, width, height, paint_graph, &scene, error);

  ms_graph_scene_set_diagram (&scene, NULL);
  return ok;
}

MsCallTree *
ms_export_request_get_tree (MsExportRequest *request, MsJob *job, GError **error)
{
  gboolean reversed = ms_options_get (request->options, &ms_option_reverse) != NULL;

  if (request->flame.tree != NULL)
    return ms_call_tree_ref (request->flame.tree);
  if (ms_options_get (request->options, &ms_option_flame_chart) != NULL)
    return ms_folded_build_chart (request->run, reversed, job, error);

  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (request->run, &request->range, job, error);

  return tree != NULL && reversed ? ms_call_tree_reverse (tree, job, error) : g_steal_pointer (&tree);
}

MsFlame *
ms_export_request_new_flame (MsExportRequest *request, MsJob *job, GError **error)
{
  g_autoptr (MsCallTree) tree = ms_export_request_get_tree (request, job, error);

  if (tree != NULL && tree->total[MS_CALL_ROOT] == 0)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: its stacks weigh nothing, so there is no flame graph"),
               request->run->path);
      return NULL;
    }
  return tree != NULL ? ms_flame_new (tree, request->flame.order, job, error) : NULL;
}

static void
paint_flame (gconstpointer scene, MsPen *pen)
{
  ms_flame_paint (scene, pen);
}

static gboolean
write_flame (const Easel *self, GError **error)
{
  MsExportRequest *request = self->request;
  g_autoptr (MsFlame) flame = ms_export_request_new_flame (request, self->job, error);
  MsFlameScene scene = { flame, request->viewport,
                         .root_at_top = ms_options_get (request->options, &ms_option_inverted) != NULL };
  double width = request->width;

  if (flame == NULL || (width == 0 && (width = ms_export_request_get_width (request, error)) == 0))
    return FALSE;
  ms_flame_scene_arrange (&scene, self->fonts, request->height);
  if (request->width == 0)
    scene.viewport = (MsViewport){ 0, 0, width / flame->layout->tree->total[MS_CALL_ROOT], 1 };
  return paint_picture (self, width, request->width > 0 ? request->height : scene.height, paint_flame, &scene,
                        error);
}

gboolean
ms_picture_write (MsExportView view,
                  MsPictureFormat format,
                  MsExportRequest *request,
                  MsOutput *out,
                  MsJob *job,
                  GError **error)
{
  g_autoptr (MsFonts) fonts = ms_fonts_new (request->font, request->em, 1);

  return (view == MS_VIEW_GRAPH   ? write_graph
          : view == MS_VIEW_FLAME ? write_flame
                                  : write_timeline) (&(Easel){ format, request, fonts, out, job }, error);
}
