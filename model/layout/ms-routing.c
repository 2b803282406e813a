/* Spaces the layers, runs the edges between them, and turns the picture to its flow. */

#include "model/layout/ms-layout-private.h"

#include <math.h>

#define LEAST_GAP 52
#define WIDEST_GAP 700
#define GAP_PER_RISE 0.16 /* steep edges get more room, or they could not be told apart */
#define TRACK_GAP 10
#define LOOP_SIZE 18

/* How far the picture reaches to one side in each layer: a segment tree that raises and reads stretches. */
typedef struct
{
  float *highest, *floor;
  guint32 size;
} Skyline;

static Skyline
new_skyline (guint32 size)
{
  Skyline self = { g_new0 (float, 8 * (gsize) size + 2), NULL, size };

  self.floor = self.highest + 4 * (gsize) size + 1;
  for (gsize i = 0; i < 8 * (gsize) size + 2; i++)
    self.highest[i] = -INFINITY;
  return self;
}

/* Raises the layers from @first to @last to at least @height, and returns their greatest height. */
static float
raise_between (Skyline *self,
               gsize node,
               guint32 low,
               guint32 high,
               guint32 first,
               guint32 last,
               float height)
{
  if (last < low || first > high)
    return -INFINITY;
  self->highest[node] = MAX (self->highest[node], height);
  if (first <= low && high <= last)
    {
      self->floor[node] = MAX (self->floor[node], height);
      return self->highest[node];
    }

  guint32 middle = low + (high - low) / 2;
  float left = raise_between (self, 2 * node, low, middle, first, last, height),
        right = raise_between (self, 2 * node + 1, middle + 1, high, first, last, height);

  return MAX (self->floor[node], MAX (left, right));
}

static float
raise_skyline (Skyline *self, guint32 first, guint32 last, float height)
{
  return raise_between (self, 1, 0, self->size - 1, first, last, height);
}

typedef struct
{
  guint32 first, last; /* the layers that it passes */
  float lean;          /* the sum of where its edges' ends are */
  guint32 n_ends;
  float across;
} Track;

typedef struct
{
  const MsLayers *layers;
  double *starts; /* of each layer along the flow */
  float *depths;
  Track *tracks; /* by trunk */
  GArray *points;
  float least, most; /* across */
} Routing;

static gboolean
is_express (const MsLayers *layers, MsEdge ends)
{
  return layers->layer_of[ends.to] - layers->layer_of[ends.from] > MS_MAX_LOCAL_SPAN;
}

static void
space_layers (Routing *self)
{
  const MsLayers *layers = self->layers;

  for (guint32 layer = 0; layer < layers->n_layers; layer++)
    {
      float rise = 0;

      MS_BUCKET_FOREACH (vertex, &layers->layers, layer)
        {
          MsPoint size = ms_layers_get_size (layers, vertex);

          self->depths[layer] = MAX (self->depths[layer], size.x);
          self->least = MIN (self->least, layers->across[vertex] - size.y / 2);
          self->most = MAX (self->most, layers->across[vertex] + size.y / 2);
          MS_BUCKET_FOREACH (segment, &layers->segments.out, vertex)
            rise = MAX (rise,
                        fabsf (layers->across[layers->segments.edges[segment].to] - layers->across[vertex]));
        }
      self->starts[layer + 1] = self->starts[layer] + self->depths[layer]
                                + round (MIN (LEAST_GAP + GAP_PER_RISE * rise, WIDEST_GAP));
    }
}

