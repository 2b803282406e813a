#include "model/formats/ms-probe.h"

#include "model/io/ms-json.h"

/* No format is told by a key beyond these, or by a longer value. */
#define MAX_KEYS 1024
#define MAX_VALUE 256

GString *
ms_probe_read_head (const char *path, MsInputMode mode, GError **error)
{
  g_autoptr (MsInput) input = ms_input_open (path, mode, NULL, error);
  g_autoptr (GString) head = g_string_sized_new (MS_PROBE_HEAD_SIZE);
  gssize length = input != NULL ? ms_input_read_fully (input, head->str, MS_PROBE_HEAD_SIZE, error) : -1;

  return length >= 0 ? g_string_set_size (g_steal_pointer (&head), (gsize) length) : NULL;
}

static void
read_keys (MsProbe *self, MsProbeTest is_settled, MsJob *job)
{
  g_autoptr (MsJson) json = ms_json_open (self->path, job, &self->json_error);
  MsText key, value;

  if (json == NULL)
    return;
  json->loose = TRUE;
  ms_json_enter_object (json);
  while (ms_json_next_member (json, &key) && g_hash_table_size (self->keys) < MAX_KEYS)
    {
      g_autofree char *name = g_strdup (key.text);

      g_hash_table_replace (self->keys, g_strdup (name), NULL);
      if (!is_settled (self) && ms_json_read_string (json, &value))
        g_hash_table_replace (self->keys, g_strdup (name),
                              g_strndup (value.text, MIN (value.length, MAX_VALUE)));
      if (is_settled (self))
        return;
    }
  if (ms_json_failed (json))
    ms_json_finish (json, &self->json_error);
}

MsProbe *
ms_probe_new (const char *path, MsProbeTest is_settled, MsJob *job, GError **error)
{
  g_autoptr (MsProbe) self = g_new0 (MsProbe, 1);

  self->path = g_strdup (path);
  self->keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->head = ms_probe_read_head (path, MS_INPUT_BINARY, error);
  self->text = self->head != NULL ? ms_probe_read_head (path, MS_INPUT_TEXT, error) : NULL;
  if (self->text == NULL)
    return NULL;
  if (*ms_probe_skip_space (self->text->str) == '{')
    read_keys (self, is_settled, job);
  return ms_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}

void
ms_probe_free (MsProbe *self)
{
  if (self->head != NULL)
    g_string_free (self->head, TRUE);
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
  g_hash_table_unref (self->keys);
  g_clear_error (&self->json_error);
  g_free (self->path);
  g_free (self);
}
