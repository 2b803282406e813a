#include "widgets/paint/ms-tensor-painter.h"

#include "model/core/ms-text.h"

#include <math.h>

#define TEXT_SIZE 0.9
#define PADDING 6
#define RAMP_WIDTH 120
#define LEAST_MARK 6 /* pixels across a NaN or an infinity */

#define COLOR_NAN 0xe619c8u
#define COLOR_INFINITE 0x1fb84du
#define COLOR_RIM 0x000000u
#define COLOR_NEGATIVE 0x2166acu
#define COLOR_ZERO 0xf4f4f4u
#define COLOR_POSITIVE 0xb2182bu

/* The most characters that a cell can need. */
static int
count_characters (const MsTensorScene *self)
{
  int size = (int) ms_dtype_get_size (self->tensor.dtype);

  if (self->tensor.is_difference)
    return self->notation == MS_NOTATION_SHORT ? 12 : 21;
  if (self->notation == MS_NOTATION_HEX)
    return 2 + 2 * size;
  if (ms_dtype_can_be_nan (self->tensor.dtype))
    return self->notation == MS_NOTATION_FULL ? 15 : 8 + MAX (size, 2);
  return MAX (size * 5 / 2 + 1, 5 + 3 * ((int) ms_dtype_get_packing (self->tensor.dtype) - 1));
}

void
ms_tensor_scene_arrange (MsTensorScene *self, MsFonts *fonts)
{
  double em = ms_fonts_get_em (fonts),
         digit = ms_font_measure (ms_fonts_get (fonts, TEXT_SIZE * em, FALSE), "0", 10 * em),
         title = ceil (log10 ((double) ms_tensor_get_columns (&self->tensor) + 1));

  self->cell_height = ceil (1.6 * em);
  self->cell_width = ceil (digit * MAX (count_characters (self), title)) + 2 * PADDING;
  self->gutter = ceil (digit * ceil (log10 ((double) ms_tensor_get_rows (&self->tensor) + 1))) + 3 * PADDING;
}

static guint64
clamp_index (double index, guint64 count)
{
  return MIN ((guint64) CLAMP (index, 0, (double) count), count - 1);
}

MsCell
ms_tensor_scene_pick (const MsTensorScene *self, double x, double y)
{
  return (MsCell){ clamp_index ((y + self->viewport.y) / self->cell_height - 1,
                                ms_tensor_get_rows (&self->tensor)),
                   clamp_index ((x - self->gutter + self->viewport.x) / self->cell_width,
                                ms_tensor_get_columns (&self->tensor)) };
}

static MsRect
get_rect (const MsTensorScene *self, MsCell cell)
{
  return (MsRect){ self->gutter + (double) cell.column * self->cell_width - self->viewport.x,
                   (double) (cell.row + 1) * self->cell_height - self->viewport.y, self->cell_width,
                   self->cell_height };
}

static void
paint_text (MsPen *pen, MsRect rect, const char *text, MsColor color)
{
  MsFont *font = ms_pen_get_font (pen, TEXT_SIZE, FALSE);
  double width = MIN (ms_font_measure (font, text, rect.width), rect.width - PADDING);

  ms_pen_text (pen, font, rect.x + rect.width - PADDING - width, rect.y + rect.height / 2, text,
               rect.width - PADDING, color);
}

typedef struct
{
  const MsTensorScene *scene;
  MsPen *pen;
  GString *text;
  MsCell next;
} Painting;

static gboolean
paint_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  Painting *self = data;

  for (gsize i = 0; i < piece->count; i++, self->next.column++)
    {
      MsRect rect = get_rect (self->scene, self->next);
      double value = piece->values[i * ms_dtype_get_packing (tensor->dtype)];

      if (!isfinite (value))
        ms_pen_tint (self->pen, rect, isnan (value) ? COLOR_NAN : COLOR_INFINITE, 0.35);
      ms_tensor_append_element (tensor, piece, i, self->scene->notation, g_string_truncate (self->text, 0));
      paint_text (self->pen, rect, self->text->str,
                  tensor->is_difference && value == 0 ? self->pen->theme->dim_text : self->pen->theme->text);
    }
  return TRUE;
}

static void
paint_title (MsPen *pen, MsRect rect, guint64 number, GString *text)
{
  ms_append_uint (g_string_truncate (text, 0), number);
  paint_text (pen, rect, text->str, pen->theme->dim_text);
}

static void
paint_selection (const MsTensorScene *self, MsPen *pen)
{
  MsRect a = get_rect (self, self->anchor), b = get_rect (self, self->cursor);

  ms_pen_tint (
      pen,
      (MsRect){ MIN (a.x, b.x), MIN (a.y, b.y), fabs (a.x - b.x) + a.width, fabs (a.y - b.y) + a.height },
      pen->theme->accent, 0.3);
}

