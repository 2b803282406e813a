/* The commands for simpler's runs. Flags have the names and meanings of the scripts that these replace. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_simpler_commands[];

extern const MsOption ms_option_one_run, ms_option_tolerance;

/* Of `deps`, and of pictures of the graph. */
extern const MsOption ms_option_edge_mode, ms_option_tensor_info;
