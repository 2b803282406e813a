#include "app/gui/ms-graph-page.h"

#include "app/commands/ms-export-command.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-node-sets.h"
#include "model/analysis/ms-reduction.h"
#include "widgets/ms-graph-view.h"

/* A graph of more tasks than this is folded at first. */
#define FOLDED_FROM 120

struct _MsGraphPage
{
  MsPage parent_instance;

  MsGraphView *view;
  GtkDropDown *mode, *coloring, *flow, *engine;
  GtkToggleButton *fold, *focus, *path;
  GtkCheckButton *ports, *faint;
  GtkSpinButton *depth;
  GtkWidget *spinner;

  guint32 centre; /* of the focus, or MS_NONE */
  guint8 *lit, *dropped;
  int pending_step;
  MsJob *laying_out, *lighting, *reducing;
};

G_DEFINE_FINAL_TYPE (MsGraphPage, ms_graph_page, MS_TYPE_PAGE)

static MsSession *
get_session (MsGraphPage *self)
{
  return ms_page_get_session (MS_PAGE (self));
}

static MsRef
get_selected_node (MsGraphPage *self)
{
  return ms_run_convert (ms_page_get_run (MS_PAGE (self)), ms_session_get_selection (get_session (self)),
                         MS_REF_NODE);
}

/* None of this moves anything. */
static void
update_scene (MsGraphPage *self)
{
  MsGraphScene *scene = ms_graph_view_get_scene (self->view);

  if (scene->diagram == NULL)
    return;
  scene->coloring = gtk_drop_down_get_selected (self->coloring);
  scene->hides_dropped = !gtk_check_button_get_active (self->faint);
  ms_graph_scene_set_lit (scene, self->lit);
  ms_graph_scene_set_dropped (scene, self->dropped);
  ms_canvas_repaint (MS_CANVAS (self->view));
}

typedef struct
{
  MsRun *run;
  MsDiagramOptions options;
} LayoutRequest;

static void
free_layout_request (gpointer request)
{
  ms_run_unref (((LayoutRequest *) request)->run);
  g_free (request);
}

static gpointer
lay_out (gpointer data, MsJob *job, GError **error)
{
  LayoutRequest *request = data;

  return ms_diagram_new (request->run, request->options, job, error);
}

static void
show_diagram (gpointer owner, gpointer diagram, const GError *error)
{
  MsGraphPage *self = owner;

  gtk_widget_set_visible (self->spinner, FALSE);
  ms_graph_view_set_diagram (self->view, diagram, error != NULL ? error->message : NULL);
  update_scene (self);
}

static void
start_layout (MsGraphPage *self)
{
  static const MsWork work = { lay_out, free_layout_request, (GDestroyNotify) ms_diagram_free, show_diagram };
  MsRef node = get_selected_node (self);

  self->centre = !gtk_toggle_button_get_active (self->focus) ? MS_NONE
                 : node.kind != MS_REF_NONE                  ? node.index
                                                             : self->centre;
  gtk_widget_set_sensitive (GTK_WIDGET (self->focus), node.kind != MS_REF_NONE || self->centre != MS_NONE);

  LayoutRequest request = {
    ms_run_ref (ms_page_get_run (MS_PAGE (self))),
    { gtk_drop_down_get_selected (self->flow), (int) gtk_drop_down_get_selected (self->engine),
      gtk_toggle_button_get_active (self->fold), gtk_check_button_get_active (self->ports), self->centre,
      (guint) gtk_spin_button_get_value_as_int (self->depth) },
  };

  gtk_widget_set_visible (self->spinner, TRUE);
  ms_work_start (&self->laying_out, &work, self, g_memdup2 (&request, sizeof request));
}

static void
on_activated (MsGraphPage *self)
{
  if (self->centre != MS_NONE)
    start_layout (self);
}

static gpointer
find_dropped (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_flag_dropped_edges (request->run, request->number, job, error);
}

static void
show_dropped (gpointer owner, gpointer dropped, const GError *error)
{
  MsGraphPage *self = owner;

  g_free (self->dropped);
  self->dropped = dropped;
  update_scene (self);
}

