/* The timeline, with a group for each tile, and the call tree. */

#include "model/core/ms-parallel.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

static MsCounter *
new_counter (const MsChannel *channel, gint64 bin)
{
  guint32 count = channel->content->len;
  gint64 *time = g_new (gint64, (gsize) count + 1), end = 0;
  double *value = g_new (double, (gsize) count + 1);

  for (guint32 i = 0; i < count; i++)
    {
      time[i] = g_array_index (channel->content, MsChannelSample, i).cycle;
      value[i] = (double) g_array_index (channel->content, MsChannelSample, i).value;
      end = time[i] + bin;
    }
  time[count] = end;
  value[count] = 0;
  return ms_counter_new (time, value, count + channel->is_rate);
}

static void
add_tile (MsTimeline *timeline, const MsCerebras *self, const MsTileView *view, guint position)
{
  const MsTile *tile = self->tiles->pdata[position];
  g_autoptr (GPtrArray) channels = ms_cerebras_list_channels (self, tile, view);
  g_autofree char *name = ms_cerebras_name_tile (self, tile->index);

  ms_timeline_add_group (timeline, tile->index, name, 0)->detail =
      tile->program != NULL ? g_strdup (tile->program->name) : NULL;
  for (guint i = 0; i < channels->len; i++)
    {
      const MsChannel *channel = channels->pdata[i];
      const MsSlice *slices = (const MsSlice *) channel->content->data;
      MsLane *lane = ms_timeline_add_lane (timeline, position, "%s", channel->name);

      lane->unit = channel->unit;
      lane->samples = channel->samples;
      lane->bin = view->bin;
      lane->is_waiting = channel->is_waiting;
      lane->has_trains = channel->kind == MS_CHANNEL_INSTANTS && slices->item < self->n_wavelets
                         && view->shows[MS_SHOW_FLOW];
      if (channel->kind == MS_CHANNEL_COUNTER)
        lane->counter = new_counter (channel, view->bin);
      else
        ms_lane_set_slices (lane, slices, channel->content->len);
      if (channel->is_rate)
        lane->overhang =
            MAX (ms_counter_get_time (lane->counter, lane->counter->len - 1) - (self->last_cycle + 1), 0);
    }
}

typedef struct
{
  MsRun *run;
  const MsTileView *view;
  MsTimeline *timeline;
  MsJob *job;
} Building;

/* The trains are linked meanwhile, since a painter cannot wait for them. */
static void
build_part (guint index, gpointer data)
{
  const Building *building = data;
  const MsCerebras *self = building->run->records;

  if (index > 0)
    {
      ms_cerebras_get_trains (building->run, TRUE);
      return;
    }
  for (guint t = 0; t < self->tiles->len && ms_job_check (building->job, NULL); t++)
    add_tile (building->timeline, self, building->view, t);
  ms_timeline_finish (building->timeline);
}

MsTimeline *
ms_cerebras_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsTileView *view = ms_cerebras_get_view (run, error);

  if (view == NULL)
    return NULL;

  g_autoptr (MsTimeline) timeline =
      ms_timeline_new (run->names, (MsClock){ 0, ms_weight_unit_get_title (MS_WEIGHT_CYCLES) });

  timeline->overview_title = _ ("Tiles busy");
  ms_parallel_for (2, build_part, &(Building){ run, view, timeline, job });
  return ms_job_check (job, error) ? g_steal_pointer (&timeline) : NULL;
}

static void
add_stacks (MsCallBuilder *builder, const MsTile *tile, const MsTileView *view, const MsCallScope *scope)
{
  g_autoptr (GArray) nodes = ms_array_new (guint32); /* of the latest slice at each depth */

  for (guint32 i = 0; i < ms_tile_count (tile, MS_RECORD_SLICE); i++)
    {
      MsSlice slice = ms_tile_get_slice (tile, i);
      gint64 weight =
          ms_tile_view_clip (view, &slice) ? ms_call_scope_clip (scope, slice.start, slice.end) : 0;

      if (weight == 0)
        continue;
      if (slice.row >= nodes->len)
        g_array_set_size (nodes, slice.row + 1);
      g_array_index (nodes, guint32, slice.row) = ms_call_builder_add_nested (
          builder, slice.row > 0 ? g_array_index (nodes, guint32, slice.row - 1) : MS_CALL_ROOT, slice.name,
          (double) weight);
    }
}

/* Any lane of a tile stands for its stacks. */
MsCallTree *
ms_cerebras_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsCerebras *self = run->records;
  const MsTileView *view = ms_cerebras_get_view (run, NULL);
  const MsTimeline *timeline = scope->lanes != NULL ? ms_run_get_timeline (run, job, error) : NULL;
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (run->names, MS_WEIGHT_CYCLES);
  g_autofree guint8 *chosen = g_new0 (guint8, self->tiles->len + 1);

  if (scope->lanes != NULL && timeline == NULL)
    return NULL;
  for (guint32 lane = 0; timeline != NULL && lane < timeline->lanes->len; lane++)
    chosen[ms_timeline_get_lane (timeline, lane)->id] |= scope->lanes[lane];
  for (guint t = 0; t < self->tiles->len; t++)
    {
      if ((timeline == NULL || chosen[t]) && ms_tile_view_has_tile (view, self->tiles->pdata[t]))
        add_stacks (builder, self->tiles->pdata[t], view, scope);
      if (!ms_call_builder_check (builder, job, error))
        return NULL;
    }
  return ms_call_builder_finish (g_steal_pointer (&builder));
}
