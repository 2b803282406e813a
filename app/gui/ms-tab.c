#include "app/gui/ms-tab.h"

#include "app/commands/ms-opening.h"
#include "app/gui/ms-banner.h"
#include "app/gui/ms-file-dialog.h"
#include "app/gui/ms-recent.h"
#include "app/gui/ms-run-list.h"
#include "app/gui/ms-watch.h"
#include "app/gui/ms-window.h"
#include "model/io/ms-files.h"
#include "widgets/ms-report-cards.h"

#define PROGRESS_INTERVAL_MS 80

struct _MsTab
{
  GtkBox parent_instance;

  MsBanner *banner;
  AdwBin *content;
  GtkWidget *retired; /* the hidden content of before a reload, until there is time to take it apart */
  char *title, *path;
  MsOptions *options;
  GHashTable *chosen;     /* the set of MsOption that the run's choices have set */
  MsSource *source;       /* of its run, once known */
  MsSource *offered;      /* a new run beside its own */
  const MsOption *remedy; /* names the log without which its ranks cannot be merged; may be NULL */
  MsRunPair compared;     /* if its options name a baseline */
  MsWatch *watch;
  MsJob *loading;
  GtkProgressBar *progress;
  guint progress_timer, settling, clearing;
};

G_DEFINE_FINAL_TYPE (MsTab, ms_tab, GTK_TYPE_BOX)

const char *
ms_tab_get_title (MsTab *self)
{
  return self->title;
}

const MsOptions *
ms_tab_get_options (MsTab *self)
{
  return self->options;
}

gboolean
ms_tab_is_loading (MsTab *self)
{
  return self->loading != NULL || self->settling != 0;
}

MsDocumentView *
ms_tab_get_document_view (MsTab *self)
{
  GtkWidget *child = adw_bin_get_child (self->content);

  return MS_IS_DOCUMENT_VIEW (child) ? MS_DOCUMENT_VIEW (child) : NULL;
}

MsRunView *
ms_tab_get_run_view (MsTab *self)
{
  MsDocumentView *view = ms_tab_get_document_view (self);

  return view != NULL ? ms_document_view_get_run_view (view) : NULL;
}

static void
emit_changed (MsTab *self)
{
  g_signal_emit_by_name (self, "changed");
}

static GtkWidget *
new_status (const char *icon,
            const char *title,
            GtkWidget *body,
            const char *button_label,
            const char *action)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 24);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", button_label, "action-name", action, "halign",
                                    GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "pill");
  gtk_box_append (GTK_BOX (box), body);
  gtk_box_append (GTK_BOX (box), button);
  return g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", icon, "title", title, "child", box, NULL);
}

static void
show_refusal (MsTab *self, const char *message)
{
  adw_bin_set_child (self->content,
                     new_status ("dialog-warning-symbolic", _ ("This Could Not Be Opened"),
                                 ms_message_label_new (message), _ ("Close Tab"), "win.close-tab"));
}

static void
ask_for_blob (MsTab *self, const char *message)
{
  GtkWidget *status = new_status ("document-open-symbolic", _ ("These Counters Need Their Blob"),
                                  ms_message_label_new (message), _ ("Choose Blob…"), "tab.choose-blob");

  adw_status_page_set_description (ADW_STATUS_PAGE (status),
                                   _ ("Drop the compiled blob here, or choose it."));
  adw_bin_set_child (self->content, status);
  gtk_widget_grab_focus (gtk_widget_get_last_child (adw_status_page_get_child (ADW_STATUS_PAGE (status))));
}

static void
on_source_chosen (MsTab *self, const MsSource *source)
{
  g_signal_emit_by_name (self, "open", source);
}

static void
show_choices (MsTab *self, GPtrArray *sources)
{
  GtkWidget *list = ms_run_list_new (self->title, sources);

  g_signal_connect_swapped (list, "chosen", G_CALLBACK (on_source_chosen), self);
  adw_bin_set_child (self->content, list);
  gtk_widget_grab_focus (list);
}

static void
add_content (MsTab *self)
{
  self->content = g_object_new (ADW_TYPE_BIN, "vexpand", TRUE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->content));
}

static gboolean
clear_retired (gpointer tab)
{
  MsTab *self = tab;

  g_clear_handle_id (&self->clearing, g_source_remove);
  if (self->retired != NULL)
    gtk_box_remove (GTK_BOX (self), g_steal_pointer (&self->retired));
  return G_SOURCE_REMOVE;
}

