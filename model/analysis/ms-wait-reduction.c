/* The runtime gives each task a bitmap of which of the last BL submissions are its ancestors, and drops a
 * wait whose producer it finds there through another. Every edge of a path within the window is itself within
 * it, so that finds exactly the waits of distance 1 to BL that forward edges imply. One search therefore
 * serves every window. */

#include "model/analysis/ms-wait-reduction.h"

#include "model/analysis/ms-reachability.h"
#include "model/formats/simpler/ms-simpler.h"

typedef struct
{
  gint64 distance; /* in submissions */
  guint8 retains, is_uncertain, crosses_scopes;
  guint8 is_implied, is_implied_forwards;
} Wait;

typedef struct
{
  const MsDeps *deps;
  MsDigraph graph; /* the pairs that wait, by their first rows */
  Wait *waits;
  guint32 n_submissions;
} Analysis;

static void
clear_analysis (Analysis *self)
{
  ms_digraph_clear (&self->graph);
  g_free (self->waits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Analysis, clear_analysis)

/* Older recorders marked every explicit dependency as retaining, and a file does not say which one wrote it.
 */
static gboolean
is_uncertain (const MsDeps *deps, guint32 pair)
{
  gboolean is_explicit = FALSE;

  MS_BUCKET_FOREACH (row, &deps->rows_by_pair, pair)
    {
      if (deps->rows[row].source != MS_SOURCE_EXPLICIT && (deps->rows[row].flags & MS_DEP_RETAIN))
        return FALSE;
      is_explicit |= deps->rows[row].source == MS_SOURCE_EXPLICIT;
    }
  return is_explicit;
}

static void
gather_waits (Analysis *self)
{
  const MsDeps *deps = self->deps;
  MsEdge *edges = g_new (MsEdge, deps->graph.n_edges + 1);
  guint32 count = 0;

  self->waits = g_new (Wait, deps->graph.n_edges + 1);
  for (guint32 i = 0; i < deps->graph.n_edges; i++)
    {
      guint32 pair = deps->pairs_in_file_order[i];
      MsEdge ends = deps->graph.edges[pair];

      if (!(deps->pair_flags[pair] & MS_DEP_WAIT))
        continue;
      edges[count] = ends;
      self->waits[count++] = (Wait){
        .retains = (deps->pair_flags[pair] & MS_DEP_RETAIN) != 0,
        .is_uncertain = (guint8) is_uncertain (deps, pair),
        .crosses_scopes = ms_task_id_get_scope (deps->runtime, deps->nodes[ends.from].id)
                          != ms_task_id_get_scope (deps->runtime, deps->nodes[ends.to].id),
      };
    }
  ms_digraph_init (&self->graph, deps->graph.n_nodes, edges, count);
}

/* A producer that is not listed goes just before its earliest consumer. Returns FALSE if the order is not
 * known. */
static gboolean
measure_distances (Analysis *self)
{
  const MsDepsNode *nodes = self->deps->nodes;
  g_autofree MsKeyed *order = g_new (MsKeyed, self->graph.n_nodes + 1);
  g_autofree guint32 *sequence = g_new0 (guint32, self->graph.n_nodes + 1);

  for (guint32 node = 0; node < self->graph.n_nodes; node++)
    {
      guint32 before = nodes[node].position, tie = MS_NONE;

      if (before == MS_NONE && ms_buckets_size (&self->graph.in, node) > 0)
        return FALSE;
      if (before == MS_NONE)
        MS_BUCKET_FOREACH (edge, &self->graph.out, node)
          {
            before = MIN (before, nodes[self->graph.edges[edge].to].position);
            tie = MIN (tie, edge);
          }
      if (before != MS_NONE)
        order[self->n_submissions++] = (MsKeyed){ ms_pair_key (before, tie), node };
    }
  ms_sort_keyed (order, self->n_submissions);
  for (guint32 i = 0; i < self->n_submissions; i++)
    sequence[order[i].index] = i;
  for (guint32 edge = 0; edge < self->graph.n_edges; edge++)
    self->waits[edge].distance =
        (gint64) sequence[self->graph.edges[edge].to] - sequence[self->graph.edges[edge].from];
  return self->deps->has_task_list;
}

static gboolean
find_implied (Analysis *self, MsJob *job, GError **error)
{
  g_auto (MsDigraph) forwards = { 0 };
  MsEdge *edges = g_new (MsEdge, self->graph.n_edges + 1);
  guint32 count = 0;

  for (guint32 edge = 0; edge < self->graph.n_edges; edge++)
    if (self->waits[edge].distance > 0)
      edges[count++] = self->graph.edges[edge];
  ms_digraph_init (&forwards, self->graph.n_nodes, edges, count);

  g_autofree guint8 *implied = ms_find_implied_edges (&self->graph, job, error);
  g_autofree guint8 *implied_forwards = implied == NULL ? NULL
                                        : count < self->graph.n_edges
                                            ? ms_find_implied_edges (&forwards, job, error)
                                            : g_memdup2 (implied, count + 1);

  for (guint32 edge = 0, next = 0; edge < self->graph.n_edges && implied_forwards != NULL; edge++)
    {
      self->waits[edge].is_implied = implied[edge];
      self->waits[edge].is_implied_forwards = self->waits[edge].distance > 0 && implied_forwards[next++];
    }
  return implied_forwards != NULL;
}

typedef struct
{
  gint64 removed, demoted, uncertain, within, misses, redundant_misses, bitmap_misses, crossing,
      crossing_redundant, crossing_removed;
} Counts;

/* A @window of 0 counts the full reduction. */
static Counts
count_window (const Analysis *self, gint64 window)
{
  Counts counts = { 0 };

  for (const Wait *wait = self->waits; wait < self->waits + self->graph.n_edges; wait++)
    {
      gboolean is_near = wait->distance <= window,
               removed = window == 0 ? wait->is_implied : is_near && wait->is_implied_forwards;

      counts.removed += removed;
      counts.demoted += removed && wait->retains;
      counts.uncertain += removed && wait->is_uncertain;
      counts.within += is_near && wait->distance >= 0;
      counts.misses += !is_near || wait->distance < 1;
      counts.redundant_misses += (!is_near || wait->distance < 1) && wait->is_implied;
      counts.bitmap_misses += is_near && wait->is_implied && !removed;
      counts.crossing += wait->crosses_scopes;
      counts.crossing_redundant += wait->crosses_scopes && wait->is_implied;
      counts.crossing_removed += wait->crosses_scopes && removed;
    }
  return counts;
}

/* Rounded as printf() rounds, as simpler's script does. */
static MsValue
get_percentage (gint64 part, gint64 whole)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return ms_real (g_ascii_strtod (
      g_ascii_formatd (text, sizeof text, "%.2f", ms_percent ((double) part, (double) whole)), NULL));
}

