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

guint32 *
ms_digraph_sort_depth_first (const MsDigraph *self)
{
  guint32 *order = g_new0 (guint32, self->n_nodes + 1), unplaced = self->n_nodes;
  g_autofree guint32 *next = ms_indexes_new (self->n_nodes); /* of a node's edges, once it has been reached */
  g_autofree guint32 *stack = g_new (guint32, self->n_nodes + 1);

  for (guint64 i = 0; i < 2 * (guint64) self->n_nodes; i++)
    {
      guint32 root = (guint32) (i < self->n_nodes ? i : i - self->n_nodes), depth = 1;

      if (next[root] != MS_NONE || (i < self->n_nodes && ms_buckets_size (&self->in, root) > 0))
        continue;
      next[stack[0] = root] = 0;
      while (depth > 0)
        {
          guint32 node = stack[depth - 1];

          if (next[node] == ms_buckets_size (&self->out, node))
            {
              order[--unplaced] = stack[--depth];
              continue;
            }

          guint32 target = self->edges[ms_buckets_get (&self->out, node)[next[node]++]].to;

          if (next[target] == MS_NONE)
            next[stack[depth++] = target] = 0;
        }
    }
  return order;
}

guint32 *
ms_digraph_sort_loosely (const MsDigraph *self)
{
  return self->order != NULL ? g_memdup2 (self->order, (self->n_nodes + 1) * sizeof (guint32))
                             : ms_digraph_sort_depth_first (self);
}

/* Kosaraju's method: taken in that order, what a node reaches backwards and is still free is its component.
 */
guint8 *
ms_digraph_flag_cycles (const MsDigraph *self)
{
  g_autofree guint32 *order = ms_digraph_sort_depth_first (self), *component = ms_indexes_new (self->n_nodes),
                     *stack = g_new (guint32, self->n_nodes + 1);
  guint8 *flags = g_new (guint8, self->n_edges + 1);

  for (guint32 i = 0; i < self->n_nodes; i++)
    {
      guint32 depth = component[order[i]] == MS_NONE;

      if (depth > 0)
        component[stack[0] = order[i]] = i;
      while (depth > 0)
        {
          guint32 node = stack[--depth];

          MS_BUCKET_FOREACH (edge, &self->in, node)
            if (component[self->edges[edge].from] == MS_NONE)
              component[stack[depth++] = self->edges[edge].from] = i;
        }
    }
  for (guint32 edge = 0; edge < self->n_edges; edge++)
    flags[edge] = component[self->edges[edge].from] == component[self->edges[edge].to];
  return flags;
}
