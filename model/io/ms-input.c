#include "model/io/ms-input.h"

#include "model/io/ms-expansion.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUFFER_SIZE (1 << 16)
#define HEAD_SIZE 4096

/* One step from the file's bytes to the caller's. */
typedef struct Stage
{
  struct Stage *source;  /* NULL for the file itself */
  GConverter *converter; /* NULL to pass the source's bytes on */
  gboolean between_members, source_ended;
  gsize start, end; /* what is left in the buffer */
  guchar buffer[BUFFER_SIZE];
} Stage;

struct MsInput
{
  char *path;
  int fd;
  guint64 size, n_read; /* bytes on disk */
  guint64 n_unpacked;
  struct timespec modified;
  guchar head[HEAD_SIZE]; /* the file's first bytes, as far as they have been read */
  MsJob *job;
  Stage *last;
};

static gssize
fail_with_errno (GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return -1;
}

/* What has been read may then be a mixture of two files. A log that only grows is not rewritten. */
static gboolean
was_rewritten (const MsInput *self)
{
  gsize length = MIN (self->n_read, HEAD_SIZE);
  guchar head[HEAD_SIZE];
  struct stat status;

  if (fstat (self->fd, &status) < 0
      || (status.st_mtim.tv_sec == self->modified.tv_sec && status.st_mtim.tv_nsec == self->modified.tv_nsec))
    return FALSE;
  return (guint64) status.st_size <= self->size || pread (self->fd, head, length, 0) != (gssize) length
         || memcmp (head, self->head, length) != 0;
}

static gssize
read_file (MsInput *self, void *buffer, gsize size, GError **error)
{
  gssize count;

  do
    count = read (self->fd, buffer, size);
  while (count < 0 && errno == EINTR);
  if (count < 0)
    return fail_with_errno (error);
  if (count == 0 && size > 0 && (self->n_read < self->size || was_rewritten (self)))
    {
      ms_fail (error, MS_ERROR_MALFORMED, _ ("the file was rewritten while it was being read; try again"));
      return -1;
    }
  if (self->n_read < HEAD_SIZE)
    memcpy (self->head + self->n_read, buffer, MIN ((gsize) count, HEAD_SIZE - self->n_read));
  self->n_read += (guint64) count;
  ms_job_advance (self->job, (guint64) count);
  return count;
}

static gssize read_stage (MsInput *self, Stage *stage, void *buffer, gsize size, GError **error);

static gboolean
refill (MsInput *self, Stage *stage, GError **error)
{
  memmove (stage->buffer, stage->buffer + stage->start, stage->end - stage->start);
  stage->end -= stage->start;
  stage->start = 0;

  gssize count =
      read_stage (self, stage->source, stage->buffer + stage->end, BUFFER_SIZE - stage->end, error);

  stage->source_ended = count == 0;
  stage->end += (gsize) MAX (count, 0);
  return count >= 0;
}

static gssize
convert (MsInput *self, Stage *stage, void *buffer, gsize size, GError **error)
{
  for (gboolean starved = stage->start == stage->end;;)
    {
      g_autoptr (GError) failure = NULL;
      gsize used = 0, made = 0;

      if (starved && !stage->source_ended && !refill (self, stage, error))
        return -1;
      if (starved && stage->source_ended)
        {
          if (stage->start == stage->end
              && (stage->between_members || G_IS_CHARSET_CONVERTER (stage->converter)))
            return 0;
          ms_fail (error, MS_ERROR_TRUNCATED, _ ("the file is cut off"));
          return -1;
        }

      GConverterResult result =
          g_converter_convert (stage->converter, stage->buffer + stage->start, stage->end - stage->start,
                               buffer, size, G_CONVERTER_NO_FLAGS, &used, &made, &failure);

      if (result == G_CONVERTER_ERROR && !g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return -1;
        }
      /* GIO stops at the end of a gzip member, and more may follow. */
      stage->between_members = result == G_CONVERTER_FINISHED;
      if (stage->between_members)
        g_converter_reset (stage->converter);
      stage->start += used;
      self->n_unpacked += G_IS_ZLIB_DECOMPRESSOR (stage->converter) ? made : 0;
      if (!ms_check_expansion (self->n_read, self->n_unpacked, error))
        return -1;
      if (made > 0)
        return (gssize) made;
      starved = result == G_CONVERTER_ERROR || stage->start == stage->end;
    }
}

static gssize
read_stage (MsInput *self, Stage *stage, void *buffer, gsize size, GError **error)
{
  if (stage == NULL)
    return read_file (self, buffer, size, error);
  if (stage->converter != NULL)
    return convert (self, stage, buffer, size, error);
  if (stage->start == stage->end)
    return read_stage (self, stage->source, buffer, size, error);

  size = MIN (size, stage->end - stage->start);
  memcpy (buffer, stage->buffer + stage->start, size);
  stage->start += size;
  return (gssize) size;
}

