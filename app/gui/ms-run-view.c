#include "app/gui/ms-run-view.h"

#include "app/gui/ms-inspector.h"
#include "app/gui/ms-map-pane.h"
#include "app/gui/ms-notice-bar.h"
#include "app/gui/ms-pages.h"
#include "model/analysis/ms-explain.h"
#include "model/analysis/ms-path-lane.h"
#include "model/core/ms-parallel.h"
#include "widgets/ms-report-cards.h"

#define MAP_HEIGHT 350

struct _MsRunView
{
  GtkBox parent_instance;

  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkLabel *search_status;
  GtkPaned *paned;
  GtkStack *pages;
  MsSession *session;
};

G_DEFINE_FINAL_TYPE (MsRunView, ms_run_view, GTK_TYPE_BOX)

typedef struct
{
  MsRun *run;
  MsJob *job;
  GError **error;
} Preparation;

/* A run without a path has already said why in its notices. */
static void
prepare_part (guint index, gpointer data)
{
  const Preparation *preparation = data;

  if (index == 0)
    ms_run_get_timeline (preparation->run, preparation->job, preparation->error);
  else
    ms_run_get_path_lane (preparation->run, 0, preparation->job, NULL);
}

gboolean
ms_run_view_prepare (MsRun *run, MsJob *job, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (run->shapes & MS_SHAPE_TIMELINE)
    ms_parallel_for (2, prepare_part, &(Preparation){ run, job, &failure });
  if (run->shapes & MS_SHAPE_GRAPH)
    ms_run_get_graph (run);
  if (failure == NULL)
    return ms_job_check (job, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

MsSession *
ms_run_view_get_session (MsRunView *self)
{
  return self->session;
}

GtkStack *
ms_run_view_get_pages (MsRunView *self)
{
  return self->pages;
}

static const MsPageKind *
get_kind (MsRunView *self)
{
  return ms_page_kind_find (gtk_stack_get_visible_child_name (self->pages));
}

static MsPage *
get_page (MsRunView *self, const MsPageKind *kind)
{
  AdwBin *holder = ADW_BIN (gtk_stack_get_child_by_name (self->pages, kind->name));

  if (adw_bin_get_child (holder) == NULL)
    adw_bin_set_child (holder, GTK_WIDGET (ms_page_new (kind->get_type (), self->session)));
  return MS_PAGE (adw_bin_get_child (holder));
}

MsPage *
ms_run_view_get_page (MsRunView *self)
{
  return get_page (self, get_kind (self));
}

void
ms_run_view_inherit (MsRunView *self, MsRunView *old)
{
  for (const MsPageKind *kind = ms_page_kinds; kind->name != NULL; kind++)
    {
      GtkWidget *holder = gtk_stack_get_child_by_name (old->pages, kind->name);
      MsPage *page = holder != NULL ? MS_PAGE (adw_bin_get_child (ADW_BIN (holder))) : NULL;

      if (page != NULL && MS_PAGE_GET_CLASS (page)->inherit != NULL
          && gtk_stack_get_child_by_name (self->pages, kind->name) != NULL)
        MS_PAGE_GET_CLASS (page)->inherit (get_page (self, kind), page);
    }
  gtk_search_bar_set_search_mode (self->search_bar, gtk_search_bar_get_search_mode (old->search_bar));
  gtk_editable_set_text (self->search_entry, gtk_editable_get_text (old->search_entry));
}

void
ms_run_view_focus (MsRunView *self)
{
  MsPage *page = ms_run_view_get_page (self);
  GtkWidget *widget = MS_PAGE_GET_CLASS (page)->get_main_widget != NULL
                          ? MS_PAGE_GET_CLASS (page)->get_main_widget (page)
                          : NULL;

  if (widget == NULL || !gtk_widget_grab_focus (widget))
    gtk_widget_grab_focus (gtk_stack_get_visible_child (self->pages));
}

static void
emit_changed (MsRunView *self)
{
  g_signal_emit_by_name (self, "changed");
}

static void
on_page_changed (MsRunView *self)
{
  if (gtk_stack_get_visible_child (self->pages) == NULL || gtk_widget_in_destruction (GTK_WIDGET (self)))
    return;
  ms_session_set_search_status (self->session, "");
  ms_page_reveal (ms_run_view_get_page (self), FALSE);
  ms_run_view_focus (self);
  emit_changed (self);
}

void
ms_run_view_set_page (MsRunView *self, const char *name)
{
  if (gtk_stack_get_child_by_name (self->pages, name) != NULL)
    gtk_stack_set_visible_child_name (self->pages, name);
}

void
ms_run_view_select (MsRunView *self, MsRef ref)
{
  ms_session_select (self->session, ref);
  if (get_kind (self)->is_overview && ref.kind != MS_REF_NONE)
    ms_run_view_set_page (self, ms_session_get_run (self->session)->shapes & MS_SHAPE_TIMELINE ? "timeline"
                                                                                               : "flame");
  ms_page_reveal (ms_run_view_get_page (self), FALSE);
}

/* Takes the user to a ref: on this page if it can show it, and else on the first that can. */
static void
on_show (GtkWidget *widget, const char *action, GVariant *target)
{
  MsRunView *self = MS_RUN_VIEW (widget);
  MsRun *run = ms_session_get_run (self->session);
  guint32 ref_kind, index;

  g_variant_get (target, "(uu)", &ref_kind, &index);

  MsRef ref = { ref_kind, index };
  gboolean is_here = ms_page_kind_can_show (get_kind (self), run, ref),
           has_selection = ms_session_get_selection (self->session).kind != MS_REF_NONE;

  ms_session_select (self->session, ref);
  for (const MsPageKind *kind = ms_page_kinds;
       kind->name != NULL && !ms_page_kind_can_show (get_kind (self), run, ref); kind++)
    if (ms_page_kind_can_show (kind, run, ref))
      ms_run_view_set_page (self, kind->name);

  /* A step from one thing to its neighbour keeps the zoom. */
  ms_page_reveal (ms_run_view_get_page (self), !is_here || !has_selection);
  ms_run_view_focus (self);
}

static void
on_show_on (GtkWidget *widget, const char *action, GVariant *page)
{
  MsRunView *self = MS_RUN_VIEW (widget);

  ms_run_view_set_page (self, g_variant_get_string (page, NULL));
  ms_page_reveal (ms_run_view_get_page (self), TRUE);
  ms_run_view_focus (self);
}

static void
on_follow (GtkWidget *widget, const char *action, GVariant *downstream)
{
  MsRunView *self = MS_RUN_VIEW (widget);
  MsRef ref = ms_run_follow (ms_session_get_run (self->session), ms_session_get_selection (self->session),
                             g_variant_get_boolean (downstream) ? MS_DOWNSTREAM : MS_UPSTREAM);

  if (ref.kind != MS_REF_NONE)
    ms_run_view_select (self, ref);
  else
    gtk_widget_error_bell (widget);
}

static void
on_step_back (GtkWidget *widget, const char *action, GVariant *unused)
{
  MsRunView *self = MS_RUN_VIEW (widget);
  MsRef cause =
      ms_explain_step_back (ms_session_get_run (self->session), ms_session_get_selection (self->session));

  if (cause.kind != MS_REF_NONE)
    ms_run_view_select (self, cause);
  else
    gtk_widget_error_bell (widget);
}

/* Each press clears one thing. */
static void
on_clear (GtkWidget *widget, const char *action, GVariant *unused)
{
  MsRunView *self = MS_RUN_VIEW (widget);

  if (ms_session_get_range (self->session)->has_range)
    ms_session_set_range (self->session, NULL, 0, 0);
  else if (gtk_search_bar_get_search_mode (self->search_bar))
    gtk_search_bar_set_search_mode (self->search_bar, FALSE);
  else if (ms_session_get_selection (self->session).kind != MS_REF_NONE)
    ms_session_select (self->session, MS_NO_REF);
  else if (ms_session_get_groups (self->session) != NULL)
    ms_session_set_groups (self->session, NULL);
}

static void
on_search_changed (MsRunView *self)
{
  ms_session_set_search (self->session, gtk_editable_get_text (self->search_entry));
}

static void
on_search_mode_changed (MsRunView *self)
{
  if (gtk_search_bar_get_search_mode (self->search_bar))
    return;
  ms_session_set_search (self->session, "");
  ms_run_view_focus (self);
}

static void
on_step (GtkWidget *widget, const char *action, GVariant *backwards)
{
  MsRunView *self = MS_RUN_VIEW (widget);
  MsPage *page = ms_run_view_get_page (self);

  /* The entry tells of a change only after a pause in typing. */
  on_search_changed (self);
  if (MS_PAGE_GET_CLASS (page)->step != NULL)
    MS_PAGE_GET_CLASS (page)->step (page, g_variant_get_boolean (backwards));
}

static void
on_search_activated (MsRunView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "page.step", "b", FALSE);
}

void
ms_run_view_start_search (MsRunView *self)
{
  for (const MsPageKind *kind = ms_page_kinds;
       kind->name != NULL && MS_PAGE_GET_CLASS (ms_run_view_get_page (self))->step == NULL; kind++)
    if (kind->can_show != NULL)
      ms_run_view_set_page (self, kind->name);
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
  gtk_editable_select_region (self->search_entry, 0, -1);
}

void
ms_run_view_set_inspector_visible (MsRunView *self, gboolean visible)
{
  gtk_widget_set_visible (gtk_paned_get_end_child (self->paned), visible);
}

/* The inspector, below the map if the run has one. */
static GtkWidget *
new_side (MsSession *session)
{
  GtkWidget *inspector = GTK_WIDGET (ms_page_new (MS_TYPE_INSPECTOR, session));

  if (ms_session_get_run (session)->format->build_map == NULL)
    return inspector;
  return g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                       ms_page_new (MS_TYPE_MAP_PANE, session), "end-child", inspector, "position",
                       MAP_HEIGHT, "resize-start-child", FALSE, "shrink-start-child", FALSE, NULL);
}

