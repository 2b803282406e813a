#pragma once

#include <gio/gio.h>

/* Copies the sample called @name out of the program's resources into the user's cache, and returns where it
 * is. */
GFile *ms_sample_unpack (const char *name, GError **error);
