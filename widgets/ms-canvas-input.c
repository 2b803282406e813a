/* The keys and gestures that every canvas has. Bare letters are bound here and not as accelerators, which
 * would take them from text entries. */

#include "widgets/ms-canvas-private.h"

#include <math.h>

#define KEY_ZOOM 1.5
#define WHEEL_ZOOM 1.3
#define WHEEL_PIXELS 60
#define KEY_PAN 0.15 /* of the view */
#define DRAG_THRESHOLD 4

gboolean
ms_canvas_get_pointer (MsCanvas *self, double *x, double *y)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  *x = priv->pointer_x;
  *y = priv->pointer_y;
  return *x >= 0;
}

GdkModifierType
ms_canvas_get_modifiers (MsCanvas *self)
{
  return ms_canvas_get_private (self)->modifiers;
}

static void
zoom_about_pointer (MsCanvas *self, double factor, gboolean smoothly)
{
  MsRect area = ms_canvas_get_private (self)->extent.area;
  double x, y;

  if (ms_canvas_get_pointer (self, &x, &y))
    ms_canvas_zoom (self, factor, x, y, smoothly);
  else
    ms_canvas_zoom (self, factor, area.x + area.width / 2, area.y + area.height / 2, smoothly);
}

static void
show_menu (MsCanvas *self, double x, double y)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  g_autoptr (GMenuModel) model = MS_CANVAS_GET_CLASS (self)->make_menu != NULL
                                     ? MS_CANVAS_GET_CLASS (self)->make_menu (self, x, y)
                                     : NULL;

  if (model == NULL)
    return;
  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  priv->menu = gtk_popover_menu_new_from_model (model);
  gtk_widget_set_parent (priv->menu, GTK_WIDGET (self));
  gtk_widget_set_halign (priv->menu, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (priv->menu), FALSE);
  /* Without a pointer it opens in the middle, since a corner may be off the screen. */
  x = x >= 0 ? x : gtk_widget_get_width (GTK_WIDGET (self)) / 2.0;
  y = y >= 0 ? y : gtk_widget_get_height (GTK_WIDGET (self)) / 2.0;
  gtk_popover_set_pointing_to (GTK_POPOVER (priv->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (priv->menu));
}

static gboolean
handle_zoom_key (MsCanvas *self, guint key)
{
  switch (key)
    {
    case GDK_KEY_w:
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      zoom_about_pointer (self, KEY_ZOOM, TRUE);
      return TRUE;
    case GDK_KEY_s:
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      zoom_about_pointer (self, 1 / KEY_ZOOM, TRUE);
      return TRUE;
    case GDK_KEY_f:
      MS_CANVAS_GET_CLASS (self)->fit_selection (self);
      return TRUE;
    case GDK_KEY_0:
    case GDK_KEY_KP_0:
      ms_canvas_fit_all (self);
      return TRUE;
    case GDK_KEY_BackSpace:
      ms_canvas_go_back (self);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
handle_pan_key (MsCanvas *self, guint key)
{
  static const struct
  {
    guint key;
    double x, y;
  } moves[] = {
    { GDK_KEY_a, -KEY_PAN, 0 },    { GDK_KEY_Left, -KEY_PAN, 0 }, { GDK_KEY_d, KEY_PAN, 0 },
    { GDK_KEY_Right, KEY_PAN, 0 }, { GDK_KEY_Up, 0, -KEY_PAN },   { GDK_KEY_Down, 0, KEY_PAN },
    { GDK_KEY_Page_Up, 0, -0.9 },  { GDK_KEY_Page_Down, 0, 0.9 }, { GDK_KEY_Home, 0, -1e18 },
    { GDK_KEY_End, 0, 1e18 },
  };
  MsRect area = ms_canvas_get_private (self)->extent.area;

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    if (moves[i].key == key)
      {
        ms_canvas_pan (self, moves[i].x * area.width, moves[i].y * area.height, TRUE);
        return TRUE;
      }
  return FALSE;
}

static gboolean
on_key (MsCanvas *self, guint keyval, guint keycode, GdkModifierType state)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  guint key = gdk_keyval_to_lower (keyval);

  if (!priv->has_size || !gtk_widget_has_focus (GTK_WIDGET (self)))
    return FALSE;
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    {
      show_menu (self, -1, -1);
      return TRUE;
    }
  if (MS_CANVAS_GET_CLASS (self)->key != NULL && MS_CANVAS_GET_CLASS (self)->key (self, key, modifiers))
    return TRUE;
  return (modifiers & ~GDK_SHIFT_MASK) == 0
         && ((priv->extent.zoom != MS_ZOOM_NONE && handle_zoom_key (self, key))
             || handle_pan_key (self, key));
}

static gboolean
on_scroll (MsCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const MsExtent *extent = &ms_canvas_get_private (self)->extent;
  GdkModifierType state = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = is_wheel ? WHEEL_PIXELS : 1;

  /* Where every lane is in view, the wheel has only the axis to move along. */
  gboolean sideways =
      (state & GDK_SHIFT_MASK)
      || (extent->zoom == MS_ZOOM_X && extent->content.height <= extent->area.height && dx == 0);

  if (state & GDK_CONTROL_MASK)
    zoom_about_pointer (self, pow (WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS), is_wheel);
  else
    ms_canvas_pan (self, (sideways ? dx + dy : dx) * pixels, sideways ? 0 : dy * pixels, is_wheel);
  return TRUE;
}

static void
on_motion (MsCanvas *self, double x, double y)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  priv->pointer_x = x;
  priv->pointer_y = y;
  if (priv->has_size && MS_CANVAS_GET_CLASS (self)->hover != NULL)
    MS_CANVAS_GET_CLASS (self)->hover (self, x, y);
}

