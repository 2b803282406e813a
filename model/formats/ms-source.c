/* Loading what was discovered. */

#include "model/formats/ms-formats-private.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/trace-event/ms-trace-event.h"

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
  if (self->format != other->format || !ms_formats_get_entry (self->format)->merges || self->archive != NULL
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
  run->options = ms_options_copy (options);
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
    ms_archive_rename_error (self->archive, error);
  else if (self->archive != NULL)
    adopt_archive (run, self);
  return run;
}
