#include "app/gui/ms-what-if-pane.h"

#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-levers.h"
#include "model/analysis/ms-what-if.h"
#include "widgets/ms-report-cards.h"

#include <math.h>

/* A slider's value is the binary logarithm of its factor. */
#define MOST_DOUBLINGS 3

/* One slider or switch. It belongs to its row. */
typedef struct
{
  GtkWidget *row, *control;
  GtkLabel *value; /* of a slider */
  const MsOption *option;
  char *text;
  gboolean stays; /* even when it changes nothing and the selection moves on */
} Control;

struct _MsWhatIfPane
{
  MsPage parent_instance;

  GtkLabel *estimate, *bound, *hint;
  GtkBox *sliders, *switches;
  GPtrArray *controls;
  guint index; /* of the schedule */
  MsEstimate *shown;
  gboolean has_ranking, is_stale;
  MsJob *listing, *replaying;
};

G_DEFINE_FINAL_TYPE (MsWhatIfPane, ms_what_if_pane, MS_TYPE_PAGE)

static double
get_factor (const Control *control)
{
  return round (1000 * exp2 (gtk_range_get_value (GTK_RANGE (control->control)))) / 1000;
}

static gboolean
is_changed (const Control *control)
{
  return control->value != NULL ? get_factor (control) != 1
                                : !gtk_switch_get_active (GTK_SWITCH (control->control));
}

static MsOptions *
collect_changes (MsWhatIfPane *self)
{
  MsOptions *changes = ms_options_new ();

  for (guint i = 0; i < self->controls->len; i++)
    {
      const Control *control = self->controls->pdata[i];
      char factor[G_ASCII_DTOSTR_BUF_SIZE];
      g_autofree char *change =
          control->value != NULL ? g_strconcat (
              control->text, "=", g_ascii_formatd (factor, sizeof factor, "%g", get_factor (control)), NULL)
                                 : g_strdup (control->text);

      if (is_changed (control))
        ms_options_add (changes, control->option, change);
    }
  return changes;
}

/* Whether the timeline has an estimate drawn over it. */
static gboolean
is_in_effect (MsWhatIfPane *self)
{
  gboolean has_changes = FALSE;

  for (guint i = 0; i < self->controls->len; i++)
    has_changes |= is_changed (self->controls->pdata[i]);
  return has_changes && self->shown != NULL && gtk_widget_get_visible (GTK_WIDGET (self));
}

static gpointer
replay (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_estimate_new (request->run, (guint) request->number, request->options, error);
}

static void
describe (MsWhatIfPane *self, const MsEstimate *estimate)
{
  const MsCauses *causes = estimate->causes;
  g_autoptr (GString) estimated = g_string_new (NULL), change = g_string_new (NULL),
                      bound = g_string_new (NULL), measured = g_string_new (NULL);

  ms_clock_append (&causes->schedule->clock, estimated, (double) estimate->makespan);
  ms_clock_append (&causes->schedule->clock, bound, ms_estimate_get_bound (estimate));
  ms_clock_append (&causes->schedule->clock, measured, (double) causes->makespan);
  ms_value_append_with_unit (
      change,
      ms_real (ms_percent ((double) (estimate->makespan - causes->makespan), (double) causes->makespan)),
      MS_UNIT_PERCENT_CHANGE);

  g_autofree char *first = g_strdup_printf (_ ("Estimate %s (%s)"), estimated->str, change->str),
                  *second = g_strdup_printf (_ ("Bound %s · measured %s"), bound->str, measured->str);

  gtk_label_set_text (self->estimate, first);
  gtk_label_set_text (self->bound, second);
}

static void start_replay (MsWhatIfPane *self);

static void
show_estimate (gpointer owner, gpointer result, const GError *error)
{
  MsWhatIfPane *self = owner;
  MsEstimate *old = self->shown;

  self->shown = result;
  g_signal_emit_by_name (self, "estimated", is_in_effect (self) ? self->shown : NULL);
  g_clear_pointer (&old, ms_estimate_free);
  if (result != NULL)
    describe (self, result);
  else
    {
      gtk_label_set_text (self->estimate, error->message);
      gtk_label_set_text (self->bound, "");
    }
  if (self->is_stale)
    start_replay (self);
}

/* A replay that is under way is left to finish, or a slider that keeps moving would never show one. */
static void
start_replay (MsWhatIfPane *self)
{
  static const MsWork work = { replay, ms_request_free, (GDestroyNotify) ms_estimate_free, show_estimate };

  self->is_stale = self->replaying != NULL;
  if (self->is_stale)
    return;

  MsRequest *request = ms_session_new_request (ms_page_get_session (MS_PAGE (self)));

  request->number = (int) self->index;
  request->options = collect_changes (self);
  ms_work_start (&self->replaying, &work, self, request);
}

