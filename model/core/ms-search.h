/* Searches of sorted data. */

#pragma once

#include "model/core/ms-base.h"

/* The first index from @low up to @high for which the expression @is_before is false, or else @high. The
 * expression sees the index as @at, and must be true of all indexes before any for which it is false. */
#define MS_BISECT(at, low, high, is_before)                 \
  ({                                                        \
    guint32 at##_low = (low), at##_high = (high);           \
    while (at##_low < at##_high)                            \
      {                                                     \
        guint32 at = at##_low + (at##_high - at##_low) / 2; \
        if (is_before)                                      \
          at##_low = (at) + 1;                              \
        else                                                \
          at##_high = (at);                                 \
      }                                                     \
    at##_low;                                               \
  })

/* Defines a function that returns the first of @len ascending values, from number @from on, that is above
 * @limit, or else @len. Its steps grow, so it is quickest near @from. */
#define MS_DEFINE_GALLOP(name, Type)                                                      \
  static inline guint32 name (const Type values[], guint32 len, guint32 from, Type limit) \
  {                                                                                       \
    gsize low = from, high = from;                                                        \
    for (gsize step = 1; high < len && values[high] <= limit; step *= 4)                  \
      {                                                                                   \
        low = high + 1;                                                                   \
        high += step;                                                                     \
      }                                                                                   \
    return MS_BISECT (at, (guint32) low, (guint32) MIN (high, len), values[at] <= limit); \
  }
