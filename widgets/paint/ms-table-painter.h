/* A table of any length, of which only the rows in view are fetched and drawn. */

#pragma once

#include "model/core/ms-table-order.h"
#include "widgets/paint/ms-pen.h"

typedef struct
{
  const MsTable *table;
  MsTableOrder order; /* to mark its heading */
  MsViewport viewport;
  guint32 current, hovered; /* rows, or MS_NONE */

  /* Set by ms_table_scene_arrange(). */
  GArray
      *edges; /* doubles: the left of each column and the right of the last. Hidden columns have no width */
  double row_height;
} MsTableScene;

/* Sizes the columns by a sample of the rows of @table, to fill @width if they can. */
void ms_table_scene_arrange (MsTableScene *self, const MsTable *table, MsFonts *fonts, double width);

/* These return -1 and MS_NONE where there is none. The headings take the place of one row, above the rest. */
int ms_table_scene_find_column (const MsTableScene *self, double x);
guint32 ms_table_scene_find_row (const MsTableScene *self, double y);

void ms_table_paint (const MsTableScene *scene, MsPen *pen);
