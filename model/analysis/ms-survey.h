/* One execution by family: what the summary, the comparison and what-if all start from. */

#pragma once

#include "model/analysis/ms-causes.h"

typedef struct
{
  char *name;
  guint32 member; /* a name in it */
  MsTimes times;  /* on the chain */
  gboolean is_on_chain;
} MsFamily;

typedef struct
{
  MsRun *run; /* borrowed */
  guint index;
  const MsSchedule *schedule;
  const MsCauses *causes; /* NULL without a usable graph */
  gint64 start, makespan;
  GArray *families;   /* MsFamily */
  guint32 *family_of; /* by task */
  MsBuckets rows_by_family;
} MsSurvey;

/* An @epoch of -1 means the last run. @self must be zeroed. */
gboolean ms_survey_init (MsSurvey *self, MsRun *run, gint64 epoch, GError **error);
void ms_survey_clear (MsSurvey *self);

static inline const MsFamily *
ms_survey_get_family (const MsSurvey *self, guint32 index)
{
  return &g_array_index (self->families, MsFamily, index);
}

/* The time on the chain, by kind. */
MsTimes ms_survey_sum_chain (const MsSurvey *self);

/* "launch", "cores", "compute" or "graph"; NULL without a usable graph. */
const char *ms_survey_get_verdict (const MsSurvey *self);

/* The same for people, translated. */
const char *ms_survey_get_sentence (const MsSurvey *self);

/* Whether the capture agrees with its graph, and nothing is missing. */
gboolean ms_survey_is_trusted (const MsSurvey *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsSurvey, ms_survey_clear)
