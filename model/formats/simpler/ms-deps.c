#include "model/formats/simpler/ms-deps-private.h"

#include "model/core/ms-search.h"

void
ms_deps_draft_init (MsDepsDraft *self)
{
  static const char *const words[] = {
    [MS_ARG_INPUT] = "INPUT",
    [MS_ARG_INOUT] = "INOUT",
    [MS_ARG_OUTPUT_EXISTING] = "OUTPUT_EXISTING",
    [MS_ARG_OUTPUT] = "OUTPUT",
    [MS_OVERLAP_COVERED] = "covered",
    [MS_SOURCE_EXPLICIT] = "explicit",
    [MS_SOURCE_CREATOR] = "creator",
    [MS_SOURCE_TENSORMAP] = "tensormap",
  };

  *self = (MsDepsDraft){ .deps = g_new0 (MsDeps, 1),
                         .nodes = ms_array_new (MsDepsNode),
                         .rows = ms_array_new (MsDepsRow),
                         .ends = ms_array_new (MsEdge) };
  self->deps->words = ms_string_pool_new ();
  self->deps->lists = ms_string_pool_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    ms_string_pool_intern (self->deps->words, words[i], -1);
}

guint32
ms_deps_draft_add_node (MsDepsDraft *self, guint64 id)
{
  guint32 node = ms_id_map_number (&self->node_numbers, id);

  if (node == self->nodes->len)
    *ms_array_push (self->nodes, MsDepsNode) = (MsDepsNode){
      .id = id, .kernels = { -1, -1, -1 }, .blocks = 1, .position = MS_NONE, .kind = MS_NODE_UNKNOWN
    };
  return node;
}

void
ms_deps_draft_add_row (MsDepsDraft *self, guint64 pred, guint64 succ, guint32 source, MsDepFlags flags)
{
  guint32 from = ms_deps_draft_add_node (self, pred), to = ms_deps_draft_add_node (self, succ);

  *ms_array_push (self->ends, MsEdge) = (MsEdge){ from, to };
  *ms_array_push (self->rows, MsDepsRow) = (MsDepsRow){ .source = source, .flags = flags };
}

/* Returns the new number of each node. */
static guint32 *
sort_nodes (MsDepsDraft *self)
{
  guint32 count = self->nodes->len, *numbers = g_new (guint32, count + 1);
  g_autofree MsKeyed *order = g_new (MsKeyed, count + 1);

  for (guint32 i = 0; i < count; i++)
    order[i] = (MsKeyed){ g_array_index (self->nodes, MsDepsNode, i).id, i };
  ms_sort_keyed (order, count);
  self->deps->nodes = g_new (MsDepsNode, count + 1);
  for (guint32 i = 0; i < count; i++)
    {
      self->deps->nodes[i] = g_array_index (self->nodes, MsDepsNode, order[i].index);
      numbers[order[i].index] = i;
    }
  return numbers;
}

static void
gather_pairs (MsDepsDraft *self, const guint32 *numbers)
{
  MsDeps *deps = self->deps;
  g_autofree MsKeyed *order = g_new (MsKeyed, deps->n_rows + 1);
  MsEdge *pairs = g_new (MsEdge, deps->n_rows + 1);
  guint32 n_pairs = 0;

  for (guint32 i = 0; i < deps->n_rows; i++)
    {
      MsEdge ends = g_array_index (self->ends, MsEdge, i);

      order[i] = (MsKeyed){ ms_pair_key (numbers[ends.from], numbers[ends.to]), i };
    }
  ms_sort_keyed (order, deps->n_rows);
  deps->pair_flags = g_new0 (guint8, deps->n_rows + 1);
  for (guint32 i = 0; i < deps->n_rows; i++)
    {
      if (i == 0 || order[i].key != order[i - 1].key)
        pairs[n_pairs++] = (MsEdge){ (guint32) (order[i].key >> 32), (guint32) order[i].key };
      deps->rows[order[i].index].pair = n_pairs - 1;
      deps->pair_flags[n_pairs - 1] |= deps->rows[order[i].index].flags;
    }
  ms_digraph_init (&deps->graph, self->nodes->len, pairs, n_pairs);
  ms_buckets_init_by (&deps->rows_by_pair, n_pairs, MsDepsRow, deps->rows, pair, deps->n_rows);

  deps->pairs_in_file_order = g_new (guint32, n_pairs + 1);
  for (guint32 i = 0, count = 0; i < deps->n_rows; i++)
    if (*ms_buckets_get (&deps->rows_by_pair, deps->rows[i].pair) == i)
      deps->pairs_in_file_order[count++] = deps->rows[i].pair;
}

