/* How many lanes are busy: the overview strip, and what a collapsed group shows. */

#include "model/core/ms-timeline-private.h"

#include <math.h>

/* Bins serve until a pixel is finer than they are. By then so little is in view that the rows themselves are
 * quick. */
#define MAX_BINS (1u << 17)
#define SLICES_PER_BIN 8

/* Adds to each of @count bins, @step ticks wide from @from, the share of it that the top rows of @group
 * cover.
 * @whole collects the bins that a slice covers entirely, as differences, and has one entry more. */
static void
accumulate (const MsTimeline *self,
            const MsGroup *group,
            double from,
            double step,
            double *partial,
            gint32 *whole,
            guint count)
{
  double per_tick = 1 / step, until = from + step * count;

  for (guint32 i = 0; i < group->n_lanes; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (self, group->first_lane + i);
      MsRowWalk walk;
      MsSpan at;

      if (lane->n_rows == 0)
        continue;
      ms_row_walk_init (&walk, &lane->rows[0], (gint64) floor (from), (gint64) ceil (until), (gint64) step);
      while (ms_row_walk_next (&walk, &at))
        {
          double left = MAX (0, ((double) at.span.start - from) * per_tick),
                 right = MIN (count, ((double) at.span.end - from) * per_tick);

          if (right <= left)
            continue;

          guint first = (guint) left, last = MIN ((guint) right, count - 1);

          partial[first] += at.span.busy * (MIN (right, first + 1) - left);
          if (last > first)
            {
              partial[last] += at.span.busy * (right - last);
              whole[first + 1]++;
              whole[last]--;
            }
        }
    }
}

static gboolean
is_in_overview (const MsGroup *group, gboolean has_workers)
{
  return !has_workers || (group->flags & MS_GROUP_WORKERS);
}

/* Returns the groups that @group stands for. */
static GPtrArray *
list_groups (const MsTimeline *self, guint32 group)
{
  GPtrArray *groups = g_ptr_array_new ();
  gboolean has_workers = FALSE;

  if (group != MS_NONE)
    {
      g_ptr_array_add (groups, self->groups->pdata[group]);
      return groups;
    }
  for (guint32 i = 0; i < self->groups->len; i++)
    has_workers |= (ms_timeline_get_group (self, i)->flags & MS_GROUP_WORKERS) != 0;
  for (guint32 i = 0; i < self->groups->len; i++)
    if (is_in_overview (ms_timeline_get_group (self, i), has_workers))
      g_ptr_array_add (groups, self->groups->pdata[i]);
  return groups;
}

static double *
measure (const MsTimeline *self, GPtrArray *groups, double from, double step, guint count)
{
  double *levels = g_new0 (double, count + 1);
  g_autofree gint32 *whole = g_new0 (gint32, count + 1);
  gint32 running = 0;

  for (guint i = 0; i < groups->len; i++)
    accumulate (self, groups->pdata[i], from, step, levels, whole, count);
  for (guint i = 0; i < count; i++)
    {
      running += whole[i];
      levels[i] += running;
    }
  return levels;
}

static void
measure_bins (const MsTimeline *self, guint32 group, MsOccupancy *occupancy)
{
  g_autoptr (GPtrArray) groups = list_groups (self, group);
  gsize n_slices = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      const MsGroup *member = groups->pdata[i];

      for (guint32 k = 0; k < member->n_lanes; k++)
        {
          const MsLane *lane = ms_timeline_get_lane (self, member->first_lane + k);

          occupancy->n_lanes += lane->n_rows > 0;
          n_slices += lane->n_rows > 0 ? lane->rows[0].len : 0;
        }
    }
  occupancy->n_bins = (guint32) CLAMP (n_slices / SLICES_PER_BIN, 1, MAX_BINS);

  double step = ((double) self->end - (double) self->start) / occupancy->n_bins, total = 0;

  occupancy->busy_before = measure (self, groups, (double) self->start, step, occupancy->n_bins);
  for (guint32 i = 0; i <= occupancy->n_bins; i++)
    {
      double level = occupancy->busy_before[i];

      occupancy->busy_before[i] = total;
      total += level * step;
    }
}

void
ms_timeline_measure_occupancy (MsTimeline *self)
{
  for (guint32 i = 0; i < self->groups->len; i++)
    measure_bins (self, i, &((MsGroup *) self->groups->pdata[i])->occupancy);
  measure_bins (self, MS_NONE, &self->occupancy);
}

static double
busy_before (const MsOccupancy *occupancy, double bin)
{
  bin = CLAMP (bin, 0, occupancy->n_bins);

  guint32 index = MIN ((guint32) bin, occupancy->n_bins - 1);
  const double *edges = &occupancy->busy_before[index];

  return edges[0] + (edges[1] - edges[0]) * (bin - index);
}

void
ms_timeline_sample_occupancy (const MsTimeline *self,
                              guint32 group,
                              double from,
                              double step,
                              float *levels,
                              guint count)
{
  const MsOccupancy *occupancy =
      group == MS_NONE ? &self->occupancy : &ms_timeline_get_group (self, group)->occupancy;
  double bin = ((double) self->end - (double) self->start) / occupancy->n_bins;

  if (bin <= step)
    {
      double first = (from - (double) self->start) / bin;

      for (guint i = 0; i < count; i++)
        levels[i] = (float) ((busy_before (occupancy, first + (i + 1) * step / bin)
                              - busy_before (occupancy, first + i * step / bin))
                             / step);
      return;
    }

  g_autoptr (GPtrArray) groups = list_groups (self, group);
  g_autofree double *measured = measure (self, groups, from, step, count);

  for (guint i = 0; i < count; i++)
    levels[i] = (float) measured[i];
}
