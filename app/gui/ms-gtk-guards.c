#include "app/gui/ms-gtk-guards.h"

#define TOAST_ARRIVAL_MS 600 /* it slides in for up to 500 */

/* A popover that goes out of view with its page, as when a reload ends, would keep its grab in GTK 4.8, and
 * the window would never take input again. */
static gboolean
close_unmapped_popover (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  if (GTK_IS_POPOVER (g_value_get_object (values)))
    gtk_popover_popdown (g_value_get_object (values));
  return TRUE;
}

/* A late event can give the pointer to a popover that has closed, and the window's next layout crashes if
 * that has lost its surface by then. A change of sensitivity makes GTK look again for what is under the
 * pointer. */
static gboolean
release_pointer (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);

  if (GTK_IS_POPOVER (widget) && gtk_widget_get_sensitive (widget))
    {
      gtk_widget_set_sensitive (widget, FALSE);
      gtk_widget_set_sensitive (widget, TRUE);
    }
  return TRUE;
}

static gboolean
allow_clicks (gpointer widget)
{
  gtk_widget_set_can_target (widget, TRUE);
  return G_SOURCE_REMOVE;
}

/* libadwaita 1.2 frees a toast that is closed while it slides in, and then goes on sliding it. */
static gboolean
shield_arriving_toast (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);

  if (g_str_equal (gtk_widget_get_css_name (widget), "toast") && adw_get_enable_animations (widget))
    {
      gtk_widget_set_can_target (widget, FALSE);
      g_timeout_add_full (G_PRIORITY_LOW, TOAST_ARRIVAL_MS, allow_clicks, g_object_ref (widget),
                          g_object_unref);
    }
  return TRUE;
}

void
ms_guard_popups (void)
{
  g_type_class_unref (g_type_class_ref (GTK_TYPE_WIDGET));
  g_signal_add_emission_hook (g_signal_lookup ("unmap", GTK_TYPE_WIDGET), 0, close_unmapped_popover, NULL,
                              NULL);
  g_signal_add_emission_hook (g_signal_lookup ("unrealize", GTK_TYPE_WIDGET), 0, release_pointer, NULL, NULL);
  g_signal_add_emission_hook (g_signal_lookup ("map", GTK_TYPE_WIDGET), 0, shield_arriving_toast, NULL, NULL);
}

static void
release_when_idle (gpointer widget)
{
  g_idle_add_once (g_object_unref, widget);
}

/* A label that takes the focus then looks at the widget that had it. If that has left the window, as in a
 * reload, the focus was all that kept it alive. */
static void
hold_focus_widget (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  g_object_set_data_full (G_OBJECT (window), "held-focus", focus != NULL ? g_object_ref (focus) : NULL,
                          release_when_idle);
}

void
ms_guard_focus (GtkWindow *window)
{
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (hold_focus_widget), NULL);
}
