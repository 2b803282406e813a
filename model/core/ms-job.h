/* Progress and cancellation of long work. Every call is thread-safe and accepts a NULL job. */

#pragma once

#include "model/core/ms-base.h"

typedef struct MsJob MsJob;

MsJob *ms_job_new (void);
MsJob *ms_job_ref (MsJob *self);
void ms_job_unref (MsJob *self);

void ms_job_cancel (MsJob *self);
GCancellable *ms_job_get_cancellable (MsJob *self);

/* Returns FALSE, with G_IO_ERROR_CANCELLED, once the job has been cancelled. */
gboolean ms_job_check (MsJob *self, GError **error);

/* Work is counted in any one unit; readers use bytes on disk. */
void ms_job_expect (MsJob *self, guint64 work);
void ms_job_advance (MsJob *self, guint64 work);
double ms_job_get_fraction (MsJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsJob, ms_job_unref)
