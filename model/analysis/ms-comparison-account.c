#include "model/analysis/ms-comparison-account.h"

#include "model/core/ms-text.h"

#include <math.h>

#define CHANGE_COLUMNS                                                                  \
  { "before_us", N_ ("Before"), MS_UNIT_US }, { "after_us", N_ ("After"), MS_UNIT_US }, \
  {                                                                                     \
    "delta_us", N_ ("Change"), MS_UNIT_US_CHANGE                                        \
  }
#define LABEL_COLUMNS \
  { "before_task", N_ ("Task before"), MS_UNIT_TEXT }, { "after_task", N_ ("Task after"), MS_UNIT_TEXT }

/* Something that took time in both runs: a family, a kind of its time, or a task. */
typedef struct
{
  const char *name;
  guint32 part; /* tells apart those of one name: a kind, or an occurrence */
  MsRef ref;
  double ticks[MS_N_COMPARED];
  guint32 n_rows[MS_N_COMPARED];
  double delta; /* µs */
} Change;

typedef struct
{
  MsRun *run;
  const MsComparison *comparison;
  gboolean has_chains;
  MsReport *report; /* takes the charts */
  MsReport *tables;
} Account;

static MsValue
get_time (const Account *self, const Change *change, MsWhen side)
{
  return ms_schedule_to_us (self->comparison->sides[side].survey.schedule, change->ticks[side]);
}

#define CHANGE_CELLS(self, change) \
  get_time ((self), (change), MS_BEFORE), get_time ((self), (change), MS_AFTER), ms_real ((change)->delta)

static int
compare_changes (gconstpointer left, gconstpointer right)
{
  const Change *a = left, *b = right;

  if (fabs (a->delta) != fabs (b->delta))
    return MS_COMPARE (fabs (b->delta), fabs (a->delta));
  return strcmp (a->name, b->name) != 0 ? strcmp (a->name, b->name) : MS_COMPARE (a->part, b->part);
}

/* Puts the largest first and cuts the list to @limit, unless that is 0. */
static void
rank (const Account *self, GArray *changes, gboolean keeps_unchanged, gint64 limit)
{
  guint count = 0;

  for (guint i = 0; i < changes->len; i++)
    {
      Change change = g_array_index (changes, Change, i);

      change.delta = ms_comparison_subtract (self->comparison, change.ticks);
      if (change.delta != 0 || keeps_unchanged)
        g_array_index (changes, Change, count++) = change;
    }
  g_array_sort (g_array_set_size (changes, count), compare_changes);
  g_array_set_size (changes, limit > 0 ? (guint) MIN (limit, count) : count);
}

/* The handover can be split only if both runs are timed. */
static gboolean
is_timed (const Account *self)
{
  return self->comparison->sides[MS_BEFORE].survey.schedule->is_timed
         && self->comparison->sides[MS_AFTER].survey.schedule->is_timed;
}

/* Fills @totals with each family's time on cores, and @parts with its time on the chain, by kind. */
static void
join_families (const Account *self, GArray *totals, GArray *parts)
{
  g_autoptr (MsStringPool) names = ms_string_pool_new ();

  for (MsWhen index = 0; index < MS_N_COMPARED; index++)
    {
      const MsCompared *side = &self->comparison->sides[index];

      for (guint32 i = 0; i < side->survey.families->len; i++)
        {
          const MsFamily *family = ms_survey_get_family (&side->survey, i);
          guint32 number = ms_string_pool_intern_bytes (names, family->name, strlen (family->name));
          Change fresh = { family->name, .ref = ms_ref (MS_REF_FAMILY, side->names[family->member]) };

          if (number == totals->len)
            {
              g_array_append_val (totals, fresh);
              for (; fresh.part < MS_N_TIME_KINDS && self->has_chains; fresh.part++)
                g_array_append_val (parts, fresh);
            }
          g_array_index (totals, Change, number).n_rows[index] =
              ms_buckets_size (&side->survey.rows_by_family, i);
          MS_BUCKET_FOREACH (row, &side->survey.rows_by_family, i)
            g_array_index (totals, Change, number).ticks[index] +=
                (double) (side->survey.schedule->rows[row].end - side->survey.schedule->rows[row].start);
          for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS && self->has_chains; kind++)
            g_array_index (parts, Change,
                           number * MS_N_TIME_KINDS
                               + (kind > MS_TIME_LAUNCH && !is_timed (self) ? MS_TIME_UNSPLIT : kind))
                .ticks[index] += (double) family->times.ticks[kind];
        }
    }
}

