#include "model/export/ms-tracks.h"

#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/trace-event/ms-trace.h"

/* Returns the item of the slice that holds slice @index of @row, or MS_NONE. A trace knows it; elsewhere it
 * is in the row above, in which @cursor keeps the place. */
static guint32
find_parent (const MsTrace *trace,
             const MsSliceRow *row,
             const MsSliceRow *above,
             guint32 index,
             guint32 *cursor)
{
  if (trace != NULL || above == NULL)
    return above != NULL ? trace->items[row->item[index]].parent : MS_NONE;
  while (*cursor < above->len && above->end[*cursor] < row->end[index])
    ++*cursor;
  return *cursor < above->len && above->start[*cursor] <= row->start[index] ? above->item[*cursor] : MS_NONE;
}

/* A child stays on its parent's track; the other slices of each row share a track. */
static void
split_lane (MsTracks *self, const MsLane *lane)
{
  guint first = self->tracks->len;

  if (lane->counter != NULL)
    *ms_array_push (self->tracks, MsExportTrack) = (MsExportTrack){ lane, ms_array_new (MsSlice) };
  for (guint32 index = 0; index < lane->n_rows; index++)
    {
      const MsSliceRow *row = &lane->rows[index], *above = index > 0 ? row - 1 : NULL;
      guint32 own = MS_NONE, cursor = 0;

      for (guint32 i = 0; i < row->len; i++)
        {
          guint32 item = row->item[i];

          if (!ms_range_touches (&self->range, row->start[i], row->end[i]))
            continue;

          guint32 parent = find_parent (ms_trace_get (self->run), row, above, i, &cursor);

          if (parent != MS_NONE && self->track_of[parent] != MS_NONE)
            {
              self->track_of[item] = self->track_of[parent];
            }
          else
            {
              if (own == MS_NONE)
                {
                  own = self->tracks->len;
                  *ms_array_push (self->tracks, MsExportTrack) =
                      (MsExportTrack){ lane, ms_array_new (MsSlice) };
                }
              self->track_of[item] = own;
            }
          *ms_array_push (ms_tracks_get (self, self->track_of[item])->slices, MsSlice) =
              (MsSlice){ row->start[i], row->end[i], row->name[i], item };
        }
    }
  for (guint i = first; i < self->tracks->len && lane->n_rows > 1; i++)
    ms_slices_sort ((MsSlice *) ms_tracks_get (self, i)->slices->data, ms_tracks_get (self, i)->slices->len);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const MsSlice *) a)->item, ((const MsSlice *) b)->item);
}

/* For a lane whose rows are the depths of one stack, and whose items are in order of opening. */
static void
add_stack_lane (MsTracks *self, const MsLane *lane)
{
  GArray *slices = ms_array_new (MsSlice);

  for (guint32 depth = 0; depth < lane->n_rows; depth++)
    {
      const MsSliceRow *row = &lane->rows[depth];

      for (guint32 i = 0; i < row->len; i++)
        if (ms_range_touches (&self->range, row->start[i], row->end[i]))
          {
            self->track_of[row->item[i]] = self->tracks->len;
            *ms_array_push (slices, MsSlice) =
                (MsSlice){ row->start[i], row->end[i], row->name[i], row->item[i], depth };
          }
    }
  if (lane->n_rows > 1)
    g_array_sort (slices, compare_items);
  *ms_array_push (self->tracks, MsExportTrack) = (MsExportTrack){ lane, slices, TRUE };
}

static void
clear_track (gpointer track)
{
  g_array_unref (((MsExportTrack *) track)->slices);
}

MsTracks *
ms_tracks_new (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsTimeline *timeline = ms_run_get_timeline (run, job, error);

  if (timeline == NULL)
    return NULL;

  g_autoptr (MsTracks) self = g_new (MsTracks, 1);

  *self = (MsTracks){
    run, timeline, *scope, job, ms_array_new (MsExportTrack), ms_indexes_new (timeline->n_items)
  };
  g_array_set_clear_func (self->tracks, clear_track);
  for (guint32 lane = 0; lane < timeline->lanes->len; lane++)
    {
      if (!ms_job_check (job, error))
        return NULL;
      if (ms_cerebras_get (run) != NULL)
        add_stack_lane (self, ms_timeline_get_lane (timeline, lane));
      else
        split_lane (self, ms_timeline_get_lane (timeline, lane));
    }
  ms_job_expect (job, self->tracks->len);
  return g_steal_pointer (&self);
}

void
ms_tracks_free (MsTracks *self)
{
  g_array_unref (self->tracks);
  g_free (self->track_of);
  g_free (self);
}

GArray *
ms_tracks_list_arrows (const MsTracks *self)
{
  const MsTrace *trace = ms_trace_get (self->run);
  GArray *arrows = ms_array_new (MsArrow);
  guint kept = 0;

  if (trace != NULL)
    g_array_append_vals (arrows, trace->arrows, trace->n_arrows);
  if (ms_cerebras_get (self->run) != NULL)
    ms_cerebras_list_hops (self->run, arrows);
  for (guint32 task = 0; ms_simpler_get (self->run) != NULL && task < ms_simpler_get (self->run)->n_tasks;
       task++)
    ms_simpler_list_dependencies (ms_simpler_get (self->run), task, MS_BAR_WORKER, arrows);
  for (guint i = 0; i < arrows->len; i++)
    {
      MsArrow arrow = g_array_index (arrows, MsArrow, i);

      if (self->track_of[arrow.from] != MS_NONE && self->track_of[arrow.to] != MS_NONE)
        g_array_index (arrows, MsArrow, kept++) = arrow;
    }
  return g_array_set_size (arrows, kept);
}

gboolean
ms_tracks_is_instant (const MsTracks *self, guint32 item)
{
  const MsTrace *trace = ms_trace_get (self->run);

  if (ms_cerebras_get (self->run) != NULL)
    return ms_cerebras_is_marker (ms_cerebras_get (self->run), item);
  return trace != NULL && trace->items[item].kind != MS_TRACE_SLICE;
}

gboolean
ms_tracks_append_args (const MsTracks *self, guint32 item, GString *out)
{
  if (ms_cerebras_get (self->run) != NULL)
    return ms_cerebras_append_args (ms_cerebras_get (self->run), item, out);
  return ms_trace_get (self->run) != NULL && ms_trace_append_args (ms_trace_get (self->run), item, out);
}

const char *
ms_tracks_get_name (const MsTracks *self, const MsSlice *slice, GString *scratch)
{
  if (ms_simpler_get (self->run) == NULL)
    return ms_string_pool_get (self->timeline->names, slice->name);
  ms_run_append_label (self->run, ms_ref (MS_REF_SLICE, slice->item), g_string_truncate (scratch, 0));
  return scratch->str;
}

void
ms_track_walk (const MsExportTrack *track, MsEdgeVisitor visit, gpointer data)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();

  for (guint i = 0; i <= track->slices->len; i++)
    {
      const MsSlice *next = i < track->slices->len ? &g_array_index (track->slices, MsSlice, i) : NULL;

      while (open->len > 0
             && (next == NULL
                 || (track->nests_by_depth
                         ? open->len > next->row
                         : ((const MsSlice *) open->pdata[open->len - 1])->end <= next->start)))
        if (!visit (g_ptr_array_steal_index (open, open->len - 1), TRUE, data))
          return;
      if (next == NULL || !visit (next, FALSE, data))
        return;
      g_ptr_array_add (open, (gpointer) next);
    }
}
