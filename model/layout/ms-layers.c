/* From a ranked graph to one whose every segment joins neighbouring layers. */

#include "model/layout/ms-layout-private.h"

MsEdge
ms_layers_orient (const MsLayers *self, guint32 edge)
{
  MsEdge ends = self->request->graph->edges[edge];

  return self->layer_of[ends.from] <= self->layer_of[ends.to] ? ends : (MsEdge){ ends.to, ends.from };
}

guint32
ms_layers_get_trunk (const MsLayers *self, guint32 edge)
{
  MsEdge ends = ms_layers_orient (self, edge);

  return self->by_target[edge] ? 2 * ends.to + 1 : 2 * ends.from;
}

guint32
ms_layers_get_crossing (const MsLayers *self, guint32 edge, guint32 layer)
{
  guint32 trunk = ms_layers_get_trunk (self, edge), own = self->layer_of[trunk / 2];

  return self->trunks[trunk] + (layer > own ? layer - own : own - layer) - 1;
}

MsPoint
ms_layers_get_size (const MsLayers *self, guint32 vertex)
{
  MsPoint size = vertex < self->n_nodes ? self->request->sizes[vertex] : (MsPoint){ 0, 0 };

  return ms_flow_is_vertical (self->request->flow) ? (MsPoint){ size.y, size.x } : size;
}

static guint32
get_span (const MsLayers *self, guint32 edge)
{
  MsEdge ends = ms_layers_orient (self, edge);

  return self->layer_of[ends.to] - self->layer_of[ends.from];
}

static void
choose_trunks (MsLayers *self)
{
  guint32 n_edges = self->request->graph->n_edges;
  g_autofree guint32 *n_long = g_new0 (guint32, 2 * (gsize) self->n_nodes + 1);

  for (guint32 edge = 0; edge < n_edges; edge++)
    if (get_span (self, edge) > 1)
      {
        n_long[2 * ms_layers_orient (self, edge).from]++;
        n_long[2 * ms_layers_orient (self, edge).to + 1]++;
      }
  self->by_target = g_new0 (guint8, n_edges + 1);
  for (guint32 edge = 0; edge < n_edges; edge++)
    self->by_target[edge] =
        n_long[2 * ms_layers_orient (self, edge).to + 1] > n_long[2 * ms_layers_orient (self, edge).from];
}

/* Returns the number of vertices. */
static guint32
add_trunk_vertices (MsLayers *self)
{
  g_autofree guint8 *lengths = g_new0 (guint8, 2 * (gsize) self->n_nodes + 1);
  guint32 n_vertices = self->n_nodes;

  for (guint32 edge = 0; edge < self->request->graph->n_edges; edge++)
    {
      guint32 span = get_span (self, edge), trunk = ms_layers_get_trunk (self, edge);

      if (span > 1 && span <= MS_MAX_LOCAL_SPAN)
        lengths[trunk] = (guint8) MAX (lengths[trunk], span - 1);
    }
  self->trunks = g_new (guint32, 2 * (gsize) self->n_nodes + 1);
  for (guint32 trunk = 0; trunk < 2 * self->n_nodes; trunk++)
    {
      self->trunks[trunk] = n_vertices;
      n_vertices += lengths[trunk];
    }
  self->layer_of = g_renew (guint32, self->layer_of, n_vertices + 1);
  for (guint32 trunk = 0; trunk < 2 * self->n_nodes; trunk++)
    for (guint32 step = 1; step <= lengths[trunk]; step++)
      self->layer_of[self->trunks[trunk] + step - 1] =
          trunk % 2 ? self->layer_of[trunk / 2] - step : self->layer_of[trunk / 2] + step;
  return n_vertices;
}

static void
add_segments (MsLayers *self, guint32 n_vertices)
{
  gsize most = (gsize) self->request->graph->n_edges + n_vertices - self->n_nodes + 1;
  g_autofree guint32 *shared =
      ms_indexes_new (n_vertices); /* by trunk vertex: its segment towards the trunk's node */
  MsEdge *segments = g_new (MsEdge, most);
  guint32 count = 0;

  self->weights = g_new0 (guint32, most);
  for (guint32 edge = 0; edge < self->request->graph->n_edges; edge++)
    {
      MsEdge ends = ms_layers_orient (self, edge);
      guint32 from = ends.from, last = self->layer_of[ends.to];

      for (guint32 layer = self->layer_of[from] + 1;
           layer <= last && get_span (self, edge) <= MS_MAX_LOCAL_SPAN; layer++)
        {
          guint32 to = layer == last ? ends.to : ms_layers_get_crossing (self, edge, layer),
                  outer = self->by_target[edge] ? from : to;
          guint32 segment = outer >= self->n_nodes ? shared[outer] : MS_NONE;

          if (segment == MS_NONE)
            segments[segment = count++] = (MsEdge){ from, to };
          shared[outer] = segment;
          self->weights[segment]++;
          from = to;
        }
    }
  ms_digraph_init (&self->segments, n_vertices, segments, count);
}

void
ms_layers_init (MsLayers *self, const MsLayoutRequest *request)
{
  *self = (MsLayers){ .request = request,
                      .n_nodes = request->graph->n_nodes,
                      .layer_of = ms_layout_rank (request->graph) };
  for (guint32 node = 0; node < self->n_nodes; node++)
    self->n_layers = MAX (self->n_layers, self->layer_of[node] + 1);
  choose_trunks (self);

  guint32 n_vertices = add_trunk_vertices (self);

  add_segments (self, n_vertices);
  ms_buckets_init (&self->layers, self->n_layers, self->layer_of, sizeof (guint32), n_vertices);
}

void
ms_layers_clear (MsLayers *self)
{
  g_free (self->layer_of);
  ms_digraph_clear (&self->segments);
  g_free (self->weights);
  ms_buckets_clear (&self->layers);
  g_free (self->across);
  g_free (self->by_target);
  g_free (self->trunks);
}
