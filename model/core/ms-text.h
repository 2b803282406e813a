/* Numbers and users' text, as text. */

#pragma once

#include "model/core/ms-base.h"

/* Lengthens @out by @length bytes, for the caller to fill, and returns the first. GLib's appends are inlined
 * only from version 2.76, and writers of millions of records spend most of their time in them. */
static inline char *
ms_append_room (GString *out, gsize length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    g_string_set_size (out, out->len + length);
  else
    out->str[out->len += length] = '\0';
  return out->str + out->len - length;
}

/* @bytes must lie outside @out. */
static inline GString *
ms_append_bytes (GString *out, const char *bytes, gsize length)
{
  memcpy (ms_append_room (out, length), bytes, length);
  return out;
}

/* These five ignore the locale. */
void ms_append_uint (GString *out, guint64 value);
void ms_append_int (GString *out, gint64 value);

/* Appends @count / 1000 exactly, with no zeros after its last decimal. */
void ms_append_thousandths (GString *out, gint64 count);

/* Appends the digits that read back as exactly @value, which must be finite. */
void ms_append_real (GString *out, double value);

/* Appends what printf's "%.*g" does, but that every NaN is "nan". */
void ms_append_digits (GString *out, double value, guint digits);

/* Appends what printf's "%.*f" does in the user's locale. */
void ms_append_fixed (GString *out, double value, guint decimals);

/* Appends @seconds for people to read, in the unit that suits it: "23.48 µs". */
void ms_append_duration (GString *out, double seconds);

/* Appends @text as one line of valid UTF-8 that cannot command a terminal: control characters are spelt out.
 */
void ms_append_printable (GString *out, const char *text);
