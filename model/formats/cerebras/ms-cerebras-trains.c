/* Trains: the wavelets that share an ident, or a colour where the trace has no idents. */

#include "model/core/ms-sort.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

guint32 *
ms_cerebras_link_trains (const MsCerebras *self, const MsTileView *view)
{
  guint32 *next = ms_indexes_new (self->n_wavelets), count = 0;
  g_autofree MsKeyed *order = g_new (MsKeyed, self->n_wavelets + 1);
  g_autofree const MsWavelet **wavelets = g_new (const MsWavelet *, self->n_wavelets + 1);
  MsIdMap trains[2] = { 0 }; /* by colour and by ident, to the latest wavelet */

  for (guint t = 0; view->shows[MS_SHOW_WAVELETS] && view->shows[MS_SHOW_FLOW] && t < self->tiles->len; t++)
    {
      const MsTile *tile = self->tiles->pdata[t];

      for (guint32 i = 0; i < ms_tile_count (tile, MS_RECORD_WAVELET) && ms_tile_view_has_tile (view, tile);
           i++)
        {
          guint32 item = tile->first_item[MS_RECORD_WAVELET] + i;

          wavelets[item] = ms_tile_get (tile, MS_RECORD_WAVELET, MsWavelet, i);
          if (ms_tile_view_has_cycle (view, wavelets[item]->cycle))
            order[count++] = (MsKeyed){ (guint64) wavelets[item]->cycle, item };
        }
    }
  ms_sort_keyed (order, count);
  for (guint32 i = 0; i < count; i++)
    {
      guint32 item = order[i].index;
      MsIdMap *map = &trains[wavelets[item]->has_ident];
      guint64 key = wavelets[item]->has_ident ? wavelets[item]->ident : wavelets[item]->color;
      guint32 latest = ms_id_map_add (map, key, item);

      if (latest != item)
        next[latest] = ms_id_map_probe (map, key)->value = item;
    }
  ms_id_map_clear (&trains[0]);
  ms_id_map_clear (&trains[1]);
  return next;
}

static gpointer
build_links (MsRun *run, guint backwards, MsJob *job, GError **error)
{
  const MsCerebras *self = run->records;

  if (!backwards)
    return ms_cerebras_link_trains (self, ms_cerebras_get_view (run, NULL));

  const guint32 *next = ms_cerebras_get_trains (run, FALSE);
  guint32 *previous = ms_indexes_new (self->n_wavelets);

  for (guint32 item = 0; item < self->n_wavelets; item++)
    if (next[item] != MS_NONE)
      previous[next[item]] = item;
  return previous;
}

const guint32 *
ms_cerebras_get_trains (MsRun *run, gboolean backwards)
{
  static const MsDerivation kind = { build_links, g_free };

  return ms_run_derive (run, &kind, backwards, NULL, NULL);
}

guint32 *
ms_cerebras_name_trains (MsRun *run)
{
  guint32 count = ms_cerebras_get (run)->n_wavelets, *trains = ms_indexes_new (count);
  const guint32 *next = ms_cerebras_get_trains (run, FALSE), *previous = ms_cerebras_get_trains (run, TRUE);

  for (guint32 first = 0; first < count; first++)
    if (previous[first] == MS_NONE && next[first] != MS_NONE)
      for (guint32 item = first; item != MS_NONE; item = next[item])
        trains[item] = first;
  return trains;
}

static gint64
get_cycle (const MsCerebras *self, guint32 item)
{
  MsRecordKind kind;
  guint32 index;
  const MsTile *tile = ms_cerebras_find_item (self, item, &kind, &index);

  return ms_tile_get (tile, kind, MsWavelet, index)->cycle;
}

static void
add_hop (const MsCerebras *self, guint32 from, guint32 to, GArray *arrows)
{
  *ms_array_push (arrows, MsArrow) = (MsArrow){ from, to, get_cycle (self, from), get_cycle (self, to) };
}

void
ms_cerebras_list_hops (MsRun *run, GArray *arrows)
{
  const MsCerebras *self = run->records;
  const guint32 *next = ms_cerebras_get_trains (run, FALSE);

  for (guint32 item = 0; item < self->n_wavelets; item++)
    if (next[item] != MS_NONE)
      add_hop (self, item, next[item], arrows);
}

/* The whole train, outwards from @item. */
void
ms_cerebras_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  const MsCerebras *self = run->records;

  if (item >= self->n_wavelets)
    return;

  const guint32 *next = ms_cerebras_get_trains (run, FALSE), *previous = ms_cerebras_get_trains (run, TRUE);

  for (guint32 first = item, last = item, count = 0; count < limit; count++)
    if (previous[first] != MS_NONE && (count % 2 == 0 || next[last] == MS_NONE))
      {
        add_hop (self, previous[first], first, arrows);
        first = previous[first];
      }
    else if (next[last] != MS_NONE)
      {
        add_hop (self, last, next[last], arrows);
        last = next[last];
      }
    else
      return;
}

MsRef
ms_cerebras_follow (MsRun *run, MsRef ref, MsDirection direction)
{
  return ref.kind == MS_REF_SLICE && ref.index < ms_cerebras_get (run)->n_wavelets
             ? ms_ref (MS_REF_SLICE, ms_cerebras_get_trains (run, direction == MS_UPSTREAM)[ref.index])
             : MS_NO_REF;
}
