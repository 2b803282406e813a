/* Interned strings, numbered from 0 in order of arrival. Reading is thread-safe once writing has stopped. */

#pragma once

#include "model/core/ms-base.h"

typedef struct MsStringPool MsStringPool;

MsStringPool *ms_string_pool_new (void);
void ms_string_pool_free (MsStringPool *self);

/* Interns text, replacing NUL and invalid UTF-8 with U+FFFD. A negative @length means NUL-terminated. */
guint32 ms_string_pool_intern (MsStringPool *self, const char *text, gssize length);

/* Interns @bytes as they are. */
guint32 ms_string_pool_intern_bytes (MsStringPool *self, gconstpointer bytes, gsize length);

/* Returns MS_NONE if @text was never interned. */
guint32 ms_string_pool_find (const MsStringPool *self, const char *text);

/* The result is NUL-terminated and lives as long as the pool. */
const char *ms_string_pool_get (const MsStringPool *self, guint32 id);
gsize ms_string_pool_get_length (const MsStringPool *self, guint32 id);
guint32 ms_string_pool_get_count (const MsStringPool *self);

/* The same on every machine and in every release of GLib, since colours derive from it. */
guint64 ms_hash_bytes (gconstpointer bytes, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsStringPool, ms_string_pool_free)
