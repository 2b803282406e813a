#pragma once

#include "model/analysis/ms-explain.h"
#include "widgets/paint/ms-timeline-scene.h"

/* Paints the whole picture, in time that follows its pixels and not the timeline's slices. */
void ms_timeline_paint (const MsTimelineScene *scene, MsPen *pen);

typedef struct
{
  gboolean is_set;
  double from, until; /* ticks */
  double top, bottom; /* of the lanes that it covers, as MsBand.y */
  double doubt;       /* ticks by which its length is uncertain, between the first and the last of those */
} MsRangeMark;

/* What the user has marked. It lies over the picture and changes without repainting it. */
typedef struct
{
  GArray *selected; /* items, the chosen one first */
  GArray *arrows;   /* MsArrow */
  GArray *markers;  /* ticks, as doubles */
  MsRangeMark range;
  gboolean has_wait;
  MsWaitMark wait; /* of the selected task */
  guint32 hovered; /* an item, or MS_NONE */
} MsTimelineMarks;

void ms_timeline_paint_marks (const MsTimelineScene *scene, const MsTimelineMarks *marks, MsPen *pen);
