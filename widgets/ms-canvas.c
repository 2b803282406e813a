#include "model/core/ms-text.h"
#include "widgets/ms-canvas-private.h"

#define MAX_TOOLTIP_CHARACTERS 200

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (MsCanvas,
                                  ms_canvas,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (MsCanvas) G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static guint chosen_signal, activated_signal;

MsCanvasPrivate *
ms_canvas_get_private (MsCanvas *self)
{
  return ms_canvas_get_instance_private (self);
}

MsFonts *
ms_widget_new_fonts (GtkWidget *widget)
{
  const PangoFontDescription *font =
      pango_context_get_font_description (gtk_widget_get_pango_context (widget));
  double size = (double) pango_font_description_get_size (font) / PANGO_SCALE
                * (pango_font_description_get_size_is_absolute (font) ? 1 : 96.0 / 72);

  return ms_fonts_new (pango_font_description_get_family (font), size, gtk_widget_get_scale_factor (widget));
}

const MsTheme *
ms_get_current_theme (void)
{
  return ms_theme_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));
}

MsFonts *
ms_canvas_get_fonts (MsCanvas *self)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  if (priv->fonts == NULL)
    priv->fonts = ms_widget_new_fonts (GTK_WIDGET (self));
  return priv->fonts;
}

void
ms_canvas_repaint (MsCanvas *self)
{
  g_clear_object (&ms_canvas_get_private (self)->picture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ms_canvas_rearrange (MsCanvas *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self)), height = gtk_widget_get_height (GTK_WIDGET (self));

  ms_canvas_repaint (self);
  if (width <= 0 || height <= 0)
    return;
  ms_canvas_set_extent (self, MS_CANVAS_GET_CLASS (self)->arrange (self, width, height));
  if (ms_canvas_get_private (self)->needs_framing)
    MS_CANVAS_GET_CLASS (self)->frame (self);
  ms_canvas_get_private (self)->needs_framing = FALSE;
}

void
ms_canvas_start_afresh (MsCanvas *self)
{
  g_array_set_size (ms_canvas_get_private (self)->history, 0);
  ms_canvas_get_private (self)->needs_framing = TRUE;
  ms_canvas_rearrange (self);
}

static void
forget_fonts (MsCanvas *self)
{
  g_clear_pointer (&ms_canvas_get_private (self)->fonts, ms_fonts_free);
  ms_canvas_rearrange (self);
}

static void
paint_with (MsCanvas *self, cairo_t *cr, void (*paint) (MsCanvas *, MsPen *))
{
  GtkWidget *widget = GTK_WIDGET (self);
  MsPen pen;

  ms_pen_begin (&pen, cr, ms_get_current_theme (), ms_canvas_get_fonts (self), gtk_widget_get_width (widget),
                gtk_widget_get_height (widget), gtk_widget_get_scale_factor (widget));
  paint (self, &pen);
  ms_pen_end (&pen);
  cairo_destroy (cr);
}

/* Fresh memory costs more to touch than to paint, so surfaces are used again. */
static cairo_surface_t *
get_free_surface (MsCanvasPrivate *priv, int width, int height)
{
  cairo_surface_t *older = priv->surfaces[1];

  priv->surfaces[1] = priv->surfaces[0];
  if (older != NULL
      && (cairo_surface_get_reference_count (older) > 1 || cairo_image_surface_get_width (older) != width
          || cairo_image_surface_get_height (older) != height))
    g_clear_pointer (&older, cairo_surface_destroy);
  return priv->surfaces[0] =
             older != NULL ? older : cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
}

static GdkTexture *
paint_picture (MsCanvas *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = gtk_widget_get_width (GTK_WIDGET (self)) * scale,
      height = gtk_widget_get_height (GTK_WIDGET (self)) * scale;
  cairo_surface_t *surface = get_free_surface (ms_canvas_get_private (self), width, height);
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);

  cairo_surface_set_device_scale (surface, scale, scale);
  paint_with (self, cairo_create (surface), MS_CANVAS_GET_CLASS (self)->paint);

  g_autoptr (GBytes) bytes =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * (gsize) height,
                                  (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (surface));

  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
ms_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  MsCanvas *self = MS_CANVAS (widget);
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                               (float) gtk_widget_get_height (widget));

  if (!priv->has_size || bounds.size.width < 1 || bounds.size.height < 1)
    return;
  if (priv->picture == NULL)
    priv->picture = paint_picture (self);
  gtk_snapshot_append_texture (snapshot, priv->picture, &bounds);
  if (MS_CANVAS_GET_CLASS (self)->paint_overlay != NULL)
    paint_with (self, gtk_snapshot_append_cairo (snapshot, &bounds),
                MS_CANVAS_GET_CLASS (self)->paint_overlay);
}

static void
ms_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (MS_CANVAS (widget));

  priv->was_allocated = TRUE;
  ms_canvas_rearrange (MS_CANVAS (widget));
  if (priv->menu != NULL)
    gtk_popover_present (GTK_POPOVER (priv->menu));
}

static void
release_pictures (MsCanvasPrivate *priv)
{
  g_clear_object (&priv->picture);
  g_clear_pointer (&priv->surfaces[0], cairo_surface_destroy);
  g_clear_pointer (&priv->surfaces[1], cairo_surface_destroy);
}

/* A scrolled window asks for a new layout in the midst of one, when it finds that it needs a scroll bar. GTK
 * can forget that request part of the way up, and then draws nothing below there. So it is made again, within
 * the same frame. */
