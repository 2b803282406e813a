/* The parts of Trace Event JSON that every layout of it shares. Each event begins with the comma after the
 * one before. */

#pragma once

#include "model/export/ms-put.h"

typedef struct
{
  gint64 pid, tid;
} MsThreadId;

/* Leaves the array of events open. Do not drain before the first event, which looks back for the bracket. */
void ms_chrome_begin (GString *out);

/* Leaves the event's object open. */
static inline void
ms_chrome_begin_event (GString *out, const char *phase, MsThreadId thread)
{
  ms_put (ms_put (out, out->len > 0 && out->str[out->len - 1] == '[' ? "\n{\"ph\":\"" : ",\n{\"ph\":\""),
          phase);
  ms_put_int (out, "\",\"pid\":", thread.pid);
  ms_put_int (out, ",\"tid\":", thread.tid);
}

void ms_chrome_name_process (GString *out, gint64 pid, const char *name, gint64 sort_index);
void ms_chrome_name_thread (GString *out, MsThreadId thread, const char *name);

/* One end of an arrow, left open. @name must need no escaping. */
static inline void
ms_chrome_begin_flow (GString *out,
                      gboolean is_end,
                      const char *name,
                      guint64 id,
                      MsThreadId thread,
                      gint64 ns)
{
  ms_chrome_begin_event (out, is_end ? "f" : "s", thread);
  ms_put (
      ms_put (out, is_end ? ",\"bp\":\"e\",\"cat\":\"flow\",\"name\":\"" : ",\"cat\":\"flow\",\"name\":\""),
      name);
  ms_put_uint (out, "\",\"id\":", id);
  ms_put_us (out, ",\"ts\":", ns);
}
