#include "app/gui/ms-file-dialog.h"

typedef struct
{
  GWeakRef owner;
  MsFileChosen chosen;
  gpointer data;
  GDestroyNotify free_data;
} Asking;

static void
on_response (GtkNativeDialog *dialog, int response, Asking *asking)
{
  g_autoptr (GtkWidget) owner = g_weak_ref_get (&asking->owner);
  g_autoptr (GListModel) files = response == GTK_RESPONSE_ACCEPT && owner != NULL
                                     ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog))
                                     : NULL;

  for (guint i = 0; files != NULL && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      asking->chosen (owner, file, asking->data);
    }
  if (asking->free_data != NULL)
    asking->free_data (asking->data);
  g_weak_ref_clear (&asking->owner);
  g_free (asking);
  g_object_unref (dialog);
}

void
ms_choose_files (GtkWidget *owner,
                 GtkFileChooserAction action,
                 const char *title,
                 const char *suggestion,
                 MsFileChosen chosen,
                 gpointer data,
                 GDestroyNotify free_data)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (owner)), action, NULL, NULL);
  Asking *asking = g_new (Asking, 1);

  *asking = (Asking){ .chosen = chosen, .data = data, .free_data = free_data };
  g_weak_ref_init (&asking->owner, owner);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog), action == GTK_FILE_CHOOSER_ACTION_OPEN);
  if (suggestion != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), suggestion);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), asking);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}
