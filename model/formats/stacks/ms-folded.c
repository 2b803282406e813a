/* Finds the files of folded stacks, and says what they hold. */

#include "model/formats/stacks/ms-folded-private.h"
#include "model/formats/stacks/ms-frame-kinds.h"
#include "model/io/ms-files.h"

/* A Poly/ML process keeps no more distinct stacks than this. */
#define POLYML_MAX_STACKS 8192

const MsOption ms_option_no_diff = {
  "no-diff",
  .help = N_ ("Read folded stacks as one column of weights, even if every leaf ends in a number")
};

static const char *const patterns[] = { "*.folded", "*.collapsed" };

static gboolean
has_name (const char *path)
{
  g_autofree char *plain =
      g_strndup (path, strlen (path) - (g_str_has_suffix (path, ".gz") ? strlen (".gz") : 0));

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    if (g_pattern_match_simple (patterns[i], plain))
      return TRUE;
  return FALSE;
}

gboolean
ms_folded_recognise (const char *path)
{
  if (has_name (path))
    return TRUE;

  MsFoldedSample sample = ms_folded_sample_lines (path);

  return sample.n_lines > 0 && 2 * sample.n_weighed >= sample.n_lines;
}

gboolean
ms_folded_is_certain (const char *path)
{
  if (has_name (path))
    return TRUE;

  MsFoldedSample sample = ms_folded_sample_lines (path);

  return sample.n_weighed == MS_FOLDED_SAMPLE_SIZE && 2 * sample.n_nested >= sample.n_lines;
}

static void
list_directory (const char *directory, GPtrArray *files)
{
  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    g_ptr_array_extend_and_steal (files, ms_files_match (directory, patterns[i]));
}

char *
ms_folded_find (const char *directory)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);

  list_directory (directory, files);
  return files->len > 0 ? g_strdup (directory) : NULL;
}

const char *
ms_folded_explain_empty_directory (void)
{
  return _ ("The directory is empty. If Poly/ML was to write *.folded files here: it writes nothing, and "
            "says nothing, unless the directory exists beforehand; HOL4’s bin/hol keeps the old runtime "
            "until tools/smart-configure.sml is run again; and whole stacks are recorded only on AArch64.");
}

static gboolean
ends_stack (const MsFolded *self, guint32 node)
{
  return node / 64 < self->ends_stack->len
         && (g_array_index (self->ends_stack, guint64, node / 64) >> node % 64 & 1);
}

/* Sets the weight of the stacks of each MsPolymlKind, that of MS_POLYML_OTHER being of the stacks of one
 * frame. Returns whether the profile is Poly/ML's. */
static gboolean
weigh_polyml_kinds (const MsFolded *self, double *weights)
{
  const MsCallTree *tree = self->tree;
  guint32 n_names = ms_string_pool_get_count (tree->names);
  g_autofree guint8 *kinds = g_new0 (guint8, n_names + 1);
  gboolean has_such_names = FALSE, is_polyml = FALSE;

  for (guint32 name = 0; name < n_names; name++)
    {
      kinds[name] = ms_polyml_classify (ms_string_pool_get (tree->names, name));
      has_such_names |= kinds[name] < MS_POLYML_PHASE;
    }
  for (guint32 node = 1; has_such_names && node < tree->n_nodes; node++)
    {
      MsPolymlKind kind = kinds[tree->name[node]];

      if (!ends_stack (self, node) || (kind >= MS_POLYML_PHASE && tree->depth[node] > 1))
        continue;
      weights[kind] += tree->self[node];
      is_polyml |= kind < MS_POLYML_PHASE;
    }
  return is_polyml;
}

static guint64
count_skipped (const MsFolded *self)
{
  guint64 count = 0;

  for (guint i = 0; i < self->n_files; i++)
    count += self->files[i].n_skipped;
  return count;
}

static void
add_notices (MsRun *run, const MsFolded *self)
{
  unsigned long long n_skipped = count_skipped (self);
  gboolean has_told_skipped = FALSE;

  for (guint i = 0; i < self->n_files; i++)
    {
      const MsFoldedFile *file = &self->files[i];

      if (file->n_skipped > 0 && !has_told_skipped)
        ms_warn (run->notices,
                 ngettext ("Skipped %llu line that does not end in a weight: line %llu of %s.",
                           "Skipped %llu lines that do not end in a weight. The first is line %llu of %s.",
                           n_skipped),
                 n_skipped, (unsigned long long) file->first_skipped, run->parts[i]);
      has_told_skipped |= file->n_skipped > 0;
      if (file->is_cut_off)
        ms_warn (run->notices, _ ("%s is cut off; only the stacks before the cut are counted."),
                 run->parts[i]);
      if (self->is_polyml && file->n_lines >= POLYML_MAX_STACKS)
        ms_warn (run->notices,
                 _ ("%s has reached the %d stacks that one Poly/ML process can keep, so samples of other "
                    "stacks may be missing."),
                 run->parts[i], POLYML_MAX_STACKS);
    }
  if (!self->is_polyml)
    return;
  ms_note (run->notices, _ ("Poly/ML records garbage collection and some work of its runtime as one frame. "
                            "Those stacks are complete."));
  ms_note (run->notices,
           _ ("Poly/ML charges a stack for the time taken to walk it, so deep recursion looks dearer than it "
              "is; time a run to confirm a gain. Profiling costs about 4 %% in all."));
  ms_note (run->notices, _ ("Poly/ML shows a function that calls itself directly as one frame."));
}

