#include "model/io/ms-decimal.h"

static inline gboolean
push_digit (guint64 *value, char digit)
{
  return !__builtin_mul_overflow (*value, 10, value)
         && !__builtin_add_overflow (*value, (guint64) (digit - '0'), value);
}

gboolean
ms_parse_integer (const char *text, gsize length, guint64 *value)
{
  gboolean negative = length > 0 && text[0] == '-';
  guint64 size = 0;

  if (length == (gsize) negative)
    return FALSE;
  for (gsize i = (gsize) negative; i < length; i++)
    if (!g_ascii_isdigit (text[i]) || !push_digit (&size, text[i]))
      return FALSE;
  if (negative && size > (guint64) G_MAXINT64 + 1)
    return FALSE;
  *value = negative ? -size : size;
  return TRUE;
}

/* Reads "e", a sign and digits, which must be all that is left. Beyond a million the size no longer matters.
 */
static gboolean
parse_exponent (const char *at, const char *end, gint64 *exponent)
{
  if (at == end)
    return TRUE;
  if (g_ascii_tolower (*at++) != 'e' || at == end)
    return FALSE;

  int sign = *at == '-' ? -1 : 1;

  at += *at == '-' || *at == '+';
  if (at == end)
    return FALSE;
  for (; at < end; at++)
    {
      if (!g_ascii_isdigit (*at))
        return FALSE;
      *exponent = MIN (*exponent * 10 + (*at - '0'), 1000000);
    }
  *exponent *= sign;
  return TRUE;
}

gboolean
ms_parse_scaled (const char *text, gsize length, int places, gint64 *value)
{
  gboolean negative = length > 0 && text[0] == '-';
  const char *first = text + negative, *last = first, *point = NULL;
  gint64 exponent = 0;

  for (; last < text + length && (g_ascii_isdigit (*last) || (*last == '.' && point == NULL)); last++)
    if (*last == '.')
      point = last;
  if (last - first == (point != NULL) || !parse_exponent (last, text + length, &exponent))
    return FALSE;

  gint64 whole_digits = (point != NULL ? point : last) - first + exponent + places;
  guint64 size = 0;
  char rounding = '0';
  gboolean beyond_half = FALSE;

  for (const char *at = first; at < last; at++)
    {
      if (at == point)
        continue;
      if (whole_digits > 0 && !push_digit (&size, *at))
        return FALSE;
      if (whole_digits == 0)
        rounding = *at;
      beyond_half |= whole_digits < 0 && *at != '0';
      whole_digits--;
    }
  for (; whole_digits > 0 && size > 0; whole_digits--)
    if (!push_digit (&size, '0'))
      return FALSE;
  if (size >= G_MAXINT64)
    return FALSE;
  size += rounding > '5' || (rounding == '5' && (!negative || beyond_half));
  *value = negative ? -(gint64) size : (gint64) size;
  return TRUE;
}

gboolean
ms_parse_real (const char *text, gsize length, double *value)
{
  guint64 integer;

  if (length <= 15 && ms_parse_integer (text, length, &integer))
    {
      *value = (double) (gint64) integer;
      return TRUE;
    }

  g_autofree char *copy = g_strndup (text, length);
  char *end;
  double parsed = g_ascii_strtod (copy, &end);

  /* strtod() also takes hexadecimal, which is not a number here. */
  if (length == 0 || end != copy + length || strpbrk (copy, "xX") != NULL)
    return FALSE;
  *value = parsed;
  return TRUE;
}
