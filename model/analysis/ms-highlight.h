/* A set of a timeline's slices, drawn in full colour while the rest are dimmed. */

#pragma once

#include "model/core/ms-run.h"

typedef struct
{
  const MsTimeline *timeline;
  guint8 *slices; /* not 0 for a member, in the timeline's numbering */
  guint32
      *summaries; /* the name of a member that each stands for, or MS_NONE, so that none is lost zoomed out */
  guint32 count;
} MsHighlight;

/* The slices of a name or a family, or those of a task. */
MsHighlight *ms_highlight_new_for_ref (MsRun *run, const MsTimeline *timeline, MsRef ref);

/* The slices of @count tasks; of one that is given by a slice, only that. */
MsHighlight *
ms_highlight_new_for_tasks (MsRun *run, const MsTimeline *timeline, const MsRef *tasks, guint32 count);

/* The slices of the task whose label is @query; else those whose name or label matches it. */
MsHighlight *
ms_highlight_search (MsRun *run, const MsTimeline *timeline, const char *query, MsJob *job, GError **error);

void ms_highlight_free (MsHighlight *self);

/* Returns the member that follows or precedes @item by start, wrapping round; MS_NONE if there is none.
 * An @item of MS_NONE begins at an end. Only lanes flagged in @lanes count. */
guint32 ms_highlight_step (const MsHighlight *self, const guint8 *lanes, guint32 item, gboolean backwards);

/* Returns the name to draw for a step of a walk over @row, or MS_NONE if it has no member. */
static inline guint32
ms_highlight_get_name (const MsHighlight *self, const MsSliceRow *row, const MsSpan *at)
{
  if (at->level > 0)
    return self->summaries[row->first_summary + at->index];
  return self->slices[row->first_slice + at->index] ? at->span.name : MS_NONE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsHighlight, ms_highlight_free)
