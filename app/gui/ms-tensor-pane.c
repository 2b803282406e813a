#include "app/gui/ms-tensor-pane.h"

#include "app/commands/ms-args-command.h"
#include "model/core/ms-tensor-survey.h"
#include "widgets/ms-report-cards.h"
#include "widgets/ms-tensor-view.h"

struct _MsTensorPane
{
  GtkBox parent_instance;

  GtkStack *stack;
  GtkLabel *message, *title;
  GtkBox *selectors;
  GtkDropDown *stage; /* MsStage, and then their difference */
  GtkDropDown *notation;
  GtkToggleButton *heat;
  GtkEditable *destination;
  MsTensorView *view;

  MsRun *run;
  MsTensor tensors[MS_N_STAGES + 1];
  gboolean is_updating;
  MsJob *searching;
};

G_DEFINE_FINAL_TYPE (MsTensorPane, ms_tensor_pane, GTK_TYPE_BOX)

static const MsTensor *
get_tensor (MsTensorPane *self)
{
  return &self->tensors[MIN (gtk_drop_down_get_selected (self->stage), MS_N_STAGES)];
}

static void
update_view (MsTensorPane *self)
{
  if (self->is_updating || self->run == NULL)
    return;

  const MsTensor *tensor = get_tensor (self);
  guint64 plane = 0;
  guint dimension = 0;

  ms_work_cancel (&self->searching);
  for (GtkWidget *spin = gtk_widget_get_first_child (GTK_WIDGET (self->selectors)); spin != NULL;
       spin = gtk_widget_get_next_sibling (spin), dimension++)
    plane =
        plane * tensor->shape[dimension]
        + MIN ((guint64) gtk_spin_button_get_value (GTK_SPIN_BUTTON (spin)), tensor->shape[dimension] - 1);
  ms_tensor_view_show (self->view, self->run, tensor, plane, gtk_drop_down_get_selected (self->notation),
                       gtk_toggle_button_get_active (self->heat));
}

