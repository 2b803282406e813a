/* A group for each process, and a lane for each counter, thread, or set of async tracks of one name. */

#include "model/core/ms-parallel.h"
#include "model/formats/trace-event/ms-trace-private.h"
#include "model/io/ms-decimal.h"

void
ms_trace_append_process_name (const MsTrace *self, guint32 process, GString *out)
{
  const MsTraceIdentity *identity = &self->processes[process].identity;

  if (identity->name != MS_NONE)
    g_string_append (out, ms_trace_get_string (self, identity->name));
  else if (identity->id != MS_NONE)
    g_string_append_printf (out, "Process %s", ms_trace_get_string (self, identity->id));
  else
    g_string_append (out, "Whole trace");
}

/* An async track without a name of its own goes by that of its first slice. Returns NULL if it has neither.
 */
static const char *
get_track_name (const MsRun *run, guint32 track)
{
  const MsTrace *self = run->records;

  if (self->tracks[track].identity.name != MS_NONE || self->tracks[track].kind != MS_TRACK_ASYNC
      || ms_buckets_size (&self->slices_by_track, track) == 0)
    return ms_trace_get_string (self, self->tracks[track].identity.name);
  return ms_string_pool_get (run->names, self->items[*ms_buckets_get (&self->slices_by_track, track)].name);
}

void
ms_trace_append_track_name (const MsRun *run, guint32 track, GString *out)
{
  const MsTrace *self = run->records;
  const MsTraceTrack *record = &self->tracks[track];
  const char *name = get_track_name (run, track);

  if (name != NULL)
    g_string_append (out, name);
  else if (record->kind == MS_TRACK_THREAD && record->identity.id != MS_NONE)
    g_string_append_printf (out, "Thread %s", ms_trace_get_string (self, record->identity.id));
  else
    g_string_append (out, record->kind == MS_TRACK_COUNTER  ? "Counter"
                          : record->kind == MS_TRACK_THREAD ? _ ("Thread")
                                                            : "Instants");
}

/* Numbers come first, by value. */
static int
compare_ids (const char *a, const char *b)
{
  guint64 left = 0, right = 0;
  gboolean is_left_number = a != NULL && ms_parse_integer (a, strlen (a), &left),
           is_right_number = b != NULL && ms_parse_integer (b, strlen (b), &right);

  if (!is_left_number || !is_right_number)
    return is_left_number != is_right_number ? is_right_number - is_left_number : g_strcmp0 (a, b);
  return (*a == '-') != (*b == '-') ? (*b == '-') - (*a == '-') : MS_COMPARE (left, right);
}

static int
compare_identities (const MsTrace *self, const MsTraceIdentity *a, const MsTraceIdentity *b)
{
  if (a->sort_index != b->sort_index)
    return MS_COMPARE (a->sort_index, b->sort_index);
  return a->id == b->id ? 0
                        : compare_ids (ms_trace_get_string (self, a->id), ms_trace_get_string (self, b->id));
}

static int
compare_tracks (gconstpointer left, gconstpointer right, gpointer run)
{
  const MsTrace *self = ((const MsRun *) run)->records;
  guint32 first = *(const guint32 *) left, second = *(const guint32 *) right;
  const MsTraceTrack *a = &self->tracks[first], *b = &self->tracks[second];
  int order;

  if (a->process != b->process)
    {
      order = compare_identities (self, &self->processes[a->process].identity,
                                  &self->processes[b->process].identity);
      return order != 0 ? order : MS_COMPARE (a->process, b->process);
    }
  order = a->kind != b->kind ? MS_COMPARE (a->kind, b->kind)
                             : compare_identities (self, &a->identity, &b->identity);
  return order != 0 ? order : g_strcmp0 (get_track_name (run, first), get_track_name (run, second));
}

typedef struct
{
  MsRun *run;
  const MsTrace *trace;
  MsTimeline *timeline;
  MsJob *job;
  guint32 *slice_lanes, *counter_lanes;                     /* by track; MS_NONE if it needs none */
  MsBuckets tracks_by_lane, marks_by_lane, samples_by_lane; /* marks are instants and anchors */
  guint32 *positions;                                       /* by item: among the sorted slices of its lane */
} Layout;

