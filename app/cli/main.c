/* makespan-cli: arguments in, a report out. It links no GTK, so it runs on the machine with the accelerator.
 */

#include "app/cli/ms-abrupt-end.h"
#include "app/cli/ms-arguments.h"
#include "app/commands/ms-opening.h"
#include "model/analysis/ms-comparison-report.h"
#include "model/core/ms-text.h"
#include "model/formats/cerebras/ms-cerebras.h"

#include <stdio.h>

enum
{
  STATUS_DONE,
  STATUS_REFUSED,
  STATUS_USAGE,
  STATUS_EXCEEDED
};

#define DEFAULT_ROOT "outputs"

/* Messages quote file names and file contents, which must not command the terminal. */
static void
print_message (const char *kind, const char *subject, const char *text)
{
  g_autoptr (GString) line = g_string_new ("makespan-cli: ");

  if (kind != NULL)
    g_string_append_printf (line, "%s: ", kind);
  if (subject != NULL)
    {
      ms_append_printable (line, subject);
      g_string_append (line, ": ");
    }
  ms_append_printable (line, text);
  (void) fprintf (stderr, "%s\n", line->str);
}

static void
print_notices (const GPtrArray *notices, const char *subject)
{
  for (guint i = 0; i < notices->len; i++)
    {
      const MsNotice *notice = notices->pdata[i];

      print_message (notice->kind == MS_NOTICE_WARNING ? _ ("warning") : _ ("note"), subject, notice->text);
    }
}

static GPtrArray *
find_sources (MsArguments *arguments, GError **error)
{
  const MsCommand *command = arguments->command != NULL ? arguments->command : &(const MsCommand){ 0 };
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_source_free);
  MsSearch search = ms_opening_get_search (arguments->options, command->search);

  ms_options_set_flag (arguments->options, &ms_option_command_line, TRUE);
  if (arguments->paths == NULL)
    {
      arguments->paths = g_new0 (char *, 2);
      arguments->paths[0] = ms_discover_newest (DEFAULT_ROOT, command->newest, error);
      if (arguments->paths[0] == NULL)
        return NULL;
      print_message (_ ("note"), _ ("the newest run"), arguments->paths[0]);
    }
  for (char **path = arguments->paths; *path != NULL; path++)
    {
      g_autoptr (GPtrArray) found = ms_discover (*path, search, NULL, error);

      g_autoptr (MsSource) merge =
          found != NULL && arguments->command == NULL ? ms_document_find_merge (*path, found, NULL) : NULL;

      if (merge != NULL)
        {
          g_ptr_array_set_size (found, 0);
          g_ptr_array_add (found, g_steal_pointer (&merge));
        }
      if (found == NULL
          || (!(command->flags & MS_COMMAND_TAKES_ALL) && !ms_sources_check_single (found, *path, error)))
        return NULL;
      if (sources->len == 0 || (command->flags & (MS_COMMAND_TAKES_PATHS | MS_COMMAND_COMPARES)))
        g_ptr_array_extend_and_steal (sources, g_steal_pointer (&found));
      else if (!ms_source_merge (sources->pdata[0], found->pdata[0]))
        {
          ms_fail (error, MS_ERROR_USAGE, _ ("these inputs cannot be merged; give one PATH"));
          return NULL;
        }
    }
  return g_steal_pointer (&sources);
}

/* What the sources have yielded so far. Each run is dropped once it has been reported, unless its tables need
 * it. */
typedef struct
{
  MsArguments *arguments;
  MsReport *report;
  GPtrArray *inputs;
  GError *passed_over; /* why the command did not apply to the last source that it skipped */
} Results;

static MsRun *
load_comparison (const GPtrArray *sources, const MsOptions *options, GError **error)
{
  g_auto (MsRunPair) pair = { { NULL } };

  return ms_run_pair_load (&pair, (const MsSource *const *) sources->pdata, options, NULL, error)
             ? ms_comparison_new (pair.runs[MS_BEFORE], pair.runs[MS_AFTER], options, NULL, error)
             : NULL;
}

/* Takes @loaded, which is NULL if loading failed. */
static gboolean
report_run (Results *results, MsRun *loaded, gboolean is_one_of_many, GError **error)
{
  MsArguments *arguments = results->arguments;
  g_autoptr (MsRun) run = loaded;

  if (run == NULL)
    return FALSE;
  for (guint i = 0; i < run->inputs->len; i++)
    g_ptr_array_add (results->inputs, g_strdup (run->inputs->pdata[i]));
  if (arguments->command == NULL)
    arguments->command = ms_command_choose (run);

  const MsCommand *command = arguments->command;
  gboolean may_skip = is_one_of_many && (command->flags & MS_COMMAND_TAKES_ALL);

  g_clear_error (&results->passed_over);
  if (!ms_command_applies (command, run, may_skip ? &results->passed_over : error))
    {
      if (may_skip)
        print_message (_ ("warning"), _ ("skipped"), results->passed_over->message);
      return may_skip;
    }

  g_autoptr (MsReport) report = command->report (run, arguments->options, NULL, error);

  if (report == NULL || (command->save != NULL && !command->save (run, report, arguments->options, error)))
    return FALSE;

  print_notices (run->notices, is_one_of_many ? run->place : NULL);
  print_notices (report->notices, is_one_of_many ? run->place : NULL);
  for (guint i = 0; results->report != NULL && i < report->sections->len; i++)
    ms_report_add_section (results->report, report->sections_key, ms_report_ref (report->sections->pdata[i]));
  if (results->report == NULL)
    results->report = g_steal_pointer (&report);
  return TRUE;
}

