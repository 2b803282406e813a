/* What one pass over a tensor's available values can tell. */

#pragma once

#include "model/core/ms-plot.h"
#include "model/core/ms-tensor.h"

typedef struct
{
  guint64 n_nan, n_infinite, n_zero, n_finite;
  guint64 n_changed;           /* elements of a difference whose bytes differ */
  double least, greatest, sum; /* of the finite values, if there are any */
} MsTensorStatistics;

gboolean ms_tensor_measure (const MsTensor *self, MsTensorStatistics *statistics, MsJob *job, GError **error);

/* Of the finite values, which must be some. */
MsPlot *ms_tensor_new_histogram (const MsTensor *self,
                                 const MsTensorStatistics *statistics,
                                 MsJob *job,
                                 GError **error);

/* Gives the first element with a NaN or an infinity from @from on, wrapping round; G_MAXUINT64 if none has.
 */
gboolean
ms_tensor_find_nonfinite (const MsTensor *self, guint64 from, guint64 *found, MsJob *job, GError **error);

/* A block of a plane, as its most striking value: a NaN, else the one farthest from zero. */
typedef struct
{
  double value;
  guint64 element; /* G_MAXUINT64 if none of the block is available */
} MsHeatCell;

/* A rectangle of a plane. */
typedef struct
{
  guint64 row, column, n_rows, n_columns;
} MsRegion;

/* A region of at most this many rows and columns has a cell for each element. */
#define MS_HEAT_SIDE 256

typedef struct
{
  MsRegion region;
  guint64 block_rows, block_columns; /* of the elements of a cell; the last ones may have fewer */
  guint n_rows, n_columns;
  double least, greatest; /* of the region's finite values */
  MsHeatCell cells[];
} MsHeatMap;

/* Reduces a region, which must not be empty, to a bounded size. Free it with g_free(). */
MsHeatMap *
ms_tensor_new_heat_map (const MsTensor *self, guint64 plane, MsRegion region, MsJob *job, GError **error);
