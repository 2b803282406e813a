/* Any timeline as Perfetto's protobuf. */

#include "model/core/ms-sort.h"
#include "model/export/ms-tracks.h"
#include "model/export/ms-wire.h"
#include "model/formats/trace-event/ms-trace.h"
#include "model/io/ms-json.h"

#include <errno.h>

/* The fields that are written, by message. The reader's ms-perfetto.proto declares them. */
enum
{
  TRACE_PACKET = 1,

  PACKET_TIMESTAMP = 8,
  PACKET_SEQUENCE = 10,
  PACKET_EVENT = 11,
  PACKET_INTERNED = 12,
  PACKET_FLAGS = 13,
  PACKET_TRACK = 60,

  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_PARENT_UUID = 5,
  TRACK_COUNTER = 8,
  TRACK_CHILD_ORDERING = 11,
  TRACK_RANK = 12,

  PROCESS_PID = 1,
  PROCESS_NAME = 6,

  COUNTER_UNIT_NAME = 6,

  EVENT_ANNOTATION = 4,
  EVENT_TYPE = 9,
  EVENT_NAME_ID = 10,
  EVENT_TRACK_UUID = 11,
  EVENT_CATEGORY = 22,
  EVENT_REAL_VALUE = 44,
  EVENT_FLOW_ID = 47,
  EVENT_TERMINATING_FLOW_ID = 48,

  ANNOTATION_BOOL = 2,
  ANNOTATION_UNSIGNED = 3,
  ANNOTATION_SIGNED = 4,
  ANNOTATION_REAL = 5,
  ANNOTATION_STRING = 6,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,

  INTERNED_EVENT_NAME = 2,
  INTERNED_TEXT_ID = 1,
  INTERNED_TEXT = 2,
};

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
  gsize packet, event;   /* where the open ones start */
  const guint32 *trains; /* by wavelet, in place of arrows; NULL unless the run is of tiles */
  MsStringPool *interned;
  GArray *arrows;
  MsBuckets from, to; /* arrows by item, if there are any */
  GString *name, *args;
  MsJson *json;
} Writer;

static void
begin_packet (Writer *self, guint flags)
{
  GString *out = self->out->text;

  self->packet = ms_wire_open (out, TRACE_PACKET);
  ms_wire_put_varint (out, PACKET_SEQUENCE, self->sequence);
  ms_wire_put_varint (out, PACKET_FLAGS, self->has_begun ? flags : STATE_CLEARED);
  self->has_begun = TRUE;
}

/* Without @lane, the track is that of a group. */
static void
describe_track (Writer *self, guint64 uuid, const char *name, const MsLane *lane)
{
  GString *out = self->out->text;

  begin_packet (self, 0);

  gsize track = ms_wire_open (out, PACKET_TRACK);

  ms_wire_put_varint (out, TRACK_UUID, uuid);
  ms_wire_put_text (out, TRACK_NAME, name);
  ms_wire_put_varint (out, TRACK_RANK, uuid);
  if (lane != NULL)
    ms_wire_put_varint (out, TRACK_PARENT_UUID, lane->group + 1);
  else
    ms_wire_put_varint (out, TRACK_CHILD_ORDERING, ORDER_BY_RANK);
  if (lane != NULL && lane->counter != NULL)
    {
      gsize counter = ms_wire_open (out, TRACK_COUNTER);

      if (lane->unit != NULL)
        ms_wire_put_text (out, COUNTER_UNIT_NAME, lane->unit);
      ms_wire_close (out, counter);
    }
  if (lane == NULL && self->trains != NULL)
    {
      gsize process = ms_wire_open (out, TRACK_PROCESS);

      ms_wire_put_varint (out, PROCESS_PID, ms_timeline_get_group (self->tracks->timeline, uuid - 1)->id + 1);
      ms_wire_put_text (out, PROCESS_NAME, name);
      ms_wire_close (out, process);
    }
  ms_wire_close (out, track);
  ms_wire_close (out, self->packet);
}

/* Returns the id of @name, after defining it in the open packet if it is new. */
static guint32
intern_name (Writer *self, const char *name)
{
  GString *out = self->out->text;
  guint32 n_known = ms_string_pool_get_count (self->interned),
          id = ms_string_pool_intern (self->interned, name, -1) + 1;

  if (id <= n_known)
    return id;

  gsize interned = ms_wire_open (out, PACKET_INTERNED), text = ms_wire_open (out, INTERNED_EVENT_NAME);

  ms_wire_put_varint (out, INTERNED_TEXT_ID, id);
  ms_wire_put_text (out, INTERNED_TEXT, name);
  ms_wire_close (out, text);
  ms_wire_close (out, interned);
  return id;
}

/* @name may be NULL. */
static void
begin_event (Writer *self, guint type, gint64 tick, const char *name)
{
  GString *out = self->out->text;

  begin_packet (self, NEEDS_STATE);
  ms_wire_put_varint (out, PACKET_TIMESTAMP, ms_timeline_to_ns (self->tracks->timeline, tick));

  guint32 name_id = name != NULL ? intern_name (self, name) : 0;

  self->event = ms_wire_open (out, PACKET_EVENT);
  ms_wire_put_varint (out, EVENT_TYPE, type);
  ms_wire_put_varint (out, EVENT_TRACK_UUID, self->uuid);
  if (name != NULL)
    ms_wire_put_varint (out, EVENT_NAME_ID, name_id);
}

static gboolean
end_event (Writer *self)
{
  ms_wire_close (self->out->text, self->event);
  ms_wire_close (self->out->text, self->packet);
  return ms_output_drain (self->out);
}

