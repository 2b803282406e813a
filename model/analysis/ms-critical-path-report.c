#include "model/analysis/ms-critical-path-report.h"

typedef struct
{
  MsRun *run;
  const MsSchedule *schedule;
  const MsCriticalPaths *paths;
} Subject;

static MsValue
microseconds (const Subject *self, gint64 ticks)
{
  return ms_schedule_to_us (self->schedule, (double) ticks);
}

static MsValue
share (const Subject *self, gint64 ticks)
{
  return ms_real (ms_percent ((double) ticks, (double) self->paths->makespan));
}

typedef struct
{
  gint64 compute, stall, tasks;
  guint32 member; /* a name in the family */
} Family;

static int
compare_families (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const Family *) b)->compute, ((const Family *) a)->compute);
}

static MsTable *
list_families (const Subject *self, gint64 limit)
{
  static const MsColumn columns[] = {
    { "family", N_ ("Family"), MS_UNIT_NAME },
    { "compute_us", N_ ("Compute"), MS_UNIT_US },
    { "compute_pct", N_ ("Share of makespan"), MS_UNIT_SHARE },
    { "stall_us", N_ ("Stall"), MS_UNIT_US },
    { "tasks", N_ ("Tasks"), MS_UNIT_NUMBER },
  };
  MsTable *table =
      ms_table_new ("families", _ ("Families on the observed path"), columns, G_N_ELEMENTS (columns));
  const GArray *steps = self->paths->steps[MS_PATH_OBSERVED];
  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  g_autoptr (GArray) families = ms_array_new (Family);
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint i = 0; i < steps->len; i++)
    {
      const MsPathStep *step = &g_array_index (steps, MsPathStep, i);
      guint32 member = self->schedule->tasks[step->task].name;
      const char *name = ms_string_pool_get (self->run->names, member);
      guint32 index = ms_string_pool_intern_bytes (names, name, ms_name_get_family_length (name));

      if (index == families->len)
        *ms_array_push (families, Family) = (Family){ .member = member };

      Family *family = &g_array_index (families, Family, index);

      family->compute += step->compute;
      family->stall += step->stall;
      family->tasks++;
    }
  g_array_sort (families, compare_families);
  for (guint i = 0; i < families->len && (limit == 0 || i < limit); i++)
    {
      const Family *family = &g_array_index (families, Family, i);
      MsRef ref = ms_ref (MS_REF_FAMILY, family->member);

      ms_run_append_label (self->run, ref, g_string_truncate (label, 0));
      ms_table_add_row (table, ref,
                        (MsValue[]){ ms_text (label->str), microseconds (self, family->compute),
                                     share (self, family->compute), microseconds (self, family->stall),
                                     ms_int (family->tasks) });
    }
  return table;
}

static MsTable *
list_steps (const Subject *self, MsPathKind kind)
{
  enum
  {
    N_STATIC_COLUMNS = 4
  };
  static const MsColumn columns[] = {
    { "task_id", NULL, MS_UNIT_NUMBER },
    { "task", N_ ("Task"), MS_UNIT_TEXT },
    { "name", N_ ("Name"), MS_UNIT_NAME },
    { "duration_us", N_ ("Duration"), MS_UNIT_US },
    { "compute_us", N_ ("Compute"), MS_UNIT_US },
    { "stall_us", N_ ("Stall"), MS_UNIT_US },
    { "kind", N_ ("Kind of stall"), MS_UNIT_TEXT },
  };
  MsTable *table = kind == MS_PATH_STATIC
                       ? ms_table_new ("static_path", _ ("Static path"), columns, N_STATIC_COLUMNS)
                       : ms_table_new ("observed_path", _ ("Observed path"), columns, G_N_ELEMENTS (columns));
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint i = 0; i < self->paths->steps[kind]->len; i++)
    {
      const MsPathStep *step = &g_array_index (self->paths->steps[kind], MsPathStep, i);
      const MsScheduleTask *task = &self->schedule->tasks[step->task];

      ms_run_append_label (self->run, task->ref, g_string_truncate (label, 0));
      ms_table_add_row (table, task->ref,
                        (MsValue[]){ ms_id (task->id), ms_text (label->str),
                                     ms_text (ms_string_pool_get (self->run->names, task->name)),
                                     microseconds (self, task->end - task->start),
                                     microseconds (self, step->compute), microseconds (self, step->stall),
                                     ms_text (ms_stall_get_name (step->kind)) });
    }
  return table;
}

