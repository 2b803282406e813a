#include "app/gui/ms-report-pane.h"

#include "app/gui/ms-option-controls.h"
#include "app/gui/ms-tables-pane.h"
#include "widgets/ms-columns.h"
#include "widgets/ms-report-cards.h"

#define MAX_NOTICES 20

struct _MsReportPane
{
  GtkBox parent_instance;

  GtkLabel *summary;
  GtkBox *controls;
  GtkDropDown *sections;
  GtkStack *stack;
  AdwStatusPage *refusal;
  MsColumns *cards;
  MsTablesPane *tables;

  MsPage *page;
  const MsCommand *command;
  MsOptions *options;
  MsReport *report;
  MsJob *running;
  gboolean has_started;
};

G_DEFINE_FINAL_TYPE (MsReportPane, ms_report_pane, GTK_TYPE_BOX)

static void
add_report (MsReportPane *self, const MsReport *report, GPtrArray *cards, GPtrArray *tabs)
{
  g_ptr_array_extend_and_steal (cards, ms_report_cards_new (report, FALSE));
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->kind != MS_ITEM_TABLE || item->title == NULL)
        continue;
      g_ptr_array_add (tabs, item->key != NULL ? (char *) item->key : item->title);
      ms_tables_pane_set_table (self->tables, tabs->pdata[tabs->len - 1], item->title, item->table,
                                _ ("There are no rows."));
      gtk_widget_set_visible (GTK_WIDGET (self->tables), TRUE);
    }
}

static GtkWidget *
new_notices (const GPtrArray *notices)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  gtk_widget_set_css_classes (card, (const char *[]){ "card", "fields", NULL });
  for (guint i = 0; i < MIN (notices->len, MAX_NOTICES); i++)
    {
      const MsNotice *notice = notices->pdata[i];

      gtk_box_append (
          GTK_BOX (card),
          ms_label_new (notice->text, notice->kind == MS_NOTICE_WARNING ? "warning" : NULL, TRUE));
    }
  return card;
}

static void
show_section (MsReportPane *self)
{
  guint section = gtk_drop_down_get_selected (self->sections);

  if (self->report == NULL)
    return;

  GPtrArray *cards = g_ptr_array_new ();
  g_autoptr (GPtrArray) tabs = g_ptr_array_new ();

  add_report (self, self->report, cards, tabs);
  if (section < self->report->sections->len)
    add_report (self, self->report->sections->pdata[section], cards, tabs);
  if (self->report->notices->len > 0)
    g_ptr_array_add (cards, new_notices (self->report->notices));
  if (tabs->len > 0)
    ms_tables_pane_keep (self->tables, tabs);
  if (tabs->len > 0 && self->report->is_ranked)
    ms_tables_pane_show (self->tables, tabs->pdata[tabs->len - 1]);
  ms_columns_fill (self->cards, cards);
}

static gpointer
run_command (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ((const MsCommand *) request->subject)->report (request->run, request->options, job, error);
}

static void
show_report (gpointer owner, gpointer result, const GError *error)
{
  MsReportPane *self = owner;
  MsReport *report = result;
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  ms_work_discard (g_steal_pointer (&self->report), (GDestroyNotify) ms_report_unref);
  gtk_stack_set_visible_child_name (self->stack, report != NULL ? "report" : "refusal");
  gtk_widget_set_visible (GTK_WIDGET (self->sections),
                          report != NULL && report->sections->len > (report->is_ranked ? 0 : 1));
  if (report == NULL)
    {
      adw_status_page_set_child (self->refusal, ms_message_label_new (error->message));
      return;
    }
  for (guint i = 0; i < report->sections->len; i++)
    gtk_string_list_append (titles, ((const MsReport *) report->sections->pdata[i])->title);
  gtk_drop_down_set_model (self->sections, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->sections, report->is_ranked ? 0 : report->sections->len - 1);
  self->report = report;
  show_section (self);
}

static void
start (gpointer owner)
{
  static const MsWork work = { run_command, ms_request_free, (GDestroyNotify) ms_report_unref, show_report };
  MsReportPane *self = owner;
  MsRequest *request = ms_session_new_request (ms_page_get_session (self->page));

  g_autofree char *selected = ms_session_dup_selection_label (ms_page_get_session (self->page));

  if (self->command->subject != NULL)
    ms_options_set (self->options, self->command->subject, *selected != '\0' ? selected : NULL, NULL);
  request->subject = self->command;
  request->options = ms_options_copy (self->options);
  if (self->command->follow != NULL)
    self->command->follow (request->run, request->selection, &request->range, request->options);
  ms_work_start (&self->running, &work, self, request);
}

static void
on_map (MsReportPane *self)
{
  if (!self->has_started || self->command->subject != NULL || self->command->follow != NULL)
    start (self);
  self->has_started = TRUE;
}

static void
on_groups_changed (MsReportPane *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    start (self);
}

GtkWidget *
ms_report_pane_new (MsPage *page, const MsCommand *command)
{
  MsReportPane *self = g_object_new (MS_TYPE_REPORT_PANE, NULL);

  self->page = page;
  self->command = command;
  gtk_label_set_text (self->summary, _ (command->summary));
  ms_tables_pane_set_page (self->tables, page);
  if (command->follow != NULL)
    g_signal_connect_object (ms_page_get_session (page), "groups-changed", G_CALLBACK (on_groups_changed),
                             self, G_CONNECT_SWAPPED);
  for (const MsOption *const *option = command->options; option != NULL && *option != NULL; option++)
    if ((*option)->matters == NULL || (*option)->matters (ms_page_get_run (page)))
      ms_add_option_controls (self->controls, MS_OPTION_LIST (*option), self->options, start, self);
  return GTK_WIDGET (self);
}

GtkWidget *
ms_report_pane_get_view (MsReportPane *self)
{
  return ms_tables_pane_get_view (self->tables);
}

static void
ms_report_pane_dispose (GObject *object)
{
  MsReportPane *self = MS_REPORT_PANE (object);

  ms_work_cancel (&self->running);
  ms_work_discard (g_steal_pointer (&self->report), (GDestroyNotify) ms_report_unref);
  G_OBJECT_CLASS (ms_report_pane_parent_class)->dispose (object);
  g_clear_pointer (&self->options, ms_options_free);
}

static void
ms_report_pane_class_init (MsReportPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_report_pane_dispose;
  g_type_ensure (MS_TYPE_COLUMNS);
  g_type_ensure (MS_TYPE_TABLES_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-report-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, summary);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, controls);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, sections);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, stack);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, refusal);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, cards);
  gtk_widget_class_bind_template_child (widget_class, MsReportPane, tables);
  gtk_widget_class_bind_template_callback (widget_class, show_section);
  gtk_widget_class_bind_template_callback (widget_class, on_map);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_start);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_stop);
}

static void
ms_report_pane_init (MsReportPane *self)
{
  self->options = ms_options_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
