/* What the files of this folder share. Those that take an MsRun fill the MsFormat. */

#pragma once

#include "model/formats/simpler/ms-simpler.h"

/* Builds the tasks, functions, markers and expansions, and interns every name that a view will need. */
void ms_simpler_link (MsSimpler *self, MsStringPool *names, GPtrArray *notices);

/* Returns the index in self->functions of @func, adding it if need be. */
guint32 ms_simpler_add_function (MsSimpler *self, MsStringPool *names, gint32 func);

/* Counts the arrows of Worker View, and those whose producer ends after their consumer starts. */
void ms_simpler_count_arrows (const MsSimpler *self, gint64 *n_arrows, gint64 *n_early);

/* Returns the tasks, as guint32, that @task waits for, last to end first, or that wait for it, first to start
 * first. */
GArray *ms_simpler_list_neighbours (MsRun *run, guint32 task, MsDirection direction);

void ms_simpler_name_nodes (MsSimpler *self, MsStringPool *names);

/* Adds a start, an end and a duration. */
void ms_simpler_add_extent (const MsSimpler *self, MsReport *report, gint64 start, gint64 end);

/* Adds a table of @tasks, which it takes, with their ends if they are upstream and else their starts. */
void ms_simpler_add_tasks (MsRun *run,
                           MsReport *report,
                           const char *key,
                           const char *title,
                           GArray *tasks,
                           MsDirection direction);

MsReport *ms_simpler_describe_node (MsRun *run, guint32 index);
MsReport *ms_simpler_describe_edge (MsRun *run, guint32 edge);

/* Interns the names of families and engines. */
void ms_simpler_name_groups (MsSimpler *self, MsStringPool *names);

MsCallTree *ms_simpler_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
MsGraph *ms_simpler_build_graph (MsRun *run);
void ms_simpler_list_ports (MsRun *run, guint32 node, GArray *ports);
void ms_simpler_list_wires (MsRun *run, guint32 edge, GArray *wires);
MsTimeline *ms_simpler_build_timeline (MsRun *run, MsJob *job, GError **error);
MsSchedule *ms_simpler_build_schedule (MsRun *run, guint index);
gboolean ms_simpler_add_capture_info (MsRun *run, MsReport *report, MsJob *job, GError **error);
gboolean ms_simpler_add_deps_info (MsRun *run, MsReport *report, MsJob *job, GError **error);
void ms_simpler_append_label (MsRun *run, MsRef ref, GString *out);
MsRef ms_simpler_find (MsRun *run, const char *text);
MsRef ms_simpler_convert (MsRun *run, MsRef ref, MsRefKind kind);
MsRef ms_simpler_follow (MsRun *run, MsRef ref, MsDirection direction);
MsReport *ms_simpler_describe (MsRun *run, MsRef ref);
void ms_simpler_list_slices (MsRun *run, MsRef task, GArray *items);
void ms_simpler_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
