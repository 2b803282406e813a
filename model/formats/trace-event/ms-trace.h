/* The records of a general trace, from Trace Event JSON or Perfetto's protobuf. Times are ns from the start
 * of the trace, and so are the ticks of its timeline. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/core/ms-run.h"
#include "model/core/ms-sort.h"

/* The args of an item that has none. */
#define MS_TRACE_NO_ARGS 0u

typedef enum
{
  MS_TRACE_SLICE,
  MS_TRACE_INSTANT,
  MS_TRACE_ANCHOR, /* stands for an end of an arrow where its track has no slice; no event of the file */
} MsTraceItemKind;

/* Its index is its item in the timeline. */
typedef struct
{
  gint64 start, end;
  guint32 name;     /* in the run's names */
  guint32 category; /* in the trace's strings, or MS_NONE */
  guint32 track;
  guint32 parent; /* an item, or MS_NONE */
  guint32 args;
  guint8 kind;       /* MsTraceItemKind */
  guint8 awaits_end; /* it began with an event of its own, and none has ended it */
  guint8 unfinished; /* it runs to the end of the trace */
} MsTraceItem;

/* In the order in which a process shows them. */
typedef enum
{
  MS_TRACK_COUNTER,
  MS_TRACK_INSTANTS, /* those of a whole process, or of the whole trace */
  MS_TRACK_THREAD,
  MS_TRACK_ASYNC,
} MsTraceTrackKind;

/* What names and orders a track or a process. Both texts are in the trace's strings, or MS_NONE. */
typedef struct
{
  guint32 id, name;
  gint64 sort_index;
} MsTraceIdentity;

typedef struct
{
  MsTraceIdentity identity;
  MsTraceTrackKind kind;
  guint32 process;
  guint32 unit;            /* of its samples; in the trace's strings, or MS_NONE */
  gboolean is_incremental; /* each sample is a change */
  double multiplier;
} MsTraceTrack;

typedef struct
{
  MsTraceIdentity identity; /* with neither id nor name, it holds what belongs to no process */
  guint32 labels;           /* in the trace's strings, or MS_NONE */
  gboolean is_active;       /* it wrote more than metadata, ends and flows */
} MsTraceProcess;

typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 time;
  double value;
  guint32 track;
} MsTraceSample;

typedef struct
{
  guint64 records; /* events or packets */
  guint64 ignored, unfinished, unmatched_ends, overlapping;
  guint64 dropped_args; /* events whose args were cut short by a limit */
  guint32 slices, instants;
} MsTraceCounts;

typedef struct
{
  MsStringPool *strings;
  MsTraceItem *items; /* in file order */
  MsTraceTrack *tracks;
  MsTraceProcess *processes;
  MsTraceSample *samples; /* in file order */
  MsArrow *arrows;
  guint32 n_items, n_tracks, n_processes, n_samples, n_arrows;
  MsBuckets slices_by_track;        /* by start, and parents first */
  MsBuckets arrows_from, arrows_to; /* by item; zeroed if there are no arrows */
  gint64 origin;                    /* the file's own time at 0 */
  gint64 duration;
  MsTraceCounts counts;
  gboolean truncated;
  GString *properties; /* the members of a JSON object, without its braces */

  /*< private >*/
  GString *args;    /* texts, each after its length */
  MsIdMap end_args; /* by item */
} MsTrace;

/* Returns NULL if @run is not a general trace. */
const MsTrace *ms_trace_get (const MsRun *run);

/* The categories of an item, separated by commas; NULL if it has none. */
const char *ms_trace_get_category (const MsTrace *self, guint32 item);

/* Appends the args of an item as strict JSON, those of its end merged over those of its beginning. It is an
 * object unless the producer wrote something else. Returns FALSE if there are none. */
gboolean ms_trace_append_args (const MsTrace *self, guint32 item, GString *out);
