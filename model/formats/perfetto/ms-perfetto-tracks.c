/* Tracks form a tree, and may be described late or never. Each ends up in the process at the top of its
 * branch. */

#include "model/core/ms-text.h"
#include "model/formats/perfetto/ms-perfetto-private.h"

enum
{
  ORDER_BY_NAME = 1,
  ORDER_BY_TIME,
  ORDER_BY_RANK
};

typedef struct
{
  gboolean has_uuid; /* the tracks of legacy events do not */
  gboolean has_parent, has_children;
  gboolean is_placed; /* it has its process */
  gboolean is_visited;
  guint32 parent;
  guint32 child_ordering;
  gint64 first_time;
} Description;

GArray *
ms_perfetto_descriptions_new (void)
{
  return g_array_new (FALSE, TRUE, sizeof (Description));
}

static Description *
get_description (MsPerfettoReader *self, guint32 track)
{
  return &g_array_index (self->descriptions, Description, track);
}

guint32
ms_perfetto_intern_number (MsPerfettoReader *self, gint64 number)
{
  ms_append_int (g_string_truncate (self->scratch, 0), number);
  return ms_string_pool_intern (self->trace->strings, self->scratch->str, (gssize) self->scratch->len);
}

guint32
ms_perfetto_find_track (MsPerfettoReader *self, guint64 uuid)
{
  guint32 track = ms_id_map_lookup (&self->tracks, uuid);

  if (track != MS_NONE)
    return track;
  track = ms_trace_builder_find_track (
      self->builder, (MsTraceKey){ MS_TRACE_KEY_OWN, { (guint32) (uuid >> 32), (guint32) uuid } },
      MS_TRACK_ASYNC, ms_trace_builder_find_process (self->builder, MS_NONE));
  g_array_set_size (self->descriptions, track + 1);
  *get_description (self, track) = (Description){ .has_uuid = TRUE, .first_time = G_MAXINT64 };
  return ms_id_map_add (&self->tracks, uuid, track);
}

void
ms_perfetto_note_event_time (MsPerfettoReader *self, guint32 track, gint64 time)
{
  get_description (self, track)->first_time = MIN (get_description (self, track)->first_time, time);
}

/* A description that is repeated with less in it takes nothing away. */
static void
update_text (MsPerfettoReader *self, guint32 *string, ProtobufCBinaryData text)
{
  if (text.len > 0)
    *string = ms_perfetto_intern (self, text);
}

static void
describe_counter (MsPerfettoReader *self, MsTraceTrack *track, const MsPb__Counter *counter)
{
  const char *unit = counter->unit == 1 ? "ns" : counter->unit == 3 ? _ ("bytes") : NULL;

  track->kind = MS_TRACK_COUNTER;
  track->is_incremental = counter->is_incremental;
  track->multiplier = counter->multiplier != 0 ? (double) counter->multiplier : 1;
  if (unit != NULL)
    track->unit = ms_string_pool_intern (self->trace->strings, unit, -1);
  update_text (self, &track->unit, counter->unit_name);
}

static void
describe_process (MsPerfettoReader *self, MsTraceIdentity *identity, const MsPb__Track *message)
{
  if (identity->name == MS_NONE && message->process->n_command_line > 0)
    update_text (self, &identity->name, message->process->command_line[0]);
  update_text (self, &identity->name, message->process->name);
  if (message->has_rank)
    identity->sort_index = message->rank;
}

void
ms_perfetto_describe_track (MsPerfettoReader *self, const MsPb__Track *message)
{
  guint32 index = ms_perfetto_find_track (self, message->uuid);
  guint32 parent = message->parent_uuid != 0 ? ms_perfetto_find_track (self, message->parent_uuid) : MS_NONE;
  MsTraceTrack *track = ms_trace_builder_get_track (self->builder, index);
  Description *description = get_description (self, index);

  if (parent != MS_NONE)
    {
      description->has_parent = get_description (self, parent)->has_children = TRUE;
      description->parent = parent;
    }
  if (message->has_child_ordering)
    description->child_ordering = message->child_ordering;
  if (message->has_rank)
    track->identity.sort_index = message->rank;
  update_text (self, &track->identity.name, message->atrace_name);
  update_text (self, &track->identity.name, message->static_name);
  update_text (self, &track->identity.name, message->name);
  if (message->counter != NULL)
    describe_counter (self, track, message->counter);
  if (message->thread == NULL && message->process == NULL)
    return;

  description->is_placed = TRUE;
  track->process = ms_trace_builder_find_process (
      self->builder, ms_perfetto_intern_number (self, message->thread != NULL ? message->thread->pid
                                                                              : message->process->pid));
  if (message->thread == NULL)
    describe_process (self, &ms_trace_builder_get_process (self->builder, track->process)->identity, message);
  else
    {
      track->kind = MS_TRACK_THREAD;
      track->identity.id = ms_perfetto_intern_number (self, message->thread->tid);
      update_text (self, &track->identity.name, message->thread->name);
    }
}

/* A top-level track that has a name and children heads a group, as a process does. */
static void
place_root (MsPerfettoReader *self, guint32 index)
{
  MsTraceTrack *track = ms_trace_builder_get_track (self->builder, index);

  get_description (self, index)->is_placed = TRUE;
  if (get_description (self, index)->has_children && track->identity.name != MS_NONE)
    track->process = ms_trace_builder_add_group (
        self->builder, (MsTraceIdentity){ MS_NONE, track->identity.name, track->identity.sort_index });
}

static void
place_branch (MsPerfettoReader *self, guint32 leaf)
{
  guint32 top = leaf;

  /* Meeting a visited track that has no place yet means a cycle, which is cut there. */
  for (Description *at; !(at = get_description (self, top))->is_placed; at->is_visited = TRUE)
    if (!at->has_parent || at->is_visited)
      place_root (self, top);
    else
      top = at->parent;
  for (guint32 track = leaf; !get_description (self, track)->is_placed;
       track = get_description (self, track)->parent)
    {
      get_description (self, track)->is_placed = TRUE;
      ms_trace_builder_get_track (self->builder, track)->process =
          ms_trace_builder_get_track (self->builder, top)->process;
    }
}

void
ms_perfetto_arrange_tracks (MsPerfettoReader *self)
{
  for (guint32 track = 0; track < self->descriptions->len; track++)
    if (get_description (self, track)->has_uuid)
      place_branch (self, track);
  for (guint32 track = 0; track < self->descriptions->len; track++)
    {
      const Description *description = get_description (self, track);
      MsTraceTrack *record = ms_trace_builder_get_track (self->builder, track);
      guint32 ordering =
          description->has_parent ? get_description (self, description->parent)->child_ordering : 0;

      if (ordering == ORDER_BY_TIME)
        record->identity.sort_index = description->first_time;
      else if (ordering == ORDER_BY_NAME)
        {
          record->identity.sort_index = 0;
          if (record->identity.name != MS_NONE)
            record->identity.id = MS_NONE;
        }
    }
}
