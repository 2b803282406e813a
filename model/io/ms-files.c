#include "model/io/ms-files.h"

#include "model/core/ms-sort.h"

#include <glib/gstdio.h>

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static GPtrArray *
list_names (const char *directory)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  return names;
}

GPtrArray *
ms_files_list (const char *directory, const char *prefix)
{
  g_autoptr (GPtrArray) names = list_names (directory);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < names->len; i++)
    if (g_str_has_prefix (names->pdata[i], prefix))
      g_ptr_array_add (paths, g_build_filename (directory, names->pdata[i], NULL));
  g_ptr_array_sort (paths, compare_names);
  return paths;
}

GPtrArray *
ms_files_match (const char *directory, const char *pattern)
{
  g_autoptr (GPtrArray) names = list_names (directory);
  g_autoptr (GPatternSpec) glob = g_pattern_spec_new (pattern);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < names->len; i++)
    {
      char *name = names->pdata[i];

      if (g_str_has_suffix (name, ".gz"))
        name[strlen (name) - strlen (".gz")] = '\0';
    }
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];

      if ((i > 0 && strcmp (name, names->pdata[i - 1]) == 0) || !g_pattern_spec_match_string (glob, name))
        continue;

      g_autofree char *plain = g_build_filename (directory, name, NULL);
      g_autofree char *packed = g_strconcat (plain, ".gz", NULL);

      if (g_file_test (plain, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (paths, g_steal_pointer (&plain));
      else if (g_file_test (packed, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add (paths, g_steal_pointer (&packed));
    }
  return paths;
}

char *
ms_files_find (const char *directory, const char *pattern)
{
  g_autoptr (GPtrArray) paths = ms_files_match (directory, pattern);

  return paths->len > 0 ? g_ptr_array_steal_index (paths, paths->len - 1) : NULL;
}

GPtrArray *
ms_files_search (const char *root, MsFileFinder finder, MsJob *job)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) pending = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (pending, g_strdup (root));
  while (pending->len > 0 && ms_job_check (job, NULL))
    {
      g_autofree char *directory = g_ptr_array_steal_index (pending, pending->len - 1);
      g_autoptr (GPtrArray) children = ms_files_list (directory, "");
      char *path = finder (directory);

      if (path != NULL)
        g_ptr_array_add (found, path);
      for (guint i = children->len; i-- > 0;)
        {
          GStatBuf status;

          if (g_lstat (children->pdata[i], &status) == 0 && S_ISDIR (status.st_mode))
            g_ptr_array_add (pending, g_steal_pointer (&children->pdata[i]));
        }
    }
  return found;
}

gint64
ms_files_get_mtime (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0
             ? status.st_mtim.tv_sec * G_GINT64_CONSTANT (1000000000) + status.st_mtim.tv_nsec
             : 0;
}

void
ms_files_sort_newest_first (GPtrArray *paths)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, paths->len + 1);
  g_autofree gpointer *unsorted = g_memdup2 (paths->pdata, paths->len * sizeof (gpointer));

  for (guint i = 0; i < paths->len; i++)
    order[i] = (MsKeyed){ ms_signed_key (ms_files_get_mtime (unsorted[i])), i };
  ms_sort_keyed (order, paths->len);
  for (guint i = 0; i < paths->len; i++)
    paths->pdata[paths->len - 1 - i] = unsorted[order[i].index];
}

gboolean
ms_files_are_same (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

char *
ms_files_get_name (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  return g_filename_display_basename (absolute);
}

void
ms_files_remove_tree (const char *path)
{
  GStatBuf status;
  g_autoptr (GPtrArray) children =
      g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode) ? ms_files_list (path, "") : NULL;

  for (guint i = 0; children != NULL && i < children->len; i++)
    ms_files_remove_tree (children->pdata[i]);
  (void) g_remove (path);
}
