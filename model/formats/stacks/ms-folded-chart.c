/* Folded stacks in the order of their lines. */

#include "model/formats/stacks/ms-folded-private.h"

const MsOption ms_option_flame_chart = {
  "flamechart", .help = N_ ("Flame: keep the order of folded stacks, and merge only neighbours")
};

MsCallTree *
ms_folded_build_chart (MsRun *run, gboolean reversed, MsJob *job, GError **error)
{
  if (run->format != &ms_format_folded)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE,
               _ ("%s: --flamechart needs folded stacks; the timeline shows other inputs in order"),
               run->path);
      return NULL;
    }

  const MsFolded *self = run->records;
  const MsCallTree *tree = self->tree;
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new_like (tree);
  g_autofree guint32 *names = g_new0 (guint32, (gsize) tree->max_depth + 1),
                     *open_names = g_new0 (guint32, (gsize) tree->max_depth + 1),
                     *open = g_new0 (guint32, (gsize) tree->max_depth + 1);
  g_autoptr (GArray) lefts = g_array_append_vals (ms_array_new (double), &(double){ 0 }, 1);
  guint32 n_open = 0, n_nodes;
  double left = 0;

  for (guint i = 0; i < self->lines->len; i++)
    {
      MsFoldedLine line = g_array_index (self->lines, MsFoldedLine, i);
      guint32 depth = tree->depth[line.node], kept = 0;

      if (!ms_call_builder_check (builder, job, error))
        return NULL;
      for (guint32 node = line.node; node != MS_CALL_ROOT; node = tree->parent[node])
        names[reversed ? depth + 1 - tree->depth[node] : tree->depth[node]] = tree->name[node];
      while (kept < MIN (depth, n_open) && names[kept + 1] == open_names[kept + 1])
        kept++;
      for (n_open = depth; kept < depth; kept++)
        {
          open[kept + 1] =
              ms_call_builder_add_child (builder, open[kept], open_names[kept + 1] = names[kept + 1]);
          g_array_append_val (lefts, left);
        }
      ms_call_builder_add (builder, open[depth], line.weight);
      if (tree->baseline_self != NULL)
        ms_call_builder_add_baseline (builder, open[depth], line.baseline);
      left += line.weight;
    }

  MsCallTree *chart = ms_call_builder_finish (g_steal_pointer (&builder));

  chart->left = ms_array_finish (g_steal_pointer (&lefts), &n_nodes);
  return chart;
}
