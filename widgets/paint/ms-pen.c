#include "widgets/paint/ms-pen.h"

#include <math.h>

#define OPAQUE 0xff000000u
#define ELLIPSIS "…"

/* Until a drawing is finished cairo keeps nearly a kilobyte for each shape, and viewers crawl over more. */
#define MAX_RUNS_AS_SHAPES 50000
#define RUNS_WORTH_AN_IMAGE 16

const MsTheme *
ms_theme_get (gboolean dark)
{
  static const MsTheme themes[] = {
    { .background = 0xffffff,
      .band = 0xf3f3f5,
      .grid = 0xe8e8eb,
      .text = 0x2a2a2e,
      .dim_text = 0x6f6f76,
      .accent = 0x1c71d8,
      .chart = 0x9db6d8 },
    { .background = 0x1e1e1e,
      .band = 0x2a2a2c,
      .grid = 0x323235,
      .text = 0xededf0,
      .dim_text = 0xa0a0a6,
      .accent = 0x78aeed,
      .chart = 0x52709a,
      .dark = TRUE },
  };

  return &themes[dark != FALSE];
}

void
ms_pen_begin (MsPen *self,
              cairo_t *cr,
              const MsTheme *theme,
              MsFonts *fonts,
              double width,
              double height,
              int scale)
{
  cairo_surface_t *target = cairo_get_target (cr);

  *self =
      (MsPen){ .cr = cr, .theme = theme, .fonts = fonts, .width = width, .height = height, .scale = scale };
  if (cairo_surface_get_type (target) == CAIRO_SURFACE_TYPE_IMAGE)
    {
      cairo_surface_flush (target);
      self->pixels = (guint32 *) cairo_image_surface_get_data (target);
      self->stride = (gsize) cairo_image_surface_get_stride (target) / sizeof (guint32);
      self->width = MIN (width, (double) cairo_image_surface_get_width (target) / scale);
      self->height = MIN (height, (double) cairo_image_surface_get_height (target) / scale);
    }
  cairo_save (cr);
  ms_pen_unclip (self);
}

void
ms_pen_end (MsPen *self)
{
  cairo_restore (self->cr);
  if (self->pixels != NULL)
    cairo_surface_mark_dirty (cairo_get_target (self->cr));
}

static inline int
to_device (const MsPen *self, double value, int low, int high)
{
  double scaled = value * self->scale + 0.5;

  return scaled > low ? scaled < high ? (int) scaled : high : low;
}

void
ms_pen_clip (MsPen *self, MsRect rect)
{
  int width = (int) (self->width * self->scale), height = (int) (self->height * self->scale);

  self->clip.left = to_device (self, rect.x, 0, width);
  self->clip.top = to_device (self, rect.y, 0, height);
  self->clip.right = to_device (self, rect.x + rect.width, self->clip.left, width);
  self->clip.bottom = to_device (self, rect.y + rect.height, self->clip.top, height);
  cairo_restore (self->cr);
  cairo_save (self->cr);
  cairo_rectangle (self->cr, (double) self->clip.left / self->scale, (double) self->clip.top / self->scale,
                   (double) (self->clip.right - self->clip.left) / self->scale,
                   (double) (self->clip.bottom - self->clip.top) / self->scale);
  cairo_clip (self->cr);
}

void
ms_pen_unclip (MsPen *self)
{
  ms_pen_clip (self, (MsRect){ 0, 0, self->width, self->height });
}

void
ms_pen_set_color (MsPen *self, MsColor color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, alpha);
}

static inline void
blend (guint32 *pixel, MsColor color, guint amount)
{
  *pixel = OPAQUE | ms_color_mix (*pixel, color, amount);
}

/* Takes device pixels that lie within the clip. */
static void
fill_device (MsPen *self, int left, int top, int right, int bottom, MsColor color, double alpha)
{
  if (right <= left || bottom <= top)
    return;
  if (self->pixels == NULL)
    {
      ms_pen_set_color (self, color, alpha);
      cairo_rectangle (self->cr, (double) left / self->scale, (double) top / self->scale,
                       (double) (right - left) / self->scale, (double) (bottom - top) / self->scale);
      cairo_fill (self->cr);
      return;
    }
  for (guint32 *line = self->pixels + top * self->stride; top < bottom; top++, line += self->stride)
    {
      if (alpha >= 1)
        ms_fill_pixels (line + left, right - left, OPAQUE | color);
      else
        for (int x = left; x < right; x++)
          blend (&line[x], color, (guint) (alpha * 256));
    }
}

