#include "model/formats/trace-event/ms-trace-event.h"

#include "model/formats/trace-event/ms-event-arrays.h"
#include "model/formats/trace-event/ms-trace-format.h"
#include "model/io/ms-json-writer.h"

/* The top-level values that are kept as properties: each, and all together. */
#define MAX_PROPERTY_LENGTH (8 << 10)
#define MAX_PROPERTIES_LENGTH (64 << 10)

typedef struct
{
  MsRun *run;
  MsJson *json;
  MsEventArrays *arrays;
  MsTrace *trace;
} Reader;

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
      ms_event_arrays_read (self->arrays, self->json);
      return;
    }
  MS_JSON_FOREACH_MEMBER (self->json, &key)
    {
      g_autofree char *name = g_strdup (key.text);

      if (strcmp (name, "traceEvents") == 0)
        {
          ms_event_arrays_read (self->arrays, self->json);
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
  Reader reader = { run, json, ms_event_arrays_new (builder, run->names),
                    ms_trace_builder_get_trace (builder) };

  json->loose = TRUE;
  read_document (&reader);
  ms_event_arrays_free (reader.arrays);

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
