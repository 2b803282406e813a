/* Finds and loads the files of a simpler run. */

#include "model/core/ms-parallel.h"
#include "model/formats/args-dump/ms-args-run.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/simpler/ms-simpler-private.h"
#include "model/io/ms-files.h"

#define MAX_COPIED_PER_ROW 256
#define FREE_COPIES 16
#define FREE_COPIED_SIZE (1 << 22)

const MsOption ms_option_deps_json = { "deps-json", 0, MS_OPTION_FILE, "FILE",
                                       .help =
                                           N_ ("The task graph, if not the deps.json beside the capture") };
const MsOption ms_option_func_names = {
  "func-names", 0, MS_OPTION_FILE, "FILE",
  .help = N_ ("The name map, if not the newest name_map*.json beside the input")
};
const MsOption ms_option_kernel_config = { "kernel-config", 'k', MS_OPTION_FILE, "FILE",
                                           .help = N_ (
                                               "Take names from a kernel_config.py, which is never run") };
const MsOption ms_option_without_tensors = { .name = "without-tensors" };
const MsOption ms_option_without_capture = { .name = "without-capture" };
const MsOption ms_option_without_alignment = { .name = "without-alignment" };

char *
ms_simpler_find_records (const char *directory)
{
  static const char *const patterns[] = {
    "chip_swimlane_records.json",
    "l2_swimlane_records.json",
    "l2_perf_records.json",
    "chip_swimlane_records_*.json",
    "l2_perf_records_*.json",
    "perf_swimlane_*.json",
    "records_e*.json",
  };
  char *path = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (patterns) && path == NULL; i++)
    path = ms_files_find (directory, patterns[i]);
  return path;
}

char *
ms_simpler_find_deps (const char *directory)
{
  return ms_files_find (directory, "deps.json");
}

char *
ms_simpler_get_companions_directory (const char *path)
{
  g_autofree char *directory = g_path_get_dirname (path);
  g_autofree char *name = ms_files_get_name (directory);

  if (!g_regex_match_simple ("^swimlane-[0-9]+$", name, 0, 0))
    return g_steal_pointer (&directory);
  if (g_str_has_suffix (directory, name) && !g_file_test (directory, G_FILE_TEST_IS_SYMLINK))
    return g_path_get_dirname (directory);
  return g_build_filename (directory, "..", NULL);
}

static void
free_simpler (gpointer records)
{
  MsSimpler *self = records;

  g_clear_pointer (&self->capture, ms_capture_free);
  g_clear_pointer (&self->deps, ms_deps_free);
  g_clear_pointer (&self->name_map, ms_name_map_free);
  g_array_unref (self->functions);
  ms_id_map_clear (&self->function_numbers);
  g_free (self->deps_path);
  g_free (self->node_names);
  g_free (self->tasks);
  g_free (self->runs);
  g_free (self->row_links);
  g_free (self->markers);
  g_free (self->expansions);
  ms_buckets_clear (&self->rows_by_task);
  ms_buckets_clear (&self->markers_by_task);
  ms_id_map_clear (&self->id_numbers);
  ms_id_map_clear (&self->task_numbers);
  g_free (self->phase_names);
  g_free (self);
}

static gpointer
copy_path (gconstpointer path, gpointer data)
{
  return g_strdup (path);
}

/* @used may be NULL. */
static void
offer_maps (MsRun *run, const GPtrArray *maps, const char *used)
{
  MsChoice *choice = ms_choices_add (run->choices, _ ("Names"), &ms_option_func_names);

  for (guint i = 0; i < maps->len; i++)
    {
      g_autofree char *name = ms_files_get_name (maps->pdata[i]);

      ms_choice_add (choice, name, maps->pdata[i], used != NULL && ms_files_are_same (used, maps->pdata[i]));
    }
}

