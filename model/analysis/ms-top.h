/* The function table: each name's self and total weight in a call tree. */

#pragma once

#include "model/core/ms-run.h"

typedef enum
{
  MS_TOP_BY_SELF,
  MS_TOP_BY_TOTAL,
} MsTopOrder;

typedef struct
{
  MsTopOrder order;
  gint64 limit;        /* 0 for all */
  gboolean by_change;  /* of a comparison, the greatest change comes first */
  gboolean normalises; /* with that, the baseline is first scaled to the same grand total */
} MsTopChoice;

/* Returns the functions of a @tree of @run: heaviest first, then by name. Rows link to their names. The table
 * keeps the run, and not the tree. */
MsTable *
ms_top_table_new (MsRun *run, const MsCallTree *tree, MsTopChoice choice, MsJob *job, GError **error);

/* The same with the unit and the grand total. */
MsReport *ms_top_report (MsRun *run, const MsCallTree *tree, MsTopChoice choice, MsJob *job, GError **error);
