/* Any timeline as Trace Event JSON. */

#include "model/export/ms-chrome.h"

#include "model/export/ms-tracks.h"
#include "model/export/simpler/ms-host-write.h"
#include "model/formats/trace-event/ms-trace.h"

#include <math.h>

#define MOST_EXACT_DIGITS 15

void
ms_chrome_begin (GString *out)
{
  ms_put (out, "{\"traceEvents\":[");
}

static void
begin_metadata (GString *out, MsThreadId thread, const char *what)
{
  ms_chrome_begin_event (out, "M", thread);
  ms_put_json (out, ",\"cat\":\"__metadata\",\"name\":", what);
}

void
ms_chrome_name_process (GString *out, gint64 pid, const char *name, gint64 sort_index)
{
  begin_metadata (out, (MsThreadId){ pid, 0 }, "process_name");
  ms_put_json (out, ",\"args\":{\"name\":", name);
  begin_metadata (ms_put (out, "}}"), (MsThreadId){ pid, 0 }, "process_sort_index");
  ms_put_int (out, ",\"args\":{\"sort_index\":", sort_index);
  ms_put (out, "}}");
}

void
ms_chrome_name_thread (GString *out, MsThreadId thread, const char *name)
{
  begin_metadata (out, thread, "thread_name");
  ms_put_json (out, ",\"args\":{\"name\":", name);
  ms_put (out, "}}");
}

static MsThreadId
get_thread (const MsTracks *self, guint track)
{
  return (MsThreadId){ ms_tracks_get (self, track)->lane->group + 1, track + 1 };
}

/* Integers that a double would round become strings. */
static void
put_args (GString *out, const char *json)
{
  ms_put (out, *json == '{' ? ",\"args\":" : ",\"args\":{\"value\":");
  for (const char *at = json, *end; *at != '\0'; at = end)
    {
      gsize digits = strspn (at, "-0123456789"), number = strspn (at, "-+.eE0123456789");
      gboolean is_long =
          digits == number && digits > MOST_EXACT_DIGITS && fabs (g_ascii_strtod (at, NULL)) >= 0x1p53;

      end = at + MAX (number, 1);
      while (*at == '"' && *end++ != '"')
        end += end[-1] == '\\';
      ms_put (g_string_append_len (ms_put (out, is_long ? "\"" : ""), at, end - at), is_long ? "\"" : "");
    }
  ms_put (out, *json == '{' ? "" : "}");
}

static void
write_track (const MsTracks *self, guint index, MsOutput *out)
{
  const MsExportTrack *track = ms_tracks_get (self, index);
  const MsCounter *counter = track->lane->counter;
  const MsTrace *trace = ms_trace_get (self->run);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint32 i = 0; counter != NULL && i < counter->len && ms_output_drain (out); i++)
    {
      if (!isfinite (ms_counter_get_value (counter, i))
          || !ms_range_touches (&self->range, ms_counter_get_time (counter, i),
                                i + 1 < counter->len ? ms_counter_get_time (counter, i + 1) : G_MAXINT64))
        continue;
      ms_chrome_begin_event (out->text, "C", get_thread (self, index));
      ms_put_json (out->text, ",\"name\":", track->lane->name);
      ms_put_us (out->text, ",\"ts\":", ms_timeline_to_ns (self->timeline, ms_counter_get_time (counter, i)));
      ms_put_real (out->text, ",\"args\":{\"value\":", ms_counter_get_value (counter, i));
      ms_put (out->text, "}}");
    }
  for (guint i = 0; i < track->slices->len && ms_output_drain (out); i++)
    {
      const MsSlice *slice = &g_array_index (track->slices, MsSlice, i);
      gint64 start = ms_timeline_to_ns (self->timeline, slice->start);
      gboolean is_instant = ms_tracks_is_instant (self, slice->item);

      if (trace != NULL && trace->items[slice->item].kind == MS_TRACE_ANCHOR)
        continue;
      ms_chrome_begin_event (out->text, is_instant ? "i" : "X", get_thread (self, index));
      ms_put_json (out->text, ",\"name\":", ms_tracks_get_name (self, slice, scratch));
      ms_put_us (out->text, ",\"ts\":", start);
      if (is_instant)
        ms_put (out->text, ",\"s\":\"t\"");
      else
        ms_put_us (out->text, ",\"dur\":", ms_timeline_to_ns (self->timeline, slice->end) - start);
      if (trace != NULL && ms_trace_get_category (trace, slice->item) != NULL)
        ms_put_json (out->text, ",\"cat\":", ms_trace_get_category (trace, slice->item));
      if (ms_tracks_append_args (self, slice->item, g_string_truncate (scratch, 0)))
        put_args (out->text, scratch->str);
      if (ms_ranks_get (self->run) != NULL)
        ms_ranks_put_args (out->text, ms_ranks_get (self->run), slice->item);
      ms_put (out->text, "}");
    }
}

void
ms_tracks_begin_chrome (const MsTracks *self, MsOutput *out)
{
  g_autoptr (GArray) arrows = ms_tracks_list_arrows (self);

  ms_chrome_begin (out->text);
  for (guint32 group = 0; group < self->timeline->groups->len; group++)
    ms_chrome_name_process (out->text, group + 1, ms_timeline_get_group (self->timeline, group)->name, group);
  for (guint i = 0; i < self->tracks->len; i++)
    {
      if (ms_tracks_get (self, i)->lane->counter != NULL)
        continue;
      ms_chrome_name_thread (out->text, get_thread (self, i), ms_tracks_get (self, i)->lane->name);
      begin_metadata (out->text, get_thread (self, i), "thread_sort_index");
      ms_put_int (out->text, ",\"args\":{\"sort_index\":", i);
      ms_put (out->text, "}}");
    }
  for (guint i = 0; i < self->tracks->len; i++, ms_job_advance (self->job, 1))
    write_track (self, i, out);
  for (guint i = 0; i < arrows->len && ms_output_drain (out); i++)
    {
      const MsArrow *arrow = &g_array_index (arrows, MsArrow, i);

      ms_chrome_begin_flow (out->text, FALSE, "flow", i + 1, get_thread (self, self->track_of[arrow->from]),
                            ms_timeline_to_ns (self->timeline, arrow->from_tick));
      ms_chrome_begin_flow (ms_put (out->text, "}"), TRUE, "flow", i + 1,
                            get_thread (self, self->track_of[arrow->to]),
                            ms_timeline_to_ns (self->timeline, arrow->to_tick));
      ms_put (out->text, "}");
    }
  ms_put (out->text, "\n],\"displayTimeUnit\":\"ns\"");
}

void
ms_tracks_write_chrome (const MsTracks *self, MsOutput *out)
{
  ms_tracks_begin_chrome (self, out);
  ms_put (out->text, "}\n");
}
