/* Call stacks merged into a tree, with the weight of each: what a flame graph draws. */

#pragma once

#include "model/core/ms-job.h"
#include "model/core/ms-palette.h"
#include "model/core/ms-string-pool.h"
#include "model/core/ms-table.h"

/* The node above all stacks. Its name and its parent are MS_NONE, and its total is the grand total. */
#define MS_CALL_ROOT 0u

/* Those who build from input refuse more nodes than this. */
#define MS_CALL_TREE_MAX_NODES (1u << 27)

typedef enum
{
  MS_WEIGHT_SAMPLES,
  MS_WEIGHT_BYTES,
  MS_WEIGHT_CYCLES,
  MS_WEIGHT_NS,
  MS_WEIGHT_US,
  MS_WEIGHT_MS,
  MS_WEIGHT_S,
} MsWeightUnit;

/* For programs: "samples", "ns" and so on. */
const char *ms_weight_unit_get_id (MsWeightUnit unit);

/* For people, translated. */
const char *ms_weight_unit_get_title (MsWeightUnit unit);

/* Returns 0 for a unit that is not time. */
double ms_weight_unit_get_ns (MsWeightUnit unit);

/* Appends @weight with its unit for people to read: "1204 samples", "23.48 µs". */
void ms_weight_append (GString *out, double weight, MsWeightUnit unit);

/* A whole weight is an integer, so that it is written without a fraction. */
MsValue ms_weight_to_value (double weight);

/* What a format has to say about the look of its frames. */
typedef struct
{
  gboolean (*override_color) (const char *name, MsColor *color);
  gsize (*measure_name) (const char *name); /* the bytes of it that are shown */
} MsFrameStyle;

/* Columns by node. A parent comes before its children. It does not change once built, so any thread may read
 * it. */
typedef struct
{
  const MsStringPool *names; /* borrowed */
  MsWeightUnit unit;
  const MsFrameStyle *style; /* static; may be NULL */
  guint32 n_nodes, max_depth;
  guint32 *parent, *name, *depth; /* the root's depth is 0 */
  double *self, *total;
  double *baseline_self, *baseline_total; /* NULL unless it is a comparison */
  double *left; /* NULL unless it is a chart, whose frames have places of their own and whose siblings may
                   share a name */
} MsCallTree;

MsCallTree *ms_call_tree_ref (MsCallTree *self);
void ms_call_tree_unref (MsCallTree *self);

/* The colour that the style gives @name, or else the one that it has everywhere. */
MsColor ms_call_tree_get_color (const MsCallTree *self, guint32 name);

/* The number of bytes of @name that a frame shows. */
gsize ms_call_tree_get_shown_length (const MsCallTree *self, guint32 name);

/* The weight of the stacks that hold any name that is not 0 in @matches, each counted once. */
double ms_call_tree_weigh_matches (const MsCallTree *self, const guint8 *matches);

/* Returns for each node whether none of its ancestors has its name. The totals of those add up to the name's.
 */
guint8 *ms_call_tree_find_outermost (const MsCallTree *self, MsJob *job, GError **error);

/* Returns a tree of the stacks of @self with other self weights, by node, less the nodes that then weigh
 * nothing. @baseline may be NULL. */
MsCallTree *ms_call_tree_reweigh (const MsCallTree *self,
                                  const double *weights,
                                  const double *baseline,
                                  MsJob *job,
                                  GError **error);

typedef struct MsCallBuilder MsCallBuilder;

/* @names must outlive the tree, and may grow while it is built. */
MsCallBuilder *ms_call_builder_new (const MsStringPool *names, MsWeightUnit unit);

/* For a tree with the names, unit and style of @model, which is a comparison if @model is. */
MsCallBuilder *ms_call_builder_new_like (const MsCallTree *model);
void ms_call_builder_free (MsCallBuilder *self);

/* Returns the child of @parent that has @name, adding it if there is none. */
guint32 ms_call_builder_get_child (MsCallBuilder *self, guint32 parent, guint32 name);

/* Adds a child even if @parent has one of that name. Do not mix this with the call above. */
guint32 ms_call_builder_add_child (MsCallBuilder *self, guint32 parent, guint32 name);

/* Adds to a node's self weight. @weight may be negative; a sum that ends below 0 is taken as 0. */
void ms_call_builder_add (MsCallBuilder *self, guint32 node, double weight);

/* Returns the child of @parent that has @name, after moving @weight to it from @parent, unless that is the
 * root. This is how nested slices are added, each with its duration. */
guint32 ms_call_builder_add_nested (MsCallBuilder *self, guint32 parent, guint32 name, double weight);

/* Adds to a node's self weight in the baseline. This makes the tree a comparison. */
void ms_call_builder_add_baseline (MsCallBuilder *self, guint32 node, double weight);

/* Fails if @job is cancelled or the tree has outgrown its limit. Call it now and then. */
gboolean ms_call_builder_check (const MsCallBuilder *self, MsJob *job, GError **error);

/* Frees the builder. Nodes keep their numbers. */
MsCallTree *ms_call_builder_finish (MsCallBuilder *self);

/* The share of a run that a call tree covers. A zeroed scope is all of it. */
typedef struct
{
  const guint8 *lanes; /* not 0 for each lane of the timeline that counts; NULL for all */
  const guint8 *parts; /* likewise for the run's parts */
  gboolean has_range;
  gint64 from, until; /* ticks; slices are clipped to them */
} MsCallScope;

static inline gboolean
ms_call_scope_is_whole (const MsCallScope *self)
{
  return self->lanes == NULL && self->parts == NULL && !self->has_range;
}

/* Returns the ticks of [@start, @end) that are in range. */
static inline gint64
ms_call_scope_clip (const MsCallScope *self, gint64 start, gint64 end)
{
  if (self->has_range)
    {
      start = MAX (start, self->from);
      end = MIN (end, self->until);
    }
  return end > start ? end - start : 0;
}

/* Whether a long loop should look for cancellation at this @step. */
static inline gboolean
ms_is_checkpoint (gsize step)
{
  return (step & 0xffff) == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCallTree, ms_call_tree_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsCallBuilder, ms_call_builder_free)
