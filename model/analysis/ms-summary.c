#include "model/analysis/ms-overhead.h"
#include "model/analysis/ms-summary-private.h"
#include "model/analysis/ms-what-if.h"
#include "model/formats/simpler/ms-simpler.h"

#define MAX_GRID_FAMILIES 14
#define MAX_GRID_CORES 256

typedef enum
{
  BY_LAUNCH,
  BY_CORES,
  BY_COMPUTE,
  BY_GRAPH,
  BY_UNKNOWN
} Bound;

static const struct
{
  const char *verdict, *sentence, *remedy;
} bounds[] = {
  { "launch", N_ ("Submitting and handing over tasks take the time"),
    N_ ("Merge kernels, or use SPMD or early dispatch.") },
  { "cores", N_ ("More work is ready than there are cores"),
    N_ ("Cut the work, or move some of it to the other engine.") },
  { "compute", N_ ("Wide kernels fill an engine"), N_ ("Only faster kernels will help.") },
  { "graph", N_ ("Kernels wait for one another while cores idle"),
    N_ ("Cut edges, or split the kernels on the chain.") },
  { NULL, N_ ("What bounds this run cannot be told"), N_ ("That needs a task graph that fits the capture.") },
};

static MsValue
to_us (const MsSurvey *self, double ticks)
{
  return ms_schedule_to_us (self->schedule, ticks);
}

static double
get_share (const MsSurvey *self, double ticks)
{
  return ms_percent (ticks, (double) self->makespan);
}

static __int128
get_busy (const MsSurvey *self, guint engine)
{
  __int128 busy = 0;

  for (const MsScheduleRow *row = self->schedule->rows; row < self->schedule->rows + self->schedule->n_rows;
       row++)
    busy += row->engine == engine ? row->end - row->start : 0;
  return busy;
}

/* The thresholds are our choice, so the three shares are always shown beside the verdict. */
static Bound
judge (const MsSurvey *self)
{
  MsTimes times = ms_survey_sum_chain (self);
  __int128 waits = ms_times_get_wait (&times), queued = times.ticks[MS_TIME_CORE];

  if (self->causes == NULL)
    return BY_UNKNOWN;
  if (3 * waits >= self->makespan && waits >= queued)
    return BY_LAUNCH;
  if (4 * queued >= self->makespan)
    return BY_CORES;
  for (guint engine = 0; engine < self->schedule->n_engines; engine++)
    if (self->schedule->engines[engine].n_cores > 0
        && 10 * get_busy (self, engine)
               >= (__int128) 7 * self->makespan * self->schedule->engines[engine].n_cores)
      return BY_COMPUTE;
  return BY_GRAPH;
}

const char *
ms_survey_get_verdict (const MsSurvey *self)
{
  return bounds[judge (self)].verdict;
}

const char *
ms_survey_get_sentence (const MsSurvey *self)
{
  return _ (bounds[judge (self)].sentence);
}

/* Each kind leads to the row of the chain that has most of it. */
static void
add_tiling (const MsSurvey *self, MsReport *report)
{
  static const MsColumn columns[] = { { "kind" }, { "time_us" }, { "share_pct" } };
  MsTable *table = ms_table_new ("tiling", NULL, columns, G_N_ELEMENTS (columns));
  MsTimes times = ms_survey_sum_chain (self);

  ms_report_add_heading (report, _ ("Where the time went, along the chain of causes"));
  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS && self->causes != NULL; kind++)
    {
      const MsChainLink *links = (const MsChainLink *) self->causes->chain->data, *most = links;
      const MsTimeKindInfo *info = ms_time_kind_get (kind);

      if (ms_time_kind_applies (kind, self->schedule->is_timed))
        ms_table_add_row (table, MS_NO_REF,
                          (MsValue[]){ ms_text (info->name), to_us (self, (double) times.ticks[kind]),
                                       ms_real (get_share (self, (double) times.ticks[kind])) });
      for (const MsChainLink *link = links; link < links + self->causes->chain->len; link++)
        most = link->times.ticks[kind] > most->times.ticks[kind] ? link : most;
      if (times.ticks[kind] > 0)
        ms_report_add_part (report, NULL, _ (info->title), MS_UNIT_US,
                            to_us (self, (double) times.ticks[kind]), info->color)
            ->ref = ms_ref (MS_REF_SLICE, self->schedule->rows[most->row].item);
    }
  ms_report_add (report, "makespan_us", _ ("Makespan"), MS_UNIT_US, to_us (self, (double) self->makespan));
  ms_report_add_table (report, table);
}

