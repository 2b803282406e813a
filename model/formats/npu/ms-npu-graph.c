/* The barriers of raw counters, as a graph and as a schedule. A task starts after every task that updates a
 * barrier that it waits for. Barriers stay nodes, since one between m and n tasks would be m * n edges. */

#include "model/formats/npu/ms-npu-private.h"

#define STYLE_BARRIER MS_NPU_N_ENGINES

G_STATIC_ASSERT (MS_NPU_N_ENGINES <= MS_MAX_ENGINES);

typedef struct
{
  const MsNpu *npu;
  GArray *edges, *ids;
  MsIdMap barriers, joined;
} Linking;

static void
add_edges (Linking *self, guint32 task, MsNpuRange ids, MsDirection direction)
{
  for (guint32 i = 0; i < ids.count; i++)
    {
      guint32 id = ms_npu_blob_get_id (self->npu->blob, ids, i),
              number = ms_id_map_number (&self->barriers, id), node = self->npu->n_tasks + number;
      MsEdge edge = direction == MS_UPSTREAM ? (MsEdge){ node, task } : (MsEdge){ task, node };

      if (number == self->ids->len)
        g_array_append_val (self->ids, id);
      if (ms_id_map_number (&self->joined, ms_pair_key (edge.from, edge.to)) == self->edges->len)
        g_array_append_val (self->edges, edge);
    }
}

void
ms_npu_link (MsNpu *self)
{
  Linking linking = { self, ms_array_new (MsEdge), ms_array_new (guint32) };
  guint32 n_barriers, n_edges;

  for (guint32 task = 0; task < self->n_tasks; task++)
    {
      const MsNpuEntry *entry = ms_npu_blob_get_entry (self->blob, self->tasks[task].entry);

      /* On 37xx a copy of the timer comes before each transfer, and does its waiting. */
      if (self->tasks[task].entry > 0 && entry->engine == MS_NPU_DMA && entry[-1].numbers[MS_NPU_IS_BEGIN])
        add_edges (&linking, task, entry[-1].waits, MS_UPSTREAM);
      add_edges (&linking, task, entry->waits, MS_UPSTREAM);
      add_edges (&linking, task, entry->updates, MS_DOWNSTREAM);
    }

  MsEdge *edges = ms_array_finish (linking.edges, &n_edges);

  self->barrier_ids = ms_array_finish (linking.ids, &n_barriers);
  ms_digraph_init (&self->links, self->n_tasks + n_barriers, edges, n_edges);
  ms_id_map_clear (&linking.barriers);
  ms_id_map_clear (&linking.joined);
}

MsGraph *
ms_npu_build_graph (MsRun *run)
{
  static const MsNodeStyle styles[] = {
    { "DMA", MS_OUTLINE_BOX, 0x8fd6cf },
    { "DPU", MS_OUTLINE_BOX, 0x8fb6e8 },
    { "Shave", MS_OUTLINE_ELLIPSE, 0xd0aee6 },
    { "M2I", MS_OUTLINE_BOX, 0xbdd68a },
    [STYLE_BARRIER] = { N_ ("Barrier"), MS_OUTLINE_DIAMOND, 0xeaeaea },
  };
  const MsNpu *self = run->records;
  MsGraph *graph = g_new (MsGraph, 1);

  *graph = (MsGraph){ &self->links, g_new (MsGraphNode, self->links.n_nodes), styles, G_N_ELEMENTS (styles),
                      .has_times = TRUE };
  for (guint32 i = 0; i < self->n_tasks; i++)
    graph->nodes[i] =
        (MsGraphNode){ self->tasks[i].layer, 1, (float) (self->tasks[i].end - self->tasks[i].start) / 1e9f,
                       (guint8) ms_npu_get_track (self, i)->engine };
  for (guint32 i = self->n_tasks; i < self->links.n_nodes; i++)
    graph->nodes[i] = (MsGraphNode){ self->barrier_name, 1, -1, STYLE_BARRIER };
  return graph;
}

/* Each lane of a track counts as a core. */
MsSchedule *
ms_npu_build_schedule (MsRun *run, guint index)
{
  const MsNpu *self = run->records;
  MsSchedule *schedule = g_new (MsSchedule, 1);
  g_auto (MsIdMap) cores = { 0 };

  *schedule = (MsSchedule){ .clock = { 1e9 },
                            .epoch = -1,
                            .tasks = g_new (MsScheduleTask, self->n_tasks),
                            .rows = g_new (MsScheduleRow, self->n_tasks),
                            .core_ids = g_new (gint64, self->n_tasks),
                            .n_tasks = self->n_tasks,
                            .n_rows = self->n_tasks,
                            .n_engines = MS_NPU_N_ENGINES };
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    schedule->engines[engine] =
        (MsScheduleEngine){ ms_npu_engines[engine].title, .has_rows = self->engine_tasks[engine] > 0 };
  for (guint32 i = 0; i < self->n_tasks; i++)
    {
      const MsNpuTask *task = &self->tasks[i];
      MsNpuEngine engine = self->tracks[task->track].engine;
      guint32 core = ms_id_map_number (&cores, ms_pair_key (task->track, task->lane));

      schedule->tasks[i] = (MsScheduleTask){ i,
                                             task->start,
                                             task->end,
                                             MS_MAX_TICK,
                                             -MS_MAX_TICK,
                                             MS_NO_SUBMIT,
                                             task->layer,
                                             ms_ref (MS_REF_TASK, i) };
      schedule->rows[i] = (MsScheduleRow){
        task->start, task->end, i, core, .receive = task->start, .item = i, .engine = (guint8) engine
      };
      if (core == schedule->n_cores)
        schedule->core_ids[schedule->n_cores++] = schedule->engines[engine].n_cores++;
    }
  schedule->graph_nodes = g_new (guint32, self->links.n_nodes + 1);
  for (guint32 node = 0; node < self->links.n_nodes; node++)
    schedule->graph_nodes[node] = node;
  ms_digraph_init (&schedule->waits, self->links.n_nodes,
                   g_memdup2 (self->links.edges, self->links.n_edges * sizeof (MsEdge)), self->links.n_edges);
  return schedule;
}

void
ms_npu_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  const MsNpu *self = run->records;
  guint end = arrows->len + limit;

  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM && item < self->n_tasks; direction++)
    {
      g_autoptr (GArray) others =
          ms_schedule_list_neighbours (ms_run_get_schedule (run, 0), item, direction, NULL);

      for (guint i = 0; i < others->len && arrows->len < end; i++)
        {
          guint32 other = g_array_index (others, guint32, i), from = direction == MS_UPSTREAM ? other : item,
                  to = direction == MS_UPSTREAM ? item : other;

          *ms_array_push (arrows, MsArrow) =
              (MsArrow){ from, to, self->tasks[from].end, self->tasks[to].start,
                         self->tasks[from].end > self->tasks[to].start };
        }
    }
}

MsRef
ms_npu_follow (MsRun *run, MsRef ref, MsDirection direction)
{
  const MsNpu *self = run->records;

  if (ref.kind == MS_REF_EDGE)
    return ms_ref (MS_REF_NODE, ms_digraph_follow (&self->links, ref.index, direction));
  if (ref.kind == MS_REF_SLICE && ref.index >= self->n_tasks)
    return MS_NO_REF;

  g_autoptr (GArray) tasks = ms_schedule_rank_neighbours (ms_run_get_schedule (run, 0), ref.index, direction);

  return ms_ref (MS_REF_TASK, tasks->len > 0 ? g_array_index (tasks, guint32, 0) : MS_NONE);
}