void
ms_pen_tint (MsPen *self, MsRect rect, MsColor color, double alpha)
{
  fill_device (self, to_device (self, rect.x, self->clip.left, self->clip.right),
               to_device (self, rect.y, self->clip.top, self->clip.bottom),
               to_device (self, rect.x + rect.width, self->clip.left, self->clip.right),
               to_device (self, rect.y + rect.height, self->clip.top, self->clip.bottom), color, alpha);
}

void
ms_pen_fill (MsPen *self, MsRect rect, MsColor color)
{
  ms_pen_tint (self, rect, color, 1);
}

/* Brings the sides of @rect to within @margin of the picture, and onto device pixels. */
static MsRect
tame (const MsPen *self, MsRect rect, double margin)
{
  double left = round (CLAMP (rect.x, -margin, self->width + margin) * self->scale),
         right = round (CLAMP (rect.x + rect.width, -margin, self->width + margin) * self->scale);
  double top = round (CLAMP (rect.y, -margin, self->height + margin) * self->scale),
         bottom = round (CLAMP (rect.y + rect.height, -margin, self->height + margin) * self->scale);

  return (MsRect){ left / self->scale, top / self->scale, (right - left) / self->scale,
                   (bottom - top) / self->scale };
}

static void
trace_rounded (cairo_t *cr, MsRect rect, double radius)
{
  radius = MAX (0, MIN (radius, MIN (rect.width, rect.height) / 2));
  cairo_new_sub_path (cr);
  cairo_arc (cr, rect.x + rect.width - radius, rect.y + radius, radius, -G_PI_2, 0);
  cairo_arc (cr, rect.x + rect.width - radius, rect.y + rect.height - radius, radius, 0, G_PI_2);
  cairo_arc (cr, rect.x + radius, rect.y + rect.height - radius, radius, G_PI_2, G_PI);
  cairo_arc (cr, rect.x + radius, rect.y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

/* Fills one line of device pixels between two edges that may fall inside a pixel. */
static void
fill_between (MsPen *self, int y, double left, double right, MsColor color)
{
  left = MAX (left, self->clip.left);
  right = MIN (right, self->clip.right);
  if (right <= left)
    return;

  guint32 *line = self->pixels + y * self->stride;
  int first = (int) left, last = (int) right;

  blend (&line[first], color, (guint) (256 * (MIN (right, first + 1) - left)));
  ms_fill_pixels (line + first + 1, last - first - 1, OPAQUE | color);
  if (last > first && right > last)
    blend (&line[last], color, (guint) (256 * (right - last)));
}

void
ms_pen_fill_rounded (MsPen *self, MsRect rect, double radius, MsColor color)
{
  radius = MIN (radius, MIN (rect.width, rect.height) / 2);
  rect = tame (self, rect, radius + 1);
  if (self->pixels == NULL)
    {
      ms_pen_set_color (self, color, 1);
      trace_rounded (self->cr, rect, radius);
      cairo_fill (self->cr);
      return;
    }

  double top = rect.y * self->scale, bottom = (rect.y + rect.height) * self->scale, r = radius * self->scale;

  for (int y = MAX ((int) top, self->clip.top); y < MIN ((int) bottom, self->clip.bottom); y++)
    {
      double rise = r - MIN (y + 0.5 - top, bottom - y - 0.5),
             inset = rise > 0 ? r - sqrt (r * r - rise * rise) : 0;

      fill_between (self, y, rect.x * self->scale + inset, (rect.x + rect.width) * self->scale - inset,
                    color);
    }
}

void
ms_pen_fill_ellipse (MsPen *self, MsRect rect, MsColor color)
{
  double x = rect.x + rect.width / 2, y = rect.y + rect.height / 2;

  if (rect.width <= 0 || rect.height <= 0)
    return;
  if (self->pixels == NULL)
    {
      cairo_save (self->cr);
      cairo_translate (self->cr, x, y);
      cairo_scale (self->cr, rect.width / 2, rect.height / 2);
      cairo_arc (self->cr, 0, 0, 1, 0, 2 * G_PI);
      cairo_restore (self->cr);
      ms_pen_set_color (self, color, 1);
      cairo_fill (self->cr);
      return;
    }
  for (int line = to_device (self, rect.y, self->clip.top, self->clip.bottom),
           end = to_device (self, rect.y + rect.height, self->clip.top, self->clip.bottom);
       line < end; line++)
    {
      double rise = ((line + 0.5) / self->scale - y) / (rect.height / 2),
             half = rect.width / 2 * sqrt (MAX (1 - rise * rise, 0));

      fill_between (self, line, (x - half) * self->scale, (x + half) * self->scale, color);
    }
}

void
ms_pen_outline (MsPen *self, MsRect rect, double radius, double line_width, MsColor color)
{
  ms_pen_set_color (self, color, 1);
  cairo_set_line_width (self->cr, line_width);
  trace_rounded (self->cr, ms_rect_grow (tame (self, rect, radius + 2 * line_width), -line_width / 2),
                 radius);
  cairo_stroke (self->cr);
}

static gboolean
prefers_image (MsPen *self, const MsColor *columns, int count)
{
  gsize n_runs = 1;

  for (int i = 1; i < count; i++)
    n_runs += columns[i] != columns[i - 1];
  self->n_runs += n_runs;
  return self->n_runs > MAX_RUNS_AS_SHAPES && n_runs > RUNS_WORTH_AN_IMAGE;
}

/* Takes device pixels that lie within the clip. */
static void
stretch_columns (MsPen *self, int left, int top, int right, int bottom, const MsColor *columns)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, right - left, 1);

  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    memcpy (cairo_image_surface_get_data (image), columns, (gsize) (right - left) * sizeof *columns);
  cairo_surface_mark_dirty (image);
  cairo_save (self->cr);
  cairo_translate (self->cr, (double) left / self->scale, (double) top / self->scale);
  cairo_scale (self->cr, 1.0 / self->scale, (double) (bottom - top) / self->scale);
  cairo_set_source_surface (self->cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (self->cr), CAIRO_FILTER_NEAREST);
  cairo_paint (self->cr);
  cairo_restore (self->cr);
  cairo_surface_destroy (image);
}

