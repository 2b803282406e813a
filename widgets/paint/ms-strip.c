#include "widgets/paint/ms-strip.h"

#include <math.h>

#define OPAQUE 0xff000000u

/* The strength, in 255ths, of a pixel that is hardly covered. */
#define FAINTEST 110

/* After each line of pixels, which are blended four at a time. */
#define PADDING 4

void
ms_strip_init (MsStrip *self, const MsPen *pen, double width)
{
  int count = MAX ((int) ceil (width * pen->scale), 1);

  *self = (MsStrip){ .width = count,
                     .scale = pen->scale,
                     .under = g_new0 (MsColor, 4 * ((gsize) count + PADDING)),
                     .cells = g_new0 (struct MsSpeckCell, count + 2),
                     .first_cell = count,
                     .last_cell = -1 };
  self->columns = self->under + count + PADDING;
  self->ends = self->columns + count + PADDING;
  ms_strip_set_under (self, 0, count, pen->theme->background);
}

void
ms_strip_clear (MsStrip *self)
{
  g_clear_pointer (&self->under, g_free);
  g_clear_pointer (&self->cells, g_free);
}

static inline int
to_column (const MsStrip *self, double x)
{
  return x > 0 ? x < self->width ? (int) (x + 0.5) : self->width : 0;
}

void
ms_strip_set_under (MsStrip *self, double left, double right, MsColor color)
{
  for (int x = to_column (self, left); x < to_column (self, right); x++)
    self->under[x] = self->columns[x] = self->ends[x] = OPAQUE | color;
}

typedef guint32 FourPixels __attribute__ ((vector_size (16), aligned (4), may_alias));
typedef guint16 EightChannels __attribute__ ((vector_size (16)));

/* Lays four colours, each with its strength in 255ths in the top byte, over four pixels. */
static inline FourPixels
lay_over (FourPixels under, FourPixels colors)
{
  FourPixels strength = colors >> 24;
  EightChannels amount = (EightChannels) ((strength + (strength >> 7)) * 0x10001), rest = 256 - amount;
  EightChannels even = ((EightChannels) under & 0xff) * rest + ((EightChannels) colors & 0xff) * amount;
  EightChannels odd = ((EightChannels) under >> 8) * rest + ((EightChannels) colors >> 8) * amount;

  return (FourPixels) (even >> 8 | (odd & 0xff00)) | OPAQUE;
}

static void
settle_specks (MsStrip *self)
{
  const struct MsSpeckCell *cells = self->cells;
  guint32 *laid = self->ends + self->width + PADDING, carried = 0;
  int first = self->first_cell, last = self->last_cell;

  if (last < first)
    return;
  for (int x = first, reach = 0, covered = 0; x <= last; x++)
    {
      guint32 color = MAX (cells[x].heaviest, carried & -(guint32) (x < reach));

      covered += cells[x].change;
      carried = cells[x].last | (carried & -(guint32) (cells[x].last == 0));
      reach = MAX (reach, cells[x].reach);
      laid[x] = ((FAINTEST + ((guint32) CLAMP (covered + 256, 0, 65536) * (255 - FAINTEST) >> 16)) << 24
                 | (color & 0xffffff))
                & -(guint32) (color != 0);
    }
  ms_fill_pixels (laid + last + 1, PADDING, 0);
  for (int x = first; x <= last; x += 4)
    {
      *(FourPixels *) (self->columns + x) =
          lay_over (*(FourPixels *) (self->columns + x), *(FourPixels *) (laid + x));
      *(FourPixels *) (self->ends + x) =
          lay_over (*(FourPixels *) (self->ends + x), *(FourPixels *) (laid + x));
    }
  memset (self->cells + self->first_cell, 0,
          (gsize) (self->last_cell + 2 - self->first_cell) * sizeof *cells);
  self->first_cell = self->width;
  self->last_cell = -1;
  self->is_used = TRUE;
}

void
ms_strip_add_bar (MsStrip *self, double left, double body, double right, MsColor lead_color, MsColor color)
{
  int first = to_column (self, left), split = to_column (self, body),
      last = to_column (self, right - self->scale);

  split = CLAMP (split, first, MAX (first, last));
  ms_fill_pixels (self->columns + first, split - first, OPAQUE | lead_color);
  ms_fill_pixels (self->columns + split, last - split, OPAQUE | color);
  ms_fill_pixels (self->ends + first, split - first, OPAQUE | lead_color);
  ms_fill_pixels (self->ends + split, last - split, OPAQUE | color);
  if (first < last && left >= 0)
    self->ends[first] = OPAQUE | ms_color_mix (self->under[first], self->columns[first], 100);
  if (first < last && right <= self->width)
    self->ends[last - 1] = OPAQUE | ms_color_mix (self->under[last - 1], color, 100);
  self->is_used = TRUE;
}

void
ms_strip_draw (MsStrip *self, MsPen *pen, MsRect rect)
{
  settle_specks (self);
  if (!self->is_used)
    return;
  for (int x = 0; x < self->width && self->is_transparent; x++)
    if (self->columns[x] != self->under[x])
      ms_pen_fill (pen, (MsRect){ rect.x + (double) x / self->scale, rect.y, 1.0 / self->scale, rect.height },
                   self->columns[x]);
  if (!self->is_transparent)
    ms_pen_copy_columns (pen, rect, self->columns, rect.height >= 6 ? self->ends : NULL, self->under,
                         self->width);
  memcpy (self->columns, self->under, (gsize) self->width * sizeof (MsColor));
  memcpy (self->ends, self->under, (gsize) self->width * sizeof (MsColor));
  self->is_used = FALSE;
}
