#include "model/analysis/ms-causes.h"

#include "model/core/ms-search.h"

/* Without scheduler timing, a row that starts this soon after the one before probably waited for the core. */
#define ADJACENT_MICROSECONDS 2

static guint32 *
sort_rows (const MsSchedule *schedule)
{
  g_autofree MsKeyed *order = g_new0 (MsKeyed, schedule->n_rows + 1);
  guint32 *rows = g_new0 (guint32, schedule->n_rows + 1);

  for (guint32 i = 0; i < schedule->n_rows; i++)
    order[i] = (MsKeyed){ ms_signed_key (schedule->rows[i].start), i };
  ms_sort_keyed (order, schedule->n_rows);
  for (guint32 first = 0, last = 0; first < schedule->n_rows; first = last)
    {
      for (guint64 start = order[first].key; last < schedule->n_rows && order[last].key == start;)
        last++;
      for (guint32 i = first; i < last && last - first > 1; i++)
        order[i].key = ms_signed_key (schedule->rows[order[i].index].end);
      ms_sort_keyed (order + first, last - first);
    }
  for (guint32 i = 0; i < schedule->n_rows; i++)
    rows[i] = order[i].index;
  return rows;
}

/* Puts the rows in buckets by the member at @offset, each in @order. */
static void
group_rows (const MsSchedule *schedule,
            const guint32 *order,
            gsize offset,
            guint32 n_buckets,
            MsBuckets *buckets)
{
  g_autofree guint32 *keys = g_new (guint32, schedule->n_rows + 1);

  for (guint32 i = 0; i < schedule->n_rows; i++)
    keys[i] = G_STRUCT_MEMBER (guint32, &schedule->rows[order[i]], offset);
  ms_buckets_init (buckets, n_buckets, keys, sizeof (guint32), schedule->n_rows);
  for (guint32 i = 0; i < schedule->n_rows; i++)
    buckets->items[i] = order[buckets->items[i]];
}

static void
link_rows (MsCauses *self, const guint32 *order)
{
  const MsSchedule *schedule = self->schedule;

  group_rows (schedule, order, offsetof (MsScheduleRow, task), schedule->n_tasks, &self->rows_by_task);
  group_rows (schedule, order, offsetof (MsScheduleRow, core), schedule->n_cores, &self->rows_by_core);
  self->rows = g_new0 (MsRowCause, schedule->n_rows + 1);
  for (guint32 core = 0; core < schedule->n_cores; core++)
    {
      guint32 previous = MS_NONE;

      MS_BUCKET_FOREACH (row, &self->rows_by_core, core)
        {
          self->rows[row].previous = previous;
          previous = row;
        }
    }
}

/* A row holds its core from dispatch to finish. */
static void
find_full_intervals (MsCauses *self)
{
  const MsSchedule *schedule = self->schedule;
  guint32 count = 0, n_holding[MS_MAX_ENGINES][2] = { { 0 } };
  g_autofree MsKeyed *events = g_new0 (MsKeyed, 2 * (gsize) schedule->n_rows + 1);
  g_autofree guint32 *held = g_new0 (guint32, schedule->n_cores + 1);

  for (guint i = 0; i < 2 * MS_MAX_ENGINES; i++)
    self->full[i / 2][i % 2] = ms_array_new (MsInterval);

  /* At one instant, cores are taken before any is let go, so that a handover leaves no hole. */
  for (guint32 releases = 0; releases < 2 && schedule->is_timed; releases++)
    for (guint32 i = 0; i < schedule->n_rows; i++)
      events[count++] =
          (MsKeyed){ ms_signed_key (releases ? schedule->rows[i].finish : schedule->rows[i].dispatch),
                     2 * (schedule->rows[i].core * MS_MAX_ENGINES + schedule->rows[i].engine) + releases };
  ms_sort_keyed (events, count);
  for (guint32 i = 0; i < count; i++)
    {
      guint32 releases = events[i].index % 2, engine = events[i].index / 2 % MS_MAX_ENGINES,
              core = events[i].index / 2 / MS_MAX_ENGINES;
      guint32 depth = releases ? --held[core] : held[core]++;
      gint64 time = (gint64) ms_signed_key ((gint64) events[i].key);

      if (depth >= 2)
        continue;

      GArray *full = self->full[engine][depth];

      if (!releases && ++n_holding[engine][depth] == schedule->engines[engine].n_cores)
        *ms_array_push (full, MsInterval) = (MsInterval){ time, time };
      if (releases && n_holding[engine][depth]-- == schedule->engines[engine].n_cores)
        g_array_index (full, MsInterval, full->len - 1).end = time;
    }
}

