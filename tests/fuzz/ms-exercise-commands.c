/* The tables of reports and exports, with each option in turn. */

#include "tests/fuzz/ms-exercise.h"

#include "app/commands/ms-export-command.h"
#include "app/commands/ms-export.h"
#include "model/formats/stacks/ms-folded.h"
#include "model/io/ms-json.h"

/* Picture files take far longer than all else, and the painters are exercised by themselves. */
#define PICTURE_RARITY 200

static void
check_text (const GString *text, gboolean is_json)
{
  g_autoptr (MsJson) json = is_json ? ms_json_new_for_text (text->str, text->len) : NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (g_utf8_validate_len (text->str, text->len, NULL));
  if (json == NULL)
    return;
  ms_json_skip (json);
  ms_json_finish (json, &error);
  g_assert_no_error (error);
}

void
ms_exercise_report (const MsReport *report, const MsCommand *command)
{
  for (MsReportFormat format = 0; format <= MS_REPORT_HTML; format++)
    if (ms_exercise_takes (command != NULL ? 6 : 24))
      {
        g_autoptr (MsOutput) out = ms_output_new_for_memory ();
        g_autoptr (GError) error = NULL;

        if (format == MS_REPORT_TEXT && command != NULL && command->write_headline != NULL)
          command->write_headline (report, out);
        if (ms_exercise_check (ms_command_write (command != NULL ? command : &(MsCommand){ 0 }, report,
                                                 format, NULL, out, &error),
                               &error))
          check_text (out->text, format == MS_REPORT_JSON);
      }
  if (ms_exercise_takes (32))
    ms_exercise_report_painters (report);
}

static char *
get_label (MsRun *run, MsRef ref)
{
  GString *label = g_string_new (NULL);

  ms_run_append_label (run, ref, label);
  return g_string_free (label, FALSE);
}

/* Returns values that suit @run, with | between; NULL for an option that names a file, runs a program, or
 * that the reader must also be given. */
static char *
list_values (MsRun *run, const MsOption *option)
{
  const MsSchedule *schedule = run->n_schedules > 0 ? ms_run_get_schedule (run, run->n_schedules - 1) : NULL;

  if (option->type == MS_OPTION_FILE || option->type == MS_OPTION_FILE_NAME || option == &ms_option_engine
      || option == &ms_option_flame_chart)
    return NULL;
  if (option->type == MS_OPTION_CHOICE)
    return g_strdup (option->placeholder);
  if (option->type <= MS_OPTION_COUNTS)
    return g_strdup (option->type == MS_OPTION_FLAG ? "set" : "0|1|4294967297");
  if (schedule == NULL || schedule->n_tasks == 0)
    return g_strdup ("*|1|20:110");

  g_autofree char *first = get_label (run, schedule->tasks[0].ref);
  g_autofree char *later = get_label (run, schedule->tasks[schedule->n_tasks / 2].ref);
  const char *name = ms_string_pool_get (run->names, schedule->tasks[0].name);

  return g_strdup_printf ("%s|%s|%s:%s|%s=0.5|%s=1000", first, later, first, later, name, name);
}

typedef void (*Step) (MsRun *run, gconstpointer data, const MsOptions *options);

/* Takes @step once for each value of each of the @varied options, which may be NULL. */
static void
vary (MsRun *run,
      const MsOption *const *varied,
      const MsOptions *base,
      guint rarity,
      Step step,
      gconstpointer data)
{
  for (; varied != NULL && *varied != NULL; varied++)
    {
      g_autofree char *list = ms_exercise_takes (rarity) ? list_values (run, *varied) : NULL;
      g_auto (GStrv) values = g_strsplit (list != NULL ? list : "", "|", -1);

      for (char **value = values; *value != NULL; value++)
        {
          g_autoptr (MsOptions) options = ms_options_copy (base);

          if (ms_exercise_takes (2) && ms_options_set (options, *varied, *value, NULL))
            step (run, data, options);
        }
    }
}

static void
report (MsRun *run, gconstpointer data, const MsOptions *options)
{
  const MsCommand *command = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (MsReport) answer = command->report (run, options, NULL, &error);

  if (ms_exercise_check (answer != NULL, &error))
    ms_exercise_report (answer, command);
}

/* LeakSanitizer's, where it is linked. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
 */
void __lsan_disable (void) __attribute__ ((weak));
void __lsan_enable (void) __attribute__ ((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* cairo 1.16 leaks as it finishes a PDF with some scripts. The other pictures run the same code of ours. */
static gboolean
write_export (const MsExport *kind, MsExportRequest *request, MsOutput *out, GError **error)
{
  gboolean may_leak = __lsan_disable != NULL && g_str_equal (kind->format, "pdf");

  if (may_leak)
    __lsan_disable ();

  gboolean ok = ms_export_write (kind, request, out, NULL, error);

  if (may_leak)
    __lsan_enable ();
  return ok;
}

static void export(MsRun *run, gconstpointer data, const MsOptions *options)
{
  const MsExport *kind = data;
  g_autoptr (MsExportRequest) request = ms_export_request_new (run, options);
  g_autoptr (MsOutput) out = ms_output_new_for_memory ();
  g_autoptr (GError) error = NULL;

  /* A stretch in the middle, as the window asks for it. */
  if (ms_options_get (options, &ms_option_subtitle) != NULL && (run->shapes & MS_SHAPE_TIMELINE))
    {
      const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);

      if (timeline != NULL)
        request->range = (MsCallScope){ .has_range = TRUE,
                                        .from = timeline->start / 2 + timeline->end / 2,
                                        .until = timeline->end };
    }
  if (ms_export_applies (kind, request)
      && ms_exercise_check (write_export (kind, request, out, &error), &error)
      && strstr (".png .pdf .pftrace", strrchr (kind->suffix, '.')) == NULL)
    check_text (out->text, g_str_has_suffix (kind->suffix, ".json"));
}

static gboolean
is_picture (const MsExport *kind)
{
  return kind->view == MS_VIEW_OVERVIEW
             ? g_str_equal (kind->format, "html")
             : strstr (kind->view == MS_VIEW_FLAME ? "png pdf" : "png pdf svg", kind->format) != NULL;
}

void
ms_exercise_exports (MsRun *run, const MsOptions *options)
{
  g_autoptr (MsOptions) narrow = ms_options_copy (options);

  ms_options_set (narrow, &ms_option_width, "200", NULL);
  for (const MsExport *kind = ms_exports; kind->format != NULL; kind++)
    if (ms_exercise_takes (is_picture (kind) ? PICTURE_RARITY : 6))
      {
        export(run, kind, narrow);

        /* The first two choose the export. */
        if (!is_picture (kind))
          vary (run, ms_command_find ("export")->options + 2, narrow, 24, export, kind);
      }
}

void
ms_exercise_commands (MsRun *run)
{
  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    if ((*command)->report != NULL && ms_command_applies (*command, run, NULL) && ms_exercise_takes (2))
      {
        g_autoptr (MsOptions) options = ms_options_new ();

        if ((*command)->follow != NULL)
          (*command)->follow (run, MS_NO_REF, &(MsCallScope){ 0 }, options);
        report (run, *command, options);
        vary (run, (*command)->options, options, 4, report, *command);
      }
  ms_exercise_exports (run, NULL);
}
