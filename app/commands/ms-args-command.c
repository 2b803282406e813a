#include "app/commands/ms-args-command.h"

#include "model/export/simpler/ms-args-text.h"
#include "model/formats/simpler/ms-simpler.h"

#include <errno.h>

/* After "all", the words are in the order of MsStage and MsRole. */
static const MsOption option_stage = {
  "stage",
  's',
  MS_OPTION_CHOICE,
  "all|before|after",
  "all",
  N_ ("Stage"),
  N_ ("Only the records from before dispatch, or from after completion")
};
static const MsOption option_role = { "role",
                                      'r',
                                      MS_OPTION_CHOICE,
                                      "all|input|output|inout",
                                      "all",
                                      N_ ("Role"),
                                      N_ ("Only the records of exactly this role") };
static const MsOption option_arg = { "arg",
                                     'a',
                                     MS_OPTION_COUNT,
                                     "N",
                                     .title = N_ ("Arg"),
                                     .help = N_ (
                                         "Only the records at this position among their task’s arguments") };
static const MsOption option_index = {
  "index", 'i', MS_OPTION_COUNT, "N",
  .help = N_ ("Only this record, with its contents. simpler does not vouch for tensor bytes from a5 chips")
};
static const MsOption option_limit = {
  "limit", 0,   MS_OPTION_COUNT,
  "N",     "0", .help = N_ ("With --index, put this many values in the table; 0 for all")
};
static const MsOption option_export = {
  "export", 'e', MS_OPTION_FLAG,
  .help = N_ ("Write each record as text, in the directory that -o names, or else in txt")
};
static const MsOption option_folder = { "folder", 0, MS_OPTION_FILE, "DIR", "txt" };

const MsOption *const ms_args_options[] = { &ms_option_args_task, &option_stage, &option_role,   &option_arg,
                                            &option_index,        &option_limit, &option_export, NULL };

MsArgsFilter
ms_args_get_filter (const MsOptions *options)
{
  return (MsArgsFilter){ ms_options_get (options, &ms_option_args_task),
                         ms_options_get_choice (options, &option_stage) - 1,
                         ms_options_get_choice (options, &option_role) - 1,
                         ms_options_get_count (options, &option_arg),
                         ms_options_get_count (options, &option_index) };
}

static gboolean
check_payload (MsRun *run, const MsArgsDump *dump, const GArray *indexes, GError **error)
{
  for (guint i = 0; i < indexes->len; i++)
    if (dump->args[g_array_index (indexes, guint32, i)].state == MS_ARG_MISSING)
      return ms_fail (
          error, MS_ERROR_UNSUITABLE,
          _ ("%s: record %u needs the payload, %s, as an uncompressed regular file beside the manifest"),
          run->path, g_array_index (indexes, guint32, i),
          dump->bin_file != NULL ? dump->bin_file : "bin_file");
  return TRUE;
}

static gboolean
export_records (MsRun *run, const GArray *indexes, const char *folder, MsJob *job, GError **error)
{
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  g_autoptr (GString) path = g_string_new (NULL);

  if (!check_payload (run, dump, indexes, error))
    return FALSE;
  if (g_mkdir_with_parents (folder, 0777) < 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE, "%s: %s", folder, g_strerror (errno));
  for (guint i = 0; i < indexes->len; i++)
    {
      guint32 index = g_array_index (indexes, guint32, i);

      ms_arg_append_file_name (&dump->args[index], g_string_append_c (g_string_assign (path, folder), '/'));

      g_autoptr (MsOutput) out = ms_open_output (run->inputs, path->str, job, error);

      if (out == NULL || !ms_args_write_record (dump, index, out, job, error)
          || !ms_output_commit (out, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
export_filtered (MsExportRequest *request, const char *path, MsJob *job, GError **error)
{
  MsArgsFilter filter = ms_args_get_filter (request->options);
  g_autoptr (GArray) indexes = ms_args_select (request->run, &filter, error);

  return indexes != NULL && export_records (request->run, indexes, path, job, error);
}

const MsExport ms_args_text_export = { .fill_folder = export_filtered };

/* The subject of the report. */
typedef struct
{
  MsRun *run;
  GArray *indexes;
  gboolean is_filtered, shows_contents;
} Selection;

static void
free_selection (gpointer data)
{
  Selection *selection = data;

  ms_run_unref (selection->run);
  g_array_unref (selection->indexes);
  g_free (selection);
}

static gboolean
check_args (MsRun *run, GError **error)
{
  return (run->shapes & MS_SHAPE_TENSORS)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no args_dump.json"), run->path);
}

static MsReport *
report_args (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  const MsArgsDump *dump = ms_args_get (run, job, error);
  MsArgsFilter filter = ms_args_get_filter (options);
  GArray *indexes = dump != NULL ? ms_args_select (run, &filter, error) : NULL;

  if (indexes == NULL)
    return NULL;

  g_autoptr (MsReport) report = ms_report_new (run->name);
  Selection selection = { ms_run_ref (run), indexes,
                          filter.task != NULL || filter.stage >= 0 || filter.role >= 0
                              || filter.arg_index >= 0 || filter.index >= 0,
                          filter.index >= 0 && ms_options_get (options, &option_export) == NULL };

  report->subject = g_memdup2 (&selection, sizeof selection);
  report->free_subject = free_selection;
  ms_report_add_count (report, "total_args", _ ("Records"), dump->n_args);
  ms_report_add_count (report, "selected", _ ("Selected"), indexes->len);
  ms_report_add_table (report, ms_args_table_new (run, indexes, NULL));
  if (filter.index >= 0
      && (!check_payload (run, dump, indexes, error)
          || !ms_args_add_contents (run, (guint32) filter.index,
                                    (guint64) ms_options_get_count (options, &option_limit), report, job,
                                    error)))
    return NULL;
  return g_steal_pointer (&report);
}

static void
write_args (const MsReport *report, MsOutput *out)
{
  const Selection *selection = report->subject;
  const MsArgsDump *dump = ms_args_get (selection->run, NULL, NULL);
  g_autoptr (GError) failure = NULL;

  if (!selection->shows_contents)
    ms_args_write_listing (dump, selection->indexes, selection->is_filtered, out);
  else if (!ms_args_write_record (dump, g_array_index (selection->indexes, guint32, 0), out, NULL, &failure))
    ms_output_fail (out, g_steal_pointer (&failure));
}

static gboolean
save_args (MsRun *run, const MsReport *report, const MsOptions *options, GError **error)
{
  return ms_options_get (options, &option_export) == NULL
         || export_records (run, ((const Selection *) report->subject)->indexes,
                            ms_options_get (options, &option_folder), NULL, error);
}

static const MsCommand args = {
  .name = "args",
  .title = N_ ("Arguments"),
  .summary = N_ ("List the arguments that tasks were given and produced, and print or export them"),
  .flags = MS_COMMAND_HAS_PAGE,
  .search = { &ms_format_simpler_args },
  .newest = &ms_format_simpler_args,
  .options = ms_args_options,
  .implied = MS_OPTION_LIST (&ms_option_args_alone, &ms_option_without_tensors),
  .check = check_args,
  .report = report_args,
  .save = save_args,
  .write_text = write_args,
  .fills_folder = &option_export,
  .folder = &option_folder,
};

const MsCommand *const ms_args_commands[] = { &args, NULL };
