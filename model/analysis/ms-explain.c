#include "model/analysis/ms-explain.h"

#include "model/formats/simpler/ms-simpler.h"

typedef struct
{
  MsRun *run;
  const MsSchedule *schedule;
  const MsCauses *causes;
  guint32 task, row; /* its first, unless another was chosen */
  gint64 from;
  MsTimes times;
} Subject;

static gboolean
find_subject (MsRun *run, MsRef ref, Subject *self, GError **error)
{
  guint index;

  if (!ms_run_locate_task (run, ref, &index, &self->task)
      || (self->causes = ms_run_get_causes (run, index, error)) == NULL)
    return FALSE;
  self->run = run;
  self->schedule = self->causes->schedule;
  self->row = *ms_buckets_get (&self->causes->rows_by_task, self->task);
  MS_BUCKET_FOREACH (row, &self->causes->rows_by_task, self->task)
    self->row = ms_ref_equal (ref, ms_ref (MS_REF_SLICE, self->schedule->rows[row].item)) ? row : self->row;
  self->times = ms_causes_split_wait (self->causes, self->task, &self->from);
  return TRUE;
}

static gint64
get_slack (const Subject *self)
{
  gint64 slack = G_MAXINT64;

  MS_BUCKET_FOREACH (row, &self->causes->rows_by_task, self->task)
    slack = MIN (slack, self->causes->rows[row].slack);
  return slack;
}

static gboolean
is_on_chain (const Subject *self)
{
  MS_BUCKET_FOREACH (row, &self->causes->rows_by_task, self->task)
    if (self->causes->rows[row].on_chain)
      return TRUE;
  return FALSE;
}

static MsValue
to_us (const Subject *self, gint64 ticks)
{
  return ms_schedule_to_us (self->schedule, (double) ticks);
}

static MsValue
to_instant (const Subject *self, gboolean known, gint64 tick)
{
  return known ? to_us (self, tick - self->causes->start) : ms_null ();
}

static guint32
get_blamed_task (const Subject *self, guint32 row)
{
  return self->causes->rows[row].blamed != MS_NONE ? self->schedule->rows[self->causes->rows[row].blamed].task
                                                   : MS_NONE;
}

static MsValue
get_label (const Subject *self, guint32 task, GString *scratch)
{
  if (task != MS_NONE)
    ms_run_append_label (self->run, self->schedule->tasks[task].ref, g_string_truncate (scratch, 0));
  return ms_value_if (task != MS_NONE, ms_text (scratch->str));
}

static MsValue
get_name (const Subject *self, guint32 task)
{
  return ms_text (task != MS_NONE ? ms_string_pool_get (self->run->names, self->schedule->tasks[task].name)
                                  : NULL);
}

