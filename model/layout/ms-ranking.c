#include "model/layout/ms-layout.h"

#define TIGHTENING_ROUNDS 4

typedef struct
{
  const MsDigraph *graph;
  guint32 *position; /* in an order that all edges follow but those that close cycles */
  gint64 *rank;
} Ranking;

/* How many edges pull a node each way, and the ranks between which they let it lie. */
typedef struct
{
  guint32 n_before, n_after;
  gint64 earliest, latest;
} Freedom;

static Freedom
measure_freedom (const Ranking *self, guint32 node)
{
  Freedom freedom = { 0, 0, G_MININT64, G_MAXINT64 };

  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM; direction++)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (self->graph, direction), node)
      {
        guint32 other = ms_digraph_follow (self->graph, edge, direction);

        if (self->position[other] < self->position[node])
          {
            freedom.n_before++;
            freedom.earliest = MAX (freedom.earliest, self->rank[other] + 1);
          }
        else if (other != node)
          {
            freedom.n_after++;
            freedom.latest = MIN (freedom.latest, self->rank[other] - 1);
          }
      }
  return freedom;
}

guint32 *
ms_layout_rank (const MsDigraph *graph)
{
  g_autofree guint32 *order = ms_digraph_sort_loosely (graph);
  g_autofree guint32 *position = g_new0 (guint32, graph->n_nodes + 1);
  g_autofree gint64 *rank = g_new0 (gint64, graph->n_nodes + 1);
  guint32 *layers = g_new0 (guint32, graph->n_nodes + 1);
  Ranking self = { graph, position, rank };

  for (guint32 i = 0; i < graph->n_nodes; i++)
    position[order[i]] = i;

  /* Each node goes as early as it can, and then towards the side with more edges, which shortens them in sum.
   * Ties go late, so that a chain that hangs from a source follows its consumer. */
  for (int round = 0; round < TIGHTENING_ROUNDS; round++)
    {
      for (guint32 i = 0; i < graph->n_nodes; i++)
        {
          Freedom freedom = measure_freedom (&self, order[i]);

          if (freedom.n_before > (round == 0 ? 0 : freedom.n_after))
            rank[order[i]] = freedom.earliest;
        }
      for (guint32 i = graph->n_nodes; i-- > 0;)
        {
          Freedom freedom = measure_freedom (&self, order[i]);

          if (freedom.n_after > 0 && freedom.n_after >= freedom.n_before)
            rank[order[i]] = freedom.latest;
        }
    }

  /* Ranks stay between 0 and the longest path. Those left empty are closed up. */
  g_autofree guint32 *n_earlier = g_new0 (guint32, graph->n_nodes + 2);

  for (guint32 node = 0; node < graph->n_nodes; node++)
    n_earlier[rank[node] + 1] = 1;
  for (guint32 i = 0; i < graph->n_nodes; i++)
    n_earlier[i + 1] += n_earlier[i];
  for (guint32 node = 0; node < graph->n_nodes; node++)
    layers[node] = n_earlier[rank[node]];
  return layers;
}