static void
add_engines_and_floors (const MsSurvey *self, MsReport *report)
{
  static const MsColumn columns[] = { { "engine" }, { "cores" }, { "busy_pct" } };
  MsTable *table = ms_table_new ("engines", NULL, columns, G_N_ELEMENTS (columns));
  double work_floor = ms_schedule_find_work_floor (self->schedule, NULL),
         graph_floor = self->causes != NULL ? (double) self->causes->graph_floor : 0;
  MsTimes times = ms_survey_sum_chain (self);

  ms_report_add_heading (report, _ ("How busy the cores were"));
  for (guint i = 0; i < self->schedule->n_engines; i++)
    {
      const MsScheduleEngine *engine = &self->schedule->engines[i];
      double each = (double) get_busy (self, i) / MAX (engine->n_cores, 1);
      g_autofree char *name = g_ascii_strdown (engine->name, -1),
                      *title = g_strdup_printf ("%u %s", engine->n_cores, engine->name);

      if (!engine->has_rows)
        continue;

      ms_table_add_row (
          table, MS_NO_REF,
          (MsValue[]){ ms_text (name), ms_int (engine->n_cores), ms_real (get_share (self, each)) });
      ms_report_add_gauge (report, NULL, title, MS_UNIT_PERCENT, ms_real (get_share (self, each)),
                           get_share (self, each), MS_COLOR_COMPUTE);
    }
  ms_report_add_heading (report, _ ("No schedule could be shorter than"));
  ms_report_add_gauge (report, "graph_floor_us",
                       self->causes != NULL ? _ ("The longest path in the graph") : NULL, MS_UNIT_US,
                       ms_value_if (self->causes != NULL, to_us (self, graph_floor)),
                       get_share (self, graph_floor), MS_COLOR_COMPUTE);
  ms_report_add_gauge (report, "work_floor_us", _ ("The busier engine’s work, shared evenly"), MS_UNIT_US,
                       to_us (self, work_floor), get_share (self, work_floor), MS_COLOR_COMPUTE);
  ms_report_add_table (report, table);
  if (self->causes == NULL)
    return;

  const double shares[] = { get_share (self, (double) ms_times_get_wait (&times)),
                            get_share (self, (double) times.ticks[MS_TIME_CORE]),
                            get_share (self, work_floor) };

  ms_report_add_heading (report, _ ("What the verdict rests on"));
  ms_report_add_gauge (report, NULL, _ ("Waits: they decide from a third"), MS_UNIT_PERCENT,
                       ms_real (shares[0]), shares[0], MS_COLOR_DATA_WAIT);
  ms_report_add_gauge (report, NULL, _ ("Queueing: from a quarter"), MS_UNIT_PERCENT, ms_real (shares[1]),
                       shares[1], ms_time_kind_get (MS_TIME_CORE)->color);
  ms_report_add_gauge (report, NULL, _ ("The busier engine: from seven tenths"), MS_UNIT_PERCENT,
                       ms_real (shares[2]), shares[2], MS_COLOR_COMPUTE);
}

static gint64
get_total (const MsFamily *family)
{
  return family->times.ticks[MS_TIME_COMPUTE] + family->times.ticks[MS_TIME_CORE]
         + ms_times_get_wait (&family->times);
}

