/* One row of a lane, and the summaries that let a painter visit it in time that follows pixels, not slices.
 */

#pragma once

#include "model/core/ms-base.h"

/* Each summary stands for four of the level below; level 0 is the slices themselves. */
#define MS_SUMMARY_SHIFT 2

typedef struct
{
  gint64 start, end; /* of its first and its last slice */
  float busy;        /* the share of that stretch that slices cover */
  guint32 name;      /* of its longest slice */
} MsSummary;

/* Sorted by start and free of overlap, so end is sorted too. The columns belong to the lane. */
typedef struct
{
  const gint64 *start, *end;  /* ticks; a slice covers [start, end) */
  const guint32 *name;        /* in the timeline's names */
  const guint32 *item;        /* the index of its MS_REF_SLICE */
  const guint32 *lead;        /* ticks of preparation with which each slice begins; NULL if all are 0 */
  const MsSummary *summaries; /* level 1, then level 2, and so on, whole groups only */
  guint32 len;
  guint32 first_slice, first_summary; /* where this row begins in the timeline's numbering of each */
} MsSliceRow;

/* Returns the first slice that ends at or after @tick, or self->len if none does. */
guint32 ms_slice_row_seek (const MsSliceRow *self, gint64 tick);

/* Returns the slice nearest to @tick, or MS_NONE if none is within @reach. */
guint32 ms_slice_row_pick (const MsSliceRow *self, double tick, double reach);

/* Returns the parent of slice @index of @row, which is the slice of @above that contains it, or MS_NONE. If
 * several do, the slice has no length, and its parent is the last with a lower item. Calls go along the row
 * in order, and @cursor, which starts at or before the answer, keeps their place. */
guint32
ms_slice_row_find_parent (const MsSliceRow *row, guint32 index, const MsSliceRow *above, guint32 *cursor);

guint32 ms_slice_row_count_summaries (guint32 len);

/* Fills @summaries and makes them the row's. */
void ms_slice_row_summarise (MsSliceRow *self, MsSummary *summaries);

/* One step of a walk: a slice, or a summary of several that together are no longer than the walk's grain. */
typedef struct
{
  MsSummary span;
  guint level;
  guint32 index; /* in the row's slices at level 0, else in its summaries */
} MsSpan;

typedef struct
{
  const MsSliceRow *row;
  gint64 until, grain; /* the grain may be changed between steps */
  guint32 next;        /* slice */
  guint level;
  guint32 level_start[32 / MS_SUMMARY_SHIFT + 1];
} MsRowWalk;

/* Starts a walk over all that touches [@from, @until]. */
void ms_row_walk_init (MsRowWalk *self, const MsSliceRow *row, gint64 from, gint64 until, gint64 grain);

static inline gboolean
ms_row_walk_next (MsRowWalk *self, MsSpan *out)
{
  const MsSliceRow *row = self->row;
  guint32 at = self->next;

  if (at >= row->len)
    return FALSE;

  /* Neighbours are alike, so look no more than one level above the last step. */
  guint level =
      self->level + ((at >> (self->level * MS_SUMMARY_SHIFT) & ((1u << MS_SUMMARY_SHIFT) - 1)) == 0);

  for (; level > 0; level--)
    {
      guint shift = level * MS_SUMMARY_SHIFT;
      guint32 index = self->level_start[level] + (guint32) ((guint64) at >> shift);

      if (at + (G_GUINT64_CONSTANT (1) << shift) <= row->len
          && row->summaries[index].end - row->summaries[index].start <= self->grain)
        {
          *out = (MsSpan){ row->summaries[index], level, index };
          break;
        }
    }
  if (level == 0)
    *out = (MsSpan){ { row->start[at], row->end[at], 1, row->name[at] }, 0, at };
  self->level = level;
  self->next = at + (1u << (level * MS_SUMMARY_SHIFT));
  return out->span.start <= self->until;
}
