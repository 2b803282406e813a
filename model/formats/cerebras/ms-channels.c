#include "model/core/ms-sort.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

typedef struct
{
  const MsCerebras *run;
  const MsTile *tile;
  const MsTileView *view;
  GPtrArray *channels;
} Builder;

static void
free_channel (gpointer data)
{
  MsChannel *channel = data;

  g_array_unref (channel->content);
  g_free ((char *) channel->name);
  g_free (channel);
}

/* Takes the content of @channel, and copies its name. */
static void
add_channel (Builder *self, MsChannel channel)
{
  if (channel.content->len == 0)
    {
      g_array_unref (channel.content);
      return;
    }
  channel.name = g_strdup (channel.name);
  g_ptr_array_add (self->channels, g_memdup2 (&channel, sizeof channel));
}

static inline void
add_sample (GArray *samples, gint64 cycle, guint64 value)
{
  *ms_array_push (samples, MsChannelSample) = (MsChannelSample){ cycle, value };
}

/* Returns the records of @kind that are in range, as MsKeyed in order of cycle. */
static GArray *
select_records (const Builder *self, MsRecordKind kind)
{
  guint32 count = ms_tile_count (self->tile, kind), kept = 0;
  GArray *order = g_array_set_size (ms_array_new (MsKeyed), count);
  MsKeyed *keys = (MsKeyed *) order->data;
  gboolean is_sorted = TRUE;

  for (guint32 i = 0; i < count; i++)
    {
      gint64 cycle = ms_tile_get_cycle (self->tile, kind, i);

      if (!ms_tile_view_has_cycle (self->view, cycle))
        continue;
      is_sorted &= kept == 0 || keys[kept - 1].key <= (guint64) cycle;
      keys[kept++] = (MsKeyed){ (guint64) cycle, i };
    }
  if (!is_sorted)
    ms_sort_keyed (keys, kept);
  return g_array_set_size (order, kept);
}

static void
add_calls (Builder *self)
{
  GArray *slices = ms_array_new (MsSlice);

  for (guint32 i = 0; i < ms_tile_count (self->tile, MS_RECORD_SLICE); i++)
    {
      MsSlice slice = ms_tile_get_slice (self->tile, i);

      if (ms_tile_view_clip (self->view, &slice))
        *ms_array_push (slices, MsSlice) = slice;
    }
  add_channel (self, (MsChannel){ "calls", MS_CHANNEL_SLICES, .content = slices });
}

static void
add_rate (Builder *self, const char *name, MsRecordKind kind)
{
  g_autoptr (GArray) order = select_records (self, kind);
  GArray *samples = ms_array_new (MsChannelSample);
  gint64 bin = self->view->bin, end = 0;

  for (guint i = 0; i < order->len; i++)
    {
      gint64 cycle = (gint64) g_array_index (order, MsKeyed, i).key;

      if (cycle >= end)
        {
          if (i > 0 && cycle - end >= bin)
            add_sample (samples, end, 0);
          end = cycle - cycle % bin + bin;
          add_sample (samples, end - bin, 0);
        }
      g_array_index (samples, MsChannelSample, samples->len - 1).value++;
    }
  add_channel (self, (MsChannel){ name, MS_CHANNEL_COUNTER, kind == MS_RECORD_DISPATCH ? "instr" : "wvlt",
                                  .is_rate = TRUE, .content = samples });
}

/* Returns the end of the run of equal keys that begins at @first. */
static guint
find_run_end (const GArray *order, guint first)
{
  guint end = first;

  while (end < order->len
         && g_array_index (order, MsKeyed, end).key == g_array_index (order, MsKeyed, first).key)
    end++;
  return end;
}

static void
add_backpressure (Builder *self, const MsLink *link)
{
  const MsTileView *view = self->view;
  const MsCounter *levels = link->levels;
  g_autofree char *name = g_strdup_printf ("backpressure L%u", link->number);
  GArray *samples = ms_array_new (MsChannelSample);
  gboolean is_raw = view->shows[MS_SHOW_RAW_BACKPRESSURE];
  guint32 first = ms_counter_seek (levels, 0, view->from - 1),
          end = ms_counter_seek (levels, 0, view->until - 1);

  for (guint32 i = first, next; i < end; i = next)
    {
      gint64 start =
          ms_counter_get_time (levels, i) - (is_raw ? 0 : ms_counter_get_time (levels, i) % view->bin);

      next = is_raw ? i + 1 : ms_counter_seek (levels, i, MIN (start + view->bin, view->until) - 1);
      add_sample (samples, start, (guint64) ms_counter_get_extremes (levels, i, next).max);
    }
  add_channel (self, (MsChannel){ name, MS_CHANNEL_COUNTER, "level", .is_waiting = TRUE, .content = samples,
                                  .samples = !is_raw && end - first == levels->len ? levels : NULL });
}

