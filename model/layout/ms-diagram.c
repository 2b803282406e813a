/* Chooses a diagram's boxes and arrows, and indexes them once they are laid out. */

#include "model/layout/ms-diagram.h"

#include "model/core/ms-id-map.h"

#include <math.h>

/* Flags what leads to the focus, and what it leads to, within the depth. */
static guint8 *
flag_neighbourhood (const MsDigraph *graph, MsDiagramOptions options)
{
  guint8 *flags = g_new0 (guint8, graph->n_nodes + 1);
  g_autofree guint32 *queue = g_new (guint32, graph->n_nodes + 1);

  if (options.focus == MS_NONE)
    return memset (flags, 1, graph->n_nodes);
  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM; direction++)
    {
      guint32 count = 1, next = 0;

      queue[0] = options.focus;
      flags[options.focus] |= 1 << direction;
      for (guint depth = 0; depth < options.depth; depth++)
        for (guint32 end = count; next < end; next++)
          MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (graph, direction), queue[next])
            {
              guint32 other = ms_digraph_follow (graph, edge, direction);

              if (!(flags[other] & 1 << direction))
                queue[count++] = other;
              flags[other] |= 1 << direction;
            }
    }
  return flags;
}

/* Returns the number of boxes. Only nodes of one layer are folded, so folding never makes a cycle. */
static guint32
choose_boxes (MsDiagram *self)
{
  const MsDigraph *graph = self->graph->links;
  g_autofree guint8 *shown = flag_neighbourhood (graph, self->options);
  g_autofree guint32 *layers = self->options.fold ? ms_layout_rank (graph) : NULL;
  g_autoptr (MsStringPool) families = ms_string_pool_new ();
  g_auto (MsIdMap) folds = { 0 };
  guint32 count = 0;

  self->box_of = ms_indexes_new (graph->n_nodes);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    {
      const char *name = ms_string_pool_get (self->run->names, self->graph->nodes[node].name);

      if (!shown[node])
        continue;
      self->box_of[node] = count;
      if (layers != NULL && node != self->options.focus)
        {
          guint32 family = ms_string_pool_intern_bytes (families, name, ms_name_get_family_length (name));

          self->box_of[node] = ms_id_map_add (
              &folds,
              ms_pair_key (layers[node], family * self->graph->n_styles + self->graph->nodes[node].style),
              count);
        }
      count += self->box_of[node] == count;
    }
  ms_buckets_init (&self->members, count, self->box_of, sizeof (guint32), graph->n_nodes);
  return count;
}

static gboolean
is_single (const MsDiagram *self, guint32 box)
{
  return ms_buckets_size (&self->members, box) == 1;
}

/* That an edge is one of those that an arrow stands for. */
typedef struct
{
  guint32 arrow, edge;
} Share;

static void
choose_arrows (MsDiagram *self, guint32 n_boxes)
{
  const MsDigraph *graph = self->graph->links;
  GArray *arrows = ms_array_new (MsEdge), *wires = ms_array_new (MsWire);
  g_autoptr (GArray) shares = ms_array_new (Share);
  g_auto (MsIdMap) merged = { 0 };

  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    {
      MsEdge ends = { self->box_of[graph->edges[edge].from], self->box_of[graph->edges[edge].to] };

      if (ends.from == MS_NONE || ends.to == MS_NONE)
        continue;

      gboolean is_own = is_single (self, ends.from) && is_single (self, ends.to);
      guint32 arrow =
          is_own ? arrows->len : ms_id_map_add (&merged, ms_pair_key (ends.from, ends.to), arrows->len);

      if (arrow < arrows->len)
        *ms_array_push (shares, Share) = (Share){ arrow, edge };
      else if (self->options.ports && is_own)
        self->run->format->list_wires (self->run, edge, wires);
      else
        *ms_array_push (wires, MsWire) = (MsWire){ MS_NONE, MS_NONE };
      while (arrows->len < wires->len)
        {
          *ms_array_push (shares, Share) = (Share){ arrows->len, edge };
          g_array_append_val (arrows, ends);
        }
    }
  ms_buckets_init_by (&self->edges, arrows->len, Share, shares->data, arrow, shares->len);
  for (guint i = 0; i < shares->len; i++)
    self->edges.items[i] = g_array_index (shares, Share, self->edges.items[i]).edge;
  self->wires = (MsWire *) g_array_free (wires, !self->options.ports);

  guint32 n_arrows;
  MsEdge *ends = ms_array_finish (arrows, &n_arrows);

  ms_digraph_init (&self->links, n_boxes, ends, n_arrows);
  if (self->links.order == NULL)
    self->on_cycle = ms_digraph_flag_cycles (&self->links);
}

/* Sizes a box, and sets where across the flow its arrows attach. */
static void
measure_box (MsDiagram *self, guint32 box, MsPoint *attachments)
{
  g_autoptr (GArray) ports = ms_diagram_list_ports (self, box);
  g_autofree MsBounds *cells = ms_diagram_arrange_ports (self, box, ports, &self->sizes[box]);

  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM && attachments != NULL; direction++)
    MS_BUCKET_FOREACH (arrow, ms_digraph_get_edges (&self->links, direction), box)
      {
        guint32 port = direction == MS_UPSTREAM ? self->wires[arrow].to_port : self->wires[arrow].from_port;
        MsBounds cell = cells[MIN (port, ports->len)];

        *(direction == MS_UPSTREAM ? &attachments[arrow].y : &attachments[arrow].x) =
            ms_flow_is_vertical (self->options.flow) ? (cell.left + cell.right - self->sizes[box].x) / 2
                                                     : (cell.top + cell.bottom - self->sizes[box].y) / 2;
      }
}

