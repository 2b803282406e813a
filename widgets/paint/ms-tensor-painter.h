/* One plane of a tensor, as a grid of numbers or as a heat map. */

#pragma once

#include "model/core/ms-tensor-survey.h"
#include "widgets/paint/ms-pen.h"

typedef struct
{
  guint64 row, column;
} MsCell;

typedef struct
{
  MsTensor tensor;
  guint64 plane;
  MsNotation notation;
  MsViewport viewport;
  MsCell anchor, cursor; /* opposite corners of the selection */

  /* Set by ms_tensor_scene_arrange(). The titles of columns are as high as a cell. */
  double cell_width, cell_height, gutter;
} MsTensorScene;

void ms_tensor_scene_arrange (MsTensorScene *self, MsFonts *fonts);

/* Returns the cell nearest to a point. The plane must have one. */
MsCell ms_tensor_scene_pick (const MsTensorScene *self, double x, double y);

static inline guint64
ms_tensor_scene_get_element (const MsTensorScene *self, MsCell cell)
{
  return (self->plane * ms_tensor_get_rows (&self->tensor) + cell.row) * ms_tensor_get_columns (&self->tensor)
         + cell.column;
}

/* Reads only the cells in view. */
void ms_tensor_paint (const MsTensorScene *self, MsPen *pen);

#define MS_HEAT_LEGEND_HEIGHT 28

/* The plane fills what the legend leaves of the picture when the viewport's scale is 1. */
typedef struct
{
  const MsHeatMap *whole;  /* of the plane; it sets the colours */
  const MsHeatMap *detail; /* of a part, drawn over it; may be NULL */
  MsViewport viewport;
  double width, height;
} MsHeatScene;

void ms_heat_map_paint (const MsHeatScene *scene, MsPen *pen);

/* Returns the elements in view. */
MsRegion ms_heat_map_get_visible (const MsHeatScene *scene);

/* Returns NULL if nothing that was captured is at that point. */
const MsHeatCell *ms_heat_map_pick (const MsHeatScene *scene, double x, double y);
