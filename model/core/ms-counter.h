/* A sampled value that holds until its next sample, with its least and greatest over any stretch. */

#pragma once

#include "model/core/ms-base.h"

typedef struct
{
  double min, max;
} MsExtremes;

typedef struct
{
  guint32 len;
  MsExtremes extremes;

  /*< private >*/
  /* Each column takes half the room where that loses nothing. */
  gint64 *time, origin;
  guint32 *short_time; /* from the origin */
  double *value;
  float *short_value;
  MsExtremes *blocks; /* a tree: each level summarises the one before */
} MsCounter;

/* Takes both columns, and sorts them by time. Of samples at one time, the last holds. */
MsCounter *ms_counter_new (gint64 *time, double *value, guint32 len);
void ms_counter_free (MsCounter *self);

/* In ticks, ascending. */
static inline gint64
ms_counter_get_time (const MsCounter *self, gsize index)
{
  return self->time != NULL ? self->time[index] : self->origin + self->short_time[index];
}

static inline double
ms_counter_get_value (const MsCounter *self, gsize index)
{
  return self->short_value != NULL ? self->short_value[index] : self->value[index];
}

/* Returns the first sample after @tick, or self->len. It must not be before sample @from, and is quickest
 * near it. */
guint32 ms_counter_seek (const MsCounter *self, guint32 from, gint64 tick);

/* Over the samples from @first up to @last, which must be more than @first. */
MsExtremes ms_counter_get_extremes (const MsCounter *self, guint32 first, guint32 last);