static void
on_mode_changed (MsGraphPage *self)
{
  static const MsWork work = { find_dropped, ms_request_free, g_free, show_dropped };
  MsRequest *request = ms_session_new_request (get_session (self));

  request->number = (int) gtk_drop_down_get_selected (self->mode);
  ms_work_start (&self->reducing, &work, self, request);
}

static void
ms_graph_page_step (MsPage *page, gboolean backwards)
{
  MsGraphPage *self = MS_GRAPH_PAGE (page);
  MsRef next = self->lighting == NULL ? ms_graph_view_find_next (self->view, TRUE, backwards) : MS_NO_REF;

  self->pending_step = self->lighting == NULL ? 0 : backwards ? -1 : 1;
  if (next.kind == MS_REF_NONE)
    return;
  ms_session_select (get_session (self), next);
  ms_graph_view_reveal (self->view, FALSE);
}

/* What is searched for is lit; else a selected name; else, if it is wanted, the critical path. */
static gpointer
find_lit (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  if (*request->search != '\0')
    return ms_flag_matching_nodes (request->run, request->search);
  if (ms_ref_is_name (request->selection))
    return ms_flag_named_nodes (request->run, request->selection);
  return request->number ? ms_flag_path_nodes (request->run, 0, job, error) : NULL;
}

static void
show_lit (gpointer owner, gpointer lit, const GError *error)
{
  MsGraphPage *self = owner;
  guint32 n_nodes = ms_run_get_graph (ms_page_get_run (owner))->links->n_nodes, count = 0;

  g_free (self->lit);
  self->lit = lit;
  update_scene (self);
  for (guint32 node = 0; node < n_nodes && lit != NULL; node++)
    count += self->lit[node];

  g_autofree char *status = g_strdup_printf (ngettext ("%u node", "%u nodes", count), count);

  if (*ms_session_get_search (get_session (self)) != '\0')
    ms_session_set_search_status (get_session (self), status);
  if (self->pending_step != 0)
    ms_graph_page_step (owner, self->pending_step < 0);
}

static void
ms_graph_page_search_changed (MsPage *page)
{
  static const MsWork work = { find_lit, ms_request_free, g_free, show_lit };
  MsGraphPage *self = MS_GRAPH_PAGE (page);
  MsRequest *request = ms_session_new_request (get_session (self));

  request->number = gtk_toggle_button_get_active (self->path);
  self->pending_step = 0;
  ms_work_start (&self->lighting, &work, self, request);
}

static void
ms_graph_page_selection_changed (MsPage *page)
{
  MsGraphPage *self = MS_GRAPH_PAGE (page);
  const MsDiagram *diagram = ms_graph_view_get_scene (self->view)->diagram;
  MsRef selection = ms_session_get_selection (get_session (self)), node = get_selected_node (self);

  ms_graph_view_set_selection (self->view, selection);
  gtk_widget_set_sensitive (GTK_WIDGET (self->focus), node.kind != MS_REF_NONE || self->centre != MS_NONE);
  if (self->centre != MS_NONE && node.kind != MS_REF_NONE
      && (diagram == NULL || diagram->box_of[node.index] == MS_NONE))
    start_layout (self);
  if (*ms_session_get_search (get_session (self)) == '\0'
      && (self->lit != NULL || self->lighting != NULL || ms_ref_is_name (selection)))
    ms_graph_page_search_changed (page);
}

static void
set_choices (GtkDropDown *choice, const char *const *titles)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (titles);

  gtk_drop_down_set_model (choice, G_LIST_MODEL (list));
}

