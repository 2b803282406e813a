/* The two binary files: a blob, which may hold gigabytes of weights, and raw counters. Errors name the file.
 */

#pragma once

#include "model/core/ms-job.h"

/* The most bytes of metadata, and of counters. */
#define MS_NPU_MAX_BYTES (1 << 30)

/* Returns the FlatBuffer in a blob's .profiling section. */
GBytes *ms_npu_read_metadata (const char *path, MsJob *job, GError **error);

/* Returns counters, which must be of the @size that the blob at @blob_path gives. */
GBytes *ms_npu_read_raw (const char *path, guint64 size, const char *blob_path, GError **error);