static gboolean
load_names (MsRun *run, MsSimpler *self, const char *directory, const MsOptions *options, GError **error)
{
  const char *map = ms_options_get (options, &ms_option_func_names),
             *config = ms_options_get (options, &ms_option_kernel_config);

  if (map != NULL || config != NULL)
    {
      self->name_map = map != NULL ? ms_name_map_read (map, error)
                                   : ms_name_map_read_kernel_config (config, run->notices, error);
      if (self->name_map == NULL)
        return FALSE;
      g_ptr_array_add (run->inputs, g_strdup (map != NULL ? map : config));
    }

  g_autoptr (GPtrArray) maps = ms_files_match (directory, "name_map*.json");
  g_autoptr (GError) failure = NULL;

  ms_files_sort_newest_first (maps);
  if (self->name_map == NULL && maps->len > 0)
    {
      g_autofree char *name = ms_files_get_name (maps->pdata[0]);

      if (maps->len > 1)
        ms_note (run->notices, _ ("Of %u name maps, the newest is used: %s."), maps->len, name);
      self->name_map = ms_name_map_read (maps->pdata[0], &failure);
      if (failure != NULL)
        ms_warn (run->notices, _ ("Kernels have no names. %s"), failure->message);
    }
  if (self->name_map == NULL)
    self->name_map = ms_name_map_new ();
  g_ptr_array_extend (run->inputs, maps, copy_path, NULL);
  if (maps->len > 1)
    offer_maps (run, maps, map != NULL || config != NULL ? map : maps->pdata[0]);
  return TRUE;
}

enum
{
  PART_CAPTURE,
  PART_DEPS,
  N_PARTS
};

typedef struct
{
  MsSimpler *simpler;
  gboolean with_tensors;
  MsJob *job;
  struct
  {
    char *path; /* NULL if there is none */
    gboolean required;
    GPtrArray *notices;
    GError *error;
  } parts[N_PARTS];
} Loading;

static void
load_part (guint index, gpointer data)
{
  Loading *loading = data;
  const char *path = loading->parts[index].path;
  GPtrArray *notices = loading->parts[index].notices = ms_notices_new ();
  GError **error = &loading->parts[index].error;

  if (path != NULL && index == PART_CAPTURE)
    loading->simpler->capture = ms_capture_read (path, notices, loading->job, error);
  else if (path != NULL)
    loading->simpler->deps = ms_deps_read (path, loading->with_tensors, notices, loading->job, error);
}

/* Reads both parts at once. One that was only found, not asked for, may fail with a warning. */
static gboolean
load_parts (MsRun *run, Loading *loading, GError **error)
{
  ms_parallel_for (N_PARTS, load_part, loading);

  gboolean ok = ms_job_check (loading->job, error);

  for (int i = 0; i < N_PARTS; i++)
    {
      g_autoptr (GError) failure = loading->parts[i].error;
      g_autoptr (GPtrArray) notices = loading->parts[i].notices;

      ms_notices_extend (run->notices, notices);
      if (ok && failure != NULL && loading->parts[i].required)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          ok = FALSE;
        }
      else if (failure != NULL)
        ms_warn (run->notices,
                 i == PART_DEPS ? _ ("The graph is not used. %s") : _ ("The capture is not used. %s"),
                 failure->message);
      if (i == PART_DEPS && failure != NULL)
        run->why_no_dependencies = g_strdup_printf (_ ("its deps.json cannot be used. %s"), failure->message);
      if (loading->parts[i].path != NULL)
        g_ptr_array_add (run->inputs, loading->parts[i].path);
    }
  return ok;
}

/* Each run's schedule holds the whole graph. That follows the size of the input only while the runs are
 * mostly of that graph. */
static gboolean
check_copies (const MsSimpler *self, const char *path, GError **error)
{
  if (self->capture == NULL || self->deps == NULL || self->capture->n_runs <= FREE_COPIES)
    return TRUE;

  guint64 size = ((guint64) self->deps->graph.n_nodes + self->deps->graph.n_edges) * self->capture->n_runs;

  return size <= MAX (FREE_COPIED_SIZE, (guint64) self->capture->n_rows * MAX_COPIED_PER_ROW)
         || ms_fail (error, MS_ERROR_LIMIT,
                     _ ("%s: its graph has more than the limit of %d tasks and edges for each row of a run, "
                        "and so seems to be of another program"),
                     path, MAX_COPIED_PER_ROW);
}

