/* The packets of a trace, one at a time, with compressed ones replaced by their contents. */

#pragma once

#include "model/core/ms-job.h"
#include "model/formats/perfetto/ms-perfetto.pb-c.h"

/* Memory for unpacked messages that is released all at once. It is bounded, so a packet of too many fields
 * fails to unpack. */
typedef struct
{
  ProtobufCAllocator allocator;
  gboolean is_exhausted;

  /*< private >*/
  GPtrArray *blocks;
  char *next;
  gsize room, n_extra_bytes;
} MsArena;

MsArena *ms_arena_new (void);
void ms_arena_free (MsArena *self);
void ms_arena_reset (MsArena *self);

/* Whether it is time to reset it, lest it outgrow the memory that it keeps for reuse. */
gboolean ms_arena_is_nearly_full (const MsArena *self);

/* Called for each packet in order, but not always on one thread. @packet, and whatever is unpacked into
 * @arena, is good until it returns. FALSE ends the reading. */
typedef gboolean (*MsPacketFunc) (const MsPb__Packet *packet, MsArena *arena, gsize size, gpointer data);

/* Sets @truncated if the file ends inside a packet. Errors name the file and the offset. */
gboolean ms_packets_read (const char *path,
                          MsPacketFunc func,
                          gpointer data,
                          gboolean *truncated,
                          MsJob *job,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsArena, ms_arena_free)
