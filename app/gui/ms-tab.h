/* One tab: a path while it loads, and then its run, its list of runs, or why it could not be opened.
 * It emits "changed" when its title, page or selection has, and "open" (const MsSource *) for a run of its
 * list. */

#pragma once

#include "app/gui/ms-document-view.h"

#define MS_TYPE_TAB (ms_tab_get_type ())
G_DECLARE_FINAL_TYPE (MsTab, ms_tab, MS, TAB, GtkBox)

/* These start loading. @options may be NULL. */
MsTab *ms_tab_new (GFile *file, const MsOptions *options);
MsTab *ms_tab_new_for_choice (MsTab *list, const MsSource *source);

/* Compares the run in @before, as it was loaded, with that in @after; or else with @file; or with neither,
 * with what reloading @before would give. */
MsTab *ms_tab_new_comparison (MsTab *before, MsTab *after, GFile *file);

/* Whether it could be either of those. @self may be NULL. */
gboolean ms_tab_can_compare (MsTab *self);

const char *ms_tab_get_title (MsTab *self);
const MsOptions *ms_tab_get_options (MsTab *self);

/* For when the run is next loaded. */
void ms_tab_keep_options (MsTab *self, const MsOptions *options);

/* Reads it again, or the new run that it offers in its place, and keeps the view. If that fails, the run that
 * it shows stays. */
void ms_tab_reload (MsTab *self);

/* TRUE until what it has loaded is on the screen. */
gboolean ms_tab_is_loading (MsTab *self);

/* Both are NULL unless it shows a run. The second is that of the side in view. */
MsDocumentView *ms_tab_get_document_view (MsTab *self);
MsRunView *ms_tab_get_run_view (MsTab *self);

/* If the tab shows no run yet, and its file and @file make one together, loads that and returns TRUE. */
gboolean ms_tab_take_companion (MsTab *self, GFile *file);
