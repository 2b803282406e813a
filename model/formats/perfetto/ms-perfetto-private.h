#pragma once

#include "model/formats/perfetto/ms-clocks.h"
#include "model/formats/perfetto/ms-packets.h"
#include "model/formats/trace-event/ms-trace-builder.h"

typedef enum
{
  MS_TABLE_CATEGORIES,
  MS_TABLE_EVENT_NAMES,
  MS_TABLE_ANNOTATION_NAMES,
  MS_TABLE_ANNOTATION_STRINGS,
  MS_N_TABLES
} MsInternTable;

/* The state that the packets of one writer share. */
typedef struct
{
  MsIdMap numbers[MS_N_TABLES]; /* from ids to positions in @texts */
  GArray *texts; /* guint32: event names are in the run's names, annotations' texts in the reader's quoted,
                    and categories in the trace's strings. May be NULL */
  guint32 default_clock;
  guint64 default_track;
  gboolean is_lost;
} MsSequence;

/* Returns MS_NONE for an id that was never defined. */
static inline guint32
ms_sequence_lookup (const MsSequence *self, MsInternTable table, guint64 id)
{
  guint32 position = ms_id_map_lookup (&self->numbers[table], id);

  return position != MS_NONE ? g_array_index (self->texts, guint32, position) : MS_NONE;
}

typedef struct
{
  MsRun *run;
  MsTraceBuilder *builder;
  MsTrace *trace;
  MsClocks *clocks;
  GArray *sequences; /* MsSequence */
  MsIdMap sequence_numbers;
  GArray *descriptions; /* of tracks, as far as the last that has a uuid */
  MsIdMap tracks;       /* by uuid */
  MsStringPool *quoted; /* annotations' interned texts, as JSON strings */
  GString *scratch;
  guint64 n_bytes, n_events; /* so far */
  guint64 n_args_bytes;
  gboolean skips_annotations, has_kernel_events;
} MsPerfettoReader;

static inline MsText
ms_text_from_bytes (ProtobufCBinaryData bytes)
{
  return (MsText){ (const char *) bytes.data, bytes.len };
}

/* Interns @bytes in the trace's strings. Returns MS_NONE if they are empty. */
static inline guint32
ms_perfetto_intern (MsPerfettoReader *self, ProtobufCBinaryData bytes)
{
  return bytes.len > 0
             ? ms_string_pool_intern (self->trace->strings, (const char *) bytes.data, (gssize) bytes.len)
             : MS_NONE;
}

/* Interns the decimal text of an id there. */
guint32 ms_perfetto_intern_number (MsPerfettoReader *self, gint64 number);

GArray *ms_perfetto_descriptions_new (void);
guint32 ms_perfetto_find_track (MsPerfettoReader *self, guint64 uuid);
void ms_perfetto_describe_track (MsPerfettoReader *self, const MsPb__Track *message);
void ms_perfetto_note_event_time (MsPerfettoReader *self, guint32 track, gint64 time);

/* Gives each track its process and its order, once all descriptions have been seen. */
void ms_perfetto_arrange_tracks (MsPerfettoReader *self);

/* Keeps the annotations of @event as a JSON object, and returns it as args. */
guint32 ms_perfetto_keep_args (MsPerfettoReader *self,
                               const MsSequence *sequence,
                               const MsPb__Event *event,
                               MsArena *arena);
