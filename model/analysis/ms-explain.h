/* Why one task started when it did. */

#pragma once

#include "model/analysis/ms-causes.h"

/* The whole answer for the task with the label or id @label. An @epoch of -1 means the last run. */
MsReport *ms_explain_report (MsRun *run, const char *label, gint64 epoch, GError **error);

/* The short answer, for the inspector; NULL if @ref is not of a task with rows and dependencies. */
MsReport *ms_explain_briefly (MsRun *run, MsRef ref);

/* A task's wait, as a timeline draws it before the task's first bar. */
typedef struct
{
  guint32 item, blamed_item; /* the latter may be MS_NONE */
  gint64 from, start, end, slack;
  MsTimes times;
} MsWaitMark;

gboolean ms_explain_in_place (MsRun *run, MsRef ref, MsWaitMark *mark);

/* Returns the bar that the cause of a bar, or of a task's first, leads back to. */
MsRef ms_explain_step_back (MsRun *run, MsRef ref);
