#include "app/cli/ms-abrupt-end.h"

#include "model/core/ms-base.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static char unfinished_file[PATH_MAX];

static void
on_interrupted (int number)
{
  unlink (unfinished_file);
  (void) raise (number);
}

void
ms_remove_on_abrupt_end (const char *path)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ };
  struct sigaction before;

  g_strlcpy (unfinished_file, path, sizeof unfinished_file);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction (numbers[i],
                 &(struct sigaction){ .sa_handler = on_interrupted, .sa_flags = (int) SA_RESETHAND }, NULL);
}

static void
on_fatal_error (const char *domain, GLogLevelFlags level, const char *message, gpointer status)
{
  if (strstr (message, "failed to allocate") == NULL)
    {
      g_log_default_handler (domain, level, message, NULL);
      return;
    }
  (void) fprintf (stderr, "makespan-cli: %s\n", _ ("out of memory: the whole run must fit in it"));
  unlink (unfinished_file);
  _exit (GPOINTER_TO_INT (status));
}

void
ms_exit_when_out_of_memory (int status)
{
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, GINT_TO_POINTER (status));
}
