/* simpler's task ids. Nothing in an id says which layout it has: the file's runtime does. */

#pragma once

#include "model/io/ms-json.h"

typedef enum
{
  MS_RUNTIME_UNSTATED, /* an older file: rings, as both runtimes once had */
  MS_RUNTIME_TMR,      /* tensormap_and_ringbuffer: ring in bits 39:32 */
  MS_RUNTIME_HBG,      /* host_build_graph: space in bits 63:62, parent in bits 51:32 */
} MsRuntime;

/* Returns NULL for MS_RUNTIME_UNSTATED. */
const char *ms_runtime_get_name (MsRuntime runtime);

/* Reads a runtime's name, or null. Any other value is a fault. */
MsRuntime ms_runtime_read (MsJson *json);

gboolean ms_task_id_fits (MsRuntime runtime, guint64 id);

/* Appends r1t7, t7, g3t7 or p7; hexadecimal for an id that does not fit. */
void ms_task_id_append_label (GString *out, MsRuntime runtime, guint64 id);

/* Reads a label, or an id in decimal or 0x hexadecimal. */
gboolean ms_task_id_parse (MsRuntime runtime, const char *text, guint64 *id);

/* Ids of one ring, or of one space and parent, have the same scope. */
guint32 ms_task_id_get_scope (MsRuntime runtime, guint64 id);

/* Returns whether @id is a sub-task, and if so gives the id of its modular task. */
gboolean ms_task_id_get_parent (MsRuntime runtime, guint64 id, guint64 *parent);

/* The number of a sub-task within its modular task. */
guint32 ms_task_id_get_local (MsRuntime runtime, guint64 id);
