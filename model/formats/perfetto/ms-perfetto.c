/* Sequences of packets, and their events. */

#include "model/formats/perfetto/ms-perfetto.h"

#include "model/formats/perfetto/ms-perfetto-private.h"
#include "model/formats/trace-event/ms-trace-format.h"
#include "model/io/ms-json-writer.h"

#include <math.h>

enum
{
  FLAG_STATE_CLEARED = 1,
  FLAG_NEEDS_STATE = 2
};
enum
{
  TYPE_LEGACY,
  TYPE_BEGIN,
  TYPE_END,
  TYPE_INSTANT,
  TYPE_COUNTER
};
enum
{
  FLOW_IN = 1,
  FLOW_OUT = 2
};

/* Further categories of one event are left out. */
#define MAX_CATEGORIES_LENGTH 256

const MsOption ms_option_without_annotations = { .name = "without-annotations" };

static void
clear_sequence (gpointer data)
{
  MsSequence *sequence = data;

  for (int table = 0; table < MS_N_TABLES; table++)
    ms_id_map_clear (&sequence->numbers[table]);
  g_clear_pointer (&sequence->texts, g_array_unref);
  *sequence = (MsSequence){ 0 };
}

static void
define_texts (MsPerfettoReader *self,
              MsSequence *sequence,
              MsInternTable table,
              MsPb__InternedText *const *entries,
              gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      guint32 position = ms_id_map_add (&sequence->numbers[table], entries[i]->id, sequence->texts->len),
              text;

      if (table == MS_TABLE_EVENT_NAMES)
        text = ms_intern_name (self->run->names, ms_text_from_bytes (entries[i]->text));
      else if (table == MS_TABLE_CATEGORIES)
        text = ms_perfetto_intern (self, entries[i]->text);
      else
        {
          ms_json_append_text (g_string_truncate (self->scratch, 0), ms_text_from_bytes (entries[i]->text));
          text = ms_string_pool_intern_bytes (self->quoted, self->scratch->str, self->scratch->len);
        }
      g_array_set_size (sequence->texts, MAX (sequence->texts->len, position + 1));
      g_array_index (sequence->texts, guint32, position) = text;
    }
}

static void
take_interned (MsPerfettoReader *self, MsSequence *sequence, const MsPb__Interned *interned)
{
  if (sequence->texts == NULL)
    sequence->texts = ms_array_new (guint32);
  define_texts (self, sequence, MS_TABLE_CATEGORIES, interned->categories, interned->n_categories);
  define_texts (self, sequence, MS_TABLE_EVENT_NAMES, interned->event_names, interned->n_event_names);
  define_texts (self, sequence, MS_TABLE_ANNOTATION_NAMES, interned->annotation_names,
                interned->n_annotation_names);
  define_texts (self, sequence, MS_TABLE_ANNOTATION_STRINGS, interned->annotation_strings,
                interned->n_annotation_strings);
}

static guint32
get_category (MsPerfettoReader *self, const MsSequence *sequence, const MsPb__Event *message)
{
  GString *joined = self->scratch;
  gsize count = message->n_category_ids + message->n_categories;

  if (count > 1)
    g_string_truncate (joined, 0);
  for (gsize i = 0; i < count; i++)
    {
      guint32 category = i < message->n_category_ids
                             ? ms_sequence_lookup (sequence, MS_TABLE_CATEGORIES, message->category_ids[i])
                             : ms_perfetto_intern (self, message->categories[i - message->n_category_ids]);

      if (count == 1)
        return category;
      if (category != MS_NONE
          && joined->len + ms_string_pool_get_length (self->trace->strings, category)
                 <= MAX_CATEGORIES_LENGTH)
        g_string_append (joined->len > 0 ? g_string_append_c (joined, ',') : joined,
                         ms_string_pool_get (self->trace->strings, category));
    }
  return count > 0 && joined->len > 0
             ? ms_string_pool_intern (self->trace->strings, joined->str, (gssize) joined->len)
             : MS_NONE;
}

