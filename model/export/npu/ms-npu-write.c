#include "model/export/npu/ms-npu-write.h"

#include "model/analysis/ms-npu-reports.h"
#include "model/export/ms-chrome.h"

#include <float.h>

/* Leaves the event open. */
static void
put_event (GString *out, MsThreadId thread, const char *name, const char *category, gint64 start, gint64 end)
{
  ms_chrome_begin_event (out, "X", thread);
  ms_put_json (out, ",\"name\":", name);
  ms_put_json (out, ",\"cat\":", category);
  ms_put_us (out, ",\"ts\":", start);
  ms_put_us (out, ",\"dur\":", end - start);
}

/* Each lane is a thread. Returns the first of the next track. */
static MsThreadId
name_threads (GString *out, MsThreadId first, const char *name, guint32 n_lanes)
{
  for (guint32 lane = 0; lane < n_lanes; lane++, first.tid++)
    ms_chrome_name_thread (out, first, name);
  return first;
}

static void
put_tasks (const MsNpu *npu, guint32 track, MsThreadId first, MsOutput *out)
{
  g_autoptr (GString) args = g_string_new (NULL);

  MS_BUCKET_FOREACH (index, &npu->by_track, track)
    {
      const MsNpuTask *task = &npu->tasks[index];

      put_event (out->text, (MsThreadId){ first.pid, first.tid + task->lane }, task->name,
                 ms_npu_engines[npu->tracks[track].engine].title, task->start, task->end);
      if (ms_npu_append_args (task, g_string_truncate (args, 0)))
        ms_put (ms_put (out->text, ",\"args\":"), args->str);
      ms_put (out->text, "}");
      if (!ms_output_drain (out))
        return;
    }
}

static void
put_layers (MsRun *run, MsThreadId first, MsOutput *out)
{
  static const MsNpuEngine order[] = { MS_NPU_DPU, MS_NPU_SHAVE, MS_NPU_DMA, MS_NPU_M2I };
  const MsNpu *npu = ms_npu_get (run);

  ms_chrome_name_process (out->text, first.pid, "Layers", first.pid);
  name_threads (out->text, first, "Layers", npu->n_layer_lanes);
  for (guint32 i = 0; i < npu->n_layers && ms_output_drain (out); i++)
    {
      const MsNpuLayer *layer = &npu->layers[npu->layer_order[i]];

      put_event (out->text, (MsThreadId){ first.pid, first.tid + layer->lane },
                 ms_string_pool_get (run->names, npu->layer_order[i]), "Layer", layer->start, layer->end);
      ms_put_json (out->text, ",\"args\":{\"Layer type\":", ms_string_pool_get (run->names, layer->type));
      for (gsize k = 0; k < G_N_ELEMENTS (order); k++)
        if (layer->busy[order[k]] > 0)
          {
            g_string_append_printf (out->text, ",\"%s time\":\"", ms_npu_engines[order[k]].title);
            ms_npu_append_duration (out->text, layer->busy[order[k]]);
            ms_put (out->text, "\"");
          }
      ms_put (out->text, "}}");
    }
}

static void
put_totals (const MsNpu *npu, GString *out)
{
  for (MsNpuStatistic i = 0; i < MS_NPU_N_STATISTICS; i++)
    {
      ms_put_json (out, i == 0 ? "\n\"taskStatistics\":{\n" : ",\n", ms_npu_statistics[i].stored_key);
      ms_put_us (out, ":", npu->statistics[i]);
    }
  ms_put (out, "\n},\n");
  if (npu->frequency != 0)
    {
      ms_put_real (out, "\"workpoint\":{\"freq\":", npu->frequency);
      if (npu->frequency_status != NULL)
        ms_put_json (out, ",\"status\":", npu->frequency_status);
      ms_put (out, "},\n");
    }
}

