#pragma once

#include "model/export/ms-chrome.h"
#include "model/export/ms-tracks.h"
#include "model/export/simpler/ms-capture-chrome.h"
#include "model/formats/simpler/ms-simpler.h"

typedef struct
{
  MsRun *run;
  const MsSimpler *simpler;
  const MsCapture *capture;
  const MsTimeline *timeline;
  const MsCaptureChromeOptions *options;
  MsOutput *out;
  MsThreadId *threads;  /* by item; the pid is 0 for one that is out of range */
  guint32 *collectors;  /* by row: the complete record that collects its finish, or MS_NONE */
  guint32 *n_collected; /* by phase */
} MsCaptureWriter;

static inline gint64
ms_capture_writer_to_ns (const MsCaptureWriter *self, gint64 tick)
{
  return ms_timeline_to_ns (self->timeline, MAX (tick, self->timeline->start));
}

void ms_capture_writer_find_collectors (MsCaptureWriter *self);
void ms_capture_writer_write_arrows (const MsCaptureWriter *self, MsJob *job);