static void
add_story (const Subject *self, gboolean with_keys, MsReport *report)
{
  static const char *const causes[] = {
    [MS_CAUSE_QUEUED] = N_ ("It was queued on a core that was still busy."),
    [MS_CAUSE_NO_IDLE_CORE] = N_ ("It was ready, but every core of its kind was taken."),
    [MS_CAUSE_ADJACENT] = N_ ("It probably waited for its core: it began just after the task before."),
    [MS_CAUSE_EDGE] = N_ ("It waited for its last producer."),
    [MS_CAUSE_SUBMIT] = N_ ("It could not have started sooner, because it had not been submitted."),
    [MS_CAUSE_NONE] = N_ ("Nothing that was recorded held it back."),
  };
  guint32 blamed = get_blamed_task (self, self->row);
  g_autoptr (GString) text = g_string_new (NULL);

  ms_report_add_heading (report, _ ("Why it started late"));
  ms_report_add_paragraph (report, _ (causes[self->causes->rows[self->row].cause]));
  if (blamed != MS_NONE)
    {
      ms_schedule_append_task (self->run, self->schedule, blamed, text);
      ms_report_add (report, NULL, _ ("Behind"), MS_UNIT_TEXT, ms_text (text->str))->ref =
          ms_ref (MS_REF_SLICE, self->schedule->rows[self->causes->rows[self->row].blamed].item);
    }
  ms_report_add (report, with_keys ? "wait_us" : NULL,
                 self->causes->tasks[self->task].producer != MS_NONE ? _ ("Since its inputs were ready")
                                                                     : _ ("Since the run began"),
                 MS_UNIT_US, to_us (self, ms_times_get_wait (&self->times)));
  for (gsize i = 0; i < G_N_ELEMENTS (ms_waits_in_order); i++)
    {
      MsTimeKind kind = ms_waits_in_order[i];
      const MsTimeKindInfo *info = ms_time_kind_get (kind);

      if (with_keys || self->times.ticks[kind] > 0)
        ms_report_add_part (report, with_keys ? info->key : NULL,
                            self->times.ticks[kind] > 0 ? _ (info->title) : NULL, MS_UNIT_US,
                            ms_value_if (ms_time_kind_applies (kind, self->schedule->is_timed),
                                         to_us (self, self->times.ticks[kind])),
                            info->color);
    }
  ms_report_add (report, with_keys ? "slack_us" : NULL,
                 is_on_chain (self) ? _ ("Slack: it is on the chain") : _ ("Slack: it could run longer by"),
                 MS_UNIT_US, to_us (self, get_slack (self)));

  /* The Overview gives a wait from the chain's step before, which for a late submit is the start of the run.
   */
  for (guint i = 0; i < self->causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (self->causes->chain, MsChainLink, i);

      if (self->schedule->rows[link->row].task == self->task
          && ms_times_get_wait (&link->times) != ms_times_get_wait (&self->times))
        ms_report_add (report, NULL, _ ("Wait charged on the chain"), MS_UNIT_US,
                       to_us (self, ms_times_get_wait (&link->times)));
    }
}

MsReport *
ms_explain_briefly (MsRun *run, MsRef ref)
{
  Subject self;

  if (!find_subject (run, ref, &self, NULL))
    return NULL;

  MsReport *report = ms_report_new (NULL);

  add_story (&self, FALSE, report);
  return report;
}

gboolean
ms_explain_in_place (MsRun *run, MsRef ref, MsWaitMark *mark)
{
  Subject self;

  if (!find_subject (run, ref, &self, NULL))
    return FALSE;

  const MsScheduleRow *row = &self.schedule->rows[self.row];
  guint32 blamed = self.causes->rows[self.row].blamed;

  *mark = (MsWaitMark){ row->item, blamed != MS_NONE ? self.schedule->rows[blamed].item : MS_NONE,
                        self.from, row->start,
                        row->end,  self.causes->rows[self.row].slack,
                        self.times };
  return TRUE;
}

MsRef
ms_explain_step_back (MsRun *run, MsRef ref)
{
  MsWaitMark mark;

  return ms_explain_in_place (run, ref, &mark) ? ms_ref (MS_REF_SLICE, mark.blamed_item) : MS_NO_REF;
}

/* What the graph says of early dispatch. */
typedef struct
{
  gboolean known, eligible;
  GArray *unflagged; /* nodes, by id */
} Flags;

static Flags
read_flags (const Subject *self)
{
  const MsSimpler *simpler = ms_simpler_get (self->run);
  guint32 node = simpler != NULL ? simpler->tasks[self->schedule->tasks[self->task].ref.index].node : MS_NONE;
  Flags flags = { simpler != NULL && simpler->deps->knows_early_dispatch, FALSE, ms_array_new (guint32) };

  if (node == MS_NONE)
    return flags;
  MS_BUCKET_FOREACH (pair, &simpler->deps->graph.in, node)
    {
      guint32 from = simpler->deps->graph.edges[pair].from;

      if (!(simpler->deps->pair_flags[pair] & MS_DEP_WAIT) || from == node
          || simpler->deps->nodes[from].position == MS_NONE)
        continue;
      flags.eligible = TRUE;
      if (!simpler->deps->nodes[from].early_dispatch)
        g_array_append_val (flags.unflagged, from);
    }
  flags.eligible &= flags.unflagged->len == 0;
  return flags;
}

