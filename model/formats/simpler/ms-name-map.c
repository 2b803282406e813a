#include "model/formats/simpler/ms-name-map.h"

#include "model/io/ms-json.h"

MsNameMap *
ms_name_map_new (void)
{
  MsNameMap *self = g_new0 (MsNameMap, 1);

  self->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
ms_name_map_free (MsNameMap *self)
{
  g_hash_table_unref (self->names);
  g_free (self->orchestrator);
  g_free (self);
}

void
ms_name_map_set (MsNameMap *self, gint32 func, const char *name, gsize length)
{
  if (length > 0)
    g_hash_table_insert (self->names, GINT_TO_POINTER (func), g_utf8_make_valid (name, (gssize) length));
  else
    g_hash_table_remove (self->names, GINT_TO_POINTER (func));
}

gboolean
ms_name_map_has (const MsNameMap *self, gint32 func)
{
  return g_hash_table_contains (self->names, GINT_TO_POINTER (func));
}

void
ms_name_map_append (const MsNameMap *self, gint32 func, GString *out)
{
  const char *name = g_hash_table_lookup (self->names, GINT_TO_POINTER (func));

  if (name != NULL)
    {
      g_string_append (out, name);
      return;
    }
  g_string_append_printf (out, "func_%d_", func);

  /* Letters as in a spreadsheet's columns, since some viewers colour by name and ignore digits. */
  gssize at = (gssize) out->len;

  for (gint64 rest = (gint64) func + 1; rest > 0; rest = (rest - 1) / 26)
    g_string_insert_c (out, at, (char) ('a' + (rest - 1) % 26));
}

static void
read_entry (MsNameMap *self, MsJson *json, const char *key)
{
  gint64 func;
  MsText name;

  if (ms_json_read_string (json, &name) && g_ascii_string_to_signed (key, 10, 0, G_MAXINT32, &func, NULL))
    ms_name_map_set (self, (gint32) func, name.text, name.length);
}

MsNameMap *
ms_name_map_read (const char *path, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, NULL, error);
  g_autoptr (MsNameMap) self = ms_name_map_new ();
  gboolean wrapped = FALSE;
  MsText key, name;

  if (json == NULL)
    return NULL;
  if (!ms_json_enter_object (json))
    ms_json_fail (json, MS_ERROR_MALFORMED, _ ("a name map must be a JSON object"));
  while (ms_json_next_member (json, &key))
    {
      if (ms_text_is (key, "callable_id_to_name"))
        {
          wrapped = TRUE;
          g_hash_table_remove_all (self->names);
          if (ms_json_enter_object (json))
            while (ms_json_next_member (json, &key))
              read_entry (self, json, key.text);
        }
      else if (ms_text_is (key, "orchestrator_name"))
        {
          g_clear_pointer (&self->orchestrator, g_free);
          if (ms_json_read_string (json, &name) && name.length > 0)
            self->orchestrator = g_utf8_make_valid (name.text, (gssize) name.length);
        }
      else if (wrapped)
        ms_json_skip (json);
      else
        read_entry (self, json, key.text);
    }
  return ms_json_finish (json, error) ? g_steal_pointer (&self) : NULL;
}
