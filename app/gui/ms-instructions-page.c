#include "app/gui/ms-instructions-page.h"

#include "app/gui/ms-file-dialog.h"
#include "app/gui/ms-tables-pane.h"
#include "model/analysis/ms-instructions.h"
#include "widgets/ms-table-view.h"

struct _MsInstructionsPage
{
  MsPage parent_instance;

  GtkLabel *title, *program, *scope;
  MsTableView *view;
  MsTablesPane *counts;

  MsFocus focus;
  MsTable *table;  /* of the focus's tile; NULL until it is listed */
  GArray *entries; /* the rows of that table that the search found; may be NULL */
  char *objdump;   /* may be NULL */
  gboolean is_stale, is_choosing;
  int pending_step; /* 1 or -1, if one was asked for while the search ran */
  MsJob *listing, *counting, *searching;
};

G_DEFINE_FINAL_TYPE (MsInstructionsPage, ms_instructions_page, MS_TYPE_PAGE)

static MsSession *
get_session (MsInstructionsPage *self)
{
  return ms_page_get_session (MS_PAGE (self));
}

typedef struct
{
  MsRun *run;
  MsFocus focus;
  char *text; /* the disassembler or the pattern */
} Task;

static Task *
new_task (MsInstructionsPage *self, const char *text)
{
  return g_memdup2 (&(Task){ ms_run_ref (ms_page_get_run (MS_PAGE (self))), self->focus, g_strdup (text) },
                    sizeof (Task));
}

static void
free_task (gpointer data)
{
  Task *task = data;

  ms_run_unref (task->run);
  g_free (task->text);
  g_free (task);
}

/* The table stays where it is while one of its own rows becomes the selection. */
static void
on_row_chosen (MsInstructionsPage *self, const MsRef *ref)
{
  self->is_choosing = TRUE;
  ms_session_select (get_session (self), *ref);
  self->is_choosing = FALSE;
}

static void
on_row_activated (MsInstructionsPage *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "page.show-on", "s", "timeline");
}

static void
ms_instructions_page_step (MsPage *page, gboolean backwards)
{
  MsInstructionsPage *self = MS_INSTRUCTIONS_PAGE (page);

  self->pending_step = self->searching == NULL ? 0 : backwards ? -1 : 1;
  if (self->entries == NULL || self->entries->len == 0)
    return;

  guint position = ms_instructions_step (self->entries, ms_table_view_get_current (self->view), backwards);
  guint32 row = g_array_index (self->entries, guint32, position);
  MsRef slice = ms_table_get_ref (self->table, row);
  g_autofree char *status = g_strdup_printf (_ ("Entry %u of %u"), position + 1, self->entries->len);

  ms_table_view_go_to (self->view, row);
  on_row_chosen (self, &slice);
  ms_session_set_search_status (get_session (self), status);
}

static gpointer
search (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  return ms_instructions_search (task->run, task->focus.tile, task->text);
}

static void
show_entries (gpointer owner, gpointer entries, const GError *error)
{
  MsInstructionsPage *self = owner;

  self->entries = entries;

  g_autofree char *status =
      g_strdup_printf (ngettext ("%u entry", "%u entries", self->entries->len), self->entries->len);

  ms_session_set_search_status (get_session (self), status);
  if (self->pending_step != 0)
    ms_instructions_page_step (owner, self->pending_step < 0);
}

static void
ms_instructions_page_search_changed (MsPage *page)
{
  static const MsWork work = { search, free_task, (GDestroyNotify) g_array_unref, show_entries };
  MsInstructionsPage *self = MS_INSTRUCTIONS_PAGE (page);
  const char *pattern = ms_session_get_search (get_session (self));

  ms_work_cancel (&self->searching);
  g_clear_pointer (&self->entries, g_array_unref);
  self->pending_step = 0;
  if (self->table != NULL && *pattern != '\0')
    ms_work_start (&self->searching, &work, self, new_task (self, pattern));
}

static gpointer
list (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  return ms_instructions_list (task->run, task->focus.tile, task->text, error);
}

static void start_listing (MsInstructionsPage *self);

/* Only the disassembler can fail. */
static void
show_listing (gpointer owner, gpointer result, const GError *error)
{
  MsInstructionsPage *self = owner;
  g_autoptr (MsReport) report = result;

  if (report == NULL)
    {
      ms_toast (owner, error->message);
      g_clear_pointer (&self->objdump, g_free);
      start_listing (self);
      return;
    }
  self->table = ms_table_ref (ms_report_get_main_table (report));
  gtk_label_set_text (self->title, report->title);
  gtk_label_set_text (self->program, report->subtitle != NULL ? report->subtitle : "");
  ms_table_view_set_table (self->view, self->table, _ ("This tile ran no instructions."));
  ms_table_view_go_to (self->view, self->focus.row);
  ms_instructions_page_search_changed (owner);
}

