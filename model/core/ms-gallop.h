#pragma once

#include "model/core/ms-base.h"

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
    high = MIN (high, len);                                                               \
    while (low < high)                                                                    \
      {                                                                                   \
        gsize middle = low + (high - low) / 2;                                            \
        if (values[middle] <= limit)                                                      \
          low = middle + 1;                                                               \
        else                                                                              \
          high = middle;                                                                  \
      }                                                                                   \
    return (guint32) low;                                                                 \
  }
