/* Reads arrays of JSON events into a trace, on several threads. */

#pragma once

#include "model/formats/trace-event/ms-trace-builder.h"

typedef struct MsEventArrays MsEventArrays;

MsEventArrays *ms_event_arrays_new (MsTraceBuilder *builder, MsStringPool *names);
void ms_event_arrays_free (MsEventArrays *self);

/* Hands whole slices, whose phase is X, to @take and not to the trace. Of an event only the times, the
 * category and the thread are set. */
typedef void (*MsEventTaker) (gpointer data, const MsTraceEvent *event, MsText name, MsText args);
void ms_event_arrays_divert (MsEventArrays *self, MsEventTaker take, gpointer data);

/* Consumes the next value of @json, which is left with any fault. */
void ms_event_arrays_read (MsEventArrays *self, MsJson *json);
