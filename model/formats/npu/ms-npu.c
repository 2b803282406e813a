/* Finds and loads the files of an NPU profile. */

#include "model/core/ms-text.h"
#include "model/formats/ms-probe.h"
#include "model/formats/npu/ms-npu-private.h"
#include "model/io/ms-files.h"

const MsOption ms_option_blob = {
  "blob", 'b', MS_OPTION_FILE, "FILE",
  .help = N_ ("The compiled model of raw NPU counters, if not the only *.blob beside them")
};
const MsOption ms_option_fast_clock = {
  "fast_clk", .help = N_ ("Raw NPU counters were stamped at 200 MHz, and not at 19.2")
};
const MsOption ms_option_blob_only = { .name = "blob-only" };
const MsOption ms_option_undecoded = { .name = "undecoded" };

const MsNpuEngineInfo ms_npu_engines[MS_NPU_N_ENGINES] = {
  { "dma", "DMA", "DMA", MS_NPU_COLOR_DMA },
  { "dpu", "DPU", "DPU", MS_NPU_COLOR_DPU },
  { "sw", "Shave", "SW", MS_NPU_COLOR_SHAVE },
  { "m2i", "M2I", "M2I", MS_NPU_COLOR_M2I },
};

char *
ms_npu_find_raw (const char *directory)
{
  char *path = ms_files_find (directory, "profiling.out");

  return path != NULL ? path : ms_files_find (directory, "profiling-0.bin");
}

char *
ms_npu_find (const char *directory)
{
  char *path = ms_files_find (directory, "profiling.json");

  return path != NULL ? path : ms_npu_find_raw (directory);
}

gboolean
ms_npu_has_raw_name (const char *path)
{
  return g_regex_match_simple ("(^|/)profiling(\\.out|-0\\.bin)(\\.gz)?$", path, G_REGEX_RAW, 0);
}

gboolean
ms_npu_has_blob_name (const char *path)
{
  return g_str_has_suffix (path, ".blob");
}

static void
free_npu (gpointer records)
{
  MsNpu *self = records;

  g_free (self->tasks);
  g_free (self->tracks);
  ms_buckets_clear (&self->by_track);
  g_free (self->layers);
  g_free (self->layer_order);
  g_array_unref (self->caveats);
  g_clear_pointer (&self->blob, ms_npu_blob_free);
  g_clear_pointer (&self->counters, ms_npu_counters_free);
  ms_digraph_clear (&self->links);
  g_free (self->barrier_ids);
  g_string_chunk_free (self->texts);
  g_free (self);
}

const MsNpu *
ms_npu_get (const MsRun *run)
{
  return run->format->free_records == free_npu ? run->records : NULL;
}

static gboolean
finish (MsNpuBuilder *builder, MsJob *job, GError **error)
{
  const MsNpu *self = builder->npu;

  if (!ms_npu_builder_finish (builder, job, error))
    return FALSE;

  GString *summary = g_string_new (NULL);

  g_string_append_printf (summary, ngettext ("%u layer", "%u layers", self->n_layers), self->n_layers);
  g_string_append_printf (g_string_append (summary, " · "), ngettext ("%u task", "%u tasks", self->n_tasks),
                          self->n_tasks);
  ms_append_duration (g_string_append (summary, " · "), (double) self->statistics[MS_NPU_TOTAL] / 1e9);
  builder->run->summary = g_string_free (summary, FALSE);
  builder->run->shapes = MS_SHAPE_TIMELINE | MS_SHAPE_CALL_TREE;
  return TRUE;
}

/* Without -o, prof_parser prints its parameters first. Returns where the report begins, or NULL. */
static const char *
pass_banner (const char *head)
{
  const char *line = ms_probe_skip_space (head);

  if (!g_str_has_prefix (line, "Parameters:"))
    return head;
  while (*line != '\0' && *line != '{' && !g_str_has_prefix (line, "Task("))
    {
      line += strcspn (line, "\r\n");
      line += strspn (line, "\r\n");
    }
  return *line != '\0' ? line : NULL;
}

static gboolean
load_report (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (GString) head = ms_probe_read_head (paths[0], MS_INPUT_TEXT, error);
  const char *start = head != NULL ? pass_banner (head->str) : NULL;
  g_auto (MsNpuBuilder) builder;

  ms_npu_builder_init (&builder, run);
  if (head == NULL)
    return FALSE;
  if (start == NULL)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: no report follows prof_parser’s list of parameters"),
                    paths[0]);

  const char *first = ms_probe_skip_space (start);

  if (*first != '{' && *first != '[' && !g_str_has_prefix (first, "Task("))
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: not an Intel NPU report. If it holds raw counters, name their blob with -b"),
                    paths[0]);
  run->why_no_dependencies =
      g_strdup (_ ("an NPU report holds no dependencies. Raw counters do: record them with "
                   "NPU_PRINT_PROFILING=RAW, and keep the blob"));
  return (*first == 'T' ? ms_npu_read_text (&builder, paths[0], job, error)
                        : ms_npu_read_json (&builder, paths[0], (gsize) (start - head->str), job, error))
         && finish (&builder, job, error);
}

