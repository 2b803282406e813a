#pragma once

#include "model/formats/cerebras/ms-channels.h"

/* The steps of loading, in order. The first also reads the grid and the programs. */
gboolean
ms_cerebras_read_layout (MsRun *run, const char *path, const MsOptions *options, MsJob *job, GError **error);
gboolean ms_cerebras_read_events (MsRun *run, gboolean dispatches_only, MsJob *job, GError **error);
void ms_cerebras_infer_stacks (const MsCerebras *self, MsTile *tile, gboolean with_coroutines);

void ms_tile_free (MsTile *self);

MsTimeline *ms_cerebras_build_timeline (MsRun *run, MsJob *job, GError **error);
MsCallTree *ms_cerebras_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
MsReport *ms_cerebras_describe (MsRun *run, MsRef ref);
void ms_cerebras_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
MsRef ms_cerebras_follow (MsRun *run, MsRef ref, MsDirection direction);
