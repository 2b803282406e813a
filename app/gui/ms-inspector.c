#include "app/gui/ms-inspector.h"

#include "app/commands/ms-inspection.h"
#include "app/gui/ms-pages.h"
#include "widgets/ms-report-cards.h"

#define WIDTH 300

struct _MsInspector
{
  MsPage parent_instance;

  GtkScrolledWindow *scroller;
  MsJob *inspecting;
};

G_DEFINE_FINAL_TYPE (MsInspector, ms_inspector, MS_TYPE_PAGE)

/* A button for each page that can show the selection. */
static GtkWidget *
new_destinations (MsInspector *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  MsRef selection = ms_session_get_selection (ms_page_get_session (MS_PAGE (self)));

  for (const MsPageKind *kind = ms_page_kinds; kind->name != NULL; kind++)
    if (ms_page_kind_can_show (kind, ms_page_get_run (MS_PAGE (self)), selection))
      {
        g_autofree char *tooltip = g_strdup_printf (_ ("Show it on the %s page"), _ (kind->title));
        GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ (kind->title), "tooltip-text", tooltip,
                                          "focus-on-click", FALSE, NULL);

        gtk_widget_add_css_class (button, "destination");
        gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", kind->name);
        gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "page.show-on");
        gtk_box_append (GTK_BOX (box), button);
      }
  gtk_widget_set_margin_top (box, 6);
  gtk_widget_set_visible (box, gtk_widget_get_first_child (box) != NULL);
  return box;
}

static void
show_report (gpointer owner, gpointer result, const GError *error)
{
  MsInspector *self = owner;
  g_autoptr (MsReport) report = result != NULL ? result : ms_report_new (error->message);
  g_autoptr (GPtrArray) cards = ms_report_cards_new (report, TRUE);
  GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 14),
            *header = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *title = ms_label_new (report->title, "title-4", TRUE);

  g_object_set (title, "selectable", TRUE, "can-focus", FALSE, "lines", 6, "ellipsize", PANGO_ELLIPSIZE_END,
                NULL);
  gtk_box_append (GTK_BOX (header), title);
  if (report->subtitle != NULL)
    gtk_box_append (GTK_BOX (header), ms_label_new (report->subtitle, "dim-label", TRUE));
  gtk_box_append (GTK_BOX (header), new_destinations (self));
  gtk_box_append (GTK_BOX (column), header);
  for (guint i = 0; i < cards->len; i++)
    gtk_box_append (GTK_BOX (column), cards->pdata[i]);
  gtk_widget_add_css_class (column, "cards");
  gtk_widget_remove_css_class (GTK_WIDGET (self), "stale");
  gtk_scrolled_window_set_child (self->scroller, column);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static gpointer
inspect (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_inspect (request->run, request->selection, job, error);
}

static void
ms_inspector_selection_changed (MsPage *page)
{
  static const MsWork work = { inspect, ms_request_free, (GDestroyNotify) ms_report_unref, show_report };

  gtk_widget_add_css_class (GTK_WIDGET (page), "stale");
  ms_work_start (&MS_INSPECTOR (page)->inspecting, &work, page,
                 ms_session_new_request (ms_page_get_session (page)));
}

static void
ms_inspector_start (MsPage *page)
{
  MsInspector *self = MS_INSPECTOR (page);

  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                                 "vexpand", TRUE, "width-request", WIDTH, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->scroller));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Inspector"), -1);
}

static void
ms_inspector_dispose (GObject *object)
{
  ms_work_cancel (&MS_INSPECTOR (object)->inspecting);
  G_OBJECT_CLASS (ms_inspector_parent_class)->dispose (object);
}

static void
ms_inspector_class_init (MsInspectorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ms_inspector_dispose;
  MS_PAGE_CLASS (klass)->start = ms_inspector_start;
  MS_PAGE_CLASS (klass)->selection_changed = ms_inspector_selection_changed;
}

static void
ms_inspector_init (MsInspector *self)
{
}
