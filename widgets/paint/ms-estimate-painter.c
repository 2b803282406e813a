#include "widgets/paint/ms-estimate-painter.h"

#include "model/core/ms-search.h"

#include <math.h>

/* Narrower rows, in pixels, are only underlined. */
#define LEAST_OUTLINED 5
#define DASH 4

static double
get_end (const MsEstimate *estimate, guint32 row)
{
  return (double) (estimate->starts[row] + estimate->durations[row]);
}

/* Returns the first of @rows, from number @low on, that ends after @tick. It is most often that one. */
static guint32
seek (const MsEstimate *estimate, const guint32 *rows, guint32 low, guint32 high, double tick)
{
  if (low == high || get_end (estimate, rows[low]) > tick)
    return low;
  return MS_BISECT (at, low, high, get_end (estimate, rows[at]) <= tick);
}

static void
paint_core (const MsTimelineScene *scene, guint32 core, MsPen *pen)
{
  const MsEstimate *estimate = scene->estimate;
  const MsScheduleRow *measured = estimate->causes->schedule->rows;
  const guint32 *rows = ms_buckets_get (&estimate->causes->rows_by_core, core);
  guint32 count = ms_buckets_size (&estimate->causes->rows_by_core, core);
  MsRect lane;
  const MsBand *band = ms_timeline_scene_locate (scene, measured[rows[0]].item, &lane);
  double right = scene->lanes.x, line_start = 0, line_end = 0, bottom;

  if (band == NULL || band->lane == MS_NONE || lane.y + lane.height < 0 || lane.y > pen->height)
    return;
  bottom = round (lane.y) + lane.height - 1;
  ms_pen_clip (pen, band->pinned ? scene->pinned : scene->lanes);
  for (guint32 i = 0; (i = seek (estimate, rows, i, count, ms_timeline_scene_get_tick (scene, right))) < count
                      && right < pen->width;
       i++)
    {
      guint32 row = rows[i];
      double left = ms_timeline_scene_get_x (scene, (double) estimate->starts[row]),
             width = (double) estimate->durations[row] * scene->viewport.scale_x;

      right = MAX (left + width, right + 1);
      if (estimate->starts[row] == measured[row].start
          && estimate->durations[row] == measured[row].end - measured[row].start)
        continue;
      if (left > line_end + 0.5)
        {
          ms_pen_fill (pen, (MsRect){ line_start, bottom, line_end - line_start, 1 }, pen->theme->accent);
          line_start = left;
        }
      line_end = left + MAX (width - (width >= LEAST_OUTLINED), 1);
      if (width < LEAST_OUTLINED)
        continue;
      ms_pen_fill (pen, (MsRect){ left, round (lane.y), width - 1, 1 }, pen->theme->accent);
      ms_pen_fill (pen, (MsRect){ left, round (lane.y), 1, lane.height }, pen->theme->accent);
      ms_pen_fill (pen, (MsRect){ left + width - 2, round (lane.y), 1, lane.height }, pen->theme->accent);
    }
  ms_pen_fill (pen, (MsRect){ line_start, bottom, line_end - line_start, 1 }, pen->theme->accent);
}

/* The label is to the left of the line, which is near the picture's right edge at first. */
static void
paint_rule (const MsTimelineScene *scene,
            const char *title,
            double ticks,
            double y,
            gboolean is_dashed,
            MsPen *pen)
{
  const MsCauses *causes = scene->estimate->causes;
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, TRUE);
  MsColor color = is_dashed ? pen->theme->text : pen->theme->accent;
  g_autoptr (GString) text = g_string_append_c (g_string_new (title), ' ');
  double x = ms_timeline_scene_get_x (scene, (double) causes->start + ticks);

  ms_clock_append (&causes->schedule->clock, text, ticks);

  double width = ms_font_measure (font, text->str, INFINITY) + 12, height = scene->ruler.height - 4,
         left = x - width < scene->lanes.x && x >= scene->lanes.x ? x : x - width;

  for (int step = 0; y + step < scene->counters.y; step += 2 * DASH)
    ms_pen_fill (pen, (MsRect){ x - 1, y + step, 2, is_dashed ? DASH : 2 * DASH }, color);
  ms_pen_fill (pen, (MsRect){ left, y, width, height }, color);
  ms_pen_text (pen, font, left + 6, y + height / 2, text->str, INFINITY, ms_color_for_text (color));
}

void
ms_estimate_paint (const MsTimelineScene *scene, MsPen *pen)
{
  for (guint32 core = 0; core < scene->estimate->causes->schedule->n_cores; core++)
    paint_core (scene, core, pen);
  ms_pen_clip (pen, (MsRect){ scene->lanes.x, 0, pen->width, scene->counters.y });
  paint_rule (scene, _ ("Bound"), ms_estimate_get_bound (scene->estimate), scene->ruler.y + 2, TRUE, pen);
  paint_rule (scene, _ ("Estimate"), (double) scene->estimate->makespan,
              scene->ruler.y - scene->ruler.height + 4, FALSE, pen);
}
