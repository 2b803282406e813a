#include "model/analysis/ms-survey.h"

static void
clear_family (gpointer family)
{
  g_free (((MsFamily *) family)->name);
}

static void
gather_families (MsSurvey *self)
{
  const MsSchedule *schedule = self->schedule;
  g_autoptr (MsStringPool) names = ms_string_pool_new ();
  g_autofree guint32 *by_name = ms_indexes_new (ms_string_pool_get_count (self->run->names)),
                     *by_row = g_new (guint32, schedule->n_rows + 1);

  self->families = ms_array_new (MsFamily);
  g_array_set_clear_func (self->families, clear_family);
  self->family_of = g_new0 (guint32, schedule->n_tasks + 1);
  for (guint32 task = 0; task < schedule->n_tasks; task++)
    {
      guint32 member = schedule->tasks[task].name;
      const char *name = ms_string_pool_get (self->run->names, member);

      if (by_name[member] == MS_NONE)
        by_name[member] = ms_string_pool_intern_bytes (names, name, ms_name_get_family_length (name));
      if (by_name[member] == self->families->len)
        *ms_array_push (self->families, MsFamily) =
            (MsFamily){ g_strdup (ms_string_pool_get (names, by_name[member])), member };
      self->family_of[task] = by_name[member];
    }
  for (guint32 row = 0; row < schedule->n_rows; row++)
    by_row[row] = self->family_of[schedule->rows[row].task];
  ms_buckets_init (&self->rows_by_family, self->families->len, by_row, sizeof (guint32), schedule->n_rows);
  for (guint i = 0; self->causes != NULL && i < self->causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (self->causes->chain, MsChainLink, i);
      MsFamily *family = &g_array_index (self->families, MsFamily, by_row[link->row]);

      ms_times_add (&family->times, &link->times);
      family->is_on_chain = TRUE;
    }
}

gboolean
ms_survey_init (MsSurvey *self, MsRun *run, gint64 epoch, GError **error)
{

  if (!ms_run_find_schedule (run, epoch, &self->index, error))
    return FALSE;
  self->run = run;
  self->schedule = ms_run_get_schedule (run, self->index);
  self->causes = ms_run_get_causes (run, self->index, NULL);

  MsInterval extent = ms_schedule_get_extent (self->schedule);

  self->start = extent.start;
  self->makespan = extent.end - extent.start;
  gather_families (self);
  return TRUE;
}

void
ms_survey_clear (MsSurvey *self)
{
  g_clear_pointer (&self->families, g_array_unref);
  g_free (self->family_of);
  ms_buckets_clear (&self->rows_by_family);
}

MsTimes
ms_survey_sum_chain (const MsSurvey *self)
{
  MsTimes times = { { 0 } };

  for (guint i = 0; i < self->families->len; i++)
    ms_times_add (&times, &g_array_index (self->families, MsFamily, i).times);
  return times;
}
