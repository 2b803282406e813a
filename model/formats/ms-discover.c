/* What a path opens as: a file, a directory, an archive or a place in one. */

#include "model/formats/args-dump/ms-args-run.h"
#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/ms-formats-private.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/stacks/ms-folded.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef enum
{
  LOOK_INSIDE,
  LOOK_IN_PARTS, /* below it, if it has the folders of ranks or of retained runs */
  LOOK_BELOW,
} Look;

/* A directory opens as the first of these that finds something. */
static const struct
{
  const MsFormat *format;
  Look look;
} directory_rules[] = {
  { &ms_format_simpler_capture, LOOK_INSIDE }, { &ms_format_simpler_capture, LOOK_IN_PARTS },
  { &ms_format_simpler_deps, LOOK_INSIDE },    { &ms_format_simpler_args, LOOK_INSIDE },
  { &ms_format_npu_report, LOOK_INSIDE },      { &ms_format_npu_raw, LOOK_INSIDE },
  { &ms_format_simpler_host, LOOK_INSIDE },    { &ms_format_folded, LOOK_INSIDE },
  { &ms_format_cerebras, LOOK_INSIDE },        { &ms_format_simpler_capture, LOOK_BELOW },
};

/* Every rank has a folder called d0, so that is named with its rank. */
static char *
name_directory (const char *directory)
{
  g_autofree char *name = ms_files_get_name (directory), *whole = g_canonicalize_filename (directory, NULL),
                  *parent = g_path_get_dirname (whole), *parent_name = ms_files_get_name (parent),
                  *both = g_build_filename (parent_name, name, NULL);

  return g_strdup (g_regex_match_simple ("^rank[0-9]+/d[0-9]+$", both, 0, 0) ? both : name);
}

/* @root is the path that was given, and @path what was found there. */
static void
add_source (GPtrArray *sources, const MsFormat *format, const char *root, const char *path)
{
  MsSource *source = g_new0 (MsSource, 1);
  gboolean is_directory = g_file_test (path, G_FILE_TEST_IS_DIR);
  g_autofree char *directory = is_directory ? g_strdup (path) : g_path_get_dirname (path);
  g_autoptr (GFile) top = g_file_new_for_path (root);
  g_autoptr (GFile) own = g_file_new_for_path (directory);
  g_autofree char *relative = g_file_get_relative_path (top, own);
  g_autofree char *usual =
      ms_formats_get_entry (format)->find != NULL ? ms_formats_get_entry (format)->find (directory) : NULL;
  g_autofree char *root_name = ms_files_get_name (root);

  source->format =
      format == &ms_format_npu_report && ms_npu_has_raw_name (path) ? &ms_format_npu_raw : format;
  source->origin = g_strdup (path);
  source->paths = g_strdupv ((char *[]){ (char *) path, NULL });
  source->place = relative != NULL ? g_filename_display_name (relative) : ms_files_get_name (directory);
  if (relative != NULL)
    source->name = g_build_filename (root_name, source->place, NULL);
  else if (usual != NULL && ms_files_are_same (usual, path))
    source->name = name_directory (directory);
  else
    source->name = g_steal_pointer (&root_name);
  g_ptr_array_add (sources, source);
}

static gboolean
has_parts (const char *directory)
{
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (g_regex_match_simple ("^(rank|swimlane-)[0-9]+$", name, 0, 0))
      return TRUE;
  return FALSE;
}

static void
search_directory (GPtrArray *sources, const char *root, MsSearch search, MsJob *job)
{
  for (gsize i = 0; i < G_N_ELEMENTS (directory_rules) && sources->len == 0; i++)
    {
      const MsFormatEntry *entry = ms_formats_get_entry (directory_rules[i].format);
      Look look = search.everywhere ? LOOK_BELOW : directory_rules[i].look;

      if ((search.format != NULL && search.format != entry->format)
          || (look == LOOK_BELOW && search.stays_near) || (look == LOOK_IN_PARTS && !has_parts (root)))
        continue;
      if (look == LOOK_INSIDE)
        {
          g_autofree char *path = entry->find (root);

          if (path != NULL)
            add_source (sources, entry->format, root, path);
          continue;
        }

      g_autoptr (GPtrArray) paths = ms_files_search (root, entry->find, job);

      for (guint k = 0; k < paths->len; k++)
        add_source (sources, entry->format, root, paths->pdata[k]);
    }
}

static gboolean
probe_file (GPtrArray *sources, const char *path, MsJob *job, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const MsFormat *format = ms_formats_probe (path, job, &failure);

  if (format != NULL)
    add_source (sources, format, path, path);
  return ms_take_first_error (&failure, 1, error);
}

static void
refuse (const char *path, const MsFormat *format, GError **error)
{
  g_autofree char *wanted = ms_formats_describe (format);
  g_autoptr (GDir) dir = format == NULL ? g_dir_open (path, 0, NULL) : NULL;
  GStatBuf status;
  const char *advice = dir != NULL && g_dir_read_name (dir) == NULL ? ms_folded_explain_empty_directory ()
                       : g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0
                           ? _ ("The file is empty.")
                           : NULL;

  if (advice != NULL)
    /* Translators: a path, a list of kinds of file, and sentences of advice. */
    ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("%s: not recognised. Looked for: %s. %s"), path, wanted,
             advice);
  else
    ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("%s: not recognised. Looked for: %s."), path, wanted);
}

