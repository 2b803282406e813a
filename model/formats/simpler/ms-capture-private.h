/* A capture as it is read. Keys come in any order, so nothing is joined or judged until the file has ended.
 */

#pragma once

#include "model/formats/simpler/ms-capture.h"

/* What the scheduler recorded of a row. */
typedef struct
{
  gint64 dispatch, finish;
  gint64 core_id;
  guint32 run, seq;
} MsSchedulerRow;

typedef struct
{
  MsJson *json;
  MsCapture *capture;

  /* Until the draft is finished, runs are numbered as their epochs first appear. */
  MsIdMap epoch_numbers, core_numbers;
  GArray *epochs, *cores;
  GArray *rows, *seqs, *scheduler_rows, *phases, *tracks;
  MsJsonKeys phase_keys;

  gboolean has_level, has_version, has_rows, has_objects, has_scheduler_tasks, has_aicpu_tasks,
      has_host_origin;
  gint64 level, host_origin;
  char *host_status; /* may be NULL */
  gboolean has_unknown_engine;
} MsCaptureDraft;

/* These read one value, and record a fault if it is not what they are named for. */
gint64 ms_capture_read_stamp (MsCaptureDraft *self, const char *name);
gint64 ms_capture_read_microseconds (MsCaptureDraft *self, const char *name);
MsSchedulerKind ms_capture_read_producer (MsCaptureDraft *self);

/* Returns the number of the epoch that comes next, or MS_NONE for null. */
guint32 ms_capture_read_epoch (MsCaptureDraft *self);

/* Returns FALSE, having read nothing, if @key is not one that holds phases. */
gboolean ms_capture_read_phases (MsCaptureDraft *self, MsText key);

/* Joins, checks and rebases the records, and moves them into the capture. Errors do not name the file. */
gboolean ms_capture_draft_finish (MsCaptureDraft *self, GError **error);
