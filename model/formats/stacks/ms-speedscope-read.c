/* Keys come in any order, so profiles are kept as written until the frames are known. */

#include "model/formats/stacks/ms-speedscope-private.h"
#include "model/io/ms-json.h"

/* Sums of such values cannot overflow. */
#define MAX_VALUE 1e200

enum
{
  TYPE_SAMPLED,
  TYPE_EVENTED
};

typedef struct
{
  double at;
  guint32 frame;
  gboolean opens;
} Event;

typedef struct
{
  double start, end;
  GArray *events;  /* Event */
  GArray *frames;  /* guint32: those of each sample, and then MS_NONE */
  GArray *weights; /* double */
  guint n_samples;
} Written;

typedef struct
{
  MsJson *json;
  MsSpeedscope *result;
  MsStringPool *names;
  GArray *frame_names; /* guint32 */
  GArray *written;     /* Written, by profile */
  gint64 highest_frame, active;
} Reader;

static void
clear_written (gpointer data)
{
  Written *written = data;

  g_clear_pointer (&written->events, g_array_unref);
  g_clear_pointer (&written->frames, g_array_unref);
  g_clear_pointer (&written->weights, g_array_unref);
}

static void
clear_profile (gpointer data)
{
  MsProfile *profile = data;

  g_free (profile->name);
  g_array_unref (profile->steps);
}

static gboolean
read_value (MsJson *json, double *value)
{
  double read;

  if (!ms_json_read_real (json, &read) || !(fabs (read) <= MAX_VALUE))
    return FALSE;
  *value = read;
  return TRUE;
}

static guint32
read_frame_index (Reader *self)
{
  double index = -1;

  if (!read_value (self->json, &index) || index < 0 || index >= MS_NONE || index != (guint32) index)
    {
      ms_json_fail (self->json, MS_ERROR_MALFORMED,
                    _ ("a frame index is out of range or not a whole number"));
      return 0;
    }
  self->highest_frame = MAX (self->highest_frame, (gint64) index);
  return (guint32) index;
}

static void
read_frames (Reader *self)
{
  static const char *const names[] = { "name" };
  MsJsonKeys keys = MS_JSON_KEYS (names);

  MS_JSON_FOREACH_ELEMENT (self->json)
    {
      guint32 name = MS_NONE;
      MsText text;

      if (ms_json_enter_object (self->json))
        while (ms_json_next_wanted (self->json, &keys) != MS_JSON_END)
          if (ms_json_read_text (self->json, &text))
            name = ms_intern_name (self->names, text);
      *ms_array_push (self->frame_names, guint32) =
          name != MS_NONE ? name : ms_intern_name (self->names, (MsText){ 0 });
    }
}

static void
read_events (Reader *self, GArray *events)
{
  enum
  {
    TYPE,
    FRAME,
    AT
  };
  static const char *const names[] = { "type", "frame", "at" }, *const types[] = { "C", "O" };
  MsJsonKeys keys = MS_JSON_KEYS (names);

  MS_JSON_FOREACH_ELEMENT (self->json)
    {
      Event event = { NAN, MS_NONE, -1 };
      gboolean is_object = ms_json_enter_object (self->json);

      for (int key; is_object && (key = ms_json_next_wanted (self->json, &keys)) != MS_JSON_END;)
        if (key == TYPE)
          event.opens = ms_json_read_word (self->json, types, G_N_ELEMENTS (types));
        else if (key == FRAME)
          event.frame = read_frame_index (self);
        else
          read_value (self->json, &event.at);
      if (isnan (event.at) || event.frame == MS_NONE || event.opens < 0)
        ms_json_fail (self->json, MS_ERROR_MALFORMED,
                      _ ("an event needs a “type” of O or C, a “frame” and a number “at”"));
      g_array_append_val (events, event);
    }
}

static void
read_samples (Reader *self, Written *written)
{
  MS_JSON_FOREACH_ELEMENT (self->json)
    {
      if (ms_json_peek (self->json) != MS_JSON_ARRAY && ms_json_peek (self->json) != MS_JSON_NOTHING)
        ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a sample must be an array of frame indexes"));
      MS_JSON_FOREACH_ELEMENT (self->json)
        *ms_array_push (written->frames, guint32) = read_frame_index (self);
      *ms_array_push (written->frames, guint32) = MS_NONE;
      written->n_samples++;
    }
}

