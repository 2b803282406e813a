/* How much compressed data may unpack to, so that a small file cannot ask for hours or gigabytes. */

#pragma once

#include "model/core/ms-base.h"

/* Profiles shrink ten to fifty times. */
#define MS_MAX_EXPANSION 500

/* So much may be unpacked from a stream, however little it comes from. */
#define MS_FREE_EXPANSION (64 << 20)

/* Takes the bytes of a stream so far. The error does not name the file. */
static inline gboolean
ms_check_expansion (guint64 packed, guint64 unpacked, GError **error)
{
  return unpacked <= MAX (packed * MS_MAX_EXPANSION, MS_FREE_EXPANSION)
         || ms_fail (error, MS_ERROR_LIMIT,
                     _ ("it unpacks to more than the limit of %d times its size. If you trust it, store it "
                        "uncompressed."),
                     MS_MAX_EXPANSION);
}
