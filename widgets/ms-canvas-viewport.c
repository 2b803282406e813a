/* Where a canvas looks, and how it gets there. */

#include "widgets/ms-canvas-private.h"

#include <math.h>

#define GLIDE_MICROSECONDS 140000
#define MAX_HISTORY 100

MsViewport
ms_canvas_get_viewport (MsCanvas *self)
{
  return ms_canvas_get_private (self)->shown;
}

static double
get_fitting_scale (const MsExtent *extent, MsRect rect)
{
  double across = extent->area.width / MAX (rect.width, 1e-300),
         down = extent->area.height / MAX (rect.height, 1e-300);

  return extent->zoom == MS_ZOOM_BOTH ? MIN (across, down) : across;
}

static double
clamp_scale (const MsExtent *extent, double scale)
{
  double least = get_fitting_scale (extent, extent->content);

  if (extent->zoom == MS_ZOOM_NONE)
    return 1;
  least = extent->zoom == MS_ZOOM_BOTH ? MIN (least, 1) : least;
  return MAX (least, MIN (scale, extent->max_scale));
}

/* A plane that is smaller than the view is centred; lanes and rows start at the top. */
static double
clamp_origin (double origin, double visible, double start, double size, gboolean centred)
{
  if (visible >= size)
    return centred ? start - (visible - size) / 2 : start;
  return CLAMP (origin, start, start + size - visible);
}

static MsViewport
clamp_viewport (const MsExtent *extent, MsViewport viewport)
{
  gboolean is_plane = extent->zoom == MS_ZOOM_BOTH;

  viewport.scale_x = clamp_scale (extent, viewport.scale_x);
  viewport.scale_y = is_plane ? viewport.scale_x : 1;
  viewport.x = clamp_origin (viewport.x, extent->area.width / viewport.scale_x, extent->content.x,
                             extent->content.width, is_plane);
  viewport.y = clamp_origin (viewport.y, extent->area.height / viewport.scale_y, extent->content.y,
                             extent->content.height, is_plane);
  return viewport;
}

static void
configure (GtkAdjustment *adjustment, double offset, double size, double page)
{
  if (adjustment != NULL)
    gtk_adjustment_configure (adjustment, MAX (offset, 0), 0, size > page + 0.5 ? size : page, page / 10,
                              page * 0.9, page);
}

static void
show (MsCanvas *self, MsViewport viewport)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  const MsExtent *extent = &priv->extent;

  priv->shown = viewport;
  priv->is_adjusting = TRUE;
  configure (priv->adjustments[GTK_ORIENTATION_HORIZONTAL],
             (viewport.x - extent->content.x) * viewport.scale_x, extent->content.width * viewport.scale_x,
             extent->area.width);
  configure (priv->adjustments[GTK_ORIENTATION_VERTICAL], (viewport.y - extent->content.y) * viewport.scale_y,
             extent->content.height * viewport.scale_y, extent->area.height);
  priv->is_adjusting = FALSE;
  ms_canvas_repaint (self);
  g_signal_emit_by_name (self, "moved");
}

void
ms_canvas_stop_gliding (MsCanvas *self)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  if (priv->glide != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), priv->glide);
  priv->glide = 0;
}

void
ms_canvas_set_viewport (MsCanvas *self, MsViewport viewport)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  ms_canvas_stop_gliding (self);
  if (priv->has_size)
    show (self, priv->target = clamp_viewport (&priv->extent, viewport));
}

static double
between (double from, double to, double share)
{
  return to + (from - to) * (1 - share);
}

/* Moving the edges of the view evenly keeps still the point that a zoom is about. */
static gboolean
step_glide (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (MS_CANVAS (widget));
  double left = 1 - CLAMP ((double) (g_get_monotonic_time () - priv->glide_start) / GLIDE_MICROSECONDS, 0, 1),
         share = 1 - left * left * left;
  MsViewport from = priv->departed, to = priv->target;

  if (left == 0)
    priv->glide = 0;
  show (MS_CANVAS (widget), left == 0
                                ? to
                                : (MsViewport){ between (from.x, to.x, share), between (from.y, to.y, share),
                                                1 / between (1 / from.scale_x, 1 / to.scale_x, share),
                                                1 / between (1 / from.scale_y, 1 / to.scale_y, share) });
  return left > 0;
}

static void
move (MsCanvas *self, MsViewport viewport, gboolean smoothly)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  if (!smoothly || !priv->has_size || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || !adw_get_enable_animations (GTK_WIDGET (self)))
    {
      ms_canvas_set_viewport (self, viewport);
      return;
    }
  priv->departed = priv->shown;
  priv->target = clamp_viewport (&priv->extent, viewport);
  priv->glide_start = g_get_monotonic_time ();
  if (priv->glide == 0)
    priv->glide = gtk_widget_add_tick_callback (GTK_WIDGET (self), step_glide, NULL, NULL);
}

