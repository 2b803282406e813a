#include "app/gui/ms-flame-page.h"

#include "app/commands/ms-export-command.h"
#include "app/gui/ms-tables-pane.h"
#include "model/analysis/ms-top.h"
#include "model/core/ms-call-scope.h"
#include "model/core/ms-call-views.h"
#include "model/core/ms-matcher.h"
#include "widgets/ms-flame-view.h"

#define MAX_LISTED_PARTS 2000

struct _MsFlamePage
{
  MsPage parent_instance;

  MsFlameView *view, *callers, *callees;
  MsTablesPane *tables;
  GtkDropDown *part, *order;
  GtkToggleButton *reversed, *upright, *swap, *normalise;
  GtkWidget *comparison, *relatives;
  GtkButton *range;

  GArray *lanes;    /* guint32: what the choices after the first stand for, unless the run has parts */
  MsCallTree *tree; /* as it is shown, but not reversed */
  guint8 *lit;
  gboolean is_stale;
  int pending_step;
  MsJob *building, *relating, *matching;
};

G_DEFINE_FINAL_TYPE (MsFlamePage, ms_flame_page, MS_TYPE_PAGE)

static MsSession *
get_session (MsFlamePage *self)
{
  return ms_page_get_session (MS_PAGE (self));
}

static guint32
get_selected_name (MsFlamePage *self)
{
  MsRef selection = ms_session_get_selection (get_session (self));
  MsRef name = selection.kind == MS_REF_FAMILY
                   ? selection
                   : ms_run_convert (ms_page_get_run (MS_PAGE (self)), selection, MS_REF_NAME);

  return name.kind != MS_REF_NONE ? name.index : MS_NONE;
}

/* One piece of background work and its results, of which each kind fills some. */
typedef struct
{
  MsRequest *request;
  MsCallTree *tree;
  MsFlameOrder order;
  gboolean reversed, swapped, normalised;
  guint32 name;

  MsFlame *flames[2];
  MsTable *table;
  guint8 *lit;
  double matched;
} Task;

static Task *
new_task (MsFlamePage *self)
{
  Task task = {
    ms_session_new_request (get_session (self)),
    self->tree != NULL ? ms_call_tree_ref (self->tree) : NULL,
    gtk_drop_down_get_selected (self->order),
    gtk_toggle_button_get_active (self->reversed),
    gtk_toggle_button_get_active (self->swap),
    gtk_toggle_button_get_active (self->normalise),
    get_selected_name (self),
  };

  return g_memdup2 (&task, sizeof task);
}

static void
free_task (gpointer data)
{
  Task *task = data;

  g_clear_pointer (&task->flames[0], ms_flame_free);
  g_clear_pointer (&task->flames[1], ms_flame_free);
  g_clear_pointer (&task->table, ms_table_unref);
  g_clear_pointer (&task->tree, ms_call_tree_unref);
  ms_request_free (task->request);
  g_free (task->lit);
  g_free (task);
}

static gpointer
relate (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (MsCallTree) tree = (i == 0 ? ms_call_tree_find_callers
                                            : ms_call_tree_find_callees) (task->tree, task->name, job, error);

      if (tree == NULL
          || (task->flames[i] = ms_flame_new (tree, MS_FLAME_HEAVIEST_FIRST, job, error)) == NULL)
        return NULL;
    }
  return task;
}

static void
show_relatives (gpointer owner, gpointer result, const GError *error)
{
  MsFlamePage *self = owner;
  Task *task = result;
  const char *message = error != NULL ? error->message : _ ("It is in none of these stacks.");

  gtk_widget_set_visible (self->relatives, get_selected_name (self) != MS_NONE);
  ms_flame_view_set_flame (self->callers, task != NULL ? g_steal_pointer (&task->flames[0]) : NULL, message);
  ms_flame_view_set_flame (self->callees, task != NULL ? g_steal_pointer (&task->flames[1]) : NULL, message);
}

