#include "widgets/ms-plot-view.h"

#include "widgets/ms-report-cards.h"
#include "widgets/paint/ms-plot-painter.h"

#define HEIGHT 116

struct _MsPlotView
{
  GtkWidget parent_instance;

  MsPlot *plot;
  MsFonts *fonts;
};

G_DEFINE_FINAL_TYPE (MsPlotView, ms_plot_view, GTK_TYPE_WIDGET)

static void
ms_plot_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  MsPlotView *self = MS_PLOT_VIEW (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  cairo_t *cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
  MsPen pen;

  if (self->fonts == NULL)
    self->fonts = ms_widget_new_fonts (widget);
  ms_pen_begin (&pen, cr, ms_get_current_theme (), self->fonts, width, height,
                gtk_widget_get_scale_factor (widget));
  ms_plot_paint (self->plot, &pen);
  ms_pen_end (&pen);
  cairo_destroy (cr);
}

static const MsPlotBin *
pick (MsPlotView *self, double x)
{
  return ms_plot_pick (self->plot, x, gtk_widget_get_width (GTK_WIDGET (self)));
}

static gboolean
ms_plot_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  MsPlotView *self = MS_PLOT_VIEW (widget);
  const MsPlotBin *bin = pick (self, x);
  g_autoptr (GString) text = g_string_new (NULL);

  if (bin == NULL)
    return FALSE;
  ms_value_append (text, ms_real (bin->from), self->plot->x_unit);
  if (!self->plot->is_continuous)
    ms_value_append_with_unit (g_string_append (text, " – "), ms_real (bin->until), self->plot->x_unit);
  ms_value_append_with_unit (g_string_append (text, ": "), ms_real (bin->value), self->plot->y_unit);
  gtk_tooltip_set_text (tooltip, text->str);
  gtk_widget_set_cursor_from_name (widget, bin->ref.kind != MS_REF_NONE ? "pointer" : NULL);
  return TRUE;
}

static void
on_released (MsPlotView *self, int n_clicks, double x, double y)
{
  const MsPlotBin *bin = pick (self, x);

  if (bin != NULL && bin->ref.kind != MS_REF_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), MS_SHOW_ACTION, "(uu)", bin->ref.kind, bin->ref.index);
}

GtkWidget *
ms_plot_view_new (MsPlot *plot)
{
  MsPlotView *self = g_object_new (MS_TYPE_PLOT_VIEW, "height-request", HEIGHT, "has-tooltip", TRUE,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  self->plot = ms_plot_ref (plot);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, plot->x_title, -1);
  return GTK_WIDGET (self);
}

static void
ms_plot_view_finalize (GObject *object)
{
  ms_plot_unref (MS_PLOT_VIEW (object)->plot);
  g_clear_pointer (&MS_PLOT_VIEW (object)->fonts, ms_fonts_free);
  G_OBJECT_CLASS (ms_plot_view_parent_class)->finalize (object);
}

static void
ms_plot_view_class_init (MsPlotViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ms_plot_view_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = ms_plot_view_snapshot;
  GTK_WIDGET_CLASS (klass)->query_tooltip = ms_plot_view_query_tooltip;
}

static void
ms_plot_view_init (MsPlotView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
