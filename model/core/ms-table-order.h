#pragma once

#include "model/core/ms-job.h"
#include "model/core/ms-table.h"

typedef struct
{
  const char *filter; /* keeps the rows with matching text in a visible column; NULL or empty for all */
  int column;         /* to sort by, or -1 for the table's own order */
  gboolean descending;
} MsTableOrder;

/* Returns a table of some rows of @table, reordered. Nulls sort last, and equals keep their order. */
MsTable *ms_table_arrange (MsTable *table, MsTableOrder order, MsJob *job, GError **error);

/* For a table made so: which of its rows is @row of the original, or MS_NONE; and the reverse. */
guint32 ms_table_find_arranged (const MsTable *arranged, guint32 row);
guint32 ms_table_get_original_row (const MsTable *arranged, guint32 row);
