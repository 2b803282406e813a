/* Events that have been parsed, on any thread, and are yet to be added to a trace. */

#pragma once

#include "model/formats/trace-event/ms-trace-builder.h"

typedef struct
{
  MsTraceEvent event; /* its names and other texts are in the batch's texts */
  guint32 pid, tid;
  MsText args;
} MsParsedEvent;

typedef struct
{
  MsJson *json;
  MsJsonKeys keys;
  MsStringPool *texts; /* kept from one use to the next */
  MsParsedEvent *events;
  guint32 n_events, capacity;
  gsize n_taken;     /* bytes, to the end of the last whole event */
  gboolean is_exact; /* nothing but a comma follows that */
} MsEventBatch;

MsEventBatch *ms_event_batch_new (void);
void ms_event_batch_free (MsEventBatch *self);

/* Parses the elements that @text begins with, up to the first that is malformed or may not be whole.
 * @is_whole says that the text does not end within a number or a word. */
void ms_event_batch_parse (MsEventBatch *self, MsText text, gboolean is_whole);
