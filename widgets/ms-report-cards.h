/* The headings, fields and short tables of a report, as cards. */

#pragma once

#include "model/core/ms-report.h"

#include <adwaita.h>

/* Links activate the action "page.show" with a ref as "(uu)", which an ancestor must provide. */
#define MS_SHOW_ACTION "page.show"

/* Returns an array of floating widgets, one for each heading. With @with_tables, the first rows of each table
 * of two columns make a card too. */
GPtrArray *ms_report_cards_new (const MsReport *report, gboolean with_tables);

/* A label for text that users wrote, which is never taken for markup and cannot widen its window. */
GtkWidget *ms_label_new (const char *text, const char *css_class, gboolean wraps);

/* A whole message, centred and selectable, for a status page. */
GtkWidget *ms_message_label_new (const char *text);

/* A menu item for such text, in which an underscore marks no mnemonic. */
GMenuItem *ms_menu_item_new (const char *text);

void ms_box_clear (GtkBox *box);
