#include "model/formats/ms-formats.h"

#include "model/formats/args-dump/ms-args-run.h"
#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/ms-probe.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/perfetto/ms-perfetto.h"
#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/stacks/ms-folded.h"
#include "model/formats/stacks/ms-speedscope.h"
#include "model/formats/trace-event/ms-trace-event.h"
#include "model/io/ms-files.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean
is_deps (const MsProbe *probe)
{
  return ms_probe_has (probe, "edges");
}

static gboolean
is_capture (const MsProbe *probe)
{
  return ms_probe_has (probe, "aicore_tasks") || ms_probe_has (probe, "chip_swimlane_level")
         || ms_probe_has (probe, "l2_swimlane_level") || ms_probe_has (probe, "l2_perf_level")
         || (ms_probe_has (probe, "version") && ms_probe_has (probe, "tasks"));
}

static gboolean
is_args_dump (const MsProbe *probe)
{
  return ms_probe_has (probe, "bin_format")
         || (ms_probe_has (probe, "bin_file")
             && (ms_probe_has (probe, "args") || ms_probe_has (probe, "tensors")));
}

static gboolean
is_speedscope (const MsProbe *probe)
{
  const char *schema = g_hash_table_lookup (probe->keys, "$schema");

  return (schema != NULL && strstr (schema, "speedscope") != NULL)
         || (ms_probe_has (probe, "shared") && ms_probe_has (probe, "profiles"));
}

static gboolean
is_chrome_json (const MsProbe *probe)
{
  const char *first = ms_probe_skip_space (probe->text->str);

  return ms_probe_has (probe, "traceEvents")
         || (*first == '['
             && (*ms_probe_skip_space (first + 1) == '{' || *ms_probe_skip_space (first + 1) == ']'));
}

static gboolean
is_npu_report (const MsProbe *probe)
{
  const char *first = ms_probe_skip_space (probe->text->str);

  return ((*first != '{' && *first != '[') || is_chrome_json (probe)) && ms_npu_may_begin_report (first);
}

static gboolean
is_perfetto (const MsProbe *probe)
{
  return ms_perfetto_recognise ((const guint8 *) probe->head->str, probe->head->len,
                                probe->head->len < MS_PROBE_HEAD_SIZE);
}

static gboolean
is_host_log (const MsProbe *probe)
{
  /* The search reads the whole file, which would add a quarter to the time to open large stacks. */
  return !ms_folded_is_certain (probe->path) && ms_host_recognise (probe->path);
}

static gboolean
is_folded (const MsProbe *probe)
{
  return ms_folded_recognise (probe->path);
}

static gboolean
is_cerebras (const MsProbe *probe)
{
  return ms_cerebras_is_trace (probe->path);
}

/* Whether the keys so far settle the format, so that the rest of a large file need not be read to find
 * others. */
static gboolean
is_settled (const MsProbe *probe)
{
  static const char *const decisive_keys[] = {
    "edges", "aicore_tasks", "chip_swimlane_level", "l2_swimlane_level", "l2_perf_level", "traceEvents"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (decisive_keys); i++)
    if (ms_probe_has (probe, decisive_keys[i]))
      return TRUE;
  return is_args_dump (probe) || is_speedscope (probe);
}

typedef struct
{
  const MsFormat *format;
  const char *description; /* of its files, untranslated */
  MsProbeTest claims;
  MsFileFinder find; /* its file in a directory; NULL if it has no usual name */
  gboolean merges;   /* it loads several files, or a directory of them, as one run */
} Entry;

