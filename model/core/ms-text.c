#include "model/core/ms-text.h"

#include <langinfo.h>
#include <math.h>

static const guint64 powers_of_ten[] = {
  1,
  10,
  100,
  1000,
  10000,
  100000,
  1000000,
  10000000,
  100000000,
  1000000000,
  10000000000,
  100000000000,
  1000000000000,
  10000000000000,
  100000000000000,
  1000000000000000,
  10000000000000000,
  100000000000000000,
  1000000000000000000,
  10000000000000000000u,
};

/* Appends the last @count digits of @value, with leading zeros. */
static inline void
append_last_digits (GString *out, guint64 value, guint count)
{
#define DECADE(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
  static const char pairs[] = DECADE ("0") DECADE ("1") DECADE ("2") DECADE ("3") DECADE ("4") DECADE ("5")
      DECADE ("6") DECADE ("7") DECADE ("8") DECADE ("9");
#undef DECADE
  char *digits = ms_append_room (out, count);

  for (; count >= 2; count -= 2, value /= 100)
    memcpy (digits + count - 2, pairs + 2 * (value % 100), 2);
  if (count > 0)
    digits[0] = (char) ('0' + value % 10);
}

void
ms_append_uint (GString *out, guint64 value)
{
  /* 1233 / 4096 is just under log10 (2), so this is the number of digits or one less. */
  guint about = (guint) (64 - __builtin_clzll (value | 1)) * 1233 >> 12;

  append_last_digits (out, value, about + ((value | 1) >= powers_of_ten[about]));
}

/* Appends the sign, and returns the magnitude. */
static inline guint64
append_sign (GString *out, gint64 value)
{
  if (value < 0)
    g_string_append_c (out, '-');
  return value < 0 ? -(guint64) value : (guint64) value;
}

void
ms_append_int (GString *out, gint64 value)
{
  ms_append_uint (out, append_sign (out, value));
}

/* Appends the @count decimals at the end of @value, with their point, but no zeros after the last. */
static inline void
append_decimals (GString *out, guint64 value, guint count)
{
  append_last_digits (g_string_append_c (out, '.'), value, count);
  while (out->str[out->len - 1] == '0')
    out->len--;
  out->len -= out->str[out->len - 1] == '.';
  out->str[out->len] = '\0';
}

void
ms_append_thousandths (GString *out, gint64 count)
{
  guint64 size = append_sign (out, count);

  ms_append_uint (out, size / 1000);
  append_decimals (out, size % 1000, 3);
}

void
ms_append_real (GString *out, double value)
{
  double thousandths = round (value * 1000);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* Most values are whole nanoseconds in microseconds, and printf is ten times slower. */
  if (fabs (thousandths) < 1e15 && thousandths / 1000 == value)
    {
      ms_append_thousandths (out, (gint64) thousandths);
      return;
    }
  if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  g_string_append (out, text);
}

/* Sets @rounded to the size of @value in units of its last decimal, and appends the sign and the whole part.
 * Does nothing and returns FALSE where only printf's exact arithmetic will do. */
static gboolean
begin_rounded (GString *out, double value, guint decimals, guint64 *rounded)
{
  double scaled =
      decimals < G_N_ELEMENTS (powers_of_ten) ? fabs (value) * (double) powers_of_ten[decimals] : NAN;

  /* The product is off by under 2e-4, which can change its rounding only near a half. */
  if (!(scaled < 1e12) || fabs (scaled - floor (scaled) - 0.5) < 1e-3)
    return FALSE;
  *rounded = (guint64) llround (scaled);
  if (signbit (value))
    g_string_append_c (out, '-');
  ms_append_uint (out, *rounded / powers_of_ten[decimals]);
  return TRUE;
}

void
ms_append_digits (GString *out, double value, guint digits)
{
  double size = fabs (value), least = (double) powers_of_ten[CLAMP (digits, 1, 15) - 1];
  char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];
  guint decimals = 0;
  guint64 rounded;

  /* Such sizes are written without an exponent. */
  if (digits <= 15 && (size == 0 || (size >= 1e-4 && size < 9 * least)))
    {
      while (size > 0 && size * (double) powers_of_ten[decimals] < least)
        decimals++;
      if (begin_rounded (out, value, decimals, &rounded))
        {
          append_decimals (out, rounded, decimals);
          return;
        }
    }
  g_snprintf (format, sizeof format, "%%.%ug", digits);
  g_string_append (out, isnan (value) ? "nan" : g_ascii_formatd (text, sizeof text, format, value));
}

void
ms_append_fixed (GString *out, double value, guint decimals)
{
  guint64 rounded;

  if (!begin_rounded (out, value, decimals, &rounded))
    g_string_append_printf (out, "%.*f", (int) decimals, value);
  else if (decimals > 0)
    append_last_digits (g_string_append (out, nl_langinfo (RADIXCHAR)), rounded, decimals);
}

void
ms_append_duration (GString *out, double seconds)
{
  double size = fabs (seconds);

  if (size >= 1)
    g_string_append_printf (out, "%.3f s", seconds);
  else if (size >= 1e-3)
    g_string_append_printf (out, "%.3f ms", seconds * 1e3);
  else if (size >= 1e-7 || size == 0)
    g_string_append_printf (out, "%.2f µs", seconds * 1e6);
  else
    g_string_append_printf (out, "%.3g ns", seconds * 1e9);
}

void
ms_append_printable (GString *out, const char *text)
{
  while (*text != '\0')
    {
      gsize n_plain = 0;

      while (text[n_plain] >= ' ' && text[n_plain] <= '~')
        n_plain++;
      if (n_plain > 0)
        {
          ms_append_bytes (out, text, n_plain);
          text += n_plain;
          continue;
        }

      gunichar c = g_utf8_get_char_validated (text, -1);

      if (!g_unichar_validate (c))
        {
          g_string_append_printf (out, "\\x%02x", (guchar) *text++);
          continue;
        }
      if (c == '\n')
        g_string_append (out, "\\n");
      else if (g_unichar_iscntrl (c))
        g_string_append_printf (out, "\\x%02x", c);
      else
        g_string_append_unichar (out, c);
      text = g_utf8_next_char (text);
    }
}