gboolean
ms_causes_is_full (const MsCauses *self, guint engine, guint depth, gint64 from, gint64 until)
{
  const GArray *full = self->full[engine][depth - 1];
  guint low = MS_BISECT (at, 0, full->len, g_array_index (full, MsInterval, at).start <= from);

  return low > 0 && g_array_index (full, MsInterval, low - 1).end >= until;
}

static void
find_producers (MsCauses *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree gint64 *last_starts = g_new0 (gint64, schedule->n_tasks + 1);
  g_autofree gint64 *ends = MS_MEASURE (schedule, end), *finishes = MS_MEASURE (schedule, finish);

  for (guint32 task = 0; task < schedule->n_tasks; task++)
    MS_BUCKET_FOREACH (row, &self->rows_by_task, task)
      last_starts[task] = schedule->rows[row].start;
  self->edges = ms_find_kept_edges (schedule, last_starts, MS_DEFAULT_TOLERANCE);

  g_autofree guint32 *binding =
      ms_find_best_producers (schedule, (MsRanking){ ends, MS_TIES_TO_LEAST_ID, self->edges.kept });
  g_autofree guint32 *last_noticed =
      ms_find_best_producers (schedule, (MsRanking){ finishes, .kept = self->edges.kept });

  self->tasks = g_new0 (MsTaskCause, schedule->n_tasks + 1);
  for (guint32 i = 0; i < schedule->n_tasks; i++)
    {
      const MsScheduleTask *task = &schedule->tasks[i];
      gint64 latest = schedule->is_timed ? MIN (task->dispatch, task->start) : task->start;

      self->tasks[i] =
          (MsTaskCause){ MAX (MIN (task->submit, latest), self->start),
                         binding[i] != MS_NONE ? finishes[last_noticed[i]] : G_MININT64, binding[i] };
    }
}

static gint64
get_ready (const MsCauses *self, guint32 task)
{
  const MsTaskCause *own = &self->tasks[task];

  return own->producer != MS_NONE ? MAX (self->schedule->tasks[own->producer].end, own->submitted)
                                  : own->submitted;
}

static MsCause
judge (const MsCauses *self, const MsScheduleRow *row, const MsScheduleRow *before)
{
  const MsSchedule *schedule = self->schedule;
  const MsTaskCause *task = &self->tasks[row->task];

  if (before != NULL && before->end > get_ready (self, row->task))
    {
      if (schedule->is_timed && row->dispatch < before->finish)
        return MS_CAUSE_QUEUED;
      if (schedule->is_timed && ms_causes_is_full (self, row->engine, 1, before->end - 1, before->end))
        return MS_CAUSE_NO_IDLE_CORE;
      if (!schedule->is_timed
          && (double) (row->start - before->end) * 1e6 <= ADJACENT_MICROSECONDS * schedule->clock.rate)
        return MS_CAUSE_ADJACENT;
    }
  if (task->producer != MS_NONE && schedule->tasks[task->producer].end >= task->submitted)
    return MS_CAUSE_EDGE;
  return schedule->tasks[row->task].submit != MS_NO_SUBMIT ? MS_CAUSE_SUBMIT : MS_CAUSE_NONE;
}

static void
find_causes (MsCauses *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree guint32 *last_rows = ms_indexes_new (schedule->n_tasks);

  for (guint32 i = schedule->n_rows; i-- > 0;)
    if (schedule->rows[i].end == schedule->tasks[schedule->rows[i].task].end)
      last_rows[schedule->rows[i].task] = i;
  for (guint32 i = 0; i < schedule->n_rows; i++)
    {
      const MsScheduleRow *row = &schedule->rows[i];
      MsRowCause *own = &self->rows[i];

      own->cause =
          (guint8) judge (self, row, own->previous != MS_NONE ? &schedule->rows[own->previous] : NULL);
      own->blamed = ms_cause_is_core (own->cause) ? own->previous
                    : own->cause == MS_CAUSE_EDGE ? last_rows[self->tasks[row->task].producer]
                                                  : MS_NONE;
      own->delay =
          row->start
          - (own->blamed != MS_NONE ? schedule->rows[own->blamed].end : self->tasks[row->task].submitted);
    }
}

