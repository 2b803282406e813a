/* Trace Event JSON, as Chromium, PyTorch, clang and many scripts write it. */

#pragma once

#include "model/core/ms-run.h"

extern const MsFormat ms_format_chrome_json;
