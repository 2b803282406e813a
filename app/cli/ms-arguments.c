#include "app/cli/ms-arguments.h"

#include "config.h"

#include <stdlib.h>

/* The words are in the order of MsReportFormat. */
const MsOption ms_option_format = { "format",         0,
                                    MS_OPTION_CHOICE, "text|json|csv|markdown|html",
                                    "text",           .help = N_ ("How to print the report") };
const MsOption ms_option_table = {
  "table", 0, MS_OPTION_TEXT, "KEY",
  .help = N_ ("The table that CSV holds, by its JSON key, or “summary”; by default the main one")
};
const MsOption ms_option_output = { "output", 'o', MS_OPTION_FILE, "FILE",
                                    .help = N_ ("Write to this file, not to standard output") };

/* Where GOption leaves the value of one option. */
typedef struct
{
  const MsOption *option;
  char *help, *text;
  GStrv texts;
  gboolean flag;
} Slot;

static void
free_slot (gpointer data)
{
  Slot *slot = data;

  g_free (slot->help);
  g_free (slot->text);
  g_strfreev (slot->texts);
  g_free (slot);
}

static void
offer (GOptionContext *context, GPtrArray *slots, const MsOption *const *options)
{
  for (; options != NULL && *options != NULL; options++)
    {
      const MsOption *option = *options;
      Slot *slot = g_new0 (Slot, 1);
      gboolean is_flag = option->type == MS_OPTION_FLAG, repeats = option->type == MS_OPTION_REPEATED;

      slot->option = option;
      /* Translators: the help of an option, and its default value. */
      slot->help = option->fallback != NULL
                       ? g_strdup_printf (_ ("%s (default: %s)"), _ (option->help), option->fallback)
                       : g_strdup (_ (option->help));
      g_ptr_array_add (slots, slot);

      /* Values are taken as file names so that their bytes arrive unconverted in any locale. */
      g_option_context_add_main_entries (context,
                                         (GOptionEntry[]){ { option->name, option->letter, 0,
                                                             is_flag   ? G_OPTION_ARG_NONE
                                                             : repeats ? G_OPTION_ARG_FILENAME_ARRAY
                                                                       : G_OPTION_ARG_FILENAME,
                                                             is_flag   ? (gpointer) &slot->flag
                                                             : repeats ? (gpointer) &slot->texts
                                                                       : &slot->text,
                                                             slot->help, option->placeholder },
                                                           G_OPTION_ENTRY_NULL },
                                         NULL);
    }
}

static char *
list_commands (void)
{
  GString *text = g_string_new (_ ("Reports on profiling runs. With no COMMAND, the report that says most "
                                   "about PATH.\n\nCommands, each with its own --help:"));

  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    g_string_append_printf (text, "\n  %-15s %s", (*command)->name, _ ((*command)->summary));
  return g_string_free (text, FALSE);
}

static GOptionContext *
new_context (const MsCommand *command)
{
  g_autofree char *usage = command == NULL
                               ? g_strdup ("[COMMAND] PATH…")
                               : g_strdup_printf ("%s %s", command->name,
                                                  command->flags & MS_COMMAND_COMPARES      ? "BEFORE AFTER"
                                                  : command->flags & MS_COMMAND_TAKES_PATHS ? "PATH…"
                                                  : command->newest != NULL                 ? "[PATH]"
                                                                                            : "PATH");
  g_autofree char *summary =
      command != NULL ? g_strconcat (
          _ (command->summary), ".",
          command->newest != NULL ? _ ("\nWith no PATH, the newest run below ./outputs is taken.") : "", NULL)
                      : list_commands ();
  GOptionContext *context = g_option_context_new (usage);

  g_option_context_set_summary (context, summary);
  g_option_context_set_description (
      context,
      _ ("Exit status: 0 done, 1 the input is refused, 2 usage error, 3 --fail-above was exceeded."));
  return context;
}

