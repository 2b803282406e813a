/* Numbers and users' text, as text. */

#pragma once

#include "model/core/ms-base.h"

/* These three ignore the locale. */
void ms_append_uint (GString *out, guint64 value);
void ms_append_int (GString *out, gint64 value);

/* Appends the digits that read back as exactly @value, which must be finite. */
void ms_append_real (GString *out, double value);

/* Appends @seconds for people to read, in the unit that suits it: "23.48 µs". */
void ms_append_duration (GString *out, double seconds);

/* Appends @text as one line of valid UTF-8 that cannot command a terminal: control characters are spelt out.
 */
void ms_append_printable (GString *out, const char *text);
