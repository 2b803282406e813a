/* What is most worth changing in a run. The thresholds are shares of its makespan. */

#include "model/analysis/ms-summary-private.h"
#include "model/core/ms-id-map.h"

#define N_WAITS 5
#define SMALL_KERNEL_MICROSECONDS 10
#define LEAST_UNEVEN_CORES 4

typedef struct
{
  char *kind, *subject, *tasks, *title;
  const char *remedy;
  gint64 size;
  MsColor color;
  MsRef ref;
} Finding;

static void
clear_finding (gpointer data)
{
  Finding *finding = data;

  g_free (finding->kind);
  g_free (finding->subject);
  g_free (finding->tasks);
  g_free (finding->title);
}

static gboolean
reaches (const MsSurvey *self, gint64 ticks, int percent)
{
  return ticks > 0 && (__int128) 100 * ticks >= (__int128) percent * self->makespan;
}

static void
add_id (const MsSurvey *self, GArray *ids, guint32 task)
{
  *ms_array_push (ids, MsKeyed) = (MsKeyed){ self->schedule->tasks[task].id, task };
}

static void
add_wait (const MsSurvey *self, guint32 task, const MsTimes *times, MsRef bar, GArray *findings)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GArray) ids = ms_array_new (MsKeyed);
  GString *label = g_string_new (NULL);
  MsTimeKind largest = MS_TIME_LAUNCH;

  for (MsTimeKind kind = MS_TIME_LAUNCH; kind < MS_N_TIME_KINDS; kind++)
    largest = times->ticks[kind] > times->ticks[largest] ? kind : largest;
  add_id (self, ids, task);
  ms_schedule_append_task (self->run, self->schedule, task, name);
  ms_run_append_label (self->run, self->schedule->tasks[task].ref, label);

  const MsTimeKindInfo *info = ms_time_kind_get (largest);

  *ms_array_push (findings, Finding) = (Finding){
    g_strconcat ("wait-", info->name, NULL),
    g_string_free (label, FALSE),
    ms_summary_list_labels (self, ids),
    /* Translators: a task, and the kind of wait that was most of its delay. */
    g_strdup_printf (_ ("%s started late: %s"), name->str, _ (info->title)),
    _ (info->remedy),
    ms_times_get_wait (times),
    info->color,
    bar,
  };
}

typedef struct
{
  MsTimes times;
  guint32 task;
  const MsChainLink *worst;
} Waiter;

static int
compare_waiters (gconstpointer left, gconstpointer right, gpointer data)
{
  const Waiter *a = left, *b = right;
  const MsSchedule *schedule = data;
  gint64 first = ms_times_get_wait (&a->times), second = ms_times_get_wait (&b->times);

  return first != second ? MS_COMPARE (second, first)
                         : MS_COMPARE (schedule->tasks[a->task].id, schedule->tasks[b->task].id);
}

static void
find_waits (const MsSurvey *self, GArray *findings)
{
  g_autoptr (GArray) waiters = ms_array_new (Waiter);
  g_auto (MsIdMap) numbers = { 0 };

  for (guint i = 0; i < self->causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (self->causes->chain, MsChainLink, i);
      guint32 task = self->schedule->rows[link->row].task, number = ms_id_map_number (&numbers, task);

      if (number == waiters->len)
        *ms_array_push (waiters, Waiter) = (Waiter){ .task = task, .worst = link };

      Waiter *waiter = &g_array_index (waiters, Waiter, number);

      ms_times_add (&waiter->times, &link->times);
      waiter->worst =
          ms_times_get_wait (&link->times) > ms_times_get_wait (&waiter->worst->times) ? link : waiter->worst;
    }
  g_array_sort_with_data (waiters, compare_waiters, (gpointer) self->schedule);
  for (guint i = 0; i < MIN (waiters->len, N_WAITS); i++)
    {
      const Waiter *waiter = &g_array_index (waiters, Waiter, i);

      if (reaches (self, ms_times_get_wait (&waiter->times), 1))
        add_wait (self, waiter->task, &waiter->times,
                  ms_ref (MS_REF_SLICE, self->schedule->rows[waiter->worst->row].item), findings);
    }
}

