/* The five kinds of arrow of a capture's Chrome trace. */

#include "model/export/simpler/ms-capture-chrome-private.h"

/* By which an arrow's end lies inside its slice. */
#define EPSILON_NS 10

typedef struct
{
  MsThreadId thread; /* the pid is 0 if there is no such end */
  gint64 ns;
  gint64 bind_id; /* or -1 */
} End;

typedef struct
{
  const MsCaptureWriter *writer;
  guint64 n_arrows;
  guint32 *submits, *last_collectors; /* by task: a phase, or MS_NONE */
  gboolean has_scheduler_lanes;
} Arrows;

static gint64
get_scheduler (const MsCapture *capture, guint32 row)
{
  return capture->cores[capture->rows[row].core].thread;
}

/* The complete records, by scheduler, run and end, and the finishes in the same order, are walked together.
 */
void
ms_capture_writer_find_collectors (MsCaptureWriter *self)
{
  const MsCapture *capture = self->capture;
  g_autoptr (GArray) order = ms_array_new (MsKeyed);
  g_autofree guint32 *groups = ms_indexes_new (capture->n_phases);
  g_auto (MsIdMap) numbers = { 0 };
  g_auto (MsBuckets) by_group = { 0 };

  self->collectors = ms_indexes_new (capture->n_rows);
  self->n_collected = g_new0 (guint32, capture->n_phases + 1);
  for (guint32 i = 0; i < capture->n_phases; i++)
    if (capture->phases[i].kind == MS_PHASE_COMPLETE
        && capture->tracks[capture->phases[i].track].kind == MS_TRACK_SCHEDULER)
      *ms_array_push (order, MsKeyed) = (MsKeyed){ ms_signed_key (capture->phases[i].end), i };

  MsKeyed *records = (MsKeyed *) order->data;

  ms_sort_keyed (records, order->len);
  for (guint i = 0; i < order->len; i++)
    groups[i] = ms_id_map_number (
        &numbers, ms_pair_key ((guint32) capture->tracks[capture->phases[records[i].index].track].index,
                               capture->phases[records[i].index].run));
  ms_buckets_init (&by_group, numbers.len, groups, sizeof (guint32), order->len);
  for (guint32 row = 0; row < capture->n_rows; row++)
    {
      guint32 group = capture->rows[row].timed && get_scheduler (capture, row) >= 0
                          ? ms_id_map_lookup (&numbers, ms_pair_key ((guint32) get_scheduler (capture, row),
                                                                     capture->rows[row].run))
                          : MS_NONE;

      if (group == MS_NONE)
        continue;

      const guint32 *members = ms_buckets_get (&by_group, group);
      guint32 low = 0, count = ms_buckets_size (&by_group, group);

      for (guint32 high = count; low < high;)
        if (records[members[(low + high) / 2]].key < ms_signed_key (capture->rows[row].finish))
          low = (low + high) / 2 + 1;
        else
          high = (low + high) / 2;
      if (low < count)
        self->n_collected[self->collectors[row] = records[members[low]].index]++;
    }
}

static End
at_bar (const MsCaptureWriter *writer, guint32 item, gint64 tick, gint64 earlier_ns)
{
  MsBarKind kind = ms_simpler_get_bar (writer->simpler, item).kind;

  return (End){ writer->threads[item], MAX (ms_capture_writer_to_ns (writer, tick) - earlier_ns, 0),
                kind != MS_BAR_PHASE ? (gint64) item : -1 };
}

static End
at_phase_end (const MsCaptureWriter *writer, guint32 phase, gint64 earlier_ns)
{
  MsSlice slice = ms_simpler_get_slice (writer->simpler, (MsBar){ MS_BAR_PHASE, phase });

  return at_bar (writer, slice.item, slice.end, earlier_ns);
}