static void
take_legacy (MsPerfettoReader *self,
             const MsSequence *sequence,
             const MsPb__Legacy *legacy,
             MsTraceEvent *event)
{
  event->phase = legacy->phase > 0 && legacy->phase < 0x80 ? (char) legacy->phase : '\0';
  if (event->name == MS_NONE && legacy->has_name_id)
    event->name = ms_sequence_lookup (sequence, MS_TABLE_EVENT_NAMES, legacy->name_id);
  if (legacy->has_duration_us && __builtin_mul_overflow (legacy->duration_us, 1000, &event->duration))
    event->duration = -1;
  if (legacy->has_local_id || legacy->has_global_id || legacy->has_unscoped_id)
    event->id = ms_perfetto_intern_number (self, (gint64) (legacy->has_local_id    ? legacy->local_id
                                                           : legacy->has_global_id ? legacy->global_id
                                                                                   : legacy->unscoped_id));
  event->id_is_local = legacy->has_local_id;
  event->scope = ms_perfetto_intern (self, legacy->scope);
  event->bind_id = legacy->has_bind_id ? ms_perfetto_intern_number (self, (gint64) legacy->bind_id) : MS_NONE;
  event->binds_enclosing = legacy->binds_enclosing;
  event->flows_in = (legacy->flow_direction & FLOW_IN) != 0;
  event->flows_out = (legacy->flow_direction & FLOW_OUT) != 0;
}

static void
add_flows (MsPerfettoReader *self, const guint64 *ids, gsize count, MsFlowPlace place, MsFlowRole role)
{
  for (gsize i = 0; i < count; i++)
    ms_trace_builder_add_flow (
        self->builder, (MsTraceKey){ MS_TRACE_KEY_OWN, { (guint32) (ids[i] >> 32), (guint32) ids[i] } },
        place, MS_FLOW_RECEIVES | role);
}

static void
take_event (MsPerfettoReader *self,
            const MsSequence *sequence,
            const MsPb__Event *message,
            gint64 time,
            MsArena *arena)
{
  static const char phases[] = { [TYPE_BEGIN] = 'B', [TYPE_END] = 'E', [TYPE_INSTANT] = 'i' };
  MsTraceEvent event = MS_TRACE_EVENT_INIT;
  double value = message->has_real_value ? message->real_value : (double) message->value;

  event.thread =
      ms_perfetto_find_track (self, message->has_track_uuid ? message->track_uuid : sequence->default_track);
  ms_perfetto_note_event_time (self, event.thread, time);
  if (message->type == TYPE_COUNTER && isfinite (value))
    {
      ms_trace_builder_add_sample (self->builder, event.thread, time, value);
      return;
    }
  event.phase = message->type < G_N_ELEMENTS (phases) ? phases[message->type] : '\0';
  event.has_time = TRUE;
  event.time = time;
  event.process = ms_trace_builder_get_track (self->builder, event.thread)->process;
  if (message->has_name)
    event.name = ms_intern_name (self->run->names, ms_text_from_bytes (message->name));
  else if (message->has_name_id)
    event.name = ms_sequence_lookup (sequence, MS_TABLE_EVENT_NAMES, message->name_id);
  event.category = get_category (self, sequence, message);
  if (message->type == TYPE_LEGACY && message->legacy != NULL)
    take_legacy (self, sequence, message->legacy, &event);

  /* Legacy counters and metadata have their content in their args. */
  if (!self->skips_annotations || event.phase == 'C' || event.phase == 'M')
    event.args = ms_perfetto_keep_args (self, sequence, message, arena);

  MsFlowPlace place = ms_trace_builder_add_event (self->builder, &event);

  if (place.target == MS_NONE)
    return;
  add_flows (self, message->flow_ids, message->n_flow_ids, place, MS_FLOW_SENDS);
  add_flows (self, message->old_flow_ids, message->n_old_flow_ids, place, MS_FLOW_SENDS);
  add_flows (self, message->terminating_flow_ids, message->n_terminating_flow_ids, place, MS_FLOW_CLOSES);
  add_flows (self, message->old_terminating_flow_ids, message->n_old_terminating_flow_ids, place,
             MS_FLOW_CLOSES);
}

/* Returns the packet's sequence with its state brought up to date, or NULL if the packet needs state that was
 * lost. */
static MsSequence *
update_sequence (MsPerfettoReader *self, const MsPb__Packet *packet)
{
  guint32 number = ms_id_map_number (&self->sequence_numbers, packet->sequence);

  if (number == self->sequences->len)
    g_array_set_size (self->sequences, number + 1);

  MsSequence *sequence = &g_array_index (self->sequences, MsSequence, number);

  sequence->is_lost |= packet->previous_dropped != 0;
  if (packet->state_cleared || (packet->flags & FLAG_STATE_CLEARED))
    clear_sequence (sequence);
  if (sequence->is_lost && (packet->flags & FLAG_NEEDS_STATE))
    return NULL;
  if (packet->defaults != NULL)
    {
      sequence->default_clock = packet->defaults->clock;
      sequence->default_track = packet->defaults->event != NULL ? packet->defaults->event->track_uuid : 0;
    }
  if (packet->interned != NULL)
    take_interned (self, sequence, packet->interned);
  if (packet->snapshot != NULL)
    ms_clocks_add_snapshot (self->clocks, packet->sequence, packet->snapshot);
  return sequence;
}

