/* The answer to a question, in a form that the window and every output format can show. */

#pragma once

#include "model/core/ms-notices.h"
#include "model/core/ms-palette.h"
#include "model/core/ms-plot.h"

typedef enum
{
  MS_ITEM_HEADING,
  MS_ITEM_PARAGRAPH,
  MS_ITEM_FIELD,
  MS_ITEM_PART, /* a field that is one part of a whole; neighbouring parts are drawn as one tiled bar */
  MS_ITEM_TABLE,
  MS_ITEM_PLOT, /* only the window shows it */
} MsItemKind;

typedef struct
{
  MsItemKind kind;
  const char *key; /* for programs; NULL if it is only for people */
  char *title;     /* for people, translated; NULL if it is only for programs */
  MsUnit unit;
  MsValue value;
  MsRef ref;     /* what a field leads to */
  MsColor color; /* of a part */
  MsTable *table;
  MsPlot *plot;
} MsItem;

typedef struct
{
  char *title, *subtitle;   /* either may be NULL */
  GArray *items;            /* MsItem, in reading order */
  guint n_identifying;      /* how many of the first items tell this section from others */
  const char *sections_key; /* names the array of sections; NULL if the report has none */
  GPtrArray *sections;      /* MsReport, which have no sections of their own */
  GPtrArray *notices;       /* what the analysis had to say, apart from the run's own */
  gpointer subject;         /* what it was made from, for a writer of its own; may be NULL */
  GDestroyNotify free_subject;
} MsReport;

/* Keys must be static. Titles and values are copied. */
MsReport *ms_report_new (const char *title);
MsReport *ms_report_ref (MsReport *self);
void ms_report_unref (MsReport *self);

void ms_report_set_subtitle (MsReport *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void ms_report_add_heading (MsReport *self, const char *title);
void ms_report_add_paragraph (MsReport *self, const char *text);

/* The result is good until the next item is added. */
MsItem *ms_report_add (MsReport *self, const char *key, const char *title, MsUnit unit, MsValue value);
void ms_report_add_count (MsReport *self, const char *key, const char *title, gint64 count);
void ms_report_add_part (MsReport *self,
                         const char *key,
                         const char *title,
                         MsUnit unit,
                         MsValue value,
                         MsColor color);

/* Takes @table, and returns it. */
MsTable *ms_report_add_table (MsReport *self, MsTable *table);

/* Takes @plot. */
void ms_report_add_plot (MsReport *self, MsPlot *plot);

/* Takes @section, and returns it. */
MsReport *ms_report_add_section (MsReport *self, const char *key, MsReport *section);

/* Moves the items of @other to before those of @self. */
void ms_report_lead_with (MsReport *self, MsReport *other);

/* Returns NULL if no item has @key. */
const MsItem *ms_report_find (const MsReport *self, const char *key);

/* Returns the first table, or else that of the last section; NULL if there is none. */
MsTable *ms_report_get_main_table (const MsReport *self);

static inline const MsItem *
ms_report_get_item (const MsReport *self, guint index)
{
  return &g_array_index (self->items, MsItem, index);
}

static inline gboolean
ms_item_has_value (const MsItem *item)
{
  return item->kind == MS_ITEM_FIELD || item->kind == MS_ITEM_PART;
}

/* The sum of the neighbouring parts that the item at @index is one of. */
double ms_report_get_whole (const MsReport *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsReport, ms_report_unref)
