#include "model/analysis/ms-what-if.h"

#include "model/core/ms-parallel.h"
#include "model/io/ms-decimal.h"

/* Factors are held in thousandths. */
#define FACTOR_PLACES 3
#define UNCHANGED 1000
#define N_GAINS_SHOWN 6

/* Each family that is tried costs a replay. */
#define MAX_TRIED_FAMILIES 48

const MsOption ms_option_scale = {
  "scale",
  0,
  MS_OPTION_REPEATED,
  "NAME=FACTOR",
  .title = N_ ("Scale"),
  .help = N_ ("Multiply the durations of a task, kernel or family; may be repeated")
};
const MsOption ms_option_drop_edge = { "drop-edge",
                                       0,
                                       MS_OPTION_REPEATED,
                                       "A:B",
                                       .title = N_ ("Drop edge"),
                                       .help = N_ ("Let task B not wait for task A; may be repeated") };
const MsOption ms_option_no_scheduler_delay = {
  "no-scheduler-delay", .title = N_ ("Scheduler delay"),
  .help = N_ ("Start each task as soon as its producers and its core allow")
};

static gint64
scale (const MsScheduleRow *row, gint64 factor)
{
  if (factor == UNCHANGED)
    return row->end - row->start;
  return (gint64) MIN (((__int128) (row->end - row->start) * factor + UNCHANGED / 2) / UNCHANGED,
                       MS_MAX_TICK);
}

static gboolean
parse_factor (const char *text, gint64 *factor)
{
  gsize whole = strspn (text, "0123456789"),
        places = text[whole] == '.' ? strspn (text + whole + 1, "0123456789") : 0,
        length = whole + (text[whole] == '.') + places;
  g_autofree char *padded = g_strdup_printf ("0%s%s", text, text[whole] == '.' ? "0" : "");

  return whole + places > 0 && text[length] == '\0' && places <= FACTOR_PLACES
         && ms_parse_scaled (padded, strlen (padded), FACTOR_PLACES, factor);
}

/* Sets the @factors of the tasks that one --scale matches. */
static gboolean
apply_scale (MsRun *run, guint index, const char *text, gint64 *factors, GError **error)
{
  const MsSchedule *schedule = ms_run_get_schedule (run, index);
  const char *sign = strrchr (text, '=');
  gint64 factor;

  if (sign == NULL || sign == text || !parse_factor (sign + 1, &factor))
    return ms_fail (
        error, MS_ERROR_USAGE,
        _ ("--scale takes NAME=FACTOR, such as matmul=0.5, with at most three decimals, and not “%s”"), text);

  g_autofree char *name = g_strndup (text, (gsize) (sign - text));
  g_autofree guint8 *matches = g_new (guint8, ms_string_pool_get_count (run->names) + 1);
  guint32 labelled = ms_run_find_scheduled_task (run, index, name);
  gboolean has_matched = FALSE;

  for (guint32 i = 0; i < ms_string_pool_get_count (run->names); i++)
    matches[i] = g_str_equal (ms_string_pool_get (run->names, i), name)
                 || ms_name_is_in_family (ms_string_pool_get (run->names, i), name, (gsize) (sign - text));
  for (guint32 task = 0; task < schedule->n_tasks; task++)
    if (task == labelled || matches[schedule->tasks[task].name])
      {
        factors[task] = factor;
        has_matched = TRUE;
      }
  return has_matched
         || ms_fail (error, MS_ERROR_UNSUITABLE,
                     _ ("%s: no task that ran has the label, name or family “%s”"), run->path, name);
}

