#pragma once

#include "model/analysis/ms-summary.h"

typedef struct
{
  char *name;
  guint32 member; /* a name in it */
  MsTimes times;  /* on the chain */
  gboolean is_on_chain;
} MsFamily;

typedef struct
{
  MsRun *run;
  guint index;
  const MsSchedule *schedule;
  const MsCauses *causes; /* NULL without a usable graph */
  gint64 makespan;
  GArray *families;   /* MsFamily */
  guint32 *family_of; /* by task */
  MsBuckets rows_by_family;
} MsSurvey;

/* Each adds a table for programs and notes for people. */
void ms_summary_add_trust (const MsSurvey *self, MsReport *report);
void ms_summary_add_findings (const MsSurvey *self, MsReport *report);

/* Returns a JSON array of the labels of the first ten distinct @ids, an array of MsKeyed whose keys are task
 * ids. */
char *ms_summary_list_labels (const MsSurvey *self, GArray *ids);