static void
read_weights (Reader *self, GArray *weights)
{
  MS_JSON_FOREACH_ELEMENT (self->json)
    {
      double weight = -1;

      if (!read_value (self->json, &weight) || weight < 0)
        ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a weight must be a number from 0"));
      g_array_append_val (weights, weight);
    }
}

static MsWeightUnit
read_unit (MsJson *json)
{
  static const char *const words[] = { "bytes", "nanoseconds", "microseconds", "milliseconds", "seconds" };
  static const MsWeightUnit units[] = { MS_WEIGHT_BYTES, MS_WEIGHT_NS, MS_WEIGHT_US, MS_WEIGHT_MS,
                                        MS_WEIGHT_S };
  int word = ms_json_read_word (json, words, G_N_ELEMENTS (words));

  return word >= 0 ? units[word] : MS_WEIGHT_SAMPLES;
}

static void
read_profile (Reader *self)
{
  enum
  {
    TYPE,
    NAME,
    UNIT,
    START,
    END,
    EVENTS,
    SAMPLES,
    WEIGHTS
  };
  static const char *const names[] = { "type",     "name",   "unit",    "startValue",
                                       "endValue", "events", "samples", "weights" };
  static const char *const types[] = { [TYPE_SAMPLED] = "sampled", [TYPE_EVENTED] = "evented" };
  MsJsonKeys keys = MS_JSON_KEYS (names);
  MsJson *json = self->json;
  MsProfile profile = { .steps = ms_array_new (MsProfileStep) };
  Written written = { 0, -MAX_VALUE, ms_array_new (Event), ms_array_new (guint32), ms_array_new (double) };
  int type = -1;
  gboolean is_object = ms_json_enter_object (json);
  MsText text;

  for (int key; is_object && (key = ms_json_next_wanted (json, &keys)) != MS_JSON_END;)
    if (key == TYPE)
      type = ms_json_read_word (json, types, G_N_ELEMENTS (types));
    else if (key == UNIT)
      profile.unit = read_unit (json);
    else if (key == START || key == END)
      read_value (json, key == START ? &written.start : &written.end);
    else if (key == EVENTS)
      read_events (self, written.events);
    else if (key == SAMPLES)
      read_samples (self, &written);
    else if (key == WEIGHTS)
      read_weights (self, written.weights);
    else if (ms_json_read_text (json, &text) && profile.name == NULL)
      profile.name = g_utf8_make_valid (text.text, (gssize) text.length);
  profile.is_evented = type == TYPE_EVENTED;
  if (type < 0)
    ms_json_fail (json, MS_ERROR_MALFORMED,
                  _ ("profile %u has an unknown “type”; it must be “sampled” or “evented”"),
                  self->written->len);
  if (type == TYPE_SAMPLED && written.n_samples != written.weights->len)
    ms_json_fail (json, MS_ERROR_MALFORMED,
                  _ ("in profile %u, the length of “samples” is %u but that of “weights” is %u"),
                  self->written->len, written.n_samples, written.weights->len);
  g_array_append_val (self->result->profiles, profile);
  g_array_append_val (self->written, written);
}

static void
read_document (Reader *self)
{
  MsJson *json = self->json;
  MsText key;

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (ms_text_is (key, "profiles"))
      {
        MS_JSON_FOREACH_ELEMENT (json)
          read_profile (self);
      }
    else if (ms_text_is (key, "shared"))
      {
        MS_JSON_FOREACH_MEMBER (json, &key)
          if (ms_text_is (key, "frames"))
            read_frames (self);
          else
            ms_json_skip (json);
      }
    else if (ms_text_is (key, "activeProfileIndex"))
      ms_json_read_int (json, &self->active);
    else
      ms_json_skip (json);
}

static guint32
get_child (const Reader *self, MsCallBuilder *builder, guint32 parent, guint32 frame)
{
  return ms_call_builder_get_child (builder, parent, g_array_index (self->frame_names, guint32, frame));
}

static void
follow_samples (const Reader *self, const Written *written, MsCallBuilder *builder, GArray *steps)
{
  MsProfileStep step = { .at = written->start };

  for (guint i = 0; i < written->frames->len; i++)
    {
      guint32 frame = g_array_index (written->frames, guint32, i);

      if (frame != MS_NONE)
        {
          step.node = get_child (self, builder, step.node, frame);
          continue;
        }
      step.weight = g_array_index (written->weights, double, steps->len);
      g_array_append_val (steps, step);
      step = (MsProfileStep){ .at = step.at + step.weight };
    }
  g_array_append_val (steps, step);
}

