#pragma once

#include "model/core/ms-flame-layout.h"
#include "widgets/paint/ms-pen.h"

/* A call tree, laid out and coloured. Building one takes time that follows the tree; painting it does not. */
typedef struct
{
  MsFlameLayout *layout;
  MsColor *colors;       /* by name */
  double largest_change; /* in any node's self weight, if the tree is a comparison */
} MsFlame;

MsFlame *ms_flame_new (MsCallTree *tree, MsFlameOrder order, MsJob *job, GError **error);
void ms_flame_free (MsFlame *self);

/* In a comparison: red for growth and blue for shrinkage of the node's self weight, unless @negated. */
MsColor ms_flame_get_color (const MsFlame *self, guint32 node, gboolean negated);

/* Appends the part of a node's name that is shown. */
void ms_flame_append_name (const MsFlame *self, guint32 node, GString *out);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsFlame, ms_flame_free)
