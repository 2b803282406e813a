/* Any timeline as Perfetto's protobuf. */

#include "model/core/ms-sort.h"
#include "model/export/ms-perfetto-out.pb-c.h"
#include "model/export/ms-tracks.h"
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
  MsBuckets from, to; /* arrows by item, if there are any */
  GString *name, *args;
  MsJson *json;

  /* Of the event in hand. */
  GString *packed;     /* its annotations, end to end */
  GArray *annotations; /* ProtobufCBinaryData */
  GArray *flow_ids;    /* guint64 */
} Writer;

/* Returns the size of @message, after appending it. */
static gsize
pack (GString *out, const ProtobufCMessage *message)
{
  gsize at = out->len;

  return protobuf_c_message_pack (
      message,
      (guint8 *) g_string_set_size (out, at + protobuf_c_message_get_packed_size (message))->str + at);
}

/* Without @lane, the track is that of a group. */
static void
describe_track (Writer *self, guint64 uuid, const char *name, const MsLane *lane)
{
  MsOut__TraceOfTrack trace = MS_OUT__TRACE_OF_TRACK__INIT;
  MsOut__TrackPacket packet = MS_OUT__TRACK_PACKET__INIT;
  MsOut__Track track = MS_OUT__TRACK__INIT;
  MsOut__Counter counter = MS_OUT__COUNTER__INIT;
  MsOut__Process process = MS_OUT__PROCESS__INIT;

  track.uuid = uuid;
  track.name = process.name = (char *) name;
  track.rank = (gint32) uuid;
  track.has_child_ordering = lane == NULL;
  track.child_ordering = ORDER_BY_RANK;
  if (lane != NULL)
    {
      track.has_parent_uuid = TRUE;
      track.parent_uuid = lane->group + 1;
      track.counter = lane->counter != NULL ? &counter : NULL;
      counter.unit_name = (char *) lane->unit;
    }
  else if (self->trains != NULL)
    {
      process.pid = (gint32) (ms_timeline_get_group (self->tracks->timeline, uuid - 1)->id + 1);
      track.process = &process;
    }
  packet.sequence = self->sequence;
  packet.flags = self->has_begun ? 0 : STATE_CLEARED;
  packet.track = &track;
  trace.packet = &packet;
  self->has_begun = TRUE;
  pack (self->out->text, &trace.base);
}

/* @name may be NULL. One that is new is defined in the same packet. */
static gboolean
write_event (Writer *self, MsOut__Event *event, gint64 tick, const char *name)
{
  MsOut__TraceOfEvent trace = MS_OUT__TRACE_OF_EVENT__INIT;
  MsOut__EventPacket packet = MS_OUT__EVENT_PACKET__INIT;
  MsOut__Interned interned = MS_OUT__INTERNED__INIT;
  MsOut__InternedText text = MS_OUT__INTERNED_TEXT__INIT;

  if (name != NULL)
    {
      guint32 n_known = ms_string_pool_get_count (self->interned);

      event->has_name_id = TRUE;
      event->name_id = text.id = ms_string_pool_intern (self->interned, name, -1) + 1;
      text.text = (char *) name;
      interned.event_name = &text;
      packet.interned = text.id > n_known ? &interned : NULL;
    }
  event->track_uuid = self->uuid;
  packet.timestamp = (guint64) ms_timeline_to_ns (self->tracks->timeline, tick);
  packet.sequence = self->sequence;
  packet.flags = NEEDS_STATE;
  packet.event = event;
  trace.packet = &packet;
  pack (self->out->text, &trace.base);
  return ms_output_drain (self->out);
}

static void
add_annotation (Writer *self, const ProtobufCMessage *annotation)
{
  ms_array_push (self->annotations, ProtobufCBinaryData)->len = pack (self->packed, annotation);
}

static void
set_number (MsOut__Annotation *annotation, MsText text)
{
  char *end;

  errno = 0;
  annotation->unsigned_value = g_ascii_strtoull (text.text, &end, 10);
  annotation->value_case =
      *text.text == '-' ? MS_OUT__ANNOTATION__VALUE_SIGNED_VALUE : MS_OUT__ANNOTATION__VALUE_UNSIGNED_VALUE;
  if (end == text.text + text.length && errno != ERANGE)
    return;
  annotation->real_value = g_ascii_strtod (text.text, NULL);
  annotation->value_case = MS_OUT__ANNOTATION__VALUE_REAL_VALUE;
}

