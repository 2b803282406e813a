/* The selection, its arrows, the range and the markers. */

#include "widgets/paint/ms-timeline-painter.h"

#include <math.h>

#define MAX_OUTLINES 400
#define ARROWHEAD 7

static void
outline_item (const MsTimelineScene *scene, MsPen *pen, guint32 item, double line_width, MsColor color)
{
  MsRect rect;
  const MsBand *band = ms_timeline_scene_locate (scene, item, &rect);

  if (band == NULL || band->lane == MS_NONE)
    return;
  rect.width = MAX (rect.width - 1, 1);
  ms_pen_clip (pen, band->pinned ? scene->pinned : scene->lanes);
  ms_pen_outline (pen, ms_rect_grow (rect, rect.height < 8 || rect.width < 6 ? line_width : line_width - 1),
                  2, line_width, color);
}

static void
paint_arrow (const MsTimelineScene *scene, MsPen *pen, const MsArrow *arrow, double alpha)
{
  MsColor color =
      arrow->early ? ms_color_mix (MS_COLOR_CORE_WAIT, 0, pen->theme->dark ? 0 : 40) : pen->theme->text;
  MsRect from, to;

  if (ms_timeline_scene_locate (scene, arrow->from, &from) == NULL
      || ms_timeline_scene_locate (scene, arrow->to, &to) == NULL)
    return;

  double x0 = CLAMP (ms_timeline_scene_get_x (scene, (double) arrow->from_tick), -pen->width, 2 * pen->width),
         y0 = CLAMP (from.y + from.height / 2, -pen->height, 2 * pen->height);
  double x1 = CLAMP (ms_timeline_scene_get_x (scene, (double) arrow->to_tick), -pen->width, 2 * pen->width),
         y1 = CLAMP (to.y + to.height / 2, -pen->height, 2 * pen->height);
  double bend = y0 == y1 && x1 > x0 ? 0 : CLAMP (fabs (x1 - x0) / 2, 16, 120);

  ms_pen_set_color (pen, color, alpha);
  cairo_set_line_width (pen->cr, 1.2);
  cairo_move_to (pen->cr, x0, y0);
  cairo_curve_to (pen->cr, x0 + bend, y0, x1 - ARROWHEAD - bend, y1,
                  MAX (x1 - ARROWHEAD + 1, bend == 0 ? x0 : -INFINITY), y1);
  cairo_stroke (pen->cr);
  ms_pen_arrowhead (pen, x1, y1, 1, 0, ARROWHEAD, color);
}

/* The wait in its kinds' colours before the bar, an arrow from its cause, and the slack as a whisker after
 * it. */
static void
paint_wait (const MsTimelineScene *scene, const MsWaitMark *wait, MsPen *pen)
{
  MsRect bar, cause;
  const MsBand *band = ms_timeline_scene_locate (scene, wait->item, &bar);

  if (band == NULL || band->lane == MS_NONE)
    return;

  double x = ms_timeline_scene_get_x (scene, (double) wait->from), middle = bar.y + bar.height / 2,
         height = CLAMP (bar.height * 0.6, 6, 10);
  double end = ms_timeline_scene_get_x (scene, (double) wait->end),
         latest = end + (double) wait->slack * scene->viewport.scale_x;

  if (wait->blamed_item != MS_NONE && ms_timeline_scene_locate (scene, wait->blamed_item, &cause) != NULL
      && cause.y != bar.y)
    paint_arrow (
        scene, pen,
        &(MsArrow){ .from = wait->blamed_item,
                    .to = wait->item,
                    .from_tick =
                        MIN ((gint64) ms_timeline_scene_get_tick (scene, cause.x + cause.width), wait->from),
                    .to_tick = wait->from },
        1);
  for (gsize i = 0; i < G_N_ELEMENTS (ms_waits_in_order); i++)
    {
      double width = (double) wait->times.ticks[ms_waits_in_order[i]] * scene->viewport.scale_x;

      ms_pen_fill (pen, (MsRect){ x, middle - height / 2, width, height },
                   ms_time_kind_get (ms_waits_in_order[i])->color);
      x += width;
    }
  if (latest - end < 2)
    return;
  ms_pen_fill (pen, (MsRect){ end, middle - 0.5, latest - end, 1 }, pen->theme->text);
  ms_pen_fill (pen, (MsRect){ latest - 1, middle - 4, 1, 8 }, pen->theme->text);
}