static gboolean
take_packet (const MsPb__Packet *packet, MsArena *arena, gsize size, gpointer data)
{
  MsPerfettoReader *self = data;
  const MsSequence *sequence = update_sequence (self, packet);
  gboolean has_event = packet->event != NULL,
           has_time = sequence != NULL && packet->has_timestamp && packet->snapshot == NULL;
  gint64 time = has_time ? ms_clocks_read (self->clocks, packet->sequence,
                                           packet->has_clock ? packet->clock : sequence->default_clock,
                                           packet->timestamp, has_event)
                         : 0;

  self->trace->counts.records++;
  self->n_bytes += size;
  self->n_events += has_event;
  self->has_kernel_events |= packet->has_kernel_events;
  if (sequence != NULL && packet->track != NULL)
    ms_perfetto_describe_track (self, packet->track);
  if (has_event && has_time && ms_trace_time_is_valid (time))
    take_event (self, sequence, packet->event, time, arena);
  else
    self->trace->counts.ignored += has_event;
  return !ms_trace_builder_is_full (self->builder);
}

/* Returns a builder that has taken the whole file. */
static MsTraceBuilder *
read_trace (MsRun *run,
            const MsOptions *options,
            MsClocks *clocks,
            gboolean *has_kernel_events,
            MsJob *job,
            GError **error)
{
  g_autoptr (MsTraceBuilder) builder = ms_trace_builder_new (run->names);
  g_autoptr (GArray) sequences = g_array_new (FALSE, TRUE, sizeof (MsSequence));
  g_autoptr (GArray) descriptions = ms_perfetto_descriptions_new ();
  g_autoptr (MsStringPool) quoted = ms_string_pool_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  MsPerfettoReader reader = { run,
                              builder,
                              ms_trace_builder_get_trace (builder),
                              clocks,
                              sequences,
                              .descriptions = descriptions,
                              .quoted = quoted,
                              .scratch = scratch,
                              .skips_annotations =
                                  ms_options_get (options, &ms_option_without_annotations) != NULL };

  g_array_set_clear_func (sequences, clear_sequence);

  gboolean ok = ms_packets_read (run->path, take_packet, &reader, &reader.trace->truncated, job, error);

  ms_id_map_clear (&reader.sequence_numbers);
  ms_id_map_clear (&reader.tracks);
  if (ok && reader.n_events == 0)
    ok = ms_fail (error, MS_ERROR_UNSUITABLE,
                  _ ("%s: the trace has no track events. It holds only data that is not read, such as kernel "
                     "scheduling, heap or CPU samples, or GPU data; open it in Perfetto"),
                  run->path);
  if (!ok)
    return NULL;
  ms_perfetto_arrange_tracks (&reader);
  *has_kernel_events = reader.has_kernel_events;
  return g_steal_pointer (&builder);
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsClocks) clocks = ms_clocks_new ();
  gboolean has_kernel_events = FALSE;
  g_autoptr (MsTraceBuilder) builder = read_trace (run, options, clocks, &has_kernel_events, job, error);

  if (builder != NULL && ms_clocks_settle (clocks))
    {
      g_clear_pointer (&builder, ms_trace_builder_free);
      builder = read_trace (run, options, clocks, &has_kernel_events, job, error);
    }
  if (has_kernel_events)
    ms_warn (run->notices, _ ("The trace also holds kernel scheduling events, which are not read."));
  return builder != NULL && ms_trace_builder_finish (builder, run, job, error);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsTrace *trace = run->records;

  ms_report_add_count (report, "packets", _ ("Packets"), (gint64) trace->counts.records);
  ms_report_add_count (report, "tracks", _ ("Tracks"), ms_trace_count_busy_tracks (trace, G_MAXUINT));
  ms_trace_add_info (trace, report);
  return TRUE;
}

const MsFormat ms_format_perfetto = MS_TRACE_FORMAT ("perfetto", load, add_info);
