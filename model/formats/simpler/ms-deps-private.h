#pragma once

#include "model/formats/simpler/ms-deps.h"

/* A graph as it is read, with its nodes numbered in order of appearance. */
typedef struct
{
  MsDeps *deps;
  MsIdMap node_numbers;
  GArray *nodes, *rows;
  GArray *ends; /* an MsEdge for each row */
  gboolean has_bare_pairs;
} MsDepsDraft;

void ms_deps_draft_init (MsDepsDraft *self);
guint32 ms_deps_draft_add_node (MsDepsDraft *self, guint64 id);
void ms_deps_draft_add_row (MsDepsDraft *self, guint64 pred, guint64 succ, guint32 source, MsDepFlags flags);

/* Sorts and indexes the graph, and clears the draft. */
MsDeps *ms_deps_draft_finish (MsDepsDraft *self);
