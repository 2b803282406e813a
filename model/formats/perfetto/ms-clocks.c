#include "model/formats/perfetto/ms-clocks.h"

#include "model/core/ms-sort.h"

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
  gint64 offset;      /* to the trace's clock */
  gint64 least_value; /* among this and the later readings of its clock */
} Reading;

struct MsClocks
{
  guint32 trace_clock; /* 0 until one is named */
  GArray *private_clocks;
  MsIdMap private_numbers; /* by sequence and clock */
  GArray *readings;
  guint32 n_snapshots;
  MsIdMap used; /* numbers the shared clocks that events were on */
  guint32 last_used;
  gboolean is_settled;
  MsBuckets readings_by_use; /* once settled: those whose snapshots have the trace's clock too */
};

MsClocks *
ms_clocks_new (void)
{
  MsClocks *self = g_new0 (MsClocks, 1);

  self->private_clocks = ms_array_new (PrivateClock);
  self->readings = ms_array_new (Reading);
  return self;
}

void
ms_clocks_free (MsClocks *self)
{
  g_array_unref (self->private_clocks);
  g_array_unref (self->readings);
  ms_id_map_clear (&self->private_numbers);
  ms_id_map_clear (&self->used);
  ms_buckets_clear (&self->readings_by_use);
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

void
ms_clocks_add_snapshot (MsClocks *self, guint32 sequence, const MsPb__Snapshot *snapshot)
{
  const MsPb__Clock *base = NULL;

  if (self->trace_clock == 0 && !self->is_settled)
    self->trace_clock = snapshot->trace_clock;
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
find_offset (const MsClocks *self, guint32 clock, gint64 time)
{
  guint32 use = ms_id_map_lookup (&self->used, clock);

  if (use == MS_NONE || ms_buckets_size (&self->readings_by_use, use) == 0)
    return 0;

  const guint32 *readings = ms_buckets_get (&self->readings_by_use, use);
  guint32 low = 0, high = ms_buckets_size (&self->readings_by_use, use) - 1;

  while (low < high)
    {
      guint32 middle = high - (high - low) / 2;

      if (g_array_index (self->readings, Reading, readings[middle]).least_value <= time)
        low = middle;
      else
        high = middle - 1;
    }
  return g_array_index (self->readings, Reading, readings[low]).offset;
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
  if (is_event && clock != 0 && self->is_settled)
    timestamp += (guint64) find_offset (self, clock, (gint64) timestamp);
  else if (is_event && clock != 0 && clock != self->last_used)
    ms_id_map_number (&self->used, self->last_used = clock);
  return (gint64) timestamp;
}

gboolean
ms_clocks_settle (MsClocks *self)
{
  Reading *readings = (Reading *) self->readings->data;
  guint32 count = self->readings->len, trace_clock = get_trace_clock (self);
  g_autofree guint32 *references =
      ms_indexes_new (self->n_snapshots); /* each snapshot's reading of the trace's clock */
  g_autofree guint32 *uses = ms_indexes_new (count);
  g_autofree gint64 *least = g_new (gint64, (gsize) self->used.len + 1);
  gboolean converts = FALSE;

  for (guint32 i = 0; i < count; i++)
    if (readings[i].clock == trace_clock)
      references[readings[i].snapshot] = i;
  for (guint32 use = 0; use < self->used.len; use++)
    least[use] = G_MAXINT64;
  for (guint32 i = count; i-- > 0;)
    {
      guint32 reference = references[readings[i].snapshot];

      if (reference == MS_NONE || readings[i].clock == trace_clock
          || (uses[i] = ms_id_map_lookup (&self->used, readings[i].clock)) == MS_NONE)
        continue;
      readings[i].offset = (gint64) ((guint64) readings[reference].value - (guint64) readings[i].value);
      readings[i].least_value = least[uses[i]] = MIN (least[uses[i]], readings[i].value);
      converts |= readings[i].offset != 0;
    }
  ms_buckets_init (&self->readings_by_use, self->used.len, uses, sizeof *uses, count);
  ms_id_map_clear (&self->private_numbers);
  self->is_settled = TRUE;
  return converts;
}
