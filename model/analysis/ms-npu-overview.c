/* Where an inference went. */

#include "model/analysis/ms-causes.h"
#include "model/analysis/ms-npu-reports.h"

#define N_LISTED 6
#define N_FINDING_LAYERS 3

/* These tile the inference. */
typedef enum
{
  PART_DPU,
  PART_SHAVE,
  PART_DMA,
  PART_M2I,
  PART_IDLE,
  N_PARTS
} Part;

static const struct
{
  const char *title, *verdict, *remedy;
  MsColor color;
} parts[N_PARTS] = {
  { N_ ("The DPU works"), N_ ("The DPU takes the largest share"),
    N_ ("The main engine is at work. Smaller layers, or a lower precision, would shorten it."),
    MS_NPU_COLOR_DPU },
  { N_ ("Shave works while the DPU is idle"), N_ ("Software kernels take the largest share"),
    N_ ("Layers that fell back to Shave keep the DPU waiting. Replace them with operations that it runs."),
    MS_NPU_COLOR_SHAVE },
  { N_ ("Copying that nothing hides"), N_ ("Copying takes the largest share"),
    N_ ("No engine computes while this data moves. Smaller weights and fewer changes of layout would shorten "
        "it."),
    MS_NPU_COLOR_DMA },
  { N_ ("M2I works alone"), N_ ("Image pre-processing takes the largest share"),
    N_ ("Nothing else runs while M2I prepares the input."), MS_NPU_COLOR_M2I },
  { N_ ("Idle"), N_ ("Idle time takes the largest share"),
    N_ ("No profiled engine works in these gaps. See on the timeline which tasks they come before."),
    MS_COLOR_NEUTRAL },
};

static gint64
measure_part (const MsNpu *npu, Part part)
{
  const gint64 *values = npu->statistics;
  const gint64 times[N_PARTS] = { values[MS_NPU_BUSY + MS_NPU_DPU], values[MS_NPU_SHAVE_WITHOUT_DPU],
                                  values[MS_NPU_DMA_UNHIDDEN], 0, values[MS_NPU_IDLE] };

  return part != PART_M2I ? times[part]
                          : values[MS_NPU_ANY_BUSY] - times[PART_DPU] - times[PART_SHAVE] - times[PART_DMA];
}

static Part
judge (const MsNpu *npu)
{
  Part largest = 0;

  for (Part part = 0; part < N_PARTS; part++)
    largest = measure_part (npu, part) > measure_part (npu, largest) ? part : largest;
  return largest;
}

static double
get_share (const MsNpu *npu, gint64 ns)
{
  return ms_percent ((double) ns, (double) npu->statistics[MS_NPU_TOTAL]);
}

static void
add_tiling (const MsNpu *npu, MsReport *report)
{
  ms_report_add_heading (report, _ ("Where the inference went"));
  for (Part part = 0; part < N_PARTS; part++)
    if (measure_part (npu, part) > 0)
      ms_report_add_part (report, NULL, _ (parts[part].title), MS_UNIT_US,
                          ms_npu_to_us (measure_part (npu, part)), parts[part].color);
  ms_report_add (report, NULL, _ (ms_npu_statistics[MS_NPU_TOTAL].title), MS_UNIT_US,
                 ms_npu_to_us (npu->statistics[MS_NPU_TOTAL]));
}

void
ms_npu_add_brief (MsRun *run, MsReport *report)
{
  ms_report_add_paragraph (report, _ (parts[judge (ms_npu_get (run))].verdict));
  add_tiling (ms_npu_get (run), report);
}

static void
add_statistic (const MsNpu *npu, MsNpuStatistic statistic, MsColor color, MsReport *report)
{
  double share = get_share (npu, npu->statistics[statistic]);
  g_autoptr (GString) title = g_string_new (_ (ms_npu_statistics[statistic].title));

  if (statistic != MS_NPU_TOTAL)
    ms_value_append_with_unit (g_string_append (title, " · "), ms_real (share), MS_UNIT_PERCENT);
  ms_report_add_gauge (report, ms_npu_statistics[statistic].key, title->str, MS_UNIT_US,
                       ms_npu_to_us (npu->statistics[statistic]), share, color);
}

