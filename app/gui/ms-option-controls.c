#include "app/gui/ms-option-controls.h"

typedef struct
{
  const MsOption *option;
  MsOptions *options;
  void (*changed) (gpointer);
  gpointer data;
} Binding;

/* The box of a flag that turns something off is ticked while the flag is not set. */
static gboolean
is_negative (const MsOption *option)
{
  return g_str_has_prefix (option->name, "no-");
}

static const char *
read_control (GtkWidget *control, const MsOption *option)
{
  if (GTK_IS_CHECK_BUTTON (control))
    return gtk_check_button_get_active (GTK_CHECK_BUTTON (control)) != is_negative (option) ? "" : NULL;
  if (GTK_IS_DROP_DOWN (control))
    return gtk_string_object_get_string (gtk_drop_down_get_selected_item (GTK_DROP_DOWN (control)));

  const char *text = gtk_editable_get_text (GTK_EDITABLE (control));

  return *text != '\0' ? text : NULL;
}

/* Grouped check buttons would not do: none of the flags need be set. */
static void
clear_rivals (GtkWidget *control, const char *group)
{
  for (GtkWidget *other = gtk_widget_get_first_child (gtk_widget_get_parent (control)); other != NULL;
       other = gtk_widget_get_next_sibling (other))
    if (other != control && g_strcmp0 (g_object_get_data (G_OBJECT (other), "group"), group) == 0)
      gtk_check_button_set_active (GTK_CHECK_BUTTON (other), FALSE);
}

static void
on_changed (GtkWidget *control, GParamSpec *property, Binding *binding)
{
  if (binding->option->group != NULL && read_control (control, binding->option) != NULL)
    clear_rivals (control, binding->option->group);

  g_autoptr (GError) error = NULL;
  gboolean valid =
      ms_options_set (binding->options, binding->option, read_control (control, binding->option), &error);

  (valid ? gtk_widget_remove_css_class : gtk_widget_add_css_class) (control, "error");
  gtk_widget_set_tooltip_text (control, valid ? _ (binding->option->help) : error->message);
  if (valid)
    binding->changed (binding->data);
}

/* Gives the signal that tells of a change. */
static GtkWidget *
new_control (const MsOption *option, const MsOptions *options, const char **signal)
{
  if (option->type == MS_OPTION_FLAG)
    {
      *signal = "notify::active";
      return g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ (option->title), "active",
                           (ms_options_get (options, option) != NULL) != is_negative (option), NULL);
    }
  if (option->type == MS_OPTION_CHOICE)
    {
      g_auto (GStrv) words = g_strsplit (option->placeholder, "|", -1);
      GtkWidget *choice = gtk_drop_down_new_from_strings ((const char *const *) words);

      *signal = "notify::selected";
      gtk_drop_down_set_selected (GTK_DROP_DOWN (choice),
                                  (guint) MAX (ms_options_get_choice (options, option), 0));
      return choice;
    }

  int width = option->type == MS_OPTION_COUNT ? 4 : 10;

  *signal = "notify::text";
  return g_object_new (GTK_TYPE_ENTRY, "text",
                       ms_options_get (options, option) != option->fallback ? ms_options_get (options, option)
                                                                            : "",
                       "placeholder-text",
                       option->fallback != NULL          ? option->fallback
                       : option->type == MS_OPTION_COUNT ? _ ("auto")
                                                         : option->placeholder,
                       "width-chars", width, "max-width-chars", width, NULL);
}

static void
free_binding (gpointer binding, GClosure *closure)
{
  g_free (binding);
}

void
ms_add_option_controls (GtkBox *box,
                        const MsOption *const *declared,
                        MsOptions *options,
                        void (*changed) (gpointer),
                        gpointer data)
{
  for (; declared != NULL && *declared != NULL; declared++)
    {
      Binding binding = { *declared, options, changed, data };
      const char *signal;

      if (binding.option->title == NULL)
        continue;

      GtkWidget *control = new_control (binding.option, options, &signal);

      g_object_set_data (G_OBJECT (control), "group", (gpointer) binding.option->group);
      gtk_widget_set_tooltip_text (control, _ (binding.option->help));
      gtk_accessible_update_property (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      _ (binding.option->title), -1);
      g_signal_connect_data (control, signal, G_CALLBACK (on_changed), g_memdup2 (&binding, sizeof binding),
                             free_binding, 0);
      if (binding.option->type != MS_OPTION_FLAG)
        gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", _ (binding.option->title), "margin-start",
                                           6, "xalign", 0.0, NULL));
      gtk_box_append (box, control);
    }
}