/* A bar from @from to @until on an axis from @axis[0] to @axis[1]. */
static void
add_bar (const Account *self,
         const char *title,
         MsUnit unit,
         double value,
         double from,
         double until,
         const double axis[2],
         MsColor color)
{
  MsItem *item = ms_report_add_gauge (self->report, NULL, title, unit, ms_real (value),
                                      ms_percent (fabs (until - from), axis[1] - axis[0]), color);

  item->offset = ms_percent (MIN (from, until) - axis[0], axis[1] - axis[0]);
}

/* Where the steps are small beside the makespan, the axis starts just below them. */
static void
add_waterfall (const Account *self, const Change *kinds)
{
  const MsSurvey *before = &self->comparison->sides[MS_BEFORE].survey;
  double first = ms_schedule_to_us (before->schedule, (double) before->makespan).real, level = first,
         axis[2] = { first, first };
  g_autoptr (GString) start = g_string_new (NULL);

  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS; kind++)
    {
      level += kinds[kind].delta;
      axis[0] = MIN (axis[0], level);
      axis[1] = MAX (axis[1], level);
    }
  axis[0] = axis[1] > axis[0] && 4 * (axis[1] - axis[0]) < axis[1] ? axis[0] - (axis[1] - axis[0]) / 2
                                                                   : MIN (axis[0], 0);
  ms_report_add_heading (self->report, _ ("From one makespan to the other, along the chain of causes"));
  add_bar (self, ms_when_get_title (MS_BEFORE), MS_UNIT_US, first, axis[0], first, axis, MS_COLOR_NEUTRAL);
  level = first;
  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS; kind++)
    {
      if (kinds[kind].delta != 0)
        add_bar (self, _ (ms_time_kind_get (kind)->title), MS_UNIT_US_CHANGE, kinds[kind].delta, level,
                 level + kinds[kind].delta, axis, ms_time_kind_get (kind)->color);
      level += kinds[kind].delta;
    }
  add_bar (self, ms_when_get_title (MS_AFTER), MS_UNIT_US, level, axis[0], level, axis, MS_COLOR_NEUTRAL);
  if (axis[0] <= 0)
    return;
  ms_append_duration (start, axis[0] / 1e6);

  g_autofree char *note = g_strdup_printf (_ ("The bars start at %s, not at 0."), start->str);

  ms_report_add_paragraph (self->report, note);
}

static void
add_kinds (const Account *self, const GArray *parts)
{
  static const MsColumn columns[] = { { "kind" },
                                      { NULL, N_ ("Kind of time"), MS_UNIT_TEXT },
                                      CHANGE_COLUMNS };
  MsTable *table = ms_report_add_table (
      self->tables, ms_table_new ("kinds", _ ("By kind of time"), columns, G_N_ELEMENTS (columns)));
  Change kinds[MS_N_TIME_KINDS] = { { 0 } };

  if (!self->has_chains)
    return;
  for (guint i = 0; i < parts->len; i++)
    for (MsWhen side = 0; side < MS_N_COMPARED; side++)
      kinds[i % MS_N_TIME_KINDS].ticks[side] += g_array_index (parts, Change, i).ticks[side];
  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS; kind++)
    {
      kinds[kind].delta = ms_comparison_subtract (self->comparison, kinds[kind].ticks);
      if (ms_time_kind_applies (kind, is_timed (self)))
        ms_table_add_row (table, MS_NO_REF,
                          (MsValue[]){ ms_text (ms_time_kind_get (kind)->name),
                                       ms_text (_ (ms_time_kind_get (kind)->title)),
                                       CHANGE_CELLS (self, &kinds[kind]) });
    }
  add_waterfall (self, kinds);
}

/* The largest of ranked @changes, as bars to either side of no change. */
static void
add_largest (const Account *self, const char *heading, const GArray *changes, gboolean are_kinds)
{
  for (guint i = 0;
       i < MIN (changes->len, MS_N_LARGEST_CHANGES) && g_array_index (changes, Change, i).delta != 0; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);
      double most = fabs (g_array_index (changes, Change, 0).delta);
      g_autofree char *title =
          are_kinds ? g_strconcat (change->name, " · ", _ (ms_time_kind_get (change->part)->title), NULL)
                    : g_strdup (change->name);

      if (i == 0)
        ms_report_add_heading (self->report, heading);
      ms_report_add_change (self->report, title, MS_UNIT_US_CHANGE, ms_real (change->delta),
                            change->delta / most)
          ->ref = change->ref;
    }
}

