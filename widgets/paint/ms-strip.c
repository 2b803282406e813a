#include "widgets/paint/ms-strip.h"

#include <math.h>

#define OPAQUE 0xff000000u

/* The strength, in 256ths, of a pixel that is hardly covered. */
#define FAINTEST 110

void
ms_strip_init (MsStrip *self, const MsPen *pen, double width)
{
  int count = MAX ((int) ceil (width * pen->scale), 1);

  *self = (MsStrip){
    .width = count, .scale = pen->scale, .under = g_new (MsColor, 3 * (gsize) count), .pixel = -1
  };
  self->columns = self->under + count;
  self->ends = self->columns + count;
  ms_strip_set_under (self, 0, count, pen->theme->background);
}

void
ms_strip_clear (MsStrip *self)
{
  g_clear_pointer (&self->under, g_free);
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

void
ms_strip_settle_pixel (MsStrip *self)
{
  if (self->pixel >= 0)
    {
      guint amount = FAINTEST + (guint) (MIN (self->covered, 1) * (256 - FAINTEST));

      self->columns[self->pixel] = self->ends[self->pixel] =
          OPAQUE | ms_color_mix (self->under[self->pixel], self->color, amount);
      self->is_used = TRUE;
    }
  self->pixel = -1;
  self->covered = self->heaviest = 0;
}

void
ms_strip_add_bar (MsStrip *self, double left, double body, double right, MsColor lead_color, MsColor color)
{
  int first = to_column (self, left), split = to_column (self, body),
      last = to_column (self, right - self->scale);

  ms_strip_settle_pixel (self);
  for (int x = first; x < last; x++)
    self->columns[x] = self->ends[x] = OPAQUE | (x < split ? lead_color : color);
  if (first < last && left >= 0)
    self->ends[first] = OPAQUE | ms_color_mix (self->under[first], self->columns[first], 100);
  if (first < last && right <= self->width)
    self->ends[last - 1] = OPAQUE | ms_color_mix (self->under[last - 1], color, 100);
  self->is_used = TRUE;
}

void
ms_strip_draw (MsStrip *self, MsPen *pen, MsRect rect)
{
  ms_strip_settle_pixel (self);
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
