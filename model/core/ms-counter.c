#include "model/core/ms-counter.h"

#include "model/core/ms-search.h"
#include "model/core/ms-sort.h"

#include <float.h>
#include <math.h>

#define FAN 8

static inline MsExtremes
widen (MsExtremes a, MsExtremes b)
{
  return (MsExtremes){ MIN (a.min, b.min), MAX (a.max, b.max) };
}

static inline MsExtremes
entry (const MsCounter *self, const MsExtremes *level, gsize index)
{
  return level != NULL
             ? level[index]
             : (MsExtremes){ ms_counter_get_value (self, index), ms_counter_get_value (self, index) };
}

static void
sort_samples (MsCounter *self)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, self->len + 1);
  g_autofree gint64 *time = g_memdup2 (self->time, self->len * sizeof *time);
  g_autofree double *value = g_memdup2 (self->value, self->len * sizeof *value);

  for (guint32 i = 0; i < self->len; i++)
    order[i] = (MsKeyed){ ms_signed_key (time[i]), i };
  ms_sort_keyed (order, self->len);
  for (guint32 i = 0; i < self->len; i++)
    {
      self->time[i] = time[order[i].index];
      self->value[i] = value[order[i].index];
    }
}

static void
narrow_columns (MsCounter *self)
{
  guint32 n_exact = 0;

  if (self->len > 0 && (guint64) self->time[self->len - 1] - (guint64) self->time[0] <= G_MAXUINT32)
    {
      self->origin = self->time[0];
      self->short_time = g_new (guint32, self->len);
      for (guint32 i = 0; i < self->len; i++)
        self->short_time[i] = (guint32) (self->time[i] - self->origin);
      g_clear_pointer (&self->time, g_free);
    }
  while (n_exact < self->len && fabs (self->value[n_exact]) <= FLT_MAX
         && (float) self->value[n_exact] == self->value[n_exact])
    n_exact++;
  if (n_exact < self->len)
    return;
  self->short_value = g_new (float, self->len);
  for (guint32 i = 0; i < self->len; i++)
    self->short_value[i] = (float) self->value[i];
  g_clear_pointer (&self->value, g_free);
}

MsCounter *
ms_counter_new (gint64 *time, double *value, guint32 len)
{
  MsCounter *self = g_new (MsCounter, 1);

  *self = (MsCounter){
    .time = time, .value = value, .len = len, .blocks = g_new (MsExtremes, len / (FAN - 1) + 1)
  };
  for (guint32 i = 1; i < len; i++)
    if (time[i] < time[i - 1])
      sort_samples (self);

  MsExtremes *below = NULL, *level = self->blocks;

  for (gsize count = len / FAN; count > 0; below = level, level += count, count /= FAN)
    for (gsize i = 0; i < count; i++)
      {
        level[i] = entry (self, below, i * FAN);
        for (gsize k = 1; k < FAN; k++)
          level[i] = widen (level[i], entry (self, below, i * FAN + k));
      }
  if (len > 0)
    self->extremes = ms_counter_get_extremes (self, 0, len);
  narrow_columns (self);
  return self;
}

void
ms_counter_free (MsCounter *self)
{
  g_free (self->time);
  g_free (self->value);
  g_free (self->short_time);
  g_free (self->short_value);
  g_free (self->blocks);
  g_free (self);
}

MS_DEFINE_GALLOP (find_later, gint64)
MS_DEFINE_GALLOP (find_later_short, guint32)

guint32
ms_counter_seek (const MsCounter *self, guint32 from, gint64 tick)
{
  if (self->short_time == NULL)
    return find_later (self->time, self->len, from, tick);
  if (tick < self->origin)
    return from;
  return find_later_short (self->short_time, self->len, from,
                           (guint32) MIN ((guint64) tick - (guint64) self->origin, G_MAXUINT32));
}

MsExtremes
ms_counter_get_extremes (const MsCounter *self, guint32 first, guint32 last)
{
  MsExtremes result = { INFINITY, -INFINITY };
  const MsExtremes *level = NULL, *above = self->blocks;

  for (guint32 count = self->len / FAN; first < last; level = above, above += count, count /= FAN)
    {
      while (first < last && first % FAN != 0)
        result = widen (result, entry (self, level, first++));
      while (first < last && last % FAN != 0)
        result = widen (result, entry (self, level, --last));
      first /= FAN;
      last /= FAN;
    }
  return result;
}