/* Returns the trunks that have express edges, shortest first. */
static GArray *
gather_tracks (Routing *self)
{
  const MsLayers *layers = self->layers;
  GArray *order = ms_array_new (MsKeyed);

  for (guint32 edge = 0; edge < layers->request->graph->n_edges; edge++)
    {
      MsEdge ends = ms_layers_orient (layers, edge);
      Track *track = &self->tracks[ms_layers_get_trunk (layers, edge)];

      if (!is_express (layers, ends))
        continue;
      if (track->n_ends == 0)
        *ms_array_push (order, MsKeyed) = (MsKeyed){ 0, ms_layers_get_trunk (layers, edge) };
      track->first = MIN (track->n_ends > 0 ? track->first : MS_NONE, layers->layer_of[ends.from] + 1);
      track->last = MAX (track->last, layers->layer_of[ends.to] - 1);
      track->lean += layers->across[ends.from] + layers->across[ends.to];
      track->n_ends += 2;
    }
  for (guint i = 0; i < order->len; i++)
    {
      MsKeyed *entry = &g_array_index (order, MsKeyed, i);

      entry->key = self->tracks[entry->index].last - self->tracks[entry->index].first;
    }
  ms_sort_keyed ((MsKeyed *) order->data, order->len);
  return order;
}

/* Each track runs just outside all that it passes, on the side nearer to its ends. */
static void
lay_tracks (Routing *self)
{
  const MsLayers *layers = self->layers;
  g_autoptr (GArray) order = gather_tracks (self);

  if (order->len == 0)
    return;

  Skyline sides[2] = { new_skyline (layers->n_layers), new_skyline (layers->n_layers) };

  for (guint32 layer = 0; layer < layers->n_layers; layer++)
    {
      guint32 first = *ms_buckets_get (&layers->layers, layer),
              last = ms_buckets_get (&layers->layers, layer + 1)[-1];

      raise_skyline (&sides[0], layer, layer,
                     ms_layers_get_size (layers, first).y / 2 - layers->across[first] + TRACK_GAP);
      raise_skyline (&sides[1], layer, layer,
                     ms_layers_get_size (layers, last).y / 2 + layers->across[last] + TRACK_GAP);
    }
  for (guint i = 0; i < order->len; i++)
    {
      Track *track = &self->tracks[g_array_index (order, MsKeyed, i).index];
      float heights[2] = { raise_skyline (&sides[0], track->first, track->last, -INFINITY),
                           raise_skyline (&sides[1], track->first, track->last, -INFINITY) };
      float middle = track->lean / (float) track->n_ends;
      int side = heights[1] - middle < heights[0] + middle;

      raise_skyline (&sides[side], track->first, track->last, heights[side] + TRACK_GAP);
      track->across = (side == 1 ? 1.0f : -1.0f) * (heights[side] + TRACK_GAP);
      self->least = MIN (self->least, track->across);
      self->most = MAX (self->most, track->across);
    }
  g_free (sides[0].highest);
  g_free (sides[1].highest);
}

static MsPoint
turn (const Routing *self, double along, double across)
{
  MsFlow flow = self->layers->request->flow;
  guint32 last = MAX (self->layers->n_layers, 1) - 1;

  along =
      flow == MS_FLOW_UP || flow == MS_FLOW_LEFT ? self->starts[last] + self->depths[last] - along : along;
  return ms_flow_is_vertical (flow) ? (MsPoint){ (float) (across - self->least), (float) along }
                                    : (MsPoint){ (float) along, (float) (across - self->least) };
}

static double
get_middle (const Routing *self, guint32 node)
{
  return self->starts[self->layers->layer_of[node]] + self->depths[self->layers->layer_of[node]] / 2;
}

/* Adds a level stretch to the route that began at @first. */
static void
add_stretch (Routing *self, guint first, double from, double until, double across)
{
  MsPoint start = turn (self, from, across), end = turn (self, until, across);
  MsPoint *last =
      self->points->len > first + 1 ? &g_array_index (self->points, MsPoint, self->points->len - 1) : NULL;

  if (last != NULL
      && ((last->y == start.y && last[-1].y == start.y) || (last->x == start.x && last[-1].x == start.x)))
    {
      *last = end;
      return;
    }
  g_array_append_val (self->points, start);
  if (until != from)
    g_array_append_val (self->points, end);
}

