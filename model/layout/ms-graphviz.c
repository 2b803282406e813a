/* Layout by one of Graphviz's programs. It runs as a child that can be killed, because its library is not
 * thread-safe, cannot be cancelled and may call exit(). It is given numbers and sizes, never a name. */

#include "model/core/ms-id-map.h"
#include "model/core/ms-text.h"
#include "model/layout/ms-layout-private.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>

#define POINTS_PER_INCH 72.0
#define STEPS_PER_CURVE 6

static char *
get_word (const char *words, int index)
{
  g_auto (GStrv) all = g_strsplit (words, "|", -1);

  return g_strdup (all[index]);
}

static GString *
write_dot (const MsLayoutRequest *request, const char *engine)
{
  g_autofree char *direction = get_word (MS_FLOW_WORDS, request->flow);
  GString *dot = g_string_new (NULL);

  g_string_printf (
      dot,
      "digraph {\nrankdir=%s; %s\nnode [shape=box, fixedsize=true, label=\"\"]; edge [arrowhead=none];\n",
      direction, strcmp (engine, "dot") == 0 ? "nodesep=0.17; ranksep=0.8;" : "overlap=false;");
  for (guint32 node = 0; node < request->graph->n_nodes; node++)
    {
      g_string_append_printf (dot, "%u [width=", node);
      ms_append_real (dot, round (1000 * request->sizes[node].x / POINTS_PER_INCH) / 1000);
      ms_append_real (g_string_append (dot, ", height="),
                      round (1000 * request->sizes[node].y / POINTS_PER_INCH) / 1000);
      g_string_append (dot, "];\n");
    }
  for (guint32 edge = 0; edge < request->graph->n_edges; edge++)
    g_string_append_printf (dot, "%u -> %u;\n", request->graph->edges[edge].from,
                            request->graph->edges[edge].to);
  return g_string_append (dot, "}\n");
}

/* A program may end before a cancelled thread has killed its child, which could then run on for hours. */
static void
die_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

/* The graph goes through a file, since a pipe to a child that has died would raise SIGPIPE. */
static GSubprocess *
start_engine (const char *engine, const GString *dot, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("makespan-XXXXXX.dot", &path, error);

  if (fd < 0)
    return NULL;
  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  g_subprocess_launcher_set_child_setup (launcher, die_with_parent, NULL, NULL);

  gboolean written =
      g_file_set_contents_full (path, dot->str, (gssize) dot->len, G_FILE_SET_CONTENTS_NONE, 0600, error);

  g_unlink (path);
  return written ? g_subprocess_launcher_spawn (launcher, error, engine, "-Tplain", "-y", NULL) : NULL;
}

static char *
run_engine (const char *engine, const GString *dot, MsJob *job, GError **error)
{
  g_autoptr (GSubprocess) child = start_engine (engine, dot, error);
  g_autofree char *plain = NULL, *complaint = NULL;

  if (child == NULL)
    return NULL;
  if (!g_subprocess_communicate_utf8 (child, NULL, ms_job_get_cancellable (job), &plain, &complaint, error))
    {
      g_subprocess_force_exit (child);
      return NULL;
    }
  if (g_subprocess_get_successful (child))
    return g_steal_pointer (&plain);
  ms_fail (error, MS_ERROR_UNSUITABLE, "%.200s",
           *complaint != '\0' ? g_strstrip (complaint) : _ ("it stopped before it had finished"));
  return NULL;
}

static MsPoint
read_point (char **text)
{
  double x = g_ascii_strtod (*text, text), y = g_ascii_strtod (*text, text);

  return (MsPoint){ (float) (x * POINTS_PER_INCH), (float) (y * POINTS_PER_INCH) };
}

/* Reads a count and that many control points of cubic curves, as a line. */
static void
read_curves (char *text, GArray *points)
{
  guint64 count = g_ascii_strtoull (text, &text, 10);
  MsPoint at = read_point (&text);

  g_array_append_val (points, at);
  for (guint64 i = 1; i + 3 <= count && *text != '\0'; i += 3)
    {
      MsPoint a = at, b = read_point (&text), c = read_point (&text), d = read_point (&text);

      for (int step = 1; step <= STEPS_PER_CURVE; step++)
        {
          float t = (float) step / STEPS_PER_CURVE, u = 1 - t;

          at = (MsPoint){ u * u * (u * a.x + 3 * t * b.x) + t * t * (3 * u * c.x + t * d.x),
                          u * u * (u * a.y + 3 * t * b.y) + t * t * (3 * u * c.y + t * d.y) };
          g_array_append_val (points, at);
        }
    }
}

