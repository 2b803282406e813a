#pragma once

#include "model/core/ms-flame.h"
#include "widgets/paint/ms-pen.h"

typedef struct
{
  const MsFlame *flame;
  MsViewport viewport; /* x is in weight; y is in pixels */
  double row_height;
  double height; /* of all rows, or of the picture if that is more */
  gboolean root_at_top;
  gboolean hides_root;
  guint32 focus;     /* the node that was zoomed to, whose ancestors are dimmed */
  const guint8 *lit; /* by name; NULL if none is dimmed */
} MsFlameScene;

/* Sets the heights for a picture @height pixels tall. */
void ms_flame_scene_arrange (MsFlameScene *self, MsFonts *fonts, double height);

/* In pixels. */
MsRect ms_flame_scene_get_rect (const MsFlameScene *self, guint32 node);

/* Returns the node at a pixel, or MS_NONE. */
guint32 ms_flame_scene_pick (const MsFlameScene *self, double x, double y);

void ms_flame_paint (const MsFlameScene *scene, MsPen *pen);