static void
add_parts (const Account *self, GArray *parts)
{
  static const MsColumn columns[] = { { "family", N_ ("Family"), MS_UNIT_NAME },
                                      { "kind" },
                                      { NULL, N_ ("Kind of time"), MS_UNIT_TEXT },
                                      CHANGE_COLUMNS };
  MsTable *table = ms_report_add_table (
      self->tables, ms_table_new ("account", _ ("Account"), columns, G_N_ELEMENTS (columns)));

  rank (self, parts, FALSE, 0);
  for (guint i = 0; i < parts->len; i++)
    {
      const Change *part = &g_array_index (parts, Change, i);

      ms_table_add_row (table, part->ref,
                        (MsValue[]){ ms_text (part->name), ms_text (ms_time_kind_get (part->part)->name),
                                     ms_text (_ (ms_time_kind_get (part->part)->title)),
                                     CHANGE_CELLS (self, part) });
    }
  add_largest (self, _ ("Where the chain’s time moved"), parts, TRUE);
}

static void
add_families (const Account *self, GArray *totals, gint64 limit)
{
  static const MsColumn columns[] = { { "family", N_ ("Family"), MS_UNIT_NAME },
                                      { "before_rows", N_ ("Rows before"), MS_UNIT_NUMBER },
                                      { "after_rows", N_ ("Rows after"), MS_UNIT_NUMBER },
                                      CHANGE_COLUMNS };
  MsTable *table = ms_report_add_table (
      self->tables, ms_table_new ("families", _ ("Families"), columns, G_N_ELEMENTS (columns)));

  rank (self, totals, TRUE, limit);
  for (guint i = 0; i < totals->len; i++)
    {
      const Change *total = &g_array_index (totals, Change, i);

      ms_table_add_row (table, total->ref,
                        (MsValue[]){ ms_text (total->name), ms_int (total->n_rows[MS_BEFORE]),
                                     ms_int (total->n_rows[MS_AFTER]), CHANGE_CELLS (self, total) });
    }
  add_largest (self, _ ("Time on cores, on the chain or not"), totals, FALSE);
}

static Change
get_task_change (const Account *self, guint32 index)
{
  const MsTaskPair *pair = ms_comparison_get_pair (self->comparison, index);

  return (Change){ ms_string_pool_get (self->run->names, pair->name), pair->occurrence,
                   ms_ref (MS_REF_TASK, index) };
}

static MsValue
get_label (const Account *self, const Change *change, MsWhen side, GString *text)
{
  const MsScheduleTask *task = ms_comparison_get_task (
      self->comparison, ms_comparison_get_pair (self->comparison, change->ref.index), side);

  ms_run_append_label (self->comparison->sides[side].run, task != NULL ? task->ref : MS_NO_REF,
                       g_string_truncate (text, 0));
  return ms_text (task != NULL ? text->str : NULL);
}

static gboolean
is_on_chain (const Account *self, guint32 pair, MsWhen side)
{
  guint32 task = ms_comparison_get_pair (self->comparison, pair)->tasks[side];

  return task != MS_NONE && self->comparison->sides[side].on_chain[task];
}

/* Returns how many tasks are on the chain of that @side only. */
static guint
list_chain_changes (const Account *self, MsWhen side, MsTable *table)
{
  g_autoptr (GArray) changes = ms_array_new (Change);
  g_autoptr (GString) before = g_string_new (NULL), after = g_string_new (NULL);

  for (guint32 pair = 0; pair < self->comparison->pairs->len && self->has_chains; pair++)
    if (is_on_chain (self, pair, side) && !is_on_chain (self, pair, !side))
      *ms_array_push (changes, Change) = get_task_change (self, pair);
  g_array_sort (changes, compare_changes);
  for (guint i = 0; i < changes->len; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);

      ms_table_add_row (
          table, change->ref,
          (MsValue[]){ ms_text (side == MS_AFTER ? "joined" : "left"),
                       ms_text (side == MS_AFTER ? _ ("Joined the chain") : _ ("Left the chain")),
                       ms_text (change->name), ms_int (change->part),
                       get_label (self, change, MS_BEFORE, before),
                       get_label (self, change, MS_AFTER, after) });
    }
  return changes->len;
}

