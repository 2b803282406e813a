/* Two executions on one axis, each from its own start, and what their bars stand for.
 *
 * Each side has ITEMS_PER_LINK items for each link of its chain, and then one for each row. */

#include "model/analysis/ms-comparison-private.h"

#include <math.h>

#define ITEMS_PER_LINK MS_N_TIME_KINDS

static guint32
count_chain_items (const MsCompared *side)
{
  return side->survey.causes != NULL ? side->survey.causes->chain->len * ITEMS_PER_LINK : 0;
}

static guint32
get_first_item (const MsComparison *self, MsWhen side)
{
  return side == MS_BEFORE
             ? 0
             : count_chain_items (&self->sides[MS_BEFORE]) + self->sides[MS_BEFORE].survey.schedule->n_rows;
}

typedef struct
{
  MsWhen side;
  const MsScheduleRow *row;
  MsTimeKind kind;
} Bar;

static Bar
get_bar (const MsComparison *self, guint32 item)
{
  MsWhen index = item < get_first_item (self, MS_AFTER) ? MS_BEFORE : MS_AFTER;
  const MsCompared *side = &self->sides[index];

  item -= get_first_item (self, index);
  if (item >= count_chain_items (side))
    return (Bar){ index, &side->survey.schedule->rows[item - count_chain_items (side)], MS_TIME_COMPUTE };
  return (
      Bar){ index,
            &side->survey.schedule
                 ->rows[g_array_index (side->survey.causes->chain, MsChainLink, item / ITEMS_PER_LINK).row],
            item % ITEMS_PER_LINK };
}

MsClock
ms_comparison_get_clock (const MsComparison *self)
{
  return (MsClock){ MAX (self->sides[MS_BEFORE].survey.schedule->clock.rate,
                         self->sides[MS_AFTER].survey.schedule->clock.rate) };
}

static gint64
place (const MsComparison *self, const MsCompared *side, gint64 tick)
{
  double scale = ms_comparison_get_clock (self).rate / side->survey.schedule->clock.rate;

  tick -= side->survey.start;
  return scale == 1 ? tick : llround (MIN ((double) tick * scale, (double) MS_MAX_TICK));
}

/* The chain tiles the makespan, so one row holds it: each link's waits, and then its run. */
static void
add_chain (MsTimeline *timeline, const MsComparison *self, MsWhen index)
{
  const MsCompared *side = &self->sides[index];
  g_autoptr (GArray) slices = ms_array_new (MsSlice);
  gint64 at = side->survey.start;

  for (guint i = 0; side->survey.causes != NULL && i < side->survey.causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (side->survey.causes->chain, MsChainLink, i);
      const MsSchedule *schedule = side->survey.schedule;

      for (gsize k = 0; k <= G_N_ELEMENTS (ms_waits_in_order); k++)
        {
          MsTimeKind kind = k < G_N_ELEMENTS (ms_waits_in_order) ? ms_waits_in_order[k] : MS_TIME_COMPUTE;
          gint64 ticks =
              link->times.ticks[kind] + (kind == MS_TIME_COMPUTE ? link->times.ticks[MS_TIME_CORE] : 0);
          guint32 name = kind == MS_TIME_COMPUTE
                             ? side->names[schedule->tasks[schedule->rows[link->row].task].name]
                             : self->time_names[kind];

          if (ticks > 0)
            *ms_array_push (slices, MsSlice) =
                (MsSlice){ place (self, side, at), place (self, side, at + ticks), name,
                           get_first_item (self, index) + i * ITEMS_PER_LINK + kind };
          at += ticks;
        }
    }
  ms_lane_set_slices (ms_timeline_add_lane (timeline, index, "%s", ms_when_get_title (index)),
                      (const MsSlice *) slices->data, slices->len);
}

