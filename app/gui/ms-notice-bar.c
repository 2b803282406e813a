#include "app/gui/ms-notice-bar.h"

#include "widgets/ms-report-cards.h"

#define MAX_LISTED 50

static GtkWidget *
new_list (const GPtrArray *notices)
{
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);

  for (guint i = 0; i < MIN (notices->len, MAX_LISTED); i++)
    {
      GtkWidget *label = ms_label_new (((const MsNotice *) notices->pdata[i])->text, NULL, TRUE);

      gtk_label_set_selectable (GTK_LABEL (label), TRUE);
      gtk_box_append (GTK_BOX (list), label);
    }
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                       "propagate-natural-height", TRUE, "max-content-height", 160, "margin-start", 20,
                       "margin-top", 4, NULL);
}

GtkWidget *
ms_notice_bar_new (const MsRun *run)
{
  const MsNotice *leading = NULL;

  for (guint i = 0; i < run->notices->len; i++)
    if (leading == NULL || ((const MsNotice *) run->notices->pdata[i])->kind > leading->kind)
      leading = run->notices->pdata[i];
  if (leading == NULL)
    return NULL;

  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  guint n_others = run->notices->len - 1;
  g_autoptr (GString) line = g_string_new (leading->text);

  if (n_others > 0)
    g_string_append_printf (g_string_append (line, "  ·  "),
                            ngettext ("and %u more", "and %u more", n_others), n_others);
  GtkWidget *list = new_list (run->notices);
  GtkWidget *expander =
      g_object_new (GTK_TYPE_EXPANDER, "label-widget", ms_label_new (line->str, NULL, FALSE), "child", list,
                    "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  /* Or else GTK 4.8 lets Tab into the list while it is folded away. */
  g_object_bind_property (expander, "expanded", list, "visible", G_BINDING_SYNC_CREATE);
  gtk_box_append (GTK_BOX (bar), expander);
  gtk_widget_add_css_class (bar, "notices");
  if (leading->kind == MS_NOTICE_WARNING)
    gtk_widget_add_css_class (bar, "has-warning");
  return bar;
}
