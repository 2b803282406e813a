#include "model/io/ms-lines.h"

#define FIRST_CAPACITY (128 << 10)

MsLines *
ms_lines_open (const char *path, MsJob *job, GError **error)
{
  MsInput *input = ms_input_open (path, MS_INPUT_TEXT, job, error);

  if (input == NULL)
    return NULL;

  MsLines *self = g_new (MsLines, 1);

  *self = (MsLines){ .input = input, .buffer = g_malloc (FIRST_CAPACITY), .capacity = FIRST_CAPACITY };
  return self;
}

void
ms_lines_free (MsLines *self)
{
  ms_input_close (self->input);
  g_clear_error (&self->error);
  g_free (self->buffer);
  g_free (self);
}

static void
refill (MsLines *self)
{
  gssize count = -1;

  self->end -= self->start;
  if (self->start > 0)
    memmove (self->buffer, self->buffer + self->start, self->end);
  self->start = 0;
  if (self->end >= MS_LINES_MAX_LENGTH)
    ms_fail (&self->error, MS_ERROR_LIMIT, _ ("%s: line %llu is longer than the limit of %d MiB"),
             ms_input_get_path (self->input), (unsigned long long) self->number + 1,
             MS_LINES_MAX_LENGTH >> 20);
  else
    {
      if (self->end > self->capacity / 2)
        self->buffer = g_realloc (self->buffer, self->capacity *= 2);
      count = ms_input_read (self->input, self->buffer + self->end,
                             MIN (self->capacity - self->end, FIRST_CAPACITY), &self->error);
    }
  self->end = count >= 0 ? self->end + (gsize) count : 0;
  self->ended = count <= 0;
  if (self->terminator == '\0' && self->end > 0)
    self->terminator =
        memchr (self->buffer, '\n', self->end) == NULL && memchr (self->buffer, '\r', self->end - 1) != NULL
            ? '\r'
            : '\n';
}

gboolean
ms_lines_next (MsLines *self, MsText *line)
{
  const char *feed = memchr (self->buffer + self->start, self->terminator, self->end - self->start);

  while (feed == NULL && !self->ended)
    {
      gsize searched = self->end - self->start;

      refill (self);
      if (!self->ended)
        feed = memchr (self->buffer + searched, self->terminator, self->end - searched);
    }
  if (self->start == self->end)
    return FALSE;
  line->text = self->buffer + self->start;
  line->length = feed != NULL ? (gsize) (feed - line->text) : self->end - self->start;
  self->start += line->length + (feed != NULL);
  self->number++;
  return TRUE;
}

gboolean
ms_lines_finish (MsLines *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}
