/* What the tests share: a scratch folder, fixtures, and the commands run in-process. */

#pragma once

#include "app/commands/ms-command.h"

#include <json-glib/json-glib.h>

/* Starts GLib's test framework, with a scratch folder for each test, which is removed at the end. */
void ms_test_init (int *argc, char ***argv);

/* Returns the path of @name in the scratch folder. It lives as long as the program. */
const char *ms_test_path (const char *name);

/* Writes a file there, making its folders, and returns its path. A negative @length means NUL-terminated. */
const char *ms_test_write (const char *name, const void *bytes, gssize length);

/* The same for JSON that is written with ' for ". */
const char *ms_test_write_json (const char *name, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Appends @bytes to @out as one gzip member. */
void ms_test_gzip (GString *out, const void *bytes, gsize length);

/* Opens @path as the window does. @options may be NULL. */
MsRun *ms_test_try_load (const char *path, const MsOptions *options, GError **error);
MsRun *ms_test_load (const char *path);

/* Asserts that @path is refused with a message that names it and contains @word. */
void ms_test_assert_refused (const char *path, const char *word);

gboolean ms_test_has_notice (const MsRun *run, const char *word);

/* Runs a command with options given as a name and a value each, then NULL, and returns its output. */
char *
ms_test_write_report (MsRun *run, const char *command, MsReportFormat format, ...) G_GNUC_NULL_TERMINATED;

/* Asserts that the JSON @actual has all that @expected has, which is written with ' for ". Objects may have
 * more members; arrays must match in length; numbers within 1e-9. */
void ms_test_assert_json (const char *actual, const char *expected);

/* Asserts that of a command's JSON, with default options. */
void ms_test_assert_report (MsRun *run, const char *command, const char *expected);

/* A generator with the same seed on every run. */
GRand *ms_test_new_random (void);
