/* Exact sets of bytes in a buffer: arrays of MsByteRange, sorted and merged. */

#pragma once

#include "model/core/ms-base.h"

/* A view of more separate runs than this is not worked out. */
#define MS_REGION_MAX_RUNS 10000

typedef struct
{
  guint64 start, end;
} MsByteRange;

/* The elements start + the sum of index[k] * strides[k] of a buffer of @n_elements, each of @element_size
 * bytes.
 * @shape and @strides hold gint64. Returns NULL if the view is not sound, leaves the buffer or has too many
 * runs. */
GArray *ms_region_new (const GArray *shape,
                       const GArray *strides,
                       gint64 start,
                       guint64 n_elements,
                       guint element_size);

/* Appends the intersection to @out, which needs ms_region_merge() if it was not empty. */
void ms_region_intersect (const GArray *a, const GArray *b, GArray *out);
void ms_region_merge (GArray *ranges);
gboolean ms_region_contains (const GArray *whole, const GArray *part);