/* A NULL @path is standard output. */
static MsOutput *
open_output (const GPtrArray *inputs, const char *path, GError **error)
{
  MsOutput *out = path != NULL ? ms_open_output (inputs, path, NULL, error) : ms_output_new_for_stdout ();

  if (out != NULL && out->temporary != NULL)
    ms_remove_on_abrupt_end (out->temporary);
  return out;
}

static gboolean
write_report (const Results *results, const char *path, MsReportFormat format, GError **error)
{
  const MsCommand *command = results->arguments->command;
  g_autoptr (MsOutput) out = open_output (results->inputs, path, error);
  g_autoptr (MsOutput) terminal = ms_output_new_for_stdout ();

  if (out == NULL)
    return FALSE;
  if (format == MS_REPORT_TEXT && command->write_headline != NULL)
    command->write_headline (results->report, terminal);
  return ms_output_commit (terminal, error)
         && ms_command_write (command, results->report, format,
                              ms_options_get (results->arguments->options, &ms_option_table), out, error);
}

/* For a command that makes its output from the run, and not from a report. */
static gboolean
write_source (const MsArguments *arguments, const MsSource *source, GError **error)
{
  const char *path = ms_options_get (arguments->options, &ms_option_output);
  g_autoptr (MsRun) run = ms_source_load (source, arguments->options, NULL, error);

  if (run == NULL || !ms_command_applies (arguments->command, run, error))
    return FALSE;

  g_autoptr (MsOutput) out = open_output (run->inputs, path, error);
  g_autoptr (GPtrArray) notices = ms_notices_new ();

  if (out == NULL || !arguments->command->write (run, arguments->options, out, notices, error)
      || !ms_output_commit (out, error))
    return FALSE;
  print_notices (run->notices, NULL);
  print_notices (notices, NULL);
  return TRUE;
}

static gboolean
run_command (MsArguments *arguments, gboolean *is_exceeded, GError **error)
{
  g_autoptr (GPtrArray) sources = find_sources (arguments, error);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (g_free);
  Results results = { .arguments = arguments, .inputs = inputs };
  gboolean ok = sources != NULL;

  if (ok && arguments->command != NULL && arguments->command->write != NULL
      && (arguments->command->report == NULL
          || ms_options_get_choice (arguments->options, &ms_option_format) == MS_REPORT_HTML))
    return write_source (arguments, sources->pdata[0], error);
  if (ok && arguments->command != NULL && (arguments->command->flags & MS_COMMAND_COMPARES))
    ok = report_run (&results, load_comparison (sources, arguments->options, error), FALSE, error);
  else
    for (guint i = 0; ok && i < sources->len; i++)
      ok = report_run (&results, ms_source_load (sources->pdata[i], arguments->options, NULL, error),
                       sources->len > 1, error);

  g_autoptr (MsReport) report = results.report;
  g_autoptr (GError) passed_over = results.passed_over;

  if (ok && report == NULL)
    g_propagate_error (error, g_steal_pointer (&passed_over));
  if (!ok || report == NULL)
    return FALSE;

  const MsItem *exceeded = ms_report_find (report, MS_KEY_EXCEEDED);
  const char *copy = arguments->command->json_copy != NULL
                         ? ms_options_get (arguments->options, arguments->command->json_copy)
                         : NULL;

  *is_exceeded = exceeded != NULL && exceeded->value.type == MS_VALUE_BOOL && exceeded->value.integer;
  return (copy == NULL || write_report (&results, copy, MS_REPORT_JSON, error))
         && write_report (&results, ms_options_get (arguments->options, &ms_option_output),
                          ms_options_get_choice (arguments->options, &ms_option_format), error);
}

int
main (int argc, char **argv)
{
  g_auto (MsArguments) arguments = { 0 };
  g_autoptr (GError) error = NULL;
  gboolean is_exceeded = FALSE;

  g_set_prgname ("makespan-cli");
  ms_init_locale ();
  ms_exit_when_out_of_memory (STATUS_REFUSED);
  if (ms_arguments_parse (&arguments, argv, &error) && run_command (&arguments, &is_exceeded, &error))
    return is_exceeded ? STATUS_EXCEEDED : STATUS_DONE;

  print_message (NULL, NULL, error->message);
  if (!g_error_matches (error, MS_ERROR, MS_ERROR_USAGE))
    return STATUS_REFUSED;
  print_message (NULL, NULL, _ ("--help lists the commands and their options"));
  return STATUS_USAGE;
}
