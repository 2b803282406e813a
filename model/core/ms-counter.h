/* A sampled value that holds until its next sample, with its least and greatest over any stretch. */

#pragma once

#include "model/core/ms-base.h"

typedef struct
{
  double min, max;
} MsExtremes;

typedef struct
{
  gint64 *time; /* ticks, ascending */
  double *value;
  guint32 len;
  MsExtremes extremes;

  /*< private >*/
  MsExtremes *blocks; /* a tree: each level summarises the one before */
} MsCounter;

/* Takes both columns, and sorts them by time. Of samples at one time, the last holds. */
MsCounter *ms_counter_new (gint64 *time, double *value, guint32 len);
void ms_counter_free (MsCounter *self);

/* Returns the first sample after @tick, or self->len. It must not be before sample @from, and is quickest
 * near it. */
guint32 ms_counter_seek (const MsCounter *self, guint32 from, gint64 tick);

/* Over the samples from @first up to @last, which must be more than @first. */
MsExtremes ms_counter_get_extremes (const MsCounter *self, guint32 first, guint32 last);
