/* A row-major array that stays in its file and is read a piece at a time, from any thread. */

#pragma once

#include "model/core/ms-dtype.h"
#include "model/core/ms-job.h"

#define MS_TENSOR_MAX_RANK 8

/* It borrows its file and shape from a run. */
typedef struct
{
  MsDtype dtype;
  guint rank;
  const guint64 *shape;
  guint64 n_elements, n_available; /* the available ones are the first */
  const char *path;
  int fd;
  struct timespec modified; /* when the file was opened */
  guint64 offset;
  gboolean is_difference; /* its values are less those at base_offset */
  guint64 base_offset;
} MsTensor;

/* A plane is the last two dimensions. */
static inline guint64
ms_tensor_get_columns (const MsTensor *self)
{
  return self->rank > 0 ? self->shape[self->rank - 1] : 1;
}

static inline guint64
ms_tensor_get_rows (const MsTensor *self)
{
  return self->rank > 1 ? self->shape[self->rank - 2] : 1;
}

/* Returns FALSE if the two differ in type or shape. They must be in one file. */
gboolean ms_tensor_subtract (const MsTensor *after, const MsTensor *before, MsTensor *difference);

/* Neighbouring elements. */
typedef struct
{
  guint64 first;
  gsize count;
  const guint8 *bytes, *base; /* the second is NULL unless the tensor is a difference */
  const double *values;       /* ms_dtype_get_packing() for each element */
} MsTensorPiece;

/* Returns FALSE to stop. */
typedef gboolean (*MsTensorVisitor) (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data);

/* Visits those elements from @from up to @until that are available, which count as @job's progress. */
gboolean ms_tensor_visit (const MsTensor *self,
                          guint64 from,
                          guint64 until,
                          MsTensorVisitor visitor,
                          gpointer data,
                          MsJob *job,
                          GError **error);

/* Appends the text of element @index of @piece. */
void ms_tensor_append_element (const MsTensor *self,
                               const MsTensorPiece *piece,
                               gsize index,
                               MsNotation notation,
                               GString *out);

/* Appends "[1, 2]" for the element that is number @element in row-major order. */
void ms_tensor_append_index (const MsTensor *self, guint64 element, GString *out);

/* The reverse. It fails unless @text has a number within each dimension. */
gboolean ms_tensor_parse_index (const MsTensor *self, const char *text, guint64 *element);
