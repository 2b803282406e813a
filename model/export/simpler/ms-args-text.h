/* The texts of simpler's dump viewer. Users compare them with files that they have, so they never vary. */

#pragma once

#include "model/formats/args-dump/ms-args-dump.h"
#include "model/io/ms-output.h"

/* @indexes holds guint32. */
void
ms_args_write_listing (const MsArgsDump *dump, const GArray *indexes, gboolean is_filtered, MsOutput *out);

/* Fails only if the payload cannot be read. */
gboolean
ms_args_write_record (const MsArgsDump *dump, guint32 index, MsOutput *out, MsJob *job, GError **error);