static void
change_stack (GArray *steps, double at, guint32 node)
{
  if (steps->len > 0)
    {
      MsProfileStep *last = &g_array_index (steps, MsProfileStep, steps->len - 1);

      last->weight = at - last->at;
    }
  *ms_array_push (steps, MsProfileStep) = (MsProfileStep){ at, 0, node };
}

/* @n_open counts each frame on the stack. It is all 0 before and after. */
static void
follow_events (const Reader *self,
               const Written *written,
               guint32 *n_open,
               MsCallBuilder *builder,
               GArray *steps)
{
  typedef struct
  {
    guint32 frame, caller;
  } Call;
  g_autofree Call *stack = g_new0 (Call, written->events->len + 1);
  guint *repairs = self->result->repairs, depth = 0;
  guint32 node = MS_CALL_ROOT;
  double now = written->events->len > 0 ? -MAX_VALUE : written->start;

  for (guint i = 0; i < written->events->len; i++)
    {
      Event event = g_array_index (written->events, Event, i);

      repairs[MS_REPAIR_BACKWARDS] += event.at < now;
      now = MAX (now, event.at);
      if (event.opens)
        {
          stack[depth++] = (Call){ event.frame, node };
          n_open[event.frame]++;
          node = get_child (self, builder, node, event.frame);
        }
      else if (n_open[event.frame] == 0)
        repairs[MS_REPAIR_NOT_OPEN]++;
      else
        {
          repairs[MS_REPAIR_CROSSED] += stack[depth - 1].frame != event.frame;
          do
            n_open[stack[--depth].frame]--;
          while (stack[depth].frame != event.frame);
          node = stack[depth].caller;
        }
      change_stack (steps, now, node);
    }
  repairs[MS_REPAIR_NOT_CLOSED] += depth;
  change_stack (steps, depth > 0 ? MAX (now, written->end) : now, MS_CALL_ROOT);
  while (depth > 0)
    n_open[stack[--depth].frame]--;
}

static gboolean
follow_profiles (Reader *self, MsJob *job, GError **error)
{
  MsSpeedscope *result = self->result;

  result->n_frames = self->frame_names->len;
  if (result->profiles->len == 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("it has no profiles"));
  if (self->highest_frame >= result->n_frames)
    return ms_fail (error, MS_ERROR_MALFORMED,
                    _ ("frame index %lld is out of range: the length of “shared.frames” is %u"),
                    (long long) self->highest_frame, result->n_frames);

  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (self->names, MS_WEIGHT_SAMPLES);
  g_autofree guint32 *n_open = g_new0 (guint32, result->n_frames + 1);

  for (guint i = 0; i < result->profiles->len; i++)
    {
      MsProfile *profile = ms_speedscope_get_profile (result, i);
      Written *written = &g_array_index (self->written, Written, i);

      if (profile->is_evented)
        follow_events (self, written, n_open, builder, profile->steps);
      else
        follow_samples (self, written, builder, profile->steps);
      clear_written (written);
      for (guint k = 0; k < profile->steps->len; k++)
        if (g_array_index (profile->steps, MsProfileStep, k).node != MS_CALL_ROOT)
          profile->total += g_array_index (profile->steps, MsProfileStep, k).weight;
      if (!ms_call_builder_check (builder, job, error))
        return FALSE;
    }
  result->active = self->active >= 0 && self->active < result->profiles->len ? (guint) self->active : 0;
  result->stacks = ms_call_builder_finish (g_steal_pointer (&builder));
  return TRUE;
}

MsSpeedscope *
ms_speedscope_read (const char *path, MsStringPool *names, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, job, error);
  g_autoptr (MsSpeedscope) result = g_new0 (MsSpeedscope, 1);
  g_autoptr (GArray) frame_names = ms_array_new (guint32);
  g_autoptr (GArray) written = ms_array_new (Written);
  Reader reader = { json, result, names, frame_names, written, .highest_frame = -1 };

  result->profiles = ms_array_new (MsProfile);
  g_array_set_clear_func (result->profiles, clear_profile);
  g_array_set_clear_func (written, clear_written);
  if (json == NULL)
    return NULL;
  json->loose = TRUE;
  read_document (&reader);
  if (!ms_json_finish (json, error))
    return NULL;
  if (follow_profiles (&reader, job, error))
    return g_steal_pointer (&result);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

void
ms_speedscope_free (MsSpeedscope *self)
{
  g_clear_pointer (&self->stacks, ms_call_tree_unref);
  g_array_unref (self->profiles);
  g_free (self);
}
