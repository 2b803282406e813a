#pragma once

#include "model/core/ms-id-map.h"
#include "model/formats/npu/ms-npu.h"

/* Collects tasks in any order. */
typedef struct
{
  MsRun *run;
  MsNpu *npu;
  GArray *tasks, *tracks;
  MsStringPool *track_keys;
  GHashTable *stated_types; /* by the name of a layer */
  GString *scratch;
  gint64 stored[MS_NPU_N_STATISTICS];
  guint is_stored; /* a bit for each of those */
} MsNpuBuilder;

/* Gives @run empty records. */
void ms_npu_builder_init (MsNpuBuilder *self, MsRun *run);
void ms_npu_builder_clear (MsNpuBuilder *self);

/* @queue names a DMA track, and may be NULL. */
guint32 ms_npu_builder_find_track (MsNpuBuilder *self,
                                   MsNpuEngine engine,
                                   guint32 cluster,
                                   gboolean holds_variants,
                                   const char *queue);

/* @args is the text of a JSON object, or empty. The times must pass ms_npu_times_are_valid(). The result is
 * good until the next is added. */
MsNpuTask *ms_npu_builder_add (MsNpuBuilder *self,
                               guint32 track,
                               MsText name,
                               MsText args,
                               gint64 start,
                               gint64 duration);

static inline gboolean
ms_npu_times_are_valid (gint64 start, gint64 duration)
{
  return start > -MS_MAX_TICK / 2 && start < MS_MAX_TICK / 4 && duration >= 0 && duration < MS_MAX_TICK / 4;
}

/* Orders the tasks, packs them into lanes, and rebuilds layers and statistics. Errors name the file. */
gboolean ms_npu_builder_finish (MsNpuBuilder *self, MsJob *job, GError **error);

/* The readers. A report begins @offset bytes into its text. */
gboolean ms_npu_read_json (MsNpuBuilder *builder, const char *path, gsize offset, MsJob *job, GError **error);
gboolean ms_npu_read_text (MsNpuBuilder *builder, const char *path, MsJob *job, GError **error);

/* Adds the tasks of the records' blob and counters. */
gboolean ms_npu_decode (MsNpuBuilder *builder, gboolean is_fast_clock, MsJob *job, GError **error);

/* Steps that follow the ordering of the tasks. */
void ms_npu_measure (MsNpu *self);
void ms_npu_find_caveats (const MsNpuBuilder *builder);
void ms_npu_link (MsNpu *self);

/* The parts of a task's name: conv1?t_Convolution/Duplicated_2/cluster_1. A type may be empty. */
MsText ms_npu_name_get_layer (MsText name);
MsText ms_npu_name_get_trail (const char *name); /* all that follows the layer */
MsText ms_npu_name_get_type (const char *name);
guint32 ms_npu_name_get_cluster (const char *name);

/* Calls @visit for each member of the JSON object @text, which @json is made to scan. */
void ms_npu_visit_members (MsJson *json, MsText text, MsNpuArgVisitor visit, gpointer data);

/* Appends a member to a JSON object that is still open. */
void ms_npu_append_arg (GString *object, const char *key, const char *value);

MsTimeline *ms_npu_build_timeline (MsRun *run, MsJob *job, GError **error);
MsCallTree *ms_npu_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
MsGraph *ms_npu_build_graph (MsRun *run);
MsSchedule *ms_npu_build_schedule (MsRun *run, guint index);
void ms_npu_append_label (MsRun *run, MsRef ref, GString *out);
MsRef ms_npu_find_label (MsRun *run, const char *text);
MsRef ms_npu_convert (MsRun *run, MsRef ref, MsRefKind kind);
MsRef ms_npu_get_summed_name (MsRun *run, guint32 item);
void ms_npu_list_slices (MsRun *run, MsRef task, GArray *items);
void ms_npu_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
MsRef ms_npu_follow (MsRun *run, MsRef ref, MsDirection direction);
MsReport *ms_npu_describe (MsRun *run, MsRef ref);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsNpuBuilder, ms_npu_builder_clear)
