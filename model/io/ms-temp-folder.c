#include "model/io/ms-temp-folder.h"

#include "model/io/ms-files.h"

#define PREFIX "makespan-unpacked-"

/* A child waits for the end of a pipe that only this process holds. Unlike a signal handler, that also covers
 * a crash and SIGKILL, and cannot race with threads that are still writing. */
#define SWEEP "trap '' HUP INT QUIT TERM; read -r line; exec rm -rf -- \"$1\""

MsTempFolder *
ms_temp_folder_new (GError **error)
{
  g_autofree char *made = g_dir_make_tmp (PREFIX "XXXXXX", error);

  if (made == NULL)
    return NULL;

  g_autoptr (MsTempFolder) self = g_new (MsTempFolder, 1);

  self->path = g_canonicalize_filename (made, NULL);
  self->sweeper = g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE
                                        | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                    error, "/bin/sh", "-c", SWEEP, "makespan-sweeper", self->path, NULL);
  return self->sweeper != NULL ? g_steal_pointer (&self) : NULL;
}

gboolean
ms_temp_folder_is_named (const char *name)
{
  return g_str_has_prefix (name, PREFIX);
}

void
ms_temp_folder_free (MsTempFolder *self)
{
  ms_files_remove_tree (self->path);
  if (self->sweeper != NULL)
    g_subprocess_force_exit (self->sweeper);
  g_clear_object (&self->sweeper);
  g_free (self->path);
  g_free (self);
}