/* Without scheduler timing, an early receive can prove early dispatch but not disprove it. */
static guint32
count_early_rows (const Subject *self)
{
  const MsTaskCause *task = &self->causes->tasks[self->task];
  guint32 count = 0;

  MS_BUCKET_FOREACH (index, &self->causes->rows_by_task, self->task)
    {
      const MsScheduleRow *row = &self->schedule->rows[index];

      count += task->producer != MS_NONE
               && (self->schedule->is_timed
                       ? row->dispatch + MS_DEFAULT_TOLERANCE < task->noticed
                       : row->receive + MS_DEFAULT_TOLERANCE < self->schedule->tasks[task->producer].end);
    }
  return count;
}

static const char *
judge_early (const Subject *self, Flags flags, guint32 n_early)
{
  gboolean ruled_out = flags.known && !flags.eligible;

  if (n_early > 0)
    return ruled_out                                                              ? "mismatch"
           : n_early == ms_buckets_size (&self->causes->rows_by_task, self->task) ? "full"
                                                                                  : "partial";
  return self->schedule->is_timed || self->causes->tasks[self->task].producer == MS_NONE || ruled_out
             ? "none"
             : "unknown";
}

static MsInterval
get_undispatched (const Subject *self)
{
  gint64 start = self->from + self->times.ticks[MS_TIME_DETECTION] + self->times.ticks[MS_TIME_LAUNCH];

  return (MsInterval){ start, start + self->times.ticks[MS_TIME_UNDISPATCHED] };
}

static gboolean
has_capacity_proof (const Subject *self)
{
  MsInterval interval = get_undispatched (self);
  guint engine = self->schedule->rows[self->row].engine;

  MS_BUCKET_FOREACH (row, &self->causes->rows_by_task, self->task)
    if (self->schedule->rows[row].engine != engine)
      return FALSE;
  return interval.end > interval.start
         && ms_causes_is_full (self->causes, engine, 2, interval.start, interval.end);
}

static void
add_holders (const Subject *self, MsTable *table, GString *label)
{
  MsInterval interval = get_undispatched (self);
  g_autoptr (GArray) holders = ms_array_new (MsKeyed);

  for (const MsScheduleRow *row = self->schedule->rows; row < self->schedule->rows + self->schedule->n_rows;
       row++)
    if (row->task != self->task && row->engine == self->schedule->rows[self->row].engine
        && MAX (row->dispatch, interval.start) < MIN (row->finish, interval.end))
      *ms_array_push (holders, MsKeyed) = (MsKeyed){ self->schedule->tasks[row->task].id, row->task };
  ms_sort_keyed ((MsKeyed *) holders->data, holders->len);
  for (guint i = 0; i < holders->len; i++)
    {
      guint32 task = g_array_index (holders, MsKeyed, i).index;

      if (i == 0 || task != g_array_index (holders, MsKeyed, i - 1).index)
        ms_table_add_row (
            table, self->schedule->tasks[task].ref,
            (MsValue[]){ ms_text ("capacity"), get_label (self, task, label), get_name (self, task) });
    }
}

