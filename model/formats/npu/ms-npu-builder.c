/* From tasks in any order to ordered tasks, tracks, lanes and layers. */

#include "model/core/ms-parallel.h"
#include "model/formats/npu/ms-npu-private.h"

#define TEXT_BLOCK_SIZE (1 << 20)

void
ms_npu_builder_init (MsNpuBuilder *self, MsRun *run)
{
  *self = (MsNpuBuilder){ .run = run,
                          .npu = g_new0 (MsNpu, 1),
                          .tasks = ms_array_new (MsNpuTask),
                          .tracks = ms_array_new (MsNpuTrack),
                          .track_keys = ms_string_pool_new (),
                          .stated_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                          .scratch = g_string_new (NULL) };
  self->npu->texts = g_string_chunk_new (TEXT_BLOCK_SIZE);
  self->npu->caveats = ms_array_new (MsNpuCaveat);
  run->records = self->npu;
}

void
ms_npu_builder_clear (MsNpuBuilder *self)
{
  g_array_unref (self->tasks);
  g_array_unref (self->tracks);
  ms_string_pool_free (self->track_keys);
  g_hash_table_unref (self->stated_types);
  g_string_free (self->scratch, TRUE);
}

guint32
ms_npu_builder_find_track (MsNpuBuilder *self,
                           MsNpuEngine engine,
                           guint32 cluster,
                           gboolean holds_variants,
                           const char *queue)
{
  const char *name = holds_variants                          ? "DPU Variants"
                     : engine == MS_NPU_DMA && queue != NULL ? queue
                                                             : ms_npu_engines[engine].title;
  const guint32 numbers[] = { engine, cluster };

  g_string_append_len (g_string_assign (self->scratch, name), (const char *) numbers, sizeof numbers);

  guint32 track = ms_string_pool_intern_bytes (self->track_keys, self->scratch->str, self->scratch->len);

  if (track == self->tracks->len)
    *ms_array_push (self->tracks, MsNpuTrack) =
        (MsNpuTrack){ g_string_chunk_insert (self->npu->texts, name), engine, cluster, holds_variants };
  return track;
}

MsNpuTask *
ms_npu_builder_add (MsNpuBuilder *self,
                    guint32 track,
                    MsText name,
                    MsText args,
                    gint64 start,
                    gint64 duration)
{
  name.length = strnlen (name.text, name.length);

  char *text = g_string_set_size (self->scratch, name.length + 1 + args.length)->str;
  MsNpuTask *task = ms_array_push (self->tasks, MsNpuTask);

  memcpy (text, name.text, name.length);
  text[name.length] = '\0';
  if (args.length > 0)
    memcpy (text + name.length + 1, args.text, args.length);
  *task =
      (MsNpuTask){ .start = start,
                   .end = start + duration,
                   .name = g_string_chunk_insert_len (self->npu->texts, text, (gssize) self->scratch->len),
                   .layer = ms_intern_name (self->run->names, ms_npu_name_get_layer (name)),
                   .track = track,
                   .entry = MS_NONE };
  return task;
}

/* DMA comes first, then the clusters, then whatever else has no cluster. */
static guint64
rank_track (const MsNpuTrack *track)
{
  guint64 place = track->engine == MS_NPU_DMA && track->cluster == MS_NONE ? 0 : (guint64) track->cluster + 1;

  return (place * MS_NPU_N_ENGINES + track->engine) * 2 + (track->holds_variants != FALSE);
}

static gsize
measure_port (const char *queue)
{
  return strrchr (queue, ' ') != NULL ? (gsize) (strrchr (queue, ' ') - queue) : strlen (queue);
}

static int
compare_tracks (gconstpointer left, gconstpointer right, gpointer tracks)
{
  const MsNpuTrack *a = (MsNpuTrack *) tracks + *(const guint32 *) left,
                   *b = (MsNpuTrack *) tracks + *(const guint32 *) right;

  if (rank_track (a) != rank_track (b))
    return MS_COMPARE (rank_track (a), rank_track (b));

  /* Queues go by port, and of one port that from DDR comes before that from CMX. */
  g_autofree char *a_port = g_strndup (a->name, measure_port (a->name)),
                  *b_port = g_strndup (b->name, measure_port (b->name));

  return strcmp (a_port, b_port) != 0 ? strcmp (a_port, b_port) : strcmp (b->name, a->name);
}