static char *
summarise (const MsSimpler *self)
{
  const MsCapture *capture = self->capture;
  GString *text = g_string_new (NULL);
  guint n_tasks = capture == NULL && self->deps != NULL ? self->deps->graph.n_nodes : 0;
  gint64 start = G_MAXINT64, end = G_MININT64;

  for (guint32 run = 0; capture != NULL && run < capture->n_runs; run++)
    n_tasks += self->runs[run].n_tasks_with_rows;
  g_string_append_printf (text, ngettext ("%u task", "%u tasks", n_tasks), n_tasks);
  g_string_append (text, " · ");
  if (capture == NULL && self->deps != NULL)
    g_string_append_printf (text, ngettext ("%u edge", "%u edges", self->deps->graph.n_edges),
                            self->deps->graph.n_edges);
  else if (capture != NULL)
    g_string_append_printf (text, ngettext ("%u core", "%u cores", capture->n_cores), capture->n_cores);
  for (guint32 i = 0; capture != NULL && i < capture->n_rows; i++)
    {
      start = MIN (start, capture->rows[i].start);
      end = MAX (end, capture->rows[i].end);
    }
  if (capture != NULL && capture->n_runs > 1)
    g_string_append_printf (g_string_append (text, " · "), ngettext ("%u run", "%u runs", capture->n_runs),
                            capture->n_runs);
  if (start <= end)
    ms_clock_append (&capture->clock, g_string_append (text, " · "), (double) (end - start));
  return g_string_free (text, FALSE);
}

/* Puts the host's records where they belong against the device's, if a saved mapping or a log beside them
 * says. */
