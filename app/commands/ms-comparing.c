#include "app/commands/ms-comparing.h"

#include "model/core/ms-parallel.h"

const MsOption ms_option_baseline = { "compare", 0, MS_OPTION_FILE, "FILE",
                                      .help = N_ ("Compare this run, as BEFORE, with each PATH") };
static const MsOption option_swapped = { "swapped", 0, MS_OPTION_COUNT, "N", "0" };
static const MsOption *const epoch_options[] = { &ms_option_before_run, &ms_option_after_run };

MsRunPair
ms_run_pair_copy (const MsRunPair *self)
{
  MsRunPair copy = { { NULL } };

  for (MsWhen when = 0; when < MS_N_COMPARED; when++)
    copy.runs[when] = self->runs[when] != NULL ? ms_run_ref (self->runs[when]) : NULL;
  return copy;
}

void
ms_run_pair_clear (MsRunPair *self)
{
  for (MsWhen when = 0; when < MS_N_COMPARED; when++)
    g_clear_pointer (&self->runs[when], ms_run_unref);
}

typedef struct
{
  MsRun **runs;
  const MsSource *const *sources;
  const MsOptions *options;
  MsJob *job;
  GError *errors[MS_N_COMPARED];
} Loading;

static void
load_one (guint when, gpointer data)
{
  Loading *loading = data;

  if (loading->runs[when] == NULL)
    loading->runs[when] =
        ms_source_load (loading->sources[when], loading->options, loading->job, &loading->errors[when]);
}

gboolean
ms_run_pair_load (MsRunPair *self,
                  const MsSource *const sources[MS_N_COMPARED],
                  const MsOptions *options,
                  MsJob *job,
                  GError **error)
{
  Loading loading = { self->runs, sources, options, job };

  if (self->runs[MS_BEFORE] != NULL)
    load_one (MS_AFTER, &loading);
  else if (!g_strv_equal ((const char *const *) sources[MS_BEFORE]->paths,
                          (const char *const *) sources[MS_AFTER]->paths))
    ms_parallel_for (MS_N_COMPARED, load_one, &loading);
  else
    {
      load_one (MS_AFTER, &loading);
      self->runs[MS_BEFORE] = self->runs[MS_AFTER] != NULL ? ms_run_ref (self->runs[MS_AFTER]) : NULL;
    }
  return ms_take_first_error (loading.errors, MS_N_COMPARED, error);
}

static void
offer_runs (MsRun *run, MsWhen when, const MsOption *option)
{
  const MsCompared *side = &ms_comparison_get (run)->sides[when];

  if (side->survey.schedule == NULL || side->run->n_schedules < 2)
    return;

  MsChoice *choice = ms_choices_add (run->choices, ms_when_get_title (when), option);

  for (guint i = 0; i < side->run->n_schedules; i++)
    {
      g_autofree char *label = g_strdup_printf (_ ("Run %u of %u"), i + 1, side->run->n_schedules),
                      *epoch =
                          g_strdup_printf ("%" G_GINT64_FORMAT, ms_run_get_schedule (side->run, i)->epoch);

      ms_choice_add (choice, label, epoch, i == side->survey.index);
    }
}

static void
offer_directions (MsRun *run, const MsRunPair *pair, gboolean is_swapped)
{
  MsChoice *choice = ms_choices_add (run->choices, _ ("Direction"), &option_swapped);
  gboolean are_namesakes = g_str_equal (pair->runs[MS_BEFORE]->name, pair->runs[MS_AFTER]->name);

  for (int swaps = 0; swaps < 2; swaps++)
    {
      g_autofree char *label = g_strconcat (pair->runs[swaps]->name, " → ", pair->runs[!swaps]->name, NULL);

      ms_choice_add (choice,
                     !are_namesakes ? label
                     : swaps        ? _ ("Swapped")
                                    : _ ("As opened"),
                     swaps ? "1" : "0", swaps == is_swapped);
    }
}

static MsSource *
find_baseline (const MsOptions *options, MsJob *job, GError **error)
{
  const char *path = ms_options_get (options, &ms_option_baseline);
  g_autoptr (GPtrArray) sources = ms_discover (path, (MsSearch){ 0 }, job, error);

  return sources != NULL && ms_sources_check_single (sources, path, error)
             ? g_ptr_array_steal_index (sources, 0)
             : NULL;
}

MsRun *
ms_run_pair_compare (MsRunPair *self,
                     const MsSource *after,
                     const MsOptions *options,
                     MsJob *job,
                     GError **error)
{
  g_autoptr (MsSource) before = self->runs[MS_BEFORE] == NULL ? find_baseline (options, job, error) : NULL;
  g_autoptr (MsOptions) epochs = ms_options_new ();
  gboolean is_swapped = ms_options_get_count (options, &option_swapped) != 0;

  if ((before == NULL && self->runs[MS_BEFORE] == NULL)
      || !ms_run_pair_load (self, (const MsSource *[]){ before, after }, options, job, error))
    return NULL;

  /* The options stay with their files, whichever comes first. */
  for (MsWhen when = 0; when < MS_N_COMPARED; when++)
    ms_options_set (epochs, epoch_options[when], ms_options_get (options, epoch_options[when ^ is_swapped]),
                    NULL);

  /* A file against itself is its last two runs. */
  MsRun *first = self->runs[MS_BEFORE];

  g_assert (first != NULL);
  if (first == self->runs[MS_AFTER] && first->n_schedules > 1
      && ms_options_get (options, &ms_option_before_run) == NULL)
    {
      g_autofree char *epoch =
          g_strdup_printf ("%" G_GINT64_FORMAT, ms_run_get_schedule (first, first->n_schedules - 2)->epoch);

      ms_options_set (epochs, epoch_options[is_swapped], epoch, NULL);
    }

  MsRun *run = ms_comparison_new (self->runs[is_swapped], self->runs[!is_swapped], epochs, job, error);

  if (run == NULL)
    return NULL;
  if (first != self->runs[MS_AFTER])
    offer_directions (run, self, is_swapped);
  for (MsWhen when = 0; when < MS_N_COMPARED; when++)
    offer_runs (run, when, epoch_options[when ^ is_swapped]);
  return run;
}
