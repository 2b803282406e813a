/* usage: drag-source PATH...
 * Stands in for a file manager: a window from which the paths can be dragged. */

#include <adwaita.h>

int
main (int argc, char **argv)
{
  g_autoptr (GString) uris = g_string_new (NULL);

  gtk_init ();
  for (int i = 1; i < argc; i++)
    {
      g_autofree char *uri = g_filename_to_uri (argv[i], NULL, NULL);

      g_string_append_printf (uris, "%s\r\n", uri);
    }

  g_autoptr (GBytes) bytes = g_bytes_new (uris->str, uris->len);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_for_bytes ("text/uri-list", bytes);
  GtkWidget *label = gtk_label_new ("Files");

  gtk_widget_add_controller (label, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gtk_window_present (g_object_new (GTK_TYPE_WINDOW, "title", "Drag source", "default-width", 300,
                                    "default-height", 300, "child", label, NULL));
  for (;;)
    g_main_context_iteration (NULL, TRUE);
}
