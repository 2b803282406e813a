/* Loads a rank tree's list of units, one merge, or the alignment of one capture. */

#include "model/formats/simpler-ranks/ms-ranks.h"

#include "model/core/ms-parallel.h"
#include "model/io/ms-files.h"

const MsOption ms_option_dispatch = { "dispatch", 0, MS_OPTION_TEXT, "dN",
                                      .help = N_ ("Ranks: merge this folder of every rank") };
const MsOption ms_option_dispatch_id = { "dispatch-id", 0, MS_OPTION_TEXT, "RUN_ID:TASK_SLOT",
                                         .help = N_ ("Ranks: merge the captures of this group task") };
const MsOption ms_option_host_log = { "host-log", 0, MS_OPTION_REPEATED, "FILE",
                                      .help =
                                          N_ ("A host log by which to place captures on the host’s clock") };
const MsOption ms_option_rank_pid = {
  "rank-pid", 0, MS_OPTION_REPEATED, "RANK=PID[:INV]",
  .help = N_ ("Ranks: the run in the log that a rank captured; may be repeated")
};

static void
free_ranks (gpointer records)
{
  MsRanks *self = records;

  for (guint i = 0; i < self->n_ranks; i++)
    {
      g_clear_pointer (&self->ranks[i].run, ms_run_unref);
      g_free (self->ranks[i].file);
      g_free (self->ranks[i].names);
    }
  g_clear_pointer (&self->lanes, ms_host_lanes_free);
  g_clear_pointer (&self->windows, g_array_unref);
  g_clear_pointer (&self->log, ms_host_log_free);
  g_clear_pointer (&self->unit, ms_rank_unit_free);
  g_clear_pointer (&self->units, g_ptr_array_unref);
  g_clear_pointer (&self->tree, ms_rank_tree_free);
  g_free (self->ranks);
  g_free (self->reason);
  g_free (self);
}

const MsRanks *
ms_ranks_get (const MsRun *run)
{
  return run->format == &ms_format_simpler_ranks ? run->records : NULL;
}

gboolean
ms_ranks_are_selected (const MsOptions *options)
{
  return ms_options_get (options, &ms_option_dispatch) != NULL
         || ms_options_get (options, &ms_option_dispatch_id) != NULL;
}

gboolean
ms_pin_parse (MsPin *self, const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, "=:", -1);

  *self = (MsPin){ .has_inv = g_strv_length (words) == 3 };
  return g_regex_match_simple ("^[0-9]+=[0-9]+(:[0-9]+)?$", text, G_REGEX_RAW, 0)
         && g_ascii_string_to_signed (words[0], 10, 0, G_MAXINT64, &self->rank, NULL)
         && g_ascii_string_to_signed (words[1], 10, 0, G_MAXINT64, &self->pid, NULL)
         && (!self->has_inv || g_ascii_string_to_unsigned (words[2], 10, 0, G_MAXUINT64, &self->inv, NULL));
}

static gboolean
parse_pins (char **texts, GArray *pins, GError **error)
{
  for (; *texts != NULL; texts++)
    if (!ms_pin_parse (ms_array_push (pins, MsPin), *texts))
      return ms_fail (error, MS_ERROR_USAGE, _ ("--%s takes %s, not “%s”"), ms_option_rank_pid.name,
                      ms_option_rank_pid.placeholder, *texts);
  return TRUE;
}

static gboolean
parse_selector (const MsOptions *options, MsSelector *selector, GError **error)
{
  gboolean by_parent = ms_options_get (options, &ms_option_dispatch_id) != NULL;
  const MsOption *option = by_parent ? &ms_option_dispatch_id : &ms_option_dispatch;
  const char *text = ms_options_get (options, option);

  if (by_parent && ms_options_get (options, &ms_option_dispatch) != NULL)
    return ms_fail (error, MS_ERROR_USAGE, _ ("choose either --dispatch or --dispatch-id"));
  if (ms_options_get (options, &ms_option_deps_json) != NULL
      || ms_options_get (options, &ms_option_func_names) != NULL
      || ms_options_get (options, &ms_option_kernel_config) != NULL)
    return ms_fail (error, MS_ERROR_USAGE,
                    _ ("each rank uses its own graph and names; others cannot be given"));
  return (ms_selector_parse (selector, text) && selector->by_parent == by_parent)
         || ms_fail (error, MS_ERROR_USAGE, _ ("--%s takes %s, not “%s”"), option->name, option->placeholder,
                     text);
}

