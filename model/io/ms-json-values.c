#include "model/io/ms-decimal.h"
#include "model/io/ms-json-private.h"

#define EVERY_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

static inline guint64
load_word (const char *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* Returns the first quote, backslash or control character, which the NUL after the buffer is. */
static inline const char *
find_special (const char *at)
{
  for (;; at += 8)
    {
      guint64 word = load_word (at), quotes = word ^ EVERY_BYTE ('"'), backslashes = word ^ EVERY_BYTE ('\\');
      guint64 found = ((quotes - EVERY_BYTE (1)) | (backslashes - EVERY_BYTE (1)) | (word - EVERY_BYTE (' ')))
                      & ~word & EVERY_BYTE (0x80);

      if (found != 0)
        return at + __builtin_ctzll (found) / 8;
    }
}

/* Returns the value of four hexadecimal digits, or -1. */
static int
parse_hex4 (const char *digits)
{
  int value = 0;

  for (int i = 0; i < 4; i++)
    {
      if (!g_ascii_isxdigit (digits[i]))
        return -1;
      value = value * 16 + g_ascii_xdigit_value (digits[i]);
    }
  return value;
}

/* Appends what the escape at @at stands for and returns its length, or 0 if it is none. */
static gsize
unescape (const char *at, GString *out)
{
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = at[1] != '\0' ? strchr (letters, at[1]) : NULL;
  int unit = at[1] == 'u' ? parse_hex4 (at + 2) : -1;

  if (letter != NULL)
    {
      g_string_append_c (out, meanings[letter - letters]);
      return 2;
    }
  if (unit < 0)
    return 0;

  int low = (unit & 0xfc00) == 0xd800 && at[6] == '\\' && at[7] == 'u' ? parse_hex4 (at + 8) : -1;

  if (low >= 0 && (low & 0xfc00) == 0xdc00)
    {
      g_string_append_unichar (out, (gunichar) (0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff)));
      return 12;
    }
  g_string_append_unichar (out, (unit & 0xf800) == 0xd800 ? 0xfffd : (gunichar) unit);
  return 6;
}

/* Brings the whole string at the cursor into the buffer. Returns the distance to its closing quote, or 0. */
static gsize
load_string (MsJson *self)
{
  for (gsize at = 1;;)
    {
      const char *special = find_special (self->cursor + at);

      at = (gsize) (special - self->cursor);
      if (*special == '"')
        return at;
      if (special + (*special == '\\') < self->end)
        at += 1 + (*special == '\\');
      else if (!ms_json_refill (self))
        break;
    }
  self->cursor = self->end;
  ms_json_fail_syntax (self, NULL);
  return 0;
}

static G_GNUC_NO_INLINE gboolean
scan_awkward_string (MsJson *self, MsText *text)
{
  gsize length = load_string (self);
  const char *closing = self->cursor + length;
  GString *out = g_string_truncate (self->scratch, 0);

  if (length == 0)
    return FALSE;
  for (const char *at = self->cursor + 1; at < closing;)
    {
      const char *special = find_special (at);

      g_string_append_len (out, at, special - at);
      if (special == closing)
        break;

      gsize used = *special == '\\' ? unescape (special, out) : 0;

      if (used == 0 && !self->loose)
        {
          self->cursor = special;
          ms_json_fail_syntax (self, *special == '\\' ? _ ("a known escape") : _ ("the end of the string"));
          return FALSE;
        }
      if (used == 0)
        g_string_append_c (out, special[used++]);
      at = special + used;
    }
  *text = (MsText){ out->str, out->len };
  self->cursor = closing + 1;
  self->after_value = TRUE;
  return TRUE;
}

gboolean
ms_json_scan_string (MsJson *self, MsText *text)
{
  const char *start = self->cursor + 1, *special = find_special (start);

  if (G_UNLIKELY (*special != '"'))
    return scan_awkward_string (self, text);
  *text = (MsText){ start, (gsize) (special - start) };
  self->cursor = special + 1;
  self->after_value = TRUE;
  return TRUE;
}

static inline gboolean
is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

static inline gboolean
is_bare (char c)
{
  return is_digit (c) || (guchar) ((c | 0x20) - 'a') < 26 || c == '.' || c == '-' || c == '+';
}

static inline const char *
pass_digits (const char *at)
{
  while (is_digit (*at))
    at++;
  return at;
}

/* Returns the end of the number at @at, or NULL if none begins there. */
static inline const char *
pass_number (const char *at)
{
  at += *at == '-';
  if (!is_digit (*at))
    return NULL;
  at = *at == '0' ? at + 1 : pass_digits (at);
  if (*at == '.' && is_digit (at[1]))
    at = pass_digits (at + 1);
  if ((*at | 0x20) == 'e')
    {
      const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');

      if (is_digit (*exponent))
        at = pass_digits (exponent);
    }
  return at;
}

static G_GNUC_NO_INLINE const char *
pass_awkward_bare (MsJson *self)
{
  static const char *const words[] = { "true", "false", "null", "NaN", "Infinity", "-Infinity" };
  gsize length = 0;

  do
    while (is_bare (self->cursor[length]))
      length++;
  while (self->cursor + length == self->end && ms_json_refill (self));
  if (self->error != NULL)
    return NULL;

  const char *end = self->cursor + length;

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (ms_text_is ((MsText){ self->cursor, length }, words[i]))
      return end;
  if (pass_number (self->cursor) == end)
    return end;
  if (end == self->end)
    self->cursor = end;
  ms_json_fail_syntax (self, _ ("a value"));
  return NULL;
}