static MsTable *
list_blockers (const Subject *self, const GArray *unflagged)
{
  static const MsColumn columns[] = { { "evidence", N_ ("Evidence"), MS_UNIT_TEXT },
                                      { "task", N_ ("Task"), MS_UNIT_TEXT },
                                      { "name", N_ ("Name"), MS_UNIT_NAME } };
  MsTable *table = ms_table_new ("blockers", _ ("Blockers"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GString) label = g_string_new (NULL);
  guint32 blamed = get_blamed_task (self, self->row);

  if (blamed != MS_NONE)
    ms_table_add_row (table, self->schedule->tasks[blamed].ref,
                      (MsValue[]){ ms_text (ms_cause_get_evidence (self->causes->rows[self->row].cause)),
                                   get_label (self, blamed, label), get_name (self, blamed) });
  for (guint i = 0; unflagged != NULL && i < unflagged->len; i++)
    {
      const MsSimpler *simpler = ms_simpler_get (self->run);
      MsRef node = ms_ref (MS_REF_NODE, g_array_index (unflagged, guint32, i));
      guint32 first = self->schedule->tasks[0].ref.index,
              task = ms_simpler_find_task (simpler, simpler->tasks[first].run,
                                           simpler->deps->nodes[node.index].id);

      ms_run_append_label (self->run, node, g_string_truncate (label, 0));
      ms_table_add_row (table, node,
                        (MsValue[]){ ms_text ("flag"), ms_text (label->str),
                                     get_name (self, task != MS_NONE && task - first < self->schedule->n_tasks
                                                         ? task - first
                                                         : MS_NONE) });
    }
  if (has_capacity_proof (self))
    add_holders (self, table, label);
  return table;
}

static MsTable *
list_producers (const Subject *self)
{
  static const MsColumn columns[] = { { "task", N_ ("Task"), MS_UNIT_TEXT },
                                      { "name", N_ ("Name"), MS_UNIT_NAME },
                                      { "end_us", N_ ("End"), MS_UNIT_US },
                                      { "margin_us", N_ ("Before the last"), MS_UNIT_US } };
  MsTable *table = ms_table_new ("producers", _ ("Producers"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) tasks =
      ms_schedule_list_neighbours (self->schedule, self->task, MS_UPSTREAM, self->causes->edges.kept);
  g_autofree MsKeyed *order = g_new0 (MsKeyed, tasks->len + 1);
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint i = 0; i < tasks->len; i++)
    order[i] = (MsKeyed){ self->schedule->tasks[g_array_index (tasks, guint32, i)].id,
                          g_array_index (tasks, guint32, i) };
  ms_sort_keyed (order, tasks->len);
  for (guint i = 0; i < tasks->len; i++)
    order[i].key = ~ms_signed_key (self->schedule->tasks[order[i].index].end);
  ms_sort_keyed (order, tasks->len);
  for (guint i = 0; i < tasks->len; i++)
    {
      const MsScheduleTask *task = &self->schedule->tasks[order[i].index];

      ms_table_add_row (table, task->ref,
                        (MsValue[]){ get_label (self, order[i].index, label), get_name (self, order[i].index),
                                     to_instant (self, TRUE, task->end),
                                     to_us (self, self->schedule->tasks[order[0].index].end - task->end) });
    }
  return table;
}

static MsTable *
list_rows (const Subject *self)
{
  static const MsColumn columns[] = {
    { "core", N_ ("Core"), MS_UNIT_NUMBER },       { "start_us", N_ ("Start"), MS_UNIT_US },
    { "end_us", N_ ("End"), MS_UNIT_US },          { "cause", N_ ("Cause"), MS_UNIT_TEXT },
    { "evidence", N_ ("Evidence"), MS_UNIT_TEXT }, { "cause_task", N_ ("Behind"), MS_UNIT_TEXT },
    { "delay_us", N_ ("Delay"), MS_UNIT_US },      { "slack_us", N_ ("Slack"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("rows", _ ("Rows"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GString) label = g_string_new (NULL);

  MS_BUCKET_FOREACH (index, &self->causes->rows_by_task, self->task)
    {
      const MsScheduleRow *row = &self->schedule->rows[index];
      const MsRowCause *own = &self->causes->rows[index];

      ms_table_add_row (table, ms_ref (MS_REF_SLICE, row->item),
                        (MsValue[]){ ms_int (self->schedule->core_ids[row->core]),
                                     to_instant (self, TRUE, row->start), to_instant (self, TRUE, row->end),
                                     ms_text (ms_cause_get_name (own->cause)),
                                     ms_text (ms_cause_get_evidence (own->cause)),
                                     get_label (self, get_blamed_task (self, index), label),
                                     to_us (self, own->delay), to_us (self, own->slack) });
    }
  return table;
}

static gint64
get_unattributed (const Subject *self)
{
  const MsRowCause *own = &self->causes->rows[self->row];
  MsInterval interval = get_undispatched (self);

  if (ms_cause_is_core (own->cause))
    interval.start = CLAMP (self->schedule->rows[own->previous].finish, interval.start, interval.end);
  return has_capacity_proof (self) ? 0 : interval.end - interval.start;
}

static MsReport *
explain (const Subject *self)
{
  const MsScheduleTask *task = &self->schedule->tasks[self->task];
  const MsTaskCause *own = &self->causes->tasks[self->task];
  MsReport *report = ms_report_new_for_schedule (self->run, self->schedule, FALSE);
  g_autoptr (GString) label = g_string_new (NULL);
  gboolean timed = self->schedule->is_timed, has_producers = own->producer != MS_NONE;
  Flags flags = read_flags (self);
  guint32 n_early = count_early_rows (self);

  ms_schedule_append_task (self->run, self->schedule, self->task, label);
  ms_report_set_subtitle (report, "%s", label->str);
  ms_report_add (report, "task_id", NULL, MS_UNIT_NUMBER, ms_id (task->id));
  ms_report_add (report, "task", NULL, MS_UNIT_TEXT, get_label (self, self->task, label));
  ms_report_add (report, "name", NULL, MS_UNIT_TEXT, get_name (self, self->task));
  add_story (self, TRUE, report);
  ms_report_add (report, "unattributed_us", _ ("Undispatched for no known reason"), MS_UNIT_US,
                 timed ? to_us (self, get_unattributed (self)) : ms_null ());
  ms_report_add (report, "cause", NULL, MS_UNIT_TEXT,
                 ms_text (ms_cause_get_name (self->causes->rows[self->row].cause)));
  ms_report_add (report, "cause_task", NULL, MS_UNIT_TEXT,
                 get_label (self, get_blamed_task (self, self->row), label));
  ms_report_add (report, "on_chain", NULL, MS_UNIT_TEXT, ms_bool (is_on_chain (self)));
  ms_report_add (report, "early", _ ("Early dispatch"), MS_UNIT_TEXT,
                 ms_text (judge_early (self, flags, n_early)));
  ms_report_add_count (report, "early_rows", NULL, n_early);
  ms_report_add_heading (report, _ ("From the run’s first start"));
  ms_report_add (
      report, "data_ready_us", _ ("Its last producer ends"), MS_UNIT_US,
      to_instant (self, has_producers, has_producers ? self->schedule->tasks[own->producer].end : 0));
  ms_report_add (report, "noticed_us", _ ("The scheduler notices"), MS_UNIT_US,
                 to_instant (self, has_producers && timed, own->noticed));
  ms_report_add (report, "dispatch_us", _ ("Dispatch"), MS_UNIT_US, to_instant (self, timed, task->dispatch));
  ms_report_add (report, "start_us", _ ("Start"), MS_UNIT_US, to_instant (self, TRUE, task->start));
  ms_report_add (report, "end_us", _ ("End"), MS_UNIT_US, to_instant (self, TRUE, task->end));
  ms_report_add_table (report, list_blockers (self, flags.known && n_early == 0 ? flags.unflagged : NULL));
  ms_report_add_table (report, list_producers (self));
  ms_report_add_table (report, list_rows (self));
  g_array_unref (flags.unflagged);
  return report;
}

MsReport *
ms_explain_report (MsRun *run, const char *label, gint64 epoch, GError **error)
{
  guint index;

  if (!ms_run_find_schedule (run, epoch, &index, error) || ms_run_get_causes (run, index, error) == NULL)
    return NULL;

  const MsSchedule *schedule = ms_run_get_schedule (run, index);
  guint32 task = ms_run_find_scheduled_task (run, index, label);
  Subject self;

  if (task != MS_NONE && find_subject (run, schedule->tasks[task].ref, &self, NULL))
    return explain (&self);
  ms_fail (error, MS_ERROR_UNSUITABLE,
           run->format->find (run, label).kind == MS_REF_NONE
               ? _ ("%s: there is no task “%s”")
               : _ ("%s: “%s” has no rows in this run, so it never started"),
           run->path, label);
  return NULL;
}
