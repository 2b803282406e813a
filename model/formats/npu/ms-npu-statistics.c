/* How long each engine was busy, alone and with the others. */

#include "model/formats/npu/ms-npu-private.h"

const MsNpuStatisticInfo ms_npu_statistics[MS_NPU_N_STATISTICS] = {
  { "total_duration_us", "total duration", N_ ("The whole inference") },
  { "dma_duration_us", "DMA duration", N_ ("DMA busy") },
  { "dpu_duration_us", "DPU duration", N_ ("DPU busy") },
  { "sw_duration_us", "SW duration", N_ ("Shave busy") },
  { "m2i_duration_us", "M2I duration", N_ ("M2I busy") },
  { "dma_dpu_overlap_us", "DMA-DPU overlap", N_ ("DMA and DPU at once") },
  { "dma_sw_overlap_us", "DMA-SW overlap", N_ ("DMA and Shave at once") },
  { "sw_dpu_overlap_us", "SW-DPU overlap", N_ ("Shave and DPU at once") },
  { "all_tasks_union_us", "all tasks union", N_ ("Any engine busy") },
  { "total_idle_us", "total idle", N_ ("Idle") },
  { "sw_without_dpu_overlap_us", "SW duration without DPU overlap", N_ ("Shave while the DPU is idle") },
  { "dma_without_overlaps_us", "DMA duration without overlaps", N_ ("Copying that nothing hides") },
  { "sum_dma_us", "Sum of DMA task durations", N_ ("All DMA tasks") },
  { "sum_dpu_us", "Sum of DPU task durations", N_ ("All DPU tasks") },
  { "sum_sw_us", "Sum of SW task durations", N_ ("All Shave tasks") },
  { "sum_m2i_us", "Sum of M2I task durations", N_ ("All M2I tasks") },
};

enum
{
  DMA = 1 << MS_NPU_DMA,
  DPU = 1 << MS_NPU_DPU,
  SHAVE = 1 << MS_NPU_SHAVE,
  N_SETS = 1 << MS_NPU_N_ENGINES
};

/* Tasks come by start, so an engine is busy exactly until the latest end among those that have begun. */
typedef struct
{
  gint64 now, busy_until[MS_NPU_N_ENGINES];
  gint64 times[N_SETS]; /* by the set of engines that are busy */
} Sweep;

static void
advance (Sweep *self, gint64 until)
{
  while (self->now < until)
    {
      gint64 next = until;
      guint busy = 0;

      for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
        if (self->busy_until[engine] > self->now)
          {
            busy |= 1u << engine;
            next = MIN (next, self->busy_until[engine]);
          }
      self->times[busy] += next - self->now;
      self->now = next;
    }
}

static gint64
get_time (const Sweep *self, guint busy, guint idle)
{
  gint64 time = 0;

  for (guint set = 0; set < N_SETS; set++)
    time += (set & busy) == busy && (set & idle) == 0 ? self->times[set] : 0;
  return time;
}

void
ms_npu_measure (MsNpu *self)
{
  gint64 *values = self->statistics, start = self->tasks[0].start, end = start;
  Sweep sweep = { start, { start, start, start, start } };

  for (const MsNpuTask *task = self->tasks; task < self->tasks + self->n_tasks; task++)
    {
      MsNpuEngine engine = self->tracks[task->track].engine;

      advance (&sweep, task->start);
      sweep.busy_until[engine] = MAX (sweep.busy_until[engine], task->end);
      values[MS_NPU_SUM + engine] += task->end - task->start;
      end = MAX (end, task->end);
    }
  advance (&sweep, end);
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    values[MS_NPU_BUSY + engine] = get_time (&sweep, 1u << engine, 0);
  values[MS_NPU_TOTAL] = end - start;
  values[MS_NPU_DMA_AND_DPU] = get_time (&sweep, DMA | DPU, 0);
  values[MS_NPU_DMA_AND_SHAVE] = get_time (&sweep, DMA | SHAVE, 0);
  values[MS_NPU_SHAVE_AND_DPU] = get_time (&sweep, SHAVE | DPU, 0);
  values[MS_NPU_IDLE] = sweep.times[0];
  values[MS_NPU_ANY_BUSY] = values[MS_NPU_TOTAL] - values[MS_NPU_IDLE];
  values[MS_NPU_SHAVE_WITHOUT_DPU] = get_time (&sweep, SHAVE, DPU);
  values[MS_NPU_DMA_UNHIDDEN] = get_time (&sweep, DMA, DPU | SHAVE);
}