static void
add_cores (MsTimeline *timeline, const MsComparison *self, MsWhen index)
{
  const MsCompared *side = &self->sides[index];
  const MsSchedule *schedule = side->survey.schedule;
  g_autofree guint32 *cores = ms_schedule_sort_cores (schedule);
  g_autofree MsSlice *slices = g_new (MsSlice, schedule->n_rows);
  g_autoptr (GString) detail = g_string_new (NULL);
  g_auto (MsBuckets) rows = { 0 };

  ms_clock_append (&schedule->clock, g_string_append (g_string_append (detail, side->run->name), " · "),
                   (double) side->survey.makespan);
  ms_timeline_add_group (timeline, 1 + index, ms_when_get_title (index), MS_GROUP_WORKERS)->detail =
      g_utf8_make_valid (detail->str, -1);
  ms_buckets_init_by (&rows, schedule->n_cores, MsScheduleRow, schedule->rows, core, schedule->n_rows);
  for (guint32 i = 0; i < schedule->n_cores; i++)
    {
      g_autofree char *name =
          ms_schedule_name_core (schedule, &schedule->rows[*ms_buckets_get (&rows, cores[i])]);
      guint32 count = 0;

      MS_BUCKET_FOREACH (row, &rows, cores[i])
        slices[count++] = (MsSlice){ place (self, side, schedule->rows[row].start),
                                     place (self, side, schedule->rows[row].end),
                                     side->names[schedule->tasks[schedule->rows[row].task].name],
                                     get_first_item (self, index) + count_chain_items (side) + row };
      ms_slices_sort (slices, count);
      ms_slices_pack (slices, count);
      ms_lane_set_slices (ms_timeline_add_lane (timeline, MS_N_COMPARED + timeline->lanes->len, "%s", name),
                          slices, count);
    }
}

MsTimeline *
ms_comparison_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsComparison *self = run->records;
  MsTimeline *timeline = ms_timeline_new (run->names, ms_comparison_get_clock (self));

  for (MsTimeKind kind = MS_TIME_LAUNCH; kind < MS_N_TIME_KINDS; kind++)
    timeline->colors[self->time_names[kind]] = ms_time_kind_get (kind)->color;
  ms_timeline_add_group (timeline, 0, _ ("Chain of causes"), 0);
  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    add_chain (timeline, self, side);
  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    add_cores (timeline, self, side);
  ms_timeline_finish (timeline);
  return timeline;
}

gboolean
ms_comparison_flag_side (MsRun *run,
                         MsWhen index,
                         const guint8 *lanes,
                         guint8 **flags,
                         MsJob *job,
                         GError **error)
{
  const MsComparison *self = run->records;
  const MsCompared *side = &self->sides[index];
  const MsTimeline *both = ms_run_get_timeline (run, job, error),
                   *own = both != NULL ? ms_run_get_timeline (side->run, job, error) : NULL;
  g_autoptr (GHashTable) cores = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 first = get_first_item (self, index) + count_chain_items (side);
  MsPlace place;

  if (own == NULL)
    return FALSE;
  for (guint32 i = MS_N_COMPARED; i < both->lanes->len; i++)
    if (lanes[i])
      g_hash_table_add (cores, ms_timeline_get_lane (both, i)->name);
  *flags = g_hash_table_size (cores) > 0 ? g_new0 (guint8, own->lanes->len) : NULL;
  for (guint32 row = 0; *flags != NULL && row < side->survey.schedule->n_rows; row++)
    if (ms_timeline_locate (both, first + row, &place)
        && g_hash_table_contains (cores, ms_timeline_get_lane (both, place.lane)->name)
        && ms_timeline_locate (own, side->survey.schedule->rows[row].item, &place))
      (*flags)[place.lane] = TRUE;
  return TRUE;
}

void
ms_comparison_append_label (MsRun *run, MsRef ref, GString *out)
{
  const MsComparison *self = run->records;

  if (ref.kind == MS_REF_TASK)
    {
      const MsTaskPair *pair = ms_comparison_get_pair (self, ref.index);
      MsWhen side = pair->tasks[MS_AFTER] != MS_NONE ? MS_AFTER : MS_BEFORE;

      ms_run_append_label (self->sides[side].run, ms_comparison_get_task (self, pair, side)->ref, out);
      return;
    }

  Bar bar = get_bar (self, ref.index);

  if (bar.kind == MS_TIME_COMPUTE)
    ms_schedule_append_task (self->sides[bar.side].run, self->sides[bar.side].survey.schedule, bar.row->task,
                             out);
  else
    g_string_append (out, ms_string_pool_get (run->names, self->time_names[bar.kind]));
}

