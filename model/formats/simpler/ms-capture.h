/* The records of a chip swimlane capture, of any generation: what one Ascend chip did while it ran a task
 * graph.
 *
 * Device times are ticks from the earliest stamp: cycles of the chip's counter, or nanoseconds for the older
 * files that hold microseconds. Different processors stamp them, so dispatch may follow start, and finish
 * precede end. */

#pragma once

#include "model/core/ms-timeline.h"
#include "model/formats/simpler/ms-deps.h"

typedef enum
{
  MS_ENGINE_AIC,
  MS_ENGINE_AIV,
  MS_N_ENGINES
} MsEngine;

/* The kind of processor that schedules. */
typedef enum
{
  MS_SCHEDULER_NONE,
  MS_SCHEDULER_AICPU,
  MS_SCHEDULER_AICORE
} MsSchedulerKind;

/* One execution of a task on a core. */
typedef struct
{
  gint64 dispatch; /* the scheduler posts it; only if timed */
  gint64 receive;  /* the core sees it; its start unless has_receive */
  gint64 start, end;
  gint64 finish; /* the scheduler notices the end; only if timed */
  guint64 id;
  guint32 run, core;
  gint32 func; /* as recorded, or -1 */
  guint8 engine, timed, has_receive;
} MsRow;

typedef struct
{
  gint64 id;
  gint64 thread; /* the scheduler that feeds it, or -1 */
  MsEngine engine;
} MsCore;

/* The words that MsCapture.words begins with. */
typedef enum
{
  /* The work of an AICPU scheduler, in the order of reports. */
  MS_PHASE_COMPLETE,
  MS_PHASE_ASYNC_POLL,
  MS_PHASE_STATE_PROBE,
  MS_PHASE_DISPATCH,
  MS_PHASE_WORKSTEAL,
  MS_PHASE_REFILL,
  MS_PHASE_RELEASE,
  MS_PHASE_DUMMY,
  MS_PHASE_EARLY_DISPATCH,
  MS_PHASE_DRAIN,
  MS_PHASE_GRAPH_PREPARE,
  MS_PHASE_WIRE,
  MS_PHASE_RESOLVE,
  MS_N_WORK_PHASES,
  MS_PHASE_DRAIN_PREPARE = MS_N_WORK_PHASES,
  MS_PHASE_DRAIN_PUBLISH,
  MS_PHASE_BOOTSTRAP,
  MS_PHASE_IDLE,
  MS_PHASE_DUMMY_TASK,
  MS_PHASE_PREDICATED_SKIP,
  MS_PHASE_SUBMIT,
  MS_N_KNOWN_PHASES,
} MsPhaseKind;

typedef enum
{
  MS_PHASE_HAS_TASK = 1 << 0,
  MS_PHASE_HAS_POPS = 1 << 1,
  MS_PHASE_HAS_QUEUE_AT_START = 1 << 2,
  MS_PHASE_HAS_QUEUE_AT_END = 1 << 3,
  MS_PHASE_STANDALONE = 1 << 4, /* a resolve that is never nested */
  MS_PHASE_NESTED = 1 << 5,     /* a resolve inside a complete or dummy */
} MsPhaseFlags;

#define MS_N_QUEUES 3 /* ready queues: AIC, AIV, MIX */

/* A stretch of work by a scheduler, an orchestrator or the host. */
typedef struct
{
  gint64 start, end; /* on a host track, nanoseconds from the host's origin */
  guint64 task_id;
  gint64 number; /* loop_iter, submit_idx, or the bytes of an upload */
  guint32 kind;  /* a word */
  guint32 track;
  guint32 run; /* or MS_NONE */
  guint32 tasks_processed, pop_hits, pop_misses;
  guint32 queue_at_start[MS_N_QUEUES], queue_at_end[MS_N_QUEUES];
  guint32 extras; /* in MsCapture.extras, or MS_NONE */
  guint32 flags;  /* MsPhaseFlags */
} MsPhase;

