/* `info` for a capture and for a graph. */

#include "model/formats/simpler/ms-simpler-private.h"

/* Sets @label to that of the earliest slice of some rows; of several, the longest, then the bytewise least.
 */
static void
find_first_label (MsRun *run, const MsSliceRow *rows, guint32 n_rows, GString *label)
{
  g_autoptr (GString) other = g_string_new (NULL);
  gint64 start = G_MAXINT64, end = 0;

  for (const MsSliceRow *row = rows; row < rows + n_rows; row++)
    for (guint32 i = 0; i < row->len && row->start[i] <= start; i++)
      {
        int order = row->start[i] < start ? -1 : MS_COMPARE (end, row->end[i]);

        ms_simpler_append_label (run, ms_ref (MS_REF_SLICE, row->item[i]), g_string_truncate (other, 0));
        if (order < 0 || (order == 0 && strcmp (other->str, label->str) < 0))
          {
            g_string_assign (label, other->str);
            start = row->start[i];
            end = row->end[i];
          }
      }
}

typedef struct
{
  const MsGroup *group;
  const MsLane *lane;
  guint32 row; /* MS_NONE for all of them */
  gint64 tid;
} ListedLane;

static int
compare_lanes (gconstpointer left, gconstpointer right)
{
  const ListedLane *a = left, *b = right;

  return a->group->id != b->group->id ? MS_COMPARE (a->group->id, b->group->id) : MS_COMPARE (a->tid, b->tid);
}

static MsTable *
list_lanes (MsRun *run, const MsTimeline *timeline)
{
  static const MsColumn columns[] = {
    { "pid", NULL, MS_UNIT_NUMBER },
    { "tid", NULL, MS_UNIT_NUMBER },
    { "group", N_ ("Group"), MS_UNIT_TEXT },
    { "name", N_ ("Lane"), MS_UNIT_TEXT },
    { "slices", N_ ("Slices"), MS_UNIT_NUMBER },
    { "first", N_ ("First"), MS_UNIT_TEXT },
  };
  MsTable *table = ms_table_new ("lanes", _ ("Lanes"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) lanes = ms_array_new (ListedLane);
  g_autoptr (GString) first = g_string_new (NULL);

  for (guint32 i = 0; i < timeline->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (timeline, i);
      const MsGroup *group = ms_timeline_get_group (timeline, lane->group);
      gboolean has_sub_lanes = group->id == MS_PID_SCHEDULER_VIEW || group->id == MS_PID_GRAPH;

      for (guint32 row = 0; row < (has_sub_lanes ? lane->n_rows : MIN (lane->n_rows, 1)); row++)
        *ms_array_push (lanes, ListedLane) =
            (ListedLane){ group, lane, has_sub_lanes ? row : MS_NONE, lane->id + row };
    }
  g_array_sort (lanes, compare_lanes);
  for (guint i = 0; i < lanes->len; i++)
    {
      const ListedLane *at = &g_array_index (lanes, ListedLane, i);
      gboolean whole = at->row == MS_NONE;
      const MsSliceRow *rows = at->lane->rows + (whole ? 0 : at->row);
      g_autofree char *name = at->group->id == MS_PID_GRAPH
                                  ? g_strdup_printf ("%s_%u", at->lane->name, at->row)
                                  : g_strdup (at->lane->name);

      find_first_label (run, rows, whole ? at->lane->n_rows : 1, first);
      ms_table_add_row (table, ms_ref (MS_REF_SLICE, rows->item[0]),
                        (MsValue[]){ ms_int (at->group->id), ms_int (at->tid), ms_text (at->group->name),
                                     ms_text (name), ms_int (whole ? at->lane->n_slices : rows->len),
                                     ms_text (first->str) });
    }
  return table;
}

static void
add_task_counts (const MsSimpler *self, MsReport *report)
{
  const MsCapture *capture = self->capture;
  gint64 n_tasks = 0, n_spmd = 0, n_mix = 0, n_cores[MS_N_ENGINES] = { 0 }, start = MS_MAX_TICK,
         end = -MS_MAX_TICK / 2;

  for (guint32 i = 0; i < self->n_tasks; i++)
    {
      const MsTask *task = &self->tasks[i];

      if (task->engines == 0)
        continue;
      n_tasks++;
      n_spmd += task->spmd;
      n_mix += task->engines == (1 << MS_N_ENGINES) - 1;
      start = MIN (start, task->start);
      end = MAX (end, task->end);
    }
  for (guint32 i = 0; i < capture->n_cores; i++)
    n_cores[capture->cores[i].engine]++;

  ms_report_add_count (report, "runs", _ ("Runs"), capture->n_runs);
  ms_report_add_count (report, "rows", _ ("Rows"), capture->n_rows);
  ms_report_add_count (report, "tasks", _ ("Tasks"), n_tasks);
  ms_report_add_count (report, "spmd_tasks", _ ("SPMD tasks"), n_spmd);
  ms_report_add_count (report, "mix_tasks", _ ("MIX tasks"), n_mix);
  ms_report_add_count (report, "aic_cores", _ ("AIC cores"), n_cores[MS_ENGINE_AIC]);
  ms_report_add_count (report, "aiv_cores", _ ("AIV cores"), n_cores[MS_ENGINE_AIV]);
  ms_report_add (
      report, "span_us", _ ("First start to last end"), MS_UNIT_US,
      ms_value_if (n_tasks > 0, ms_real (ms_clock_to_us (&capture->clock, (double) (end - start)))));
}

static void
add_record_counts (const MsCapture *capture, MsReport *report)
{
  gint64 n_streams = 0, n_lifecycles = 0;

  for (guint32 i = 0; i < capture->n_tracks; i++)
    {
      n_streams += capture->tracks[i].kind == MS_TRACK_SCHEDULER && capture->tracks[i].count > 0;
      n_lifecycles += capture->tracks[i].kind == MS_TRACK_LIFECYCLE;
    }
  ms_report_add_count (report, "unmatched_scheduler_rows", _ ("Scheduler rows without a core row"),
                       capture->unmatched_scheduler_rows);
  ms_report_add_count (report, "rows_without_scheduler", _ ("Rows without scheduler timing"),
                       capture->untimed_rows);
  ms_report_add_count (report, "scheduler_streams", _ ("Schedulers with records"), n_streams);
  ms_report_add_count (report, "scheduler_records", _ ("Scheduler records"),
                       ms_capture_count_phases (capture, MS_TRACK_SCHEDULER));
  ms_report_add_count (report, "orchestrator_records", _ ("Orchestrator records"),
                       ms_capture_count_phases (capture, MS_TRACK_ORCHESTRATOR)
                           + ms_capture_count_phases (capture, MS_TRACK_HOST_ORCHESTRATOR));
  ms_report_add_count (report, "lifecycle_records", _ ("Lifecycle records"), n_lifecycles);
  ms_report_add_count (report, "host_uploads", _ ("Host uploads"),
                       ms_capture_count_phases (capture, MS_TRACK_HOST_UPLOADS));
}

gboolean
ms_simpler_add_capture_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsSimpler *self = run->records;
  const MsCapture *capture = self->capture;
  const MsTimeline *timeline = ms_run_get_timeline (run, job, error);
  gint64 n_arrows = 0, n_early = 0;

  if (timeline == NULL)
    return FALSE;
  ms_report_add (report, "shape", _ ("Shape"), MS_UNIT_TEXT,
                 ms_text (capture->has_objects ? "objects" : "rows"));
  ms_report_add_count (report, "level", _ ("Level"), capture->level);
  ms_report_add (report, "runtime", _ ("Runtime"), MS_UNIT_TEXT,
                 ms_text (ms_runtime_get_name (capture->runtime)));
  ms_report_add (report, "clock_freq_hz", _ ("Clock, in Hz"), MS_UNIT_NUMBER,
                 ms_value_if (capture->clock_hz > 0, ms_int (capture->clock_hz)));
  ms_report_add (report, "scheduler_producer", _ ("Schedulers run on"), MS_UNIT_TEXT,
                 ms_text (ms_scheduler_get_name (capture->scheduler)));
  add_task_counts (self, report);
  add_record_counts (capture, report);

  if (self->deps != NULL)
    ms_simpler_count_arrows (self, &n_arrows, &n_early);
  ms_report_add (report, "edges", _ ("Edges"), MS_UNIT_NUMBER,
                 self->deps != NULL ? ms_int (self->deps->graph.n_edges) : ms_null ());
  ms_report_add (report, "arrows", _ ("Arrows"), MS_UNIT_NUMBER,
                 ms_value_if (self->deps != NULL, ms_int (n_arrows)));
  ms_report_add (report, "hb_violations", _ ("Arrows to a task that began early"), MS_UNIT_NUMBER,
                 ms_value_if (self->deps != NULL, ms_int (n_early)));
  ms_report_add_table (report, list_lanes (run, timeline));
  return TRUE;
}

