/* Whether a capture and its graph agree, and what the capture could not record. */

#include "model/analysis/ms-summary-private.h"
#include "model/formats/simpler/ms-simpler.h"

#define N_LABELS 10

typedef enum
{
  NO_GRAPH,
  GRAPH_CYCLE,
  TASKS_UNLISTED,
  ROWS_EXTRA,
  EDGES_BROKEN,
  ROWS_MISSING,
  TASKS_NOT_RUN,
  ROWS_UNJOINED,
  RECORDS_DROPPED,
  BLOCKS_UNKNOWN,
  NO_SCHEDULER_TIMING,
  NO_SUBMIT_TIMING,
  N_DOUBTS,
} Doubt;

static const struct
{
  const char *kind, *title, *meaning;
} doubts[N_DOUBTS] = {
  { "no-graph", N_ ("There is no task graph"),
    N_ ("Causes cannot be known without deps.json. Run once with --enable-dep-gen and put it beside the "
        "capture.") },
  { "graph-cycle", N_ ("The graph has a cycle"), N_ ("It cannot be of this run, so it is not used.") },
  { "tasks-unlisted", N_ ("Tasks ran that the graph does not list"),
    N_ ("The graph may be from another run, or they are sub-tasks, whose producers are then unknown.") },
  { "rows-extra", N_ ("More rows ran than the graph has blocks"), N_ ("The graph may be from another run.") },
  { "edges-broken", N_ ("Tasks started before their producers ended"),
    N_ ("The graph may be from another run. Those edges are ignored.") },
  { "rows-missing", N_ ("Rows are missing"),
    N_ ("The recorder lost them, so some waits may really be work.") },
  { "tasks-not-run", N_ ("Listed tasks did not run"),
    N_ ("They were skipped, or their rows were lost. Capture at level 3 to tell which.") },
  { "rows-unjoined", N_ ("Core and scheduler records do not match"),
    N_ ("Some were lost, so waits cannot be split.") },
  { "records-dropped", N_ ("The scheduler’s recorder dropped records"), N_ ("Its own time is understated.") },
  { "blocks-unknown", N_ ("The graph does not give block counts"),
    N_ ("So lost rows would go unnoticed. A newer recorder writes them.") },
  { "no-scheduler-timing", N_ ("The scheduler’s timing was not captured"),
    N_ ("Waits cannot be split, and waiting for a core is only inferred. Capture at swimlane level 2 or "
        "above.") },
  { "no-submit-timing", N_ ("Submissions were not captured"),
    N_ ("A late submit looks like scheduler delay. Swimlane level 4 records submits, but the host’s are on "
        "another clock and do not count.") },
};

typedef struct
{
  gint64 counts[N_DOUBTS];
  GArray *tasks[N_DOUBTS]; /* MsKeyed: an id and a task of the run, or MS_NONE */
} Tally;

static void
note (Tally *tally, Doubt doubt, gint64 count, guint64 id, guint32 task)
{
  tally->counts[doubt] += count;
  if (count > 0)
    *ms_array_push (tally->tasks[doubt], MsKeyed) = (MsKeyed){ id, task };
}

char *
ms_summary_list_labels (const MsSurvey *self, GArray *ids)
{
  GString *list = g_string_new ("[");

  ms_sort_keyed ((MsKeyed *) ids->data, ids->len);
  for (guint i = 0, count = 0; i < ids->len && count < N_LABELS; i++)
    {
      if (i > 0 && g_array_index (ids, MsKeyed, i).key == g_array_index (ids, MsKeyed, i - 1).key)
        continue;
      ms_task_id_append_label (g_string_append (list, count++ > 0 ? ", \"" : "\""),
                               ms_simpler_get (self->run)->runtime, g_array_index (ids, MsKeyed, i).key);
      g_string_append_c (list, '"');
    }
  return g_string_free (g_string_append_c (list, ']'), FALSE);
}

static void
check_task (const MsSimpler *simpler, guint32 index, Tally *tally)
{
  const MsTask *task = &simpler->tasks[index];
  const MsDepsNode *node =
      simpler->deps != NULL && task->node != MS_NONE && simpler->deps->nodes[task->node].position != MS_NONE
          ? &simpler->deps->nodes[task->node]
          : NULL;
  gint64 n_rows[MS_N_ENGINES] = { 0 };

  MS_BUCKET_FOREACH (row, &simpler->rows_by_task, index)
    {
      n_rows[simpler->capture->rows[row].engine]++;
      note (tally, ROWS_UNJOINED, simpler->capture->level >= 2 && !simpler->capture->rows[row].timed,
            task->id, index);
    }
  note (tally, TASKS_UNLISTED, node == NULL && simpler->deps != NULL && simpler->deps->has_task_list,
        task->id, index);
  if (node == NULL || node->kind == MS_NODE_UNKNOWN)
    return;
  tally->counts[BLOCKS_UNKNOWN] += !node->has_blocks;
  for (MsEngine engine = 0; engine < MS_N_ENGINES && node->has_blocks; engine++)
    {
      gint64 slots = engine == MS_ENGINE_AIC
                         ? node->kernels[MS_SLOT_AIC] >= 0
                         : (node->kernels[MS_SLOT_AIV0] >= 0) + (node->kernels[MS_SLOT_AIV1] >= 0);

      note (tally, n_rows[engine] > slots * node->blocks ? ROWS_EXTRA : ROWS_MISSING,
            ABS (n_rows[engine] - slots * node->blocks), task->id, index);
    }
}