/* Destroying pages takes as long as making them, so it waits until the new ones have been drawn. */
static void
retire_content (MsTab *self)
{
  clear_retired (self);
  self->retired = GTK_WIDGET (self->content);
  gtk_widget_set_visible (self->retired, FALSE);

  self->clearing = g_idle_add_full (G_PRIORITY_LOW, clear_retired, self, NULL);
  add_content (self);
}

static void
show_document (MsTab *self, const MsDocument *document)
{
  MsDocumentView *view = ms_document_view_new (document, ms_tab_get_document_view (self));

  g_free (self->title);
  self->title = g_strdup (document->runs[document->first]->name);
  g_signal_connect_swapped (view, "changed", G_CALLBACK (emit_changed), self);
  if (ms_tab_get_document_view (self) != NULL)
    retire_content (self);
  adw_bin_set_child (self->content, GTK_WIDGET (view));
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    ms_run_view_focus (ms_tab_get_run_view (self));
}

static void
withdraw_offer (MsTab *self)
{
  g_clear_pointer (&self->offered, ms_source_free);
}

static void
offer (GtkWidget *widget, const MsSource *fresh)
{
  MsTab *self = MS_TAB (widget);
  gboolean has_run = ms_tab_get_run_view (self) != NULL;
  g_autofree char *text =
      fresh != NULL ? g_strdup_printf (_ ("There is a new run: %s"), has_run ? fresh->name : fresh->place)
                    : g_strdup_printf (_ ("%s has been rewritten"), self->title);

  withdraw_offer (self);
  if (fresh != NULL && has_run)
    self->offered = ms_source_copy (fresh);
  ms_banner_show (self->banner, text, self->offered != NULL ? _ ("Load It Here") : _ ("Reload"),
                  "tab.reload");
}

static gpointer
load (gpointer data, MsJob *job, GError **error)
{
  MsOpening *opening = data;

  return ms_opening_load (opening, job, error)
                 && (opening->document == NULL || ms_document_view_prepare (opening->document, job, error))
             ? opening
             : NULL;
}

/* The frame between two ticks has drawn what was loaded. */
static gboolean
settle (GtkWidget *widget, GdkFrameClock *clock, gpointer first_frame)
{
  if (gdk_frame_clock_get_frame_counter (clock) <= GPOINTER_TO_INT (first_frame))
    return G_SOURCE_CONTINUE;
  MS_TAB (widget)->settling = 0;
  emit_changed (MS_TAB (widget));
  return G_SOURCE_REMOVE;
}

static void
take_loaded (MsTab *self, MsOpening *opening)
{
  ms_banner_hide (self->banner);
  self->remedy = ms_opening_find_remedy (opening->why_unmerged);
  if (opening->why_unmerged != NULL)
    ms_banner_show (self->banner, opening->why_unmerged->message, _ ("Choose Host Log…"),
                    self->remedy != NULL ? "tab.choose-log" : NULL);
  g_clear_pointer (&self->watch, ms_watch_free);
  g_clear_pointer (&self->source, ms_source_free);
  if (opening->document == NULL)
    {
      self->watch = ms_watch_new_for_list (opening->path, opening->sources, offer, GTK_WIDGET (self));
      g_free (self->path);
      self->path = g_strdup (opening->path);
      show_choices (self, opening->sources);
      ms_recent_add (self->title, self->path);
      return;
    }
  self->source = g_ptr_array_steal_index (opening->sources, 0);
  ms_run_pair_clear (&self->compared);
  self->compared = ms_run_pair_copy (&opening->compared);

  /* A comparison keeps its baseline, and follows the other run. */
  MsRun *own = self->compared.runs[MS_AFTER] != NULL ? self->compared.runs[MS_AFTER]
                                                     : opening->document->runs[opening->document->first];

  self->watch = ms_watch_new_for_run (self->source, own, offer, GTK_WIDGET (self));
  show_document (self, opening->document);
  ms_recent_add (own->name, self->source->origin);
}

static void
on_loaded (gpointer owner, gpointer result, const GError *error)
{
  MsTab *self = owner;
  MsOpening *opening = result;
  GdkFrameClock *clock = gtk_widget_get_frame_clock (owner);

  g_clear_handle_id (&self->progress_timer, g_source_remove);
  if (opening != NULL)
    take_loaded (self, opening);
  else if (ms_tab_get_run_view (self) != NULL)
    {
      ms_banner_show (self->banner, error->message, _ ("Try Again"), "tab.reload");
      ms_document_view_reset_choices (ms_tab_get_document_view (self));
    }
  else if (g_error_matches (error, MS_ERROR, MS_ERROR_INCOMPLETE))
    ask_for_blob (self, error->message);
  else
    show_refusal (self, error->message);
  if (clock != NULL && self->settling == 0)
    self->settling = gtk_widget_add_tick_callback (
        owner, settle, GINT_TO_POINTER (gdk_frame_clock_get_frame_counter (clock) + 1), NULL);
  emit_changed (self);
}

