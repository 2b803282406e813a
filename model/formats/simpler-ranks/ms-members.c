#include "model/formats/simpler-ranks/ms-members.h"

#include "model/io/ms-decimal.h"

static GHashTable *
read_members (MsJson *json)
{
  GHashTable *self = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  MsText key, value;

  MS_JSON_FOREACH_MEMBER (json, &key)
    {
      g_autofree char *name = g_strdup (key.text);

      if (ms_json_read_raw (json, &value))
        g_hash_table_insert (self, g_steal_pointer (&name), g_strndup (value.text, value.length));
    }
  return self;
}

GHashTable *
ms_members_parse (const char *text)
{
  const char *object = text != NULL ? text : "{}";
  g_autoptr (MsJson) json = ms_json_new_for_text (object, strlen (object));

  return read_members (json);
}

GHashTable *
ms_members_read_file (const char *path, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, NULL, error);
  g_autoptr (GHashTable) self = json != NULL ? read_members (json) : NULL;

  return json != NULL && ms_json_finish (json, error) ? g_steal_pointer (&self) : NULL;
}

gboolean
ms_members_get_int (GHashTable *self, const char *key, gint64 *value)
{
  const char *text = self != NULL ? g_hash_table_lookup (self, key) : NULL;

  return text != NULL && ms_parse_integer (text, strlen (text), (guint64 *) value);
}

char *
ms_members_get_string (GHashTable *self, const char *key)
{
  const char *text = self != NULL ? g_hash_table_lookup (self, key) : NULL;
  g_autoptr (MsJson) json = text != NULL ? ms_json_new_for_text (text, strlen (text)) : NULL;
  MsText value;

  return json != NULL && ms_json_read_string (json, &value)
             ? g_utf8_make_valid (value.text, (gssize) value.length)
             : NULL;
}
