#include "model/formats/npu/ms-npu-records.h"

#include "model/core/ms-id-map.h"
#include "model/core/ms-sort.h"
#include "model/formats/npu/ms-flat-buffer.h"
#include "model/formats/npu/ms-npu-files.h"

enum
{
  SECTION_DPU = 1,
  SECTION_SHAVE = 3,
  SECTION_DMA_37XX,
  SECTION_WORKPOINT,
  SECTION_DMA,
  SECTION_M2I,
};

/* One is stamped as the inference starts, and one as it ends. */
#define N_WORKPOINTS 2

/* clang-format off */
const MsNpuLayout ms_npu_layouts[MS_NPU_N_LAYOUTS] = {
  { "dma", "DMA", 16, { { "start", 64 }, { "end", 64 } } },
  { "dma", "DMA", 64,
    { { "address", 64 }, { "fetch", 64 }, { "ready", 64 }, { "start", 64 }, { "written", 64 }, { "finish", 64 },
      { "link_agent", 8 }, { "channel", 8 }, { NULL, 16 }, { "read_stalls", 16 }, { "write_stalls", 16 },
      { "bytes", 32 }, { "cycles", 32 } } },
  { "dpu", "DPU", 16,
    { { "input_duration", 28 }, { "input_stamp", 28 }, { "engine_id", 5 }, { NULL, 3 },
      { "output_duration", 28 }, { "output_stamp", 28 }, { NULL, 8 } } },
  { "dpu", "DPU", 32,
    { { "input_duration", 32 }, { "input_workload", 16 }, { "input_dpu", 16 }, { "input_stamp", 64 },
      { "output_duration", 32 }, { "output_workload", 16 }, { "output_dpu", 16 }, { "output_stamp", 64 } } },
  { "sw", "Shave", 32,
    { { "begin", 64 }, { "duration", 32 }, { "stalls", 32 }, { "executed", 32 }, { "clock", 32 },
      { "branches", 32 }, { NULL, 32 } } },
  { "sw", "Shave", 32,
    { { "begin", 64 }, { "duration", 32 }, { "executed", 32 }, { "clock", 32 }, { "lsu0_stalls", 32 },
      { "lsu1_stalls", 32 }, { "instruction_stalls", 32 } } },
  { "m2i", "M2I", 64,
    { { "address", 64 }, { "fetch", 64 }, { "ready", 64 }, { "start", 64 }, { "written", 64 }, { "finish", 64 },
      { "link_agent", 8 }, { "parent", 8 }, { NULL, 16 }, { "read_stalls", 16 }, { "write_stalls", 16 },
      { "write_cycles", 32 }, { "read_cycles", 32 } } },
  { "workpoints", "Workpoints", 4, { { "pll_multiplier", 16 }, { "config_id", 16 } } },
};
/* clang-format on */

guint64
ms_npu_counters_get (const MsNpuCounters *self, const MsNpuRecord *record, const char *key)
{
  const guint8 *bytes = (const guint8 *) g_bytes_get_data (self->bytes, NULL) + record->offset;
  guint64 value = 0;
  guint bit = 0;

  for (const MsNpuField *field = ms_npu_layouts[record->layout].fields; field->n_bits > 0;
       bit += field++->n_bits)
    if (g_strcmp0 (field->key, key) == 0)
      value |= ms_read_little_endian (bytes + bit / 8, (bit % 8 + field->n_bits + 7) / 8) >> bit % 8
               & G_MAXUINT64 >> (64 - field->n_bits);
  return value;
}

static const MsNpuSection *
find_section (const MsNpuBlob *blob, guint32 type)
{
  for (guint i = 0; i < blob->sections->len; i++)
    if (g_array_index (blob->sections, MsNpuSection, i).type == type)
      return &g_array_index (blob->sections, MsNpuSection, i);
  return NULL;
}

typedef struct
{
  const MsNpuBlob *blob;
  GArray *records;
  const MsNpuEntry *outside; /* one whose record is not in its section */
} Placing;

/* A section that is missing takes its tasks with it. */
static void
place (Placing *self, const MsNpuSection *section, guint64 index, MsNpuRecord record)
{
  guint size = ms_npu_layouts[record.layout].size;

  if (section != NULL && index < section->size / size)
    {
      record.offset = section->offset + (guint32) index * size;
      g_array_append_val (self->records, record);
    }
  else if (section != NULL && record.entry != MS_NONE)
    self->outside = ms_npu_blob_get_entry (self->blob, record.entry);
}

