/* From the timestamps of packets to the trace's clock.
 *
 * The snapshots that relate two clocks may come after the events that need them. So a first reading only
 * collects them and converts nothing, which is right unless ms_clocks_settle() says otherwise. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/formats/perfetto/ms-perfetto.pb-c.h"

typedef struct MsClocks MsClocks;

MsClocks *ms_clocks_new (void);
void ms_clocks_free (MsClocks *self);

void ms_clocks_add_snapshot (MsClocks *self, guint32 sequence, const MsPb__Snapshot *snapshot);

/* Returns the time of a timestamp, in ns. A @clock of 0 is the trace's. Each packet's timestamp must pass
 * through here, since it may advance an incremental clock; @is_event says whether the time will be used. */
gint64 ms_clocks_read (MsClocks *self, guint32 sequence, guint32 clock, guint64 timestamp, gboolean is_event);

/* Ends the first reading. Returns TRUE if some events need converting, and so the file must be read again. */
gboolean ms_clocks_settle (MsClocks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsClocks, ms_clocks_free)
