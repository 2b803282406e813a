/* Any timeline as Perfetto's protobuf. */

#include "model/export/ms-tracks.h"
#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/perfetto/ms-perfetto.pb-c.h"
#include "model/formats/trace-event/ms-trace.h"
#include "model/io/ms-json.h"

#include <errno.h>

enum
{
  STATE_CLEARED = 1,
  NEEDS_STATE = 2,
  ORDER_BY_RANK = 3
};

enum
{
  TYPE_BEGIN = 1,
  TYPE_END,
  TYPE_INSTANT,
  TYPE_COUNTER
};

typedef struct
{
  const MsTracks *tracks;
  MsOutput *out;
  guint64 uuid; /* of the track in hand */
  guint32 sequence;
  gboolean has_begun;
  const guint32 *trains; /* by wavelet, in place of arrows; NULL unless the run is of tiles */
  MsStringPool *interned;
  GArray *arrows;
  MsBuckets from, to; /* arrows by item */
  GString *name, *args, *packed;
  GArray *annotations, *flow_ids;
  MsJson *json;
} Writer;

static ProtobufCBinaryData
as_bytes (const char *text)
{
  return (ProtobufCBinaryData){ strlen (text), (guint8 *) text };
}

static void
pack (GString *out, const ProtobufCMessage *message, gsize size)
{
  gsize at = out->len;

  protobuf_c_message_pack (message, (guint8 *) g_string_set_size (out, at + size)->str + at);
}

/* A trace of one packet, which is also how a longer trace goes on. */
static void
write_packet (Writer *self, MsPb__Packet *packet)
{
  MsPb__Trace trace = MS_PB__TRACE__INIT;

  packet->has_sequence = packet->has_flags = TRUE;
  packet->sequence = self->sequence;
  packet->flags = !self->has_begun ? STATE_CLEARED : packet->event != NULL ? NEEDS_STATE : 0;
  self->has_begun = TRUE;
  trace.packet = packet;
  pack (self->out->text, &trace.base, ms_pb__trace__get_packed_size (&trace));
}

static void
describe_track (Writer *self, guint64 uuid, guint64 parent, const char *name, const MsLane *lane)
{
  MsPb__Packet packet = MS_PB__PACKET__INIT;
  MsPb__Track track = MS_PB__TRACK__INIT;
  MsPb__Counter counter = MS_PB__COUNTER__INIT;
  MsPb__Process process = MS_PB__PROCESS__INIT;

  track.has_uuid = track.has_name = track.has_rank = TRUE;
  track.uuid = uuid;
  track.name = as_bytes (name);
  track.rank = (gint32) uuid;
  track.has_parent_uuid = parent != 0;
  track.parent_uuid = parent;
  track.has_child_ordering = parent == 0;
  track.child_ordering = ORDER_BY_RANK;
  track.counter = lane != NULL && lane->counter != NULL ? &counter : NULL;
  counter.has_unit_name = lane != NULL && lane->unit != NULL;
  counter.unit_name = as_bytes (counter.has_unit_name ? lane->unit : "");
  if (lane == NULL && self->trains != NULL)
    {
      process.has_pid = process.has_name = TRUE;
      process.pid = (gint32) (ms_timeline_get_group (self->tracks->timeline, uuid - 1)->id + 1);
      process.name = track.name;
      track.process = &process;
    }
  packet.track = &track;
  write_packet (self, &packet);
}

static gboolean
write_event (Writer *self, MsPb__Event *event, guint type, gint64 tick, MsPb__Interned *interned)
{
  MsPb__Packet packet = MS_PB__PACKET__INIT;

  event->has_type = event->has_track_uuid = packet.has_timestamp = TRUE;
  event->type = type;
  event->track_uuid = self->uuid;
  packet.timestamp = (guint64) ms_timeline_to_ns (self->tracks->timeline, tick);
  packet.event = event;
  packet.interned = interned;
  write_packet (self, &packet);
  return ms_output_drain (self->out);
}