static void
place_tasks (Placing *self)
{
  const MsNpuBlob *blob = self->blob;
  const MsNpuSection *dma = find_section (blob, SECTION_DMA),
                     *old_dma = find_section (blob, SECTION_DMA_37XX),
                     *shave = find_section (blob, SECTION_SHAVE), *m2i = find_section (blob, SECTION_M2I);

  for (guint32 i = 0, n_m2i = 0; i < blob->entries->len; i++)
    {
      const guint32 *numbers = ms_npu_blob_get_entry (blob, i)->numbers;
      MsNpuEngine engine = ms_npu_blob_get_entry (blob, i)->engine;

      if (engine == MS_NPU_DMA && (dma != NULL || !numbers[MS_NPU_IS_BEGIN]))
        place (self, dma != NULL ? dma : old_dma, numbers[MS_NPU_DATA_INDEX],
               (MsNpuRecord){ dma != NULL ? MS_NPU_LAYOUT_DMA : MS_NPU_LAYOUT_DMA_37XX, 0, i, MS_NONE });
      else if (engine == MS_NPU_SHAVE)
        place (self, shave,
               (guint64) numbers[MS_NPU_CLUSTER_SIZE] * numbers[MS_NPU_CLUSTER]
                   + numbers[MS_NPU_BUFFER_OFFSET] + numbers[MS_NPU_DATA_INDEX],
               (MsNpuRecord){ MS_NPU_LAYOUT_SHAVE_SHORT, 0, i, MS_NONE });
      else if (engine == MS_NPU_M2I)
        place (self, m2i, n_m2i++, (MsNpuRecord){ MS_NPU_LAYOUT_M2I, 0, i, MS_NONE });
    }
}

/* By buffer, cluster and task id, each task owns the next maxVariants records and uses the first few. */
static void
place_variants (Placing *self)
{
  const MsNpuBlob *blob = self->blob;
  const MsNpuSection *section = find_section (blob, SECTION_DPU);
  MsNpuLayoutKind layout = blob->device == MS_NPU_37XX ? MS_NPU_LAYOUT_DPU_37XX : MS_NPU_LAYOUT_DPU;
  g_autoptr (GArray) order = ms_array_new (MsKeyed);
  guint64 next = 0;

  for (guint32 i = 0; i < blob->entries->len && section != NULL; i++)
    {
      const guint32 *numbers = ms_npu_blob_get_entry (blob, i)->numbers;

      if (ms_npu_blob_get_entry (blob, i)->engine == MS_NPU_DPU)
        *ms_array_push (order, MsKeyed) = (MsKeyed){
          ms_pair_key (numbers[MS_NPU_BUFFER_ID], numbers[MS_NPU_CLUSTER] << 16 | numbers[MS_NPU_TASK_ID]), i
        };
    }
  ms_sort_keyed ((MsKeyed *) order->data, order->len);
  for (guint i = 0; i < order->len && self->outside == NULL; i++)
    {
      guint32 index = g_array_index (order, MsKeyed, i).index;
      const MsNpuEntry *entry = ms_npu_blob_get_entry (blob, index);

      if (entry->numbers[MS_NPU_N_VARIANTS] > entry->numbers[MS_NPU_MAX_VARIANTS])
        self->outside = entry;
      for (guint32 variant = 0; variant < entry->numbers[MS_NPU_N_VARIANTS]; variant++)
        place (self, section, next + variant, (MsNpuRecord){ layout, 0, index, variant });
      next += entry->numbers[MS_NPU_MAX_VARIANTS];
    }
}

/* After 37xx the Shave record was extended without a new version. Only its last word then tells. */
static void
choose_shave_layout (MsNpuCounters *self, const MsNpuBlob *blob)
{
  gboolean is_extended = blob->minor > 0;

  if (blob->device == MS_NPU_37XX)
    return;
  for (guint i = 0; i < self->records->len; i++)
    {
      const MsNpuRecord *record = &g_array_index (self->records, MsNpuRecord, i);

      is_extended |=
          record->layout == MS_NPU_LAYOUT_SHAVE_SHORT && ms_npu_counters_get (self, record, NULL) != 0;
    }
  for (guint i = 0; i < self->records->len && is_extended; i++)
    if (g_array_index (self->records, MsNpuRecord, i).layout == MS_NPU_LAYOUT_SHAVE_SHORT)
      g_array_index (self->records, MsNpuRecord, i).layout = MS_NPU_LAYOUT_SHAVE;
}

MsNpuCounters *
ms_npu_counters_read (const char *path, const MsNpuBlob *blob, GError **error)
{
  GBytes *bytes = ms_npu_read_raw (path, blob->raw_size, blob->path, error);

  if (bytes == NULL)
    return NULL;

  g_autoptr (MsNpuCounters) self = g_new (MsNpuCounters, 1);
  Placing placing = { blob, ms_array_new (MsNpuRecord) };

  *self = (MsNpuCounters){ bytes, placing.records };
  place_tasks (&placing);
  place_variants (&placing);
  for (guint i = 0; i < N_WORKPOINTS; i++)
    place (&placing, find_section (blob, SECTION_WORKPOINT), i,
           (MsNpuRecord){ MS_NPU_LAYOUT_WORKPOINT, 0, MS_NONE, MS_NONE });
  if (placing.outside != NULL)
    {
      g_autofree char *name = g_utf8_make_valid (placing.outside->name, -1);

      ms_fail (error, MS_ERROR_MALFORMED,
               _ ("%s: it puts the record of “%s” outside its section of the counters"), blob->path, name);
      return NULL;
    }
  choose_shave_layout (self, blob);
  return g_steal_pointer (&self);
}

void
ms_npu_counters_free (MsNpuCounters *self)
{
  g_bytes_unref (self->bytes);
  g_array_unref (self->records);
  g_free (self);
}
