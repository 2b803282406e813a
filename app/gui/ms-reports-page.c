#include "app/gui/ms-reports-page.h"

#include "app/gui/ms-report-pane.h"

struct _MsReportsPage
{
  MsPage parent_instance;

  GtkStack *stack;
};

G_DEFINE_FINAL_TYPE (MsReportsPage, ms_reports_page, MS_TYPE_PAGE)

static void
ms_reports_page_start (MsPage *page)
{
  MsReportsPage *self = MS_REPORTS_PAGE (page);

  self->stack = GTK_STACK (gtk_stack_new ());

  GtkWidget *switcher =
      g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->stack, "halign", GTK_ALIGN_START, NULL);
  GtkWidget *strip = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", switcher, "hscrollbar-policy",
                                   GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);

  gtk_widget_add_css_class (switcher, "tabs");
  gtk_widget_add_css_class (strip, "strip");
  gtk_stack_set_hhomogeneous (self->stack, FALSE);
  gtk_box_append (GTK_BOX (self), strip);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stack));
  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    if ((*command)->report != NULL && !((*command)->flags & MS_COMMAND_HAS_PAGE)
        && ms_command_applies (*command, ms_page_get_run (page), NULL))
      gtk_stack_add_titled (self->stack, ms_report_pane_new (page, *command), (*command)->name,
                            _ ((*command)->title));
}

static GtkWidget *
ms_reports_page_get_main_widget (MsPage *page)
{
  return ms_report_pane_get_view (
      MS_REPORT_PANE (gtk_stack_get_visible_child (MS_REPORTS_PAGE (page)->stack)));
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
