#include "model/io/ms-json-private.h"

#define DEFAULT_CAPACITY (128 << 10)

/* The least room that a read is offered: a converter needs enough for one character. */
#define MIN_READ 4

/* Rows of MsJsonKeys.next that are not after a wanted key. */
#define AFTER_OPENING 0
#define AFTER_OTHER 1

#define N_SEEN (G_N_ELEMENTS (((MsJsonKeys *) NULL)->seen) / 2)

MsJson *
ms_json_new (MsInput *input, gsize capacity)
{
  MsJson *self = g_new0 (MsJson, 1);

  self->input = input;
  self->capacity = capacity > 0 ? capacity : DEFAULT_CAPACITY;
  self->cursor = self->end = self->buffer = g_malloc0 (self->capacity + MS_JSON_PADDING);
  self->scratch = g_string_new (NULL);
  self->key = g_string_new (NULL);
  self->nesting = g_string_new (NULL);
  return self;
}

MsJson *
ms_json_open (const char *path, MsJob *job, GError **error)
{
  MsInput *input = ms_input_open (path, MS_INPUT_TEXT, job, error);

  return input != NULL ? ms_json_new (input, 0) : NULL;
}

MsJson *
ms_json_open_at (const char *path, gsize offset, MsJob *job, GError **error)
{
  g_autoptr (MsJson) self = ms_json_open (path, job, error);
  g_autofree char *passed = g_malloc (offset);

  if (self == NULL || ms_input_read_fully (self->input, passed, offset, error) < 0)
    return NULL;
  self->buffer_offset = offset;
  return g_steal_pointer (&self);
}

MsJson *
ms_json_new_for_text (const char *text, gsize length)
{
  MsJson *self = ms_json_new (NULL, length + 1);

  ms_json_set_text (self, text, length);
  return self;
}

void
ms_json_set_text (MsJson *self, const char *text, gsize length)
{
  g_return_if_fail (self->input == NULL);

  if (length > self->capacity)
    {
      self->capacity = length;
      self->buffer = g_realloc (self->buffer, length + MS_JSON_PADDING);
    }
  memcpy (self->buffer, text, length);
  memset (self->buffer + length, 0, MS_JSON_PADDING);
  self->cursor = self->buffer;
  self->end = self->buffer + length;
  self->after_value = FALSE;
  self->ended = TRUE;
  g_clear_error (&self->error);
}

void
ms_json_free (MsJson *self)
{
  g_clear_pointer (&self->input, ms_input_close);
  g_clear_error (&self->error);
  g_string_free (self->scratch, TRUE);
  g_string_free (self->key, TRUE);
  g_string_free (self->nesting, TRUE);
  g_free (self->buffer);
  g_free (self);
}

guint64
ms_json_get_offset (const MsJson *self)
{
  return self->buffer_offset + (guint64) (self->cursor - self->buffer);
}

static void
stop (MsJson *self, GError *error)
{
  self->error = error;
  self->cursor = self->end;
  self->ended = TRUE;
}

void
ms_json_fail (MsJson *self, MsError code, const char *format, ...)
{
  va_list args;

  if (self->error != NULL)
    return;
  va_start (args, format);
  GError *error = g_error_new_valist (MS_ERROR, (int) code, format, args);
  va_end (args);

  self->error_has_place = self->input != NULL;
  self->error_offset = ms_json_get_offset (self);
  stop (self, error);
}

void
ms_json_fail_syntax (MsJson *self, const char *expected)
{
  if (self->cursor == self->end)
    ms_json_fail (self, MS_ERROR_TRUNCATED,
                  _ ("the JSON is cut off; was the file still being written or copied?"));
  else
    ms_json_fail (self, MS_ERROR_MALFORMED, _ ("malformed JSON: expected %s"), expected);
}

