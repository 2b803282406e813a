#include "app/gui/ms-export-menu.h"

#include "app/gui/ms-file-dialog.h"
#include "app/gui/ms-page.h"

#define PROGRESS_INTERVAL_MS 250

static const struct
{
  const char *page, *title;
} views[MS_N_VIEWS] = {
  { "timeline", N_ ("Timeline") }, { "graph", N_ ("Graph") },   { "flame", N_ ("Flame Graph") },
  { "overview", N_ ("Overview") }, { "reports", N_ ("Table") },
};

typedef struct
{
  GtkWidget *window;
  GtkBox *progress_rows;
  MsRunView *(*get_view) (gpointer window);
  GPtrArray *tasks; /* that are under way */
  guint n_started;
} Exporter;

typedef struct
{
  Exporter *exporter;
  const MsExport *export;
  MsExportRequest *request;
  char *path; /* NULL for the clipboard */
  guint number, timer;
  MsJob *job;
  GtkWidget *row; /* NULL until it has taken a while */
  GtkProgressBar *progress;
} Task;

static MsExportView
get_current (Exporter *self)
{
  MsExportView view = 0;

  while (view < MS_VIEW_REPORTS
         && !g_str_equal (views[view].page, gtk_stack_get_visible_child_name (
                                                ms_run_view_get_pages (self->get_view (self->window)))))
    view++;
  return view;
}

/* The page in view says how it looks; any other view is exported as the command line would. */
static MsExportRequest *
new_request (Exporter *self, MsExportView view, gboolean visible_part)
{
  MsPage *page = ms_run_view_get_page (self->get_view (self->window));
  MsExportRequest *request = ms_export_request_new (ms_page_get_run (page), NULL);

  if (view == get_current (self))
    ms_page_describe (page, visible_part, request);
  return request;
}

static gpointer
run_task (gpointer data, MsJob *job, GError **error)
{
  Task *task = data;

  if (task->export->fill_folder != NULL)
    return task->export->fill_folder (task->request, task->path, job, error) ? g_bytes_new (NULL, 0) : NULL;

  g_autoptr (MsOutput) out = task->path != NULL
                                 ? ms_open_output (task->request->run->inputs, task->path, job, error)
                                 : ms_output_new_for_memory ();

  return out != NULL && ms_export_write (task->export, task->request, out, job, error)
             ? g_bytes_new (out->text->str, out->text->len)
             : NULL;
}

static void
stop (Task *task)
{
  ms_work_cancel (&task->job);
  g_clear_handle_id (&task->timer, g_source_remove);
  if (task->row != NULL)
    gtk_box_remove (task->exporter->progress_rows, g_steal_pointer (&task->row));
}

static void
free_task (gpointer data)
{
  Task *task = data;

  ms_export_request_free (task->request);
  g_free (task->path);
  g_free (task);
  g_application_release (g_application_get_default ());
}

/* Returns what to tell the user. */
static char *
deliver (const Task *task, GBytes *bytes)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (task->exporter->window);

  if (task->path != NULL)
    {
      g_autofree char *name = g_filename_display_basename (task->path);

      return g_strdup_printf (_ ("Exported “%s”"), name);
    }
  if (task->export->view == MS_VIEW_REPORTS)
    {
      g_autofree char *text =
          g_bytes_get_size (bytes) > 0
              ? g_utf8_make_valid (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes))
              : g_strdup ("");

      gdk_clipboard_set_text (clipboard, text);
      return g_strdup (_ ("The table was copied"));
    }

  g_autoptr (GError) failure = NULL;
  g_autoptr (GdkTexture) image = gdk_texture_new_from_bytes (bytes, &failure);

  if (image != NULL)
    gdk_clipboard_set_texture (clipboard, image);
  return g_strdup (image != NULL ? _ ("The picture was copied") : failure->message);
}

static void
on_done (gpointer owner, gpointer result, const GError *error)
{
  Task *task = owner;
  GtkWidget *window = task->exporter->window;
  g_autoptr (GBytes) bytes = result;
  g_autofree char *outcome = bytes != NULL ? deliver (task, bytes) : g_strdup (error->message);

  g_ptr_array_remove (task->exporter->tasks, task);
  ms_toast (window, outcome);
  for (guint i = 0; i < task->request->notices->len; i++)
    ms_toast (window, ((const MsNotice *) task->request->notices->pdata[i])->text);
}

