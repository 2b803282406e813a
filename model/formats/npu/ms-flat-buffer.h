/* Reads a FlatBuffer that cannot be trusted. A fault sticks, and what could not be read is zero or empty, so
 * a reader looks for it once at the end. */

#pragma once

#include "model/io/ms-input.h"

typedef struct
{
  const guint8 *bytes;
  gsize size;
  gboolean is_damaged;

  /*< private >*/
  guint64 allowance; /* references may share their targets, so what is read in all is bounded too */
} MsFlatBuffer;

/* Tables and the elements of vectors are known by their positions. A table at 0 is absent. */
typedef struct
{
  gsize first;
  guint32 count;
} MsFlatVector;

static inline guint64
ms_read_little_endian (const guint8 *bytes, gsize size)
{
  guint64 value = 0;

  while (size-- > 0)
    value = value << 8 | bytes[size];
  return value;
}

/* Borrows @bytes, and returns the root table. */
gsize ms_flat_buffer_init (MsFlatBuffer *self, const guint8 *bytes, gsize size);

/* An unsigned scalar of @size bytes, at most 4. */
gint64 ms_flat_get_number (MsFlatBuffer *self, gsize table, guint field, gsize size, gint64 if_absent);
gsize ms_flat_get_table (MsFlatBuffer *self, gsize table, guint field);
MsText ms_flat_get_text (MsFlatBuffer *self, gsize table, guint field);

/* Of u32 or of tables. */
MsFlatVector ms_flat_get_vector (MsFlatBuffer *self, gsize table, guint field);
guint32 ms_flat_get_number_at (MsFlatBuffer *self, MsFlatVector vector, guint32 index);
gsize ms_flat_get_table_at (MsFlatBuffer *self, MsFlatVector vector, guint32 index);