static void
start_listing (MsInstructionsPage *self)
{
  static const MsWork work = { list, free_task, (GDestroyNotify) ms_report_unref, show_listing };

  g_clear_pointer (&self->table, ms_table_unref);
  ms_instructions_page_search_changed (MS_PAGE (self));
  ms_work_start (&self->listing, &work, self, new_task (self, self->objdump));
}

static gpointer
count (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  return ms_instructions_count (task->run, task->focus);
}

static void
show_counts (gpointer owner, gpointer result, const GError *error)
{
  MsInstructionsPage *self = owner;
  g_autoptr (MsReport) report = result;

  gtk_label_set_text (self->scope, report->subtitle);
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->kind == MS_ITEM_TABLE)
        ms_tables_pane_set_table (self->counts, item->key, item->title, item->table,
                                  _ ("There are no rows."));
    }
}

static void
follow (MsPage *page)
{
  static const MsWork work = { count, free_task, (GDestroyNotify) ms_report_unref, show_counts };
  MsInstructionsPage *self = MS_INSTRUCTIONS_PAGE (page);

  self->is_stale = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->is_stale)
    return;

  MsRequest *request = ms_session_new_request (get_session (self));
  guint32 tile = self->focus.tile;

  self->focus = ms_focus_find (request->run, request->selection, &request->range, tile);
  ms_request_free (request);
  if (self->focus.tile != tile)
    start_listing (self);
  else if (self->table != NULL && !self->is_choosing && self->focus.row != MS_NONE)
    ms_table_view_go_to (self->view, self->focus.row);
  ms_work_start (&self->counting, &work, self, new_task (self, NULL));
}

/* A name, which a row of the counts selects, is at no place among the instructions. */
static void
ms_instructions_page_selection_changed (MsPage *page)
{
  if (!ms_ref_is_name (ms_session_get_selection (ms_page_get_session (page))))
    follow (page);
}

static void
on_map (MsInstructionsPage *self)
{
  if (self->is_stale)
    follow (MS_PAGE (self));
}

static void
on_objdump_chosen (GtkWidget *owner, GFile *file, gpointer unused)
{
  MsInstructionsPage *self = MS_INSTRUCTIONS_PAGE (owner);

  g_free (self->objdump);
  self->objdump = g_file_get_path (file);
  if (self->table != NULL)
    self->focus.row = ms_table_view_get_current (self->view);
  start_listing (self);
}

static void
on_disassemble_clicked (MsInstructionsPage *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  ms_choose_files (GTK_WIDGET (self), GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Choose the llvm-objdump to Run"),
                   NULL, on_objdump_chosen, NULL, NULL);
}

static void
ms_instructions_page_start (MsPage *page)
{
  ms_tables_pane_set_page (MS_INSTRUCTIONS_PAGE (page)->counts, page);
  g_signal_connect_after (page, "map", G_CALLBACK (on_map), NULL);
}

static GtkWidget *
ms_instructions_page_get_main_widget (MsPage *page)
{
  return GTK_WIDGET (MS_INSTRUCTIONS_PAGE (page)->view);
}

static void
ms_instructions_page_dispose (GObject *object)
{
  MsInstructionsPage *self = MS_INSTRUCTIONS_PAGE (object);

  ms_work_cancel (&self->listing);
  ms_work_cancel (&self->counting);
  ms_work_cancel (&self->searching);
  g_clear_pointer (&self->table, ms_table_unref);
  g_clear_pointer (&self->entries, g_array_unref);
  g_clear_pointer (&self->objdump, g_free);
  G_OBJECT_CLASS (ms_instructions_page_parent_class)->dispose (object);
}

static void
ms_instructions_page_class_init (MsInstructionsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  MsPageClass *page_class = MS_PAGE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_instructions_page_dispose;
  page_class->start = ms_instructions_page_start;
  page_class->selection_changed = ms_instructions_page_selection_changed;
  page_class->range_changed = page_class->groups_changed = follow;
  page_class->search_changed = ms_instructions_page_search_changed;
  page_class->step = ms_instructions_page_step;
  page_class->get_main_widget = ms_instructions_page_get_main_widget;

  g_type_ensure (MS_TYPE_TABLE_VIEW);
  g_type_ensure (MS_TYPE_TABLES_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-instructions-page.ui");
  gtk_widget_class_bind_template_child (widget_class, MsInstructionsPage, title);
  gtk_widget_class_bind_template_child (widget_class, MsInstructionsPage, program);
  gtk_widget_class_bind_template_child (widget_class, MsInstructionsPage, scope);
  gtk_widget_class_bind_template_child (widget_class, MsInstructionsPage, view);
  gtk_widget_class_bind_template_child (widget_class, MsInstructionsPage, counts);
  gtk_widget_class_bind_template_callback (widget_class, on_row_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_disassemble_clicked);
}

static void
ms_instructions_page_init (MsInstructionsPage *self)
{
  self->focus.tile = MS_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
}
