/* Folded stacks: a line "root;caller;leaf 42" for each stack. */

#pragma once

#include "model/core/ms-run.h"

extern const MsFormat ms_format_folded;
extern const MsOption ms_option_no_diff;

/* Whether the file at @path has the name of folded stacks, or mostly begins with such lines. */
gboolean ms_folded_recognise (const char *path);

/* Whether it has that name, or begins with so many stacks and nothing else that it can be no log. */
gboolean ms_folded_is_certain (const char *path);

/* Returns @directory if it holds files with such names. */
char *ms_folded_find (const char *directory);

/* Why a profiler may have left a directory empty, translated. */
const char *ms_folded_explain_empty_directory (void);

extern const MsOption ms_option_flame_chart;

/* @run must have been read with that option. Fails if it is not of folded stacks. */
MsCallTree *ms_folded_build_chart (MsRun *run, gboolean reversed, MsJob *job, GError **error);
