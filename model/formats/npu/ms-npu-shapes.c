/* The lanes of a profile, and its stacks of type, layer and engine. A slice has the name of its layer. */

#include "model/core/ms-parallel.h"
#include "model/formats/npu/ms-npu-private.h"

/* Layers that are prefetched for overlap deeply, and so many rows would push the engines out of sight. */
#define MOST_OPEN_LAYER_LANES 12

static void
add_layers (const MsNpu *self, MsTimeline *timeline)
{
  g_autofree MsSlice *slices = g_new (MsSlice, self->n_layers);

  for (guint32 i = 0; i < self->n_layers; i++)
    {
      guint32 name = self->layer_order[i];
      const MsNpuLayer *layer = &self->layers[name];

      slices[i] =
          (MsSlice){ layer->start, layer->end, name, self->n_tasks + self->n_variants + name, layer->lane };
    }
  ms_timeline_add_group (timeline, 0, "Layers",
                         self->n_layer_lanes > MOST_OPEN_LAYER_LANES ? MS_GROUP_COLLAPSED : 0);
  ms_lane_set_slices (ms_timeline_add_lane (timeline, 0, "Layers"), slices, self->n_layers);
}

char *
ms_npu_track_name_process (const MsNpuTrack *self)
{
  return self->cluster != MS_NONE
             ? g_strdup_printf ("Cluster (%u)", self->cluster)
             : g_strdup (ms_npu_engine_has_clusters (self->engine) ? "Inference"
                                                                   : ms_npu_engines[self->engine].title);
}

typedef struct
{
  const MsNpu *npu;
  MsLane **lanes; /* by track */
} Filling;

/* A group for each process, and then a collapsed one for the variants of them all. */
static void
add_tracks (const Filling *self, MsTimeline *timeline)
{
  const MsNpu *npu = self->npu;

  for (guint32 i = 0; i < npu->n_tracks; i++)
    {
      g_autofree char *name = ms_npu_track_name_process (&npu->tracks[i]);

      if (i == 0 || !ms_npu_tracks_share_process (&npu->tracks[i - 1], &npu->tracks[i]))
        ms_timeline_add_group (timeline, i + 1, name, MS_GROUP_WORKERS);
      if (!npu->tracks[i].holds_variants)
        self->lanes[i] = ms_timeline_add_lane (timeline, i + 1, "%s", npu->tracks[i].name);
    }
  ms_timeline_add_group (timeline, npu->n_tracks + 1, "DPU Variants", MS_GROUP_COLLAPSED);
  for (guint32 i = 0; i < npu->n_tracks; i++)
    if (npu->tracks[i].holds_variants)
      {
        g_autofree char *name = ms_npu_track_name_process (&npu->tracks[i]);

        self->lanes[i] = ms_timeline_add_lane (timeline, i + 1, "%s", name);
      }
}

static void
fill_lane (guint track, gpointer data)
{
  const Filling *self = data;
  g_autofree MsSlice *slices = g_new (MsSlice, ms_buckets_size (&self->npu->by_track, track) + 1);
  guint32 count = 0;

  MS_BUCKET_FOREACH (index, &self->npu->by_track, track)
    {
      const MsNpuTask *task = &self->npu->tasks[index];

      slices[count++] = (MsSlice){ task->start, task->end, task->layer, index, task->lane };
    }
  ms_lane_set_slices (self->lanes[track], slices, count);
  self->lanes[track]->color = ms_npu_engines[self->npu->tracks[track].engine].color;
}

MsTimeline *
ms_npu_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsNpu *self = run->records;
  g_autoptr (MsTimeline) timeline = ms_timeline_new (run->names, (MsClock){ 1e9 });
  g_autofree MsLane **lanes = g_new0 (MsLane *, self->n_tracks);
  Filling filling = { self, lanes };

  add_layers (self, timeline);
  add_tracks (&filling, timeline);
  ms_parallel_for (self->n_tracks, fill_lane, &filling);
  if (!ms_job_check (job, error))
    return NULL;
  timeline->has_lane_colors = TRUE;
  timeline->overview_title = _ ("Engines busy");
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}

static gboolean
color_engine (const char *name, MsColor *color)
{
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    if (strcmp (name, ms_npu_engines[engine].title) == 0)
      {
        *color = ms_npu_engines[engine].color;
        return TRUE;
      }
  return FALSE;
}

static void
add_stack (const MsNpu *self, MsCallBuilder *builder, guint32 layer, MsNpuEngine engine, gint64 ns)
{
  if (ns == 0)
    return;

  guint32 type = ms_call_builder_get_child (builder, MS_CALL_ROOT, self->layers[layer].type);

  ms_call_builder_add (builder,
                       ms_call_builder_get_child (builder, ms_call_builder_get_child (builder, type, layer),
                                                  self->engine_names[engine]),
                       (double) ns);
}

MsCallTree *
ms_npu_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  static const MsFrameStyle style = { color_engine, strlen };
  const MsNpu *self = run->records;
  const MsTimeline *timeline = scope->lanes != NULL ? ms_run_get_timeline (run, job, error) : NULL;
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (run->names, MS_WEIGHT_NS);
  gboolean is_whole = ms_call_scope_is_whole (scope);
  MsPlace place;

  if (scope->lanes != NULL && timeline == NULL)
    return NULL;
  for (guint32 i = 0; i < self->n_layers && is_whole; i++)
    for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
      add_stack (self, builder, self->layer_order[i], engine,
                 self->layers[self->layer_order[i]].busy[engine]);
  for (guint32 i = 0; i < self->n_tasks && !is_whole; i++)
    {
      const MsNpuTask *task = &self->tasks[i];

      if (ms_is_checkpoint (i) && !ms_call_builder_check (builder, job, error))
        return NULL;
      if (timeline == NULL || (ms_timeline_locate (timeline, i, &place) && scope->lanes[place.lane]))
        add_stack (self, builder, task->layer, self->tracks[task->track].engine,
                   ms_call_scope_clip (scope, task->start, task->end));
    }

  MsCallTree *tree = ms_call_builder_finish (g_steal_pointer (&builder));

  tree->style = &style;
  return tree;
}
