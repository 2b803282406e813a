/* All that a picture of a timeline depends on, and where things are in it. */

#pragma once

#include "model/analysis/ms-overhead.h"
#include "model/analysis/ms-path-lane.h"
#include "model/analysis/ms-what-if.h"
#include "widgets/paint/ms-lane-plan.h"
#include "widgets/paint/ms-pen.h"

typedef struct
{
  MsRun *run; /* gives labels and arrows; may be NULL */
  const MsTimeline *timeline;
  MsLanePlan *plan;
  const MsPathLane *path;             /* may be NULL */
  const MsHighlight *highlight;       /* may be NULL */
  const MsOverheadCounters *overhead; /* may be NULL */
  const MsEstimate *estimate;         /* may be NULL */
  gboolean all_arrows;
  gboolean by_engine;  /* slices take the colour of their lane, if it has one */
  double least_height; /* in a shorter picture, the lanes are laid out as for one of this height */
  MsViewport viewport; /* x is in ticks; y is in pixels and is not scaled */

  /* Set by ms_timeline_scene_arrange(). All but the last span the plot's width, from top to bottom. */
  MsRect overview, ruler, path_lane, pinned, lanes, counters;
  double gutter;
} MsTimelineScene;

/* Lays the scene out for a picture of this size. Call it again when the plan's choices or the path change. */
void ms_timeline_scene_arrange (MsTimelineScene *self, MsFonts *fonts, double width, double height);

static inline double
ms_timeline_scene_get_x (const MsTimelineScene *self, double tick)
{
  return self->lanes.x + (tick - self->viewport.x) * self->viewport.scale_x;
}

static inline double
ms_timeline_scene_get_tick (const MsTimelineScene *self, double x)
{
  return self->viewport.x + (x - self->lanes.x) / self->viewport.scale_x;
}

static inline double
ms_timeline_scene_get_y (const MsTimelineScene *self, const MsBand *band)
{
  return band->y + (band->pinned ? self->pinned.y : self->lanes.y - self->viewport.y);
}

/* Returns a lane's counter, or the samples behind it once its bins are wide; NULL for a lane of slices. */
const MsCounter *ms_timeline_scene_get_counter (const MsTimelineScene *self, const MsLane *lane);

/* The ticks that are in view. */
MsCallScope ms_timeline_scene_get_visible (const MsTimelineScene *self);

/* The ticks from the timeline's start to its end or the estimate's, whichever is later; at least 1. */
double ms_timeline_scene_get_span (const MsTimelineScene *self);

/* Returns NULL where there is no band. */
const MsBand *ms_timeline_scene_find_band (const MsTimelineScene *self, double y);

/* Returns the item at a point, or MS_NONE. */
guint32 ms_timeline_scene_pick (const MsTimelineScene *self, double x, double y);

/* The same in the path's lane, with where the item is in the path's own timeline. */
guint32 ms_timeline_scene_pick_path (const MsTimelineScene *self, double x, double y, MsPlace *place);

/* Gives where an item is drawn; in a collapsed group, that is on its heading. Returns its band, or NULL. */
const MsBand *ms_timeline_scene_locate (const MsTimelineScene *self, guint32 item, MsRect *rect);

/* Appends a tick as the ruler would show it. */
void ms_timeline_scene_append_time (const MsTimelineScene *self, GString *out, double tick);

/* Returns the item that follows the gap at a point, on a lane of a core; else MS_NONE. */
guint32 ms_timeline_scene_pick_after_gap (const MsTimelineScene *self, double x, double y);
