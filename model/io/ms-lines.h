/* The lines of a text file of any size. They end in line feeds, or in carriage returns if the start of the
 * file has only those. */

#pragma once

#include "model/io/ms-input.h"

#define MS_LINES_MAX_LENGTH (256 << 20)

typedef struct
{
  guint64 number; /* of the last line returned, from 1 */

  /*< private >*/
  MsInput *input;
  char *buffer;
  gsize capacity, start, end;
  gboolean ended;
  char terminator; /* NUL until the first text has been seen */
  GError *error;
} MsLines;

MsLines *ms_lines_open (const char *path, MsJob *job, GError **error);
void ms_lines_free (MsLines *self);

/* Returns FALSE at the end or on failure. @line lacks its last terminating byte, and is good until the next
 * call. */
gboolean ms_lines_next (MsLines *self, MsText *line);

/* Reports the failure, if any. Compressed data that stops short is MS_ERROR_TRUNCATED, and its last, partial
 * line is not returned. */
gboolean ms_lines_finish (MsLines *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsLines, ms_lines_free)
