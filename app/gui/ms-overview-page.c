#include "app/gui/ms-overview-page.h"

#include "app/commands/ms-overview.h"
#include "app/commands/ms-simpler-commands.h"
#include "widgets/ms-columns.h"
#include "widgets/ms-report-cards.h"

struct _MsOverviewPage
{
  MsPage parent_instance;

  GtkLabel *verdict, *remedy;
  GtkDropDown *runs;
  MsColumns *columns;
  GtkBox *wide;
  MsJob *reporting;
};

G_DEFINE_FINAL_TYPE (MsOverviewPage, ms_overview_page, MS_TYPE_PAGE)

static gpointer
survey (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_overview_new (request->run, request->options, job, error);
}

static void
show_report (gpointer owner, gpointer result, const GError *error)
{
  MsOverviewPage *self = owner;
  g_autoptr (MsReport) report = result != NULL ? result : ms_report_new (error->message);
  GPtrArray *cards = ms_report_cards_new (report, FALSE);

  gtk_label_set_text (self->verdict, report->title);
  gtk_label_set_text (self->remedy, report->subtitle != NULL ? report->subtitle : "");
  ms_box_clear (self->wide);
  if (report->items->len > 0 && ms_report_get_item (report, report->items->len - 1)->kind == MS_ITEM_GRID)
    gtk_box_append (self->wide, g_ptr_array_steal_index (cards, cards->len - 1));
  ms_columns_fill (self->columns, cards);
}

static void
name_chosen_run (MsOverviewPage *self, MsOptions *options)
{
  MsRun *run = ms_page_get_run (MS_PAGE (self));
  g_autofree char *epoch =
      run->n_schedules > 1 ? g_strdup_printf (
          "%" G_GINT64_FORMAT, ms_run_get_schedule (run, gtk_drop_down_get_selected (self->runs))->epoch)
                           : NULL;

  ms_options_set (options, &ms_option_one_run, epoch, NULL);
}

static void
on_run_chosen (MsOverviewPage *self)
{
  static const MsWork work = { survey, ms_request_free, (GDestroyNotify) ms_report_unref, show_report };
  MsRequest *request = ms_session_new_request (ms_page_get_session (MS_PAGE (self)));

  request->options = ms_options_new ();
  name_chosen_run (self, request->options);
  ms_work_start (&self->reporting, &work, self, request);
}

static void
ms_overview_page_start (MsPage *page)
{
  MsOverviewPage *self = MS_OVERVIEW_PAGE (page);
  MsRun *run = ms_page_get_run (page);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (guint i = 0; i < run->n_schedules; i++)
    gtk_string_list_take (titles, g_strdup_printf (_ ("Run %u of %u"), i + 1, run->n_schedules));
  gtk_drop_down_set_model (self->runs, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->runs, run->n_schedules - 1);
  gtk_widget_set_visible (GTK_WIDGET (self->runs), run->n_schedules > 1);
  g_signal_connect_swapped (self->runs, "notify::selected", G_CALLBACK (on_run_chosen), self);
  on_run_chosen (self);
}

static void
ms_overview_page_describe (MsPage *page, MsExportRequest *request)
{
  name_chosen_run (MS_OVERVIEW_PAGE (page), request->options);
}

static void
ms_overview_page_dispose (GObject *object)
{
  ms_work_cancel (&MS_OVERVIEW_PAGE (object)->reporting);
  G_OBJECT_CLASS (ms_overview_page_parent_class)->dispose (object);
}

static void
ms_overview_page_class_init (MsOverviewPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_overview_page_dispose;
  MS_PAGE_CLASS (klass)->start = ms_overview_page_start;
  MS_PAGE_CLASS (klass)->describe = ms_overview_page_describe;
  g_type_ensure (MS_TYPE_COLUMNS);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-overview-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsOverviewPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, MsOverviewPage, remedy);
  gtk_widget_class_bind_template_child (widget_class, MsOverviewPage, runs);
  gtk_widget_class_bind_template_child (widget_class, MsOverviewPage, columns);
  gtk_widget_class_bind_template_child (widget_class, MsOverviewPage, wide);
}

static void
ms_overview_page_init (MsOverviewPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
