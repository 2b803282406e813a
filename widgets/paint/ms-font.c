#include "widgets/paint/ms-font.h"

#include "model/core/ms-text.h"

#include <math.h>

#define MAX_CACHED 4096
#define MAX_PIECE 512 /* bytes that are shaped together */

struct MsFont
{
  PangoLayout *layout; /* in device pixels */
  int scale;
  int below_middle; /* from the middle line to the baseline */
  MsGlyph *ascii[128];
  GHashTable *others; /* text to MsGlyph */
};

struct MsFonts
{
  char *family;
  double em;
  int scale;
  PangoContext *context;
  GHashTable *fonts;
};

static void
free_font (gpointer data)
{
  MsFont *font = data;

  for (gsize i = 0; i < G_N_ELEMENTS (font->ascii); i++)
    g_free (font->ascii[i]);
  g_hash_table_unref (font->others);
  g_object_unref (font->layout);
  g_free (font);
}

MsFonts *
ms_fonts_new (const char *family, double em, int scale)
{
  MsFonts *self = g_new (MsFonts, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  *self = (MsFonts){ g_strdup (family), em, scale,
                     pango_font_map_create_context (pango_cairo_font_map_get_default ()),
                     g_hash_table_new_full (NULL, NULL, NULL, free_font) };
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  return self;
}

void
ms_fonts_free (MsFonts *self)
{
  g_hash_table_unref (self->fonts);
  g_object_unref (self->context);
  g_free (self->family);
  g_free (self);
}

double
ms_fonts_get_em (const MsFonts *self)
{
  return self->em;
}

MsFont *
ms_fonts_get (MsFonts *self, double size, gboolean bold)
{
  int pixels = (int) lround (size * self->scale);
  gpointer key = GINT_TO_POINTER (2 * pixels + (bold != FALSE));
  MsFont *font = g_hash_table_lookup (self->fonts, key);

  if (font != NULL)
    return font;

  PangoFontDescription *description = pango_font_description_new ();

  pango_font_description_set_family (description, self->family);
  pango_font_description_set_weight (description, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size (description, pixels * PANGO_SCALE);
  font = g_new0 (MsFont, 1);
  font->layout = pango_layout_new (self->context);
  font->scale = self->scale;
  font->below_middle = (int) lround (0.33 * pixels);
  font->others = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  pango_layout_set_font_description (font->layout, description);
  pango_layout_set_single_paragraph_mode (font->layout, TRUE);
  pango_layout_set_auto_dir (font->layout, FALSE);
  pango_layout_set_ellipsize (font->layout, PANGO_ELLIPSIZE_END);
  pango_font_description_free (description);
  g_hash_table_insert (self->fonts, key, font);
  return font;
}

/* Returns the distance from the middle line to the top of the layout. */
static int
set_text (MsFont *self, const char *text, double max_width)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  ms_append_printable (printable, text);
  pango_layout_set_text (self->layout, printable->str, -1);
  pango_layout_set_width (self->layout, max_width < 1e5 ? (int) (max_width * self->scale * PANGO_SCALE) : -1);
  return self->below_middle - PANGO_PIXELS (pango_layout_get_baseline (self->layout));
}

static MsGlyph *
render (MsFont *self, const char *text)
{
  int top = set_text (self, text, INFINITY);
  PangoRectangle ink, logical;

  pango_layout_get_pixel_extents (self->layout, &ink, &logical);
  ink = (PangoRectangle){ ink.x - 1, ink.y - 1, MIN (ink.width + 2, 8192), MIN (ink.height + 2, 1024) };

  MsGlyph *glyph = g_malloc0 (sizeof *glyph + (gsize) ink.width * (gsize) ink.height);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, ink.width, ink.height);
  cairo_t *cr = cairo_create (surface);

  *glyph = (MsGlyph){ logical.width, ink.x, top + ink.y, ink.width, ink.height };
  cairo_move_to (cr, -ink.x, -ink.y);
  pango_cairo_show_layout (cr, self->layout);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  for (gsize y = 0; y < (gsize) ink.height; y++)
    memcpy (glyph->coverage + y * ink.width,
            cairo_image_surface_get_data (surface) + y * cairo_image_surface_get_stride (surface),
            (gsize) ink.width);
  cairo_surface_destroy (surface);
  return glyph;
}

/* Latin, Greek and Cyrillic letters, punctuation, arrows and Han look the same alone as in a word. */
static gboolean
stands_alone (const char *text)
{
  gunichar c = g_utf8_get_char (text);

  return c < 0x300 || (c >= 0x370 && c < 0x483) || (c >= 0x2010 && c < 0x2028) || (c >= 0x2190 && c < 0x2300)
         || (c >= 0x4e00 && c < 0xa000);
}

const MsGlyph *
ms_font_take_glyph (MsFont *self, const char **text)
{
  const char *start = *text;
  guchar first = (guchar) start[0];

  if (G_LIKELY (first < 128 && ((guchar) start[1] < 128 || stands_alone (start + 1))))
    {
      if (G_UNLIKELY (self->ascii[first] == NULL))
        self->ascii[first] = render (self, (char[]){ start[0], '\0' });
      *text = start + 1;
      return self->ascii[first];
    }

  const char *end = g_utf8_next_char (start);
  char piece[MAX_PIECE + 8];

  if (!stands_alone (start) || !stands_alone (end))
    while (*end != '\0' && end - start < MAX_PIECE)
      end = g_utf8_next_char (end);
  memcpy (piece, start, (gsize) (end - start));
  piece[end - start] = '\0';
  *text = end;

  MsGlyph *glyph = g_hash_table_lookup (self->others, piece);

  if (glyph == NULL)
    {
      if (g_hash_table_size (self->others) >= MAX_CACHED)
        g_hash_table_remove_all (self->others);
      g_hash_table_insert (self->others, g_strdup (piece), glyph = render (self, piece));
    }
  return glyph;
}

double
ms_font_measure (MsFont *self, const char *text, double limit)
{
  int width = 0;

  while (*text != '\0' && width <= limit * self->scale)
    width += ms_font_take_glyph (self, &text)->advance;
  return (double) width / self->scale;
}

void
ms_font_show (MsFont *self, cairo_t *cr, double x, double y, const char *text, double max_width)
{
  int top = set_text (self, text, max_width);

  cairo_save (cr);
  cairo_translate (cr, round (x), round (y));
  cairo_scale (cr, 1.0 / self->scale, 1.0 / self->scale);
  cairo_move_to (cr, 0, top);
  pango_cairo_show_layout (cr, self->layout);
  cairo_restore (cr);
  cairo_new_path (cr);
}
