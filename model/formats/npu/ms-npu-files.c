/* The ELF image may begin anywhere in a blob, which libelf allows only for a file that is all in memory. So
 * its section table is read here. */

#include "model/formats/npu/ms-npu-files.h"

#include "model/formats/npu/ms-flat-buffer.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECTION_NAME ".profiling"
#define ENCODING 1
#define SEARCH_BLOCK_SIZE (64 << 10)

#define GET(bytes, Type, member) \
  ms_read_little_endian ((bytes) + offsetof (Type, member), sizeof ((Type *) NULL)->member)

typedef struct
{
  const char *path;
  int descriptor;
  guint64 origin, size; /* offsets count from the first, and the second is what follows it */
} File;

static void
close_file (File *self)
{
  if (self->descriptor >= 0)
    close (self->descriptor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (File, close_file)

static gboolean
fail_with_errno (const File *self, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "%s: %s", self->path, g_strerror (code));
  return FALSE;
}

static gboolean
open_file (File *self, const char *path, GError **error)
{
  struct stat status;

  *self = (File){ path, open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) };
  if (self->descriptor < 0 || fstat (self->descriptor, &status) < 0)
    return fail_with_errno (self, error);
  self->size = (guint64) status.st_size;
  if (g_str_has_suffix (path, ".gz"))
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: counters and blobs are read in place; unpack it first"), path);
  return S_ISREG (status.st_mode) || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: not a regular file"), path);
}

static gboolean
check_extent (const File *self, guint64 offset, guint64 length, GError **error)
{
  return (offset <= self->size && length <= self->size - offset)
         || ms_fail (error, MS_ERROR_MALFORMED,
                     _ ("%s: it is cut off or damaged: %llu bytes at offset %llu lie outside the file"),
                     self->path, (unsigned long long) length, (unsigned long long) offset);
}

static gboolean
read_at (const File *self, guint64 offset, gpointer buffer, gsize length, GError **error)
{
  if (!check_extent (self, offset, length, error))
    return FALSE;

  gssize count = pread (self->descriptor, buffer, length, (off_t) (self->origin + offset));

  return count < 0
             ? fail_with_errno (self, error)
             : (gsize) count == length
                   || ms_fail (error, MS_ERROR_TRUNCATED, _ ("%s: it shrank while it was read"), self->path);
}

static GBytes *
read_bytes (const File *self, guint64 offset, guint64 length, GError **error)
{
  if (!check_extent (self, offset, length, error))
    return NULL;
  if (length > MS_NPU_MAX_BYTES)
    {
      ms_fail (error, MS_ERROR_LIMIT, _ ("%s: its profiling data is larger than the limit of 1 GiB"),
               self->path);
      return NULL;
    }

  g_autofree guint8 *bytes = g_malloc (MAX (length, 1));

  return read_at (self, offset, bytes, length, error) ? g_bytes_new_take (g_steal_pointer (&bytes), length)
                                                      : NULL;
}

static gboolean
refuse_other_kind (const File *self, GError **error)
{
  return ms_fail (
      error, MS_ERROR_MALFORMED,
      _ ("%s: this blob is not a little-endian ELF64 file. Blobs of older compilers cannot be read"),
      self->path);
}

static gboolean
seek_image (File *self, MsJob *job, GError **error)
{
  g_autofree char *block = g_malloc (SEARCH_BLOCK_SIZE);

  for (guint64 offset = 0; offset < self->size; offset += SEARCH_BLOCK_SIZE - SELFMAG)
    {
      gsize length = MIN (SEARCH_BLOCK_SIZE, self->size - offset);

      if (!ms_job_check (job, error) || !read_at (self, offset, block, length, error))
        return FALSE;

      const char *magic = ms_text_find ((MsText){ block, length }, ELFMAG);

      if (magic != NULL)
        {
          self->origin = offset + (guint64) (magic - block);
          self->size -= self->origin;
          return TRUE;
        }
    }
  return refuse_other_kind (self, error);
}