void
ms_tensor_paint (const MsTensorScene *self, MsPen *pen)
{
  MsCell first = ms_tensor_scene_pick (self, self->gutter, self->cell_height),
         last = ms_tensor_scene_pick (self, pen->width, pen->height);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) failure = NULL;

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->band);
  ms_pen_clip (pen, (MsRect){ self->gutter, 0, pen->width, self->cell_height });
  for (guint64 column = first.column; column <= last.column; column++)
    paint_title (pen,
                 (MsRect){ get_rect (self, (MsCell){ 0, column }).x, 0, self->cell_width, self->cell_height },
                 column, text);
  ms_pen_clip (pen, (MsRect){ 0, self->cell_height, self->gutter, pen->height });
  for (guint64 row = first.row; row <= last.row; row++)
    paint_title (pen, (MsRect){ 0, get_rect (self, (MsCell){ row, 0 }).y, self->gutter, self->cell_height },
                 row, text);

  ms_pen_clip (pen, (MsRect){ self->gutter, self->cell_height, pen->width, pen->height });
  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  paint_selection (self, pen);
  for (guint64 row = first.row; row <= last.row && failure == NULL; row++)
    {
      Painting painting = { self, pen, text, { row, first.column } };
      guint64 from = ms_tensor_scene_get_element (self, painting.next);

      ms_tensor_visit (&self->tensor, from, from + last.column - first.column + 1, paint_piece, &painting,
                       NULL, &failure);
      for (; painting.next.column <= last.column && failure == NULL; painting.next.column++)
        ms_pen_hatch (pen, ms_rect_grow (get_rect (self, painting.next), -2), pen->theme->dim_text, 0.4);
    }
  ms_pen_unclip (pen);
  if (failure != NULL)
    {
      g_autofree char *message = g_utf8_make_valid (failure->message, -1);

      ms_pen_message (pen, message);
    }
}

static MsColor
get_heat_color (const MsHeatMap *map, double value)
{
  if (map->least < 0 && map->greatest > 0)
    return ms_color_mix (COLOR_ZERO, value < 0 ? COLOR_NEGATIVE : COLOR_POSITIVE,
                         (guint) (256 * MIN (fabs (value) / MAX (-map->least, map->greatest), 1)));
  return ms_color_for_heat (map->greatest > map->least ? (value - map->least) / (map->greatest - map->least)
                                                       : 0);
}

/* Returns where the next thing goes. */
static double
paint_words (MsPen *pen, double x, const char *text)
{
  return x + PADDING
         + ms_pen_text (pen, ms_pen_get_font (pen, MS_SMALL_TEXT, FALSE), x, MS_HEAT_LEGEND_HEIGHT / 2.0,
                        text, pen->width, pen->theme->text);
}

static double
paint_swatch (MsPen *pen, double x, double width, MsColor color)
{
  ms_pen_fill (pen, (MsRect){ x, MS_HEAT_LEGEND_HEIGHT / 2.0 - PADDING, width, 2 * PADDING }, color);
  return x + width;
}

/* Returns its right end. */
static double
paint_legend (const MsHeatMap *map, MsPen *pen)
{
  g_autoptr (GString) text = g_string_new (NULL);
  double x = PADDING;

  x = paint_words (pen, paint_swatch (pen, x, 2 * PADDING, COLOR_NAN) + PADDING, _ ("NaN")) + PADDING;
  x = paint_words (pen, paint_swatch (pen, x, 2 * PADDING, COLOR_INFINITE) + PADDING, _ ("Infinite"))
      + 2 * PADDING;
  if (map->least > map->greatest)
    return x;
  ms_append_digits (text, map->least, 4);
  x = paint_words (pen, x, text->str);
  for (int i = 0; i < RAMP_WIDTH; i++)
    x = paint_swatch (pen, x, 1,
                      get_heat_color (map, map->least + (map->greatest - map->least) * i / RAMP_WIDTH));
  ms_append_digits (g_string_truncate (text, 0), map->greatest, 4);
  return paint_words (pen, x + PADDING, text->str);
}

/* Returns where the plane's first element is drawn. */
static MsRect
place_first (const MsHeatScene *scene)
{
  MsViewport at = scene->viewport;

  return (MsRect){ -at.x * at.scale_x, MS_HEAT_LEGEND_HEIGHT - at.y * at.scale_y,
                   scene->width * at.scale_x / (double) scene->whole->region.n_columns,
                   MAX (scene->height - MS_HEAT_LEGEND_HEIGHT, 1) * at.scale_y
                       / (double) scene->whole->region.n_rows };
}

