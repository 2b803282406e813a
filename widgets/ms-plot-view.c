#include "widgets/ms-plot-view.h"

#include "widgets/ms-report-cards.h"
#include "widgets/paint/ms-grid-painter.h"
#include "widgets/paint/ms-plot-painter.h"
#include "widgets/paint/ms-rows-painter.h"

#define HEIGHT 116

struct _MsPlotView
{
  GtkWidget parent_instance;

  MsPlot *plot; /* one of these two */
  MsGrid *grid;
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
  if (self->plot != NULL && self->plot->rows->len > 0)
    ms_rows_paint (self->plot, &pen);
  else if (self->plot != NULL)
    ms_plot_paint (self->plot, &pen);
  else
    ms_grid_paint (self->grid, &pen);
  ms_pen_end (&pen);
  cairo_destroy (cr);
}

static void
describe_row (const MsPlot *plot, const MsPlotRow *row, GString *text)
{
  gboolean is_stacked = plot->part_titles[0] != NULL;
  const char *const range_titles[] = { _ ("Shortest"), _ ("Median"), _ ("Longest") };
  const double range[] = { row->from, row->middle, row->until },
               parts[] = { row->middle - row->from, row->until - row->middle };

  g_string_append (text, row->label);
  for (gsize i = 0; i < (is_stacked ? G_N_ELEMENTS (parts) : G_N_ELEMENTS (range)); i++)
    {
      g_string_append_printf (text, "\n%s: ", is_stacked ? plot->part_titles[i] : range_titles[i]);
      ms_value_append_with_unit (text, ms_real (is_stacked ? parts[i] : range[i]), plot->x_unit);
    }
}

/* Returns what a point leads to, and appends to @text what it stands for. */
static MsRef
pick (MsPlotView *self, double x, double y, GString *text)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  const MsPlotBin *bin = self->plot != NULL ? ms_plot_pick (self->plot, x, width) : NULL;
  const MsPlotRow *bar = self->plot != NULL ? ms_rows_pick (self->plot, y) : NULL;
  guint32 row, column;

  if (self->grid != NULL && ms_grid_pick (self->grid, x, y, width, &row, &column))
    {
      const MsGridCell *cell = ms_grid_get (self->grid, row, column);

      g_string_append_printf (text, "%s · %s: %u × ", self->grid->row_titles[row],
                              self->grid->column_titles[column], cell->count);
      ms_value_append_with_unit (text, ms_real (ms_grid_cell_get_mean (cell)), self->grid->unit);
      return cell->ref;
    }
  if (bar != NULL)
    {
      describe_row (self->plot, bar, text);
      return bar->ref;
    }
  if (bin == NULL)
    return MS_NO_REF;
  ms_value_append (text, ms_real (bin->from), self->plot->x_unit);
  if (!self->plot->is_continuous)
    ms_value_append_with_unit (g_string_append (text, " – "), ms_real (bin->until), self->plot->x_unit);
  ms_value_append_with_unit (g_string_append (text, ": "), ms_real (bin->value), self->plot->y_unit);
  return bin->ref;
}

static gboolean
ms_plot_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autoptr (GString) text = g_string_new (NULL);

  gtk_widget_set_cursor_from_name (
      widget, pick (MS_PLOT_VIEW (widget), x, y, text).kind != MS_REF_NONE ? "pointer" : NULL);
  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

static void
on_released (MsPlotView *self, int n_clicks, double x, double y)
{
  g_autoptr (GString) text = g_string_new (NULL);
  MsRef ref = pick (self, x, y, text);

  if (ref.kind != MS_REF_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), MS_SHOW_ACTION, "(uu)", ref.kind, ref.index);
}

GtkWidget *
ms_plot_view_new (const MsItem *item)
{
  MsPlotView *self = g_object_new (MS_TYPE_PLOT_VIEW, "height-request",
                                   item->plot == NULL          ? ms_grid_get_height (item->grid)
                                   : item->plot->rows->len > 0 ? ms_rows_get_height (item->plot)
                                                               : HEIGHT,
                                   "has-tooltip", TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  if (item->plot != NULL)
    self->plot = ms_plot_ref (item->plot);
  else
    self->grid = ms_grid_ref (item->grid);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  item->plot != NULL ? item->plot->x_title : _ ("Heat map"), -1);
  return GTK_WIDGET (self);
}

static void
ms_plot_view_finalize (GObject *object)
{
  g_clear_pointer (&MS_PLOT_VIEW (object)->plot, ms_plot_unref);
  g_clear_pointer (&MS_PLOT_VIEW (object)->grid, ms_grid_unref);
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
