#include "model/analysis/ms-reduction.h"

#include "model/analysis/ms-dataflow.h"
#include "model/analysis/ms-reachability.h"
#include "model/formats/simpler/ms-simpler.h"

const char *
ms_edge_mode_get_title (MsEdgeMode mode)
{
  static const char *const titles[MS_N_EDGE_MODES] = { N_ ("All edges"), N_ ("Reduced"),
                                                       N_ ("Redundant only"), N_ ("Reduced, by dataflow"),
                                                       N_ ("Redundant only, by dataflow") };

  return _ (titles[mode]);
}

gboolean
ms_run_can_reduce (const MsRun *run)
{
  const MsSimpler *simpler = ms_simpler_get (run);

  return simpler != NULL && simpler->deps != NULL && simpler->deps->graph.order != NULL;
}

/* Order alone cannot replace a creator row, because that also keeps memory alive. */
static gboolean
has_creator_row (const MsDeps *deps, guint32 pair)
{
  MS_BUCKET_FOREACH (row, &deps->rows_by_pair, pair)
    if (deps->rows[row].source == MS_SOURCE_CREATOR)
      return TRUE;
  return FALSE;
}

static gpointer
find_implied (MsRun *run, guint unused, MsJob *job, GError **error)
{
  return ms_find_implied_edges (&ms_simpler_get (run)->deps->graph, job, error);
}

static gpointer
find_redundant (MsRun *run, guint by_dataflow, MsJob *job, GError **error)
{
  static const MsDerivation implication = { find_implied, g_free };
  const MsDeps *deps = ms_simpler_get (run)->deps;
  const guint8 *implied = ms_run_derive (run, &implication, 0, job, error);
  g_autoptr (MsDataflow) dataflow = by_dataflow && deps->accesses != NULL ? ms_dataflow_new (deps) : NULL;
  g_autofree guint8 *redundant = g_new0 (guint8, deps->graph.n_edges + 1);

  for (guint32 pair = 0; implied != NULL && pair < deps->graph.n_edges; pair++)
    {
      if (pair % 256 == 0 && !ms_job_check (job, error))
        return NULL;
      redundant[pair] = implied[pair]
                        && (!has_creator_row (deps, pair)
                            || (dataflow != NULL && ms_dataflow_prove (dataflow, pair) == MS_PROOF_HOLDS));
    }
  return implied != NULL ? g_steal_pointer (&redundant) : NULL;
}

const guint8 *
ms_run_get_redundant_edges (MsRun *run, MsEdgeMode mode, MsJob *job, GError **error)
{
  static const MsDerivation redundancy = { find_redundant, g_free };

  g_return_val_if_fail (ms_run_can_reduce (run) && mode != MS_EDGES_FULL, NULL);
  return ms_run_derive (run, &redundancy, mode >= MS_EDGES_REDUCED_DATAFLOW, job, error);
}

guint8 *
ms_flag_dropped_edges (MsRun *run, MsEdgeMode mode, MsJob *job, GError **error)
{
  const guint8 *redundant = mode != MS_EDGES_FULL && ms_run_can_reduce (run)
                                ? ms_run_get_redundant_edges (run, mode, job, error)
                                : NULL;
  guint32 count = ms_run_get_graph (run)->links->n_edges;
  guint8 *dropped = redundant != NULL ? g_new (guint8, count + 1) : NULL;

  for (guint32 edge = 0; edge < count && dropped != NULL; edge++)
    dropped[edge] = !ms_edge_mode_selects (mode, redundant, edge);
  return dropped;
}

static void
explain_lifetime (const MsDeps *deps, guint32 edge, MsReport *report)
{
  static const char *const outcomes[] = {
    [MS_PROOF_HOLDS] = N_ ("By dataflow it is dropped: every byte comes from an earlier writer and goes to a "
                           "later updater, and both keep that memory alive."),
    [MS_PROOF_NOT_AN_UPDATE] =
        N_ ("By dataflow it is kept too: the consumer does not update the tensor in place (INOUT)."),
    [MS_PROOF_UNKNOWN_BYTES] = N_ ("By dataflow it is kept too: the bytes that the consumer touches cannot "
                                   "be worked out from the file."),
    [MS_PROOF_NO_EARLIER_WRITER] = N_ ("By dataflow it is kept too: not every byte comes directly from an "
                                       "earlier writer that keeps the memory alive."),
    [MS_PROOF_NO_LATER_UPDATER] = N_ ("By dataflow it is kept too: not every byte goes directly to a later "
                                      "updater that keeps the memory alive."),
  };
  g_autoptr (MsDataflow) dataflow = ms_dataflow_new (deps);

  ms_report_add_paragraph (report, _ ("A longer path implies its order, but reducing keeps it, because it "
                                      "also keeps the producer’s memory alive."));
  if (deps->accesses != NULL)
    ms_report_add_paragraph (report, _ (outcomes[ms_dataflow_prove (dataflow, edge)]));
}

void
ms_explain_edge (MsRun *run, guint32 edge, MsReport *report)
{
  static const MsColumn columns[] = { { "name", N_ ("Name"), MS_UNIT_TEXT },
                                      { "task", N_ ("Task"), MS_UNIT_TEXT } };
  const MsDeps *deps = ms_simpler_get (run)->deps;
  const MsGraph *graph = ms_run_get_graph (run);
  g_autoptr (GArray) detour = ms_find_detour (&deps->graph, edge);
  g_autoptr (GString) label = g_string_new (NULL);

  ms_report_add_heading (report, _ ("Is it needed?"));
  if (deps->graph.order == NULL)
    ms_report_add_paragraph (report, _ ("The graph has a cycle, so every mode keeps every edge."));
  else if (detour->len == 0)
    ms_report_add_paragraph (report, _ ("Yes. No other path joins these two, so reducing keeps it."));
  else if (has_creator_row (deps, edge))
    explain_lifetime (deps, edge, report);
  else
    ms_report_add_paragraph (
        report, _ ("No. A longer path implies it and it keeps no memory alive, so reducing drops it."));

  MsTable *table =
      ms_report_add_table (report, ms_table_new ("implying_path", _ ("The path that implies it goes through"),
                                                 columns, G_N_ELEMENTS (columns)));

  for (guint i = 1; i < detour->len; i++)
    {
      MsRef node = ms_ref (MS_REF_NODE, deps->graph.edges[g_array_index (detour, guint32, i)].from);

      ms_run_append_label (run, node, g_string_truncate (label, 0));
      ms_table_add_row (table, node,
                        (MsValue[]){ ms_text (ms_string_pool_get (run->names, graph->nodes[node.index].name)),
                                     ms_text (label->str) });
    }
}
