/* The tiles of a Cerebras run: their list, their channels and how busy they are. */

#include "model/analysis/ms-tile-reports.h"

/* Returns the first slice of @tile that is in range. */
static MsRef
find_slice (const MsTile *tile, const MsTileView *view)
{
  for (guint32 i = 0; i < ms_tile_count (tile, MS_RECORD_SLICE); i++)
    if (ms_tile_get_slice (tile, i).end >= view->from)
      return ms_ref (MS_REF_SLICE, tile->first_item[MS_RECORD_SLICE] + i);
  return MS_NO_REF;
}

MsReport *
ms_tiles_report (const MsTileQuery *query)
{
  static const MsColumn columns[] = {
    { "tile", N_ ("Tile"), MS_UNIT_NUMBER },
    { "x", "x", MS_UNIT_NUMBER },
    { "y", "y", MS_UNIT_NUMBER },
    { "events", N_ ("Dispatches"), MS_UNIT_NUMBER },
    { "elf", N_ ("Program"), MS_UNIT_TEXT },
  };
  const MsCerebras *run = query->run->records;
  MsReport *report = ms_report_new (query->run->name);

  ms_report_add_count (report, "grid_width", _ ("Grid width"), run->width);
  ms_report_add_count (report, "grid_height", _ ("Grid height"), run->height);

  MsTable *table =
      ms_report_add_table (report, ms_table_new ("tiles", _ ("Tiles"), columns, G_N_ELEMENTS (columns)));

  for (guint t = 0; t < run->tiles->len; t++)
    {
      const MsTile *tile = run->tiles->pdata[t];
      guint32 count = ms_tile_count (tile, MS_RECORD_DISPATCH);

      if (count > 0)
        ms_table_add_row (table, find_slice (tile, query->view),
                          (MsValue[]){ ms_int (tile->index), ms_int (tile->index % run->width),
                                       ms_int (tile->index / run->width), ms_int (count),
                                       ms_text (tile->program != NULL ? tile->program->name : NULL) });
    }
  return report;
}

static MsValue
to_value (guint64 number)
{
  return number <= G_MAXINT64 ? ms_int ((gint64) number) : ms_real ((double) number);
}

static void
add_channel (MsTable *table, const MsTile *tile, const MsChannel *channel)
{
  static const char *const kinds[] = { "slices", "instants", "counter" };
  gboolean has_values = channel->kind != MS_CHANNEL_INSTANTS;
  guint64 sum = 0, most = 0;
  gint64 first = G_MAXINT64, last = 0;

  for (guint i = 0; i < channel->content->len; i++)
    if (channel->kind == MS_CHANNEL_COUNTER)
      {
        const MsChannelSample *sample = &g_array_index (channel->content, MsChannelSample, i);

        sum += MIN (sample->value, G_MAXUINT64 - sum);
        most = MAX (most, sample->value);
        first = MIN (first, sample->cycle);
        last = sample->cycle;
      }
    else
      {
        const MsSlice *slice = &g_array_index (channel->content, MsSlice, i);

        sum += slice->row == 0 ? (guint64) (slice->end - slice->start) : 0;
        most = MAX (most, slice->row + 1);
        first = MIN (first, slice->start);
        last = MAX (last, slice->end);
      }
  ms_table_add_row (table, MS_NO_REF,
                    (MsValue[]){ ms_int (tile->index), ms_text (channel->name),
                                 ms_text (kinds[channel->kind]), ms_int (channel->content->len),
                                 ms_value_if (has_values, to_value (sum)),
                                 ms_value_if (has_values, to_value (most)), ms_int (first), ms_int (last) });
}

static int
compare_channels (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const MsChannel *const *) a)->name, (*(const MsChannel *const *) b)->name);
}

MsReport *
ms_channels_report (const MsTileQuery *query, MsJob *job, GError **error)
{
  static const MsColumn columns[] = {
    { "tile", N_ ("Tile"), MS_UNIT_NUMBER },
    { "channel", N_ ("Channel"), MS_UNIT_TEXT },
    { "kind", N_ ("Kind"), MS_UNIT_TEXT },
    { "samples", N_ ("Samples"), MS_UNIT_NUMBER },
    { "sum", N_ ("Sum"), MS_UNIT_NUMBER },
    { "max", N_ ("Max"), MS_UNIT_NUMBER },
    { "first_cycle", N_ ("First cycle"), MS_UNIT_NUMBER },
    { "last_cycle", N_ ("Last cycle"), MS_UNIT_NUMBER },
  };
  const MsCerebras *run = query->run->records;
  g_autoptr (MsReport) report = ms_report_new (query->run->name);
  g_autofree guint32 *next = ms_cerebras_link_trains (run, query->view);
  gint64 n_trains = 0, n_hops = 0;

  for (guint32 item = 0; item < run->n_wavelets; item++)
    {
      n_hops += next[item] != MS_NONE;
      n_trains += next[item] != MS_NONE && next[next[item]] == MS_NONE;
    }
  ms_report_add_count (report, "bin_cycles", _ ("Cycles in a bin"), query->view->bin);
  ms_report_add_count (report, "flows", _ ("Trains"), n_trains);
  ms_report_add_count (report, "flow_arrows", _ ("Arrows"), n_hops);

  MsTable *table = ms_report_add_table (
      report, ms_table_new ("channels", _ ("Channels"), columns, G_N_ELEMENTS (columns)));

  for (guint t = 0; t < run->tiles->len; t++)
    {
      g_autoptr (GPtrArray) channels = ms_cerebras_list_channels (run, run->tiles->pdata[t], query->view);

      if (!ms_job_check (job, error))
        return NULL;
      g_ptr_array_sort (channels, compare_channels);
      for (guint i = 0; i < channels->len; i++)
        add_channel (table, run->tiles->pdata[t], channels->pdata[i]);
    }
  return g_steal_pointer (&report);
}

MsReport *
ms_fabric_report (const MsTileQuery *query, MsFabricMeasure measure)
{
  static const MsColumn columns[] = {
    { "tile", N_ ("Tile"), MS_UNIT_NUMBER },
    { "x", "x", MS_UNIT_NUMBER },
    { "y", "y", MS_UNIT_NUMBER },
    { "value", N_ ("Value"), MS_UNIT_NUMBER },
    { "elf", N_ ("Program"), MS_UNIT_TEXT },
  };
  const MsCerebras *run = query->run->records;
  MsReport *report = ms_report_new (query->run->name);
  MsTable *table =
      ms_report_add_table (report, ms_table_new ("tiles", _ ("Tiles"), columns, G_N_ELEMENTS (columns)));

  for (guint t = 0; t < run->tiles->len; t++)
    {
      const MsTile *tile = run->tiles->pdata[t];

      ms_table_add_row (
          table, find_slice (tile, query->view),
          (MsValue[]){ ms_int (tile->index), ms_int (tile->index % run->width),
                       ms_int (tile->index / run->width),
                       ms_int (ms_tile_measure (tile, measure, query->view->from, query->view->until)),
                       ms_text (tile->program != NULL ? tile->program->name : NULL) });
    }
  return report;
}
