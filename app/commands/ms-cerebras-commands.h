/* The commands for runs of the Cerebras simulator. Flags have the names of the tools that these replace. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_cerebras_commands[];
