/* The records of an args dump, over the values of the selected one. */

#include "app/gui/ms-args-page.h"

#include "app/commands/ms-args-command.h"
#include "app/gui/ms-export-menu.h"
#include "app/gui/ms-file-dialog.h"
#include "app/gui/ms-option-controls.h"
#include "app/gui/ms-tables-pane.h"
#include "app/gui/ms-tensor-pane.h"
#include "widgets/ms-report-cards.h"

#define PROGRESS_INTERVAL_MS 100

struct _MsArgsPage
{
  MsPage parent_instance;

  GtkWidget *strip;
  GtkBox *filters;
  GtkToggleButton *scan;
  GtkLabel *verdict;
  GtkWidget *scan_status;
  GtkProgressBar *progress;
  MsTablesPane *tables;
  MsTensorPane *tensor;

  const MsArgsDump *dump; /* NULL until it has been read */
  MsOptions *options;
  MsArgFinding *findings;
  MsJob *reading, *scanning;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (MsArgsPage, ms_args_page, MS_TYPE_PAGE)

static void
show_table (MsArgsPage *self, MsTable *table, const char *placeholder)
{
  g_autofree char *valid = g_utf8_make_valid (placeholder, -1);

  ms_tables_pane_set_table (self->tables, "args", _ ("Records"), table, valid);
}

static void
update_table (gpointer owner)
{
  MsArgsPage *self = owner;
  MsRun *run = ms_page_get_run (owner);
  MsArgsFilter filter = ms_args_get_filter (self->options);
  g_autoptr (GArray) indexes = ms_args_select (run, &filter, NULL);
  g_autoptr (MsTable) table = indexes != NULL ? ms_args_table_new (run, indexes, self->findings) : NULL;

  show_table (self, table,
              indexes != NULL ? _ ("The dump has no records.") : _ ("No record passes the filters."));
}

static void
set_verdict (MsArgsPage *self, const char *text)
{
  gtk_label_set_text (self->verdict, text);
  gtk_widget_set_visible (GTK_WIDGET (self->verdict), *text != '\0');
}

static gpointer
read_dump (gpointer data, MsJob *job, GError **error)
{
  return (gpointer) ms_args_get (((MsRequest *) data)->run, job, error);
}

/* A dump that was opened itself has put its notices among the run's. */
static void
show_notices (MsArgsPage *self)
{
  for (guint i = 0;
       ms_page_get_run (MS_PAGE (self))->first_shape != MS_SHAPE_TENSORS && i < self->dump->notices->len; i++)
    {
      GtkWidget *label =
          ms_label_new (((const MsNotice *) self->dump->notices->pdata[i])->text, "warning", TRUE);

      gtk_widget_set_margin_start (label, 12);
      gtk_box_append (GTK_BOX (self), label);
    }
}

static void
on_read (gpointer owner, gpointer result, const GError *error)
{
  MsArgsPage *self = owner;

  self->dump = result;
  if (self->dump == NULL)
    {
      show_table (self, NULL, error->message);
      return;
    }
  gtk_widget_set_sensitive (self->strip, TRUE);
  show_notices (self);
  update_table (self);
}

static gpointer
scan (gpointer data, MsJob *job, GError **error)
{
  return ms_args_scan (ms_args_get (((MsRequest *) data)->run, NULL, NULL), job, error);
}

/* Says what the scan found, and selects the first record that it blames most. */
static void
show_findings (MsArgsPage *self)
{
  g_autoptr (GString) task = g_string_new (NULL);
  g_autofree char *text = NULL;
  MsBlame worst = MS_BLAME_NONE;
  guint32 first = MS_NONE;

  for (guint32 i = 0; i < self->dump->n_args; i++)
    if (self->findings[i].blame > worst)
      worst = self->findings[first = i].blame;
  if (first == MS_NONE)
    {
      set_verdict (self, _ ("No captured value is a NaN or an infinity."));
      return;
    }
  ms_args_append_task (ms_page_get_run (MS_PAGE (self)), &self->dump->args[first], task);
  if (worst == MS_BLAME_ORIGIN)
    text = g_strdup_printf (_ ("Task %s is the first to make a NaN or an infinity from clean inputs."),
                            task->str);
  else if (worst == MS_BLAME_POSSIBLE)
    text =
        g_strdup_printf (_ ("Task %s may have made a NaN or an infinity: its captured inputs are clean, but "
                            "it may have had others."),
                         task->str);
  else
    text = g_strdup_printf (
        _ ("Task %s is the first to be given a NaN or an infinity. No captured task made one "
           "from clean inputs."),
        task->str);
  set_verdict (self, text);
  ms_session_select (ms_page_get_session (MS_PAGE (self)), ms_ref (MS_REF_ARG, first));
}

static void
on_scanned (gpointer owner, gpointer result, const GError *error)
{
  MsArgsPage *self = owner;

  self->findings = result;
  if (result == NULL)
    {
      gtk_toggle_button_set_active (self->scan, FALSE);
      ms_toast (owner, error->message);
      return;
    }
  update_table (self);
  show_findings (self);
}

/* A quick scan is over before this first runs. */
static gboolean
show_progress (gpointer owner)
{
  MsArgsPage *self = owner;

  gtk_widget_set_visible (self->scan_status, self->scanning != NULL);
  if (self->scanning != NULL)
    gtk_progress_bar_set_fraction (self->progress, ms_job_get_fraction (self->scanning));
  else
    self->progress_timer = 0;
  return self->scanning != NULL;
}

static void
on_cancel_clicked (MsArgsPage *self)
{
  gtk_toggle_button_set_active (self->scan, FALSE);
}

static void
on_scan_toggled (MsArgsPage *self)
{
  static const MsWork work = { scan, ms_request_free, g_free, on_scanned };
  gboolean is_wanted = gtk_toggle_button_get_active (self->scan);

  ms_work_cancel (&self->scanning);
  g_clear_pointer (&self->findings, g_free);
  set_verdict (self, "");
  if (self->progress_timer == 0)
    self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  if (is_wanted)
    ms_work_start (&self->scanning, &work, self,
                   ms_session_new_request (ms_page_get_session (MS_PAGE (self))));
  else
    update_table (self);
}

static void
on_folder_chosen (GtkWidget *owner, GFile *folder, gpointer unused)
{
  ms_export_start (owner, &ms_args_text_export,
                   ms_export_request_new (ms_page_get_run (MS_PAGE (owner)), MS_ARGS_PAGE (owner)->options),
                   folder);
}

static void
on_export_clicked (MsArgsPage *self)
{
  ms_choose_files (GTK_WIDGET (self), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Export Records as Text"),
                   NULL, on_folder_chosen, NULL, NULL);
}

static void
ms_args_page_start (MsPage *page)
{
  static const MsWork work = { read_dump, ms_request_free, NULL, on_read };
  MsArgsPage *self = MS_ARGS_PAGE (page);

  ms_tables_pane_set_page (self->tables, page);
  ms_add_option_controls (self->filters, ms_args_options, self->options, update_table, self);
  show_table (self, NULL, _ ("Reading the manifest…"));
  ms_work_start (&self->reading, &work, self, ms_session_new_request (ms_page_get_session (page)));
}

static void
ms_args_page_selection_changed (MsPage *page)
{
  MsRef selection = ms_session_get_selection (ms_page_get_session (page));

  ms_tensor_pane_show (MS_ARGS_PAGE (page)->tensor, ms_page_get_run (page),
                       selection.kind == MS_REF_ARG ? selection.index : MS_NONE);
}

static GtkWidget *
ms_args_page_get_main_widget (MsPage *page)
{
  return ms_tables_pane_get_view (MS_ARGS_PAGE (page)->tables);
}

static void
ms_args_page_dispose (GObject *object)
{
  MsArgsPage *self = MS_ARGS_PAGE (object);

  ms_work_cancel (&self->reading);
  ms_work_cancel (&self->scanning);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  G_OBJECT_CLASS (ms_args_page_parent_class)->dispose (object);
  g_clear_pointer (&self->options, ms_options_free);
  g_clear_pointer (&self->findings, g_free);
}

static void
ms_args_page_class_init (MsArgsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_args_page_dispose;
  MS_PAGE_CLASS (klass)->start = ms_args_page_start;
  MS_PAGE_CLASS (klass)->selection_changed = ms_args_page_selection_changed;
  MS_PAGE_CLASS (klass)->get_main_widget = ms_args_page_get_main_widget;
  g_type_ensure (MS_TYPE_TABLES_PANE);
  g_type_ensure (MS_TYPE_TENSOR_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-args-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, strip);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, filters);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, scan);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, scan_status);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, progress);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, tables);
  gtk_widget_class_bind_template_child (widget_class, MsArgsPage, tensor);
  gtk_widget_class_bind_template_callback (widget_class, on_scan_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_export_clicked);
}

static void
ms_args_page_init (MsArgsPage *self)
{
  self->options = ms_options_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
