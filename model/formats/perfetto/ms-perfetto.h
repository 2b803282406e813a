/* Perfetto's protobuf traces: their track events. */

#pragma once

#include "model/core/ms-run.h"

extern const MsFormat ms_format_perfetto;

/* For what shows no slice's args: they are a third of the time and memory of a load. */
extern const MsOption ms_option_without_annotations;

/* Whether the first @length bytes of a file, which are all of it if @is_whole, are packets. */
gboolean ms_perfetto_recognise (const guint8 *head, gsize length, gboolean is_whole);
