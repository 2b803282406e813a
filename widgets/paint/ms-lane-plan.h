/* Which of a timeline's lanes are shown, where, and how tall. */

#pragma once

#include "model/core/ms-timeline.h"

typedef enum
{
  MS_FOLD_AUTOMATIC, /* open, and compact if that lets every lane fit */
  MS_FOLD_OPEN,
  MS_FOLD_COMPACT,
  MS_FOLD_COLLAPSED,
} MsFold;

/* A group's heading, or a lane. */
typedef struct
{
  double y, height; /* from the top of the pinned lanes, or of those that scroll */
  double row_height;
  guint32 group;
  guint32 lane; /* MS_NONE for a heading */
  MsFold fold;  /* as decided: never automatic */
  gboolean pinned;
} MsBand;

typedef struct
{
  const MsTimeline *timeline;

  /* The user's choices. Call ms_lane_plan_update() after changing any. */
  guint8 *folds;      /* MsFold, by group */
  guint8 *pinned;     /* by lane */
  char *filter;       /* of lanes' and groups' names; may be NULL */
  GHashTable *groups; /* the ids of those that are shown, referenced; NULL for all */

  GArray *bands; /* MsBand: the pinned ones, and then the rest */
  guint n_pinned;
  double pinned_height, height;
  guint32 *band_of_lane; /* its own or, if collapsed, its group's; MS_NONE if it is filtered out */
} MsLanePlan;

MsLanePlan *ms_lane_plan_new (const MsTimeline *timeline);
void ms_lane_plan_free (MsLanePlan *self);

/* Takes over the folds, pins and filter of a plan for a similar timeline, and replaces each of @lanes, which
 * are that timeline's, with its like in this one or MS_NONE. */
void ms_lane_plan_inherit (MsLanePlan *self, const MsLanePlan *old, guint32 *lanes, guint n_lanes);

/* Lays the lanes out for @room pixels of height and text @em pixels high. */
void ms_lane_plan_update (MsLanePlan *self, double room, double em);

static inline const MsBand *
ms_lane_plan_get_band (const MsLanePlan *self, guint index)
{
  return &g_array_index (self->bands, MsBand, index);
}

/* Returns the first band that scrolls and ends below @y, or the number of bands. */
guint ms_lane_plan_seek (const MsLanePlan *self, double y);

/* Returns a flag for each lane: whether it has a band of its own. */
guint8 *ms_lane_plan_flag_open (const MsLanePlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsLanePlan, ms_lane_plan_free)