MsBounds
ms_diagram_get_bounds (const MsDiagram *self, guint32 box)
{
  MsPoint centre = self->layout->centres[box], size = self->sizes[box];

  return (MsBounds){ centre.x - size.x / 2, centre.y - size.y / 2, centre.x + size.x / 2,
                     centre.y + size.y / 2 };
}

#define NO_BOUNDS ((MsBounds){ INFINITY, INFINITY, -INFINITY, -INFINITY })

static MsBounds
unite (MsBounds a, MsBounds b)
{
  return (MsBounds){ MIN (a.left, b.left), MIN (a.top, b.top), MAX (a.right, b.right),
                     MAX (a.bottom, b.bottom) };
}

static MsBounds
get_arrow_bounds (const MsDiagram *self, guint32 arrow)
{
  MsBounds bounds = NO_BOUNDS;

  for (guint32 i = self->layout->routes[arrow]; i < self->layout->routes[arrow + 1]; i++)
    {
      MsPoint point = self->layout->points[i];

      bounds = unite (bounds, (MsBounds){ point.x, point.y, point.x, point.y });
    }
  return bounds;
}

/* Things of like length share blocks, so that one long arrow does not stretch the bounds of many short ones.
 */
static void
build_index (const MsDiagram *self,
             MsSpatialIndex *index,
             guint32 count,
             MsBounds (*get_bounds) (const MsDiagram *, guint32))
{
  g_autofree MsKeyed *order = g_new (MsKeyed, count + 1);
  gboolean is_tall = self->layout->size.y > self->layout->size.x;

  for (guint32 i = 0; i < count; i++)
    {
      MsBounds bounds = get_bounds (self, i);
      double start = is_tall ? bounds.top : bounds.left,
             length = (is_tall ? bounds.bottom : bounds.right) - start;

      order[i] = (MsKeyed){
        ms_pair_key (g_bit_storage ((gulong) (length / 1024)) / 2, (guint32) MAX (start / 256, 0)), i
      };
    }
  ms_sort_keyed (order, count);
  *index = (MsSpatialIndex){ count, g_new (guint32, count + 1), g_new (MsBounds, count + 1),
                             g_new (MsBounds, count / MS_DIAGRAM_BLOCK + 1) };
  for (guint32 i = 0; i < count; i++)
    {
      index->items[i] = order[i].index;
      index->bounds[i] = get_bounds (self, order[i].index);
      index->blocks[i / MS_DIAGRAM_BLOCK] = unite (
          i % MS_DIAGRAM_BLOCK == 0 ? NO_BOUNDS : index->blocks[i / MS_DIAGRAM_BLOCK], index->bounds[i]);
    }
}

MsDiagram *
ms_diagram_new (MsRun *run, MsDiagramOptions options, MsJob *job, GError **error)
{
  g_autoptr (MsDiagram) self = g_new0 (MsDiagram, 1);

  *self = (MsDiagram){ .run = ms_run_ref (run), .graph = ms_run_get_graph (run), .options = options };
  self->options.ports &= self->graph->has_ports;
  choose_arrows (self, choose_boxes (self));
  if (options.is_unplaced)
    return g_steal_pointer (&self);

  g_autofree MsPoint *attachments = self->options.ports ? g_new (MsPoint, self->links.n_edges + 1) : NULL;

  self->sizes = g_new (MsPoint, self->links.n_nodes + 1);
  for (guint32 box = 0; box < self->links.n_nodes; box++)
    {
      if (box % 1024 == 0 && !ms_job_check (job, error))
        return NULL;
      measure_box (self, box, attachments);
    }
  self->layout = ms_layout_new (
      &(MsLayoutRequest){ &self->links, self->sizes, attachments, options.flow, options.engine }, job, error);
  if (self->layout == NULL)
    return NULL;
  build_index (self, &self->boxes, self->links.n_nodes, ms_diagram_get_bounds);
  build_index (self, &self->arrows, self->links.n_edges, get_arrow_bounds);
  return g_steal_pointer (&self);
}

static void
clear_index (MsSpatialIndex *index)
{
  g_free (index->items);
  g_free (index->bounds);
  g_free (index->blocks);
}

void
ms_diagram_free (MsDiagram *self)
{
  ms_digraph_clear (&self->links);
  g_free (self->box_of);
  ms_buckets_clear (&self->members);
  ms_buckets_clear (&self->edges);
  g_free (self->wires);
  g_free (self->on_cycle);
  g_free (self->sizes);
  g_clear_pointer (&self->layout, ms_layout_free);
  clear_index (&self->boxes);
  clear_index (&self->arrows);
  ms_run_unref (self->run);
  g_free (self);
}

gboolean
ms_diagram_is_dropped (const MsDiagram *self, guint32 arrow, const guint8 *edges)
{
  MS_BUCKET_FOREACH (edge, &self->edges, arrow)
    if (edges == NULL || !edges[edge])
      return FALSE;
  return TRUE;
}
