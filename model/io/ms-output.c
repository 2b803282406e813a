#include "model/io/ms-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DRAIN_SIZE (1 << 16)
#define GZIP_LEVEL 3

static void
fail_with_errno (MsOutput *self)
{
  int code = errno;

  if (self->error == NULL)
    g_set_error (&self->error, G_IO_ERROR, g_io_error_from_errno (code), _ ("%s: cannot write: %s"),
                 self->path != NULL ? self->path : _ ("standard output"), g_strerror (code));
}

MsOutput *
ms_output_new_for_memory (void)
{
  MsOutput *self = g_new (MsOutput, 1);

  *self = (MsOutput){ .text = g_string_new (NULL), .fd = -1 };
  return self;
}

MsOutput *
ms_output_new_for_stdout (void)
{
  MsOutput *self = ms_output_new_for_memory ();

  self->fd = STDOUT_FILENO;
  return self;
}

MsOutput *
ms_output_new_for_file (const char *path, MsJob *job, GError **error)
{
  g_autoptr (MsOutput) self = ms_output_new_for_memory ();
  GStatBuf status;
  gboolean exists = g_stat (path, &status) == 0;

  self->path = g_strdup (path);
  self->job = ms_job_ref (job);
  if (g_str_has_suffix (path, ".gz"))
    self->gzip = G_CONVERTER (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL));
  if (exists && !S_ISREG (status.st_mode))
    /* Renaming over /dev/null or a pipe would replace it. */
    self->fd = open (path, O_WRONLY | O_CLOEXEC);
  else
    {
      g_autofree char *directory = g_path_get_dirname (path);

      self->temporary = g_build_filename (directory, ".makespan-XXXXXX", NULL);
      self->fd = g_mkstemp_full (self->temporary, O_WRONLY | O_CLOEXEC,
                                 exists ? (int) (status.st_mode & 0777) : 0666);
    }
  if (self->fd >= 0)
    return g_steal_pointer (&self);

  fail_with_errno (self);
  g_clear_pointer (&self->temporary, g_free);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return NULL;
}

void
ms_output_free (MsOutput *self)
{
  if (self->path != NULL && self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    g_unlink (self->temporary);
  g_string_free (self->text, TRUE);
  g_clear_error (&self->error);
  ms_job_unref (self->job);
  g_clear_object (&self->gzip);
  g_free (self->temporary);
  g_free (self->path);
  g_free (self);
}

static void
write_bytes (MsOutput *self, const char *bytes, gsize length)
{
  for (gsize done = 0; done < length && self->error == NULL;)
    {
      gssize count = write (self->fd, bytes + done, length - done);

      if (count >= 0)
        done += (gsize) count;
      else if (errno != EINTR)
        fail_with_errno (self);
    }
}

static void
write_compressed (MsOutput *self, gboolean is_last)
{
  GConverterResult result = G_CONVERTER_CONVERTED;
  char packed[1 << 14];

  for (gsize done = 0, n_read = 0, n_packed = 0;
       self->error == NULL && (is_last ? result != G_CONVERTER_FINISHED : done < self->text->len);
       done += n_read)
    {
      result = g_converter_convert (self->gzip, self->text->str + done, self->text->len - done, packed,
                                    sizeof packed, is_last ? G_CONVERTER_INPUT_AT_END : 0, &n_read, &n_packed,
                                    &self->error);
      write_bytes (self, packed, n_packed);
    }
}

static void
write_text (MsOutput *self, gboolean is_last)
{
  if (self->fd < 0)
    return;
  if (self->error == NULL)
    ms_job_check (self->job, &self->error);
  if (self->gzip != NULL)
    write_compressed (self, is_last);
  else
    write_bytes (self, self->text->str, self->text->len);
  g_string_truncate (self->text, 0);
}

gboolean
ms_output_drain (MsOutput *self)
{
  if (self->text->len >= DRAIN_SIZE)
    write_text (self, FALSE);
  return self->error == NULL;
}

void
ms_output_fail (MsOutput *self, GError *error)
{
  g_propagate_error (self->error == NULL ? &self->error : NULL, error);
}

gboolean
ms_output_commit (MsOutput *self, GError **error)
{
  write_text (self, TRUE);
  if (self->path != NULL && self->fd >= 0)
    {
      if (close (self->fd) < 0)
        fail_with_errno (self);
      self->fd = -1;
    }
  if (self->temporary != NULL && self->error == NULL)
    {
      if (g_rename (self->temporary, self->path) < 0)
        fail_with_errno (self);
      else
        g_clear_pointer (&self->temporary, g_free);
    }
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}
