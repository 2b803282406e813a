/* `makespan-cli args`, and what the window's page shares with it. */

#pragma once

#include "app/commands/ms-command.h"
#include "model/analysis/ms-args-report.h"

/* Both are NULL-terminated. */
extern const MsCommand *const ms_args_commands[];
extern const MsOption *const ms_args_options[];

/* The filter borrows from @options. */
MsArgsFilter ms_args_get_filter (const MsOptions *options);

/* Writes a text file in @folder, which is made if need be, for each of @indexes, an array of guint32. */
gboolean ms_args_export (MsRun *run, const GArray *indexes, const char *folder, MsJob *job, GError **error);
