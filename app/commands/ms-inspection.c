#include "app/commands/ms-inspection.h"

#include "model/analysis/ms-args-report.h"
#include "model/analysis/ms-comparison-report.h"
#include "model/analysis/ms-explain.h"
#include "model/analysis/ms-npu-reports.h"
#include "model/analysis/ms-reduction.h"
#include "model/analysis/ms-slice-totals.h"
#include "model/analysis/ms-summary.h"
#include "model/analysis/ms-top.h"
#include "model/core/ms-call-scope.h"
#include "model/formats/simpler/ms-simpler.h"

#define N_HEAVIEST 8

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
  g_autoptr (MsTable) table =
      ms_top_table_new (run, tree, (MsTopChoice){ MS_TOP_BY_SELF, N_HEAVIEST }, job, NULL);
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

static void
add_weights (MsReport *report, const char *heading, const MsCallTree *tree, const guint8 *names)
{
  double own = 0;

  for (guint32 node = 1; node < tree->n_nodes; node++)
    own += names[tree->name[node]] ? tree->self[node] : 0;
  ms_report_add_heading (report, heading);
  add_weight (report, tree, _ ("Self"), own);
  add_weight (report, tree, _ ("Total"), ms_call_tree_weigh_matches (tree, names));
}

/* The bars of a comparison are of two runs, so their sums would mean nothing. */
static MsReport *
describe_name (MsRun *run, MsRef name, MsJob *job, GError **error)
{
  g_autoptr (GString) title = g_string_new (NULL);

  ms_run_append_label (run, name, title);

  MsReport *report =
      ms_comparison_get (run) != NULL ? ms_report_new (title->str) : ms_describe_name (run, name, job, error);
  g_autoptr (MsCallTree) tree = report != NULL ? get_stacks (run, job) : NULL;
  g_autofree guint8 *names = ms_run_flag_names (run, name);

  if (tree == NULL)
    return report;
  names[name.index] = 1;
  if (tree->baseline_self == NULL && ms_call_tree_weigh_matches (tree, names) == 0)
    {
      ms_report_add_paragraph (report, _ ("It takes no time in the stacks of this view."));
      return report;
    }
  if (tree->baseline_self != NULL)
    {
      MsCallTree before = *tree;

      before.self = tree->baseline_self;
      before.total = tree->baseline_total;
      add_weights (report, ms_when_get_title (MS_BEFORE), &before, names);
    }
  add_weights (report,
               tree->baseline_self != NULL ? ms_when_get_title (MS_AFTER) : _ ("In the whole run’s stacks"),
               tree, names);
  return report;
}

static MsReport *
describe_comparison (MsRun *run, MsJob *job, GError **error)
{
  MsReport *report = ms_comparison_report (run, NULL, job, error);

  for (guint i = report != NULL ? report->items->len : 0; i-- > 0;)
    if (ms_report_get_item (report, i)->kind == MS_ITEM_TABLE)
      g_array_remove_index (report->items, i);
  return report;
}

static MsReport *
describe_run (MsRun *run, MsJob *job)
{
  MsReport *report = ms_report_new (run->name);
  g_autoptr (MsCallTree) tree =
      run->n_schedules == 0 && ms_npu_get (run) == NULL ? get_stacks (run, job) : NULL;

  ms_report_set_subtitle (report, "%s", run->summary);
  if (tree != NULL)
    add_heaviest (run, tree, report, job);
  if (ms_npu_get (run) != NULL)
    ms_npu_add_brief (run, report);
  else if (run->n_schedules > 0)
    ms_summary_add_brief (run, report);
  ms_report_add_heading (report, _ ("Nothing is selected"));
  ms_report_add_paragraph (
      report,
      run->n_schedules > 0
          ? _ ("Click a bar, or the gap before it, to see why it started when it did. Press ? for the keys.")
          : _ ("Click something to see its details here. Press ? for the keys."));
  return report;
}

MsReport *
ms_inspect (MsRun *run, MsRef ref, MsJob *job, GError **error)
{
  MsReport *layer = ms_npu_get (run) != NULL ? ms_npu_describe_name (run, ref) : NULL;

  if (layer != NULL)
    return layer;
  if (ms_ref_is_name (ref))
    return describe_name (run, ref, job, error);
  if (ref.kind == MS_REF_ARG)
    return ms_args_describe (run, ref.index, job, error);

  MsReport *report =
      ref.kind != MS_REF_NONE && run->format->describe != NULL ? run->format->describe (run, ref) : NULL;
  g_autoptr (MsReport) answer =
      ref.kind == MS_REF_EDGE ? ms_report_new (NULL) : ms_explain_briefly (run, ref);

  if (report == NULL)
    return ms_comparison_get (run) != NULL ? describe_comparison (run, job, error) : describe_run (run, job);
  if (ref.kind == MS_REF_EDGE && ms_simpler_get (run) != NULL)
    ms_explain_edge (run, ref.index, answer);
  if ((run->shapes & MS_SHAPE_TENSORS) && ms_args_get (run, job, NULL) != NULL)
    ms_args_add_task_records (run, ref, report);
  if (answer != NULL)
    ms_report_move_items (report, 0, answer);
  return report;
}