static char *
find_blob (const char *path, GError **error)
{
  g_autofree char *directory = g_path_get_dirname (path);
  g_autoptr (GPtrArray) blobs = ms_files_match (directory, "*.blob");
  gboolean has_packed = FALSE;

  for (guint i = blobs->len; i-- > 0;)
    if (!ms_npu_has_blob_name (blobs->pdata[i]))
      {
        g_ptr_array_remove_index (blobs, i);
        has_packed = TRUE;
      }
  if (blobs->len == 1)
    return g_ptr_array_steal_index (blobs, 0);
  ms_fail (
      error, MS_ERROR_INCOMPLETE,
      blobs->len > 1 ? _ ("%s: raw counters need the blob of their model, and there are several beside them. "
                          "Name one with -b")
      : has_packed   ? _ ("%s: raw counters need the blob of their model, and the one beside them is "
                            "compressed. Unpack it first")
                   : _ ("%s: raw counters need the blob of their model, and there is no *.blob beside them. "
                        "Name it with -b"),
      path);
  return NULL;
}

static gboolean
load_raw (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  gboolean is_blob_only = ms_options_get (options, &ms_option_blob_only) != NULL;
  const char *named =
      is_blob_only && !ms_npu_has_raw_name (paths[0]) ? paths[0] : ms_options_get (options, &ms_option_blob);
  g_autofree char *blob = named != NULL ? g_strdup (named) : find_blob (paths[0], error);
  g_auto (MsNpuBuilder) builder;

  ms_npu_builder_init (&builder, run);

  MsNpu *self = builder.npu;

  if (blob == NULL || (self->blob = ms_npu_blob_read (blob, job, error)) == NULL)
    return FALSE;
  g_ptr_array_add (run->inputs, g_steal_pointer (&blob));
  if (is_blob_only)
    return TRUE;
  if ((self->counters = ms_npu_counters_read (paths[0], self->blob, error)) == NULL)
    return FALSE;
  if (ms_options_get (options, &ms_option_undecoded) != NULL)
    return TRUE;
  if (!ms_npu_decode (&builder, ms_options_get (options, &ms_option_fast_clock) != NULL, job, error)
      || !finish (&builder, job, error))
    return FALSE;
  ms_npu_link (self);
  run->shapes |= MS_SHAPE_GRAPH;
  run->n_schedules = 1;
  return TRUE;
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  static const char *const keys[MS_NPU_N_ENGINES] = { "dma_tasks", "dpu_tasks", "sw_tasks", "m2i_tasks" };
  static const char *const titles[MS_NPU_N_ENGINES] = { N_ ("DMA tasks"), N_ ("DPU tasks"),
                                                        N_ ("Shave tasks"), N_ ("M2I tasks") };
  static const MsColumn columns[] = { { "id" }, { "text" } };
  const MsNpu *self = run->records;
  MsTable *caveats = ms_table_new ("caveats", NULL, columns, G_N_ELEMENTS (columns));

  ms_report_add_count (report, "tasks", _ ("Tasks"), self->n_tasks);
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    ms_report_add_count (report, keys[engine], _ (titles[engine]), self->engine_tasks[engine]);
  ms_report_add_count (report, "variants", _ ("Variants"), self->n_variants);
  ms_report_add_count (report, "layers", _ ("Layers"), self->n_layers);
  ms_report_add_count (report, "clusters", _ ("Clusters"), self->n_clusters);
  ms_report_add (report, "duration_us", _ ("Duration"), MS_UNIT_US,
                 ms_npu_to_us (self->statistics[MS_NPU_TOTAL]));
  ms_report_add (report, "freq_mhz", _ ("DPU clock, MHz"), MS_UNIT_NUMBER,
                 ms_value_if (self->frequency != 0, ms_real (self->frequency)));
  ms_report_add (report, "freq_status", _ ("Status of the clock"), MS_UNIT_TEXT,
                 ms_text (self->frequency_status));
  ms_npu_blob_add_identity (self->blob, report);
  ms_npu_add_caveats (self, G_MAXUINT, report);
  for (guint i = 0; i < self->caveats->len; i++)
    {
      const MsNpuCaveat *caveat = &g_array_index (self->caveats, MsNpuCaveat, i);

      ms_table_add_row (caveats, MS_NO_REF, (MsValue[]){ ms_text (caveat->id), ms_text (caveat->text) });
    }
  ms_report_add_table (report, caveats);
  return TRUE;
}

#define COMMON_MEMBERS                                                                                       \
  .free_records = free_npu, .add_info = add_info, .build_timeline = ms_npu_build_timeline,                   \
  .build_call_tree = ms_npu_build_call_tree, .append_label = ms_npu_append_label, .find = ms_npu_find_label, \
  .convert = ms_npu_convert, .get_summed_name = ms_npu_get_summed_name, .describe = ms_npu_describe,         \
  .list_slices = ms_npu_list_slices

const MsFormat ms_format_npu_report = { .id = "npu-report", .load = load_report, COMMON_MEMBERS };

const MsFormat ms_format_npu_raw = {
  .id = "npu-raw",
  .load = load_raw,
  COMMON_MEMBERS,
  .build_schedule = ms_npu_build_schedule,
  .build_graph = ms_npu_build_graph,
  .list_arrows = ms_npu_list_arrows,
  .follow = ms_npu_follow,
};
