#include "widgets/ms-flame-view.h"

#include "widgets/ms-work.h"

#include "model/core/ms-sort.h"

#include <math.h>

#define MAX_OUTLINES 200
#define MAX_MAGNIFICATION 1e12

struct _MsFlameView
{
  MsCanvas parent_instance;

  MsFlame *flame;
  MsFlameScene scene;
  char *message;
  guint32 name;             /* selected, or MS_NONE */
  guint32 current, hovered; /* nodes, or MS_NONE */
  GArray *outlined;         /* the widest nodes of that name */
};

G_DEFINE_FINAL_TYPE (MsFlameView, ms_flame_view, MS_TYPE_CANVAS)

const MsFlameScene *
ms_flame_view_get_scene (MsFlameView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  return &self->scene;
}

static const MsCallTree *
get_tree (MsFlameView *self)
{
  return self->flame->layout->tree;
}

static MsExtent
ms_flame_view_arrange (MsCanvas *canvas, int width, int height)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);
  double total = self->flame != NULL ? get_tree (self)->total[MS_CALL_ROOT] : 1;

  ms_flame_scene_arrange (&self->scene, ms_canvas_get_fonts (canvas), height);
  return (MsExtent){
    { 0, 0, width, height }, { 0, 0, total, self->scene.height }, MS_ZOOM_X, MAX_MAGNIFICATION / total
  };
}

static void
ms_flame_view_frame (MsCanvas *canvas)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);

  ms_canvas_set_viewport (canvas, (MsViewport){ 0, self->scene.root_at_top ? 0 : self->scene.height, 0, 1 });
}

static void
ms_flame_view_paint (MsCanvas *canvas, MsPen *pen)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);
  const MsFlameScene *scene = ms_flame_view_get_scene (self);

  if (self->flame == NULL)
    {
      ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
      ms_pen_message (pen, self->message);
      return;
    }

  /* Ancestors are dimmed only while the frame that was zoomed to fills the width. */
  MsFlameScene shown = *scene;

  shown.focus =
      ms_flame_scene_get_rect (scene, scene->focus).width >= pen->width - 1 ? scene->focus : MS_CALL_ROOT;
  ms_flame_paint (&shown, pen);
}

static void
outline (MsFlameView *self, MsPen *pen, guint32 node, double width)
{
  MsRect rect = node != MS_NONE ? ms_flame_scene_get_rect (&self->scene, node) : (MsRect){ 0 };

  if (rect.width >= 2)
    ms_pen_outline (pen, (MsRect){ rect.x, rect.y, rect.width - 1, rect.height }, 2, width, pen->theme->text);
}

static void
ms_flame_view_paint_overlay (MsCanvas *canvas, MsPen *pen)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);

  ms_flame_view_get_scene (self);
  for (guint i = 0; i < self->outlined->len; i++)
    outline (self, pen, g_array_index (self->outlined, MsKeyed, i).index, 1);
  outline (self, pen, self->hovered, 1);
  outline (self, pen, self->current, 2);
}

/* In the canvas's units. */
static MsRect
measure (MsFlameView *self, guint32 node)
{
  MsRect rect = ms_flame_scene_get_rect (ms_flame_view_get_scene (self), node);

  return (MsRect){ self->flame->layout->left[node], rect.y + self->scene.viewport.y,
                   get_tree (self)->total[node], rect.height };
}

static void
zoom_to (MsFlameView *self, guint32 node)
{
  self->scene.focus = node;
  ms_canvas_fit (MS_CANVAS (self), measure (self, node));
}

static void
describe (MsFlameView *self, guint32 node, GString *name, GString *weights)
{
  const MsCallTree *tree = get_tree (self);

  ms_flame_append_name (self->flame, node, name);
  ms_weight_append (weights, tree->total[node], tree->unit);
  g_string_append_printf (weights, " · %.2f %% · %s ",
                          ms_percent (tree->total[node], tree->total[MS_CALL_ROOT]), _ ("self"));
  ms_weight_append (weights, tree->self[node], tree->unit);
  if (tree->baseline_self != NULL)
    g_string_append_printf (
        weights, " (%+.2f %%)",
        ms_percent (tree->self[node] - tree->baseline_self[node], tree->total[MS_CALL_ROOT]));
}

