#include "widgets/ms-work.h"

#include <malloc.h>

typedef struct
{
  const MsWork *work;
  MsJob **slot, *job;
  gpointer owner, request, result;
  GError *error;
} Call;

/* While work is under way, large blocks go back to the system when they are freed, so that the threads'
 * temporaries do not add up. Otherwise they are kept, since each frame allocates and frees pictures of the
 * same size. */
static void
count_calls (int change)
{
  static int n_calls;

  n_calls += change;
  mallopt (M_MMAP_THRESHOLD, n_calls > 0 ? 256 << 10 : 32 << 20);
  mallopt (M_TRIM_THRESHOLD, n_calls > 0 ? 512 << 10 : 64 << 20);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Call *call = data;

  if (ms_job_check (call->job, &call->error))
    call->result = call->work->run (call->request, call->job, &call->error);
  g_task_return_boolean (task, TRUE);
}

static void
finish (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Call *call = data;

  if (ms_job_check (call->job, NULL))
    {
      g_clear_pointer (call->slot, ms_job_unref);
      call->work->done (call->owner, call->result, call->error);
    }
  else if (call->result != NULL && call->work->free_result != NULL)
    call->work->free_result (call->result);
  if (call->work->free_request != NULL)
    call->work->free_request (call->request);
  count_calls (-1);
  g_clear_error (&call->error);
  ms_job_unref (call->job);
}

void
ms_work_start (MsJob **slot, const MsWork *work, gpointer owner, gpointer request)
{
  Call *call = g_new (Call, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, finish, call);

  count_calls (1);
  ms_work_cancel (slot);
  *slot = ms_job_new ();
  *call = (Call){ .work = work, .slot = slot, .job = ms_job_ref (*slot), .owner = owner, .request = request };
  g_task_set_task_data (task, call, NULL);
  g_task_run_in_thread (task, run_in_thread);
}

void
ms_work_cancel (MsJob **slot)
{
  ms_job_cancel (*slot);
  g_clear_pointer (slot, ms_job_unref);
}

typedef struct
{
  gpointer data;
  GDestroyNotify free_data;
} Discarded;

static void
free_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Discarded *discarded = data;

  discarded->free_data (discarded->data);
  g_task_return_boolean (task, TRUE);
}

void
ms_work_discard (gpointer data, GDestroyNotify free_data)
{
  if (data == NULL)
    return;

  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, g_memdup2 (&(Discarded){ data, free_data }, sizeof (Discarded)), g_free);
  g_task_run_in_thread (task, free_in_thread);
}
