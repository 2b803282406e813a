#include "app/gui/ms-timeline-page.h"

#include "app/commands/ms-command.h"
#include "app/commands/ms-export-command.h"
#include "app/gui/ms-channel-menu.h"
#include "app/gui/ms-tab.h"
#include "app/gui/ms-tables-pane.h"
#include "app/gui/ms-what-if-pane.h"
#include "model/analysis/ms-slice-totals.h"
#include "widgets/ms-report-cards.h"
#include "widgets/ms-timeline-view.h"

#define RANGE_TAB "selection"

struct _MsTimelinePage
{
  MsPage parent_instance;

  MsTimelineView *view;
  MsTablesPane *tables;
  GtkEditable *filter;
  GtkWidget *path_controls;
  GtkDropDown *path_kind;
  GtkToggleButton *dim, *arrows, *by_engine, *overhead, *show_tables, *what_if;
  GtkBox *below;
  MsPage *what_if_pane; /* may be NULL */

  const MsPathLane *path;
  MsHighlight *matches; /* of the search, or else of a selected name; may be NULL */
  gboolean wants_name;
  int pending_step; /* 1 or -1, if one was asked for while the search ran */
  MsJob *finding_path, *counting, *matching, *totalling, *reporting, *varying;
};

G_DEFINE_FINAL_TYPE (MsTimelinePage, ms_timeline_page, MS_TYPE_PAGE)

static MsSession *
get_session (MsTimelinePage *self)
{
  return ms_page_get_session (MS_PAGE (self));
}

static void
update_highlight (MsTimelinePage *self)
{
  const MsHighlight *path =
      self->path != NULL && gtk_toggle_button_get_active (self->dim) ? self->path->highlight : NULL;
  gboolean has_matches = self->matches != NULL
                         && (self->matches->count > 0 || *ms_session_get_search (get_session (self)) != '\0');

  ms_timeline_view_set_highlight (self->view, has_matches ? self->matches : path);
}

static gpointer
find_path (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return (gpointer) ms_run_get_path_lane (request->run, request->number, job, error);
}

static void
show_path (gpointer owner, gpointer path, const GError *error)
{
  MsTimelinePage *self = owner;

  self->path = path;
  ms_timeline_view_set_path (self->view, path);
  gtk_widget_set_visible (self->path_controls, path != NULL);
  update_highlight (self);
}

static void
on_path_kind_changed (MsTimelinePage *self)
{
  static const MsWork work = { find_path, ms_request_free, NULL, show_path };
  MsRequest *request = ms_session_new_request (get_session (self));

  request->number = (int) gtk_drop_down_get_selected (self->path_kind);
  ms_work_start (&self->finding_path, &work, self, request);
}

/* The list has a line on what each path answers. */
static void
set_up_path_kind (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_box_append (GTK_BOX (box), ms_label_new ("", "heading", TRUE));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "css-classes",
                                               (const char *[]){ "dim-label", NULL }, NULL));
  gtk_list_item_set_child (item, box);
}

static void
bind_path_kind (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_list_item_get_child (item);
  guint kind = gtk_list_item_get_position (item);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)), ms_path_get_title (kind));
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), ms_path_get_description (kind));
}

static gpointer
count_overhead (gpointer data, MsJob *job, GError **error)
{
  return (gpointer) ms_run_get_overhead_counters (((MsRequest *) data)->run, job, error);
}

static void
show_overhead (gpointer owner, gpointer counters, const GError *error)
{
  MsTimelinePage *self = owner;

  ms_timeline_view_set_overhead (self->view, gtk_toggle_button_get_active (self->overhead) ? counters : NULL);
  if (error != NULL)
    ms_toast (owner, error->message);
}

static void
on_overhead_toggled (MsTimelinePage *self)
{
  static const MsWork work = { count_overhead, ms_request_free, NULL, show_overhead };

  ms_work_start (&self->counting, &work, self, ms_session_new_request (get_session (self)));
}

static void
on_filter_changed (MsTimelinePage *self)
{
  ms_timeline_view_set_filter (self->view, gtk_editable_get_text (self->filter));
}

static void
on_arrows_toggled (MsTimelinePage *self)
{
  ms_timeline_view_set_all_arrows (self->view, gtk_toggle_button_get_active (self->arrows));
}

static void
on_coloring_toggled (MsTimelinePage *self)
{
  ms_timeline_view_set_by_engine (self->view, gtk_toggle_button_get_active (self->by_engine));
}

static void
ms_timeline_page_step (MsPage *page, gboolean backwards)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);

  self->pending_step = self->matching == NULL ? 0 : backwards ? -1 : 1;
  if (self->matching != NULL || self->matches == NULL || self->matches->count == 0)
    return;
  ms_session_select (get_session (self), ms_timeline_view_find_next (self->view, self->matches, backwards));
  ms_timeline_view_reveal (self->view, FALSE);
}

