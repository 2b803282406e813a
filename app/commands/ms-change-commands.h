/* What a change did, and what one would gain. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_change_commands[];

/* Loads, both at once, those of the two @runs that are NULL, from the @sources in the same places. A source
 * that is given twice is read once. Fails if either does. */
gboolean ms_load_sides (const MsSource *const sources[2],
                        MsRun *runs[2],
                        const MsOptions *options,
                        MsJob *job,
                        GError **error);
