/* Tables in tabs, with a filter and a menu that copies or saves the one in view. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_TABLES_PANE (ms_tables_pane_get_type ())
G_DECLARE_FINAL_TYPE (MsTablesPane, ms_tables_pane, MS, TABLES_PANE, GtkBox)

/* Rows follow the selection of @page, an ancestor, and lead to what they name. */
void ms_tables_pane_set_page (MsTablesPane *self, MsPage *page);

/* Fills the tab called @name, adding it if need be. @placeholder is shown if @table is NULL or has no rows.
 */
void ms_tables_pane_set_table (MsTablesPane *self,
                               const char *name,
                               const char *title,
                               MsTable *table,
                               const char *placeholder);
void ms_tables_pane_show (MsTablesPane *self, const char *name);

/* Hides the tabs that are not among @names, until they are next filled. */
void ms_tables_pane_keep (MsTablesPane *self, GPtrArray *names);

/* Returns the table in view, or NULL. */
GtkWidget *ms_tables_pane_get_view (MsTablesPane *self);
