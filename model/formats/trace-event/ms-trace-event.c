#include "model/formats/trace-event/ms-trace-event.h"

#include "model/formats/trace-event/ms-trace-private.h"
#include "model/io/ms-json-writer.h"

/* The top-level values that are kept as properties: each, and all together. */
#define MAX_PROPERTY_LENGTH (8 << 10)
#define MAX_PROPERTIES_LENGTH (64 << 10)

/* Times are written in µs and kept in ns. */
#define TIME_PLACES 3

typedef enum
{
  PH,
  TS,
  DUR,
  PID,
  TID,
  NAME,
  CAT,
  ARGS,
  ID,
  ID2,
  SCOPE,
  REACH,
  BINDING_POINT,
  BIND_ID,
  FLOW_IN,
  FLOW_OUT,
  TTS,
  TDUR
} Key;

/* The last two are not read, but a key that is listed is passed quickest. */
static const char *const key_names[] = { "ph",  "ts",      "dur",     "pid",      "tid",   "name",
                                         "cat", "args",    "id",      "id2",      "scope", "s",
                                         "bp",  "bind_id", "flow_in", "flow_out", "tts",   "tdur" };

typedef struct
{
  MsRun *run;
  MsJson *json;
  MsTraceBuilder *builder;
  MsTrace *trace;
  MsJsonKeys keys;
  MsIdMap threads; /* tracks, by pid and tid */
  guint32 zero;    /* the string that a missing pid or tid stands for */
} Reader;

/* Returns @fallback for a value that is neither a string nor a number. */
static inline guint32
read_string (Reader *self, guint32 fallback)
{
  MsText text;

  return ms_json_read_text (self->json, &text)
             ? ms_string_pool_intern (self->trace->strings, text.text, (gssize) text.length)
             : fallback;
}

/* Returns NUL for anything but a string of one letter. */
static inline char
read_letter (MsJson *json)
{
  MsText text;

  return ms_json_read_string (json, &text) && text.length == 1 ? *text.text : '\0';
}

static gboolean
read_flag (MsJson *json)
{
  MsText text;

  return ms_json_read_raw (json, &text) && (ms_text_is (text, "true") || ms_text_is (text, "1"));
}

static void
read_scoped_id (Reader *self, MsTraceEvent *event)
{
  MsText key;

  MS_JSON_FOREACH_MEMBER (self->json, &key)
    if (ms_text_is (key, "local") || ms_text_is (key, "global"))
      {
        event->id_is_local = ms_text_is (key, "local");
        event->id = read_string (self, MS_NONE);
      }
    else
      ms_json_skip (self->json);
}

static inline void
read_field (Reader *self, int key, MsTraceEvent *event)
{
  MsJson *json = self->json;
  MsText text;

  switch (key)
    {
    case PH:
      event->phase = read_letter (json);
      break;
    case TS:
      event->has_time = ms_json_read_scaled (json, TIME_PLACES, &event->time);
      break;
    case DUR:
      ms_json_read_scaled (json, TIME_PLACES, &event->duration);
      break;
    case NAME:
      if (ms_json_read_text (json, &text))
        event->name = ms_intern_name (self->run->names, text);
      break;
    case CAT:
      if (ms_json_read_text (json, &text) && text.length > 0)
        event->category = ms_string_pool_intern (self->trace->strings, text.text, (gssize) text.length);
      break;
    case ARGS:
      if (ms_json_read_raw (json, &text))
        event->args = ms_trace_builder_keep_args (self->builder, text);
      break;
    case ID:
      event->id = read_string (self, event->id);
      break;
    case ID2:
      read_scoped_id (self, event);
      break;
    case SCOPE:
      event->scope = read_string (self, MS_NONE);
      break;
    case REACH:
      event->reach = read_letter (json);
      break;
    case BINDING_POINT:
      event->binds_enclosing = read_letter (json) == 'e';
      break;
    case BIND_ID:
      event->bind_id = read_string (self, MS_NONE);
      break;
    case FLOW_IN:
      event->flows_in = read_flag (json);
      break;
    case FLOW_OUT:
      event->flows_out = read_flag (json);
      break;
    default:
      ms_json_skip (json);
    }
}

static void
find_thread (Reader *self, guint32 pid, guint32 tid, MsTraceEvent *event)
{
  event->thread = ms_id_map_lookup (&self->threads, ms_pair_key (pid, tid));
  if (event->thread == MS_NONE)
    {
      event->thread =
          ms_trace_builder_find_track (self->builder, (MsTraceKey){ MS_TRACE_KEY_OWN, { pid, tid } },
                                       MS_TRACK_THREAD, ms_trace_builder_find_process (self->builder, pid));
      ms_trace_builder_get_track (self->builder, event->thread)->identity.id = tid;
      ms_id_map_add (&self->threads, ms_pair_key (pid, tid), event->thread);
    }
  event->process = ms_trace_builder_get_track (self->builder, event->thread)->process;
}

