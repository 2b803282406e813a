/* Reports on a run of the Cerebras simulator. Their tables keep the run. */

#pragma once

#include "model/formats/cerebras/ms-channels.h"

typedef struct
{
  MsRun *run;
  const MsTileView *view;
  MsTile tile;         /* for the reports on one */
  const char *pattern; /* of functions' names; NULL for all */
  const char *objdump; /* may be NULL */
  gint64 limit;        /* rows; 0 for all */
} MsTileQuery;

/* Of the whole fabric. */
MsReport *ms_tiles_report (const MsTileQuery *query);
MsReport *ms_channels_report (const MsTileQuery *query, MsJob *job, GError **error);

/* The tiles that have records. Each leads to its first slice in range. */
MsReport *ms_fabric_report (const MsTileQuery *query, MsFabricMeasure measure);

/* Of one tile. */
MsReport *ms_tile_functions_report (const MsTileQuery *query, GError **error);
MsReport *ms_tile_entries_report (const MsTileQuery *query, GError **error);
MsReport *ms_tile_stats_report (const MsTileQuery *query, gboolean with_entries);

/* Returns the dispatches, as guint32, that the report of entries lists. */
GArray *ms_tile_find_entries (const MsTileQuery *query, GError **error);

/* @colors is a set; if it is empty, all are listed. */
MsReport *ms_tile_wavelets_report (const MsTileQuery *query, const MsIdMap *colors);

typedef enum
{
  MS_LISTING_PLAIN,
  MS_LISTING_WITH_OPERANDS,
  MS_LISTING_OPERANDS, /* only instructions that have a record of them */
  MS_LISTING_VALUES,   /* only those with a value in it */
} MsListingKind;

MsReport *ms_tile_instructions_report (const MsTileQuery *query, MsListingKind kind, GError **error);

/* What those share. A name matches if it holds the pattern, or if the pattern is a glob for all of it. */
MsReport *ms_tile_query_new_report (const MsTileQuery *self);
gboolean ms_tile_query_matches (const MsTileQuery *self, guint32 name);

static inline gboolean
ms_tile_query_wants_more (const MsTileQuery *self, guint32 n_rows)
{
  return self->limit == 0 || n_rows < self->limit;
}
