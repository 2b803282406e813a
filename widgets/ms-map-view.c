#include "widgets/ms-map-view.h"

#include "widgets/paint/ms-map-painter.h"

struct _MsMapView
{
  MsCanvas parent_instance;

  MsMapScene scene; /* holds references */
  MsRun *run;
  char *measure;
  MsMapPoint cursor, anchor; /* a rectangle is picked between the two */
  gboolean has_cursor;
};

G_DEFINE_FINAL_TYPE (MsMapView, ms_map_view, MS_TYPE_CANVAS)

static const MsMapScene *
get_scene (MsMapView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  return &self->scene;
}

static MsExtent
ms_map_view_arrange (MsCanvas *canvas, int width, int height)
{
  MsMapScene *scene = &MS_MAP_VIEW (canvas)->scene;

  if (scene->grid == NULL)
    return (MsExtent){ .area = { 0, 0, width, height } };
  ms_map_scene_arrange (scene, ms_canvas_get_fonts (canvas), width, height);
  return (MsExtent){ scene->area,
                     { 0, 0, (double) scene->grid->n_columns * MS_MAP_CELL,
                       (double) scene->grid->n_rows * MS_MAP_CELL },
                     MS_ZOOM_BOTH,
                     1 };
}

static void
ms_map_view_paint (MsCanvas *canvas, MsPen *pen)
{
  MsMapView *self = MS_MAP_VIEW (canvas);

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  if (self->scene.grid != NULL)
    ms_map_paint (get_scene (self), pen);
  else
    ms_pen_message (pen, self->measure);
}

static void
ms_map_view_paint_overlay (MsCanvas *canvas, MsPen *pen)
{
  MsMapView *self = MS_MAP_VIEW (canvas);

  if (self->scene.grid == NULL || !self->has_cursor || !gtk_widget_has_focus (GTK_WIDGET (self)))
    return;
  ms_pen_clip (pen, ms_rect_grow (self->scene.area, 3));
  ms_pen_outline (pen, ms_rect_grow (ms_map_scene_locate (get_scene (self), self->cursor), 3), 2, 2,
                  pen->theme->accent);
}

/* Returns the lines that describe a cell, or NULL if it stands for nothing. */
static GStrv
describe (MsMapView *self, MsMapPoint point)
{
  const MsGridCell *cell = ms_map_scene_get_cell (&self->scene, point);

  if (cell == NULL)
    return NULL;

  g_autoptr (MsReport) report = self->run->format->describe (self->run, cell->ref);
  g_autoptr (GString) value = g_string_new (self->measure);

  ms_value_append_with_unit (g_string_append (value, ": "), ms_int ((gint64) cell->greatest),
                             self->scene.grid->unit);
  return g_strdupv ((char *[]){ report->title, value->str, report->subtitle, NULL });
}

static char *
ms_map_view_make_tooltip (MsCanvas *canvas, double x, double y)
{
  MsMapView *self = MS_MAP_VIEW (canvas);
  g_auto (GStrv) lines = self->scene.grid != NULL && ms_rect_contains (self->scene.area, x, y)
                             ? describe (self, ms_map_scene_pick (get_scene (self), x, y))
                             : NULL;
  GString *markup = g_string_new (NULL);

  for (char **line = lines; line != NULL && *line != NULL; line++)
    ms_tooltip_add_line (markup, *line);
  return g_string_free (markup, lines == NULL);
}

