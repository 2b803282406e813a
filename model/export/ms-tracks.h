/* A timeline as other viewers need it: tracks on which slices nest strictly, with times in nanoseconds from
 * 0. */

#pragma once

#include "model/formats/cerebras/ms-cerebras.h"
#include "model/io/ms-output.h"

typedef struct
{
  const MsLane *lane;
  GArray *slices; /* MsSlice in order of opening, with the depth as row; empty for a counter */
} MsExportTrack;

typedef struct
{
  MsRun *run;
  const MsTimeline *timeline;
  MsCallScope range;
  MsJob *job;
  GArray *tracks;    /* MsExportTrack, in the order of their lanes */
  guint32 *track_of; /* by item; MS_NONE for one that is out of range */
} MsTracks;

/* Takes the slices that touch the range of @scope, whole, in its lanes. Progress is counted in tracks. */
MsTracks *ms_tracks_new (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error);
void ms_tracks_free (MsTracks *self);

static inline const MsExportTrack *
ms_tracks_get (const MsTracks *self, guint index)
{
  return &g_array_index (self->tracks, MsExportTrack, index);
}

static inline gboolean
ms_range_touches (const MsCallScope *range, gint64 start, gint64 end)
{
  return !range->has_range || (end >= range->from && start <= range->until);
}

/* Ticks that are not time are taken for nanoseconds. */
static inline gint64
ms_timeline_to_ns (const MsTimeline *timeline, gint64 tick)
{
  tick -= MIN (timeline->start, 0);
  return timeline->clock.rate == 1e9 || timeline->clock.rate == 0
             ? tick
             : (gint64) MIN ((double) tick * 1e9 / timeline->clock.rate + 0.5, (double) MS_MAX_TICK);
}

/* Returns the MsArrow whose two ends are on tracks. */
GArray *ms_tracks_list_arrows (const MsTracks *self);

gboolean ms_tracks_is_instant (const MsTracks *self, guint32 item);

/* Returns how many details of a slice are typed values. Those of a trace are JSON, and are not listed. */
guint ms_tracks_list_details (const MsTracks *self, guint32 item, MsDetail details[MS_MAX_DETAILS]);

/* Appends the details of a slice, of either sort, as JSON. Returns FALSE if it has none. */
gboolean ms_tracks_append_args (const MsTracks *self, guint32 item, GString *out);

/* Returns the text on a slice, which may borrow @scratch. */
const char *ms_tracks_get_name (const MsTracks *self, const MsSlice *slice, GString *scratch);

/* Calls @visit for the beginning and the end of each slice of @track, in order, until it returns FALSE. */
typedef gboolean (*MsEdgeVisitor) (const MsSlice *slice, gboolean is_end, gpointer data);
void ms_track_walk (const MsExportTrack *track, MsEdgeVisitor visit, gpointer data);

/* Trace Event JSON with its top-level object left open. */
void ms_tracks_begin_chrome (const MsTracks *self, MsOutput *out);

/* The three formats. They stop early if @out fails. */
void ms_tracks_write_chrome (const MsTracks *self, MsOutput *out);
void ms_tracks_write_perfetto (const MsTracks *self, MsOutput *out);
void ms_tracks_write_speedscope (const MsTracks *self, MsOutput *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTracks, ms_tracks_free)
