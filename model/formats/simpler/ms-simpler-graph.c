/* A run's dependencies as an MsGraph, with its ports. */

#include "model/formats/simpler/ms-deps-ports.h"
#include "model/formats/simpler/ms-simpler-private.h"

/* Styles 1 to 3 are the bits of a task's engines. */
#define STYLE_ALLOCATION 4

static const MsNodeStyle styles[] = {
  { N_ ("No kernel, or not known"), MS_OUTLINE_BOX, 0xe0e0e0 },
  { N_ ("Matrix (AIC)"), MS_OUTLINE_BOX, 0x66a3ff },
  { N_ ("Vector (AIV)"), MS_OUTLINE_ELLIPSE, 0xffb366 },
  { N_ ("Both (MIX)"), MS_OUTLINE_DIAMOND, 0x66cc99 },
  [STYLE_ALLOCATION] = { N_ ("Allocation"), MS_OUTLINE_NOTE, 0xeaeaea },
};

static guint32
name_node (const MsSimpler *self, MsStringPool *names, const MsDepsNode *node)
{
  g_autoptr (GString) name =
      g_string_new (node->kind != MS_NODE_SUBMIT ? ms_node_kind_get_name (node->kind) : NULL);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);

  for (int slot = 0; slot < MS_N_SLOTS; slot++)
    {
      g_autoptr (GString) part = g_string_new (NULL);

      if (node->kernels[slot] >= 0)
        ms_name_map_append (self->name_map, node->kernels[slot], part);
      if (part->len == 0 || g_ptr_array_find_with_equal_func (parts, part->str, g_str_equal, NULL))
        continue;
      g_string_append_printf (name, "%s%s", parts->len > 0 ? " + " : "", part->str);
      g_ptr_array_add (parts, g_strdup (part->str));
    }
  return ms_string_pool_intern (names, name->str, -1);
}

void
ms_simpler_name_nodes (MsSimpler *self, MsStringPool *names)
{
  g_autoptr (MsStringPool) kinds = ms_string_pool_new ();
  g_autoptr (GArray) kind_names = ms_array_new (guint32);

  self->node_names = g_new (guint32, self->deps->graph.n_nodes + 1);
  for (guint32 i = 0; i < self->deps->graph.n_nodes; i++)
    {
      const MsDepsNode *node = &self->deps->nodes[i];
      const gint32 key[] = { node->kind, node->kernels[0], node->kernels[1], node->kernels[2] };
      guint32 kind = ms_string_pool_intern_bytes (kinds, key, sizeof key);

      if (kind == kind_names->len)
        *ms_array_push (kind_names, guint32) = name_node (self, names, node);
      self->node_names[i] = g_array_index (kind_names, guint32, kind);
    }
}

static gboolean
is_early_producer (const MsDepsNode *node)
{
  return node->kind == MS_NODE_ALLOC || node->early_dispatch;
}

static gboolean
is_early_eligible (const MsDeps *deps, guint32 node)
{
  gboolean has_task = FALSE;

  MS_BUCKET_FOREACH (edge, &deps->graph.in, node)
    {
      const MsDepsNode *producer = &deps->nodes[deps->graph.edges[edge].from];

      if (!is_early_producer (producer))
        return FALSE;
      has_task |= producer->kind != MS_NODE_ALLOC;
    }
  return has_task;
}