static MsTable *
list_windows (const Analysis *self, const gint64 *windows, guint count, gint64 bound, gint64 n_distances)
{
  static const MsColumn columns[] = {
    { "bl", N_ ("Window"), MS_UNIT_NUMBER },
    { "removed", N_ ("Removed"), MS_UNIT_NUMBER },
    { "removed_of_upper_bound_pct", N_ ("Of the bound"), MS_UNIT_SHARE },
    { "demote_to_retain", N_ ("Demoted"), MS_UNIT_NUMBER },
    { "pure_drop", N_ ("Dropped"), MS_UNIT_NUMBER },
    { "retain_classification_uncertain", NULL, MS_UNIT_NUMBER },
    { "pairs_within_window", NULL, MS_UNIT_NUMBER },
    { "pairs_within_window_pct", N_ ("Waits within"), MS_UNIT_PERCENT },
    { "window_miss_wait_pairs", NULL, MS_UNIT_NUMBER },
    { "redundant_window_misses", N_ ("Too far"), MS_UNIT_NUMBER },
    { "bitmap_misses_within_window", NULL, MS_UNIT_NUMBER },
    { "cross_scope_wait_pairs", NULL, MS_UNIT_NUMBER },
    { "cross_scope_redundant_wait_pairs", NULL, MS_UNIT_NUMBER },
    { "cross_scope_removed", NULL, MS_UNIT_NUMBER },
    { "cross_scope_misses", N_ ("Missed across scopes"), MS_UNIT_NUMBER },
    { "estimated_readiness_fanout_nodes_removed", NULL, MS_UNIT_NUMBER },
    { "estimated_dep_pool_entries_removed", NULL, MS_UNIT_NUMBER },
  };
  MsTable *table = ms_table_new ("windows", _ ("Windows"), columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < count; i++)
    {
      Counts c = count_window (self, windows[i]);

      ms_table_add_row (
          table, MS_NO_REF,
          (MsValue[]){ ms_int (windows[i]), ms_int (c.removed), get_percentage (c.removed, bound),
                       ms_int (c.demoted), ms_int (c.removed - c.demoted), ms_int (c.uncertain),
                       ms_int (c.within), get_percentage (c.within, n_distances), ms_int (c.misses),
                       ms_int (c.redundant_misses), ms_int (c.bitmap_misses), ms_int (c.crossing),
                       ms_int (c.crossing_redundant), ms_int (c.crossing_removed),
                       ms_int (c.crossing_redundant - c.crossing_removed), ms_int (c.removed),
                       ms_int (c.removed) });
    }
  return table;
}