static void
move_cursor (MsMapView *self, MsMapPoint point, gboolean keeps_anchor)
{
  self->cursor = (MsMapPoint){ CLAMP (point.column, 0, (int) self->scene.grid->n_columns - 1),
                               CLAMP (point.row, 0, (int) self->scene.grid->n_rows - 1) };
  if (!keeps_anchor || !self->has_cursor)
    self->anchor = self->cursor;
  self->has_cursor = TRUE;

  g_auto (GStrv) lines = describe (self, self->cursor);
  g_autofree char *text = lines != NULL ? g_strjoinv (", ", lines) : g_strdup ("");

  ms_canvas_announce (MS_CANVAS (self), text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
emit_picked (MsMapView *self, GHashTable *ids)
{
  g_signal_emit_by_name (self, "picked", ids != NULL && g_hash_table_size (ids) > 0 ? ids : NULL);
}

/* A rectangle with nothing in it leaves the choice as it is. */
static void
pick_rectangle (MsMapView *self)
{
  g_autoptr (GHashTable) ids = ms_id_set_copy (NULL);
  MsMapPoint a = self->anchor, b = self->cursor;

  for (int row = MIN (a.row, b.row); row <= MAX (a.row, b.row); row++)
    for (int column = MIN (a.column, b.column); column <= MAX (a.column, b.column); column++)
      {
        const MsGridCell *cell = ms_map_scene_get_cell (&self->scene, (MsMapPoint){ column, row });

        if (cell != NULL)
          g_hash_table_add (ids, GUINT_TO_POINTER (cell->ref.index));
      }
  if (g_hash_table_size (ids) > 0)
    emit_picked (self, ids);
}

static void
toggle_cell (MsMapView *self)
{
  const MsGridCell *cell = ms_map_scene_get_cell (&self->scene, self->cursor);

  if (cell == NULL)
    return;

  g_autoptr (GHashTable) ids = ms_id_set_copy (self->scene.chosen);

  if (!g_hash_table_remove (ids, GUINT_TO_POINTER (cell->ref.index)))
    g_hash_table_add (ids, GUINT_TO_POINTER (cell->ref.index));
  emit_picked (self, ids);
}

static gboolean
has_cells (MsMapView *self)
{
  return self->scene.grid != NULL && self->scene.grid->n_rows > 0;
}

static void
ms_map_view_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  MsMapView *self = MS_MAP_VIEW (canvas);
  GdkModifierType modifiers = ms_canvas_get_modifiers (canvas);

  if (!has_cells (self) || !ms_rect_contains (self->scene.area, x, y)
      || ms_map_scene_get_cell (&self->scene, ms_map_scene_pick (get_scene (self), x, y)) == NULL)
    return;
  move_cursor (self, ms_map_scene_pick (&self->scene, x, y), modifiers & GDK_SHIFT_MASK);
  (modifiers & GDK_CONTROL_MASK ? toggle_cell : pick_rectangle) (self);
}

static gboolean
ms_map_view_drag (MsCanvas *canvas, MsDragPhase phase, double start_x, double start_y, double x, double y)
{
  MsMapView *self = MS_MAP_VIEW (canvas);
  MsMapPoint before = self->cursor;

  if (!has_cells (self))
    return FALSE;
  if (phase == MS_DRAG_BEGIN)
    move_cursor (self, ms_map_scene_pick (get_scene (self), start_x, start_y), FALSE);
  move_cursor (self, ms_map_scene_pick (get_scene (self), x, y), TRUE);
  if (phase == MS_DRAG_BEGIN || before.column != self->cursor.column || before.row != self->cursor.row)
    pick_rectangle (self);
  return TRUE;
}

/* As in a list: an arrow picks, with Shift it extends, and with Ctrl it only moves. The first one stays put.
 */
static gboolean
ms_map_view_key (MsCanvas *canvas, guint key, GdkModifierType modifiers)
{
  MsMapView *self = MS_MAP_VIEW (canvas);
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left), dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (!has_cells (self))
    return FALSE;
  if (key == GDK_KEY_a && modifiers == GDK_CONTROL_MASK)
    emit_picked (self, NULL);
  else if (key == GDK_KEY_space)
    {
      move_cursor (self, self->cursor, FALSE);
      toggle_cell (self);
    }
  else if (dx != 0 || dy != 0)
    {
      move_cursor (self,
                   (MsMapPoint){ self->cursor.column + dx * self->has_cursor,
                                 self->cursor.row + dy * self->has_cursor },
                   modifiers & GDK_SHIFT_MASK);
      ms_canvas_scroll_to (canvas,
                           (MsRect){ (double) self->cursor.column * MS_MAP_CELL,
                                     (double) self->cursor.row * MS_MAP_CELL, MS_MAP_CELL, MS_MAP_CELL });
      if (!(modifiers & GDK_CONTROL_MASK))
        pick_rectangle (self);
    }
  else
    return FALSE;
  return TRUE;
}

static void
ms_map_view_fit_selection (MsCanvas *canvas)
{
  MsMapView *self = MS_MAP_VIEW (canvas);
  MsMapPoint a = self->anchor, b = self->cursor;

  ms_canvas_fit (canvas, (MsRect){ (MIN (a.column, b.column) - 1.0) * MS_MAP_CELL,
                                   (MIN (a.row, b.row) - 1.0) * MS_MAP_CELL,
                                   (ABS (a.column - b.column) + 3.0) * MS_MAP_CELL,
                                   (ABS (a.row - b.row) + 3.0) * MS_MAP_CELL });
}

static void
ms_map_view_frame (MsCanvas *canvas)
{
  ms_canvas_set_viewport (canvas, (MsViewport){ 0 });
}

void
ms_map_view_set_map (MsMapView *self, MsRun *run, MsGrid *grid, const char *measure)
{
  gboolean is_first = self->scene.grid == NULL;

  g_clear_pointer (&self->scene.grid, ms_grid_unref);
  g_clear_pointer (&self->run, ms_run_unref);
  g_free (self->measure);
  self->scene.grid = grid;
  self->run = ms_run_ref (run);
  self->measure = g_strdup (measure);
  (is_first ? ms_canvas_start_afresh : ms_canvas_repaint) (MS_CANVAS (self));
}

void
ms_map_view_set_chosen (MsMapView *self, GHashTable *ids)
{
  g_clear_pointer (&self->scene.chosen, g_hash_table_unref);
  self->scene.chosen = ids != NULL ? g_hash_table_ref (ids) : NULL;
  ms_canvas_repaint (MS_CANVAS (self));
}

static void
ms_map_view_finalize (GObject *object)
{
  MsMapView *self = MS_MAP_VIEW (object);

  g_clear_pointer (&self->scene.grid, ms_grid_unref);
  g_clear_pointer (&self->scene.chosen, g_hash_table_unref);
  g_clear_pointer (&self->run, ms_run_unref);
  g_free (self->measure);
  G_OBJECT_CLASS (ms_map_view_parent_class)->finalize (object);
}

static void
ms_map_view_class_init (MsMapViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ms_map_view_finalize;
  canvas_class->arrange = ms_map_view_arrange;
  canvas_class->paint = ms_map_view_paint;
  canvas_class->paint_overlay = ms_map_view_paint_overlay;
  canvas_class->click = ms_map_view_click;
  canvas_class->drag = ms_map_view_drag;
  canvas_class->key = ms_map_view_key;
  canvas_class->fit_selection = ms_map_view_fit_selection;
  canvas_class->frame = ms_map_view_frame;
  canvas_class->make_tooltip = ms_map_view_make_tooltip;
  g_signal_new ("picked", MS_TYPE_MAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
}

static void
ms_map_view_init (MsMapView *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Map of the tiles"), -1);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
}