gboolean
ms_simpler_add_deps_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsDeps *deps = ms_simpler_get (run)->deps;
  gint64 counts[MS_NODE_UNKNOWN + 1] = { 0 };

  for (guint32 node = 0; node < deps->graph.n_nodes; node++)
    counts[deps->nodes[node].kind]++;
  ms_report_add (report, "runtime", _ ("Runtime"), MS_UNIT_TEXT,
                 ms_text (ms_runtime_get_name (deps->runtime)));
  ms_report_add_count (report, "tasks", _ ("Tasks"), deps->graph.n_nodes);
  ms_report_add_count (report, "unique_task_edges", _ ("Edges"), deps->graph.n_edges);
  ms_report_add_count (report, "annotated_edges", _ ("Reasons for edges"), deps->n_rows);
  ms_report_add_count (report, "tensors", _ ("Tensors"), deps->n_listed_tensors);
  ms_report_add_count (report, "submit_tasks", _ ("Tasks with a kernel"), counts[MS_NODE_SUBMIT]);
  ms_report_add_count (report, "dummy_tasks", _ ("Tasks without a kernel"), counts[MS_NODE_DUMMY]);
  ms_report_add_count (report, "alloc_tasks", _ ("Allocations"), counts[MS_NODE_ALLOC]);
  ms_report_add_count (report, "unknown_tasks", _ ("Tasks of unknown kind"), counts[MS_NODE_UNKNOWN]);
  ms_report_add (report, "has_cycle", _ ("Has a cycle"), MS_UNIT_TEXT, ms_bool (deps->graph.order == NULL));
  return TRUE;
}
