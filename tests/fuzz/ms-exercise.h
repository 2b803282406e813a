/* Does to an input all that the two programs can: opens it, and takes it through the reports, the inspector,
 * the painters and the exports. A refusal is fine; what else goes wrong is for an assertion or a sanitizer.
 */

#pragma once

#include "app/commands/ms-command.h"
#include "model/io/ms-input.h"

/* Unpacks @bundle in @folder, and removes that afterwards. Unless @is_thorough, it takes a sample of the
 * steps, which the bytes decide. Returns whether the input was accepted. */
gboolean ms_exercise (MsText bundle, const char *folder, gboolean is_thorough);

/* Whether to take a step that is worth its time for one input in @rarity. */
gboolean ms_exercise_takes (guint rarity);

/* Asserts that there is either a result or a message, and clears that. Returns @succeeded. */
gboolean ms_exercise_check (gboolean succeeded, GError **error);

/* Writes @report in every format, and paints it. @command may be NULL. */
void ms_exercise_report (const MsReport *report, const MsCommand *command);

void ms_exercise_commands (MsRun *run);
void ms_exercise_exports (MsRun *run, const MsOptions *options);
void ms_exercise_views (MsRun *run);
void ms_exercise_report_painters (const MsReport *report);

/* Asserts that the scanner reads a file alike whatever its buffer. */
void ms_exercise_scanner (const char *path);
