/* Call trees as files. The writers stop early if @out fails. */

#pragma once

#include "model/core/ms-flame.h"
#include "model/io/ms-output.h"

/* A comparison has two columns. */
void ms_call_tree_write_folded (const MsCallTree *tree, MsOutput *out);
void ms_call_tree_write_speedscope (const MsCallTree *tree, const char *name, MsOutput *out);

typedef struct
{
  const char *title, *subtitle, *count_name; /* the last two may be NULL */
  double width, frame_height, least_width;   /* pixels */
  gboolean root_at_top, negated;
} MsFlameSvgOptions;

#define MS_FLAME_SVG_MARGIN 10

/* A picture that is complete without its script, which adds zoom and search. */
void ms_flame_write_svg (const MsFlame *flame, const MsFlameSvgOptions *options, MsOutput *out);