static void
add_markers (Builder *self, const char *name, MsRecordKind kind)
{
  g_autoptr (GArray) order = select_records (self, kind);
  GArray *markers = g_array_set_size (ms_array_new (MsSlice), order->len);

  for (guint i = 0; i < order->len; i++)
    {
      MsKeyed at = g_array_index (order, MsKeyed, i);

      g_array_index (markers, MsSlice, i) =
          (MsSlice){ (gint64) at.key, (gint64) at.key,
                     ms_cerebras_name_record (self->run, self->tile, kind, at.index),
                     self->tile->first_item[kind] + at.index };
    }
  add_channel (self, (MsChannel){ name, MS_CHANNEL_INSTANTS, .content = markers });
}

static void
add_operands (Builder *self)
{
  static const char *const names[MS_N_OPERANDS] = { "reg.dest", "reg.src0", "reg.src1", "reg.src2" };
  g_autoptr (GArray) order = select_records (self, MS_RECORD_OPERANDS);

  for (int operand = 0; operand < MS_N_OPERANDS; operand++)
    {
      GArray *samples = ms_array_new (MsChannelSample);

      for (guint i = 0; i < order->len; i++)
        {
          const MsOperands *record = ms_tile_get (self->tile, MS_RECORD_OPERANDS, MsOperands,
                                                  g_array_index (order, MsKeyed, i).index);

          if (record->values[operand] != MS_NONE)
            add_sample (samples, record->cycle, record->values[operand]);
        }
      add_channel (self, (MsChannel){ names[operand], MS_CHANNEL_COUNTER, "value", .content = samples });
    }
}

static void
add_debug_counters (Builder *self)
{
  static const char letters[] = "wts";
  g_autoptr (GArray) order = select_records (self, MS_RECORD_DEBUG);
  MsKeyed *keys = (MsKeyed *) order->data;

  for (guint i = 0; i < order->len; i++)
    keys[i].key = ms_tile_get (self->tile, MS_RECORD_DEBUG, MsDebugCounters, keys[i].index)->color;
  ms_sort_keyed (keys, order->len);
  for (guint first = 0, end; first < order->len; first = end)
    {
      end = find_run_end (order, first);
      for (int which = 0; letters[which] != '\0'; which++)
        {
          g_autofree char *name =
              g_strdup_printf ("dbg.count_%c c%u", letters[which], (guint) keys[first].key);
          GArray *samples = ms_array_new (MsChannelSample);

          for (guint i = first; i < end; i++)
            {
              const MsDebugCounters *record =
                  ms_tile_get (self->tile, MS_RECORD_DEBUG, MsDebugCounters, keys[i].index);

              add_sample (samples, record->cycle, record->counts[which]);
            }
          add_channel (self, (MsChannel){ name, MS_CHANNEL_COUNTER, "count", .content = samples });
        }
    }
}

GPtrArray *
ms_cerebras_list_channels (const MsCerebras *run, const MsTile *tile, const MsTileView *view)
{
  Builder self = { run, tile, view, g_ptr_array_new_with_free_func (free_channel) };

  if (!ms_tile_view_has_tile (view, tile))
    return self.channels;
  if (view->shows[MS_SHOW_CALLS])
    add_calls (&self);
  if (view->shows[MS_SHOW_DISPATCH_RATE])
    add_rate (&self, "dispatch/bin", MS_RECORD_DISPATCH);
  if (view->shows[MS_SHOW_WAVELET_RATE])
    add_rate (&self, "wavelets/bin", MS_RECORD_WAVELET);
  for (guint32 i = 0; view->shows[MS_SHOW_BACKPRESSURE] && i < tile->n_links; i++)
    add_backpressure (&self, &tile->links[i]);
  if (view->shows[MS_SHOW_WAVELETS])
    add_markers (&self, "wavelets", MS_RECORD_WAVELET);
  if (view->shows[MS_SHOW_ROUTER])
    add_markers (&self, "router", MS_RECORD_SWITCH);
  if (view->shows[MS_SHOW_OPERANDS])
    add_operands (&self);
  if (view->shows[MS_SHOW_DEBUG])
    add_debug_counters (&self);
  return self.channels;
}