static void
order_tracks (MsNpuBuilder *self)
{
  MsNpu *npu = self->npu;
  guint32 count = npu->n_tracks = self->tracks->len;
  g_autofree guint32 *order = g_new (guint32, count), *places = g_new (guint32, count);
  g_auto (MsIdMap) clusters = { 0 };

  for (guint32 i = 0; i < count; i++)
    order[i] = i;
  ms_sort_indexes (order, count, compare_tracks, self->tracks->data);
  npu->tracks = g_new (MsNpuTrack, count);
  for (guint32 i = 0; i < count; i++)
    {
      npu->tracks[i] = g_array_index (self->tracks, MsNpuTrack, order[i]);
      places[order[i]] = i;
      if (npu->tracks[i].cluster != MS_NONE && !npu->tracks[i].holds_variants)
        ms_id_map_number (&clusters, npu->tracks[i].cluster);
    }
  npu->n_clusters = clusters.len;
  for (guint32 i = 0; i < self->tasks->len; i++)
    g_array_index (self->tasks, MsNpuTask, i).track = places[g_array_index (self->tasks, MsNpuTask, i).track];
}

static int
compare_tasks (gconstpointer left, gconstpointer right, gpointer data)
{
  const MsNpuTask *a = left, *b = right;
  const MsNpuTrack *tracks = ((const MsNpu *) data)->tracks;
  int order = a->start != b->start ? MS_COMPARE (a->start, b->start) : strcmp (a->name, b->name);

  if (order != 0 || a->end != b->end)
    return order != 0 ? order : MS_COMPARE (b->end, a->end);

  /* No cluster comes before cluster 0. */
  return MS_COMPARE (ms_pair_key (tracks[a->track].engine, tracks[a->track].cluster + 1),
                     ms_pair_key (tracks[b->track].engine, tracks[b->track].cluster + 1));
}

int
ms_npu_compare_tasks (gconstpointer a, gconstpointer b, gpointer npu)
{
  const MsNpuTask *tasks = ((const MsNpu *) npu)->tasks;

  return compare_tasks (&tasks[*(const guint32 *) a], &tasks[*(const guint32 *) b], npu);
}

static void
order_tasks (MsNpuBuilder *self)
{
  MsNpu *npu = self->npu;
  const MsNpuTask *unsorted = (const MsNpuTask *) self->tasks->data;
  guint32 count = self->tasks->len;
  g_autofree MsKeyed *order = g_new (MsKeyed, count);
  gint64 origin = G_MAXINT64;

  for (guint32 i = 0; i < count; i++)
    origin = MIN (origin, unsorted[i].start);
  for (guint32 i = 0; i < count; i++)
    {
      guint64 is_variant = npu->tracks[unsorted[i].track].holds_variants != FALSE;

      order[i] = (MsKeyed){ is_variant << 63 | (guint64) (unsorted[i].start - origin), i };
      npu->n_variants += (guint32) is_variant;
    }
  npu->n_tasks = count - npu->n_variants;
  ms_sort_keyed (order, count);
  npu->tasks = g_new0 (MsNpuTask, count);
  for (guint32 first = 0, last = 0; first < count; first = last)
    {
      for (; last < count && order[last].key == order[first].key; last++)
        npu->tasks[last] = unsorted[order[last].index];
      if (last - first > 1)
        g_qsort_with_data (npu->tasks + first, (int) (last - first), sizeof (MsNpuTask), compare_tasks, npu);
    }
}

static void
pack_track (guint track, gpointer data)
{
  MsNpu *self = data;
  guint32 count = ms_buckets_size (&self->by_track, track);
  const guint32 *members = ms_buckets_get (&self->by_track, track);
  g_autofree MsSlice *slices = g_new (MsSlice, count + 1);

  for (guint32 i = 0; i < count; i++)
    slices[i] = (MsSlice){ self->tasks[members[i]].start, self->tasks[members[i]].end };
  ms_slices_pack (slices, count);
  for (guint32 i = 0; i < count; i++)
    if (slices[i].row > 0)
      {
        self->tasks[members[i]].lane = slices[i].row;
        self->tracks[track].n_lanes = MAX (self->tracks[track].n_lanes, slices[i].row);
      }
  self->tracks[track].n_lanes++;
}

static guint32
find_stated_type (const MsNpuBuilder *self, guint32 layer)
{
  const char *type = g_hash_table_lookup (self->stated_types, ms_string_pool_get (self->run->names, layer));

  return type != NULL ? ms_string_pool_intern (self->run->names, type, -1) : MS_NONE;
}