MsRef
ms_comparison_convert (MsRun *run, MsRef ref, MsRefKind kind)
{
  const MsComparison *self = run->records;

  if (ref.kind == MS_REF_SLICE)
    {
      Bar bar = get_bar (self, ref.index);

      ref = ms_ref (MS_REF_TASK, self->sides[bar.side].pair_of[bar.row->task]);
    }
  if (ref.kind == MS_REF_TASK && kind == MS_REF_NAME)
    return ms_ref (kind, ms_comparison_get_pair (self, ref.index)->name);
  return ref.kind == kind ? ref : MS_NO_REF;
}

static void
list_side (const MsComparison *self, MsWhen index, guint32 task, GArray *items)
{
  const MsCompared *side = &self->sides[index];
  const MsCauses *causes = side->survey.causes;

  MS_BUCKET_FOREACH (row, &side->rows_by_task, task)
    *ms_array_push (items, guint32) = get_first_item (self, index) + count_chain_items (side) + row;
  for (guint i = 0; side->on_chain[task] && i < causes->chain->len; i++)
    if (causes->schedule->rows[g_array_index (causes->chain, MsChainLink, i).row].task == task)
      *ms_array_push (items, guint32) = get_first_item (self, index) + i * ITEMS_PER_LINK + MS_TIME_COMPUTE;
}

void
ms_comparison_list_slices (MsRun *run, MsRef task, GArray *items)
{
  const MsTaskPair *pair = ms_comparison_get_pair (run->records, task.index);

  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    if (pair->tasks[side] != MS_NONE)
      list_side (run->records, side, pair->tasks[side], items);
}

static void
describe_side (MsReport *report, const MsCompared *side, guint32 index)
{
  const MsSchedule *schedule = side->survey.schedule;
  const MsScheduleTask *task = &schedule->tasks[index];
  g_autoptr (GString) label = g_string_new (NULL);
  gint64 from;

  ms_run_append_label (side->run, task->ref, label);
  ms_report_add (report, NULL, _ ("Task"), MS_UNIT_TEXT, ms_text (label->str));
  ms_report_add (report, NULL, _ ("Start"), MS_UNIT_US,
                 ms_schedule_to_us (schedule, (double) (task->start - side->survey.start)));
  ms_report_add (report, NULL, _ ("Duration"), MS_UNIT_US,
                 ms_schedule_to_us (schedule, (double) (task->end - task->start)));
  if (side->survey.causes == NULL)
    return;
  ms_causes_split_wait (side->survey.causes, index, &from);
  ms_report_add (report, NULL, _ ("Wait"), MS_UNIT_US,
                 ms_schedule_to_us (schedule, (double) (task->start - from)));
  ms_report_add (report, NULL, _ ("On the chain"), MS_UNIT_TEXT, ms_bool (side->on_chain[index]));
}

MsReport *
ms_comparison_describe (MsRun *run, MsRef ref)
{
  const MsComparison *self = run->records;
  const MsTaskPair *pair = ms_comparison_get_pair (self, ms_run_convert (run, ref, MS_REF_TASK).index);
  const MsScheduleTask *before = ms_comparison_get_task (self, pair, MS_BEFORE),
                       *after = ms_comparison_get_task (self, pair, MS_AFTER);
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, pair->name));

  ms_report_set_subtitle (report,
                          before == NULL  ? _ ("Occurrence %u, which was added")
                          : after == NULL ? _ ("Occurrence %u, which was removed")
                                          : _ ("Occurrence %u, in both runs"),
                          pair->occurrence);
  if (before != NULL && after != NULL)
    {
      ms_report_add_heading (report, _ ("Change"));
      ms_report_add (report, NULL, _ ("Start"), MS_UNIT_US_CHANGE,
                     ms_real (ms_comparison_subtract (
                         self, (double[]){ (double) (before->start - self->sides[MS_BEFORE].survey.start),
                                           (double) (after->start - self->sides[MS_AFTER].survey.start) })));
      ms_report_add (
          report, NULL, _ ("Duration"), MS_UNIT_US_CHANGE,
          ms_real (ms_comparison_subtract (self, (double[]){ (double) (before->end - before->start),
                                                             (double) (after->end - after->start) })));
    }
  for (MsWhen side = 0; side < MS_N_COMPARED; side++)
    if ((side == MS_BEFORE ? before : after) != NULL)
      {
        ms_report_add_heading (report, ms_when_get_title (side));
        describe_side (report, &self->sides[side], pair->tasks[side]);
      }
  return report;
}
