#include "app/commands/ms-inspection.h"

#include "model/analysis/ms-path-lane.h"
#include "model/analysis/ms-reduction.h"
#include "model/analysis/ms-slice-totals.h"
#include "model/analysis/ms-top.h"
#include "model/core/ms-call-scope.h"
#include "model/formats/simpler/ms-simpler.h"

#define N_LONGEST_STALLS 6
#define N_HEAVIEST 8

static MsValue
microseconds (const MsTimeline *timeline, double ticks)
{
  return ms_real (ms_clock_to_us (&timeline->clock, ticks));
}

static void
add_tiling (const MsPathLane *path, MsReport *report)
{
  const MsLane *lane = ms_timeline_get_lane (path->timeline, 0);
  guint32 n_names = ms_string_pool_get_count (path->timeline->names);
  g_autofree double *stalls = g_new0 (double, n_names);
  double compute = 0;

  for (guint32 i = 0; i < lane->n_slices; i++)
    *(i < lane->rows[MS_PATH_ROW_TASKS].len ? &compute : &stalls[lane->rows->name[i]]) +=
        (double) (lane->rows->end[i] - lane->rows->start[i]);
  ms_report_add_heading (report, _ ("Along the critical path"));
  ms_report_add_part (report, NULL, _ ("Compute"), MS_UNIT_US, microseconds (path->timeline, compute),
                      MS_COLOR_COMPUTE);
  for (guint32 name = 0; name < n_names; name++)
    if (stalls[name] > 0)
      ms_report_add_part (report, NULL, ms_string_pool_get (path->timeline->names, name), MS_UNIT_US,
                          microseconds (path->timeline, stalls[name]), path->timeline->colors[name]);
}

static void
add_longest_stalls (MsRun *run, const MsPathLane *path, MsReport *report)
{
  const MsLane *lane = ms_timeline_get_lane (path->timeline, 0);

  if (lane->n_rows <= MS_PATH_ROW_STALLS)
    return;

  const MsSliceRow *stalls = &lane->rows[MS_PATH_ROW_STALLS];
  g_autofree MsKeyed *order = g_new (MsKeyed, stalls->len);
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint32 i = 0; i < stalls->len; i++)
    order[i] = (MsKeyed){ ~(guint64) (stalls->end[i] - stalls->start[i]), stalls->item[i] };
  ms_sort_keyed (order, stalls->len);
  ms_report_add_heading (report, _ ("Longest stalls, and who waited"));
  for (guint32 i = 0; i < MIN (stalls->len, N_LONGEST_STALLS); i++)
    {
      MsRef task = path->tasks[order[i].index];

      ms_run_append_label (run, ms_run_convert (run, task, MS_REF_NAME), g_string_truncate (label, 0));
      ms_run_append_label (run, task, g_string_append_c (label, '('));
      ms_report_add (report, NULL, g_string_append_c (label, ')')->str, MS_UNIT_US,
                     microseconds (path->timeline, (double) ~order[i].key))
          ->ref = task;
    }
}

static void
add_weight (MsReport *report, const MsCallTree *tree, const char *title, double weight)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_weight_append (text, weight, tree->unit);
  g_string_append_printf (text, " · %.1f %%", ms_percent (weight, tree->total[MS_CALL_ROOT]));
  ms_report_add (report, NULL, title, MS_UNIT_NUMBER, ms_text (text->str));
}

static void
add_heaviest (MsRun *run, const MsCallTree *tree, MsReport *report, MsJob *job)
{
  g_autoptr (MsTable) table = ms_top_table_new (run, tree, MS_TOP_BY_SELF, N_HEAVIEST, job, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint32 row = 0; table != NULL && row < table->n_rows; row++)
    {
      MsValue share = ms_real (ms_percent (
          ms_value_to_real (ms_table_find_cell (table, row, "self", scratch)), tree->total[MS_CALL_ROOT]));

      if (row == 0)
        ms_report_add_heading (report, _ ("Heaviest by their own weight"));
      ms_report_add (report, NULL, ms_table_find_cell (table, row, "name", scratch).text, MS_UNIT_PERCENT,
                     share)
          ->ref = ms_table_get_ref (table, row);
    }
}

static MsCallTree *
get_stacks (MsRun *run, MsJob *job)
{
  return run->shapes & MS_SHAPE_CALL_TREE ? ms_run_get_call_tree (run, NULL, job, NULL) : NULL;
}

static MsReport *
describe_name (MsRun *run, MsRef name, MsJob *job, GError **error)
{
  MsReport *report = ms_describe_name (run, name, job, error);
  g_autoptr (MsCallTree) tree = report != NULL ? get_stacks (run, job) : NULL;
  g_autoptr (MsReport) weights = ms_report_new (NULL);
  g_autofree guint8 *names = ms_run_flag_names (run, name);
  double own = 0;

  if (tree == NULL)
    return report;
  names[name.index] = 1;
  for (guint32 node = 1; node < tree->n_nodes; node++)
    own += names[tree->name[node]] ? tree->self[node] : 0;
  ms_report_add_heading (weights, _ ("In the whole run’s stacks"));
  add_weight (weights, tree, _ ("Self"), own);
  add_weight (weights, tree, _ ("Total"), ms_call_tree_weigh_matches (tree, names));
  ms_report_lead_with (report, weights);
  return report;
}

static MsReport *
describe_run (MsRun *run, const MsPathLane *path, MsJob *job)
{
  MsReport *report = ms_report_new (run->name);

  g_autoptr (MsCallTree) tree = path == NULL ? get_stacks (run, job) : NULL;

  ms_report_set_subtitle (report, "%s", run->summary);
  if (tree != NULL)
    add_heaviest (run, tree, report, job);
  if (path != NULL)
    {
      add_tiling (path, report);
      add_longest_stalls (run, path, report);
    }
  ms_report_add_heading (report, _ ("Nothing is selected"));
  ms_report_add_paragraph (report, _ ("Click something to see its details here. Press ? for the keys."));
  return report;
}

static void
note_path (MsRun *run, const MsPathLane *path, MsRef ref, MsReport *report)
{
  MsRef task = ms_run_convert (run, ref, MS_REF_TASK);
  g_autofree char *subtitle = g_strdup (report->subtitle);

  for (guint32 item = 0; item < path->timeline->n_items && subtitle != NULL; item++)
    if (ms_ref_equal (path->tasks[item], task))
      {
        ms_report_set_subtitle (report, "%s · %s", subtitle, _ ("on the critical path"));
        return;
      }
}

MsReport *
ms_inspect (MsRun *run, MsRef ref, MsJob *job, GError **error)
{
  if (ms_ref_is_name (ref))
    return describe_name (run, ref, job, error);

  const MsPathLane *path = ms_run_get_path_lane (run, MS_PATH_OBSERVED, job, NULL);
  MsReport *report =
      ref.kind != MS_REF_NONE && run->format->describe != NULL ? run->format->describe (run, ref) : NULL;

  if (report == NULL)
    return describe_run (run, path, job);
  if (ref.kind == MS_REF_EDGE && ms_simpler_get (run) != NULL)
    {
      g_autoptr (MsReport) need = ms_report_new (NULL);

      ms_explain_edge (run, ref.index, need);
      ms_report_lead_with (report, need);
    }
  if (path != NULL)
    note_path (run, path, ref, report);
  return report;
}
