/* What profilers say about a frame in its name. */

#pragma once

#include "model/core/ms-call-tree.h"

/* The entries that Poly/ML's profiler writes besides ML functions. */
typedef enum
{
  MS_POLYML_GC,
  MS_POLYML_RTS,
  MS_POLYML_UNATTRIBUTED,
  MS_POLYML_PHASE, /* if it is the stack's only frame. This kind and the next do not prove that a profile is
                      Poly/ML's */
  MS_POLYML_OTHER,
} MsPolymlKind;

MsPolymlKind ms_polyml_classify (const char *name);

/* Colours by the suffixes _[k], _[j], _[i] and _[w], which are hidden; separators are grey. */
extern const MsFrameStyle ms_frame_style_suffixes;

/* The same, with a colour for each Poly/ML kind. */
extern const MsFrameStyle ms_frame_style_polyml;
