/* The instructions of a run that has MS_SHAPE_INSTRUCTIONS, as the window follows them. */

#pragma once

#include "model/core/ms-run.h"

/* Where among the instructions the user is. */
typedef struct
{
  guint32 tile; /* the id of its group */
  guint32 row;  /* of its listing; MS_NONE for none */
  gboolean has_range;
  gint64 from, until; /* cycles */
} MsFocus;

/* The tile is that of the selected slice or marker, or else one in the lanes of @scope: @favourite, which may
 * be MS_NONE, or the first that ran anything. The cycles are those of the range, or else of the slice. */
MsFocus ms_focus_find (MsRun *run, MsRef selection, const MsCallScope *scope, guint32 favourite);

/* Every instruction of a tile, with its operands, as the main table. Rows lead to their innermost slices.
 * @objdump may be NULL. */
MsReport *ms_instructions_list (MsRun *run, guint32 tile, const char *objdump, GError **error);

/* Their counts by task, function and mnemonic, over the cycles of @focus, which the subtitle sums up. */
MsReport *ms_instructions_count (MsRun *run, MsFocus focus);

/* Returns the rows, as ascending guint32, that enter a function which matches @pattern. */
GArray *ms_instructions_search (MsRun *run, guint32 tile, const char *pattern);

/* Returns the position in @rows of the one after @row, or before it, going round at the ends. There must be
 * some. @row may be MS_NONE. */
guint ms_instructions_step (const GArray *rows, guint32 row, gboolean backwards);
