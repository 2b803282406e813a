/* Orders each layer so that few edges cross: sweeps that sort it by the mean place of its neighbours. */

#include "model/layout/ms-layout-private.h"

#define SWEEPS 12

typedef struct
{
  MsLayers *layers;
  guint32 *position; /* by vertex, within its layer */
  MsKeyed *keys;
  guint32 *tree;
} Ordering;

static void
note_positions (Ordering *self, guint32 layer)
{
  guint32 position = 0;

  MS_BUCKET_FOREACH (vertex, &self->layers->layers, layer)
    self->position[vertex] = position++;
}

/* Vertices that a search finds together stay together, which a tree's need no more than. */
static void
order_by_search (Ordering *self)
{
  MsLayers *layers = self->layers;
  g_autofree guint32 *order = ms_digraph_sort_depth_first (&layers->segments);
  g_autofree guint32 *next = g_memdup2 (layers->layers.offsets, (layers->n_layers + 1) * sizeof (guint32));

  for (guint32 i = layers->segments.n_nodes; i-- > 0;)
    layers->layers.items[next[layers->layer_of[order[i]]]++] = order[i];
  for (guint32 layer = 0; layer < layers->n_layers; layer++)
    note_positions (self, layer);
}

/* A vertex without neighbours on that side keeps its place. */
static void
sort_layer (Ordering *self, guint32 layer, MsDirection side)
{
  const MsDigraph *segments = &self->layers->segments;
  const MsBuckets *neighbours = ms_digraph_get_edges (segments, side);
  guint32 *vertices = ms_buckets_get (&self->layers->layers, layer),
          size = ms_buckets_size (&self->layers->layers, layer), count = 0;

  for (guint32 i = 0; i < size; i++)
    {
      guint64 sum = 0, weight = 0;

      MS_BUCKET_FOREACH (segment, neighbours, vertices[i])
        {
          sum += (guint64) self->layers->weights[segment]
                 * self->position[ms_digraph_follow (segments, segment, side)];
          weight += self->layers->weights[segment];
        }
      if (weight > 0)
        self->keys[count++] = (MsKeyed){ 64 * sum / weight, vertices[i] };
    }
  ms_sort_keyed (self->keys, count);
  for (guint32 i = 0, next = 0; i < size; i++)
    if (ms_buckets_size (neighbours, vertices[i]) > 0)
      vertices[i] = self->keys[next++].index;
  note_positions (self, layer);
}

/* Counts the pairs of edges that cross after @layer, with a Fenwick tree of where those seen so far end. */
static guint64
count_crossings (const Ordering *self, guint32 layer)
{
  const MsLayers *layers = self->layers;
  guint32 size = ms_buckets_size (&layers->layers, layer + 1);
  guint64 crossings = 0;

  memset (self->tree, 0, (size + 1) * sizeof (guint32));
  MS_BUCKET_FOREACH (vertex, &layers->layers, layer)
    {
      MS_BUCKET_FOREACH (segment, &layers->segments.out, vertex)
        for (guint32 at = size - 1 - self->position[layers->segments.edges[segment].to]; at > 0; at &= at - 1)
          crossings += (guint64) layers->weights[segment] * self->tree[at];
      MS_BUCKET_FOREACH (segment, &layers->segments.out, vertex)
        for (guint32 at = size - self->position[layers->segments.edges[segment].to]; at <= size;
             at += at & -at)
          self->tree[at] += layers->weights[segment];
    }
  return crossings;
}

static guint64
sweep (Ordering *self, MsDirection side)
{
  guint32 n_layers = self->layers->n_layers;
  guint64 crossings = 0;

  for (guint32 i = 1; i < n_layers; i++)
    {
      guint32 layer = side == MS_UPSTREAM ? i : n_layers - 1 - i;

      sort_layer (self, layer, side);
      crossings += count_crossings (self, side == MS_UPSTREAM ? layer - 1 : layer);
    }
  return crossings;
}

void
ms_layers_order (MsLayers *self, MsJob *job)
{
  gsize n_vertices = self->segments.n_nodes;
  g_autofree guint32 *position = g_new0 (guint32, n_vertices + 1), *tree = g_new (guint32, n_vertices + 1),
                     *best = g_new0 (guint32, n_vertices + 1);
  g_autofree MsKeyed *keys = g_new0 (MsKeyed, n_vertices + 1);
  Ordering ordering = { self, position, keys, tree };
  guint64 fewest = G_MAXUINT64;

  order_by_search (&ordering);
  for (int round = 0; round < SWEEPS && fewest > 0 && (round == 0 || ms_job_check (job, NULL)); round++)
    {
      guint64 crossings = sweep (&ordering, round % 2 == 0 ? MS_UPSTREAM : MS_DOWNSTREAM);

      if (crossings < fewest)
        memcpy (best, self->layers.items, n_vertices * sizeof *best);
      fewest = MIN (fewest, crossings);
    }
  memcpy (self->layers.items, best, n_vertices * sizeof *best);
}
