/* Collects the events of either trace format in file order, then pairs, nests and links them. */

#pragma once

#include "model/formats/trace-event/ms-trace.h"
#include "model/io/ms-json.h"

/* The most of each kind of record. */
#define MS_TRACE_MAX_RECORDS (1u << 28)

typedef struct MsTraceBuilder MsTraceBuilder;

MsTraceBuilder *ms_trace_builder_new (MsStringPool *names);
void ms_trace_builder_free (MsTraceBuilder *self);

/* For its strings, counts, properties and truncation. Its records are not there yet. */
MsTrace *ms_trace_builder_get_trace (MsTraceBuilder *self);

/* Whether the records have reached their limit, which ms_trace_builder_finish() will report. */
gboolean ms_trace_builder_is_full (const MsTraceBuilder *self);

/* Makes the records the run's, with its shapes, summary and notices. Errors name the file. */
gboolean ms_trace_builder_finish (MsTraceBuilder *self, MsRun *run, MsJob *job, GError **error);

/* Events at other times are ignored. */
static inline gboolean
ms_trace_time_is_valid (gint64 time)
{
  return time > -MS_MAX_TICK && time < MS_MAX_TICK;
}

/* Keeps JSON text, and returns it as an item's args. */
guint32 ms_trace_builder_keep_args (MsTraceBuilder *self, MsText json);

/* What tells one track, or one chain of flows, from another. The parts mean what their user likes. */
typedef struct
{
  guint32 family;
  guint32 parts[5];
} MsTraceKey;

/* The family of keys that a reader may use; the others are for phases. */
#define MS_TRACE_KEY_OWN 0u

/* Each adds what it does not find. @id is in the trace's strings, or MS_NONE. */
guint32 ms_trace_builder_find_process (MsTraceBuilder *self, guint32 id);
guint32
ms_trace_builder_find_track (MsTraceBuilder *self, MsTraceKey key, MsTraceTrackKind kind, guint32 process);

/* Adds a process that is only a heading for tracks. */
guint32 ms_trace_builder_add_group (MsTraceBuilder *self, MsTraceIdentity identity);

/* These are good until the next one is added. */
MsTraceProcess *ms_trace_builder_get_process (MsTraceBuilder *self, guint32 process);
MsTraceTrack *ms_trace_builder_get_track (MsTraceBuilder *self, guint32 track);

typedef enum
{
  MS_BIND_ITEM,
  MS_BIND_END,       /* the slice that an end closes */
  MS_BIND_ENCLOSING, /* the innermost slice of the track at that time */
  MS_BIND_NEXT,      /* the first slice of the track from that time on */
} MsFlowBinding;

/* A place where a flow can be attached. */
typedef struct
{
  gint64 time;
  guint32 track;
  guint32 target; /* the item or the end */
  MsFlowBinding binding;
} MsFlowPlace;

typedef enum
{
  MS_FLOW_RECEIVES = 1 << 0, /* an arrow comes from the chain's last sender, if it has one */
  MS_FLOW_SENDS = 1 << 1,
  MS_FLOW_CLOSES = 1 << 2, /* the chain is left without a sender */
  MS_FLOW_RANKED =
      1 << 3, /* at one time, the chain's start comes first and its finish last, whatever the file's order */
} MsFlowRole;

/* An event, with the meaning that Trace Event JSON gives it. Texts are in the trace's strings, or MS_NONE. */
typedef struct
{
  char phase;
  char reach; /* of an instant: g for the trace, p for the process, else the thread */
  gboolean has_time;
  gint64 time, duration; /* the latter is negative if unknown */
  guint32 name;          /* in the run's names */
  guint32 category, args;
  guint32 process, thread; /* the latter is a track */
  guint32 id, scope, bind_id;
  gboolean id_is_local, binds_enclosing, flows_in, flows_out;
} MsTraceEvent;

#define MS_TRACE_EVENT_INIT             \
  ((MsTraceEvent){ .duration = -1,      \
                   .name = MS_NONE,     \
                   .category = MS_NONE, \
                   .id = MS_NONE,       \
                   .scope = MS_NONE,    \
                   .bind_id = MS_NONE })

/* Takes in an event of any phase, or counts it as ignored. Its args must be the last that were kept. Returns
 * its place, whose target is MS_NONE unless it made an item or an end. */
MsFlowPlace ms_trace_builder_add_event (MsTraceBuilder *self, const MsTraceEvent *event);

void ms_trace_builder_add_sample (MsTraceBuilder *self, guint32 track, gint64 time, double value);
void ms_trace_builder_add_flow (MsTraceBuilder *self, MsTraceKey chain, MsFlowPlace place, MsFlowRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTraceBuilder, ms_trace_builder_free)
