#include "model/analysis/ms-comparison-private.h"
#include "model/core/ms-call-scope.h"
#include "model/core/ms-id-map.h"
#include "model/core/ms-parallel.h"
#include "model/formats/simpler/ms-simpler.h"

#include <math.h>

const MsOption ms_option_before_run = {
  "before-run", 0, MS_OPTION_COUNT, "EPOCH",
  .help = N_ ("The run of BEFORE with this epoch, and not the last in the file")
};
const MsOption ms_option_after_run = {
  "after-run", 0, MS_OPTION_COUNT, "EPOCH",
  .help = N_ ("The run of AFTER with this epoch, and not the last in the file")
};

const char *
ms_when_get_title (MsWhen side)
{
  return side == MS_BEFORE ? _ ("Before") : _ ("After");
}

double
ms_comparison_subtract (const MsComparison *self, const double ticks[MS_N_COMPARED])
{
  const MsClock *before = &self->sides[MS_BEFORE].survey.schedule->clock,
                *after = &self->sides[MS_AFTER].survey.schedule->clock;

  if (before->rate == after->rate)
    return ms_clock_to_us (after, ticks[MS_AFTER] - ticks[MS_BEFORE]);
  return ms_clock_to_us (after, (double) ((long double) ticks[MS_AFTER] * before->rate
                                          - (long double) ticks[MS_BEFORE] * after->rate))
         / before->rate;
}

/* The names that stand only for families come last, as they do in each side. */
static void
join_names (MsRun *run, MsComparison *self)
{
  for (int of_groups = 0; of_groups < 2; of_groups++)
    {
      run->first_group_name = self->has_schedules ? ms_string_pool_get_count (run->names) : MS_NONE;
      for (MsCompared *side = self->sides; side < self->sides + MS_N_COMPARED; side++)
        {
          const MsStringPool *names = side->run->names;
          guint32 count = ms_string_pool_get_count (names), split = MIN (count, side->run->first_group_name);

          if (side->names == NULL)
            side->names = ms_indexes_new (count);
          for (guint32 i = of_groups ? split : 0; i < (of_groups ? count : split); i++)
            side->names[i] = ms_string_pool_intern_bytes (run->names, ms_string_pool_get (names, i),
                                                          ms_string_pool_get_length (names, i));
        }
    }
  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS && self->has_schedules; kind++)
    self->time_names[kind] = ms_string_pool_intern (run->names, _ (ms_time_kind_get (kind)->title), -1);
}

static void
pair_tasks (MsRun *run, MsComparison *self, MsWhen index, MsIdMap *pairs)
{
  MsCompared *side = &self->sides[index];
  const MsSchedule *schedule = side->survey.schedule;
  const MsCauses *causes = side->survey.causes;
  g_autofree MsKeyed *order = g_new (MsKeyed, schedule->n_tasks);
  g_autofree guint32 *counts = g_new0 (guint32, ms_string_pool_get_count (run->names));

  for (guint32 i = 0; i < schedule->n_tasks; i++)
    order[i] = (MsKeyed){ schedule->tasks[i].id, i };
  ms_sort_keyed (order, schedule->n_tasks);
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    order[i].key = schedule->tasks[order[i].index].position;
  ms_sort_keyed (order, schedule->n_tasks);

  side->pair_of = g_new (guint32, schedule->n_tasks);
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    {
      guint32 task = order[i].index, name = side->names[schedule->tasks[task].name],
              occurrence = counts[name]++;

      side->pair_of[task] = ms_id_map_number (pairs, ms_pair_key (name, occurrence));
      if (side->pair_of[task] == self->pairs->len)
        *ms_array_push (self->pairs, MsTaskPair) = (MsTaskPair){ name, occurrence, { MS_NONE, MS_NONE } };
      g_array_index (self->pairs, MsTaskPair, side->pair_of[task]).tasks[index] = task;
    }
  ms_buckets_init_by (&side->rows_by_task, schedule->n_tasks, MsScheduleRow, schedule->rows, task,
                      schedule->n_rows);
  side->on_chain = g_new0 (guint8, schedule->n_tasks);
  for (guint i = 0; causes != NULL && i < causes->chain->len; i++)
    side->on_chain[schedule->rows[g_array_index (causes->chain, MsChainLink, i).row].task] = TRUE;
}

