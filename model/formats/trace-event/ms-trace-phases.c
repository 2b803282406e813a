/* What each phase of an event means. */

#include "model/formats/trace-event/ms-trace-private.h"

#include <math.h>

enum
{
  KEY_INSTANTS = MS_TRACE_KEY_OWN + 1,
  KEY_ASYNC,
  KEY_COUNTER,
  KEY_FLOW,
  KEY_BOUND_FLOW
};

static guint32
get_name (MsTraceBuilder *self, const MsTraceEvent *event)
{
  return event->name != MS_NONE ? event->name : ms_intern_name (self->names, (MsText){ 0 });
}

static MsTraceKey
make_key (guint32 family, const MsTraceEvent *event, guint32 name)
{
  return (MsTraceKey){
    family, { event->category, event->scope, event->id, event->id_is_local ? event->process : MS_NONE, name }
  };
}

/* The old phases, whose letters are capitals or p, tell tracks apart by name too. */
static guint32
find_async_track (MsTraceBuilder *self, const MsTraceEvent *event)
{
  gboolean is_old = g_ascii_isupper (event->phase) || event->phase == 'p';

  return ms_trace_builder_find_track (self,
                                      make_key (KEY_ASYNC, event, is_old ? get_name (self, event) : MS_NONE),
                                      MS_TRACK_ASYNC, event->process);
}

static guint32
find_instant_track (MsTraceBuilder *self, const MsTraceEvent *event)
{
  if (event->reach != 'g' && event->reach != 'p')
    return event->thread;

  guint32 process = event->reach == 'g' ? ms_trace_builder_find_process (self, MS_NONE) : event->process;

  return ms_trace_builder_find_track (self, (MsTraceKey){ KEY_INSTANTS, { process } }, MS_TRACK_INSTANTS,
                                      process);
}

static MsFlowPlace
add_item (MsTraceBuilder *self, const MsTraceEvent *event, guint32 track, MsTraceItemKind kind)
{
  gboolean is_whole = event->phase == 'X',
           has_end = is_whole && event->duration >= 0 && event->duration < MS_MAX_TICK - event->time;
  MsTraceItem item = {
    .start = event->time,
    .end = event->time + (has_end ? event->duration : 0),
    .name = get_name (self, event),
    .category = event->category,
    .track = track,
    .parent = MS_NONE,
    .args = event->args,
    .kind = kind,
    .awaits_end = kind == MS_TRACE_SLICE && !is_whole,
    .unfinished = kind == MS_TRACE_SLICE && !has_end,
  };

  g_array_append_val (self->items, item);
  if (kind == MS_TRACE_SLICE || event->reach != 'g'
      || ms_trace_builder_get_track (self, track)->kind != MS_TRACK_INSTANTS)
    ms_trace_builder_get_process (self, event->process)->is_active = TRUE;
  return (MsFlowPlace){ event->time, track, self->items->len - 1, MS_BIND_ITEM };
}

static MsFlowPlace
add_end (MsTraceBuilder *self, const MsTraceEvent *event, guint32 track, guint32 name)
{
  MsTraceEnd end = { event->time, track, event->args, name, self->items->len, MS_NONE };

  g_array_append_val (self->ends, end);
  return (MsFlowPlace){ event->time, track, self->ends->len - 1, MS_BIND_END };
}

static MsJson *
scan_args (MsTraceBuilder *self, const MsTraceEvent *event)
{
  MsText text = ms_trace_get_args_text (self->trace, event->args);

  ms_json_set_text (self->args_scanner, text.text, text.length);
  return self->args_scanner;
}

static guint32
find_counter_track (MsTraceBuilder *self, const MsTraceEvent *event, MsText member)
{
  MsStringPool *strings = self->trace->strings;
  guint32 name = get_name (self, event),
          series = ms_string_pool_intern (strings, member.text, (gssize) member.length);
  guint32 track = ms_trace_builder_find_track (
      self, (MsTraceKey){ KEY_COUNTER, { event->process, name, event->id, series } }, MS_TRACK_COUNTER,
      event->process);
  MsTraceIdentity *identity = &ms_trace_builder_get_track (self, track)->identity;

  if (identity->name == MS_NONE)
    {
      g_autoptr (GString) title = g_string_new (NULL);

      g_string_printf (title, MS_TRACE_TITLE, ms_string_pool_get (self->names, name));
      if (event->id != MS_NONE)
        g_string_append_printf (title, "[" MS_TRACE_TITLE "]", ms_string_pool_get (strings, event->id));
      g_string_append_printf (title, " " MS_TRACE_TITLE, member.text);
      identity->name = ms_string_pool_intern (strings, title->str, -1);
    }
  return track;
}