static void
align_clocks (MsRun *run, MsCapture *capture, const char *directory, const MsOptions *options, MsJob *job)
{
  g_auto (GStrv) logs = ms_options_get_all (options, &ms_option_host_log);
  g_autoptr (GString) doubt = g_string_new (NULL);
  MsPlacement placement;
  MsCaptureExtent extent;
  g_autoptr (GError) failure = NULL;
  guint n_inputs = run->inputs->len;

  if (capture->host_end == 0 || !ms_capture_extent_measure (&extent, capture, NULL) || !extent.is_mixed)
    return;
  if (!ms_placement_align (&placement, capture, directory, (const char *const *) logs, run->inputs,
                           run->notices, job, &failure))
    {
      /* To have no log at all is usual, and the seam in the timeline says so. */
      if (run->inputs->len > n_inputs)
        ms_warn (run->notices, _ ("The capture’s two clocks are not aligned: %s."), failure->message);
      return;
    }
  capture->is_aligned = TRUE;
  capture->host_zero = ms_placement_to_host (&placement, capture, 0) - capture->host_origin;
  capture->host_doubt = placement.anchor_max - placement.anchor_min;
  ms_clock_append (&(MsClock){ 1e9 }, doubt, (double) capture->host_doubt);
  ms_note (run->notices, _ ("The host’s records are aligned with the device’s to within %s."), doubt->str);
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  gboolean is_capture = run->format == &ms_format_simpler_capture;
  const char *deps_path = is_capture ? ms_options_get (options, &ms_option_deps_json) : paths[0];
  g_autofree char *directory = ms_simpler_get_companions_directory (paths[0]);
  MsSimpler *self = run->records = g_new0 (MsSimpler, 1);
  Loading loading = { .simpler = self,
                      .with_tensors = ms_options_get (options, &ms_option_without_tensors) == NULL,
                      .job = job };

  self->functions = ms_array_new (MsFunction);
  if (!load_names (run, self, directory, options, error))
    return FALSE;

  if (is_capture)
    loading.parts[PART_CAPTURE].path = g_strdup (paths[0]);
  else if (ms_options_get (options, &ms_option_without_capture) == NULL)
    loading.parts[PART_CAPTURE].path = ms_simpler_find_records (directory);
  loading.parts[PART_CAPTURE].required = is_capture;
  loading.parts[PART_DEPS].path = deps_path != NULL ? g_strdup (deps_path) : ms_simpler_find_deps (directory);
  loading.parts[PART_DEPS].required = deps_path != NULL;

  gboolean has_deps_file = loading.parts[PART_DEPS].path != NULL;

  self->deps_path = g_strdup (loading.parts[PART_DEPS].path);
  if (!load_parts (run, &loading, error))
    return FALSE;
  if (self->deps == NULL && self->capture->fanout != NULL)
    {
      self->deps = ms_deps_new_from_pairs ((const guint64 *) self->capture->fanout->data,
                                           self->capture->fanout->len / 2);
      g_free (self->deps_path);
      self->deps_path = g_strdup (paths[0]);
    }
  if (!check_copies (self, paths[0], error))
    return FALSE;
  if (self->deps == NULL && !has_deps_file)
    ms_warn (run->notices, _ ("There is no deps.json beside the capture, so dependencies and most names are "
                              "unknown. Record one with --enable-dep-gen."));
  if (self->capture == NULL && self->deps->runtime == MS_RUNTIME_UNSTATED)
    ms_note (run->notices, _ ("The graph does not name its runtime, so tasks are labelled by ring."));

  if (self->capture != NULL && ms_options_get (options, &ms_option_without_alignment) == NULL)
    align_clocks (run, self->capture, directory, options, job);
  self->runtime = self->capture != NULL ? self->capture->runtime : self->deps->runtime;
  ms_simpler_link (self, run->names, run->notices);
  if (self->deps != NULL)
    ms_simpler_name_nodes (self, run->names);
  run->first_group_name = ms_string_pool_get_count (run->names);
  if (self->capture != NULL)
    ms_simpler_name_groups (self, run->names);
  run->shapes = (self->capture != NULL ? MS_SHAPE_TIMELINE | MS_SHAPE_CALL_TREE : 0)
                | (self->deps != NULL ? MS_SHAPE_GRAPH : 0);
  ms_args_attach (run, directory);
  run->first_shape = is_capture ? 0 : MS_SHAPE_GRAPH;
  run->n_schedules = self->capture != NULL ? self->capture->n_runs : 0;
  if (self->deps != NULL)
    g_clear_pointer (&run->why_no_dependencies, g_free);
  else if (run->why_no_dependencies == NULL)
    run->why_no_dependencies = g_strdup (_ (
        "there is no deps.json beside it; record one with --enable-dep-gen, or name one with --deps-json"));
  run->summary = summarise (self);
  return TRUE;
}

#define SIMPLER_FORMAT(format_id, info)                                                              \
  {                                                                                                  \
    .id = (format_id), .load = load, .free_records = free_simpler, .add_info = (info),               \
    .build_timeline = ms_simpler_build_timeline, .build_schedule = ms_simpler_build_schedule,        \
    .append_label = ms_simpler_append_label, .find = ms_simpler_find, .convert = ms_simpler_convert, \
    .describe = ms_simpler_describe, .list_slices = ms_simpler_list_slices,                          \
    .list_arrows = ms_simpler_list_arrows, .follow = ms_simpler_follow,                              \
    .build_call_tree = ms_simpler_build_call_tree, .build_graph = ms_simpler_build_graph,            \
    .list_ports = ms_simpler_list_ports, .list_wires = ms_simpler_list_wires,                        \
  }

const MsFormat ms_format_simpler_capture = SIMPLER_FORMAT ("simpler-capture", ms_simpler_add_capture_info);
const MsFormat ms_format_simpler_deps = SIMPLER_FORMAT ("simpler-deps", ms_simpler_add_deps_info);

const MsSimpler *
ms_simpler_get (const MsRun *run)
{
  return run->format->load == load ? run->records : NULL;
}
