/* The schedule graph: what each row waited for, how much longer it could have run, and the chain of causes
 * that set the makespan. Overlap in time is not cause: a task is blamed only with an edge, or proof that
 * cores were full. */

#pragma once

#include "model/analysis/ms-producers.h"

typedef enum
{
  MS_CAUSE_QUEUED,       /* core: it was posted to a core that held the row before */
  MS_CAUSE_NO_IDLE_CORE, /* core: every core of its engine was held */
  MS_CAUSE_ADJACENT,     /* core, probably: without scheduler timing, it began just after the row before */
  MS_CAUSE_EDGE,         /* producer */
  MS_CAUSE_SUBMIT,       /* launch */
  MS_CAUSE_NONE,         /* launch, with no record of it */
} MsCause;

static inline gboolean
ms_cause_is_core (MsCause cause)
{
  return cause <= MS_CAUSE_ADJACENT;
}

/* "core", "producer" or "launch"; and what shows it. */
const char *ms_cause_get_name (MsCause cause);
const char *ms_cause_get_evidence (MsCause cause);

/* The kinds of time that tile a makespan. The last five are the waits. */
typedef enum
{
  MS_TIME_COMPUTE,
  MS_TIME_CORE,
  MS_TIME_LAUNCH,
  MS_TIME_DETECTION,
  MS_TIME_UNDISPATCHED,
  MS_TIME_PICKUP,
  MS_TIME_UNSPLIT,
  MS_N_TIME_KINDS
} MsTimeKind;

typedef struct
{
  const char *name, *key;
  const char *title, *remedy; /* untranslated */
  MsColor color;
} MsTimeKindInfo;

const MsTimeKindInfo *ms_time_kind_get (MsTimeKind kind);

/* The waits, in the order in which they pass. */
extern const MsTimeKind ms_waits_in_order[MS_N_TIME_KINDS - MS_TIME_LAUNCH];

typedef struct
{
  gint64 ticks[MS_N_TIME_KINDS];
} MsTimes;

static inline void
ms_times_add (MsTimes *self, const MsTimes *other)
{
  for (MsTimeKind kind = 0; kind < MS_N_TIME_KINDS; kind++)
    self->ticks[kind] += other->ticks[kind];
}

static inline gint64
ms_times_get_wait (const MsTimes *self)
{
  gint64 wait = 0;

  for (MsTimeKind kind = MS_TIME_LAUNCH; kind < MS_N_TIME_KINDS; kind++)
    wait += self->ticks[kind];
  return wait;
}

typedef struct
{
  gint64 delay; /* from the gate that its cause sets */
  gint64 slack;
  guint32 previous; /* on its core, or MS_NONE */
  guint32 blamed;   /* the row that its cause leads back to, or MS_NONE */
  guint8 cause, on_chain;
} MsRowCause;

typedef struct
{
  gint64 submitted; /* within the run, and no later than its dispatch or start */
  gint64 noticed;   /* the last finish of its producers, if it has any */
  guint32 producer; /* the one that ends last, or MS_NONE */
} MsTaskCause;

typedef struct
{
  guint32 row;
  gint64 from; /* where its wait begins */
  MsTimes times;
} MsChainLink;

typedef struct
{
  const MsSchedule *schedule;
  gint64 start, makespan, graph_floor;
  MsKeptEdges edges;
  MsRowCause *rows;
  MsTaskCause *tasks;
  MsBuckets rows_by_task, rows_by_core; /* each in order of start, end and place in the file */
  GArray *chain;                        /* MsChainLink, in time order; their times add up to the makespan */
  GArray *full[MS_MAX_ENGINES][2];      /* MsInterval: when every core of an engine holds one row, and two */

  /*< private >*/
  GArray *steps; /* rows, and after n_rows the nodes without any, each after all that it waits for */
} MsCauses;

/* @schedule must have tasks and no cycle. Takes O((rows + edges) log rows). */
MsCauses *ms_causes_new (const MsSchedule *schedule);
void ms_causes_free (MsCauses *self);

/* Those of schedule @index, which live as long as the run. Fails without dependencies, or with a cycle. */
const MsCauses *ms_run_get_causes (MsRun *run, guint index, GError **error);

static inline gboolean
ms_time_kind_applies (MsTimeKind kind, gboolean is_timed)
{
  return kind <= MS_TIME_LAUNCH || (kind == MS_TIME_UNSPLIT) != is_timed;
}

/* Splits the wait of @task, up to its start, into its kinds, and gives where it begins. */
MsTimes ms_causes_split_wait (const MsCauses *self, guint32 task, gint64 *from);

/* Whether every core of @engine holds @depth rows, 1 or 2, throughout [@from, @until). */
gboolean ms_causes_is_full (const MsCauses *self, guint engine, guint depth, gint64 from, gint64 until);

/* Zeroed, it changes nothing. */
typedef struct
{
  const gint64 *durations; /* by row; NULL for as measured */
  const guint8 *dropped;   /* by edge; NULL for none */
  gboolean without_delays;
} MsChanges;

/* Returns the start of each row after @changes, on the same core and in the same order there. */
gint64 *ms_causes_replay (const MsCauses *self, MsChanges changes);

/* The longest path through producers, each task weighing its longest row. */
gint64 ms_causes_find_graph_floor (const MsCauses *self, MsChanges changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCauses, ms_causes_free)