/* Gives the header of the section. */
static gboolean
find_section (const File *self, guint8 *section, GError **error)
{
  guint8 header[sizeof (Elf64_Ehdr)] = { 0 }, names[sizeof (Elf64_Shdr)] = { 0 };

  if (!read_at (self, 0, header, sizeof header, error))
    return FALSE;

  guint64 table = GET (header, Elf64_Ehdr, e_shoff), stride = GET (header, Elf64_Ehdr, e_shentsize),
          count = GET (header, Elf64_Ehdr, e_shnum), names_index = GET (header, Elf64_Ehdr, e_shstrndx);

  if (header[EI_CLASS] != ELFCLASS64 || header[EI_DATA] != ELFDATA2LSB)
    return refuse_other_kind (self, error);
  if (stride < sizeof (Elf64_Shdr) || names_index >= count)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: its table of sections is damaged"), self->path);
  if (!check_extent (self, table, count * stride, error)
      || !read_at (self, table + names_index * stride, names, sizeof names, error)
      || !check_extent (self, GET (names, Elf64_Shdr, sh_offset), GET (names, Elf64_Shdr, sh_size), error))
    return FALSE;
  for (guint64 i = 0; i < count; i++)
    {
      char name[sizeof SECTION_NAME] = "";

      if (!read_at (self, table + i * stride, section, sizeof (Elf64_Shdr), error))
        return FALSE;

      guint64 at = GET (section, Elf64_Shdr, sh_name);

      if (at + sizeof name <= GET (names, Elf64_Shdr, sh_size)
          && !read_at (self, GET (names, Elf64_Shdr, sh_offset) + at, name, sizeof name, error))
        return FALSE;
      if (memcmp (name, SECTION_NAME, sizeof name) == 0)
        return TRUE;
    }
  return ms_fail (error, MS_ERROR_INCOMPLETE,
                  _ ("%s: this blob has no .profiling section. Compile the model with PERF_COUNT=YES"),
                  self->path);
}

GBytes *
ms_npu_read_metadata (const char *path, MsJob *job, GError **error)
{
  g_auto (File) self = { .descriptor = -1 };
  guint8 section[sizeof (Elf64_Shdr)] = { 0 }, prefix[2 * sizeof (guint32)] = { 0 };

  if (!open_file (&self, path, error) || !seek_image (&self, job, error)
      || !find_section (&self, section, error))
    return NULL;

  guint64 offset = GET (section, Elf64_Shdr, sh_offset), size = GET (section, Elf64_Shdr, sh_size);

  if (!check_extent (&self, offset, size, error) || !read_at (&self, offset, prefix, sizeof prefix, error))
    return NULL;

  guint64 encoding = ms_read_little_endian (prefix, sizeof (guint32)),
          length = ms_read_little_endian (prefix + sizeof (guint32), sizeof (guint32));

  if (encoding != ENCODING)
    ms_fail (error, MS_ERROR_UNSUITABLE,
             _ ("%s: its profiling metadata has the encoding %u; only 1 can be read"), path,
             (guint) encoding);
  else if (sizeof prefix + length > size)
    ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: its profiling metadata runs outside its section"), path);
  else
    return read_bytes (&self, offset + sizeof prefix, length, error);
  return NULL;
}

GBytes *
ms_npu_read_raw (const char *path, guint64 size, const char *blob_path, GError **error)
{
  g_auto (File) self = { .descriptor = -1 };

  if (!open_file (&self, path, error))
    return NULL;
  if (self.size == size)
    return read_bytes (&self, 0, size, error);
  ms_fail (
      error, MS_ERROR_INCOMPLETE,
      _ ("%s: its size is %llu bytes, but the counters of %s take %llu. That is nearly always the blob of "
         "another model, or of another compilation"),
      path, (unsigned long long) self.size, blob_path, (unsigned long long) size);
  return NULL;
}
