#include "app/gui/ms-run-list.h"

#include "model/io/ms-files.h"

/* A row takes milliseconds to make, so they are made a few to a frame, as they are about to come into view.
 */
#define ROWS_PER_FRAME 6

struct _MsRunList
{
  AdwBin parent_instance;

  GPtrArray *sources;
  GtkListBox *list;
  guint n_rows, filling;
};

G_DEFINE_FINAL_TYPE (MsRunList, ms_run_list, ADW_TYPE_BIN)

static GtkWidget *
new_row (const MsSource *source)
{
  g_autoptr (GDateTime) time =
      g_date_time_new_from_unix_local (ms_files_get_mtime (source->paths[0]) / 1000000000);
  g_autofree char *when = time != NULL ? g_date_time_format (time, "%F %T") : NULL;
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, "title",
                                 source->place, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_LABEL, "label", when, "css-classes",
                                           (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  return row;
}

static void
add_rows (MsRunList *self)
{
  for (guint i = 0; i < ROWS_PER_FRAME && self->n_rows < self->sources->len; i++)
    gtk_list_box_append (self->list, new_row (self->sources->pdata[self->n_rows++]));
}

static GtkAdjustment *
get_adjustment (MsRunList *self)
{
  return gtk_scrolled_window_get_vadjustment (
      GTK_SCROLLED_WINDOW (gtk_widget_get_ancestor (GTK_WIDGET (self->list), GTK_TYPE_SCROLLED_WINDOW)));
}

static gboolean
fill_ahead (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  MsRunList *self = MS_RUN_LIST (widget);
  GtkAdjustment *adjustment = get_adjustment (self);
  double from_top = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_value (adjustment);

  if (self->n_rows < self->sources->len && from_top < 2 * gtk_adjustment_get_page_size (adjustment))
    add_rows (self);
  else
    self->filling = 0;
  return self->filling != 0;
}

/* This is called during layout, when no row may be added. */
static void
on_scrolled (MsRunList *self)
{
  if (self->filling == 0)
    self->filling = gtk_widget_add_tick_callback (GTK_WIDGET (self), fill_ahead, NULL, NULL);
}

static void
on_row_activated (MsRunList *self, GtkListBoxRow *row)
{
  g_signal_emit_by_name (self, "chosen", self->sources->pdata[gtk_list_box_row_get_index (row)]);
}

GtkWidget *
ms_run_list_new (const char *title, GPtrArray *sources)
{
  g_autofree char *count = g_strdup_printf (
      ngettext ("%u run, newest first", "%u runs, newest first", sources->len), sources->len);
  MsRunList *self = g_object_new (MS_TYPE_RUN_LIST, NULL);

  self->sources = g_ptr_array_ref (sources);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  add_rows (self);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (ADW_TYPE_STATUS_PAGE, "title", title, "description", count, "child",
                                   g_object_new (ADW_TYPE_CLAMP, "child", self->list, NULL), NULL));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_object (get_adjustment (self), "changed", G_CALLBACK (on_scrolled), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_adjustment (self), "value-changed", G_CALLBACK (on_scrolled), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static gboolean
ms_run_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (gtk_widget_get_first_child (GTK_WIDGET (MS_RUN_LIST (widget)->list)));
}

static void
ms_run_list_finalize (GObject *object)
{
  g_ptr_array_unref (MS_RUN_LIST (object)->sources);
  G_OBJECT_CLASS (ms_run_list_parent_class)->finalize (object);
}

static void
ms_run_list_class_init (MsRunListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ms_run_list_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ms_run_list_grab_focus;
  g_signal_new ("chosen", MS_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
}

static void
ms_run_list_init (MsRunList *self)
{
}
