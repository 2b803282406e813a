#include "model/core/ms-call-views.h"

/* Reversed stacks share little, so the work is the sum of their depths: the square of the size of a deep
 * tree. */
#define MAX_REVERSED_FRAMES (1u << 28)

static void
copy_weight (MsCallBuilder *builder, guint32 to, const double *weights, const double *baseline, guint32 from)
{
  ms_call_builder_add (builder, to, weights[from]);
  if (baseline != NULL)
    ms_call_builder_add_baseline (builder, to, baseline[from]);
}

/* Turns round the stack of each @chosen node, giving it that node's weights. */
static MsCallTree *
reverse_chosen (const MsCallTree *self,
                const guint8 *chosen,
                const double *weights,
                const double *baseline,
                MsJob *job,
                GError **error)
{
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new_like (self);
  guint64 n_frames = 0;
  gsize steps = 0;

  for (guint32 node = 0; node < self->n_nodes; node++)
    n_frames += chosen[node] ? self->depth[node] : 0;
  if (n_frames > MAX_REVERSED_FRAMES)
    {
      ms_fail (
          error, MS_ERROR_LIMIT,
          _ ("the reversed stacks have more than the limit of %u frames; choose a smaller part of the run"),
          MAX_REVERSED_FRAMES);
      return NULL;
    }
  for (guint32 node = 0; node < self->n_nodes; node++)
    {
      guint32 copy = MS_CALL_ROOT;

      if (!chosen[node])
        continue;
      for (guint32 frame = node; frame != MS_CALL_ROOT; frame = self->parent[frame])
        {
          if (ms_is_checkpoint (steps++) && !ms_call_builder_check (builder, job, error))
            return NULL;
          copy = ms_call_builder_get_child (builder, copy, self->name[frame]);
        }
      copy_weight (builder, copy, weights, baseline, node);
    }
  return ms_call_builder_finish (g_steal_pointer (&builder));
}

MsCallTree *
ms_call_tree_reverse (const MsCallTree *self, MsJob *job, GError **error)
{
  g_autofree guint8 *chosen = g_new (guint8, self->n_nodes);

  for (guint32 node = 0; node < self->n_nodes; node++)
    chosen[node] = self->self[node] > 0 || (self->baseline_self != NULL && self->baseline_self[node] > 0);
  return reverse_chosen (self, chosen, self->self, self->baseline_self, job, error);
}

MsCallTree *
ms_call_tree_find_callers (const MsCallTree *self, guint32 name, MsJob *job, GError **error)
{
  g_autofree guint8 *chosen = ms_call_tree_find_outermost (self, job, error);

  if (chosen == NULL)
    return NULL;
  for (guint32 node = 0; node < self->n_nodes; node++)
    chosen[node] &= self->name[node] == name;
  return reverse_chosen (self, chosen, self->total, self->baseline_total, job, error);
}

MsCallTree *
ms_call_tree_find_callees (const MsCallTree *self, guint32 name, MsJob *job, GError **error)
{
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new_like (self);
  g_autofree guint32 *copies =
      g_new0 (guint32, self->n_nodes); /* the root for a node outside any call of @name */

  for (guint32 node = 1; node < self->n_nodes; node++)
    {
      guint32 parent = copies[self->parent[node]];

      if (ms_is_checkpoint (node - 1) && !ms_job_check (job, error))
        return NULL;
      if (parent == MS_CALL_ROOT && self->name[node] != name)
        continue;
      copies[node] = ms_call_builder_get_child (builder, parent, self->name[node]);
      copy_weight (builder, copies[node], self->self, self->baseline_self, node);
    }
  return ms_call_builder_finish (g_steal_pointer (&builder));
}

MsCallTree *
ms_call_tree_swap_baseline (const MsCallTree *self, MsJob *job, GError **error)
{
  g_return_val_if_fail (self->baseline_self != NULL, NULL);
  return ms_call_tree_reweigh (self, self->baseline_self, self->self, job, error);
}

MsCallTree *
ms_call_tree_normalise_baseline (const MsCallTree *self, MsJob *job, GError **error)
{
  g_return_val_if_fail (self->baseline_self != NULL, NULL);

  g_autofree double *scaled = g_new (double, self->n_nodes);
  double before = self->baseline_total[MS_CALL_ROOT],
         scale = before > 0 ? self->total[MS_CALL_ROOT] / before : 1;

  for (guint32 node = 0; node < self->n_nodes; node++)
    scaled[node] = self->baseline_self[node] * scale;
  return ms_call_tree_reweigh (self, self->self, scaled, job, error);
}