/* Reads one value. Scalars keep their types, and the rest stays JSON. */
static void
add_annotation (Writer *self, const char *key)
{
  MsPb__Annotation annotation = MS_PB__ANNOTATION__INIT;
  MsJsonType type = ms_json_peek (self->json);
  MsText text = { "", 0 };
  char *end = NULL;

  (type == MS_JSON_STRING ? ms_json_read_string : ms_json_read_raw) (self->json, &text);
  annotation.has_name = TRUE;
  annotation.name = as_bytes (key);
  annotation.value_case =
      type == MS_JSON_STRING ? MS_PB__ANNOTATION__VALUE_STRING_VALUE : MS_PB__ANNOTATION__VALUE_JSON_VALUE;
  annotation.string_value = (ProtobufCBinaryData){ text.length, (guint8 *) text.text };
  if (type == MS_JSON_BOOLEAN)
    {
      annotation.value_case = MS_PB__ANNOTATION__VALUE_BOOL_VALUE;
      annotation.bool_value = *text.text == 't';
    }
  else if (type == MS_JSON_NUMBER)
    {
      annotation.value_case =
          *text.text == '-' ? MS_PB__ANNOTATION__VALUE_SIGNED_VALUE : MS_PB__ANNOTATION__VALUE_UNSIGNED_VALUE;
      annotation.unsigned_value = g_ascii_strtoull (text.text, &end, 10);
      if (end != text.text + text.length || errno == ERANGE)
        {
          annotation.value_case = MS_PB__ANNOTATION__VALUE_REAL_VALUE;
          annotation.real_value = g_ascii_strtod (text.text, NULL);
        }
    }
  ms_array_push (self->annotations, ProtobufCBinaryData)->len =
      ms_pb__annotation__get_packed_size (&annotation);
  pack (self->packed, &annotation.base, ms_pb__annotation__get_packed_size (&annotation));
}

static void
add_args (Writer *self, guint32 item, MsPb__Event *event)
{
  MsText key;

  if (!ms_tracks_append_args (self->tracks, item, g_string_truncate (self->args, 0)))
    return;
  g_array_set_size (self->annotations, 0);
  g_string_truncate (self->packed, 0);
  ms_json_set_text (self->json, self->args->str, self->args->len);
  if (*self->args->str != '{')
    add_annotation (self, "value");
  else
    MS_JSON_FOREACH_MEMBER (self->json, &key)
      add_annotation (self, key.text);
  event->annotations = (ProtobufCBinaryData *) self->annotations->data;
  event->n_annotations = self->annotations->len;
  for (gsize i = 0, at = 0; i < event->n_annotations; at += event->annotations[i++].len)
    event->annotations[i].data = (guint8 *) self->packed->str + at;
}

/* A flow runs forwards in the trace's order, so the slice that begins first must carry its beginning. */
static void
orient_arrows (Writer *self)
{
  for (guint i = 0; i < self->arrows->len; i++)
    {
      MsArrow *arrow = &g_array_index (self->arrows, MsArrow, i);
      const MsTimeline *timeline = self->tracks->timeline;
      MsPlace from, to;

      ms_timeline_locate (timeline, arrow->from, &from);
      ms_timeline_locate (timeline, arrow->to, &to);
      arrow->early = ms_timeline_get_row (timeline, to)->start[to.index]
                         <= ms_timeline_get_row (timeline, from)->start[from.index]
                     && !ms_tracks_is_instant (self->tracks, arrow->to);
    }
}

static void
add_flows (Writer *self, guint32 item, gboolean is_end, MsPb__Event *event)
{
  g_array_set_size (self->flow_ids, 0);
  MS_BUCKET_FOREACH (arrow, &self->from, item)
    if (!is_end)
      *ms_array_push (self->flow_ids, guint64) = arrow + 1;
  if (self->trains != NULL && item < ms_cerebras_get (self->tracks->run)->n_wavelets
      && self->trains[item] != MS_NONE)
    *ms_array_push (self->flow_ids, guint64) = self->trains[item] + 1;
  event->n_flow_ids = self->flow_ids->len;
  MS_BUCKET_FOREACH (arrow, &self->to, item)
    if (g_array_index (self->arrows, MsArrow, arrow).early == is_end)
      *ms_array_push (self->flow_ids, guint64) = arrow + 1;
  event->n_terminating_flow_ids = self->flow_ids->len - event->n_flow_ids;
  event->flow_ids = (guint64 *) self->flow_ids->data;
  event->terminating_flow_ids =
      event->n_terminating_flow_ids > 0 ? event->flow_ids + event->n_flow_ids : NULL;
}

