/* The function table: each name's self and total weight in a call tree. */

#pragma once

#include "model/core/ms-run.h"

typedef enum
{
  MS_TOP_BY_SELF,
  MS_TOP_BY_TOTAL,
} MsTopOrder;

/* Returns the first @limit functions of a @tree of @run, or all for 0: heaviest first, then by name. Rows
 * link to their names. The table keeps the run, and not the tree. */
MsTable *ms_top_table_new (MsRun *run,
                           const MsCallTree *tree,
                           MsTopOrder order,
                           gint64 limit,
                           MsJob *job,
                           GError **error);

/* The same with the unit and the grand total. */
MsReport *ms_top_report (MsRun *run,
                         const MsCallTree *tree,
                         MsTopOrder order,
                         gint64 limit,
                         MsJob *job,
                         GError **error);
