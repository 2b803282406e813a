/* A run of the Cerebras simulator: the events of each tile, its program and its call stacks. */

#pragma once

#include "model/core/ms-run.h"
#include "model/formats/cerebras/ms-ctf.h"
#include "model/formats/cerebras/ms-program.h"

extern const MsFormat ms_format_cerebras;

extern const MsOption ms_option_trace_dir, ms_option_bin_root, ms_option_coroutine_stacks,
    ms_option_no_coroutine_stacks;

/* These are no flags of the user's. The first two save memory: they keep only the dispatches, or those and
 * what the chosen channels show. The third lets the reader try ./simfab_traces. */
extern const MsOption ms_option_dispatches_only, ms_option_channels_only, ms_option_command_line;

#define MS_CEREBRAS_READER_OPTIONS \
  &ms_option_trace_dir, &ms_option_bin_root, &ms_option_coroutine_stacks, &ms_option_no_coroutine_stacks

/* The record of every event begins with its cycle. */
typedef struct
{
  gint64 cycle;
  guint32 uid, encoding;
  guint32 pointer; /* in 16-bit words */
  guint16 task;
  guint16 mnemonic : 15, is_terminator : 1;
} MsDispatch;

static inline guint64
ms_dispatch_get_address (const MsDispatch *self)
{
  return 2 * (guint64) self->pointer;
}

#define MS_N_OPERANDS 4
#define MS_NO_IMMEDIATE 0xff

/* A pipe record of the stage that has values. */
typedef struct
{
  gint64 cycle;
  guint32 uid, immediate;
  guint32 values[MS_N_OPERANDS]; /* dest and src0 to src2; MS_NONE for no value */
} MsOperands;

typedef struct
{
  gint64 cycle;
  guint32 level, link;
} MsBackpressure;

typedef struct
{
  guint32 number;
  MsCounter *levels; /* of backpressure; never empty */
} MsLink;

typedef struct
{
  gint64 cycle;
  guint64 ident;
  guint32 index, data;
  guint16 color, count, event_type;
  guint8 link;          /* 0 if it is not known, and else 1 to 5: east, north, west, south or the ramp */
  guint8 has_ident : 1; /* else it has half, count and event_type */
  guint8 is_control : 1, is_half : 1;
} MsWavelet;

typedef struct
{
  gint64 cycle;
  guint16 color, input_position, input_mask, output_position, output_mask;
} MsSwitch;

typedef struct
{
  gint64 cycle;
  guint64 counts[3]; /* w, t and s */
  guint32 color;
} MsDebugCounters;

/* A task or a function on a stack. It lasts from the cycle of one dispatch to that of another. */
typedef struct
{
  guint32 opener, closer; /* dispatches */
  guint32 name, depth;
  guint32 parent; /* MS_NONE for a task */
} MsStackFrame;

typedef enum
{
  MS_RECORD_BACKPRESSURE, /* once all are read, these move to the tile's links */
  MS_RECORD_DEBUG,
  MS_RECORD_DISPATCH,
  MS_RECORD_OPERANDS,
  MS_RECORD_SWITCH,
  MS_RECORD_WAVELET,
  MS_RECORD_SLICE, /* MsStackFrame in order of opening; these are inferred */
  MS_N_RECORD_KINDS
} MsRecordKind;

typedef struct
{
  gint64 calls, returns, switches, terminations, resumes;
} MsStackCounts;

typedef struct
{
  guint32 index;                         /* y * width + x */
  const MsProgram *program;              /* may be NULL */
  GArray *records[MS_N_RECORD_KINDS];    /* in file order; NULL for none */
  guint32 first_item[MS_N_RECORD_KINDS]; /* in the timeline, of its wavelets, switches and slices */
  MsLink *links;                         /* by number */
  guint32 n_links;
  MsStackCounts counts;
} MsTile;

static inline guint32
ms_tile_count (const MsTile *self, MsRecordKind kind)
{
  return self->records[kind] != NULL ? self->records[kind]->len : 0;
}

#define ms_tile_get(tile, kind, Type, index) (&g_array_index ((tile)->records[kind], Type, (index)))

/* For any kind but slices. */
static inline gint64
ms_tile_get_cycle (const MsTile *self, MsRecordKind kind, guint32 index)
{
  GArray *records = self->records[kind];

  return *(const gint64 *) (records->data + (gsize) index * g_array_get_element_size (records));
}