/* Nothing is shown at first, so that a quick load does not flash. */
static gboolean
update_progress (gpointer owner)
{
  MsTab *self = owner;

  if (ms_tab_get_run_view (self) != NULL)
    {
      g_autofree char *text =
          g_strdup_printf (_ ("Loading: %.0f %%"), 100 * ms_job_get_fraction (self->loading));

      ms_banner_show (self->banner, text, NULL, NULL);
      return G_SOURCE_CONTINUE;
    }
  if (self->progress == NULL)
    {
      self->progress =
          g_object_new (GTK_TYPE_PROGRESS_BAR, "width-request", 320, "halign", GTK_ALIGN_CENTER, NULL);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->progress), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      _ ("Loading"), -1);
      adw_bin_set_child (self->content, new_status (NULL, self->title, GTK_WIDGET (self->progress),
                                                    _ ("Cancel"), "win.close-tab"));
    }
  gtk_progress_bar_set_fraction (self->progress, ms_job_get_fraction (self->loading));
  return G_SOURCE_CONTINUE;
}

/* Loads @source, or if that is NULL, whatever @path opens as. */
static void
start_loading (MsTab *self, const MsSource *source, const char *path)
{
  static const MsWork work = { load, (GDestroyNotify) ms_opening_free, NULL, on_loaded };

  ms_work_start (&self->loading, &work, self, ms_opening_new (source, path, self->options, &self->compared));
  self->progress = NULL;
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, update_progress, self);
}

static MsTab *
new_tab (const MsOptions *options)
{
  MsTab *self = g_object_new (MS_TYPE_TAB, NULL);

  self->options = ms_options_copy (options);
  return self;
}

static MsTab *
open_file (MsTab *self, GFile *file)
{
  self->path = g_file_get_path (file);
  self->title = self->path != NULL ? ms_files_get_name (self->path) : g_file_get_uri (file);
  if (self->path != NULL)
    start_loading (self, NULL, self->path);
  else
    show_refusal (
        self, _ ("Only local files can be read. Copy it to this machine, or mount the place where it is."));
  return self;
}

static MsTab *
open_source (MsTab *self, const MsSource *source)
{
  self->source = ms_source_copy (source);
  self->title = g_strdup (source->name);
  start_loading (self, source, NULL);
  return self;
}

MsTab *
ms_tab_new (GFile *file, const MsOptions *options)
{
  return open_file (new_tab (options), file);
}

MsTab *
ms_tab_new_for_choice (MsTab *list, const MsSource *source)
{
  MsTab *self = new_tab (list->options);

  self->compared = ms_run_pair_copy (&list->compared);
  return open_source (self, source);
}

static MsRun *
get_run (MsTab *self)
{
  return ms_session_get_run (ms_run_view_get_session (ms_tab_get_run_view (self)));
}

gboolean
ms_tab_can_compare (MsTab *self)
{
  return self != NULL && ms_tab_get_run_view (self) != NULL && ms_comparison_accepts (get_run (self));
}

MsTab *
ms_tab_new_comparison (MsTab *before, MsTab *after, GFile *file)
{
  MsTab *self = new_tab (after != NULL                             ? after->options
                         : file == NULL && before->offered == NULL ? before->options
                                                                   : NULL);

  ms_options_set (self->options, &ms_option_baseline, before->source->origin, NULL);
  self->compared =
      ms_run_pair_copy (&(MsRunPair){ { get_run (before), after != NULL ? get_run (after) : NULL } });
  return file != NULL ? open_file (self, file)
                      : open_source (self, after != NULL             ? after->source
                                           : before->offered != NULL ? before->offered
                                                                     : before->source);
}

static gboolean
forget_choice (gpointer option, gpointer unused, gpointer options)
{
  return ms_options_set (options, option, NULL, NULL);
}

void
ms_tab_reload (MsTab *self)
{
  g_clear_pointer (&self->compared.runs[MS_AFTER], ms_run_unref);

  /* What was chosen for one run does not hold for another, nor in a newly unpacked archive. */
  if (self->offered != NULL || (self->source != NULL && self->source->archive != NULL))
    g_hash_table_foreach_remove (self->chosen, forget_choice, self->options);
  if (self->offered != NULL)
    start_loading (self, self->offered, NULL);
  else if (self->source != NULL && self->source->archive != NULL)
    start_loading (self, NULL, self->source->origin);
  else if (self->source != NULL || self->path != NULL)
    start_loading (self, self->source, self->path);
  emit_changed (self);
}