/* Lets go of the nodes without rows that waited only for @node, adding each as a step. */
static void
release (MsCauses *self, guint32 node, guint32 *waiting)
{
  const MsSchedule *schedule = self->schedule;

  for (guint next = self->steps->len;; node = g_array_index (self->steps, guint32, next++) - schedule->n_rows)
    {
      MS_BUCKET_FOREACH (edge, &schedule->waits.out, node)
        {
          guint32 to = schedule->waits.edges[edge].to;

          if (to >= schedule->n_tasks && --waiting[to] == 0)
            *ms_array_push (self->steps, guint32) = schedule->n_rows + to;
        }
      if (next == self->steps->len)
        return;
    }
}

static void
order_steps (MsCauses *self, const guint32 *order)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree guint32 *waiting = g_new0 (guint32, schedule->waits.n_nodes + 1);

  self->steps = g_array_sized_new (FALSE, FALSE, sizeof (guint32), schedule->n_rows);
  for (guint32 node = 0; node < schedule->waits.n_nodes; node++)
    waiting[node] =
        ms_buckets_size (node < schedule->n_tasks ? &self->rows_by_task : &schedule->waits.in, node);
  for (guint32 node = schedule->n_tasks; node < schedule->waits.n_nodes; node++)
    if (ms_buckets_size (&schedule->waits.in, node) == 0)
      release (self, node, waiting);
  for (guint32 i = 0; i < schedule->n_rows; i++)
    {
      g_array_append_val (self->steps, order[i]);
      if (--waiting[schedule->rows[order[i]].task] == 0)
        release (self, schedule->rows[order[i]].task, waiting);
    }
}

static gint64
get_lag (const MsCauses *self, guint32 row)
{
  const MsRowCause *own = &self->rows[row];

  return ms_cause_is_core (own->cause)
             ? own->delay
             : MIN (0, self->schedule->rows[row].start - self->schedule->rows[own->previous].end);
}

/* The greatest of @times over the neighbours of @node on one side, along the edges that count; at least
 * @least. */
static gint64
gather (const MsCauses *self,
        guint32 node,
        MsDirection side,
        const guint8 *dropped,
        const gint64 *times,
        gint64 least)
{
  const MsDigraph *waits = &self->schedule->waits;

  MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (waits, side), node)
    if ((waits->edges[edge].to >= self->schedule->n_tasks || self->edges.kept[edge])
        && (dropped == NULL || !dropped[edge]))
      least = MAX (least, times[ms_digraph_follow (waits, edge, side)]);
  return least;
}

static gint64 *
new_times (gsize count, gint64 value)
{
  gint64 *times = g_new (gint64, count + 1);

  for (gsize i = 0; i <= count; i++)
    times[i] = value;
  return times;
}

static gint64
get_duration (const MsCauses *self, const MsChanges *changes, guint32 row)
{
  return changes->durations != NULL ? changes->durations[row]
                                    : self->schedule->rows[row].end - self->schedule->rows[row].start;
}

/* Returns the start of each row. If @is_ideal, only producers hold a row back, and time begins at 0. */
static gint64 *
replay (const MsCauses *self, const MsChanges *changes, gboolean is_ideal)
{
  const MsSchedule *schedule = self->schedule;
  gint64 *starts = g_new0 (gint64, schedule->n_rows + 1),
         longest_delay = changes->without_delays ? 0 : G_MAXINT64;
  g_autofree gint64 *ends = new_times (schedule->waits.n_nodes, G_MININT64),
                    *ready = new_times (schedule->n_tasks, G_MININT64);

  for (guint i = 0; i < self->steps->len; i++)
    {
      guint32 step = g_array_index (self->steps, guint32, i);

      if (step >= schedule->n_rows)
        {
          ends[step - schedule->n_rows] =
              gather (self, step - schedule->n_rows, MS_UPSTREAM, changes->dropped, ends, G_MININT64);
          continue;
        }

      guint32 task = schedule->rows[step].task, previous = self->rows[step].previous;

      if (ready[task] == G_MININT64)
        ready[task] = gather (self, task, MS_UPSTREAM, changes->dropped, ends,
                              is_ideal ? 0 : self->tasks[task].submitted);
      starts[step] = ready[task] + (is_ideal ? 0 : MIN (self->rows[step].delay, longest_delay));
      if (previous != MS_NONE && !is_ideal)
        starts[step] = MAX (starts[step], starts[previous] + get_duration (self, changes, previous)
                                              + MIN (get_lag (self, step), longest_delay));
      ends[task] = MAX (ends[task], starts[step] + get_duration (self, changes, step));
    }
  return starts;
}

