/* Several devices' captures and the host's log as one run, on the host's clock. */

#pragma once

#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-placement.h"
#include "model/formats/simpler-ranks/ms-rank-tree.h"
#include "model/formats/simpler/ms-simpler.h"

/* No file claims it: it is asked for. */
extern const MsFormat ms_format_simpler_ranks;

extern const MsOption ms_option_dispatch, ms_option_dispatch_id, ms_option_host_log, ms_option_rank_pid;

/* The window's selector; empty for the first unit. With it, the run offers choices, and ranks that cannot be
 * placed are no error. */
extern const MsOption ms_option_rank_choice;

typedef struct
{
  const MsRankFolder *folder;
  char *file; /* relative to the root */
  MsRun *run; /* its capture, with its own graph and names */
  MsCaptureExtent extent;
  const MsHostWindow *window;
  const char *pairing; /* the rule that chose the window */
  gboolean is_named;   /* its own records say which window it is */
  MsPlacement placement;
  guint32 *names;     /* the merged run's, by its own */
  guint32 first_item; /* in the merged timeline: its window, its slack, then its own items */
} MsRank;

#define MS_RANK_OWN_ITEMS 2

typedef struct
{
  /* Of a rank tree. */
  MsRankTree *tree;
  GPtrArray *units; /* MsRankUnit; NULL if one was selected */

  /* Of a merge. */
  MsRankUnit *unit;
  MsHostLog *log; /* its spans are the first items of the timeline */
  GArray *windows;
  MsRank *ranks;
  guint n_ranks;
  gboolean is_placed;
  MsRuntime runtime;
  const char *clock_domain, *parent_status;
  MsHostLanes *lanes;
  gint64 origin; /* the timeline's zero */
  guint32 window_name, slack_name;

  /* Of one capture. */
  const char *status;
  char *reason;
  MsPlacement alignment;
} MsRanks;

/* Returns NULL if @run is of another format. */
const MsRanks *ms_ranks_get (const MsRun *run);

/* Whether @options name a dispatch to merge. */
gboolean ms_ranks_are_selected (const MsOptions *options);

typedef struct
{
  gint64 rank, pid;
  gboolean has_inv;
  guint64 inv;
} MsPin;

/* Reads RANK=PID or RANK=PID:INV. */
gboolean ms_pin_parse (MsPin *self, const char *text);

/* Gives each rank its window, or fails: it never guesses. @is_in_doubt is set if pins would settle it. */
gboolean ms_ranks_pair (MsRanks *self, const GArray *pins, gboolean *is_in_doubt, GError **error);

/* Returns the windows, as guint32, that @rank could be pinned to. */
GArray *ms_ranks_list_fitting (const MsRanks *self, const MsRank *rank);

/* Appends the pins that were chosen in the window for the unit with @selector. Of two that clash, the later
 * stands. */
void ms_ranks_add_picks (const MsOptions *options, const char *selector, GArray *pins);

/* Adds the choices of a merge. With @is_in_doubt they include the window of each rank. */
void ms_ranks_offer_choices (MsRun *run, gboolean is_in_doubt);

/* Chooses the host spans to draw, and sets the lanes, the origin and the parent's status. */
void ms_ranks_choose_spans (MsRanks *self, GPtrArray *notices);

/* Returns the first placed rank that @pid ran; NULL for another process, such as a scheduler. */
const MsRank *ms_ranks_find_pid (const MsRanks *self, guint32 pid);

/* Returns the rank whose placement an item of the timeline depends on; NULL for a host span. */
const MsRank *ms_ranks_find_rank (const MsRanks *self, guint32 item);

/* The views' side of the format. */
MsTimeline *ms_ranks_build_timeline (MsRun *run, MsJob *job, GError **error);
void ms_ranks_append_label (MsRun *run, MsRef ref, GString *out);
MsReport *ms_ranks_describe (MsRun *run, MsRef ref);
void ms_ranks_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows);
