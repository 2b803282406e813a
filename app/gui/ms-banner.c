#include "app/gui/ms-banner.h"

#include "widgets/ms-report-cards.h"

struct _MsBanner
{
  GtkBox parent_instance;

  GtkWidget *label, *button;
};

G_DEFINE_FINAL_TYPE (MsBanner, ms_banner, GTK_TYPE_BOX)

void
ms_banner_show (MsBanner *self, const char *text, const char *button_label, const char *action)
{
  gtk_label_set_text (GTK_LABEL (self->label), text);
  g_object_set (self->button, "label", button_label, "action-name", action, "visible", action != NULL, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
ms_banner_hide (MsBanner *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
ms_banner_class_init (MsBannerClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "offer");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
ms_banner_init (MsBanner *self)
{
  GtkWidget *dismiss =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE, "tooltip-text",
                    _ ("Dismiss"), "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE, NULL);

  self->label = ms_label_new ("", NULL, TRUE);
  self->button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_set_hexpand (self->label, TRUE);
  gtk_widget_set_valign (self->label, GTK_ALIGN_CENTER);
  gtk_accessible_update_property (GTK_ACCESSIBLE (dismiss), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Dismiss"), -1);
  g_signal_connect_swapped (dismiss, "clicked", G_CALLBACK (ms_banner_hide), self);
  gtk_box_set_spacing (GTK_BOX (self), 6);
  gtk_box_append (GTK_BOX (self), self->label);
  gtk_box_append (GTK_BOX (self), self->button);
  gtk_box_append (GTK_BOX (self), dismiss);
  ms_banner_hide (self);
}