MsGraph *
ms_simpler_build_graph (MsRun *run)
{
  const MsSimpler *self = run->records;
  const MsDeps *deps = self->deps;
  MsGraph *graph = g_new (MsGraph, 1);

  *graph = (MsGraph){ .links = &deps->graph,
                      .nodes = g_new (MsGraphNode, deps->graph.n_nodes + 1),
                      .styles = styles,
                      .n_styles = G_N_ELEMENTS (styles) };
  for (guint32 i = 0; i < deps->graph.n_nodes; i++)
    {
      const MsDepsNode *node = &deps->nodes[i];
      guint badges = (is_early_producer (node) ? MS_BADGE_EARLY_PRODUCER : 0)
                     | (is_early_eligible (deps, i) ? MS_BADGE_EARLY_ELIGIBLE : 0);

      graph->nodes[i] = (MsGraphNode){
        self->node_names[i], node->blocks, -1,
        (guint8) (node->kind == MS_NODE_ALLOC ? STYLE_ALLOCATION : ms_deps_node_get_engines (node)),
        (guint8) badges
      };
      graph->has_ports |= node->n_args > 0;
    }

  /* Later runs replace earlier ones, since the first is often cold. */
  for (const MsTask *task = self->tasks; self->n_tasks > 0 && task < self->tasks + self->n_tasks; task++)
    {
      if (task->node == MS_NONE || task->engines == 0)
        continue;
      graph->has_times = TRUE;
      graph->nodes[task->node].seconds =
          (float) ((double) (task->end - task->start) / self->capture->clock.rate);
      if (deps->nodes[task->node].kind != MS_NODE_UNKNOWN)
        continue;
      graph->nodes[task->node].name = task->name;
      graph->nodes[task->node].style = task->engines;
    }
  return graph;
}

/* An INOUT argument is a port on both sides. */
static gboolean
is_on_side (const MsDepsArg *arg, gboolean output)
{
  return output ? ms_deps_arg_is_written (arg) : !ms_deps_arg_is_written (arg) || arg->type == MS_ARG_INOUT;
}

void
ms_simpler_list_ports (MsRun *run, guint32 node, GArray *ports)
{
  const MsDeps *deps = ms_simpler_get (run)->deps;

  for (int output = 0; output < 2; output++)
    for (guint32 i = 0; i < deps->nodes[node].n_args; i++)
      {
        const MsDepsArg *arg = &deps->args[deps->nodes[node].first_arg + i];

        if (!is_on_side (arg, output))
          continue;

        GString *text = g_string_new (NULL);

        ms_deps_append_arg (deps, arg, text);
        *ms_array_push (ports, MsPort) = (MsPort){ output                      ? MS_PORT_OUTPUT
                                                   : arg->type <= MS_ARG_INOUT ? MS_PORT_INPUT
                                                                               : MS_PORT_OTHER,
                                                   g_string_free (text, FALSE) };
      }
}

/* An arrow ends at the upper cell of an argument that has two. */
static guint32
find_port (const MsDeps *deps, guint32 row, MsDirection end)
{
  const MsDepsNode *node = &deps->nodes[ms_digraph_follow (&deps->graph, deps->rows[row].pair, end)];
  const MsDepsArg *wanted = ms_deps_find_row_arg (deps, row, end);
  guint32 port = 0;

  for (int output = 0; output < 2 && wanted != NULL; output++)
    for (const MsDepsArg *arg = deps->args + node->first_arg;
         arg < deps->args + node->first_arg + node->n_args; arg++)
      {
        if (arg == wanted && is_on_side (arg, output) && (output || end == MS_DOWNSTREAM))
          return port;
        port += is_on_side (arg, output);
      }
  return MS_NONE;
}

void
ms_simpler_list_wires (MsRun *run, guint32 edge, GArray *wires)
{
  const MsDeps *deps = ms_simpler_get (run)->deps;

  MS_BUCKET_FOREACH (row, &deps->rows_by_pair, edge)
    {
      guint32 overlap = deps->accesses[row].overlap;

      *ms_array_push (wires, MsWire) = (MsWire){
        find_port (deps, row, MS_UPSTREAM), find_port (deps, row, MS_DOWNSTREAM),
        deps->rows[row].source == MS_SOURCE_EXPLICIT,
        overlap != MS_NONE && overlap != MS_OVERLAP_COVERED ? ms_string_pool_get (deps->words, overlap) : NULL
      };
    }
}
