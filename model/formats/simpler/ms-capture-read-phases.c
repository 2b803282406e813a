/* The parts of a records file that time schedulers, orchestrators and the host. */

#include "model/formats/simpler/ms-capture-private.h"
#include "model/io/ms-json-writer.h"

enum
{
  KEY_START,
  KEY_END,
  KEY_START_HOST,
  KEY_END_HOST,
  KEY_START_US,
  KEY_END_US,
  KEY_KIND,
  KEY_PHASE,
  KEY_LOOP,
  KEY_SUBMIT,
  KEY_DETAIL,
  KEY_PROCESSED,
  KEY_TASK,
  KEY_EPOCH,
  KEY_POP_HIT,
  KEY_POP_MISS,
  KEY_QUEUE_AT_START,
  KEY_QUEUE_AT_END,
  KEY_RECORD,
};
static const char *const phase_keys[] = {
  "start_cycles", "end_cycles", "start_host_ns", "end_host_ns", "start_time_us",   "end_time_us",
  "kind",         "phase",      "loop_iter",     "submit_idx",  "detail",          "tasks_processed",
  "task_id",      "run_epoch",  "pop_hit",       "pop_miss",    "shared_at_start", "shared_at_end",
  "record_index",
};

static guint32
read_count (MsCaptureDraft *self)
{
  gint64 count = 0;

  ms_json_read_int (self->json, &count);
  return (guint32) CLAMP (count, 0, G_MAXUINT32);
}

static gboolean
read_queues (MsCaptureDraft *self, guint32 *depths)
{
  guint count = 0;

  if (!ms_json_enter_array (self->json))
    return FALSE;
  for (; ms_json_next_element (self->json); count++)
    depths[count % MS_N_QUEUES] = read_count (self);
  return count == MS_N_QUEUES;
}

static void
read_kind (MsCaptureDraft *self, MsPhase *phase)
{
  MsText kind;

  if (!ms_json_read_string (self->json, &kind))
    return;
  if (kind.length > strlen ("orch_") && memcmp (kind.text, "orch_", strlen ("orch_")) == 0)
    kind = (MsText){ kind.text + strlen ("orch_"), kind.length - strlen ("orch_") };

  if (ms_text_is (kind, "resolve_standalone"))
    phase->flags |= MS_PHASE_STANDALONE;
  if (ms_text_is (kind, "resolve_standalone") || ms_text_is (kind, "fanout"))
    phase->kind = MS_PHASE_RESOLVE;
  else if (ms_text_is (kind, "prestage"))
    phase->kind = MS_PHASE_EARLY_DISPATCH;
  else
    phase->kind = ms_string_pool_intern (self->capture->words, kind.text, (gssize) kind.length);
}

static void
read_extra (MsCaptureDraft *self, GString **extras)
{
  MsText value;

  *extras = *extras == NULL ? g_string_new ("{") : g_string_append_c (*extras, ',');
  ms_json_append_string (*extras, ms_json_get_other_key (self->json));
  if (ms_json_read_raw (self->json, &value))
    g_string_append_len (g_string_append_c (*extras, ':'), value.text, (gssize) value.length);
}

/* Reads a record, or the metrics of one. Returns FALSE if the value is not an object. */
static gboolean
read_phase (MsCaptureDraft *self, MsPhase *phase, gint64 *record_index)
{
  g_autoptr (GString) extras = NULL;

  *phase = (MsPhase){ .kind = MS_NONE, .track = self->tracks->len, .run = MS_NONE, .extras = MS_NONE };
  if (!ms_json_enter_object (self->json))
    return FALSE;
  for (int key; (key = ms_json_next_key (self->json, &self->phase_keys)) != MS_JSON_END;)
    switch (key)
      {
      case KEY_START:
      case KEY_START_HOST:
        phase->start = ms_capture_read_stamp (self, phase_keys[key]);
        break;
      case KEY_END:
      case KEY_END_HOST:
        phase->end = ms_capture_read_stamp (self, phase_keys[key]);
        break;
      case KEY_START_US:
        phase->start = ms_capture_read_microseconds (self, phase_keys[key]);
        break;
      case KEY_END_US:
        phase->end = ms_capture_read_microseconds (self, phase_keys[key]);
        break;
      case KEY_KIND:
      case KEY_PHASE:
        read_kind (self, phase);
        break;
      case KEY_LOOP:
      case KEY_SUBMIT:
      case KEY_DETAIL:
        ms_json_read_int (self->json, &phase->number);
        break;
      case KEY_PROCESSED:
        phase->tasks_processed = read_count (self);
        break;
      case KEY_TASK:
        if (ms_json_read_id (self->json, &phase->task_id) && phase->task_id != G_MAXUINT64)
          phase->flags |= MS_PHASE_HAS_TASK;
        break;
      case KEY_EPOCH:
        phase->run = ms_capture_read_epoch (self);
        break;
      case KEY_POP_HIT:
      case KEY_POP_MISS:
        *(key == KEY_POP_HIT ? &phase->pop_hits : &phase->pop_misses) = read_count (self);
        phase->flags |= MS_PHASE_HAS_POPS;
        break;
      case KEY_QUEUE_AT_START:
        phase->flags |= read_queues (self, phase->queue_at_start) ? MS_PHASE_HAS_QUEUE_AT_START : 0;
        break;
      case KEY_QUEUE_AT_END:
        phase->flags |= read_queues (self, phase->queue_at_end) ? MS_PHASE_HAS_QUEUE_AT_END : 0;
        break;
      case KEY_RECORD:
        ms_json_read_int (self->json, record_index);
        break;
      default:
        read_extra (self, &extras);
      }
  if (extras != NULL)
    {
      g_string_append_c (extras, '}');
      phase->extras = ms_string_pool_intern_bytes (self->capture->extras, extras->str, extras->len);
    }
  return TRUE;
}