void
ms_pen_copy_columns (MsPen *self,
                     MsRect rect,
                     const MsColor *columns,
                     const MsColor *ends,
                     const MsColor *under,
                     int count)
{
  int origin = (int) lround (rect.x * self->scale), left = MAX (origin, self->clip.left),
      right = MIN (origin + count, self->clip.right);
  int first = to_device (self, rect.y, self->clip.top - 1, self->clip.bottom),
      last = to_device (self, rect.y + rect.height, self->clip.top, self->clip.bottom + 1);
  int top = MAX (first, self->clip.top), bottom = MIN (last, self->clip.bottom);

  if (left >= right || top >= bottom)
    return;
  if (self->pixels == NULL && prefers_image (self, columns + (left - origin), right - left))
    {
      stretch_columns (self, left, top, right, bottom, columns + (left - origin));
      return;
    }
  for (int y = top; y < bottom && self->pixels != NULL; y++)
    memcpy (self->pixels + y * self->stride + left,
            (ends != NULL && (y == first || y == last - 1) ? ends : columns) + (left - origin),
            (gsize) (right - left) * sizeof (guint32));
  for (int x = left, end = left; x < right && self->pixels == NULL; x = end)
    {
      while (end < right && columns[end - origin] == columns[x - origin])
        end++;
      if (under == NULL
          || memcmp (columns + x - origin, under + x - origin, (gsize) (end - x) * sizeof *under) != 0)
        fill_device (self, x, top, end, bottom, columns[x - origin], 1);
    }
}

/* Narrows [*@from, *@until], a share of a line, to where @start + share * @delta lies between two bounds. */
static void
clip_share (double start, double delta, double low, double high, double *from, double *until)
{
  if (delta == 0)
    {
      *until = start < low || start > high ? -1 : *until;
      return;
    }

  double a = (low - start) / delta, b = (high - start) / delta;

  *from = MAX (*from, MIN (a, b));
  *until = MIN (*until, MAX (a, b));
}

