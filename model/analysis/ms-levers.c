#include "model/analysis/ms-levers.h"

#include "model/analysis/ms-what-if.h"

#define N_FAMILIES 5
#define MAX_EDGES 20

static void
clear_lever (gpointer lever)
{
  g_free (((MsLever *) lever)->title);
  g_free (((MsLever *) lever)->text);
}

static void
add_family (MsLevers *self, const MsSurvey *survey, guint32 family)
{
  const char *name = ms_survey_get_family (survey, family)->name;

  *ms_array_push (self->families, MsLever) = (MsLever){ g_strdup (name), g_strdup (name) };
}

static guint32
find_family (const MsSurvey *survey, MsRef selection)
{
  g_autofree guint8 *names = ms_ref_is_name (selection)
                                 ? ms_run_flag_names (survey->run, ms_ref (MS_REF_FAMILY, selection.index))
                                 : NULL;
  guint32 task;
  guint index;

  for (guint32 i = 0; names != NULL && i < survey->families->len; i++)
    if (names[ms_survey_get_family (survey, i)->member])
      return i;
  return ms_run_locate_task (survey->run, selection, &index, &task) ? survey->family_of[task] : MS_NONE;
}

static void
add_edge (MsLevers *self, MsRun *run, MsEdge edge)
{
  const MsGraph *graph = ms_run_get_graph (run);
  g_autoptr (GString) from = g_string_new (NULL), to = g_string_new (NULL);

  ms_run_append_label (run, ms_ref (MS_REF_NODE, edge.from), from);
  ms_run_append_label (run, ms_ref (MS_REF_NODE, edge.to), to);
  *ms_array_push (self->edges, MsLever) =
      (MsLever){ g_strdup_printf ("%s(%s) → %s",
                                  ms_string_pool_get (run->names, graph->nodes[edge.from].name), from->str,
                                  to->str),
                 g_strconcat (from->str, ":", to->str, NULL) };
}

/* Only the graph's edges that the schedule has order execution. */
static void
add_edges (MsLevers *self, MsRun *run, const MsSchedule *schedule, MsRef selection)
{
  const MsDigraph *links = ms_run_get_graph (run)->links;
  MsRef node = selection.kind == MS_REF_EDGE ? ms_ref (MS_REF_NODE, links->edges[selection.index].to)
                                             : ms_run_convert (run, selection, MS_REF_NODE);
  g_autofree guint8 *is_awaited = g_new0 (guint8, schedule->waits.n_nodes);
  g_autoptr (GArray) order = ms_array_new (MsKeyed);

  if (node.kind == MS_REF_NONE)
    return;
  MS_BUCKET_FOREACH (edge, &schedule->waits.in, schedule->graph_nodes[node.index])
    is_awaited[schedule->waits.edges[edge].from] = TRUE;
  MS_BUCKET_FOREACH (edge, &links->in, node.index)
    {
      guint32 from = schedule->graph_nodes[links->edges[edge].from];

      if (is_awaited[from] && (selection.kind != MS_REF_EDGE || edge == selection.index))
        *ms_array_push (order, MsKeyed) =
            (MsKeyed){ from < schedule->n_tasks ? ~ms_signed_key (schedule->tasks[from].end) : G_MAXUINT64,
                       edge };
    }
  ms_sort_keyed ((MsKeyed *) order->data, order->len);
  for (guint i = 0; i < MIN (order->len, MAX_EDGES); i++)
    add_edge (self, run, links->edges[g_array_index (order, MsKeyed, i).index]);
}

MsLevers *
ms_levers_new (MsRun *run, guint index, MsRef selection, MsJob *job, GError **error)
{
  g_auto (MsSurvey) survey = { 0 };
  guint32 task;
  guint own;

  index = ms_run_locate_task (run, selection, &own, &task) ? own : index;
  if (ms_run_get_causes (run, index, error) == NULL
      || !ms_survey_init (&survey, run, ms_run_get_schedule (run, index)->epoch, error))
    return NULL;

  MsLevers *self = g_new (MsLevers, 1);
  guint32 family = find_family (&survey, selection);
  g_autoptr (GArray) gains =
      selection.kind == MS_REF_NONE ? ms_survey_rank_gains (&survey, N_FAMILIES, job) : NULL;

  *self = (MsLevers){ index, ms_array_new (MsLever), ms_array_new (MsLever) };
  g_array_set_clear_func (self->families, clear_lever);
  g_array_set_clear_func (self->edges, clear_lever);
  if (family != MS_NONE)
    add_family (self, &survey, family);
  for (guint i = 0; gains != NULL && i < gains->len; i++)
    add_family (self, &survey, g_array_index (gains, MsGain, i).family);
  if (survey.schedule->graph_nodes != NULL)
    add_edges (self, run, survey.schedule, selection);
  return self;
}

void
ms_levers_free (MsLevers *self)
{
  g_array_unref (self->families);
  g_array_unref (self->edges);
  g_free (self);
}
