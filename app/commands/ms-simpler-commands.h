/* The commands for simpler's runs. Flags have the names and meanings of the scripts that these replace. */

#pragma once

#include "app/commands/ms-command.h"

extern const MsCommand ms_command_stats, ms_command_critical_path;
