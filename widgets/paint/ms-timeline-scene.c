#include "widgets/paint/ms-timeline-scene.h"

#include <math.h>

#define WIDEST_BIN 100 /* pixels */
#define RIGHT_MARGIN 10
#define PICK_REACH 3
#define NAMES_MEASURED 300

static double
measure_gutter (const MsTimelineScene *self, MsFonts *fonts, double width)
{
  const MsTimeline *timeline = self->timeline;
  double em = ms_fonts_get_em (fonts), most = MIN (15 * em, width / 4), gutter = 7.5 * em;

  for (guint32 i = 0; i < MIN (timeline->lanes->len, NAMES_MEASURED); i++)
    gutter = MAX (gutter, 2.4 * em
                              + ms_font_measure (ms_fonts_get (fonts, MS_SMALL_TEXT * em, FALSE),
                                                 ms_timeline_get_lane (timeline, i)->name, most));
  for (guint32 i = 0; i < MIN (timeline->groups->len, NAMES_MEASURED); i++)
    gutter = MAX (gutter, 2.2 * em
                              + ms_font_measure (ms_fonts_get (fonts, MS_SMALL_TEXT * em, TRUE),
                                                 ms_timeline_get_group (timeline, i)->name, most));
  if (self->path != NULL)
    gutter = MAX (
        gutter,
        1.2 * em + ms_font_measure (ms_fonts_get (fonts, MS_SMALL_TEXT * em, TRUE), self->path->title, most));
  return round (MIN (gutter, most));
}

static MsRect
stack_below (MsRect above, double height)
{
  return (MsRect){ above.x, above.y + above.height, above.width, MAX (round (height), 0) };
}

void
ms_timeline_scene_arrange (MsTimelineScene *self, MsFonts *fonts, double width, double height)
{
  double em = ms_fonts_get_em (fonts);

  self->gutter = measure_gutter (self, fonts, width);
  self->overview =
      (MsRect){ self->gutter, 0, MAX (width - self->gutter - RIGHT_MARGIN, 1), round (2.2 * em) };
  self->ruler = stack_below (self->overview, 1.5 * em);
  self->path_lane = stack_below (self->ruler, self->path != NULL ? 1.9 * em : 0);

  double counters = self->overhead != NULL ? MS_N_OVERHEAD_COUNTERS * round (1.05 * em) : 0;

  ms_lane_plan_update (
      self->plan, MAX (height, self->least_height) - counters - self->path_lane.y - self->path_lane.height,
      em);
  self->pinned = stack_below (self->path_lane, self->plan->pinned_height);
  self->lanes = stack_below (self->pinned, height - counters - self->pinned.y - self->pinned.height);
  self->counters = stack_below (self->lanes, counters);
}

const MsBand *
ms_timeline_scene_find_band (const MsTimelineScene *self, double y)
{
  guint index = y >= self->lanes.y ? ms_lane_plan_seek (self->plan, y - self->lanes.y + self->viewport.y) : 0;
  guint end = y >= self->lanes.y ? MIN (index + 1, self->plan->bands->len) : self->plan->n_pinned;

  for (; index < end && y < self->counters.y; index++)
    {
      const MsBand *band = ms_lane_plan_get_band (self->plan, index);
      double offset = y - ms_timeline_scene_get_y (self, band);

      if (offset >= 0 && offset < band->height)
        return band;
    }
  return NULL;
}

static guint32
pick_in_row (const MsTimelineScene *self, const MsSliceRow *row, double x, double reach)
{
  return ms_slice_row_pick (row, ms_timeline_scene_get_tick (self, x), reach / self->viewport.scale_x);
}