/* Reads one value. Scalars keep their types, and the rest stays JSON. */
static void
annotate_from_json (Writer *self, const char *key)
{
  MsOut__Annotation annotation = MS_OUT__ANNOTATION__INIT;
  g_autofree char *name = g_strdup (key);
  MsJsonType type = ms_json_peek (self->json);
  MsText text = { "", 0 };

  (type == MS_JSON_STRING ? ms_json_read_string : ms_json_read_raw) (self->json, &text);
  annotation.name = name;
  annotation.value_case = type == MS_JSON_BOOLEAN  ? MS_OUT__ANNOTATION__VALUE_BOOL_VALUE
                          : type == MS_JSON_STRING ? MS_OUT__ANNOTATION__VALUE_STRING_VALUE
                                                   : MS_OUT__ANNOTATION__VALUE_JSON_VALUE;
  if (type == MS_JSON_BOOLEAN)
    annotation.bool_value = *text.text == 't';
  else if (type == MS_JSON_NUMBER)
    set_number (&annotation, text);
  else
    annotation.string_value = (ProtobufCBinaryData){ text.length, (guint8 *) text.text };
  add_annotation (self, &annotation.base);
}

static void
annotate (Writer *self, MsDetail detail)
{
  MsOut__UnsignedAnnotation number = MS_OUT__UNSIGNED_ANNOTATION__INIT;
  MsOut__Annotation other = MS_OUT__ANNOTATION__INIT;

  number.name = other.name = (char *) detail.column->key;
  if (detail.value.type == MS_VALUE_TEXT)
    {
      other.value_case = MS_OUT__ANNOTATION__VALUE_STRING_VALUE;
      other.string_value = (ProtobufCBinaryData){ strlen (detail.value.text), (guint8 *) detail.value.text };
    }
  else if (detail.value.type == MS_VALUE_BOOL)
    {
      other.value_case = MS_OUT__ANNOTATION__VALUE_BOOL_VALUE;
      other.bool_value = detail.value.integer != 0;
    }
  else
    number.value = detail.value.id;
  add_annotation (self, other.value_case != MS_OUT__ANNOTATION__VALUE__NOT_SET ? &other.base : &number.base);
}

