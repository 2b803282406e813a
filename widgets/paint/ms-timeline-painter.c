#include "widgets/paint/ms-timeline-painter.h"

#include "widgets/paint/ms-estimate-painter.h"
#include "widgets/paint/ms-ruler.h"
#include "widgets/paint/ms-strip.h"

#include <math.h>

#define LABEL_PADDING 4
#define LEAST_LABELLED_BAR 30
#define LEAST_LABELLED_ROW 10

/* A frame's cost has a bound: rows share this many steps, and one with more slices in view than its share is
 * walked more coarsely. A step covers about a third of the grain. */
#define STEPS_PER_FRAME 96000
#define STEPS_PER_GRAIN 3.5

/* With all arrows shown, the bars that are asked for theirs, and the pixels of line that are drawn. */
#define MAX_ARROW_BARS 1200
#define ARROW_INK 150000

/* Up to this many instants in view have their trains drawn unasked. */
#define FEW_INSTANTS 150

typedef struct
{
  double left, right; /* logical pixels */
  guint32 index;
  MsColor color;
  gboolean dimmed;
} Bar;

typedef struct
{
  const MsTimelineScene *scene;
  MsPen *pen;
  MsStrip strip;
  MsFont *font, *bold;
  gint64 from, until;
  double steps_per_row;
  GArray *bars;        /* of the row in hand, that need more than the strip */
  GArray *arrow_items; /* guint32 */
  gsize n_instants;    /* in view, of lanes with trains */
  GString *text;
  float *levels;
} Painter;

static void
paint_label (Painter *self,
             const MsTimeline *timeline,
             const MsSliceRow *row,
             const Bar *bar,
             double y,
             double height)
{
  const MsTheme *theme = self->pen->theme;
  const char *name = ms_string_pool_get (timeline->names, row->name[bar->index]);
  MsFont *font = height < 15 ? ms_pen_get_font (self->pen, 0.7, FALSE) : self->font;
  double left = MAX (bar->left, self->scene->lanes.x) + LABEL_PADDING;
  double room = MIN (bar->right, self->scene->lanes.x + self->scene->lanes.width) - left - LABEL_PADDING + 1;

  if (room < LEAST_LABELLED_BAR - 2 * LABEL_PADDING)
    return;

  /* A name cut to a stump is clutter. */
  double needed = ms_font_measure (font, name, 2 * room);

  if (needed > room && room < (bar->dimmed ? 60 : 44))
    return;
  if (needed < room && timeline == self->scene->timeline && self->scene->run != NULL
      && self->scene->run->format->append_label != NULL)
    {
      ms_run_append_label (self->scene->run, ms_ref (MS_REF_SLICE, row->item[bar->index]),
                           g_string_truncate (self->text, 0));
      if (room > needed + 70 || ms_font_measure (font, self->text->str, room) <= room)
        name = self->text->str;
    }
  ms_pen_text (self->pen, font, left, y + height / 2, name, room,
               bar->dimmed ? ms_color_mix (theme->text, bar->color, 70) : ms_color_for_text (bar->color));
}

static void
paint_instant (Painter *self, const Bar *bar, double y, double height)
{
  double radius = MIN (height / 2, 5), middle = y + height / 2;
  const double xs[] = { bar->left, bar->left + radius, bar->left, bar->left - radius },
               ys[] = { middle - radius, middle, middle + radius, middle };

  ms_pen_fill_convex (self->pen, xs, ys, 4, bar->color);
}

/* A slice whose end was never recorded fades out. */
static void
paint_fade (Painter *self, const Bar *bar, double y, double height)
{
  int length = (int) MIN (40, (bar->right - bar->left) / 2);

  for (int i = 0; i < length; i++)
    ms_pen_tint (self->pen, (MsRect){ bar->right - length + i, y, 1, height }, self->pen->theme->background,
                 (i + 1.0) / length);
}

