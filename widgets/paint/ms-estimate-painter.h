#pragma once

#include "widgets/paint/ms-timeline-scene.h"

/* Outlines where the scene's estimate has the rows that moved, and rules its end and its bound. */
void ms_estimate_paint (const MsTimelineScene *scene, MsPen *pen);
