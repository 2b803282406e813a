#include "model/layout/ms-layout-private.h"

MsLayout *
ms_layout_new (const MsLayoutRequest *request, MsJob *job, GError **error)
{
  g_auto (MsLayers) layers = { 0 };

  if (request->engine != 0)
    return ms_layout_with_graphviz (request, job, error);
  ms_layers_init (&layers, request);
  ms_layers_order (&layers, job);
  ms_layers_place (&layers, job);
  return ms_job_check (job, error) ? ms_layers_route (&layers) : NULL;
}

void
ms_layout_free (MsLayout *self)
{
  g_free (self->centres);
  g_free (self->routes);
  g_free (self->points);
  g_free (self);
}
