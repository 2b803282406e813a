/* Takes bundles through every step, and prints whether each was accepted.
 *
 * usage: replay SCRATCH_FOLDER BUNDLE... */

#include "tests/fuzz/ms-exercise.h"

int
main (int argc, char **argv)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (int i = 2; i < argc; i++)
    {
      g_autofree char *folder = g_build_filename (argv[1], "replayed", NULL);
      g_autofree char *bundle = NULL;
      g_autoptr (GError) error = NULL;
      gsize length = 0;

      g_file_get_contents (argv[i], &bundle, &length, &error);
      g_assert_no_error (error);
      g_print ("%s\n", ms_exercise ((MsText){ bundle, length }, folder, TRUE) ? "accepted" : "refused");
    }
  return 0;
}
