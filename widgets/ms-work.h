/* Work off the main thread. */

#pragma once

#include "model/core/ms-job.h"

typedef struct
{
  gpointer (*run) (gpointer request, MsJob *job, GError **error); /* on another thread */
  GDestroyNotify free_request, free_result;                       /* either may be NULL */

  /* On the main thread, unless the work was cancelled first. It takes @result, which is NULL on an error. */
  void (*done) (gpointer owner, gpointer result, const GError *error);
} MsWork;

/* Cancels the work in *@slot and starts this in its place. The slot is NULL again when it is done.
 * @owner, which holds the slot, is not referenced: it must call ms_work_cancel() before it goes. */
void ms_work_start (MsJob **slot, const MsWork *work, gpointer owner, gpointer request);
void ms_work_cancel (MsJob **slot);

/* Frees @data, which may be NULL, on another thread: giving back a gigabyte takes tens of milliseconds. */
void ms_work_discard (gpointer data, GDestroyNotify free_data);
