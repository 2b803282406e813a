/* What the window lets the user choose of a rank tree: the dispatch, and the pairing where it is in doubt. */

#include "model/core/ms-text.h"
#include "model/formats/simpler-ranks/ms-ranks.h"

/* Over all the ranks. */
#define MAX_OFFERED_WINDOWS 100000

const MsOption ms_option_rank_choice = { .name = "rank-choice", .type = MS_OPTION_TEXT };

/* Each value is a selector, a space and a pin, in the order in which they were chosen. */
static const MsOption option_picks = { .name = "rank-picks", .type = MS_OPTION_REPEATED };

void
ms_ranks_add_picks (const MsOptions *options, const char *selector, GArray *pins)
{
  g_auto (GStrv) picks = ms_options_get_all (options, &option_picks);
  g_autofree char *prefix = g_strconcat (selector, " ", NULL);

  for (guint i = g_strv_length (picks); i-- > 0;)
    {
      MsPin pin;
      gboolean stands =
          g_str_has_prefix (picks[i], prefix) && ms_pin_parse (&pin, picks[i] + strlen (prefix));

      for (guint k = 0; stands && k < pins->len; k++)
        {
          const MsPin *later = &g_array_index (pins, MsPin, k);

          stands = later->rank != pin.rank && (later->pid != pin.pid || later->inv != pin.inv);
        }
      if (stands)
        g_array_append_val (pins, pin);
    }
}

static void
offer_windows (MsRun *run, const MsRanks *self, const MsRank *rank, const char *name)
{
  g_autoptr (GArray) windows = ms_ranks_list_fitting (self, rank);
  g_autoptr (GString) label = g_string_new (NULL), at = g_string_new (NULL);
  MsChoice *choice = windows->len > 0 ? ms_choices_add (run->choices, name, &option_picks) : NULL;

  for (guint i = 0; i < MIN (windows->len, MAX_OFFERED_WINDOWS / self->n_ranks); i++)
    {
      const MsHostWindow *window =
          &g_array_index (self->windows, MsHostWindow, g_array_index (windows, guint32, i));
      const MsHostCall *call = &self->log->calls[window->call];
      g_autofree char *pick =
          g_strdup_printf ("%s %lld=%u:%llu", self->unit->selector, (long long) rank->folder->rank, call->pid,
                           (unsigned long long) call->inv);

      ms_append_duration (g_string_truncate (at, 0), (double) (window->runner->ts - self->log->origin) / 1e9);
      /* Translators: a run in a log, and the time at which it began. */
      g_string_printf (label, _ ("pid %u, inv %llu, at %s"), call->pid, (unsigned long long) call->inv,
                       at->str);
      ms_choice_add (choice, label->str, pick, window == rank->window);
    }
}

void
ms_ranks_offer_choices (MsRun *run, gboolean is_in_doubt)
{
  const MsRanks *self = run->records;
  MsChoice *dispatch = ms_choices_add (run->choices, _ ("Dispatch"), &ms_option_rank_choice);

  for (guint i = 0; i < self->units->len; i++)
    {
      const char *selector = ((const MsRankUnit *) self->units->pdata[i])->selector;

      ms_choice_add (dispatch, selector, selector, g_str_equal (selector, self->unit->selector));
    }
  for (guint i = 0; i < self->n_ranks && is_in_doubt; i++)
    if (!self->ranks[i].is_named)
      {
        g_autofree char *name = g_path_get_dirname (self->ranks[i].folder->place);

        offer_windows (run, self, &self->ranks[i], name);
      }

  MsChoice *alone = ms_choices_add (run->choices, _ ("Open One Rank"), NULL);

  for (guint i = 0; i < self->n_ranks; i++)
    {
      g_autofree char *path = g_build_filename (run->path, self->ranks[i].file, NULL);

      ms_choice_add (alone, self->ranks[i].folder->place, path, FALSE);
    }
}
