/* The processes, lanes and arrows of the host swimlane. */

#pragma once

#include "model/core/ms-timeline.h"
#include "model/formats/simpler-host/ms-host-log.h"

typedef struct
{
  guint32 pid, tid;
  gboolean is_split; /* it holds one pipeline slot of its thread */
  gint64 slot;
  char *process, *name;
} MsHostLane;

typedef struct
{
  GArray *lanes;       /* MsHostLane, by pid, tid and slot */
  MsBuckets spans;     /* by lane */
  guint32 *lane_of;    /* by span; MS_NONE for one that is not drawn */
  GArray *flows;       /* MsArrow between spans, in the log's own times */
  MsBuckets flow_ends; /* by span: twice the index of a flow, plus 1 at its target */
} MsHostLanes;

/* @chosen flags the spans to draw; NULL means all. Device spans are never drawn. */
MsHostLanes *ms_host_lanes_new (const MsHostLog *log, const guint8 *chosen);
void ms_host_lanes_free (MsHostLanes *self);

static inline const MsHostLane *
ms_host_lanes_get (const MsHostLanes *self, guint32 index)
{
  return &g_array_index (self->lanes, MsHostLane, index);
}

/* Nests @count @spans, which are in log order, by time. */
void
ms_host_fill_lane (MsLane *lane, const MsHostLog *log, const guint32 *spans, guint32 count, gint64 origin);

/* Adds lane @index to the last group of @timeline, which has the log's names. Items are spans. */
void ms_host_lanes_draw (const MsHostLanes *self,
                         const MsHostLog *log,
                         guint32 index,
                         gint64 origin,
                         MsTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsHostLanes, ms_host_lanes_free)
