#include "model/core/ms-text.h"

#include <math.h>

void
ms_append_uint (GString *out, guint64 value)
{
  char digits[20];
  gsize at = sizeof digits;

  do
    digits[--at] = (char) ('0' + value % 10);
  while ((value /= 10) > 0);
  g_string_append_len (out, digits + at, (gssize) (sizeof digits - at));
}

void
ms_append_int (GString *out, gint64 value)
{
  if (value < 0)
    g_string_append_c (out, '-');
  ms_append_uint (out, value < 0 ? -(guint64) value : (guint64) value);
}

void
ms_append_real (GString *out, double value)
{
  double thousandths = round (fabs (value) * 1000);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* Most values are whole nanoseconds in microseconds, and printf is ten times slower. */
  if (thousandths < 1e15 && thousandths / 1000 == fabs (value))
    {
      guint64 fraction = (guint64) thousandths % 1000;

      if (value < 0)
        g_string_append_c (out, '-');
      ms_append_uint (out, (guint64) thousandths / 1000);
      if (fraction > 0)
        g_string_append_c (out, '.');
      for (; fraction > 0; fraction = fraction % 100 * 10)
        g_string_append_c (out, (char) ('0' + fraction / 100));
      return;
    }
  if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  g_string_append (out, text);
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
      if (*text >= ' ' && *text <= '~')
        {
          g_string_append_c (out, *text++);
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
