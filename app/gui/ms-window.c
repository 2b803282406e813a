#include "app/gui/ms-window.h"

#include "app/gui/ms-compare-menu.h"
#include "app/gui/ms-export-menu.h"
#include "app/gui/ms-file-dialog.h"
#include "app/gui/ms-gtk-guards.h"
#include "app/gui/ms-pages.h"
#include "app/gui/ms-recent.h"
#include "app/gui/ms-samples.h"
#include "app/gui/ms-shortcuts.h"

/* The pixels at the right where a drop compares, as the hint shows. */
#define COMPARE_ZONE 360

struct _MsWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  GtkBox *progress_rows;
  GtkStack *stack;
  AdwTabView *tabs;
  AdwBin *recent_list;
  GtkGrid *samples;
  GMenu *recent_menu;
  GtkLabel *name, *summary;
  GtkStackSwitcher *switcher;
  GtkMenuButton *export, *compare;
  GtkWidget *run_controls, *drop_hint, *compare_hint;
};

G_DEFINE_FINAL_TYPE (MsWindow, ms_window, ADW_TYPE_APPLICATION_WINDOW)

AdwTabView *
ms_window_get_tabs (MsWindow *self)
{
  return self->tabs;
}

MsTab *
ms_window_get_tab (MsWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  return page != NULL ? MS_TAB (adw_tab_page_get_child (page)) : NULL;
}

static MsRunView *
get_view (gpointer self)
{
  return ms_window_get_tab (self) != NULL ? ms_tab_get_run_view (ms_window_get_tab (self)) : NULL;
}

static GSimpleAction *
get_action (MsWindow *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name));
}

static gboolean
is_on (MsWindow *self, const char *action)
{
  g_autoptr (GVariant) state = g_action_get_state (G_ACTION (get_action (self, action)));

  return g_variant_get_boolean (state);
}

/* Makes the header, the title and the actions' states tell of the tab in view. */
static void
update (MsWindow *self)
{
  MsTab *tab = ms_window_get_tab (self);
  MsRunView *view = get_view (self);
  MsSession *session = view != NULL ? ms_run_view_get_session (view) : NULL;
  g_autofree char *title = tab != NULL && !ms_tab_is_loading (tab)
                               ? g_strconcat (ms_tab_get_title (tab), " – Makespan", NULL)
                               : g_strdup ("Makespan");

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_stack_set_visible_child_name (self->stack, tab != NULL ? "tabs" : "start");
  gtk_label_set_text (self->name, tab != NULL ? ms_tab_get_title (tab) : "");
  gtk_label_set_text (self->summary, view != NULL ? ms_session_get_run (session)->summary : "");
  gtk_widget_set_visible (GTK_WIDGET (self->summary), view != NULL);
  gtk_widget_set_visible (self->run_controls, view != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->compare), ms_tab_can_compare (tab));
  gtk_widget_set_visible (self->compare_hint, ms_tab_can_compare (tab));
  gtk_stack_switcher_set_stack (self->switcher, view != NULL ? ms_run_view_get_pages (view) : NULL);
  g_simple_action_set_state (
      get_action (self, "view"),
      g_variant_new_string (view != NULL ? gtk_stack_get_visible_child_name (ms_run_view_get_pages (view))
                                         : ""));
  g_simple_action_set_state (
      get_action (self, "select"),
      g_variant_new_take_string (view != NULL ? ms_session_dup_selection_label (session) : g_strdup ("")));
  g_simple_action_set_state (
      get_action (self, "side"),
      g_variant_new_string (view != NULL ? ms_document_view_get_side (ms_tab_get_document_view (tab)) : ""));
  g_simple_action_set_enabled (get_action (self, "search"), view != NULL);
  g_simple_action_set_enabled (get_action (self, "reload"), tab != NULL);
  g_simple_action_set_enabled (get_action (self, "close-tab"), tab != NULL);
  /* The Overview would only be repeated beside itself. */
  gboolean can_inspect =
      view != NULL
      && !ms_page_kind_find (gtk_stack_get_visible_child_name (ms_run_view_get_pages (view)))->is_overview;

  g_simple_action_set_enabled (get_action (self, "inspector"), can_inspect);
  if (view != NULL)
    ms_run_view_set_inspector_visible (view, can_inspect && is_on (self, "inspector"));
}

static void
on_tab_selected (MsWindow *self)
{
  update (self);
  if (get_view (self) != NULL)
    ms_run_view_focus (get_view (self));
}

