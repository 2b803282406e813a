#include "model/core/ms-call-tree.h"

#include "model/core/ms-text.h"

#include <math.h>

static const struct
{
  const char *id, *title;
  double ns;
} units[] = {
  [MS_WEIGHT_SAMPLES] = { "samples", N_ ("samples"), 0 }, [MS_WEIGHT_BYTES] = { "bytes", N_ ("bytes"), 0 },
  [MS_WEIGHT_CYCLES] = { "cycles", N_ ("cycles"), 0 },    [MS_WEIGHT_NS] = { "ns", N_ ("nanoseconds"), 1 },
  [MS_WEIGHT_US] = { "us", N_ ("microseconds"), 1e3 },    [MS_WEIGHT_MS] = { "ms", N_ ("milliseconds"), 1e6 },
  [MS_WEIGHT_S] = { "s", N_ ("seconds"), 1e9 },
};

const char *
ms_weight_unit_get_id (MsWeightUnit unit)
{
  return units[unit].id;
}

const char *
ms_weight_unit_get_title (MsWeightUnit unit)
{
  return _ (units[unit].title);
}

double
ms_weight_unit_get_ns (MsWeightUnit unit)
{
  return units[unit].ns;
}

void
ms_weight_append (GString *out, double weight, MsWeightUnit unit)
{
  if (units[unit].ns > 0)
    {
      ms_append_duration (out, weight * units[unit].ns / 1e9);
      return;
    }

  g_autoptr (GString) number = g_string_new (NULL);
  gulong count = weight == 1 ? 1 : (gulong) CLAMP (weight, 2, 1e9);

  ms_value_append (number, ms_real (weight), MS_UNIT_NUMBER);
  g_string_append_printf (out,
                          unit == MS_WEIGHT_SAMPLES ? ngettext ("%s sample", "%s samples", count)
                          : unit == MS_WEIGHT_BYTES ? ngettext ("%s byte", "%s bytes", count)
                                                    : ngettext ("%s cycle", "%s cycles", count),
                          number->str);
}

MsValue
ms_weight_to_value (double weight)
{
  gboolean is_integer = fabs (weight) < 0x1p63 && weight == trunc (weight);

  return is_integer ? ms_int ((gint64) weight) : ms_real (weight);
}

MsCallTree *
ms_call_tree_ref (MsCallTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_tree (gpointer tree)
{
  MsCallTree *self = tree;

  g_free (self->parent);
  g_free (self->name);
  g_free (self->depth);
  g_free (self->self);
  g_free (self->total);
  g_free (self->baseline_self);
  g_free (self->baseline_total);
  g_free (self->left);
}

void
ms_call_tree_unref (MsCallTree *self)
{
  g_atomic_rc_box_release_full (self, clear_tree);
}

MsColor
ms_call_tree_get_color (const MsCallTree *self, guint32 name)
{
  if (name == MS_NONE)
    return MS_COLOR_NEUTRAL;

  const char *text = ms_string_pool_get (self->names, name);
  MsColor color;

  return self->style != NULL && self->style->override_color (text, &color) ? color : ms_color_for_name (text);
}

gsize
ms_call_tree_get_shown_length (const MsCallTree *self, guint32 name)
{
  return self->style != NULL ? self->style->measure_name (ms_string_pool_get (self->names, name))
                             : ms_string_pool_get_length (self->names, name);
}

double
ms_call_tree_weigh_matches (const MsCallTree *self, const guint8 *matches)
{
  g_autofree guint8 *covered = g_new0 (guint8, self->n_nodes);
  double weight = 0;

  for (guint32 node = 1; node < self->n_nodes; node++)
    {
      covered[node] = covered[self->parent[node]] || matches[self->name[node]];
      if (covered[node] && !covered[self->parent[node]])
        weight += self->total[node];
    }
  return weight;
}

/* Returns the nodes depth first. Counting them into place reads the columns in order, where following links
 * would wait for memory at every step. */
static guint32 *
list_depth_first (const MsCallTree *self)
{
  g_autofree guint32 *places =
      g_new0 (guint32, self->n_nodes); /* a node's descendants, and later the place of its next child */
  guint32 *order = g_new0 (guint32, self->n_nodes);

  for (guint32 node = self->n_nodes - 1; node > MS_CALL_ROOT; node--)
    places[self->parent[node]] += places[node] + 1;
  places[MS_CALL_ROOT] = 1;
  for (guint32 node = 1; node < self->n_nodes; node++)
    {
      guint32 place = places[self->parent[node]];

      order[place] = node;
      places[self->parent[node]] += places[node] + 1;
      places[node] = place + 1;
    }
  return order;
}

guint8 *
ms_call_tree_find_outermost (const MsCallTree *self, MsJob *job, GError **error)
{
  g_autofree guint32 *order = list_depth_first (self);
  g_autofree guint32 *path =
      ms_indexes_new (self->max_depth); /* names, by depth; stale beyond the current node's */
  g_autofree guint32 *outermost_depth = g_new0 (guint32, (gsize) ms_string_pool_get_count (self->names) + 1);
  g_autofree guint8 *outermost = g_new0 (guint8, self->n_nodes);

  for (guint32 i = 1; i < self->n_nodes; i++)
    {
      guint32 node = order[i], name = self->name[node], depth = self->depth[node],
              known = outermost_depth[name];

      if (ms_is_checkpoint (i - 1) && !ms_job_check (job, error))
        return NULL;
      outermost[node] = known >= depth || path[known] != name;
      outermost_depth[name] = outermost[node] ? depth : known;
      path[depth] = name;
    }
  return g_steal_pointer (&outermost);
}

MsCallTree *
ms_call_tree_reweigh (const MsCallTree *self,
                      const double *weights,
                      const double *baseline,
                      MsJob *job,
                      GError **error)
{
  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (self->names, self->unit);
  g_autofree guint8 *kept = g_new0 (guint8, self->n_nodes);
  g_autofree guint32 *copies = g_new0 (guint32, self->n_nodes);

  kept[MS_CALL_ROOT] = TRUE;
  for (guint32 node = self->n_nodes - 1; node > MS_CALL_ROOT; node--)
    if (kept[node] || weights[node] > 0 || (baseline != NULL && baseline[node] > 0))
      kept[node] = kept[self->parent[node]] = TRUE;
  for (guint32 node = 0; node < self->n_nodes; node++)
    {
      if (ms_is_checkpoint (node) && !ms_job_check (job, error))
        return NULL;
      if (!kept[node])
        continue;
      if (node != MS_CALL_ROOT)
        copies[node] = ms_call_builder_get_child (builder, copies[self->parent[node]], self->name[node]);
      ms_call_builder_add (builder, copies[node], weights[node]);
      if (baseline != NULL)
        ms_call_builder_add_baseline (builder, copies[node], baseline[node]);
    }

  MsCallTree *tree = ms_call_builder_finish (g_steal_pointer (&builder));

  tree->style = self->style;
  return tree;
}
