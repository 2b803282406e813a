#include "model/io/ms-archive.h"

#include "model/io/ms-expansion.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define BLOCK_SIZE (256 << 10)
#define MAX_MEMBERS 50000
#define MAX_DEPTH 32

/* An archive may unpack to MS_MAX_EXPANSION times its size, within these bounds. */
#define LEAST_ALLOWANCE (G_GINT64_CONSTANT (256) << 20)
#define MOST_ALLOWANCE (G_GINT64_CONSTANT (16) << 30)

typedef struct archive Reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reader, archive_read_free)

typedef struct
{
  MsArchive *archive;
  Reader *reader;
  MsJob *job;
  char *block;
  gint64 allowance, unpacked, consumed; /* in bytes */
} Unpacking;

static gboolean
has_archive_name (const char *path)
{
  return g_regex_match_simple ("\\.(tar|tar\\.gz|tgz|tar\\.zst|zip)$", path, G_REGEX_CASELESS | G_REGEX_RAW,
                               0);
}

char *
ms_archive_find (const char *path)
{
  g_autofree char *head = g_strdup (path);

  for (char *end = head + strlen (head); end != NULL; end = strrchr (head, '/'))
    {
      *end = '\0';
      if (g_file_test (head, G_FILE_TEST_EXISTS))
        return g_file_test (head, G_FILE_TEST_IS_REGULAR) && has_archive_name (head) ? g_steal_pointer (&head)
                                                                                     : NULL;
    }
  return NULL;
}

char *
ms_archive_locate (const MsArchive *self, const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", MAX_DEPTH + 1);

  if (g_strv_length (parts) > MAX_DEPTH || g_strv_contains ((const char *const *) parts, ".."))
    return NULL;

  /* As in tar, an absolute name counts from the root of the archive. */
  g_autofree char *path = g_build_filename (self->root, name, NULL);

  return g_canonicalize_filename (path, NULL);
}

char *
ms_archive_rename (const MsArchive *self, const char *text)
{
  GString *renamed = g_string_new (text);

  g_string_replace (renamed, self->root, self->path, 0);
  return g_string_free (renamed, FALSE);
}

static gboolean
fail_to_read (const Unpacking *self, GError **error)
{
  const char *cause = archive_error_string (self->reader);

  return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: cannot read the archive: %s"), self->archive->path,
                  cause != NULL ? cause : g_strerror (EIO));
}

static gboolean
fail_to_write (const Unpacking *self, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
               /* Translators: an archive, a directory, and the system's reason. */
               _ ("%s: cannot unpack it in %s: %s. TMPDIR chooses another place."), self->archive->path,
               g_get_tmp_dir (), g_strerror (code));
  return FALSE;
}

static gboolean
check_room (const Unpacking *self, gint64 size, GError **error)
{
  if (size <= self->allowance - self->unpacked)
    return TRUE;

  g_autofree char *limit = g_format_size_full ((guint64) self->allowance, G_FORMAT_SIZE_IEC_UNITS);

  return ms_fail (error, MS_ERROR_LIMIT,
                  _ ("%s: it unpacks to more than %s, the limit for an archive of its size. If you trust it, "
                     "unpack it and open the folder."),
                  self->archive->path, limit);
}

/* Reads the current member to its end, and writes it to @fd unless that is negative. The size that a header
 * states may be missing or false, so the bytes are counted here. */
static gboolean
copy_member (Unpacking *self, int fd, GError **error)
{
  for (gssize count; (count = archive_read_data (self->reader, self->block, BLOCK_SIZE)) != 0;)
    {
      if (count < 0)
        return fail_to_read (self, error);
      if (!check_room (self, count, error) || !ms_job_check (self->job, error))
        return FALSE;
      for (gssize done = 0, written; fd >= 0 && done < count; done += written)
        if ((written = write (fd, self->block + done, (gsize) (count - done))) < 0)
          return fail_to_write (self, error);

      gint64 consumed = MAX (archive_filter_bytes (self->reader, -1), self->consumed);

      ms_job_advance (self->job, (guint64) (consumed - self->consumed));
      self->consumed = consumed;
      self->unpacked += count;
    }
  return TRUE;
}