static void
add_samples (MsTraceBuilder *self, const MsTraceEvent *event)
{
  MsJson *json = scan_args (self, event);
  MsText member;
  double value;

  MS_JSON_FOREACH_MEMBER (json, &member)
    if (ms_json_read_real (json, &value) && isfinite (value))
      {
        ms_trace_builder_add_sample (self, find_counter_track (self, event, member), event->time, value);
        ms_trace_builder_get_process (self, event->process)->is_active = TRUE;
      }
}

static void
add_metadata (MsTraceBuilder *self, const MsTraceEvent *event)
{
  const char *kind = ms_string_pool_get (self->names, get_name (self, event));
  MsTraceProcess *process = ms_trace_builder_get_process (self, event->process);
  gboolean is_thread = g_str_has_prefix (kind, "thread_");
  MsTraceIdentity *identity =
      is_thread ? &ms_trace_builder_get_track (self, event->thread)->identity : &process->identity;
  MsText member, text;

  if (!is_thread && !g_str_has_prefix (kind, "process_"))
    return;

  /* process_name has args.name, thread_sort_index has args.sort_index, and so on. */
  const char *wanted = strchr (kind, '_') + 1;
  guint32 *string = strcmp (wanted, "name") == 0           ? &identity->name
                    : strcmp (kind, "process_labels") == 0 ? &process->labels
                                                           : NULL;
  MsJson *json = scan_args (self, event);

  MS_JSON_FOREACH_MEMBER (json, &member)
    if (!ms_text_is (member, wanted))
      ms_json_skip (json);
    else if (strcmp (wanted, "sort_index") == 0)
      ms_json_read_scaled (json, 0, &identity->sort_index);
    else if (ms_json_read_text (json, &text) && string != NULL)
      *string = text.length > 0
                    ? ms_string_pool_intern (self->trace->strings, text.text, (gssize) text.length)
                    : MS_NONE;
}

static void
add_flow_point (MsTraceBuilder *self, const MsTraceEvent *event)
{
  MsFlowRole role = event->phase == 's'
                        ? MS_FLOW_SENDS
                        : MS_FLOW_RECEIVES | (event->phase == 't' ? MS_FLOW_SENDS : MS_FLOW_CLOSES);
  MsFlowPlace place = { event->time, event->thread, MS_NONE,
                        event->phase == 'f' && !event->binds_enclosing ? MS_BIND_NEXT : MS_BIND_ENCLOSING };

  ms_trace_builder_add_flow (self, make_key (KEY_FLOW, event, get_name (self, event)), place,
                             role | MS_FLOW_RANKED);
}

static void
add_bound_flow (MsTraceBuilder *self, const MsTraceEvent *event, MsFlowPlace place)
{
  MsFlowRole role = (event->flows_in ? MS_FLOW_RECEIVES : 0) | (event->flows_out ? MS_FLOW_SENDS : 0);

  if (event->bind_id != MS_NONE && role != 0)
    ms_trace_builder_add_flow (self, (MsTraceKey){ KEY_BOUND_FLOW, { event->bind_id } }, place, role);
}

MsFlowPlace
ms_trace_builder_add_event (MsTraceBuilder *self, const MsTraceEvent *event)
{
  MsFlowPlace place = { event->time, event->thread, MS_NONE, MS_BIND_ENCLOSING };

  switch (event->phase == 'M' || (event->has_time && ms_trace_time_is_valid (event->time)) ? event->phase : 0)
    {
    case 'X':
    case 'B':
      place = add_item (self, event, event->thread, MS_TRACE_SLICE);
      add_bound_flow (self, event, place);
      return place;
    case 'E':
      return add_end (self, event, event->thread, MS_NONE);
    case 'b':
    case 'S':
      return add_item (self, event, find_async_track (self, event), MS_TRACE_SLICE);
    case 'e':
    case 'F':
      return add_end (self, event, find_async_track (self, event), get_name (self, event));
    case 'i':
    case 'I':
    case 'R':
      return add_item (self, event, find_instant_track (self, event), MS_TRACE_INSTANT);
    case 'n':
    case 'T':
    case 'p':
      return add_item (self, event, find_async_track (self, event), MS_TRACE_INSTANT);
    case 'C':
      add_samples (self, event);
      break;
    case 's':
    case 't':
    case 'f':
      add_flow_point (self, event);
      break;
    case 'M':
      add_metadata (self, event);
      break;
    default:
      self->trace->counts.ignored++;
    }
  ms_trace_drop_last_args (self->trace, event->args);
  return place;
}
