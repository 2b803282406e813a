/* What a task's name and args say. */

#include "model/core/ms-text.h"
#include "model/formats/npu/ms-npu-private.h"
#include "model/io/ms-decimal.h"
#include "model/io/ms-json-writer.h"

#define MAX_DIGITS 9

/* Returns the last @wanted in @text, or NULL. */
static const char *
find_last (MsText text, char wanted)
{
  const char *last = NULL, *end = text.text + text.length;

  for (const char *at = text.text; (at = memchr (at, wanted, (gsize) (end - at))) != NULL; at++)
    last = at;
  return last;
}

/* Takes the last token off @text, with the slash before it. */
static MsText
pop_token (MsText *text)
{
  gsize start = text->length;

  while (start > 0 && text->text[start - 1] != '/')
    start--;

  MsText token = { text->text + start, text->length - start };

  text->length = start - (start > 0);
  return token;
}

/* Returns the N of a token that is @prefix and N, or MS_NONE. */
static guint32
get_number (MsText token, const char *prefix)
{
  gsize length = strlen (prefix);
  guint64 number;

  return token.length > length && token.length <= length + MAX_DIGITS
                 && memcmp (token.text, prefix, length) == 0 && g_ascii_isdigit (token.text[length])
                 && ms_parse_integer (token.text + length, token.length - length, &number)
             ? (guint32) number
             : MS_NONE;
}

MsText
ms_npu_name_get_layer (MsText name)
{
  const char *mark = find_last (name, '?');

  if (mark != NULL)
    return (MsText){ name.text, (gsize) (mark - name.text) };
  for (MsText rest = name;; name = rest)
    {
      MsText token = pop_token (&rest);

      if (rest.length == 0
          || (get_number (token, "cluster_") == MS_NONE && get_number (token, "tile_") == MS_NONE
              && get_number (token, "variant_") == MS_NONE))
        return name;
    }
}

MsText
ms_npu_name_get_trail (const char *name)
{
  gsize length = strlen (name), layer = ms_npu_name_get_layer ((MsText){ name, length }).length;

  layer += layer < length;
  return (MsText){ name + layer, length - layer };
}

MsText
ms_npu_name_get_type (const char *name)
{
  for (MsText trail = ms_npu_name_get_trail (name); trail.length > 0;)
    {
      MsText token = pop_token (&trail);

      if (token.length > 2 && memcmp (token.text, "t_", 2) == 0
          && memchr (token.text + 2, '_', token.length - 2) == NULL)
        return (MsText){ token.text + 2, token.length - 2 };
    }
  return (MsText){ "", 0 };
}

guint32
ms_npu_name_get_cluster (const char *name)
{
  guint32 cluster = MS_NONE;

  for (MsText trail = ms_npu_name_get_trail (name); trail.length > 0 && cluster == MS_NONE;)
    cluster = get_number (pop_token (&trail), "cluster_");
  return cluster;
}

guint32
ms_npu_name_get_variant (const char *name)
{
  const char *slash = strrchr (name, '/');

  return slash != NULL ? get_number ((MsText){ slash + 1, strlen (slash + 1) }, "variant_") : MS_NONE;
}

void
ms_npu_visit_members (MsJson *json, MsText text, MsNpuArgVisitor visit, gpointer data)
{
  MsText key, value;

  ms_json_set_text (json, text.text, text.length);
  json->loose = TRUE;
  MS_JSON_FOREACH_MEMBER (json, &key)
    {
      g_autofree char *bare = g_strndup (key.text, key.length - g_str_has_suffix (key.text, ":"));

      if (ms_json_peek (json) == MS_JSON_STRING ? ms_json_read_string (json, &value)
                                                : ms_json_read_raw (json, &value))
        visit (bare, value, data);
    }
}

void
ms_npu_visit_args (const MsNpuTask *task, MsNpuArgVisitor visit, gpointer data)
{
  const char *args = task->name + strlen (task->name) + 1;

  if (*args == '\0')
    return;

  g_autoptr (MsJson) json = ms_json_new_for_text ("", 0);

  ms_npu_visit_members (json, (MsText){ args, strlen (args) }, visit, data);
}

static void
append_member (const char *key, MsText value, gpointer data)
{
  GString *object = data;

  if (object->len > 0 && object->str[object->len - 1] != '{')
    g_string_append_c (object, ',');
  ms_json_append_string (object, key);
  ms_json_append_text (g_string_append_c (object, ':'), value);
}

void
ms_npu_append_arg (GString *object, const char *key, const char *value)
{
  append_member (key, (MsText){ value, strlen (value) }, object);
}

gboolean
ms_npu_append_args (const MsNpuTask *task, GString *out)
{
  gsize before = out->len;

  ms_npu_visit_args (task, append_member, g_string_append_c (out, '{'));
  if (out->len == before + 1)
    g_string_truncate (out, before);
  else
    g_string_append_c (out, '}');
  return out->len > before;
}

typedef struct
{
  const char *key;
  MsValue value;
} Count;

static void
take_count (const char *key, MsText value, gpointer data)
{
  Count *count = data;
  guint64 number;

  if (strcmp (key, count->key) == 0 && ms_parse_integer (value.text, value.length, &number))
    count->value = ms_int ((gint64) number);
}

MsValue
ms_npu_get_count_arg (const MsNpuTask *task, const char *key)
{
  Count count = { key, ms_null () };

  ms_npu_visit_args (task, take_count, &count);
  return count.value;
}

void
ms_npu_append_duration (GString *out, gint64 ns)
{
  const gint64 parts[] = { ns / 1000000, ns / 1000 % 1000, ns % 1000 };
  static const char *const units[] = { "ms ", "us ", "ns" };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != 0 || i + 1 == G_N_ELEMENTS (parts))
      {
        ms_append_int (out, parts[i]);
        g_string_append (out, units[i]);
      }
}
