#pragma once

#include "widgets/ms-timeline-view.h"

struct _MsTimelineView
{
  MsCanvas parent_instance;

  MsTimelineScene scene; /* owns its run and plan; use ms_timeline_view_get_scene() for its viewport */
  MsTimelineMarks marks;
  MsRef selection;
  enum
  {
    MS_REVEAL_NOTHING,
    MS_REVEAL_LOOSELY,
    MS_REVEAL_CLOSELY
  } pending; /* until there is a size */
  gboolean is_arranged;
  guint32 range_lanes[2]; /* the first and last lane of the range; MS_NONE for all */
  double menu_tick;       /* where the menu was opened */
};

/* Returns FALSE if no slice is selected. */
gboolean ms_timeline_view_locate_selection (MsTimelineView *self, MsPlace *place);

/* Installs the keys, pointer handling and menu of ms-timeline-view-input.c. */
void ms_timeline_view_class_add_input (MsTimelineViewClass *klass);