static char *
summarise (const MsFolded *self)
{
  GString *text = g_string_new (NULL);
  guint n_functions = ms_string_pool_get_count (self->tree->names);

  ms_weight_append (text, self->tree->total[MS_CALL_ROOT], self->tree->unit);
  g_string_append_printf (g_string_append (text, " · "),
                          ngettext ("%u function", "%u functions", n_functions), n_functions);
  if (self->n_files > 1)
    g_string_append_printf (g_string_append (text, " · "), ngettext ("%u file", "%u files", self->n_files),
                            self->n_files);
  return g_string_free (text, FALSE);
}

/* Files are known by their names, or by their paths where two names are the same. */
static GStrv
name_parts (const GPtrArray *files)
{
  g_autoptr (MsStringPool) seen = ms_string_pool_new ();
  GStrv parts = g_new0 (char *, files->len + 1);

  for (guint i = 0; i < files->len; i++)
    {
      parts[i] = ms_files_get_name (files->pdata[i]);
      ms_string_pool_intern (seen, parts[i], -1);
    }
  for (guint i = 0; ms_string_pool_get_count (seen) < files->len && i < files->len; i++)
    {
      g_free (parts[i]);
      parts[i] = g_filename_display_name (files->pdata[i]);
    }
  return parts;
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  GPtrArray *files = run->inputs;
  double weights[MS_POLYML_OTHER + 1] = { 0 };

  g_ptr_array_set_size (files, 0);
  for (const char *const *path = paths; *path != NULL; path++)
    if (g_file_test (*path, G_FILE_TEST_IS_DIR))
      list_directory (*path, files);
    else
      g_ptr_array_add (files, g_strdup (*path));

  MsFolded *self = run->records =
      ms_folded_read (run, files, ms_options_get (options, &ms_option_no_diff) == NULL,
                      files->len > 1 || ms_options_get (options, &ms_option_flame_chart) != NULL, job, error);

  if (self == NULL)
    return FALSE;
  if (self->tree->n_nodes == 1)
    return ms_fail (
        error, MS_ERROR_UNSUITABLE,
        _ ("%s: no samples: there is no line such as “main;work 42”, a stack and then its weight"),
        run->path);
  self->is_polyml = weigh_polyml_kinds (self, weights);
  self->tree->style = self->is_polyml ? &ms_frame_style_polyml : &ms_frame_style_suffixes;
  run->shapes = MS_SHAPE_CALL_TREE;
  run->parts = name_parts (files);
  run->summary = summarise (self);
  add_notices (run, self);
  return TRUE;
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  static const struct
  {
    const char *key, *title;
  } kinds[] = {
    [MS_POLYML_GC] = { "gc_samples", N_ ("In garbage collection") },
    [MS_POLYML_RTS] = { "rts_samples", N_ ("In the C runtime") },
    [MS_POLYML_UNATTRIBUTED] = { "unattributed_samples", N_ ("Unattributed") },
    [MS_POLYML_PHASE] = { "phase_samples", N_ ("In other work of the runtime") },
    [MS_POLYML_OTHER] = { "bare_leaf_samples", N_ ("Without a caller") },
  };
  const MsFolded *self = run->records;
  const MsCallTree *tree = self->tree;
  gboolean compares = tree->baseline_total != NULL;
  double weights[G_N_ELEMENTS (kinds)] = { 0 };
  gint64 n_stacks = 0;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    n_stacks += ends_stack (self, node);
  ms_report_add_count (report, "files", _ ("Files"), self->n_files);
  ms_report_add_count (report, "stacks", _ ("Stacks"), n_stacks);
  ms_report_add_count (report, "functions", _ ("Functions"), ms_string_pool_get_count (run->names));
  ms_report_add (report, "samples", _ ("Samples"), MS_UNIT_NUMBER,
                 ms_weight_to_value (tree->total[MS_CALL_ROOT]));
  ms_report_add (report, "samples_before", compares ? _ ("Samples before") : NULL, MS_UNIT_NUMBER,
                 compares ? ms_weight_to_value (tree->baseline_total[MS_CALL_ROOT]) : ms_null ());
  ms_report_add_count (report, "max_depth", _ ("Deepest stack"), tree->max_depth);
  ms_report_add_count (report, "skipped_lines", _ ("Skipped lines"), (gint64) count_skipped (self));
  weigh_polyml_kinds (self, weights);
  for (gsize kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    ms_report_add (report, kinds[kind].key, self->is_polyml ? _ (kinds[kind].title) : NULL, MS_UNIT_NUMBER,
                   ms_value_if (self->is_polyml, ms_weight_to_value (weights[kind])));
  return TRUE;
}

static MsCallTree *
build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsFolded *self = run->records;

  if (scope->parts == NULL || (self->lines == NULL && scope->parts[0]))
    return ms_call_tree_ref (self->tree);

  g_autofree double *weights = g_new0 (double, self->tree->n_nodes);
  g_autofree double *baseline =
      self->tree->baseline_self != NULL ? g_new0 (double, self->tree->n_nodes) : NULL;

  for (guint64 file = 0, first = 0; self->lines != NULL && file < self->n_files;
       first += self->files[file++].n_lines)
    for (guint64 i = 0; scope->parts[file] && i < self->files[file].n_lines; i++)
      {
        MsFoldedLine line = g_array_index (self->lines, MsFoldedLine, first + i);

        weights[line.node] += line.weight;
        if (baseline != NULL)
          baseline[line.node] += line.baseline;
      }
  return ms_call_tree_reweigh (self->tree, weights, baseline, job, error);
}

const MsFormat ms_format_folded = {
  .id = "folded",
  .load = load,
  .free_records = (GDestroyNotify) ms_folded_free,
  .add_info = add_info,
  .build_call_tree = build_call_tree,
};