static gint64
get_median_duration (const MsSurvey *self, guint32 family)
{
  guint32 count = 0;
  g_autofree MsKeyed *durations = g_new0 (MsKeyed, ms_buckets_size (&self->rows_by_family, family) + 1);

  MS_BUCKET_FOREACH (row, &self->rows_by_family, family)
    durations[count++].key = (guint64) (self->schedule->rows[row].end - self->schedule->rows[row].start);
  ms_sort_keyed (durations, count);
  return (gint64) durations[ms_percentile_index (count, 50)].key;
}

static void
find_on_chain (const MsSurvey *self, guint32 index, GArray *findings)
{
  const MsFamily *family = &g_array_index (self->families, MsFamily, index);
  gint64 waits = ms_times_get_wait (&family->times) - family->times.ticks[MS_TIME_LAUNCH],
         queued = family->times.ticks[MS_TIME_CORE];
  gboolean is_small = reaches (self, waits, 1)
                      && 2 * (__int128) waits >= family->times.ticks[MS_TIME_COMPUTE] + queued
                      && (double) get_median_duration (self, index) * 1e6
                             < SMALL_KERNEL_MICROSECONDS * self->schedule->clock.rate;
  g_autoptr (GArray) ids = ms_array_new (MsKeyed);
  MsRef ref = ms_ref (MS_REF_FAMILY, family->member);

  MS_BUCKET_FOREACH (row, &self->rows_by_family, index)
    if (self->causes != NULL && self->causes->rows[row].on_chain)
      add_id (self, ids, self->schedule->rows[row].task);
  if (reaches (self, queued, 5))
    *ms_array_push (findings, Finding) =
        (Finding){ g_strdup ("core-queue"),
                   g_strdup (family->name),
                   ms_summary_list_labels (self, ids),
                   g_strdup_printf (_ ("Ready work queued behind %s"), family->name),
                   _ (ms_time_kind_get (MS_TIME_CORE)->remedy),
                   queued,
                   ms_time_kind_get (MS_TIME_CORE)->color,
                   ref };
  if (is_small)
    *ms_array_push (findings, Finding) =
        (Finding){ g_strdup ("small-kernel"),
                   g_strdup (family->name),
                   ms_summary_list_labels (self, ids),
                   g_strdup_printf (_ ("%s is too short for what it costs to launch"), family->name),
                   _ ("Merge it with a neighbour, or give each task more work: aim at 50 µs."),
                   waits,
                   MS_COLOR_DATA_WAIT,
                   ref };
}

typedef struct
{
  __int128 total;
  gint64 count, id;
  guint32 longest; /* row */
} CoreTotal;

static int
compare_cores (gconstpointer left, gconstpointer right)
{
  const CoreTotal *a = left, *b = right;

  return a->total / a->count != b->total / b->count ? MS_COMPARE (a->total / a->count, b->total / b->count)
                                                    : MS_COMPARE (b->id, a->id);
}

