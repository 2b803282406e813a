/* Looking for files by name. A name also matches with .gz appended, and names are compared without it. */

#pragma once

#include "model/core/ms-job.h"

/* Returns the paths of all in @directory whose names begin with @prefix, bytewise. An unreadable one has
 * none. */
GPtrArray *ms_files_list (const char *directory, const char *prefix);

/* Returns the paths of the regular files in @directory that match the glob @pattern, bytewise by name.
 * Where both forms of a name exist, only the plain one is listed. An unreadable directory has none. */
GPtrArray *ms_files_match (const char *directory, const char *pattern);

/* Returns the last of those, or NULL. */
char *ms_files_find (const char *directory, const char *pattern);

/* Returns the path of the wanted file in @directory, or NULL. */
typedef char *(*MsFileFinder) (const char *directory);

/* Returns what @finder finds in @root and every directory below it, ordered component by component.
 * Links to directories are not followed. */
GPtrArray *ms_files_search (const char *root, MsFileFinder finder, MsJob *job);

/* In nanoseconds since the epoch; 0 if unknown. */
gint64 ms_files_get_mtime (const char *path);

/* Orders an array of paths by descending mtime; among equals, the later in the array comes first. */
void ms_files_sort_newest_first (GPtrArray *paths);

/* Whether both paths lead to one existing file. */
gboolean ms_files_are_same (const char *a, const char *b);

/* The last component of @path made absolute, as valid UTF-8. */
char *ms_files_get_name (const char *path);

/* Removes a directory that we made, with all that is in it. Links are removed and not followed. */
void ms_files_remove_tree (const char *path);
