/* Text for painters. Laying out two thousand labels takes Pango 25 ms, so what it draws is kept as coverage
 * masks: one for each character that needs no shaping, and one for each whole text that does. */

#pragma once

#include "model/core/ms-base.h"

#include <pango/pangocairo.h>

typedef struct MsFont MsFont;
typedef struct MsFonts MsFonts;

/* Sizes are in logical pixels. @em is the size of the interface's text, and @scale the device pixels to one.
 */
MsFonts *ms_fonts_new (const char *family, double em, int scale);
void ms_fonts_free (MsFonts *self);
double ms_fonts_get_em (const MsFonts *self);

/* The font lives as long as @self. */
MsFont *ms_fonts_get (MsFonts *self, double size, gboolean bold);

/* In device pixels. */
typedef struct
{
  int advance;
  int left, top; /* of the mask, from the pen's place on the middle line */
  int width, height;
  guint8 coverage[];
} MsGlyph;

/* Returns the mask of the first piece of *@text and passes it. It is good until the next call. */
const MsGlyph *ms_font_take_glyph (MsFont *self, const char **text);

/* Stops counting once the width is above @limit. */
double ms_font_measure (MsFont *self, const char *text, double limit);

/* Draws through cairo, for surfaces that are not pixels. @y is the middle line. */
void ms_font_show (MsFont *self, cairo_t *cr, double x, double y, const char *text, double max_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsFonts, ms_fonts_free)