static void
add_args (Writer *self, guint32 item, MsOut__Event *event)
{
  MsDetail details[MS_MAX_DETAILS];
  guint count = ms_tracks_list_details (self->tracks, item, details);
  MsText key;

  g_array_set_size (self->annotations, 0);
  g_string_truncate (self->packed, 0);
  for (guint i = 0; i < count; i++)
    annotate (self, details[i]);
  if (count == 0 && ms_tracks_append_args (self->tracks, item, g_string_truncate (self->args, 0)))
    {
      ms_json_set_text (self->json, self->args->str, self->args->len);
      if (*self->args->str != '{')
        annotate_from_json (self, "value");
      else
        MS_JSON_FOREACH_MEMBER (self->json, &key)
          annotate_from_json (self, key.text);
    }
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
add_flows (Writer *self, guint32 item, gboolean is_end, MsOut__Event *event)
{
  GArray *ids = self->flow_ids->len > 0 ? g_array_set_size (self->flow_ids, 0) : self->flow_ids;

  if (self->trains != NULL && item < ms_cerebras_get (self->tracks->run)->n_wavelets
      && self->trains[item] != MS_NONE)
    *ms_array_push (ids, guint64) = self->trains[item] + 1;
  if (self->arrows->len > 0 && !is_end)
    MS_BUCKET_FOREACH (arrow, &self->from, item)
      *ms_array_push (ids, guint64) = arrow + 1;
  event->n_flow_ids = ids->len;
  if (self->arrows->len > 0)
    MS_BUCKET_FOREACH (arrow, &self->to, item)
      if (g_array_index (self->arrows, MsArrow, arrow).early == is_end)
        *ms_array_push (ids, guint64) = arrow + 1;
  if (ids->len == 0)
    return;
  event->flow_ids = (guint64 *) ids->data;
  event->terminating_flow_ids = event->flow_ids + event->n_flow_ids;
  event->n_terminating_flow_ids = ids->len - event->n_flow_ids;
}

static gboolean
write_edge (const MsSlice *slice, gboolean is_end, gpointer data)
{
  Writer *self = data;
  const MsTrace *trace = ms_trace_get (self->tracks->run);
  gboolean is_instant = ms_tracks_is_instant (self->tracks, slice->item);
  MsOut__Event event = MS_OUT__EVENT__INIT;

  if (is_end && is_instant)
    return TRUE;
  event.type = is_end ? TYPE_END : is_instant ? TYPE_INSTANT : TYPE_BEGIN;
  add_flows (self, slice->item, is_end, &event);
  if (is_end)
    return write_event (self, &event, slice->end, NULL);
  event.category = trace != NULL ? (char *) ms_trace_get_category (trace, slice->item) : NULL;
  add_args (self, slice->item, &event);
  return write_event (self, &event, slice->start, ms_tracks_get_name (self->tracks, slice, self->name));
}

static void
write_counter (Writer *self, const MsCounter *counter)
{
  MsOut__Event event = MS_OUT__EVENT__INIT;

  event.type = TYPE_COUNTER;
  event.has_real_value = TRUE;
  for (guint32 i = 0; i < counter->len; i++)
    {
      event.real_value = ms_counter_get_value (counter, i);
      if (ms_range_touches (&self->tracks->range, ms_counter_get_time (counter, i),
                            i + 1 < counter->len ? ms_counter_get_time (counter, i + 1) : G_MAXINT64)
          && !write_event (self, &event, ms_counter_get_time (counter, i), NULL))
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
  describe_track (self, group + 1, ms_timeline_get_group (self->tracks->timeline, group)->name, NULL);
}

void
ms_tracks_write_perfetto (const MsTracks *tracks, MsOutput *out)
{
  const MsTimeline *timeline = tracks->timeline;
  g_autofree guint32 *trains =
      ms_cerebras_get (tracks->run) != NULL ? ms_cerebras_name_trains (tracks->run) : NULL;
  g_autoptr (GArray) arrows = trains != NULL ? ms_array_new (MsArrow) : ms_tracks_list_arrows (tracks);
  g_autoptr (GString) name = g_string_new (NULL), args = g_string_new (NULL), packed = g_string_new (NULL);
  g_autoptr (GArray) annotations = ms_array_new (ProtobufCBinaryData), flow_ids = ms_array_new (guint64);
  g_autoptr (MsJson) json = ms_json_new_for_text ("", 0);
  guint32 n_ends = arrows->len > 0 ? timeline->n_items : 0;
  Writer self = { tracks,
                  out,
                  .sequence = 1,
                  .trains = trains,
                  .interned = ms_string_pool_new (),
                  .arrows = arrows,
                  .name = name,
                  .args = args,
                  .json = json,
                  .packed = packed,
                  .annotations = annotations,
                  .flow_ids = flow_ids };

  orient_arrows (&self);
  ms_buckets_init_by (&self.from, n_ends, MsArrow, (const MsArrow *) arrows->data, from, arrows->len);
  ms_buckets_init_by (&self.to, n_ends, MsArrow, (const MsArrow *) arrows->data, to, arrows->len);
  for (guint32 group = 0; trains == NULL && group < timeline->groups->len; group++)
    describe_track (&self, group + 1, ms_timeline_get_group (timeline, group)->name, NULL);
  for (guint i = 0; i < tracks->tracks->len; i++, ms_job_advance (tracks->job, 1))
    {
      const MsLane *lane = ms_tracks_get (tracks, i)->lane;

      if (trains != NULL && (i == 0 || lane->group + 1 != self.sequence))
        begin_tile (&self, lane->group);
      self.uuid = (guint64) timeline->groups->len + i + 1;
      describe_track (&self, self.uuid, lane->name, lane);
      if (lane->counter != NULL)
        write_counter (&self, lane->counter);
      ms_track_walk (ms_tracks_get (tracks, i), write_edge, &self);
    }
  ms_string_pool_free (self.interned);
  ms_buckets_clear (&self.from);
  ms_buckets_clear (&self.to);
}
