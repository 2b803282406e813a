/* One row of bars, worked out as one line of pixels and then copied down. Timelines and flame graphs share
 * it. Positions are device pixels from the left, and bars must arrive from left to right. */

#pragma once

#include "widgets/paint/ms-pen.h"

/* A bar narrower than this many logical pixels has no gap after it, and shares pixels with its neighbours. */
#define MS_STRIP_MIN_BAR 3

typedef struct
{
  int width, scale;
  MsColor *under; /* the background; set it with ms_strip_set_under() */

  gboolean is_transparent; /* draw only the bars, and leave what lies between them */

  /*< private >*/
  MsColor *columns, *ends;
  gboolean is_used;
  int pixel; /* that specks are gathering in, or -1 */
  float covered, heaviest;
  MsColor color;
} MsStrip;

/* @width is in logical pixels. The background is the theme's. */
void ms_strip_init (MsStrip *self, const MsPen *pen, double width);
void ms_strip_clear (MsStrip *self);

/* Colours part of the background. */
void ms_strip_set_under (MsStrip *self, double left, double right, MsColor color);

/* A bar with rounded corners and a gap after it, in @lead_color up to @body. */
void
ms_strip_add_bar (MsStrip *self, double left, double body, double right, MsColor lead_color, MsColor color);

void ms_strip_settle_pixel (MsStrip *self);

/* Something too narrow for a bar, which covers @busy of its width. Each pixel takes the colour that covers
 * most of it, by @priority times as much, and is paler the less of it is covered; but nothing is so pale as
 * to vanish. */
static inline void
ms_strip_add_speck (MsStrip *self, double left, double right, float busy, float priority, MsColor color)
{
  float from = (float) MAX (left, 0), until = (float) MIN (right, self->width);

  for (int pixel = (int) from; pixel < self->width && right >= 0; from = (float) ++pixel)
    {
      float covered = busy * (MIN (until, (float) (pixel + 1)) - from), weight = (covered + 1e-3f) * priority;

      if (pixel != self->pixel)
        {
          ms_strip_settle_pixel (self);
          self->pixel = pixel;
        }
      self->covered += covered;
      self->color = weight > self->heaviest ? color : self->color;
      self->heaviest = MAX (weight, self->heaviest);
      if (until <= (float) (pixel + 1))
        break;
    }
}

/* Draws the row in @rect, and empties it. */
void ms_strip_draw (MsStrip *self, MsPen *pen, MsRect rect);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsStrip, ms_strip_clear)
