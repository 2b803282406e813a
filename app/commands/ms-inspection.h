#pragma once

#include "model/core/ms-run.h"

/* Returns what the inspector says of @ref: the format's description, and what the analyses know of it.
 * For MS_NO_REF, that is of the whole run. */
MsReport *ms_inspect (MsRun *run, MsRef ref, MsJob *job, GError **error);
