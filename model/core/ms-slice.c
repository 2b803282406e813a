#include "model/core/ms-slice.h"

#include "model/core/ms-sort.h"

static gboolean
are_sorted (const MsSlice *slices, guint32 count)
{
  for (guint32 i = 1; i < count; i++)
    if (slices[i].start < slices[i - 1].start
        || (slices[i].start == slices[i - 1].start && slices[i].end > slices[i - 1].end))
      return FALSE;
  return TRUE;
}

void
ms_slices_sort (MsSlice *slices, guint32 count)
{
  if (are_sorted (slices, count))
    return;

  g_autofree MsKeyed *order = g_new (MsKeyed, count);

  for (guint32 i = 0; i < count; i++)
    order[i] = (MsKeyed){ ms_signed_key (slices[i].start), i };
  ms_sort_keyed (order, count);
  for (guint32 first = 0, last = 0; first < count; first = last)
    {
      while (last < count && order[last].key == order[first].key)
        last++;
      if (last - first == 1)
        continue;
      for (guint32 i = first; i < last; i++)
        order[i].key = ~ms_signed_key (slices[order[i].index].end);
      ms_sort_keyed (order + first, last - first);
    }

  g_autofree MsSlice *unsorted = g_memdup2 (slices, count * sizeof *slices);

  for (guint32 i = 0; i < count; i++)
    slices[i] = unsorted[order[i].index];
}

/* Packs into at most @capacity rows, a power of two. Returns FALSE if they are too few. */
static gboolean
pack_within (MsSlice *slices, guint32 count, gsize capacity)
{
  /* A tournament tree over the rows, of the earliest tick at which one is free. */
  g_autofree gint64 *free_at = g_new (gint64, 2 * capacity);

  for (gsize i = 0; i < 2 * capacity; i++)
    free_at[i] = G_MININT64;
  for (guint32 i = 0; i < count; i++)
    {
      gsize node = 1;

      if (free_at[node] > slices[i].start)
        return FALSE;
      while (node < capacity)
        node = 2 * node + (free_at[2 * node] > slices[i].start);
      slices[i].row = (guint32) (node - capacity);
      for (free_at[node] = slices[i].end; node > 1; node /= 2)
        free_at[node / 2] = MIN (free_at[node], free_at[node ^ 1]);
    }
  return TRUE;
}

void
ms_slices_pack (MsSlice *slices, guint32 count)
{
  for (gsize capacity = 1; !pack_within (slices, count, capacity);)
    capacity *= 4;
}
