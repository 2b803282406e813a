#include "app/gui/ms-settings.h"

#include "config.h"

/* A build tree has the compiled schema beside the program, and an installed copy has one of its own, so that
 * both run from wherever they are. */
static GSettingsSchema *
find_schema (void)
{
  static const char *const places[] = { ".", "../share/makespan" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *home = g_path_get_dirname (program != NULL ? program : "/");

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *directory = g_build_filename (home, places[i], NULL);
      g_autoptr (GSettingsSchemaSource) source =
          g_settings_schema_source_new_from_directory (directory, NULL, FALSE, NULL);
      GSettingsSchema *schema =
          source != NULL ? g_settings_schema_source_lookup (source, APP_ID, FALSE) : NULL;

      if (schema != NULL)
        return schema;
    }
  return NULL;
}

GSettings *
ms_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autoptr (GSettingsSchema) schema = find_schema ();

      settings = schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (APP_ID);
    }
  return settings;
}

static gboolean
get_color_scheme (GValue *scheme, GVariant *setting, gpointer unused)
{
  const char *style = g_variant_get_string (setting, NULL);

  g_value_set_enum (scheme, g_str_equal (style, "light")  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                            : g_str_equal (style, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                          : ADW_COLOR_SCHEME_DEFAULT);
  return TRUE;
}

void
ms_settings_attach_style (GApplication *application)
{
  g_autoptr (GAction) action = g_settings_create_action (ms_settings_get (), "style");

  g_action_map_add_action (G_ACTION_MAP (application), action);
  g_settings_bind_with_mapping (ms_settings_get (), "style", adw_style_manager_get_default (), "color-scheme",
                                G_SETTINGS_BIND_GET, get_color_scheme, NULL, NULL, NULL);
}

static gboolean
save_window (GtkWindow *window)
{
  g_autoptr (GVariant) inspector = g_action_group_get_action_state (G_ACTION_GROUP (window), "inspector");
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (ms_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (ms_settings_get (), "window-maximized", gtk_window_is_maximized (window));
  g_settings_set_value (ms_settings_get (), "inspector", inspector);
  return GDK_EVENT_PROPAGATE;
}

void
ms_settings_attach_window (GtkApplicationWindow *window)
{
  g_autoptr (GVariant) inspector = g_settings_get_value (ms_settings_get (), "inspector");
  int width, height;

  g_settings_get (ms_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (window), MAX (width, 1), MAX (height, 1));
  if (g_settings_get_boolean (ms_settings_get (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (window));
  g_action_group_change_action_state (G_ACTION_GROUP (window), "inspector", inspector);
  g_signal_connect (window, "close-request", G_CALLBACK (save_window), NULL);
}
