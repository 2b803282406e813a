/* From counters to tasks. Times stay doubles until a start and a duration are each truncated, which is the
 * order in which they match prof_parser's to the nanosecond. */

#include "model/core/ms-text.h"
#include "model/formats/npu/ms-npu-private.h"

#include <math.h>

#define PLL_REFERENCE_MHZ 50.0
#define FAST_TIMER_MHZ 200.0
#define LAST_37XX_STAMP ((1 << 28) - 1)

/* Each variant repeats its task's name, so the text of all tasks is held to a multiple of the input. */
#define MOST_TEXT_PER_BYTE 256

static const struct
{
  guint least, most, usual; /* PLL multipliers */
  double dpu_divider, timer_mhz;
} clocks[] = {
  [MS_NPU_37XX] = { 10, 48, 39, 1.5, 38.4 },
  [MS_NPU_40XX] = { 8, 78, 74, 2, 19.2 },
  [MS_NPU_50XX] = { 8, 78, 74, 2, 19.2 },
};

typedef enum
{
  FAULT_UNWRITTEN,
  FAULT_RESERVED,
  FAULT_WORKLOAD,
  FAULT_BACKWARDS,
  FAULT_IMPOSSIBLE,
  N_FAULTS
} Fault;

typedef struct
{
  double start, end;
  guint32 entry;
  const MsNpuRecord *record; /* NULL for a DPU task, which has its variants' */
} Span;

typedef struct
{
  MsNpuBuilder *builder;
  const MsNpuBlob *blob;
  const MsNpuCounters *counters;
  double dpu_mhz, system_mhz, timer_mhz;
  GArray *spans;
  GString *name, *args, *value;
  struct
  {
    guint count;
    guint32 first_entry;
  } faults[N_FAULTS];
} Decoder;

static guint64
get (const Decoder *self, const MsNpuRecord *record, const char *key)
{
  return ms_npu_counters_get (self->counters, record, key);
}

static double
to_ns (guint64 cycles, double mhz)
{
  return (double) cycles * 1000.0 / mhz;
}

static void
set_clocks (Decoder *self, gboolean is_fast)
{
  MsNpu *npu = self->builder->npu;
  MsNpuDevice device = self->blob->device;
  guint64 multiplier = 0;
  guint count = 0;
  gboolean is_steady = TRUE;

  for (guint i = 0; i < self->counters->records->len; i++)
    {
      const MsNpuRecord *record = &g_array_index (self->counters->records, MsNpuRecord, i);

      if (record->layout == MS_NPU_LAYOUT_WORKPOINT && count++ == 0)
        multiplier = get (self, record, "pll_multiplier");
      else if (record->layout == MS_NPU_LAYOUT_WORKPOINT)
        is_steady &= get (self, record, "pll_multiplier") == multiplier;
    }

  gboolean is_in_range = multiplier >= clocks[device].least && multiplier <= clocks[device].most;
  double pll_mhz = PLL_REFERENCE_MHZ * (double) (is_in_range ? multiplier : clocks[device].usual);

  self->dpu_mhz = pll_mhz / clocks[device].dpu_divider;
  self->system_mhz = pll_mhz / 2;
  self->timer_mhz = is_fast && device != MS_NPU_37XX ? FAST_TIMER_MHZ : clocks[device].timer_mhz;
  npu->frequency = round (self->dpu_mhz * 10) / 10;
  npu->frequency_status = count == 0 ? "UNKNOWN" : is_in_range && is_steady ? "OK" : "INVALID";
}

/* Returns @applies. */
static gboolean
note_fault (Decoder *self, Fault fault, const MsNpuRecord *record, gboolean applies)
{
  if (applies && self->faults[fault].count++ == 0)
    self->faults[fault].first_entry = record->entry;
  return applies;
}

static void
report_faults (const Decoder *self)
{
  static const char *const sentences[N_FAULTS] = {
    N_ ("Records that were never written are left out: %u, the first of “%s”."),
    N_ ("Records whose reserved bits are set may be damaged: %u, the first of “%s”."),
    N_ ("Records whose workload id is not the blob’s may be of another compilation: %u, the first of “%s”."),
    N_ ("Records that end before they start, as when a stamp wraps, have no duration: %u, the first of "
        "“%s”."),
    N_ ("Records with impossible times are left out: %u, the first of “%s”."),
  };

  for (Fault fault = 0; fault < N_FAULTS; fault++)
    if (self->faults[fault].count > 0)
      ms_warn (self->builder->run->notices, _ (sentences[fault]), self->faults[fault].count,
               ms_npu_blob_get_entry (self->blob, self->faults[fault].first_entry)->name);
}

