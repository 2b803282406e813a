/* What the inspector says of a task, a layer, a type or a barrier. */

#include "model/formats/npu/ms-npu-private.h"

#define N_HEAVIEST 8
#define MAX_ARGS 100
#define MAX_NODE_NEIGHBOURS 32

static void
add_text (MsReport *report, const char *title, const char *text, MsRef ref)
{
  if (text != NULL && *text != '\0')
    ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (text))->ref = ref;
}

static void
add_name (const MsRun *run, MsReport *report, const char *title, guint32 name)
{
  add_text (report, title, ms_string_pool_get (run->names, name), ms_ref (MS_REF_NAME, name));
}

static void
add_extent (MsReport *report, gint64 start, gint64 end)
{
  ms_report_add_heading (report, _ ("Timing"));
  ms_report_add (report, NULL, _ ("Start"), MS_UNIT_US, ms_npu_to_us (start));
  ms_report_add (report, NULL, _ ("End"), MS_UNIT_US, ms_npu_to_us (end));
  ms_report_add (report, NULL, _ ("Duration"), MS_UNIT_US, ms_npu_to_us (end - start));
}

void
ms_npu_add_engine_parts (const gint64 *busy, MsReport *report)
{
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    if (busy[engine] > 0)
      ms_report_add_part (report, NULL, ms_npu_engines[engine].title, MS_UNIT_US, ms_npu_to_us (busy[engine]),
                          ms_npu_engines[engine].color);
}

static char *
name_barrier (const MsNpu *self, guint32 node)
{
  return g_strdup_printf (_ ("Barrier %u"), self->barrier_ids[node - self->n_tasks]);
}

/* Lists the barriers on one side of a task if they lead to many tasks, and returns whether it did. Naming
 * those for every node of a graph would take the square of a barrier's width. */
static gboolean
add_wide_barriers (const MsNpu *self, guint32 task, MsDirection direction, MsReport *report)
{
  const MsBuckets *edges = ms_digraph_get_edges (&self->links, direction);
  gsize count = 0;

  MS_BUCKET_FOREACH (edge, edges, task)
    count += ms_buckets_size (edges, ms_digraph_follow (&self->links, edge, direction));
  if (count <= MAX_NODE_NEIGHBOURS)
    return FALSE;
  ms_report_add_heading (report, direction == MS_UPSTREAM ? _ ("Producers, by barrier")
                                                          : _ ("Consumers, by barrier"));
  MS_BUCKET_FOREACH (edge, edges, task)
    {
      guint32 barrier = ms_digraph_follow (&self->links, edge, direction);
      g_autofree char *name = name_barrier (self, barrier);

      ms_report_add (report, NULL, name, MS_UNIT_NUMBER, ms_int (ms_buckets_size (edges, barrier)))->ref =
          ms_ref (MS_REF_NODE, barrier);
    }
  return TRUE;
}

static void
add_neighbours (MsRun *run, MsRef ref, MsReport *report)
{
  static const MsColumn columns[] = { { "task", N_ ("Task"), MS_UNIT_TEXT },
                                      { "time_us", N_ ("Time"), MS_UNIT_US } };
  const MsNpu *self = run->records;
  g_autoptr (GString) label = g_string_new (NULL);

  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM && self->blob != NULL; direction++)
    {
      if (ref.kind == MS_REF_NODE && ref.index < self->n_tasks
          && add_wide_barriers (self, ref.index, direction, report))
        continue;

      g_autoptr (GArray) tasks =
          ms_schedule_rank_neighbours (ms_run_get_schedule (run, 0), ref.index, direction);
      MsTable *table = ms_report_add_table (report, ms_table_new (NULL,
                                                                  direction == MS_UPSTREAM
                                                                      ? _ ("Producers, last to end first")
                                                                      : _ ("Consumers, first to start first"),
                                                                  columns, G_N_ELEMENTS (columns)));

      for (guint i = 0; i < tasks->len; i++)
        {
          guint32 task = g_array_index (tasks, guint32, i);

          ms_npu_append_label (run, ms_ref (MS_REF_SLICE, task), g_string_truncate (label, 0));
          ms_table_add_row (table, ms_ref (MS_REF_TASK, task),
                            (MsValue[]){ ms_text (label->str),
                                         ms_npu_to_us (direction == MS_UPSTREAM ? self->tasks[task].end
                                                                                : self->tasks[task].start) });
        }
    }
}

