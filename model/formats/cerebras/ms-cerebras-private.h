#pragma once

#include "model/formats/cerebras/ms-channels.h"

/* The steps of loading, in order. The first also reads the grid and the programs. @kept_kinds has a bit for
 * each MsRecordKind. */
gboolean
ms_cerebras_read_layout (MsRun *run, const char *path, const MsOptions *options, MsJob *job, GError **error);
gboolean ms_cerebras_read_events (MsRun *run, guint kept_kinds, MsJob *job, GError **error);
void ms_tile_split_links (MsTile *self);
void ms_cerebras_infer_stacks (const MsCerebras *self, MsTile *tile, gboolean with_coroutines);

void ms_tile_free (MsTile *self);

/* What the run's timeline and call tree hold. */
const MsTileView *ms_cerebras_get_view (MsRun *run, GError **error);

/* Returns for each wavelet the next one in its train on the timeline, or the one before. */
const guint32 *ms_cerebras_get_trains (MsRun *run, gboolean backwards);

/* Returns the name of a slice or a marker. */
guint32
ms_cerebras_name_record (const MsCerebras *self, const MsTile *tile, MsRecordKind kind, guint32 index);

MsTimeline *ms_cerebras_build_timeline (MsRun *run, MsJob *job, GError **error);
MsCallTree *ms_cerebras_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
MsGrid *
ms_cerebras_build_map (MsRun *run, guint measure, const MsCallScope *range, MsJob *job, GError **error);
MsReport *ms_cerebras_describe (MsRun *run, MsRef ref);
void ms_cerebras_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
MsRef ms_cerebras_follow (MsRun *run, MsRef ref, MsDirection direction);
