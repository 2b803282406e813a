/* Gives each end the slice that it closes. */

#include "model/core/ms-parallel.h"
#include "model/formats/trace-event/ms-trace-private.h"

/* Marks an index as an end's, not an item's. */
#define IS_END (1u << 31)

typedef struct
{
  MsTrace *trace;
  MsTraceEnd *ends;
  MsBuckets ends_by_track;
  MsJob *job;
} Pairing;

/* Fills @edges with the track's beginnings and ends, by time and then in file order, and returns their
 * number. */
static guint32
list_edges (const Pairing *self, guint32 track, MsKeyed *edges)
{
  const guint32 *end = ms_buckets_get (&self->ends_by_track, track),
                *last = end + ms_buckets_size (&self->ends_by_track, track);
  const guint32 *slices = ms_buckets_get (&self->trace->slices_by_track, track);
  guint32 n_slices = ms_buckets_size (&self->trace->slices_by_track, track), count = 0;

  for (guint32 i = 0; i < n_slices; i++)
    {
      guint32 item = slices[i];

      ms_trace_prefetch (self->trace, slices, i, n_slices);
      for (; end < last && self->ends[*end].n_items_before <= item; end++)
        edges[count++] = (MsKeyed){ ms_signed_key (self->ends[*end].time), *end | IS_END };
      if (self->trace->items[item].awaits_end)
        edges[count++] = (MsKeyed){ ms_signed_key (self->trace->items[item].start), item };
    }
  for (; end < last; end++)
    edges[count++] = (MsKeyed){ ms_signed_key (self->ends[*end].time), *end | IS_END };
  ms_sort_keyed (edges, count);
  return count;
}

/* A slice that has begun. It is on two stacks, of all slices and of those of its name, and leaves each only
 * when it is found closed at the top. */
typedef struct
{
  guint32 item, below, namesake_below;
} Begun;

typedef struct
{
  MsTraceItem *items;
  Begun *begun;
  guint32 n_begun, top;
  MsIdMap name_numbers;
  guint32 *top_by_name; /* by number; NULL if no end has a name */
} Stacks;

static void
push (Stacks *self, guint32 item)
{
  Begun *begun = &self->begun[self->n_begun];

  *begun = (Begun){ item, self->top, MS_NONE };
  self->top = self->n_begun++;
  if (self->top_by_name != NULL)
    {
      guint32 *namesake = &self->top_by_name[ms_id_map_number (&self->name_numbers, self->items[item].name)];

      begun->namesake_below = *namesake;
      *namesake = self->top;
    }
}

/* Returns the innermost open item of @name, else the innermost, else MS_NONE. */
static guint32
find_open (Stacks *self, guint32 name)
{
  guint32 number = ms_id_map_lookup (&self->name_numbers, name);

  for (guint32 *top = number != MS_NONE ? &self->top_by_name[number] : NULL; top != NULL && *top != MS_NONE;
       *top = self->begun[*top].namesake_below)
    if (self->items[self->begun[*top].item].awaits_end)
      return self->begun[*top].item;
  for (; self->top != MS_NONE; self->top = self->begun[self->top].below)
    if (self->items[self->begun[self->top].item].awaits_end)
      return self->begun[self->top].item;
  return MS_NONE;
}

static void
pair_track (guint track, gpointer data)
{
  const Pairing *self = data;
  guint32 n_slices = ms_buckets_size (&self->trace->slices_by_track, track),
          n_ends = ms_buckets_size (&self->ends_by_track, track);

  if (n_slices == 0 || n_ends == 0 || !ms_job_check (self->job, NULL))
    return;

  g_autofree MsKeyed *edges = g_new (MsKeyed, (gsize) n_slices + n_ends);
  g_autofree Begun *begun = g_new0 (Begun, n_slices);
  g_autofree guint32 *top_by_name = self->ends[*ms_buckets_get (&self->ends_by_track, track)].name != MS_NONE
                                        ? ms_indexes_new (n_slices)
                                        : NULL;
  Stacks stacks = { self->trace->items, begun, .top = MS_NONE, .top_by_name = top_by_name };
  guint32 n_edges = list_edges (self, track, edges);

  for (guint32 i = 0; i < n_edges; i++)
    {
      if (!(edges[i].index & IS_END))
        {
          push (&stacks, edges[i].index);
          continue;
        }

      MsTraceEnd *end = &self->ends[edges[i].index & ~IS_END];

      end->item = find_open (&stacks, end->name);
      if (end->item != MS_NONE)
        {
          MsTraceItem *item = &stacks.items[end->item];

          item->end = end->time;
          item->awaits_end = item->unfinished = FALSE;
        }
    }
  ms_id_map_clear (&stacks.name_numbers);
}

void
ms_trace_pair_ends (MsTrace *self, GArray *ends, MsJob *job)
{
  Pairing pairing = { self, (MsTraceEnd *) ends->data, .job = job };

  ms_buckets_init_by (&pairing.ends_by_track, self->n_tracks, MsTraceEnd, ends->data, track, ends->len);
  ms_parallel_for (self->n_tracks, pair_track, &pairing);
  ms_buckets_clear (&pairing.ends_by_track);
  for (guint i = 0; i < ends->len; i++)
    if (pairing.ends[i].item == MS_NONE)
      self->counts.unmatched_ends++;
    else if (pairing.ends[i].args != MS_TRACE_NO_ARGS)
      ms_id_map_add (&self->end_args, pairing.ends[i].item, pairing.ends[i].args);
}