/* Walks the longer axis, sharing each step's ink between the pixels that the line passes. */
static void
draw_line (MsPen *self,
           double a0,
           double b0,
           double a1,
           double b1,
           gboolean steep,
           MsColor color,
           double alpha)
{
  gsize along = steep ? self->stride : 1, across = steep ? 1 : self->stride;
  int a_low = steep ? self->clip.top : self->clip.left, a_high = steep ? self->clip.bottom : self->clip.right;
  int b_low = steep ? self->clip.left : self->clip.top, b_high = steep ? self->clip.right : self->clip.bottom;
  double slope = a1 != a0 ? (b1 - b0) / (a1 - a0) : 0;
  int first = MAX ((int) (MIN (a0, a1) + 8.5) - 8, a_low),
      last = MIN ((int) (MAX (a0, a1) + 8.5) - 8, a_high), thickness = self->scale;
  gint64 position = (gint64) ((b0 + slope * (first + 0.5 - a0) - thickness / 2.0) * 65536),
         step = (gint64) (slope * 65536);
  guint ink = (guint) (256 * MIN (1, alpha * sqrt (1 + slope * slope)));

  for (int a = first; a < last; a++, position += step)
    {
      int b = (int) (position >> 16);
      guint share = (guint) (position >> 8 & 0xff) * ink >> 8;

      if (b < b_low || b + thickness >= b_high)
        continue;

      guint32 *pixel = self->pixels + a * along + b * across;

      blend (pixel, color, ink - share);
      for (int i = 1; i < thickness; i++)
        blend (pixel + i * across, color, ink);
      blend (pixel + thickness * across, color, share);
    }
}

/* Cuts a line down to the clip, in device pixels. Returns FALSE if nothing is left. */
static inline gboolean
clip_line (const MsPen *self, MsPixel *start, MsPixel *end)
{
  double x = start->x * self->scale, y = start->y * self->scale, dx = (end->x - start->x) * self->scale,
         dy = (end->y - start->y) * self->scale, from = 0, until = 1;

  clip_share (x, dx, self->clip.left - 1, self->clip.right + 1, &from, &until);
  clip_share (y, dy, self->clip.top - 1, self->clip.bottom + 1, &from, &until);
  *start = (MsPixel){ x + from * dx, y + from * dy };
  *end = (MsPixel){ x + until * dx, y + until * dy };
  return from < until;
}

static void
stroke_polyline (MsPen *self, const MsPixel *points, guint count, MsColor color, double alpha)
{
  MsPixel last = { INFINITY, INFINITY };

  for (guint i = 1; i < count; i++)
    {
      MsPixel a = points[i - 1], b = points[i];

      if (!clip_line (self, &a, &b))
        continue;
      if (fabs (a.x - last.x) + fabs (a.y - last.y) > 0.01)
        cairo_move_to (self->cr, a.x / self->scale, a.y / self->scale);
      cairo_line_to (self->cr, b.x / self->scale, b.y / self->scale);
      last = b;
    }
  if (isinf (last.x))
    return;
  ms_pen_set_color (self, color, alpha);
  cairo_set_line_width (self->cr, 1);
  cairo_stroke (self->cr);
}

void
ms_pen_polyline (MsPen *self, const MsPixel *points, guint count, MsColor color, double alpha)
{
  if (self->pixels == NULL)
    {
      stroke_polyline (self, points, count, color, alpha);
      return;
    }
  for (guint i = 1; i < count; i++)
    {
      MsPixel a = points[i - 1], b = points[i];

      if (!clip_line (self, &a, &b))
        continue;
      if (fabs (b.y - a.y) > fabs (b.x - a.x))
        draw_line (self, a.y, a.x, b.y, b.x, TRUE, color, alpha);
      else
        draw_line (self, a.x, a.y, b.x, b.y, FALSE, color, alpha);
    }
}

void
ms_pen_line (MsPen *self, double x0, double y0, double x1, double y1, MsColor color, double alpha)
{
  ms_pen_polyline (self, (const MsPixel[]){ { x0, y0 }, { x1, y1 } }, 2, color, alpha);
}

void
ms_pen_arrowhead (MsPen *self, double x, double y, double dx, double dy, double size, MsColor color)
{
  double length = hypot (dx, dy);

  if (length == 0
      || !ms_rect_contains (ms_rect_grow ((MsRect){ 0, 0, self->width, self->height }, size), x, y))
    return;
  dx *= size / length;
  dy *= size / length;

  const double xs[] = { x, x - dx - 0.45 * dy, x - dx + 0.45 * dy },
               ys[] = { y, y - dy + 0.45 * dx, y - dy - 0.45 * dx };

  ms_pen_fill_convex (self, xs, ys, 3, color);
}