static void
add_loop (Routing *self, guint32 node)
{
  MsPoint size = ms_layers_get_size (self->layers, node);
  double along = get_middle (self, node) + size.x / 2, across = self->layers->across[node];
  const MsPoint points[] = { turn (self, along, across - 7), turn (self, along + LOOP_SIZE, across - 7),
                             turn (self, along + LOOP_SIZE, across + 7), turn (self, along, across + 7) };

  g_array_append_vals (self->points, points, G_N_ELEMENTS (points));
}

static void
add_route (Routing *self, guint32 edge)
{
  const MsLayers *layers = self->layers;
  MsEdge ends = ms_layers_orient (layers, edge);
  gboolean backwards = ends.from != layers->request->graph->edges[edge].from;
  MsPoint ports = layers->request->ports != NULL ? layers->request->ports[edge] : (MsPoint){ 0, 0 };
  guint32 from = layers->layer_of[ends.from], to = layers->layer_of[ends.to];
  guint first = self->points->len;

  /* An edge that closes a cycle keeps clear of the one that it opposes. */
  ports = backwards ? (MsPoint){ ports.y + 6, ports.x + 6 } : ports;
  add_stretch (self, first, get_middle (self, ends.from) + ms_layers_get_size (layers, ends.from).x / 2,
               self->starts[from] + self->depths[from], layers->across[ends.from] + ports.x);
  if (is_express (layers, ends))
    add_stretch (self, first, self->starts[from + 1], self->starts[to - 1] + self->depths[to - 1],
                 self->tracks[ms_layers_get_trunk (layers, edge)].across);
  for (guint32 layer = from + 1; layer < to && !is_express (layers, ends); layer++)
    add_stretch (self, first, self->starts[layer], self->starts[layer] + self->depths[layer],
                 layers->across[ms_layers_get_crossing (layers, edge, layer)]);
  add_stretch (self, first, self->starts[to],
               get_middle (self, ends.to) - ms_layers_get_size (layers, ends.to).x / 2,
               layers->across[ends.to] + ports.y);

  for (MsPoint *a = &g_array_index (self->points, MsPoint, first),
               *b = &g_array_index (self->points, MsPoint, self->points->len - 1);
       backwards && a < b; a++, b--)
    {
      MsPoint point = *a;

      *a = *b;
      *b = point;
    }
}

MsLayout *
ms_layers_route (const MsLayers *layers)
{
  const MsDigraph *graph = layers->request->graph;
  g_autofree double *starts = g_new0 (double, layers->n_layers + 1);
  g_autofree float *depths = g_new0 (float, layers->n_layers + 1);
  g_autofree Track *tracks = g_new0 (Track, 2 * (gsize) layers->n_nodes + 1);
  Routing self = { layers,
                   starts,
                   depths,
                   tracks,
                   ms_array_new (MsPoint),
                   layers->n_nodes > 0 ? INFINITY : 0,
                   layers->n_nodes > 0 ? -INFINITY : 0 };
  MsLayout *layout = g_new (MsLayout, 1);

  space_layers (&self);
  lay_tracks (&self);
  *layout = (MsLayout){ .centres = g_new (MsPoint, graph->n_nodes + 1),
                        .routes = g_new0 (guint32, graph->n_edges + 1),
                        .is_smooth = TRUE };
  for (guint32 node = 0; node < graph->n_nodes; node++)
    layout->centres[node] = turn (&self, get_middle (&self, node), layers->across[node]);
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    {
      if (graph->edges[edge].from == graph->edges[edge].to)
        add_loop (&self, graph->edges[edge].from);
      else
        add_route (&self, edge);
      layout->routes[edge + 1] = self.points->len;
    }
  layout->points = (MsPoint *) g_array_free (self.points, FALSE);

  guint32 last = MAX (layers->n_layers, 1) - 1;
  MsPoint near = turn (&self, 0, self.most), far = turn (&self, starts[last] + depths[last], self.most);

  layout->size = (MsPoint){ MAX (near.x, far.x), MAX (near.y, far.y) };
  return layout;
}
