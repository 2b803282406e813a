#include "app/gui/ms-gtk-guards.h"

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

void
ms_guard_popovers (void)
{
  g_type_class_unref (g_type_class_ref (GTK_TYPE_WIDGET));
  g_signal_add_emission_hook (g_signal_lookup ("unmap", GTK_TYPE_WIDGET), 0, close_unmapped_popover, NULL,
                              NULL);
  g_signal_add_emission_hook (g_signal_lookup ("unrealize", GTK_TYPE_WIDGET), 0, release_pointer, NULL, NULL);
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
