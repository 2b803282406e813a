#include "widgets/paint/ms-lane-plan.h"

#include "model/core/ms-id-map.h"
#include "model/core/ms-matcher.h"
#include "model/core/ms-search.h"
#include "model/core/ms-sort.h"

#include <math.h>

/* In ems. */
#define HEADING_HEIGHT 1.36
#define LEAST_ROW 0.8
#define USUAL_ROW 1.22
#define TALLEST_ROW 1.65

/* In pixels. */
#define LEAST_COMPACT_ROW 3
#define TALLEST_COMPACT_ROW 7
#define GROUP_PADDING 2

#define COUNTER_ROWS 2

/* More rows than this are no use all at once, and scroll. */
#define MAX_FITTED_ROWS 200

MsLanePlan *
ms_lane_plan_new (const MsTimeline *timeline)
{
  MsLanePlan *self = g_new0 (MsLanePlan, 1);

  self->timeline = timeline;
  self->folds = g_new0 (guint8, timeline->groups->len + 1);
  self->pinned = g_new0 (guint8, timeline->lanes->len + 1);
  self->bands = ms_array_new (MsBand);
  self->band_of_lane = ms_indexes_new (timeline->lanes->len);
  for (guint32 i = 0; i < timeline->groups->len; i++)
    self->folds[i] = ms_timeline_get_group (timeline, i)->flags & MS_GROUP_COLLAPSED ? MS_FOLD_COLLAPSED
                                                                                     : MS_FOLD_AUTOMATIC;
  return self;
}

void
ms_lane_plan_free (MsLanePlan *self)
{
  g_free (self->folds);
  g_free (self->pinned);
  g_free (self->filter);
  g_clear_pointer (&self->groups, g_hash_table_unref);
  g_array_unref (self->bands);
  g_free (self->band_of_lane);
  g_free (self);
}

/* Neither ids nor names alone tell groups apart in every format. Those that are alike in both are numbered in
 * order. */
static guint64 *
make_keys (const MsTimeline *timeline)
{
  g_auto (MsIdMap) kinds = { 0 };
  g_autofree guint32 *counts = g_new0 (guint32, timeline->groups->len + 1);
  guint64 *keys = g_new (guint64, timeline->groups->len + 1);

  for (guint32 i = 0; i < timeline->groups->len; i++)
    {
      const MsGroup *group = ms_timeline_get_group (timeline, i);
      guint64 kind = ms_pair_key (g_str_hash (group->name) + group->flags, (guint32) group->id);

      keys[i] = kind ^ (guint64) counts[ms_id_map_number (&kinds, kind)]++ << 40;
    }
  return keys;
}

/* Returns, for each group of @old, its like in @timeline or MS_NONE. */
static guint32 *
match_groups (const MsTimeline *timeline, const MsTimeline *old)
{
  g_auto (MsIdMap) index_of = { 0 };
  g_autofree guint64 *keys = make_keys (timeline), *old_keys = make_keys (old);
  guint32 *likes = g_new (guint32, old->groups->len + 1);

  for (guint32 i = 0; i < timeline->groups->len; i++)
    ms_id_map_add (&index_of, keys[i], i);
  for (guint32 i = 0; i < old->groups->len; i++)
    likes[i] = ms_id_map_lookup (&index_of, old_keys[i]);
  return likes;
}

/* Of namesakes, the one at the same place in its group is taken. */
static guint32
match_lane (const MsTimeline *timeline, const MsTimeline *old, const guint32 *like_groups, guint32 index)
{
  const MsLane *lane = index != MS_NONE ? ms_timeline_get_lane (old, index) : NULL;

  if (lane == NULL || like_groups[lane->group] == MS_NONE)
    return MS_NONE;

  const MsGroup *group = ms_timeline_get_group (timeline, like_groups[lane->group]);
  guint32 place = index - ms_timeline_get_group (old, lane->group)->first_lane;

  for (guint32 i = 0; i < group->n_lanes; i++)
    {
      guint32 like = group->first_lane + (place + i) % group->n_lanes;

      if (g_str_equal (ms_timeline_get_lane (timeline, like)->name, lane->name))
        return like;
    }
  return MS_NONE;
}

