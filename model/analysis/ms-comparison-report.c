#include "model/analysis/ms-comparison-report.h"

#include "model/analysis/ms-comparison-account.h"
#include "model/analysis/ms-top.h"
#include "model/core/ms-call-scope.h"

#include "model/core/ms-text.h"
#include "model/io/ms-decimal.h"

#include <math.h>

/* A threshold is held in millionths of a percent, so that a change that just meets it is seen to. */
#define THRESHOLD_PLACES 6
#define THRESHOLD_WHOLE 1e8

const MsOption ms_option_fail_above = {
  "fail-above", 0, MS_OPTION_TEXT, "PCT",
  .help = N_ ("Exit with status 3 if AFTER is more than this many percent above BEFORE")
};
const MsOption ms_option_changes_listed = { "top",
                                            0,
                                            MS_OPTION_COUNT,
                                            "N",
                                            "20",
                                            N_ ("Rows"),
                                            N_ ("List this many families, tasks or functions; 0 for all") };
const MsOption ms_option_changes_by = {
  "by",
  0,
  MS_OPTION_CHOICE,
  "self|total",
  "self",
  .help =
      N_ ("Order a profile’s functions by the change in their own weight, or with that of their callees")
};
const MsOption ms_option_normalize = {
  "normalize", .help = N_ ("Scale a profile’s functions in BEFORE to the total of AFTER")
};

/* @before and @after are in any one unit. */
static gboolean
add_relative_change (MsReport *report,
                     long double before,
                     long double after,
                     const MsOptions *options,
                     GError **error)
{
  const char *text = ms_options_get (options, &ms_option_fail_above);
  gint64 threshold = 0;

  if (text != NULL && !ms_parse_scaled (text, strlen (text), THRESHOLD_PLACES, &threshold))
    return ms_fail (error, MS_ERROR_USAGE,
                    _ ("--fail-above takes a number of percent, such as 2.5, and not “%s”"), text);
  ms_report_add (report, "delta_pct", _ ("As a share of before"), MS_UNIT_PERCENT_CHANGE,
                 ms_real (ms_percent ((double) (after - before), (double) before)));
  ms_report_add (report, MS_KEY_EXCEEDED, text != NULL ? _ ("Above the limit") : NULL, MS_UNIT_TEXT,
                 ms_value_if (text != NULL, ms_bool ((after - before) * THRESHOLD_WHOLE
                                                     > (long double) threshold * before)));
  return TRUE;
}

static void
add_largest (MsReport *report, const MsTable *functions, MsWeightUnit unit, const char *key)
{
  g_autoptr (GString) scratch = g_string_new (NULL), text = g_string_new (NULL);

  for (guint32 row = 0; row < MIN (functions->n_rows, MS_N_LARGEST_CHANGES); row++)
    {
      double most = fabs (ms_value_to_real (ms_table_find_cell (functions, 0, key, scratch))),
             change = ms_value_to_real (ms_table_find_cell (functions, row, key, scratch));

      if (change == 0)
        return;
      if (row == 0)
        ms_report_add_heading (report, _ ("The functions that changed most"));
      ms_weight_append (g_string_assign (text, change > 0 ? "+" : ""), change, unit);
      ms_report_add_change (report, ms_table_find_cell (functions, row, "name", scratch).text, MS_UNIT_NUMBER,
                            ms_text (text->str), change / most)
          ->ref = ms_table_get_ref (functions, row);
    }
}

