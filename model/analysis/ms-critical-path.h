/* The two critical paths of one execution of a task graph. */

#pragma once

#include "model/analysis/ms-producers.h"

typedef enum
{
  MS_STALL_DATA,  /* for a producer */
  MS_STALL_CORE,  /* for the task before it on its core */
  MS_STALL_FRONT, /* for nothing that was recorded */
  MS_N_STALL_KINDS,
} MsStallKind;

typedef struct
{
  guint32 task;
  MsStallKind kind;
  gint64 stall, compute; /* what it adds to the path: first the wait, then the work */
} MsPathStep;

typedef enum
{
  MS_PATH_CHAIN,    /* the observed path refined to rows, with evidence for each cause; see ms-causes.h */
  MS_PATH_OBSERVED, /* what held things up; its steps tile the makespan */
  MS_PATH_STATIC,   /* the least time that the graph could take on unlimited cores; only its tasks are set */
  MS_N_PATH_KINDS,
} MsPathKind;

typedef struct
{
  gint64 start, makespan, static_length;
  guint32 kept_edges;
  GArray *steps[MS_N_PATH_KINDS]; /* MsPathStep, in time order; none for the chain */
} MsCriticalPaths;

/* @schedule must have tasks and no cycle. Takes O((rows + edges) log rows). */
MsCriticalPaths *ms_critical_paths_find (const MsSchedule *schedule, gint64 tolerance);
void ms_critical_paths_free (MsCriticalPaths *self);

const char *ms_stall_get_name (MsStallKind kind);
const char *ms_stall_get_title (MsStallKind kind);
MsColor ms_stall_get_color (MsStallKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCriticalPaths, ms_critical_paths_free)
