#include "model/analysis/ms-dataflow.h"

#include "model/analysis/ms-regions.h"

/* The cache of regions is emptied when it holds more ranges than this. */
#define MAX_CACHED_RANGES (1 << 20)

struct MsDataflow
{
  const MsDeps *deps;
  MsStringPool *views; /* ViewKey */
  GPtrArray *regions;  /* by view; NULL for one that is unknown */
  gsize n_ranges;
  GArray *shape, *strides, *flow, *cover;
};

typedef struct
{
  gint64 start;
  guint64 n_elements;
  guint32 shape, strides;
  guint64 element_size;
} ViewKey;

/* What a row's consumer does with its tensor. */
typedef struct
{
  const MsDepsArg *arg;       /* NULL if the consumer has none of that index */
  const MsDepsTensor *tensor; /* NULL if it is not listed with an address */
} Use;

static void
free_region (gpointer region)
{
  if (region != NULL)
    g_array_unref (region);
}

MsDataflow *
ms_dataflow_new (const MsDeps *deps)
{
  MsDataflow *self = g_new (MsDataflow, 1);

  *self = (MsDataflow){ deps,
                        ms_string_pool_new (),
                        g_ptr_array_new_with_free_func (free_region),
                        0,
                        ms_array_new (gint64),
                        ms_array_new (gint64),
                        ms_array_new (MsByteRange),
                        ms_array_new (MsByteRange) };
  return self;
}

void
ms_dataflow_free (MsDataflow *self)
{
  ms_string_pool_free (self->views);
  g_ptr_array_unref (self->regions);
  g_array_unref (self->shape);
  g_array_unref (self->strides);
  g_array_unref (self->flow);
  g_array_unref (self->cover);
  g_free (self);
}

