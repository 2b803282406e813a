/* Opening, as the window and the command line do it. */

#include "tests/fuzz/ms-exercise.h"

#include "app/commands/ms-comparing.h"
#include "app/commands/ms-document.h"
#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/stacks/ms-folded.h"
#include "model/io/ms-files.h"
#include "tests/fuzz/ms-bundle.h"

#define MAX_SOURCES 3
#define MAX_ENTRIES 3

/* Files of a bundle that stand for a flag. */
static const struct
{
  const char *name;
  const MsOption *option;
} flag_files[] = {
  { "before", &ms_option_baseline },
  { "run/kernel_config.py", &ms_option_kernel_config },
  { "run/host_phase_records.jsonl", &ms_option_phase_records },
};

static GRand *sampler; /* NULL to take every step */

gboolean
ms_exercise_takes (guint rarity)
{
  return sampler == NULL || g_rand_int (sampler) % rarity == 0;
}

gboolean
ms_exercise_check (gboolean succeeded, GError **error)
{
  g_assert_true (succeeded == (*error == NULL));
  g_clear_error (error);
  return succeeded;
}

static void
exercise_run (MsRun *run)
{
  ms_exercise_commands (run);
  ms_exercise_views (run);
}

static void
compare (MsRun *run, const MsSource *source, const MsOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_auto (MsRunPair) pair = {
    { ms_options_get (options, &ms_option_baseline) == NULL ? ms_run_ref (run) : NULL, ms_run_ref (run) }
  };
  g_autoptr (MsRun) comparison = ms_run_pair_compare (&pair, source, options, NULL, &error);

  if (ms_exercise_check (comparison != NULL, &error))
    exercise_run (comparison);
}

static void
reload (const MsSource *source, const MsOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsRun) run = ms_source_load (source, options, NULL, &error);

  if (ms_exercise_check (run != NULL, &error))
    {
      ms_exercise_views (run);
      ms_exercise_exports (run, options);
    }
}

static void
vary_timeline (MsRun *run, const MsOption *flag)
{
  g_autoptr (MsOptions) options = ms_options_copy (run->options);

  ms_options_set_flag (options, flag, TRUE);

  g_autoptr (MsRun) varied = ms_run_vary (run, options);

  ms_exercise_views (varied);
  ms_exercise_exports (varied, options);
}

static void
try_choices (MsRun *run, const MsSource *source, const MsOptions *options)
{
  for (guint i = 0; i < run->choices->len; i++)
    {
      const MsChoice *choice = run->choices->pdata[i];

      for (guint k = 0; choice->option != NULL && k < MIN (choice->values->len, MAX_ENTRIES); k++)
        if (k != choice->chosen && ms_exercise_takes (8))
          {
            g_autoptr (MsOptions) chosen = ms_options_copy (options);

            ms_choice_apply (choice, k, chosen);
            reload (source, chosen);
          }
    }
  for (const MsOption *const *option = run->format->timeline_options; option != NULL && *option != NULL;
       option++)
    if ((*option)->type == MS_OPTION_FLAG && ms_exercise_takes (16))
      vary_timeline (run, *option);
  if (run->format == &ms_format_folded && ms_exercise_takes (8))
    {
      g_autoptr (MsOptions) chart = ms_options_new ();

      ms_options_set_flag (chart, &ms_option_flame_chart, TRUE);
      reload (source, chart);
    }
}

static gboolean
open_source (const MsSource *source, const MsOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsDocument) document = ms_document_load (source, options, NULL, &error);

  if (!ms_exercise_check (document != NULL, &error))
    return FALSE;
  for (MsSide side = 0; side < MS_N_SIDES; side++)
    if (document->runs[side] != NULL)
      exercise_run (document->runs[side]);
  try_choices (document->runs[document->first], source, options);
  if (ms_exercise_takes (4))
    compare (document->runs[document->first], source, options);
  return TRUE;
}

static gboolean
open_path (const char *path, const MsOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) sources = ms_discover (path, (MsSearch){ 0 }, NULL, &error);
  g_autoptr (MsSource) merge = sources != NULL ? ms_document_find_merge (path, sources, NULL) : NULL;
  gboolean is_accepted = FALSE;

  if (!ms_exercise_check (sources != NULL, &error))
    return FALSE;
  if (merge != NULL)
    return open_source (merge, options);
  for (guint i = 0; i < MIN (sources->len, MAX_SOURCES); i++)
    is_accepted |= open_source (sources->pdata[i], options);
  return is_accepted;
}

gboolean
ms_exercise (MsText bundle, const char *folder, gboolean is_thorough)
{
  g_autofree char *top = ms_bundle_unpack (bundle, folder);
  g_autofree char *path = g_build_filename (folder, top, NULL);
  g_autoptr (MsOptions) options = ms_options_new ();
  gboolean is_accepted = TRUE;

  sampler = is_thorough ? NULL : g_rand_new_with_seed ((guint32) ms_hash_bytes (bundle.text, bundle.length));
  for (gsize i = 0; i < G_N_ELEMENTS (flag_files); i++)
    {
      g_autofree char *file = g_build_filename (folder, flag_files[i].name, NULL);

      if (g_file_test (file, G_FILE_TEST_EXISTS))
        ms_options_set (options, flag_files[i].option, file, NULL);
    }
  if (g_strcmp0 (top, "scanner.json") == 0)
    ms_exercise_scanner (path);
  else
    is_accepted = open_path (path, options);
  g_clear_pointer (&sampler, g_rand_free);
  ms_files_remove_tree (folder);
  return is_accepted;
}