/* Adds a stage whose buffer holds the first bytes of its source, so that they can be looked at. */
static gboolean
add_stage (MsInput *self, GError **error)
{
  Stage *stage = g_new0 (Stage, 1);

  stage->source = self->last;
  self->last = stage;
  while (stage->end < 3 && !stage->source_ended)
    if (!refill (self, stage, error))
      return FALSE;
  return TRUE;
}

static gboolean
starts_with (const Stage *stage, const char *mark)
{
  return stage->end >= strlen (mark) && memcmp (stage->buffer, mark, strlen (mark)) == 0;
}

static gboolean
start_reading (MsInput *self, MsInputMode mode, GError **error)
{
  struct stat status;

  /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
  self->fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || fstat (self->fd, &status) < 0)
    return fail_with_errno (error) == 0;
  if (!S_ISREG (status.st_mode))
    return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("not a regular file"));
  self->size = (guint64) status.st_size;
  self->modified = status.st_mtim;
  ms_job_expect (self->job, self->size);

  if (!add_stage (self, error))
    return FALSE;
  if (starts_with (self->last, "\x1f\x8b"))
    {
      self->last->converter = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
      if (!add_stage (self, error))
        return FALSE;
    }
  if (mode == MS_INPUT_BINARY)
    return TRUE;
  if (starts_with (self->last, "\xef\xbb\xbf"))
    self->last->start = 3;
  else if (starts_with (self->last, "\xff\xfe") || starts_with (self->last, "\xfe\xff"))
    {
      self->last->converter = G_CONVERTER (g_charset_converter_new ("UTF-8", "UTF-16", error));
      return self->last->converter != NULL;
    }
  return TRUE;
}

MsInput *
ms_input_open (const char *path, MsInputMode mode, MsJob *job, GError **error)
{
  g_autoptr (MsInput) self = g_new (MsInput, 1);

  *self = (MsInput){ .path = g_strdup (path), .fd = -1, .job = ms_job_ref (job) };
  if (start_reading (self, mode, error))
    return g_steal_pointer (&self);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

void
ms_input_close (MsInput *self)
{
  while (self->last != NULL)
    {
      g_autofree Stage *stage = self->last;

      self->last = stage->source;
      g_clear_object (&stage->converter);
    }
  if (self->fd >= 0)
    close (self->fd);
  /* What was not read is no longer expected; the sum wraps round. */
  ms_job_expect (self->job, self->n_read - self->size);
  ms_job_unref (self->job);
  g_free (self->path);
  g_free (self);
}

gssize
ms_input_read (MsInput *self, void *buffer, gsize size, GError **error)
{
  gssize count = ms_job_check (self->job, error) ? read_stage (self, self->last, buffer, size, error) : -1;

  if (count < 0)
    g_prefix_error (error, "%s: ", self->path);
  return count;
}

gssize
ms_input_read_fully (MsInput *self, void *buffer, gsize size, GError **error)
{
  gsize done = 0;

  while (done < size)
    {
      g_autoptr (GError) failure = NULL;
      gssize count = ms_input_read (self, (char *) buffer + done, size - done, &failure);

      /* What came before a failure, or a character that does not fit, is still good; the next call fails
       * again. */
      if (count < 0 && done == 0)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return -1;
        }
      if (count <= 0)
        break;
      done += (gsize) count;
    }
  return (gssize) done;
}

const char *
ms_input_get_path (const MsInput *self)
{
  return self->path;
}

guint64
ms_input_get_size (const MsInput *self)
{
  return self->size;
}

guint64
ms_input_find_line (const char *path, guint64 offset)
{
  g_autoptr (MsInput) self = ms_input_open (path, MS_INPUT_TEXT, NULL, NULL);
  g_autofree char *buffer = g_malloc (BUFFER_SIZE);
  guint64 line = 1;
  gssize count;

  while (self != NULL && offset > 0 && (count = ms_input_read (self, buffer, BUFFER_SIZE, NULL)) > 0)
    {
      gsize length = MIN ((guint64) count, offset);

      for (gsize i = 0; i < length; i++)
        line += buffer[i] == '\n';
      offset -= length;
    }
  return line;
}

GString *
ms_input_read_text (const char *path, gsize limit, GError **error)
{
  g_autoptr (MsInput) self = ms_input_open (path, MS_INPUT_TEXT, NULL, error);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *buffer = g_malloc (BUFFER_SIZE);
  gssize count = -1;

  while (self != NULL && (count = ms_input_read (self, buffer, BUFFER_SIZE, error)) > 0)
    if (g_string_append_len (text, buffer, count)->len > limit)
      {
        ms_fail (error, MS_ERROR_LIMIT, _ ("%s: larger than the limit of %zu MiB for such a file"), path,
                 limit >> 20);
        return NULL;
      }
  return count == 0 ? g_steal_pointer (&text) : NULL;
}
