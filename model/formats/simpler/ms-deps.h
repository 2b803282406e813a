/* The records of a deps.json: the task graph that simpler's runtime worked out, of any generation. */

#pragma once

#include "model/core/ms-digraph.h"
#include "model/core/ms-id-map.h"
#include "model/core/ms-notices.h"
#include "model/core/ms-string-pool.h"
#include "model/formats/simpler/ms-task-id.h"

enum
{
  MS_SLOT_AIC,
  MS_SLOT_AIV0,
  MS_SLOT_AIV1,
  MS_N_SLOTS
};

typedef enum
{
  MS_NODE_SUBMIT,  /* runs a kernel */
  MS_NODE_DUMMY,   /* a join point, or a modular task */
  MS_NODE_ALLOC,   /* an allocation, which the recorder does not see */
  MS_NODE_UNKNOWN, /* the file does not say */
} MsNodeKind;

typedef struct
{
  guint64 id;
  gint32 kernels[MS_N_SLOTS]; /* func ids; -1 for an unused slot */
  guint32 blocks;             /* at least 1 */
  guint32 position;           /* in tasks[], which is in submission order; MS_NONE if not listed */
  guint32 first_arg, n_args;
  guint8 kind; /* MsNodeKind */
  guint8 early_dispatch, manual_scope, has_blocks;
} MsDepsNode;

/* A field of a view that is there but is not made of integers. MS_NONE stands for one that is absent. */
#define MS_DEPS_INVALID (MS_NONE - 1)
#define MS_DEPS_NO_OFFSET G_MININT64

/* Which elements of a buffer something touches: start + the sum of index[k] * strides[k]. */
typedef struct
{
  gint64 start;           /* MS_DEPS_NO_OFFSET if absent; -1 if invalid */
  guint32 shape, strides; /* lists */
  guint32 offsets;        /* a list; version 2 has it in place of start and strides */
  guint32 dtype;          /* a word */
} MsView;

/* The words that MsDeps.words begins with. */
enum
{
  MS_ARG_INPUT,
  MS_ARG_INOUT,
  MS_ARG_OUTPUT_EXISTING,
  MS_ARG_OUTPUT,
  MS_OVERLAP_COVERED,
  MS_SOURCE_EXPLICIT,
  MS_SOURCE_CREATOR,
  MS_SOURCE_TENSORMAP
};

typedef struct
{
  MsView view;
  gint32 index;
  guint32 type;         /* a word, or MS_NONE */
  guint32 tensor;       /* or MS_NONE */
  gboolean is_inferred; /* the file does not give its tensor */
} MsDepsArg;

typedef struct
{
  guint64 id, address, elements;
  gint64 version;
  guint32 dtype;     /* a word, or MS_NONE */
  guint32 raw_shape; /* a list; version 2 has it in place of elements */
  guint32 position;  /* in tensors[]; MS_NONE if it is only mentioned */
  guint8 has_address, has_elements;
} MsDepsTensor;

typedef enum
{
  MS_DEP_WAIT = 1 << 0,   /* orders execution */
  MS_DEP_RETAIN = 1 << 1, /* keeps the producer's memory */
} MsDepFlags;

/* One reason for a dependency: an element of edges[]. */
typedef struct
{
  guint32 pair;
  guint32 source; /* a word, or MS_NONE */
  guint32 flags;  /* MsDepFlags */
} MsDepsRow;

/* The tensor side of a row. */
typedef struct
{
  MsView consumer, producer;
  gint32 arg;      /* the consumer's; -1 for none */
  guint32 tensor;  /* or MS_NONE */
  guint32 overlap; /* a word, or MS_NONE */
} MsDepsAccess;

typedef struct
{
  MsRuntime runtime;
  gboolean has_task_list;
  gboolean knows_early_dispatch; /* some task says whether it has the flag */

  MsDepsNode *nodes; /* by ascending id */
  MsDigraph graph;   /* an edge for each distinct pair, ordered by its ends */
  guint8 *pair_flags;
  guint32 *pairs_in_file_order; /* by their first rows */
  MsDepsRow *rows;              /* in file order */
  guint32 n_rows;
  MsBuckets rows_by_pair;
  MsStringPool *words;

  /* Empty if tensors were not asked for. */
  MsDepsAccess *accesses; /* one for each row, or NULL */
  MsDepsArg *args;
  MsDepsTensor *tensors;
  guint32 n_tensors, n_listed_tensors;
  MsStringPool *lists;
} MsDeps;

MsDeps *
ms_deps_read (const char *path, gboolean with_tensors, GPtrArray *notices, MsJob *job, GError **error);

/* The graph of @count dependencies, each a producer's id and then a consumer's. */
MsDeps *ms_deps_new_from_pairs (const guint64 *ids, guint32 count);
void ms_deps_free (MsDeps *self);

/* Returns the node with @id, or MS_NONE. */
guint32 ms_deps_find (const MsDeps *self, guint64 id);

/* Returns the edge between two nodes, or MS_NONE. */
guint32 ms_deps_find_pair (const MsDeps *self, guint32 from, guint32 to);

/* Returns NULL if @node has no argument of that @index. */
const MsDepsArg *ms_deps_find_arg (const MsDeps *self, guint32 node, gint32 index);

const char *ms_node_kind_get_name (MsNodeKind kind);

/* Returns 1 if it uses a matrix core, plus 2 if it uses a vector core. */
guint ms_deps_node_get_engines (const MsDepsNode *node);

/* Returns the first func id in use, or -1. */
gint32 ms_deps_node_get_kernel (const MsDepsNode *node);

/* Replaces the contents of @values, an array of gint64. Returns FALSE if @list is absent or invalid. */
gboolean ms_deps_get_list (const MsDeps *self, guint32 list, GArray *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsDeps, ms_deps_free)