static void
show_factor (Control *control)
{
  g_autofree char *text = g_strdup_printf ("× %.2f", get_factor (control));

  gtk_label_set_text (control->value, text);
}

static void
free_control (gpointer control)
{
  g_free (((Control *) control)->text);
  g_free (control);
}

static void
make_slider (MsWhatIfPane *self, Control *control)
{
  control->control =
      gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, -MOST_DOUBLINGS, MOST_DOUBLINGS, 0.25);
  control->value = g_object_new (GTK_TYPE_LABEL, "width-chars", 6, "xalign", 1.0, "css-classes",
                                 (const char *[]){ "numeric", NULL }, NULL);
  g_object_set (control->control, "hexpand", TRUE, "has-origin", FALSE, "round-digits", 2, "tooltip-text",
                _ ("How long its kernels take, as a multiple of what was measured"), NULL);
  gtk_range_set_increments (GTK_RANGE (control->control), 0.25, 1);
  gtk_range_set_value (GTK_RANGE (control->control), 0);
  gtk_scale_add_mark (GTK_SCALE (control->control), 0, GTK_POS_BOTTOM, NULL);
  show_factor (control);
  g_signal_connect_swapped (control->control, "value-changed", G_CALLBACK (show_factor), control);
  g_signal_connect_swapped (control->control, "value-changed", G_CALLBACK (start_replay), self);
  gtk_box_append (GTK_BOX (control->row), control->control);
  gtk_box_append (GTK_BOX (control->row), GTK_WIDGET (control->value));
}

static void
make_switch (MsWhatIfPane *self, Control *control)
{
  control->control = g_object_new (GTK_TYPE_SWITCH, "active", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped (control->control, "notify::active", G_CALLBACK (start_replay), self);
  gtk_box_prepend (GTK_BOX (control->row), control->control);
}

static void
add_control (MsWhatIfPane *self, const MsOption *option, const MsLever *lever, gboolean stays)
{
  for (guint i = 0; i < self->controls->len; i++)
    {
      Control *control = self->controls->pdata[i];

      if (control->option == option && g_str_equal (control->text, lever->text))
        {
          control->stays |= stays;
          return;
        }
    }

  Control *control = g_new (Control, 1);
  GtkWidget *title = ms_label_new (lever->title, NULL, FALSE);
  gboolean is_slider = option == &ms_option_scale;

  *control = (Control){ gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8), .option = option,
                        .text = g_strdup (lever->text), .stays = stays };
  g_object_set_data_full (G_OBJECT (control->row), "control", control, free_control);
  g_object_set (title, "width-chars", 16, "max-width-chars", 16, "hexpand", !is_slider, "tooltip-text",
                lever->title, NULL);
  gtk_box_append (GTK_BOX (control->row), title);
  (is_slider ? make_slider : make_switch) (self, control);
  gtk_accessible_update_property (GTK_ACCESSIBLE (control->control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  lever->title, -1);
  (is_slider && !stays ? gtk_box_prepend : gtk_box_append) (is_slider ? self->sliders : self->switches,
                                                            control->row);
  g_ptr_array_add (self->controls, control);
}

static gpointer
list_levers (gpointer data, MsJob *job, GError **error)
{
  MsRequest *request = data;

  return ms_levers_new (request->run, (guint) request->number, request->selection, job, error);
}

static void ms_what_if_pane_selection_changed (MsPage *page);

static void
show_levers (gpointer owner, gpointer result, const GError *error)
{
  MsWhatIfPane *self = owner;
  g_autoptr (MsLevers) levers = result;
  gboolean is_ranking = !self->has_ranking;

  if (levers == NULL)
    {
      gtk_label_set_text (self->hint, error->message);
      return;
    }
  for (guint i = self->controls->len; i-- > 0;)
    {
      Control *control = self->controls->pdata[i];

      if (control->stays || is_changed (control))
        continue;
      g_ptr_array_remove_index (self->controls, i);
      gtk_box_remove (control->value != NULL ? self->sliders : self->switches, control->row);
    }
  for (guint i = 0; i < levers->families->len; i++)
    add_control (self, &ms_option_scale, &g_array_index (levers->families, MsLever, i), is_ranking);
  for (guint i = 0; i < levers->edges->len; i++)
    add_control (self, &ms_option_drop_edge, &g_array_index (levers->edges, MsLever, i), FALSE);
  gtk_label_set_text (
      self->hint,
      levers->edges->len > 0
          ? _ ("Switch an edge off to drop it. Whether the program is still correct is not checked.")
          : _ ("Select a task for a slider on its family, and a switch on each edge into it."));
  self->index = levers->index;
  self->has_ranking = TRUE;
  start_replay (self);
  if (is_ranking && ms_session_get_selection (ms_page_get_session (owner)).kind != MS_REF_NONE)
    ms_what_if_pane_selection_changed (owner);
}

/* The first list is of the families with most to gain, whatever is selected. */
static void
ms_what_if_pane_selection_changed (MsPage *page)
{
  static const MsWork work = { list_levers, ms_request_free, (GDestroyNotify) ms_levers_free, show_levers };
  MsWhatIfPane *self = MS_WHAT_IF_PANE (page);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  MsRequest *request = ms_session_new_request (ms_page_get_session (page));

  request->number = (int) self->index;
  request->selection = self->has_ranking ? request->selection : MS_NO_REF;
  ms_work_start (&self->listing, &work, self, request);
}

static void
on_hide (MsWhatIfPane *self)
{
  g_signal_emit_by_name (self, "estimated", NULL);
}

static void
reset (MsWhatIfPane *self)
{
  for (guint i = 0; i < self->controls->len; i++)
    {
      const Control *control = self->controls->pdata[i];

      if (control->value != NULL)
        gtk_range_set_value (GTK_RANGE (control->control), 0);
      else
        gtk_switch_set_active (GTK_SWITCH (control->control), TRUE);
    }
}

static void
copy_command (MsWhatIfPane *self)
{
  MsRun *run = ms_page_get_run (MS_PAGE (self));
  g_autoptr (MsOptions) changes = collect_changes (self);
  g_autofree char *epoch =
      g_strdup_printf ("%" G_GINT64_FORMAT, ms_run_get_schedule (run, self->index)->epoch);

  if (run->n_schedules > 1)
    ms_options_set (changes, &ms_option_one_run, epoch, NULL);

  g_autofree char *line = ms_command_spell (ms_command_find ("what-if"), run, changes);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), line);
  ms_toast (GTK_WIDGET (self), _ ("The command was copied"));
}

