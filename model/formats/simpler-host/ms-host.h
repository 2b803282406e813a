/* Host logs as a format. The items of its timeline are the log's spans. */

#pragma once

#include "model/core/ms-run.h"
#include "model/formats/simpler-host/ms-host-lanes.h"

extern const MsFormat ms_format_simpler_host;
extern const MsOption ms_option_phase_records;

/* Set by the window, which is then offered both timelines: “threads”, the swimlane, or “runs”, a group for
 * each. */
extern const MsOption ms_option_host_view;

/* Whether a file has the start of a record anywhere. */
gboolean ms_host_recognise (const char *path);

/* Whether a file is named as those are that a directory is searched for. */
gboolean ms_host_has_usual_name (const char *path);

/* Appends to @paths the logs in @directory and in the dN of its rank folders, and then their excerpts. */
void ms_host_list_all_logs (const char *directory, GPtrArray *paths);

/* Returns a copy of @directory if it has logs, or NULL. */
char *ms_host_find (const char *directory);

/* Returns NULL if @run is of another format. */
const MsHostLog *ms_host_get (const MsRun *run);
const MsHostLanes *ms_host_get_lanes (MsRun *run);

/* Returns the name of a run in the per-run view. */
char *ms_host_name_run (const MsHostLog *log, guint32 call);

/* What the inspector says of a span. */
MsReport *ms_host_describe_span (const MsHostLog *log, guint32 index);

/* Appends at most @limit of the flows at @item, in ticks from @origin. */
void ms_host_list_flows (const MsHostLanes *lanes, guint32 item, gint64 origin, guint limit, GArray *arrows);
