/* One inference on an Intel NPU: from prof_parser's report, or from raw counters and the compiled blob.
 * Times are ns, and so are the ticks of its timeline. */

#pragma once

#include "model/core/ms-run.h"
#include "model/formats/npu/ms-npu-blob.h"
#include "model/formats/npu/ms-npu-records.h"
#include "model/io/ms-json.h"

extern const MsFormat ms_format_npu_report, ms_format_npu_raw;
extern const MsOption ms_option_blob, ms_option_fast_clock;

/* These stop short, and leave a run without tasks or shapes: after the blob, which the path may then name;
 * and after the counters. */
extern const MsOption ms_option_blob_only, ms_option_undecoded;

#define MS_NPU_READER_OPTIONS &ms_option_blob, &ms_option_fast_clock

#define MS_NPU_UNKNOWN_TYPE "<unknown>"

typedef struct
{
  const char *id;    /* for programs */
  const char *title; /* also the category of its events in a report */
  const char *kind;  /* in a text report */
  MsColor color;
} MsNpuEngineInfo;

extern const MsNpuEngineInfo ms_npu_engines[MS_NPU_N_ENGINES];

#define MS_NPU_COLOR_DMA 0x2fa79bu
#define MS_NPU_COLOR_DPU MS_COLOR_COMPUTE
#define MS_NPU_COLOR_SHAVE 0xa871c9u
#define MS_NPU_COLOR_M2I 0x86a83cu

/* The tasks of one engine, or queue of it, on one cluster. Those that overlap lie in different lanes. */
typedef struct
{
  const char *name;
  MsNpuEngine engine;
  guint32 cluster; /* or MS_NONE */
  gboolean holds_variants;
  guint32 n_lanes;
} MsNpuTrack;

/* A task, or a variant of a DPU task. Its index is that of its slice, and for a task of its ref and node. */
typedef struct
{
  gint64 start, end;
  const char *name; /* may be invalid UTF-8; its args follow it */
  guint32 layer;    /* in the run's names, and among the layers */
  guint32 track, lane;
  guint32 entry; /* in the blob, or MS_NONE */
} MsNpuTask;

/* Variants do not count. Its bar is the item that follows the variants by its index. */
typedef struct
{
  gint64 start, end;
  gint64 busy[MS_NPU_N_ENGINES], compute; /* sums of durations */
  guint32 n_tasks;
  guint32 type; /* in the run's names */
  guint32 lane;
} MsNpuLayer;

typedef enum
{
  MS_NPU_TOTAL,
  MS_NPU_BUSY, /* one for each engine */
  MS_NPU_DMA_AND_DPU = MS_NPU_BUSY + MS_NPU_N_ENGINES,
  MS_NPU_DMA_AND_SHAVE,
  MS_NPU_SHAVE_AND_DPU,
  MS_NPU_ANY_BUSY,
  MS_NPU_IDLE,
  MS_NPU_SHAVE_WITHOUT_DPU,
  MS_NPU_DMA_UNHIDDEN,
  MS_NPU_SUM, /* one for each engine */
  MS_NPU_N_STATISTICS = MS_NPU_SUM + MS_NPU_N_ENGINES
} MsNpuStatistic;

typedef struct
{
  const char *key, *stored_key; /* ours, and that in a report's taskStatistics */
  const char *title;            /* untranslated */
} MsNpuStatisticInfo;

extern const MsNpuStatisticInfo ms_npu_statistics[MS_NPU_N_STATISTICS];

/* What a caveat bears on. The low bits are engines. */
enum
{
  MS_NPU_ABOUT_LAYERS = 1 << MS_NPU_N_ENGINES,
  MS_NPU_ABOUT_STATISTICS = 2 << MS_NPU_N_ENGINES,
};

typedef struct
{
  const char *id;
  const char *title; /* translated */
  char *text;
  guint about;
} MsNpuCaveat;