void
ms_npu_write_chrome (MsRun *run, gboolean with_variants, MsOutput *out)
{
  const MsNpu *npu = ms_npu_get (run);
  const MsNpuTrack *previous = NULL;
  MsThreadId next = { -1, 0 };

  ms_chrome_begin (out->text);
  for (guint32 i = 0; i < npu->n_tracks; i++)
    {
      const MsNpuTrack *track = &npu->tracks[i];

      if (track->holds_variants && !with_variants)
        continue;
      if (previous == NULL || !ms_npu_tracks_share_process (previous, track))
        {
          g_autofree char *name = ms_npu_track_name_process (track);

          next.pid++;
          ms_chrome_name_process (out->text, next.pid, name, next.pid);
        }

      MsThreadId first = next;

      next = name_threads (out->text, first, track->name, track->n_lanes);
      put_tasks (npu, i, first, out);
      previous = track;
    }
  put_layers (run, (MsThreadId){ next.pid + 1, next.tid }, out);
  put_totals (npu, ms_put (out->text, "\n],"));
  ms_put (out->text, "\"displayTimeUnit\":\"ns\"\n}\n");
}

/* Fields are padded to these many bytes. */
#define TASK_WIDTH 60
#define LAYER_WIDTH 40
#define TYPE_WIDTH 20
#define TIME_WIDTH 8

static void
pad (GString *out, gsize end)
{
  while (out->len < end)
    g_string_append_c (out, ' ');
}

static void
put_name (GString *out, const char *before, const char *name, gsize width)
{
  gsize end = ms_put (out, before)->len + width;

  ms_append_printable (out, name);
  pad (out, end);
}

static void
put_time (GString *out, const char *before, gint64 ns, gsize width)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* prof_parser divides in single precision, which decides the ties. That is followed while it loses no
   * digit. */
  double us = ABS (ns) < 1 << FLT_MANT_DIG ? (float) ns / 1000 : ms_npu_to_us (ns).real;

  put_name (out, before, g_ascii_formatd (text, sizeof text, "%.2f", us), width);
}

static void
put_task_line (const MsNpu *npu, guint32 index, GString *out)
{
  const MsNpuTask *task = &npu->tasks[index];
  MsNpuEngine engine = npu->tracks[task->track].engine;

  put_name (ms_put (ms_put (out, "Task("), ms_npu_engines[engine].kind), "): ", task->name, TASK_WIDTH);
  put_time (out, "\tTime(us): ", task->end - task->start, TIME_WIDTH);
  if (engine == MS_NPU_SHAVE)
    {
      ms_put_int (out, "\tCycles:", ms_npu_get_count_arg (task, "Active cycles").integer);
      ms_put_int (out, "(", ms_npu_get_count_arg (task, "Stall cycles").integer);
      ms_put (out, ")");
    }
  put_time (out, "\tStart(us): ", task->start, TIME_WIDTH);
  ms_put (out, "\n");
}

void
ms_npu_write_text (MsRun *run, gboolean with_variants, MsOutput *out)
{
  const MsNpu *npu = ms_npu_get (run);
  g_autoptr (GArray) tasks = ms_npu_list_tasks (npu, with_variants);

  for (guint i = 0; i < tasks->len && ms_output_drain (out); i++)
    put_task_line (npu, g_array_index (tasks, guint32, i), out->text);
  for (guint32 i = 0; i < npu->n_layers && ms_output_drain (out); i++)
    {
      const MsNpuLayer *layer = &npu->layers[npu->layer_order[i]];

      put_name (out->text, "Layer: ", ms_string_pool_get (run->names, npu->layer_order[i]), LAYER_WIDTH);
      put_name (out->text, " Type: ", ms_string_pool_get (run->names, layer->type), TYPE_WIDTH);
      put_time (out->text, " DPU: ", layer->busy[MS_NPU_DPU], TIME_WIDTH);
      put_time (out->text, " SW: ", layer->busy[MS_NPU_SHAVE], TIME_WIDTH);

      /* The layout has no place for M2I, which prof_parser counts here. */
      put_time (out->text, " DMA: ", layer->busy[MS_NPU_DMA] + layer->busy[MS_NPU_M2I], TIME_WIDTH);
      put_time (out->text, "\tStart: ", layer->start, 0);
      ms_put (out->text, "\n");
    }
  put_time (out->text, "Total time: ", ms_npu_get_compute (npu), 0);
  put_time (out->text, "us, Real: ", npu->tasks[0].start + npu->statistics[MS_NPU_TOTAL], 0);
  ms_put (out->text, "us\n");
}