/* Of a capture, only the run that is compared counts, and a range is measured from its start. */
static MsCallTree *
get_side_tree (MsRun *run, MsWhen index, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsComparison *self = run->records;
  const MsCompared *side = &self->sides[index];
  g_autofree guint8 *lanes = NULL;

  if (!self->has_schedules)
    return ms_run_get_call_tree (side->run, NULL, job, error);
  if (scope->lanes != NULL && !ms_comparison_flag_side (run, index, scope->lanes, &lanes, job, error))
    return NULL;

  const MsSurvey *survey = &side->survey;
  double per_tick = survey->schedule->clock.rate / ms_comparison_get_clock (self).rate,
         length = (double) survey->makespan;
  gint64 from = scope->has_range ? llround (CLAMP ((double) scope->from * per_tick, 0, length)) : 0,
         until = scope->has_range ? llround (CLAMP ((double) scope->until * per_tick, 0, length))
                                  : survey->makespan;

  return ms_run_get_call_tree (side->run,
                               &(MsCallScope){ lanes, .has_range = TRUE, .from = survey->start + from,
                                               .until = survey->start + until },
                               job, error);
}

static MsCallTree *
build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsComparison *self = run->records;
  g_autoptr (MsCallTree) before = get_side_tree (run, MS_BEFORE, scope, job, error);
  g_autoptr (MsCallTree) after = before != NULL ? get_side_tree (run, MS_AFTER, scope, job, error) : NULL;

  if (after == NULL)
    return NULL;

  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (run->names, after->unit);

  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    {
      const MsCallTree *tree = side == MS_BEFORE ? before : after;
      g_autofree guint32 *copies = g_new0 (guint32, tree->n_nodes);

      for (guint32 node = 0; node < tree->n_nodes; node++)
        {
          if (ms_is_checkpoint (node) && !ms_call_builder_check (builder, job, error))
            return NULL;
          if (node != MS_CALL_ROOT)
            copies[node] = ms_call_builder_get_child (builder, copies[tree->parent[node]],
                                                      self->sides[side].names[tree->name[node]]);
          (side == MS_BEFORE ? ms_call_builder_add_baseline : ms_call_builder_add) (builder, copies[node],
                                                                                    tree->self[node]);
        }
    }

  MsCallTree *joined = ms_call_builder_finish (g_steal_pointer (&builder));

  joined->style = after->style;
  return joined;
}

static MsRef
find (MsRun *run, const char *text)
{
  const MsComparison *self = run->records;

  for (const MsCompared *side = &self->sides[MS_N_COMPARED]; self->has_schedules && side-- > self->sides;)
    {
      guint32 task = ms_run_find_scheduled_task (side->run, side->survey.index, text);

      if (task != MS_NONE)
        return ms_ref (MS_REF_TASK, side->pair_of[task]);
    }
  return MS_NO_REF;
}

/* Follows the graph of AFTER, or for a task that is gone, that of BEFORE. */
static MsRef
follow (MsRun *run, MsRef ref, MsDirection direction)
{
  const MsComparison *self = run->records;
  MsRef task = ms_run_convert (run, ref, MS_REF_TASK);

  if (task.kind == MS_REF_NONE)
    return MS_NO_REF;

  const MsTaskPair *pair = ms_comparison_get_pair (self, task.index);
  MsWhen index = pair->tasks[MS_AFTER] != MS_NONE ? MS_AFTER : MS_BEFORE;
  const MsCompared *side = &self->sides[index];
  guint32 next;
  guint schedule;

  return ms_run_locate_task (
             side->run, ms_run_follow (side->run, ms_comparison_get_task (self, pair, index)->ref, direction),
             &schedule, &next)
                 && schedule == side->survey.index
             ? ms_ref (MS_REF_TASK, side->pair_of[next])
             : MS_NO_REF;
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsComparison *self = run->records;

  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    {
      const MsRun *own = self->sides[side].run;

      ms_report_add_heading (report, ms_when_get_title (side));
      ms_report_add (report, NULL, _ ("File"), MS_UNIT_TEXT, ms_text (own->path));
      ms_report_add (report, NULL, _ ("Contents"), MS_UNIT_TEXT, ms_text (own->summary));
    }
  return TRUE;
}

static void
free_comparison (gpointer data)
{
  MsComparison *self = data;

  for (MsCompared *side = self->sides; side < self->sides + MS_N_COMPARED; side++)
    {
      ms_survey_clear (&side->survey);
      ms_run_unref (side->run);
      ms_buckets_clear (&side->rows_by_task);
      g_free (side->names);
      g_free (side->pair_of);
      g_free (side->on_chain);
    }
  g_array_unref (self->pairs);
  g_free (self);
}

static const MsFormat format = {
  .id = "comparison",
  .free_records = free_comparison,
  .add_info = add_info,
  .build_timeline = ms_comparison_build_timeline,
  .build_call_tree = build_call_tree,
  .append_label = ms_comparison_append_label,
  .find = find,
  .convert = ms_comparison_convert,
  .describe = ms_comparison_describe,
  .list_slices = ms_comparison_list_slices,
  .follow = follow,
};

const MsComparison *
ms_comparison_get (const MsRun *run)
{
  return run->format == &format ? run->records : NULL;
}