/* Returns FALSE if the record was never written. */
static gboolean
time_variant (Decoder *self, const MsNpuRecord *record, Span *span)
{
  MsNpuDevice device = self->blob->device;
  MsNpuRange workloads = ms_npu_blob_get_entry (self->blob, record->entry)->workloads;
  double stamp_mhz = device == MS_NPU_37XX ? self->system_mhz : self->timer_mhz;

  if (get (self, record, "input_duration") == 0 && get (self, record, "output_duration") == 0)
    return FALSE;
  span->start =
      to_ns (get (self, record, "input_stamp"), stamp_mhz)
      - to_ns (get (self, record, "input_duration"), device == MS_NPU_50XX ? stamp_mhz : self->dpu_mhz);
  span->end = to_ns (get (self, record, "output_stamp"), stamp_mhz);
  if (device == MS_NPU_37XX && span->start < 0)
    span->start += to_ns (LAST_37XX_STAMP, stamp_mhz);
  if (device != MS_NPU_37XX && record->variant < workloads.count)
    {
      guint32 id = ms_npu_blob_get_id (self->blob, workloads, record->variant);

      note_fault (self, FAULT_WORKLOAD, record,
                  get (self, record, "input_workload") != id || get (self, record, "output_workload") != id);
    }
  return TRUE;
}

static gboolean
time_record (Decoder *self, const MsNpuRecord *record, Span *span)
{
  MsNpuEngine engine = ms_npu_blob_get_entry (self->blob, record->entry)->engine;

  if (engine == MS_NPU_DPU)
    return time_variant (self, record, span);
  span->start = to_ns (get (self, record, engine == MS_NPU_SHAVE ? "begin" : "start"), self->timer_mhz);
  if (engine == MS_NPU_SHAVE)
    span->end = span->start + to_ns (get (self, record, "duration"), self->timer_mhz);
  else
    span->end = to_ns (get (self, record,
                            engine == MS_NPU_M2I                  ? "finish"
                            : record->layout == MS_NPU_LAYOUT_DMA ? "written"
                                                                  : "end"),
                       self->timer_mhz);
  return record->layout == MS_NPU_LAYOUT_DMA ? get (self, record, "address") != 0
                                             : span->start > 0 || span->end > 0;
}

static void
time_records (Decoder *self)
{
  guint owner = G_MAXUINT; /* the span of the last DPU task */

  for (guint i = 0; i < self->counters->records->len; i++)
    {
      const MsNpuRecord *record = &g_array_index (self->counters->records, MsNpuRecord, i);
      Span span = { .entry = record->entry, .record = record };

      if (record->entry == MS_NONE
          || note_fault (self, FAULT_UNWRITTEN, record, !time_record (self, record, &span))
          || note_fault (self, FAULT_IMPOSSIBLE, record,
                         MAX (span.start, span.end) > (double) (MS_MAX_TICK >> 4)))
        continue;
      note_fault (self, FAULT_RESERVED, record, get (self, record, NULL) != 0);
      if (note_fault (self, FAULT_BACKWARDS, record, span.end < span.start))
        span.end = span.start;
      g_array_append_val (self->spans, span);
      if (record->variant == MS_NONE)
        continue;
      if (owner == G_MAXUINT || g_array_index (self->spans, Span, owner).entry != record->entry)
        {
          owner = self->spans->len;
          *ms_array_push (self->spans, Span) = (Span){ span.start, span.end, record->entry };
        }

      Span *task = &g_array_index (self->spans, Span, owner);

      task->start = MIN (task->start, span.start);
      task->end = MAX (task->end, span.end);
    }
}

static MsNpuEngine
get_engine (const Decoder *self, const Span *span)
{
  return ms_npu_blob_get_entry (self->blob, span->entry)->engine;
}

/* Returns INFINITY if none of @engines, a bit for each, has a task. */
static double
find_earliest (const Decoder *self, guint engines)
{
  double earliest = INFINITY;

  for (guint i = 0; i < self->spans->len; i++)
    if (engines >> get_engine (self, &g_array_index (self->spans, Span, i)) & 1)
      earliest = MIN (earliest, g_array_index (self->spans, Span, i).start);
  return earliest;
}