typedef struct
{
  MsRanks *ranks;
  MsJob *job;
  GError **errors; /* by rank */
} Loading;

static void
load_capture (guint index, gpointer data)
{
  const Loading *loading = data;
  MsRank *rank = &loading->ranks->ranks[index];
  g_autofree char *path =
      ms_rank_folder_find_capture (rank->folder, loading->ranks->unit->kind, &loading->errors[index]);
  g_autoptr (MsOptions) options = ms_options_new ();

  if (path == NULL)
    return;
  rank->file = g_strconcat (rank->folder->place, path + strlen (rank->folder->path), NULL);
  rank->run = ms_run_new (&ms_format_simpler_capture, path);
  rank->run->name = g_strdup (rank->folder->place);
  rank->run->place = g_strdup (rank->folder->place);
  ms_options_set_flag (options, &ms_option_without_alignment, TRUE);
  ms_options_set_flag (options, &ms_option_without_tensors, TRUE);
  ms_format_simpler_capture.load (rank->run, (const char *const[]){ path, NULL }, options, loading->job,
                                  &loading->errors[index]);
}

/* The error is that of the first rank that failed. */
static gboolean
load_all_captures (MsRanks *self, MsJob *job, GError **error)
{
  self->n_ranks = self->unit->folders->len;
  self->ranks = g_new0 (MsRank, self->n_ranks);

  g_autofree GError **errors = g_new0 (GError *, self->n_ranks);

  for (guint i = 0; i < self->n_ranks; i++)
    self->ranks[i].folder = self->unit->folders->pdata[i];
  ms_parallel_for (self->n_ranks, load_capture, &(Loading){ self, job, errors });
  return ms_take_first_error (errors, self->n_ranks, error);
}

static void
adopt_capture (MsRun *run, const MsRank *rank)
{
  g_ptr_array_add (run->inputs, g_build_filename (rank->folder->path, MS_SIDECAR_NAME, NULL));
  ms_run_adopt (run, rank->run, rank->folder->place);
}

static gboolean
load_captures (MsRun *run, MsRanks *self, MsJob *job, GError **error)
{
  const char *odd_runtime = NULL;

  if (!load_all_captures (self, job, error))
    return FALSE;
  for (const MsRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    {
      const MsCapture *capture = ms_simpler_get (rank->run)->capture;

      adopt_capture (run, rank);
      self->clock_domain = self->clock_domain != NULL ? self->clock_domain : capture->clock_domain;
      self->runtime = self->runtime != MS_RUNTIME_UNSTATED ? self->runtime : capture->runtime;
      if (capture->runtime != MS_RUNTIME_UNSTATED && capture->runtime != self->runtime)
        odd_runtime = rank->run->path;
      if (capture->clock_domain == NULL)
        ms_warn (run->notices,
                 _ ("%s: it does not name its host clock, and is taken to be of the same machine."),
                 rank->folder->place);
      else if (!g_str_equal (capture->clock_domain, self->clock_domain))
        return ms_fail (error, MS_ERROR_UNSUITABLE,
                        _ ("%s: it is on another host clock than the ranks before it"), rank->run->path);
    }
  return odd_runtime == NULL
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: the ranks were recorded by different runtimes"),
                     odd_runtime);
}