static gboolean
leads_to_npu (const char *path, gboolean is_directory)
{
  g_autofree char *directory = is_directory ? g_strdup (path) : g_path_get_dirname (path);
  g_autofree char *found = ms_npu_find (directory), *capture = ms_simpler_find_records (directory);

  return is_directory ? found != NULL && capture == NULL
                      : ms_npu_has_raw_name (path) || (found != NULL && ms_files_are_same (found, path));
}

static GPtrArray *
discover_on_disk (const char *path, MsSearch search, MsJob *job, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_source_free);
  GStatBuf status;

  if (g_stat (path, &status) < 0 || g_access (path, S_ISDIR (status.st_mode) ? R_OK | X_OK : R_OK) < 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", path, g_strerror (code));
      return NULL;
    }
  if (search.or_npu && leads_to_npu (path, S_ISDIR (status.st_mode)))
    {
      g_autofree char *raw = ms_npu_find_raw (path);

      search = (MsSearch){ raw != NULL ? &ms_format_npu_raw : &ms_format_npu_report };
    }
  if (S_ISDIR (status.st_mode) && search.format == &ms_format_simpler_ranks)
    {
      g_autoptr (MsRankTree) tree = ms_rank_tree_scan (path, error);

      if (tree == NULL)
        return NULL;
      add_source (sources, search.format, path, path);
    }
  else if (search.format == &ms_format_cerebras ? !search.is_unasked || ms_cerebras_is_trace (path)
                                                : search.format == NULL && ms_cerebras_is_trace (path))
    add_source (sources, &ms_format_cerebras, path, path);
  else if (S_ISDIR (status.st_mode))
    search_directory (sources, path, search, job);
  else if (search.format != NULL)
    add_source (sources, search.format, path, path);
  else if (ms_npu_has_raw_name (path))
    add_source (sources, &ms_format_npu_raw, path, path);
  else if (!probe_file (sources, path, job, error))
    return NULL;

  if (!ms_job_check (job, error))
    return NULL;
  if (sources->len > 0)
    return g_steal_pointer (&sources);
  refuse (path, search.format, error);
  return NULL;
}

/* Returns the path of the one thing in @directory; NULL if it has more or less, or is a file. */
static char *
get_only_child (const char *directory)
{
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);
  g_autofree char *name = dir != NULL ? g_strdup (g_dir_read_name (dir)) : NULL;

  return name != NULL && g_dir_read_name (dir) == NULL ? g_build_filename (directory, name, NULL) : NULL;
}

/* Folders that only wrap the content are passed through. */
static GPtrArray *
discover_unpacked (const char *path, MsSearch search, MsJob *job, GError **error)
{
  g_autofree char *child = get_only_child (path);

  if (child != NULL && g_file_test (child, G_FILE_TEST_IS_DIR))
    return discover_unpacked (child, search, job, error);

  GPtrArray *sources = discover_on_disk (path, search, job, child == NULL ? error : NULL);

  return sources != NULL || child == NULL ? sources : discover_on_disk (child, search, job, error);
}

/* @is_whole says that the archive stands for this source alone. */
static void
attribute_to_archive (MsSource *source, MsArchive *archive, gboolean is_whole)
{
  g_autofree char *name = ms_files_get_name (archive->path);
  g_autofree char *directory = g_file_test (source->paths[0], G_FILE_TEST_IS_DIR)
                                   ? g_strdup (source->paths[0])
                                   : g_path_get_dirname (source->paths[0]);
  const char *inside = directory + strlen (archive->root);

  source->archive = ms_archive_ref (archive);
  g_free (source->origin);
  source->origin = is_whole ? g_strdup (archive->path) : ms_archive_rename (archive, source->paths[0]);
  if (!is_whole && *inside != '\0')
    {
      g_free (source->place);
      source->place = g_filename_display_name (inside + 1);
    }
  g_free (source->name);
  source->name = g_build_filename (name, !is_whole && *inside != '\0' ? source->place : NULL, NULL);
}

GPtrArray *
ms_discover (const char *path, MsSearch search, MsJob *job, GError **error)
{
  g_autofree char *packed = ms_archive_find (path);

  if (packed == NULL)
    return discover_on_disk (path, search, job, error);

  g_autoptr (MsArchive) archive = ms_archive_unpack (packed, job, error);

  if (archive == NULL)
    return NULL;

  const char *member = path + strlen (packed);
  g_autofree char *unpacked = ms_archive_locate (archive, member);
  GPtrArray *sources = unpacked != NULL ? discover_unpacked (unpacked, search, job, error)
                                        : discover_on_disk (path, search, job, error);

  ms_archive_rename_error (archive, error);
  for (guint i = 0; sources != NULL && i < sources->len; i++)
    attribute_to_archive (sources->pdata[i], archive, sources->len == 1 && *member == '\0');
  return sources;
}

char *
ms_discover_newest (const char *root, const MsFormat *format, GError **error)
{
  g_autoptr (GPtrArray) paths = ms_files_search (root, ms_formats_get_entry (format)->find, NULL);

  ms_files_sort_newest_first (paths);
  if (paths->len > 0)
    return g_ptr_array_steal_index (paths, 0);
  ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("no PATH was given, and nothing below %s is %s"), root,
           _ (ms_formats_get_entry (format)->description));
  return NULL;
}
