/* The base of every drawn view. It pans and zooms with the same keys and gestures everywhere, and keeps its
 * picture, so that what lies over it can change without a repaint. It scrolls inside a GtkScrolledWindow.
 *
 * Signals: "chosen" (const MsRef *) when the user picks something or nothing, and "activated" (const MsRef *)
 * when they ask to be taken to it; "moved" when the viewport may have changed. */

#pragma once

#include "model/core/ms-ref.h"
#include "widgets/paint/ms-pen.h"

#include <adwaita.h>

typedef enum
{
  MS_ZOOM_NONE,
  MS_ZOOM_X,
  MS_ZOOM_BOTH
} MsZoom;

typedef struct
{
  MsRect area;    /* the part of the widget that pans, in pixels */
  MsRect content; /* what there is to see, in the units of the viewport */
  MsZoom zoom;
  double max_scale;
} MsExtent;

typedef enum
{
  MS_DRAG_BEGIN,
  MS_DRAG_UPDATE,
  MS_DRAG_END
} MsDragPhase;

#define MS_TYPE_CANVAS (ms_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (MsCanvas, ms_canvas, MS, CANVAS, GtkWidget)

/* The first two are required. Points are in the widget's pixels. */
struct _MsCanvasClass
{
  GtkWidgetClass parent_class;

  MsExtent (*arrange) (MsCanvas *self, int width, int height);
  void (*paint) (MsCanvas *self, MsPen *pen);
  void (*paint_overlay) (MsCanvas *self, MsPen *pen);

  void (*click) (MsCanvas *self, double x, double y, int n_clicks);
  void (*hover) (MsCanvas *self, double x, double y); /* at -1, -1 on leaving */

  /* Returns FALSE at the beginning to have the canvas pan. */
  gboolean (*drag) (MsCanvas *self, MsDragPhase phase, double start_x, double start_y, double x, double y);
  gboolean (*key) (MsCanvas *self, guint keyval, GdkModifierType modifiers);
  void (*fit_selection) (MsCanvas *self);
  void (*frame) (MsCanvas *self); /* chooses the first viewport for new content */

  /* These return NULL for none. The tooltip is Pango markup. */
  char *(*make_tooltip) (MsCanvas *self, double x, double y);
  GMenuModel *(*make_menu) (MsCanvas *self, double x, double y);
};

/* As it is drawn now, which may be on its way to where it was sent. */
MsViewport ms_canvas_get_viewport (MsCanvas *self);
MsFonts *ms_canvas_get_fonts (MsCanvas *self);

/* Returns FALSE if the pointer is elsewhere. */
gboolean ms_canvas_get_pointer (MsCanvas *self, double *x, double *y);

/* Those that were held when a button was last pressed. */
GdkModifierType ms_canvas_get_modifiers (MsCanvas *self);

/* The picture has changed. After ms_canvas_rearrange(), so may its extent. */
void ms_canvas_repaint (MsCanvas *self);
void ms_canvas_rearrange (MsCanvas *self);

/* The content is new: rearranges, and has it framed as soon as the canvas has a size. */
void ms_canvas_start_afresh (MsCanvas *self);

/* Goes there at once, as far as the content allows. */
void ms_canvas_set_viewport (MsCanvas *self, MsViewport viewport);

/* Zooms so that @rect of the content fills the view; along an axis that does not zoom, scrolls to it.
 * Backspace returns. Before the canvas has a size, this takes effect when it gets one. */
void ms_canvas_fit (MsCanvas *self, MsRect rect);
void ms_canvas_fit_all (MsCanvas *self);

/* Pans, if need be, so that @rect of the content is in view. A negative size leaves that axis alone. */
void ms_canvas_scroll_to (MsCanvas *self, MsRect rect);

void ms_canvas_emit_chosen (MsCanvas *self, MsRef ref);
void ms_canvas_emit_activated (MsCanvas *self, MsRef ref);

/* Tells assistive technology what is selected. */
void ms_canvas_announce (MsCanvas *self, const char *text);

/* Appends one escaped line of a tooltip; the first is bold. */
void ms_tooltip_add_line (GString *markup, const char *text);

/* What any widget that uses a pen needs. */
MsFonts *ms_widget_new_fonts (GtkWidget *widget);
const MsTheme *ms_get_current_theme (void);
