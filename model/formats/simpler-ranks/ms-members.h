/* A small JSON object as a table from each key to the JSON text of its value. */

#pragma once

#include "model/io/ms-json.h"

/* @text may be NULL. */
GHashTable *ms_members_parse (const char *text);
GHashTable *ms_members_read_file (const char *path, GError **error);

/* These return FALSE and NULL if the member is absent or of another type. @self may be NULL. */
gboolean ms_members_get_int (GHashTable *self, const char *key, gint64 *value);
char *ms_members_get_string (GHashTable *self, const char *key);
