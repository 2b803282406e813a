#include "model/core/ms-schedule.h"

#include "model/core/ms-id-map.h"

void
ms_schedule_free (MsSchedule *self)
{
  g_free (self->tasks);
  g_free (self->rows);
  g_free (self->core_ids);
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
