/* What the scanner's files share: ms-json.c moves through the structure, ms-json-values.c reads scalars. */

#pragma once

#include "model/io/ms-json.h"

/* Zero bytes after the end of the buffer, so that words and remembered keys can be compared without a bound.
 */
#define MS_JSON_PADDING 64

/* Reads more, keeping all from the cursor and the mark on. Returns FALSE at the end of the input. */
gboolean ms_json_refill (MsJson *self);

/* Records that the byte at the cursor is not @expected, which is translated. */
void ms_json_fail_syntax (MsJson *self, const char *expected);

char ms_json_skip_space (MsJson *self);

/* Moves to the next token and returns its first byte; NUL at the end. */
static inline char
ms_json_look (MsJson *self)
{
  if (G_LIKELY ((guchar) self->cursor[0] > ' '))
    return self->cursor[0];
  if (self->cursor[0] == ' ' && (guchar) self->cursor[1] > ' ')
    return *++self->cursor;
  return ms_json_skip_space (self);
}

/* Each consumes the token at the cursor. */
gboolean ms_json_scan_string (MsJson *self, MsText *text);

/* A number, true, false or null. */
gboolean ms_json_scan_bare (MsJson *self, MsText *text);
