#pragma once

#include "model/analysis/ms-summary.h"
#include "model/analysis/ms-survey.h"

/* Each adds a table for programs and notes for people. */
void ms_summary_add_trust (const MsSurvey *self, MsReport *report);
void ms_summary_add_findings (const MsSurvey *self, MsReport *report);

/* Returns a JSON array of the labels of the first ten distinct @ids, an array of MsKeyed whose keys are task
 * ids. */
char *ms_summary_list_labels (const MsSurvey *self, GArray *ids);
