/* What the inspector says of a node or an edge. */

#include "model/core/ms-search.h"
#include "model/formats/simpler/ms-deps-ports.h"
#include "model/formats/simpler/ms-simpler-private.h"

#define MAX_LISTED 24

typedef struct
{
  const char *name;
  guint32 count, first_edge;
} Peers;

static int
compare_peers (gconstpointer left, gconstpointer right)
{
  const Peers *a = left, *b = right;

  return a->count != b->count ? MS_COMPARE (b->count, a->count) : strcmp (a->name, b->name);
}

/* Each line is the neighbours of one name, and leads to the first of them. */
static void
add_peers (MsRun *run, MsReport *report, guint32 node, MsDirection direction)
{
  static const MsColumn columns[] = { { "name", N_ ("Name"), MS_UNIT_TEXT },
                                      { "count", N_ ("Count"), MS_UNIT_NUMBER } };
  const MsGraph *graph = ms_run_get_graph (run);
  g_autoptr (GArray) groups = ms_array_new (Peers);
  g_auto (MsIdMap) numbers = { 0 };
  gboolean upstream = direction == MS_UPSTREAM;
  MsTable *table =
      ms_report_add_table (report, ms_table_new (upstream ? "predecessors" : "successors",
                                                 upstream ? _ ("Predecessors") : _ ("Successors"), columns,
                                                 G_N_ELEMENTS (columns)));

  MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (graph->links, direction), node)
    {
      guint32 name = graph->nodes[ms_digraph_follow (graph->links, edge, direction)].name,
              number = ms_id_map_number (&numbers, name);

      if (number == groups->len)
        *ms_array_push (groups, Peers) = (Peers){ ms_string_pool_get (run->names, name), 0, edge };
      g_array_index (groups, Peers, number).count++;
    }
  g_array_sort (groups, compare_peers);
  for (guint i = 0; i < groups->len; i++)
    {
      const Peers *peers = &g_array_index (groups, Peers, i);

      ms_table_add_row (table,
                        ms_ref (MS_REF_NODE, ms_digraph_follow (graph->links, peers->first_edge, direction)),
                        (MsValue[]){ ms_text (peers->name), ms_int (peers->count) });
    }
}

static void
add_args (const MsDeps *deps, const MsDepsNode *node, MsReport *report)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (node->n_args > 0)
    ms_report_add_heading (report, _ ("Arguments"));
  for (guint32 i = 0; i < MIN (node->n_args, MAX_LISTED); i++)
    {
      ms_deps_append_arg (deps, &deps->args[node->first_arg + i], g_string_truncate (text, 0));
      g_string_append_c (text, '\n');

      char *details = strchr (text->str, '\n');

      *details++ = '\0';
      ms_report_add (report, NULL, text->str, MS_UNIT_TEXT,
                     ms_text (g_strdelimit (g_strchomp (details), "\n", ' ')));
    }
}

/* Returns the sub-tasks of the last run as MsKeyed, by the id of their parent. */
static gpointer
sort_sub_tasks (MsRun *run, guint index, MsJob *job, GError **error)
{
  const MsSimpler *self = run->records;
  MsTaskRange last = self->capture != NULL && self->capture->n_runs > 0
                         ? self->runs[self->capture->n_runs - 1]
                         : (MsTaskRange){ 0 };
  GArray *sorted = ms_array_new (MsKeyed);
  guint64 parent;

  for (guint32 task = last.first_task; task < last.first_task + last.n_tasks; task++)
    if (ms_task_id_get_parent (self->runtime, self->tasks[task].id, &parent))
      *ms_array_push (sorted, MsKeyed) = (MsKeyed){ parent, task };
  ms_sort_keyed ((MsKeyed *) sorted->data, sorted->len);
  return sorted;
}

/* A modular task's sub-tasks are in the capture, though the graph need not list them. */
static void
add_sub_tasks (MsRun *run, guint64 id, MsReport *report)
{
  static const MsDerivation derivation = { sort_sub_tasks, (GDestroyNotify) g_array_unref };
  const GArray *sorted = ms_run_derive (run, &derivation, 0, NULL, NULL);
  const MsKeyed *all = (const MsKeyed *) sorted->data;
  GArray *tasks = ms_array_new (guint32);

  for (guint32 i = MS_BISECT (at, 0, sorted->len, all[at].key < id); i < sorted->len && all[i].key == id; i++)
    *ms_array_push (tasks, guint32) = all[i].index;
  ms_simpler_add_tasks (run, report, "sub_tasks", _ ("Sub-tasks that ran"), tasks, MS_DOWNSTREAM);
}