static void
put_number (GString *out, MsText text)
{
  char *end;

  errno = 0;

  guint64 whole = g_ascii_strtoull (text.text, &end, 10);

  if (end == text.text + text.length && errno != ERANGE)
    ms_wire_put_varint (out, *text.text == '-' ? ANNOTATION_SIGNED : ANNOTATION_UNSIGNED, whole);
  else
    ms_wire_put_double (out, ANNOTATION_REAL, g_ascii_strtod (text.text, NULL));
}

/* Reads one value. Scalars keep their types, and the rest stays JSON. */
static void
annotate_from_json (Writer *self, const char *key)
{
  GString *out = self->out->text;
  gsize annotation = ms_wire_open (out, EVENT_ANNOTATION);

  ms_wire_put_text (out, ANNOTATION_NAME, key);

  MsJsonType type = ms_json_peek (self->json);
  MsText text = { "", 0 };

  (type == MS_JSON_STRING ? ms_json_read_string : ms_json_read_raw) (self->json, &text);
  if (type == MS_JSON_BOOLEAN)
    ms_wire_put_varint (out, ANNOTATION_BOOL, *text.text == 't');
  else if (type == MS_JSON_NUMBER)
    put_number (out, text);
  else
    ms_wire_put_bytes (out, type == MS_JSON_STRING ? ANNOTATION_STRING : ANNOTATION_JSON, text.text,
                       text.length);
  ms_wire_close (out, annotation);
}

static void
annotate (GString *out, MsDetail detail)
{
  gsize annotation = ms_wire_open (out, EVENT_ANNOTATION);

  ms_wire_put_text (out, ANNOTATION_NAME, detail.column->key);
  if (detail.value.type == MS_VALUE_TEXT)
    ms_wire_put_text (out, ANNOTATION_STRING, detail.value.text);
  else
    ms_wire_put_varint (out, detail.value.type == MS_VALUE_BOOL ? ANNOTATION_BOOL : ANNOTATION_UNSIGNED,
                        detail.value.id);
  ms_wire_close (out, annotation);
}

static void
add_args (Writer *self, guint32 item)
{
  MsDetail details[MS_MAX_DETAILS];
  guint count = ms_tracks_list_details (self->tracks, item, details);
  MsText key;

  for (guint i = 0; i < count; i++)
    annotate (self->out->text, details[i]);
  if (count > 0 || !ms_tracks_append_args (self->tracks, item, g_string_truncate (self->args, 0)))
    return;
  ms_json_set_text (self->json, self->args->str, self->args->len);
  if (*self->args->str != '{')
    annotate_from_json (self, "value");
  else
    MS_JSON_FOREACH_MEMBER (self->json, &key)
      annotate_from_json (self, key.text);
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
add_flows (Writer *self, guint32 item, gboolean is_end)
{
  GString *out = self->out->text;

  if (self->trains != NULL && item < ms_cerebras_get (self->tracks->run)->n_wavelets
      && self->trains[item] != MS_NONE)
    ms_wire_put_fixed64 (out, EVENT_FLOW_ID, self->trains[item] + 1);
  if (self->arrows->len == 0)
    return;
  MS_BUCKET_FOREACH (arrow, &self->from, item)
    if (!is_end)
      ms_wire_put_fixed64 (out, EVENT_FLOW_ID, arrow + 1);
  MS_BUCKET_FOREACH (arrow, &self->to, item)
    if (g_array_index (self->arrows, MsArrow, arrow).early == is_end)
      ms_wire_put_fixed64 (out, EVENT_TERMINATING_FLOW_ID, arrow + 1);
}

static gboolean
write_edge (const MsSlice *slice, gboolean is_end, gpointer data)
{
  Writer *self = data;
  const MsTrace *trace = ms_trace_get (self->tracks->run);
  gboolean is_instant = ms_tracks_is_instant (self->tracks, slice->item);

  if (is_end && is_instant)
    return TRUE;
  if (is_end)
    begin_event (self, TYPE_END, slice->end, NULL);
  else
    {
      begin_event (self, is_instant ? TYPE_INSTANT : TYPE_BEGIN, slice->start,
                   ms_tracks_get_name (self->tracks, slice, self->name));
      if (trace != NULL && ms_trace_get_category (trace, slice->item) != NULL)
        ms_wire_put_text (self->out->text, EVENT_CATEGORY, ms_trace_get_category (trace, slice->item));
      add_args (self, slice->item);
    }
  add_flows (self, slice->item, is_end);
  return end_event (self);
}

static void
write_counter (Writer *self, const MsCounter *counter)
{
  for (guint32 i = 0; i < counter->len; i++)
    {
      if (!ms_range_touches (&self->tracks->range, counter->time[i],
                             i + 1 < counter->len ? counter->time[i + 1] : G_MAXINT64))
        continue;
      begin_event (self, TYPE_COUNTER, counter->time[i], NULL);
      ms_wire_put_double (self->out->text, EVENT_REAL_VALUE, counter->value[i]);
      if (!end_event (self))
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
  g_autoptr (GString) name = g_string_new (NULL), args = g_string_new (NULL);
  g_autoptr (MsJson) json = ms_json_new_for_text ("", 0);
  guint32 n_ends = arrows->len > 0 ? timeline->n_items : 0;
  Writer self = {
    tracks,           out,          .sequence = 1, .trains = trains, .interned = ms_string_pool_new (),
    .arrows = arrows, .name = name, .args = args,  .json = json
  };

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
