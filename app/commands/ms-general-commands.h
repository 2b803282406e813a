/* The commands for every format. */

#pragma once

#include "app/commands/ms-command.h"
#include "model/formats/cerebras/ms-channels.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/stacks/ms-folded.h"

/* Of every reader, for a command that takes any format. */
#define MS_READER_OPTIONS                                                                     \
  &ms_option_deps_json, &ms_option_func_names, &ms_option_kernel_config, &ms_option_host_log, \
      &ms_option_no_diff, MS_NPU_READER_OPTIONS, MS_CEREBRAS_READER_OPTIONS

/* NULL-terminated. The last applies to every run. */
extern const MsCommand *const ms_general_commands[];