static void
finish_bars (Painter *self, const MsTimeline *timeline, const MsSliceRow *row, double y, double height)
{
  double last_instant = -INFINITY;

  for (guint i = 0; i < self->bars->len; i++)
    {
      const Bar *bar = &g_array_index (self->bars, Bar, i);

      if (bar->left == bar->right)
        {
          if (bar->left - last_instant >= 6)
            paint_instant (self, bar, y, height);
          last_instant = bar->left;
          continue;
        }
      if (timeline->unfinished != NULL && timeline->unfinished[row->item[bar->index]])
        paint_fade (self, bar, y, height);
      if (row->name[bar->index] == timeline->hatched_name)
        ms_pen_hatch (self->pen, (MsRect){ bar->left, y, bar->right - bar->left, height },
                      self->pen->theme->background, 0.8);
      if (height >= LEAST_LABELLED_ROW)
        paint_label (self, timeline, row, bar, y, height);
    }
  g_array_set_size (self->bars, 0);
}

static void
add_bar (Painter *self,
         const MsSliceRow *row,
         guint32 index,
         double left,
         double right,
         MsColor color,
         gboolean dimmed)
{
  const MsTimelineScene *scene = self->scene;
  double scale = self->pen->scale,
         body = row->lead != NULL ? left + row->lead[index] * scene->viewport.scale_x * scale : left;

  ms_strip_add_bar (&self->strip, left, body, right, ms_color_mix (color, self->pen->theme->background, 130),
                    color);
  if (right - left >= LEAST_LABELLED_BAR * scale)
    *ms_array_push (self->bars, Bar) =
        (Bar){ scene->lanes.x + body / scale, scene->lanes.x + right / scale, index, color, dimmed };
}

/* With a @lane_color of 0, slices have the colours of their names. */
static void
paint_row (Painter *self,
           const MsTimeline *timeline,
           const MsSliceRow *row,
           MsColor lane_color,
           double y,
           double height)
{
  const MsTimelineScene *scene = self->scene;
  const MsTheme *theme = self->pen->theme;
  const MsHighlight *highlight = timeline == scene->timeline ? scene->highlight : NULL;
  double per_tick = scene->viewport.scale_x * self->pen->scale, origin = scene->viewport.x,
         least = MS_STRIP_MIN_BAR * self->pen->scale;
  gboolean wants_arrows = scene->all_arrows && timeline == scene->timeline;
  MsRowWalk walk;
  MsSpan at;

  ms_row_walk_init (&walk, row, self->from, self->until, (gint64) (1 / scene->viewport.scale_x));
  if (walk.next + self->steps_per_row < row->len
      && row->start[walk.next + (guint32) self->steps_per_row] < self->until)
    walk.grain = (gint64) (MAX (1, STEPS_PER_GRAIN * scene->lanes.width / self->steps_per_row)
                           / scene->viewport.scale_x);
  while (ms_row_walk_next (&walk, &at))
    {
      double left = ((double) at.span.start - origin) * per_tick,
             right = ((double) at.span.end - origin) * per_tick;
      guint32 lit = highlight != NULL ? ms_highlight_get_name (highlight, row, &at) : at.span.name;
      MsColor color = lane_color != 0 ? lane_color : timeline->colors[lit != MS_NONE ? lit : at.span.name];

      color = lit != MS_NONE ? color : ms_theme_dim (theme, color);
      if (at.level == 0 && right - left >= least)
        {
          add_bar (self, row, at.index, left, right, color, lit == MS_NONE);
          if (wants_arrows && self->arrow_items->len < MAX_ARROW_BARS)
            g_array_append_val (self->arrow_items, row->item[at.index]);
        }
      else
        ms_strip_add_speck (&self->strip, left, right, at.span.busy, lit != MS_NONE, color);
      if (at.span.start == at.span.end && at.level == 0 && height >= LEAST_LABELLED_ROW
          && timeline == scene->timeline)
        {
          double x = scene->lanes.x + left / self->pen->scale;

          *ms_array_push (self->bars, Bar) = (Bar){ x, x, at.index, color, lit == MS_NONE };
        }
    }
  ms_strip_draw (&self->strip, self->pen, (MsRect){ scene->lanes.x, y, scene->lanes.width, height });
  finish_bars (self, timeline, row, y, height);
}

