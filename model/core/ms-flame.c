#include "model/core/ms-flame.h"

#include <math.h>

#define MAX_NAME_BYTES 1024

MsFlame *
ms_flame_new (MsCallTree *tree, MsFlameOrder order, MsJob *job, GError **error)
{
  MsFlameLayout *layout = ms_flame_layout_new (tree, order, job, error);
  guint32 n_names = ms_string_pool_get_count (tree->names);

  if (layout == NULL)
    return NULL;

  MsFlame *self = g_new (MsFlame, 1);

  *self = (MsFlame){ layout, g_new (MsColor, n_names + 1), 0 };
  for (guint32 name = 0; name < n_names; name++)
    self->colors[name] = ms_call_tree_get_color (tree, name);
  for (guint32 node = 0; node < tree->n_nodes && tree->baseline_self != NULL; node++)
    self->largest_change = MAX (self->largest_change, fabs (tree->self[node] - tree->baseline_self[node]));
  return self;
}

void
ms_flame_free (MsFlame *self)
{
  ms_flame_layout_free (self->layout);
  g_free (self->colors);
  g_free (self);
}

MsColor
ms_flame_get_color (const MsFlame *self, guint32 node, gboolean negated)
{
  const MsCallTree *tree = self->layout->tree;

  if (tree->baseline_self == NULL)
    return node == MS_CALL_ROOT ? 0xb4b9c2 : self->colors[tree->name[node]];

  double change = tree->self[node] - tree->baseline_self[node];

  return ms_color_mix (0xf0f0f0, (change > 0) != negated ? MS_COLOR_GROWN : MS_COLOR_SHRUNK,
                       change == 0 ? 0 : (guint) (256 * fabs (change) / self->largest_change));
}

void
ms_flame_append_name (const MsFlame *self, guint32 node, GString *out)
{
  const MsCallTree *tree = self->layout->tree;
  const char *name = node == MS_CALL_ROOT ? "all" : ms_string_pool_get (tree->names, tree->name[node]);
  gsize length =
      node == MS_CALL_ROOT ? strlen (name) : ms_call_tree_get_shown_length (tree, tree->name[node]);

  g_string_append_len (out, name,
                       length > MAX_NAME_BYTES ? g_utf8_find_prev_char (name, name + MAX_NAME_BYTES) - name
                                               : (gssize) length);
}