/* macOS packs a file's attributes as "._NAME", which would pass for a second profile. */
static gboolean
holds_attributes (const char *path)
{
  return g_str_has_prefix (strrchr (path, '/'), "/._");
}

static gboolean
unpack_member (Unpacking *self, struct archive_entry *member, GError **error)
{
  const char *name = archive_entry_pathname (member);
  g_autofree char *path = name != NULL ? ms_archive_locate (self->archive, name) : NULL;

  if (!check_room (self, archive_entry_size (member), error))
    return FALSE;
  if (archive_entry_filetype (member) == AE_IFDIR || (path != NULL && holds_attributes (path)))
    return copy_member (self, -1, error);
  if (path == NULL || archive_entry_filetype (member) != AE_IFREG || archive_entry_hardlink (member) != NULL)
    {
      self->archive->n_left_out++;
      return copy_member (self, -1, error);
    }

  g_autofree char *directory = g_path_get_dirname (path);
  int fd = g_mkdir_with_parents (directory, 0700) == 0
               ? open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)
               : -1;

  if (fd < 0)
    return fail_to_write (self, error);

  /* Runs and name maps are chosen by age. */
  struct timespec time = { archive_entry_mtime (member), archive_entry_mtime_nsec (member) };
  gboolean ok = copy_member (self, fd, error);

  futimens (fd, (struct timespec[]){ time, time });
  return close (fd) < 0 && ok ? fail_to_write (self, error) : ok;
}

static gboolean
unpack_members (Unpacking *self, GError **error)
{
  struct archive_entry *member;

  archive_read_support_filter_gzip (self->reader);
  archive_read_support_filter_zstd (self->reader);
  archive_read_support_format_tar (self->reader);
  archive_read_support_format_zip (self->reader);
  if (g_mkdir (self->archive->root, 0700) < 0)
    return fail_to_write (self, error);
  if (archive_read_open_filename (self->reader, self->archive->path, BLOCK_SIZE) != ARCHIVE_OK)
    return fail_to_read (self, error);
  for (int status, count = 0; (status = archive_read_next_header (self->reader, &member)) != ARCHIVE_EOF;
       count++)
    {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail_to_read (self, error);
      if (count == MAX_MEMBERS)
        return ms_fail (
            error, MS_ERROR_LIMIT,
            _ ("%s: it has more than %d members. If you trust it, unpack it and open the folder."),
            self->archive->path, MAX_MEMBERS);
      if (!ms_job_check (self->job, error) || !unpack_member (self, member, error))
        return FALSE;
    }
  return TRUE;
}

MsArchive *
ms_archive_unpack (const char *path, MsJob *job, GError **error)
{
  MsTempFolder *folder = ms_temp_folder_new (error);

  if (folder == NULL)
    return NULL;

  g_autoptr (MsArchive) self = g_atomic_rc_box_new0 (MsArchive);
  g_autoptr (Reader) reader = archive_read_new ();
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  GStatBuf status;
  gint64 size = g_stat (path, &status) == 0 ? MIN (status.st_size, MOST_ALLOWANCE) : 0;
  Unpacking unpacking = { self, reader, job, block,
                          CLAMP (size * MS_MAX_EXPANSION, LEAST_ALLOWANCE, MOST_ALLOWANCE) };

  self->path = g_strdup (path);
  self->folder = folder;
  self->root = g_build_filename (folder->path, name, NULL);
  ms_job_expect (job, (guint64) size);
  return unpack_members (&unpacking, error) ? g_steal_pointer (&self) : NULL;
}

MsArchive *
ms_archive_ref (MsArchive *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_archive (gpointer archive)
{
  MsArchive *self = archive;

  ms_temp_folder_free (self->folder);
  g_free (self->root);
  g_free (self->path);
}

void
ms_archive_unref (MsArchive *self)
{
  g_atomic_rc_box_release_full (self, clear_archive);
}

void
ms_archive_rename_error (const MsArchive *self, GError **error)
{
  if (self == NULL || error == NULL || *error == NULL)
    return;

  g_autofree char *message = (*error)->message;

  (*error)->message = ms_archive_rename (self, message);
}