static gboolean
add_profiles (MsRun *run, const MsOptions *options, MsReport *report, MsJob *job, GError **error)
{
  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, NULL, job, error);

  if (tree == NULL)
    return FALSE;

  const double totals[] = { tree->baseline_total[MS_CALL_ROOT], tree->total[MS_CALL_ROOT],
                            tree->total[MS_CALL_ROOT] - tree->baseline_total[MS_CALL_ROOT] };
  static const char *const keys[] = { "before", "after", "delta" };
  g_autoptr (GString) text = g_string_new (NULL);

  ms_report_add (report, "unit", NULL, MS_UNIT_TEXT, ms_text (ms_weight_unit_get_id (tree->unit)));
  ms_report_add_heading (report, _ ("Total"));
  for (guint i = 0; i < G_N_ELEMENTS (totals); i++)
    {
      ms_weight_append (g_string_assign (text, i == MS_N_COMPARED && totals[i] > 0 ? "+" : ""), totals[i],
                        tree->unit);
      ms_report_add (report, keys[i], NULL, MS_UNIT_NUMBER, ms_weight_to_value (totals[i]));
      ms_report_add (report, NULL, i < MS_N_COMPARED ? ms_when_get_title (i) : _ ("Change"), MS_UNIT_NUMBER,
                     ms_text (text->str));
    }
  if (!add_relative_change (report, totals[MS_BEFORE], totals[MS_AFTER], options, error))
    return FALSE;

  if (ms_comparison_get (run)->sides[MS_AFTER].run->shapes & MS_SHAPE_TIMELINE)
    ms_report_add_paragraph (
        report,
        _ ("These add up the work of all lanes. They are not the length of a run, and leave out idle time."));

  MsTopChoice choice = { ms_options_get_choice (options, &ms_option_changes_by),
                         ms_options_get_count (options, &ms_option_changes_listed), .by_change = TRUE,
                         .normalises = ms_options_get (options, &ms_option_normalize) != NULL };
  MsTable *table = ms_top_table_new (run, tree, choice, job, error);

  if (table == NULL)
    return FALSE;
  add_largest (report, table, tree->unit, choice.order == MS_TOP_BY_SELF ? "self_delta" : "total_delta");
  ms_report_add_table (report, table);
  return TRUE;
}

/* The makespans of the runs in a file, in µs. The first of three or more is often cold, so it widens the
 * spread only if it is the one compared. */
typedef struct
{
  double least, most;
  guint count;
} Spread;

static Spread
list_runs (const MsCompared *side, GString *json)
{
  Spread spread = { INFINITY, 0, 0 };

  for (guint i = 0; i < side->run->n_schedules; i++)
    {
      const MsSchedule *schedule = ms_run_get_schedule (side->run, i);
      MsInterval extent = ms_schedule_get_extent (schedule);
      double makespan = ms_schedule_to_us (schedule, (double) (extent.end - extent.start)).real;

      ms_append_real (g_string_append_c (json, i == 0 ? '[' : ','), makespan);
      if (i > 0 || side->run->n_schedules < 3 || side->survey.index == 0)
        spread = (Spread){ MIN (spread.least, makespan), MAX (spread.most, makespan), spread.count + 1 };
    }
  g_string_append_c (json, ']');
  return spread;
}

/* Returns the wider of the two spreads, or -1 if neither file has several runs. */
static double
add_spread (const MsComparison *self, MsReport *report)
{
  static const char *const keys[] = { "before_runs_us", "after_runs_us" };
  Spread spreads[MS_N_COMPARED];
  double noise = -1;

  ms_report_add_heading (report, _ ("Spread between runs"));
  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    {
      g_autoptr (GString) json = g_string_new (NULL);

      spreads[side] = list_runs (&self->sides[side], json);
      ms_report_add (report, keys[side], NULL, MS_UNIT_US, ms_list (json->str));
      if (spreads[side].count > 1)
        noise = MAX (noise, spreads[side].most - spreads[side].least);
    }

  double least = MIN (spreads[MS_BEFORE].least, spreads[MS_AFTER].least),
         most = MAX (spreads[MS_BEFORE].most, spreads[MS_AFTER].most);

  for (MsWhen side = 0; side < MS_N_COMPARED && noise >= 0; side++)
    {
      const Spread *spread = &spreads[side];
      g_autoptr (GString) range = g_string_new (NULL);
      g_autofree char *title = g_strdup_printf (ngettext ("%s, %u run", "%s, %u runs", spread->count),
                                                ms_when_get_title (side), spread->count);

      ms_append_duration (range, spread->least / 1e6);
      if (spread->count > 1)
        ms_append_duration (g_string_append (range, " – "), spread->most / 1e6);

      /* A single run is still a mark that can be seen. */
      ms_report_add_gauge (report, NULL, title, MS_UNIT_NUMBER, ms_text (range->str),
                           1 + 0.99 * ms_percent (spread->most - spread->least, most - least),
                           MS_COLOR_COMPUTE)
          ->offset = 0.99 * ms_percent (spread->least - least, most - least);
    }
  if (noise < 0)
    ms_report_add_paragraph (report, _ ("Each file has one run, so nothing shows how much of the change is "
                                        "noise. Capture several rounds to see."));
  else if (spreads[MS_BEFORE].count + spreads[MS_AFTER].count
           < self->sides[MS_BEFORE].run->n_schedules + self->sides[MS_AFTER].run->n_schedules)
    ms_report_add_paragraph (report,
                             _ ("The first of three or more runs is left out, since it is often cold."));
  return noise;
}

