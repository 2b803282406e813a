#include "app/gui/ms-page.h"

#include "widgets/ms-report-cards.h"
#include "widgets/ms-table-view.h"

typedef struct
{
  MsSession *session;
} MsPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (MsPage, ms_page, GTK_TYPE_BOX)

MsSession *
ms_page_get_session (MsPage *self)
{
  return ((MsPagePrivate *) ms_page_get_instance_private (self))->session;
}

static void
on_search_changed (MsPage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && MS_PAGE_GET_CLASS (self)->search_changed != NULL)
    MS_PAGE_GET_CLASS (self)->search_changed (self);
}

static void
observe (MsPage *self, const char *signal, void (*handler) (MsPage *))
{
  if (handler == NULL)
    return;
  g_signal_connect_object (ms_page_get_session (self), signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED);
  handler (self);
}

MsPage *
ms_page_new (GType type, MsSession *session)
{
  MsPage *self = g_object_new (type, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  MsPageClass *klass = MS_PAGE_GET_CLASS (self);

  ((MsPagePrivate *) ms_page_get_instance_private (self))->session = g_object_ref (session);
  klass->start (self);
  observe (self, "selection-changed", klass->selection_changed);
  observe (self, "range-changed", klass->range_changed);
  observe (self, "groups-changed", klass->groups_changed);
  observe (self, "search-changed", on_search_changed);
  g_signal_connect_after (self, "map", G_CALLBACK (on_search_changed), NULL);
  return self;
}

void
ms_page_reveal (MsPage *self, gboolean closely)
{
  if (MS_PAGE_GET_CLASS (self)->reveal != NULL)
    MS_PAGE_GET_CLASS (self)->reveal (self, closely);
}

void
ms_page_describe (MsPage *self, gboolean visible_part, MsExportRequest *request)
{
  MsPageClass *klass = MS_PAGE_GET_CLASS (self);
  GtkWidget *view = klass->get_main_widget != NULL ? klass->get_main_widget (self) : NULL;

  request->dark = ms_get_current_theme ()->dark;
  if (MS_IS_TABLE_VIEW (view) && ms_table_view_get_table (MS_TABLE_VIEW (view)) != NULL)
    request->table = ms_table_ref (ms_table_view_get_table (MS_TABLE_VIEW (view)));
  if (MS_IS_CANVAS (view))
    {
      g_free (request->font);
      request->font = g_strdup (pango_font_description_get_family (
          pango_context_get_font_description (gtk_widget_get_pango_context (view))));
      request->em = ms_fonts_get_em (ms_canvas_get_fonts (MS_CANVAS (view)));
      request->width = visible_part ? gtk_widget_get_width (view) : 0;
      request->height = visible_part ? gtk_widget_get_height (view) : 0;
      request->viewport = ms_canvas_get_viewport (MS_CANVAS (view));
    }
  if (klass->describe != NULL)
    klass->describe (self, request);
}

static void
on_chosen (MsPage *self, const MsRef *ref)
{
  ms_session_select (ms_page_get_session (self), *ref);
}

static void
on_activated (MsPage *self, const MsRef *ref)
{
  gtk_widget_activate_action (GTK_WIDGET (self), MS_SHOW_ACTION, "(uu)", ref->kind, ref->index);
}

void
ms_page_follow_canvas (MsPage *self, MsCanvas *canvas)
{
  g_signal_connect_object (canvas, "chosen", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (canvas, "activated", G_CALLBACK (on_activated), self, G_CONNECT_SWAPPED);
}

void
ms_toast (GtkWidget *widget, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_widget_activate_action (widget, "window.toast", "s", valid);
}

static void
ms_page_finalize (GObject *object)
{
  g_object_unref (ms_page_get_session (MS_PAGE (object)));
  G_OBJECT_CLASS (ms_page_parent_class)->finalize (object);
}

static void
ms_page_class_init (MsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ms_page_finalize;
}

static void
ms_page_init (MsPage *self)
{
}
