#include "app/gui/ms-reports-page.h"

#include "app/gui/ms-report-pane.h"

struct _MsReportsPage
{
  MsPage parent_instance;

  GtkStack *stack;
};

G_DEFINE_FINAL_TYPE (MsReportsPage, ms_reports_page, MS_TYPE_PAGE)

/* A pane is made when it is first shown. */
static MsReportPane *
get_pane (MsReportsPage *self)
{
  AdwBin *holder = ADW_BIN (gtk_stack_get_visible_child (self->stack));

  if (adw_bin_get_child (holder) == NULL)
    adw_bin_set_child (holder,
                       ms_report_pane_new (MS_PAGE (self),
                                           ms_command_find (gtk_stack_get_visible_child_name (self->stack))));
  return MS_REPORT_PANE (adw_bin_get_child (holder));
}

static void
on_report_chosen (MsReportsPage *self)
{
  if (gtk_stack_get_visible_child (self->stack) != NULL
      && !gtk_widget_in_destruction (GTK_WIDGET (self->stack)))
    get_pane (self);
}

static void
show_if_clipped (GtkAdjustment *adjustment, GtkWidget *button)
{
  gboolean is_clipped = gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  /* This is called during layout, which a change of visibility would start again. */
  gtk_widget_set_opacity (button, is_clipped);
  gtk_widget_set_sensitive (button, is_clipped);
}

/* The tabs, and a menu of them for when they do not all fit. */
static GtkWidget *
new_strip (MsReportsPage *self, GMenuModel *menu)
{
  GtkWidget *strip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0),
            *switcher =
                g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->stack, "halign", GTK_ALIGN_START, NULL),
            *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", switcher, "hexpand", TRUE,
                                      "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                                      GTK_POLICY_NEVER, NULL),
            *more = g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "tooltip-text", _ ("All Reports"),
                                  NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GPropertyAction) show = g_property_action_new ("show", self->stack, "visible-child-name");

  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (show));
  gtk_widget_insert_action_group (more, "reports", G_ACTION_GROUP (actions));
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (scroller)), "changed",
                           G_CALLBACK (show_if_clipped), more, 0);
  gtk_widget_add_css_class (switcher, "tabs");
  gtk_widget_add_css_class (strip, "strip");
  gtk_box_append (GTK_BOX (strip), scroller);
  gtk_box_append (GTK_BOX (strip), more);
  return strip;
}

static void
ms_reports_page_start (MsPage *page)
{
  MsReportsPage *self = MS_REPORTS_PAGE (page);
  g_autoptr (GMenu) menu = g_menu_new ();

  self->stack =
      g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, "vexpand", TRUE, NULL);
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (on_report_chosen), self,
                           G_CONNECT_SWAPPED);
  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    if ((*command)->report != NULL && !((*command)->flags & MS_COMMAND_HAS_PAGE)
        && ms_command_applies (*command, ms_page_get_run (page), NULL))
      {
        g_autofree char *action = g_strconcat ("reports.show::", (*command)->name, NULL);

        gtk_stack_add_titled (self->stack, adw_bin_new (), (*command)->name, _ ((*command)->title));
        g_menu_append (menu, _ ((*command)->title), action);
      }
  gtk_box_append (GTK_BOX (self), new_strip (self, G_MENU_MODEL (menu)));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stack));
}

static GtkWidget *
ms_reports_page_get_main_widget (MsPage *page)
{
  return ms_report_pane_get_view (get_pane (MS_REPORTS_PAGE (page)));
}

static void
ms_reports_page_class_init (MsReportsPageClass *klass)
{
  MS_PAGE_CLASS (klass)->start = ms_reports_page_start;
  MS_PAGE_CLASS (klass)->get_main_widget = ms_reports_page_get_main_widget;
}

static void
ms_reports_page_init (MsReportsPage *self)
{
}
