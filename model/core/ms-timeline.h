/* Swimlanes: groups of lanes, each rows of slices or one counter, on an axis of integer ticks. */

#pragma once

#include "model/core/ms-counter.h"
#include "model/core/ms-palette.h"
#include "model/core/ms-slice-row.h"
#include "model/core/ms-slice.h"
#include "model/core/ms-string-pool.h"

/* Ticks lie within this of 0, so that no sum or difference of two overflows. */
#define MS_MAX_TICK (G_GINT64_CONSTANT (1) << 62)

typedef struct
{
  double rate;      /* ticks a second; 0 if ticks are not time */
  const char *unit; /* what a tick is if it is not time, translated and static */
} MsClock;

static inline double
ms_clock_to_us (const MsClock *self, double ticks)
{
  return ticks * 1e6 / self->rate;
}

/* Appends a length of time for people to read. */
void ms_clock_append (const MsClock *self, GString *out, double ticks);

typedef struct
{
  gint64 id; /* the format's own number for it */
  char *name;
  guint32 group;
  MsSliceRow *rows;
  guint32 n_rows, n_slices;
  MsCounter *counter; /* in place of rows */
  MsColor color;      /* of the kind of engine that it is; 0 if it has none */
  const char *unit;   /* of the counter, static and for exports; may be NULL */

  const MsCounter *samples; /* borrowed: what the counter sums up in bins, for close views; may be NULL */
  gint64 bin;               /* ticks */
  gint64 overhang;     /* ticks by which the counter's last bin outlasts the run, and the axis leaves out */
  gboolean is_waiting; /* the counter measures a stall, and has the colour of one */
  gboolean has_trains; /* its instants have arrows, which are drawn whenever few are in view */

  /*< private >*/
  gpointer columns;
  MsSummary *summaries;
} MsLane;

typedef enum
{
  MS_GROUP_COLLAPSED = 1 << 0, /* at first */
  MS_GROUP_WORKERS = 1 << 1,   /* its lanes do the run's work, and make up the overview */
} MsGroupFlags;

/* The time that the top rows of some lanes are busy, in equal bins across the timeline. */
typedef struct
{
  double *busy_before; /* ticks, at each of the n_bins + 1 edges */
  guint32 n_bins;
  guint32 n_lanes; /* of slices */
} MsOccupancy;

typedef struct
{
  gint64 id;
  char *name;
  char *detail; /* shown after the name; may be NULL */
  MsGroupFlags flags;
  guint32 clock; /* 0 for the axis's own; groups of another were placed on it together */
  gint64 slack;  /* ticks by which their place is uncertain */
  guint32 first_lane, n_lanes;
  MsOccupancy occupancy;
} MsGroup;

/* A stretch of the axis with a name, such as one run of several. */
typedef struct
{
  gint64 start, end;
  char *name;
} MsPeriod;

/* Where an item is drawn. */
typedef struct
{
  guint32 lane, row, index;
} MsPlace;

/* An arrow between two slices, from and to a tick within each. */
typedef struct
{
  guint32 from, to; /* items */
  gint64 from_tick, to_tick;
  gboolean early; /* the target began before the source had ended */
} MsArrow;

typedef struct
{
  MsClock clock;
  const MsStringPool *names; /* borrowed */
  MsColor *colors;           /* by name; a builder may change them */
  GPtrArray *groups, *lanes;
  GArray *periods;   /* MsPeriod, in order */
  gboolean has_seam; /* negative ticks are another clock's, which stopped an unknown time before 0 */
  gboolean has_lane_colors;
  const char *overview_title; /* translated and static */
  guint8 *unfinished; /* by item, owned: not 0 for a slice whose end was never recorded. May be NULL */

  guint32 hatched_name; /* of slices that stand for a range of possible times; MS_NONE for none */

  /* Set by ms_timeline_finish(). */
  gint64 start, end;
  guint32 n_slices, n_summaries, n_items;
  MsOccupancy occupancy; /* of the worker groups, or of all if none is marked */

  /*< private >*/
  struct
  {
    guint32 lane, position;
  } * places;
} MsTimeline;

/* @names must be complete, and outlive the timeline. */
MsTimeline *ms_timeline_new (const MsStringPool *names, MsClock clock);
void ms_timeline_free (MsTimeline *self);

MsGroup *ms_timeline_add_group (MsTimeline *self, gint64 id, const char *name, MsGroupFlags flags);

/* Adds a lane to the last group. The names of lanes and groups go into exports, so they are not translated.
 */
MsLane *ms_timeline_add_lane (MsTimeline *self, gint64 id, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ms_timeline_add_period (MsTimeline *self, gint64 start, gint64 end, const char *name);

/* Copies @slices, which within each row must be in order and free of overlap. Lanes may be filled in
 * parallel. */
void ms_lane_set_slices (MsLane *self, const MsSlice *slices, guint32 count);

/* Drops empty lanes and groups and builds the indexes. The timeline does not change afterwards. */
void ms_timeline_finish (MsTimeline *self);

static inline const MsLane *
ms_timeline_get_lane (const MsTimeline *self, guint32 index)
{
  return self->lanes->pdata[index];
}
static inline const MsGroup *
ms_timeline_get_group (const MsTimeline *self, guint32 index)
{
  return self->groups->pdata[index];
}
static inline const MsSliceRow *
ms_timeline_get_row (const MsTimeline *self, MsPlace place)
{
  return &ms_timeline_get_lane (self, place.lane)->rows[place.row];
}

/* Returns the ticks by which a distance between two lanes is uncertain. */
gint64 ms_timeline_get_doubt (const MsTimeline *self, guint32 lane, guint32 other_lane);

/* Returns a flag for each lane: whether the id of its group is in the set @ids. */
guint8 *ms_timeline_flag_groups (const MsTimeline *self, GHashTable *ids);

/* Returns FALSE if no slice has @item. */
gboolean ms_timeline_locate (const MsTimeline *self, guint32 item, MsPlace *place);

/* Sets each of @count @levels to the mean number of busy lanes, in steps of @step ticks from @from.
 * A @group of MS_NONE means the overview. */
void ms_timeline_sample_occupancy (const MsTimeline *self,
                                   guint32 group,
                                   double from,
                                   double step,
                                   float *levels,
                                   guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTimeline, ms_timeline_free)
