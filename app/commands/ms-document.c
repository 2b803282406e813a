#include "app/commands/ms-document.h"

#include "model/core/ms-parallel.h"
#include "model/formats/args-dump/ms-args-run.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/io/ms-files.h"

void
ms_document_free (MsDocument *self)
{
  for (MsSide side = 0; side < MS_N_SIDES; side++)
    g_clear_pointer (&self->runs[side], ms_run_unref);
  g_free (self);
}

MsSource *
ms_document_find_merge (const char *path, const GPtrArray *sources, MsJob *job)
{
  gboolean has_ranks = FALSE;

  for (guint i = 0; i < sources->len && !has_ranks; i++)
    has_ranks = g_regex_match_simple ("(^|/)rank[0-9]+/d[0-9]+($|/)",
                                      ((const MsSource *) sources->pdata[i])->place, 0, 0);

  g_autoptr (GPtrArray) merges =
      has_ranks ? ms_discover (path, (MsSearch){ &ms_format_simpler_ranks }, job, NULL) : NULL;

  /* One capture in an archive is placed by its whole path, but is no tree. */
  if (merges == NULL || !g_file_test (((const MsSource *) merges->pdata[0])->paths[0], G_FILE_TEST_IS_DIR))
    return NULL;
  return g_ptr_array_steal_index (merges, 0);
}

static gboolean
is_of_device (const MsFormat *format)
{
  return format == &ms_format_simpler_capture || format == &ms_format_simpler_deps
         || format == &ms_format_simpler_args || format == &ms_format_simpler_ranks;
}

/* Returns NULL if @source stands alone. */
static char *
find_run_directory (const MsSource *source)
{
  const char *path = source->paths[0];
  gboolean is_log = source->format == &ms_format_simpler_host && source->paths[1] == NULL;

  if (!is_log && !is_of_device (source->format))
    return NULL;
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_strdup (path);
  if (is_log)
    return ms_host_has_usual_name (path) ? g_path_get_dirname (path) : NULL;
  return source->format == &ms_format_simpler_args ? ms_args_get_run_directory (path)
                                                   : ms_simpler_get_companions_directory (path);
}

/* Returns a source with the name and archive of @like. It takes @paths. */
static MsSource *
derive_source (const MsSource *like, const MsFormat *format, GStrv paths)
{
  MsSource *source = ms_source_copy (like);

  g_strfreev (source->paths);
  source->format = format;
  source->paths = paths;
  return source;
}

/* Logs that were named to place the device by stand for those of the directory. */
static MsSource *
find_host (const MsSource *opened, const char *directory, const MsOptions *options)
{
  g_autoptr (GPtrArray) logs = g_ptr_array_new_with_free_func (g_free);

  if (is_of_device (opened->format) && ms_options_get (options, &ms_option_host_log) != NULL)
    return derive_source (opened, &ms_format_simpler_host, ms_options_get_all (options, &ms_option_host_log));
  ms_host_list_all_logs (directory, logs);
  if (logs->len == 0)
    return NULL;
  g_ptr_array_add (logs, NULL);
  return derive_source (opened, &ms_format_simpler_host, g_strdupv ((GStrv) logs->pdata));
}

static MsSource *
find_device (const MsSource *opened, const char *directory, MsJob *job)
{
  g_autoptr (GPtrArray) sources = ms_discover (directory, (MsSearch){ .stays_near = TRUE }, job, NULL);
  g_autoptr (MsSource) merge = sources != NULL ? ms_document_find_merge (directory, sources, job) : NULL;
  const MsSource *found = merge != NULL                          ? merge
                          : sources != NULL && sources->len == 1 ? sources->pdata[0]
                                                                 : NULL;

  return found != NULL && is_of_device (found->format)
             ? derive_source (opened, found->format, g_strdupv (found->paths))
             : NULL;
}

