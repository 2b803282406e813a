/* Decimal text to numbers, in any locale. The text need not be NUL-terminated, and all of it must be the
 * number. On failure the result is left alone. */

#pragma once

#include "model/core/ms-base.h"

/* An integer from -2^63 to 2^64 - 1, modulo 2^64. */
gboolean ms_parse_integer (const char *text, gsize length, guint64 *value);

/* The number times 10^@places, rounded half up. Exact, where a double is off by 250 ns on a Unix time in µs.
 */
gboolean ms_parse_scaled (const char *text, gsize length, int places, gint64 *value);

gboolean ms_parse_real (const char *text, gsize length, double *value);
