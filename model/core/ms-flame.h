#pragma once

#include "model/core/ms-flame-layout.h"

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsFlame, ms_flame_free)