/* @side is 1 where an edge leaves, and -1 where it arrives. */
static MsPoint
get_port (const MsLayoutRequest *request, const MsLayout *layout, guint32 node, float side, float offset)
{
  MsPoint centre = layout->centres[node], size = request->sizes[node];

  side *= request->flow == MS_FLOW_UP || request->flow == MS_FLOW_LEFT ? -0.5f : 0.5f;
  return ms_flow_is_vertical (request->flow) ? (MsPoint){ centre.x + offset, centre.y + side * size.y }
                                             : (MsPoint){ centre.x + side * size.x, centre.y + offset };
}

/* @curves leads from the ends of an edge to where its curves are in @plain. Parallel edges share them. */
static gboolean
read_routes (const MsLayoutRequest *request, MsLayout *layout, char *plain, const MsIdMap *curves)
{
  GArray *points = ms_array_new (MsPoint);
  gboolean whole = TRUE;

  for (guint32 edge = 0; edge < request->graph->n_edges && whole; edge++)
    {
      MsEdge ends = request->graph->edges[edge];
      guint32 offset = ms_id_map_lookup (curves, ms_pair_key (ends.from, ends.to));

      if ((whole = offset != MS_NONE))
        read_curves (plain + offset, points);
      if (whole && request->ports != NULL)
        {
          g_array_index (points, MsPoint, layout->routes[edge]) =
              get_port (request, layout, ends.from, 1, request->ports[edge].x);
          g_array_index (points, MsPoint, points->len - 1) =
              get_port (request, layout, ends.to, -1, request->ports[edge].y);
        }
      layout->routes[edge + 1] = points->len;
    }
  layout->points = (MsPoint *) g_array_free (points, FALSE);
  return whole;
}

static MsLayout *
read_plain (const MsLayoutRequest *request, char *plain)
{
  g_autoptr (MsLayout) layout = g_new0 (MsLayout, 1);
  g_auto (MsIdMap) curves = { 0 };
  guint32 n_placed = 0;

  layout->centres = g_new0 (MsPoint, request->graph->n_nodes + 1);
  layout->routes = g_new0 (guint32, request->graph->n_edges + 1);
  for (char *line = plain, *end; (end = strchr (line, '\n')) != NULL; line = end + 1)
    {
      char *at = line + strcspn (line, " \n");
      guint32 number = (guint32) g_ascii_strtoull (at, &at, 10);

      *end = '\0';
      if (g_str_has_prefix (line, "graph "))
        layout->size = read_point (&at);
      else if (g_str_has_prefix (line, "node ") && number < request->graph->n_nodes)
        {
          layout->centres[number] = read_point (&at);
          n_placed++;
        }
      else if (g_str_has_prefix (line, "edge "))
        {
          guint32 head = (guint32) g_ascii_strtoull (at, &at, 10);

          ms_id_map_add (&curves, ms_pair_key (number, head), (guint32) (at - plain));
        }
    }
  return n_placed == request->graph->n_nodes && read_routes (request, layout, plain, &curves)
             ? g_steal_pointer (&layout)
             : NULL;
}

MsLayout *
ms_layout_with_graphviz (const MsLayoutRequest *request, MsJob *job, GError **error)
{
  g_autofree char *engine = get_word (MS_ENGINE_WORDS, request->engine);
  g_autoptr (GString) dot = write_dot (request, engine);
  g_autofree char *plain = run_engine (engine, dot, job, error);
  MsLayout *layout = plain != NULL ? read_plain (request, plain) : NULL;

  if (layout == NULL && plain != NULL)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("it left out part of the graph"));
  if (layout == NULL)
    g_prefix_error (error, _ ("The engine %s, which is part of Graphviz, could not lay the graph out: "),
                    engine);
  return layout;
}
