/* `makespan-cli export`, and the flags by which the window describes what it shows. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_export_commands[];

extern const MsOption ms_option_overhead, ms_option_highlight, ms_option_direction, ms_option_engine;
extern const MsOption ms_option_title, ms_option_subtitle, ms_option_width, ms_option_frame_height,
    ms_option_least_width, ms_option_count_name, ms_option_reverse, ms_option_inverted, ms_option_negate;

/* Writes @format of the view that suits @run best. */
gboolean ms_export_run (MsRun *run,
                        const char *format,
                        const MsOptions *options,
                        MsOutput *out,
                        GPtrArray *notices,
                        GError **error);