static void
add_distances (MsReport *report, const MsKeyed *sorted, guint32 count, const gint64 *windows, guint n_windows)
{
  static const struct
  {
    const char *key, *title;
    guint percent;
  } ranks[] = {
    { "seq_distance_p50", N_ ("Median"), 50 },
    { "seq_distance_p90", N_ ("90th percentile"), 90 },
    { "seq_distance_p99", N_ ("99th percentile"), 99 },
    { "seq_distance_max", N_ ("Longest"), 100 },
  };
  MsPlot *plot = ms_plot_new (_ ("submissions apart"), MS_UNIT_NUMBER, MS_UNIT_PERCENT);

  plot->is_logarithmic = plot->is_continuous = TRUE;
  for (guint32 i = 0; i < count; i++)
    if (i + 1 == count || sorted[i + 1].key != sorted[i].key)
      *ms_array_push (plot->bins, MsPlotBin) =
          (MsPlotBin){ (double) sorted[i].key,
                       i + 1 < count ? (double) sorted[i + 1].key : 1.5 * (double) sorted[i].key,
                       ms_percent (i + 1, count) };
  for (guint i = 0; i < n_windows; i++)
    ms_plot_add_mark (plot, (double) windows[i], "%" G_GINT64_FORMAT, windows[i]);
  ms_report_add_heading (report, _ ("Share of waits within a distance"));
  ms_report_add_plot (report, plot);
  for (gsize i = 0; i < G_N_ELEMENTS (ranks); i++)
    ms_report_add_count (report, ranks[i].key, _ (ranks[i].title),
                         count > 0 ? (gint64) sorted[ms_percentile_index (count, ranks[i].percent)].key : 0);
}

static MsReport *
describe (const Analysis *self, const char *path, const gint64 *windows, guint count)
{
  MsReport *report = ms_report_new (path);
  g_autofree MsKeyed *distances = g_new (MsKeyed, self->graph.n_edges + 1);
  Counts full = count_window (self, 0);
  guint32 n_distances = 0;

  for (guint32 edge = 0; edge < self->graph.n_edges; edge++)
    if (self->waits[edge].distance >= 0)
      distances[n_distances++] = (MsKeyed){ (guint64) self->waits[edge].distance, edge };
  ms_sort_keyed (distances, n_distances);

  ms_report_add (report, "file", NULL, MS_UNIT_TEXT, ms_text (path));
  report->n_identifying = 1;
  ms_report_add (report, "runtime", NULL, MS_UNIT_TEXT, ms_text (ms_runtime_get_name (self->deps->runtime)));
  add_distances (report, distances, n_distances, windows, count);
  ms_report_add_heading (report, _ ("The most that could be removed"));
  ms_report_add_count (report, "tasks", _ ("Submissions"), self->n_submissions);
  ms_report_add_count (report, "wait_pairs", _ ("Waits"), self->graph.n_edges);
  ms_report_add_count (report, "full_reduction_upper_bound", _ ("Implied by other waits: the bound"),
                       full.removed);
  ms_report_add_count (report, "full_demote_to_retain", _ ("Of those, demoted to keeping memory"),
                       full.demoted);
  ms_report_add_count (report, "full_pure_drop", _ ("Dropped altogether"), full.removed - full.demoted);
  ms_report_add_count (report, "full_retain_classification_uncertain", _ ("Uncertain which"), full.uncertain);
  ms_report_add_heading (report, _ ("How to read it"));
  ms_report_add_paragraph (report,
                           _ ("If the runtime’s window of 64 removes nearly the bound, a wider one gains "
                              "nothing. Waits beyond a window argue for a wider one only if more are then "
                              "removed: those that cross scopes tend to be too long for any."));
  ms_report_add_paragraph (
      report, _ ("What is removed bounds the saving. On hardware about nine in ten of such waits are on "
                 "producers that have already finished, and free nothing."));
  ms_report_add_table (report, list_windows (self, windows, count, full.removed, n_distances));
  return report;
}

MsReport *
ms_wait_reduction_report (MsRun *run, const gint64 *windows, guint count, MsJob *job, GError **error)
{
  const char *path = ms_simpler_get (run)->deps_path;
  g_auto (Analysis) self = { .deps = ms_simpler_get (run)->deps };

  gather_waits (&self);
  if (self.graph.order == NULL)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: its waits form a cycle"), path);
  else if (!measure_distances (&self))
    ms_fail (
        error, MS_ERROR_UNSUITABLE,
        _ ("%s: the submission order is not known, because tasks[] is missing or lacks a task that waits"),
        path);
  else if (find_implied (&self, job, error))
    {
      MsReport *report = ms_report_new (_ ("WAIT reduction"));

      ms_report_add_section (report, "files", describe (&self, path, windows, count));
      return report;
    }
  return NULL;
}
