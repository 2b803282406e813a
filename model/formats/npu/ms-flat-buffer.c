#include "model/formats/npu/ms-flat-buffer.h"

#define WORD sizeof (guint32)

/* A sound buffer is read about once over, and its shared vtables a few times more. */
#define MOST_READINGS 32
#define LEAST_ALLOWANCE (1 << 20)

static gboolean
claim (MsFlatBuffer *self, guint64 at, guint64 length)
{
  self->is_damaged |= at > self->size || length > self->size - at || length > self->allowance;
  self->allowance -= self->is_damaged ? 0 : length;
  return !self->is_damaged;
}

static guint32
read_number (MsFlatBuffer *self, guint64 at, gsize size)
{
  return claim (self, at, size) ? (guint32) ms_read_little_endian (self->bytes + at, size) : 0;
}

static gsize
follow (MsFlatBuffer *self, gsize at)
{
  guint64 target = (guint64) at + read_number (self, at, WORD);

  return claim (self, target, WORD) ? (gsize) target : 0;
}

gsize
ms_flat_buffer_init (MsFlatBuffer *self, const guint8 *bytes, gsize size)
{
  *self = (MsFlatBuffer){ bytes, size, .allowance = (guint64) size * MOST_READINGS + LEAST_ALLOWANCE };
  return follow (self, 0);
}

/* Returns 0 for a field that is absent. */
static gsize
locate (MsFlatBuffer *self, gsize table, guint field)
{
  if (table == 0)
    return 0;

  guint64 vtable = (guint64) ((gint64) table - (gint32) read_number (self, table, WORD));
  gsize slot = (2 + (gsize) field) * sizeof (guint16);
  gsize offset = slot + sizeof (guint16) <= read_number (self, vtable, sizeof (guint16))
                     ? read_number (self, vtable + slot, sizeof (guint16))
                     : 0;

  return offset > 0 ? table + offset : 0;
}

gint64
ms_flat_get_number (MsFlatBuffer *self, gsize table, guint field, gsize size, gint64 if_absent)
{
  gsize at = locate (self, table, field);

  return at > 0 ? read_number (self, at, size) : if_absent;
}

gsize
ms_flat_get_table (MsFlatBuffer *self, gsize table, guint field)
{
  gsize at = locate (self, table, field);

  return at > 0 ? follow (self, at) : 0;
}

static MsFlatVector
get_elements (MsFlatBuffer *self, gsize table, guint field, gsize element_size)
{
  gsize at = ms_flat_get_table (self, table, field);
  guint32 count = at > 0 ? read_number (self, at, WORD) : 0;

  return count > 0 && claim (self, at + WORD, (guint64) count * element_size)
             ? (MsFlatVector){ at + WORD, count }
             : (MsFlatVector){ 0 };
}

MsText
ms_flat_get_text (MsFlatBuffer *self, gsize table, guint field)
{
  MsFlatVector bytes = get_elements (self, table, field, 1);

  return (MsText){ (const char *) self->bytes + bytes.first, bytes.count };
}

MsFlatVector
ms_flat_get_vector (MsFlatBuffer *self, gsize table, guint field)
{
  return get_elements (self, table, field, WORD);
}

guint32
ms_flat_get_number_at (MsFlatBuffer *self, MsFlatVector vector, guint32 index)
{
  return read_number (self, vector.first + index * WORD, WORD);
}

gsize
ms_flat_get_table_at (MsFlatBuffer *self, MsFlatVector vector, guint32 index)
{
  return follow (self, vector.first + index * WORD);
}