typedef struct
{
  double filled, used; /* when its last DMA task ends, and when its first DPU task starts */
  gboolean is_updated_by_dpu;
} Barrier;

static Barrier *
get_barrier (GArray *barriers, MsIdMap *numbers, guint32 id)
{
  guint32 number = ms_id_map_number (numbers, id);

  if (number == barriers->len)
    *ms_array_push (barriers, Barrier) = (Barrier){ -INFINITY, INFINITY };
  return &g_array_index (barriers, Barrier, number);
}

/* The least shift of the DPU's own timer that keeps each task after its data; -INFINITY if none waits for
 * any. */
static double
estimate_dpu_shift (const Decoder *self)
{
  g_autoptr (GArray) barriers = ms_array_new (Barrier);
  g_auto (MsIdMap) numbers = { 0 };
  double shift = -INFINITY;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const Span *span = &g_array_index (self->spans, Span, i);
      const MsNpuEntry *entry = ms_npu_blob_get_entry (self->blob, span->entry);

      if (entry->engine != MS_NPU_DMA && span->record != NULL)
        continue;
      for (guint32 k = 0; k < entry->updates.count; k++)
        {
          Barrier *barrier =
              get_barrier (barriers, &numbers, ms_npu_blob_get_id (self->blob, entry->updates, k));

          barrier->filled = MAX (barrier->filled, span->end);
          barrier->is_updated_by_dpu |= entry->engine == MS_NPU_DPU;
        }
      for (guint32 k = 0; k < entry->waits.count && entry->engine == MS_NPU_DPU; k++)
        {
          Barrier *barrier =
              get_barrier (barriers, &numbers, ms_npu_blob_get_id (self->blob, entry->waits, k));

          barrier->used = MIN (barrier->used, span->start);
        }
    }
  for (guint i = 0; i < barriers->len; i++)
    if (!g_array_index (barriers, Barrier, i).is_updated_by_dpu)
      shift = MAX (shift,
                   g_array_index (barriers, Barrier, i).filled - g_array_index (barriers, Barrier, i).used);
  return shift;
}

static gint64
truncate_or_zero (double ns)
{
  return isfinite (ns) ? (gint64) ns : 0;
}

/* Gives the time on each engine's timer at which the inference starts. */
static void
find_zeros (const Decoder *self, gint64 *zeros)
{
  guint own_timer = self->blob->device == MS_NPU_37XX ? 1 << MS_NPU_DPU : 0;
  double first_copy = find_earliest (self, 1 << MS_NPU_DMA);

  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    zeros[engine] = truncate_or_zero (isfinite (first_copy) ? first_copy : find_earliest (self, ~own_timer));
  if (own_timer == 0)
    return;

  double shift = estimate_dpu_shift (self);

  zeros[MS_NPU_DPU] = isfinite (shift) ? zeros[MS_NPU_DPU] - (gint64) shift
                                       : truncate_or_zero (find_earliest (self, own_timer));
}

static void
add_count (Decoder *self, const char *key, guint64 count)
{
  ms_append_uint (g_string_truncate (self->value, 0), count);
  ms_npu_append_arg (self->args, key, self->value->str);
}