MsReport *
ms_npu_statistics_report (MsRun *run)
{
  const MsNpu *npu = ms_npu_get (run);
  MsReport *report = ms_report_new (_ ("Engines"));

  ms_report_add_heading (report, _ ("Busy and idle"));
  add_statistic (npu, MS_NPU_TOTAL, MS_COLOR_NEUTRAL, report);
  add_statistic (npu, MS_NPU_ANY_BUSY, MS_COLOR_NEUTRAL, report);
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    add_statistic (npu, MS_NPU_BUSY + engine, ms_npu_engines[engine].color, report);
  add_statistic (npu, MS_NPU_IDLE, MS_COLOR_NEUTRAL, report);
  ms_report_add_heading (report, _ ("Together and alone"));
  for (MsNpuStatistic overlap = MS_NPU_DMA_AND_DPU; overlap <= MS_NPU_SHAVE_AND_DPU; overlap++)
    add_statistic (npu, overlap, MS_COLOR_NEUTRAL, report);
  add_statistic (npu, MS_NPU_SHAVE_WITHOUT_DPU, MS_NPU_COLOR_SHAVE, report);
  add_statistic (npu, MS_NPU_DMA_UNHIDDEN, MS_NPU_COLOR_DMA, report);
  ms_report_add_heading (report, _ ("Durations added up, over all clusters"));
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    ms_report_add_part (report, ms_npu_statistics[MS_NPU_SUM + engine].key,
                        _ (ms_npu_statistics[MS_NPU_SUM + engine].title), MS_UNIT_US,
                        ms_npu_to_us (npu->statistics[MS_NPU_SUM + engine]), ms_npu_engines[engine].color);
  ms_npu_add_caveats (npu, MS_NPU_ABOUT_STATISTICS, report);
  ms_report_add_heading (report, _ ("About profiling"));
  ms_report_add_paragraph (
      report, _ ("Profiling adds DMA tasks and uses on-chip memory, so a profiled run is somewhat "
                 "slower than a plain one."));
  ms_report_add_paragraph (report, _ ("In NPU_COMPILATION_MODE_PARAMS, setting dpu-profiling, sw-profiling, "
                                      "dma-profiling or m2i-profiling to false leaves that engine out."));
  return report;
}

/* Keeps the @count greatest keys in @best, greatest first. A key of 0 is an empty place. */
static void
keep_best (MsKeyed *best, guint count, gint64 key, guint32 index)
{
  MsKeyed item = { (guint64) key, index };

  for (guint i = 0; i < count; i++)
    if (item.key > best[i].key)
      {
        MsKeyed displaced = best[i];

        best[i] = item;
        item = displaced;
      }
}

/* What one pass over the tasks finds. */
typedef struct
{
  gint64
      *unhidden; /* by layer: the copying that nothing hides, each stretch charged to the first to cover it */
  MsKeyed longest_gap; /* and the task that ends it */
} Survey;

static Survey
survey (const MsNpu *npu)
{
  Survey self = { g_new0 (gint64, npu->n_layer_names) };
  gint64 start = npu->tasks[0].start, busy_until = start, copied_until = start, hidden_until = start;
  guint32 next = 0; /* those before it are in hidden_until, if they compute */

  for (guint32 i = 0; i < npu->n_tasks; i++)
    {
      const MsNpuTask *task = &npu->tasks[i];

      keep_best (&self.longest_gap, 1, MAX (task->start - busy_until, 0), i);
      busy_until = MAX (busy_until, task->end);
      if (npu->tracks[task->track].engine != MS_NPU_DMA)
        continue;
      for (copied_until = MAX (copied_until, task->start); copied_until < task->end;)
        {
          for (; next < npu->n_tasks && npu->tasks[next].start <= copied_until; next++)
            if (ms_npu_engine_has_clusters (ms_npu_get_track (npu, next)->engine))
              hidden_until = MAX (hidden_until, npu->tasks[next].end);

          gint64 until = next < npu->n_tasks ? MIN (npu->tasks[next].start, task->end) : task->end;

          self.unhidden[task->layer] += MAX (until - MAX (copied_until, hidden_until), 0);
          copied_until = until;
        }
    }
  return self;
}