static gpointer
find_matches (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;
  const MsTimeline *timeline = ms_run_get_timeline (request->run, job, error);

  return *request->search != '\0'
             ? ms_highlight_search (request->run, timeline, request->search, job, error)
             : ms_highlight_new_for_ref (request->run, timeline,
                                         ms_run_widen (request->run, request->selection));
}

static void
show_matches (gpointer owner, gpointer matches, const GError *error)
{
  MsTimelinePage *self = owner;

  g_clear_pointer (&self->matches, ms_highlight_free);
  self->matches = matches;
  update_highlight (self);
  if (matches != NULL && *ms_session_get_search (get_session (self)) != '\0')
    {
      g_autofree char *status =
          g_strdup_printf (ngettext ("%u bar", "%u bars", self->matches->count), self->matches->count);

      ms_session_set_search_status (get_session (self), status);
    }
  if (self->pending_step != 0)
    ms_timeline_page_step (MS_PAGE (self), self->pending_step < 0);
}

static void
ms_timeline_page_search_changed (MsPage *page)
{
  static const MsWork work = { find_matches, ms_request_free, (GDestroyNotify) ms_highlight_free,
                               show_matches };
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);

  ms_work_cancel (&self->matching);
  self->pending_step = 0;
  if (self->wants_name || *ms_session_get_search (get_session (self)) != '\0')
    ms_work_start (&self->matching, &work, self, ms_session_new_request (get_session (self)));
  else if (self->matches != NULL)
    show_matches (self, NULL, NULL);
}

static void
ms_timeline_page_selection_changed (MsPage *page)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);
  MsRef selection = ms_session_get_selection (get_session (self));

  ms_timeline_view_set_selection (self->view, selection);
  self->wants_name = ms_ref_is_name (ms_run_widen (ms_page_get_run (page), selection));
  if (*ms_session_get_search (get_session (self)) == '\0')
    ms_timeline_page_search_changed (page);
}

static gpointer
total_range (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_total_range (ms_run_get_timeline (request->run, job, error), request->range.lanes,
                         request->range.from, request->range.until, job, error);
}

static void
show_totals (gpointer owner, gpointer result, const GError *error)
{
  MsTimelinePage *self = owner;
  g_autoptr (MsTable) table = result;

  ms_tables_pane_set_table (self->tables, RANGE_TAB, _ ("Range"), table,
                            table != NULL ? _ ("Nothing ran in this range.")
                                          : _ ("Drag across the lanes to total a range by name."));
  if (table == NULL)
    return;
  ms_tables_pane_show (self->tables, RANGE_TAB);

  gboolean was_closed = !gtk_widget_get_visible (GTK_WIDGET (self->below));

  /* The lanes that have just been dragged across must not move. */
  gtk_toggle_button_set_active (self->show_tables, TRUE);
  if (was_closed)
    ms_timeline_view_keep_lane_heights (self->view, TRUE);
}

static void
ms_timeline_page_range_changed (MsPage *page)
{
  static const MsWork work = { total_range, ms_request_free, (GDestroyNotify) ms_table_unref, show_totals };
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);

  if (ms_session_get_range (get_session (self))->has_range)
    {
      ms_work_start (&self->totalling, &work, self, ms_session_new_request (get_session (self)));
      return;
    }
  ms_work_cancel (&self->totalling);
  ms_timeline_view_clear_range (self->view);
  show_totals (self, NULL, NULL);
}

static void
on_range_dragged (MsTimelinePage *self)
{
  gint64 from = 0, until = 0;
  guint8 *lanes = ms_timeline_view_get_range (self->view, &from, &until);

  ms_session_set_range (get_session (self), lanes, from, until);
}

static void
ms_timeline_page_groups_changed (MsPage *page)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);

  ms_timeline_view_set_groups (self->view, ms_session_get_groups (get_session (self)));
  on_range_dragged (self);
}

static void
on_moved (MsTimelinePage *self)
{
  ms_session_set_view (get_session (self),
                       ms_timeline_scene_get_visible (ms_timeline_view_get_scene (self->view)));
}

static gpointer
build_variant (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;
  g_autoptr (MsRun) variant = ms_run_vary (request->run, request->options);

  return ms_run_get_timeline (variant, job, error) != NULL ? g_steal_pointer (&variant) : NULL;
}

static void
show_variant (gpointer owner, gpointer result, const GError *error)
{
  MsTimelinePage *self = owner;
  g_autoptr (MsRun) variant = result;

  if (variant == NULL)
    {
      ms_toast (owner, error->message);
      return;
    }
  self->pending_step = 0;
  show_matches (self, NULL, NULL);
  ms_session_vary_run (get_session (self), variant);
  ms_timeline_view_vary_run (self->view, variant);
  on_range_dragged (self);
  ms_timeline_page_search_changed (owner);
  ms_tab_keep_options (MS_TAB (gtk_widget_get_ancestor (owner, MS_TYPE_TAB)), variant->options);
}