typedef struct
{
  MsNpuTask *tasks; /* by start, name, longer first, engine and cluster; then the variants likewise */
  guint32 n_tasks, n_variants;
  MsNpuTrack *tracks; /* in the order of a report's threads */
  guint32 n_tracks, n_clusters;
  MsBuckets by_track; /* tasks and variants */

  MsNpuLayer *layers;   /* by name; one that only variants name has no tasks */
  guint32 *layer_order; /* those with tasks, by start and name */
  guint32 n_layer_names, n_layers, n_layer_lanes;

  guint32 engine_tasks[MS_NPU_N_ENGINES];
  guint32 engine_names[MS_NPU_N_ENGINES], barrier_name; /* in the run's names */
  gint64 statistics[MS_NPU_N_STATISTICS];
  double frequency;             /* of the DPU in MHz; 0 if not stated */
  const char *frequency_status; /* NULL if not stated */
  GArray *caveats;              /* MsNpuCaveat */

  /* Only from raw counters. */
  MsNpuBlob *blob;
  MsNpuCounters *counters;
  MsDigraph links;      /* the tasks and then the barriers */
  guint32 *barrier_ids; /* by node, less n_tasks */

  /*< private >*/
  GStringChunk *texts;
} MsNpu;

/* Returns NULL if @run is not of an NPU. */
const MsNpu *ms_npu_get (const MsRun *run);

/* These return a file in @directory, or NULL. The first takes a report, and failing that raw counters. */
char *ms_npu_find (const char *directory);
char *ms_npu_find_raw (const char *directory);

/* Counters have no signature, so they are told by name. */
gboolean ms_npu_has_raw_name (const char *path);
gboolean ms_npu_has_blob_name (const char *path);

/* Only all of a trace can tell that it is a report, so these two guess: from the start of a file, and from a
 * run that was loaded as a general trace. The reader fails with MS_ERROR_UNRECOGNISED on a wrong guess. */
gboolean ms_npu_may_begin_report (const char *head);
gboolean ms_npu_may_be_report (const MsRun *run);

static inline const MsNpuTrack *
ms_npu_get_track (const MsNpu *self, guint32 task)
{
  return &self->tracks[self->tasks[task].track];
}

static inline MsValue
ms_npu_to_us (gint64 ns)
{
  return ms_real ((double) ns / 1000);
}

/* A report has a process for each cluster, and for what has none: DMA, M2I, and the rest together. */
char *ms_npu_track_name_process (const MsNpuTrack *self);

static inline gboolean
ms_npu_tracks_share_process (const MsNpuTrack *a, const MsNpuTrack *b)
{
  return a->cluster == b->cluster
         && (a->cluster != MS_NONE || a->engine == b->engine
             || (ms_npu_engine_has_clusters (a->engine) && ms_npu_engine_has_clusters (b->engine)));
}

/* The durations of all tasks, added up. */
static inline gint64
ms_npu_get_compute (const MsNpu *self)
{
  gint64 whole = 0;

  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    whole += self->statistics[MS_NPU_SUM + engine];
  return whole;
}

/* Adds up the times and tasks of layers. */
static inline void
ms_npu_layer_add (MsNpuLayer *self, const MsNpuLayer *other)
{
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    self->busy[engine] += other->busy[engine];
  self->compute += other->compute;
  self->n_tasks += other->n_tasks;
}

/* Compares two indexes into the tasks of @npu, by the order in which those are kept. */
int ms_npu_compare_tasks (gconstpointer a, gconstpointer b, gpointer npu);

/* Returns the layer that a name or a layer's bar stands for, or MS_NONE. */
guint32 ms_npu_find_layer (const MsNpu *self, MsRef ref);

/* The N of a name that ends in /variant_N, or MS_NONE. */
guint32 ms_npu_name_get_variant (const char *name);

/* Calls @visit for each arg of a task or variant, with any colon taken off its key. */
typedef void (*MsNpuArgVisitor) (const char *key, MsText value, gpointer data);
void ms_npu_visit_args (const MsNpuTask *task, MsNpuArgVisitor visit, gpointer data);

/* Appends them as a JSON object of strings. Returns FALSE if there are none. */
gboolean ms_npu_append_args (const MsNpuTask *task, GString *out);

/* Returns null unless the arg is there and a whole number. */
MsValue ms_npu_get_count_arg (const MsNpuTask *task, const char *key);

/* Appends a time as prof_parser does in args: "1ms 20us 7ns". */
void ms_npu_append_duration (GString *out, gint64 ns);

/* Adds a finding for each caveat that bears on any of @about, under a heading. */
void ms_npu_add_caveats (const MsNpu *self, guint about, MsReport *report);

/* Adds the time of each engine that has some, as parts of a whole. */
void ms_npu_add_engine_parts (const gint64 *busy, MsReport *report);

/* Returns what the inspector says of a layer or a type; NULL if @name is neither. */
MsReport *ms_npu_describe_name (MsRun *run, MsRef name);
