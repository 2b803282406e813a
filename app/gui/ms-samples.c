#include "app/gui/ms-samples.h"

#include "app/gui/ms-page.h"

static gboolean
unpack_file (const char *folder, const char *name, const char *directory, GError **error)
{
  g_autofree char *resource = g_strconcat (folder, name, NULL);
  g_autofree char *path = g_build_filename (directory, name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, error);

  return bytes != NULL
         && g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                                      G_FILE_SET_CONTENTS_CONSISTENT, 0644, error);
}

GFile *
ms_sample_unpack (const char *name, GError **error)
{
  g_autofree char *folder = g_strconcat (MS_RESOURCE_PATH "/samples/", name, "/", NULL);
  g_autofree char *directory = g_build_filename (g_get_user_cache_dir (), "makespan", "samples", name, NULL);
  g_auto (GStrv) files = g_resources_enumerate_children (folder, 0, error);

  if (files == NULL)
    return NULL;
  g_mkdir_with_parents (directory, 0700);
  for (char **file = files; *file != NULL; file++)
    if (!unpack_file (folder, *file, directory, error))
      return NULL;
  return g_file_new_for_path (directory);
}
