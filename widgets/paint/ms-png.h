/* Images as PNG. cairo's writer tries every filter on every line and then searches hard for matches, which
 * takes far longer than the painting. */

#pragma once

#include "model/io/ms-output.h"

#include <cairo.h>

/* @image must be CAIRO_FORMAT_RGB24. Returns FALSE if libpng fails; @out keeps its own failure. */
gboolean ms_png_write (cairo_surface_t *image, MsOutput *out);
