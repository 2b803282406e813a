/* Raw counters: the layouts of their records, and which record is whose. */

#pragma once

#include "model/formats/npu/ms-npu-blob.h"

typedef enum
{
  MS_NPU_LAYOUT_DMA_37XX,
  MS_NPU_LAYOUT_DMA,
  MS_NPU_LAYOUT_DPU_37XX,
  MS_NPU_LAYOUT_DPU,
  MS_NPU_LAYOUT_SHAVE_SHORT,
  MS_NPU_LAYOUT_SHAVE,
  MS_NPU_LAYOUT_M2I,
  MS_NPU_LAYOUT_WORKPOINT,
  MS_NPU_N_LAYOUTS
} MsNpuLayoutKind;

typedef struct
{
  const char *key; /* NULL if it is reserved, and should be 0 */
  guint n_bits;
} MsNpuField;

#define MS_NPU_MAX_FIELDS 13

typedef struct
{
  const char *key, *title;
  guint size;
  MsNpuField fields[MS_NPU_MAX_FIELDS + 1]; /* from the lowest bit, ending with one of no bits */
} MsNpuLayout;

extern const MsNpuLayout ms_npu_layouts[MS_NPU_N_LAYOUTS];

typedef struct
{
  MsNpuLayoutKind layout;
  guint32 offset;  /* in the file */
  guint32 entry;   /* MS_NONE for a workpoint */
  guint32 variant; /* MS_NONE except on the DPU */
} MsNpuRecord;

typedef struct
{
  GBytes *bytes;
  GArray *records; /* MsNpuRecord; the variants of a task are together */
} MsNpuCounters;

/* Every record lies within its section. Errors name the file. */
MsNpuCounters *ms_npu_counters_read (const char *path, const MsNpuBlob *blob, GError **error);
void ms_npu_counters_free (MsNpuCounters *self);

/* Returns 0 if the record's layout has no such field. A NULL @key gives its reserved bits. */
guint64 ms_npu_counters_get (const MsNpuCounters *self, const MsNpuRecord *record, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsNpuCounters, ms_npu_counters_free)