static void
add_matching (const Account *self)
{
  static const MsColumn columns[] = { { "change" },
                                      { NULL, N_ ("Change"), MS_UNIT_TEXT },
                                      { "name", N_ ("Name"), MS_UNIT_NAME },
                                      { "occurrence", N_ ("Occurrence"), MS_UNIT_NUMBER },
                                      LABEL_COLUMNS };
  MsTable *table = ms_report_add_table (
      self->tables, ms_table_new ("chain_changes", _ ("Chain changes"), columns, G_N_ELEMENTS (columns)));
  guint joined = list_chain_changes (self, MS_AFTER, table),
        left = list_chain_changes (self, MS_BEFORE, table);
  gint64 all = self->comparison->pairs->len,
         before = self->comparison->sides[MS_BEFORE].survey.schedule->n_tasks,
         after = self->comparison->sides[MS_AFTER].survey.schedule->n_tasks;

  ms_report_add_heading (self->report, _ ("Tasks, matched by name and occurrence"));
  ms_report_add_count (self->report, "matched_tasks", _ ("In both runs"), before + after - all);
  ms_report_add_count (self->report, "removed_tasks", _ ("Removed"), all - after);
  ms_report_add_count (self->report, "added_tasks", _ ("Added"), all - before);
  if (!self->has_chains)
    return;
  ms_report_add (self->report, NULL, _ ("Joined the chain"), MS_UNIT_NUMBER, ms_int (joined))->ref =
      joined > 0 ? ms_table_get_ref (table, 0) : MS_NO_REF;
  ms_report_add (self->report, NULL, _ ("Left the chain"), MS_UNIT_NUMBER, ms_int (left))->ref =
      left > 0 ? ms_table_get_ref (table, joined) : MS_NO_REF;
}

static void
add_tasks (const Account *self, gint64 limit)
{
  static const MsColumn columns[] = { { "name", N_ ("Name"), MS_UNIT_NAME },
                                      { "occurrence", N_ ("Occurrence"), MS_UNIT_NUMBER },
                                      LABEL_COLUMNS,
                                      CHANGE_COLUMNS };
  MsTable *table = ms_report_add_table (self->tables,
                                        ms_table_new ("tasks", _ ("Tasks"), columns, G_N_ELEMENTS (columns)));
  g_autoptr (GArray) changes = ms_array_new (Change);
  g_autoptr (GString) before = g_string_new (NULL), after = g_string_new (NULL);

  for (guint32 i = 0; i < self->comparison->pairs->len; i++)
    {
      const MsTaskPair *pair = ms_comparison_get_pair (self->comparison, i);
      Change change = get_task_change (self, i);

      if (pair->tasks[MS_BEFORE] == MS_NONE || pair->tasks[MS_AFTER] == MS_NONE)
        continue;
      for (MsWhen side = 0; side < MS_N_COMPARED; side++)
        change.ticks[side] = (double) (ms_comparison_get_task (self->comparison, pair, side)->end
                                       - ms_comparison_get_task (self->comparison, pair, side)->start);
      g_array_append_val (changes, change);
    }
  rank (self, changes, FALSE, limit);
  for (guint i = 0; i < changes->len; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);

      ms_table_add_row (table, change->ref,
                        (MsValue[]){ ms_text (change->name), ms_int (change->part),
                                     get_label (self, change, MS_BEFORE, before),
                                     get_label (self, change, MS_AFTER, after),
                                     CHANGE_CELLS (self, change) });
    }
}

void
ms_comparison_add_account (MsRun *run, gint64 limit, MsReport *report)
{
  const MsComparison *comparison = ms_comparison_get (run);
  g_autoptr (MsReport) tables = ms_report_new (NULL);
  g_autoptr (GArray) totals = ms_array_new (Change), parts = ms_array_new (Change);
  Account self = { run, comparison,
                   comparison->sides[MS_BEFORE].survey.causes != NULL
                       && comparison->sides[MS_AFTER].survey.causes != NULL,
                   report, tables };

  join_families (&self, totals, parts);
  add_kinds (&self, parts);
  add_parts (&self, parts);
  add_families (&self, totals, limit);
  add_matching (&self);
  add_tasks (&self, limit);
  ms_report_move_items (report, report->items->len, tables);
}