void
ms_lane_plan_inherit (MsLanePlan *self, const MsLanePlan *old, guint32 *lanes, guint n_lanes)
{
  g_autofree guint32 *like_groups = match_groups (self->timeline, old->timeline);

  g_free (self->filter);
  self->filter = g_strdup (old->filter);
  for (guint32 i = 0; i < old->timeline->groups->len; i++)
    if (like_groups[i] != MS_NONE)
      self->folds[like_groups[i]] = old->folds[i];
  for (guint32 i = 0; i < old->timeline->lanes->len; i++)
    {
      guint32 like = old->pinned[i] ? match_lane (self->timeline, old->timeline, like_groups, i) : MS_NONE;

      if (like != MS_NONE)
        self->pinned[like] = TRUE;
    }
  for (guint i = 0; i < n_lanes; i++)
    lanes[i] = match_lane (self->timeline, old->timeline, like_groups, lanes[i]);
}

static guint32
count_rows (const MsLane *lane)
{
  return lane->counter != NULL ? COUNTER_ROWS : lane->n_rows;
}

typedef struct
{
  MsFold fold;
  gboolean shown;
  double n_rows;
} GroupPlan;

typedef struct
{
  double open, compact;
} RowHeights;

/* Marks the lanes that pass the filter with band 0, for now. */
static void
filter_lanes (MsLanePlan *self, GroupPlan *groups)
{
  g_autoptr (MsMatcher) matcher =
      self->filter != NULL && *self->filter != '\0' ? ms_matcher_new (self->filter) : NULL;

  for (guint32 i = 0; i < self->timeline->groups->len; i++)
    {
      const MsGroup *group = ms_timeline_get_group (self->timeline, i);
      gboolean whole = matcher == NULL || ms_matcher_test (matcher, group->name);
      gboolean is_chosen =
          self->groups == NULL || g_hash_table_contains (self->groups, GUINT_TO_POINTER (group->id));

      groups[i] = (GroupPlan){ .fold = self->folds[i] };
      for (guint32 index = group->first_lane; index < group->first_lane + group->n_lanes; index++)
        {
          const MsLane *lane = ms_timeline_get_lane (self->timeline, index);
          gboolean shown =
              is_chosen && !self->pinned[index] && (whole || ms_matcher_test (matcher, lane->name));

          self->band_of_lane[index] = shown ? 0 : MS_NONE;
          groups[i].shown |= shown;
          groups[i].n_rows += shown ? count_rows (lane) : 0;
        }
    }
}

/* Makes the idlest automatic groups compact, if that lets all fit while the busiest keeps its labels. */
static void
compact_idle_groups (const MsLanePlan *self,
                     GroupPlan *groups,
                     double room,
                     double least_row,
                     double *open_rows,
                     double *compact_rows)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, self->timeline->groups->len + 1);
  double moved = 0;
  guint count = 0, needed = 0;

  for (guint32 i = 0; i < self->timeline->groups->len; i++)
    {
      const MsGroup *group = ms_timeline_get_group (self->timeline, i);

      if (groups[i].fold == MS_FOLD_AUTOMATIC && groups[i].n_rows > 0 && (group->flags & MS_GROUP_WORKERS))
        order[count++] = (MsKeyed){ ms_real_key (group->occupancy.busy_before[group->occupancy.n_bins]
                                                 / MAX (group->occupancy.n_lanes, 1)),
                                    i };
    }
  ms_sort_keyed (order, count);
  while (needed < count
         && (*open_rows - moved) * least_row + (*compact_rows + moved) * LEAST_COMPACT_ROW > room)
    moved += groups[order[needed++].index].n_rows;
  if ((*open_rows - moved) * least_row + (*compact_rows + moved) * LEAST_COMPACT_ROW > room)
    return;

  *open_rows -= moved;
  *compact_rows += moved;
  while (needed > 0)
    groups[order[--needed].index].fold = MS_FOLD_COMPACT;
}

