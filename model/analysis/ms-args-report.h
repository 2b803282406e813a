/* Tables and descriptions of the records of an args dump. The run's dump must have been read. */

#pragma once

#include "model/analysis/ms-args-scan.h"
#include "model/formats/args-dump/ms-args-run.h"

/* A member that is NULL or -1 keeps everything. */
typedef struct
{
  const char *task;
  int stage, role;
  gint64 arg_index;
  gint64 index; /* overrides the others */
} MsArgsFilter;

/* Returns the indexes, as guint32, of the records that pass. It fails if a filter leaves none. */
GArray *ms_args_select (MsRun *run, const MsArgsFilter *filter, GError **error);

/* References @indexes. @findings, which is copied, adds columns; it may be NULL. */
MsTable *ms_args_table_new (MsRun *run, GArray *indexes, const MsArgFinding *findings);

/* Adds a record's number of elements, its statistics, and its first @limit values; 0 is for all. */
gboolean
ms_args_add_contents (MsRun *run, guint32 index, guint64 limit, MsReport *report, MsJob *job, GError **error);

/* Returns a record's task, position, role and stage, for people. */
char *ms_args_name_record (MsRun *run, guint32 index);

/* What the inspector says of a record. */
MsReport *ms_args_describe (MsRun *run, guint32 index, MsJob *job, GError **error);

/* Adds the records of the task that @ref stands for, if it has any. */
void ms_args_add_task_records (MsRun *run, MsRef ref, MsReport *report);
