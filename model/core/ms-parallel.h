#pragma once

#include "model/core/ms-base.h"

typedef void (*MsParallelFunc) (guint index, gpointer data);

/* Calls @func once for each index below @count, on as many threads as help, and returns when all are done.
 * Indexes are started in ascending order. */
void ms_parallel_for (guint count, MsParallelFunc func, gpointer data);

/* The most threads that ms_parallel_for() uses. */
guint ms_parallel_get_width (void);
