#include "app/gui/ms-choice-bar.h"

#include "widgets/ms-report-cards.h"

#define LEAST_SEARCHED 12

/* A menu makes a widget for every entry, and a drop-down only for some. */
#define MAX_IN_MENU 16

static void
on_selected (GtkDropDown *chooser, GParamSpec *property, gpointer number)
{
  guint entry = gtk_drop_down_get_selected (chooser),
        n_prompts = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (chooser), "n-prompts"));

  if (entry != GTK_INVALID_LIST_POSITION && entry >= n_prompts)
    gtk_widget_activate_action (GTK_WIDGET (chooser), "tab.choose", "(uu)", GPOINTER_TO_UINT (number),
                                entry - n_prompts);
}

/* A drop-down always shows an entry, so one that is open begins with a prompt. */
static GtkWidget *
new_chooser (const MsChoice *choice, guint number)
{
  GtkStringList *labels = gtk_string_list_new ((const char *const *) choice->labels->pdata);
  gboolean is_open = choice->chosen == MS_NONE;

  if (is_open)
    gtk_string_list_splice (
        labels, 0, 0, (const char *const[]){ choice->option != NULL ? _ ("Choose…") : choice->title, NULL });

  GtkWidget *chooser = gtk_drop_down_new (
      G_LIST_MODEL (labels), gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string"));

  g_object_set (chooser, "selected", is_open ? 0 : choice->chosen, "enable-search",
                choice->labels->len >= LEAST_SEARCHED, NULL);
  g_object_set_data (G_OBJECT (chooser), "n-prompts", GUINT_TO_POINTER (is_open));
  gtk_widget_add_css_class (chooser, is_open && choice->option != NULL ? "undecided" : "decided");
  gtk_accessible_update_property (GTK_ACCESSIBLE (chooser), GTK_ACCESSIBLE_PROPERTY_LABEL, choice->title, -1);
  g_signal_connect (chooser, "notify::selected", G_CALLBACK (on_selected), GUINT_TO_POINTER (number));
  return chooser;
}

static void
show_prompt (GtkDropDown *chooser)
{
  gtk_drop_down_set_selected (chooser, 0);
}

static GtkWidget *
new_opener (const MsChoice *choice, guint number)
{
  if (choice->labels->len > MAX_IN_MENU)
    {
      GtkWidget *chooser = new_chooser (choice, number);

      g_object_set (chooser, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
      g_signal_connect_after (chooser, "notify::selected", G_CALLBACK (show_prompt), NULL);
      return chooser;
    }
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < choice->labels->len; i++)
    {
      g_autoptr (GMenuItem) item = ms_menu_item_new (choice->labels->pdata[i]);

      g_menu_item_set_action_and_target (item, "tab.choose", "(uu)", number, i);
      g_menu_append_item (menu, item);
    }
  return g_object_new (GTK_TYPE_MENU_BUTTON, "label", choice->title, "menu-model", menu, "hexpand", TRUE,
                       "halign", GTK_ALIGN_END, NULL);
}

void
ms_choice_bar_fill (GtkBox *box, const MsRun *run)
{
  ms_box_clear (box);
  for (guint i = 0; i < run->choices->len; i++)
    {
      const MsChoice *choice = run->choices->pdata[i];

      if (choice->option != NULL)
        gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", choice->title, "margin-start", 10, NULL));
      gtk_box_append (box, (choice->option != NULL ? new_chooser : new_opener) (choice, i));
    }
}