static RowHeights
choose_heights (const MsLanePlan *self, GroupPlan *groups, double room, double em)
{
  double open_rows = 0, compact_rows = 0, least_row = round (LEAST_ROW * em);

  for (guint32 i = 0; i < self->timeline->groups->len; i++)
    {
      room -= groups[i].shown ? round (HEADING_HEIGHT * em)
                                    + (groups[i].fold == MS_FOLD_COLLAPSED ? 0 : 2 * GROUP_PADDING)
                              : 0;
      open_rows += groups[i].fold <= MS_FOLD_OPEN ? groups[i].n_rows : 0;
      compact_rows += groups[i].fold == MS_FOLD_COMPACT ? groups[i].n_rows : 0;
    }
  if (open_rows + compact_rows <= MAX_FITTED_ROWS)
    compact_idle_groups (self, groups, room, least_row, &open_rows, &compact_rows);
  if (open_rows * least_row + compact_rows * LEAST_COMPACT_ROW > room)
    return (RowHeights){ round (USUAL_ROW * em), LEAST_COMPACT_ROW + 1 };

  double tallest_compact = open_rows > 0 ? TALLEST_COMPACT_ROW : least_row - 1;
  double compact = CLAMP (floor ((room - open_rows * least_row) / MAX (compact_rows, 1)), LEAST_COMPACT_ROW,
                          tallest_compact);

  return (RowHeights){ CLAMP (floor ((room - compact_rows * compact) / MAX (open_rows, 1)), least_row,
                              round (TALLEST_ROW * em)),
                       compact };
}

static void
add_lane (MsLanePlan *self, guint32 index, MsFold fold, double row_height, double *y)
{
  const MsLane *lane = ms_timeline_get_lane (self->timeline, index);
  double height = row_height * count_rows (lane);

  self->band_of_lane[index] = self->bands->len;
  *ms_array_push (self->bands, MsBand) =
      (MsBand){ *y, height, row_height, lane->group, index, fold, self->pinned[index] };
  *y += height + (lane->n_rows > 1 && fold == MS_FOLD_OPEN ? GROUP_PADDING : 0);
}

static void
add_group (MsLanePlan *self, guint32 index, MsFold fold, RowHeights heights, double em)
{
  const MsGroup *group = ms_timeline_get_group (self->timeline, index);
  double padding = fold == MS_FOLD_COLLAPSED ? 0 : GROUP_PADDING, height = round (HEADING_HEIGHT * em);
  guint32 heading = self->bands->len;

  *ms_array_push (self->bands, MsBand) =
      (MsBand){ self->height, height, height, index, MS_NONE, fold, FALSE };
  self->height += height + padding;
  for (guint32 lane = group->first_lane; lane < group->first_lane + group->n_lanes; lane++)
    {
      if (self->band_of_lane[lane] == MS_NONE || self->pinned[lane])
        continue;
      if (fold == MS_FOLD_COLLAPSED)
        self->band_of_lane[lane] = heading;
      else
        add_lane (self, lane, fold, fold == MS_FOLD_COMPACT ? heights.compact : heights.open, &self->height);
    }
  self->height += padding;
}

void
ms_lane_plan_update (MsLanePlan *self, double room, double em)
{
  g_autofree GroupPlan *groups = g_new0 (GroupPlan, self->timeline->groups->len + 1);

  filter_lanes (self, groups);
  g_array_set_size (self->bands, 0);
  self->pinned_height = self->height = 0;
  for (guint32 lane = 0; lane < self->timeline->lanes->len; lane++)
    if (self->pinned[lane])
      add_lane (self, lane, MS_FOLD_OPEN, round (USUAL_ROW * em), &self->pinned_height);
  self->n_pinned = self->bands->len;
  self->pinned_height =
      MIN (self->pinned_height + (self->n_pinned > 0 ? GROUP_PADDING : 0), floor (0.6 * MAX (room, 0)));

  RowHeights heights = choose_heights (self, groups, room - self->pinned_height, em);

  for (guint32 i = 0; i < self->timeline->groups->len; i++)
    if (groups[i].shown)
      add_group (self, i, MAX (groups[i].fold, MS_FOLD_OPEN), heights, em);
}

guint
ms_lane_plan_seek (const MsLanePlan *self, double y)
{
  return MS_BISECT (at, self->n_pinned, self->bands->len,
                    ms_lane_plan_get_band (self, at)->y + ms_lane_plan_get_band (self, at)->height <= y);
}

guint8 *
ms_lane_plan_flag_open (const MsLanePlan *self)
{
  guint8 *flags = g_new0 (guint8, self->timeline->lanes->len + 1);

  for (guint i = 0; i < self->bands->len; i++)
    if (ms_lane_plan_get_band (self, i)->lane != MS_NONE)
      flags[ms_lane_plan_get_band (self, i)->lane] = 1;
  return flags;
}
