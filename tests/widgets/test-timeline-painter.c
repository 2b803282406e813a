#include "tests/support/ms-test.h"
#include "widgets/paint/ms-timeline-painter.h"

#define WIDTH 800
#define HEIGHT 200
#define N_DENSE 200000

typedef struct
{
  MsStringPool *names;
  MsTimeline *timeline;
  MsFonts *fonts;
  MsTimelineScene scene;
  cairo_surface_t *surface;
} Picture;

/* The first half of one lane is busy with tiny slices, and one more stands alone at three quarters. */
static void
set_up (Picture *self, gconstpointer unused)
{
  g_autofree MsSlice *slices = g_new0 (MsSlice, N_DENSE + 2);

  self->names = ms_string_pool_new ();
  ms_string_pool_intern (self->names, "dense", -1);
  ms_string_pool_intern (self->names, "עברית e\u0301 核\n", -1);
  for (guint32 i = 0; i < N_DENSE; i++)
    slices[i] = (MsSlice){ 10 * (gint64) i, 10 * (gint64) i + 10, i == N_DENSE / 2, i };
  slices[N_DENSE] = (MsSlice){ 15 * (gint64) N_DENSE, 15 * (gint64) N_DENSE + 1, 0, N_DENSE };
  slices[N_DENSE + 1] = (MsSlice){ 20 * (gint64) N_DENSE, 20 * (gint64) N_DENSE, 0, N_DENSE + 1 };
  self->timeline = ms_timeline_new (self->names, (MsClock){ .rate = 1e9 });
  ms_timeline_add_group (self->timeline, 0, "group", 0);
  ms_lane_set_slices (ms_timeline_add_lane (self->timeline, 0, "lane"), slices, N_DENSE + 2);
  ms_timeline_finish (self->timeline);
  self->fonts = ms_fonts_new ("Sans", 14, 1);
  self->scene = (MsTimelineScene){ .timeline = self->timeline, .plan = ms_lane_plan_new (self->timeline) };
  ms_timeline_scene_arrange (&self->scene, self->fonts, WIDTH, HEIGHT);
  self->surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
}

static void
tear_down (Picture *self, gconstpointer unused)
{
  cairo_surface_destroy (self->surface);
  ms_lane_plan_free (self->scene.plan);
  ms_fonts_free (self->fonts);
  ms_timeline_free (self->timeline);
  ms_string_pool_free (self->names);
}

static void
paint (Picture *self, double from, double ticks)
{
  cairo_t *cr = cairo_create (self->surface);
  MsPen pen;

  self->scene.viewport = (MsViewport){ from, 0, self->scene.lanes.width / ticks, 1 };
  ms_pen_begin (&pen, cr, ms_theme_get (FALSE), self->fonts, WIDTH, HEIGHT, 1);
  ms_timeline_paint (&self->scene, &pen);
  ms_pen_end (&pen);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
}

static double
get_lane_y (Picture *self)
{
  return ms_timeline_scene_get_y (&self->scene, ms_lane_plan_get_band (self->scene.plan, 1)) + 1;
}

static MsColor
get_color (Picture *self, double tick)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (self->surface);

  return pixels[(int) get_lane_y (self) * WIDTH + (int) ms_timeline_scene_get_x (&self->scene, tick)]
         & 0xffffff;
}

static guint
get_contrast (MsColor color)
{
  return 3 * 255 - (color >> 16) - (color >> 8 & 0xff) - (color & 0xff);
}

static void
test_zoomed_out (Picture *self, gconstpointer unused)
{
  paint (self, 0, 20.0 * N_DENSE);
  g_assert_cmpuint (get_contrast (get_color (self, 2.1 * N_DENSE)) + 6, >=,
                    get_contrast (self->timeline->colors[0]));
  g_assert_cmphex (get_color (self, 12.1 * N_DENSE), ==, 0xffffff);
  g_assert_cmpuint (get_contrast (get_color (self, 15.0 * N_DENSE)), >,
                    get_contrast (self->timeline->colors[0]) / 3);
  g_assert_cmpuint (ms_timeline_scene_pick (&self->scene,
                                            ms_timeline_scene_get_x (&self->scene, 15.0 * N_DENSE) + 2,
                                            get_lane_y (self)),
                    ==, N_DENSE);
}

static void
test_zoomed_in (Picture *self, gconstpointer unused)
{
  paint (self, 5.0 * N_DENSE + 2, 6);
  g_assert_cmphex (get_color (self, 5.0 * N_DENSE + 7.5), ==, self->timeline->colors[1]);
  paint (self, 5.0 * N_DENSE + 2, 1e-4);
  g_assert_cmphex (get_color (self, 5.0 * N_DENSE + 2.00009), ==, self->timeline->colors[1]);
}

static void
test_highlight_survives_zooming_out (Picture *self, gconstpointer unused)
{
  static const MsFormat format = { .free_records = g_free };
  g_autoptr (MsRun) run = ms_run_new (&format, "run");

  ms_string_pool_intern (run->names, "dense", -1);
  ms_string_pool_intern (run->names, "rare", -1);

  g_autoptr (MsHighlight) highlight = ms_highlight_search (run, self->timeline, "R.RE", NULL, NULL);

  self->scene.highlight = highlight;
  paint (self, 0, 20.0 * N_DENSE);
  g_assert_cmpuint (highlight->count, ==, 1);
  g_assert_cmpuint (get_contrast (get_color (self, 5.0 * N_DENSE)) + 6, >=,
                    get_contrast (self->timeline->colors[1]));
  g_assert_cmpuint (get_contrast (get_color (self, 2.1 * N_DENSE)), <,
                    get_contrast (self->timeline->colors[0]) / 2);
  for (int backwards = 0; backwards < 2; backwards++)
    for (guint32 from = 0; from < N_DENSE; from += N_DENSE / 4)
      g_assert_cmpuint (ms_highlight_step (highlight, (guint8[]){ 1 }, from, backwards), ==, N_DENSE / 2);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add ("/timeline-painter/zoomed-out", Picture, NULL, set_up, test_zoomed_out, tear_down);
  g_test_add ("/timeline-painter/zoomed-in", Picture, NULL, set_up, test_zoomed_in, tear_down);
  g_test_add ("/timeline-painter/highlight-survives-zooming-out", Picture, NULL, set_up,
              test_highlight_survives_zooming_out, tear_down);
  return g_test_run ();
}