/* Fails with MS_ERROR_UNRECOGNISED if another log is needed. */
static gboolean
load_log (MsRun *run, MsRanks *self, char **given, MsJob *job, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (; *given != NULL; given++)
    {
      if (!g_file_test (*given, G_FILE_TEST_EXISTS))
        return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: the file given with --host-log does not exist"),
                        *given);
      g_ptr_array_add (paths, g_strdup (*given));
    }
  if (paths->len == 0)
    ms_rank_tree_list_logs (self->tree, self->unit, paths);
  if (paths->len == 0)
    return ms_fail (error, MS_ERROR_UNRECOGNISED,
                    _ ("%s: it has no host.*.log to place the ranks by; name a log with --host-log"),
                    run->path);
  for (guint i = 0; i < paths->len; i++)
    g_ptr_array_add (run->inputs, g_strdup (paths->pdata[i]));
  g_ptr_array_add (paths, NULL);
  self->log =
      ms_host_log_read ((const char *const *) paths->pdata, NULL, run->names, run->notices, job, error);
  if (self->log == NULL)
    return FALSE;
  self->windows = ms_host_list_windows (self->log);
  return self->windows->len >= self->n_ranks
         || ms_fail (error, MS_ERROR_UNRECOGNISED,
                     _ ("%s: the logs have fewer runner_run spans with a device_wall than there are ranks"),
                     run->path);
}

static gboolean
blame (const MsRank *rank, GError **error)
{
  g_prefix_error (error, "%s: ", rank->run->path);
  return FALSE;
}

