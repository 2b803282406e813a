/* An NPU profile in prof_parser's own two layouts. */

#pragma once

#include "model/core/ms-run.h"
#include "model/io/ms-output.h"

void ms_npu_write_chrome (MsRun *run, gboolean with_variants, MsOutput *out);
void ms_npu_write_text (MsRun *run, gboolean with_variants, MsOutput *out);