gboolean
ms_json_scan_bare (MsJson *self, MsText *text)
{
  const char *end = pass_number (self->cursor);

  if (G_UNLIKELY (end == NULL || end == self->end || is_bare (*end))
      && (end = pass_awkward_bare (self)) == NULL)
    return FALSE;
  *text = (MsText){ self->cursor, (gsize) (end - self->cursor) };
  self->cursor = end;
  self->after_value = TRUE;
  return TRUE;
}

static gboolean
skip_other (MsJson *self)
{
  ms_json_skip (self);
  return FALSE;
}

gboolean
ms_json_read_string (MsJson *self, MsText *text)
{
  return ms_json_look (self) == '"' ? ms_json_scan_string (self, text) : skip_other (self);
}

gboolean
ms_json_read_text (MsJson *self, MsText *text)
{
  return ms_json_peek (self) == MS_JSON_NUMBER ? ms_json_scan_bare (self, text)
                                               : ms_json_read_string (self, text);
}

gboolean
ms_json_read_boolean (MsJson *self, gboolean *value)
{
  MsText text;

  if (ms_json_peek (self) != MS_JSON_BOOLEAN)
    return skip_other (self);
  if (!ms_json_scan_bare (self, &text))
    return FALSE;
  *value = text.text[0] == 't';
  return TRUE;
}

/* Reads the digits at @at, eight at a time, and returns their end. @value is good if there are at most 19. */
static inline const char *
read_digits (const char *at, guint64 *value)
{
  static const guint32 powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };
  guint64 total = 0;

  for (;;)
    {
      guint64 word = load_word (at) ^ EVERY_BYTE ('0');
      guint64 others = (word | (word + EVERY_BYTE (0x76))) & EVERY_BYTE (0x80);
      int count = others != 0 ? __builtin_ctzll (others) / 8 : 8;

      if (count == 0)
        break;
      word <<= 64 - 8 * count;
      word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
      word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
      total = total * powers[count] + ((word * 10000 + (word >> 32)) & G_MAXUINT32);
      at += count;
      if (count < 8)
        break;
    }
  *value = total;
  return at;
}

/* Returns the end of a plain run of digits at the cursor that lies wholly in the buffer, or NULL. */
static inline const char *
read_plain_number (const MsJson *self, guint64 *value)
{
  const char *start = self->cursor, *end = read_digits (start, value);

  return end > start && end - start <= 19 && end < self->end && (*start != '0' || end == start + 1) ? end
                                                                                                    : NULL;
}

static inline gboolean
consume_to (MsJson *self, const char *end)
{
  self->cursor = end;
  self->after_value = TRUE;
  return TRUE;
}

gboolean
ms_json_read_int (MsJson *self, gint64 *value)
{
  MsText text;
  guint64 bits;

  ms_json_look (self);

  const char *end = read_plain_number (self, &bits);

  if (G_LIKELY (end != NULL && !is_bare (*end)))
    consume_to (self, end);
  else if (ms_json_peek (self) != MS_JSON_NUMBER)
    return skip_other (self);
  else if (!ms_json_scan_bare (self, &text) || !ms_parse_integer (text.text, text.length, &bits))
    return FALSE;
  *value = (gint64) bits;
  return TRUE;
}

gboolean
ms_json_read_id (MsJson *self, guint64 *value)
{
  MsText text;
  guint64 bits;

  if (ms_json_look (self) != '"')
    return ms_json_read_int (self, (gint64 *) value);

  const char *start = self->cursor + 1, *end = read_digits (start, &bits);
  gssize length = end - start;

  /* Twenty digits that begin with 1 are below 2^65: they overflowed only if the result has fewer. */
  if (G_LIKELY (*end == '"' && length > 0
                && (length <= 19
                    || (length == 20 && *start == '1' && bits >= G_GUINT64_CONSTANT (10000000000000000000)))))
    {
      *value = bits;
      return consume_to (self, end + 1);
    }
  return ms_json_scan_string (self, &text) && ms_parse_integer (text.text, text.length, value);
}

gboolean
ms_json_read_scaled (MsJson *self, int places, gint64 *value)
{
  MsText text;
  guint64 whole, fraction = 0;

  ms_json_look (self);

  const char *point = read_plain_number (self, &whole), *end = point;

  if (point != NULL && *point == '.' && is_digit (point[1]))
    end = read_digits (point + 1, &fraction);

  gssize decimals = end != point ? end - point - 1 : 0;

  if (G_LIKELY (point != NULL && point - self->cursor + places <= 18 && decimals <= places && end < self->end
                && !is_bare (*end)))
    {
      for (int i = 0; i < places; i++)
        {
          whole *= 10;
          fraction *= i < decimals ? 1 : 10;
        }
      *value = (gint64) (whole + fraction);
      return consume_to (self, end);
    }
  return ms_json_read_text (self, &text) && ms_parse_scaled (text.text, text.length, places, value);
}

gboolean
ms_json_read_real (MsJson *self, double *value)
{
  MsText text;

  return ms_json_read_text (self, &text) && ms_parse_real (text.text, text.length, value);
}
