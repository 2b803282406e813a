#include "widgets/paint/ms-flame-painter.h"

#include "widgets/paint/ms-strip.h"

#include <math.h>

#define ROW_HEIGHT 1.3 /* ems */
#define LEAST_LABELLED 28
#define LABEL_PADDING 4

/* Of frames too narrow for a bar, one is looked at in this many pixels. */
#define SAMPLE_WIDTH 2

void
ms_flame_scene_arrange (MsFlameScene *self, MsFonts *fonts, double height)
{
  self->row_height = round (ROW_HEIGHT * ms_fonts_get_em (fonts));
  self->height = MAX (
      height, self->flame != NULL ? self->row_height * (self->flame->layout->n_rows - self->hides_root) : 0);
}

static double
get_row_y (const MsFlameScene *self, guint32 depth)
{
  double offset = ((double) depth - self->hides_root) * self->row_height;

  return round ((self->root_at_top ? offset : self->height - offset - self->row_height) - self->viewport.y);
}

/* May be outside the tree. */
static gint64
get_depth (const MsFlameScene *self, double y)
{
  return (gint64) floor ((self->root_at_top ? y + self->viewport.y : self->height - y - self->viewport.y)
                         / self->row_height)
         + self->hides_root;
}

MsRect
ms_flame_scene_get_rect (const MsFlameScene *self, guint32 node)
{
  const MsFlameLayout *layout = self->flame->layout;

  return (MsRect){ (layout->left[node] - self->viewport.x) * self->viewport.scale_x,
                   get_row_y (self, layout->tree->depth[node]),
                   layout->tree->total[node] * self->viewport.scale_x, self->row_height - 1 };
}

guint32
ms_flame_scene_pick (const MsFlameScene *self, double x, double y)
{
  gint64 depth = get_depth (self, y);

  if (self->flame == NULL || x < 0 || depth < self->hides_root || depth >= self->flame->layout->n_rows)
    return MS_NONE;
  return ms_flame_layout_pick (self->flame->layout, (guint32) depth,
                               self->viewport.x + x / self->viewport.scale_x);
}

static gboolean
is_dimmed (const MsFlameScene *scene, guint32 node, guint32 depth)
{
  const MsCallTree *tree = scene->flame->layout->tree;

  return scene->lit != NULL ? node == MS_CALL_ROOT || !scene->lit[tree->name[node]]
                            : depth < tree->depth[scene->focus];
}

static MsColor
get_color (const MsFlameScene *scene, const MsTheme *theme, guint32 node, gboolean dimmed)
{
  MsColor color = ms_flame_get_color (scene->flame, node, FALSE);

  return dimmed ? ms_theme_dim (theme, color) : color;
}

static void
paint_label (const MsFlameScene *scene, MsPen *pen, guint32 node, GString *text)
{
  MsRect rect = ms_flame_scene_get_rect (scene, node);
  gboolean dimmed = is_dimmed (scene, node, scene->flame->layout->tree->depth[node]);
  MsColor color = get_color (scene, pen->theme, node, dimmed);
  double left = MAX (rect.x, 0) + LABEL_PADDING;

  ms_flame_append_name (scene->flame, node, g_string_truncate (text, 0));
  ms_pen_text (pen, ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE), left, rect.y + rect.height / 2, text->str,
               MIN (rect.x + rect.width, pen->width) - left - 2,
               dimmed ? ms_color_mix (pen->theme->text, color, 70) : ms_color_for_text (color));
}

/* Appends to @labelled the nodes that are wide enough for that. */
static void
paint_row (const MsFlameScene *scene, MsPen *pen, MsStrip *strip, guint32 depth, GArray *labelled)
{
  const MsFlameLayout *layout = scene->flame->layout;
  const MsFlameRow *row = &layout->rows[depth];
  double per_weight = scene->viewport.scale_x * pen->scale, origin = scene->viewport.x;

  for (guint32 i = ms_flame_layout_seek (layout, depth, 0, origin);
       i < row->len && (row->left[i] - origin) * per_weight < strip->width;)
    {
      guint32 node = row->node[i], next = i + 1;
      double left = (row->left[i] - origin) * per_weight,
             right = left + layout->tree->total[node] * per_weight;
      gboolean dimmed = is_dimmed (scene, node, depth);
      MsColor color = get_color (scene, pen->theme, node, dimmed);

      if (right - left >= MS_STRIP_MIN_BAR * pen->scale)
        ms_strip_add_bar (strip, left, left, right, color, color);
      else
        {
          double end = left + SAMPLE_WIDTH * pen->scale;

          /* Of those passed, all that is known is how many there are. */
          next = ms_flame_layout_seek (layout, depth, next, origin + end / per_weight);
          ms_strip_add_speck (
              strip, left, next > i + 1 ? (row->left[next - 1] - origin) * per_weight + right - left : right,
              next > i + 1 ? 0.7f : 1, !dimmed, color);
        }
      if (MIN (right, strip->width) - MAX (left, 0) >= LEAST_LABELLED * pen->scale)
        g_array_append_val (labelled, node);
      i = next;
    }
  ms_strip_draw (strip, pen, (MsRect){ 0, get_row_y (scene, depth), pen->width, scene->row_height - 1 });
}

void
ms_flame_paint (const MsFlameScene *scene, MsPen *pen)
{
  g_autoptr (GArray) labelled = ms_array_new (guint32);
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (MsStrip) strip = { 0 };
  gint64 top = get_depth (scene, 0), bottom = get_depth (scene, pen->height);

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  ms_strip_init (&strip, pen, pen->width);
  for (gint64 depth = MAX (MIN (top, bottom), scene->hides_root);
       depth <= MAX (top, bottom) && depth < scene->flame->layout->n_rows; depth++)
    paint_row (scene, pen, &strip, (guint32) depth, labelled);
  for (guint i = 0; i < labelled->len; i++)
    paint_label (scene, pen, g_array_index (labelled, guint32, i), text);
}
