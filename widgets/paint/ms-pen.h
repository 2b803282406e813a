/* What every painter draws with. On an image it writes pixels itself, since cairo takes 28 ms over a hundred
 * thousand small fills; on any other surface it calls cairo. Coordinates are logical pixels and may be far
 * outside the picture: they are clipped as doubles, because cairo's overflow at about eight million. */

#pragma once

#include "model/core/ms-palette.h"
#include "widgets/paint/ms-font.h"

typedef struct
{
  MsColor background, band, grid, text, dim_text, accent, chart;
  gboolean dark;
} MsTheme;

const MsTheme *ms_theme_get (gboolean dark);

/* The colour of what is not highlighted. */
static inline MsColor
ms_theme_dim (const MsTheme *self, MsColor color)
{
  return ms_color_mix (color, self->background, self->dark ? 160 : 148);
}

typedef struct
{
  double x, y;
} MsPixel;

typedef struct
{
  double x, y, width, height;
} MsRect;

static inline gboolean
ms_rect_contains (MsRect rect, double x, double y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static inline MsRect
ms_rect_grow (MsRect rect, double by)
{
  return (MsRect){ rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by };
}

/* Where a picture is in its window: the content at the origin of the panned area, and pixels to one unit of
 * it. */
typedef struct
{
  double x, y, scale_x, scale_y;
} MsViewport;

typedef struct
{
  cairo_t *cr;
  const MsTheme *theme;
  MsFonts *fonts;
  double width, height;
  int scale; /* device pixels to a logical one */

  gboolean is_exact; /* the picture is to be kept, so take the time to leave nothing out */

  /*< private >*/
  guint32 *pixels; /* NULL unless the target is an image */
  gsize stride;    /* in pixels */
  gsize n_runs;    /* of columns of one colour, in a drawing so far */
  struct
  {
    int left, top, right, bottom;
  } clip; /* in device pixels */
} MsPen;

static inline void
ms_fill_pixels (guint32 *pixels, int count, guint32 pixel)
{
  typedef guint32 Four __attribute__ ((vector_size (16), aligned (4), may_alias));
  int i = 0;

  for (; i + 4 <= count; i += 4)
    *(Four *) (pixels + i) = (Four){ pixel, pixel, pixel, pixel };
  for (; i < count; i++)
    pixels[i] = pixel;
}

/* An image must be opaque, with no transform but a device scale of @scale. */
void ms_pen_begin (MsPen *self,
                   cairo_t *cr,
                   const MsTheme *theme,
                   MsFonts *fonts,
                   double width,
                   double height,
                   int scale);
void ms_pen_end (MsPen *self);

/* Replaces the clip, which cairo obeys too. */
void ms_pen_clip (MsPen *self, MsRect rect);
void ms_pen_unclip (MsPen *self);

/* Sets cairo's source. */
void ms_pen_set_color (MsPen *self, MsColor color, double alpha);

/* Edges are rounded to whole device pixels. */
void ms_pen_fill (MsPen *self, MsRect rect, MsColor color);
void ms_pen_tint (MsPen *self, MsRect rect, MsColor color, double alpha);
void ms_pen_fill_rounded (MsPen *self, MsRect rect, double radius, MsColor color);
void ms_pen_fill_ellipse (MsPen *self, MsRect rect, MsColor color);
void ms_pen_outline (MsPen *self, MsRect rect, double radius, double line_width, MsColor color);

/* Draws @count columns, each one device pixel wide, from the top left of @rect. @ends, if not NULL, is used
 * for the first and last line. Columns that equal @under may be skipped. In a drawing they are shapes, until
 * there have been too many; from then on, those that change often are an image. */
void ms_pen_copy_columns (MsPen *self,
                          MsRect rect,
                          const MsColor *columns,
                          const MsColor *ends,
                          const MsColor *under,
                          int count);

/* A smooth line one logical pixel wide. */
void ms_pen_line (MsPen *self, double x0, double y0, double x1, double y1, MsColor color, double alpha);

/* The same through @count points. In a drawing it is one shape. */
void ms_pen_polyline (MsPen *self, const MsPixel *points, guint count, MsColor color, double alpha);

/* Diagonal lines across @rect. */
void ms_pen_hatch (MsPen *self, MsRect rect, MsColor color, double alpha);

/* The corners must be near the picture. */
void ms_pen_fill_convex (MsPen *self, const double *xs, const double *ys, guint count, MsColor color);

/* A filled triangle with its tip at @x, @y that points along @dx, @dy. */
void ms_pen_arrowhead (MsPen *self, double x, double y, double dx, double dy, double size, MsColor color);

/* @size is in ems. */
static inline MsFont *
ms_pen_get_font (MsPen *self, double size, gboolean bold)
{
  return ms_fonts_get (self->fonts, size * ms_fonts_get_em (self->fonts), bold);
}

#define MS_SMALL_TEXT 0.8

/* Draws valid UTF-8 with its middle line at @y, cut with an ellipsis to @max_width. Returns the width drawn.
 */
double ms_pen_text (MsPen *self,
                    MsFont *font,
                    double x,
                    double y,
                    const char *text,
                    double max_width,
                    MsColor color);

/* Says, near the top of the picture, why it is empty. @text may be NULL. */
void ms_pen_message (MsPen *self, const char *text);