/* This is no toast, since libadwaita 1.2 writes to freed memory if one is dismissed while it slides in. */
static void
add_row (Task *task)
{
  task->row = g_object_new (GTK_TYPE_BOX, "spacing", 12, "css-classes",
                            (const char *[]){ "osd", "toolbar", NULL }, NULL);
  task->progress = g_object_new (GTK_TYPE_PROGRESS_BAR, "show-text", TRUE, "text", _ ("Exporting…"), "valign",
                                 GTK_ALIGN_CENTER, "width-request", 200, NULL);
  gtk_box_append (GTK_BOX (task->row), GTK_WIDGET (task->progress));
  gtk_box_append (GTK_BOX (task->row), g_object_new (GTK_TYPE_BUTTON, "label", _ ("Cancel"), "action-target",
                                                     g_variant_new_uint32 (task->number), "action-name",
                                                     "win.cancel-export", NULL));
  gtk_box_append (task->exporter->progress_rows, task->row);
}

static gboolean
show_progress (gpointer data)
{
  Task *task = data;
  double fraction = ms_job_get_fraction (task->job);

  if (task->row == NULL)
    add_row (task);
  if (fraction > 0 && fraction < 1)
    gtk_progress_bar_set_fraction (task->progress, fraction);
  else
    gtk_progress_bar_pulse (task->progress);
  return G_SOURCE_CONTINUE;
}

/* The application is held until a cancelled export has removed its temporary file. */
static void
start (Exporter *self, const MsExport *export, MsExportRequest *request, const char *path)
{
  static const MsWork work = { run_task, free_task, (GDestroyNotify) g_bytes_unref, on_done };
  Task *task = g_new (Task, 1);

  *task = (Task){ self, export, request, g_strdup (path), ++self->n_started };
  task->timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, task);
  g_application_hold (g_application_get_default ());
  g_ptr_array_add (self->tasks, task);
  ms_work_start (&task->job, &work, task, task);
}

void
ms_export_start (GtkWidget *widget, const MsExport *export, MsExportRequest *request, GFile *file)
{
  if (file == NULL || g_file_peek_path (file) != NULL)
    start (g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), "exporter"), export, request,
           file != NULL ? g_file_peek_path (file) : NULL);
  else
    {
      ms_toast (widget, _ ("Only a local file can be written"));
      ms_export_request_free (request);
    }
}

typedef struct
{
  Exporter *exporter;
  const MsExport *export;
  gboolean visible_part;
} Choice;

/* The run in view may have changed while the dialog was open. */
static gboolean
can_export (Exporter *self, const MsExport *export)
{
  g_autoptr (MsExportRequest) request =
      self->get_view (self->window) != NULL ? new_request (self, export->view, FALSE) : NULL;

  return request != NULL && ms_export_applies (export, request);
}

static void
on_file_chosen (GtkWidget *window, GFile *file, gpointer data)
{
  const Choice *choice = data;

  if (can_export (choice->exporter, choice->export))
    ms_export_start (window, choice->export,
                     new_request (choice->exporter, choice->export->view, choice->visible_part), file);
}

static void
on_export (GSimpleAction *action, GVariant *target, gpointer data)
{
  Choice choice = { data, ms_exports };
  guint32 row;

  g_variant_get (target, "(ub)", &row, &choice.visible_part);
  while (row-- > 0 && choice.export->format != NULL)
    choice.export ++;
  if (choice.export->format == NULL || !can_export (data, choice.export))
    return;

  const char *name =
      ms_session_get_run (ms_run_view_get_session (choice.exporter->get_view (choice.exporter->window)))
          ->name;
  g_autofree char *suggestion = g_strdelimit (
      g_strconcat (*choice.export->suffix == '.' ? name : "", choice.export->suffix, NULL), "/", '-');

  ms_run_view_focus (choice.exporter->get_view (choice.exporter->window));
  ms_choose_files (choice.exporter->window, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Export"), suggestion,
                   on_file_chosen, g_memdup2 (&choice, sizeof choice), g_free);
}