static void
on_channels_changed (gpointer page, const MsOptions *options)
{
  static const MsWork work = { build_variant, ms_request_free, (GDestroyNotify) ms_run_unref, show_variant };
  MsRequest *request = ms_session_new_request (get_session (page));

  request->options = ms_options_copy (options);
  ms_work_start (&MS_TIMELINE_PAGE (page)->varying, &work, page, request);
}

static gboolean
is_beside (const MsCommand *command, MsRun *run)
{
  return command->table_title != NULL && ms_command_applies (command, run, NULL);
}

/* One for each command that is shown beside the timeline. */
typedef struct
{
  const MsCommand *command;
  MsReport *report;
  GError *error;
} Outcome;

static void
clear_outcome (gpointer data)
{
  Outcome *outcome = data;

  g_clear_pointer (&outcome->report, ms_report_unref);
  g_clear_error (&outcome->error);
}

static gpointer
run_reports (gpointer data, MsJob *job, GError **error)
{
  MsRun *run = ((MsRequest *) data)->run;
  GArray *outcomes = ms_array_new (Outcome);

  g_array_set_clear_func (outcomes, clear_outcome);
  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    if (is_beside (*command, run))
      {
        Outcome outcome = { *command };

        outcome.report = (*command)->report (run, NULL, job, &outcome.error);
        g_array_append_val (outcomes, outcome);
      }
  return outcomes;
}

static void
show_reports (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (GArray) outcomes = result;

  for (guint i = 0; i < outcomes->len; i++)
    {
      const Outcome *outcome = &g_array_index (outcomes, Outcome, i);

      ms_tables_pane_set_table (MS_TIMELINE_PAGE (owner)->tables, outcome->command->name, NULL,
                                outcome->report != NULL ? ms_report_get_main_table (outcome->report) : NULL,
                                outcome->error != NULL ? outcome->error->message : _ ("There are no rows."));
    }
}

/* The tables and the what-if take turns below the lanes. */
static void
on_below_toggled (MsTimelinePage *self, GtkToggleButton *button)
{
  ms_timeline_view_keep_lane_heights (self->view, FALSE);
  if (gtk_toggle_button_get_active (button))
    gtk_toggle_button_set_active (button == self->what_if ? self->show_tables : self->what_if, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->below), gtk_toggle_button_get_active (self->what_if)
                                                        || gtk_toggle_button_get_active (self->show_tables));
}

static void
add_what_if (MsTimelinePage *self)
{
  MsPage *pane = self->what_if_pane = ms_page_new (MS_TYPE_WHAT_IF_PANE, get_session (self));

  g_object_bind_property (self->what_if, "active", pane, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_object (pane, "estimated", G_CALLBACK (ms_timeline_view_set_estimate), self->view,
                           G_CONNECT_SWAPPED);
  gtk_box_append (self->below, GTK_WIDGET (pane));
  gtk_widget_set_visible (GTK_WIDGET (self->what_if), TRUE);
}

static void
ms_timeline_page_start (MsPage *page)
{
  static const MsWork work = { run_reports, ms_request_free, (GDestroyNotify) g_array_unref, show_reports };
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);
  MsRun *run = ms_page_get_run (page);
  g_autoptr (GtkStringList) kinds = gtk_string_list_new (NULL);

  ms_timeline_view_set_run (self->view, run);
  ms_page_follow_canvas (page, MS_CANVAS (self->view));
  ms_tables_pane_set_page (self->tables, page);
  gtk_widget_set_visible (GTK_WIDGET (self->arrows), run->format->list_arrows != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->by_engine),
                          ms_timeline_view_get_scene (self->view)->timeline->has_lane_colors);
  gtk_widget_set_visible (GTK_WIDGET (self->overhead), ms_overhead_check (run, NULL));
  if (ms_command_applies (ms_command_find ("what-if"), run, NULL))
    add_what_if (self);

  for (MsPathKind kind = 0; kind < MS_N_PATH_KINDS; kind++)
    gtk_string_list_append (kinds, ms_path_get_title (kind));
  gtk_drop_down_set_model (self->path_kind, G_LIST_MODEL (kinds));
  g_signal_connect_swapped (self->path_kind, "notify::selected", G_CALLBACK (on_path_kind_changed), self);
  show_path (self, (gpointer) ms_run_get_path_lane (run, 0, NULL, NULL), NULL);

  for (const MsCommand *const *command = ms_commands_list (); *command != NULL; command++)
    if (is_beside (*command, run))
      {
        ms_tables_pane_set_table (self->tables, (*command)->name, _ ((*command)->table_title), NULL, NULL);
        gtk_toggle_button_set_active (self->show_tables, TRUE);
      }
  ms_work_start (&self->reporting, &work, self, ms_session_new_request (get_session (self)));
  g_signal_connect_object (self->view, "moved", G_CALLBACK (on_moved), self, G_CONNECT_SWAPPED);
  if (run->format->timeline_options != NULL)
    gtk_box_insert_child_after (GTK_BOX (gtk_widget_get_parent (self->path_controls)),
                                ms_channel_menu_new (run, on_channels_changed, self), self->path_controls);
}

