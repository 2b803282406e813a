#include "app/commands/ms-opening.h"

#include "model/formats/simpler-ranks/ms-ranks.h"

void
ms_opening_offer_alternatives (MsOptions *options)
{
  if (ms_options_get (options, &ms_option_host_view) == NULL)
    ms_options_set_choice (options, &ms_option_host_view, 0);
  if (ms_options_get (options, &ms_option_rank_choice) == NULL)
    ms_options_set (options, &ms_option_rank_choice, "", NULL);
}

GPtrArray *
ms_opening_discover_merged (const char *path, MsJob *job)
{
  return ms_discover (path, (MsSearch){ &ms_format_simpler_ranks }, job, NULL);
}

char *
ms_opening_find_part (const MsRun *run, const char *alternative)
{
  return ms_ranks_find_alone (run, alternative);
}
