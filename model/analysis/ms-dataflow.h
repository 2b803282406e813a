/* The proof that an edge from an allocator need not keep its buffer alive.
 *
 * An allocator o owns a buffer, and tasks a, t and b update it in place in that order. The edge from o to t
 * adds nothing if every byte that t touches came directly from an earlier writer and goes directly to a later
 * updater, both of which hold o alive themselves. Anything doubtful keeps the edge. */

#pragma once

#include "model/formats/simpler/ms-deps.h"

typedef enum
{
  MS_PROOF_HOLDS,
  MS_PROOF_NOT_AN_UPDATE,
  MS_PROOF_UNKNOWN_BYTES,
  MS_PROOF_NO_EARLIER_WRITER,
  MS_PROOF_NO_LATER_UPDATER,
} MsProof;

typedef struct MsDataflow MsDataflow;

/* @deps must have been read with its tensors. */
MsDataflow *ms_dataflow_new (const MsDeps *deps);
void ms_dataflow_free (MsDataflow *self);

/* Tries the proof on every creator row of @pair, and returns the first rule that fails. */
MsProof ms_dataflow_prove (MsDataflow *self, guint32 pair);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsDataflow, ms_dataflow_free)