static gboolean
has_run_or_was_skipped (const MsSimpler *simpler, guint32 task)
{
  if (task == MS_NONE)
    return FALSE;
  MS_BUCKET_FOREACH (marker, &simpler->markers_by_task, task)
    if (simpler->capture->phases[simpler->markers[marker].phase].kind == MS_PHASE_PREDICATED_SKIP)
      return TRUE;
  return simpler->tasks[task].engines != 0;
}

static void
count_doubts (const MsSurvey *self, Tally *tally)
{
  const MsSimpler *simpler = ms_simpler_get (self->run);

  tally->counts[simpler->deps == NULL ? NO_GRAPH : GRAPH_CYCLE] = self->causes == NULL;
  tally->counts[ROWS_UNJOINED] = simpler->capture->unmatched_scheduler_rows;
  tally->counts[NO_SCHEDULER_TIMING] = !self->schedule->is_timed;
  tally->counts[NO_SUBMIT_TIMING] = 1;
  for (guint32 i = 0; i < self->schedule->n_tasks; i++)
    {
      const MsScheduleTask *task = &self->schedule->tasks[i];

      check_task (simpler, task->ref.index, tally);
      note (tally, EDGES_BROKEN, self->causes != NULL && self->causes->edges.has_broken[i], task->id,
            task->ref.index);
      tally->counts[NO_SUBMIT_TIMING] &= task->submit == MS_NO_SUBMIT;
    }
  tally->counts[EDGES_BROKEN] = self->causes != NULL ? self->causes->edges.n_broken : 0;
  for (guint32 i = 0; simpler->deps != NULL && i < simpler->deps->graph.n_nodes; i++)
    {
      const MsDepsNode *node = &simpler->deps->nodes[i];

      note (tally, TASKS_NOT_RUN,
            node->kind == MS_NODE_SUBMIT
                && !has_run_or_was_skipped (simpler, ms_simpler_find_task (simpler, self->index, node->id)),
            node->id, MS_NONE);
    }
  for (guint32 i = 0; i < simpler->capture->n_tracks; i++)
    tally->counts[RECORDS_DROPPED] += simpler->capture->tracks[i].dropped;
}

void
ms_summary_add_trust (const MsSurvey *self, MsReport *report)
{
  static const MsColumn columns[] = { { "kind" }, { "severity" }, { "count" }, { "tasks" } };
  MsTable *table = ms_table_new ("trust", NULL, columns, G_N_ELEMENTS (columns));
  gboolean has_records =
               ms_capture_count_phases (ms_simpler_get (self->run)->capture, MS_TRACK_SCHEDULER) > 0,
           trusted = TRUE;
  g_autoptr (MsReport) notes = ms_report_new (NULL);
  Tally tally = { 0 };

  for (Doubt doubt = 0; doubt < N_DOUBTS; doubt++)
    tally.tasks[doubt] = ms_array_new (MsKeyed);
  count_doubts (self, &tally);
  for (Doubt doubt = 0; doubt < N_DOUBTS; doubt++)
    {
      g_autoptr (GArray) tasks = tally.tasks[doubt];
      g_autofree char *labels = ms_summary_list_labels (self, tasks);
      gboolean is_error = doubt < RECORDS_DROPPED && (doubt != TASKS_NOT_RUN || has_records);

      if (tally.counts[doubt] == 0)
        continue;
      trusted &= !is_error;
      ms_table_add_row (table, MS_NO_REF,
                        (MsValue[]){ ms_text (doubts[doubt].kind), ms_text (is_error ? "error" : "note"),
                                     ms_int (tally.counts[doubt]), ms_list (labels) });
      ms_report_add_finding (
          notes, _ (doubts[doubt].title), _ (doubts[doubt].meaning), MS_UNIT_NUMBER,
          ms_value_if (doubt > GRAPH_CYCLE && doubt < NO_SCHEDULER_TIMING, ms_int (tally.counts[doubt])),
          is_error ? MS_COLOR_DATA_WAIT : MS_COLOR_NEUTRAL,
          ms_ref (MS_REF_TASK, tasks->len > 0 ? g_array_index (tasks, MsKeyed, 0).index : MS_NONE));
    }
  ms_report_add_heading (report, trusted ? _ ("The capture can be trusted")
                                         : _ ("Do not trust this without checking"));
  if (table->n_rows == 0)
    ms_report_add_paragraph (report, _ ("It agrees with its graph, and nothing is missing."));
  ms_report_move_items (report, report->items->len, notes);
  ms_report_add (report, "trusted", NULL, MS_UNIT_TEXT, ms_bool (trusted));
  ms_report_add_table (report, table);
}

gboolean
ms_survey_is_trusted (const MsSurvey *self)
{
  /* Other formats have their graph from the same file, so all that can be wrong is an edge that the times
   * contradict. */
  if (ms_simpler_get (self->run) == NULL)
    return self->causes != NULL && self->causes->edges.n_broken == 0;

  g_autoptr (MsReport) report = ms_report_new (NULL);

  ms_summary_add_trust (self, report);
  return ms_report_find (report, "trusted")->value.integer != 0;
}