static void
ms_what_if_pane_describe (MsPage *page, MsExportRequest *request)
{
  MsWhatIfPane *self = MS_WHAT_IF_PANE (page);

  request->timeline.changes = is_in_effect (self) ? collect_changes (self) : NULL;
  request->timeline.changed_schedule = self->index;
}

static void
ms_what_if_pane_start (MsPage *page)
{
  MsWhatIfPane *self = MS_WHAT_IF_PANE (page);

  self->index = ms_page_get_run (page)->n_schedules - 1;
  add_control (self, &ms_option_no_scheduler_delay, &(MsLever){ _ ("Scheduler delay"), "" }, TRUE);
  g_signal_connect_after (self, "map", G_CALLBACK (ms_what_if_pane_selection_changed), NULL);
  g_signal_connect (self, "hide", G_CALLBACK (on_hide), NULL);
}

static void
ms_what_if_pane_dispose (GObject *object)
{
  ms_work_cancel (&MS_WHAT_IF_PANE (object)->listing);
  ms_work_cancel (&MS_WHAT_IF_PANE (object)->replaying);
  G_OBJECT_CLASS (ms_what_if_pane_parent_class)->dispose (object);
}

static void
ms_what_if_pane_finalize (GObject *object)
{
  g_clear_pointer (&MS_WHAT_IF_PANE (object)->shown, ms_estimate_free);
  g_ptr_array_unref (MS_WHAT_IF_PANE (object)->controls);
  G_OBJECT_CLASS (ms_what_if_pane_parent_class)->finalize (object);
}

static void
ms_what_if_pane_class_init (MsWhatIfPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_what_if_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = ms_what_if_pane_finalize;
  MS_PAGE_CLASS (klass)->start = ms_what_if_pane_start;
  MS_PAGE_CLASS (klass)->selection_changed = ms_what_if_pane_selection_changed;
  MS_PAGE_CLASS (klass)->describe = ms_what_if_pane_describe;
  g_signal_new ("estimated", MS_TYPE_WHAT_IF_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-what-if-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, MsWhatIfPane, estimate);
  gtk_widget_class_bind_template_child (widget_class, MsWhatIfPane, bound);
  gtk_widget_class_bind_template_child (widget_class, MsWhatIfPane, hint);
  gtk_widget_class_bind_template_child (widget_class, MsWhatIfPane, sliders);
  gtk_widget_class_bind_template_child (widget_class, MsWhatIfPane, switches);
  gtk_widget_class_bind_template_callback (widget_class, reset);
  gtk_widget_class_bind_template_callback (widget_class, copy_command);
}

static void
ms_what_if_pane_init (MsWhatIfPane *self)
{
  self->controls = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