/* Draws self->levels, one for each device pixel, as a chart whose top stands for @most. */
static void
paint_levels (Painter *self, MsRect rect, double most, MsColor color)
{
  double scale = self->pen->scale, per_level = rect.height * scale / MAX (most, 1e-300);

  for (int x = 0, end = 0; x < self->strip.width; x = end)
    {
      double height = self->levels[x] > 1e-6 * most ? MAX (1, round (self->levels[x] * per_level)) : 0;

      for (end = x + 1; end < self->strip.width && fabs (self->levels[end] * per_level - height) < 0.5
                        && (self->levels[end] > 1e-6 * most) == (height > 0);)
        end++;
      height = MIN (height / scale, rect.height);
      ms_pen_fill (self->pen,
                   (MsRect){ rect.x + x / scale, rect.y + rect.height - height, (end - x) / scale, height },
                   color);
    }
}

/* Each pixel shows the greatest value that held in it, with the least in a deeper colour. */
static void
paint_counter (Painter *self, const MsCounter *counter, MsRect rect, MsColor color)
{
  const MsTimelineScene *scene = self->scene;
  double base = MIN (counter->extremes.min, 0), step = 1 / (scene->viewport.scale_x * self->pen->scale);
  g_autofree float *least = g_new (float, self->strip.width);
  guint32 next = ms_counter_seek (counter, 0, self->from);

  for (int x = 0; x < self->strip.width; x++)
    {
      double tick = scene->viewport.x + (x + 1) * step;
      guint32 last = ms_counter_seek (counter, next, (gint64) floor (tick));
      MsExtremes extremes = last > 0 && tick - step <= (double) scene->timeline->end
                                ? ms_counter_get_extremes (counter, MAX (next, 1) - 1, last)
                                : (MsExtremes){ base, base };

      self->levels[x] = (float) (extremes.max - base);
      least[x] = (float) (extremes.min - base);
      next = last;
    }
  paint_levels (self, rect, counter->extremes.max - base,
                ms_color_mix (color, self->pen->theme->background, 100));
  memcpy (self->levels, least, (gsize) self->strip.width * sizeof *least);
  paint_levels (self, rect, counter->extremes.max - base, color);
  g_string_printf (self->text, "%g", counter->extremes.max);
  if (rect.height >= 20)
    ms_pen_text (self->pen, ms_pen_get_font (self->pen, 0.7, FALSE), rect.x + 3, rect.y + 6, self->text->str,
                 rect.width, self->pen->theme->dim_text);
}

static void
paint_occupancy (Painter *self, guint32 group, MsRect rect)
{
  const MsTimeline *timeline = self->scene->timeline;
  gboolean whole = group == MS_NONE;
  double step = whole ? ((double) timeline->end - (double) timeline->start) / self->strip.width
                      : 1 / (self->scene->viewport.scale_x * self->pen->scale);
  float most = 1;

  ms_timeline_sample_occupancy (timeline, group, whole ? (double) timeline->start : self->scene->viewport.x,
                                step, self->levels, (guint) self->strip.width);
  for (int x = 0; x < self->strip.width; x++)
    most = MAX (most, self->levels[x]);
  paint_levels (self, rect,
                whole ? most : (float) MAX (ms_timeline_get_group (timeline, group)->occupancy.n_lanes, 1),
                self->pen->theme->chart);
}

static void
paint_heading (Painter *self, const MsBand *band, double y)
{
  const MsTimelineScene *scene = self->scene;
  const MsTheme *theme = self->pen->theme;
  const MsGroup *group = ms_timeline_get_group (scene->timeline, band->group);
  gboolean collapsed = band->fold == MS_FOLD_COLLAPSED;
  double middle = y + band->height / 2, x = 22, right = self->pen->width;

  ms_pen_fill (self->pen, (MsRect){ 0, y, self->pen->width, band->height - collapsed }, theme->band);
  if (collapsed)
    paint_occupancy (self, band->group,
                     (MsRect){ scene->lanes.x, y + 3, scene->lanes.width, band->height - 4 });
  ms_pen_arrowhead (self->pen, collapsed ? 16 : 12, middle + (collapsed ? 0 : 4), collapsed, !collapsed, 7,
                    theme->dim_text);
  x += ms_pen_text (self->pen, self->bold, x, middle, group->name,
                    (collapsed && group->detail == NULL ? scene->gutter - 4 : right) - x, theme->text);
  g_string_assign (self->text, "");
  if (group->detail != NULL)
    g_string_append_printf (self->text, " · %s", group->detail);
  if (band->fold == MS_FOLD_COMPACT)
    g_string_append_printf (self->text, " · %s", _ ("compact"));
  ms_pen_text (self->pen, self->font, x, middle, self->text->str, right - x, theme->dim_text);
}

