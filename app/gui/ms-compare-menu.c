#include "app/gui/ms-compare-menu.h"

#include "app/gui/ms-file-dialog.h"
#include "widgets/ms-report-cards.h"

static MsTab *
get_tab_at (MsWindow *window, int position)
{
  AdwTabView *tabs = ms_window_get_tabs (window);

  return position >= 0 && position < adw_tab_view_get_n_pages (tabs)
             ? MS_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (tabs, position)))
             : NULL;
}

/* The tab in view may have changed while a dialog was open. */
static void
compare (MsWindow *window, MsTab *after, GFile *file)
{
  if (ms_tab_can_compare (ms_window_get_tab (window)))
    ms_window_add_tab (window, ms_tab_new_comparison (ms_window_get_tab (window), after, file));
  else
    ms_toast (GTK_WIDGET (window), _ ("Open a capture or a profile first, to compare another with"));
}

void
ms_compare_with_file (GtkWidget *window, GFile *file, gpointer unused)
{
  compare (MS_WINDOW (window), NULL, file);
}

static void
on_path (GSimpleAction *action, GVariant *path, gpointer window)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_variant_get_string (path, NULL));

  compare (window, NULL, file);
}

static void
on_tab (GSimpleAction *action, GVariant *position, gpointer window)
{
  MsTab *after = get_tab_at (window, g_variant_get_int32 (position));

  if (ms_tab_can_compare (after))
    compare (window, after, NULL);
}

static void
on_latest (GSimpleAction *action, GVariant *unused, gpointer window)
{
  compare (window, NULL, NULL);
}

static void
on_file (GSimpleAction *action, GVariant *unused, gpointer window)
{
  ms_choose_files (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Compare With File"), NULL, ms_compare_with_file,
                   NULL, NULL);
}

static void
on_folder (GSimpleAction *action, GVariant *unused, gpointer window)
{
  ms_choose_files (window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Compare With Run Folder"), NULL,
                   ms_compare_with_file, NULL, NULL);
}

static void
fill_menu (GtkMenuButton *button, gpointer window)
{
  g_autoptr (GMenu) menu = g_menu_new (), files = g_menu_new (), tabs = g_menu_new ();
  MsTab *own = ms_window_get_tab (window), *tab;

  g_menu_append (files, _ ("Run Folder…"), "win.compare-with-folder");
  g_menu_append (files, _ ("File…"), "win.compare-with-file");
  g_menu_append (files, _ ("Its Latest Version on Disk"), "win.compare-with-latest");
  for (int position = 0; (tab = get_tab_at (window, position)) != NULL; position++)
    {
      if (!ms_tab_can_compare (tab)
          || (tab == own
              && ms_session_get_run (ms_run_view_get_session (ms_tab_get_run_view (tab)))->n_schedules < 2))
        continue;

      g_autoptr (GMenuItem) item =
          ms_menu_item_new (tab == own ? _ ("Another Run in the Same File") : ms_tab_get_title (tab));

      g_menu_item_set_action_and_target (item, "win.compare-with-tab", "i", position);
      g_menu_append_item (tabs, item);
    }
  g_menu_append_section (menu, _ ("Compare This Run With"), G_MENU_MODEL (files));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (tabs));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

void
ms_compare_menu_install (MsWindow *window, GtkMenuButton *button)
{
  static const GActionEntry actions[] = { { "compare-with", on_path, "s" },
                                          { "compare-with-tab", on_tab, "i" },
                                          { "compare-with-latest", on_latest },
                                          { "compare-with-file", on_file },
                                          { "compare-with-folder", on_folder } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  gtk_menu_button_set_create_popup_func (button, fill_menu, window, NULL);
}
