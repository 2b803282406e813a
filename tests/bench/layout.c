/* Lays a run's whole graph out, and prints the seconds that took. With "count", prints instead the number of
 * pairs of edges that cross in the picture, which is quadratic work.
 *
 * usage: layout PATH ENGINE [count]    where ENGINE is 0 for ours and 1 for Graphviz's dot */

#include "app/commands/ms-command.h"
#include "model/layout/ms-diagram.h"

#include <stdlib.h>

static double
get_side (MsPoint a, MsPoint b, MsPoint c)
{
  return ((double) b.x - a.x) * ((double) c.y - a.y) - ((double) b.y - a.y) * ((double) c.x - a.x);
}

static guint
count_between (const MsLayout *layout, guint32 a, guint32 b)
{
  guint count = 0;

  for (const MsPoint *p = layout->points + layout->routes[a]; p + 1 < layout->points + layout->routes[a + 1];
       p++)
    for (const MsPoint *q = layout->points + layout->routes[b];
         q + 1 < layout->points + layout->routes[b + 1]; q++)
      count += get_side (p[0], p[1], q[0]) * get_side (p[0], p[1], q[1]) < 0
               && get_side (q[0], q[1], p[0]) * get_side (q[0], q[1], p[1]) < 0;
  return count;
}

/* Edges that share an end meet there in any picture, and are not counted. */
static guint64
count_crossings (const MsDiagram *diagram)
{
  const MsEdge *edges = diagram->links.edges;
  guint64 count = 0;

  for (guint32 a = 0; a < diagram->links.n_edges; a++)
    for (guint32 b = 0; b < a; b++)
      if (edges[a].from != edges[b].from && edges[a].to != edges[b].to)
        count += count_between (diagram->layout, a, b);
  return count;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) sources = argc >= 3 ? ms_discover (argv[1], (MsSearch){ 0 }, NULL, &error) : NULL;
  g_autoptr (MsRun) run = sources != NULL ? ms_source_load (sources->pdata[0], NULL, NULL, &error) : NULL;
  gint64 start = g_get_monotonic_time ();
  g_autoptr (MsDiagram) diagram =
      run != NULL ? ms_diagram_new (
          run, (MsDiagramOptions){ .engine = (int) strtol (argv[2], NULL, 10), .focus = MS_NONE }, NULL,
          &error)
                  : NULL;

  if (diagram == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "usage: layout PATH ENGINE [count]");
      return EXIT_FAILURE;
    }
  if (argc > 3)
    g_print ("%" G_GUINT64_FORMAT "\n", count_crossings (diagram));
  else
    g_print ("%.4f\n", (double) (g_get_monotonic_time () - start) / 1e6);
  return EXIT_SUCCESS;
}
