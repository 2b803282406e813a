/* Appending protobuf's wire format. libprotobuf-c visits every field that a message could have, twice at each
 * level of nesting, which takes several times as long over millions of small packets. */

#pragma once

#include "model/core/ms-base.h"

#define MS_WIRE_MAX_VARINT 10

typedef enum
{
  MS_WIRE_VARINT = 0,
  MS_WIRE_FIXED64 = 1,
  MS_WIRE_BYTES = 2,
} MsWireType;

static inline char *
ms_wire_encode (char *at, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *at++ = (char) (number | 0x80);
  *at++ = (char) number;
  return at;
}

/* Appends the tag of a field, and returns where up to @room bytes of its value go. */
static inline char *
ms_wire_begin_field (GString *out, guint field, MsWireType type, gsize room)
{
  gsize length = out->len;

  if (G_UNLIKELY (length + MS_WIRE_MAX_VARINT + room >= out->allocated_len))
    g_string_set_size (out, length + MS_WIRE_MAX_VARINT + room);
  return ms_wire_encode (out->str + length, field << 3 | type);
}

static inline void
ms_wire_end_field (GString *out, char *end)
{
  *end = '\0';
  out->len = (gsize) (end - out->str);
}

static inline void
ms_wire_put_varint (GString *out, guint field, guint64 number)
{
  ms_wire_end_field (
      out, ms_wire_encode (ms_wire_begin_field (out, field, MS_WIRE_VARINT, MS_WIRE_MAX_VARINT), number));
}

static inline void
ms_wire_put_fixed64 (GString *out, guint field, guint64 number)
{
  char *at = ms_wire_begin_field (out, field, MS_WIRE_FIXED64, sizeof number);

  number = GUINT64_TO_LE (number);
  memcpy (at, &number, sizeof number);
  ms_wire_end_field (out, at + sizeof number);
}

static inline void
ms_wire_put_double (GString *out, guint field, double number)
{
  guint64 bits;

  memcpy (&bits, &number, sizeof bits);
  ms_wire_put_fixed64 (out, field, bits);
}

static inline void
ms_wire_put_bytes (GString *out, guint field, const char *bytes, gsize length)
{
  char *at =
      ms_wire_encode (ms_wire_begin_field (out, field, MS_WIRE_BYTES, MS_WIRE_MAX_VARINT + length), length);

  memcpy (at, bytes, length);
  ms_wire_end_field (out, at + length);
}

static inline void
ms_wire_put_text (GString *out, guint field, const char *text)
{
  ms_wire_put_bytes (out, field, text, strlen (text));
}

/* Begins a nested message. Returns what ms_wire_close() needs, until which @out must not be drained. */
static inline gsize
ms_wire_open (GString *out, guint field)
{
  ms_wire_put_bytes (out, field, "", 0);
  return out->len;
}

static inline void
ms_wire_close (GString *out, gsize start)
{
  char length[MS_WIRE_MAX_VARINT];
  gssize size = ms_wire_encode (length, out->len - start) - length;

  out->str[start - 1] = length[0];
  if (size > 1)
    g_string_insert_len (out, (gssize) start, length + 1, size - 1);
}
