#include "model/core/ms-job.h"

#include <stdatomic.h>

struct MsJob
{
  GCancellable *cancellable;
  _Atomic guint64 expected, done;
};

MsJob *
ms_job_new (void)
{
  MsJob *self = g_atomic_rc_box_new0 (MsJob);

  self->cancellable = g_cancellable_new ();
  return self;
}

MsJob *
ms_job_ref (MsJob *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
clear_job (gpointer job)
{
  g_object_unref (((MsJob *) job)->cancellable);
}

void
ms_job_unref (MsJob *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, clear_job);
}

GCancellable *
ms_job_get_cancellable (MsJob *self)
{
  return self != NULL ? self->cancellable : NULL;
}

void
ms_job_cancel (MsJob *self)
{
  g_cancellable_cancel (ms_job_get_cancellable (self));
}

gboolean
ms_job_check (MsJob *self, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (ms_job_get_cancellable (self), error);
}

void
ms_job_expect (MsJob *self, guint64 work)
{
  if (self != NULL)
    self->expected += work;
}

void
ms_job_advance (MsJob *self, guint64 work)
{
  if (self != NULL)
    self->done += work;
}

double
ms_job_get_fraction (MsJob *self)
{
  guint64 expected = self != NULL ? self->expected : 0;

  return expected == 0 ? 0 : MIN (1.0, (double) self->done / (double) expected);
}
