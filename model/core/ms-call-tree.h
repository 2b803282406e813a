#pragma once

#include "model/core/ms-base.h"

typedef struct MsCallTree MsCallTree;

/* The share of a run that a call tree covers. A zeroed scope is all of it. */
typedef struct
{
  const guint8 *lanes; /* not 0 for each lane of the timeline that counts; NULL for all */
  const guint8 *parts; /* likewise for the run's parts */
  gboolean has_range;
  gint64 from, until; /* ticks; slices are clipped to them */
} MsCallScope;
