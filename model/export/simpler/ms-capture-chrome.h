/* A capture in the layout of simpler's merged_swimlane.json, over which users have scripts. */

#pragma once

#include "model/analysis/ms-critical-path.h"
#include "model/io/ms-output.h"

typedef struct
{
  gboolean overhead;
  MsPathKind highlight; /* static or observed; MS_N_PATH_KINDS for none */
  gint64 tolerance;
  MsCallScope range;
} MsCaptureChromeOptions;

/* Adds to @notices if the overhead counters cannot be had. */
gboolean ms_capture_write_chrome (MsRun *run,
                                  const MsCaptureChromeOptions *options,
                                  MsOutput *out,
                                  GPtrArray *notices,
                                  MsJob *job,
                                  GError **error);