static void
ms_flame_page_selection_changed (MsPage *page)
{
  static const MsWork work = { relate, free_task, NULL, show_relatives };
  MsFlamePage *self = MS_FLAME_PAGE (page);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  ms_flame_view_set_selection (self->view, get_selected_name (self));
  ms_work_cancel (&self->relating);
  if (self->tree != NULL && get_selected_name (self) != MS_NONE)
    ms_work_start (&self->relating, &work, self, new_task (self));
  else
    show_relatives (self, NULL, NULL);
}

static void
ms_flame_page_step (MsPage *page, gboolean backwards)
{
  MsFlamePage *self = MS_FLAME_PAGE (page);

  self->pending_step = self->matching == NULL ? 0 : backwards ? -1 : 1;
  if (self->matching == NULL)
    ms_flame_view_step (self->view, backwards);
}

static gpointer
match (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;
  g_autoptr (MsMatcher) matcher = ms_matcher_new (task->request->search);

  task->lit = ms_matcher_test_names (matcher, task->tree->names);
  task->matched = ms_call_tree_weigh_matches (task->tree, task->lit);
  return task;
}

static void
show_matches (gpointer owner, gpointer result, const GError *error)
{
  MsFlamePage *self = owner;
  Task *task = result;

  g_free (self->lit);
  ms_flame_view_set_lit (self->view, self->lit = task != NULL ? g_steal_pointer (&task->lit) : NULL);
  if (task == NULL)
    return;

  g_autofree char *status =
      g_strdup_printf (_ ("Matched: %.1f %%"), ms_percent (task->matched, task->tree->total[MS_CALL_ROOT]));

  ms_session_set_search_status (get_session (self), status);
  if (self->pending_step != 0)
    ms_flame_page_step (owner, self->pending_step < 0);
}

static void
ms_flame_page_search_changed (MsPage *page)
{
  static const MsWork work = { match, free_task, NULL, show_matches };
  MsFlamePage *self = MS_FLAME_PAGE (page);

  ms_work_cancel (&self->matching);
  self->pending_step = 0;
  if (self->tree != NULL && *ms_session_get_search (get_session (self)) != '\0')
    ms_work_start (&self->matching, &work, self, new_task (self));
  else
    show_matches (self, NULL, NULL);
}

/* Replaces *@tree with what @view makes of it, if that is @wanted. */
static void
change_tree (MsCallTree **tree,
             gboolean wanted,
             MsCallTree *(*view) (const MsCallTree *, MsJob *, GError **),
             MsJob *job,
             GError **error)
{
  if (*tree == NULL || !wanted)
    return;

  MsCallTree *changed = view (*tree, job, error);

  ms_call_tree_unref (*tree);
  *tree = changed;
}

static gpointer
build (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  g_clear_pointer (&task->tree, ms_call_tree_unref);
  task->tree = ms_run_get_call_tree (task->request->run, &task->request->range, job, error);
  change_tree (&task->tree, task->swapped, ms_call_tree_swap_baseline, job, error);
  change_tree (&task->tree, task->normalised, ms_call_tree_normalise_baseline, job, error);

  g_autoptr (MsCallTree) shown = task->tree != NULL ? ms_call_tree_ref (task->tree) : NULL;

  change_tree (&shown, task->reversed, ms_call_tree_reverse, job, error);
  task->flames[0] = shown != NULL ? ms_flame_new (shown, task->order, job, error) : NULL;
  task->table = task->flames[0] != NULL
                    ? ms_top_table_new (task->request->run, task->tree,
                                        (MsTopChoice){ MS_TOP_BY_SELF, .by_change = TRUE }, job, error)
                    : NULL;
  return task->table != NULL ? task : NULL;
}

static void
show_flame (gpointer owner, gpointer result, const GError *error)
{
  MsFlamePage *self = owner;
  Task *task = result;
  const char *message =
      task != NULL ? _ ("Nothing ran here. Choose another part, or clear the range.") : error->message;

  g_clear_pointer (&self->tree, ms_call_tree_unref);
  self->tree = task != NULL ? g_steal_pointer (&task->tree) : NULL;
  if (self->tree != NULL && self->tree->baseline_self != NULL)
    gtk_widget_set_visible (self->comparison, TRUE);
  ms_flame_view_set_flame (self->view, task != NULL ? g_steal_pointer (&task->flames[0]) : NULL, message);
  ms_tables_pane_set_table (self->tables, "functions", _ ("Functions"), task != NULL ? task->table : NULL,
                            message);
  ms_flame_page_selection_changed (owner);
  ms_flame_page_search_changed (owner);
}