static gboolean
write_edge (const MsSlice *slice, gboolean is_end, gpointer data)
{
  Writer *self = data;
  const MsTrace *trace = ms_trace_get (self->tracks->run);
  gboolean is_instant = ms_tracks_is_instant (self->tracks, slice->item);
  MsPb__Event event = MS_PB__EVENT__INIT;

  add_flows (self, slice->item, is_end, &event);
  if (is_end)
    return is_instant || write_event (self, &event, TYPE_END, slice->end, NULL);

  const char *name = ms_tracks_get_name (self->tracks, slice, self->name),
             *category = trace != NULL ? ms_trace_get_category (trace, slice->item) : NULL;
  guint32 n_known = ms_string_pool_get_count (self->interned);
  ProtobufCBinaryData categories = as_bytes (category != NULL ? category : "");
  MsPb__InternedText text = MS_PB__INTERNED_TEXT__INIT, *texts = &text;
  MsPb__Interned interned = MS_PB__INTERNED__INIT;

  event.has_name_id = text.has_id = text.has_text = TRUE;
  event.name_id = text.id = ms_string_pool_intern (self->interned, name, -1) + 1;
  event.n_categories = category != NULL;
  event.categories = &categories;
  text.text = as_bytes (name);
  interned.n_event_names = 1;
  interned.event_names = &texts;
  add_args (self, slice->item, &event);
  return write_event (self, &event, is_instant ? TYPE_INSTANT : TYPE_BEGIN, slice->start,
                      text.id > n_known ? &interned : NULL);
}

static void
write_counter (Writer *self, const MsCounter *counter)
{
  for (guint32 i = 0; i < counter->len; i++)
    {
      MsPb__Event event = MS_PB__EVENT__INIT;

      event.has_real_value = TRUE;
      event.real_value = counter->value[i];
      if (ms_range_touches (&self->tracks->range, counter->time[i],
                            i + 1 < counter->len ? counter->time[i + 1] : G_MAXINT64)
          && !write_event (self, &event, TYPE_COUNTER, counter->time[i], NULL))
        return;
    }
}

/* Each tile has a sequence of its own, in which names are interned afresh. */
static void
begin_tile (Writer *self, guint32 group)
{
  self->sequence = group + 1;
  self->has_begun = FALSE;
  ms_string_pool_free (self->interned);
  self->interned = ms_string_pool_new ();
  describe_track (self, group + 1, 0, ms_timeline_get_group (self->tracks->timeline, group)->name, NULL);
}

void
ms_tracks_write_perfetto (const MsTracks *tracks, MsOutput *out)
{
  const MsTimeline *timeline = tracks->timeline;
  g_autofree guint32 *trains =
      ms_cerebras_get (tracks->run) != NULL ? ms_cerebras_name_trains (tracks->run) : NULL;
  g_autoptr (GArray) arrows = trains != NULL ? ms_array_new (MsArrow) : ms_tracks_list_arrows (tracks),
                     annotations = ms_array_new (ProtobufCBinaryData), flow_ids = ms_array_new (guint64);
  g_autoptr (GString) name = g_string_new (NULL), args = g_string_new (NULL), packed = g_string_new (NULL);
  g_autoptr (MsJson) json = ms_json_new_for_text ("", 0);
  Writer self = { tracks,
                  out,
                  .sequence = 1,
                  .trains = trains,
                  .interned = ms_string_pool_new (),
                  .arrows = arrows,
                  .name = name,
                  .args = args,
                  .packed = packed,
                  .annotations = annotations,
                  .flow_ids = flow_ids,
                  .json = json };

  orient_arrows (&self);
  ms_buckets_init_by (&self.from, timeline->n_items, MsArrow, (const MsArrow *) arrows->data, from,
                      arrows->len);
  ms_buckets_init_by (&self.to, timeline->n_items, MsArrow, (const MsArrow *) arrows->data, to, arrows->len);
  for (guint32 group = 0; trains == NULL && group < timeline->groups->len; group++)
    describe_track (&self, group + 1, 0, ms_timeline_get_group (timeline, group)->name, NULL);
  for (guint i = 0; i < tracks->tracks->len; i++, ms_job_advance (tracks->job, 1))
    {
      const MsLane *lane = ms_tracks_get (tracks, i)->lane;

      if (trains != NULL && (i == 0 || lane->group + 1 != self.sequence))
        begin_tile (&self, lane->group);
      self.uuid = (guint64) timeline->groups->len + i + 1;
      describe_track (&self, self.uuid, lane->group + 1, lane->name, lane);
      if (lane->counter != NULL)
        write_counter (&self, lane->counter);
      ms_track_walk (ms_tracks_get (tracks, i), write_edge, &self);
    }
  ms_string_pool_free (self.interned);
  ms_buckets_clear (&self.from);
  ms_buckets_clear (&self.to);
}
