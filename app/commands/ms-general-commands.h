/* The commands for every format. */

#pragma once

#include "app/commands/ms-command.h"

extern const MsCommand ms_command_info;
