/* What every view of one run shares: its selection, range, chosen groups and search.
 *
 * Signals: "selection-changed", "range-changed", "groups-changed", "view-changed", "search-changed", and
 * "status" (const char *) with what the page in view has to say of the search. */

#pragma once

#include "model/core/ms-run.h"

#define MS_TYPE_SESSION (ms_session_get_type ())
G_DECLARE_FINAL_TYPE (MsSession, ms_session, MS, SESSION, GObject)

MsSession *ms_session_new (MsRun *run);
MsRun *ms_session_get_run (MsSession *self);

/* Puts a variant of the run, whose timeline must have been built, in its place. Lanes are numbered anew, so a
 * range must then be set again. */
void ms_session_vary_run (MsSession *self, MsRun *variant);

MsRef ms_session_get_selection (MsSession *self);
void ms_session_select (MsSession *self, MsRef ref);

/* The label of the selected task, or else its name; empty for none. */
char *ms_session_dup_selection_label (MsSession *self);

/* Takes @lanes, a flag for each lane of the timeline. NULL clears the range. */
void ms_session_set_range (MsSession *self, guint8 *lanes, gint64 from, gint64 until);

/* Without a range, this is zeroed. */
const MsCallScope *ms_session_get_range (MsSession *self);

/* The set of the ids of the groups that are looked at, which never changes once it is set; NULL for all. It
 * always has the selection's group: a choice without it clears the selection, and a selection joins it. */
void ms_session_set_groups (MsSession *self, GHashTable *ids);
GHashTable *ms_session_get_groups (MsSession *self);

/* The ticks that the timeline has in view; zeroed until it has been shown. */
void ms_session_set_view (MsSession *self, MsCallScope view);
MsCallScope ms_session_get_view (MsSession *self);

/* Empty for none. */
const char *ms_session_get_search (MsSession *self);
void ms_session_set_search (MsSession *self, const char *query);
void ms_session_set_search_status (MsSession *self, const char *status);

/* What background work on a run needs, copied so that the session can move on. Unused members are zero. */
typedef struct
{
  MsRun *run;
  MsRef selection;
  MsCallScope range; /* without a range, its lanes are those of the chosen groups */
  char *search;
  MsOptions *options;    /* owned */
  gconstpointer subject; /* static, or the run's */
  int number;
} MsRequest;

MsRequest *ms_session_new_request (MsSession *self);
void ms_request_free (gpointer request);