/* A label on the ruler, centred on @x. */
static void
paint_flag (const MsTimelineScene *scene, MsPen *pen, double x, const char *text, MsColor color)
{
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, TRUE);
  double width = ms_font_measure (font, text, INFINITY) + 12,
         left = MAX (scene->ruler.x, MIN (x - width / 2, pen->width - width));

  ms_pen_fill_rounded (pen, (MsRect){ left, scene->ruler.y + 2, width, scene->ruler.height - 4 }, 4, color);
  ms_pen_text (pen, font, left + 6, scene->ruler.y + scene->ruler.height / 2, text, INFINITY,
               ms_color_for_text (color));
}

static void
paint_range (const MsTimelineScene *scene, const MsRangeMark *range, MsPen *pen)
{
  g_autoptr (GString) text = g_string_new (NULL);
  double left = MAX (ms_timeline_scene_get_x (scene, range->from), scene->lanes.x - 1),
         right = MIN (ms_timeline_scene_get_x (scene, range->until), pen->width + 1);
  double top = MAX (range->top + scene->lanes.y - scene->viewport.y,
                    range->top < 0 ? scene->ruler.y : scene->lanes.y),
         bottom = MIN (range->bottom + scene->lanes.y - scene->viewport.y, pen->height);

  if (right < left)
    return;
  ms_pen_tint (pen, (MsRect){ left, top, right - left, bottom - top }, pen->theme->accent, 0.14);
  ms_pen_fill (pen, (MsRect){ left, scene->ruler.y, 1, pen->height }, pen->theme->accent);
  ms_pen_fill (pen, (MsRect){ right, scene->ruler.y, 1, pen->height }, pen->theme->accent);
  ms_clock_append (&scene->timeline->clock, text, range->until - range->from);
  if (range->doubt > 0)
    ms_clock_append (&scene->timeline->clock, g_string_append (text, " ± "), range->doubt);
  if (range->doubt > range->until - range->from)
    /* Translators: follows a gap that is smaller than its uncertainty, so either end may have come first. */
    g_string_append (g_string_append (text, " · "), _ ("undecided"));
  paint_flag (scene, pen, (left + right) / 2, text->str, pen->theme->accent);
}

static void
paint_markers (const MsTimelineScene *scene, const GArray *markers, MsPen *pen)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < markers->len; i++)
    {
      double tick = g_array_index (markers, double, i), x = ms_timeline_scene_get_x (scene, tick);

      if (x < scene->lanes.x - 1 || x > pen->width)
        continue;
      ms_pen_fill (pen, (MsRect){ x, scene->ruler.y + 2, 1, pen->height }, pen->theme->text);
      ms_timeline_scene_append_time (scene, g_string_truncate (text, 0), tick);
      paint_flag (scene, pen, x, text->str, pen->theme->text);
    }
}

void
ms_timeline_paint_marks (const MsTimelineScene *scene, const MsTimelineMarks *marks, MsPen *pen)
{
  outline_item (scene, pen, marks->hovered, 1, pen->theme->text);
  for (guint i = MIN (marks->selected->len, MAX_OUTLINES); i-- > 0;)
    outline_item (scene, pen, g_array_index (marks->selected, guint32, i), i == 0 ? 2 : 1, pen->theme->text);

  ms_pen_clip (pen,
               (MsRect){ scene->lanes.x, scene->pinned.y, pen->width, scene->counters.y - scene->pinned.y });
  for (guint i = 0; i < marks->arrows->len; i++)
    paint_arrow (scene, pen, &g_array_index (marks->arrows, MsArrow, i),
                 marks->arrows->len > 12 ? 0.25
                 : marks->has_wait       ? 0.5
                                         : 0.9);
  if (marks->has_wait)
    paint_wait (scene, &marks->wait, pen);

  ms_pen_clip (pen, (MsRect){ scene->lanes.x, scene->ruler.y, pen->width, pen->height });
  if (marks->range.is_set)
    paint_range (scene, &marks->range, pen);
  paint_markers (scene, marks->markers, pen);
  ms_pen_unclip (pen);
}