static gboolean
place_ranks (MsRanks *self, const GArray *pins, gboolean *is_in_doubt, GError **error)
{
  for (MsRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    if (!ms_capture_extent_measure (&rank->extent, ms_simpler_get (rank->run)->capture, error))
      return blame (rank, error);
  if (!ms_ranks_pair (self, pins, is_in_doubt, error))
    return FALSE;
  for (MsRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    if (!ms_placement_compute (&rank->placement, &rank->extent, self->log, rank->window, error))
      return blame (rank, error);
  self->is_placed = TRUE;
  return TRUE;
}

/* Gives the ranks' names and items their numbers in the merged run. */
static void
number_ranks (MsRun *run, MsRanks *self)
{
  guint32 item = self->log->n_spans;

  self->window_name = ms_string_pool_intern (run->names, "runner_run window", -1);
  self->slack_name = ms_string_pool_intern (run->names, "slack", -1);
  for (MsRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    {
      const MsSimpler *simpler = ms_simpler_get (rank->run);
      guint32 n_names = ms_string_pool_get_count (rank->run->names);

      rank->names = g_new (guint32, n_names + 1);
      for (guint32 i = 0; i < n_names; i++)
        rank->names[i] = ms_string_pool_intern (run->names, ms_string_pool_get (rank->run->names, i), -1);
      rank->first_item = item;
      item += MS_RANK_OWN_ITEMS + ms_simpler_get_item (simpler, MS_BAR_EXPANSION, simpler->n_expansions);
    }
}

/* Says what the window shows. @failure is NULL if the ranks are placed. */
static void
explain (MsRun *run, const GError *failure, gboolean is_in_doubt)
{
  if (is_in_doubt)
    ms_warn (run->notices, _ ("The ranks are not placed, as several runs in the log fit them. Choose each "
                              "rank’s run in the bar above."));
  else if (failure != NULL)
    ms_warn (run->notices, _ ("The ranks are not placed. %s"), failure->message);
  else
    ms_note (run->notices, _ ("Each device is drawn at its earliest, and may have run later by its slack. "
                              "Drag between two ranks to see whether their order is decided."));

  /* The window shows only the first of its gravest notices until they are expanded. */
  g_ptr_array_insert (run->notices, 0, g_ptr_array_steal_index (run->notices, run->notices->len - 1));
}

static gboolean
load_merge (MsRun *run,
            MsSelector selector,
            const GArray *pins,
            char **logs,
            gboolean offers_choices,
            MsJob *job,
            GError **error)
{
  MsRanks *self = run->records;
  g_autoptr (GError) failure = NULL;
  gboolean is_in_doubt = FALSE;

  self->unit = ms_rank_tree_select (self->tree, selector, error);
  if (self->unit == NULL || !load_captures (run, self, job, error) || !load_log (run, self, logs, job, error))
    return FALSE;
  g_assert (self->log != NULL);
  if (place_ranks (self, pins, &is_in_doubt, offers_choices ? &failure : error))
    {
      ms_ranks_choose_spans (self, run->notices);
      number_ranks (run, self);
    }
  else if (offers_choices)
    {
      self->lanes = ms_host_lanes_new (self->log, NULL);
      self->origin = self->log->origin;
    }
  else
    return FALSE;
  if (offers_choices)
    {
      ms_ranks_offer_choices (run, is_in_doubt || pins->len > 0);
      explain (run, failure, is_in_doubt);
    }

  /* There is no call tree: it would count each task in two views, and the slack as work. */
  run->shapes = MS_SHAPE_TIMELINE;
  run->summary = g_strdup_printf (ngettext ("%u rank · %s", "%u ranks · %s", self->n_ranks), self->n_ranks,
                                  self->unit->selector);
  return TRUE;
}

static gboolean
load_alignment (MsRun *run, MsRanks *self, char **logs, MsJob *job, GError **error)
{
  g_autoptr (MsCapture) capture = ms_capture_read (run->path, run->notices, job, error);
  g_autofree char *directory = ms_simpler_get_companions_directory (run->path);
  g_autoptr (GError) failure = NULL;
  MsCaptureExtent extent;

  if (capture == NULL)
    return FALSE;
  ms_capture_extent_measure (&extent, capture, NULL);
  self->is_placed = extent.is_mixed
                    && ms_placement_align (&self->alignment, capture, directory, (const char *const *) logs,
                                           run->inputs, run->notices, job, &failure);
  self->status = self->is_placed ? "bounded" : extent.is_mixed ? "unavailable" : "not_applicable";
  if (failure != NULL)
    {
      self->reason = g_utf8_make_valid (failure->message, -1);
      ms_warn (run->notices, _ ("The capture’s two clocks are not aligned: %s."), self->reason);
    }
  return TRUE;
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  MsRanks *self = run->records = g_new0 (MsRanks, 1);
  g_auto (GStrv) logs = ms_options_get_all (options, &ms_option_host_log);
  g_auto (GStrv) pin_texts = ms_options_get_all (options, &ms_option_rank_pid);
  g_autoptr (GArray) pins = ms_array_new (MsPin);
  const char *choice = ms_options_get (options, &ms_option_rank_choice);
  gboolean is_selected = ms_ranks_are_selected (options);
  MsSelector selector = { 0 };

  if (!parse_pins (pin_texts, pins, error) || (is_selected && !parse_selector (options, &selector, error)))
    return FALSE;
  if (!g_file_test (paths[0], G_FILE_TEST_IS_DIR))
    return is_selected || pins->len > 0
               ? ms_fail (error, MS_ERROR_USAGE,
                          _ ("a dispatch or a pin goes with a directory of ranks, not with one capture"))
               : load_alignment (run, self, logs, job, error);
  self->tree = ms_rank_tree_scan (paths[0], error);
  if (self->tree == NULL)
    return FALSE;
  if (is_selected)
    return load_merge (run, selector, pins, logs, FALSE, job, error);
  self->units = ms_rank_tree_list_units (self->tree, run->notices, error);
  if (self->units == NULL || choice == NULL)
    return self->units != NULL;
  choice = *choice != '\0' ? choice : ((const MsRankUnit *) self->units->pdata[0])->selector;
  ms_selector_parse (&selector, choice);
  ms_ranks_add_picks (options, choice, pins);
  return load_merge (run, selector, pins, logs, TRUE, job, error);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsRanks *self = run->records;

  ms_report_add_count (report, "rank_count", _ ("Ranks"), self->n_ranks);
  ms_report_add_count (report, "spans", _ ("Spans"), self->log != NULL ? self->log->n_spans : 0);
  return TRUE;
}

const MsFormat ms_format_simpler_ranks = {
  .id = "simpler-ranks",
  .load = load,
  .free_records = free_ranks,
  .add_info = add_info,
  .build_timeline = ms_ranks_build_timeline,
  .append_label = ms_ranks_append_label,
  .describe = ms_ranks_describe,
  .list_arrows = ms_ranks_list_arrows,
};
