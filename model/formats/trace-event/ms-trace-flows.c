/* Joins the points of each flow by arrows, and attaches them to slices. */

#include "model/formats/trace-event/ms-trace-private.h"

static guint64
get_rank (MsFlowRole role)
{
  return role & MS_FLOW_RANKED ? ((role & MS_FLOW_RECEIVES) != 0) + ((role & MS_FLOW_CLOSES) != 0) : 0;
}

static MsKeyed *
sort_chains (const MsFlowPoint *points, guint32 count)
{
  MsKeyed *order = g_new (MsKeyed, count);

  for (guint32 i = 0; i < count; i++)
    order[i] = (MsKeyed){ get_rank (points[i].role), i };
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    order[i].key = ms_signed_key (points[order[i].index].place.time);
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    order[i].key = points[order[i].index].chain;
  ms_sort_keyed (order, count);
  return order;
}

static gboolean
is_same_event (const MsFlowPlace *a, const MsFlowPlace *b)
{
  return a->target != MS_NONE && a->target == b->target && a->binding == b->binding;
}

/* Returns an MsEdge between points for each arrow. */
static GArray *
join_points (const MsFlowPoint *points, guint32 count)
{
  g_autofree MsKeyed *order = sort_chains (points, count);
  GArray *edges = ms_array_new (MsEdge);

  for (guint32 i = 0, sender = MS_NONE; i < count; i++)
    {
      const MsFlowPoint *point = &points[order[i].index];

      if (sender != MS_NONE && points[sender].chain != point->chain)
        sender = MS_NONE;
      if (sender != MS_NONE && (point->role & MS_FLOW_RECEIVES)
          && !is_same_event (&points[sender].place, &point->place))
        *ms_array_push (edges, MsEdge) = (MsEdge){ sender, order[i].index };
      if (point->role & MS_FLOW_SENDS)
        sender = order[i].index;
      if (point->role & MS_FLOW_CLOSES)
        sender = MS_NONE;
    }
  return edges;
}

/* Sets the targets of a track's points, given in order of time, by one sweep over its slices. @begun has room
 * for them all. */
static void
attach_on_track (const MsTrace *self,
                 guint32 track,
                 MsFlowPoint *points,
                 const MsKeyed *order,
                 guint32 count,
                 guint32 *begun)
{
  const guint32 *slices = ms_buckets_get (&self->slices_by_track, track);
  guint32 n_slices = ms_buckets_size (&self->slices_by_track, track), n_seen = 0, n_earlier = 0, depth = 0;

  for (guint32 i = 0; i < count; i++)
    {
      MsFlowPlace *place = &points[order[i].index].place;

      while (n_seen < n_slices && self->items[slices[n_seen]].start <= place->time)
        begun[depth++] = slices[n_seen++];
      while (n_earlier < n_seen && self->items[slices[n_earlier]].start < place->time)
        n_earlier++;
      while (depth > 0 && self->items[begun[depth - 1]].end < place->time)
        depth--;
      if (place->binding == MS_BIND_NEXT)
        place->target = n_earlier < n_slices ? slices[n_earlier] : MS_NONE;
      else
        place->target = depth > 0 ? begun[depth - 1] : MS_NONE;
    }
}

/* Makes each point's target an item, or MS_NONE. */
static void
attach_points (const MsTrace *self, MsFlowPoint *points, guint32 count, const GArray *ends)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, count);
  g_autofree guint32 *begun = g_new (guint32, (gsize) self->counts.slices + 1);
  guint32 n_loose = 0;

  for (guint32 i = 0; i < count; i++)
    {
      MsFlowPlace *place = &points[i].place;

      if (place->binding == MS_BIND_END)
        place->target = g_array_index (ends, MsTraceEnd, place->target).item;
      else if (place->binding != MS_BIND_ITEM)
        order[n_loose++] = (MsKeyed){ ms_signed_key (place->time), i };
    }
  ms_sort_keyed (order, n_loose);
  for (guint32 i = 0; i < n_loose; i++)
    order[i].key = points[order[i].index].place.track;
  ms_sort_keyed (order, n_loose);
  for (guint32 first = 0, last = 0; first < n_loose; first = last)
    {
      while (last < n_loose && order[last].key == order[first].key)
        last++;
      attach_on_track (self, (guint32) order[first].key, points, order + first, last - first, begun);
    }
}