/* Returns FALSE if the durations cannot be added up. */
static gboolean
sum_layers (MsNpuBuilder *self)
{
  MsNpu *npu = self->npu;
  MsStringPool *names = self->run->names;
  gint64 sum = 0;

  npu->n_layer_names = ms_string_pool_get_count (names);
  npu->layers = g_new0 (MsNpuLayer, npu->n_layer_names);
  npu->layer_order = g_new0 (guint32, npu->n_layer_names);
  for (const MsNpuTask *task = npu->tasks; task < npu->tasks + npu->n_tasks; task++)
    {
      MsNpuLayer *layer = &npu->layers[task->layer];
      MsNpuEngine engine = npu->tracks[task->track].engine;

      if ((sum += task->end - task->start) >= MS_MAX_TICK)
        return FALSE;
      if (layer->n_tasks == 0)
        {
          *layer = (MsNpuLayer){ task->start, task->end, .type = find_stated_type (self, task->layer) };
          npu->layer_order[npu->n_layers++] = task->layer;
        }
      layer->end = MAX (layer->end, task->end);
      layer->busy[engine] += task->end - task->start;
      layer->compute += task->end - task->start;
      layer->n_tasks++;
      npu->engine_tasks[engine]++;
      if (layer->type != MS_NONE)
        continue;

      MsText type = ms_npu_name_get_type (task->name);

      if (type.length > 0)
        layer->type = ms_intern_name (names, type);
    }
  for (guint32 i = 0; i < npu->n_layers; i++)
    if (npu->layers[npu->layer_order[i]].type == MS_NONE)
      npu->layers[npu->layer_order[i]].type = ms_string_pool_intern (names, MS_NPU_UNKNOWN_TYPE, -1);
  return TRUE;
}

static int
compare_layers (gconstpointer left, gconstpointer right, gpointer data)
{
  const MsRun *run = data;
  const MsNpuLayer *layers = ms_npu_get (run)->layers;
  guint32 a = *(const guint32 *) left, b = *(const guint32 *) right;

  return layers[a].start != layers[b].start
             ? MS_COMPARE (layers[a].start, layers[b].start)
             : strcmp (ms_string_pool_get (run->names, a), ms_string_pool_get (run->names, b));
}

static void
pack_layers (MsRun *run, MsNpu *self)
{
  g_autofree MsSlice *slices = g_new (MsSlice, self->n_layers);

  ms_sort_indexes (self->layer_order, self->n_layers, compare_layers, run);
  for (guint32 i = 0; i < self->n_layers; i++)
    slices[i] = (MsSlice){ self->layers[self->layer_order[i]].start, self->layers[self->layer_order[i]].end };
  ms_slices_pack (slices, self->n_layers);
  for (guint32 i = 0; i < self->n_layers; i++)
    {
      self->layers[self->layer_order[i]].lane = slices[i].row;
      self->n_layer_lanes = MAX (self->n_layer_lanes, slices[i].row + 1);
    }
}

static void
complete_names (MsRun *run, MsNpu *self)
{
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    self->engine_names[engine] = ms_string_pool_intern (run->names, ms_npu_engines[engine].title, -1);
  if (self->blob != NULL)
    self->barrier_name = ms_string_pool_intern (run->names, "barrier", -1);
  run->name_kinds = ms_indexes_new (ms_string_pool_get_count (run->names));
  for (guint32 i = 0; i < self->n_layers; i++)
    run->name_kinds[self->layer_order[i]] = self->layers[self->layer_order[i]].type;
}

gboolean
ms_npu_builder_finish (MsNpuBuilder *self, MsJob *job, GError **error)
{
  MsNpu *npu = self->npu;

  order_tracks (self);
  order_tasks (self);
  if (npu->n_tasks == 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: the profile has no tasks"), self->run->path);
  if (!ms_job_check (job, error))
    return FALSE;
  if (!sum_layers (self))
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: its times add up to more than the limit of 146 years"),
                    self->run->path);
  ms_buckets_init_by (&npu->by_track, npu->n_tracks, MsNpuTask, npu->tasks, track,
                      npu->n_tasks + npu->n_variants);
  ms_parallel_for (npu->n_tracks, pack_track, npu);
  pack_layers (self->run, npu);
  complete_names (self->run, npu);
  ms_npu_measure (npu);
  ms_npu_find_caveats (self);
  return ms_job_check (job, error);
}