MsReport *
ms_simpler_describe_node (MsRun *run, guint32 index)
{
  const MsSimpler *self = run->records;
  const MsGraph *graph = ms_run_get_graph (run);
  const MsDepsNode *node = &self->deps->nodes[index];
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, graph->nodes[index].name));
  MsRef task = ms_simpler_convert (run, ms_ref (MS_REF_NODE, index), MS_REF_TASK);
  g_autoptr (GString) label = g_string_new (NULL);

  ms_task_id_append_label (label, self->runtime, node->id);
  ms_report_set_subtitle (report, "%s · %s", label->str, _ (graph->styles[graph->nodes[index].style].title));
  if (task.kind != MS_REF_NONE)
    {
      ms_report_add_heading (report, _ ("In the capture"));
      ms_simpler_add_extent (self, report, self->tasks[task.index].start, self->tasks[task.index].end);
    }
  add_peers (run, report, index, MS_UPSTREAM);
  add_peers (run, report, index, MS_DOWNSTREAM);
  if (node->kind == MS_NODE_DUMMY)
    add_sub_tasks (run, node->id, report);
  add_args (self->deps, node, report);
  ms_report_add_heading (report, _ ("Task"));
  ms_report_add (report, "task_id", _ ("Id"), MS_UNIT_NUMBER, ms_id (node->id));
  if (node->blocks > 1)
    ms_report_add_count (report, "blocks", _ ("Blocks"), node->blocks);
  if (node->position != MS_NONE)
    ms_report_add_count (report, NULL, _ ("Submit number"), node->position);
  if (node->manual_scope)
    ms_report_add_paragraph (report, _ ("Its scope is manual: the runtime inferred no edges for it."));
  if (graph->nodes[index].badges & MS_BADGE_EARLY_PRODUCER)
    ms_report_add_paragraph (report, _ ("Its consumers may be dispatched before it ends."));
  if (graph->nodes[index].badges & MS_BADGE_EARLY_ELIGIBLE)
    ms_report_add_paragraph (report, _ ("It may be dispatched before its producers end."));
  return report;
}

static void
add_view (const MsDeps *deps, MsReport *report, const char *title, const MsView *view)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_deps_append_view (deps, view, " ", text);
  if (text->len > 0)
    ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (text->str + 1));
}

static void
add_reason (const MsDeps *deps, guint32 row, MsReport *report)
{
  static const char *const effects[] = { N_ ("none"), N_ ("waits"), N_ ("keeps memory"),
                                         N_ ("waits, keeps memory") };
  guint32 source = deps->rows[row].source;
  const MsDepsAccess *access = deps->accesses != NULL ? &deps->accesses[row] : NULL;
  g_autoptr (GString) tensor = g_string_new (NULL);

  ms_report_add_heading (report, source == MS_SOURCE_EXPLICIT    ? _ ("Declared by the programmer")
                                 : source == MS_SOURCE_CREATOR   ? _ ("It allocated a tensor that is used")
                                 : source == MS_SOURCE_TENSORMAP ? _ ("It wrote bytes that are read")
                                                                 : _ ("The file gives no known reason"));
  if (source != MS_NONE)
    ms_report_add (report, NULL, _ ("Source"), MS_UNIT_TEXT,
                   ms_text (ms_string_pool_get (deps->words, source)));
  ms_report_add (report, NULL, _ ("Effect"), MS_UNIT_TEXT, ms_text (_ (effects[deps->rows[row].flags])));
  if (access == NULL || access->tensor == MS_NONE)
    return;
  ms_deps_append_tensor_name (deps, access->tensor, tensor);
  g_string_append_printf (tensor, " → arg%d", access->arg);
  ms_report_add (report, NULL, _ ("Tensor"), MS_UNIT_TEXT, ms_text (tensor->str));
  if (access->overlap != MS_NONE)
    ms_report_add (report, NULL, _ ("Overlap"), MS_UNIT_TEXT,
                   ms_text (ms_string_pool_get (deps->words, access->overlap)));
  add_view (deps, report, _ ("The producer’s view"), &access->producer);
  add_view (deps, report, _ ("The consumer’s view"), &access->consumer);
}

MsReport *
ms_simpler_describe_edge (MsRun *run, guint32 edge)
{
  const MsDeps *deps = ms_simpler_get (run)->deps;
  const MsGraph *graph = ms_run_get_graph (run);
  g_autoptr (GString) label = g_string_new (NULL);
  MsReport *report = ms_report_new (_ ("Edge"));
  guint32 n_rows = ms_buckets_size (&deps->rows_by_pair, edge);

  ms_report_set_subtitle (report, ngettext ("%u reason", "%u reasons", n_rows), n_rows);
  ms_report_add_heading (report, _ ("From and to"));
  for (MsDirection end = MS_UPSTREAM; end <= MS_DOWNSTREAM; end++)
    {
      MsRef node = ms_ref (MS_REF_NODE, ms_digraph_follow (&deps->graph, edge, end));

      ms_simpler_append_label (run, node, g_string_truncate (label, 0));
      ms_report_add (report, NULL, ms_string_pool_get (run->names, graph->nodes[node.index].name),
                     MS_UNIT_TEXT, ms_text (label->str))
          ->ref = node;
    }
  for (guint32 i = 0; i < MIN (n_rows, MAX_LISTED); i++)
    add_reason (deps, ms_buckets_get (&deps->rows_by_pair, edge)[i], report);
  return report;
}
