/* Reads arrays of JSON events into a trace, on several threads. */

#pragma once

#include "model/formats/trace-event/ms-trace-builder.h"

typedef struct MsEventArrays MsEventArrays;

MsEventArrays *ms_event_arrays_new (MsTraceBuilder *builder, MsStringPool *names);
void ms_event_arrays_free (MsEventArrays *self);

/* Consumes the next value of @json, which is left with any fault. */
void ms_event_arrays_read (MsEventArrays *self, MsJson *json);
