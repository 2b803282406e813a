#include "model/analysis/ms-deps-report.h"

#include "model/core/ms-text.h"
#include "model/formats/simpler/ms-deps-ports.h"
#include "model/io/ms-json-writer.h"

void
ms_deps_selection_append_label (const MsDepsSelection *self, guint32 node, GString *out)
{
  if (self->has_bare_labels)
    ms_append_uint (out, self->deps->nodes[node].id & G_MAXUINT32);
  else
    ms_task_id_append_label (out, self->deps->runtime, self->deps->nodes[node].id);
}

static MsValue
get_label (const MsDepsSelection *self, guint32 node, GString *scratch)
{
  ms_deps_selection_append_label (self, node, scratch);
  return ms_text (scratch->str);
}

static MsValue
get_word (const MsDeps *deps, guint32 word)
{
  return ms_text (word != MS_NONE ? ms_string_pool_get (deps->words, word) : NULL);
}

static void
clear_selection (gpointer data)
{
  MsDepsSelection *self = data;

  g_array_unref (self->selected);
  g_array_unref (self->dropped);
  g_free (self->fanin);
  g_free (self->fanout);
  ms_run_unref (self->run);
}

static void
release_selection (gpointer selection)
{
  g_atomic_rc_box_release_full (selection, clear_selection);
}

static MsDepsSelection *
select_edges (MsRun *run, MsEdgeMode mode, const guint8 *redundant)
{
  MsDepsSelection *self = g_atomic_rc_box_new (MsDepsSelection);
  const MsDeps *deps = ms_simpler_get (run)->deps;
  g_autoptr (GString) label = g_string_new (NULL);

  *self = (MsDepsSelection){ ms_run_ref (run),
                             deps,
                             mode,
                             redundant,
                             ms_array_new (guint32),
                             ms_array_new (guint32),
                             g_new0 (guint32, deps->graph.n_nodes + 1),
                             g_new0 (guint32, deps->graph.n_nodes + 1),
                             TRUE };
  for (guint32 pair = 0; pair < deps->graph.n_edges; pair++)
    {
      if (redundant != NULL && redundant[pair])
        g_array_append_val (self->dropped, pair);
      if (!ms_edge_mode_selects (mode, redundant, pair))
        continue;
      g_array_append_val (self->selected, pair);
      self->fanout[deps->graph.edges[pair].from]++;
      self->fanin[deps->graph.edges[pair].to]++;
    }
  for (guint32 node = 0; node < deps->graph.n_nodes && self->has_bare_labels; node++)
    {
      ms_task_id_append_label (g_string_truncate (label, 0), deps->runtime, deps->nodes[node].id);
      self->has_bare_labels = label->str[0] == 't';
    }
  return self;
}

/* A table over some of the graph's nodes, pairs, args or rows. */
typedef struct
{
  MsDepsSelection *selection;
  GArray *indexes; /* guint32; NULL for all nodes */
  GArray *owners;  /* the node of each arg */
} Listing;

static guint32
get_index (const Listing *self, guint32 row)
{
  return g_array_index (self->indexes, guint32, row);
}

static void
free_listing (gpointer data)
{
  Listing *self = data;

  release_selection (self->selection);
  g_clear_pointer (&self->indexes, g_array_unref);
  g_clear_pointer (&self->owners, g_array_unref);
  g_free (self);
}

static const MsColumn node_columns[] = {
  { "task_id", NULL, MS_UNIT_NUMBER },
  { "label", N_ ("Task"), MS_UNIT_TEXT },
  { "kind", N_ ("Kind"), MS_UNIT_TEXT },
  { "kernel_ids", NULL, MS_UNIT_TEXT },
  { "name", N_ ("Name"), MS_UNIT_NAME },
  { "core_type", N_ ("Cores"), MS_UNIT_TEXT },
  { "block_num", N_ ("Blocks"), MS_UNIT_NUMBER },
  { "fanin", N_ ("Fan-in"), MS_UNIT_NUMBER },
  { "fanout", N_ ("Fan-out"), MS_UNIT_NUMBER },
  { "early_producer", N_ ("Early producer"), MS_UNIT_TEXT },
  { "early_eligible", N_ ("Early eligible"), MS_UNIT_TEXT },
};

