#include "model/export/ms-tracks.h"

#include "model/export/ms-put.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/trace-event/ms-trace.h"

/* The slices of a lane as trees, by their positions in its columns. Siblings are neighbours. */
typedef struct
{
  const MsSliceRow *columns;
  guint32 count, *parent, *first_child;
} Forest;

static guint32
get_position (const MsLane *lane, guint32 row)
{
  return lane->rows[row].first_slice - lane->rows[0].first_slice;
}

/* @trace may be NULL. Its lanes pile up stacks that have nothing to do with each other, so its roots stay
 * roots. */
static void
link_rows (Forest *forest, const MsLane *lane, const MsTrace *trace)
{
  for (guint32 row = 1; row < lane->n_rows; row++)
    for (guint32 i = 0, cursor = 0; i < lane->rows[row].len; i++)
      {
        guint32 parent = ms_slice_row_find_parent (&lane->rows[row], i, &lane->rows[row - 1], &cursor),
                child = get_position (lane, row) + i;

        if (parent == MS_NONE || (trace != NULL && trace->items[lane->rows[row].item[i]].parent == MS_NONE))
          continue;
        forest->parent[child] = parent += get_position (lane, row - 1);
        forest->first_child[parent] = MIN (forest->first_child[parent], child);
      }
}

/* Adds what is in range of the tree of @root to the last track. */
static void
add_tree (MsTracks *self, const Forest *forest, guint32 root)
{
  const MsSliceRow *columns = forest->columns;
  guint track = self->tracks->len - 1;

  for (guint32 at = root, depth = 0;;)
    {
      if (ms_range_touches (&self->range, columns->start[at], columns->end[at]))
        {
          self->track_of[columns->item[at]] = track;
          *ms_array_push (ms_tracks_get (self, track)->slices, MsSlice) =
              (MsSlice){ columns->start[at], columns->end[at], columns->name[at], columns->item[at], depth };
        }
      if (forest->first_child[at] != MS_NONE)
        {
          at = forest->first_child[at];
          depth++;
          continue;
        }
      for (; at != root && (at + 1 == forest->count || forest->parent[at + 1] != forest->parent[at]); depth--)
        at = forest->parent[at];
      if (at++ == root)
        return;
    }
}

static void
add_track (MsTracks *self, const MsLane *lane)
{
  *ms_array_push (self->tracks, MsExportTrack) = (MsExportTrack){ lane, ms_array_new (MsSlice) };
}

/* A child stays on its parent's track; the other slices of each row share a track. */
static void
split_lane (MsTracks *self, const MsLane *lane)
{
  g_autofree guint32 *parent = ms_indexes_new (lane->n_slices),
                     *first_child = ms_indexes_new (lane->n_slices);
  Forest forest = { lane->rows, lane->n_slices, parent, first_child };

  if (lane->counter != NULL)
    add_track (self, lane);
  link_rows (&forest, lane, ms_trace_get (self->run));
  for (guint32 index = 0; index < lane->n_rows; index++)
    {
      const MsSliceRow *row = &lane->rows[index];
      guint n_before = self->tracks->len;

      for (guint32 i = 0, position = get_position (lane, index); i < row->len; i++, position++)
        {
          if (parent[position] != MS_NONE || !ms_range_touches (&self->range, row->start[i], row->end[i]))
            continue;
          if (self->tracks->len == n_before)
            add_track (self, lane);
          add_tree (self, &forest, position);
        }
    }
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
      if (scope->lanes == NULL || scope->lanes[lane])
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

guint
ms_tracks_list_details (const MsTracks *self, guint32 item, MsDetail details[MS_MAX_DETAILS])
{
  const MsCerebras *records = ms_cerebras_get (self->run);

  return records != NULL ? ms_cerebras_list_details (records, item, details) : 0;
}

gboolean
ms_tracks_append_args (const MsTracks *self, guint32 item, GString *out)
{
  MsDetail details[MS_MAX_DETAILS];
  guint count = ms_tracks_list_details (self, item, details);
  const MsNpu *npu = ms_npu_get (self->run);

  if (npu != NULL)
    return item < npu->n_tasks + npu->n_variants && ms_npu_append_args (&npu->tasks[item], out);
  if (count == 0)
    return ms_trace_get (self->run) != NULL && ms_trace_append_args (ms_trace_get (self->run), item, out);
  for (guint i = 0; i < count; i++)
    {
      MsValue value = details[i].value;

      ms_put_json (out, i == 0 ? "{" : ",", details[i].column->key);
      if (value.type == MS_VALUE_TEXT)
        ms_put_json (out, ":", value.text);
      else if (value.type == MS_VALUE_BOOL)
        ms_put (out, value.integer ? ":true" : ":false");
      else
        ms_put_uint (out, ":", value.id);
    }
  ms_put (out, "}");
  return TRUE;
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

      while (open->len > (next != NULL ? next->row : 0))
        if (!visit (g_ptr_array_steal_index (open, open->len - 1), TRUE, data))
          return;
      if (next == NULL || !visit (next, FALSE, data))
        return;
      g_ptr_array_add (open, (gpointer) next);
    }
}
