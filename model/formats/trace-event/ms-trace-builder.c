#include "model/formats/trace-event/ms-trace-private.h"

/* Args are known by their offsets in units of their length's size, which lets 32 bits reach 16 GiB. */
#define ARGS_UNIT sizeof (guint32)

MsTraceBuilder *
ms_trace_builder_new (MsStringPool *names)
{
  MsTraceBuilder *self = g_new (MsTraceBuilder, 1);

  *self = (MsTraceBuilder){
    .trace = g_new0 (MsTrace, 1),
    .names = names,
    .items = ms_array_new (MsTraceItem),
    .tracks = ms_array_new (MsTraceTrack),
    .processes = ms_array_new (MsTraceProcess),
    .samples = ms_array_new (MsTraceSample),
    .ends = ms_array_new (MsTraceEnd),
    .points = ms_array_new (MsFlowPoint),
    .track_keys = ms_string_pool_new (),
    .chain_keys = ms_string_pool_new (),
    .args_scanner = ms_json_new_for_text ("", 0),
  };
  self->args_scanner->loose = TRUE;
  self->trace->strings = ms_string_pool_new ();
  self->trace->properties = g_string_new (NULL);
  self->trace->args =
      g_string_new_len ((const char[ARGS_UNIT]){ 0 }, ARGS_UNIT); /* MS_TRACE_NO_ARGS is the empty text */
  return self;
}

void
ms_trace_builder_free (MsTraceBuilder *self)
{
  g_clear_pointer (&self->trace, ms_trace_free);
  g_clear_pointer (&self->items, g_array_unref);
  g_clear_pointer (&self->tracks, g_array_unref);
  g_clear_pointer (&self->processes, g_array_unref);
  g_clear_pointer (&self->samples, g_array_unref);
  g_array_unref (self->ends);
  g_array_unref (self->points);
  ms_string_pool_free (self->track_keys);
  ms_string_pool_free (self->chain_keys);
  ms_id_map_clear (&self->process_numbers);
  ms_json_free (self->args_scanner);
  g_free (self);
}

MsTrace *
ms_trace_builder_get_trace (MsTraceBuilder *self)
{
  return self->trace;
}

gboolean
ms_trace_builder_is_full (const MsTraceBuilder *self)
{
  G_STATIC_ASSERT ((MS_TRACE_MAX_RECORDS & (MS_TRACE_MAX_RECORDS - 1)) == 0);
  return (self->items->len | self->tracks->len | self->samples->len | self->ends->len | self->points->len)
         >= MS_TRACE_MAX_RECORDS;
}

guint32
ms_trace_builder_keep_args (MsTraceBuilder *self, MsText json)
{
  GString *store = self->trace->args;
  gsize at = store->len;
  guint32 length = (guint32) json.length;

  if (json.length == 0 || ms_text_is (json, "{}") || ms_text_is (json, "null"))
    return MS_TRACE_NO_ARGS;
  if (at / ARGS_UNIT >= MS_NONE)
    {
      self->trace->counts.dropped_args++;
      return MS_TRACE_NO_ARGS;
    }
  g_string_set_size (store, at + ARGS_UNIT + (json.length + ARGS_UNIT - 1) / ARGS_UNIT * ARGS_UNIT);
  memcpy (store->str + at, &length, sizeof length);
  memcpy (store->str + at + ARGS_UNIT, json.text, json.length);
  return (guint32) (at / ARGS_UNIT);
}

void
ms_trace_drop_last_args (MsTrace *self, guint32 args)
{
  if (args != MS_TRACE_NO_ARGS)
    g_string_truncate (self->args, args * ARGS_UNIT);
}

MsText
ms_trace_get_args_text (const MsTrace *self, guint32 args)
{
  const char *entry = self->args->str + args * ARGS_UNIT;
  guint32 length;

  memcpy (&length, entry, sizeof length);
  return (MsText){ entry + ARGS_UNIT, length };
}

guint32
ms_trace_builder_add_group (MsTraceBuilder *self, MsTraceIdentity identity)
{
  *ms_array_push (self->processes, MsTraceProcess) = (MsTraceProcess){ identity, MS_NONE };
  return self->processes->len - 1;
}

guint32
ms_trace_builder_find_process (MsTraceBuilder *self, guint32 id)
{
  guint32 process = ms_id_map_add (&self->process_numbers, id, self->processes->len);

  return process < self->processes->len ? process
                                        : ms_trace_builder_add_group (self, (MsTraceIdentity){ id, MS_NONE });
}

guint32
ms_trace_builder_find_track (MsTraceBuilder *self, MsTraceKey key, MsTraceTrackKind kind, guint32 process)
{
  guint32 track = ms_string_pool_intern_bytes (self->track_keys, &key, sizeof key);

  if (track == self->tracks->len)
    *ms_array_push (self->tracks, MsTraceTrack) =
        (MsTraceTrack){ { MS_NONE, MS_NONE }, kind, process, MS_NONE, .multiplier = 1 };
  return track;
}

