/* `makespan-cli args`, and what the window's page shares with it. */

#pragma once

#include "app/commands/ms-export.h"
#include "model/analysis/ms-args-report.h"

/* Both are NULL-terminated. */
extern const MsCommand *const ms_args_commands[];
extern const MsOption *const ms_args_options[];

/* The filter borrows from @options. */
MsArgsFilter ms_args_get_filter (const MsOptions *options);

/* Writes a text file for each record that passes the filters in the request's options. */
extern const MsExport ms_args_text_export;
