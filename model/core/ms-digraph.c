#include "model/core/ms-digraph.h"

static guint32 *
sort_topologically (const MsDigraph *self)
{
  g_autofree guint32 *order = g_new (guint32, self->n_nodes + 1);
  g_autofree guint32 *waiting = g_new (guint32, self->n_nodes + 1);
  guint32 count = 0;

  for (guint32 node = 0; node < self->n_nodes; node++)
    {
      waiting[node] = ms_buckets_size (&self->in, node);
      if (waiting[node] == 0)
        order[count++] = node;
    }
  for (guint32 i = 0; i < count; i++)
    MS_BUCKET_FOREACH (edge, &self->out, order[i])
      if (--waiting[self->edges[edge].to] == 0)
        order[count++] = self->edges[edge].to;
  return count == self->n_nodes ? g_steal_pointer (&order) : NULL;
}

void
ms_digraph_init (MsDigraph *self, guint32 n_nodes, MsEdge *edges, guint32 n_edges)
{
  *self = (MsDigraph){ .n_nodes = n_nodes, .n_edges = n_edges, .edges = edges };
  ms_buckets_init_by (&self->in, n_nodes, MsEdge, edges, to, n_edges);
  ms_buckets_init_by (&self->out, n_nodes, MsEdge, edges, from, n_edges);
  self->order = sort_topologically (self);
}

void
ms_digraph_clear (MsDigraph *self)
{
  g_clear_pointer (&self->edges, g_free);
  g_clear_pointer (&self->order, g_free);
  ms_buckets_clear (&self->in);
  ms_buckets_clear (&self->out);
}
