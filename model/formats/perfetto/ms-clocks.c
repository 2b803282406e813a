#include "model/formats/perfetto/ms-clocks.h"

#include "model/core/ms-search.h"

#define BOOT_CLOCK 6
#define FIRST_PRIVATE_CLOCK 64
#define LAST_PRIVATE_CLOCK 127

/* A sequence's own clock, as of its latest snapshot. */
typedef struct
{
  guint32 base; /* the clock that it is tied to; 0 for the trace's */
  guint64 base_value, first_value, running_value, ns_per_unit;
  gboolean is_incremental;
} PrivateClock;

/* The value of a shared clock in a snapshot. */
typedef struct
{
  guint32 clock, snapshot;
  gint64 value;
} Reading;

/* From a value of a shared clock on, its offset to the trace's. */
typedef struct
{
  gint64 value, offset;
} Step;

typedef struct
{
  GArray *steps; /* by value and by snapshot alike: one is dropped when a later snapshot is not after it */
  gint64 first_offset;
  gboolean varies;
  gboolean has_events;
  gint64 latest_event;
} SharedClock;

struct MsClocks
{
  guint32 trace_clock; /* 0 until one is named */
  GArray *private_clocks, *shared_clocks;
  MsIdMap private_numbers; /* by sequence and clock */
  MsIdMap shared_numbers;
  GArray *readings;
  guint32 n_snapshots;
  gboolean is_stale; /* a snapshot has come that bears on events before it */
  gboolean is_settled;
};

static void
clear_shared_clock (gpointer data)
{
  g_array_unref (((SharedClock *) data)->steps);
}

MsClocks *
ms_clocks_new (void)
{
  MsClocks *self = g_new0 (MsClocks, 1);

  self->private_clocks = ms_array_new (PrivateClock);
  self->shared_clocks = ms_array_new (SharedClock);
  self->readings = ms_array_new (Reading);
  g_array_set_clear_func (self->shared_clocks, clear_shared_clock);
  return self;
}

void
ms_clocks_free (MsClocks *self)
{
  g_array_unref (self->private_clocks);
  g_array_unref (self->shared_clocks);
  g_array_unref (self->readings);
  ms_id_map_clear (&self->private_numbers);
  ms_id_map_clear (&self->shared_numbers);
  g_free (self);
}

static gboolean
is_private (guint32 clock)
{
  return clock >= FIRST_PRIVATE_CLOCK && clock <= LAST_PRIVATE_CLOCK;
}

static guint32
get_trace_clock (const MsClocks *self)
{
  return self->trace_clock != 0 ? self->trace_clock : BOOT_CLOCK;
}

static guint64
get_ns_per_unit (const MsPb__Clock *clock)
{
  return clock->ns_per_unit > 0 ? clock->ns_per_unit : 1;
}

static SharedClock *
get_shared_clock (MsClocks *self, guint32 id)
{
  guint32 number = ms_id_map_number (&self->shared_numbers, id);

  if (number == self->shared_clocks->len)
    *ms_array_push (self->shared_clocks, SharedClock) =
        (SharedClock){ ms_array_new (Step), .latest_event = G_MININT64 };
  return &g_array_index (self->shared_clocks, SharedClock, number);
}

static void
add_step (MsClocks *self, SharedClock *clock, Step step)
{
  guint count = clock->steps->len;

  if (count == 0)
    {
      self->is_stale |= clock->has_events && step.offset != 0;
      clock->first_offset = step.offset;
    }
  clock->varies |= step.offset != clock->first_offset;
  self->is_stale |= clock->varies && clock->has_events && step.value <= clock->latest_event;
  while (count > 0 && g_array_index (clock->steps, Step, count - 1).value >= step.value)
    count--;
  *ms_array_push (g_array_set_size (clock->steps, count), Step) = step;
}

