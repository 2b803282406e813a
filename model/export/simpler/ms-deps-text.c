#include "model/export/simpler/ms-deps-text.h"

#include "model/analysis/ms-deps-report.h"
#include "model/core/ms-text.h"

static long long
get (const MsReport *report, const char *key)
{
  return ms_report_find (report, key)->value.integer;
}

void
ms_deps_write_headline (const MsReport *report, MsOutput *out)
{
  const MsDepsSelection *self = report->subject;
  guint n_pairs = self->deps->graph.n_edges, n_redundant = self->dropped->len;
  gboolean by_dataflow = self->mode >= MS_EDGES_REDUCED_DATAFLOW;

  if (self->mode == MS_EDGES_REDUCED || self->mode == MS_EDGES_REDUCED_DATAFLOW)
    g_string_append_printf (
        out->text, "%sransitive reduction: removed %u redundant edge(s) of %u (%u kept)\n",
        by_dataflow ? "Dataflow-verified t" : "T", n_redundant, n_pairs, n_pairs - n_redundant);
  else if (self->mode != MS_EDGES_FULL)
    g_string_append_printf (out->text, "%sedundant edges only: showing %u redundant edge(s) of %u\n",
                            by_dataflow ? "Dataflow-verified r" : "R", n_redundant, n_pairs);
  for (guint i = 0; i < n_redundant && ms_output_drain (out); i++)
    {
      MsEdge ends = self->deps->graph.edges[g_array_index (self->dropped, guint32, i)];

      ms_deps_selection_append_label (self, ends.from, g_string_append (out->text, "  - "));
      ms_deps_selection_append_label (self, ends.to, g_string_append (out->text, " -> "));
      g_string_append_c (out->text, '\n');
    }
}

static void
append_task (const MsDepsSelection *self, guint32 index, GString *out)
{
  const MsDepsNode *node = &self->deps->nodes[index];

  ms_deps_selection_append_label (self, index, g_string_append (out, "TASK "));
  g_string_append (g_string_append (g_string_append (out, " kind="), ms_node_kind_get_name (node->kind)),
                   " func_id=");
  for (int slot = 0; slot < MS_N_SLOTS && node->kind == MS_NODE_SUBMIT; slot++)
    ms_append_int (g_string_append_c (out, slot == 0 ? '[' : ','), node->kernels[slot]);
  g_string_append (out, node->kind == MS_NODE_SUBMIT    ? "]"
                        : node->kind == MS_NODE_UNKNOWN ? "unknown"
                                                        : "none");
  if (node->blocks > 1)
    ms_append_uint (g_string_append (out, " SPMD block num = "), node->blocks);
}

static void
append_peers (const MsDepsSelection *self, guint32 node, MsDirection direction, GString *out)
{
  ms_append_uint (g_string_append (out, direction == MS_UPSTREAM ? "FANIN " : "FANOUT "),
                  (direction == MS_UPSTREAM ? self->fanin : self->fanout)[node]);
  MS_BUCKET_FOREACH (pair, ms_digraph_get_edges (&self->deps->graph, direction), node)
    if (ms_edge_mode_selects (self->mode, self->redundant, pair))
      ms_deps_selection_append_label (
          self, ms_digraph_follow (&self->deps->graph, pair, direction),
          g_string_append (out, direction == MS_UPSTREAM ? "\n  <- " : "\n  -> "));
  g_string_append_c (out, '\n');
}

void
ms_deps_write_text (const MsReport *report, MsOutput *out)
{
  const MsDepsSelection *self = report->subject;

  ms_append_printable (g_string_append (out->text, "SUMMARY\n  source_deps_json: "),
                       ms_simpler_get (self->run)->deps_path);
  g_string_append_printf (out->text,
                          "\n  tasks: %lld\n  unique_task_edges: %lld\n  annotated_edges: %lld\n  tensors: "
                          "%lld\n  perf_sidecar: %s\n  func_name_map: %s\n\nTASK INDEX\n",
                          get (report, "tasks"), get (report, "unique_task_edges"),
                          get (report, "annotated_edges"), get (report, "tensors"),
                          get (report, "perf_sidecar") ? "yes" : "no",
                          get (report, "func_name_map") ? "yes" : "no");
  for (guint32 node = 0; node < self->deps->graph.n_nodes && ms_output_drain (out); node++)
    {
      append_task (self, node, out->text);
      ms_append_uint (g_string_append (out->text, " fanin="), self->fanin[node]);
      ms_append_uint (g_string_append (out->text, " fanout="), self->fanout[node]);
      g_string_append_c (out->text, '\n');
    }
  for (guint32 node = 0; node < self->deps->graph.n_nodes && ms_output_drain (out); node++)
    {
      append_task (self, node, g_string_append (out->text, "\n=== "));
      append_peers (self, node, MS_UPSTREAM, g_string_append (out->text, " ===\n"));
      append_peers (self, node, MS_DOWNSTREAM, out->text);
    }
}

static void
append_window (const MsTable *table, guint32 row, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  char of_bound[G_ASCII_DTOSTR_BUF_SIZE], within[G_ASCII_DTOSTR_BUF_SIZE];

#define CELL(key) ms_table_find_cell (table, row, key, scratch)
  g_string_append_printf (
      out,
      "   BL=%3lld: removed=%5lld (%s%% of upper bound; demote %lld / drop %lld; window misses %lld; "
      "cross-scope misses %lld; %s%% pairs within window)\n",
      (long long) CELL ("bl").integer, (long long) CELL ("removed").integer,
      g_ascii_formatd (of_bound, sizeof of_bound, "%6.2f", CELL ("removed_of_upper_bound_pct").real),
      (long long) CELL ("demote_to_retain").integer, (long long) CELL ("pure_drop").integer,
      (long long) CELL ("redundant_window_misses").integer, (long long) CELL ("cross_scope_misses").integer,
      g_ascii_formatd (within, sizeof within, "%.1f", CELL ("pairs_within_window_pct").real));
#undef CELL
}

void
ms_wait_reduction_write_text (const MsReport *report, MsOutput *out)
{
  for (guint i = 0; i < report->sections->len; i++)
    {
      const MsReport *file = report->sections->pdata[i];
      const MsTable *windows = ms_report_find (file, "windows")->table;

      ms_append_printable (g_string_append (out->text, "== "), file->title);
      g_string_append_printf (out->text,
                              "\n   tasks=%lld  wait_pairs=%lld  upper_bound=%lld (demote %lld / drop %lld; "
                              "classification uncertain %lld)\n",
                              get (file, "tasks"), get (file, "wait_pairs"),
                              get (file, "full_reduction_upper_bound"), get (file, "full_demote_to_retain"),
                              get (file, "full_pure_drop"),
                              get (file, "full_retain_classification_uncertain"));
      g_string_append_printf (out->text, "   seq distance: p50=%lld p90=%lld p99=%lld max=%lld\n",
                              get (file, "seq_distance_p50"), get (file, "seq_distance_p90"),
                              get (file, "seq_distance_p99"), get (file, "seq_distance_max"));
      for (guint32 row = 0; row < windows->n_rows; row++)
        append_window (windows, row, out->text);
      g_string_append_c (out->text, '\n');
    }
}
