#include "model/analysis/ms-node-sets.h"

#include "model/analysis/ms-path-lane.h"
#include "model/core/ms-matcher.h"

/* A node of several kernels is named after them all, and its task after the first. */
static guint8 *
flag_nodes (MsRun *run, const guint8 *names, const MsMatcher *labels)
{
  const MsGraph *graph = ms_run_get_graph (run);
  guint8 *flags = g_new (guint8, graph->links->n_nodes + 1);
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint32 node = 0; node < graph->links->n_nodes; node++)
    {
      MsRef name = ms_run_convert (run, ms_ref (MS_REF_NODE, node), MS_REF_NAME);

      flags[node] = names[graph->nodes[node].name] || (name.kind != MS_REF_NONE && names[name.index]);
      if (flags[node] || labels == NULL)
        continue;
      ms_run_append_label (run, ms_ref (MS_REF_NODE, node), g_string_truncate (label, 0));
      flags[node] = (guint8) ms_matcher_test (labels, label->str);
    }
  return flags;
}

guint8 *
ms_flag_matching_nodes (MsRun *run, const char *query)
{
  MsRef exact = ms_run_convert (run, ms_run_find_exactly (run, query), MS_REF_NODE);

  if (exact.kind != MS_REF_NONE)
    {
      guint8 *flags = g_new0 (guint8, ms_run_get_graph (run)->links->n_nodes);

      flags[exact.index] = 1;
      return flags;
    }

  g_autoptr (MsMatcher) matcher = ms_matcher_new (query);
  g_autofree guint8 *names = ms_matcher_test_names (matcher, run->names);

  return flag_nodes (run, names, matcher);
}

guint8 *
ms_flag_named_nodes (MsRun *run, MsRef name)
{
  g_autofree guint8 *names = ms_run_flag_names (run, name);

  return flag_nodes (run, names, NULL);
}

guint8 *
ms_flag_path_nodes (MsRun *run, MsPathKind kind, MsJob *job, GError **error)
{
  const MsPathLane *path = ms_run_get_path_lane (run, kind, job, error);
  guint8 *flags = path != NULL ? g_new0 (guint8, ms_run_get_graph (run)->links->n_nodes + 1) : NULL;

  for (guint32 item = 0; path != NULL && item < path->timeline->n_items; item++)
    {
      MsRef node = ms_run_convert (run, path->tasks[item], MS_REF_NODE);

      if (node.kind != MS_REF_NONE)
        flags[node.index] = 1;
    }
  return flags;
}