MsDeps *
ms_deps_draft_finish (MsDepsDraft *self)
{
  MsDeps *deps = self->deps;
  g_autofree guint32 *numbers = sort_nodes (self);

  ms_id_map_clear (&self->node_numbers);
  deps->rows = ms_array_finish (self->rows, &deps->n_rows);
  gather_pairs (self, numbers);
  for (guint32 node = 0; node < deps->graph.n_nodes && !self->has_bare_pairs; node++)
    if (deps->nodes[node].position == MS_NONE && ms_buckets_size (&deps->graph.in, node) == 0)
      deps->nodes[node].kind = MS_NODE_ALLOC;
  g_array_unref (self->nodes);
  g_array_unref (self->ends);
  return deps;
}

MsDeps *
ms_deps_new_from_pairs (const guint64 *ids, guint32 count)
{
  MsDepsDraft draft;

  ms_deps_draft_init (&draft);
  draft.has_bare_pairs = TRUE;
  for (gsize i = 0; i < count; i++)
    ms_deps_draft_add_row (&draft, ids[2 * i], ids[2 * i + 1], MS_NONE, MS_DEP_WAIT | MS_DEP_RETAIN);
  return ms_deps_draft_finish (&draft);
}

void
ms_deps_free (MsDeps *self)
{
  g_free (self->nodes);
  ms_digraph_clear (&self->graph);
  g_free (self->pair_flags);
  g_free (self->pairs_in_file_order);
  g_free (self->rows);
  ms_buckets_clear (&self->rows_by_pair);
  ms_string_pool_free (self->words);
  g_free (self->accesses);
  g_free (self->args);
  g_free (self->tensors);
  ms_string_pool_free (self->lists);
  g_free (self);
}

guint32
ms_deps_find (const MsDeps *self, guint64 id)
{
  guint32 low = MS_BISECT (at, 0, self->graph.n_nodes, self->nodes[at].id < id);

  return low < self->graph.n_nodes && self->nodes[low].id == id ? low : MS_NONE;
}

gint32
ms_deps_node_get_kernel (const MsDepsNode *node)
{
  for (int slot = 0; slot < MS_N_SLOTS; slot++)
    if (node->kernels[slot] >= 0)
      return node->kernels[slot];
  return -1;
}

gboolean
ms_deps_get_list (const MsDeps *self, guint32 list, GArray *values)
{
  g_array_set_size (values, 0);
  if (list >= MS_DEPS_INVALID)
    return FALSE;
  g_array_append_vals (values, ms_string_pool_get (self->lists, list),
                       (guint) (ms_string_pool_get_length (self->lists, list) / sizeof (gint64)));
  return TRUE;
}

guint32
ms_deps_find_pair (const MsDeps *self, guint32 from, guint32 to)
{
  guint32 end = self->graph.out.offsets[from + 1],
          low = MS_BISECT (at, self->graph.out.offsets[from], end, self->graph.edges[at].to < to);

  return low < end && self->graph.edges[low].to == to ? low : MS_NONE;
}

const MsDepsArg *
ms_deps_find_arg (const MsDeps *self, guint32 node, gint32 index)
{
  guint32 first = self->nodes[node].first_arg, count = index >= 0 ? self->nodes[node].n_args : 0;

  if ((guint32) index < count && self->args[first + index].index == index)
    return &self->args[first + index];
  while (count-- > 0)
    if (self->args[first + count].index == index)
      return &self->args[first + count];
  return NULL;
}

const char *
ms_node_kind_get_name (MsNodeKind kind)
{
  static const char *const names[] = { [MS_NODE_SUBMIT] = "submit",
                                       [MS_NODE_DUMMY] = "dummy",
                                       [MS_NODE_ALLOC] = "alloc",
                                       [MS_NODE_UNKNOWN] = "unknown" };

  return names[kind];
}

guint
ms_deps_node_get_engines (const MsDepsNode *node)
{
  return (node->kernels[MS_SLOT_AIC] >= 0)
         | (node->kernels[MS_SLOT_AIV0] >= 0 || node->kernels[MS_SLOT_AIV1] >= 0) << 1;
}
