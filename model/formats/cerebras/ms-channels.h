/* A choice of tiles, cycles and channels, and the tracks that it gives each tile. */

#pragma once

#include "model/formats/cerebras/ms-cerebras.h"

/* Cycles and widths of bins are below this, so that the end of any bin is a valid tick. */
#define MS_MAX_CYCLE (MS_MAX_TICK / 2)

typedef enum
{
  MS_SHOW_CALLS,
  MS_SHOW_DISPATCH_RATE,
  MS_SHOW_WAVELET_RATE,
  MS_SHOW_BACKPRESSURE,
  MS_SHOW_WAVELETS,
  MS_SHOW_FLOW,
  MS_SHOW_ROUTER, /* from here on they are off at first */
  MS_SHOW_OPERANDS,
  MS_SHOW_DEBUG,
  MS_SHOW_RAW_BACKPRESSURE,
  MS_N_SHOWS
} MsShow;

extern const MsOption ms_option_tiles, ms_option_cycles, ms_option_bin_cycles, ms_option_all_channels;
extern const MsOption ms_options_show[MS_N_SHOWS], ms_options_hide[MS_SHOW_ROUTER];

#define MS_CHANNEL_PAIR(show) &ms_options_show[show], &ms_options_hide[show]
#define MS_VIEW_OPTIONS &ms_option_tiles, &ms_option_cycles, &ms_option_bin_cycles
#define MS_CHANNEL_FLAGS                                                                                    \
  MS_CHANNEL_PAIR (MS_SHOW_CALLS), MS_CHANNEL_PAIR (MS_SHOW_DISPATCH_RATE),                                 \
      MS_CHANNEL_PAIR (MS_SHOW_WAVELET_RATE), MS_CHANNEL_PAIR (MS_SHOW_BACKPRESSURE),                       \
      MS_CHANNEL_PAIR (MS_SHOW_WAVELETS), MS_CHANNEL_PAIR (MS_SHOW_FLOW), &ms_options_show[MS_SHOW_ROUTER], \
      &ms_options_show[MS_SHOW_OPERANDS], &ms_options_show[MS_SHOW_DEBUG],                                  \
      &ms_options_show[MS_SHOW_RAW_BACKPRESSURE], &ms_option_all_channels

struct MsTileView
{
  MsIdMap tiles;           /* a set of indexes; empty for all */
  gint64 from, until, bin; /* cycles */
  gboolean shows[MS_N_SHOWS];
};

/* These two fail with MS_ERROR_USAGE. */
MsTileView *ms_tile_view_new (const MsCerebras *run, const MsOptions *options, GError **error);
gboolean ms_cerebras_parse_tile (const MsCerebras *self, const char *text, guint32 *index, GError **error);
void ms_tile_view_free (MsTileView *self);

static inline gboolean
ms_tile_view_has_tile (const MsTileView *self, const MsTile *tile)
{
  return self->tiles.len == 0 || ms_id_map_lookup (&self->tiles, tile->index) != MS_NONE;
}

static inline gboolean
ms_tile_view_has_cycle (const MsTileView *self, gint64 cycle)
{
  return cycle >= self->from && cycle < self->until;
}

/* Cuts @slice to the range. Returns FALSE if it lies outside. */
static inline gboolean
ms_tile_view_clip (const MsTileView *self, MsSlice *slice)
{
  gboolean is_kept = slice->start < self->until && (slice->end > self->from || slice->start >= self->from);

  slice->start = MAX (slice->start, self->from);
  slice->end = MIN (slice->end, self->until);
  return is_kept && self->from < self->until;
}

typedef enum
{
  MS_CHANNEL_SLICES,
  MS_CHANNEL_INSTANTS,
  MS_CHANNEL_COUNTER,
} MsChannelKind;

typedef struct
{
  gint64 cycle;
  guint64 value;
} MsChannelSample;

typedef struct
{
  const char *name; /* not translated, since reports and exports carry it as data */
  MsChannelKind kind;
  const char *unit;         /* of a counter */
  gboolean is_rate;         /* its last sample lasts for one bin */
  gboolean is_waiting;      /* it is backpressure */
  const MsCounter *samples; /* all that its bins were made from; may be NULL */
  GArray *content;          /* MsChannelSample for a counter, else MsSlice; never empty */
} MsChannel;

/* Returns the MsChannel of @tile, in the timeline's order. */
GPtrArray *ms_cerebras_list_channels (const MsCerebras *self, const MsTile *tile, const MsTileView *view);

typedef enum
{
  MS_FABRIC_DISPATCHES,
  MS_FABRIC_WAVELETS,
  MS_FABRIC_BACKPRESSURE, /* the highest sample */
} MsFabricMeasure;

/* Over the cycles from @from up to @until. */
guint32 ms_tile_measure (const MsTile *self, MsFabricMeasure measure, gint64 from, gint64 until);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTileView, ms_tile_view_free)
