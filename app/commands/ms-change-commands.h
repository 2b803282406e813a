/* What a change did, and what one would gain. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_change_commands[];
