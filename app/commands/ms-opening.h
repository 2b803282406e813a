/* What the window, which knows no format, asks of the readers as it opens a run. */

#pragma once

#include "model/formats/ms-formats.h"

/* Asks readers to offer their other views as a run's alternatives. A choice already made is kept. */
void ms_opening_offer_alternatives (MsOptions *options);

/* Returns the one source that merges the several runs in a directory; NULL if they cannot be merged. */
GPtrArray *ms_opening_discover_merged (const char *path, MsJob *job);

/* Returns the path to open if an alternative of @run is a run of its own; else NULL. */
char *ms_opening_find_part (const MsRun *run, const char *alternative);
