#include "app/commands/ms-command.h"

#include "app/commands/ms-args-command.h"
#include "app/commands/ms-cerebras-commands.h"
#include "app/commands/ms-change-commands.h"
#include "app/commands/ms-export-command.h"
#include "app/commands/ms-general-commands.h"
#include "app/commands/ms-host-commands.h"
#include "app/commands/ms-npu-commands.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/io/ms-files.h"

const MsCommand *const *
ms_commands_list (void)
{
  static const MsCommand *const *const families[] = { ms_npu_commands,     ms_simpler_commands,
                                                      ms_change_commands,  ms_host_commands,
                                                      ms_args_commands,    ms_cerebras_commands,
                                                      ms_general_commands, ms_export_commands };
  static const MsCommand **commands;

  if (g_once_init_enter (&commands))
    {
      GPtrArray *all = g_ptr_array_new_null_terminated (0, NULL, TRUE);

      for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
        for (const MsCommand *const *command = families[i]; *command != NULL; command++)
          g_ptr_array_add (all, (gpointer) *command);
      g_once_init_leave (&commands, (const MsCommand **) g_ptr_array_free (all, FALSE));
    }
  return commands;
}

const MsCommand *
ms_command_find (const char *name)
{
  const MsCommand *const *command = ms_commands_list ();

  while (*command != NULL && strcmp ((*command)->name, name) != 0)
    command++;
  return *command;
}

const MsCommand *
ms_command_choose (MsRun *run)
{
  const MsCommand *const *command = ms_commands_list ();

  while (!ms_command_applies (*command, run, NULL) || (*command)->subject != NULL)
    command++;
  return *command;
}

static void
spell_options (GString *line, const MsOption *const *list, const MsOptions *options)
{
  for (; list != NULL && *list != NULL; list++)
    {
      g_auto (GStrv) values = ms_options_get_all (options, *list);

      if ((*list)->type == MS_OPTION_FLAG && ms_options_get (options, *list) != NULL)
        g_string_append_printf (line, " --%s", (*list)->name);
      for (char **value = values; (*list)->type != MS_OPTION_FLAG && *value != NULL; value++)
        {
          g_autofree char *quoted = g_shell_quote (*value);

          if (g_strcmp0 (*value, (*list)->fallback) != 0)
            g_string_append_printf (line, " --%s=%s", (*list)->name, quoted);
        }
    }
}

char *
ms_command_spell (const MsCommand *self, const MsRun *run, const MsOptions *options)
{
  g_autofree char *path = g_shell_quote (run->path);
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line, "makespan-cli %s %s", self->name, path);
  spell_options (line, self->reader_options, run->options);
  spell_options (line, self->options, options);
  return g_utf8_make_valid (line->str, -1);
}

gboolean
ms_command_write (const MsCommand *self,
                  const MsReport *report,
                  MsReportFormat format,
                  const char *table,
                  MsOutput *out,
                  GError **error)
{
  if (format == MS_REPORT_CSV && !ms_report_write_csv (report, table, out, error))
    return FALSE;
  if (format == MS_REPORT_HTML)
    ms_report_write_html (report, out);
  else if (format == MS_REPORT_JSON)
    ms_report_write_json (report, out);
  else if (format == MS_REPORT_TEXT)
    (self->write_text != NULL ? self->write_text : ms_report_write_text) (report, out);
  else if (format == MS_REPORT_MARKDOWN)
    (self->write_markdown != NULL ? self->write_markdown : ms_report_write_markdown) (report, out);
  return ms_output_commit (out, error);
}

MsOutput *
ms_open_output (const GPtrArray *inputs, const char *path, MsJob *job, GError **error)
{
  for (guint i = 0; i < inputs->len; i++)
    if (ms_files_are_same (path, inputs->pdata[i]))
      {
        ms_fail (error, MS_ERROR_UNSUITABLE,
                 _ ("%s: this is an input, and inputs are never overwritten; choose another name"), path);
        return NULL;
      }
  return ms_output_new_for_file (path, job, error);
}