static void
repeat_layout_request (GtkWidget *widget)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (MS_CANVAS (widget));
  GtkWidget *above = priv->was_allocated ? gtk_widget_get_ancestor (widget, GTK_TYPE_SCROLLED_WINDOW) : NULL;

  priv->was_allocated = FALSE;
  while (above != NULL && (above = gtk_widget_get_parent (above)) != NULL)
    gtk_widget_queue_allocate (above);
}

static void
ms_canvas_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ms_canvas_parent_class)->map (widget);
  g_signal_connect_data (gtk_widget_get_frame_clock (widget), "layout", G_CALLBACK (repeat_layout_request),
                         widget, NULL, G_CONNECT_AFTER | G_CONNECT_SWAPPED);
}

static void
ms_canvas_unmap (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func (gtk_widget_get_frame_clock (widget), repeat_layout_request, widget);
  release_pictures (ms_canvas_get_private (MS_CANVAS (widget)));
  GTK_WIDGET_CLASS (ms_canvas_parent_class)->unmap (widget);
}

static void
ms_canvas_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (ms_canvas_parent_class)->system_setting_changed (widget, setting);
  forget_fonts (MS_CANVAS (widget));
}

static gboolean
ms_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  MsCanvas *self = MS_CANVAS (widget);
  gboolean is_idle = !by_keyboard && ms_canvas_get_private (self)->dragging == MS_DRAGGING_NOT_YET;
  g_autofree char *markup = is_idle && MS_CANVAS_GET_CLASS (self)->make_tooltip != NULL
                                ? MS_CANVAS_GET_CLASS (self)->make_tooltip (self, x, y)
                                : NULL;

  gtk_tooltip_set_markup (tooltip, markup);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 4, y - 4, 8, 8 });
  return markup != NULL;
}

static void
follow_adjustment (MsCanvas *self)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  MsViewport viewport = priv->shown;

  if (priv->is_adjusting || priv->adjustments[0] == NULL || priv->adjustments[1] == NULL)
    return;
  viewport.x = priv->extent.content.x
               + gtk_adjustment_get_value (priv->adjustments[GTK_ORIENTATION_HORIZONTAL]) / viewport.scale_x;
  viewport.y = priv->extent.content.y
               + gtk_adjustment_get_value (priv->adjustments[GTK_ORIENTATION_VERTICAL]) / viewport.scale_y;
  ms_canvas_set_viewport (self, viewport);
}

static void
set_adjustment (MsCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **slot = &ms_canvas_get_private (self)->adjustments[orientation];

  if (*slot != NULL)
    g_signal_handlers_disconnect_by_data (*slot, self);
  g_clear_object (slot);
  if (adjustment == NULL)
    return;
  *slot = g_object_ref_sink (adjustment);
  g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (follow_adjustment), self);
}

static void
ms_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (MS_CANVAS (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
ms_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value,
                        ms_canvas_get_private (MS_CANVAS (object))->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
ms_canvas_dispose (GObject *object)
{
  MsCanvas *self = MS_CANVAS (object);
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  ms_canvas_stop_gliding (self);
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  release_pictures (priv);
  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (ms_canvas_parent_class)->dispose (object);
}

static void
ms_canvas_finalize (GObject *object)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (MS_CANVAS (object));

  g_clear_pointer (&priv->fonts, ms_fonts_free);
  g_array_unref (priv->history);
  G_OBJECT_CLASS (ms_canvas_parent_class)->finalize (object);
}

static void
ms_canvas_class_init (MsCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = ms_canvas_set_property;
  object_class->get_property = ms_canvas_get_property;
  object_class->dispose = ms_canvas_dispose;
  object_class->finalize = ms_canvas_finalize;
  widget_class->snapshot = ms_canvas_snapshot;
  widget_class->size_allocate = ms_canvas_size_allocate;
  widget_class->map = ms_canvas_map;
  widget_class->unmap = ms_canvas_unmap;
  widget_class->system_setting_changed = ms_canvas_system_setting_changed;
  widget_class->query_tooltip = ms_canvas_query_tooltip;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  chosen_signal = g_signal_new ("chosen", MS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                1, G_TYPE_POINTER);
  activated_signal = g_signal_new ("activated", MS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("moved", MS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ms_canvas_init (MsCanvas *self)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  priv->shown = priv->target = (MsViewport){ .scale_x = 1, .scale_y = 1 };
  priv->history = ms_array_new (MsViewport);
  priv->pointer_x = priv->pointer_y = -1;
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (forget_fonts), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (ms_canvas_repaint),
                           self, G_CONNECT_SWAPPED);
  ms_canvas_add_controllers (self);
}

void
ms_canvas_emit_chosen (MsCanvas *self, MsRef ref)
{
  g_signal_emit (self, chosen_signal, 0, &ref);
}

void
ms_canvas_emit_activated (MsCanvas *self, MsRef ref)
{
  g_signal_emit (self, activated_signal, 0, &ref);
}

void
ms_canvas_announce (MsCanvas *self, const char *text)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

void
ms_tooltip_add_line (GString *markup, const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);
  g_autofree char *head = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_TOOLTIP_CHARACTERS));

  ms_append_printable (printable, head);

  g_autofree char *line = g_markup_printf_escaped (markup->len == 0 ? "<b>%s%s</b>" : "\n%s%s",
                                                   printable->str, strlen (head) < strlen (text) ? "…" : "");

  g_string_append (markup, line);
}