static void
go_to (MsTensorPane *self, guint64 element)
{
  const MsTensor *tensor = get_tensor (self);
  g_autoptr (GString) index = g_string_new (NULL);
  guint64 stride = tensor->n_elements;
  guint dimension = 0;

  self->is_updating = TRUE;
  for (GtkWidget *spin = gtk_widget_get_first_child (GTK_WIDGET (self->selectors)); spin != NULL;
       spin = gtk_widget_get_next_sibling (spin), dimension++)
    {
      stride /= tensor->shape[dimension];

      guint64 position = element / stride % tensor->shape[dimension];

      gtk_spin_button_set_value (GTK_SPIN_BUTTON (spin), (double) position);
    }
  gtk_toggle_button_set_active (self->heat, FALSE);
  self->is_updating = FALSE;
  update_view (self);
  ms_tensor_view_go_to (self->view, element);
  ms_tensor_append_index (tensor, element, index);
  gtk_editable_set_text (self->destination, index->str);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
on_destination_entered (MsTensorPane *self)
{
  guint64 element;

  if (ms_tensor_parse_index (get_tensor (self), gtk_editable_get_text (self->destination), &element))
    go_to (self, element);
  else
    ms_toast (GTK_WIDGET (self), _ ("Give one number within each dimension, counting from 0"));
}

typedef struct
{
  MsRun *run;
  MsTensor tensor;
  guint64 from;
} Search;

static gpointer
search (gpointer data, MsJob *job, GError **error)
{
  const Search *request = data;
  guint64 found;

  return ms_tensor_find_nonfinite (&request->tensor, request->from, &found, job, error)
             ? g_memdup2 (&found, sizeof found)
             : NULL;
}

static void
free_search (gpointer data)
{
  ms_run_unref (((Search *) data)->run);
  g_free (data);
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  g_autofree guint64 *found = result;

  if (found != NULL && *found != G_MAXUINT64)
    go_to (owner, *found);
  else
    ms_toast (owner, found == NULL ? error->message : _ ("This tensor has no NaN or infinity"));
}

static void
on_next_clicked (MsTensorPane *self)
{
  static const MsWork work = { search, free_search, g_free, on_found };
  guint64 current = ms_tensor_view_get_element (self->view);

  /* The first element counts until the user has been taken somewhere. */
  gboolean is_fresh = current == 0 && *gtk_editable_get_text (self->destination) == '\0';
  Search request = { ms_run_ref (self->run), *get_tensor (self), is_fresh ? 0 : current + 1 };

  ms_work_start (&self->searching, &work, self, g_memdup2 (&request, sizeof request));
}

static void
add_selectors (MsTensorPane *self, const MsTensor *tensor)
{
  ms_box_clear (self->selectors);
  for (guint i = 0; i + 2 < tensor->rank; i++)
    {
      GtkWidget *spin = gtk_spin_button_new_with_range (0, (double) (tensor->shape[i] - 1), 1);
      g_autofree char *title = g_strdup_printf (_ ("Index in dimension %u"), i);

      gtk_widget_set_tooltip_text (spin, title);
      gtk_accessible_update_property (GTK_ACCESSIBLE (spin), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
      g_signal_connect_object (spin, "value-changed", G_CALLBACK (update_view), self, G_CONNECT_SWAPPED);
      gtk_box_append (self->selectors, spin);
    }
}

/* Returns FALSE if the record has no other stage of the same type and shape. */
static gboolean
pair_stages (MsTensorPane *self, const MsArgsDump *dump, guint32 index)
{
  guint32 partner = ms_args_dump_find_partner (dump, index);

  if (partner == MS_NONE)
    return FALSE;
  self->tensors[dump->args[partner].stage] = ms_args_dump_get_tensor (dump, partner);
  return ms_tensor_subtract (&self->tensors[MS_STAGE_AFTER], &self->tensors[MS_STAGE_BEFORE],
                             &self->tensors[MS_N_STAGES]);
}

static void
show_message (MsTensorPane *self, const char *text)
{
  gtk_label_set_text (self->message, text);
  gtk_stack_set_visible_child_name (self->stack, "message");
}

void
ms_tensor_pane_show (MsTensorPane *self, MsRun *run, guint32 index)
{
  const MsArgsDump *dump = index != MS_NONE ? ms_args_get (run, NULL, NULL) : NULL;
  const MsArg *arg = dump != NULL ? &dump->args[index] : NULL;
  g_autofree char *title = arg != NULL ? ms_args_name_record (run, index) : NULL;

  ms_work_cancel (&self->searching);
  self->run = NULL;
  if (arg == NULL)
    show_message (self, _ ("Choose a record to see its values."));
  else if (arg->is_scalar)
    show_message (self, arg->value != MS_NONE ? ms_args_dump_get_word (dump, arg->value) : "-");
  else if (arg->n_elements == 0)
    show_message (self, _ ("This tensor has no elements."));
  else
    {
      self->tensors[arg->stage] = ms_args_dump_get_tensor (dump, index);
      gtk_widget_set_visible (GTK_WIDGET (self->stage), pair_stages (self, dump, index));
      gtk_drop_down_set_selected (self->stage, arg->stage);
      gtk_label_set_text (self->title, title);
      gtk_editable_set_text (self->destination, "");
      add_selectors (self, get_tensor (self));
      gtk_stack_set_visible_child_name (self->stack, "tensor");
      self->run = run;
      update_view (self);
    }
}

static void
ms_tensor_pane_dispose (GObject *object)
{
  MS_TENSOR_PANE (object)->run = NULL;
  ms_work_cancel (&MS_TENSOR_PANE (object)->searching);
  G_OBJECT_CLASS (ms_tensor_pane_parent_class)->dispose (object);
}

static void
ms_tensor_pane_class_init (MsTensorPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_tensor_pane_dispose;
  g_type_ensure (MS_TYPE_TENSOR_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, MS_RESOURCE_PATH "/ms-tensor-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, stack);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, message);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, title);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, selectors);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, stage);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, notation);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, heat);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, destination);
  gtk_widget_class_bind_template_child (widget_class, MsTensorPane, view);
  gtk_widget_class_bind_template_callback (widget_class, update_view);
  gtk_widget_class_bind_template_callback (widget_class, go_to);
  gtk_widget_class_bind_template_callback (widget_class, on_destination_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_next_clicked);
}

static void
ms_tensor_pane_init (MsTensorPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