void
ms_pen_fill_convex (MsPen *self, const double *xs, const double *ys, guint count, MsColor color)
{
  double top = INFINITY, bottom = -INFINITY;

  if (self->pixels == NULL)
    {
      for (guint i = 0; i < count; i++)
        cairo_line_to (self->cr, xs[i], ys[i]);
      ms_pen_set_color (self, color, 1);
      cairo_fill (self->cr);
      return;
    }
  for (guint i = 0; i < count; i++)
    {
      top = MIN (top, ys[i]);
      bottom = MAX (bottom, ys[i]);
    }
  for (int y = to_device (self, top, self->clip.top, self->clip.bottom),
           end = to_device (self, bottom, self->clip.top, self->clip.bottom);
       y < end; y++)
    {
      double middle = (y + 0.5) / self->scale, left = INFINITY, right = -INFINITY;

      for (guint i = 0, before = count - 1; i < count; before = i++)
        if ((ys[i] <= middle) != (ys[before] <= middle))
          {
            double x = xs[i] + (xs[before] - xs[i]) * (middle - ys[i]) / (ys[before] - ys[i]);

            left = MIN (left, x);
            right = MAX (right, x);
          }
      fill_between (self, y, left * self->scale, right * self->scale, color);
    }
}

static void
draw_glyph (MsPen *self, const MsGlyph *glyph, int x, int y, int limit, MsColor color)
{
  int left = MAX (x + glyph->left, self->clip.left),
      right = MIN (x + glyph->left + glyph->width, MIN (limit, self->clip.right));
  int top = MAX (y + glyph->top, self->clip.top),
      bottom = MIN (y + glyph->top + glyph->height, self->clip.bottom);

  for (int row = top; row < bottom && left < right; row++)
    {
      const guint8 *coverage =
          glyph->coverage + (row - y - glyph->top) * glyph->width + (left - x - glyph->left);
      guint32 *line = self->pixels + row * self->stride + left;

      for (int i = 0; i < right - left; i++)
        if (coverage[i] != 0)
          blend (&line[i], color, coverage[i] + (coverage[i] >> 7));
    }
}

double
ms_pen_text (MsPen *self, MsFont *font, double x, double y, const char *text, double max_width, MsColor color)
{
  max_width = MIN (max_width, MAX (self->width - x, 0) + 64);

  double width = ms_font_measure (font, text, max_width);
  gboolean cut = width > max_width;

  if (max_width <= 0 || x > self->width || x + width < 0
      || fabs (y - self->height / 2) > self->height / 2 + 400)
    return MAX (0, MIN (width, max_width));
  if (self->pixels == NULL)
    {
      ms_pen_set_color (self, color, 1);
      ms_font_show (font, self->cr, x, y, text, cut ? max_width : INFINITY);
      return MIN (width, max_width);
    }

  int at = (int) lround (x * self->scale), middle = (int) lround (y * self->scale);
  int limit = at + (int) ((max_width - (cut ? ms_font_measure (font, ELLIPSIS, INFINITY) : 0)) * self->scale);

  while (*text != '\0')
    {
      const char *piece = text;
      const MsGlyph *glyph = ms_font_take_glyph (font, &text);
      gboolean overflows = cut && at + glyph->advance > limit;

      /* A piece that was shaped whole can only be clipped. */
      if (overflows && text == g_utf8_next_char (piece))
        break;
      draw_glyph (self, glyph, at, middle, overflows ? limit : G_MAXINT, color);
      at = MIN (at + glyph->advance, limit);
      if (overflows)
        break;
    }
  if (cut)
    draw_glyph (self, ms_font_take_glyph (font, &(const char *){ ELLIPSIS }), at, middle, G_MAXINT, color);
  return MIN (width, max_width);
}

void
ms_pen_message (MsPen *self, const char *text)
{
  MsFont *font = ms_pen_get_font (self, 0.92, FALSE);

  if (text != NULL)
    ms_pen_text (self, font, MAX ((self->width - ms_font_measure (font, text, self->width)) / 2, 8),
                 MIN (self->height / 2, 140), text, self->width - 16, self->theme->dim_text);
}

#define HATCH_STEP 8

void
ms_pen_hatch (MsPen *self, MsRect rect, MsColor color, double alpha)
{
  double left = MAX (rect.x, 0), right = MIN (rect.x + rect.width, self->width), top = MAX (rect.y, 0),
         bottom = MIN (rect.y + rect.height, self->height);

  /* Along each line x + y is constant, so that neighbouring areas join up. */
  for (int sum = (int) MIN (left + top, 1e6) / HATCH_STEP * HATCH_STEP;
       left < right && top < bottom && sum < right + bottom; sum += HATCH_STEP)
    {
      double from = MAX (left, sum - bottom), until = MIN (right, sum - top);

      if (from < until)
        ms_pen_line (self, from, sum - from, until, sum - until, color, alpha);
    }
}