static void
list_instants (Painter *self, const MsSliceRow *row)
{
  guint32 first = ms_slice_row_seek (row, self->from), end = ms_slice_row_seek (row, self->until + 1);

  self->n_instants += end - first;
  g_array_append_vals (self->arrow_items, row->item + first,
                       MIN (end - first, MAX_ARROW_BARS - self->arrow_items->len));
}

static void
paint_lane (Painter *self, const MsBand *band, double y, MsRect area)
{
  const MsTimelineScene *scene = self->scene;
  const MsLane *lane = ms_timeline_get_lane (scene->timeline, band->lane);
  guint32 first = (guint32) MAX (0, (area.y - y) / band->row_height);

  if (lane->counter != NULL)
    paint_counter (self, ms_timeline_scene_get_counter (scene, lane),
                   (MsRect){ area.x, y + 1, area.width, band->height - 2 },
                   lane->is_waiting ? ms_color_mix (MS_COLOR_CORE_WAIT, self->pen->theme->background, 60)
                                    : self->pen->theme->chart);
  if (lane->has_trains)
    list_instants (self, lane->rows);
  for (guint32 row = first; row < lane->n_rows && y + row * band->row_height < area.y + area.height; row++)
    paint_row (self, scene->timeline, &lane->rows[row], scene->by_engine ? lane->color : 0,
               y + row * band->row_height, band->row_height - 1);
}

static void
paint_lane_name (Painter *self, const MsBand *band, double y, MsRect area)
{
  const MsTheme *theme = self->pen->theme;
  const MsLane *lane = ms_timeline_get_lane (self->scene->timeline, band->lane);

  /* The name of a tall lane stays in view. */
  double top = MIN (MAX (y, area.y), y + band->height - band->row_height);
  double spacing = ceil (LEAST_LABELLED_ROW * 1.3 / band->height);

  if (band->fold == MS_FOLD_OPEN && lane->n_rows > 1)
    ms_pen_fill (self->pen, (MsRect){ 0, y + band->height + 1, self->pen->width, 1 }, theme->grid);
  if (band->pinned)
    ms_pen_fill_rounded (self->pen, (MsRect){ 9, top + band->row_height / 2 - 4, 7, 7 }, 4, theme->accent);
  if (band->fold == MS_FOLD_COMPACT
      && (band->lane - ms_timeline_get_group (self->scene->timeline, band->group)->first_lane)
                 % (guint) (spacing > 1 ? 2 * spacing : 1)
             != 0)
    return;
  ms_pen_text (self->pen, band->row_height < 15 ? ms_pen_get_font (self->pen, 0.72, FALSE) : self->font, 22,
               top + MAX (band->row_height - 1, 8) / 2, lane->name, self->scene->gutter - 26,
               theme->dim_text);
}

static void
paint_bands (Painter *self, guint first, guint end, MsRect area)
{
  const MsTimelineScene *scene = self->scene;
  guint last = first;
  double n_rows = 0;

  for (; last < end
         && ms_timeline_scene_get_y (scene, ms_lane_plan_get_band (scene->plan, last)) < area.y + area.height;
       last++)
    n_rows += MIN (ms_lane_plan_get_band (scene->plan, last)->height, area.height)
              / ms_lane_plan_get_band (scene->plan, last)->row_height;
  self->steps_per_row = STEPS_PER_FRAME / (self->pen->is_exact ? 1 : MAX (n_rows, 1));

  ms_pen_clip (self->pen, area);
  for (guint i = first; i < last; i++)
    {
      const MsBand *band = ms_lane_plan_get_band (scene->plan, i);

      if (band->lane != MS_NONE)
        paint_lane (self, band, round (ms_timeline_scene_get_y (scene, band)), area);
    }
  ms_pen_clip (self->pen, (MsRect){ 0, area.y, self->pen->width, area.height });
  for (guint i = first; i < last; i++)
    {
      const MsBand *band = ms_lane_plan_get_band (scene->plan, i);

      if (band->lane != MS_NONE)
        paint_lane_name (self, band, round (ms_timeline_scene_get_y (scene, band)), area);
      else
        paint_heading (self, band, round (ms_timeline_scene_get_y (scene, band)));
    }
}

