/* A run together with the others of its directory. */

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

/* Returns the source of the side of @opened's directory that @like is of; @opened's own if it has no such. */
MsSource *
ms_document_find_side (const MsSource *opened, const MsRun *like, const MsOptions *options, MsJob *job);

/* If @sources, which are what @path opens as, are the captures of a rank tree, returns the source of their
 * merge; else NULL. */
MsSource *ms_document_find_merge (const char *path, const GPtrArray *sources, MsJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsDocument, ms_document_free)
