/* What the canvas's files share: ms-canvas.c shows it, ms-canvas-viewport.c moves it, ms-canvas-input.c
 * listens. */

#pragma once

#include "widgets/ms-canvas.h"

typedef struct
{
  MsExtent extent;
  gboolean has_size;
  gboolean was_allocated;             /* in the layout that is going on */
  MsViewport shown, target, departed; /* now, and the two ends of a glide */
  gint64 glide_start;
  guint glide;
  GArray *history; /* MsViewport */
  MsRect wanted;   /* what is to be fitted once there is a size */
  gboolean has_wanted, needs_framing;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean is_adjusting;

  MsFonts *fonts;
  cairo_surface_t *surfaces[2]; /* GTK may still hold one while the other is painted */
  GdkTexture *picture;

  GtkWidget *menu;
  GdkModifierType modifiers;
  double pointer_x, pointer_y; /* negative if it is outside */
  enum
  {
    MS_DRAGGING_NOT_YET,
    MS_DRAGGING_VIEW,
    MS_DRAGGING_CONTENT
  } dragging;
  MsViewport grabbed;
  double pinch;
} MsCanvasPrivate;

MsCanvasPrivate *ms_canvas_get_private (MsCanvas *self);
void ms_canvas_add_controllers (MsCanvas *self);

/* Takes a new extent, keeping in view what was. */
void ms_canvas_set_extent (MsCanvas *self, MsExtent extent);

void ms_canvas_stop_gliding (MsCanvas *self);

/* Both take the widget's pixels. */
void ms_canvas_pan (MsCanvas *self, double dx, double dy, gboolean smoothly);
void ms_canvas_zoom (MsCanvas *self, double factor, double x, double y, gboolean smoothly);
void ms_canvas_go_back (MsCanvas *self);