static int
compare_families (gconstpointer left, gconstpointer right)
{
  const MsFamily *a = *(const MsFamily *const *) left, *b = *(const MsFamily *const *) right;

  return get_total (a) != get_total (b) ? MS_COMPARE (get_total (b), get_total (a))
                                        : strcmp (a->name, b->name);
}

static MsTable *
list_families (const MsSurvey *self)
{
  static const MsColumn columns[] = {
    { "family", N_ ("Family"), MS_UNIT_NAME },         { "total_us", N_ ("Total"), MS_UNIT_US },
    { NULL, N_ ("Share of makespan"), MS_UNIT_SHARE }, { "compute_us", N_ ("Compute"), MS_UNIT_US },
    { "core_us", N_ ("Others queued"), MS_UNIT_US },   { "wait_us", N_ ("Waits"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("families", _ ("Families on the chain"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GPtrArray) families = g_ptr_array_new ();

  for (guint i = 0; i < self->families->len; i++)
    if (g_array_index (self->families, MsFamily, i).is_on_chain)
      g_ptr_array_add (families, &g_array_index (self->families, MsFamily, i));
  g_ptr_array_sort (families, compare_families);
  for (guint i = 0; i < families->len; i++)
    {
      const MsFamily *family = families->pdata[i];

      ms_table_add_row (table, ms_ref (MS_REF_FAMILY, family->member),
                        (MsValue[]){ ms_text (family->name), to_us (self, (double) get_total (family)),
                                     ms_real (get_share (self, (double) get_total (family))),
                                     to_us (self, (double) family->times.ticks[MS_TIME_COMPUTE]),
                                     to_us (self, (double) family->times.ticks[MS_TIME_CORE]),
                                     to_us (self, (double) ms_times_get_wait (&family->times)) });
    }
  return table;
}

static MsTable *
list_chain (const MsSurvey *self)
{
  static const MsColumn columns[] = {
    { "task", N_ ("Task"), MS_UNIT_TEXT },   { "name", N_ ("Name"), MS_UNIT_NAME },
    { "core", N_ ("Core"), MS_UNIT_NUMBER }, { "cause", N_ ("Cause"), MS_UNIT_TEXT },
    { "wait_us", N_ ("Wait"), MS_UNIT_US },  { "run_us", N_ ("Running"), MS_UNIT_US },
  };
  MsTable *table = ms_table_new ("chain", _ ("The chain"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint i = 0; self->causes != NULL && i < self->causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (self->causes->chain, MsChainLink, i);
      const MsScheduleRow *row = &self->schedule->rows[link->row];

      ms_run_append_label (self->run, self->schedule->tasks[row->task].ref, g_string_truncate (label, 0));
      ms_table_add_row (
          table, ms_ref (MS_REF_SLICE, row->item),
          (MsValue[]){ ms_text (label->str),
                       ms_text (ms_string_pool_get (self->run->names, self->schedule->tasks[row->task].name)),
                       ms_int (self->schedule->core_ids[row->core]),
                       ms_text (ms_cause_get_name (self->causes->rows[link->row].cause)),
                       to_us (self, (double) ms_times_get_wait (&link->times)),
                       to_us (self, (double) (link->times.ticks[MS_TIME_COMPUTE]
                                              + link->times.ticks[MS_TIME_CORE])) });
    }
  return table;
}

MsReport *
ms_summary_report (MsRun *run, gint64 epoch, GError **error)
{
  g_auto (MsSurvey) self = { 0 };

  if (!ms_survey_init (&self, run, epoch, error))
    return NULL;

  MsReport *report = ms_report_new_for_schedule (run, self.schedule, FALSE);
  Bound bound = judge (&self);

  report->n_identifying = 0;
  report->main_table = "families";
  ms_report_add_count (report, "level", NULL, ms_simpler_get (run)->capture->level);
  ms_summary_add_trust (&self, report);
  ms_report_add_heading (report, _ (bounds[bound].sentence));
  ms_report_add_paragraph (report, _ (bounds[bound].remedy));
  ms_report_add (report, "verdict", NULL, MS_UNIT_TEXT, ms_text (bounds[bound].verdict));
  add_tiling (&self, report);
  ms_summary_add_findings (&self, report);
  add_engines_and_floors (&self, report);
  ms_report_add_table (report, list_families (&self));
  ms_report_add_table (report, list_chain (&self));
  return report;
}

/* One row for each of the families with most core time: its mean duration on each core, leading to its
 * longest bar. */
static MsGrid *
map_families (const MsSurvey *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autofree MsKeyed *families = g_new0 (MsKeyed, self->families->len + 1);
  g_autofree guint32 *cores = ms_schedule_sort_cores (schedule),
                     *column_of = g_new0 (guint32, schedule->n_cores + 1);
  MsGrid *grid = ms_grid_new (MIN (self->families->len, MAX_GRID_FAMILIES), schedule->n_cores, MS_UNIT_US);

  for (guint32 i = 0; i < self->families->len; i++)
    {
      families[i] = (MsKeyed){ G_MAXUINT64, i };
      MS_BUCKET_FOREACH (row, &self->rows_by_family, i)
        families[i].key -=
            MIN ((guint64) (schedule->rows[row].end - schedule->rows[row].start), families[i].key);
    }
  ms_sort_keyed (families, self->families->len);
  for (guint32 i = 0; i < schedule->n_cores; i++)
    column_of[cores[i]] = i;
  for (const MsScheduleRow *row = schedule->rows; row < schedule->rows + schedule->n_rows; row++)
    if (grid->column_titles[column_of[row->core]] == NULL)
      grid->column_titles[column_of[row->core]] = ms_schedule_name_core (schedule, row);
  for (guint32 i = 0; i < grid->n_rows; i++)
    {
      grid->row_titles[i] = g_strdup (g_array_index (self->families, MsFamily, families[i].index).name);
      MS_BUCKET_FOREACH (row, &self->rows_by_family, families[i].index)
        ms_grid_add (grid, i, column_of[schedule->rows[row].core],
                     to_us (self, (double) (schedule->rows[row].end - schedule->rows[row].start)).real,
                     ms_ref (MS_REF_SLICE, schedule->rows[row].item));
    }
  return grid;
}

MsReport *
ms_overview_report (MsRun *run, gint64 epoch, MsJob *job, GError **error)
{
  g_auto (MsSurvey) self = { 0 };

  if (!ms_survey_init (&self, run, epoch, error))
    return NULL;

  Bound bound = judge (&self);
  g_autoptr (MsReport) trust = ms_report_new (NULL);
  MsReport *report = ms_report_new (_ (bounds[bound].sentence));

  ms_report_set_subtitle (report, "%s", _ (bounds[bound].remedy));
  ms_summary_add_trust (&self, trust);

  /* Doubts come before everything, and mere notes after the answer. */
  if (!ms_report_find (trust, "trusted")->value.integer)
    ms_report_move_items (report, report->items->len, trust);
  add_tiling (&self, report);
  ms_summary_add_findings (&self, report);
  ms_survey_add_gains (&self, report, job);
  ms_report_move_items (report, report->items->len, trust);
  add_engines_and_floors (&self, report);
  ms_overhead_add_verdict (run, self.index, report);
  if (self.schedule->n_cores <= MAX_GRID_CORES)
    {
      ms_report_add_heading (report, _ ("Kernel by core: darker is slower for that kernel"));
      ms_report_add_grid (report, map_families (&self));
    }
  return report;
}

void
ms_summary_add_brief (MsRun *run, MsReport *report)
{
  g_auto (MsSurvey) self = { 0 };

  if (!ms_survey_init (&self, run, -1, NULL) || self.causes == NULL)
    return;
  ms_report_add_paragraph (report, _ (bounds[judge (&self)].sentence));
  add_tiling (&self, report);
}
