/* Swimlanes. Besides the canvas's signals it has "range-changed", when the user has dragged or cleared a
 * range. */

#pragma once

#include "widgets/ms-canvas.h"
#include "widgets/paint/ms-timeline-painter.h"

#define MS_TYPE_TIMELINE_VIEW (ms_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (MsTimelineView, ms_timeline_view, MS, TIMELINE_VIEW, MsCanvas)

/* Call once. The run's timeline must have been built. */
void ms_timeline_view_set_run (MsTimelineView *self, MsRun *run);

/* Shows a variant of its run, whose timeline must have been built, and keeps the view. The range then covers
 * all lanes. */
void ms_timeline_view_vary_run (MsTimelineView *self, MsRun *variant);

/* Takes over the folds, pins, markers and range of the view of an earlier run, as far as they fit. Times
 * count from the start of each run. */
void ms_timeline_view_inherit (MsTimelineView *self, MsTimelineView *old);

/* With @keep, lanes stay as tall as they are now when the view is next made shorter, and scroll. */
void ms_timeline_view_keep_lane_heights (MsTimelineView *self, gboolean keep);

/* Shows only the groups whose ids are in a set, or with NULL, all. The range then covers all lanes. */
void ms_timeline_view_set_groups (MsTimelineView *self, GHashTable *ids);

/* These are borrowed, and may be NULL. */
void ms_timeline_view_set_path (MsTimelineView *self, const MsPathLane *path);
void ms_timeline_view_set_overhead (MsTimelineView *self, const MsOverheadCounters *overhead);
void ms_timeline_view_set_estimate (MsTimelineView *self, const MsEstimate *estimate);
void ms_timeline_view_set_highlight (MsTimelineView *self, const MsHighlight *highlight);

void ms_timeline_view_set_all_arrows (MsTimelineView *self, gboolean all_arrows);
void ms_timeline_view_set_by_engine (MsTimelineView *self, gboolean by_engine);
void ms_timeline_view_set_filter (MsTimelineView *self, const char *filter);
void ms_timeline_view_set_selection (MsTimelineView *self, MsRef ref);

/* Brings the selection into view, opening its group, and zooming if it is too small to see.
 * With @closely, zooms to it and the stall before it. */
void ms_timeline_view_reveal (MsTimelineView *self, gboolean closely);

/* Returns the member of @highlight after or before the selection, preferring lanes that are open. */
MsRef ms_timeline_view_find_next (MsTimelineView *self, const MsHighlight *highlight, gboolean backwards);

/* Returns a flag for each lane that the range covers, or NULL if there is no range. */
guint8 *ms_timeline_view_get_range (MsTimelineView *self, gint64 *from, gint64 *until);
void ms_timeline_view_clear_range (MsTimelineView *self);

const MsTimelineScene *ms_timeline_view_get_scene (MsTimelineView *self);