gint64 *
ms_causes_replay (const MsCauses *self, MsChanges changes)
{
  return replay (self, &changes, FALSE);
}

gint64
ms_causes_find_graph_floor (const MsCauses *self, MsChanges changes)
{
  g_autofree gint64 *starts = replay (self, &changes, TRUE);
  gint64 longest = 0;

  for (guint32 row = 0; row < self->schedule->n_rows; row++)
    longest = MAX (longest, starts[row] + get_duration (self, &changes, row));
  return longest;
}

/* The replay run backwards, over how long before the run's end each thing must be over. */
static void
find_slack (MsCauses *self)
{
  const MsSchedule *schedule = self->schedule;
  gint64 end = self->start + self->makespan;
  g_autofree gint64 *needed = new_times (schedule->waits.n_nodes, 0),
                    *due = new_times (schedule->n_tasks, -1), *row_due = new_times (schedule->n_rows, 0);

  for (guint i = self->steps->len; i-- > 0;)
    {
      guint32 step = g_array_index (self->steps, guint32, i);

      if (step >= schedule->n_rows)
        {
          needed[step - schedule->n_rows] =
              gather (self, step - schedule->n_rows, MS_DOWNSTREAM, NULL, needed, 0);
          continue;
        }

      const MsScheduleRow *row = &schedule->rows[step];
      MsRowCause *own = &self->rows[step];

      if (due[row->task] < 0)
        due[row->task] = gather (self, row->task, MS_DOWNSTREAM, NULL, needed, 0);
      own->slack = end - MAX (due[row->task], row_due[step]) - row->end;
      needed[row->task] = MAX (needed[row->task], end - (row->start + own->slack - own->delay));
      if (own->previous != MS_NONE)
        row_due[own->previous] = end - (row->start + own->slack - get_lag (self, step));
    }
}

/* @noticed is G_MININT64 if nothing was to be. A task with neither producers nor a record of its submission
 * is blind: nothing shows when it could have gone. */
static MsTimes
split (const MsCauses *self,
       guint32 task,
       gboolean may_be_blind,
       gint64 from,
       gint64 noticed,
       gint64 dispatch,
       gint64 start)
{
  gboolean timed = self->schedule->is_timed, blind = may_be_blind && self->tasks[task].producer == MS_NONE
                                                     && self->schedule->tasks[task].submit == MS_NO_SUBMIT;
  gint64 submit = !blind ? self->tasks[task].submitted : timed ? dispatch : start;
  gint64 seen = timed ? CLAMP (noticed, from, start) : from, submitted = CLAMP (submit, seen, start),
         posted = CLAMP (dispatch, submitted, start);

  if (!timed)
    return (MsTimes){ { [MS_TIME_LAUNCH] = submitted - from, [MS_TIME_UNSPLIT] = start - submitted } };
  return (MsTimes){ { [MS_TIME_DETECTION] = seen - from,
                      [MS_TIME_LAUNCH] = submitted - seen,
                      [MS_TIME_UNDISPATCHED] = posted - submitted,
                      [MS_TIME_PICKUP] = start - posted } };
}

MsTimes
ms_causes_split_wait (const MsCauses *self, guint32 index, gint64 *from)
{
  const MsScheduleTask *task = &self->schedule->tasks[index];
  const MsTaskCause *own = &self->tasks[index];

  *from =
      own->producer != MS_NONE ? MIN (self->schedule->tasks[own->producer].end, task->start) : self->start;
  return split (self, index, TRUE, *from, own->noticed, task->dispatch, task->start);
}

