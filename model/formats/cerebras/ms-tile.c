/* What can be asked of the records of one tile. */

#include "model/core/ms-sort.h"

#include "model/core/ms-search.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

void
ms_tile_free (MsTile *self)
{
  for (int kind = 0; kind < MS_N_RECORD_KINDS; kind++)
    g_clear_pointer (&self->records[kind], g_array_unref);
  for (guint32 i = 0; i < self->n_links; i++)
    ms_counter_free (self->links[i].levels);
  g_free (self->links);
  g_free (self);
}

static int
compare_links (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const MsLink *) a)->number, ((const MsLink *) b)->number);
}

void
ms_tile_split_links (MsTile *self)
{
  g_autoptr (GArray) records = g_steal_pointer (&self->records[MS_RECORD_BACKPRESSURE]);

  if (records == NULL)
    return;

  MsBackpressure *samples = (MsBackpressure *) records->data;
  g_auto (MsIdMap) position_of = { 0 };
  g_auto (MsBuckets) by_link = { 0 };
  GArray *links = ms_array_new (MsLink);

  for (guint i = 0; i < records->len; i++)
    {
      guint32 position = ms_id_map_number (&position_of, samples[i].link);

      if (position == links->len)
        ms_array_push (links, MsLink)->number = samples[i].link;
      samples[i].link = position;
    }
  ms_buckets_init_by (&by_link, links->len, MsBackpressure, samples, link, records->len);
  for (guint32 link = 0; link < links->len; link++)
    {
      guint32 count = ms_buckets_size (&by_link, link), *own = ms_buckets_get (&by_link, link);
      gint64 *time = g_new (gint64, count);
      double *value = g_new (double, count);

      for (guint32 i = 0; i < count; i++)
        {
          time[i] = samples[own[i]].cycle;
          value[i] = samples[own[i]].level;
        }
      g_array_index (links, MsLink, link).levels = ms_counter_new (time, value, count);
    }
  g_array_sort (links, compare_links);
  self->links = ms_array_finish (links, &self->n_links);
}

guint32
ms_tile_seek_dispatch (const MsTile *self, gint64 cycle)
{
  return MS_BISECT (at, 0, ms_tile_count (self, MS_RECORD_DISPATCH),
                    ms_tile_get (self, MS_RECORD_DISPATCH, MsDispatch, at)->cycle < cycle);
}

guint32
ms_tile_measure (const MsTile *self, MsFabricMeasure measure, gint64 from, gint64 until)
{
  guint32 value = 0;

  if (measure == MS_FABRIC_DISPATCHES)
    return from < until ? ms_tile_seek_dispatch (self, until) - ms_tile_seek_dispatch (self, from) : 0;
  for (guint32 i = 0; measure == MS_FABRIC_WAVELETS && i < ms_tile_count (self, MS_RECORD_WAVELET); i++)
    {
      gint64 cycle = ms_tile_get (self, MS_RECORD_WAVELET, MsWavelet, i)->cycle;

      value += cycle >= from && cycle < until;
    }
  for (guint32 i = 0; measure == MS_FABRIC_BACKPRESSURE && i < self->n_links; i++)
    {
      const MsCounter *levels = self->links[i].levels;
      guint32 first = ms_counter_seek (levels, 0, from - 1), end = ms_counter_seek (levels, 0, until - 1);
      guint32 highest = first < end ? (guint32) ms_counter_get_extremes (levels, first, end).max : 0;

      value = MAX (value, highest);
    }
  return value;
}
