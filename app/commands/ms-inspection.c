#include "app/commands/ms-inspection.h"

#include "model/analysis/ms-path-lane.h"
#include "model/analysis/ms-reduction.h"
#include "model/analysis/ms-slice-totals.h"
#include "model/formats/simpler/ms-simpler.h"

#define N_LONGEST_STALLS 6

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

static MsReport *
describe_run (MsRun *run, const MsPathLane *path)
{
  MsReport *report = ms_report_new (run->name);

  ms_report_set_subtitle (report, "%s", run->summary);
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
    return ms_describe_name (run, ref, job, error);

  const MsPathLane *path = ms_run_get_path_lane (run, MS_PATH_OBSERVED, job, NULL);
  MsReport *report =
      ref.kind != MS_REF_NONE && run->format->describe != NULL ? run->format->describe (run, ref) : NULL;

  if (report == NULL)
    return describe_run (run, path);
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
