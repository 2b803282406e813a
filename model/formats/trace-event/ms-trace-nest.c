/* Finds each slice's parent. A track is a set of stacks: a slice goes on the one whose top contains it and
 * was placed last, and if no top contains it, it is a root. */

#include "model/core/ms-parallel.h"
#include "model/formats/trace-event/ms-trace-private.h"

#include <stdatomic.h>

/* Sets @parents, which are positions in the sorted @slices, for as long as one stack will do. Returns FALSE
 * if it will not. */
static gboolean
nest_in_one_stack (const MsSlice *slices, guint32 count, guint32 *parents)
{
  for (guint32 i = 0, top = MS_NONE; i < count; top = i++)
    {
      while (top != MS_NONE && slices[top].end <= slices[i].start)
        top = parents[top];
      if (top != MS_NONE && slices[top].end < slices[i].end)
        return FALSE;
      parents[i] = top;
    }
  return TRUE;
}

/* A tournament tree over the positions of slices, of the latest end among those that are on top of a stack.
 * Asking each stack in turn would be quadratic for a staircase of overlaps. */
typedef struct
{
  gint64 *latest;
  gsize capacity;
} Tops;

#define NOT_ON_TOP G_MININT64

static void
set_top (Tops *self, guint32 position, gint64 end)
{
  gsize node = self->capacity + position;

  for (self->latest[node] = end; node > 1; node /= 2)
    self->latest[node / 2] = MAX (self->latest[node], self->latest[node ^ 1]);
}

/* Returns the last position that is on top and lasts until @end, or MS_NONE. */
static guint32
find_top (const Tops *self, gint64 end)
{
  gsize node = 1;

  if (self->latest[node] < end)
    return MS_NONE;
  while (node < self->capacity)
    node = 2 * node + (self->latest[2 * node + 1] >= end);
  return (guint32) (node - self->capacity);
}

static void
nest_in_many_stacks (const MsSlice *slices, guint32 count, guint32 *parents)
{
  gsize capacity = (gsize) 1 << g_bit_storage (count - 1);
  g_autofree gint64 *latest = g_new (gint64, 2 * capacity);
  g_autofree MsKeyed *by_end = g_new (MsKeyed, count);
  Tops tops = { latest, capacity };
  guint32 n_lasting = 0, n_popped = 0;

  for (gsize node = 0; node < 2 * capacity; node++)
    latest[node] = NOT_ON_TOP;

  /* Backwards, so that a child is popped before a parent that ends with it. A slice of no length is never on
   * top. */
  for (guint32 i = count; i-- > 0;)
    if (slices[i].end > slices[i].start)
      by_end[n_lasting++] = (MsKeyed){ ms_signed_key (slices[i].end), i };
  ms_sort_keyed (by_end, n_lasting);

  for (guint32 i = 0; i < count; i++)
    {
      for (; n_popped < n_lasting && by_end[n_popped].key <= ms_signed_key (slices[i].start); n_popped++)
        {
          guint32 popped = by_end[n_popped].index;

          set_top (&tops, popped, NOT_ON_TOP);
          if (parents[popped] != MS_NONE)
            set_top (&tops, parents[popped], slices[parents[popped]].end);
        }
      parents[i] = find_top (&tops, slices[i].end);
      if (slices[i].end == slices[i].start)
        continue;
      if (parents[i] != MS_NONE)
        set_top (&tops, parents[i], NOT_ON_TOP);
      set_top (&tops, i, slices[i].end);
    }
}

GArray *
ms_trace_pack_roots (const MsTrace *self, const MsSlice *slices, guint32 count)
{
  GArray *roots = ms_array_new (MsSlice);

  for (guint32 i = 0; i < count; i++)
    if (self->items[slices[i].item].parent == MS_NONE)
      g_array_append_val (roots, slices[i]);
  ms_slices_pack ((MsSlice *) roots->data, roots->len);
  return roots;
}

typedef struct
{
  MsTrace *trace;
  MsJob *job;
  atomic_uint n_overlapping;
} Nesting;

static void
nest_track (guint track, gpointer data)
{
  Nesting *self = data;
  MsTrace *trace = self->trace;
  guint32 *order = ms_buckets_get (&trace->slices_by_track, track),
          count = ms_buckets_size (&trace->slices_by_track, track);

  if (count < 2 || !ms_job_check (self->job, NULL))
    return;

  g_autofree MsSlice *slices = g_new (MsSlice, count);
  g_autofree guint32 *parents = ms_indexes_new (count);
  guint n_overlapping = 0;

  for (guint32 i = 0; i < count; i++)
    slices[i] = ms_trace_get_slice (trace, order[i]);
  ms_slices_sort (slices, count);

  gboolean overlaps = !nest_in_one_stack (slices, count, parents);

  if (overlaps)
    nest_in_many_stacks (slices, count, parents);
  for (guint32 i = 0; i < count; i++)
    {
      order[i] = slices[i].item;
      trace->items[order[i]].parent = parents[i] != MS_NONE ? slices[parents[i]].item : MS_NONE;
    }
  if (!overlaps)
    return;

  g_autoptr (GArray) roots = ms_trace_pack_roots (trace, slices, count);

  for (guint i = 0; i < roots->len; i++)
    n_overlapping += g_array_index (roots, MsSlice, i).row > 0;
  self->n_overlapping += n_overlapping;
}

void
ms_trace_nest (MsTrace *self, MsJob *job)
{
  Nesting nesting = { .trace = self, .job = job };

  ms_parallel_for (self->n_tracks, nest_track, &nesting);
  self->counts.overlapping = nesting.n_overlapping;
}