static void
add_transfer_args (Decoder *self, const MsNpuRecord *record)
{
  static const char *const stamps[] = { "fetch", "ready", "start", "written", "finish" };
  static const char *const stages[] = { "Time to ready", "Time to start", "Transfer time", "Time to finish" };
  static const char *const counts[][2] = {
    { "Link agent id", "link_agent" },
    { "Channel id", "channel" },
    { "Read stall cycles", "read_stalls" },
    { "Write stall cycles", "write_stalls" },
    { "Total bytes", "bytes" },
    { "Total cycles", "cycles" },
  };

  g_string_printf (self->value, "0x%" G_GINT64_MODIFIER "x", get (self, record, "address"));
  ms_npu_append_arg (self->args, "Address", self->value->str);
  for (gsize i = 0; i < G_N_ELEMENTS (stages); i++)
    {
      double ns = to_ns (get (self, record, stamps[i + 1]) - get (self, record, stamps[i]), self->timer_mhz);

      if (ns >= (double) MS_MAX_TICK)
        continue;
      ms_npu_append_duration (g_string_truncate (self->value, 0), (gint64) ns);
      ms_npu_append_arg (self->args, stages[i], self->value->str);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    add_count (self, counts[i][0], get (self, record, counts[i][1]));
}

static void
add_shave_args (Decoder *self, const MsNpuRecord *record)
{
  guint64 clock = get (self, record, "clock"), executed = get (self, record, "executed");

  add_count (self, "Total cycles", clock);
  add_count (self, "Active cycles", executed);
  add_count (self, "Stall cycles", (guint32) (clock - executed));
  if (record->layout == MS_NPU_LAYOUT_SHAVE_SHORT)
    return;
  add_count (self, "LSU0 stalls", get (self, record, "lsu0_stalls"));
  add_count (self, "LSU1 stalls", get (self, record, "lsu1_stalls"));
  add_count (self, "Instruction stalls", get (self, record, "instruction_stalls"));
}

static void
write_args (Decoder *self, const MsNpuEntry *entry, const MsNpuRecord *record, guint32 variant)
{
  g_string_assign (self->args, "{");
  if (record != NULL && entry->engine == MS_NPU_SHAVE)
    add_shave_args (self, record);
  if (variant == MS_NONE && *entry->args != '\0')
    g_string_append (g_string_append (self->args, self->args->len > 1 ? "," : ""), entry->args);
  if (variant < entry->variants.count)
    g_string_append (self->args, self->blob->variant_args->pdata[entry->variants.first + variant]);
  if (record != NULL && record->layout == MS_NPU_LAYOUT_DMA)
    add_transfer_args (self, record);
  g_string_append_c (self->args, '}');
}

static guint32
find_track (Decoder *self, const MsNpuEntry *entry, gboolean is_variant)
{
  const char *channel =
      entry->engine == MS_NPU_DMA ? ms_npu_memory_get_name (entry->numbers[MS_NPU_CHANNEL]) : NULL;
  gboolean has_cluster = ms_npu_engine_has_clusters (entry->engine);

  g_string_assign (self->value, "DMA");
  if (channel != NULL && entry->numbers[MS_NPU_PORT] != MS_NONE)
    g_string_append_printf (self->value, " %u", entry->numbers[MS_NPU_PORT]);
  if (channel != NULL)
    g_string_append_printf (self->value, " %s", channel);
  return ms_npu_builder_find_track (self->builder, entry->engine,
                                    has_cluster ? entry->numbers[MS_NPU_CLUSTER] : MS_NONE, is_variant,
                                    self->value->str);
}

/* Returns the bytes of text that it took. */
static gsize
add_task (Decoder *self, const Span *span, gint64 zero)
{
  const MsNpuEntry *entry = ms_npu_blob_get_entry (self->blob, span->entry);
  guint32 variant = span->record != NULL ? span->record->variant : MS_NONE;

  /* A Shave record holds its duration, which a difference of doubles could round down. */
  double duration = entry->engine == MS_NPU_SHAVE
                        ? to_ns (get (self, span->record, "duration"), self->timer_mhz)
                        : span->end - span->start;

  g_string_assign (self->name, entry->name);
  if (variant != MS_NONE)
    ms_append_uint (g_string_append (self->name, "/variant_"), variant);
  write_args (self, entry, span->record, variant);
  ms_npu_builder_add (self->builder, find_track (self, entry, variant != MS_NONE),
                      (MsText){ self->name->str, self->name->len },
                      (MsText){ self->args->str, self->args->len }, MAX ((gint64) span->start - zero, 0),
                      (gint64) duration)
      ->entry = span->entry;
  return self->name->len + self->args->len;
}

gboolean
ms_npu_decode (MsNpuBuilder *builder, gboolean is_fast_clock, MsJob *job, GError **error)
{
  g_autoptr (GArray) spans = ms_array_new (Span);
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) args = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  const MsNpuBlob *blob = builder->npu->blob;
  Decoder self = { builder, blob, builder->npu->counters, .spans = spans, name, args, value };
  gint64 zeros[MS_NPU_N_ENGINES], room = (gint64) (blob->metadata_size + blob->raw_size) * MOST_TEXT_PER_BYTE;

  set_clocks (&self, is_fast_clock);
  time_records (&self);
  if (spans->len == 0 && self.faults[FAULT_UNWRITTEN].count > 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: none of its records was written. It must be saved after an inference has run"),
                    builder->run->path);
  report_faults (&self);
  find_zeros (&self, zeros);
  for (guint i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);

      if (ms_is_checkpoint (i) && !ms_job_check (job, error))
        return FALSE;
      if ((room -= (gint64) add_task (&self, span, zeros[get_engine (&self, span)])) < 0)
        return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: the names of its tasks are too long for its size"),
                        blob->path);
    }
  return TRUE;
}