static void
add_arg (const char *key, MsText value, gpointer data)
{
  MsReport *report = data;
  g_autofree char *text = g_strndup (value.text, value.length);

  if (report->items->len < MAX_ARGS)
    ms_report_add (report, NULL, key, MS_UNIT_TEXT, ms_text (text));
}

static MsReport *
describe_task (MsRun *run, MsRef ref)
{
  const MsNpu *self = run->records;
  guint32 index = ref.index;
  const MsNpuTask *task = &self->tasks[index];
  const MsNpuTrack *track = &self->tracks[task->track];
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, task->layer));
  g_autoptr (MsReport) args = ms_report_new (NULL);
  g_autoptr (GString) subtitle = g_string_new (NULL);
  MsValue bytes = ms_npu_get_count_arg (task, "Total bytes");

  if (index < self->n_tasks)
    g_string_printf (subtitle, "t%u · ", index);
  g_string_append (subtitle, track->name);
  if (track->cluster != MS_NONE)
    g_string_append_printf (g_string_append (subtitle, " · "), _ ("cluster %u"), track->cluster);
  ms_report_set_subtitle (report, "%s", subtitle->str);

  add_extent (report, task->start, task->end);
  if (track->engine == MS_NPU_DMA && bytes.type != MS_VALUE_NULL && task->end > task->start)
    ms_report_add (report, NULL, _ ("Bytes per µs"), MS_UNIT_NUMBER,
                   ms_real (ms_value_to_real (bytes) / ms_npu_to_us (task->end - task->start).real));
  ms_report_add_heading (report, _ ("Name"));
  add_name (run, report, _ ("Layer"), task->layer);
  if (self->layers[task->layer].n_tasks > 0)
    add_name (run, report, _ ("Type"), self->layers[task->layer].type);
  add_text (report, _ ("Added by the compiler"), ms_npu_name_get_trail (task->name).text, MS_NO_REF);
  if (task->entry != MS_NONE)
    add_text (report, _ ("Kernel"), ms_npu_blob_get_entry (self->blob, task->entry)->kernel, MS_NO_REF);
  ms_npu_visit_args (task, add_arg, args);
  if (args->items->len > 0)
    ms_report_add_heading (report, _ ("Counters and tensors"));
  ms_report_move_items (report, report->items->len, args);
  if (index < self->n_tasks)
    add_neighbours (run, ref, report);
  ms_npu_add_caveats (self, 1u << track->engine, report);
  return report;
}

/* Adds the first few of @weighed, whose keys are times and whose indexes are refs of @kind, heaviest first.
 */
static void
add_heaviest (MsRun *run, const char *heading, GArray *weighed, MsRefKind kind, MsReport *report)
{
  const MsNpu *self = run->records;
  g_autoptr (GString) label = g_string_new (NULL);

  ms_sort_keyed ((MsKeyed *) weighed->data, weighed->len);
  ms_report_add_heading (report, heading);
  for (guint i = weighed->len; i-- > weighed->len - MIN (weighed->len, N_HEAVIEST);)
    {
      MsKeyed item = g_array_index (weighed, MsKeyed, i);

      ms_run_append_label (run, ms_ref (kind, item.index), g_string_truncate (label, 0));
      if (kind == MS_REF_TASK)
        g_string_append_printf (label, " · %s", ms_npu_get_track (self, item.index)->name);
      ms_report_add (report, NULL, label->str, MS_UNIT_US, ms_npu_to_us ((gint64) item.key))->ref =
          ms_ref (kind, item.index);
    }
}