/* Narrows the session's range to the file, profile or lane that is chosen. */
static void
choose_part (MsFlamePage *self, MsRun *run, MsCallScope *scope)
{
  guint choice = gtk_drop_down_get_selected (self->part);

  if (choice == 0 || choice == GTK_INVALID_LIST_POSITION)
    return;

  guint8 *flags = g_new0 (guint8, run->parts != NULL ? g_strv_length (run->parts)
                                                     : ms_run_get_timeline (run, NULL, NULL)->lanes->len);

  flags[run->parts != NULL ? choice - 1 : g_array_index (self->lanes, guint32, choice - 1)] = 1;
  if (run->parts == NULL)
    g_free ((guint8 *) scope->lanes);
  *(run->parts != NULL ? &scope->parts : &scope->lanes) = flags;
}

/* A range may be dragged many times before the page is looked at again. */
static void
rebuild (MsFlamePage *self)
{
  static const MsWork work = { build, free_task, NULL, show_flame };

  self->is_stale = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->is_stale)
    return;

  Task *task = new_task (self);

  choose_part (self, task->request->run, &task->request->range);
  ms_work_start (&self->building, &work, self, task);
}

static void
on_map (MsFlamePage *self)
{
  if (self->is_stale)
    rebuild (self);
  else
    ms_flame_page_selection_changed (MS_PAGE (self));
}

static void
ms_flame_page_range_changed (MsPage *page)
{
  MsFlamePage *self = MS_FLAME_PAGE (page);
  const MsCallScope *range = ms_session_get_range (get_session (self));
  g_autoptr (GString) length = g_string_new (NULL);

  if (range->has_range)
    ms_clock_append (&ms_run_get_timeline (ms_page_get_run (page), NULL, NULL)->clock, length,
                     (double) (range->until - range->from));

  /* Translators: on a button that clears the range; %s is its length. */
  g_autofree char *label = g_strdup_printf (_ ("Range of %s ×"), length->str);

  gtk_button_set_label (self->range, label);
  gtk_widget_set_visible (GTK_WIDGET (self->range), range->has_range);
  rebuild (self);
}

static void
on_range_clicked (MsFlamePage *self)
{
  ms_session_set_range (get_session (self), NULL, 0, 0);
}

static void
on_upright_toggled (MsFlamePage *self)
{
  ms_flame_view_set_root (self->view, !gtk_toggle_button_get_active (self->upright), FALSE);
}

static void
list_parts (MsFlamePage *self, MsRun *run)
{
  const MsTimeline *timeline =
      run->parts == NULL && run->format->build_map == NULL ? ms_run_get_timeline (run, NULL, NULL) : NULL;
  g_autoptr (GtkStringList) titles = gtk_string_list_new ((const char *[]){ _ ("All merged"), NULL });
  gboolean has_workers = FALSE;

  for (guint i = 0; run->parts != NULL && run->parts[i] != NULL && i < MAX_LISTED_PARTS; i++)
    gtk_string_list_take (titles, g_utf8_make_valid (run->parts[i], -1));
  for (guint32 i = 0; timeline != NULL && i < timeline->groups->len; i++)
    has_workers |= (ms_timeline_get_group (timeline, i)->flags & MS_GROUP_WORKERS)
                   && run->format->build_call_tree != NULL;
  for (guint32 i = 0; timeline != NULL && i < timeline->lanes->len && self->lanes->len < MAX_LISTED_PARTS;
       i++)
    {
      const MsLane *lane = ms_timeline_get_lane (timeline, i);

      if (lane->n_slices == 0
          || (has_workers && !(ms_timeline_get_group (timeline, lane->group)->flags & MS_GROUP_WORKERS)))
        continue;
      gtk_string_list_take (titles,
                            g_utf8_substring (lane->name, 0, MIN (g_utf8_strlen (lane->name, -1), 40)));
      g_array_append_val (self->lanes, i);
    }
  gtk_drop_down_set_model (self->part, G_LIST_MODEL (titles));
  gtk_widget_set_visible (GTK_WIDGET (self->part), g_list_model_get_n_items (G_LIST_MODEL (titles)) > 2);
}

