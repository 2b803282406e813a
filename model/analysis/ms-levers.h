/* What there is to change in a what-if, given what the user has selected. */

#pragma once

#include "model/core/ms-run.h"

typedef struct
{
  char *title; /* for people */
  char *text;  /* as --scale or --drop-edge takes it */
} MsLever;

typedef struct
{
  guint index;      /* of the schedule */
  GArray *families; /* MsLever: the selection's, or without one, those with most to gain */
  GArray *edges;    /* MsLever: the selected edge, or those into the selected task, latest producer first */
} MsLevers;

/* It is of the schedule that @selection is in, or else of schedule @index. */
MsLevers *ms_levers_new (MsRun *run, guint index, MsRef selection, MsJob *job, GError **error);
void ms_levers_free (MsLevers *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsLevers, ms_levers_free)
