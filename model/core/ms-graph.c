#include "model/core/ms-graph.h"

void
ms_graph_free (MsGraph *self)
{

  g_free (self->nodes);
  g_free (self);
}

static void
clear_port (gpointer port)
{
  g_free (((MsPort *) port)->text);
}

GArray *
ms_ports_new (void)
{
  GArray *ports = ms_array_new (MsPort);

  g_array_set_clear_func (ports, clear_port);
  return ports;
}
