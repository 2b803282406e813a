#include "app/gui/ms-popover-guards.h"

#include <gtk/gtk.h>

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
ms_popover_guards_install (void)
{
  g_type_class_unref (g_type_class_ref (GTK_TYPE_WIDGET));
  g_signal_add_emission_hook (g_signal_lookup ("unmap", GTK_TYPE_WIDGET), 0, close_unmapped_popover, NULL,
                              NULL);
  g_signal_add_emission_hook (g_signal_lookup ("unrealize", GTK_TYPE_WIDGET), 0, release_pointer, NULL, NULL);
}
