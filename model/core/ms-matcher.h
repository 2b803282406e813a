/* What a search box or a filter matches: text that contains the query, or that matches it as a regular
 * expression. Case is ignored. Thread-safe. */

#pragma once

#include "model/core/ms-string-pool.h"

typedef struct MsMatcher MsMatcher;

MsMatcher *ms_matcher_new (const char *query);
void ms_matcher_free (MsMatcher *self);
gboolean ms_matcher_test (const MsMatcher *self, const char *text);

/* Returns a flag for each of @names. */
guint8 *ms_matcher_test_names (const MsMatcher *self, const MsStringPool *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsMatcher, ms_matcher_free)
