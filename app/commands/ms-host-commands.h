/* The commands for simpler's host logs and rank trees. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_host_commands[];