/* Stalls are a thinner bar, and show between the tasks. */
static void
paint_path (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  const MsLane *lane = ms_timeline_get_lane (scene->path->timeline, 0);
  MsRect rect = scene->path_lane;
  double third = round ((rect.height - 6) / 3.5);

  ms_pen_text (self->pen, self->bold, 10, rect.y + rect.height / 2 - 1, scene->path->title,
               scene->gutter - 14, self->pen->theme->text);
  ms_pen_clip (self->pen, rect);
  self->steps_per_row = STEPS_PER_FRAME;
  paint_row (self, scene->path->timeline, &lane->rows[MS_PATH_ROW_TASKS], 0, rect.y + 2, rect.height - 6);
  self->strip.is_transparent = TRUE;
  if (lane->n_rows > MS_PATH_ROW_STALLS)
    paint_row (self, scene->path->timeline, &lane->rows[MS_PATH_ROW_STALLS], 0, rect.y + 2 + third,
               rect.height - 6 - 2 * third);
  if (lane->n_rows > MS_PATH_ROW_QUEUES)
    paint_row (self, scene->path->timeline, &lane->rows[MS_PATH_ROW_QUEUES], 0, rect.y + rect.height - 4, 3);
  self->strip.is_transparent = FALSE;
}

/* The counters lie under the lanes, which are tinted wherever a ready task had an idle core. */
static void
paint_overhead (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  MsRect area = scene->counters;
  double height = area.height / MS_N_OVERHEAD_COUNTERS, scale = self->pen->scale;

  ms_pen_unclip (self->pen);
  ms_pen_fill (self->pen, (MsRect){ 0, area.y, self->pen->width, area.height }, self->pen->theme->band);
  for (guint i = 0; i < MS_N_OVERHEAD_COUNTERS; i++)
    {
      gboolean is_flag = i >= MS_OH_ALL || i % MS_OH_PER_ENGINE == MS_OH_OVERHEAD;

      ms_pen_text (self->pen, ms_pen_get_font (self->pen, 0.72, FALSE), 10, area.y + (i + 0.5) * height,
                   ms_overhead_get_counter_title (i), scene->gutter - 12, self->pen->theme->dim_text);
      if (scene->overhead->counters[i]->len > 0)
        paint_counter (self, scene->overhead->counters[i],
                       (MsRect){ area.x, area.y + i * height + 2, area.width, height - 2 },
                       is_flag ? MS_COLOR_DATA_WAIT : self->pen->theme->chart);
    }

  /* The levels are still those of the last counter, MS_OH_HAS, where it holds throughout a pixel. */
  for (int x = 0, end = 0; x < self->strip.width; x = end)
    {
      while (end < self->strip.width && self->levels[end] == self->levels[x])
        end++;
      if (self->levels[x] > 0)
        ms_pen_tint (
            self->pen,
            (MsRect){ area.x + x / scale, scene->pinned.y, (end - x) / scale, area.y - scene->pinned.y },
            MS_COLOR_DATA_WAIT, 0.16);
    }
}

