/* A tar or zip archive, unpacked into a temporary folder for as long as it is referenced. */

#pragma once

#include "model/core/ms-job.h"
#include "model/io/ms-temp-folder.h"

typedef struct
{
  char *path;       /* of the archive */
  char *root;       /* the directory that holds its files; it has the archive's name */
  guint n_left_out; /* links, devices, and members whose names lead elsewhere */

  /*< private >*/
  MsTempFolder *folder;
} MsArchive;

/* Returns the archive, known by its name, that @path is or leads into, as "runs.zip/first" does; or NULL. */
char *ms_archive_find (const char *path);

/* Only regular files are made, so no member can redirect a later one. */
MsArchive *ms_archive_unpack (const char *path, MsJob *job, GError **error);
MsArchive *ms_archive_ref (MsArchive *self);
void ms_archive_unref (MsArchive *self);

/* Returns where the member @name is unpacked; NULL if the name leads out of the archive or too deep. */
char *ms_archive_locate (const MsArchive *self, const char *name);

/* Returns @text, a path or a message, with the archive in place of the temporary folder. */
char *ms_archive_rename (const MsArchive *self, const char *text);

/* The same for the message of an error. @self and the error may be NULL. */
void ms_archive_rename_error (const MsArchive *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsArchive, ms_archive_unref)
