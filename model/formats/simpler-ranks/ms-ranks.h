/* Several devices' captures and the host's log as one run, on the host's clock. */

#pragma once

#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-placement.h"
#include "model/formats/simpler-ranks/ms-rank-tree.h"
#include "model/formats/simpler/ms-simpler.h"

/* No file claims it: it is asked for. */
extern const MsFormat ms_format_simpler_ranks;

extern const MsOption ms_option_dispatch, ms_option_dispatch_id, ms_option_host_log, ms_option_rank_pid;

/* The window's choice: a selector and then pins, with spaces between; empty for the first unit. With it, a
 * pairing that is in doubt is no error: no rank is placed, and the run's alternatives are the pins to choose
 * from. */
extern const MsOption ms_option_rank_choice;

typedef struct
{
  const MsRankFolder *folder;
  char *file; /* relative to the root */
  MsRun *run; /* its capture, with its own graph and names */
  MsCaptureExtent extent;
  const MsHostWindow *window;
  const char *pairing; /* the rule that chose the window */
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

/* If one of a run's alternatives is a rank by itself, returns the path of its capture; else NULL. */
char *ms_ranks_find_alone (const MsRun *run, const char *choice);

/* Whether @options name a dispatch to merge. */
gboolean ms_ranks_are_selected (const MsOptions *options);

typedef struct
{
  gint64 rank, pid;
  gboolean has_inv;
  guint64 inv;
} MsPin;

/* Gives each rank its window, or fails: it never guesses. If a pin would settle the doubt, @choices gets
 * those that the first undecided rank could have, as text. */
gboolean ms_ranks_pair (MsRanks *self, const GArray *pins, GPtrArray *choices, GError **error);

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