MsText
ms_json_look_ahead (MsJson *self, gsize length)
{
  gsize kept = (gsize) (self->end - self->cursor);

  if (kept < length && !self->ended)
    {
      self->buffer_offset = ms_json_get_offset (self);
      memmove (self->buffer, self->cursor, kept);
      if (length > self->capacity)
        {
          self->capacity = length;
          self->buffer = g_realloc (self->buffer, length + MS_JSON_PADDING);
        }

      /* A failure recurs when the scanner gets there, and what precedes it is still good. */
      gssize count = ms_input_read_fully (self->input, self->buffer + kept, length - kept, NULL);

      kept += (gsize) MAX (count, 0);
      memset (self->buffer + kept, 0, MS_JSON_PADDING);
      self->cursor = self->buffer;
      self->end = self->buffer + kept;
    }
  return (MsText){ self->cursor, MIN (kept, length) };
}

void
ms_json_pass (MsJson *self, gsize length)
{
  self->cursor += length;
  self->after_value = TRUE;
}

gboolean
ms_json_refill (MsJson *self)
{
  if (self->ended)
    return FALSE;

  const char *keep = self->mark != NULL ? self->mark : self->cursor;
  gsize kept = (gsize) (self->end - keep), cursor = (gsize) (self->cursor - keep);
  GError *error = NULL;

  if (kept >= MS_JSON_MAX_TOKEN)
    {
      ms_json_fail (self, MS_ERROR_LIMIT, _ ("one JSON value is longer than the limit of %d MiB"),
                    MS_JSON_MAX_TOKEN >> 20);
      return FALSE;
    }
  self->buffer_offset += (guint64) (keep - self->buffer);
  memmove (self->buffer, keep, kept);
  if (kept > self->capacity / 2 || kept + MIN_READ > self->capacity)
    {
      self->capacity = 2 * self->capacity + MIN_READ;
      self->buffer = g_realloc (self->buffer, self->capacity + MS_JSON_PADDING);
    }

  gssize count = ms_input_read (self->input, self->buffer + kept, self->capacity - kept, &error);

  kept += (gsize) MAX (count, 0);
  memset (self->buffer + kept, 0, MS_JSON_PADDING);
  self->cursor = self->buffer + cursor;
  self->end = self->buffer + kept;
  if (self->mark != NULL)
    self->mark = self->buffer;
  self->ended = count == 0;
  if (g_error_matches (error, MS_ERROR, MS_ERROR_TRUNCATED))
    {
      g_clear_error (&error);
      self->cursor = self->end;
      ms_json_fail_syntax (self, NULL);
    }
  else if (error != NULL)
    stop (self, error);
  return count > 0;
}

char
ms_json_skip_space (MsJson *self)
{
  do
    {
      const char *at = self->cursor;

      while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
      self->cursor = at;
    }
  while (self->cursor == self->end && ms_json_refill (self));
  return *self->cursor;
}

gboolean
ms_json_finish (MsJson *self, GError **error)
{
  if (ms_json_look (self) == ',' && self->loose)
    {
      self->cursor++;
      ms_json_look (self);
    }
  if (self->cursor != self->end)
    ms_json_fail_syntax (self, _ ("the end of the file"));
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (self->error));
  if (self->error_has_place && error != NULL)
    {
      const char *path = ms_input_get_path (self->input);
      unsigned long long offset = self->error_offset, line = ms_input_find_line (path, offset);

      /* Translators: the start of an error message: a file name and a place in the file. */
      g_prefix_error (error, _ ("%s: line %llu, byte %llu: "), path, line, offset);
    }
  return FALSE;
}

MsJsonType
ms_json_peek (MsJson *self)
{
  switch (ms_json_look (self))
    {
    case '{':
      return MS_JSON_OBJECT;
    case '[':
      return MS_JSON_ARRAY;
    case '"':
      return MS_JSON_STRING;
    case 't':
    case 'f':
      return MS_JSON_BOOLEAN;
    case 'n':
      return MS_JSON_NULL;
    case '-':
    case 'N':
    case 'I':
      return MS_JSON_NUMBER;
    default:
      return g_ascii_isdigit (*self->cursor) ? MS_JSON_NUMBER : MS_JSON_NOTHING;
    }
}

