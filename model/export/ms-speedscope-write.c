#include "config.h"
#include "model/export/ms-put.h"
#include "model/export/ms-stacks-write.h"
#include "model/export/ms-tracks.h"
#include "model/formats/cerebras/ms-cerebras.h"

/* Leaves the array of profiles open. A frame's number is that of its name. */
static void
begin_file (const MsStringPool *names, const char *name, MsOutput *out)
{
  ms_put_json (out->text,
               "{\"$schema\":\"https://www.speedscope.app/"
               "file-format-schema.json\",\"exporter\":\"Makespan " PACKAGE_VERSION "\",\"name\":",
               name);
  ms_put (out->text, ",\"shared\":{\"frames\":[");
  for (guint32 i = 0; i < ms_string_pool_get_count (names) && ms_output_drain (out); i++)
    {
      ms_put_json (out->text, i > 0 ? ",\n{\"name\":" : "\n{\"name\":", ms_string_pool_get (names, i));
      ms_put (out->text, "}");
    }
  ms_put (out->text, "]},\"profiles\":[");
}

void
ms_call_tree_write_speedscope (const MsCallTree *tree, const char *name, MsOutput *out)
{
  static const char *const units[] = {
    [MS_WEIGHT_SAMPLES] = "none",   [MS_WEIGHT_BYTES] = "bytes",     [MS_WEIGHT_CYCLES] = "none",
    [MS_WEIGHT_NS] = "nanoseconds", [MS_WEIGHT_US] = "microseconds", [MS_WEIGHT_MS] = "milliseconds",
    [MS_WEIGHT_S] = "seconds"
  };
  g_autofree guint32 *stack = g_new0 (guint32, (gsize) tree->max_depth + 1);

  begin_file (tree->names, name, out);
  ms_put_json (out->text, "\n{\"type\":\"sampled\",\"name\":", name);
  ms_put_json (out->text, ",\"unit\":", units[tree->unit]);
  ms_put_real (out->text, ",\"startValue\":0,\"endValue\":", tree->total[MS_CALL_ROOT]);
  ms_put (out->text, ",\"samples\":[");
  for (guint32 node = 1, count = 0; node < tree->n_nodes && ms_output_drain (out); node++)
    {
      if (tree->self[node] == 0)
        continue;
      for (guint32 at = node; at != MS_CALL_ROOT; at = tree->parent[at])
        stack[tree->depth[at]] = tree->name[at];
      ms_put (out->text, count++ > 0 ? ",\n[" : "\n[");
      for (guint32 depth = 1; depth <= tree->depth[node]; depth++)
        ms_put_uint (out->text, depth > 1 ? "," : "", stack[depth]);
      ms_put (out->text, "]");
    }
  ms_put (out->text, "],\n\"weights\":[");
  for (guint32 node = 1, count = 0; node < tree->n_nodes && ms_output_drain (out); node++)
    if (tree->self[node] != 0)
      ms_put_real (out->text, count++ > 0 ? "," : "", tree->self[node]);
  ms_put (out->text, "]}]}\n");
}

typedef struct
{
  const MsTracks *tracks;
  MsOutput *out;
  guint64 n_events;
} Profile;

static gboolean
write_event (const MsSlice *slice, gboolean is_end, gpointer data)
{
  Profile *self = data;

  if (ms_tracks_is_instant (self->tracks, slice->item))
    return TRUE;
  ms_put_uint (ms_put (self->out->text, self->n_events++ > 0 ? ",\n" : "\n"),
               is_end ? "{\"type\":\"C\",\"frame\":" : "{\"type\":\"O\",\"frame\":", slice->name);
  ms_put_int (self->out->text,
              ",\"at\":", ms_timeline_to_ns (self->tracks->timeline, is_end ? slice->end : slice->start));
  ms_put (self->out->text, "}");
  return ms_output_drain (self->out);
}

/* A tile's profile is in cycles, and spans its own events. */
static void
describe_tile (const MsTracks *self, const MsExportTrack *track, GString *out)
{
  gint64 end = 0;

  for (guint i = 0; i < track->slices->len; i++)
    end = MAX (end, g_array_index (track->slices, MsSlice, i).end);
  ms_put_json (out, "{\"type\":\"evented\",\"unit\":\"none\",\"name\":",
               ms_timeline_get_group (self->timeline, track->lane->group)->name);
  ms_put_int (out, ",\"startValue\":", g_array_index (track->slices, MsSlice, 0).start);
  ms_put_int (out, ",\"endValue\":", end);
}

static void
describe_lane (const MsTracks *self, const MsExportTrack *track, GString *out)
{
  g_autofree char *name = g_strconcat (ms_timeline_get_group (self->timeline, track->lane->group)->name,
                                       " / ", track->lane->name, NULL);

  ms_put_json (out, "{\"type\":\"evented\",\"unit\":\"nanoseconds\",\"name\":", name);
  ms_put_int (out,
              ",\"startValue\":0,\"endValue\":", ms_timeline_to_ns (self->timeline, self->timeline->end));
}

void
ms_tracks_write_speedscope (const MsTracks *self, MsOutput *out)
{
  begin_file (self->timeline->names, self->run->name, out);
  for (guint i = 0, count = 0; i < self->tracks->len; i++, ms_job_advance (self->job, 1))
    {
      const MsExportTrack *track = ms_tracks_get (self, i);
      gboolean is_tile = ms_cerebras_get (self->run) != NULL;

      if (track->slices->len == 0
          || (is_tile && ms_tracks_is_instant (self, g_array_index (track->slices, MsSlice, 0).item)))
        continue;
      (is_tile ? describe_tile : describe_lane) (self, track, ms_put (out->text, count++ > 0 ? ",\n" : "\n"));
      ms_put (out->text, ",\"events\":[");
      ms_track_walk (track, write_event, &(Profile){ self, out, 0 });
      ms_put (out->text, "]}");
    }
  ms_put (out->text, "]}\n");
}
