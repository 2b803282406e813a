#include "model/core/ms-flame-layout.h"

#include "model/core/ms-search.h"
#include "model/core/ms-sort.h"

static int
compare_names (gconstpointer a, gconstpointer b, gpointer names)
{
  return strcmp (ms_string_pool_get (names, *(const guint32 *) a),
                 ms_string_pool_get (names, *(const guint32 *) b));
}

/* Returns, by name, the bytewise rank of each that the tree uses. */
static guint32 *
rank_names (const MsCallTree *tree)
{
  guint32 *ranks = ms_indexes_new (ms_string_pool_get_count (tree->names));
  g_autoptr (GArray) used = ms_array_new (guint32);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    if (ranks[tree->name[node]] == MS_NONE)
      {
        ranks[tree->name[node]] = 0;
        g_array_append_val (used, tree->name[node]);
      }
  g_array_sort_with_data (used, compare_names, (gpointer) tree->names);
  for (guint32 i = 0; i < used->len; i++)
    ranks[g_array_index (used, guint32, i)] = i;
  return ranks;
}

static void
sort_siblings (const MsCallTree *tree,
               MsKeyed *siblings,
               guint32 count,
               const guint32 *ranks,
               MsFlameOrder order)
{
  for (guint32 i = 0; i < count; i++)
    siblings[i].key = ranks[tree->name[siblings[i].index]];
  ms_sort_keyed (siblings, count);
  if (order == MS_FLAME_BY_NAME)
    return;
  for (guint32 i = 0; i < count; i++)
    siblings[i].key = ~ms_real_key (tree->total[siblings[i].index]);
  ms_sort_keyed (siblings, count);
}

MsFlameLayout *
ms_flame_layout_new (MsCallTree *tree, MsFlameOrder order, MsJob *job, GError **error)
{
  g_autoptr (MsFlameLayout) self = g_new0 (MsFlameLayout, 1);
  g_autofree guint32 *ranks = rank_names (tree);
  g_autofree MsKeyed *siblings = g_new (MsKeyed, tree->n_nodes);
  g_auto (MsBuckets) children = { 0 };
  guint32 n_frames = 1;

  self->tree = ms_call_tree_ref (tree);
  self->rows = g_new0 (MsFlameRow, (gsize) tree->max_depth + 1);
  self->left = g_new0 (double, tree->n_nodes);
  self->frame_lefts = g_new0 (double, tree->n_nodes);
  self->frame_nodes = g_new0 (guint32, tree->n_nodes);
  ms_buckets_init (&children, tree->n_nodes, tree->parent, sizeof (guint32), tree->n_nodes);

  /* Breadth first: the frames are their own queue, and come out in rows. */
  for (guint32 frame = 0; frame < n_frames; frame++)
    {
      guint32 node = self->frame_nodes[frame], count = 0;
      double left = self->frame_lefts[frame];

      if (ms_is_checkpoint (frame) && !ms_job_check (job, error))
        return NULL;
      if (tree->depth[node] == self->n_rows)
        self->rows[self->n_rows++] = (MsFlameRow){ &self->frame_lefts[frame], &self->frame_nodes[frame], 0 };
      self->rows[self->n_rows - 1].len++;
      MS_BUCKET_FOREACH (child, &children, node)
        if (tree->total[child] > 0)
          siblings[count++].index = child;
      if (count > 1 && tree->left == NULL)
        sort_siblings (tree, siblings, count, ranks, order);
      for (guint32 i = 0; i < count; i++, n_frames++)
        {
          guint32 child = self->frame_nodes[n_frames] = siblings[i].index;

          self->frame_lefts[n_frames] = self->left[child] = tree->left != NULL ? tree->left[child] : left;
          left += tree->total[child];
        }
    }
  return g_steal_pointer (&self);
}

void
ms_flame_layout_free (MsFlameLayout *self)
{
  ms_call_tree_unref (self->tree);
  g_free (self->rows);
  g_free (self->left);
  g_free (self->frame_lefts);
  g_free (self->frame_nodes);
  g_free (self);
}

MS_DEFINE_GALLOP (find_beyond, double)

guint32
ms_flame_layout_seek (const MsFlameLayout *self, guint32 depth, guint32 from, double x)
{
  const MsFlameRow *row = &self->rows[depth];
  guint32 low = find_beyond (row->left, row->len, from, x);

  /* Of the frames that begin by @x, only the last can reach beyond it. */
  return (guint32) (low > from && row->left[low - 1] + self->tree->total[row->node[low - 1]] > x ? low - 1
                                                                                                 : low);
}

guint32
ms_flame_layout_pick (const MsFlameLayout *self, guint32 depth, double x)
{
  if (depth >= self->n_rows)
    return MS_NONE;

  const MsFlameRow *row = &self->rows[depth];
  guint32 frame = ms_flame_layout_seek (self, depth, 0, x);

  return frame < row->len && row->left[frame] <= x ? row->node[frame] : MS_NONE;
}