static MsRect
place_region (MsRect first, MsRegion region)
{
  return (MsRect){ first.x + (double) region.column * first.width,
                   first.y + (double) region.row * first.height, (double) region.n_columns * first.width,
                   (double) region.n_rows * first.height };
}

static MsCell
pick_element (const MsHeatScene *scene, double x, double y)
{
  MsRect first = place_first (scene);

  return (MsCell){ clamp_index ((y - first.y) / first.height, scene->whole->region.n_rows),
                   clamp_index ((x - first.x) / first.width, scene->whole->region.n_columns) };
}

MsRegion
ms_heat_map_get_visible (const MsHeatScene *scene)
{
  MsCell first = pick_element (scene, 0, MS_HEAT_LEGEND_HEIGHT),
         last = pick_element (scene, scene->width, MAX (scene->height, MS_HEAT_LEGEND_HEIGHT));

  return (MsRegion){ first.row, first.column, last.row - first.row + 1, last.column - first.column + 1 };
}

static void
paint_cells (const MsHeatScene *scene, const MsHeatMap *map, MsPen *pen)
{
  MsRect first = place_first (scene), all = place_region (first, map->region);
  double width = (double) map->block_columns * first.width, height = (double) map->block_rows * first.height,
         top = MAX (all.y, MS_HEAT_LEGEND_HEIGHT);
  MsRect shown = { all.x, top, all.width, MAX (all.y + all.height - top, 0) };

  ms_pen_clip (pen, shown);
  ms_pen_fill (pen, shown, pen->theme->background);

  /* What was captured comes first in the tensor. */
  if (map->cells[map->n_rows * map->n_columns - 1].element == G_MAXUINT64)
    ms_pen_hatch (pen, shown, pen->theme->dim_text, 0.4);

  /* What is not finite comes last, is never too small to see, and has a rim that sets it off from any colour.
   */
  for (int layer = 0; layer < 3; layer++)
    for (guint i = 0; i < map->n_rows * map->n_columns; i++)
      {
        const MsHeatCell *cell = &map->cells[i];

        if (cell->element == G_MAXUINT64 || (isfinite (cell->value) ? layer > 0 : layer == 0))
          continue;

        guint row = i / map->n_columns;
        MsRect rect = { all.x + i % map->n_columns * width, all.y + row * height, width, height },
               mark = ms_rect_grow (rect, MAX (LEAST_MARK - MIN (width, height), 0) / 2);

        if (layer == 0)
          ms_pen_fill (pen, rect, get_heat_color (scene->whole, cell->value));
        else if (layer == 1)
          ms_pen_fill (pen, ms_rect_grow (mark, 2), COLOR_RIM);
        else
          ms_pen_fill (pen, mark, isnan (cell->value) ? COLOR_NAN : COLOR_INFINITE);
      }
  ms_pen_unclip (pen);
}

static void
paint_position (const MsHeatScene *scene, double x, MsPen *pen)
{
  MsRegion in = ms_heat_map_get_visible (scene);
  g_autofree char *text =
      g_strdup_printf (_ ("Rows %llu to %llu, columns %llu to %llu"), (unsigned long long) in.row,
                       (unsigned long long) (in.row + in.n_rows - 1), (unsigned long long) in.column,
                       (unsigned long long) (in.column + in.n_columns - 1));

  paint_words (pen, x + 2 * PADDING, text);
}

void
ms_heat_map_paint (const MsHeatScene *scene, MsPen *pen)
{
  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  paint_position (scene, paint_legend (scene->whole, pen), pen);
  paint_cells (scene, scene->whole, pen);
  if (scene->detail != NULL)
    paint_cells (scene, scene->detail, pen);
}

/* Returns NULL if @map, which may be NULL, does not cover that element. */
static const MsHeatCell *
find_cell (const MsHeatMap *map, MsCell at)
{
  if (map == NULL || at.row - map->region.row >= map->region.n_rows
      || at.column - map->region.column >= map->region.n_columns)
    return NULL;
  return &map->cells[(at.row - map->region.row) / map->block_rows * map->n_columns
                     + (at.column - map->region.column) / map->block_columns];
}

const MsHeatCell *
ms_heat_map_pick (const MsHeatScene *scene, double x, double y)
{
  const MsHeatCell *cell = find_cell (scene->detail, pick_element (scene, x, y));

  cell = cell != NULL ? cell : find_cell (scene->whole, pick_element (scene, x, y));
  return y >= MS_HEAT_LEGEND_HEIGHT && cell->element != G_MAXUINT64 ? cell : NULL;
}
