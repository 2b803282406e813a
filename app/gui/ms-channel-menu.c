#include "app/gui/ms-channel-menu.h"

#include "app/gui/ms-option-controls.h"
#include "app/gui/ms-tab.h"

#define OPTIONS_KEY "options"

static MsTab *
get_tab (gpointer widget)
{
  return MS_TAB (gtk_widget_get_ancestor (widget, MS_TYPE_TAB));
}

static void
on_edited (gpointer apply)
{
  gtk_widget_add_css_class (apply, "suggested-action");
}

static void
on_apply (GtkWidget *apply)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (apply, GTK_TYPE_POPOVER)));
  ms_tab_set_options (get_tab (apply), g_object_get_data (G_OBJECT (apply), OPTIONS_KEY));
}

static void
create_popover (GtkMenuButton *button, gpointer declared)
{
  if (gtk_menu_button_get_popover (button) != NULL)
    return;

  MsOptions *options = ms_options_copy (ms_tab_get_options (get_tab (button)));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *apply = gtk_button_new_with_label (_ ("Apply"));

  g_object_set_data_full (G_OBJECT (apply), OPTIONS_KEY, options, (GDestroyNotify) ms_options_free);
  g_signal_connect (apply, "clicked", G_CALLBACK (on_apply), NULL);
  ms_add_option_controls (GTK_BOX (box), declared, options, on_edited, apply);
  gtk_box_append (GTK_BOX (box), apply);
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", box, NULL));
}

GtkWidget *
ms_channel_menu_new (const MsOption *const *declared)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Channels"), "tooltip-text",
                                    _ ("Choose the tiles and tracks of the timeline"), NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_popover, (gpointer) declared, NULL);
  return button;
}