/* A file is of the first format that claims it. */
static const Entry formats[] = {
  { &ms_format_cerebras, N_ ("a Cerebras simulator run (simfab_traces)"), is_cerebras, ms_cerebras_find,
    FALSE },
  { &ms_format_simpler_deps, N_ ("a simpler dependency graph (deps.json)"), is_deps, ms_simpler_find_deps,
    FALSE },
  { &ms_format_simpler_capture, N_ ("a simpler capture (chip_swimlane_records.json)"), is_capture,
    ms_simpler_find_records, FALSE },
  { &ms_format_simpler_args, N_ ("a simpler args dump (args_dump.json)"), is_args_dump, ms_args_dump_find,
    FALSE },
  { &ms_format_speedscope, N_ ("a speedscope profile"), is_speedscope, NULL, FALSE },
  { &ms_format_npu_report, N_ ("an Intel NPU profile (profiling.json)"), is_npu_report, ms_npu_find, FALSE },
  { &ms_format_npu_raw, N_ ("raw Intel NPU counters (profiling.out)"), NULL, ms_npu_find_raw, FALSE },
  { &ms_format_chrome_json, N_ ("Trace Event JSON"), is_chrome_json, NULL, FALSE },
  { &ms_format_perfetto, N_ ("a Perfetto trace"), is_perfetto, NULL, FALSE },
  { &ms_format_simpler_host, N_ ("a simpler host log (host.*.log)"), is_host_log, ms_host_find, TRUE },
  { &ms_format_simpler_ranks, N_ ("simpler’s rank folders"), NULL, NULL, FALSE },
  { &ms_format_folded, N_ ("folded stacks (*.folded, *.collapsed)"), is_folded, ms_folded_find, TRUE },
};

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

static const Entry *
get_entry (const MsFormat *format)
{
  const Entry *entry = formats;

  while (entry->format != format)
    entry++;
  return entry;
}

MsSource *
ms_source_copy (const MsSource *self)
{
  MsSource copy = { self->format,
                    g_strdupv (self->paths),
                    g_strdup (self->name),
                    g_strdup (self->place),
                    self->archive != NULL ? ms_archive_ref (self->archive) : NULL,
                    g_strdup (self->origin) };

  return g_memdup2 (&copy, sizeof copy);
}

void
ms_source_free (MsSource *self)
{
  g_clear_pointer (&self->archive, ms_archive_unref);
  g_free (self->origin);
  g_strfreev (self->paths);
  g_free (self->name);
  g_free (self->place);
  g_free (self);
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
  g_autofree char *usual = get_entry (format)->find != NULL ? get_entry (format)->find (directory) : NULL;
  g_autofree char *root_name = ms_files_get_name (root);

  source->format =
      format == &ms_format_npu_report && ms_npu_has_raw_name (path) ? &ms_format_npu_raw : format;
  source->origin = g_strdup (path);
  source->paths = g_strdupv ((char *[]){ (char *) path, NULL });
  source->place = relative != NULL ? g_filename_display_name (relative) : ms_files_get_name (directory);
  if (relative != NULL)
    source->name = g_build_filename (root_name, source->place, NULL);
  else
    source->name = g_strdup (usual != NULL && ms_files_are_same (usual, path) ? source->place : root_name);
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
      const Entry *entry = get_entry (directory_rules[i].format);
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
  g_autoptr (MsProbe) probe = ms_probe_new (path, is_settled, job, error);

  if (probe == NULL)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (formats) && sources->len == 0; i++)
    if (formats[i].claims != NULL && formats[i].claims (probe))
      add_source (sources, formats[i].format, path, path);
  if (sources->len > 0 || probe->json_error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&probe->json_error));
  return FALSE;
}

static void
refuse (const char *path, const MsFormat *format, GError **error)
{
  g_autoptr (GString) wanted = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (format == NULL || format == formats[i].format)
      g_string_append_printf (wanted, "%s%s", wanted->len > 0 ? "; " : "", _ (formats[i].description));

  g_autoptr (GDir) dir = format == NULL ? g_dir_open (path, 0, NULL) : NULL;
  GStatBuf status;
  const char *advice = dir != NULL && g_dir_read_name (dir) == NULL ? ms_folded_explain_empty_directory ()
                       : g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0
                           ? _ ("The file is empty.")
                           : NULL;

  if (advice != NULL)
    /* Translators: a path, a list of kinds of file, and sentences of advice. */
    ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("%s: not recognised. Looked for: %s. %s"), path, wanted->str,
             advice);
  else
    ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("%s: not recognised. Looked for: %s."), path, wanted->str);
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
  else if (search.format == &ms_format_cerebras || (search.format == NULL && ms_cerebras_is_trace (path)))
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

static void
rename_error (const MsArchive *archive, GError **error)
{
  if (archive == NULL || error == NULL || *error == NULL)
    return;

  g_autofree char *message = (*error)->message;

  (*error)->message = ms_archive_rename (archive, message);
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

  rename_error (archive, error);
  for (guint i = 0; sources != NULL && i < sources->len; i++)
    attribute_to_archive (sources->pdata[i], archive, sources->len == 1 && *member == '\0');
  return sources;
}