static void
tile_link (MsCauses *self, MsChainLink *link, const MsChainLink *next, gint64 frontier)
{
  const MsScheduleRow *row = &self->schedule->rows[link->row];
  const MsRowCause *own = &self->rows[link->row];
  gint64 noticed = own->cause >= MS_CAUSE_SUBMIT ? G_MININT64 : self->tasks[row->task].noticed,
         run = MAX (0, row->end - MAX (row->start, frontier));

  if (own->cause == MS_CAUSE_NO_IDLE_CORE)
    noticed = MAX (noticed, self->schedule->rows[own->previous].finish);
  link->from = MIN (frontier, row->start);
  link->times =
      split (self, row->task, own->cause >= MS_CAUSE_SUBMIT, link->from, noticed, row->dispatch, row->start);
  if (next != NULL && ms_cause_is_core (self->rows[next->row].cause))
    link->times.ticks[MS_TIME_CORE] =
        CLAMP (row->end - get_ready (self, self->schedule->rows[next->row].task), 0, run);
  link->times.ticks[MS_TIME_COMPUTE] = run - link->times.ticks[MS_TIME_CORE];
}

static void
find_chain (MsCauses *self, guint32 last)
{
  gint64 frontier = self->start, total = 0;
  guint count = 0;

  for (guint32 row = last; row != MS_NONE; row = self->rows[row].blamed)
    count++;
  self->chain = g_array_set_size (ms_array_new (MsChainLink), count);

  MsChainLink *links = (MsChainLink *) self->chain->data;

  for (guint32 row = last, i = count; row != MS_NONE; row = self->rows[row].blamed)
    {
      links[--i].row = row;
      self->rows[row].on_chain = TRUE;
    }
  for (guint i = 0; i < count; i++)
    {
      tile_link (self, &links[i], i + 1 < count ? &links[i + 1] : NULL, frontier);
      frontier = MAX (frontier, self->schedule->rows[links[i].row].end);
      total += ms_times_get_wait (&links[i].times) + links[i].times.ticks[MS_TIME_COMPUTE]
               + links[i].times.ticks[MS_TIME_CORE];
    }
  g_assert (total == self->makespan);
}

MsCauses *
ms_causes_new (const MsSchedule *schedule)
{
  g_return_val_if_fail (schedule->n_rows > 0 && schedule->waits.order != NULL, NULL);

  MsCauses *self = g_new0 (MsCauses, 1);
  g_autofree guint32 *order = sort_rows (schedule);
  guint32 last = 0;

  for (guint32 i = 0; i < schedule->n_rows; i++)
    last = schedule->rows[i].end > schedule->rows[last].end ? i : last;
  self->schedule = schedule;
  self->start = schedule->rows[order[0]].start;
  self->makespan = schedule->rows[last].end - self->start;
  link_rows (self, order);
  find_full_intervals (self);
  find_producers (self);
  find_causes (self);
  order_steps (self, order);
  self->graph_floor = ms_causes_find_graph_floor (self, (MsChanges){ 0 });
  find_slack (self);
  find_chain (self, last);
  return self;
}

void
ms_causes_free (MsCauses *self)
{
  ms_kept_edges_clear (&self->edges);
  g_free (self->rows);
  g_free (self->tasks);
  ms_buckets_clear (&self->rows_by_task);
  ms_buckets_clear (&self->rows_by_core);
  g_array_unref (self->chain);
  g_array_unref (self->steps);
  for (guint i = 0; i < 2 * MS_MAX_ENGINES; i++)
    g_array_unref (self->full[i / 2][i % 2]);
  g_free (self);
}

static gpointer
build (MsRun *run, guint index, MsJob *job, GError **error)
{
  const MsSchedule *schedule =
      ms_run_check_schedules (run, error) ? ms_run_get_acyclic_schedule (run, index, error) : NULL;

  return schedule != NULL ? ms_causes_new (schedule) : NULL;
}

const MsCauses *
ms_run_get_causes (MsRun *run, guint index, GError **error)
{
  static const MsDerivation derivation = { build, (GDestroyNotify) ms_causes_free };

  return ms_run_derive (run, &derivation, index, NULL, error);
}