static void
add_group (Layout *self, guint32 process)
{
  const MsTraceProcess *record = &self->trace->processes[process];
  const char *id =
      record->identity.name != MS_NONE ? ms_trace_get_string (self->trace, record->identity.id) : NULL;
  const char *labels = ms_trace_get_string (self->trace, record->labels);
  g_autoptr (GString) name = g_string_new (NULL);

  ms_trace_append_process_name (self->trace, process, name);
  ms_timeline_add_group (self->timeline, process, name->str, 0)->detail =
      id != NULL && labels != NULL ? g_strjoin (" · ", id, labels, NULL)
                                   : g_strdup (id != NULL ? id : labels);
}

static guint32
add_lane (Layout *self, guint32 track, const char *unit)
{
  g_autoptr (GString) name = g_string_new (NULL);

  ms_trace_append_track_name (self->run, track, name);
  ms_timeline_add_lane (self->timeline, track,
                        unit != NULL ? MS_TRACE_TITLE " (" MS_TRACE_TITLE ")" : MS_TRACE_TITLE, name->str,
                        unit);
  return self->timeline->lanes->len - 1;
}

/* Returns the lane that the async tracks of @track's process and name share. */
static guint32
find_async_lane (Layout *self, guint32 track, MsStringPool *titles, MsIdMap *lanes)
{
  const char *name = get_track_name (self->run, track);
  guint32 title = name != NULL ? ms_string_pool_intern (titles, name, -1) : MS_NONE;
  guint32 lane = ms_id_map_add (lanes, ms_pair_key (self->trace->tracks[track].process, title),
                                self->timeline->lanes->len);

  return lane < self->timeline->lanes->len ? lane : add_lane (self, track, NULL);
}

enum
{
  HAS_ITEMS = 1 << 0,
  HAS_SAMPLES = 1 << 1
};

static void
add_lanes (Layout *self)
{
  const MsTrace *trace = self->trace;
  g_autofree guint8 *contents = g_new0 (guint8, (gsize) trace->n_tracks + 1);
  g_autoptr (GArray) order = ms_array_new (guint32);
  g_autoptr (MsStringPool) titles = ms_string_pool_new ();
  g_auto (MsIdMap) async_lanes = { 0 };

  for (guint32 i = 0; i < trace->n_items; i++)
    contents[trace->items[i].track] |= HAS_ITEMS;
  for (guint32 i = 0; i < trace->n_samples; i++)
    contents[trace->samples[i].track] |= HAS_SAMPLES;
  for (guint32 track = 0; track < trace->n_tracks; track++)
    if (contents[track] != 0)
      g_array_append_val (order, track);
  g_array_sort_with_data (order, compare_tracks, self->run);
  for (guint32 i = 0, process = MS_NONE; i < order->len; i++)
    {
      guint32 track = g_array_index (order, guint32, i);
      const MsTraceTrack *record = &trace->tracks[track];

      if (record->process != process)
        add_group (self, process = record->process);
      if (contents[track] & HAS_SAMPLES)
        self->counter_lanes[track] = add_lane (self, track, ms_trace_get_string (trace, record->unit));
      if (contents[track] & HAS_ITEMS)
        self->slice_lanes[track] = record->kind == MS_TRACK_ASYNC
                                       ? find_async_lane (self, track, titles, &async_lanes)
                                       : add_lane (self, track, NULL);
    }
}

static void
group_by_lane (Layout *self)
{
  const MsTrace *trace = self->trace;
  guint32 n_lanes = self->timeline->lanes->len;
  g_autofree guint32 *lanes = ms_indexes_new (MAX (trace->n_items, trace->n_samples));

  ms_buckets_init (&self->tracks_by_lane, n_lanes, self->slice_lanes, sizeof (guint32), trace->n_tracks);
  for (guint32 i = 0; i < trace->n_items; i++)
    if (trace->items[i].kind != MS_TRACE_SLICE)
      lanes[i] = self->slice_lanes[trace->items[i].track];
  ms_buckets_init (&self->marks_by_lane, n_lanes, lanes, sizeof (guint32), trace->n_items);
  for (guint32 i = 0; i < trace->n_samples; i++)
    lanes[i] = self->counter_lanes[trace->samples[i].track];
  ms_buckets_init (&self->samples_by_lane, n_lanes, lanes, sizeof (guint32), trace->n_samples);
}

static MsCounter *
build_counter (const Layout *self, guint32 lane, const MsTraceTrack *track)
{
  guint32 count = ms_buckets_size (&self->samples_by_lane, lane), at = 0;
  gint64 *times = g_new (gint64, count);
  double *values = g_new (double, count), value = 0;

  MS_BUCKET_FOREACH (sample, &self->samples_by_lane, lane)
    {
      value = (track->is_incremental ? value : 0) + self->trace->samples[sample].value * track->multiplier;
      times[at] = self->trace->samples[sample].time;
      values[at++] = value = CLAMP (value, -G_MAXDOUBLE, G_MAXDOUBLE);
    }
  return ms_counter_new (times, values, count);
}