static void
ms_graph_page_start (MsPage *page)
{
  MsGraphPage *self = MS_GRAPH_PAGE (page);
  MsRun *run = ms_page_get_run (page);
  const MsGraph *graph = ms_run_get_graph (run);
  g_auto (GStrv) engines = g_strsplit (MS_ENGINE_WORDS, "|", -1);
  const char *modes[MS_N_EDGE_MODES + 1] = { NULL };

  for (MsEdgeMode mode = 0; mode < MS_N_EDGE_MODES; mode++)
    modes[mode] = ms_edge_mode_get_title (mode);
  set_choices (self->mode, modes);
  set_choices (self->coloring, (const char *[]){ _ ("By kind"), _ ("By kernel"),
                                                 graph->has_times ? _ ("By time") : NULL, NULL });
  set_choices (self->flow, (const char *[]){ _ ("Left to right"), _ ("Top to bottom"), _ ("Bottom to top"),
                                             _ ("Right to left"), NULL });
  set_choices (self->engine, (const char *const *) engines);
  gtk_toggle_button_set_active (self->fold, graph->links->n_nodes > FOLDED_FROM);
  gtk_widget_set_sensitive (GTK_WIDGET (self->mode), ms_run_can_reduce (run));
  gtk_widget_set_sensitive (GTK_WIDGET (self->ports), graph->has_ports);
  gtk_widget_set_visible (GTK_WIDGET (self->path), ms_run_check_schedules (run, NULL));

  const struct
  {
    gpointer control;
    const char *signal;
    void (*handler) (MsGraphPage *);
  } connections[] = {
    { self->mode, "notify::selected", on_mode_changed },
    { self->coloring, "notify::selected", update_scene },
    { self->faint, "toggled", update_scene },
    { self->flow, "notify::selected", start_layout },
    { self->engine, "notify::selected", start_layout },
    { self->fold, "toggled", start_layout },
    { self->focus, "toggled", start_layout },
    { self->ports, "toggled", start_layout },
    { self->depth, "value-changed", start_layout },
    { self->view, "activated", on_activated },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (connections); i++)
    g_signal_connect_swapped (connections[i].control, connections[i].signal,
                              G_CALLBACK (connections[i].handler), self);
  g_signal_connect_swapped (self->path, "toggled", G_CALLBACK (ms_graph_page_search_changed), self);
  ms_page_follow_canvas (page, MS_CANVAS (self->view));
  self->centre = MS_NONE;
  start_layout (self);
}

static void
ms_graph_page_reveal (MsPage *page, gboolean closely)
{
  ms_graph_view_reveal (MS_GRAPH_PAGE (page)->view, closely);
}

static GtkWidget *
ms_graph_page_get_main_widget (MsPage *page)
{
  return GTK_WIDGET (MS_GRAPH_PAGE (page)->view);
}

static void
ms_graph_page_describe (MsPage *page, MsExportRequest *request)
{
  MsGraphPage *self = MS_GRAPH_PAGE (page);

  request->graph.fold = gtk_toggle_button_get_active (self->fold);
  request->graph.shows_dropped = gtk_check_button_get_active (self->faint);
  request->graph.focus = self->centre;
  request->graph.depth = (guint) gtk_spin_button_get_value_as_int (self->depth);
  request->graph.coloring = gtk_drop_down_get_selected (self->coloring);
  ms_options_set_choice (request->options, &ms_option_edge_mode, gtk_drop_down_get_selected (self->mode));
  ms_options_set_choice (request->options, &ms_option_direction, gtk_drop_down_get_selected (self->flow));
  ms_options_set_choice (request->options, &ms_option_engine, gtk_drop_down_get_selected (self->engine));
  ms_options_set_flag (request->options, &ms_option_tensor_info, gtk_check_button_get_active (self->ports));
}

static void
ms_graph_page_dispose (GObject *object)
{
  MsGraphPage *self = MS_GRAPH_PAGE (object);

  G_OBJECT_CLASS (ms_graph_page_parent_class)->dispose (object);
  ms_work_cancel (&self->laying_out);
  ms_work_cancel (&self->lighting);
  ms_work_cancel (&self->reducing);
  g_clear_pointer (&self->lit, g_free);
  g_clear_pointer (&self->dropped, g_free);
}

static void
ms_graph_page_class_init (MsGraphPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  MsPageClass *page_class = MS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_graph_page_dispose;
  page_class->start = ms_graph_page_start;
  page_class->describe = ms_graph_page_describe;
  page_class->selection_changed = ms_graph_page_selection_changed;
  page_class->search_changed = ms_graph_page_search_changed;
  page_class->reveal = ms_graph_page_reveal;
  page_class->step = ms_graph_page_step;
  page_class->get_main_widget = ms_graph_page_get_main_widget;

  g_type_ensure (MS_TYPE_GRAPH_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-graph-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, view);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, mode);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, coloring);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, flow);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, engine);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, fold);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, focus);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, path);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, ports);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, faint);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, depth);
  gtk_widget_class_bind_template_child (widget_class, MsGraphPage, spinner);
}

static void
ms_graph_page_init (MsGraphPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