static void
find_uneven (const MsSurvey *self, guint32 index, guint engine, GArray *findings)
{
  const MsScheduleRow *rows = self->schedule->rows;
  g_autoptr (GArray) cores = ms_array_new (CoreTotal);
  g_autoptr (GArray) ids = ms_array_new (MsKeyed);
  g_auto (MsIdMap) numbers = { 0 };

  MS_BUCKET_FOREACH (row, &self->rows_by_family, index)
    {
      if (rows[row].engine != engine)
        continue;

      guint32 number = ms_id_map_number (&numbers, rows[row].core);

      if (number == cores->len)
        *ms_array_push (cores, CoreTotal) =
            (CoreTotal){ .id = self->schedule->core_ids[rows[row].core], .longest = row };

      CoreTotal *core = &g_array_index (cores, CoreTotal, number);

      core->total += rows[row].end - rows[row].start;
      core->count++;
      core->longest = rows[row].end - rows[row].start > rows[core->longest].end - rows[core->longest].start
                          ? row
                          : core->longest;
    }
  if (cores->len < LEAST_UNEVEN_CORES)
    return;
  g_array_sort (cores, compare_cores);

  const CoreTotal *slowest = &g_array_index (cores, CoreTotal, cores->len - 1),
                  *quartile = &g_array_index (cores, CoreTotal, cores->len / 4);
  gint64 most = (gint64) (slowest->total / slowest->count),
         usual = (gint64) (quartile->total / quartile->count);
  const char *name = g_array_index (self->families, MsFamily, index).name,
             *engine_name = self->schedule->engines[engine].name;
  g_autofree char *lower = g_ascii_strdown (engine_name, -1);

  if (2 * (__int128) most < 3 * (__int128) usual || !reaches (self, most - usual, 1))
    return;
  MS_BUCKET_FOREACH (row, &self->rows_by_family, index)
    if (rows[row].core == rows[slowest->longest].core)
      add_id (self, ids, rows[row].task);
  *ms_array_push (findings, Finding) =
      (Finding){ g_strconcat ("uneven-", lower, NULL), g_strdup (name), ms_summary_list_labels (self, ids),
                 /* Translators: a kernel, and a core such as AIC_3. */
                 g_strdup_printf (_ ("%s is much slower on %s_%lld"), name, engine_name,
                                  (long long) slowest->id),
                 _ ("Share its work more evenly between blocks."), most - usual, MS_COLOR_COMPUTE,
                 ms_ref (MS_REF_SLICE, rows[slowest->longest].item) };
}

static int
compare_findings (gconstpointer left, gconstpointer right)
{
  const Finding *a = left, *b = right;

  if (a->size != b->size)
    return MS_COMPARE (b->size, a->size);
  return strcmp (a->kind, b->kind) != 0 ? strcmp (a->kind, b->kind) : strcmp (a->subject, b->subject);
}

void
ms_summary_add_findings (const MsSurvey *self, MsReport *report)
{
  static const MsColumn columns[] = { { "kind" }, { "subject" }, { "size_us" }, { "size_pct" }, { "tasks" } };
  MsTable *table = ms_table_new ("findings", NULL, columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) findings = ms_array_new (Finding);

  g_array_set_clear_func (findings, clear_finding);
  if (self->causes != NULL)
    find_waits (self, findings);
  for (guint32 family = 0; family < self->families->len; family++)
    {
      if (g_array_index (self->families, MsFamily, family).is_on_chain)
        find_on_chain (self, family, findings);
      for (guint engine = 0; engine < self->schedule->n_engines; engine++)
        find_uneven (self, family, engine, findings);
    }
  g_array_sort (findings, compare_findings);

  ms_report_add_heading (report, _ ("Findings, largest first"));
  if (findings->len == 0)
    ms_report_add_paragraph (
        report, _ ("Nothing stands out: no single wait, queue or slow core takes a hundredth of the run."));
  for (guint i = 0; i < findings->len; i++)
    {
      const Finding *finding = &g_array_index (findings, Finding, i);
      MsValue size = ms_schedule_to_us (self->schedule, (double) finding->size);

      ms_table_add_row (table, finding->ref,
                        (MsValue[]){ ms_text (finding->kind), ms_text (finding->subject), size,
                                     ms_real (ms_percent ((double) finding->size, (double) self->makespan)),
                                     ms_list (finding->tasks) });
      ms_report_add_finding (report, finding->title, finding->remedy, MS_UNIT_US, size, finding->color,
                             finding->ref);
    }
  ms_report_add_table (report, table);
}
