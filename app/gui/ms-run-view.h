/* A loaded run: its pages, inspector, search and notices. It emits "changed" when the page or the selection
 * has. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_RUN_VIEW (ms_run_view_get_type ())
G_DECLARE_FINAL_TYPE (MsRunView, ms_run_view, MS, RUN_VIEW, GtkBox)

/* Builds, on the calling thread, what the first page needs. Returns FALSE on an error. */
gboolean ms_run_view_prepare (MsRun *run, MsJob *job, GError **error);

MsRunView *ms_run_view_new (MsRun *run);
MsSession *ms_run_view_get_session (MsRunView *self);

/* The one in view. */
MsPage *ms_run_view_get_page (MsRunView *self);
GtkStack *ms_run_view_get_pages (MsRunView *self);

/* Takes over the search of the view that it replaces, and what was marked on its pages. */
void ms_run_view_inherit (MsRunView *self, MsRunView *old);

/* Does nothing if the run has no page called @name. */
void ms_run_view_set_page (MsRunView *self, const char *name);

/* Selects @ref and brings it into view on the page that is shown. */
void ms_run_view_select (MsRunView *self, MsRef ref);

void ms_run_view_start_search (MsRunView *self);
void ms_run_view_set_inspector_visible (MsRunView *self, gboolean visible);

/* Gives the keyboard to the page. */
void ms_run_view_focus (MsRunView *self);
