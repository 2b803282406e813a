/* A look at the start of a file: enough to tell its format. */

#pragma once

#include "model/io/ms-input.h"

#define MS_PROBE_HEAD_SIZE (64 << 10)

typedef struct
{
  char *path;
  GString *head;      /* its first bytes, with gzip undone */
  GString *text;      /* its first text, as UTF-8 */
  GHashTable *keys;   /* the top-level keys of a JSON object, to their values if those are strings */
  GError *json_error; /* what stopped the reading of those keys, if anything */
} MsProbe;

typedef gboolean (*MsProbeTest) (const MsProbe *probe);

/* Returns at most MS_PROBE_HEAD_SIZE bytes. */
GString *ms_probe_read_head (const char *path, MsInputMode mode, GError **error);

/* Reads keys until @is_settled. */
MsProbe *ms_probe_new (const char *path, MsProbeTest is_settled, MsJob *job, GError **error);
void ms_probe_free (MsProbe *self);

static inline gboolean
ms_probe_has (const MsProbe *self, const char *key)
{
  return g_hash_table_contains (self->keys, key);
}

static inline const char *
ms_probe_skip_space (const char *text)
{
  return text + strspn (text, " \t\r\n");
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsProbe, ms_probe_free)
