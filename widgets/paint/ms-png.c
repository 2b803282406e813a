#include "widgets/paint/ms-png.h"

#include <png.h>

#define COMPRESSION_LEVEL 3

static void
write_bytes (png_structp png, png_bytep bytes, size_t length)
{
  g_string_append_len (((MsOutput *) png_get_io_ptr (png))->text, (const char *) bytes, (gssize) length);
}

static void
flush (png_structp png)
{
}

static gboolean
write_image (png_structp png, png_infop info, cairo_surface_t *image, MsOutput *out)
{
  if (setjmp (png_jmpbuf (png)))
    return FALSE;

  gsize height = (gsize) cairo_image_surface_get_height (image),
        stride = (gsize) cairo_image_surface_get_stride (image);

  png_set_write_fn (png, out, write_bytes, flush);
  png_set_IHDR (png, info, (png_uint_32) cairo_image_surface_get_width (image), (png_uint_32) height, 8,
                PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                PNG_FILTER_TYPE_DEFAULT);

  /* Most lines of a picture repeat the one above. */
  png_set_filter (png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
  png_set_compression_level (png, COMPRESSION_LEVEL);
  png_write_info (png, info);

  /* A pixel is a native word whose top byte is unused. */
  png_set_filler (png, 0, G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_bgr (png);
  for (gsize y = 0; y < height; y++)
    {
      if (!ms_output_drain (out))
        return TRUE;
      png_write_row (png, cairo_image_surface_get_data (image) + y * stride);
    }
  png_write_end (png, info);
  return TRUE;
}

gboolean
ms_png_write (cairo_surface_t *image, MsOutput *out)
{
  png_structp png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct (png);

  cairo_surface_flush (image);

  gboolean ok = info != NULL && write_image (png, info, image, out);

  png_destroy_write_struct (&png, &info);
  return ok;
}
