/* The answer to a question, in a form that the window and every output format can show. */

#pragma once

#include "model/core/ms-grid.h"
#include "model/core/ms-notices.h"
#include "model/core/ms-palette.h"
#include "model/core/ms-plot.h"

typedef enum
{
  MS_ITEM_HEADING,
  MS_ITEM_PARAGRAPH,
  MS_ITEM_FIELD,
  MS_ITEM_PART,    /* a field that is one part of a whole; neighbouring parts are drawn as one tiled bar */
  MS_ITEM_GAUGE,   /* a field with a bar of its share */
  MS_ITEM_FINDING, /* a field with a sentence under it */
  MS_ITEM_TABLE,
  MS_ITEM_PLOT, /* text leaves out these two */
  MS_ITEM_GRID,
} MsItemKind;

typedef struct
{
  MsItemKind kind;
  const char *key; /* for programs; NULL if it is only for people */
  char *title;     /* for people, translated; NULL if it is only for programs */
  MsUnit unit;
  MsValue value;
  MsRef ref;              /* what a field leads to */
  MsColor color;          /* of a part, gauge or finding */
  double percent, offset; /* of a gauge: the length of its bar, and where that begins, in percent */
  char *detail;           /* of a finding */
  MsTable *table;
  MsPlot *plot;
  MsGrid *grid;
} MsItem;

typedef struct
{
  char *title, *subtitle;   /* either may be NULL */
  GArray *items;            /* MsItem, in reading order */
  guint n_identifying;      /* how many of the first items tell this section from others */
  const char *main_table;   /* its key; NULL for the first */
  const char *sections_key; /* names the array of sections; NULL if the report has none */
  GPtrArray *sections;      /* MsReport, which have no sections of their own */
  gboolean is_ranked;       /* its first section matters most, and not its last */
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
MsItem *ms_report_add_part (MsReport *self,
                            const char *key,
                            const char *title,
                            MsUnit unit,
                            MsValue value,
                            MsColor color);
MsItem *ms_report_add_gauge (MsReport *self,
                             const char *key,
                             const char *title,
                             MsUnit unit,
                             MsValue value,
                             double percent,
                             MsColor color);
/* A gauge whose bar goes from the middle to one side, by a @share from -1 to 1. */
MsItem *ms_report_add_change (MsReport *self, const char *title, MsUnit unit, MsValue value, double share);
void ms_report_add_finding (MsReport *self,
                            const char *title,
                            const char *detail,
                            MsUnit unit,
                            MsValue value,
                            MsColor color,
                            MsRef ref);

/* Takes @table, and returns it. */
MsTable *ms_report_add_table (MsReport *self, MsTable *table);

/* These take what they add. */
void ms_report_add_plot (MsReport *self, MsPlot *plot);
void ms_report_add_grid (MsReport *self, MsGrid *grid);

/* Takes @section, and returns it. */
MsReport *ms_report_add_section (MsReport *self, const char *key, MsReport *section);

/* Moves the items of @other to @position among those of @self. */
void ms_report_move_items (MsReport *self, guint position, MsReport *other);

/* Returns NULL if no item has @key. */
const MsItem *ms_report_find (const MsReport *self, const char *key);

/* Returns the main table, or else that of the last section; NULL if there is none. */
MsTable *ms_report_get_main_table (const MsReport *self);

static inline const MsItem *
ms_report_get_item (const MsReport *self, guint index)
{
  return &g_array_index (self->items, MsItem, index);
}

static inline gboolean
ms_item_has_value (const MsItem *item)
{
  return item->kind >= MS_ITEM_FIELD && item->kind <= MS_ITEM_FINDING;
}

/* The sum of the neighbouring parts that the item at @index is one of. */
double ms_report_get_whole (const MsReport *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsReport, ms_report_unref)
