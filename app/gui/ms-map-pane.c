#include "app/gui/ms-map-pane.h"

#include "widgets/ms-map-view.h"

struct _MsMapPane
{
  MsPage parent_instance;

  MsMapView *view;
  GtkDropDown *measure;
  GtkButton *chosen;

  MsJob *measuring;
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (MsMapPane, ms_map_pane, MS_TYPE_PAGE)

static void refresh (MsMapPane *self);

static gpointer
build_map (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return request->run->format->build_map (request->run, (guint) request->number, &request->range, job, error);
}

static void
show_map (gpointer owner, gpointer grid, const GError *error)
{
  MsMapPane *self = owner;

  ms_map_view_set_map (self->view, ms_page_get_run (owner), grid,
                       grid != NULL
                           ? gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->measure))
                           : error->message);
  if (self->is_stale)
    refresh (self);
}

/* The view moves with every frame, so work under way is finished and shown rather than cancelled. */
static void
refresh (MsMapPane *self)
{
  static const MsWork work = { build_map, ms_request_free, (GDestroyNotify) ms_grid_unref, show_map };
  MsSession *session = ms_page_get_session (MS_PAGE (self));

  self->is_stale = self->measuring != NULL || !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->is_stale)
    return;

  MsRequest request = { ms_run_ref (ms_session_get_run (session)), .range = ms_session_get_view (session),
                        .number = (int) gtk_drop_down_get_selected (self->measure) };

  ms_work_start (&self->measuring, &work, self, g_memdup2 (&request, sizeof request));
}

static void
on_picked (MsMapPane *self, GHashTable *ids)
{
  ms_session_set_groups (ms_page_get_session (MS_PAGE (self)), ids);
}

static void
on_chosen_clicked (MsMapPane *self)
{
  on_picked (self, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
ms_map_pane_groups_changed (MsPage *page)
{
  MsMapPane *self = MS_MAP_PANE (page);
  GHashTable *ids = ms_session_get_groups (ms_page_get_session (page));
  guint count = ids != NULL ? g_hash_table_size (ids) : 0;

  /* Translators: on a button that shows all tiles again. */
  g_autofree char *label = g_strdup_printf (ngettext ("%u tile ×", "%u tiles ×", count), count);

  gtk_button_set_label (self->chosen, count > 0 ? label : _ ("All tiles"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->chosen), count > 0);
  ms_map_view_set_chosen (self->view, ids);
}

static void
ms_map_pane_start (MsPage *page)
{
  MsMapPane *self = MS_MAP_PANE (page);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (const char *const *title = ms_page_get_run (page)->format->map_measures; *title != NULL; title++)
    gtk_string_list_append (titles, _ (*title));
  gtk_drop_down_set_model (self->measure, G_LIST_MODEL (titles));
  g_signal_connect_swapped (self->measure, "notify::selected", G_CALLBACK (refresh), self);
  g_signal_connect_object (ms_page_get_session (page), "view-changed", G_CALLBACK (refresh), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (refresh), NULL);
}

static void
ms_map_pane_dispose (GObject *object)
{
  ms_work_cancel (&MS_MAP_PANE (object)->measuring);
  G_OBJECT_CLASS (ms_map_pane_parent_class)->dispose (object);
}

static void
ms_map_pane_class_init (MsMapPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_map_pane_dispose;
  MS_PAGE_CLASS (klass)->start = ms_map_pane_start;
  MS_PAGE_CLASS (klass)->groups_changed = ms_map_pane_groups_changed;

  g_type_ensure (MS_TYPE_MAP_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-map-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, MsMapPane, view);
  gtk_widget_class_bind_template_child (widget_class, MsMapPane, measure);
  gtk_widget_class_bind_template_child (widget_class, MsMapPane, chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen_clicked);
}

static void
ms_map_pane_init (MsMapPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
