#include "model/core/ms-tensor.h"

#include "model/core/ms-text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIECE_ELEMENTS 16384

gboolean
ms_tensor_subtract (const MsTensor *after, const MsTensor *before, MsTensor *difference)
{
  if (after->dtype != before->dtype || after->rank != before->rank
      || (after->rank > 0 && memcmp (after->shape, before->shape, after->rank * sizeof (guint64)) != 0))
    return FALSE;
  *difference = *after;
  difference->n_available = MIN (after->n_available, before->n_available);
  difference->is_difference = TRUE;
  difference->base_offset = before->offset;
  return TRUE;
}

static gboolean
read_bytes (const MsTensor *self, guint64 offset, guint8 *bytes, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize count = pread (self->fd, bytes + done, size - done, (off_t) (offset + done));

      if (count == 0)
        return ms_fail (error, MS_ERROR_TRUNCATED, _ ("%s: the payload has shrunk since it was opened"),
                        self->path);
      if (count < 0 && errno != EINTR)
        return ms_fail (error, MS_ERROR_UNSUITABLE, "%s: %s", self->path, g_strerror (errno));
      done += (gsize) MAX (count, 0);
    }

  struct stat status;

  /* Another run's bytes would pass for this one's. */
  return (fstat (self->fd, &status) == 0 && status.st_mtim.tv_sec == self->modified.tv_sec
          && status.st_mtim.tv_nsec == self->modified.tv_nsec)
         || ms_fail (error, MS_ERROR_UNSUITABLE,
                     _ ("%s: the payload has been rewritten since it was opened; reload the run"),
                     self->path);
}

gboolean
ms_tensor_visit (const MsTensor *self,
                 guint64 from,
                 guint64 until,
                 MsTensorVisitor visitor,
                 gpointer data,
                 MsJob *job,
                 GError **error)
{
  until = MIN (until, self->n_available);
  if (from >= until)
    return TRUE;

  gsize size = ms_dtype_get_size (self->dtype), packing = ms_dtype_get_packing (self->dtype),
        capacity = MIN (until - from, PIECE_ELEMENTS);
  g_autofree guint8 *bytes = g_malloc (2 * capacity * size);
  g_autofree double *values = g_new0 (double, 2 * capacity * packing);
  guint8 *base = self->is_difference ? bytes + capacity * size : NULL;
  double *base_values = values + capacity * packing;

  for (; from < until; from += capacity)
    {
      gsize count = MIN (until - from, capacity);

      if (!ms_job_check (job, error)
          || !read_bytes (self, self->offset + from * size, bytes, count * size, error)
          || (base != NULL && !read_bytes (self, self->base_offset + from * size, base, count * size, error)))
        return FALSE;
      ms_dtype_decode (self->dtype, bytes, count, values);
      if (base != NULL)
        ms_dtype_decode (self->dtype, base, count, base_values);

      /* An infinity or NaN that stayed as it was has not changed. */
      for (gsize i = 0; base != NULL && i < count * packing; i++)
        values[i] = memcmp (bytes + i / packing * size, base + i / packing * size, size) == 0
                        ? 0
                        : values[i] - base_values[i];
      ms_job_advance (job, count);
      if (!visitor (self, &(MsTensorPiece){ from, count, bytes, base, values }, data))
        break;
    }
  return TRUE;
}

void
ms_tensor_append_element (const MsTensor *self,
                          const MsTensorPiece *piece,
                          gsize index,
                          MsNotation notation,
                          GString *out)
{
  guint packing = ms_dtype_get_packing (self->dtype);

  if (!self->is_difference)
    ms_dtype_append (self->dtype, piece->bytes + index * ms_dtype_get_size (self->dtype), notation, out);
  for (guint i = 0; self->is_difference && i < packing; i++)
    ms_append_digits (g_string_append (out, i > 0 ? " " : ""), piece->values[index * packing + i],
                      notation == MS_NOTATION_SHORT ? 6 : 15);
}

void
ms_tensor_append_index (const MsTensor *self, guint64 element, GString *out)
{
  guint64 stride = self->n_elements;

  g_string_append_c (out, '[');
  for (guint i = 0; i < self->rank && stride > 0; i++)
    {
      stride /= self->shape[i];
      ms_append_uint (g_string_append (out, i > 0 ? ", " : ""), element / stride % self->shape[i]);
    }
  g_string_append_c (out, ']');
}

gboolean
ms_tensor_parse_index (const MsTensor *self, const char *text, guint64 *element)
{
  g_auto (GStrv) words = g_strsplit_set (text, "[], ", -1);
  guint count = 0;

  *element = 0;
  for (char **word = words; *word != NULL; word++)
    {
      guint64 index;

      if (**word == '\0')
        continue;
      if (count == self->rank || !g_ascii_string_to_unsigned (*word, 10, 0, G_MAXUINT64, &index, NULL)
          || index >= self->shape[count])
        return FALSE;
      *element = *element * self->shape[count++] + index;
    }
  return count == self->rank;
}
