#include "widgets/ms-plot-view.h"

#include "widgets/ms-report-cards.h"
#include "widgets/paint/ms-grid-painter.h"
#include "widgets/paint/ms-plot-painter.h"
#include "widgets/paint/ms-rows-painter.h"

#define HEIGHT 116
#define FIRST_LINE 8

struct _MsPlotView
{
  GtkWidget parent_instance;

  MsPlot *plot; /* one of these two */
  MsGrid *grid;
  MsFonts *fonts;
  int cursor[2]; /* the keyboard's point; -1 until it is moved */
};

G_DEFINE_FINAL_TYPE (MsPlotView, ms_plot_view, GTK_TYPE_WIDGET)

static MsRef pick (MsPlotView *self, double x, double y, GString *text);

/* It stands in for the pointer and its tooltip. */
static void
paint_cursor (MsPlotView *self, MsPen *pen)
{
  g_autoptr (GString) text = g_string_new (NULL);
  MsFont *font = ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE);
  double x = self->cursor[0], y = self->cursor[1];

  pick (self, x, y, text);
  g_string_replace (text, "\n", " · ", 0);

  double width = ms_font_measure (font, text->str, pen->width) + 8;
  MsRect label = { MAX (MIN (x + 8, pen->width - width), 0), y > pen->height - 30 ? y - 26 : y + 8, width,
                   18 };

  ms_pen_outline (pen, (MsRect){ x - 5, y - 5, 10, 10 }, 5, 2, pen->theme->text);
  ms_pen_fill_rounded (pen, label, 4, pen->theme->text);
  ms_pen_text (pen, font, label.x + 4, label.y + label.height / 2, text->str, pen->width,
               pen->theme->background);
}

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
  if (self->cursor[0] >= 0 && gtk_widget_has_focus (widget))
    paint_cursor (self, &pen);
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

/* Moves @point along an axis to the middle of the next thing there, if there is one. */
static gboolean
seek (MsPlotView *self, int point[2], GtkOrientation axis, int step)
{
  g_autoptr (GString) here = g_string_new (NULL), there = g_string_new (NULL);
  int at[2] = { point[0], point[1] }, first = -1, size = gtk_widget_get_size (GTK_WIDGET (self), axis);

  if (point[axis] >= 0)
    pick (self, at[0], at[1], here);
  for (at[axis] += step; at[axis] >= 0 && at[axis] < size; at[axis] += step)
    {
      pick (self, at[0], at[1], g_string_truncate (there, 0));
      if (g_string_equal (here, there))
        continue;
      if (first >= 0)
        break;
      first = there->len > 0 ? at[axis] : -1;
      g_string_assign (here, there->str);
    }
  if (first >= 0)
    point[axis] = (first + at[axis] - step) / 2;
  return first >= 0;
}

static gboolean
on_key (MsPlotView *self, guint key)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_across = key == GDK_KEY_Left || key == GDK_KEY_Right, has_moved = FALSE;

  if (key == GDK_KEY_Return && self->cursor[0] >= 0)
    {
      on_released (self, 1, self->cursor[0], self->cursor[1]);
      return TRUE;
    }
  if (!is_across && key != GDK_KEY_Up && key != GDK_KEY_Down)
    return FALSE;
  if (self->cursor[0] >= 0)
    has_moved = seek (self, self->cursor, is_across ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL,
                      key == GDK_KEY_Left || key == GDK_KEY_Up ? -1 : 1);
  for (int y = FIRST_LINE; self->cursor[0] < 0 && y < gtk_widget_get_height (GTK_WIDGET (self));
       y += FIRST_LINE)
    {
      self->cursor[1] = y;
      has_moved = seek (self, self->cursor, GTK_ORIENTATION_HORIZONTAL, 1);
    }
  pick (self, self->cursor[0], self->cursor[1], text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return has_moved || is_across;
}

GtkWidget *
ms_plot_view_new (const MsItem *item)
{
  MsPlotView *self =
      g_object_new (MS_TYPE_PLOT_VIEW, "height-request",
                    item->plot == NULL          ? ms_grid_get_height (item->grid)
                    : item->plot->rows->len > 0 ? ms_rows_get_height (item->plot)
                                                : HEIGHT,
                    "has-tooltip", TRUE, "focusable", TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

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
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "plot");
}

static void
ms_plot_view_init (MsPlotView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->cursor[0] = -1;
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
