/* From a path to what a tab shows. The window knows no format, and asks here. */

#pragma once

#include "app/commands/ms-comparing.h"
#include "app/commands/ms-document.h"

/* It owns its members, so that another thread can work on it. */
typedef struct
{
  char *path;
  MsOptions *options;
  GPtrArray *sources; /* newest first; NULL until they are known */
  MsRunPair compared;
  MsDocument *document; /* stays NULL if there are several sources to choose from */
  GError *why_unmerged; /* of a rank tree whose captures are offered singly */
} MsOpening;

/* To open @source, or if that is NULL, whatever @path opens as. @compared is what is already loaded of a
 * comparison. */
MsOpening *ms_opening_new (const MsSource *source,
                           const char *path,
                           const MsOptions *options,
                           const MsRunPair *compared);
void ms_opening_free (MsOpening *self);

gboolean ms_opening_load (MsOpening *self, MsJob *job, GError **error);

/* If a merge failed with @error for want of a host log, returns the option that names one; else NULL. */
const MsOption *ms_opening_find_remedy (const GError *error);

/* How to look for a run: as @usual, unless the readers' @options are of one family. */
MsSearch ms_opening_get_search (const MsOptions *options, MsSearch usual);

/* Names the blob for want of which a load failed with MS_ERROR_INCOMPLETE. */
void ms_opening_complete (MsOptions *options, const char *blob);

/* If two paths are of one run, returns the one to open; else NULL. Of counters and a blob, in either order,
 * the blob goes into @options. */
const char *ms_opening_pair (const char *first, const char *second, MsOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsOpening, ms_opening_free)