void
ms_canvas_pan (MsCanvas *self, double dx, double dy, gboolean smoothly)
{
  MsViewport viewport = ms_canvas_get_private (self)->target;

  viewport.x += dx / viewport.scale_x;
  viewport.y += dy / viewport.scale_y;
  move (self, viewport, smoothly);
}

void
ms_canvas_zoom (MsCanvas *self, double factor, double x, double y, gboolean smoothly)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  MsViewport viewport = priv->target;
  double scale = clamp_scale (&priv->extent, viewport.scale_x * factor),
         shrink = 1 / viewport.scale_x - 1 / scale;

  viewport.x += MAX (x - priv->extent.area.x, 0) * shrink;
  viewport.y += priv->extent.zoom == MS_ZOOM_BOTH ? (y - priv->extent.area.y) * shrink : 0;
  viewport.scale_x = scale;
  move (self, viewport, smoothly);
}

/* Returns an origin from which a stretch is in view, moving as little as will do or else centring it. */
static double
bring_into_view (double origin, double visible, double start, double size, gboolean centre)
{
  if ((start >= origin && start + size <= origin + visible)
      || (start <= origin && start + size >= origin + visible))
    return origin;
  if (centre)
    return start - MAX (visible - size, 0) / 2;
  return start < origin || size > visible ? start : start + size - visible;
}

static MsViewport
scroll_to (const MsExtent *extent, MsViewport viewport, MsRect rect)
{
  gboolean centre = extent->zoom != MS_ZOOM_NONE;

  if (rect.width >= 0)
    viewport.x =
        bring_into_view (viewport.x, extent->area.width / viewport.scale_x, rect.x, rect.width, centre);
  if (rect.height >= 0)
    viewport.y =
        bring_into_view (viewport.y, extent->area.height / viewport.scale_y, rect.y, rect.height, centre);
  return viewport;
}

void
ms_canvas_scroll_to (MsCanvas *self, MsRect rect)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  move (self, scroll_to (&priv->extent, priv->target, rect), priv->extent.zoom != MS_ZOOM_NONE);
}

static MsViewport
frame (const MsExtent *extent, MsViewport viewport, MsRect rect)
{
  viewport = scroll_to (extent, viewport, rect);
  viewport.scale_x = clamp_scale (
      extent, MIN (get_fitting_scale (extent, rect), extent->zoom == MS_ZOOM_BOTH ? 1 : INFINITY));
  viewport.x = rect.x + (rect.width - extent->area.width / viewport.scale_x) / 2;
  if (extent->zoom == MS_ZOOM_BOTH)
    viewport.y = rect.y + (rect.height - extent->area.height / viewport.scale_x) / 2;
  return viewport;
}

void
ms_canvas_fit (MsCanvas *self, MsRect rect)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);

  priv->wanted = rect;
  priv->has_wanted = !priv->has_size;
  if (!priv->has_size)
    return;
  if (priv->history->len == MAX_HISTORY)
    g_array_remove_index (priv->history, 0);
  g_array_append_val (priv->history, priv->target);
  move (self, frame (&priv->extent, priv->target, rect), TRUE);
}

void
ms_canvas_fit_all (MsCanvas *self)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  MsRect all = priv->extent.content;

  all.height = priv->extent.zoom == MS_ZOOM_BOTH ? all.height : -1;
  if (priv->has_size)
    ms_canvas_fit (self, all);
}

void
ms_canvas_go_back (MsCanvas *self)
{
  GArray *history = ms_canvas_get_private (self)->history;

  if (history->len == 0)
    {
      ms_canvas_zoom (self, 0, 0, 0, TRUE);
      return;
    }
  move (self, g_array_index (history, MsViewport, history->len - 1), TRUE);
  g_array_set_size (history, history->len - 1);
}

void
ms_canvas_set_extent (MsCanvas *self, MsExtent extent)
{
  MsCanvasPrivate *priv = ms_canvas_get_private (self);
  MsViewport viewport = priv->target;

  /* All that was in view stays so: an axis stretches with the widget, and a plane seen whole is fitted again.
   */
  if (!priv->has_size || viewport.scale_x <= clamp_scale (&priv->extent, 0))
    viewport.scale_x = 0;
  else if (extent.zoom == MS_ZOOM_X)
    viewport.scale_x *= extent.area.width / priv->extent.area.width;
  viewport = clamp_viewport (&extent, viewport);
  if (priv->has_wanted)
    viewport = frame (&extent, viewport, priv->wanted);
  priv->extent = extent;
  priv->has_size = TRUE;
  priv->has_wanted = FALSE;
  ms_canvas_set_viewport (self, viewport);
}
