/* Several files as one input of a fuzzer. Each begins with a line "@@ PATH", and a line feed ends it. The
 * first is the one that is mutated, and the top of its path is what is opened. */

#pragma once

#include "model/io/ms-input.h"

typedef struct
{
  MsText name, content;
} MsBundled;

/* Takes the next file from @rest. Returns FALSE at the end. */
gboolean ms_bundle_next (MsText *rest, MsBundled *file);

/* Writes the files below @folder, but for those whose names could lead elsewhere. Returns the name to open,
 * or NULL. */
char *ms_bundle_unpack (MsText bundle, const char *folder);