static void
on_tab_changed (MsWindow *self, MsTab *tab)
{
  AdwTabPage *page = adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab));

  adw_tab_page_set_title (page, ms_tab_get_title (tab));
  adw_tab_page_set_loading (page, ms_tab_is_loading (tab) && ms_tab_get_run_view (tab) == NULL);
  update (self);
}

static void on_source_chosen (MsWindow *self, const MsSource *source, MsTab *list);

static void
on_page_attached (MsWindow *self, AdwTabPage *page)
{
  GtkWidget *tab = adw_tab_page_get_child (page);

  g_signal_connect_object (tab, "changed", G_CALLBACK (on_tab_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tab, "open", G_CALLBACK (on_source_chosen), self, G_CONNECT_SWAPPED);
  on_tab_changed (self, MS_TAB (tab));
}

/* There is one window, so a tab that is dragged out of it comes back. */
static AdwTabView *
on_create_window (AdwTabView *tabs)
{
  return tabs;
}

void
ms_window_add_tab (MsWindow *self, MsTab *tab)
{
  adw_tab_view_set_selected_page (self->tabs, adw_tab_view_append (self->tabs, GTK_WIDGET (tab)));
}

static void
on_source_chosen (MsWindow *self, const MsSource *source, MsTab *list)
{
  ms_window_add_tab (self, ms_tab_new_for_choice (list, source));
}

static void
on_page_detached (MsWindow *self, AdwTabPage *page)
{
  g_signal_handlers_disconnect_by_data (adw_tab_page_get_child (page), self);
}

void
ms_window_open (MsWindow *self, GFile *file, const MsOptions *options)
{
  MsTab *tab = ms_window_get_tab (self);

  if (tab == NULL || !ms_tab_take_companion (tab, file))
    ms_window_add_tab (self, ms_tab_new (file, options));
}

static gboolean
on_drop (MsWindow *self, const GValue *value, double x)
{
  const GSList *files = g_value_get_boxed (value);

  if (files != NULL && files->next == NULL && ms_tab_can_compare (ms_window_get_tab (self))
      && x > gtk_widget_get_width (GTK_WIDGET (self->toasts)) - COMPARE_ZONE)
    {
      ms_compare_with_file (GTK_WIDGET (self), files->data, NULL);
      return TRUE;
    }
  for (const GSList *file = files; file != NULL; file = file->next)
    ms_window_open (self, file->data, NULL);
  return TRUE;
}

static void
on_drag_changed (MsWindow *self, GParamSpec *property, GtkDropTarget *target)
{
  gtk_widget_set_visible (self->drop_hint, gtk_drop_target_get_current_drop (target) != NULL);
}

static void
open_chosen (GtkWidget *window, GFile *file, gpointer unused)
{
  ms_window_open (MS_WINDOW (window), file, NULL);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ms_choose_files (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Open File"), NULL, open_chosen, NULL, NULL);
}

static void
on_open_folder (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ms_choose_files (window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Open Run Folder"), NULL, open_chosen,
                   NULL, NULL);
}

static void
on_open_sample (GSimpleAction *action, GVariant *name, gpointer window)
{
  ms_sample_open (window, g_variant_get_string (name, NULL));
}

static void
on_reload (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ms_tab_reload (ms_window_get_tab (window));
}

static void
on_close_tab (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AdwTabView *tabs = MS_WINDOW (window)->tabs;

  adw_tab_view_close_page (tabs, adw_tab_view_get_selected_page (tabs));
}

static void
on_search (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ms_run_view_start_search (get_view (window));
}

static void
on_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ms_show_shortcuts (window);
}

static void
on_view (GSimpleAction *action, GVariant *name, gpointer window)
{
  if (get_view (window) != NULL)
    ms_document_view_set_page (ms_tab_get_document_view (ms_window_get_tab (window)),
                               g_variant_get_string (name, NULL));
}

static void
on_side (GSimpleAction *action, GVariant *name, gpointer window)
{
  if (get_view (window) != NULL)
    ms_document_view_set_side (ms_tab_get_document_view (ms_window_get_tab (window)),
                               g_variant_get_string (name, NULL));
}

static void
on_select (GSimpleAction *action, GVariant *label, gpointer window)
{
  const char *text = g_variant_get_string (label, NULL);
  gboolean is_found =
      get_view (window) != NULL
      && ms_document_view_select (ms_tab_get_document_view (ms_window_get_tab (window)), text);
  g_autofree char *message = g_strdup_printf (_ ("Nothing here is called “%s”"), text);

  if (*text != '\0' && !is_found)
    ms_toast (window, message);
}

static void
on_inspector (GSimpleAction *action, GVariant *visible, gpointer window)
{
  g_simple_action_set_state (action, visible);
  update (window);
}

/* The digits count the pages that the run has. */
static void
on_page_number (GtkWidget *widget, const char *action, GVariant *number)
{
  MsRunView *view = get_view (MS_WINDOW (widget));
  g_autoptr (GtkSelectionModel) pages =
      view != NULL ? gtk_stack_get_pages (ms_run_view_get_pages (view)) : NULL;

  if (pages != NULL && g_variant_get_uint32 (number) < g_list_model_get_n_items (G_LIST_MODEL (pages)))
    gtk_selection_model_select_item (pages, g_variant_get_uint32 (number), TRUE);
}

static void
on_export_menu (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (get_view (widget) != NULL)
    gtk_menu_button_popup (MS_WINDOW (widget)->export);
}

static void
on_compare_menu (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (ms_tab_can_compare (ms_window_get_tab (MS_WINDOW (widget))))
    gtk_menu_button_popup (MS_WINDOW (widget)->compare);
}

static void
on_toast (GtkWidget *widget, const char *action, GVariant *text)
{
  g_autofree char *markup = g_markup_escape_text (g_variant_get_string (text, NULL), -1);

  adw_toast_overlay_add_toast (MS_WINDOW (widget)->toasts, adw_toast_new (markup));
}

static void
ms_window_dispose (GObject *object)
{
  MsWindow *self = MS_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data (self->tabs, self);
  self->tabs = NULL;
  G_OBJECT_CLASS (ms_window_parent_class)->dispose (object);
}

static void
ms_window_class_init (MsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_window_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-window.ui");
  gtk_widget_class_bind_template_child (widget_class, MsWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, progress_rows);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, recent_list);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, samples);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, name);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, summary);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, run_controls);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, drop_hint);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, export);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, compare);
  gtk_widget_class_bind_template_child (widget_class, MsWindow, compare_hint);
  gtk_widget_class_bind_template_callback (widget_class, on_tab_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_page_attached);
  gtk_widget_class_bind_template_callback (widget_class, on_page_detached);
  gtk_widget_class_bind_template_callback (widget_class, on_create_window);

  gtk_widget_class_install_action (widget_class, "window.export-menu", NULL, on_export_menu);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, GDK_CONTROL_MASK, "window.export-menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "win.copy-image", NULL);
  gtk_widget_class_install_action (widget_class, "window.compare-menu", NULL, on_compare_menu);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_d, GDK_CONTROL_MASK, "window.compare-menu",
                                       NULL);
  gtk_widget_class_install_action (widget_class, "window.toast", "s", on_toast);
  gtk_widget_class_install_action (widget_class, "window.page-number", "u", on_page_number);
  for (guint number = 0; ms_page_kinds[number].name != NULL; number++)
    gtk_widget_class_add_binding_action (widget_class, GDK_KEY_1 + number, 0, "window.page-number", "u",
                                         number);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_slash, 0, "win.search", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_q, 0, "win.inspector", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_question, 0, "win.shortcuts", NULL);
}

static void
ms_window_init (MsWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", on_open },
    { "open-folder", on_open_folder },
    { "open-sample", on_open_sample, "s" },
    { "reload", on_reload },
    { "close-tab", on_close_tab },
    { "search", on_search },
    { "shortcuts", on_shortcuts },
    { "view", NULL, "s", "''", on_view },
    { "side", NULL, "s", "''", on_side },
    { "select", NULL, "s", "''", on_select },
    { "inspector", NULL, NULL, "true", on_inspector },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  gtk_widget_init_template (GTK_WIDGET (self));
  ms_guard_focus (GTK_WINDOW (self));
  gtk_widget_set_size_request (self->compare_hint, COMPARE_ZONE, -1);
  ms_samples_fill (self->samples);
  ms_recent_attach_list (self->recent_list);
  ms_recent_attach_menu (self->recent_menu);
  ms_export_menu_install (GTK_APPLICATION_WINDOW (self), self->export, self->progress_rows, get_view);
  ms_compare_menu_install (self, self->compare);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  g_signal_connect_swapped (target, "notify::current-drop", G_CALLBACK (on_drag_changed), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
  update (self);
}
