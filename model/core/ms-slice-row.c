#include "model/core/ms-slice-row.h"

#include "model/core/ms-search.h"

#define FAN (1u << MS_SUMMARY_SHIFT)

guint32
ms_slice_row_seek (const MsSliceRow *self, gint64 tick)
{
  return MS_BISECT (at, 0, self->len, self->end[at] < tick);
}

guint32
ms_slice_row_pick (const MsSliceRow *self, double tick, double reach)
{
  guint32 next = ms_slice_row_seek (self, (gint64) tick), best = MS_NONE;

  for (guint32 i = next > 0 ? next - 1 : 0; i < self->len && i <= next + 1; i++)
    {
      double distance = MAX ((double) self->start[i] - tick, tick - (double) self->end[i]);

      if (distance <= reach)
        {
          reach = distance;
          best = i;
        }
    }
  return best;
}

guint32
ms_slice_row_count_summaries (guint32 len)
{
  guint32 count = 0;

  while ((len >>= MS_SUMMARY_SHIFT) > 0)
    count += len;
  return count;
}

/* Merges FAN @parts, whose longest slices last @longest. Returns the duration of the longest of those. */
static gint64
merge (MsSummary *out, const MsSummary *parts, const gint64 *longest)
{
  double covered = 0, extent = (double) (parts[FAN - 1].end - parts[0].start);
  guint best = 0;

  for (guint i = 0; i < FAN; i++)
    {
      covered += parts[i].busy * (double) (parts[i].end - parts[i].start);
      if (longest[i] > longest[best])
        best = i;
    }
  *out = (MsSummary){ parts[0].start, parts[FAN - 1].end, extent > 0 ? (float) (covered / extent) : 1,
                      parts[best].name };
  return longest[best];
}

void
ms_slice_row_summarise (MsSliceRow *self, MsSummary *summaries)
{
  gsize count = self->len / FAN;
  g_autofree gint64 *longest = g_new (gint64, count + 1);

  self->summaries = summaries;
  for (gsize i = 0; i < count; i++)
    {
      MsSummary parts[FAN];
      gint64 durations[FAN];

      for (gsize k = 0, at = i * FAN; k < FAN; k++, at++)
        {
          parts[k] = (MsSummary){ self->start[at], self->end[at], 1, self->name[at] };
          durations[k] = self->end[at] - self->start[at];
        }
      longest[i] = merge (&summaries[i], parts, durations);
    }
  for (; count >= FAN; summaries += count, count /= FAN)
    for (gsize i = 0; i < count / FAN; i++)
      longest[i] = merge (&summaries[count + i], &summaries[i * FAN], &longest[i * FAN]);
}

void
ms_row_walk_init (MsRowWalk *self, const MsSliceRow *row, gint64 from, gint64 until, gint64 grain)
{
  *self = (MsRowWalk){ .row = row, .until = until, .grain = grain, .next = ms_slice_row_seek (row, from) };
  for (guint level = 1; level + 1 < G_N_ELEMENTS (self->level_start); level++)
    self->level_start[level + 1] = self->level_start[level] + (row->len >> (level * MS_SUMMARY_SHIFT));
}

guint32
ms_slice_row_find_parent (const MsSliceRow *row, guint32 index, const MsSliceRow *above, guint32 *cursor)
{
  guint32 at = *cursor;

  while (at < above->len
         && (above->end[at] < row->end[index]
             || (at + 1 < above->len && above->start[at + 1] <= row->start[index]
                 && above->item[at + 1] < row->item[index])))
    at++;
  *cursor = at;
  return at < above->len && above->start[at] <= row->start[index] ? at : MS_NONE;
}
