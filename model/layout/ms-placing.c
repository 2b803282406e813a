/* Places each layer's vertices across the flow, in their order, as near as they can be to their neighbours.
 */

#include "model/layout/ms-layout-private.h"

#include <math.h>

#define SWEEPS 10
#define NODE_GAP 12
#define TRUNK_GAP 9

/* How strongly a segment pulls, by how many of its ends are on trunks: those should run straight. */
static const float pulls[] = { 1, 2, 10 };

/* Neighbours that are pressed together, and so move as one. */
typedef struct
{
  double sum, weight; /* of where its members would have the layer begin */
  guint32 end;
} Block;

static float
get_distance (const MsLayers *self, guint32 a, guint32 b)
{
  return (ms_layers_get_size (self, a).y + ms_layers_get_size (self, b).y) / 2
         + (a < self->n_nodes && b < self->n_nodes ? NODE_GAP : TRUNK_GAP);
}

static Block
get_wish (const MsLayers *self, guint32 vertex, double offset)
{
  /* A slight pull towards the middle keeps a long graph from wandering. */
  Block wish = { -0.002 * offset, 0.002 };

  for (MsDirection side = MS_UPSTREAM; side <= MS_DOWNSTREAM; side++)
    MS_BUCKET_FOREACH (segment, ms_digraph_get_edges (&self->segments, side), vertex)
      {
        guint32 other = ms_digraph_follow (&self->segments, segment, side);
        double pull = pulls[(vertex >= self->n_nodes) + (other >= self->n_nodes)];

        wish.sum += pull * (self->across[other] - offset);
        wish.weight += pull;
      }
  return wish;
}

/* The least-squares places that keep the order and the gaps: an isotonic regression, by pooling violators. */
static void
place_layer (MsLayers *self, guint32 layer, const float *offsets, Block *blocks)
{
  const guint32 *vertices = ms_buckets_get (&self->layers, layer);
  guint32 count = 0;

  for (guint32 i = 0; i < ms_buckets_size (&self->layers, layer); i++)
    {
      Block block = get_wish (self, vertices[i], offsets[vertices[i]]);

      for (; count > 0 && blocks[count - 1].sum * block.weight > block.sum * blocks[count - 1].weight;
           count--)
        {
          block.sum += blocks[count - 1].sum;
          block.weight += blocks[count - 1].weight;
        }
      block.end = i + 1;
      blocks[count++] = block;
    }
  for (guint32 block = 0, i = 0; block < count; block++)
    for (double origin = blocks[block].sum / blocks[block].weight; i < blocks[block].end; i++)
      self->across[vertices[i]] = (float) origin + offsets[vertices[i]];
}

/* Lines a vertex up with its only predecessor where there is room, since a slight bend looks like a mistake.
 */
static void
straighten_layer (MsLayers *self, guint32 layer)
{
  const guint32 *vertices = ms_buckets_get (&self->layers, layer);
  guint32 size = ms_buckets_size (&self->layers, layer);

  for (guint32 i = 0; i < size; i++)
    {
      if (ms_buckets_size (&self->segments.in, vertices[i]) != 1)
        continue;

      guint32 before = self->segments.edges[*ms_buckets_get (&self->segments.in, vertices[i])].from;
      float wanted = self->across[before];

      if (fabsf (wanted - self->across[vertices[i]])
              < (before >= self->n_nodes && vertices[i] >= self->n_nodes ? 120 : 24)
          && (i == 0
              || wanted >= self->across[vertices[i - 1]] + get_distance (self, vertices[i - 1], vertices[i]))
          && (i + 1 == size
              || wanted <= self->across[vertices[i + 1]] - get_distance (self, vertices[i], vertices[i + 1])))
        self->across[vertices[i]] = wanted;
    }
}

void
ms_layers_place (MsLayers *self, MsJob *job)
{
  g_autofree float *offsets =
      g_new0 (float, self->segments.n_nodes + 1); /* from its layer's first, packed tight */
  g_autofree Block *blocks = g_new0 (Block, self->segments.n_nodes + 1);

  self->across = g_new0 (float, self->segments.n_nodes + 1);
  for (guint32 layer = 0; layer < self->n_layers; layer++)
    {
      const guint32 *vertices = ms_buckets_get (&self->layers, layer);
      guint32 size = ms_buckets_size (&self->layers, layer);

      for (guint32 i = 1; i < size; i++)
        offsets[vertices[i]] = offsets[vertices[i - 1]] + get_distance (self, vertices[i - 1], vertices[i]);
      for (guint32 i = 0; i < size; i++)
        self->across[vertices[i]] = offsets[vertices[i]] - offsets[vertices[size - 1]] / 2;
    }
  for (int round = 0; round < SWEEPS && ms_job_check (job, NULL); round++)
    for (guint32 i = 0; i < self->n_layers; i++)
      place_layer (self, round % 2 == 0 ? i : self->n_layers - 1 - i, offsets, blocks);
  for (guint32 layer = 1; layer < self->n_layers; layer++)
    straighten_layer (self, layer);
}
