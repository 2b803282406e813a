#include "app/commands/ms-npu-commands.h"

#include "model/analysis/ms-npu-reports.h"

/* The words of these are in the order of MsNpuOrder and of MsNpuEngine. */
static const MsOption option_layer_order = {
  "sort",
  0,
  MS_OPTION_CHOICE,
  "start|duration|compute",
  "start",
  N_ ("Order"),
  N_ ("Order layers by their start, or the longest or costliest first")
};
static const MsOption option_task_order = { "sort",
                                            0,
                                            MS_OPTION_CHOICE,
                                            "start|duration",
                                            "start",
                                            N_ ("Order"),
                                            N_ ("Order tasks by their start, or the longest first") };
static const MsOption option_engine = { "only-engine", 0, MS_OPTION_CHOICE, "dma|dpu|sw|m2i",
                                        .help = N_ ("Only the tasks of this engine") };

static const MsOption option_top = {
  "top", 0, MS_OPTION_COUNT, "N", "0", N_ ("Rows"), N_ ("List this many rows; 0 for all")
};
static const MsOption option_layer = {
  "layer", 0, MS_OPTION_TEXT, "NAME", .title = N_ ("Layer"), .help = N_ ("Only the tasks of this layer")
};
const MsOption ms_option_variants = { "variants", 'v', .title = N_ ("Variants"),
                                      .help = N_ ("Also give the variants of an NPU’s DPU tasks") };

static const MsOption *const reader_options[] = { MS_NPU_READER_OPTIONS, NULL };

static gboolean
check_npu (MsRun *run, GError **error)
{
  return ms_npu_get (run) != NULL
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: not an Intel NPU profile"), run->path);
}

static MsReport *
report_layers (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_npu_layers_report (run, ms_options_get_choice (options, &option_layer_order),
                               ms_options_get_count (options, &option_top));
}

static const MsCommand layers = {
  .name = "layers",
  .title = N_ ("Layers"),
  .summary = N_ ("Which layers of an NPU’s model cost the most, and on which engine"),
  .table_title = N_ ("Layers"),
  .search = { &ms_format_npu_report },
  .options = MS_OPTION_LIST (&option_layer_order, &option_top),
  .reader_options = reader_options,
  .check = check_npu,
  .report = report_layers,
};

static MsReport *
report_statistics (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_npu_statistics_report (run);
}

static const MsCommand statistics = {
  .name = "npu-stats",
  .title = N_ ("Engines"),
  .summary = N_ ("How long each engine of an NPU is busy, and whether computing hides copying"),
  .search = { &ms_format_npu_report },
  .reader_options = reader_options,
  .check = check_npu,
  .report = report_statistics,
};

static MsReport *
report_tasks (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_npu_tasks_report (run, (MsNpuTaskChoice){ ms_options_get (options, &ms_option_variants) != NULL,
                                                      ms_options_get_choice (options, &option_engine),
                                                      ms_options_get (options, &option_layer),
                                                      ms_options_get_choice (options, &option_task_order),
                                                      ms_options_get_count (options, &option_top) });
}

static const MsCommand tasks = {
  .name = "npu-tasks",
  .title = N_ ("Tasks"),
  .summary = N_ ("Every task of an NPU’s inference, with its engine, lane and times"),
  .table_title = N_ ("Tasks"),
  .search = { &ms_format_npu_report },
  .options =
      MS_OPTION_LIST (&ms_option_variants, &option_engine, &option_layer, &option_task_order, &option_top),
  .reader_options = reader_options,
  .check = check_npu,
  .report = report_tasks,
};

static gboolean
check_blob (MsRun *run, GError **error)
{
  return (ms_npu_get (run) != NULL && ms_npu_get (run)->blob != NULL)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: not raw NPU counters"), run->path);
}

static MsReport *
report_counters (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_npu_counters_report (run);
}

static const MsCommand counters = {
  .name = "npu-counters",
  .title = N_ ("Counters"),
  .summary = N_ ("The raw counters of each NPU task, undecoded"),
  .search = { &ms_format_npu_raw },
  .reader_options = MS_OPTION_LIST (&ms_option_blob),
  .implied = MS_OPTION_LIST (&ms_option_undecoded),
  .check = check_blob,
  .report = report_counters,
};

static MsReport *
report_metadata (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  return ms_npu_metadata_report (run);
}

static const MsCommand metadata = {
  .name = "npu-metadata",
  .title = N_ ("Blob"),
  .summary = N_ ("What an NPU’s compiled blob says of its tasks, barriers and counters"),
  .search = { &ms_format_npu_raw },
  .implied = MS_OPTION_LIST (&ms_option_blob_only),
  .check = check_blob,
  .report = report_metadata,
};

const MsCommand *const ms_npu_commands[] = { &layers, &statistics, &tasks, &counters, &metadata, NULL };