static MsValue
get_node_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const MsDepsSelection *self = ((const Listing *) data)->selection;
  const MsDepsNode *node = &self->deps->nodes[row];

  switch (column)
    {
    case 0:
      return ms_id (node->id);
    case 1:
      return get_label (self, row, scratch);
    case 2:
      return ms_text (ms_node_kind_get_name (node->kind));
    case 3:
      g_string_printf (scratch, "[%d, %d, %d]", node->kernels[0], node->kernels[1], node->kernels[2]);
      return ms_value_if (node->kind == MS_NODE_SUBMIT, ms_list (scratch->str));
    case 4:
      return ms_text (ms_string_pool_get (self->run->names, ms_simpler_get (self->run)->node_names[row]));
    case 5:
      return ms_text ((const char *[]){ NULL, "aic", "aiv", "mix" }[ms_deps_node_get_engines (node)]);
    case 6:
      return ms_int (node->blocks);
    case 7:
      return ms_int (self->fanin[row]);
    case 8:
      return ms_int (self->fanout[row]);
    default:
      return ms_bool (ms_run_get_graph (self->run)->nodes[row].badges
                      & (column == 9 ? MS_BADGE_EARLY_PRODUCER : MS_BADGE_EARLY_ELIGIBLE));
    }
}

static MsRef
get_node_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_NODE, row);
}

#define END_COLUMNS \
  { "pred", N_ ("Producer"), MS_UNIT_TEXT }, { "succ", N_ ("Consumer"), MS_UNIT_TEXT }

static const MsColumn pair_columns[] = { END_COLUMNS,
                                         { "sources", N_ ("Sources"), MS_UNIT_TEXT },
                                         { "rows", N_ ("Reasons"), MS_UNIT_NUMBER } };

/* Takes the least of the sources that is after the one before, until none is left. */
static MsValue
list_sources (const MsDeps *deps, guint32 pair, GString *scratch)
{
  g_string_append_c (scratch, '[');
  for (const char *before = NULL, *least = NULL;; before = least, least = NULL)
    {
      MS_BUCKET_FOREACH (row, &deps->rows_by_pair, pair)
        {
          const char *source = get_word (deps, deps->rows[row].source).text;

          if (g_strcmp0 (source, before) > 0 && (least == NULL || strcmp (source, least) < 0))
            least = source;
        }
      if (least == NULL)
        return ms_list (g_string_append_c (scratch, ']')->str);
      ms_json_append_string (g_string_append (scratch, before != NULL ? ", " : ""), least);
    }
}

static MsValue
get_pair_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const MsDepsSelection *self = ((const Listing *) data)->selection;
  guint32 pair = get_index (data, row);

  if (column < 2)
    return get_label (self, ms_digraph_follow (&self->deps->graph, pair, column), scratch);
  return column == 2 ? list_sources (self->deps, pair, scratch)
                     : ms_int (ms_buckets_size (&self->deps->rows_by_pair, pair));
}

static MsRef
get_pair_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_EDGE, get_index (data, row));
}

static MsValue
get_tensor_name (const MsDeps *deps, guint32 tensor, GString *scratch)
{
  if (tensor != MS_NONE)
    ms_deps_append_tensor_name (deps, tensor, scratch);
  return ms_value_if (tensor != MS_NONE, ms_text (scratch->str));
}

static const MsColumn arg_columns[] = {
  { "task", N_ ("Task"), MS_UNIT_TEXT },
  { "idx", N_ ("Argument"), MS_UNIT_NUMBER },
  { "type", N_ ("Type"), MS_UNIT_TEXT },
  { "tensor", N_ ("Tensor"), MS_UNIT_TEXT },
  { "inferred", N_ ("Inferred"), MS_UNIT_TEXT },
  { "dtype", N_ ("Element"), MS_UNIT_TEXT },
  { "shape", N_ ("Shape"), MS_UNIT_TEXT },
  { "strides", N_ ("Strides"), MS_UNIT_TEXT },
  { "start_offset", N_ ("Start"), MS_UNIT_NUMBER },
  { "storage", N_ ("Storage"), MS_UNIT_NUMBER },
};

