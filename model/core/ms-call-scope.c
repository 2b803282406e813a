#include "model/core/ms-call-scope.h"

/* The slices of one row that touch the range, and their nodes. */
typedef struct
{
  const MsSliceRow *row;
  guint32 first;
  GArray *nodes; /* guint32; the root for a slice that weighs nothing */
} RowNodes;

static guint32
find_parent (const RowNodes *above, const MsSliceRow *row, guint32 index, guint32 *cursor)
{
  guint32 parent =
      above->nodes->len > 0 ? ms_slice_row_find_parent (row, index, above->row, cursor) : MS_NONE;

  return parent != MS_NONE ? g_array_index (above->nodes, guint32, parent - above->first) : MS_CALL_ROOT;
}

static gboolean
add_lane (MsCallBuilder *builder, const MsLane *lane, const MsCallScope *scope, MsJob *job, GError **error)
{
  g_autoptr (GArray) even = ms_array_new (guint32);
  g_autoptr (GArray) odd = ms_array_new (guint32);
  RowNodes above = { lane->rows, 0, odd }; /* without nodes, so the top row has no parents */

  for (guint32 depth = 0; depth < lane->n_rows; depth++)
    {
      const MsSliceRow *row = &lane->rows[depth];
      RowNodes own = { row, scope->has_range ? ms_slice_row_seek (row, scope->from) : 0,
                       g_array_set_size (depth % 2 == 0 ? even : odd, 0) };

      for (guint32 i = own.first, at = above.first;
           i < row->len && (!scope->has_range || row->start[i] < scope->until); i++)
        {
          double weight = (double) ms_call_scope_clip (scope, row->start[i], row->end[i]);
          guint32 node = MS_CALL_ROOT;

          if (ms_is_checkpoint (i - own.first) && !ms_call_builder_check (builder, job, error))
            return FALSE;
          if (weight > 0)
            node =
                ms_call_builder_add_nested (builder, find_parent (&above, row, i, &at), row->name[i], weight);
          g_array_append_val (own.nodes, node);
        }
      above = own;
    }
  return TRUE;
}

MsCallTree *
ms_timeline_build_call_tree (const MsTimeline *self, const MsCallScope *scope, MsJob *job, GError **error)
{
  g_autoptr (MsCallBuilder) builder =
      ms_call_builder_new (self->names, self->clock.rate > 0 ? MS_WEIGHT_NS : MS_WEIGHT_CYCLES);

  for (guint32 lane = 0; lane < self->lanes->len; lane++)
    if ((scope->lanes == NULL || scope->lanes[lane])
        && !add_lane (builder, ms_timeline_get_lane (self, lane), scope, job, error))
      return NULL;

  /* Whole ticks add up exactly, so they are converted last. */
  MsCallTree *tree = ms_call_builder_finish (g_steal_pointer (&builder));

  for (guint32 node = 0; self->clock.rate > 0 && node < tree->n_nodes; node++)
    {
      tree->self[node] *= 1e9 / self->clock.rate;
      tree->total[node] *= 1e9 / self->clock.rate;
    }
  return tree;
}

static MsCallTree *
build_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  if (run->format->build_call_tree != NULL)
    return run->format->build_call_tree (run, scope, job, error);

  const MsTimeline *timeline = ms_run_get_timeline (run, job, error);

  return timeline != NULL ? ms_timeline_build_call_tree (timeline, scope, job, error) : NULL;
}

static gpointer
build_whole_tree (MsRun *run, guint index, MsJob *job, GError **error)
{
  return build_tree (run, &(MsCallScope){ 0 }, job, error);
}

MsCallTree *
ms_run_get_call_tree (MsRun *self, const MsCallScope *scope, MsJob *job, GError **error)
{
  static const MsDerivation kind = { build_whole_tree, (GDestroyNotify) ms_call_tree_unref };

  g_return_val_if_fail (self->shapes & MS_SHAPE_CALL_TREE, NULL);
  if (scope != NULL && !ms_call_scope_is_whole (scope))
    return build_tree (self, scope, job, error);

  MsCallTree *whole = (MsCallTree *) ms_run_derive (self, &kind, 0, job, error);

  return whole != NULL ? ms_call_tree_ref (whole) : NULL;
}
