/* speedscope's own JSON, with evented and sampled profiles. */

#pragma once

#include "model/core/ms-run.h"

extern const MsFormat ms_format_speedscope;