static MsTrack
begin_track (const MsCaptureDraft *self, MsTrackKind kind, gint64 index)
{
  return (MsTrack){ .kind = kind,
                    .scheduler = kind == MS_TRACK_SCHEDULER ? MS_SCHEDULER_AICPU : MS_SCHEDULER_NONE,
                    .index = index,
                    .worker_id = -1,
                    .first = self->phases->len };
}

static void
end_track (MsCaptureDraft *self, MsTrack *track)
{
  track->count = self->phases->len - track->first;
  g_array_append_vals (self->tracks, track, 1);
}

static void
read_records (MsCaptureDraft *self, MsTrackKind kind)
{
  gboolean submits = kind == MS_TRACK_ORCHESTRATOR || kind == MS_TRACK_HOST_ORCHESTRATOR;
  gint64 unused;
  MsPhase phase;

  if (!ms_json_enter_array (self->json))
    return;
  while (ms_json_next_element (self->json))
    {
      if (!read_phase (self, &phase, &unused))
        ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a phase record is not an object"));
      if (phase.end < phase.start && kind == MS_TRACK_SCHEDULER)
        ms_json_fail (self->json, MS_ERROR_MALFORMED,
                      _ ("bad timing: a scheduler record ends before it starts"));
      if (phase.kind == MS_NONE)
        phase.kind = submits ? MS_PHASE_SUBMIT : ms_string_pool_intern (self->capture->words, "unknown", -1);
      phase.end = MAX (phase.end, phase.start);
      *ms_array_push (self->phases, MsPhase) = phase;
    }
}

static void
read_track (MsCaptureDraft *self, MsTrackKind kind, gint64 index)
{
  MsTrack track = begin_track (self, kind, index);

  read_records (self, kind);
  end_track (self, &track);
}

/* Keeps each record's index in its number. */
static void
read_metrics (MsCaptureDraft *self, GArray *metrics)
{
  MsPhase metric;

  if (!ms_json_enter_array (self->json))
    return;
  while (ms_json_next_element (self->json))
    {
      gint64 index = -1;

      read_phase (self, &metric, &index);
      metric.number = index;
      g_array_append_val (metrics, metric);
    }
}

static void
apply_metric (MsPhase *phase, const MsPhase *metric)
{
  phase->flags |=
      metric->flags & (MS_PHASE_HAS_POPS | MS_PHASE_HAS_QUEUE_AT_START | MS_PHASE_HAS_QUEUE_AT_END);
  if (metric->flags & MS_PHASE_HAS_POPS)
    {
      phase->pop_hits = metric->pop_hits;
      phase->pop_misses = metric->pop_misses;
    }
  if (metric->flags & MS_PHASE_HAS_QUEUE_AT_START)
    memcpy (phase->queue_at_start, metric->queue_at_start, sizeof phase->queue_at_start);
  if (metric->flags & MS_PHASE_HAS_QUEUE_AT_END)
    memcpy (phase->queue_at_end, metric->queue_at_end, sizeof phase->queue_at_end);
  if (metric->extras != MS_NONE)
    phase->extras = metric->extras;
}

static void
read_recorder_state (MsCaptureDraft *self, MsTrack *track)
{
  MsText key;

  if (!ms_json_enter_object (self->json))
    return;
  while (ms_json_next_member (self->json, &key))
    {
      if (ms_text_is (key, "dropped"))
        track->dropped = read_count (self);
      else if (ms_text_is (key, "truncated"))
        ms_json_read_boolean (self->json, &track->truncated);
      else
        ms_json_skip (self->json);
    }
}

