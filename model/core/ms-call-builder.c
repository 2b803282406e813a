#include "model/core/ms-call-tree.h"

#include "model/core/ms-id-map.h"

/* Most nodes have few children, made soon after them. A short list finds those with fewer cache misses and
 * less memory than a hash table, which takes only the children beyond it. */
#define MAX_LISTED 8

typedef struct
{
  guint32 first_child, next_sibling;
} Links;

struct MsCallBuilder
{
  MsCallTree *tree;
  gsize capacity;
  Links *links;
  MsIdMap unlisted; /* by parent and name */
};

static G_GNUC_NO_INLINE void
grow (MsCallBuilder *self)
{
  MsCallTree *tree = self->tree;

  self->capacity = MAX (2 * self->capacity, 64);
  self->links = g_renew (Links, self->links, self->capacity);
  tree->parent = g_renew (guint32, tree->parent, self->capacity);
  tree->name = g_renew (guint32, tree->name, self->capacity);
  tree->self = g_renew (double, tree->self, self->capacity);
  if (tree->baseline_self != NULL)
    tree->baseline_self = g_renew (double, tree->baseline_self, self->capacity);
}

static inline guint32
add_node (MsCallBuilder *self, guint32 parent, guint32 name, guint32 next_sibling)
{
  MsCallTree *tree = self->tree;
  guint32 node = tree->n_nodes++;

  if (G_UNLIKELY (node == self->capacity))
    grow (self);
  self->links[node] = (Links){ MS_NONE, next_sibling };
  tree->parent[node] = parent;
  tree->name[node] = name;
  tree->self[node] = 0;
  if (tree->baseline_self != NULL)
    tree->baseline_self[node] = 0;
  return node;
}

MsCallBuilder *
ms_call_builder_new (const MsStringPool *names, MsWeightUnit unit)
{
  MsCallBuilder *self = g_new0 (MsCallBuilder, 1);

  self->tree = g_atomic_rc_box_new0 (MsCallTree);
  self->tree->names = names;
  self->tree->unit = unit;
  grow (self);
  add_node (self, MS_NONE, MS_NONE, MS_NONE);
  return self;
}

MsCallBuilder *
ms_call_builder_new_like (const MsCallTree *model)
{
  MsCallBuilder *self = ms_call_builder_new (model->names, model->unit);

  self->tree->style = model->style;
  if (model->baseline_self != NULL)
    ms_call_builder_add_baseline (self, MS_CALL_ROOT, 0);
  return self;
}

void
ms_call_builder_free (MsCallBuilder *self)
{
  g_clear_pointer (&self->tree, ms_call_tree_unref);
  g_free (self->links);
  ms_id_map_clear (&self->unlisted);
  g_free (self);
}

guint32
ms_call_builder_get_child (MsCallBuilder *self, guint32 parent, guint32 name)
{
  guint32 first = self->links[parent].first_child, child = first;
  guint n_listed = 0;

  for (; child != MS_NONE; child = self->links[child].next_sibling, n_listed++)
    if (self->tree->name[child] == name)
      return child;
  if (n_listed == MAX_LISTED)
    {
      child = ms_id_map_add (&self->unlisted, ms_pair_key (parent, name), self->tree->n_nodes);
      return child < self->tree->n_nodes ? child : add_node (self, parent, name, MS_NONE);
    }
  child = add_node (self, parent, name, first);
  self->links[parent].first_child = child;
  return child;
}

guint32
ms_call_builder_add_child (MsCallBuilder *self, guint32 parent, guint32 name)
{
  return add_node (self, parent, name, MS_NONE);
}

void
ms_call_builder_add (MsCallBuilder *self, guint32 node, double weight)
{
  self->tree->self[node] += weight;
}

guint32
ms_call_builder_add_nested (MsCallBuilder *self, guint32 parent, guint32 name, double weight)
{
  guint32 child = ms_call_builder_get_child (self, parent, name);

  self->tree->self[child] += weight;
  if (parent != MS_CALL_ROOT)
    self->tree->self[parent] -= weight;
  return child;
}

void
ms_call_builder_add_baseline (MsCallBuilder *self, guint32 node, double weight)
{
  if (self->tree->baseline_self == NULL)
    self->tree->baseline_self = g_new0 (double, self->capacity);
  self->tree->baseline_self[node] += weight;
}

gboolean
ms_call_builder_check (const MsCallBuilder *self, MsJob *job, GError **error)
{
  if (self->tree->n_nodes > MS_CALL_TREE_MAX_NODES)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("the call tree has more than the limit of %u frames"),
                    MS_CALL_TREE_MAX_NODES);
  return ms_job_check (job, error);
}

/* Returns the totals, in @totals, which has room for them. */
static double *
add_up (const MsCallTree *tree, double *weights, double *totals)
{
  for (guint32 node = 0; node < tree->n_nodes; node++)
    totals[node] = weights[node] = MAX (weights[node], 0);
  for (guint32 node = tree->n_nodes - 1; node > MS_CALL_ROOT; node--)
    totals[tree->parent[node]] += totals[node];
  return totals;
}

MsCallTree *
ms_call_builder_finish (MsCallBuilder *self)
{
  MsCallTree *tree = g_steal_pointer (&self->tree);

  /* The totals take over the links' memory, since fresh pages cost more than the sums do. */
  tree->total =
      add_up (tree, tree->self, g_realloc_n (g_steal_pointer (&self->links), tree->n_nodes, sizeof (double)));
  ms_call_builder_free (self);
  if (tree->baseline_self != NULL)
    tree->baseline_total = add_up (tree, tree->baseline_self, g_new (double, tree->n_nodes));
  tree->depth = g_new (guint32, tree->n_nodes);
  tree->depth[MS_CALL_ROOT] = 0;
  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      tree->depth[node] = tree->depth[tree->parent[node]] + 1;
      tree->max_depth = MAX (tree->max_depth, tree->depth[node]);
    }
  return tree;
}