static void
add_tiling (const Subject *self, MsReport *report)
{
  static const char *const keys[MS_N_STALL_KINDS] = { "data_wait_us", "core_wait_us", "front_gap_us" };
  const GArray *steps = self->paths->steps[MS_PATH_OBSERVED];
  gint64 stalls[MS_N_STALL_KINDS] = { 0 }, compute = 0;

  for (guint i = 0; i < steps->len; i++)
    {
      const MsPathStep *step = &g_array_index (steps, MsPathStep, i);

      stalls[step->kind] += step->stall;
      compute += step->compute;
    }
  ms_report_add_heading (report, _ ("Observed path: what held the run up"));
  ms_report_add_part (report, "compute_us", _ ("Compute"), MS_UNIT_US, microseconds (self, compute),
                      MS_COLOR_COMPUTE);
  for (MsStallKind kind = 0; kind < MS_N_STALL_KINDS; kind++)
    ms_report_add_part (report, keys[kind], ms_stall_get_title (kind), MS_UNIT_US,
                        microseconds (self, stalls[kind]), ms_stall_get_color (kind));
  ms_report_add (report, "compute_pct", NULL, MS_UNIT_PERCENT, share (self, compute));
  ms_report_add (report, "stall_us", _ ("Stalls in all"), MS_UNIT_US,
                 microseconds (self, self->paths->makespan - compute));
  ms_report_add (report, "stall_pct", NULL, MS_UNIT_PERCENT, share (self, self->paths->makespan - compute));
  ms_report_add_count (report, "observed_tasks", _ ("Tasks on it"), steps->len);
}

static MsReport *
describe_paths (const Subject *self, gint64 max_families)
{
  const MsCriticalPaths *paths = self->paths;
  MsReport *report = ms_report_new_for_schedule (self->run, self->schedule, TRUE);

  ms_report_add_heading (report, _ ("The run"));
  ms_report_add (report, "makespan_us", _ ("Makespan"), MS_UNIT_US, microseconds (self, paths->makespan));
  ms_report_add_count (report, "tasks", _ ("Tasks"), self->schedule->n_tasks);
  ms_report_add_count (report, "edges", _ ("Edges that held"), paths->kept_edges);
  add_tiling (self, report);
  ms_report_add_heading (report, _ ("Static path: the least that the graph allows"));
  ms_report_add (report, "static_us", _ ("Length"), MS_UNIT_US, microseconds (self, paths->static_length));
  ms_report_add (report, "static_pct", _ ("Share of makespan"), MS_UNIT_PERCENT,
                 share (self, paths->static_length));
  ms_report_add_count (report, "static_tasks", _ ("Tasks on it"), paths->steps[MS_PATH_STATIC]->len);
  ms_report_add_table (report, list_families (self, max_families));
  ms_report_add_table (report, list_steps (self, MS_PATH_OBSERVED));
  ms_report_add_table (report, list_steps (self, MS_PATH_STATIC));
  return report;
}

MsReport *
ms_critical_path_report (MsRun *run, MsCriticalPathOptions options, MsJob *job, GError **error)
{
  g_autoptr (MsReport) report = ms_report_new (_ ("Critical path"));

  guint last;

  if (!ms_run_check_schedules (run, error) || !ms_run_find_schedule (run, options.epoch, &last, error))
    return NULL;
  for (guint i = options.epoch < 0 ? 0 : last; i <= last; i++)
    {
      const MsSchedule *schedule =
          ms_job_check (job, error) ? ms_run_get_acyclic_schedule (run, i, error) : NULL;

      if (schedule == NULL)
        return NULL;

      g_autoptr (MsCriticalPaths) paths = ms_critical_paths_find (schedule, options.tolerance);

      ms_report_add_section (report, "runs",
                             describe_paths (&(Subject){ run, schedule, paths }, options.max_families));
    }
  return g_steal_pointer (&report);
}
