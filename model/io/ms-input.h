/* A file read from start to end through a fixed buffer, with gzip undone. Nothing is mapped, because
 * producers overwrite their output while it is open and a truncated mapping kills the process. */

#pragma once

#include "model/core/ms-job.h"
#include "model/core/ms-string-pool.h"

/* Not NUL-terminated, and good until the next call to the reader that gave it. */
typedef struct
{
  const char *text;
  gsize length;
} MsText;

static inline gboolean
ms_text_is (MsText span, const char *word)
{
  return span.length == strlen (word) && memcmp (span.text, word, span.length) == 0;
}

/* Returns where @word, which must not be empty, first occurs in @span; or NULL. */
static inline const char *
ms_text_find (MsText span, const char *word)
{
  const char *end = span.text + span.length;
  gsize length = strlen (word);

  for (const char *at = span.text; (at = memchr (at, *word, (gsize) (end - at))) != NULL; at++)
    if ((gsize) (end - at) >= length && memcmp (at, word, length) == 0)
      return at;
  return NULL;
}

/* Interns the name of a frame or slice. An empty one is "(unnamed)" in every locale, since reports carry it
 * as data. */
static inline guint32
ms_intern_name (MsStringPool *names, MsText name)
{
  return name.length > 0 ? ms_string_pool_intern (names, name.text, (gssize) name.length)
                         : ms_string_pool_intern (names, "(unnamed)", -1);
}

typedef struct MsInput MsInput;

typedef enum
{
  MS_INPUT_BINARY,
  MS_INPUT_TEXT, /* yields UTF-8: a byte order mark names the encoding and is dropped */
} MsInputMode;

/* Errors name the file. The bytes read count as @job's progress, and cancelling it fails the next read. */
MsInput *ms_input_open (const char *path, MsInputMode mode, MsJob *job, GError **error);
void ms_input_close (MsInput *self);

/* Returns the number of bytes read, 0 at the end, or -1. Gzip data that stops short is MS_ERROR_TRUNCATED. */
gssize ms_input_read (MsInput *self, void *buffer, gsize size, GError **error);

/* Reads until @buffer is full or the input ends. Returns as ms_input_read() does. */
gssize ms_input_read_fully (MsInput *self, void *buffer, gsize size, GError **error);

const char *ms_input_get_path (const MsInput *self);

/* The size on disk. */
guint64 ms_input_get_size (const MsInput *self);

/* Returns the line, from 1, that holds byte @offset of what a text input yields. It reads the file again. */
guint64 ms_input_find_line (const char *path, guint64 offset);

/* Reads a small text file whole. One that yields more than @limit bytes is refused. */
GString *ms_input_read_text (const char *path, gsize limit, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsInput, ms_input_close)
