/* The parser of CTF metadata. The first fault sticks, and ends the tokens. */

#include "model/formats/cerebras/ms-ctf.h"
#include "model/io/ms-input.h"

#define MAX_METADATA_SIZE (16 << 20)

typedef struct
{
  MsCtfSchema *schema;
  const char *path, *cursor;
  const char *token; /* empty at the end; a string keeps its opening quote */
  guint line;
  gboolean has_stream;
  GError *error;
} Parser;

static void
reject (Parser *self, const char *token)
{
  if (self->error == NULL && *token == '\0')
    ms_fail (&self->error, MS_ERROR_TRUNCATED, _ ("%s: line %u: the metadata ends too soon"), self->path,
             self->line);
  else if (self->error == NULL)
    {
      g_autofree char *valid = g_utf8_make_valid (token, (gssize) MIN (strlen (token), 60));

      ms_fail (&self->error, MS_ERROR_MALFORMED,
               _ ("%s: line %u: “%s” is outside the subset of CTF metadata that can be read"), self->path,
               self->line, valid);
    }
  self->token = self->cursor = "";
}

static void
skip_space (Parser *self)
{
  for (const char *end = self->cursor;;)
    {
      for (; self->cursor < end; self->cursor++)
        self->line += *self->cursor == '\n';
      if (g_ascii_isspace (*end))
        end++;
      else if (end[0] == '/' && end[1] == '/')
        end += strcspn (end, "\n");
      else if (end[0] == '/' && end[1] == '*' && strstr (end + 2, "*/") != NULL)
        end = strstr (end + 2, "*/") + 2;
      else
        return;
    }
}

/* Returns the token in hand, and moves to the next. */
static const char *
take (Parser *self)
{
  const char *taken = self->token;

  skip_space (self);

  const char *start = self->cursor, *end = start;

  if (*start == '"')
    for (end++; *end != '\0' && *end != '"'; end++)
      end += end[0] == '\\' && end[1] != '\0';
  else
    while (g_ascii_isalnum (*end) || *end == '_' || *end == '.' || *end == '-' || (guchar) *end >= 0x80)
      end++;
  if (end == start && *end != '\0')
    end += end[0] == ':' && end[1] == '=' ? 2 : 1;
  self->token = g_string_chunk_insert_len (self->schema->text, start, end - start);
  self->cursor = end + (*start == '"' && *end == '"');
  return taken;
}

static gboolean
take_if (Parser *self, const char *word)
{
  return g_str_equal (self->token, word) && take (self) != NULL;
}

static void
expect (Parser *self, const char *word)
{
  if (!take_if (self, word))
    reject (self, self->token);
}

/* Returns FALSE after the closing brace, or a fault. */
static gboolean
has_member (Parser *self)
{
  if (*self->token == '\0')
    reject (self, "");
  return self->error == NULL && !take_if (self, "}");
}

static guint64
take_number (Parser *self)
{
  char *end;
  guint64 number = g_ascii_strtoull (self->token, &end, 0);

  if (!g_ascii_isdigit (*self->token) || *end != '\0')
    reject (self, self->token);
  take (self);
  return number;
}

/* Reads a number of bits, and returns it in bytes. */
static guint8
take_width (Parser *self, guint64 least_bits)
{
  const char *token = self->token;
  guint64 bits = take_number (self);

  if (bits < least_bits || bits > 64 || (bits & (bits - 1)) != 0)
    reject (self, token);
  return (guint8) CLAMP (bits / 8, 1, 8);
}

static void
take_value (Parser *self, const char *key)
{
  if (g_str_equal (key, "byte_order") && !g_str_equal (self->token, "le")
      && !g_str_equal (self->token, "native"))
    reject (self, self->token);
  take (self);
}

static MsCtfField
parse_field (Parser *self)
{
  MsCtfField field = { .align = 1 };
  gboolean is_string = take_if (self, "string");

  if (!is_string)
    expect (self, "integer");
  for (gboolean has_entries = take_if (self, "{"); has_entries && has_member (self); expect (self, ";"))
    {
      const char *key = take (self);

      expect (self, "=");
      if (!is_string && g_str_equal (key, "size"))
        field.size = take_width (self, 8);
      else if (!is_string && g_str_equal (key, "align"))
        field.align = take_width (self, 8);
      else if (g_str_equal (key, "signed"))
        field.is_signed = g_str_equal (take (self), "true");
      else
        take_value (self, key);
    }
  if (!is_string && field.size == 0)
    reject (self, "integer");
  field.name = take (self);
  expect (self, ";");
  return field;
}