/* Gives rows to sorted @slices: each stack has as many as its depth, beneath the stack before. Returns their
 * number. */
static guint32
assign_rows (const Layout *self, MsSlice *slices, guint32 count)
{
  g_autoptr (GArray) roots = ms_trace_pack_roots (self->trace, slices, count);
  g_autofree guint32 *first_rows = g_new0 (guint32, (gsize) roots->len + 1);
  g_autofree guint32 *stacks = g_new (guint32, (gsize) count + 1);

  for (guint32 i = 0, n_roots = 0; i < count; i++)
    {
      guint32 parent = self->trace->items[slices[i].item].parent;

      self->positions[slices[i].item] = i;
      stacks[i] =
          parent != MS_NONE ? stacks[self->positions[parent]] : g_array_index (roots, MsSlice, n_roots++).row;
      slices[i].row = parent != MS_NONE ? slices[self->positions[parent]].row + 1 : 0;
      first_rows[stacks[i] + 1] = MAX (first_rows[stacks[i] + 1], slices[i].row + 1);
    }
  for (guint32 stack = 0; stack < roots->len; stack++)
    first_rows[stack + 1] += first_rows[stack];
  for (guint32 i = 0; i < count; i++)
    slices[i].row += first_rows[stacks[i]];
  return first_rows[roots->len];
}

static void
fill_lane (guint index, gpointer data)
{
  const Layout *self = data;
  const MsTrace *trace = self->trace;
  MsLane *lane = self->timeline->lanes->pdata[index];
  guint32 n_slices = 0, count = ms_buckets_size (&self->marks_by_lane, index);

  if (!ms_job_check (self->job, NULL))
    return;
  if (ms_buckets_size (&self->samples_by_lane, index) > 0)
    {
      lane->counter = build_counter (self, index, &trace->tracks[lane->id]);
      return;
    }
  MS_BUCKET_FOREACH (track, &self->tracks_by_lane, index)
    count += ms_buckets_size (&trace->slices_by_track, track);

  g_autofree MsSlice *slices = g_new0 (MsSlice, (gsize) count + 1);

  MS_BUCKET_FOREACH (track, &self->tracks_by_lane, index)
    MS_BUCKET_FOREACH (item, &trace->slices_by_track, track)
      slices[n_slices++] = ms_trace_get_slice (trace, item);
  ms_slices_sort (slices, n_slices);

  guint32 marks_row = assign_rows (self, slices, n_slices), at = n_slices;

  MS_BUCKET_FOREACH (item, &self->marks_by_lane, index)
    {
      slices[at] = ms_trace_get_slice (trace, item);
      slices[at++].row = marks_row;
    }
  ms_slices_sort (slices + n_slices, count - n_slices);
  ms_lane_set_slices (lane, slices, count);
}

MsTimeline *
ms_trace_build_timeline (MsRun *run, MsJob *job, GError **error)
{
  const MsTrace *trace = run->records;
  g_autoptr (MsTimeline) timeline = ms_timeline_new (run->names, (MsClock){ .rate = 1e9 });
  g_autofree guint32 *slice_lanes = ms_indexes_new (trace->n_tracks);
  g_autofree guint32 *counter_lanes = ms_indexes_new (trace->n_tracks);
  Layout layout = {
    run, trace, timeline, job, slice_lanes, counter_lanes, .positions = ms_indexes_new (trace->n_items)
  };

  add_lanes (&layout);
  group_by_lane (&layout);
  ms_parallel_for (timeline->lanes->len, fill_lane, &layout);
  ms_buckets_clear (&layout.tracks_by_lane);
  ms_buckets_clear (&layout.marks_by_lane);
  ms_buckets_clear (&layout.samples_by_lane);
  g_free (layout.positions);
  if (!ms_job_check (job, error))
    return NULL;
  if (trace->counts.unfinished > 0)
    {
      timeline->unfinished = g_new (guint8, trace->n_items);
      for (guint32 i = 0; i < trace->n_items; i++)
        timeline->unfinished[i] = trace->items[i].unfinished;
    }
  timeline->overview_title = _ ("Tracks busy");
  ms_timeline_finish (timeline);
  return g_steal_pointer (&timeline);
}
