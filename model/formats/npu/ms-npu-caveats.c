/* The reasons to read a profile with care. */

#include "model/formats/npu/ms-npu-private.h"

static void
add (MsNpu *self, const char *id, guint about, const char *title, const char *text)
{
  *ms_array_push (self->caveats, MsNpuCaveat) =
      (MsNpuCaveat){ id, title, g_string_chunk_insert (self->texts, text), about };
}

static gboolean
has_several_lanes (const MsNpu *self, MsNpuEngine engine)
{
  for (const MsNpuTrack *track = self->tracks; track < self->tracks + self->n_tracks; track++)
    if (track->engine == engine && !track->holds_variants && track->n_lanes > 1)
      return TRUE;
  return FALSE;
}

static gboolean
has_sparse_layer (const MsNpu *self)
{
  for (const MsNpuLayer *layer = self->layers; layer < self->layers + self->n_layer_names; layer++)
    if (layer->end - layer->start > 2 * layer->compute)
      return TRUE;
  return FALSE;
}

static void
compare_statistics (const MsNpuBuilder *builder)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (MsNpuStatistic i = 0; i < MS_NPU_N_STATISTICS; i++)
    {
      gint64 stored = builder->stored[i], own = builder->npu->statistics[i];

      if ((builder->is_stored >> i & 1) && (stored < own - 1 || stored > own + 1))
        g_string_append_printf (text->len > 0 ? g_string_append_c (text, ' ') : text,
                                /* Translators: the name of a statistic in the file, and two times. */
                                _ ("The file gives “%s” as %.3f µs; its tasks give %.3f µs."),
                                ms_npu_statistics[i].stored_key, ms_npu_to_us (stored).real,
                                ms_npu_to_us (own).real);
    }
  if (text->len > 0)
    add (builder->npu, "stored-statistics", MS_NPU_ABOUT_STATISTICS, _ ("The file’s own statistics differ"),
         text->str);
}

void
ms_npu_find_caveats (const MsNpuBuilder *builder)
{
  MsNpu *self = builder->npu;

  if (g_strcmp0 (self->frequency_status, "INVALID") == 0
      || g_strcmp0 (self->frequency_status, "UNKNOWN") == 0)
    add (self, "frequency", 1 << MS_NPU_DPU | MS_NPU_ABOUT_STATISTICS, _ ("The clock is in doubt"),
         _ ("The clock changed or was not captured. On NPU37xx and NPU40xx, DPU times may be scaled wrongly; "
            "NPU50xx uses one fixed timer."));
  if (self->blob != NULL && self->blob->device == MS_NPU_37XX && self->engine_tasks[MS_NPU_DPU] > 0)
    add (self, "timer-sync", 1 << MS_NPU_DPU | MS_NPU_ABOUT_STATISTICS, _ ("The DPU has a timer of its own"),
         _ ("DPU times are aligned to the rest by a heuristic that needs DMA profiling, and may be shifted. "
            "DMA is timed by extra DMA tasks, imprecisely."));
  if (self->engine_tasks[MS_NPU_DMA] == 0)
    add (self, "no-dma", MS_NPU_ABOUT_LAYERS | MS_NPU_ABOUT_STATISTICS, _ ("Copying was not profiled"),
         _ ("There are no DMA tasks, as is the default on NPU40xx. Idle time includes copying, and layers "
            "are incomplete."));
  if (has_several_lanes (self, MS_NPU_DMA))
    add (self, "dma-lanes", 1 << MS_NPU_DMA, _ ("DMA lanes are not channels"),
         _ ("Transfers overlap when they are issued out of order, which dma-ooo=false stops, and their end "
            "stamps can be late."));
  if (has_several_lanes (self, MS_NPU_DPU))
    add (self, "dpu-lanes", 1 << MS_NPU_DPU, _ ("A second lane is not a second DPU"),
         _ ("The DPU starts reading the next task while it is still writing the one before."));
  if (has_sparse_layer (self))
    add (self, "sparse-layers", MS_NPU_ABOUT_LAYERS, _ ("Some layers are mostly gaps"),
         _ ("A layer’s duration spans the gaps between its tasks, usually after a prefetch. Rank layers by "
            "compute time."));
  compare_statistics (builder);
}

void
ms_npu_add_caveats (const MsNpu *self, guint about, MsReport *report)
{
  for (guint i = 0, count = 0; i < self->caveats->len; i++)
    {
      const MsNpuCaveat *caveat = &g_array_index (self->caveats, MsNpuCaveat, i);

      if ((caveat->about & about) == 0)
        continue;
      if (count++ == 0)
        ms_report_add_heading (report, _ ("Read with care"));
      ms_report_add_finding (report, caveat->title, caveat->text, MS_UNIT_TEXT, ms_null (),
                             MS_COLOR_FRONT_GAP, MS_NO_REF);
    }
}