static MsColor
get_main_color (const MsNpuLayer *layer)
{
  MsNpuEngine busiest = 0;

  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    busiest = layer->busy[engine] > layer->busy[busiest] ? engine : busiest;
  return ms_npu_engines[busiest].color;
}

static void
add_ranked (MsRun *run, MsKeyed name, gint64 whole, MsColor color, MsReport *report)
{
  ms_report_add_gauge (report, NULL, ms_string_pool_get (run->names, name.index), MS_UNIT_US,
                       ms_npu_to_us ((gint64) name.key), ms_percent ((double) name.key, (double) whole),
                       color);
  g_array_index (report->items, MsItem, report->items->len - 1).ref = ms_ref (MS_REF_NAME, name.index);
}

static void
add_costliest (MsRun *run, MsReport *report)
{
  const MsNpu *npu = ms_npu_get (run);
  g_autoptr (GArray) types = ms_npu_list_types (run);
  MsKeyed layers[N_LISTED] = { 0 };

  for (guint32 i = 0; i < npu->n_layers; i++)
    keep_best (layers, N_LISTED, npu->layers[npu->layer_order[i]].compute, npu->layer_order[i]);
  ms_report_add_heading (report, _ ("Costliest layers, by compute time"));
  for (guint i = 0; i < N_LISTED && (i == 0 || layers[i].key > 0); i++)
    add_ranked (run, layers[i], ms_npu_get_compute (npu), get_main_color (&npu->layers[layers[i].index]),
                report);
  ms_report_add_heading (report, _ ("Costliest types of layer"));
  for (guint i = 0; i < MIN (types->len, N_LISTED); i++)
    {
      const MsNpuType *type = &g_array_index (types, MsNpuType, i);

      add_ranked (run, (MsKeyed){ (guint64) type->sum.compute, type->name }, ms_npu_get_compute (npu),
                  get_main_color (&type->sum), report);
    }
}

static void
add_fallbacks (MsRun *run, MsReport *report)
{
  const MsNpu *npu = ms_npu_get (run);
  MsKeyed layers[N_FINDING_LAYERS] = { 0 };
  guint count = 0;

  if (npu->statistics[MS_NPU_SUM + MS_NPU_SHAVE] == 0)
    return;
  for (guint32 i = 0; i < npu->n_layer_names; i++)
    {
      keep_best (layers, N_FINDING_LAYERS, npu->layers[i].busy[MS_NPU_SHAVE], i);
      count += npu->layers[i].busy[MS_NPU_SHAVE] > 0;
    }

  g_autofree char *text = g_strdup_printf (
      ngettext ("%u layer runs software kernels. The DPU is idle beside them for %.0f %% of the inference.",
                "%u layers run software kernels. The DPU is idle beside them for %.0f %% of the inference.",
                count),
      count, get_share (npu, npu->statistics[MS_NPU_SHAVE_WITHOUT_DPU]));

  ms_report_add_heading (report, _ ("What fell back to Shave"));
  ms_report_add_paragraph (report, text);
  for (guint i = 0; i < MIN (count, N_FINDING_LAYERS); i++)
    add_ranked (run, layers[i], npu->statistics[MS_NPU_SUM + MS_NPU_SHAVE], MS_NPU_COLOR_SHAVE, report);
}