static inline gboolean
enter (MsJson *self, char opening)
{
  if (G_UNLIKELY (ms_json_look (self) != opening))
    {
      ms_json_skip (self);
      return FALSE;
    }
  self->cursor++;
  self->after_value = FALSE;
  return TRUE;
}

gboolean
ms_json_enter_array (MsJson *self)
{
  return enter (self, '[');
}

gboolean
ms_json_enter_object (MsJson *self)
{
  return enter (self, '{');
}

/* Passes a comma and returns TRUE, or leaves the container. */
static inline gboolean
advance (MsJson *self, char closing)
{
  char next = ms_json_look (self);

  if (G_LIKELY (self->after_value && next == ','))
    {
      self->cursor++;
      if (G_LIKELY (!self->loose) || ms_json_look (self) != closing)
        return TRUE;
    }
  else if (next != closing)
    {
      if (G_LIKELY (!self->after_value && next != '\0'))
        return TRUE;
      ms_json_fail_syntax (self, closing == ']' ? _ ("“,” or “]”") : _ ("“,” or “}”"));
      return FALSE;
    }
  self->cursor++;
  self->after_value = TRUE;
  return FALSE;
}

gboolean
ms_json_next_element (MsJson *self)
{
  return advance (self, ']');
}

static inline gboolean
scan_key (MsJson *self, MsText *key)
{
  if (G_LIKELY (ms_json_look (self) == '"'))
    return ms_json_scan_string (self, key);
  ms_json_fail_syntax (self, _ ("a key"));
  return FALSE;
}

static inline gboolean
pass_colon (MsJson *self)
{
  if (G_UNLIKELY (ms_json_look (self) != ':'))
    {
      ms_json_fail_syntax (self, _ ("“:”"));
      return FALSE;
    }
  self->cursor++;
  return TRUE;
}

static void
keep_key (MsJson *self, MsText key)
{
  g_string_append_len (g_string_truncate (self->key, 0), key.text, (gssize) key.length);
}

gboolean
ms_json_next_member (MsJson *self, MsText *key)
{
  if (!advance (self, '}') || !scan_key (self, key))
    return FALSE;
  keep_key (self, *key);
  *key = (MsText){ self->key->str, self->key->len };
  return pass_colon (self);
}

static int
find_word (MsText text, const char *const *words, int count)
{
  for (int i = 0; i < count; i++)
    if (text.length > 0 && words[i][0] == text.text[0] && ms_text_is (text, words[i]))
      return i;
  return -1;
}

int
ms_json_read_word (MsJson *self, const char *const *words, int count)
{
  MsText text;

  return ms_json_read_string (self, &text) ? find_word (text, words, count) : -1;
}

/* Returns the place in MsJsonKeys.seen of the text at the cursor, by the start of its key. The first key of
 * an object has no comma before it, and so has places of its own. */
static inline guint
find_seen (const MsJson *self)
{
  const char *quote = self->cursor + (self->cursor[0] != '"');
  guint32 bytes;

  quote += *quote != '"';
  memcpy (&bytes, quote, sizeof bytes);
  return (self->after_value ? N_SEEN : 0) + (GUINT32_FROM_LE (bytes) * 0x9e3779b1u >> 16) % N_SEEN;
}

static void
remember (MsJsonKeys *keys, int after, const MsJsonLead *lead)
{
  keys->next[after][1] = keys->next[after][0];
  keys->next[after][0] = *lead;
}

