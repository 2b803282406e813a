#include "widgets/ms-tensor-view.h"

#include "model/core/ms-text.h"
#include "widgets/ms-work.h"
#include "widgets/paint/ms-tensor-painter.h"

#define MAX_COPIED (1 << 20)
#define MAX_HEAT_CELL 48 /* pixels */

struct _MsTensorView
{
  MsCanvas parent_instance;

  MsRun *run; /* NULL until it has a tensor */
  MsTensorScene scene;
  gboolean as_heat_map;
  MsHeatMap *map, *detail;
  MsRegion wanted; /* of the detail that is shown or on its way */
  char *message;   /* in place of the map */
  MsJob *reducing;
};

G_DEFINE_FINAL_TYPE (MsTensorView, ms_tensor_view, MS_TYPE_CANVAS)

static gboolean
shows_grid (MsTensorView *self)
{
  return self->run != NULL && !self->as_heat_map;
}

static MsTensorScene *
get_scene (MsTensorView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  ms_tensor_scene_arrange (&self->scene, ms_canvas_get_fonts (MS_CANVAS (self)));
  return &self->scene;
}

static MsHeatScene
get_heat_scene (MsTensorView *self)
{
  return (MsHeatScene){ self->map, self->detail, ms_canvas_get_viewport (MS_CANVAS (self)),
                        gtk_widget_get_width (GTK_WIDGET (self)), gtk_widget_get_height (GTK_WIDGET (self)) };
}

typedef struct
{
  MsRun *run;
  MsTensor tensor;
  guint64 plane;
  MsRegion region;
} Request;

static gpointer
reduce (gpointer data, MsJob *job, GError **error)
{
  const Request *request = data;

  return ms_tensor_new_heat_map (&request->tensor, request->plane, request->region, job, error);
}

static void
free_request (gpointer data)
{
  ms_run_unref (((Request *) data)->run);
  g_free (data);
}

/* The first is of the whole plane. */
static void
on_reduced (gpointer owner, gpointer result, const GError *error)
{
  MsTensorView *self = owner;

  g_clear_pointer (&self->detail, g_free);
  g_clear_pointer (&self->message, g_free);
  *(self->map == NULL ? &self->map : &self->detail) = result;
  self->message = result == NULL ? g_utf8_make_valid (error->message, -1) : NULL;
  ms_canvas_repaint (owner);
}

static void
start_reducing (MsTensorView *self, MsRegion region)
{
  static const MsWork work = { reduce, free_request, g_free, on_reduced };
  Request request = { ms_run_ref (self->run), self->scene.tensor, self->scene.plane, region };

  self->wanted = region;
  ms_work_start (&self->reducing, &work, self, g_memdup2 (&request, sizeof request));
}

/* Reads what is in view again, if the map of the whole plane is coarser than that would be. */
static void
refine (MsTensorView *self, MsRegion region)
{
  const MsHeatMap *map = self->map;

  /* Narrow rows lose nothing by being read whole, which is far quicker. */
  if (map->block_columns == 1)
    region = (MsRegion){ region.row, 0, region.n_rows, map->region.n_columns };
  if (memcmp (&region, &self->wanted, sizeof region) == 0
      || (map->block_rows == 1 && map->block_columns == 1))
    return;
  if (memcmp (&region, &map->region, sizeof region) != 0)
    {
      start_reducing (self, region);
      return;
    }
  self->wanted = region;
  ms_work_cancel (&self->reducing);
  g_clear_pointer (&self->detail, g_free);
}

static void
paint_heat_map (MsTensorView *self, MsPen *pen)
{
  MsHeatScene scene = get_heat_scene (self);

  refine (self, ms_heat_map_get_visible (&scene));
  scene.detail = self->detail;
  ms_heat_map_paint (&scene, pen);
  ms_pen_message (pen, self->message);
}

static MsExtent
arrange_heat_map (const MsTensor *tensor, int width, int height)
{
  MsRect area = { 0, MS_HEAT_LEGEND_HEIGHT, MAX (width, 1), MAX (height - MS_HEAT_LEGEND_HEIGHT, 1) };

  return (MsExtent){ area,
                     { 0, 0, area.width, area.height },
                     MS_ZOOM_BOTH,
                     MAX_HEAT_CELL
                         * MAX ((double) ms_tensor_get_columns (tensor) / area.width,
                                (double) ms_tensor_get_rows (tensor) / area.height) };
}

