#pragma once

#include "model/formats/stacks/ms-speedscope.h"

#include <math.h>

/* From @at, the stack is @node's for @weight. Idle time is the root's. */
typedef struct
{
  double at, weight;
  guint32 node;
} MsProfileStep;

typedef struct
{
  char *name; /* NULL if it has none */
  gboolean is_evented;
  MsWeightUnit unit;
  GArray *steps; /* MsProfileStep, in order; the last is the root's */
  double total;
  double origin, ticks_per_unit; /* how its values lie on the timeline */
} MsProfile;

typedef enum
{
  MS_REPAIR_BACKWARDS, /* an event before the previous one */
  MS_REPAIR_CROSSED,   /* a frame closed before those inside it */
  MS_REPAIR_NOT_OPEN,
  MS_REPAIR_NOT_CLOSED,
  MS_N_REPAIRS
} MsRepair;

typedef struct
{
  MsCallTree *stacks; /* of all profiles, without weights */
  GArray *profiles;   /* MsProfile */
  guint active;
  guint n_frames;
  guint repairs[MS_N_REPAIRS];
} MsSpeedscope;

MsSpeedscope *ms_speedscope_read (const char *path, MsStringPool *names, MsJob *job, GError **error);
void ms_speedscope_free (MsSpeedscope *self);

static inline MsProfile *
ms_speedscope_get_profile (const MsSpeedscope *self, guint index)
{
  return &g_array_index (self->profiles, MsProfile, index);
}

/* Chooses each profile's origin and scale. Returns FALSE if they span more ticks than a timeline has. */
gboolean ms_speedscope_place_profiles (MsSpeedscope *self);

static inline gint64
ms_profile_get_tick (const MsProfile *self, double value)
{
  /* The rounding of a huge origin can be more than the whole axis. */
  return llround (CLAMP ((value - self->origin) * self->ticks_per_unit, 0, (double) MS_MAX_TICK / 2));
}

MsTimeline *ms_speedscope_build_timeline (MsRun *run, MsJob *job, GError **error);
MsReport *ms_speedscope_describe (MsRun *run, MsRef ref);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsSpeedscope, ms_speedscope_free)
