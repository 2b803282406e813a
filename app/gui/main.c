#include "app/gui/ms-application.h"
#include "model/core/ms-base.h"

int
main (int argc, char **argv)
{
  ms_init_locale ();

  g_autoptr (GApplication) application = ms_application_new ();

  return g_application_run (application, argc, argv);
}