static MsExtent
ms_tensor_view_arrange (MsCanvas *canvas, int width, int height)
{
  if (MS_TENSOR_VIEW (canvas)->as_heat_map)
    return arrange_heat_map (&MS_TENSOR_VIEW (canvas)->scene.tensor, width, height);
  if (!shows_grid (MS_TENSOR_VIEW (canvas)))
    return (MsExtent){ .area = { 0, 0, width, height } };

  const MsTensorScene *scene = get_scene (MS_TENSOR_VIEW (canvas));

  return (MsExtent){ .area = { scene->gutter, scene->cell_height, MAX (width - scene->gutter, 1),
                               MAX (height - scene->cell_height, 1) },
                     .content = { 0, 0, scene->cell_width * (double) ms_tensor_get_columns (&scene->tensor),
                                  scene->cell_height * (double) ms_tensor_get_rows (&scene->tensor) } };
}

static void
ms_tensor_view_paint (MsCanvas *canvas, MsPen *pen)
{
  MsTensorView *self = MS_TENSOR_VIEW (canvas);

  if (shows_grid (self))
    ms_tensor_paint (get_scene (self), pen);
  else if (self->map != NULL)
    paint_heat_map (self, pen);
  else
    {
      ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
      ms_pen_message (pen, self->message != NULL ? self->message : _ ("Reading the tensor…"));
    }
}

static const MsHeatCell *
pick_heat (MsTensorView *self, double x, double y)
{
  MsHeatScene scene = get_heat_scene (self);

  return self->map != NULL ? ms_heat_map_pick (&scene, x, y) : NULL;
}

static gboolean
ms_tensor_view_drag (MsCanvas *canvas, MsDragPhase phase, double start_x, double start_y, double x, double y)
{
  MsTensorView *self = MS_TENSOR_VIEW (canvas);

  if (!shows_grid (self))
    return FALSE;
  if (phase == MS_DRAG_BEGIN)
    self->scene.anchor = ms_tensor_scene_pick (get_scene (self), start_x, start_y);
  self->scene.cursor = ms_tensor_scene_pick (get_scene (self), x, y);
  ms_canvas_repaint (canvas);
  return TRUE;
}

static void
ms_tensor_view_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  const MsHeatCell *cell = pick_heat (MS_TENSOR_VIEW (canvas), x, y);

  if (cell != NULL)
    g_signal_emit_by_name (canvas, "picked", cell->element);
  else
    ms_tensor_view_drag (canvas, MS_DRAG_BEGIN, x, y, x, y);
}

static char *
ms_tensor_view_make_tooltip (MsCanvas *canvas, double x, double y)
{
  MsTensorView *self = MS_TENSOR_VIEW (canvas);
  const MsHeatCell *cell = pick_heat (self, x, y);

  if (cell == NULL)
    return NULL;

  GString *text = g_string_new (NULL);

  ms_tensor_append_index (&self->scene.tensor, cell->element, text);
  ms_append_digits (g_string_append_c (text, ' '), cell->value, 6);
  return g_string_free (text, FALSE);
}

typedef struct
{
  GString *text;
  MsNotation notation;
} Copying;

static gboolean
copy_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  const Copying *copying = data;

  for (gsize i = 0; i < piece->count; i++)
    {
      ms_tensor_append_element (tensor, piece, i, copying->notation, copying->text);
      g_string_append_c (copying->text, '\t');
    }
  return TRUE;
}

/* What was not captured is left out. */
static gboolean
copy_selection (MsTensorView *self)
{
  const MsTensorScene *scene = &self->scene;
  MsCell first = { MIN (scene->anchor.row, scene->cursor.row),
                   MIN (scene->anchor.column, scene->cursor.column) };
  guint64 n_rows = MAX (scene->anchor.row, scene->cursor.row) - first.row + 1,
          n_columns = MAX (scene->anchor.column, scene->cursor.column) - first.column + 1;
  g_autoptr (GString) text = g_string_new (NULL);

  if (n_rows * n_columns > MAX_COPIED)
    return FALSE;
  for (guint64 row = 0; row < n_rows; row++, first.row++)
    {
      guint64 from = ms_tensor_scene_get_element (scene, first);

      if (!ms_tensor_visit (&scene->tensor, from, from + n_columns, copy_piece,
                            &(Copying){ text, scene->notation }, NULL, NULL))
        return FALSE;
      if (from < scene->tensor.n_available)
        text->str[text->len - 1] = '\n';
    }
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text->str);
  return TRUE;
}