static void
on_export_to (GSimpleAction *action, GVariant *target, gpointer data)
{
  Exporter *self = data;
  g_autoptr (MsExportRequest) request =
      self->get_view (self->window) != NULL ? new_request (self, get_current (self), FALSE) : NULL;
  g_autoptr (GError) error = NULL;
  const char *format, *path;

  g_variant_get (target, "(&s&s)", &format, &path);

  const MsExport *export =
      request != NULL ? ms_export_find (request, format, get_current (self), FALSE, &error) : NULL;

  if (export != NULL)
    start (self, export, new_request (self, export->view, FALSE), path);
  else
    ms_toast (self->window, error != NULL ? error->message : _ ("There is no run to export"));
}

static const MsExport *
find_image (Exporter *self)
{
  g_autoptr (MsExportRequest) request =
      self->get_view (self->window) != NULL ? new_request (self, get_current (self), FALSE) : NULL;

  return request != NULL ? ms_export_find (request, "png", get_current (self), TRUE, NULL) : NULL;
}

static void
on_copy_image (GSimpleAction *action, GVariant *unused, gpointer self)
{
  const MsExport *export = find_image (self);

  if (export != NULL)
    start (self, export, new_request (self, export->view, TRUE), NULL);
}

static void
on_cancel (GSimpleAction *action, GVariant *number, gpointer data)
{
  Exporter *self = data;

  for (guint i = self->tasks->len; i-- > 0;)
    if (((Task *) self->tasks->pdata[i])->number == g_variant_get_uint32 (number))
      g_ptr_array_remove_index (self->tasks, i);
}

static GMenuModel *
list_exports (Exporter *self, MsExportView view, gboolean visible_part)
{
  g_autoptr (MsExportRequest) request = new_request (self, view, FALSE);
  GMenu *menu = g_menu_new ();

  for (const MsExport *export = ms_exports; export->format != NULL; export ++)
    {
      if (export->view != view || !ms_export_applies (export, request)
          || (visible_part && !export->takes_part))
        continue;

      g_autoptr (GMenuItem) item = g_menu_item_new (_ (export->title), NULL);

      g_menu_item_set_action_and_target (item, "win.export", "(ub)", (guint32) (export - ms_exports),
                                         visible_part);
      g_menu_append_item (menu, item);
    }
  return G_MENU_MODEL (menu);
}

/* The page in view comes first; the others are submenus. */
static void
fill_menu (GtkMenuButton *button, gpointer data)
{
  Exporter *self = data;
  g_autoptr (GMenu) menu = g_menu_new (), part = g_menu_new (), others = g_menu_new ();
  g_autoptr (GMenuModel) whole = list_exports (self, get_current (self), FALSE),
                         visible = list_exports (self, get_current (self), TRUE);

  if (g_menu_model_get_n_items (whole) > 0)
    g_menu_append_section (menu, _ (views[get_current (self)].title), whole);
  if (find_image (self) != NULL)
    {
      g_menu_append_submenu (part, _ ("Only What Is in View"), visible);
      g_menu_append (part, _ ("Copy as Image"), "win.copy-image");
      g_menu_append_section (menu, NULL, G_MENU_MODEL (part));
    }
  for (MsExportView view = 0; view < MS_N_VIEWS; view++)
    {
      g_autoptr (GMenuModel) exports = list_exports (self, view, FALSE);

      if (view != get_current (self) && g_menu_model_get_n_items (exports) > 0)
        g_menu_append_submenu (others, _ (views[view].title), exports);
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (others));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
stop_all (Exporter *self)
{
  g_ptr_array_set_size (self->tasks, 0);
}

static void
free_exporter (gpointer self)
{
  g_ptr_array_unref (((Exporter *) self)->tasks);
  g_free (self);
}

void
ms_export_menu_install (GtkApplicationWindow *window,
                        GtkMenuButton *button,
                        GtkBox *progress_rows,
                        MsRunView *(*get_view) (gpointer window))
{
  static const GActionEntry actions[] = { { "export", on_export, "(ub)" },
                                          { "export-to", on_export_to, "(ss)" },
                                          { "copy-image", on_copy_image },
                                          { "cancel-export", on_cancel, "u" } };
  Exporter *self = g_new (Exporter, 1);

  *self = (Exporter){ GTK_WIDGET (window), progress_rows, get_view,
                      g_ptr_array_new_with_free_func ((GDestroyNotify) stop) };
  g_object_set_data_full (G_OBJECT (window), "exporter", self, free_exporter);
  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (window, "unrealize", G_CALLBACK (stop_all), self);
  gtk_menu_button_set_create_popup_func (button, fill_menu, self, NULL);
}