static void
add_judgements (const MsComparison *self, MsReport *report)
{
  static const char *const keys[][2] = { { "before_trusted", "before_verdict" },
                                         { "after_trusted", "after_verdict" } };

  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    {
      const MsSurvey *survey = &self->sides[side].survey;
      gboolean is_trusted = ms_survey_is_trusted (survey);

      ms_report_add (report, keys[side][0], NULL, MS_UNIT_TEXT, ms_bool (is_trusted));
      ms_report_add (report, keys[side][1], NULL, MS_UNIT_TEXT, ms_text (ms_survey_get_verdict (survey)));
      ms_report_add_finding (
          report, side == MS_BEFORE ? _ ("What bounded it before") : _ ("What bounds it now"),
          ms_survey_get_sentence (survey), MS_UNIT_TEXT, ms_null (), MS_COLOR_NEUTRAL, MS_NO_REF);
      if (!is_trusted)
        ms_report_add_finding (report, _ ("Do not trust this without checking"),
                               _ ("That capture and its graph do not agree, or something is missing. Its own "
                                  "summary says what."),
                               MS_UNIT_TEXT, ms_null (), MS_COLOR_DATA_WAIT, MS_NO_REF);
    }
}

/* Gives the @noise that add_spread() returns. */
static gboolean
add_captures (MsRun *run, const MsOptions *options, MsReport *report, double *noise, GError **error)
{
  const MsComparison *self = ms_comparison_get (run);
  const MsSurvey *before = &self->sides[MS_BEFORE].survey, *after = &self->sides[MS_AFTER].survey;
  gboolean is_one_clock = before->schedule->clock.rate == after->schedule->clock.rate;

  report->main_table = before->causes != NULL && after->causes != NULL ? "account" : "families";
  ms_report_add_heading (report, _ ("Makespan"));
  ms_report_add (report, "before_us", ms_when_get_title (MS_BEFORE), MS_UNIT_US,
                 ms_schedule_to_us (before->schedule, (double) before->makespan));
  ms_report_add (report, "after_us", ms_when_get_title (MS_AFTER), MS_UNIT_US,
                 ms_schedule_to_us (after->schedule, (double) after->makespan));
  ms_report_add (report, "delta_us", _ ("Change"), MS_UNIT_US_CHANGE,
                 ms_real (ms_comparison_subtract (
                     self, (double[]){ (double) before->makespan, (double) after->makespan })));
  if (!add_relative_change (
          report, (long double) before->makespan * (is_one_clock ? 1 : after->schedule->clock.rate),
          (long double) after->makespan * (is_one_clock ? 1 : before->schedule->clock.rate), options, error))
    return FALSE;
  add_judgements (self, report);

  g_autoptr (MsReport) account = ms_report_new (NULL);
  guint position = report->items->len;

  *noise = add_spread (self, report);
  ms_comparison_add_account (run, ms_options_get_count (options, &ms_option_changes_listed), account);
  ms_report_move_items (report, *noise < 0 ? position : report->items->len, account);
  return TRUE;
}

static char *
write_answer (const MsReport *report, gboolean is_time, double noise)
{
  double delta = ms_value_to_real (ms_report_find (report, is_time ? "delta_us" : "delta")->value),
         percent = fabs (ms_report_find (report, "delta_pct")->value.real);

  if (delta == 0)
    return g_strdup (is_time ? _ ("The makespan has not changed") : _ ("The total has not changed"));
  if (!is_time)
    return g_strdup_printf (delta < 0 ? _ ("The total is %.1f %% lower") : _ ("The total is %.1f %% higher"),
                            percent);
  if (fabs (delta) <= noise)
    return g_strdup_printf (delta < 0 ? _ ("%.1f %% shorter, which is within the spread between runs")
                                      : _ ("%.1f %% longer, which is within the spread between runs"),
                            percent);
  return g_strdup_printf (delta < 0 ? _ ("The run is %.1f %% shorter") : _ ("The run is %.1f %% longer"),
                          percent);
}

MsReport *
ms_comparison_report (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  gboolean has_schedules = ms_comparison_get (run)->has_schedules;
  g_autoptr (MsReport) report = ms_report_new (NULL);
  double noise = -1;

  ms_report_add (report, "mode", NULL, MS_UNIT_TEXT, ms_text (has_schedules ? "schedule" : "profile"));
  if (!(has_schedules ? add_captures (run, options, report, &noise, error)
                      : add_profiles (run, options, report, job, error)))
    return NULL;
  report->title = write_answer (report, has_schedules, noise);
  ms_report_set_subtitle (report, "%s", run->name);
  return g_steal_pointer (&report);
}