static MsValue
get_arg_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *listing = data;
  const MsDeps *deps = listing->selection->deps;
  const MsDepsArg *arg = &deps->args[get_index (listing, row)];
  const MsDepsTensor *tensor = arg->tensor != MS_NONE ? &deps->tensors[arg->tensor] : NULL;

  switch (column)
    {
    case 0:
      return get_label (listing->selection, g_array_index (listing->owners, guint32, row), scratch);
    case 1:
      return ms_int (arg->index);
    case 2:
      return get_word (deps, arg->type);
    case 3:
      return get_tensor_name (deps, arg->tensor, scratch);
    case 4:
      return ms_bool (arg->is_inferred);
    case 5:
      return ms_deps_append_dtype (deps, arg, scratch) ? ms_text (scratch->str) : ms_null ();
    case 6:
    case 7:
      return ms_deps_append_list (deps, column == 6 ? arg->view.shape : arg->view.strides, scratch)
                 ? ms_list (scratch->str)
                 : ms_null ();
    case 8:
      return ms_value_if (arg->view.start >= 0, ms_int (arg->view.start));
    default:
      return tensor != NULL && tensor->has_elements ? ms_int ((gint64) tensor->elements) : ms_null ();
    }
}

static MsRef
get_arg_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_NODE, g_array_index (((const Listing *) data)->owners, guint32, row));
}

static const MsColumn port_columns[] = {
  END_COLUMNS,
  { "source", N_ ("Source"), MS_UNIT_TEXT },
  { "tensor", N_ ("Tensor"), MS_UNIT_TEXT },
  { "out_arg", N_ ("From argument"), MS_UNIT_NUMBER },
  { "in_arg", N_ ("To argument"), MS_UNIT_NUMBER },
  { "overlap", N_ ("Overlap"), MS_UNIT_TEXT },
};

static MsValue
get_port_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const MsDepsSelection *self = ((const Listing *) data)->selection;
  const MsDeps *deps = self->deps;
  guint32 reason = get_index (data, row);
  const MsDepsArg *arg;

  switch (column)
    {
    case 0:
    case 1:
      return get_label (self, ms_digraph_follow (&deps->graph, deps->rows[reason].pair, column), scratch);
    case 2:
      return get_word (deps, deps->rows[reason].source);
    case 3:
      return get_tensor_name (deps, deps->accesses[reason].tensor, scratch);
    case 4:
    case 5:
      return (arg = ms_deps_find_row_arg (deps, reason, column - 4)) != NULL ? ms_int (arg->index)
                                                                             : ms_null ();
    default:
      return get_word (deps, deps->accesses[reason].overlap);
    }
}

static MsRef
get_port_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_EDGE, ((const Listing *) data)->selection->deps->rows[get_index (data, row)].pair);
}

/* Takes the arrays of @listing. */
static void
add_listing (MsReport *report,
             const char *key,
             const char *title,
             const MsColumn *columns,
             guint n_columns,
             const MsTableSource *source,
             Listing listing)
{
  listing.selection = g_atomic_rc_box_acquire (report->subject);
  ms_report_add_table (report, ms_table_new_computed (key, title, columns, n_columns,
                                                      listing.indexes != NULL
                                                          ? listing.indexes->len
                                                          : listing.selection->deps->graph.n_nodes,
                                                      source, g_memdup2 (&listing, sizeof listing)));
}

static void
add_tensor_tables (MsReport *report, const MsDepsSelection *self)
{
  static const MsTableSource args = { get_arg_cell, get_arg_ref, free_listing },
                             ports = { get_port_cell, get_port_ref, free_listing };
  Listing by_task = { .indexes = ms_array_new (guint32), .owners = ms_array_new (guint32) },
          by_pair = { .indexes = ms_array_new (guint32) };

  for (guint32 node = 0; node < self->deps->graph.n_nodes; node++)
    for (guint32 i = 0; i < self->deps->nodes[node].n_args; i++)
      {
        *ms_array_push (by_task.indexes, guint32) = self->deps->nodes[node].first_arg + i;
        g_array_append_val (by_task.owners, node);
      }
  for (guint i = 0; i < self->selected->len && self->deps->accesses != NULL; i++)
    MS_BUCKET_FOREACH (row, &self->deps->rows_by_pair, g_array_index (self->selected, guint32, i))
      g_array_append_val (by_pair.indexes, row);
  add_listing (report, "task_args", _ ("Arguments"), arg_columns, G_N_ELEMENTS (arg_columns), &args, by_task);
  add_listing (report, "ports", _ ("Reasons"), port_columns, G_N_ELEMENTS (port_columns), &ports, by_pair);
}

