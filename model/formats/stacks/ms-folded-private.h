#pragma once

#include "model/formats/stacks/ms-folded.h"

/* One accepted line. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  double weight, baseline;
  guint32 node;
} MsFoldedLine;

typedef struct
{
  guint64 n_lines;                  /* accepted */
  guint64 n_skipped, first_skipped; /* the latter is a line number */
  gboolean is_cut_off;
} MsFoldedFile;

typedef struct
{
  MsCallTree *tree;
  GArray
      *ends_stack; /* guint64, with a bit for each node: whether some line ends there, even with no weight */
  MsFoldedFile *files;
  guint n_files;
  GArray *lines; /* MsFoldedLine, file after file; NULL for a single file, unless a chart is wanted */
  gboolean is_polyml;
} MsFolded;

/* Reads the files at @paths, and replaces the run's names with theirs. */
MsFolded *ms_folded_read (MsRun *run,
                          const GPtrArray *paths,
                          gboolean may_compare,
                          gboolean keeps_lines,
                          MsJob *job,
                          GError **error);
void ms_folded_free (MsFolded *self);

#define MS_FOLDED_SAMPLE_SIZE 100

/* Of the first lines that are not blank or comments: how many end in a weight, and how many have a “;”. */
typedef struct
{
  guint n_lines, n_weighed, n_nested;
} MsFoldedSample;

MsFoldedSample ms_folded_sample_lines (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsFolded, ms_folded_free)