static void
add_copying (MsRun *run, const gint64 *unhidden, MsReport *report)
{
  const MsNpu *npu = ms_npu_get (run);
  gint64 busy = npu->statistics[MS_NPU_BUSY + MS_NPU_DMA], whole = npu->statistics[MS_NPU_DMA_UNHIDDEN];
  MsKeyed layers[N_FINDING_LAYERS] = { 0 };

  if (whole == 0)
    return;

  g_autofree char *text =
      g_strdup_printf (_ ("Computing hides %.0f %% of the copying. The rest takes %.0f %% of the inference."),
                       ms_percent ((double) (busy - whole), (double) busy), get_share (npu, whole));

  for (guint32 i = 0; i < npu->n_layer_names; i++)
    keep_best (layers, N_FINDING_LAYERS, unhidden[i], i);
  ms_report_add_heading (report, _ ("Copying that nothing hides"));
  ms_report_add_paragraph (report, text);
  for (guint i = 0; i < N_FINDING_LAYERS && layers[i].key > 0; i++)
    add_ranked (run, layers[i], whole, MS_NPU_COLOR_DMA, report);
}

static void
add_idle (MsRun *run, MsKeyed gap, MsReport *report)
{
  const MsNpu *npu = ms_npu_get (run);

  if (gap.key == 0)
    return;

  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("No profiled engine works for %.0f %% of the inference."),
                   get_share (npu, npu->statistics[MS_NPU_IDLE]));
  ms_report_add_heading (report, _ ("Idle time"));
  ms_report_add_paragraph (report, text->str);
  ms_report_add (report, NULL, _ ("The longest gap"), MS_UNIT_US, ms_npu_to_us ((gint64) gap.key));
  ms_run_append_label (run, ms_ref (MS_REF_SLICE, gap.index), g_string_truncate (text, 0));
  ms_report_add (report, NULL, _ ("It comes before"), MS_UNIT_TEXT, ms_text (text->str))->ref =
      ms_ref (MS_REF_TASK, gap.index);
}

/* The chain of causes, by the engines that work on it. */
static void
add_chain (MsRun *run, MsReport *report)
{
  const MsCauses *causes = run->n_schedules > 0 ? ms_run_get_causes (run, 0, NULL) : NULL;
  gint64 busy[MS_NPU_N_ENGINES] = { 0 }, waiting = 0;

  if (causes == NULL)
    return;
  for (guint i = 0; i < causes->chain->len; i++)
    {
      const MsChainLink *link = &g_array_index (causes->chain, MsChainLink, i);

      busy[causes->schedule->rows[link->row].engine] +=
          link->times.ticks[MS_TIME_COMPUTE] + link->times.ticks[MS_TIME_CORE];
      waiting += ms_times_get_wait (&link->times);
    }
  ms_report_add_heading (report, _ ("On the critical path"));
  ms_npu_add_engine_parts (busy, report);
  ms_report_add_part (report, NULL, _ ("Waiting between its tasks"), MS_UNIT_US, ms_npu_to_us (waiting),
                      MS_COLOR_DATA_WAIT);
  ms_report_add (report, NULL, _ ("The least that the barriers allow"), MS_UNIT_US,
                 ms_npu_to_us (causes->graph_floor));
}

MsReport *
ms_npu_overview_report (MsRun *run)
{
  const MsNpu *npu = ms_npu_get (run);
  Part largest = judge (npu);
  MsReport *report = ms_report_new (_ (parts[largest].verdict));
  Survey found = survey (npu);

  ms_report_set_subtitle (report, "%s",
                          largest == PART_IDLE && npu->engine_tasks[MS_NPU_DMA] == 0
                              ? _ ("Copying was not profiled, so much of it may be that.")
                              : _ (parts[largest].remedy));
  add_tiling (npu, report);
  add_costliest (run, report);
  add_copying (run, found.unhidden, report);
  add_fallbacks (run, report);
  add_idle (run, found.longest_gap, report);
  add_chain (run, report);
  ms_npu_add_caveats (npu, G_MAXUINT, report);
  g_free (found.unhidden);
  return report;
}
