#include "model/analysis/ms-regions.h"

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const MsByteRange *) a)->start, ((const MsByteRange *) b)->start);
}

void
ms_region_merge (GArray *ranges)
{
  MsByteRange *all = (MsByteRange *) ranges->data;
  guint count = 0;

  g_array_sort (ranges, compare_ranges);
  for (guint i = 0; i < ranges->len; i++)
    {
      if (count > 0 && all[i].start <= all[count - 1].end)
        all[count - 1].end = MAX (all[count - 1].end, all[i].end);
      else
        all[count++] = all[i];
    }
  g_array_set_size (ranges, count);
}

static gboolean
is_within (const gint64 *shape, const gint64 *strides, guint rank, guint64 last, guint64 n_elements)
{
  for (guint k = 0; k < rank; k++)
    {
      guint64 reach;

      if (shape[k] <= 0 || strides[k] <= 0 || __builtin_mul_overflow (shape[k] - 1, strides[k], &reach)
          || __builtin_add_overflow (last, reach, &last))
        return FALSE;
    }
  return last < n_elements;
}

GArray *
ms_region_new (const GArray *shape_array,
               const GArray *stride_array,
               gint64 start,
               guint64 n_elements,
               guint element_size)
{
  const gint64 *shape = (const gint64 *) shape_array->data, *strides = (const gint64 *) stride_array->data;
  guint outer = shape_array->len;
  guint64 run = 1, n_runs = 1, size;

  if (outer == 0 || outer != stride_array->len || start < 0
      || __builtin_mul_overflow (n_elements, element_size, &size)
      || !is_within (shape, strides, outer, (guint64) start, n_elements))
    return NULL;

  /* The longest dense suffix of the dimensions is one run. */
  while (outer > 0 && (guint64) strides[outer - 1] == run)
    run *= (guint64) shape[--outer];
  for (guint k = 0; k < outer; k++)
    if (shape[k] > MS_REGION_MAX_RUNS || (n_runs *= (guint64) shape[k]) > MS_REGION_MAX_RUNS)
      return NULL;

  GArray *ranges = g_array_sized_new (FALSE, FALSE, sizeof (MsByteRange), (guint) n_runs);

  *ms_array_push (ranges, MsByteRange) =
      (MsByteRange){ (guint64) start * element_size, ((guint64) start + run) * element_size };
  while (outer-- > 0)
    for (guint i = ranges->len, inner = ranges->len; i < inner * shape[outer]; i++)
      {
        MsByteRange before = g_array_index (ranges, MsByteRange, i - inner);
        guint64 step = (guint64) strides[outer] * element_size;

        *ms_array_push (ranges, MsByteRange) = (MsByteRange){ before.start + step, before.end + step };
      }
  ms_region_merge (ranges);
  return ranges;
}

void
ms_region_intersect (const GArray *a, const GArray *b, GArray *out)
{
  for (guint i = 0, k = 0; i < a->len && k < b->len;)
    {
      MsByteRange left = g_array_index (a, MsByteRange, i), right = g_array_index (b, MsByteRange, k);
      MsByteRange both = { MAX (left.start, right.start), MIN (left.end, right.end) };

      if (both.start < both.end)
        g_array_append_val (out, both);
      i += left.end == both.end;
      k += right.end == both.end;
    }
}

gboolean
ms_region_contains (const GArray *whole, const GArray *part)
{
  for (guint i = 0, k = 0; i < part->len; i++)
    {
      MsByteRange range = g_array_index (part, MsByteRange, i);

      while (k < whole->len && g_array_index (whole, MsByteRange, k).end < range.end)
        k++;
      if (k == whole->len || g_array_index (whole, MsByteRange, k).start > range.start)
        return FALSE;
    }
  return TRUE;
}
