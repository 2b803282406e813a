/* What the window, which knows no format, asks of the readers as it opens a run. */

#pragma once

#include "model/formats/ms-formats.h"

typedef enum
{
  MS_SIDE_DEVICE,
  MS_SIDE_HOST,
  MS_N_SIDES
} MsSide;

/* All that a run directory holds. The host's log has a clock and names of its own, and so is a run of its
 * own.
 */
typedef struct
{
  MsRun *runs[MS_N_SIDES]; /* one may be NULL */
  MsSide first;            /* that was opened; its inputs include the other's */
} MsDocument;

/* Loads @source with what belongs with it, and has readers offer their choices. A companion that cannot be
 * read is a warning. */
MsDocument *ms_document_load (const MsSource *source, const MsOptions *options, MsJob *job, GError **error);
void ms_document_free (MsDocument *self);

/* If @sources, which are what @path opens as, are the captures of a rank tree, returns the source of their
 * merge; else NULL. */
MsSource *ms_opening_find_merge (const char *path, const GPtrArray *sources, MsJob *job);

/* If a merge failed with @error for want of a host log, returns the option that names one; else NULL. */
const MsOption *ms_opening_find_remedy (const GError *error);

/* How to look for a run, given the readers' @options. */
MsSearch ms_opening_get_search (const MsOptions *options);

/* Names the blob for want of which a load failed with MS_ERROR_INCOMPLETE. */
void ms_opening_complete (MsOptions *options, const char *blob);

/* If two paths are counters and a blob, in either order, puts the blob in @options and returns the other. */
const char *ms_opening_pair (const char *first, const char *second, MsOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsDocument, ms_document_free)
