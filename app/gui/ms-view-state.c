#include "app/gui/ms-view-state.h"

#include <math.h>

#define PATIENCE_MICROSECONDS (30 * G_USEC_PER_SEC)

typedef struct
{
  MsViewport viewport; /* from the corner of the content, since clocks differ between runs */
  double tried_width;  /* of the content when it was last applied; 0 before that */
  gint64 deadline;
  gboolean is_due; /* to be tried at the next frame */
} Zoom;

static MsCanvas *
get_canvas (MsRunView *view)
{
  MsPage *page = ms_run_view_get_page (view);
  GtkWidget *widget = MS_PAGE_GET_CLASS (page)->get_main_widget != NULL
                          ? MS_PAGE_GET_CLASS (page)->get_main_widget (page)
                          : NULL;

  return MS_IS_CANVAS (widget) ? MS_CANVAS (widget) : NULL;
}

static MsExtent
get_extent (MsCanvas *canvas)
{
  return MS_CANVAS_GET_CLASS (canvas)->arrange (canvas, gtk_widget_get_width (GTK_WIDGET (canvas)),
                                                gtk_widget_get_height (GTK_WIDGET (canvas)));
}

/* Graphs and flames are laid out in the background. So a zoom that does not fit at first is tried once more,
 * when the content changes. Returns whether to wait for that. */
static gboolean
try_zoom (MsCanvas *canvas, Zoom *zoom)
{
  MsRect content = get_extent (canvas).content;
  MsViewport wanted = zoom->viewport;
  gboolean is_first_try = zoom->tried_width == 0;

  if (g_get_monotonic_time () > zoom->deadline)
    return FALSE;
  if (content.width == zoom->tried_width)
    return TRUE;
  zoom->tried_width = content.width;
  wanted.x += content.x;
  wanted.y += content.y;
  ms_canvas_set_viewport (canvas, wanted);

  MsViewport shown = ms_canvas_get_viewport (canvas);

  return is_first_try && (fabs (shown.x - wanted.x) * wanted.scale_x > 1 || shown.scale_x > wanted.scale_x);
}

static gboolean
on_frame (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  Zoom *zoom = data;

  if (gtk_widget_get_width (widget) == 0 || try_zoom (MS_CANVAS (widget), zoom))
    zoom->is_due = FALSE;
  else
    g_signal_handlers_disconnect_by_data (widget, zoom);
  return G_SOURCE_REMOVE;
}

/* The canvas has yet to choose its own viewport for new content, so ours waits for the next frame. */
static void
on_moved (GtkWidget *canvas, Zoom *zoom)
{
  if (!zoom->is_due)
    gtk_widget_add_tick_callback (canvas, on_frame, zoom, NULL);
  zoom->is_due = TRUE;
}

static void
free_zoom (gpointer zoom, GClosure *closure)
{
  g_free (zoom);
}

static void
copy_zoom (MsCanvas *from, MsCanvas *to)
{
  MsExtent extent = get_extent (from);
  Zoom zoom = { ms_canvas_get_viewport (from), 0, g_get_monotonic_time () + PATIENCE_MICROSECONDS };
  gboolean shows_all = extent.content.width * zoom.viewport.scale_x <= extent.area.width + 1
                       && (extent.zoom != MS_ZOOM_BOTH
                           || extent.content.height * zoom.viewport.scale_y <= extent.area.height + 1);

  /* Whoever saw all of the old run sees all of the new one, however long it is. */
  if (shows_all)
    zoom.viewport.scale_x = 0;
  zoom.viewport.x -= extent.content.x;
  zoom.viewport.y -= extent.content.y;
  if (!shows_all || zoom.viewport.y > 0)
    g_signal_connect_data (to, "moved", G_CALLBACK (on_moved), g_memdup2 (&zoom, sizeof zoom), free_zoom, 0);
}

void
ms_view_state_copy (MsRunView *from, MsRunView *to)
{
  MsSession *session = ms_run_view_get_session (to);
  g_autofree char *label = ms_session_dup_selection_label (ms_run_view_get_session (from));

  ms_run_view_set_page (to, gtk_stack_get_visible_child_name (ms_run_view_get_pages (from)));
  if (ms_session_get_run (session)->format->build_map != NULL)
    ms_session_set_groups (session, ms_session_get_groups (ms_run_view_get_session (from)));
  if (*label != '\0')
    ms_session_select (session, ms_run_find (ms_session_get_run (session), label));

  ms_run_view_inherit (to, from);

  MsCanvas *old_canvas = get_canvas (from), *new_canvas = get_canvas (to);

  if (old_canvas != NULL && new_canvas != NULL && G_OBJECT_TYPE (old_canvas) == G_OBJECT_TYPE (new_canvas)
      && gtk_widget_get_width (GTK_WIDGET (old_canvas)) > 0)
    copy_zoom (old_canvas, new_canvas);
}