static void
paint_overview (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  const MsTheme *theme = self->pen->theme;
  MsRect rect = scene->overview;
  double per_tick = rect.width / ((double) scene->timeline->end - (double) scene->timeline->start);
  double left = MAX (0, (scene->viewport.x - (double) scene->timeline->start) * per_tick);
  double width = MAX (2, MIN (rect.width - left, rect.width / scene->viewport.scale_x * per_tick));

  ms_pen_text (self->pen, self->font, 10, rect.y + rect.height / 2 + 1, scene->timeline->overview_title,
               scene->gutter - 14, theme->dim_text);
  paint_occupancy (self, MS_NONE, (MsRect){ rect.x, rect.y + 4, rect.width, rect.height - 5 });
  ms_pen_fill (self->pen, (MsRect){ 0, rect.y + rect.height - 1, self->pen->width, 1 }, theme->grid);
  if (width >= rect.width - 1)
    return;
  ms_pen_tint (self->pen, (MsRect){ rect.x, rect.y, left, rect.height - 1 }, theme->background, 0.5);
  ms_pen_tint (self->pen,
               (MsRect){ rect.x + left + width, rect.y, rect.width - left - width, rect.height - 1 },
               theme->background, 0.5);
  ms_pen_outline (self->pen, (MsRect){ rect.x + left - 1, rect.y + 1, width + 2, rect.height - 1 }, 2, 1,
                  theme->accent);
}

/* Fills the picture with the grid, and every other period shaded, and labels the ruler. */
static void
paint_background (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  const MsTheme *theme = self->pen->theme;
  const GArray *periods = scene->timeline->periods;
  g_autoptr (GArray) marks = ms_ruler_list_marks (scene, self->font);
  double scale = self->pen->scale, top = scene->ruler.y + 3, right = scene->lanes.x + scene->lanes.width;

  for (guint i = 1; i < periods->len; i += 2)
    {
      const MsPeriod *period = &g_array_index (periods, MsPeriod, i);

      ms_strip_set_under (&self->strip,
                          (ms_timeline_scene_get_x (scene, (double) period->start) - scene->lanes.x) * scale,
                          (ms_timeline_scene_get_x (scene, (double) period->end) - scene->lanes.x) * scale,
                          ms_color_mix (theme->background, theme->accent, 14));
    }
  for (guint i = 0; i < marks->len; i++)
    {
      double x = round ((g_array_index (marks, MsRulerMark, i).x - scene->lanes.x) * scale);

      ms_strip_set_under (&self->strip, x, x + scale, theme->grid);
    }
  ms_pen_fill (self->pen, (MsRect){ 0, 0, self->pen->width, top }, theme->background);
  ms_pen_fill (self->pen, (MsRect){ 0, top, scene->lanes.x, self->pen->height }, theme->background);
  ms_pen_fill (self->pen, (MsRect){ right, top, self->pen->width, self->pen->height }, theme->background);
  ms_pen_copy_columns (self->pen, (MsRect){ scene->lanes.x, top, scene->lanes.width, self->pen->height },
                       self->strip.under, NULL, NULL, self->strip.width);
  for (guint i = 0; i < marks->len; i++)
    {
      const MsRulerMark *mark = &g_array_index (marks, MsRulerMark, i);

      if (mark->x + ms_font_measure (self->font, mark->label, INFINITY) + 4 < self->pen->width)
        ms_pen_text (self->pen, self->font, mark->x + 4, scene->ruler.y + scene->ruler.height / 2,
                     mark->label, INFINITY, theme->dim_text);
    }
}

/* Names the period that the middle of the picture is in, beside the ruler. */
static void
paint_axis_name (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  const char *name = scene->timeline->clock.rate > 0 ? NULL : scene->timeline->clock.unit;
  guint n_visible = 0;

  for (guint i = 0; i < scene->timeline->periods->len; i++)
    {
      const MsPeriod *period = &g_array_index (scene->timeline->periods, MsPeriod, i);

      if (period->end >= self->from && period->start <= self->until)
        name = n_visible++ == 0 ? period->name : NULL;
    }
  if (scene->timeline->has_seam && self->from < 0)
    name = self->until > 0 ? _ ("host, then device") : _ ("host");
  if (name != NULL)
    ms_pen_text (self->pen, self->font, 10, scene->ruler.y + scene->ruler.height / 2, name,
                 scene->gutter - 14, self->pen->theme->dim_text);
}

/* A torn edge, where an unknown time passed. */
static void
paint_seam (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  double x = ms_timeline_scene_get_x (scene, 0);

  ms_pen_clip (self->pen,
               (MsRect){ scene->lanes.x + 1, scene->ruler.y, scene->lanes.width, self->pen->height });
  for (int step = 0; x > scene->lanes.x + 1 && scene->ruler.y + 5 * step < self->pen->height; step++)
    ms_pen_line (self->pen, x - 2 + (step % 2 ? 2 : -2), scene->ruler.y + 5 * step,
                 x - 2 + (step % 2 ? -2 : 2), scene->ruler.y + 5 * step + 5, self->pen->theme->dim_text, 1);
}

