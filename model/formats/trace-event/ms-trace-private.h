#pragma once

#include "model/formats/trace-event/ms-trace-builder.h"
#include "model/formats/trace-event/ms-trace-format.h"

/* Prints a text as part of a title. A long name may be shared by any number of tracks, so it is cut. */
#define MS_TRACE_TITLE "%.200s"

/* An event that ends a slice. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 time;
  guint32 track, args;
  guint32 name;           /* of the slice that it prefers to close; MS_NONE for the innermost */
  guint32 n_items_before; /* its place in the file */
  guint32 item;           /* that it closed, or MS_NONE */
} MsTraceEnd;

typedef struct
{
  MsFlowPlace place;
  guint32 chain;
  MsFlowRole role;
} MsFlowPoint;

struct MsTraceBuilder
{
  MsTrace *trace;
  MsStringPool *names;
  GArray *items, *tracks, *processes, *samples, *ends, *points;
  MsStringPool *track_keys, *chain_keys;
  MsIdMap process_numbers;
  MsJson *args_scanner;
};

/* The steps of ms_trace_builder_finish(), in order. The trace has its records, and the builder its ends and
 * points. A cancelled step leaves its work undone. */
void ms_trace_pair_ends (MsTrace *self, GArray *ends, MsJob *job);
void ms_trace_nest (MsTrace *self, MsJob *job);
void ms_trace_link_flows (MsTrace *self, GArray *points, const GArray *ends, MsStringPool *names);

/* Sets the summary, the shapes and the notices. */
void ms_trace_introduce (MsRun *run);

/* Forgets @args, which must be the last that were kept. */
void ms_trace_drop_last_args (MsTrace *self, guint32 args);

/* The text of args as it was written. */
MsText ms_trace_get_args_text (const MsTrace *self, guint32 args);

/* Adds a field for each scalar in the JSON text, named by its path. */
void ms_trace_add_flattened (MsReport *report, const GString *json);

void ms_trace_append_track_name (const MsRun *run, guint32 track, GString *out);
void ms_trace_append_process_name (const MsTrace *self, guint32 process, GString *out);

static inline const char *
ms_trace_get_string (const MsTrace *self, guint32 string)
{
  return string != MS_NONE ? ms_string_pool_get (self->strings, string) : NULL;
}

/* A track's slices lie far apart among those of all tracks, so a loop over @count of them asks for a later
 * one at each @step. */
static inline void
ms_trace_prefetch (const MsTrace *self, const guint32 *slices, guint32 step, guint32 count)
{
  const MsTraceItem *later = &self->items[slices[MIN (step + 16, count - 1)]];

  __builtin_prefetch (&later->start);
  __builtin_prefetch (&later->unfinished);
}

/* The slice in its form for a lane. */
static inline MsSlice
ms_trace_get_slice (const MsTrace *self, guint32 item)
{
  return (MsSlice){ self->items[item].start, self->items[item].end, self->items[item].name, item };
}

/* Gives each root among @slices, which are sorted, the stack that it heads as its row. Returns those roots.
 */
GArray *ms_trace_pack_roots (const MsTrace *self, const MsSlice *slices, guint32 count);