static void
add_compute (const MsNpu *self, const MsNpuLayer *sum, MsReport *report)
{
  ms_report_add_heading (report, _ ("Compute time, by engine"));
  ms_npu_add_engine_parts (sum->busy, report);
  ms_report_add (report, NULL, _ ("In all"), MS_UNIT_US, ms_npu_to_us (sum->compute));
  ms_report_add (report, NULL, _ ("Share of all layers"), MS_UNIT_PERCENT,
                 ms_real (ms_percent ((double) sum->compute, (double) ms_npu_get_compute (self))));
  ms_report_add_count (report, NULL, _ ("Tasks"), sum->n_tasks);
}

static MsReport *
describe_layer (MsRun *run, guint32 name)
{
  const MsNpu *self = run->records;
  const MsNpuLayer *layer = &self->layers[name];
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, name));
  g_autoptr (GArray) tasks = ms_array_new (MsKeyed);

  for (guint32 i = 0; i < self->n_tasks; i++)
    if (self->tasks[i].layer == name)
      *ms_array_push (tasks, MsKeyed) = (MsKeyed){ (guint64) (self->tasks[i].end - self->tasks[i].start), i };
  /* Translators: the type of a layer, such as Convolution. */
  ms_report_set_subtitle (report, _ ("A layer of the type %s"), ms_string_pool_get (run->names, layer->type));
  add_compute (self, layer, report);
  add_extent (report, layer->start, layer->end);
  add_heaviest (run, _ ("Longest tasks"), tasks, MS_REF_TASK, report);
  if (layer->end - layer->start > 2 * layer->compute || self->engine_tasks[MS_NPU_DMA] == 0)
    ms_npu_add_caveats (self, MS_NPU_ABOUT_LAYERS, report);
  return report;
}

static MsReport *
describe_type (MsRun *run, guint32 type)
{
  const MsNpu *self = run->records;
  g_autoptr (GArray) layers = ms_array_new (MsKeyed);
  MsNpuLayer sum = { 0 };

  for (guint32 i = 0; i < self->n_layers; i++)
    {
      const MsNpuLayer *layer = &self->layers[self->layer_order[i]];

      if (layer->type != type)
        continue;
      ms_npu_layer_add (&sum, layer);
      *ms_array_push (layers, MsKeyed) = (MsKeyed){ (guint64) layer->compute, self->layer_order[i] };
    }
  if (layers->len == 0)
    return NULL;

  MsReport *report = ms_report_new (ms_string_pool_get (run->names, type));

  ms_report_set_subtitle (report, ngettext ("%u layer of this type", "%u layers of this type", layers->len),
                          layers->len);
  add_compute (self, &sum, report);
  add_heaviest (run, _ ("Costliest layers"), layers, MS_REF_NAME, report);
  return report;
}

MsReport *
ms_npu_describe_name (MsRun *run, MsRef name)
{
  guint32 layer = ms_npu_find_layer (run->records, name);

  return layer != MS_NONE           ? describe_layer (run, layer)
         : name.kind == MS_REF_NAME ? describe_type (run, name.index)
                                    : NULL;
}

static MsReport *
describe_barrier (MsRun *run, guint32 node)
{
  g_autofree char *title = name_barrier (run->records, node);
  MsReport *report = ms_report_new (title);

  ms_report_set_subtitle (report, "%s", _ ("Its consumers start once all its producers have ended"));
  add_neighbours (run, ms_ref (MS_REF_NODE, node), report);
  return report;
}

MsReport *
ms_npu_describe (MsRun *run, MsRef ref)
{
  const MsNpu *self = run->records;

  /* One end of an edge is a barrier, and those are the later nodes. */
  if (ref.kind == MS_REF_EDGE)
    return describe_barrier (run, MAX (self->links.edges[ref.index].from, self->links.edges[ref.index].to));
  if (ref.kind == MS_REF_NODE && ref.index >= self->n_tasks)
    return describe_barrier (run, ref.index);
  return ref.index < self->n_tasks + self->n_variants ? describe_task (run, ref)
                                                      : ms_npu_describe_name (run, ref);
}
