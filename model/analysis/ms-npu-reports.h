/* What can be said of a profile of an Intel NPU. */

#pragma once

#include "model/formats/npu/ms-npu.h"

/* All but the first are descending. Tasks have only the first two. */
typedef enum
{
  MS_NPU_BY_START,
  MS_NPU_BY_DURATION,
  MS_NPU_BY_COMPUTE,
} MsNpuOrder;

/* The layers, of which a @limit of 0 keeps all, and their types. */
MsReport *ms_npu_layers_report (MsRun *run, MsNpuOrder order, gint64 limit);

typedef struct
{
  guint32 name;
  guint32 n_layers;
  MsNpuLayer sum;
} MsNpuType;

/* Returns an array of MsNpuType, by descending compute time and then by name. */
GArray *ms_npu_list_types (const MsRun *run);

typedef struct
{
  gboolean with_variants;
  int engine;        /* or -1 for all */
  const char *layer; /* or NULL for all */
  MsNpuOrder order;
  gint64 limit;
} MsNpuTaskChoice;

MsReport *ms_npu_tasks_report (MsRun *run, MsNpuTaskChoice choice);

/* Returns the indexes of the tasks, as guint32, in task order. */
GArray *ms_npu_list_tasks (const MsNpu *npu, gboolean with_variants);

MsReport *ms_npu_statistics_report (MsRun *run);

/* Where the inference went. Its title is the verdict. */
MsReport *ms_npu_overview_report (MsRun *run);

/* Adds the verdict and the tiling of the inference, for the inspector. */
void ms_npu_add_brief (MsRun *run, MsReport *report);

/* Every record of raw counters, undecoded; and all that a blob says of them. */
MsReport *ms_npu_counters_report (MsRun *run);
MsReport *ms_npu_metadata_report (MsRun *run);
