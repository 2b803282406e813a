#include "model/core/ms-sort.h"

#define INSERTION_LIMIT 48

static void
sort_by_insertion (MsKeyed *items, gsize count)
{
  for (gsize i = 1; i < count; i++)
    {
      MsKeyed item = items[i];
      gsize at = i;

      for (; at > 0 && items[at - 1].key > item.key; at--)
        items[at] = items[at - 1];
      items[at] = item;
    }
}

void
ms_sort_keyed (MsKeyed *items, gsize count)
{
  if (count <= INSERTION_LIMIT)
    {
      sort_by_insertion (items, count);
      return;
    }

  guint64 varying = 0;
  gboolean sorted = TRUE;

  for (gsize i = 1; i < count; i++)
    {
      varying |= items[i].key ^ items[0].key;
      sorted &= items[i - 1].key <= items[i].key;
    }
  if (sorted)
    return;

  /* A radix sort over just the bits that differ. */
  g_autofree MsKeyed *spare = g_new (MsKeyed, count);
  MsKeyed *from = items, *to = spare;
  guint bits = count < 4096 ? 8 : 11;
  guint64 mask = (1u << bits) - 1;

  while (varying != 0)
    {
      guint shift = (guint) __builtin_ctzll (varying);
      guint32 starts[1 << 11], total = 0;
      MsKeyed *filled = to;

      memset (starts, 0, sizeof (guint32) << bits);
      for (gsize i = 0; i < count; i++)
        starts[from[i].key >> shift & mask]++;
      for (guint digit = 0; digit <= mask; digit++)
        {
          total += starts[digit];
          starts[digit] = total - starts[digit];
        }
      for (gsize i = 0; i < count; i++)
        to[starts[from[i].key >> shift & mask]++] = from[i];
      to = from;
      from = filled;
      varying &= ~(mask << shift);
    }
  if (from != items)
    memcpy (items, from, count * sizeof *items);
}

void
ms_sort_indexes (guint32 *indexes, guint32 count, GCompareDataFunc compare, gconstpointer data)
{
  for (guint32 i = 1; i < count; i++)
    if (compare (&indexes[i - 1], &indexes[i], (gpointer) data) > 0)
      {
        g_qsort_with_data (indexes, (int) count, sizeof *indexes, compare, (gpointer) data);
        return;
      }
}

static inline guint32
key_at (gconstpointer keys, gsize stride, guint32 index)
{
  return *(const guint32 *) ((const char *) keys + index * stride);
}

void
ms_buckets_init (MsBuckets *self, guint32 n_buckets, gconstpointer keys, gsize stride, guint32 count)
{
  /* Counting two places ahead lets the filling pass leave each offset where it belongs. */
  guint32 *offsets = g_new0 (guint32, (gsize) n_buckets + 2);

  for (guint32 i = 0; i < count; i++)
    if (key_at (keys, stride, i) != MS_NONE)
      offsets[key_at (keys, stride, i) + 2]++;
  for (guint32 bucket = 0; bucket < n_buckets; bucket++)
    offsets[bucket + 2] += offsets[bucket + 1];

  self->offsets = offsets;
  self->items = g_new (guint32, (gsize) offsets[n_buckets + 1] + 1);
  for (guint32 i = 0; i < count; i++)
    if (key_at (keys, stride, i) != MS_NONE)
      self->items[offsets[key_at (keys, stride, i) + 1]++] = i;
}

void
ms_buckets_clear (MsBuckets *self)
{
  g_clear_pointer (&self->offsets, g_free);
  g_clear_pointer (&self->items, g_free);
}
