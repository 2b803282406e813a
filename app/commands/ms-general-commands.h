/* The commands for every format. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. The last applies to every run. */
extern const MsCommand *const ms_general_commands[];
