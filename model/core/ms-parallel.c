#include "model/core/ms-parallel.h"

/* ThreadSanitizer understands pthread primitives and cannot see GLib's. */
#include <pthread.h>
#include <stdatomic.h>

#define MAX_THREADS 16

typedef struct
{
  MsParallelFunc func;
  gpointer data;
  guint count;
  atomic_uint next;
} Loop;

static void *
drain (void *data)
{
  Loop *loop = data;

  for (guint index = loop->next++; index < loop->count; index = loop->next++)
    loop->func (index, loop->data);
  return NULL;
}

guint
ms_parallel_get_width (void)
{
  return MIN (g_get_num_processors (), MAX_THREADS);
}

void
ms_parallel_for (guint count, MsParallelFunc func, gpointer data)
{
  Loop loop = { .func = func, .data = data, .count = count };
  guint width = MIN (count, ms_parallel_get_width ());
  pthread_t threads[MAX_THREADS];
  guint started = 0;

  while (started + 1 < width && pthread_create (&threads[started], NULL, drain, &loop) == 0)
    started++;
  drain (&loop);
  while (started > 0)
    pthread_join (threads[--started], NULL);
}
