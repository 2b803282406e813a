/* The records of simpler's host logs: timed spans, the calls that they belong to, and the programs called. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/core/ms-notices.h"
#include "model/core/ms-sort.h"
#include "model/io/ms-input.h"

#define MS_SPAN_RUN "chip.run"
#define MS_SPAN_BIND MS_SPAN_RUN ".bind"
#define MS_SPAN_RUNNER MS_SPAN_RUN ".runner_run"
#define MS_SPAN_WALL MS_SPAN_RUNNER ".device_wall"

typedef enum
{
  MS_FAMILY_CHIP,
  MS_FAMILY_SCHEDULER,
  MS_FAMILY_EXTERNAL
} MsHostFamily;

typedef struct
{
  gint64 ts, dur; /* nanoseconds; a device span counts from its own run's zero */
  guint32 name;
  guint32 attributes, hid; /* in MsHostLog.texts */
  guint32 call, tid;
  guint16 depth;
  guint8 family; /* MsHostFamily */
  guint8 on_device : 1;
  guint8 is_stage : 1;  /* the earliest of its name among a call's nested chip spans */
  guint8 is_detail : 1; /* from a file of phase records: it is drawn, and enters no table */
} MsHostSpan;

/* The spans of one pid and inv. */
typedef struct
{
  guint64 inv;
  guint32 pid;
  guint32 root;     /* a span, or MS_NONE */
  guint32 callable; /* MS_NONE unless it is a run */
} MsHostCall;

typedef struct
{
  guint32 hid;
  char label[12];
} MsHostCallable;

typedef struct
{
  gint64 mono, wall;
} MsHostAnchor;

typedef struct
{
  MsStringPool *names; /* borrowed */
  MsStringPool *texts;
  MsHostSpan *spans; /* in log order */
  MsHostCall *calls;
  MsHostCallable *callables; /* most runs first */
  guint32 n_spans, n_calls, n_callables, n_runs;
  guint32 *call_order; /* by pid and inv */
  MsBuckets spans_by_call;
  MsBuckets runs_by_callable; /* calls, by inv and pid */
  gint64 origin;              /* the earliest start of a host span */

  gboolean is_drawn_by_run;
  guint64 n_torn, n_dropped;
  char *stamp;            /* may be NULL */
  MsStringPool *autoload; /* the distinct records of torch's autoload setting */
  GHashTable *anchors;    /* pid to MsHostAnchor */
} MsHostLog;

/* Reads files as one log. @details, which may be NULL, are files of host phase records. */
MsHostLog *ms_host_log_read (const char *const *paths,
                             const char *const *details,
                             MsStringPool *names,
                             GPtrArray *notices,
                             MsJob *job,
                             GError **error);
void ms_host_log_free (MsHostLog *self);

/* Finds the roots, stages, runs and callables, once the spans and calls are read. */
void ms_host_log_index (MsHostLog *self);

static inline const char *
ms_host_get_name (const MsHostLog *self, const MsHostSpan *span)
{
  return ms_string_pool_get (self->names, span->name);
}

static inline guint32
ms_host_get_pid (const MsHostLog *self, const MsHostSpan *span)
{
  return self->calls[span->call].pid;
}

/* A device span of no length has a host time, and belongs on neither lane. */
static inline gboolean
ms_host_is_drawn_in_run (const MsHostSpan *span)
{
  return span->family == MS_FAMILY_CHIP && (!span->on_device || span->dur > 0);
}

/* These return NULL if the call has none. */
const MsHostSpan *ms_host_get_root (const MsHostLog *self, guint32 call);
const MsHostSpan *ms_host_find_stage (const MsHostLog *self, guint32 call, const char *name);

/* Takes the next key=value word from @cursor. Both parts are still escaped. */
gboolean ms_host_next_attribute (const char **cursor, MsText *key, MsText *value);

/* Appends @text with its %XX undone. */
void ms_host_append_unescaped (GString *out, MsText text);

/* The last value of @key, still escaped; its text is NULL if there is none. */
MsText ms_host_get_attribute (const MsHostLog *self, const MsHostSpan *span, const char *key);

/* Returns FALSE unless the attribute is an integer. @span may be NULL. */
gboolean ms_host_get_integer (const MsHostLog *self, const MsHostSpan *span, const char *key, gint64 *value);

/* The segments of a bind that are known, in display order; NULL-terminated. */
extern const char *const ms_bind_segments[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsHostLog, ms_host_log_free)