MsTraceProcess *
ms_trace_builder_get_process (MsTraceBuilder *self, guint32 process)
{
  return &g_array_index (self->processes, MsTraceProcess, process);
}

MsTraceTrack *
ms_trace_builder_get_track (MsTraceBuilder *self, guint32 track)
{
  return &g_array_index (self->tracks, MsTraceTrack, track);
}

void
ms_trace_builder_add_sample (MsTraceBuilder *self, guint32 track, gint64 time, double value)
{
  *ms_array_push (self->samples, MsTraceSample) = (MsTraceSample){ time, value, track };
}

void
ms_trace_builder_add_flow (MsTraceBuilder *self, MsTraceKey chain, MsFlowPlace place, MsFlowRole role)
{
  *ms_array_push (self->points, MsFlowPoint) =
      (MsFlowPoint){ place, ms_string_pool_intern_bytes (self->chain_keys, &chain, sizeof chain), role };
}

static void
group_slices (MsTrace *self)
{
  g_autofree guint32 *tracks = ms_indexes_new (self->n_items);

  for (guint32 i = 0; i < self->n_items; i++)
    if (self->items[i].kind == MS_TRACE_SLICE)
      tracks[i] = self->items[i].track;
  ms_buckets_init (&self->slices_by_track, self->n_tracks, tracks, sizeof *tracks, self->n_items);
  self->counts.slices = self->slices_by_track.offsets[self->n_tracks];
  self->counts.instants = self->n_items - self->counts.slices;
}

/* Measures the trace, and runs the unfinished slices to its end. */
static void
close_trace (MsTrace *self)
{
  gint64 start = G_MAXINT64, end = G_MININT64;

  for (guint32 i = 0; i < self->n_items; i++)
    {
      start = MIN (start, self->items[i].start);
      end = MAX (end, self->items[i].end);
      self->counts.unfinished += self->items[i].unfinished;
    }
  for (guint32 i = 0; i < self->n_samples; i++)
    {
      start = MIN (start, self->samples[i].time);
      end = MAX (end, self->samples[i].time);
    }
  for (guint32 i = 0; self->counts.unfinished > 0 && i < self->n_items; i++)
    if (self->items[i].unfinished)
      self->items[i].end = end;
  self->origin = start <= end ? start : G_MAXINT64;
  self->duration = start <= end ? end - start : 0;
}

/* Counts times from the earliest, which may be an anchor's. Returns FALSE if some are then too large. */
static gboolean
move_origin (MsTrace *self)
{
  gint64 end = self->origin != G_MAXINT64 ? self->origin + self->duration : G_MININT64;

  for (guint32 i = self->counts.slices + self->counts.instants; i < self->n_items; i++)
    {
      self->origin = MIN (self->origin, self->items[i].start);
      end = MAX (end, self->items[i].start);
    }
  if (self->origin > end)
    self->origin = end = 0;
  for (guint32 i = 0; i < self->n_items; i++)
    {
      self->items[i].start -= self->origin;
      self->items[i].end -= self->origin;
    }
  for (guint32 i = 0; i < self->n_samples; i++)
    self->samples[i].time -= self->origin;
  for (guint32 i = 0; i < self->n_arrows; i++)
    {
      self->arrows[i].from_tick -= self->origin;
      self->arrows[i].to_tick -= self->origin;
    }
  return end - self->origin < MS_MAX_TICK;
}

gboolean
ms_trace_builder_finish (MsTraceBuilder *self, MsRun *run, MsJob *job, GError **error)
{
  MsTrace *trace = self->trace;

  if (ms_trace_builder_is_full (self))
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: it has more than the limit of %u events of one kind"),
                    run->path, MS_TRACE_MAX_RECORDS);
  trace->items = ms_array_finish (g_steal_pointer (&self->items), &trace->n_items);
  trace->tracks = ms_array_finish (g_steal_pointer (&self->tracks), &trace->n_tracks);
  trace->processes = ms_array_finish (g_steal_pointer (&self->processes), &trace->n_processes);
  trace->samples = ms_array_finish (g_steal_pointer (&self->samples), &trace->n_samples);
  group_slices (trace);
  ms_trace_pair_ends (trace, self->ends, job);
  close_trace (trace);
  ms_trace_nest (trace, job);
  if (!ms_job_check (job, error))
    return FALSE;
  ms_trace_link_flows (trace, self->points, self->ends, self->names);
  if (!move_origin (trace))
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: its times span more than the limit of 146 years"),
                    run->path);
  run->records = g_steal_pointer (&self->trace);
  ms_trace_introduce (run);
  return TRUE;
}