static void
ms_flame_page_start (MsPage *page)
{
  MsFlamePage *self = MS_FLAME_PAGE (page);
  MsFlameView *views[] = { self->view, self->callers, self->callees };
  gpointer toggles[] = { self->reversed, self->swap, self->normalise };

  list_parts (self, ms_page_get_run (page));
  ms_tables_pane_set_page (self->tables, page);
  ms_flame_view_set_flame (self->view, NULL, "");
  ms_flame_view_set_root (self->callers, FALSE, TRUE);
  ms_flame_view_set_root (self->callees, TRUE, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      ms_page_follow_canvas (page, MS_CANVAS (views[i]));
      g_signal_connect_swapped (toggles[i], "toggled", G_CALLBACK (rebuild), self);
    }
  g_signal_connect_swapped (self->part, "notify::selected", G_CALLBACK (rebuild), self);
  g_signal_connect_swapped (self->order, "notify::selected", G_CALLBACK (rebuild), self);
  g_signal_connect_after (self, "map", G_CALLBACK (on_map), NULL);
}

static void
ms_flame_page_reveal (MsPage *page, gboolean closely)
{
  if (closely)
    ms_flame_view_reveal (MS_FLAME_PAGE (page)->view);
}

static GtkWidget *
ms_flame_page_get_main_widget (MsPage *page)
{
  return GTK_WIDGET (MS_FLAME_PAGE (page)->view);
}

static void
ms_flame_page_describe (MsPage *page, MsExportRequest *request)
{
  MsFlamePage *self = MS_FLAME_PAGE (page);
  const MsFlameScene *scene = ms_flame_view_get_scene (self->view);
  MsCallTree *shown = scene->flame != NULL ? scene->flame->layout->tree : self->tree; /* which may be empty */

  request->flame.tree = shown != NULL ? ms_call_tree_ref (shown) : NULL;
  request->flame.order = gtk_drop_down_get_selected (self->order);
  ms_options_set_flag (request->options, &ms_option_inverted, scene->root_at_top);
}

static void
ms_flame_page_dispose (GObject *object)
{
  MsFlamePage *self = MS_FLAME_PAGE (object);

  G_OBJECT_CLASS (ms_flame_page_parent_class)->dispose (object);
  ms_work_cancel (&self->building);
  ms_work_cancel (&self->relating);
  ms_work_cancel (&self->matching);
  g_clear_pointer (&self->tree, ms_call_tree_unref);
  g_clear_pointer (&self->lanes, g_array_unref);
  g_clear_pointer (&self->lit, g_free);
}

static void
ms_flame_page_class_init (MsFlamePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  MsPageClass *page_class = MS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_flame_page_dispose;
  page_class->start = ms_flame_page_start;
  page_class->describe = ms_flame_page_describe;
  page_class->selection_changed = ms_flame_page_selection_changed;
  page_class->range_changed = ms_flame_page_range_changed;
  page_class->groups_changed = ms_flame_page_range_changed;
  page_class->search_changed = ms_flame_page_search_changed;
  page_class->reveal = ms_flame_page_reveal;
  page_class->step = ms_flame_page_step;
  page_class->get_main_widget = ms_flame_page_get_main_widget;

  g_type_ensure (MS_TYPE_FLAME_VIEW);
  g_type_ensure (MS_TYPE_TABLES_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-flame-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, view);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, callers);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, callees);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, tables);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, part);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, order);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, reversed);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, upright);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, swap);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, normalise);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, comparison);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, range);
  gtk_widget_class_bind_template_child (widget_class, MsFlamePage, relatives);
  gtk_widget_class_bind_template_callback (widget_class, on_range_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_upright_toggled);
}

static void
ms_flame_page_init (MsFlamePage *self)
{
  self->lanes = ms_array_new (guint32);
  gtk_widget_init_template (GTK_WIDGET (self));
}
