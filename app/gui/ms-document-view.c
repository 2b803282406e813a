#include "app/gui/ms-document-view.h"

#include "app/gui/ms-choice-bar.h"
#include "app/gui/ms-view-state.h"

static const struct
{
  const char *name, *title;
} sides[MS_N_SIDES] = { { "device", N_ ("Device") }, { "host", N_ ("Host") } };

struct _MsDocumentView
{
  GtkBox parent_instance;

  GtkStack *stack;
  GtkBox *choices;
  MsRunView *views[MS_N_SIDES];
};

G_DEFINE_FINAL_TYPE (MsDocumentView, ms_document_view, GTK_TYPE_BOX)

gboolean
ms_document_view_prepare (const MsDocument *document, MsJob *job, GError **error)
{
  for (MsSide side = 0; side < MS_N_SIDES; side++)
    if (document->runs[side] != NULL && !ms_run_view_prepare (document->runs[side], job, error))
      return FALSE;
  return TRUE;
}

MsRunView *
ms_document_view_get_run_view (MsDocumentView *self)
{
  return MS_RUN_VIEW (gtk_stack_get_visible_child (self->stack));
}

/* Returns NULL if there is only one side. */
static MsRunView *
get_hidden_view (MsDocumentView *self)
{
  return self->views[self->views[MS_SIDE_DEVICE] == ms_document_view_get_run_view (self) ? MS_SIDE_HOST
                                                                                         : MS_SIDE_DEVICE];
}

static MsRun *
get_run (MsRunView *view)
{
  return ms_session_get_run (ms_run_view_get_session (view));
}

const char *
ms_document_view_get_side (MsDocumentView *self)
{
  return gtk_stack_get_visible_child_name (self->stack);
}

void
ms_document_view_set_side (MsDocumentView *self, const char *name)
{
  if (gtk_stack_get_child_by_name (self->stack, name) != NULL)
    gtk_stack_set_visible_child_name (self->stack, name);
}

static gboolean
has_page (MsRunView *view, const char *name)
{
  return view != NULL && gtk_stack_get_child_by_name (ms_run_view_get_pages (view), name) != NULL;
}

void
ms_document_view_set_page (MsDocumentView *self, const char *name)
{
  if (!has_page (ms_document_view_get_run_view (self), name) && has_page (get_hidden_view (self), name))
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (get_hidden_view (self)));
  ms_run_view_set_page (ms_document_view_get_run_view (self), name);
}

static MsRef
find (MsRunView *view, const char *label)
{
  return view != NULL && *label != '\0' ? ms_run_find (get_run (view), label) : MS_NO_REF;
}

gboolean
ms_document_view_select (MsDocumentView *self, const char *label)
{
  MsRef ref = find (ms_document_view_get_run_view (self), label);

  if (ref.kind == MS_REF_NONE && (ref = find (get_hidden_view (self), label)).kind != MS_REF_NONE)
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (get_hidden_view (self)));
  ms_run_view_select (ms_document_view_get_run_view (self), ref);
  return ref.kind != MS_REF_NONE;
}

void
ms_document_view_reset_choices (MsDocumentView *self)
{
  ms_choice_bar_fill (self->choices, get_run (ms_document_view_get_run_view (self)));
}

static void
emit_changed (MsDocumentView *self)
{
  g_signal_emit_by_name (self, "changed");
}

static void
on_side_changed (MsDocumentView *self)
{
  if (gtk_stack_get_visible_child (self->stack) == NULL || gtk_widget_in_destruction (GTK_WIDGET (self)))
    return;
  ms_document_view_reset_choices (self);
  emit_changed (self);
  ms_run_view_focus (ms_document_view_get_run_view (self));
}

static GtkWidget *
new_bar (MsDocumentView *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0),
            *switcher = g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->stack, "visible",
                                      get_hidden_view (self) != NULL, NULL);

  gtk_widget_add_css_class (switcher, "tabs");
  gtk_widget_set_css_classes (bar, (const char *[]){ "strip", "sides", NULL });
  gtk_box_append (GTK_BOX (bar), switcher);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->choices));
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", bar, "vscrollbar-policy", GTK_POLICY_NEVER,
                       "hscrollbar-policy", GTK_POLICY_AUTOMATIC, "overlay-scrolling", FALSE, "visible",
                       get_hidden_view (self) != NULL
                           || get_run (ms_document_view_get_run_view (self))->choices->len > 0,
                       NULL);
}

MsDocumentView *
ms_document_view_new (const MsDocument *document, MsDocumentView *previous)
{
  MsDocumentView *self = g_object_new (MS_TYPE_DOCUMENT_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  for (MsSide side = 0; side < MS_N_SIDES; side++)
    {
      if (document->runs[side] == NULL)
        continue;
      self->views[side] = ms_run_view_new (document->runs[side]);
      if (previous != NULL && previous->views[side] != NULL)
        ms_view_state_copy (previous->views[side], self->views[side]);
      gtk_stack_add_titled (self->stack, GTK_WIDGET (self->views[side]), sides[side].name,
                            _ (sides[side].title));
      g_signal_connect_object (self->views[side], "changed", G_CALLBACK (emit_changed), self,
                               G_CONNECT_SWAPPED);
    }
  ms_document_view_set_side (self, previous != NULL ? ms_document_view_get_side (previous)
                                                    : sides[document->first].name);
  ms_document_view_reset_choices (self);
  gtk_box_append (GTK_BOX (self), new_bar (self));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stack));
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (on_side_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
ms_document_view_class_init (MsDocumentViewClass *klass)
{
  g_signal_new ("changed", MS_TYPE_DOCUMENT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ms_document_view_init (MsDocumentView *self)
{
  self->stack =
      g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  self->choices = g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, NULL);
}