static void
ms_timeline_page_inherit (MsPage *page, MsPage *old_page)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (page), *old = MS_TIMELINE_PAGE (old_page);

  gtk_editable_set_text (self->filter, gtk_editable_get_text (old->filter));
  ms_timeline_view_inherit (self->view, old->view);
}

static void
ms_timeline_page_reveal (MsPage *page, gboolean closely)
{
  ms_timeline_view_reveal (MS_TIMELINE_PAGE (page)->view, closely);
}

static GtkWidget *
ms_timeline_page_get_main_widget (MsPage *page)
{
  return GTK_WIDGET (MS_TIMELINE_PAGE (page)->view);
}

static void
ms_timeline_page_describe (MsPage *page, MsExportRequest *request)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (page);
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self->view);

  request->timeline.folds = g_memdup2 (scene->plan->folds, scene->timeline->groups->len + 1);
  request->timeline.pinned = g_memdup2 (scene->plan->pinned, scene->timeline->lanes->len + 1);
  request->timeline.filter = g_strdup (scene->plan->filter);
  request->timeline.path = (int) gtk_drop_down_get_selected (self->path_kind);
  request->timeline.dims = gtk_toggle_button_get_active (self->dim);
  request->timeline.by_engine = scene->by_engine;
  request->timeline.all_arrows = scene->all_arrows;
  ms_options_set_flag (request->options, &ms_option_overhead, scene->overhead != NULL);
  if (self->what_if_pane != NULL)
    MS_PAGE_GET_CLASS (self->what_if_pane)->describe (self->what_if_pane, request);
  if (request->width > 0)
    request->range = ms_timeline_scene_get_visible (scene);
  if (scene->plan->groups == NULL)
    return;
  request->timeline.groups = g_hash_table_ref (scene->plan->groups);
  request->range.lanes = ms_timeline_flag_groups (scene->timeline, scene->plan->groups);
}

static void
ms_timeline_page_dispose (GObject *object)
{
  MsTimelinePage *self = MS_TIMELINE_PAGE (object);

  ms_work_cancel (&self->finding_path);
  ms_work_cancel (&self->counting);
  ms_work_cancel (&self->matching);
  ms_work_cancel (&self->totalling);
  ms_work_cancel (&self->reporting);
  ms_work_cancel (&self->varying);
  G_OBJECT_CLASS (ms_timeline_page_parent_class)->dispose (object);
  g_clear_pointer (&self->matches, ms_highlight_free);
}

static void
ms_timeline_page_class_init (MsTimelinePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  MsPageClass *page_class = MS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_timeline_page_dispose;
  page_class->start = ms_timeline_page_start;
  page_class->describe = ms_timeline_page_describe;
  page_class->selection_changed = ms_timeline_page_selection_changed;
  page_class->range_changed = ms_timeline_page_range_changed;
  page_class->groups_changed = ms_timeline_page_groups_changed;
  page_class->search_changed = ms_timeline_page_search_changed;
  page_class->inherit = ms_timeline_page_inherit;
  page_class->reveal = ms_timeline_page_reveal;
  page_class->step = ms_timeline_page_step;
  page_class->get_main_widget = ms_timeline_page_get_main_widget;

  g_type_ensure (MS_TYPE_TIMELINE_VIEW);
  g_type_ensure (MS_TYPE_TABLES_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-timeline-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, view);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, tables);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, filter);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, path_controls);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, path_kind);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, dim);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, arrows);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, by_engine);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, show_tables);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, overhead);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, what_if);
  gtk_widget_class_bind_template_child (widget_class, MsTimelinePage, below);
  gtk_widget_class_bind_template_callback (widget_class, on_below_toggled);
  gtk_widget_class_bind_template_callback (widget_class, set_up_path_kind);
  gtk_widget_class_bind_template_callback (widget_class, bind_path_kind);
  gtk_widget_class_bind_template_callback (widget_class, on_overhead_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_arrows_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_coloring_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_range_dragged);
  gtk_widget_class_bind_template_callback (widget_class, update_highlight);
}

static void
ms_timeline_page_init (MsTimelinePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
