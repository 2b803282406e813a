/* A simpler run directory as one document: a capture, its graph and its names, and the tasks that join them.
 */

#pragma once

#include "model/core/ms-run.h"
#include "model/formats/simpler/ms-capture.h"
#include "model/formats/simpler/ms-name-map.h"

extern const MsFormat ms_format_simpler_capture, ms_format_simpler_deps;

extern const MsOption ms_option_deps_json, ms_option_func_names, ms_option_kernel_config;

/* Flags that a command sets for itself, so as not to read what it will not use. */
extern const MsOption ms_option_without_tensors, ms_option_without_capture, ms_option_without_alignment;

/* Each returns the path of its file in @directory, or NULL. */
char *ms_simpler_find_records (const char *directory);
char *ms_simpler_find_deps (const char *directory);

/* The directory of the files that belong with @path. A retained run sits one level below them. */
char *ms_simpler_get_companions_directory (const char *path);

/* One execution of a task: it has rows, or else markers. */
typedef struct
{
  guint64 id;
  gint64 start, end; /* the earliest and the latest over its rows, or else its markers */
  guint32 run;
  guint32 node;   /* or MS_NONE */
  guint32 name;   /* of its kernel */
  guint8 engines; /* a bit for each MsEngine that it has rows on */
  guint8 spmd;
} MsTask;

typedef struct
{
  guint32 first_task; /* those with rows come first, in the order of their first rows */
  guint32 n_tasks, n_tasks_with_rows;
} MsTaskRange;

/* What a row is, given the graph and the names. */
typedef struct
{
  guint32 task;
  guint32 function;
} MsRowLink;

typedef struct
{
  gint32 id; /* -1 if it is not known */
  guint32 name, family;
} MsFunction;

/* A task that retired without running, or an allocation. */
typedef struct
{
  guint32 phase;
  guint32 task; /* MS_NONE if its run is not known */
  guint32 name;
} MsMarker;

/* One expansion of a modular task into sub-tasks. */
typedef struct
{
  guint64 id;
  gint64 start, end;
  guint32 run, n_sub_tasks, n_prepares;
  guint32 least_local_id, greatest_local_id; /* of its sub-tasks */
  gint64 prepare_ticks, execution_start;
} MsExpansion;

typedef struct
{
  MsCapture *capture; /* one of these two may be NULL */
  MsDeps *deps;
  char *deps_path;     /* the file that the graph came from */
  guint32 *node_names; /* by node: all its kernels, or else its kind */
  MsNameMap *name_map;
  MsRuntime runtime; /* that labels follow */

  GArray *functions; /* MsFunction */
  MsIdMap function_numbers;

  /* Empty without a capture. */
  MsTask *tasks;
  MsTaskRange *runs;
  MsRowLink *row_links;
  MsMarker *markers;
  MsExpansion *expansions;
  guint32 n_tasks, n_markers, n_expansions;
  MsBuckets rows_by_task, markers_by_task;
  MsIdMap id_numbers, task_numbers;
  guint32 *phase_names; /* by word; MS_NONE for one that no phase has */
  guint32 expansion_name, engine_names[MS_N_ENGINES];
} MsSimpler;

/* Returns NULL if @run is of another family. */
const MsSimpler *ms_simpler_get (const MsRun *run);

/* Returns MS_NONE if the task did not run. */
guint32 ms_simpler_find_task (const MsSimpler *self, guint32 run, guint64 id);

static inline const MsFunction *
ms_simpler_get_function (const MsSimpler *self, guint32 row)
{
  return &g_array_index (self->functions, MsFunction, self->row_links[row].function);
}

/* The items of a capture's timeline are numbered in this order. */
typedef enum
{
  MS_BAR_WORKER,    /* a row, from receive to end */
  MS_BAR_SCHEDULED, /* a row, from dispatch to finish */
  MS_BAR_PHASE,
  MS_BAR_MARKER,
  MS_BAR_EXPANSION,
} MsBarKind;

typedef struct
{
  MsBarKind kind;
  guint32 index;
} MsBar;

guint32 ms_simpler_get_item (const MsSimpler *self, MsBarKind kind, guint32 index);
MsBar ms_simpler_get_bar (const MsSimpler *self, guint32 item);

/* The ids of the timeline's groups, which are the pids of simpler's own Chrome traces. */
enum
{
  MS_PID_ORCHESTRATOR = 1,
  MS_PID_SCHEDULER,
  MS_PID_SCHEDULER_VIEW,
  MS_PID_WORKER_VIEW,
  MS_PID_GRAPH,
  MS_PID_LIFECYCLE
};

/* The ids of its lanes, which are their tids, count from these. */
enum
{
  MS_TID_STRIDE = 10,
  MS_TID_QUEUES = 3999,
  MS_TID_ORCHESTRATOR = 4000,
  MS_TID_UPLOADS = 4100,
  MS_TID_GRAPH = 5000,
  MS_TID_CORE = 10000,
  MS_TID_MARKERS = 19000,
  MS_TID_SCHEDULER = 30000,
  MS_TID_LIFECYCLE = 60000
};

/* A bar without its row. */
MsSlice ms_simpler_get_slice (const MsSimpler *self, MsBar bar);

/* Returns the task that a bar shows or is about, or MS_NONE. */
guint32 ms_simpler_get_bar_task (const MsSimpler *self, MsBar bar);

/* Replaces the contents of @anchors, an array of MsSlice, with the bars in @view that a task's arrows join.
 */
void ms_simpler_list_anchors (const MsSimpler *self, guint32 task, MsBarKind view, GArray *anchors);

/* Appends an MsArrow from each anchor of @task to each anchor of each of its consumers. */
void ms_simpler_list_dependencies (const MsSimpler *self, guint32 task, MsBarKind view, GArray *arrows);

/* 1 unless the task is SPMD. */
guint32 ms_simpler_count_blocks (const MsSimpler *self, guint32 task);
