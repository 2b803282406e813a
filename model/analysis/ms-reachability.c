#include "model/analysis/ms-reachability.h"

#include "model/core/ms-parallel.h"

/* Targets are taken a band at a time, so a node's set of descendants takes this many words, not one bit a
 * node. */
#define BAND_WORDS 16
#define BAND (64 * BAND_WORDS)

typedef struct
{
  guint64 words[BAND_WORDS];
} Band;

typedef struct
{
  const MsDigraph *graph;
  const guint32 *position; /* in topological order */
  guint8 *implied;
  MsJob *job;
} Search;

static void
search_band (guint index, gpointer data)
{
  const Search *self = data;
  const MsDigraph *graph = self->graph;
  guint32 start = index * BAND, end = MIN (start + BAND, graph->n_nodes), first = start;

  if (!ms_job_check (self->job, NULL))
    return;

  /* Nothing before the earliest source of an edge into the band can lie on a path that implies one. */
  for (guint32 i = start; i < end; i++)
    MS_BUCKET_FOREACH (edge, &graph->in, graph->order[i])
      first = MIN (first, self->position[graph->edges[edge].from]);

  g_autofree Band *descendants = g_new0 (Band, end - first);

  for (guint32 i = end; i-- > first;)
    {
      Band indirect = { 0 }, *own = &descendants[i - first];

      MS_BUCKET_FOREACH (edge, &graph->out, graph->order[i])
        {
          guint32 target = self->position[graph->edges[edge].to];

          for (int word = 0; word < BAND_WORDS && target < end; word++)
            indirect.words[word] |= descendants[target - first].words[word];
        }
      *own = indirect;
      MS_BUCKET_FOREACH (edge, &graph->out, graph->order[i])
        {
          guint32 bit = self->position[graph->edges[edge].to] - start;

          if (bit >= BAND)
            continue;
          self->implied[edge] = indirect.words[bit / 64] >> bit % 64 & 1;
          own->words[bit / 64] |= G_GUINT64_CONSTANT (1) << bit % 64;
        }
    }
}

guint8 *
ms_find_implied_edges (const MsDigraph *graph, MsJob *job, GError **error)
{
  g_return_val_if_fail (graph->order != NULL, NULL);

  g_autofree guint32 *position = g_new (guint32, graph->n_nodes + 1);
  g_autofree guint8 *implied = g_new0 (guint8, graph->n_edges + 1);

  for (guint32 i = 0; i < graph->n_nodes; i++)
    position[graph->order[i]] = i;
  ms_parallel_for ((graph->n_nodes + BAND - 1) / BAND, search_band,
                   &(Search){ graph, position, implied, job });
  return ms_job_check (job, error) ? g_steal_pointer (&implied) : NULL;
}

GArray *
ms_find_detour (const MsDigraph *graph, guint32 edge)
{
  MsEdge ends = graph->edges[edge];
  g_autofree guint32 *onward = ms_indexes_new (graph->n_nodes); /* the next edge from each node found */
  g_autofree guint32 *queue = g_new (guint32, graph->n_nodes + 1);
  GArray *path = ms_array_new (guint32);
  guint32 count = 1;

  queue[0] = ends.to;
  for (guint32 i = 0; i < count && onward[ends.from] == MS_NONE; i++)
    MS_BUCKET_FOREACH (other, &graph->in, queue[i])
      {
        guint32 from = graph->edges[other].from;

        if (other != edge && from != ends.to && onward[from] == MS_NONE)
          {
            onward[from] = other;
            queue[count++] = from;
          }
      }
  for (guint32 node = ends.from; onward[node] != MS_NONE; node = graph->edges[onward[node]].to)
    g_array_append_val (path, onward[node]);
  return path;
}