static void
choose (MsFlameView *self, guint32 node)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) weights = g_string_new (", ");

  self->current = node;
  if (node != MS_NONE)
    describe (self, node, text, weights);
  ms_canvas_announce (MS_CANVAS (self), node != MS_NONE ? g_string_append (text, weights->str)->str : "");
  gtk_widget_queue_draw (GTK_WIDGET (self));
  ms_canvas_emit_chosen (MS_CANVAS (self),
                         ms_ref (MS_REF_NAME, node != MS_NONE ? get_tree (self)->name[node] : MS_NONE));
}

static void
bring_into_view (MsFlameView *self, guint32 node)
{
  MsRect rect = measure (self, node);

  if (rect.width * self->scene.viewport.scale_x < 20)
    ms_canvas_fit (MS_CANVAS (self),
                   (MsRect){ rect.x - 2 * rect.width, rect.y, 5 * rect.width, rect.height });
  else
    ms_canvas_scroll_to (MS_CANVAS (self), rect);
}

static void
ms_flame_view_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);
  guint32 node = ms_flame_scene_pick (ms_flame_view_get_scene (self), x, y);

  if (n_clicks > 1 || (node == MS_NONE && self->scene.hides_root))
    return;
  if (node != MS_NONE)
    zoom_to (self, node);
  choose (self, node);
}

static void
ms_flame_view_hover (MsCanvas *canvas, double x, double y)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);
  guint32 node = ms_flame_scene_pick (ms_flame_view_get_scene (self), x, y);

  if (node != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = node;
}

static void
ms_flame_view_fit_selection (MsCanvas *canvas)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);

  if (self->flame != NULL)
    zoom_to (self, self->current != MS_NONE ? self->current : MS_CALL_ROOT);
}

/* Returns the neighbour of @node in its row, its parent, or its first child; MS_NONE if there is none. */
static guint32
find_relative (MsFlameView *self, guint32 node, guint key)
{
  const MsFlameLayout *layout = self->flame->layout;
  guint32 depth = layout->tree->depth[node] + (key == GDK_KEY_bracketright);

  if (key == GDK_KEY_bracketleft || depth >= layout->n_rows)
    return key == GDK_KEY_bracketleft ? layout->tree->parent[node] : MS_NONE;

  guint32 index =
      ms_flame_layout_seek (layout, depth, 0,
                            layout->left[node]
                                + (key == GDK_KEY_bracketright ? 1e-9 : 0.5) * layout->tree->total[node])
      + (key == GDK_KEY_period) - (key == GDK_KEY_comma);
  guint32 found = index < layout->rows[depth].len ? layout->rows[depth].node[index] : MS_NONE;

  return found != MS_NONE && key == GDK_KEY_bracketright && layout->tree->parent[found] != node ? MS_NONE
                                                                                                : found;
}

static gboolean
ms_flame_view_key (MsCanvas *canvas, guint key, GdkModifierType modifiers)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);

  if (self->flame == NULL || modifiers != 0)
    return FALSE;
  if (key == GDK_KEY_Escape
      && ms_flame_scene_get_rect (ms_flame_view_get_scene (self), MS_CALL_ROOT).width
             > gtk_widget_get_width (GTK_WIDGET (self)) + 1)
    {
      zoom_to (self, MS_CALL_ROOT);
      return TRUE;
    }
  if (key != GDK_KEY_comma && key != GDK_KEY_period && key != GDK_KEY_bracketleft
      && key != GDK_KEY_bracketright)
    return FALSE;

  guint32 node = self->current != MS_NONE ? find_relative (self, self->current, key)
                                          : find_relative (self, MS_CALL_ROOT, GDK_KEY_bracketright);

  if (node != MS_NONE)
    {
      bring_into_view (self, node);
      choose (self, node);
    }
  return TRUE;
}

static char *
ms_flame_view_make_tooltip (MsCanvas *canvas, double x, double y)
{
  MsFlameView *self = MS_FLAME_VIEW (canvas);
  guint32 node = ms_flame_scene_pick (ms_flame_view_get_scene (self), x, y);
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) weights = g_string_new (NULL);

  if (node == MS_NONE)
    return NULL;

  GString *markup = g_string_new (NULL);

  describe (self, node, name, weights);
  ms_tooltip_add_line (markup, name->str);
  ms_tooltip_add_line (markup, weights->str);
  return g_string_free (markup, FALSE);
}

