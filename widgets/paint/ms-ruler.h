/* The marks on a time axis. */

#pragma once

#include "widgets/paint/ms-timeline-scene.h"

typedef struct
{
  double x;
  char label[48];
} MsRulerMark;

/* Returns MsRulerMark at round times across the scene's plot, far enough apart for their labels. */
GArray *ms_ruler_list_marks (const MsTimelineScene *scene, MsFont *font);

/* Returns the least of 1, 2 and 5 times a power of ten that is at least @value. */
double ms_round_up_nicely (double value);
