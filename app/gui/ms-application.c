#include "app/gui/ms-application.h"

#include "app/commands/ms-comparing.h"
#include "app/commands/ms-general-commands.h"
#include "app/gui/ms-gtk-guards.h"
#include "app/gui/ms-recent.h"
#include "app/gui/ms-settings.h"
#include "app/gui/ms-window.h"
#include "config.h"

static const MsOption *const reader_options[] = { &ms_option_baseline, &ms_option_before_run,
                                                  &ms_option_after_run, MS_READER_OPTIONS, NULL };

/* Callers present it after they have begun loading, which then goes on while it is realised. */
static MsWindow *
get_window (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (window == NULL)
    {
      window = g_object_new (MS_TYPE_WINDOW, "application", application, NULL);
      ms_settings_attach_window (GTK_APPLICATION_WINDOW (window));
    }
  return MS_WINDOW (window);
}

static void
on_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (get_window (application)));
}

static void
on_open (GApplication *application, GFile **files, int count)
{
  for (int i = 0; i < count; i++)
    ms_window_open (get_window (application), files[i], NULL);
  on_activate (application);
}

static gboolean
read_options (GApplicationCommandLine *line, MsOptions *options, GError **error)
{
  GVariantDict *given = g_application_command_line_get_options_dict (line);

  for (const MsOption *const *option = reader_options; *option != NULL; option++)
    {
      const char *value = g_variant_dict_contains (given, (*option)->name) ? "" : NULL;

      g_variant_dict_lookup (given, (*option)->name, "^&ay", &value);

      /* The window may belong to a process with another working directory. */
      g_autoptr (GFile) file = value != NULL && g_strcmp0 ((*option)->placeholder, "FILE") == 0
                                   ? g_application_command_line_create_file_for_arg (line, value)
                                   : NULL;

      if (!ms_options_set (options, *option, file != NULL ? g_file_peek_path (file) : value, error))
        return FALSE;
    }
  return TRUE;
}

static int
on_command_line (GApplication *application, GApplicationCommandLine *line)
{
  g_autoptr (MsOptions) options = ms_options_new ();
  g_autoptr (GError) error = NULL;
  g_autofree const char **paths = NULL;

  g_variant_dict_lookup (g_application_command_line_get_options_dict (line), G_OPTION_REMAINING, "^a&ay",
                         &paths);
  if (read_options (line, options, &error) && paths == NULL
      && ms_options_get (options, &ms_option_baseline) != NULL)
    ms_fail (&error, MS_ERROR_USAGE, _ ("give two PATHs: BEFORE and AFTER"));
  if (error != NULL)
    {
      g_application_command_line_printerr (line, "%s\n", error->message);
      return 2;
    }

  MsWindow *window = get_window (application);

  for (const char **path = paths; path != NULL && *path != NULL; path++)
    {
      g_autoptr (GFile) file = g_application_command_line_create_file_for_arg (line, *path);

      ms_window_open (window, file, options);
    }
  on_activate (application);
  return 0;
}

static int
on_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("makespan %s\n", PACKAGE_VERSION);
  return 0;
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name", "Makespan",
                         "application-icon", APP_ID, "version", PACKAGE_VERSION, "comments",
                         _ ("A viewer for profiling runs of AI accelerators"), "license-type",
                         GTK_LICENSE_MIT_X11, NULL);
}

static void
on_open_uri (GSimpleAction *action, GVariant *uri, gpointer application)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  on_open (application, &file, 1);
}

static void
on_clear_recent (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  ms_recent_clear ();
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
on_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "about", on_about },
    { "clear-recent", on_clear_recent },
    { "open-uri", on_open_uri, "s" },
    { "quit", on_quit },
  };
  static const char *const accelerators[][2] = {
    { "app.quit", "<Control>q" },
    { "win.open", "<Control>o" },
    { "win.open-folder", "<Control><Shift>o" },
    { "win.close-tab", "<Control>w" },
    { "win.reload", "<Control>r" },
    { "win.search", "<Control>f" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i][0],
                                           (const char *[]){ accelerators[i][1], NULL });
  ms_settings_attach_style (application);
  gtk_window_set_default_icon_name (APP_ID);
  ms_guard_popups ();
}

GApplication *
ms_application_new (void)
{
  GApplication *application = G_APPLICATION (
      adw_application_new (APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE));

  g_set_application_name ("Makespan");
  for (const MsOption *const *option = reader_options; *option != NULL; option++)
    g_application_add_main_option (application, (*option)->name, (*option)->letter, 0,
                                   (*option)->type == MS_OPTION_FLAG ? G_OPTION_ARG_NONE
                                                                     : G_OPTION_ARG_FILENAME,
                                   _ ((*option)->help), (*option)->placeholder);
  g_application_add_main_option (application, "version", 0, 0, G_OPTION_ARG_NONE, _ ("Print the version"),
                                 NULL);
  g_application_add_main_option (application, G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, "",
                                 "[PATH…]");
  g_signal_connect (application, "handle-local-options", G_CALLBACK (on_local_options), NULL);
  g_signal_connect (application, "startup", G_CALLBACK (on_startup), NULL);
  g_signal_connect (application, "activate", G_CALLBACK (on_activate), NULL);
  g_signal_connect (application, "open", G_CALLBACK (on_open), NULL);
  g_signal_connect (application, "command-line", G_CALLBACK (on_command_line), NULL);
  return application;
}