static gboolean
scale_rows (MsEstimate *self, MsRun *run, guint index, const MsOptions *changes, GError **error)
{
  const MsSchedule *schedule = self->causes->schedule;
  g_auto (GStrv) scales = ms_options_get_all (changes, &ms_option_scale);
  g_autofree gint64 *factors = g_new (gint64, schedule->n_tasks);
  __int128 total = 0;

  memset (factors, -1, schedule->n_tasks * sizeof *factors);
  for (char **text = scales; *text != NULL; text++)
    if (!apply_scale (run, index, *text, factors, error))
      return FALSE;
  for (guint32 task = 0; task < schedule->n_tasks; task++)
    self->n_scaled_tasks += factors[task] >= 0;
  self->durations = g_new (gint64, schedule->n_rows);
  for (guint32 i = 0; i < schedule->n_rows; i++)
    {
      const MsScheduleRow *row = &schedule->rows[i];

      self->durations[i] = scale (row, factors[row->task] >= 0 ? factors[row->task] : UNCHANGED);
      total += MAX (self->durations[i] - (row->end - row->start), 0);
    }
  return total < MS_MAX_TICK / 2
         || ms_fail (error, MS_ERROR_LIMIT,
                     _ ("%s: scaled so, the run would be longer than its clock can count"), run->path);
}

static guint32
find_node (MsRun *run, const MsSchedule *schedule, const char *label, GError **error)
{
  MsRef node = ms_run_convert (run, run->format->find != NULL ? run->format->find (run, label) : MS_NO_REF,
                               MS_REF_NODE);

  if (node.kind != MS_REF_NONE && schedule->graph_nodes != NULL)
    return schedule->graph_nodes[node.index];
  ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: the graph has no task “%s”, and so no such edge"), run->path,
           label);
  return MS_NONE;
}

static gboolean
drop_edge (MsEstimate *self, MsRun *run, const char *text, guint8 *dropped, GError **error)
{
  const MsSchedule *schedule = self->causes->schedule;
  g_auto (GStrv) labels = g_strsplit (text, ":", -1);

  if (g_strv_length (labels) != 2 || *labels[0] == '\0' || *labels[1] == '\0')
    return ms_fail (error, MS_ERROR_USAGE,
                    _ ("--drop-edge takes two labels, such as r0t3:r0t7, and not “%s”"), text);

  guint32 from = find_node (run, schedule, labels[0], error),
          to = from != MS_NONE ? find_node (run, schedule, labels[1], error) : MS_NONE;

  if (to == MS_NONE)
    return FALSE;
  MS_BUCKET_FOREACH (edge, &schedule->waits.in, to)
    if (schedule->waits.edges[edge].from == from)
      {
        self->n_dropped_edges += !dropped[edge];
        dropped[edge] = TRUE;
        return TRUE;
      }
  return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: there is no WAIT edge from %s to %s"), run->path,
                  labels[0], labels[1]);
}

static gint64
measure_replay (const MsCauses *causes, const gint64 *starts, const gint64 *durations)
{
  gint64 end = causes->start;

  for (guint32 row = 0; row < causes->schedule->n_rows; row++)
    end = MAX (end, starts[row] + durations[row]);
  return end - causes->start;
}

MsEstimate *
ms_estimate_new (MsRun *run, guint index, const MsOptions *options, GError **error)
{
  g_autoptr (MsEstimate) self = g_new0 (MsEstimate, 1);
  g_auto (GStrv) edges = ms_options_get_all (options, &ms_option_drop_edge);

  if ((self->causes = ms_run_get_causes (run, index, error)) == NULL
      || !scale_rows (self, run, index, options, error))
    return NULL;

  g_autofree guint8 *dropped =
      *edges != NULL ? g_new0 (guint8, self->causes->schedule->waits.n_edges + 1) : NULL;
  MsChanges changes = { self->durations, dropped,
                        ms_options_get (options, &ms_option_no_scheduler_delay) != NULL };

  for (char **edge = edges; *edge != NULL; edge++)
    if (!drop_edge (self, run, *edge, dropped, error))
      return NULL;
  self->starts = ms_causes_replay (self->causes, changes);
  self->makespan = measure_replay (self->causes, self->starts, self->durations);
  self->graph_floor = (double) ms_causes_find_graph_floor (self->causes, changes);
  self->work_floor = ms_schedule_find_work_floor (self->causes->schedule, self->durations);
  return g_steal_pointer (&self);
}

void
ms_estimate_free (MsEstimate *self)
{
  g_free (self->starts);
  g_free (self->durations);
  g_free (self);
}

typedef struct
{
  const MsSurvey *survey;
  MsGain *gains;
} Trial;