static void
on_leave (MsCanvas *self)
{
  on_motion (self, -1, -1);
}

static void
on_press (MsCanvas *self, int n_clicks, double x, double y, GtkGestureSingle *gesture)
{
  ms_canvas_get_private (self)->modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY)
    show_menu (self, x, y);
}

static void
on_release (MsCanvas *self, int n_clicks, double x, double y, GtkGestureSingle *gesture)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  if (gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_PRIMARY
      && priv->dragging == MS_DRAGGING_NOT_YET && priv->has_size && MS_CANVAS_GET_CLASS (self)->click != NULL)
    MS_CANVAS_GET_CLASS (self)->click (self, x, y, n_clicks);
}

static gboolean
send_drag (MsCanvas *self, GtkGestureDrag *gesture, MsDragPhase phase, double dx, double dy)
{
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  return MS_CANVAS_GET_CLASS (self)->drag != NULL
         && MS_CANVAS_GET_CLASS (self)->drag (self, phase, x, y, x + dx, y + dy);
}

static void
on_drag_update (MsCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));

  if (priv->dragging == MS_DRAGGING_NOT_YET && hypot (dx, dy) >= DRAG_THRESHOLD
      && button != GDK_BUTTON_SECONDARY && priv->has_size)
    {
      gboolean must_pan = button == GDK_BUTTON_MIDDLE
                          || (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
                              & (GDK_SHIFT_MASK | GDK_CONTROL_MASK));

      priv->dragging = !must_pan && send_drag (self, gesture, MS_DRAG_BEGIN, dx, dy) ? MS_DRAGGING_CONTENT
                                                                                     : MS_DRAGGING_VIEW;
      priv->grabbed = priv->shown;
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                       priv->dragging == MS_DRAGGING_VIEW ? "grabbing" : NULL);
    }

  MsViewport viewport = priv->grabbed;

  if (priv->dragging == MS_DRAGGING_CONTENT)
    send_drag (self, gesture, MS_DRAG_UPDATE, dx, dy);
  else if (priv->dragging == MS_DRAGGING_VIEW)
    ms_canvas_set_viewport (self, (MsViewport){ viewport.x - dx / viewport.scale_x,
                                                viewport.y - dy / viewport.scale_y, viewport.scale_x,
                                                viewport.scale_y });
}

static void
on_drag_end (MsCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  if (priv->dragging == MS_DRAGGING_CONTENT)
    send_drag (self, gesture, MS_DRAG_END, dx, dy);
  priv->dragging = MS_DRAGGING_NOT_YET;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
on_pinch_begin (MsCanvas *self)
{
  ms_canvas_get_private (self)->pinch = 1;
}

static void
on_pinch (MsCanvas *self, double scale, GtkGesture *gesture)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  double x, y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    ms_canvas_zoom (self, scale / priv->pinch, x, y, FALSE);
  priv->pinch = scale;
}

static gpointer
attach (MsCanvas *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

void
ms_canvas_add_controllers (MsCanvas *self)
{
  gpointer keys = attach (self, gtk_event_controller_key_new ()),
           motion = attach (self, gtk_event_controller_motion_new ());
  gpointer scroll = attach (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
  gpointer click = attach (self, gtk_gesture_click_new ()), drag = attach (self, gtk_gesture_drag_new ()),
           pinch = attach (self, gtk_gesture_zoom_new ());

  gtk_gesture_single_set_button (click, 0);
  gtk_gesture_single_set_button (drag, 0);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_press), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_release), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
}