static void
add_summary (MsReport *report, const MsDepsSelection *self)
{
  const MsSimpler *simpler = ms_simpler_get (self->run);
  g_auto (GStrv) modes = g_strsplit (MS_EDGE_MODE_WORDS, "|", -1);
  gboolean is_named = FALSE;
  gint64 n_rows = 0;

  for (guint i = 0; i < self->selected->len; i++)
    n_rows += ms_buckets_size (&self->deps->rows_by_pair, g_array_index (self->selected, guint32, i));
  for (guint32 node = 0; node < self->deps->graph.n_nodes && !is_named; node++)
    for (int slot = 0; slot < MS_N_SLOTS; slot++)
      is_named |= ms_name_map_has (simpler->name_map, self->deps->nodes[node].kernels[slot]);

  ms_report_add_heading (report, _ ("The graph"));
  ms_report_add (report, "runtime", NULL, MS_UNIT_TEXT, ms_text (ms_runtime_get_name (self->deps->runtime)));
  ms_report_add_count (report, "tasks", _ ("Tasks"), self->deps->graph.n_nodes);
  ms_report_add_count (report, "total_edges", _ ("Edges"), self->deps->graph.n_edges);
  ms_report_add_count (report, "tensors", _ ("Tensors"), self->deps->n_listed_tensors);
  ms_report_add (report, "has_cycle", _ ("Has a cycle"), MS_UNIT_TEXT,
                 ms_bool (self->deps->graph.order == NULL));
  ms_report_add (report, "perf_sidecar", NULL, MS_UNIT_TEXT, ms_bool (simpler->capture != NULL));
  ms_report_add (report, "func_name_map", NULL, MS_UNIT_TEXT, ms_bool (is_named));
  ms_report_add_heading (report, ms_edge_mode_get_title (self->mode));
  ms_report_add (report, "edge_mode", NULL, MS_UNIT_TEXT, ms_text (modes[self->mode]));
  ms_report_add_count (report, "unique_task_edges", _ ("Edges selected"), self->selected->len);
  ms_report_add_count (report, "annotated_edges", _ ("Their reasons"), n_rows);
  ms_report_add (report, "redundant_edges", _ ("Redundant edges"), MS_UNIT_NUMBER,
                 ms_value_if (self->redundant != NULL, ms_int (self->dropped->len)));
}

MsReport *
ms_deps_report (MsRun *run, MsEdgeMode mode, gboolean with_tensors, MsJob *job, GError **error)
{
  static const MsTableSource nodes = { get_node_cell, get_node_ref, free_listing },
                             pairs = { get_pair_cell, get_pair_ref, free_listing };
  gboolean reduces = mode != MS_EDGES_FULL && ms_run_can_reduce (run);
  const guint8 *redundant = reduces ? ms_run_get_redundant_edges (run, mode, job, error) : NULL;

  if (reduces && redundant == NULL)
    return NULL;

  MsReport *report = ms_report_new (_ ("Dependencies"));
  MsDepsSelection *self = report->subject = select_edges (run, reduces ? mode : MS_EDGES_FULL, redundant);

  report->free_subject = release_selection;
  ms_report_set_subtitle (report, "%s", run->name);
  if (self->mode != mode)
    ms_warn (report->notices, _ ("A graph with a cycle cannot be reduced, so all its edges are shown."));
  add_summary (report, self);
  add_listing (report, "nodes", _ ("Tasks"), node_columns, G_N_ELEMENTS (node_columns), &nodes,
               (Listing){ 0 });
  add_listing (report, "edges", _ ("Edges"), pair_columns, G_N_ELEMENTS (pair_columns), &pairs,
               (Listing){ .indexes = g_array_ref (self->selected) });
  add_listing (report, "redundant", _ ("Redundant"), pair_columns, 2, &pairs,
               (Listing){ .indexes = g_array_ref (self->dropped) });
  if (with_tensors)
    add_tensor_tables (report, self);
  return report;
}
