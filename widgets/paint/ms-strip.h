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

  /* Specks are gathered without a branch, and settled when the row is drawn. */
  struct MsSpeckCell
  {
    gint32 change;    /* in coverage from the pixel before, in 65536ths */
    guint32 heaviest; /* a weight above a colour, of the specks that begin here; 0 for none */
    guint32 last;     /* the same of the last of them, which alone may reach further */
    gint32 reach;     /* the pixel after its last */
  } * cells;
  int first_cell, last_cell;
} MsStrip;

/* @width is in logical pixels. The background is the theme's. */
void ms_strip_init (MsStrip *self, const MsPen *pen, double width);
void ms_strip_clear (MsStrip *self);

/* Colours part of the background. */
void ms_strip_set_under (MsStrip *self, double left, double right, MsColor color);

/* A bar with rounded corners and a gap after it, in @lead_color up to @body. */
void
ms_strip_add_bar (MsStrip *self, double left, double body, double right, MsColor lead_color, MsColor color);

/* Something too narrow for a bar, which covers @busy of its width. A pixel takes the colour that covers most
 * of it, an @urgent one before any other, and is paler the less of it is covered; but nothing is so pale as
 * to vanish. */
static inline void
ms_strip_add_speck (MsStrip *self, double left, double right, float busy, gboolean urgent, MsColor color)
{
  if (G_UNLIKELY (right < 0 || left >= self->width))
    return;

  float from = (float) MAX (left, 0), until = (float) MIN (right, self->width - 0.01);
  int first = (int) from, last = (int) until;
  gint32 whole = (gint32) (65536 * busy), head = (gint32) (65536 * busy * ((float) (first + 1) - from)),
         tail = (gint32) (65536 * busy * (until - (float) last));
  struct MsSpeckCell *cell = &self->cells[first];
  guint32 marked = (urgent ? 129u : 1u) << 24 | color;
  guint32 weighed = marked + ((guint32) MAX (first == last ? head + tail - whole : head, 0) >> 10 << 24);

  cell[0].change += head;
  cell[1].change += whole - head;
  self->cells[last].change -= whole - tail;
  self->cells[last + 1].change -= tail;
  cell->heaviest = MAX (cell->heaviest, weighed);
  cell->last = marked;
  cell->reach = last + 1;
  self->first_cell = MIN (self->first_cell, first);
  self->last_cell = last;
}

/* Draws the row in @rect, and empties it. */
void ms_strip_draw (MsStrip *self, MsPen *pen, MsRect rect);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsStrip, ms_strip_clear)