static void
try_family (guint index, gpointer data)
{
  const Trial *trial = data;
  const MsSurvey *survey = trial->survey;
  const MsScheduleRow *rows = survey->schedule->rows;
  MsGain *gain = &trial->gains[index];
  g_autofree gint64 *durations = g_new (gint64, survey->schedule->n_rows);

  for (guint32 i = 0; i < survey->schedule->n_rows; i++)
    durations[i] =
        scale (&rows[i], survey->family_of[rows[i].task] == gain->family ? UNCHANGED / 2 : UNCHANGED);

  g_autofree gint64 *starts = ms_causes_replay (survey->causes, (MsChanges){ durations });

  gain->ticks = survey->makespan - measure_replay (survey->causes, starts, durations);
}

static int
compare_gains (gconstpointer left, gconstpointer right)
{
  const MsGain *a = left, *b = right;

  return a->ticks != b->ticks ? MS_COMPARE (b->ticks, a->ticks) : MS_COMPARE (a->family, b->family);
}

/* The chain is still there after the change, so a family gains no more than what its rows on the chain lose.
 * Families are tried in that order, until none that is left could enter the ranking. */
GArray *
ms_survey_rank_gains (const MsSurvey *self, guint limit, MsJob *job)
{
  g_autoptr (GArray) hopes = g_array_set_size (ms_array_new (MsGain), self->families->len);
  GArray *gains = ms_array_new (MsGain);
  MsGain *most = (MsGain *) hopes->data;

  for (guint32 family = 0; family < hopes->len; family++)
    most[family] = (MsGain){ family, 0 };
  for (guint i = 0; i < self->causes->chain->len; i++)
    {
      const MsScheduleRow *row =
          &self->schedule->rows[g_array_index (self->causes->chain, MsChainLink, i).row];

      most[self->family_of[row->task]].ticks += row->end - row->start - scale (row, UNCHANGED / 2);
    }
  g_array_sort (hopes, compare_gains);
  while (gains->len < MIN (hopes->len, MAX_TRIED_FAMILIES) && ms_job_check (job, NULL)
         && most[gains->len].ticks
                > (gains->len >= limit ? g_array_index (gains, MsGain, limit - 1).ticks : 0))
    {
      guint first = gains->len,
            count = MIN (ms_parallel_get_width (), MIN (hopes->len, MAX_TRIED_FAMILIES) - first);

      g_array_append_vals (gains, most + first, count);
      ms_parallel_for (count, try_family, &(Trial){ self, &g_array_index (gains, MsGain, first) });
      g_array_sort (gains, compare_gains);
    }
  while (gains->len > limit || (gains->len > 0 && g_array_index (gains, MsGain, gains->len - 1).ticks <= 0))
    g_array_set_size (gains, gains->len - 1);
  return gains;
}

void
ms_survey_add_gains (const MsSurvey *self, MsReport *report, MsJob *job)
{
  static const MsColumn columns[] = { { "family" }, { "gain_us" }, { "gain_pct" } };
  g_autoptr (GArray) gains =
      self->causes != NULL ? ms_survey_rank_gains (self, N_GAINS_SHOWN, job) : ms_array_new (MsGain);
  MsTable *table = ms_table_new ("gains", NULL, columns, G_N_ELEMENTS (columns));

  if (gains->len > 0)
    ms_report_add_heading (report, _ ("Estimated gain if it were twice as fast"));
  for (guint i = 0; i < gains->len; i++)
    {
      const MsGain *gain = &g_array_index (gains, MsGain, i);
      const MsFamily *family = ms_survey_get_family (self, gain->family);
      double share = ms_percent ((double) gain->ticks, (double) self->makespan);

      /* No family can gain more than half, which fills the bar. */
      ms_report_add_gauge (report, NULL, family->name, MS_UNIT_PERCENT, ms_real (share), 2 * share,
                           ms_color_for_name (family->name))
          ->ref = ms_ref (MS_REF_FAMILY, family->member);
      ms_table_add_row (table, MS_NO_REF,
                        (MsValue[]){ ms_text (family->name),
                                     ms_schedule_to_us (self->schedule, (double) gain->ticks),
                                     ms_real (share) });
    }
  ms_report_add_table (report, table);
}