void
ms_flame_view_set_selection (MsFlameView *self, guint32 name)
{
  const MsCallTree *tree = self->flame != NULL && name != MS_NONE ? get_tree (self) : NULL;

  self->name = name;
  g_array_set_size (self->outlined, 0);
  for (guint32 node = 0; tree != NULL && node < tree->n_nodes; node++)
    if (tree->name[node] == name && tree->total[node] > 0)
      *ms_array_push (self->outlined, MsKeyed) = (MsKeyed){ ~ms_real_key (tree->total[node]), node };
  ms_sort_keyed ((MsKeyed *) self->outlined->data, self->outlined->len);
  g_array_set_size (self->outlined, MIN (self->outlined->len, MAX_OUTLINES));
  if (self->current == MS_NONE || self->flame == NULL || get_tree (self)->name[self->current] != name)
    self->current = self->outlined->len > 0 ? g_array_index (self->outlined, MsKeyed, 0).index : MS_NONE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ms_flame_view_reveal (MsFlameView *self)
{
  if (self->current != MS_NONE && gtk_widget_get_width (GTK_WIDGET (self)) > 0)
    bring_into_view (self, self->current);
}

/* Whether node @a comes before @b: wider first, and then by number. */
static gboolean
precedes (const MsCallTree *tree, guint32 a, guint32 b)
{
  return tree->total[a] != tree->total[b] ? tree->total[a] > tree->total[b] : a < b;
}

void
ms_flame_view_step (MsFlameView *self, gboolean backwards)
{
  const MsCallTree *tree = self->flame != NULL && self->scene.lit != NULL ? get_tree (self) : NULL;
  guint32 next = MS_NONE, first = MS_NONE;

  for (guint32 node = 1; tree != NULL && node < tree->n_nodes; node++)
    {
      if (!self->scene.lit[tree->name[node]] || tree->total[node] <= 0)
        continue;
      if (first == MS_NONE || precedes (tree, node, first) != backwards)
        first = node;
      if (self->current != MS_NONE && node != self->current
          && precedes (tree, self->current, node) != backwards
          && (next == MS_NONE || precedes (tree, node, next) != backwards))
        next = node;
    }
  if (first == MS_NONE)
    return;
  bring_into_view (self, next != MS_NONE ? next : first);
  choose (self, next != MS_NONE ? next : first);
}

static void
start_afresh (MsFlameView *self)
{
  self->scene.focus = MS_CALL_ROOT;
  ms_canvas_start_afresh (MS_CANVAS (self));
}

void
ms_flame_view_set_flame (MsFlameView *self, MsFlame *flame, const char *message)
{
  if (flame != NULL && flame->layout->tree->total[MS_CALL_ROOT] <= 0)
    g_clear_pointer (&flame, ms_flame_free);
  ms_work_discard (g_steal_pointer (&self->flame), (GDestroyNotify) ms_flame_free);
  g_free (self->message);
  self->scene.flame = self->flame = flame;
  self->message = g_utf8_make_valid (message, -1);
  self->current = self->hovered = MS_NONE;
  ms_flame_view_set_selection (self, self->name);
  start_afresh (self);
}

void
ms_flame_view_set_root (MsFlameView *self, gboolean at_top, gboolean hidden)
{
  self->scene.root_at_top = at_top;
  self->scene.hides_root = hidden;
  start_afresh (self);
}

void
ms_flame_view_set_lit (MsFlameView *self, const guint8 *names)
{
  self->scene.lit = names;
  ms_canvas_repaint (MS_CANVAS (self));
}

static void
ms_flame_view_finalize (GObject *object)
{
  MsFlameView *self = MS_FLAME_VIEW (object);

  ms_work_discard (g_steal_pointer (&self->flame), (GDestroyNotify) ms_flame_free);
  g_array_unref (self->outlined);
  g_free (self->message);
  G_OBJECT_CLASS (ms_flame_view_parent_class)->finalize (object);
}

static void
ms_flame_view_class_init (MsFlameViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ms_flame_view_finalize;
  canvas_class->frame = ms_flame_view_frame;
  canvas_class->arrange = ms_flame_view_arrange;
  canvas_class->paint = ms_flame_view_paint;
  canvas_class->paint_overlay = ms_flame_view_paint_overlay;
  canvas_class->click = ms_flame_view_click;
  canvas_class->hover = ms_flame_view_hover;
  canvas_class->key = ms_flame_view_key;
  canvas_class->fit_selection = ms_flame_view_fit_selection;
  canvas_class->make_tooltip = ms_flame_view_make_tooltip;
}

static void
ms_flame_view_init (MsFlameView *self)
{
  self->scene = (MsFlameScene){ .root_at_top = TRUE, .row_height = 1 };
  self->name = self->current = self->hovered = MS_NONE;
  self->outlined = ms_array_new (MsKeyed);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Flame graph"),
                                  -1);
}
