/* The args of events, which stay as text until they are asked for. */

#include "model/formats/trace-event/ms-trace-private.h"
#include "model/io/ms-json-writer.h"

/* Beyond these, a value is shown as its JSON text, and the rest is left out. */
#define MAX_FLATTENED_DEPTH 8
#define MAX_FIELDS 200
#define MAX_SHOWN_LENGTH 4096

/* Arrays no longer than this, such as shapes, read best whole. */
#define MAX_WHOLE_ARRAY 80

static MsJson *
scan (MsText text)
{
  MsJson *json = ms_json_new_for_text (text.text, text.length);

  json->loose = TRUE;
  return json;
}

/* Appends the comma that a new element or member needs. */
static GString *
separate (GString *out)
{
  char last = out->str[out->len - 1];

  return last == '{' || last == '[' ? out : g_string_append_c (out, ',');
}

static void
append_key (GString *out, MsText key)
{
  ms_json_append_text (separate (out), key);
  g_string_append_c (out, ':');
}

static void
copy_scalar (MsJson *json, GString *out)
{
  MsJsonType type = ms_json_peek (json);
  MsText text;

  if (!(type == MS_JSON_STRING ? ms_json_read_string (json, &text) : ms_json_read_raw (json, &text)))
    g_string_append (out, "null");
  /* NaN and Infinity are not JSON, so they become strings. */
  else if (type == MS_JSON_STRING
           || (type == MS_JSON_NUMBER && !g_ascii_isdigit (text.text[text.length - 1])))
    ms_json_append_text (out, text);
  else
    g_string_append_len (out, text.text, (gssize) text.length);
}

/* Appends the next value as strict JSON. */
static void
copy_value (MsJson *json, GString *out)
{
  g_autoptr (GString) closings = g_string_new (NULL);
  MsText key;

  do
    {
      MsJsonType type = ms_json_peek (json);

      if (type == MS_JSON_OBJECT ? ms_json_enter_object (json)
                                 : type == MS_JSON_ARRAY && ms_json_enter_array (json))
        {
          g_string_append_c (out, type == MS_JSON_OBJECT ? '{' : '[');
          g_string_append_c (closings, type == MS_JSON_OBJECT ? '}' : ']');
        }
      else
        copy_scalar (json, out);
      for (; closings->len > 0; g_string_truncate (closings, closings->len - 1))
        {
          char closing = closings->str[closings->len - 1];

          if (closing == '}' && ms_json_next_member (json, &key))
            {
              append_key (out, key);
              break;
            }
          if (closing == ']' && ms_json_next_element (json))
            {
              separate (out);
              break;
            }
          g_string_append_c (out, closing);
        }
    }
  while (closings->len > 0);
}

/* Appends the members of an object, but for those whose keys are @hidden, which may be NULL. */
static void
copy_members (MsText object, const MsStringPool *hidden, GString *out)
{
  g_autoptr (MsJson) json = scan (object);
  MsText key;

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (hidden != NULL && ms_string_pool_find (hidden, key.text) != MS_NONE)
      ms_json_skip (json);
    else
      {
        append_key (out, key);
        copy_value (json, out);
      }
}

gboolean
ms_trace_append_args (const MsTrace *self, guint32 item, GString *out)
{
  guint32 end_args = ms_id_map_lookup (&self->end_args, item);
  MsText first = ms_trace_get_args_text (self, self->items[item].args);
  MsText last = end_args != MS_NONE ? ms_trace_get_args_text (self, end_args) : first;

  if (last.length == 0)
    return FALSE;

  g_autoptr (MsJson) json = scan (last);

  if (end_args == MS_NONE || first.length == 0 || *first.text != '{' || *last.text != '{')
    {
      copy_value (json, out);
      return TRUE;
    }

  g_autoptr (MsStringPool) replaced = ms_string_pool_new ();
  MsText key;

  MS_JSON_FOREACH_MEMBER (json, &key)
    {
      ms_string_pool_intern_bytes (replaced, key.text, key.length);
      ms_json_skip (json);
    }
  copy_members (first, replaced, g_string_append_c (out, '{'));
  copy_members (last, NULL, out);
  g_string_append_c (out, '}');
  return TRUE;
}

void
ms_trace_append_label (MsRun *run, MsRef ref, GString *out)
{
  const MsTrace *self = run->records;

  if (ref.kind != MS_REF_SLICE || ref.index >= self->n_items)
    return;

  MsText args = ms_trace_get_args_text (self, self->items[ref.index].args), key, detail;

  g_string_append (out, ms_string_pool_get (run->names, self->items[ref.index].name));
  if (g_strstr_len (args.text, (gssize) MIN (args.length, MAX_SHOWN_LENGTH), "\"detail\"") == NULL)
    return;

  /* clang names a slice by its kind of work, and says here what that was done to. */
  g_autoptr (MsJson) json = scan (args);

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (!ms_text_is (key, "detail"))
      ms_json_skip (json);
    else if (ms_json_read_string (json, &detail) && detail.length > 0)
      {
        g_autofree char *valid =
            g_utf8_make_valid (detail.text, (gssize) MIN (detail.length, MAX_SHOWN_LENGTH));

        g_string_append (g_string_append_c (out, ' '), valid);
      }
}

typedef struct
{
  MsReport *report;
  GString *path;
  guint n_values;
} Flattening;

static void
add_field (Flattening *self, MsText value)
{
  if (self->n_values++ >= MAX_FIELDS)
    return;

  g_autoptr (GString) text = g_string_new_len (value.text, (gssize) MIN (value.length, MAX_SHOWN_LENGTH));
  g_autofree char *title = g_utf8_make_valid (self->path->str, (gssize) self->path->len);

  if (value.length > MAX_SHOWN_LENGTH)
    g_string_append (text, "…");
  ms_report_add (self->report, NULL, *title != '\0' ? title : _ ("Value"), MS_UNIT_TEXT, ms_text (text->str));
}

/* Recurses no deeper than MAX_FLATTENED_DEPTH. */
static void
flatten (Flattening *self, MsText value, guint depth)
{
  gboolean opens =
      depth < MAX_FLATTENED_DEPTH
      && (*value.text == '{' ? value.length > 2 : *value.text == '[' && value.length > MAX_WHOLE_ARRAY);

  if (!opens && *value.text != '"')
    {
      add_field (self, value);
      return;
    }

  g_autoptr (MsJson) json = scan (value);
  gsize length = self->path->len;
  guint index = 0;
  MsText key, inner;

  if (*value.text == '"' && ms_json_read_string (json, &inner))
    add_field (self, inner);
  else if (*value.text == '{')
    MS_JSON_FOREACH_MEMBER (json, &key)
      {
        g_string_append_printf (g_string_truncate (self->path, length), "%s" MS_TRACE_TITLE,
                                length > 0 ? "." : "", key.text);
        if (ms_json_read_raw (json, &inner))
          flatten (self, inner, depth + 1);
      }
  else
    MS_JSON_FOREACH_ELEMENT (json)
      {
        g_string_append_printf (g_string_truncate (self->path, length), "[%u]", index++);
        if (ms_json_read_raw (json, &inner))
          flatten (self, inner, depth + 1);
      }
}

void
ms_trace_add_flattened (MsReport *report, const GString *json)
{
  g_autoptr (GString) path = g_string_new (NULL);
  Flattening flattening = { report, path, 0 };

  flatten (&flattening, (MsText){ json->str, json->len }, 0);
  if (flattening.n_values > MAX_FIELDS)
    ms_report_add_count (report, NULL, _ ("Values not shown"), flattening.n_values - MAX_FIELDS);
}