static End
at_dispatch (const Arrows *self, guint32 row)
{
  const MsCaptureWriter *writer = self->writer;
  gint64 scheduler = get_scheduler (writer->capture, row), tick = writer->capture->rows[row].dispatch;
  gboolean exists = self->has_scheduler_lanes && scheduler >= 0 && writer->capture->rows[row].timed
                    && ms_range_touches (&writer->options->range, tick, tick);

  return (End){ { exists ? MS_PID_SCHEDULER : 0, MS_TID_SCHEDULER + MS_TID_STRIDE * scheduler },
                ms_capture_writer_to_ns (writer, tick),
                -1 };
}

/* @blocks, of the producer and the consumer, may be NULL. */
static void
write_arrow (Arrows *self, const char *name, End from, End to, const guint32 *blocks)
{
  GString *out = self->writer->out->text;

  if (from.thread.pid == 0 || to.thread.pid == 0)
    return;
  self->n_arrows++;
  for (int is_end = 0; is_end < 2; is_end++)
    {
      const End *end = is_end ? &to : &from;

      ms_chrome_begin_flow (out, is_end, name, self->n_arrows, end->thread, end->ns);
      if (end->bind_id >= 0)
        ms_put_int (out, ",\"bind_id\":", end->bind_id);
      if (blocks != NULL)
        {
          ms_put_uint (out, ",\"output_task_count\":", blocks[0]);
          ms_put_uint (out, ",\"input_task_count\":", blocks[1]);
        }
      ms_put (out, "}");
    }
}

static void
write_dependencies (Arrows *self, guint32 task, MsBarKind view, GArray *arrows)
{
  const MsSimpler *simpler = self->writer->simpler;

  ms_simpler_list_dependencies (simpler, task, view, g_array_set_size (arrows, 0));
  for (guint i = 0; i < arrows->len && ms_output_drain (self->writer->out); i++)
    {
      const MsArrow *arrow = &g_array_index (arrows, MsArrow, i);
      MsBar from = ms_simpler_get_bar (simpler, arrow->from);

      write_arrow (self, arrow->early ? "hb_violation" : "dependency",
                   at_bar (self->writer, arrow->from, ms_simpler_get_slice (simpler, from).start, 0),
                   at_bar (self->writer, arrow->to, arrow->to_tick, 0),
                   (guint32[]){ ms_simpler_count_blocks (simpler, task),
                                ms_simpler_count_blocks (
                                    simpler, ms_simpler_get_bar_task (
                                                 simpler, ms_simpler_get_bar (simpler, arrow->to))) });
    }
}

/* Returns the timed row of @task that is dispatched first, or that finishes last; MS_NONE if it has none. */
static guint32
find_extreme_row (const MsSimpler *simpler, guint32 task, gboolean last)
{
  const MsRow *rows = simpler->capture->rows;
  guint32 best = MS_NONE;

  MS_BUCKET_FOREACH (row, &simpler->rows_by_task, task)
    if (rows[row].timed
        && (best == MS_NONE
            || (last ? rows[row].finish > rows[best].finish : rows[row].dispatch < rows[best].dispatch)))
      best = row;
  return best;
}

static void
write_dispatches (Arrows *self, guint32 task)
{
  const MsCaptureWriter *writer = self->writer;

  MS_BUCKET_FOREACH (row, &writer->simpler->rows_by_task, task)
    {
      End dispatch = at_dispatch (self, row);

      if (self->submits[task] != MS_NONE)
        write_arrow (self, "submit→dispatch", at_phase_end (writer, self->submits[task], 0), dispatch, NULL);
      write_arrow (self, "dispatch", dispatch,
                   at_bar (writer, ms_simpler_get_item (writer->simpler, MS_BAR_WORKER, row),
                           writer->capture->rows[row].start, 0),
                   NULL);
      write_arrow (self, "dispatch", dispatch,
                   at_bar (writer, ms_simpler_get_item (writer->simpler, MS_BAR_SCHEDULED, row),
                           writer->capture->rows[row].dispatch, 0),
                   NULL);
    }
}