static gboolean
is_capture (const MsRun *run)
{
  return ms_simpler_get (run) != NULL && ms_simpler_get (run)->capture != NULL;
}

gboolean
ms_comparison_accepts (const MsRun *run)
{
  return ms_comparison_get (run) == NULL && (is_capture (run) || (run->shapes & MS_SHAPE_CALL_TREE));
}

typedef struct
{
  MsComparison *comparison;
  const MsOptions *options;
  MsJob *job;
  MsWeightUnit units[MS_N_COMPARED];
  GError *errors[MS_N_COMPARED];
} Preparation;

static void
prepare_side (guint index, gpointer data)
{
  Preparation *preparation = data;
  MsCompared *side = &preparation->comparison->sides[index];
  gint64 epoch = ms_options_get_count (preparation->options,
                                       index == MS_BEFORE ? &ms_option_before_run : &ms_option_after_run);
  GError **error = &preparation->errors[index];

  if (preparation->comparison->has_schedules)
    ms_survey_init (&side->survey, side->run, epoch, error);
  else if (epoch >= 0)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no run with the epoch %lld"), side->run->path,
             (long long) epoch);
  else
    {
      g_autoptr (MsCallTree) tree = ms_run_get_call_tree (side->run, NULL, preparation->job, error);

      preparation->units[index] = tree != NULL ? tree->unit : MS_WEIGHT_SAMPLES;
    }
}

static gboolean
prepare_sides (MsComparison *self, const MsOptions *options, MsJob *job, GError **error)
{
  Preparation preparation = { self, options, job };
  const MsRun *before = self->sides[MS_BEFORE].run, *after = self->sides[MS_AFTER].run;

  for (const MsCompared *side = self->sides; side < self->sides + MS_N_COMPARED; side++)
    if (!ms_comparison_accepts (side->run))
      return ms_fail (error, MS_ERROR_UNSUITABLE,
                      _ ("%s: it has no timings to compare; choose a capture, a trace or a profile"),
                      side->run->path);
  if (is_capture (before) != is_capture (after))
    return ms_fail (
        error, MS_ERROR_UNSUITABLE,
        _ ("%s is a capture and %s is a profile, so they have no unit in common; compare two of a kind"),
        (is_capture (before) ? before : after)->path, (is_capture (before) ? after : before)->path);
  ms_parallel_for (MS_N_COMPARED, prepare_side, &preparation);
  return ms_take_first_error (preparation.errors, MS_N_COMPARED, error)
         && (preparation.units[MS_BEFORE] == preparation.units[MS_AFTER]
             || ms_fail (error, MS_ERROR_UNSUITABLE,
                         _ ("the unit of %s is %s, and that of %s is %s; compare two of a kind"),
                         before->path, ms_weight_unit_get_title (preparation.units[MS_BEFORE]), after->path,
                         ms_weight_unit_get_title (preparation.units[MS_AFTER])));
}

static char *
name_side (const MsCompared *side)
{
  return side->run->n_schedules > 1 && side->survey.schedule != NULL ? g_strdup_printf (
             _ ("%s / run %lld"), side->run->name, (long long) side->survey.schedule->epoch)
                                                                     : g_strdup (side->run->name);
}

static void
describe_sides (MsRun *run, const MsComparison *self)
{
  g_autofree char *before = name_side (&self->sides[MS_BEFORE]), *after = name_side (&self->sides[MS_AFTER]);

  run->name = g_strconcat (before, " → ", after, NULL);
  run->place = g_strdup (run->name);
  run->summary = g_strdup (self->has_schedules ? _ ("Two captures compared") : _ ("Two profiles compared"));
  for (MsWhen when = 0; when < MS_N_COMPARED; when++)
    ms_run_adopt (run, self->sides[when].run, ms_when_get_title (when));
}

MsRun *
ms_comparison_new (MsRun *before, MsRun *after, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsRun) run = ms_run_new (&format, after->path);
  MsComparison *self = run->records = g_new (MsComparison, 1);
  g_auto (MsIdMap) pairs = { 0 };

  *self = (MsComparison){ { { ms_run_ref (before) }, { ms_run_ref (after) } },
                          is_capture (after),
                          ms_array_new (MsTaskPair) };
  if (!prepare_sides (self, options, job, error))
    return NULL;
  join_names (run, self);
  for (MsWhen side = 0; side < MS_N_COMPARED && self->has_schedules; side++)
    pair_tasks (run, self, side, &pairs);
  describe_sides (run, self);
  run->shapes = MS_SHAPE_CALL_TREE | (self->has_schedules ? MS_SHAPE_TIMELINE : 0);
  run->first_shape = self->has_schedules ? 0 : MS_SHAPE_CALL_TREE;
  run->parts = g_new0 (char *, 1);
  return g_steal_pointer (&run);
}
