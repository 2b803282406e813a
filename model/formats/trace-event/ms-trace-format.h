/* The parts of MsFormat that both trace formats share. */

#pragma once

#include "model/formats/trace-event/ms-trace.h"

void ms_trace_free (gpointer records);
MsTimeline *ms_trace_build_timeline (MsRun *run, MsJob *job, GError **error);
MsCallTree *ms_trace_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
void ms_trace_append_label (MsRun *run, MsRef ref, GString *out);
MsReport *ms_trace_describe (MsRun *run, MsRef ref);
void ms_trace_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
MsRef ms_trace_follow (MsRun *run, MsRef ref, MsDirection direction);

/* Counts the tracks that have a slice or an instant and whose kind is a bit of @kinds. */
guint32 ms_trace_count_busy_tracks (const MsTrace *self, guint kinds);

/* Adds the counts that `info` gives for both formats, and then the properties. */
void ms_trace_add_info (const MsTrace *self, MsReport *report);

#define MS_TRACE_FORMAT(format_id, load_trace, info)                                            \
  {                                                                                             \
    .id = (format_id), .load = (load_trace), .free_records = ms_trace_free, .add_info = (info), \
    .build_timeline = ms_trace_build_timeline, .build_call_tree = ms_trace_build_call_tree,     \
    .append_label = ms_trace_append_label, .describe = ms_trace_describe,                       \
    .list_arrows = ms_trace_list_arrows, .follow = ms_trace_follow,                             \
  }
