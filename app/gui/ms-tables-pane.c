#include "app/gui/ms-tables-pane.h"

#include "app/gui/ms-export-menu.h"
#include "app/gui/ms-file-dialog.h"
#include "widgets/ms-table-view.h"

struct _MsTablesPane
{
  GtkBox parent_instance;

  GtkStack *stack;
  GtkEditable *filter;
  GtkMenuButton *more;
  MsPage *page;
};

G_DEFINE_FINAL_TYPE (MsTablesPane, ms_tables_pane, GTK_TYPE_BOX)

static MsTableView *
get_view_in (GtkWidget *scroller)
{
  return MS_TABLE_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller)));
}

GtkWidget *
ms_tables_pane_get_view (MsTablesPane *self)
{
  GtkWidget *scroller = gtk_stack_get_visible_child (self->stack);

  return scroller != NULL ? GTK_WIDGET (get_view_in (scroller)) : NULL;
}

static void
on_filter_changed (MsTablesPane *self)
{
  for (GtkWidget *tab = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    ms_table_view_set_filter (get_view_in (tab), gtk_editable_get_text (self->filter));
}

static void
on_selection_changed (MsTablesPane *self)
{
  MsRef selection = ms_session_get_selection (ms_page_get_session (self->page));
  MsRef task = ms_run_convert (ms_page_get_run (self->page), selection, MS_REF_TASK);

  for (GtkWidget *tab = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    ms_table_view_set_selection (get_view_in (tab), selection,
                                 task.kind == selection.kind
                                     ? ms_run_convert (ms_page_get_run (self->page), task, MS_REF_NODE)
                                     : task);
}

void
ms_tables_pane_set_page (MsTablesPane *self, MsPage *page)
{
  self->page = page;
  g_signal_connect_object (ms_page_get_session (page), "selection-changed", G_CALLBACK (on_selection_changed),
                           self, G_CONNECT_SWAPPED);
}

static void
on_row_chosen (MsTablesPane *self)
{
  ms_page_reveal (self->page, TRUE);
}

/* The switcher follows the page, and the stack follows the widget. */
static void
set_tab_visible (MsTablesPane *self, GtkWidget *tab, gboolean is_visible)
{
  gtk_stack_page_set_visible (gtk_stack_get_page (self->stack, tab), is_visible);
  gtk_widget_set_visible (tab, is_visible);
}

void
ms_tables_pane_set_table (MsTablesPane *self,
                          const char *name,
                          const char *title,
                          MsTable *table,
                          const char *placeholder)
{
  GtkWidget *tab = gtk_stack_get_child_by_name (self->stack, name);

  if (tab == NULL)
    {
      MsTableView *view = g_object_new (MS_TYPE_TABLE_VIEW, NULL);

      tab = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);
      gtk_stack_add_titled (self->stack, tab, name, title);
      ms_table_view_set_filter (view, gtk_editable_get_text (self->filter));
      ms_page_follow_canvas (self->page, MS_CANVAS (view));
      g_signal_connect_object (view, "chosen", G_CALLBACK (on_row_chosen), self, G_CONNECT_SWAPPED);
    }
  set_tab_visible (self, tab, TRUE);
  ms_table_view_set_table (get_view_in (tab), table, placeholder);
  on_selection_changed (self);
}

void
ms_tables_pane_keep (MsTablesPane *self, GPtrArray *names)
{
  for (GtkWidget *tab = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    if (!g_ptr_array_find_with_equal_func (
            names, gtk_stack_page_get_name (gtk_stack_get_page (self->stack, tab)), g_str_equal, NULL))
      set_tab_visible (self, tab, FALSE);
}

void
ms_tables_pane_show (MsTablesPane *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->stack, name);
}

static MsExportRequest *
new_request (MsTablesPane *self)
{
  GtkWidget *view = ms_tables_pane_get_view (self);
  MsTable *table = view != NULL ? ms_table_view_get_table (MS_TABLE_VIEW (view)) : NULL;
  MsExportRequest *request = ms_export_request_new (ms_page_get_run (self->page), NULL);

  request->table = table != NULL ? ms_table_ref (table) : NULL;
  return request;
}

/* Without @file, the table is copied. It may have gone while a dialog was open. */
static void
start_writing (GtkWidget *owner, GFile *file, gpointer export)
{
  g_autoptr (MsExportRequest) request = new_request (MS_TABLES_PANE (owner));

  if (ms_export_applies (export, request))
    ms_export_start (owner, export, g_steal_pointer (&request), file);
}

static void
on_menu_action (GtkWidget *widget, const char *action, GVariant *format)
{
  MsTablesPane *self = MS_TABLES_PANE (widget);
  g_autoptr (MsExportRequest) request = new_request (self);
  const MsExport *export =
      ms_export_find (request, g_variant_get_string (format, NULL), MS_VIEW_REPORTS, TRUE, NULL);

  if (export == NULL)
    ms_toast (widget, _ ("There is no table here yet"));
  else if (g_str_equal (action, "tables.copy"))
    start_writing (widget, NULL, (gpointer) export);
  else
    {
      g_autofree char *name =
          g_strconcat (gtk_stack_get_visible_child_name (self->stack), strrchr (export->suffix, '.'), NULL);

      ms_choose_files (widget, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Save Table"), name, start_writing,
                       (gpointer) export, NULL);
    }
}

/* Most panes never show theirs, and GTK 4.8 leaks the sections of a menu that is in a template. */
static void
fill_menu (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenu) menu = g_menu_new (), copying = g_menu_new (), saving = g_menu_new ();

  g_menu_append (copying, _ ("Copy as Text"), "tables.copy::text");
  g_menu_append (copying, _ ("Copy as CSV"), "tables.copy::csv");
  g_menu_append (copying, _ ("Copy as Markdown"), "tables.copy::markdown");
  g_menu_append (saving, _ ("Save as CSV…"), "tables.save::csv");
  g_menu_append (saving, _ ("Save as Markdown…"), "tables.save::markdown");
  g_menu_append (saving, _ ("Save as JSON…"), "tables.save::json");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (copying));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (saving));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
ms_tables_pane_class_init (MsTablesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-tables-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, MsTablesPane, stack);
  gtk_widget_class_bind_template_child (widget_class, MsTablesPane, filter);
  gtk_widget_class_bind_template_child (widget_class, MsTablesPane, more);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_install_action (widget_class, "tables.copy", "s", on_menu_action);
  gtk_widget_class_install_action (widget_class, "tables.save", "s", on_menu_action);
}

static void
ms_tables_pane_init (MsTablesPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->more, fill_menu, NULL, NULL);
}