/* Relates the readings from @first on to the trace's clock, where their snapshots have it too. */
static void
relate_readings (MsClocks *self, guint first)
{
  const Reading *readings = (const Reading *) self->readings->data;

  for (guint end = first; first < self->readings->len; first = end)
    {
      const Reading *reference = NULL;

      for (; end < self->readings->len && readings[end].snapshot == readings[first].snapshot; end++)
        if (readings[end].clock == get_trace_clock (self))
          reference = &readings[end];
      for (guint i = first; i < end && reference != NULL; i++)
        if (readings[i].clock != reference->clock)
          add_step (self, get_shared_clock (self, readings[i].clock),
                    (Step){ readings[i].value,
                            (gint64) ((guint64) reference->value - (guint64) readings[i].value) });
    }
}

/* Until one is named, the trace's clock is taken to be the boot clock. */
static void
name_trace_clock (MsClocks *self, guint32 clock)
{
  self->trace_clock = clock;
  if (get_trace_clock (self) == BOOT_CLOCK)
    return;
  self->is_stale |= self->shared_clocks->len > 0;
  g_array_set_size (self->shared_clocks, 0);
  ms_id_map_clear (&self->shared_numbers);
  relate_readings (self, 0);
}

void
ms_clocks_add_snapshot (MsClocks *self, guint32 sequence, const MsPb__Snapshot *snapshot)
{
  const MsPb__Clock *base = NULL;
  guint n_earlier = self->readings->len;

  if (self->trace_clock == 0 && !self->is_settled)
    name_trace_clock (self, snapshot->trace_clock);
  for (gsize i = 0; i < snapshot->n_clocks; i++)
    {
      const MsPb__Clock *clock = snapshot->clocks[i];

      if (is_private (clock->id))
        continue;
      if (base == NULL || clock->id == get_trace_clock (self))
        base = clock;
      if (!self->is_settled)
        *ms_array_push (self->readings, Reading) =
            (Reading){ clock->id, self->n_snapshots, (gint64) clock->value };
    }
  self->n_snapshots++;
  relate_readings (self, n_earlier);
  for (gsize i = 0; i < snapshot->n_clocks; i++)
    {
      const MsPb__Clock *clock = snapshot->clocks[i];

      if (!is_private (clock->id))
        continue;

      guint32 number = ms_id_map_number (&self->private_numbers, ms_pair_key (sequence, clock->id));

      g_array_set_size (self->private_clocks, self->private_numbers.len);
      g_array_index (self->private_clocks, PrivateClock, number) = (PrivateClock){
        .base = base != NULL ? base->id : 0,
        .base_value = base != NULL ? base->value : clock->value * get_ns_per_unit (clock),
        .first_value = clock->value,
        .running_value = clock->value,
        .ns_per_unit = get_ns_per_unit (clock),
        .is_incremental = clock->is_incremental,
      };
    }
}

/* The offset in the last snapshot that is not after @time, or else in the first. */
static gint64
find_offset (const SharedClock *clock, gint64 time)
{
  const Step *steps = (const Step *) clock->steps->data;
  guint32 n_passed = clock->varies ? MS_BISECT (at, 0, clock->steps->len, steps[at].value <= time) : 0;

  return n_passed > 0 ? steps[n_passed - 1].offset : clock->first_offset;
}

/* Sums wrap round, as the writer's did; what comes out of range is ignored later. */
gint64
ms_clocks_read (MsClocks *self, guint32 sequence, guint32 clock, guint64 timestamp, gboolean is_event)
{
  guint32 number =
      is_private (clock) ? ms_id_map_lookup (&self->private_numbers, ms_pair_key (sequence, clock)) : MS_NONE;

  if (number != MS_NONE)
    {
      PrivateClock *own = &g_array_index (self->private_clocks, PrivateClock, number);

      if (own->is_incremental)
        timestamp = own->running_value += timestamp;
      timestamp = own->base_value + (timestamp - own->first_value) * own->ns_per_unit;
      clock = own->base;
    }
  if (!is_event || clock == 0)
    return (gint64) timestamp;

  SharedClock *shared = get_shared_clock (self, clock);

  shared->has_events = TRUE;
  shared->latest_event = MAX (shared->latest_event, (gint64) timestamp);
  return (gint64) (timestamp + (guint64) find_offset (shared, (gint64) timestamp));
}

gboolean
ms_clocks_settle (MsClocks *self)
{
  ms_id_map_clear (&self->private_numbers);
  self->is_settled = TRUE;
  return self->is_stale;
}
