/* The command line, as the table of commands defines it. */

#pragma once

#include "app/commands/ms-command.h"

typedef struct
{
  const MsCommand *command; /* NULL to choose by what PATH is */
  GStrv paths;
  MsOptions *options;
} MsArguments;

extern const MsOption ms_option_format, ms_option_table, ms_option_output;

/* Prints the help or the version and exits, if they are asked for. Fails with MS_ERROR_USAGE. */
gboolean ms_arguments_parse (MsArguments *self, char **argv, GError **error);
void ms_arguments_clear (MsArguments *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsArguments, ms_arguments_clear)