/* Gives a place that has no slice an anchor, and moves a place that precedes its slice into it. */
static void
settle (const MsTrace *self, MsFlowPlace *place, GArray *anchors, MsStringPool *names)
{
  if (place->target == MS_NONE)
    {
      place->target = self->n_items + anchors->len;
      *ms_array_push (anchors, MsTraceItem) = (MsTraceItem){ place->time,
                                                             place->time,
                                                             ms_string_pool_intern (names, "(flow)", -1),
                                                             MS_NONE,
                                                             place->track,
                                                             MS_NONE,
                                                             .kind = MS_TRACE_ANCHOR };
    }
  else if (place->target < self->n_items)
    place->time = MAX (place->time, self->items[place->target].start);
}

void
ms_trace_link_flows (MsTrace *self, GArray *points, const GArray *ends, MsStringPool *names)
{
  if (points->len == 0)
    return;

  MsFlowPoint *all = (MsFlowPoint *) points->data;
  g_autoptr (GArray) edges = join_points (all, points->len);
  g_autoptr (GArray) anchors = ms_array_new (MsTraceItem);

  if (edges->len == 0)
    return;
  attach_points (self, all, points->len, ends);
  self->n_arrows = edges->len;
  self->arrows = g_new (MsArrow, edges->len);
  for (guint i = 0; i < edges->len; i++)
    {
      MsFlowPlace *from = &all[g_array_index (edges, MsEdge, i).from].place,
                  *to = &all[g_array_index (edges, MsEdge, i).to].place;

      settle (self, from, anchors, names);
      settle (self, to, anchors, names);
      self->arrows[i] = (MsArrow){ from->target, to->target, from->time, to->time };
    }
  if (anchors->len > 0)
    {
      self->items = g_renew (MsTraceItem, self->items, (gsize) self->n_items + anchors->len);
      memcpy (self->items + self->n_items, anchors->data, anchors->len * sizeof (MsTraceItem));
      self->n_items += anchors->len;
    }
  ms_buckets_init_by (&self->arrows_from, self->n_items, MsArrow, self->arrows, from, self->n_arrows);
  ms_buckets_init_by (&self->arrows_to, self->n_items, MsArrow, self->arrows, to, self->n_arrows);
}

void
ms_trace_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  const MsTrace *self = run->records;

  if (self->n_arrows == 0 || item >= self->n_items)
    return;
  for (int is_incoming = FALSE; is_incoming <= TRUE; is_incoming++)
    MS_BUCKET_FOREACH (arrow, is_incoming ? &self->arrows_to : &self->arrows_from, item)
      {
        if (is_incoming && self->arrows[arrow].from == item)
          continue;
        if (limit-- == 0)
          return;
        g_array_append_val (arrows, self->arrows[arrow]);
      }
}

MsRef
ms_trace_follow (MsRun *run, MsRef ref, MsDirection direction)
{
  const MsTrace *self = run->records;
  gboolean upstream = direction == MS_UPSTREAM;
  guint32 best = MS_NONE;

  if (ref.kind != MS_REF_SLICE || self->n_arrows == 0 || ref.index >= self->n_items)
    return MS_NO_REF;
  MS_BUCKET_FOREACH (arrow, upstream ? &self->arrows_to : &self->arrows_from, ref.index)
    {
      guint32 other = upstream ? self->arrows[arrow].from : self->arrows[arrow].to;

      if (other != ref.index
          && (best == MS_NONE
              || (upstream ? self->items[other].end > self->items[best].end
                           : self->items[other].start < self->items[best].start)))
        best = other;
    }
  return ms_ref (MS_REF_SLICE, best);
}
