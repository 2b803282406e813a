/* The search of a whole args dump for NaNs and infinities, and for the tasks that made them. */

#pragma once

#include "model/formats/args-dump/ms-args-dump.h"

typedef enum
{
  MS_BLAME_NONE,
  MS_BLAME_INHERITED, /* the task's inputs had some too, or this is one of them */
  MS_BLAME_POSSIBLE,  /* its inputs are clean as far as they were captured */
  MS_BLAME_ORIGIN,    /* its inputs are clean */
} MsBlame;

typedef struct
{
  guint64 n_nan, n_infinite;
  gboolean is_known; /* it has values to count */
  MsBlame blame;
} MsArgFinding;

/* Returns one for each record; free it with g_free(). */
MsArgFinding *ms_args_scan (const MsArgsDump *dump, MsJob *job, GError **error);
