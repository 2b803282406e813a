/* The names of kernels by func id, from name_map*.json or kernel_config.py. */

#pragma once

#include "model/core/ms-notices.h"

typedef struct
{
  GHashTable *names;  /* func id to name */
  char *orchestrator; /* may be NULL */
} MsNameMap;

MsNameMap *ms_name_map_new (void);
MsNameMap *ms_name_map_read (const char *path, GError **error);

/* The file is Python. It is tokenised, never run. */
MsNameMap *ms_name_map_read_kernel_config (const char *path, GPtrArray *notices, GError **error);
void ms_name_map_free (MsNameMap *self);

/* An empty name counts as none. */
void ms_name_map_set (MsNameMap *self, gint32 func, const char *name, gsize length);
gboolean ms_name_map_has (const MsNameMap *self, gint32 func);

/* Appends the mapped name, or one like func_27_ab. */
void ms_name_map_append (const MsNameMap *self, gint32 func, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsNameMap, ms_name_map_free)