static gboolean
ms_tensor_view_key (MsCanvas *canvas, guint keyval, GdkModifierType modifiers)
{
  MsTensorView *self = MS_TENSOR_VIEW (canvas);

  if (!shows_grid (self) || !(modifiers & GDK_CONTROL_MASK) || (keyval != GDK_KEY_a && keyval != GDK_KEY_c))
    return FALSE;
  if (keyval == GDK_KEY_a)
    {
      self->scene.cursor = (MsCell){ 0, 0 };
      self->scene.anchor = (MsCell){ ms_tensor_get_rows (&self->scene.tensor) - 1,
                                     ms_tensor_get_columns (&self->scene.tensor) - 1 };
      ms_canvas_repaint (canvas);
    }
  else if (!copy_selection (self))
    gtk_widget_error_bell (GTK_WIDGET (self));
  return TRUE;
}

void
ms_tensor_view_show (MsTensorView *self,
                     MsRun *run,
                     const MsTensor *tensor,
                     guint64 plane,
                     MsNotation notation,
                     gboolean as_heat_map)
{
  gboolean keeps_mode = as_heat_map == self->as_heat_map;
  gboolean is_alike = self->run != NULL
                      && ms_tensor_get_rows (tensor) == ms_tensor_get_rows (&self->scene.tensor)
                      && ms_tensor_get_columns (tensor) == ms_tensor_get_columns (&self->scene.tensor);

  ms_work_cancel (&self->reducing);
  g_clear_pointer (&self->map, g_free);
  g_clear_pointer (&self->detail, g_free);
  g_clear_pointer (&self->message, g_free);
  ms_run_ref (run);
  g_clear_pointer (&self->run, ms_run_unref);
  self->run = run;
  self->scene.tensor = *tensor;
  self->scene.plane = plane;
  self->scene.notation = notation;
  self->as_heat_map = as_heat_map;
  ms_canvas_rearrange (MS_CANVAS (self));
  if (!is_alike || !keeps_mode)
    {
      ms_canvas_set_viewport (MS_CANVAS (self), (MsViewport){ 0, 0, 1, 1 });
      self->scene.anchor = self->scene.cursor = is_alike ? self->scene.cursor : (MsCell){ 0, 0 };
    }
  if (as_heat_map)
    start_reducing (self, (MsRegion){ 0, 0, ms_tensor_get_rows (tensor), ms_tensor_get_columns (tensor) });
  else if (!keeps_mode)
    ms_tensor_view_go_to (self, ms_tensor_view_get_element (self));
  ms_canvas_repaint (MS_CANVAS (self));
}

void
ms_tensor_view_go_to (MsTensorView *self, guint64 element)
{
  MsTensorScene *scene = get_scene (self);
  guint64 columns = ms_tensor_get_columns (&scene->tensor);
  MsCell cell = { element / columns % ms_tensor_get_rows (&scene->tensor), element % columns };

  scene->anchor = scene->cursor = cell;
  ms_canvas_scroll_to (MS_CANVAS (self), (MsRect){ (double) cell.column * scene->cell_width,
                                                   (double) cell.row * scene->cell_height, scene->cell_width,
                                                   scene->cell_height });
  ms_canvas_repaint (MS_CANVAS (self));
}

guint64
ms_tensor_view_get_element (MsTensorView *self)
{
  return ms_tensor_scene_get_element (&self->scene, self->scene.cursor);
}

static void
ms_tensor_view_dispose (GObject *object)
{
  MsTensorView *self = MS_TENSOR_VIEW (object);

  ms_work_cancel (&self->reducing);
  g_clear_pointer (&self->run, ms_run_unref);
  g_clear_pointer (&self->map, g_free);
  g_clear_pointer (&self->detail, g_free);
  g_clear_pointer (&self->message, g_free);
  G_OBJECT_CLASS (ms_tensor_view_parent_class)->dispose (object);
}

static void
ms_tensor_view_class_init (MsTensorViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_tensor_view_dispose;
  canvas_class->arrange = ms_tensor_view_arrange;
  canvas_class->paint = ms_tensor_view_paint;
  canvas_class->click = ms_tensor_view_click;
  canvas_class->drag = ms_tensor_view_drag;
  canvas_class->key = ms_tensor_view_key;
  canvas_class->make_tooltip = ms_tensor_view_make_tooltip;
  g_signal_new ("picked", MS_TYPE_TENSOR_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT64);
}

static void
ms_tensor_view_init (MsTensorView *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Tensor"), -1);
}