void
ms_tab_keep_options (MsTab *self, const MsOptions *options)
{
  ms_options_free (self->options);
  self->options = ms_options_copy (options);
}

static void
on_choose (GtkWidget *widget, const char *action, GVariant *target)
{
  MsTab *self = MS_TAB (widget);
  guint32 number, entry;

  g_variant_get (target, "(uu)", &number, &entry);

  const MsChoice *choice = get_run (self)->choices->pdata[number];

  if (choice->option == NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (choice->values->pdata[entry]);

      ms_window_open (MS_WINDOW (gtk_widget_get_root (widget)), file, NULL);
      return;
    }
  ms_choice_apply (choice, entry, self->options);
  g_hash_table_add (self->chosen, (gpointer) choice->option);
  start_loading (self, self->source, NULL);
  emit_changed (self);
}

static void
on_log_chosen (GtkWidget *widget, GFile *file, gpointer remedy)
{
  MsTab *self = MS_TAB (widget);

  if (g_file_peek_path (file) == NULL)
    return;
  ms_options_add (self->options, remedy, g_file_peek_path (file));
  g_hash_table_add (self->chosen, remedy);
  start_loading (self, NULL, self->path);
  emit_changed (self);
}

static void
on_choose_log (GtkWidget *widget, const char *action, GVariant *unused)
{
  ms_choose_files (widget, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Choose Host Log"), NULL, on_log_chosen,
                   (gpointer) MS_TAB (widget)->remedy, NULL);
}

gboolean
ms_tab_take_companion (MsTab *self, GFile *file)
{
  const char *path = g_file_peek_path (file);

  path = path != NULL && self->path != NULL && ms_tab_get_run_view (self) == NULL
             ? ms_opening_pair (self->path, path, self->options)
             : NULL;
  if (path == NULL)
    return FALSE;

  char *copy = g_strdup (path);

  g_free (self->path);
  self->path = copy;
  start_loading (self, NULL, self->path);
  emit_changed (self);
  return TRUE;
}

static void
on_blob_chosen (GtkWidget *widget, GFile *file, gpointer unused)
{
  ms_opening_complete (MS_TAB (widget)->options, g_file_peek_path (file));
  ms_tab_reload (MS_TAB (widget));
}

static void
on_choose_blob (GtkWidget *widget, const char *action, GVariant *unused)
{
  ms_choose_files (widget, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Choose Blob"), NULL, on_blob_chosen, NULL, NULL);
}

static void
on_reload (GtkWidget *widget, const char *action, GVariant *unused)
{
  ms_tab_reload (MS_TAB (widget));
}

static void
ms_tab_dispose (GObject *object)
{
  MsTab *self = MS_TAB (object);

  ms_work_cancel (&self->loading);
  g_clear_pointer (&self->watch, ms_watch_free);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
  g_clear_handle_id (&self->clearing, g_source_remove);
  G_OBJECT_CLASS (ms_tab_parent_class)->dispose (object);
}

static void
ms_tab_finalize (GObject *object)
{
  MsTab *self = MS_TAB (object);

  g_free (self->title);
  g_free (self->path);
  ms_options_free (self->options);
  g_hash_table_unref (self->chosen);
  ms_run_pair_clear (&self->compared);
  g_clear_pointer (&self->offered, ms_source_free);
  g_clear_pointer (&self->source, ms_source_free);
  G_OBJECT_CLASS (ms_tab_parent_class)->finalize (object);
}

static void
ms_tab_class_init (MsTabClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ms_tab_dispose;
  G_OBJECT_CLASS (klass)->finalize = ms_tab_finalize;
  g_signal_new ("changed", MS_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("open", MS_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "tab.choose-blob", NULL, on_choose_blob);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "tab.reload", NULL, on_reload);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "tab.choose-log", NULL, on_choose_log);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "tab.choose", "(uu)", on_choose);
}

static void
ms_tab_init (MsTab *self)
{
  self->chosen = g_hash_table_new (NULL, NULL);
  self->banner = g_object_new (MS_TYPE_BANNER, NULL);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->banner));
  add_content (self);
  g_signal_connect_swapped (self->banner, "hide", G_CALLBACK (withdraw_offer), self);
}
