#include "app/gui/ms-channel-menu.h"

#include "app/gui/ms-option-controls.h"

typedef struct
{
  MsOptions *options;
  MsChannelsChanged changed;
  gpointer data;
} Menu;

static void
free_menu (gpointer data)
{
  ms_options_free (((Menu *) data)->options);
  g_free (data);
}

static void
on_edited (gpointer data)
{
  const Menu *menu = data;

  menu->changed (menu->data, menu->options);
}

GtkWidget *
ms_channel_menu_new (const MsRun *run, MsChannelsChanged changed, gpointer data)
{
  Menu *menu = g_memdup2 (&(Menu){ ms_options_copy (run->options), changed, data }, sizeof (Menu));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Channels"), "popover",
                                    g_object_new (GTK_TYPE_POPOVER, "child", box, NULL), NULL);

  ms_add_option_controls (GTK_BOX (box), run->format->timeline_options, menu->options, on_edited, menu);
  g_object_set_data_full (G_OBJECT (button), "menu", menu, free_menu);
  return button;
}