/* Returns 0 for a type whose elements are not whole bytes, or that is not known. */
static guint
get_element_size (const char *dtype)
{
  static const struct
  {
    const char *name;
    guint size;
  } types[] = {
    { "FLOAT32", 4 }, { "BFLOAT16", 2 }, { "FLOAT16", 2 }, { "INT8", 1 },   { "UINT8", 1 }, { "BOOL", 1 },
    { "INT16", 2 },   { "UINT16", 2 },   { "INT32", 4 },   { "UINT32", 4 }, { "INT64", 8 }, { "UINT64", 8 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_ascii_strcasecmp (dtype, types[i].name) == 0)
      return types[i].size;
  return 0;
}

static const GArray *
get_region (MsDataflow *self, const MsDepsTensor *tensor, MsView view)
{
  const MsDeps *deps = self->deps;

  if (tensor == NULL || !tensor->has_elements || tensor->dtype == MS_NONE || view.dtype == MS_NONE)
    return NULL;

  const char *dtype = ms_string_pool_get (deps->words, tensor->dtype);
  ViewKey key = { view.start, tensor->elements, view.shape, view.strides, get_element_size (dtype) };

  if (key.element_size == 0 || g_ascii_strcasecmp (dtype, ms_string_pool_get (deps->words, view.dtype)) != 0)
    return NULL;

  guint32 index = ms_string_pool_intern_bytes (self->views, &key, sizeof key);

  if (index == self->regions->len)
    {
      gboolean has_lists = ms_deps_get_list (deps, view.shape, self->shape)
                           && ms_deps_get_list (deps, view.strides, self->strides);
      GArray *region = has_lists ? ms_region_new (self->shape, self->strides, view.start, key.n_elements,
                                                  (guint) key.element_size)
                                 : NULL;

      g_ptr_array_add (self->regions, region);
      self->n_ranges += region != NULL ? region->len : 0;
    }
  return self->regions->pdata[index];
}

static Use
get_use (const MsDeps *deps, guint32 row)
{
  const MsDepsAccess *access = &deps->accesses[row];
  const MsDepsArg *arg = ms_deps_find_arg (deps, deps->graph.edges[deps->rows[row].pair].to, access->arg);
  guint32 tensor = access->tensor != MS_NONE || arg == NULL ? access->tensor : arg->tensor;

  return (Use){ arg, tensor != MS_NONE && deps->tensors[tensor].has_address ? &deps->tensors[tensor] : NULL };
}

/* What the row lacks of its consumer's view is taken from the argument. */
static const GArray *
get_consumer_region (MsDataflow *self, guint32 row, Use use)
{
  MsView view = self->deps->accesses[row].consumer;

  view.shape = view.shape != MS_NONE ? view.shape : use.arg->view.shape;
  view.strides = view.strides != MS_NONE ? view.strides : use.arg->view.strides;
  view.dtype = view.dtype != MS_NONE ? view.dtype : use.arg->view.dtype;
  view.start = view.start != MS_DEPS_NO_OFFSET ? view.start : use.arg->view.start;
  return get_region (self, use.tensor, view);
}

static gboolean
is_on (Use use, guint64 address)
{
  return use.arg != NULL && use.tensor != NULL && use.tensor->address == address;
}

/* Sets self->flow to the bytes that @row carries into an INOUT argument, if it is such a flow on that buffer.
 */
static gboolean
find_flow (MsDataflow *self, guint32 row, guint64 address)
{
  Use use = get_use (self->deps, row);

  if (self->deps->rows[row].source != MS_SOURCE_TENSORMAP || !is_on (use, address)
      || use.arg->type != MS_ARG_INOUT)
    return FALSE;

  MsView written = self->deps->accesses[row].producer;

  written.dtype = use.tensor->dtype;

  const GArray *consumed = get_consumer_region (self, row, use),
               *produced = get_region (self, use.tensor, written);

  if (consumed != NULL && produced != NULL)
    ms_region_intersect (consumed, produced, g_array_set_size (self->flow, 0));
  return consumed != NULL && produced != NULL;
}

/* Adds to the cover what self->flow shares with the claims in @pair; with @arg, only an INOUT claim by that
 * one. */
static void
cover_with_claims (MsDataflow *self, guint32 pair, guint64 address, const gint32 *arg)
{
  MS_BUCKET_FOREACH (row, &self->deps->rows_by_pair, pair)
    {
      Use use = get_use (self->deps, row);

      if (self->deps->rows[row].source != MS_SOURCE_CREATOR || !is_on (use, address)
          || (arg != NULL && use.arg->index != *arg))
        continue;

      gboolean claims =
          use.arg->type == MS_ARG_INOUT || (arg == NULL && use.arg->type == MS_ARG_OUTPUT_EXISTING);
      const GArray *claimed = claims ? get_consumer_region (self, row, use) : NULL;

      if (claimed != NULL)
        ms_region_intersect (self->flow, claimed, self->cover);
    }
}

/* Whether the neighbours of the pair's consumer on one side, which hold its allocator too, account for
 * @claim. */
static gboolean
is_covered (MsDataflow *self, guint32 pair, Use use, const GArray *claim, MsDirection side)
{
  const MsDeps *deps = self->deps;
  MsEdge ends = deps->graph.edges[pair];

  g_array_set_size (self->cover, 0);
  MS_BUCKET_FOREACH (link, ms_digraph_get_edges (&deps->graph, side), ends.to)
    {
      guint32 holding = ms_deps_find_pair (deps, ends.from, ms_digraph_follow (&deps->graph, link, side));

      if (holding == MS_NONE)
        continue;
      MS_BUCKET_FOREACH (row, &deps->rows_by_pair, link)
        if ((side == MS_DOWNSTREAM || deps->accesses[row].arg == use.arg->index)
            && find_flow (self, row, use.tensor->address))
          cover_with_claims (self, holding, use.tensor->address,
                             side == MS_DOWNSTREAM ? &deps->accesses[row].arg : NULL);
    }
  ms_region_merge (self->cover);
  return ms_region_contains (self->cover, claim);
}

MsProof
ms_dataflow_prove (MsDataflow *self, guint32 pair)
{
  if (self->n_ranges > MAX_CACHED_RANGES)
    {
      ms_string_pool_free (self->views);
      self->views = ms_string_pool_new ();
      g_ptr_array_set_size (self->regions, 0);
      self->n_ranges = 0;
    }
  MS_BUCKET_FOREACH (row, &self->deps->rows_by_pair, pair)
    {
      Use use = get_use (self->deps, row);

      if (self->deps->rows[row].source != MS_SOURCE_CREATOR)
        continue;
      if (use.arg == NULL || use.arg->type != MS_ARG_INOUT)
        return MS_PROOF_NOT_AN_UPDATE;

      const GArray *claim = use.tensor != NULL ? get_consumer_region (self, row, use) : NULL;

      if (claim == NULL)
        return MS_PROOF_UNKNOWN_BYTES;
      if (!is_covered (self, pair, use, claim, MS_UPSTREAM))
        return MS_PROOF_NO_EARLIER_WRITER;
      if (!is_covered (self, pair, use, claim, MS_DOWNSTREAM))
        return MS_PROOF_NO_LATER_UPDATER;
    }
  return MS_PROOF_HOLDS;
}