static void
read_stream (MsCaptureDraft *self)
{
  g_autoptr (GArray) metrics = ms_array_new (MsPhase);
  MsTrack track = begin_track (self, MS_TRACK_SCHEDULER, -1);
  MsText key;

  if (!ms_json_enter_object (self->json))
    return;
  while (ms_json_next_member (self->json, &key))
    {
      if (ms_text_is (key, "producer"))
        track.scheduler = ms_capture_read_producer (self);
      else if (ms_text_is (key, "scheduler_id"))
        ms_json_read_int (self->json, &track.index);
      else if (ms_text_is (key, "worker_id"))
        ms_json_read_int (self->json, &track.worker_id);
      else if (ms_text_is (key, "capture"))
        read_recorder_state (self, &track);
      else if (ms_text_is (key, "records"))
        read_records (self, track.kind);
      else if (ms_text_is (key, "metrics"))
        read_metrics (self, metrics);
      else
        ms_json_skip (self->json);
    }
  end_track (self, &track);
  for (guint i = 0; i < metrics->len; i++)
    {
      const MsPhase *metric = &g_array_index (metrics, MsPhase, i);

      if (metric->number >= 0 && metric->number < track.count)
        apply_metric (&g_array_index (self->phases, MsPhase, track.first + metric->number), metric);
      else
        ms_json_fail (self->json, MS_ERROR_MALFORMED,
                      _ ("a metric’s record_index is outside the stream that ends here"));
    }
}

static void
read_streams (MsCaptureDraft *self)
{
  MsText key;

  if (!ms_json_enter_object (self->json))
    return;
  while (ms_json_next_member (self->json, &key))
    {
      if (!ms_text_is (key, "streams"))
        ms_json_skip (self->json);
      else if (ms_json_enter_array (self->json))
        while (ms_json_next_element (self->json))
          read_stream (self);
    }
}

static void
read_lifecycle (MsCaptureDraft *self, MsTrackKind kind, gint64 position)
{
  static const char *const names[] = {
    "handshake_partition", "topology_config", "context_publish", "bootstrap_wait",
    "register_release",    "exit_signal",     "exit_wait"
  };
  /* A start and an end for each name, and then the thread. */
  static const char *const fields[] = {
    "handshake_start_cycles",      "handshake_complete_cycles",    "config_start_cycles",
    "topology_complete_cycles",    "context_publish_start_cycles", "context_publish_complete_cycles",
    "bootstrap_wait_start_cycles", "bootstrap_complete_cycles",    "register_release_start_cycles",
    "register_release_end_cycles", "exit_signal_start_cycles",     "exit_signal_end_cycles",
    "exit_wait_start_cycles",      "exit_wait_end_cycles",         "aicpu_thread_id",
  };
  enum
  {
    THREAD = 2 * G_N_ELEMENTS (names)
  };
  MsJsonKeys keys = MS_JSON_KEYS (fields);
  gint64 values[THREAD + 1] = { [THREAD] = position };

  if (!ms_json_enter_object (self->json))
    return;
  for (int key; (key = ms_json_next_wanted (self->json, &keys)) != MS_JSON_END;)
    ms_json_read_int (self->json, &values[key]);

  MsTrack track = begin_track (
      self, kind, values[THREAD] >= 0 && values[THREAD] <= G_MAXINT32 ? values[THREAD] : position);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      gint64 start = values[2 * i], end = values[2 * i + 1];

      if (start > 0 && end >= start && end < MS_MAX_TICK / 2)
        *ms_array_push (self->phases, MsPhase) =
            (MsPhase){ .start = start,
                       .end = end,
                       .kind = ms_string_pool_intern (self->capture->words, names[i], -1),
                       .track = self->tracks->len,
                       .run = MS_NONE,
                       .extras = MS_NONE };
    }
  end_track (self, &track);
}

gboolean
ms_capture_read_phases (MsCaptureDraft *self, MsText key)
{
  static const struct
  {
    const char *key;
    MsTrackKind kind;
    void (*read) (MsCaptureDraft *self, MsTrackKind kind, gint64 position);
  } arrays[] = {
    { "aicpu_scheduler_phases", MS_TRACK_SCHEDULER, read_track },
    { "aicpu_orchestrator_phases", MS_TRACK_ORCHESTRATOR, read_track },
    { "host_orchestrator_phases", MS_TRACK_HOST_ORCHESTRATOR, read_track },
    { "aicpu_lifecycle_records", MS_TRACK_LIFECYCLE, read_lifecycle },
  };

  self->phase_keys = MS_JSON_KEYS (phase_keys);
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    if (ms_text_is (key, arrays[i].key))
      {
        if (ms_json_enter_array (self->json))
          for (gint64 position = 0; ms_json_next_element (self->json); position++)
            arrays[i].read (self, arrays[i].kind, position);
        return TRUE;
      }
  if (ms_text_is (key, "scheduler_records"))
    read_streams (self);
  else if (ms_text_is (key, "host_device_uploads"))
    read_track (self, MS_TRACK_HOST_UPLOADS, 0);
  else
    return FALSE;
  return TRUE;
}
