#pragma once

#include "model/analysis/ms-reduction.h"
#include "model/formats/simpler/ms-simpler.h"

/* A simpler graph as one edge mode leaves it. It is the subject of the report below. */
typedef struct
{
  MsRun *run;
  const MsDeps *deps;
  MsEdgeMode mode;            /* as applied: full if there is a cycle */
  const guint8 *redundant;    /* NULL in the full mode */
  GArray *selected, *dropped; /* the pairs that the mode selects, and those that are redundant */
  guint32 *fanin, *fanout;    /* by node, of the selected pairs */
  gboolean has_bare_labels;
} MsDepsSelection;

/* Appends the label that reports give a node: a bare number if every label would be t and a number. */
void ms_deps_selection_append_label (const MsDepsSelection *self, guint32 node, GString *out);

MsReport *ms_deps_report (MsRun *run, MsEdgeMode mode, gboolean with_tensors, MsJob *job, GError **error);
