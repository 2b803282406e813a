/* The reports on profiles of Intel NPUs. */

#pragma once

#include "app/commands/ms-command.h"

/* NULL-terminated. */
extern const MsCommand *const ms_npu_commands[];

extern const MsOption ms_option_variants;
