/* A loaded input. Its records never change, so any thread may read them; its shapes are built on first use.
 */

#pragma once

#include "model/core/ms-call-tree.h"
#include "model/core/ms-choice.h"
#include "model/core/ms-graph.h"
#include "model/core/ms-job.h"
#include "model/core/ms-options.h"
#include "model/core/ms-report.h"
#include "model/core/ms-schedule.h"
#include "model/core/ms-timeline.h"

typedef struct MsRun MsRun;

typedef enum
{
  MS_SHAPE_TIMELINE = 1 << 0,
  MS_SHAPE_GRAPH = 1 << 1,
  MS_SHAPE_CALL_TREE = 1 << 2,
  MS_SHAPE_TENSORS = 1 << 3,
  MS_SHAPE_INSTRUCTIONS = 1 << 4,
} MsShapes;

/* What a format does for the views and analyses, which know no format. All of it must be thread-safe.
 * Only the first four members are required. Refs that name a name never reach a format. */
typedef struct
{
  const char *id;

  /* Reads @paths into @run: sets its records, shapes and summary, and may add names, notices and inputs.
   * There are several paths only for a format that merges them. Errors name the file. */
  gboolean (
      *load) (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error);
  GDestroyNotify free_records;

  /* Adds the format's part of `info`. */
  gboolean (*add_info) (MsRun *run, MsReport *report, MsJob *job, GError **error);

  MsTimeline *(*build_timeline) (MsRun *run, MsJob *job, GError **error);
  MsSchedule *(*build_schedule) (MsRun *run, guint index);
  MsGraph *(*build_graph) (MsRun *run);

  /* Without it, a call tree follows the nesting of the timeline's slices. */
  MsCallTree *(*build_call_tree) (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);

  /* Appends the text on a slice, or the short label of a task or node. Without it a slice shows its name. */
  void (*append_label) (MsRun *run, MsRef ref, GString *out);

  /* Returns what has the label or id @text. */
  MsRef (*find) (MsRun *run, const char *text);

  /* Returns the thing of @kind that @ref is part of or stands for: a slice's task, a task's node. */
  MsRef (*convert) (MsRun *run, MsRef ref, MsRefKind kind);

  /* Returns the name whose slices a slice sums up, if it does. */
  MsRef (*get_summed_name) (MsRun *run, guint32 item);

  /* Returns what the inspector shows. */
  MsReport *(*describe) (MsRun *run, MsRef ref);

  /* Appends the timeline items, as guint32, that show a task: the one that best stands for it first. */
  void (*list_slices) (MsRun *run, MsRef task, GArray *items);

  /* Appends at most @limit MsArrow that begin or end at a slice or its task. */
  void (*list_arrows) (MsRun *run, guint32 item, guint limit, GArray *arrows);

  /* Returns the producer that ended last, or the consumer that started first. */
  MsRef (*follow) (MsRun *run, MsRef ref, MsDirection direction);

  /* For a graph with ports: these append the MsPort of a node, and at least one MsWire for an edge. */
  void (*list_ports) (MsRun *run, guint32 node, GArray *ports);
  void (*list_wires) (MsRun *run, guint32 edge, GArray *wires);

  /* The options that choose what the timeline holds, ending with NULL. They are taken from the run's own,
   * and change neither the numbers of items nor the ids of groups. */
  const MsOption *const *timeline_options;

  /* For groups that lie in a plane: a grid of one of @map_measures over @range, whose cells lead to
   * MS_REF_GROUP. Its rows and columns are always the same. The titles are untranslated and end with NULL. */
  MsGrid *(*build_map) (MsRun *run, guint measure, const MsCallScope *range, MsJob *job, GError **error);
  const char *const *map_measures;
} MsFormat;

struct MsRun
{
  const MsFormat *format;
  char *path;        /* the file or directory that it was loaded from */
  GPtrArray *inputs; /* the paths of all that were read, which must never be overwritten */
  char *name;        /* for people */
  char *place;       /* its directory, as reports of several runs name it */
  char *summary;     /* one line of counts */
  MsStringPool *names;
  guint32 first_group_name; /* the names from this one on stand only for the families that they name */
  guint32 *name_kinds;      /* by name: another that stands for it and its like, or MS_NONE. May be NULL */
  GPtrArray *notices;
  GPtrArray *choices; /* MsChoice, for the window */
  MsShapes shapes;
  MsShapes first_shape; /* the one that the user asked for by the file that they opened; 0 for any */
  GStrv parts;          /* the names of the files or profiles whose stacks can be told apart; may be NULL */
  guint n_schedules;
  char *why_no_dependencies;             /* NULL if its schedules have them */
  char *tensors_path;                    /* the manifest of its args dump; NULL if it has none */
  guint32 (*count_records) (MsRun *run); /* of that dump, which it may have to read; NULL without one */
  MsOptions *options;                    /* with which it was read */
  gpointer records;
  gpointer archive; /* keeps its files, if they were unpacked; @path is then for people only */
  GDestroyNotify release_archive;

  /*< private >*/
  struct MsRunCache *cache;
};

MsRun *ms_run_new (const MsFormat *format, const char *path);
MsRun *ms_run_ref (MsRun *self);
void ms_run_unref (MsRun *self);

/* Has another thread free each run, and remove what was unpacked for it, once its last reference has gone. A
 * program that must stay responsive calls this once, before it loads any. */
void ms_run_free_in_background (void);

/* Returns a run that shares the records of @self, and whose shapes will follow other timeline @options. */
MsRun *ms_run_vary (MsRun *self, const MsOptions *options);

/* For a run that is made of others: takes over the inputs of @part, and its notices, each under @title. */
void ms_run_adopt (MsRun *self, const MsRun *part, const char *title);

/* A kind of thing that is computed from a run once and kept with it. It must hold no reference to the run. */
typedef struct
{
  gpointer (*build) (MsRun *run, guint index, MsJob *job, GError **error);
  GDestroyNotify free;
} MsDerivation;

/* Returns number @index of its kind, which lives as long as the run. A failed or cancelled build is not kept.
 */
gconstpointer ms_run_derive (MsRun *self, const MsDerivation *kind, guint index, MsJob *job, GError **error);

const MsTimeline *ms_run_get_timeline (MsRun *self, MsJob *job, GError **error);
const MsSchedule *ms_run_get_schedule (MsRun *self, guint index);
const MsGraph *ms_run_get_graph (MsRun *self);

/* These ask the format, and answer for names themselves. Each accepts MS_NO_REF. */
void ms_run_append_label (MsRun *self, MsRef ref, GString *out);
MsRef ms_run_convert (MsRun *self, MsRef ref, MsRefKind kind);
MsRef ms_run_follow (MsRun *self, MsRef ref, MsDirection direction);

/* Returns the name that a slice sums up; else @ref. */
MsRef ms_run_widen (MsRun *self, MsRef ref);

/* Returns the task or node with the label or id @text; else the record, the name or the family. */
MsRef ms_run_find (MsRun *self, const char *text);

/* For a search box: only a task or node, and not by a short number, which is more likely part of a name. */
MsRef ms_run_find_exactly (MsRun *self, const char *query);

/* Returns the timeline items, as guint32, of a slice's task or else of the slice; @ref itself comes first. */
GArray *ms_run_list_slices (MsRun *self, MsRef ref);

/* Returns a flag for each name: whether it is the name, or of the kind or family, that @ref names. */
guint8 *ms_run_flag_names (const MsRun *self, MsRef ref);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsRun, ms_run_unref)
