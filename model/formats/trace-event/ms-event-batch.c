#include "model/formats/trace-event/ms-event-batch-private.h"

/* Times are written in µs and kept in ns. */
#define TIME_PLACES 3

enum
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
  FLOW_OUT
};

/* The last two are not read, but a key that is listed is passed quickest. */
static const char *const key_names[] = { "ph",  "ts",      "dur",     "pid",      "tid",   "name",
                                         "cat", "args",    "id",      "id2",      "scope", "s",
                                         "bp",  "bind_id", "flow_in", "flow_out", "tts",   "tdur" };

MsEventBatch *
ms_event_batch_new (void)
{
  MsEventBatch *self = g_new (MsEventBatch, 1);

  *self = (MsEventBatch){ ms_json_new_for_text ("", 0), MS_JSON_KEYS (key_names), ms_string_pool_new () };
  self->json->loose = TRUE;
  return self;
}

void
ms_event_batch_free (MsEventBatch *self)
{
  ms_json_free (self->json);
  ms_string_pool_free (self->texts);
  g_free (self->events);
  g_free (self);
}

/* Returns MS_NONE for a value that is neither a string nor a number. */
static inline guint32
read_text (MsEventBatch *self)
{
  MsText text;

  return ms_json_read_text (self->json, &text)
             ? ms_string_pool_intern_bytes (self->texts, text.text, text.length)
             : MS_NONE;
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
read_scoped_id (MsEventBatch *self, MsTraceEvent *event)
{
  MsText key;

  MS_JSON_FOREACH_MEMBER (self->json, &key)
    if (ms_text_is (key, "local") || ms_text_is (key, "global"))
      {
        event->id_is_local = ms_text_is (key, "local");
        event->id = read_text (self);
      }
    else
      ms_json_skip (self->json);
}

static inline void
read_field (MsEventBatch *self, int key, MsParsedEvent *parsed)
{
  MsTraceEvent *event = &parsed->event;
  MsJson *json = self->json;
  guint32 id;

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
    case PID:
      parsed->pid = read_text (self);
      break;
    case TID:
      parsed->tid = read_text (self);
      break;
    case NAME:
      event->name = read_text (self);
      break;
    case CAT:
      event->category = read_text (self);
      break;
    case ARGS:
      ms_json_read_raw (json, &parsed->args);
      break;
    case ID:
      id = read_text (self);
      event->id = event->id != MS_NONE ? event->id : id; /* id2 wins, in either order */
      break;
    case ID2:
      read_scoped_id (self, event);
      break;
    case SCOPE:
      event->scope = read_text (self);
      break;
    case REACH:
      event->reach = read_letter (json);
      break;
    case BINDING_POINT:
      event->binds_enclosing = read_letter (json) == 'e';
      break;
    case BIND_ID:
      event->bind_id = read_text (self);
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

void
ms_event_batch_parse (MsEventBatch *self, MsText text, gboolean is_whole)
{
  MsJson *json = self->json;

  ms_json_set_text (json, text.text, text.length);
  self->n_events = 0;
  self->n_taken = 0;
  self->is_exact = FALSE;
  while (ms_json_next_element (json))
    {
      self->is_exact = ms_json_peek (json) == MS_JSON_NOTHING && ms_json_get_offset (json) == text.length;
      if (self->is_exact)
        return;
      if (G_UNLIKELY (self->n_events == self->capacity))
        {
          self->capacity = MAX (2 * self->capacity, 16);
          self->events = g_renew (MsParsedEvent, self->events, self->capacity);
        }

      MsParsedEvent *parsed = &self->events[self->n_events];
      gboolean is_object = ms_json_enter_object (json), is_empty = is_object;

      *parsed = (MsParsedEvent){ MS_TRACE_EVENT_INIT, MS_NONE, MS_NONE };
      for (int key; is_object && (key = ms_json_next_key (json, &self->keys)) != MS_JSON_END;
           is_empty = FALSE)
        read_field (self, key, parsed);
      if (ms_json_failed (json) || (!is_whole && ms_json_get_offset (json) == text.length))
        return;
      self->n_events += !is_empty;
      self->n_taken = ms_json_get_offset (json);
    }
}