static G_GNUC_NO_INLINE int
learn_key (MsJson *self, MsJsonKeys *keys, int after, MsJsonLead *seen)
{
  guint64 from = ms_json_get_offset (self);
  MsText key;

  if (!advance (self, '}') || !scan_key (self, &key))
    return MS_JSON_END;

  int index = find_word (key, keys->names, keys->n_names);

  if (index < 0)
    keep_key (self, key);
  if (!pass_colon (self))
    return MS_JSON_END;
  if (index < 0)
    {
      keys->last = AFTER_OTHER;
      return MS_JSON_OTHER;
    }

  gsize length = ms_json_get_offset (self) - from;

  if (from >= self->buffer_offset && length <= sizeof seen->text)
    {
      memcpy (seen->text, self->cursor - length, length);
      seen->length = (guint8) length;
      seen->key = (gint8) index;
      remember (keys, after, seen);
    }
  keys->last = index + 2;
  return index;
}

/* memcmp() for short text with at least eight readable bytes after it, without the call. */
static inline gboolean
begins_with (const char *text, const char *prefix, gsize length)
{
  guint64 a, b;

  for (;; text += 8, prefix += 8, length -= 8)
    {
      memcpy (&a, text, sizeof a);
      memcpy (&b, prefix, sizeof b);
      if (length <= 8)
        return GUINT64_FROM_LE (a ^ b) << (64 - 8 * length) == 0;
      if (a != b)
        return FALSE;
    }
}

static inline gboolean
pass_lead (MsJson *self, MsJsonKeys *keys, const MsJsonLead *lead)
{
  if (lead->length == 0 || !begins_with (self->cursor, (const char *) lead, lead->length))
    return FALSE;
  self->cursor += lead->length;
  keys->last = lead->key + 2;
  return TRUE;
}

int
ms_json_next_key (MsJson *self, MsJsonKeys *keys)
{
  int after = self->after_value ? keys->last : AFTER_OPENING;

  if (pass_lead (self, keys, &keys->next[after][0]) || pass_lead (self, keys, &keys->next[after][1]))
    return keys->last - 2;
  if (*self->cursor == '}')
    {
      self->cursor++;
      self->after_value = TRUE;
      return MS_JSON_END;
    }

  MsJsonLead *seen = &keys->seen[find_seen (self)];

  if (!pass_lead (self, keys, seen))
    return learn_key (self, keys, after, seen);
  if (keys->next[after][1].length == 0)
    remember (keys, after, seen);
  return keys->last - 2;
}

int
ms_json_next_wanted (MsJson *self, MsJsonKeys *keys)
{
  int key;

  while ((key = ms_json_next_key (self, keys)) == MS_JSON_OTHER)
    ms_json_skip (self);
  return key;
}

void
ms_json_skip (MsJson *self)
{
  GString *closings = self->nesting; /* of the containers that are open */
  MsText token;

  closings->len = 0;
  do
    {
      char first = ms_json_look (self);

      if (first == '"')
        ms_json_scan_string (self, &token);
      else if (first != '[' && first != '{')
        ms_json_scan_bare (self, &token);
      else if (closings->len >= MS_JSON_MAX_DEPTH)
        ms_json_fail (self, MS_ERROR_LIMIT, _ ("the JSON is nested deeper than the limit of %d"),
                      MS_JSON_MAX_DEPTH);
      else
        {
          g_string_append_c (closings, first == '[' ? ']' : '}');
          self->cursor++;
          self->after_value = FALSE;
        }

      while (closings->len > 0 && !advance (self, closings->str[closings->len - 1]))
        closings->len--;
      if (closings->len > 0 && closings->str[closings->len - 1] == '}' && scan_key (self, &token))
        pass_colon (self);
    }
  while (closings->len > 0 && self->error == NULL);
}

gboolean
ms_json_read_raw (MsJson *self, MsText *json)
{
  ms_json_look (self);
  self->mark = self->cursor;
  ms_json_skip (self);
  *json = (MsText){ self->mark, (gsize) (self->cursor - self->mark) };
  self->mark = NULL;
  return self->error == NULL;
}