typedef enum
{
  MS_TRACK_SCHEDULER,
  MS_TRACK_ORCHESTRATOR,
  MS_TRACK_LIFECYCLE,
  MS_TRACK_HOST_ORCHESTRATOR,
  MS_TRACK_HOST_UPLOADS,
  MS_N_TRACK_KINDS,
} MsTrackKind;

/* The phases of one thread. */
typedef struct
{
  MsTrackKind kind;
  MsSchedulerKind scheduler;
  gint64 index;     /* of the thread, among those of its kind */
  gint64 worker_id; /* or -1 */
  gint64 dropped;
  gboolean truncated;
  guint32 first, count; /* its phases, in file order */
} MsTrack;

static inline gboolean
ms_track_is_host (const MsTrack *track)
{
  return track->kind >= MS_TRACK_HOST_ORCHESTRATOR;
}

typedef struct
{
  gboolean has_objects; /* the older shape */
  int level;
  MsRuntime runtime;
  gint64 clock_hz; /* as stated, or 0 */
  MsClock clock;
  gint64 host_end; /* of the last host record, in nanoseconds from the host's origin; 0 without any */
  gint64 origin, host_origin; /* the raw stamps from which the device's and the host's times count */
  gint64 host_zero;           /* the time, from the host's origin, that is drawn at the device's 0 */
  gint64 host_doubt;          /* ns by which that may be off */
  gboolean is_aligned;        /* else @host_zero is @host_end, for want of better */
  gboolean has_host_metadata;
  char *clock_domain;                 /* names one boot of one machine; may be NULL */
  char *collection, *saved_alignment; /* those members of the metadata as JSON; may be NULL */
  MsSchedulerKind scheduler;          /* of the rows' timing */

  MsRow *rows;    /* in file order */
  MsCore *cores;  /* those with rows, as they first appear */
  gint64 *epochs; /* of each run, ascending; -1 for the one run of a file without them */
  MsPhase *phases;
  MsTrack *tracks;
  guint32 n_rows, n_cores, n_runs, n_phases, n_tracks;
  MsBuckets rows_by_run, phases_by_run;

  GArray *core_engines;   /* MsEngine as guint8, by core id, of every core that the chip lists */
  GArray *core_to_thread; /* gint64, by core id */
  MsStringPool *words;
  MsStringPool *extras; /* metrics without a field above, as JSON objects */
  GArray *fanout;       /* pairs of ids, producer first; NULL if no row has the key */
  guint32 unmatched_scheduler_rows, untimed_rows;
} MsCapture;

MsCapture *ms_capture_read (const char *path, GPtrArray *notices, MsJob *job, GError **error);
void ms_capture_free (MsCapture *self);

const char *ms_engine_get_name (MsEngine engine);

/* Returns NULL for MS_SCHEDULER_NONE. */
const char *ms_scheduler_get_name (MsSchedulerKind kind);

guint32 ms_capture_count_phases (const MsCapture *self, MsTrackKind kind);

/* Returns the indexes of the @count phases that @track has in @run, in file order. */
const guint32 *
ms_capture_get_phases (const MsCapture *self, const MsTrack *track, guint32 run, guint32 *count);

static inline gboolean
ms_phase_is_work (const MsPhase *phase)
{
  return phase->kind < MS_N_WORK_PHASES && !(phase->flags & MS_PHASE_NESTED);
}

/* Whether the depths of the ready queues at its end are shown. */
static inline gboolean
ms_phase_samples_queues (const MsPhase *phase, gboolean on_resolution_thread)
{
  return (phase->flags & MS_PHASE_HAS_QUEUE_AT_END)
         && (phase->kind == MS_PHASE_COMPLETE || phase->kind == MS_PHASE_DISPATCH
             || (on_resolution_thread && ms_phase_is_work (phase)));
}

/* Whether a scheduler only resolves dependencies and feeds no core. A @run of MS_NONE means every run. */
gboolean ms_capture_is_resolution_thread (const MsCapture *self, const MsTrack *track, guint32 run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCapture, ms_capture_free)
