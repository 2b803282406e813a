#include "app/commands/ms-opening.h"

#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/io/ms-files.h"

MsOpening *
ms_opening_new (const MsSource *source, const char *path, const MsOptions *options, const MsRunPair *compared)
{
  MsOpening opening = { g_strdup (path), ms_options_copy (options), .compared = ms_run_pair_copy (compared) };

  if (source != NULL)
    {
      opening.sources = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_source_free);
      g_ptr_array_add (opening.sources, ms_source_copy (source));
    }
  return g_memdup2 (&opening, sizeof opening);
}

void
ms_opening_free (MsOpening *self)
{
  g_free (self->path);
  g_clear_error (&self->why_unmerged);
  ms_options_free (self->options);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_pointer (&self->document, ms_document_free);
  ms_run_pair_clear (&self->compared);
  g_free (self);
}

static gint64
get_mtime (gconstpointer source)
{
  return ms_files_get_mtime ((*(MsSource *const *) source)->paths[0]);
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (get_mtime (b), get_mtime (a));
}

/* A choice among the captures of a rank tree gives way to their merge, if that can be made. */
static void
merge_ranks (MsOpening *self, MsJob *job)
{
  g_autoptr (MsSource) merge = ms_document_find_merge (self->path, self->sources, job);

  if (merge != NULL)
    self->document = ms_document_load (merge, self->options, job, &self->why_unmerged);
  if (self->document == NULL)
    return;
  g_ptr_array_set_size (self->sources, 0);
  g_ptr_array_add (self->sources, g_steal_pointer (&merge));
}

static MsDocument *
compare (MsOpening *self, MsJob *job, GError **error)
{
  const MsRun *before = self->compared.runs[MS_BEFORE];
  g_autoptr (MsSource) after =
      before != NULL ? ms_document_find_side (self->sources->pdata[0], before, self->options, job)
                     : ms_source_copy (self->sources->pdata[0]);
  MsDocument document = { { ms_run_pair_compare (&self->compared, after, self->options, job, error) } };

  return document.runs[0] != NULL ? g_memdup2 (&document, sizeof document) : NULL;
}

gboolean
ms_opening_load (MsOpening *self, MsJob *job, GError **error)
{
  gboolean compares = ms_options_get (self->options, &ms_option_baseline) != NULL;

  if (self->sources == NULL)
    {
      self->sources =
          ms_discover (self->path, ms_opening_get_search (self->options, (MsSearch){ 0 }), job, error);
      if (self->sources == NULL)
        return FALSE;
      g_ptr_array_sort (self->sources, compare_ages);
      if (!compares)
        merge_ranks (self, job);
    }
  if (self->sources->len > 1)
    return TRUE;
  if (self->document == NULL)
    self->document = compares ? compare (self, job, error)
                              : ms_document_load (self->sources->pdata[0], self->options, job, error);
  return self->document != NULL;
}

const MsOption *
ms_opening_find_remedy (const GError *error)
{
  return g_error_matches (error, MS_ERROR, MS_ERROR_UNRECOGNISED) ? &ms_option_host_log : NULL;
}

MsSearch
ms_opening_get_search (const MsOptions *options, MsSearch usual)
{
  if (ms_options_get (options, &ms_option_trace_dir) != NULL)
    return (MsSearch){ &ms_format_cerebras };
  if (ms_options_get (options, &ms_option_blob) != NULL)
    return (MsSearch){ &ms_format_npu_raw };
  return ms_ranks_are_selected (options) ? (MsSearch){ &ms_format_simpler_ranks } : usual;
}

void
ms_opening_complete (MsOptions *options, const char *blob)
{
  ms_options_set (options, &ms_option_blob, blob, NULL);
}

static gboolean
may_hold_counters (const char *path)
{
  g_autofree char *inside = ms_npu_find_raw (path);

  return inside != NULL || g_str_has_suffix (path, ".out") || g_str_has_suffix (path, ".bin");
}

/* Each of them opens as the whole directory. */
static gboolean
are_sibling_logs (const char *first, const char *second)
{
  g_autofree char *directory = g_path_get_dirname (first), *other = g_path_get_dirname (second);

  return ms_host_has_usual_name (first) && ms_host_has_usual_name (second) && g_str_equal (directory, other);
}

const char *
ms_opening_pair (const char *first, const char *second, MsOptions *options)
{
  if (are_sibling_logs (first, second))
    return first;

  const char *blob = ms_npu_has_blob_name (first) ? first : second,
             *counters = blob == first ? second : first;

  if (!ms_npu_has_blob_name (blob) || !may_hold_counters (counters))
    return NULL;
  ms_opening_complete (options, blob);
  return counters;
}
