/* A grid as a map of square cells, some of them chosen, with a legend. */

#pragma once

#include "model/core/ms-grid.h"
#include "widgets/paint/ms-pen.h"

/* The side of a cell, in the units of the viewport. */
#define MS_MAP_CELL 40

typedef struct
{
  int column, row;
} MsMapPoint;

typedef struct
{
  MsGrid *grid;       /* whose scale is set */
  GHashTable *chosen; /* the set of the indexes of cells' refs; NULL for none */
  MsViewport viewport;
  MsRect area; /* of the cells; set by ms_map_scene_arrange() */
} MsMapScene;

void ms_map_scene_arrange (MsMapScene *self, MsFonts *fonts, double width, double height);

/* Returns the cell at a point, which may be outside the grid. */
MsMapPoint ms_map_scene_pick (const MsMapScene *self, double x, double y);

/* Returns NULL outside the grid, and for a cell that stands for nothing. */
const MsGridCell *ms_map_scene_get_cell (const MsMapScene *self, MsMapPoint point);

/* In pixels. */
MsRect ms_map_scene_locate (const MsMapScene *self, MsMapPoint point);

void ms_map_paint (const MsMapScene *self, MsPen *pen);
