#include "app/gui/ms-application.h"
#include "model/core/ms-run.h"

int
main (int argc, char **argv)
{
  ms_init_locale ();
  ms_run_free_in_background ();

  g_autoptr (GApplication) application = ms_application_new ();

  return g_application_run (application, argc, argv);
}