static void
add_time (MsReport *report, const MsSchedule *schedule, const char *key, const char *title, double ticks)
{
  ms_report_add (report, key, title, MS_UNIT_US, ms_schedule_to_us (schedule, ticks));
}

static void
add_outcome (MsReport *report, const MsEstimate *estimate)
{
  const MsSchedule *schedule = estimate->causes->schedule;
  double measured = (double) estimate->causes->makespan, estimated = (double) estimate->makespan,
         bound = ms_estimate_get_bound (estimate), most = MAX (measured, estimated);

  ms_report_add_heading (report, _ ("Makespan"));
  ms_report_add_gauge (report, "measured_us", _ ("Measured"), MS_UNIT_US,
                       ms_schedule_to_us (schedule, measured), ms_percent (measured, most), MS_COLOR_NEUTRAL);
  ms_report_add_gauge (report, "estimate_us", _ ("Estimate"), MS_UNIT_US,
                       ms_schedule_to_us (schedule, estimated), ms_percent (estimated, most),
                       MS_COLOR_COMPUTE);
  ms_report_add_gauge (report, "bound_us", _ ("Bound"), MS_UNIT_US, ms_schedule_to_us (schedule, bound),
                       ms_percent (bound, most), MS_COLOR_NEUTRAL);
  ms_report_add (report, "delta_us", _ ("Estimated change"), MS_UNIT_US_CHANGE,
                 ms_schedule_to_us (schedule, estimated - measured));
  ms_report_add (report, "delta_pct", _ ("As a share of the measured"), MS_UNIT_PERCENT_CHANGE,
                 ms_real (ms_percent (estimated - measured, measured)));
  ms_report_add_paragraph (report,
                           _ ("The estimate keeps each task’s core, order and delay, and can err either way. "
                              "No schedule of these kernels on these cores is shorter than the bound."));
  ms_report_add_heading (report, _ ("What the bound rests on"));
  add_time (report, schedule, "measured_graph_floor_us", _ ("Longest path, as measured"),
            (double) estimate->causes->graph_floor);
  add_time (report, schedule, "graph_floor_us", _ ("Longest path, as changed"), estimate->graph_floor);
  add_time (report, schedule, "measured_work_floor_us", _ ("The busier engine’s work, as measured"),
            ms_schedule_find_work_floor (schedule, NULL));
  add_time (report, schedule, "work_floor_us", _ ("The busier engine’s work, as changed"),
            estimate->work_floor);
}

MsReport *
ms_what_if_report (MsRun *run, gint64 epoch, const MsOptions *changes, MsJob *job, GError **error)
{
  g_auto (MsSurvey) survey = { 0 };
  g_autoptr (MsEstimate) estimate = ms_survey_init (&survey, run, epoch, error)
                                        ? ms_estimate_new (run, survey.index, changes, error)
                                        : NULL;

  if (estimate == NULL)
    return NULL;

  MsReport *report = ms_report_new_for_schedule (run, survey.schedule, FALSE);

  report->n_identifying = 0;
  add_outcome (report, estimate);
  ms_report_add_heading (report, _ ("What was changed"));
  ms_report_add_count (report, "scaled_tasks", _ ("Tasks scaled"), estimate->n_scaled_tasks);
  ms_report_add_count (report, "dropped_edges", _ ("Edges dropped"), estimate->n_dropped_edges);
  ms_report_add (report, NULL, _ ("Scheduler delay removed"), MS_UNIT_TEXT,
                 ms_bool (ms_options_get (changes, &ms_option_no_scheduler_delay) != NULL));
  ms_report_add (report, "trusted", _ ("The capture can be trusted"), MS_UNIT_TEXT,
                 ms_bool (ms_survey_is_trusted (&survey)));
  if (estimate->n_dropped_edges > 0)
    ms_report_add_paragraph (report,
                             _ ("Whether the program is still correct without those edges is not checked."));
  if (estimate->n_scaled_tasks + estimate->n_dropped_edges == 0
      && ms_options_get (changes, &ms_option_no_scheduler_delay) == NULL)
    ms_survey_add_gains (&survey, report, job);
  return report;
}
