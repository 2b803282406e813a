#include "model/core/ms-schedule.h"

#include "model/core/ms-id-map.h"

#include "model/core/ms-id-map.h"

void
ms_schedule_free (MsSchedule *self)
{
  g_free (self->tasks);
  g_free (self->rows);
  g_free (self->core_ids);
  g_free (self->graph_nodes);
  ms_digraph_clear (&self->waits);
  g_free (self);
}

GArray *
ms_schedule_list_neighbours (const MsSchedule *self, guint32 node, MsDirection direction, const guint8 *kept)
{
  GArray *tasks = ms_array_new (guint32);
  g_autoptr (GArray) pending = ms_array_new (guint32);
  g_auto (MsIdMap) seen = { 0 };

  ms_id_map_number (&seen, node);
  g_array_append_val (pending, node);
  for (guint i = 0; i < pending->len; i++)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (&self->waits, direction),
                       g_array_index (pending, guint32, i))
      {
        guint32 other = ms_digraph_follow (&self->waits, edge, direction), n_seen = seen.len;

        if ((i > 0 || kept == NULL || kept[edge]) && ms_id_map_number (&seen, other) == n_seen)
          g_array_append_val (other < self->n_tasks ? tasks : pending, other);
      }
  return tasks;
}

MsInterval
ms_schedule_get_extent (const MsSchedule *self)
{
  MsInterval extent = { G_MAXINT64, G_MININT64 };

  for (guint32 task = 0; task < self->n_tasks; task++)
    extent =
        (MsInterval){ MIN (extent.start, self->tasks[task].start), MAX (extent.end, self->tasks[task].end) };
  return self->n_tasks > 0 ? extent : (MsInterval){ 0, 0 };
}

double
ms_schedule_find_work_floor (const MsSchedule *self, const gint64 *durations)
{
  double work[MS_MAX_ENGINES] = { 0 }, most = 0;

  for (guint32 i = 0; i < self->n_rows; i++)
    work[self->rows[i].engine] +=
        (double) (durations != NULL ? durations[i] : self->rows[i].end - self->rows[i].start);
  for (guint engine = 0; engine < self->n_engines; engine++)
    most = MAX (most, work[engine] / MAX (self->engines[engine].n_cores, 1));
  return most;
}

guint32 *
ms_schedule_sort_cores (const MsSchedule *self)
{
  g_autofree MsKeyed *order = g_new0 (MsKeyed, self->n_cores + 1);
  guint32 *cores = g_new0 (guint32, self->n_cores + 1);

  for (const MsScheduleRow *row = self->rows; row < self->rows + self->n_rows; row++)
    order[row->core] = (MsKeyed){ ms_pair_key (row->engine, (guint32) self->core_ids[row->core]), row->core };
  ms_sort_keyed (order, self->n_cores);
  for (guint32 i = 0; i < self->n_cores; i++)
    cores[i] = order[i].index;
  return cores;
}

char *
ms_schedule_name_core (const MsSchedule *self, const MsScheduleRow *row)
{
  return g_strdup_printf ("%s_%" G_GINT64_FORMAT, self->engines[row->engine].name, self->core_ids[row->core]);
}

GArray *
ms_schedule_rank_neighbours (const MsSchedule *self, guint32 node, MsDirection direction)
{
  GArray *tasks = ms_schedule_list_neighbours (self, node, direction, NULL);
  g_autofree MsKeyed *order = g_new (MsKeyed, tasks->len + 1);

  for (guint i = 0; i < tasks->len; i++)
    {
      guint32 task = g_array_index (tasks, guint32, i);

      order[i] = (MsKeyed){ direction == MS_UPSTREAM ? ~ms_signed_key (self->tasks[task].end)
                                                     : ms_signed_key (self->tasks[task].start),
                            task };
    }
  ms_sort_keyed (order, tasks->len);
  for (guint i = 0; i < tasks->len; i++)
    g_array_index (tasks, guint32, i) = order[i].index;
  return tasks;
}