static void
read_event (Reader *self)
{
  MsTraceEvent event = MS_TRACE_EVENT_INIT;
  guint32 pid = self->zero, tid = self->zero;
  gboolean is_object = ms_json_enter_object (self->json), is_empty = is_object;

  for (int key; is_object && (key = ms_json_next_key (self->json, &self->keys)) != MS_JSON_END;
       is_empty = FALSE)
    if (key == PID)
      pid = read_string (self, self->zero);
    else if (key == TID)
      tid = read_string (self, self->zero);
    else
      read_field (self, key, &event);
  if (ms_json_failed (self->json))
    self->trace->truncated = is_object;
  else if (!is_empty)
    {
      self->trace->counts.records++;
      find_thread (self, pid, tid, &event);
      ms_trace_builder_add_event (self->builder, &event);
    }
}

static void
read_events (Reader *self)
{
  MS_JSON_FOREACH_ELEMENT (self->json)
    if (!ms_trace_builder_is_full (self->builder))
      read_event (self);
    else
      ms_json_fail (self->json, MS_ERROR_LIMIT, _ ("there are more than the limit of %u events of one kind"),
                    MS_TRACE_MAX_RECORDS);
}

/* Skips a value, and returns whether there was anything in it. */
static gboolean
skip_data (MsJson *json)
{
  gboolean has_data = FALSE;
  MsText text;

  if (ms_json_peek (json) == MS_JSON_ARRAY)
    MS_JSON_FOREACH_ELEMENT (json)
      {
        has_data = TRUE;
        ms_json_skip (json);
      }
  else if (ms_json_peek (json) == MS_JSON_OBJECT)
    MS_JSON_FOREACH_MEMBER (json, &text)
      {
        has_data = TRUE;
        ms_json_skip (json);
      }
  else
    has_data = ms_json_read_string (json, &text) && text.length > 0;
  return has_data;
}

static void
read_other_member (Reader *self, const char *key)
{
  static const char *const unread[] = { "systemTraceEvents", "stackFrames", "samples", NULL };
  GString *properties = self->trace->properties;
  MsText value;

  if (g_strv_contains (unread, key))
    {
      if (skip_data (self->json))
        ms_warn (self->run->notices, _ ("The trace’s “%s” is not read."), key);
    }
  else if (ms_json_read_raw (self->json, &value) && strlen (key) + value.length <= MAX_PROPERTY_LENGTH
           && properties->len < MAX_PROPERTIES_LENGTH)
    {
      ms_json_append_string (properties->len > 0 ? g_string_append_c (properties, ',') : properties, key);
      g_string_append_len (g_string_append_c (properties, ':'), value.text, (gssize) value.length);
    }
}

static void
read_document (Reader *self)
{
  MsText key;

  if (ms_json_peek (self->json) == MS_JSON_ARRAY)
    {
      read_events (self);
      return;
    }
  MS_JSON_FOREACH_MEMBER (self->json, &key)
    {
      g_autofree char *name = g_strdup (key.text);

      if (strcmp (name, "traceEvents") == 0)
        {
          read_events (self);
          continue;
        }
      read_other_member (self, name);
      if (ms_json_is_cut_off (self->json))
        ms_note (self->run->notices, _ ("The file is cut off after its events."));
    }
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (paths[0], job, error);

  if (json == NULL)
    return FALSE;

  g_autoptr (MsTraceBuilder) builder = ms_trace_builder_new (run->names);
  Reader reader = { run, json, builder, ms_trace_builder_get_trace (builder), MS_JSON_KEYS (key_names) };

  reader.zero = ms_string_pool_intern (reader.trace->strings, "0", -1);
  json->loose = TRUE;
  read_document (&reader);
  ms_id_map_clear (&reader.threads);

  /* Writers that are killed leave the brackets open, and some never mean to close them. */
  if (!ms_json_is_cut_off (json) && !ms_json_finish (json, error))
    return FALSE;
  if (reader.trace->counts.records == 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    ms_json_is_cut_off (json)
                        ? _ ("%s: the trace has no events: it is cut off before the end of the first")
                        : _ ("%s: the trace has no events"),
                    paths[0]);
  return ms_trace_builder_finish (builder, run, job, error);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsTrace *trace = run->records;
  gint64 n_processes = 0, n_async = 0;

  for (guint32 i = 0; i < trace->n_processes; i++)
    n_processes += trace->processes[i].is_active;
  for (guint32 i = 0; i < trace->n_tracks; i++)
    n_async += trace->tracks[i].kind == MS_TRACK_ASYNC ? ms_buckets_size (&trace->slices_by_track, i) : 0;
  ms_report_add_count (report, "events", _ ("Events"), (gint64) trace->counts.records);
  ms_report_add_count (report, "processes", _ ("Processes"), n_processes);
  ms_report_add_count (report, "threads", _ ("Threads"),
                       ms_trace_count_busy_tracks (trace, 1u << MS_TRACK_THREAD));
  ms_report_add_count (report, "async_slices", _ ("Async slices"), n_async);
  ms_trace_add_info (trace, report);
  return TRUE;
}

const MsFormat ms_format_chrome_json = MS_TRACE_FORMAT ("chrome-json", load, add_info);