static void
paint_all_arrows (Painter *self)
{
  const MsTimelineScene *scene = self->scene;
  g_autoptr (GArray) arrows = ms_array_new (MsArrow);
  double ink = ARROW_INK;
  MsRect from, to;

  ms_pen_clip (self->pen, (MsRect){ scene->lanes.x, scene->pinned.y, scene->lanes.width, self->pen->height });
  for (guint i = 0; i < self->arrow_items->len && ink > 0; i++)
    {
      guint32 item = g_array_index (self->arrow_items, guint32, i);

      scene->run->format->list_arrows (scene->run, item, 16, g_array_set_size (arrows, 0));
      for (const MsArrow *arrow = (const MsArrow *) arrows->data;
           arrows->len > 0 && arrow < (const MsArrow *) arrows->data + arrows->len; arrow++)
        {
          if (arrow->to != item || ms_timeline_scene_locate (scene, arrow->from, &from) == NULL
              || ms_timeline_scene_locate (scene, item, &to) == NULL)
            continue;

          double x0 = ms_timeline_scene_get_x (scene, (double) arrow->from_tick),
                 x1 = ms_timeline_scene_get_x (scene, (double) arrow->to_tick);
          double y0 = from.y + from.height / 2, y1 = to.y + to.height / 2;

          ms_pen_line (self->pen, x0, y0, x1, y1, arrow->early ? MS_COLOR_CORE_WAIT : self->pen->theme->text,
                       0.3);
          ms_pen_arrowhead (self->pen, x1, y1, x1 - x0, y1 - y0, 5, self->pen->theme->dim_text);
          ink -= 40 + MIN (MAX (fabs (x1 - x0), fabs (y1 - y0)), self->pen->width);
        }
    }
}

static gint64
to_tick (double tick)
{
  return (gint64) CLAMP (tick, -(double) MS_MAX_TICK, (double) MS_MAX_TICK);
}

void
ms_timeline_paint (const MsTimelineScene *scene, MsPen *pen)
{
  g_autoptr (GArray) bars = ms_array_new (Bar);
  g_autoptr (GArray) arrow_items = ms_array_new (guint32);
  g_autoptr (GString) text = g_string_new (NULL);
  Painter self = {
    .scene = scene,
    .pen = pen,
    .font = ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE),
    .bold = ms_pen_get_font (pen, MS_SMALL_TEXT, TRUE),
    .from = to_tick (floor (scene->viewport.x)),
    .until = to_tick (ceil (ms_timeline_scene_get_tick (scene, scene->lanes.x + scene->lanes.width))),
    .bars = bars,
    .arrow_items = arrow_items,
    .text = text,
  };

  ms_strip_init (&self.strip, pen, scene->lanes.width);
  self.levels = g_new0 (float, self.strip.width);
  paint_background (&self);
  paint_axis_name (&self);
  paint_overview (&self);
  if (scene->path != NULL)
    paint_path (&self);
  paint_bands (&self, 0, scene->plan->n_pinned, scene->pinned);
  paint_bands (&self, ms_lane_plan_seek (scene->plan, scene->viewport.y), scene->plan->bands->len,
               scene->lanes);
  if (scene->overhead != NULL)
    paint_overhead (&self);
  if (scene->estimate != NULL)
    ms_estimate_paint (scene, pen);
  if (scene->timeline->has_seam)
    paint_seam (&self);
  if ((scene->all_arrows || self.n_instants <= FEW_INSTANTS) && scene->run != NULL
      && scene->run->format->list_arrows != NULL)
    paint_all_arrows (&self);
  ms_pen_unclip (pen);
  if (scene->plan->bands->len == 0)
    ms_pen_message (pen, scene->timeline->lanes->len == 0 ? _ ("Nothing was recorded in this run.")
                                                          : _ ("No lane matches the filter."));
  g_free (self.levels);
  ms_strip_clear (&self.strip);
}