guint32
ms_timeline_scene_pick (const MsTimelineScene *self, double x, double y)
{
  const MsBand *band = x >= self->gutter ? ms_timeline_scene_find_band (self, y) : NULL;
  const MsLane *lane =
      band != NULL && band->lane != MS_NONE ? ms_timeline_get_lane (self->timeline, band->lane) : NULL;

  if (lane == NULL || lane->n_rows == 0)
    return MS_NONE;

  const MsSliceRow *row =
      &lane->rows[(guint32) ((y - ms_timeline_scene_get_y (self, band)) / band->row_height)];
  guint32 index = pick_in_row (self, row, x, PICK_REACH);

  return index != MS_NONE ? row->item[index] : MS_NONE;
}

guint32
ms_timeline_scene_pick_after_gap (const MsTimelineScene *self, double x, double y)
{
  const MsBand *band = ms_timeline_scene_find_band (self, y);
  const MsLane *lane =
      band != NULL && band->lane != MS_NONE ? ms_timeline_get_lane (self->timeline, band->lane) : NULL;

  if (lane == NULL || lane->n_rows == 0 || self->run->n_schedules == 0
      || !(ms_timeline_get_group (self->timeline, lane->group)->flags & MS_GROUP_WORKERS))
    return MS_NONE;

  guint32 index = ms_slice_row_seek (&lane->rows[0], (gint64) ms_timeline_scene_get_tick (self, x));

  return index < lane->rows[0].len ? lane->rows[0].item[index] : MS_NONE;
}

guint32
ms_timeline_scene_pick_path (const MsTimelineScene *self, double x, double y, MsPlace *place)
{
  const MsLane *lane =
      ms_rect_contains (self->path_lane, x, y) ? ms_timeline_get_lane (self->path->timeline, 0) : NULL;

  for (int reach = 0; lane != NULL && reach <= PICK_REACH; reach += PICK_REACH)
    for (guint32 row = 0; row < lane->n_rows; row++)
      {
        *place = (MsPlace){ 0, row, pick_in_row (self, &lane->rows[row], x, reach) };
        if (place->index != MS_NONE)
          return lane->rows[row].item[place->index];
      }
  return MS_NONE;
}

const MsBand *
ms_timeline_scene_locate (const MsTimelineScene *self, guint32 item, MsRect *rect)
{
  MsPlace place;

  if (!ms_timeline_locate (self->timeline, item, &place) || self->plan->band_of_lane[place.lane] == MS_NONE)
    return NULL;

  const MsBand *band = ms_lane_plan_get_band (self->plan, self->plan->band_of_lane[place.lane]);
  const MsSliceRow *row = ms_timeline_get_row (self->timeline, place);

  rect->x = ms_timeline_scene_get_x (self, (double) row->start[place.index]);
  rect->width = (double) (row->end[place.index] - row->start[place.index]) * self->viewport.scale_x;
  rect->y = ms_timeline_scene_get_y (self, band) + (band->lane != MS_NONE ? place.row * band->row_height : 0);
  rect->height = band->row_height - 1;
  return band;
}

void
ms_timeline_scene_append_time (const MsTimelineScene *self, GString *out, double tick)
{
  ms_clock_append (&self->timeline->clock, out,
                   self->timeline->has_seam && tick < 0 ? tick - (double) self->timeline->start : tick);
}

const MsCounter *
ms_timeline_scene_get_counter (const MsTimelineScene *self, const MsLane *lane)
{
  return lane->samples != NULL && (double) lane->bin * self->viewport.scale_x > WIDEST_BIN ? lane->samples
                                                                                           : lane->counter;
}

MsCallScope
ms_timeline_scene_get_visible (const MsTimelineScene *self)
{
  return (MsCallScope){ .has_range = TRUE,
                        .from = (gint64) self->viewport.x,
                        .until = (gint64) ms_timeline_scene_get_tick (self, self->lanes.x + self->lanes.width)
                                 + 1 };
}

double
ms_timeline_scene_get_span (const MsTimelineScene *self)
{
  double end = (double) self->timeline->end;

  if (self->estimate != NULL)
    end = MAX (end, (double) self->estimate->causes->start + (double) self->estimate->makespan);
  return MAX (end - (double) self->timeline->start, 1);
}
