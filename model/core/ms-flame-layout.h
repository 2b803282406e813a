/* Where the frames of a call tree lie across a flame graph. A frame is as wide as its node's total. */

#pragma once

#include "model/core/ms-call-tree.h"

typedef enum
{
  MS_FLAME_BY_NAME,        /* bytewise */
  MS_FLAME_HEAVIEST_FIRST, /* then by name */
} MsFlameOrder;

/* The frames of one depth, from left to right. Nodes that weigh nothing have none. */
typedef struct
{
  const double *left; /* weight, from the root's left edge */
  const guint32 *node;
  guint32 len;
} MsFlameRow;

typedef struct
{
  MsCallTree *tree; /* a reference */
  MsFlameRow *rows; /* by depth; row 0 is the root alone */
  guint32 n_rows;
  double *left; /* by node */

  /*< private >*/
  double *frame_lefts;
  guint32 *frame_nodes;
} MsFlameLayout;

MsFlameLayout *ms_flame_layout_new (MsCallTree *tree, MsFlameOrder order, MsJob *job, GError **error);
void ms_flame_layout_free (MsFlameLayout *self);

/* Returns the first frame of a row, from number @from on, whose right edge is beyond @x; or the row's length.
 * It is quickest near @from, so a painter can step from one pixel to the next. */
guint32 ms_flame_layout_seek (const MsFlameLayout *self, guint32 depth, guint32 from, double x);

/* Returns the node whose frame covers @x, or MS_NONE. */
guint32 ms_flame_layout_pick (const MsFlameLayout *self, guint32 depth, double x);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsFlameLayout, ms_flame_layout_free)