gboolean
ms_arguments_parse (MsArguments *self, char **argv, GError **error)
{
  const MsCommand *command = self->command = argv[1] != NULL ? ms_command_find (argv[1]) : NULL;
  g_auto (GStrv) words = g_strdupv (argv + (command != NULL));
  g_autoptr (GOptionContext) context = new_context (command);
  g_autoptr (GPtrArray) slots = g_ptr_array_new_with_free_func (free_slot);
  g_autoptr (GError) failure = NULL;
  gboolean version = FALSE;
  const GOptionEntry entries[] = {
    { "version", 0, command != NULL ? G_OPTION_FLAG_HIDDEN : 0, G_OPTION_ARG_NONE, &version,
      _ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->paths, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  self->options = ms_options_new ();
  offer (context, slots, command != NULL ? command->options : NULL);
  offer (context, slots, (command != NULL ? command : ms_command_find ("info"))->reader_options);
  offer (context, slots,
         command == NULL || command->report != NULL ? MS_OPTION_LIST (&ms_option_format, &ms_option_table)
                                                    : NULL);
  offer (context, slots, MS_OPTION_LIST (&ms_option_output));
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse_strv (context, &words, &failure))
    return ms_fail (error, MS_ERROR_USAGE, "%s", failure->message);
  if (version)
    {
      g_print ("makespan-cli %s\n", PACKAGE_VERSION);
      exit (EXIT_SUCCESS);
    }

  for (guint i = 0; i < slots->len; i++)
    {
      const Slot *slot = slots->pdata[i];

      if (!ms_options_set (self->options, slot->option, slot->flag ? "" : slot->text, error))
        return FALSE;
      for (char **text = slot->texts; text != NULL && *text != NULL; text++)
        ms_options_add (self->options, slot->option, *text);
    }
  for (const MsOption *const *flag = command != NULL ? command->implied : NULL; flag != NULL && *flag != NULL;
       flag++)
    ms_options_set (self->options, *flag, "", NULL);
  if (command != NULL && command->folder != NULL
      && ms_options_get (self->options, command->fills_folder) != NULL)
    {
      ms_options_set (self->options, command->folder, ms_options_get (self->options, &ms_option_output),
                      NULL);
      ms_options_set (self->options, &ms_option_output, NULL, NULL);
    }
  if (ms_options_get (self->options, &ms_option_table) != NULL
      && ms_options_get_choice (self->options, &ms_option_format) != MS_REPORT_CSV)
    return ms_fail (error, MS_ERROR_USAGE, _ ("--table goes with --format csv"));
  if (self->paths == NULL && command != NULL && command->path != NULL
      && ms_options_get (self->options, command->path) != NULL)
    self->paths = g_strdupv ((char *[]){ (char *) ms_options_get (self->options, command->path), NULL });
  if (command != NULL && command->report == NULL && ms_options_get (self->options, &ms_option_output) == NULL)
    return ms_fail (error, MS_ERROR_USAGE, _ ("name the file to write with -o"));
  if (command != NULL && (command->flags & MS_COMMAND_COMPARES)
      && (self->paths == NULL || g_strv_length (self->paths) != 2))
    return ms_fail (error, MS_ERROR_USAGE, _ ("give two PATHs: BEFORE and AFTER"));
  if (self->paths == NULL && (command == NULL || command->newest == NULL))
    return ms_fail (error, MS_ERROR_USAGE, _ ("give a PATH"));
  if (command == NULL && self->paths[1] != NULL && !g_file_test (self->paths[0], G_FILE_TEST_EXISTS))
    return ms_fail (error, MS_ERROR_USAGE, _ ("“%s” is neither a command nor a file"), self->paths[0]);
  return TRUE;
}

void
ms_arguments_clear (MsArguments *self)
{
  g_clear_pointer (&self->paths, g_strfreev);
  g_clear_pointer (&self->options, ms_options_free);
}
