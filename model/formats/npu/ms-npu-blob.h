/* What a compiled model says of its profiling: which tasks there are, and where their counters lie. */

#pragma once

#include "model/core/ms-job.h"
#include "model/core/ms-report.h"

typedef enum
{
  MS_NPU_DMA,
  MS_NPU_DPU,
  MS_NPU_SHAVE,
  MS_NPU_M2I,
  MS_NPU_N_ENGINES
} MsNpuEngine;

static inline gboolean
ms_npu_engine_has_clusters (MsNpuEngine engine)
{
  return engine == MS_NPU_DPU || engine == MS_NPU_SHAVE;
}

typedef enum
{
  MS_NPU_37XX,
  MS_NPU_40XX,
  MS_NPU_50XX,
} MsNpuDevice;

/* The numbers that an entry may have. */
typedef enum
{
  MS_NPU_HARDWARE_ID,
  MS_NPU_DATA_INDEX,
  MS_NPU_IS_BEGIN,
  MS_NPU_PORT,
  MS_NPU_CHANNEL,
  MS_NPU_BUFFER_ID,
  MS_NPU_CLUSTER,
  MS_NPU_TASK_ID,
  MS_NPU_N_VARIANTS,
  MS_NPU_MAX_VARIANTS,
  MS_NPU_BUFFER_OFFSET,
  MS_NPU_CLUSTER_SIZE,
  MS_NPU_TILE,
  MS_NPU_N_NUMBERS
} MsNpuNumber;

typedef struct
{
  const char *key;
  MsNpuEngine engine;
  MsNpuNumber number;
  guint8 field, size;
  gboolean is_optional; /* it is MS_NONE when absent, and not 0 */
} MsNpuNumberInfo;

/* Ends with one without a key. */
extern const MsNpuNumberInfo ms_npu_numbers[];

/* Some elements of one of the blob's arrays. */
typedef struct
{
  guint32 first, count;
} MsNpuRange;

typedef struct
{
  const char *name;
  const char *args;   /* members of a JSON object, as a report would have them */
  const char *kernel; /* of a Shave task, else NULL */
  MsNpuEngine engine;
  guint32 numbers[MS_NPU_N_NUMBERS];
  MsNpuRange waits, updates, workloads; /* in the ids */
  MsNpuRange variants;                  /* in the variants' args */
} MsNpuEntry;

typedef struct
{
  guint32 type, offset, size;
  const char *label;
} MsNpuSection;

typedef struct
{
  char *path;
  guint32 major, minor;
  MsNpuDevice device;
  guint32 raw_size;
  gsize metadata_size;
  GArray *sections, *entries; /* the latter by engine */
  GArray *ids;                /* guint32, of barriers and workloads */
  GPtrArray *variant_args;

  /*< private >*/
  GStringChunk *texts;
} MsNpuBlob;

/* Every section lies within raw_size. Errors name the file. */
MsNpuBlob *ms_npu_blob_read (const char *path, MsJob *job, GError **error);
void ms_npu_blob_free (MsNpuBlob *self);

/* Adds the device and the version of the metadata, which are null if @self is. */
void ms_npu_blob_add_identity (const MsNpuBlob *self, MsReport *report);

/* "DDR" or "CMX" for a channel or a kind of memory; NULL for any other number. */
const char *ms_npu_memory_get_name (gint64 kind);

static inline const MsNpuEntry *
ms_npu_blob_get_entry (const MsNpuBlob *self, guint32 index)
{
  return &g_array_index (self->entries, MsNpuEntry, index);
}

static inline guint32
ms_npu_blob_get_id (const MsNpuBlob *self, MsNpuRange range, guint32 index)
{
  return g_array_index (self->ids, guint32, range.first + index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsNpuBlob, ms_npu_blob_free)
