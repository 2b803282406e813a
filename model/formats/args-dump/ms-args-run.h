/* An args dump as part of a run: by itself, or with the capture and graph that name its tasks. */

#pragma once

#include "model/core/ms-run.h"
#include "model/formats/args-dump/ms-args-dump.h"

extern const MsFormat ms_format_simpler_args;

extern const MsOption ms_option_args_task;

/* With this flag, the rest of the run directory is read only if the task is given by its label. */
extern const MsOption ms_option_args_alone;

/* Returns the directory of the run whose dump has the manifest at this path. */
char *ms_args_get_run_directory (const char *manifest);

/* Gives @run the dump in @directory, if there is one. It is read on first use. */
void ms_args_attach (MsRun *run, const char *directory);

/* @run must have MS_SHAPE_TENSORS. Once this has succeeded, it is quick and cannot fail. */
const MsArgsDump *ms_args_get (MsRun *run, MsJob *job, GError **error);

/* Returns the task or node with @id, if the run has one. */
MsRef ms_args_find_task (MsRun *run, guint64 id);

/* Returns the dump's number for the task that @ref stands for, or that has the id or label @text; MS_NONE if
 * it has no records. */
guint32 ms_args_number_ref (MsRun *run, MsRef ref);
guint32 ms_args_number_text (MsRun *run, const char *text);

/* Appends the label of a record's task, or else its id. */
void ms_args_append_task (MsRun *run, const MsArg *arg, GString *out);

/* Returns the name of the kernel of a record's task, or NULL. */
const char *ms_args_get_kernel (MsRun *run, const MsArg *arg);