char *
ms_discover_newest (const char *root, const MsFormat *format, GError **error)
{
  g_autoptr (GPtrArray) paths = ms_files_search (root, get_entry (format)->find, NULL);

  ms_files_sort_newest_first (paths);
  if (paths->len > 0)
    return g_ptr_array_steal_index (paths, 0);
  ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("no PATH was given, and nothing below %s is %s"), root,
           _ (get_entry (format)->description));
  return NULL;
}

gboolean
ms_sources_check_single (const GPtrArray *sources, const char *path, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < sources->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", ((const MsSource *) sources->pdata[i])->place);
  return sources->len == 1
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it holds several runs; name one of: %s"), path,
                     list->str);
}

gboolean
ms_source_merge (MsSource *self, const MsSource *other)
{
  if (self->format != other->format || !get_entry (self->format)->merges || self->archive != NULL
      || other->archive != NULL)
    return FALSE;

  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  g_strv_builder_addv (paths, (const char **) self->paths);
  g_strv_builder_addv (paths, (const char **) other->paths);
  g_strfreev (self->paths);
  self->paths = g_strv_builder_end (paths);
  return TRUE;
}

static void
rename_paths (MsChoice *choice, const MsArchive *archive)
{
  for (guint i = 0; choice->option == NULL && i < choice->values->len; i++)
    {
      g_autofree char *path = choice->values->pdata[i];

      choice->values->pdata[i] = ms_archive_rename (archive, path);
    }
}

/* From here on the run speaks of the archive, and never of the temporary folder. */
static void
adopt_archive (MsRun *run, const MsSource *source)
{
  MsArchive *archive = source->archive;
  g_autoptr (GPtrArray) notices = run->notices;

  run->archive = ms_archive_ref (archive);
  run->release_archive = (GDestroyNotify) ms_archive_unref;
  g_ptr_array_add (run->inputs, g_strdup (archive->path));
  g_free (run->path);
  run->path = g_strdup (source->origin);
  run->notices = ms_notices_new ();
  for (guint i = 0; i < notices->len; i++)
    {
      const MsNotice *notice = notices->pdata[i];
      g_autofree char *text = ms_archive_rename (archive, notice->text);

      ms_notices_add (run->notices, notice->kind, "%s", text);
    }
  for (guint i = 0; i < run->choices->len; i++)
    rename_paths (run->choices->pdata[i], archive);
  if (archive->n_left_out > 0)
    ms_warn (run->notices,
             ngettext (
                 "%u member of the archive was left out: it is not a regular file, or its name is not usable",
                 "%u members of the archive were left out: they are not regular files, or their names are "
                 "not usable",
                 archive->n_left_out),
             archive->n_left_out);
}

static MsRun *
load_as (const MsSource *self, const MsFormat *format, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsRun) run = ms_run_new (format, self->paths[0]);

  run->name = g_strdup (self->name);
  run->place = g_strdup (self->place);
  for (char **path = self->paths; *path != NULL; path++)
    g_ptr_array_add (run->inputs, g_strdup (*path));
  return format->load (run, (const char *const *) self->paths, options, job, error) ? g_steal_pointer (&run)
                                                                                    : NULL;
}

/* An NPU report is a general trace too. The start of a file nearly always tells which it is, and where it
 * misleads the file is read again. */
static MsRun *
load_trace (const MsSource *self, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsRun) trace = NULL;
  g_autoptr (GError) failure = NULL;

  if (self->format == &ms_format_chrome_json)
    {
      trace = load_as (self, self->format, options, job, error);
      if (trace == NULL || !ms_npu_may_be_report (trace))
        return g_steal_pointer (&trace);
    }

  MsRun *report = load_as (self, &ms_format_npu_report, options, job, &failure);

  if (g_error_matches (failure, MS_ERROR, MS_ERROR_UNRECOGNISED))
    return trace != NULL ? g_steal_pointer (&trace)
                         : load_as (self, &ms_format_chrome_json, options, job, error);
  if (report == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return report;
}

MsRun *
ms_source_load (const MsSource *self, const MsOptions *options, MsJob *job, GError **error)
{
  MsRun *run = self->format == &ms_format_chrome_json || self->format == &ms_format_npu_report
                   ? load_trace (self, options, job, error)
                   : load_as (self, self->format, options, job, error);

  if (run == NULL)
    rename_error (self->archive, error);
  else if (self->archive != NULL)
    adopt_archive (run, self);
  return run;
}
