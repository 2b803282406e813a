/* A table that sorts, filters and copies, and stays smooth at millions of rows. A click chooses a row's ref,
 * and a double click or Enter activates it. */

#pragma once

#include "model/core/ms-table.h"
#include "widgets/ms-canvas.h"

#define MS_TYPE_TABLE_VIEW (ms_table_view_get_type ())
G_DECLARE_FINAL_TYPE (MsTableView, ms_table_view, MS, TABLE_VIEW, MsCanvas)

/* @placeholder is shown if @table is NULL or has no rows. A table of the same columns keeps the sort order.
 */
void ms_table_view_set_table (MsTableView *self, MsTable *table, const char *placeholder);
void ms_table_view_set_filter (MsTableView *self, const char *filter);

/* Marks the row that leads to @ref or to @alias, another name for the same thing, if one does. */
void ms_table_view_set_selection (MsTableView *self, MsRef ref, MsRef alias);

/* Marks @row of the table that was set, and scrolls it near the top, unless it is filtered out. */
void ms_table_view_go_to (MsTableView *self, guint32 row);

/* The marked row of the table that was set, or MS_NONE. */
guint32 ms_table_view_get_current (MsTableView *self);

/* The rows as they are shown; may be NULL. */
MsTable *ms_table_view_get_table (MsTableView *self);