static void
parse_struct (Parser *self, MsCtfStruct *out)
{
  GArray *fields = ms_array_new (MsCtfField);

  g_free (out->fields);
  *out = (MsCtfStruct){ .align = 1 };
  expect (self, "struct");
  expect (self, "{");
  while (has_member (self))
    {
      MsCtfField field = parse_field (self);

      out->align = MAX (out->align, field.align);
      if (out->n_fixed == fields->len && field.size > 0)
        {
          field.offset = (out->fixed_size + field.align - 1) / field.align * field.align;
          out->fixed_size = field.offset + field.size;
          out->n_fixed++;
        }
      g_array_append_val (fields, field);
    }
  out->fields = ms_array_finish (fields, &out->n_fields);
  if (take_if (self, "align"))
    {
      expect (self, "(");

      gsize align = take_width (self, 1);

      out->align = MAX (out->align, align);
      expect (self, ")");
    }
}

static MsCtfStruct *
find_target (MsCtfSchema *schema, MsCtfEvent *event, const char *key)
{
  if (event != NULL)
    return g_str_equal (key, "fields") ? &event->payload : NULL;
  if (g_str_equal (key, "packet.header"))
    return &schema->packet_header;
  if (g_str_equal (key, "packet.context"))
    return &schema->packet_context;
  return g_str_equal (key, "event.header") ? &schema->event_header : NULL;
}

static void
parse_block (Parser *self)
{
  static const char *const kinds[] = { "trace", "env", "clock", "stream", "event", NULL };
  MsCtfSchema *schema = self->schema;
  MsCtfEvent *event = NULL;
  gboolean is_stream = g_str_equal (self->token, "stream");
  guint64 id = 0;

  if (!g_strv_contains (kinds, self->token) || (is_stream && self->has_stream))
    reject (self, self->token);
  self->has_stream |= is_stream;
  if (g_str_equal (take (self), "event"))
    *(event = ms_array_push (schema->events, MsCtfEvent)) = (MsCtfEvent){ "", { .align = 1 } };
  for (expect (self, "{"); has_member (self); expect (self, ";"))
    {
      const char *key = take (self);
      MsCtfStruct *target = find_target (schema, event, key);

      if (target != NULL && take_if (self, ":="))
        parse_struct (self, target);
      else if (!take_if (self, "="))
        reject (self, key);
      else if (event != NULL && g_str_equal (key, "id"))
        id = take_number (self);
      else if (event != NULL && g_str_equal (key, "name"))
        {
          event->name = take (self);
          event->name += *event->name == '"';
        }
      else
        take_value (self, key);
    }
  if (event != NULL
      && ms_id_map_add (&schema->event_of, id, schema->events->len - 1) != schema->events->len - 1)
    reject (self, "id");
  expect (self, ";");
}

guint32
ms_ctf_struct_find (const MsCtfStruct *self, const char *name, gboolean is_string)
{
  for (guint32 i = 0; i < self->n_fields; i++)
    if (g_str_equal (self->fields[i].name, name) && (self->fields[i].size == 0) == is_string)
      return i;
  return MS_NONE;
}

static guint32
require (Parser *self, const MsCtfStruct *owner, const char *name)
{
  guint32 field = ms_ctf_struct_find (owner, name, FALSE);

  if (field == MS_NONE && self->error == NULL)
    ms_fail (&self->error, MS_ERROR_MALFORMED, _ ("%s: line %u: the metadata ends without declaring “%s”"),
             self->path, self->line, name);
  return field;
}

MsCtfSchema *
ms_ctf_schema_read (const char *path, GError **error)
{
  g_autoptr (GString) text = ms_input_read_text (path, MAX_METADATA_SIZE, error);

  if (text == NULL)
    return NULL;
  if (strlen (text->str) < text->len)
    {
      guint line = 1;

      for (const char *at = text->str; *at != '\0'; at++)
        line += *at == '\n';
      ms_fail (error, MS_ERROR_MALFORMED,
               _ ("%s: line %u: there is a NUL byte; only metadata in text can be read"), path, line);
      return NULL;
    }

  g_autoptr (MsCtfSchema) self = g_new0 (MsCtfSchema, 1);
  Parser parser = { self, path, text->str, "", 1 };

  self->events = ms_array_new (MsCtfEvent);
  self->text = g_string_chunk_new (4096);
  take (&parser);
  while (*parser.token != '\0')
    parse_block (&parser);
  self->magic = require (&parser, &self->packet_header, "magic");
  self->packet_size = require (&parser, &self->packet_context, "packet_size");
  self->content_size = require (&parser, &self->packet_context, "content_size");
  self->discarded = ms_ctf_struct_find (&self->packet_context, "events_discarded", FALSE);
  self->id = require (&parser, &self->event_header, "id");
  self->timestamp = require (&parser, &self->event_header, "timestamp");
  if (parser.error == NULL)
    return g_steal_pointer (&self);
  g_propagate_error (error, parser.error);
  return NULL;
}

void
ms_ctf_schema_free (MsCtfSchema *self)
{
  for (guint i = 0; i < self->events->len; i++)
    g_free (g_array_index (self->events, MsCtfEvent, i).payload.fields);
  g_array_unref (self->events);
  g_free (self->packet_header.fields);
  g_free (self->packet_context.fields);
  g_free (self->event_header.fields);
  ms_id_map_clear (&self->event_of);
  g_string_chunk_free (self->text);
  g_free (self);
}
