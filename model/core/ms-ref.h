#pragma once

#include "model/core/ms-base.h"

typedef enum
{
  MS_REF_NONE,
  MS_REF_SLICE,  /* an item of the run's timeline */
  MS_REF_TASK,   /* one execution of a task, which may be many slices */
  MS_REF_NODE,   /* a node of the run's graph */
  MS_REF_EDGE,   /* an edge of the run's graph */
  MS_REF_GROUP,  /* a group of the run's timeline; the index is its id */
  MS_REF_NAME,   /* everything of one name; the index is in the run's names */
  MS_REF_FAMILY, /* everything whose name is of the same family as that name */
  MS_REF_ARG,    /* a record of the run's args dump */
} MsRefKind;

/* Names one thing in a run: what a selection holds and a table row links to. A zeroed MsRef names nothing. */
typedef struct
{
  MsRefKind kind;
  guint32 index;
} MsRef;

#define MS_NO_REF ((MsRef){ MS_REF_NONE, 0 })

/* An @index of MS_NONE gives MS_NO_REF. */
static inline MsRef
ms_ref (MsRefKind kind, guint32 index)
{
  return index == MS_NONE ? MS_NO_REF : (MsRef){ kind, index };
}

static inline gboolean
ms_ref_equal (MsRef a, MsRef b)
{
  return a.kind == b.kind && a.index == b.index;
}

static inline gboolean
ms_ref_is_name (MsRef ref)
{
  return ref.kind == MS_REF_NAME || ref.kind == MS_REF_FAMILY;
}