MsSource *
ms_document_find_side (const MsSource *opened, const MsRun *like, const MsOptions *options, MsJob *job)
{
  g_autofree char *directory = find_run_directory (opened);
  MsSource *found = NULL;

  if (directory != NULL && like->format == &ms_format_simpler_host)
    found = find_host (opened, directory, options);
  else if (directory != NULL && is_of_device (like->format) && !is_of_device (opened->format))
    found = find_device (opened, directory, job);
  return found != NULL ? found : ms_source_copy (opened);
}

typedef struct
{
  MsDocument *document;
  const MsOptions *options;
  MsJob *job;
  MsSource *sources[MS_N_SIDES];
  GError *errors[MS_N_SIDES];
} Loading;

static void
clear_loading (Loading *self)
{
  for (MsSide side = 0; side < MS_N_SIDES; side++)
    {
      g_clear_pointer (&self->sources[side], ms_source_free);
      g_clear_error (&self->errors[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loading, clear_loading)

static void
find_sources (Loading *self, const MsSource *opened)
{
  g_autofree char *directory = find_run_directory (opened);
  MsSide first = self->document->first;

  if (directory != NULL)
    self->sources[MS_SIDE_HOST] = find_host (opened, directory, self->options);
  if (directory != NULL && first == MS_SIDE_HOST)
    self->sources[MS_SIDE_DEVICE] = find_device (opened, directory, self->job);

  /* One log stands for its whole directory. */
  for (MsSide side = 0; side < MS_N_SIDES && first == MS_SIDE_HOST && opened->archive == NULL; side++)
    if (self->sources[side] != NULL)
      {
        g_free (self->sources[side]->name);
        self->sources[side]->name = ms_files_get_name (directory);
      }
  if (self->sources[first] == NULL)
    self->sources[first] = ms_source_copy (opened);
}

static void
load_side (guint side, gpointer data)
{
  Loading *self = data;

  if (self->sources[side] != NULL)
    self->document->runs[side] =
        ms_source_load (self->sources[side], self->options, self->job, &self->errors[side]);
}

/* Neither side's exports may overwrite the other's files. */
static void
join (MsRun *first, MsRun *companion)
{
  guint n_own = first->inputs->len;

  for (guint i = 0; i < companion->inputs->len; i++)
    g_ptr_array_add (first->inputs, g_strdup (companion->inputs->pdata[i]));
  for (guint i = 0; i < n_own; i++)
    g_ptr_array_add (companion->inputs, g_strdup (first->inputs->pdata[i]));
  g_free (companion->name);
  companion->name = g_strdup (first->name);
}

MsDocument *
ms_document_load (const MsSource *source, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsDocument) self = g_new0 (MsDocument, 1);
  g_autoptr (MsOptions) offering = ms_options_copy (options);
  g_auto (Loading) loading = { self, offering, job };
  MsSide first = source->format == &ms_format_simpler_host ? MS_SIDE_HOST : MS_SIDE_DEVICE,
         other = first == MS_SIDE_HOST ? MS_SIDE_DEVICE : MS_SIDE_HOST;

  if (ms_options_get (options, &ms_option_host_view) == NULL)
    ms_options_set_choice (offering, &ms_option_host_view, 0);
  if (ms_options_get (options, &ms_option_rank_choice) == NULL)
    ms_options_set (offering, &ms_option_rank_choice, "", NULL);
  self->first = first;
  find_sources (&loading, source);

  /* By itself, a reader has all the threads. */
  if (loading.sources[other] != NULL)
    ms_parallel_for (MS_N_SIDES, load_side, &loading);
  else
    load_side (first, &loading);
  if (self->runs[first] == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&loading.errors[first]));
      return NULL;
    }
  if (other == MS_SIDE_HOST && self->runs[other] != NULL && ms_host_get (self->runs[other])->n_spans == 0)
    g_clear_pointer (&self->runs[other], ms_run_unref);
  if (self->runs[other] != NULL)
    join (self->runs[first], self->runs[other]);
  else if (loading.errors[other] != NULL)
    ms_warn (self->runs[first]->notices,
             other == MS_SIDE_HOST ? _ ("The host’s log is not shown. %s")
                                   : _ ("The device’s records are not shown. %s"),
             loading.errors[other]->message);
  return ms_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}
