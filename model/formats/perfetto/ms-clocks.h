/* From the timestamps of packets to the trace's clock.
 *
 * A first reading converts each event by the snapshots so far. One that comes later may bear on it too, and
 * then ms_clocks_settle() asks for a second reading. */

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

/* Ends the first reading. Returns TRUE if some of its times may be wrong, and so the file must be read again.
 */
gboolean ms_clocks_settle (MsClocks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsClocks, ms_clocks_free)