static void
write_completions (Arrows *self, guint32 task, GArray *anchors)
{
  const MsCaptureWriter *writer = self->writer;
  guint32 collector = self->last_collectors[task];

  if (collector == MS_NONE)
    return;

  const MsPhase *record = &writer->capture->phases[collector];
  gint64 finish = writer->capture->rows[find_extreme_row (writer->simpler, task, TRUE)].finish;
  End to = at_bar (writer, ms_simpler_get_item (writer->simpler, MS_BAR_PHASE, collector),
                   CLAMP (finish, record->start, record->end), 0);

  for (MsBarKind view = MS_BAR_WORKER; view <= MS_BAR_SCHEDULED; view++)
    {
      ms_simpler_list_anchors (writer->simpler, task, view, anchors);
      for (guint i = 0; i < anchors->len; i++)
        write_arrow (self, "complete",
                     at_bar (writer, g_array_index (anchors, MsSlice, i).item,
                             g_array_index (anchors, MsSlice, i).end, EPSILON_NS),
                     to, NULL);
    }
}

static void
write_readiness (Arrows *self, guint32 task)
{
  const MsSimpler *simpler = self->writer->simpler;
  guint32 first = find_extreme_row (simpler, task, FALSE), last = MS_NONE;

  if (first == MS_NONE || simpler->tasks[task].node == MS_NONE)
    return;
  MS_BUCKET_FOREACH (edge, &simpler->deps->graph.in, simpler->tasks[task].node)
    {
      guint32 producer = ms_simpler_find_task (
          simpler, simpler->tasks[task].run, simpler->deps->nodes[simpler->deps->graph.edges[edge].from].id);
      guint32 collector = producer != MS_NONE ? self->last_collectors[producer] : MS_NONE;

      if (collector == MS_NONE)
        return;
      last = last == MS_NONE || simpler->capture->phases[collector].end > simpler->capture->phases[last].end
                 ? collector
                 : last;
    }
  if (last != MS_NONE && at_dispatch (self, first).ns >= at_phase_end (self->writer, last, EPSILON_NS).ns)
    write_arrow (self, "complete→ready", at_phase_end (self->writer, last, EPSILON_NS),
                 at_dispatch (self, first), NULL);
}

void
ms_capture_writer_write_arrows (const MsCaptureWriter *writer, MsJob *job)
{
  const MsSimpler *simpler = writer->simpler;
  g_autofree guint32 *submits = ms_indexes_new (simpler->n_tasks),
                     *last_collectors = ms_indexes_new (simpler->n_tasks);
  g_autoptr (GArray) arrows = ms_array_new (MsArrow), anchors = ms_array_new (MsSlice);
  Arrows self = { writer, 0, submits, last_collectors,
                  ms_capture_count_phases (writer->capture, MS_TRACK_SCHEDULER) > 0 };

  for (guint32 phase = 0; phase < writer->capture->n_phases; phase++)
    {
      guint32 task = writer->capture->phases[phase].kind == MS_PHASE_SUBMIT
                         ? ms_simpler_get_bar_task (simpler, (MsBar){ MS_BAR_PHASE, phase })
                         : MS_NONE;

      /* No arrow crosses from the host's clock to the device's. */
      if (task != MS_NONE
          && !ms_track_is_host (&writer->capture->tracks[writer->capture->phases[phase].track]))
        submits[task] = phase;
    }
  for (guint32 task = 0; task < simpler->n_tasks; task++)
    {
      guint32 row = find_extreme_row (simpler, task, TRUE);

      last_collectors[task] = row != MS_NONE ? writer->collectors[row] : MS_NONE;
    }
  for (guint32 task = 0; task < simpler->n_tasks && ms_output_drain (writer->out);
       task++, ms_job_advance (job, 1))
    {
      write_dependencies (&self, task, MS_BAR_WORKER, arrows);
      write_dependencies (&self, task, MS_BAR_SCHEDULED, arrows);
      write_dispatches (&self, task);
      write_completions (&self, task, anchors);
      write_readiness (&self, task);
    }
}