static inline MsSlice
ms_tile_get_slice (const MsTile *self, guint32 index)
{
  const MsStackFrame *frame = ms_tile_get (self, MS_RECORD_SLICE, MsStackFrame, index);

  return (MsSlice){ ms_tile_get (self, MS_RECORD_DISPATCH, MsDispatch, frame->opener)->cycle,
                    ms_tile_get (self, MS_RECORD_DISPATCH, MsDispatch, frame->closer)->cycle, frame->name,
                    self->first_item[MS_RECORD_SLICE] + index, frame->depth };
}

/* Returns the first dispatch at or after @cycle, or their number. */
guint32 ms_tile_seek_dispatch (const MsTile *self, gint64 cycle);

typedef struct MsTileView MsTileView;

typedef struct
{
  char *trace_directory, *bin_root; /* the second may be NULL */
  guint32 width, height;
  GPtrArray *programs;
  MsIdMap program_of; /* by tile index */
  GPtrArray *tiles;   /* those with records, by index */
  MsStringPool *mnemonics;
  guint32 init_name, unknown_name, unmapped_name;
  guint32 *task_names, *color_names; /* by number, in the run's names */
  guint32 n_streams, n_wavelets;     /* wavelets are the timeline's first items */
  MsCtfTotals totals;
  guint64 n_events[MS_N_RECORD_KINDS]; /* kept or not; in place of slices, the events of unknown types */
  gint64 first_cycle, last_cycle;      /* the first is the greater if there are none */
} MsCerebras;

static inline const MsCerebras *
ms_cerebras_get (const MsRun *run)
{
  return run->format == &ms_format_cerebras ? run->records : NULL;
}

/* Whether @path is a directory of streams, or a file in one. */
gboolean ms_cerebras_is_trace (const char *path);

/* Returns a copy of @directory if the simulator or the compiler ran there, or NULL. */
char *ms_cerebras_find (const char *directory);

/* For an index without records, this is a tile that has none. */
MsTile ms_cerebras_get_tile (const MsCerebras *self, guint32 index);

/* Returns "Tile 12 (P4.1)". It is not translated, since exports carry it as data. */
char *ms_cerebras_name_tile (const MsCerebras *self, guint32 index);

typedef struct
{
  guint32 name;
  gboolean is_entry;
} MsLocation;

MsLocation ms_cerebras_locate (const MsCerebras *self, const MsProgram *program, const MsDispatch *dispatch);

/* Returns the timeline item of the innermost frame that a dispatch ran in. */
guint32 ms_cerebras_find_frame (const MsCerebras *self, const MsTile *tile, guint32 dispatch);

/* Returns the tile of a timeline item, and which of its records the item is. */
const MsTile *
ms_cerebras_find_item (const MsCerebras *self, guint32 item, MsRecordKind *kind, guint32 *index);

static inline gboolean
ms_cerebras_is_marker (const MsCerebras *self, guint32 item)
{
  return item < ((const MsTile *) self->tiles->pdata[0])->first_item[MS_RECORD_SLICE];
}

/* Returns for each wavelet the item of the next one in its train, or MS_NONE. */
guint32 *ms_cerebras_link_trains (const MsCerebras *self, const MsTileView *view);

/* Returns for each wavelet the first item of its train on the timeline, or MS_NONE if it is alone. */
guint32 *ms_cerebras_name_trains (MsRun *run);

/* Appends an MsArrow for each hop of each train on the timeline. */
void ms_cerebras_list_hops (MsRun *run, GArray *arrows);

#define MS_N_WAVELET_COLUMNS 10
extern const MsColumn ms_wavelet_columns[MS_N_WAVELET_COLUMNS];
void ms_wavelet_get_cells (const MsWavelet *self, MsValue cells[MS_N_WAVELET_COLUMNS]);

#define MS_MAX_DETAILS MS_N_WAVELET_COLUMNS

typedef struct
{
  const MsColumn *column;
  MsValue value; /* text, a boolean, or a whole number from 0 */
} MsDetail;

/* Returns how many details a marker has besides its cycle. A slice has none. */
guint ms_cerebras_list_details (const MsCerebras *self, guint32 item, MsDetail details[MS_MAX_DETAILS]);