MsRunView *
ms_run_view_new (MsRun *run)
{
  MsRunView *self = g_object_new (MS_TYPE_RUN_VIEW, NULL);
  GtkWidget *notices = ms_notice_bar_new (run);

  self->session = ms_session_new (run);
  for (const MsPageKind *kind = ms_page_kinds; kind->name != NULL; kind++)
    {
      if (!ms_page_kind_applies (kind, run))
        continue;
      gtk_stack_add_titled (self->pages,
                            g_object_new (ADW_TYPE_BIN, "focusable", kind->can_show == NULL, NULL),
                            kind->name, _ (kind->title));
      if (kind->shape != 0 && kind->shape == run->first_shape)
        ms_run_view_set_page (self, kind->name);
    }
  g_signal_connect (self, "map", G_CALLBACK (ms_run_view_get_page), NULL);
  gtk_paned_set_end_child (self->paned, new_side (self->session));
  if (notices != NULL)
    gtk_box_append (GTK_BOX (self), notices);
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (on_page_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "selection-changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "status", G_CALLBACK (gtk_label_set_text), self->search_status,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
ms_run_view_finalize (GObject *object)
{
  g_clear_object (&MS_RUN_VIEW (object)->session);
  G_OBJECT_CLASS (ms_run_view_parent_class)->finalize (object);
}

static void
add_bindings (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, MS_SHOW_ACTION, "(uu)", on_show);
  gtk_widget_class_install_action (widget_class, "page.show-on", "s", on_show_on);
  gtk_widget_class_install_action (widget_class, "page.follow", "b", on_follow);
  gtk_widget_class_install_action (widget_class, "page.step-back", NULL, on_step_back);
  gtk_widget_class_install_action (widget_class, "page.step", "b", on_step);
  gtk_widget_class_install_action (widget_class, "page.clear", NULL, on_clear);

  /* Bindings come after the focused widget has had the key, so entries keep their text. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_bracketleft, 0, "page.follow", "b", FALSE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_bracketright, 0, "page.follow", "b", TRUE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_b, 0, "page.step-back", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, 0, "page.step", "b", FALSE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "page.step", "b", TRUE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "page.clear", NULL);
}

static void
ms_run_view_class_init (MsRunViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ms_run_view_finalize;
  g_signal_new ("changed", MS_TYPE_RUN_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  add_bindings (widget_class);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-run-view.ui");
  gtk_widget_class_bind_template_child (widget_class, MsRunView, search_bar);
  gtk_widget_class_bind_template_child (widget_class, MsRunView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, MsRunView, search_status);
  gtk_widget_class_bind_template_child (widget_class, MsRunView, paned);
  gtk_widget_class_bind_template_child (widget_class, MsRunView, pages);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_mode_changed);
}

static void
ms_run_view_init (MsRunView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
}
