/* What the inspector says of a bar or a task. */

#include "model/formats/simpler/ms-simpler-private.h"

static MsValue
microseconds (const MsSimpler *self, gint64 ticks)
{
  return ms_real (ms_clock_to_us (&self->capture->clock, (double) ticks));
}

static void
add_time (const MsSimpler *self, MsReport *report, const char *title, gboolean known, gint64 ticks)
{
  if (known)
    ms_report_add (report, NULL, title, MS_UNIT_US, microseconds (self, ticks));
}

void
ms_simpler_add_extent (const MsSimpler *self, MsReport *report, gint64 start, gint64 end)
{
  add_time (self, report, _ ("Start"), TRUE, start);
  add_time (self, report, _ ("End"), TRUE, end);
  add_time (self, report, _ ("Duration"), TRUE, end - start);
}

static void
add_row_times (const MsSimpler *self, MsReport *report, const MsRow *row)
{
  ms_report_add_heading (report, _ ("Where the time went"));
  if (row->timed && row->dispatch <= row->start && row->end <= row->finish)
    {
      ms_report_add_part (report, NULL, _ ("Head: dispatch to start"), MS_UNIT_US,
                          microseconds (self, row->start - row->dispatch), MS_COLOR_CORE_WAIT);
      ms_report_add_part (report, NULL, _ ("Kernel"), MS_UNIT_US, microseconds (self, row->end - row->start),
                          MS_COLOR_COMPUTE);
      ms_report_add_part (report, NULL, _ ("Tail: end to finish"), MS_UNIT_US,
                          microseconds (self, row->finish - row->end), MS_COLOR_DATA_WAIT);
    }
  else
    {
      add_time (self, report, _ ("Head: dispatch to start"), row->timed, row->start - row->dispatch);
      add_time (self, report, _ ("Kernel"), TRUE, row->end - row->start);
      add_time (self, report, _ ("Tail: end to finish"), row->timed, row->finish - row->end);
    }
  add_time (self, report, _ ("Latency, in all"), row->timed, row->finish - row->dispatch);
}

static void
add_row_instants (const MsSimpler *self, MsReport *report, const MsRow *row)
{
  ms_report_add_heading (report, _ ("Timing"));
  add_time (self, report, _ ("Dispatch"), row->timed, row->dispatch);
  add_time (self, report, _ ("Receive"), row->has_receive, row->receive);
  add_time (self, report, _ ("Start"), TRUE, row->start);
  add_time (self, report, _ ("End"), TRUE, row->end);
  add_time (self, report, _ ("Finish"), row->timed, row->finish);
  add_time (self, report, _ ("Propagation"), row->timed && row->has_receive, row->receive - row->dispatch);
  add_time (self, report, _ ("Local setup"), row->has_receive, row->start - row->receive);
}

/* A list of tasks, each with the time that matters in @direction. */
typedef struct
{
  MsRun *run;
  GArray *tasks;
  MsDirection direction;
} Neighbours;

static MsValue
get_neighbour_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Neighbours *list = data;
  const MsSimpler *self = list->run->records;
  const MsTask *task = &self->tasks[g_array_index (list->tasks, guint32, row)];

  if (column > 0)
    return microseconds (self, list->direction == MS_UPSTREAM ? task->end : task->start);
  g_string_append_printf (scratch, "%s(", ms_string_pool_get (list->run->names, task->name));
  ms_task_id_append_label (scratch, self->runtime, task->id);
  return ms_text (g_string_append_c (scratch, ')')->str);
}

static MsRef
get_neighbour_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_TASK, g_array_index (((const Neighbours *) data)->tasks, guint32, row));
}

static void
free_neighbours (gpointer data)
{
  Neighbours *list = data;

  ms_run_unref (list->run);
  g_array_unref (list->tasks);
  g_free (list);
}

void
ms_simpler_add_tasks (MsRun *run,
                      MsReport *report,
                      const char *key,
                      const char *title,
                      GArray *tasks,
                      MsDirection direction)
{
  static const MsColumn columns[][2] = {
    [MS_UPSTREAM] = { { "task", N_ ("Task"), MS_UNIT_TEXT }, { "end_us", N_ ("End"), MS_UNIT_US } },
    [MS_DOWNSTREAM] = { { "task", N_ ("Task"), MS_UNIT_TEXT }, { "start_us", N_ ("Start"), MS_UNIT_US } },
  };
  static const MsTableSource source = { get_neighbour_cell, get_neighbour_ref, free_neighbours };

  Neighbours list = { ms_run_ref (run), tasks, direction };

  ms_report_add_table (report, ms_table_new_computed (key, title, columns[direction], 2, tasks->len, &source,
                                                      g_memdup2 (&list, sizeof list)));
}

static void
add_identity (const MsSimpler *self, MsReport *report, guint32 index)
{
  const MsTask *task = &self->tasks[index];
  guint32 n_rows = ms_buckets_size (&self->rows_by_task, index);

  ms_report_add_heading (report, _ ("Task"));
  ms_report_add (report, "task_id", _ ("Id"), MS_UNIT_NUMBER, ms_id (task->id));
  if (self->capture->epochs[task->run] >= 0)
    ms_report_add_count (report, "run_epoch", _ ("Run"), self->capture->epochs[task->run]);
  if (task->node != MS_NONE && self->deps->nodes[task->node].blocks > 1)
    ms_report_add_count (report, "blocks", _ ("Blocks"), self->deps->nodes[task->node].blocks);
  if (n_rows > 1)
    ms_report_add_count (report, "rows", _ ("Rows on cores"), n_rows);
}

/* @index is the row that was chosen, or MS_NONE for the whole task. */
static MsReport *
describe_task (MsRun *run, guint32 task, guint32 index)
{
  const MsSimpler *self = run->records;
  g_autoptr (GString) subtitle = g_string_new (NULL);
  guint32 n_rows = ms_buckets_size (&self->rows_by_task, task);

  if (n_rows == 1)
    index = *ms_buckets_get (&self->rows_by_task, task);

  const MsRow *row = index != MS_NONE ? &self->capture->rows[index] : NULL;
  MsReport *report = ms_report_new (ms_string_pool_get (
      run->names, row != NULL ? ms_simpler_get_function (self, index)->name : self->tasks[task].name));

  ms_task_id_append_label (subtitle, self->runtime, self->tasks[task].id);
  if (row != NULL)
    g_string_append_printf (subtitle, " · %s_%" G_GINT64_FORMAT, ms_engine_get_name (row->engine),
                            self->capture->cores[row->core].id);
  if (self->tasks[task].engines == (1 << MS_N_ENGINES) - 1)
    g_string_append (subtitle, " · MIX");
  if (self->tasks[task].spmd)
    g_string_append (subtitle, " · SPMD");
  ms_report_set_subtitle (report, "%s", subtitle->str);

  if (row != NULL)
    add_row_times (self, report, row);
  else
    {
      ms_report_add_heading (report, n_rows > 0 ? _ ("Timing, over all its rows") : _ ("Timing"));
      ms_simpler_add_extent (self, report, self->tasks[task].start, self->tasks[task].end);
    }
  ms_simpler_add_tasks (run, report, "producers", _ ("Producers, last to end first"),
                        ms_simpler_list_neighbours (run, task, MS_UPSTREAM), MS_UPSTREAM);
  ms_simpler_add_tasks (run, report, "consumers", _ ("Consumers, first to start first"),
                        ms_simpler_list_neighbours (run, task, MS_DOWNSTREAM), MS_DOWNSTREAM);
  if (row != NULL)
    add_row_instants (self, report, row);
  add_identity (self, report, task);
  return report;
}

static void
add_queues (MsReport *report, const char *title, const guint32 *depths)
{
  g_autofree char *text = g_strdup_printf ("%u, %u, %u", depths[0], depths[1], depths[2]);

  ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (text));
}

static void
add_extras (const MsCapture *capture, MsReport *report, guint32 extras)
{
  g_autoptr (MsJson) json = ms_json_new_for_text (ms_string_pool_get (capture->extras, extras),
                                                  ms_string_pool_get_length (capture->extras, extras));
  MsText key, value;

  ms_json_enter_object (json);
  while (ms_json_next_member (json, &key))
    {
      g_autofree char *title = g_utf8_make_valid (key.text, -1);
      g_autofree char *text = ms_json_read_raw (json, &value) ? g_strndup (value.text, value.length) : NULL;

      ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (text));
    }
}

static void
add_phase_details (const MsSimpler *self, MsReport *report, const MsPhase *phase)
{
  const MsTrack *track = &self->capture->tracks[phase->track];

  ms_report_add_heading (report, ms_track_is_host (track) ? _ ("Timing, on the host’s clock") : _ ("Timing"));
  if (ms_track_is_host (track))
    {
      ms_report_add (report, NULL, _ ("Start"), MS_UNIT_US, ms_real ((double) phase->start / 1e3));
      ms_report_add (report, NULL, _ ("Duration"), MS_UNIT_US,
                     ms_real ((double) (phase->end - phase->start) / 1e3));
    }
  else
    ms_simpler_add_extent (self, report, phase->start, phase->end);
  if (track->kind == MS_TRACK_LIFECYCLE)
    return;

  ms_report_add_heading (report, _ ("Details"));
  ms_report_add_count (report, NULL,
                       track->kind == MS_TRACK_SCHEDULER      ? _ ("Loop")
                       : track->kind == MS_TRACK_HOST_UPLOADS ? _ ("Bytes")
                                                              : _ ("Submit number"),
                       phase->number);
  if (track->kind == MS_TRACK_SCHEDULER)
    ms_report_add_count (report, NULL, _ ("Tasks processed"), phase->tasks_processed);
  if (phase->flags & MS_PHASE_HAS_POPS)
    {
      ms_report_add_count (report, NULL, _ ("Pops that found a task"), phase->pop_hits);
      ms_report_add_count (report, NULL, _ ("Pops that found none"), phase->pop_misses);
    }
  if (phase->flags & MS_PHASE_HAS_QUEUE_AT_START)
    add_queues (report, _ ("Ready before (AIC, AIV, MIX)"), phase->queue_at_start);
  if (phase->flags & MS_PHASE_HAS_QUEUE_AT_END)
    add_queues (report, _ ("Ready after"), phase->queue_at_end);
  if (phase->extras != MS_NONE)
    add_extras (self->capture, report, phase->extras);
}

static MsReport *
describe_bar (MsRun *run, MsRef ref)
{
  const MsSimpler *self = run->records;
  MsBar bar = ms_simpler_get_bar (self, ref.index);
  guint32 task = ms_simpler_get_bar_task (self, bar);

  if (bar.kind == MS_BAR_WORKER || bar.kind == MS_BAR_SCHEDULED)
    return describe_task (run, task, bar.index);
  if (bar.kind == MS_BAR_MARKER && task != MS_NONE)
    return describe_task (run, task, MS_NONE);

  g_autoptr (GString) label = g_string_new (NULL);

  ms_simpler_append_label (run, ref, label);

  MsReport *report = ms_report_new (label->str);

  if (bar.kind == MS_BAR_EXPANSION)
    {
      ms_report_add_heading (report, _ ("Timing"));
      ms_simpler_add_extent (self, report, self->expansions[bar.index].start,
                             self->expansions[bar.index].end);
      ms_report_add_count (report, NULL, _ ("Sub-tasks seen"), self->expansions[bar.index].n_sub_tasks);
    }
  else
    add_phase_details (
        self, report,
        &self->capture->phases[bar.kind == MS_BAR_MARKER ? self->markers[bar.index].phase : bar.index]);
  if (task != MS_NONE)
    {
      ms_simpler_append_label (run, ms_ref (MS_REF_TASK, task), g_string_truncate (label, 0));
      ms_report_add (report, NULL, _ ("Task"), MS_UNIT_TEXT, ms_text (label->str))->ref =
          ms_ref (MS_REF_TASK, task);
    }
  return report;
}

MsReport *
ms_simpler_describe (MsRun *run, MsRef ref)
{
  if (ref.kind == MS_REF_SLICE)
    return describe_bar (run, ref);
  if (ref.kind == MS_REF_TASK)
    return describe_task (run, ref.index, MS_NONE);
  return ref.kind == MS_REF_NODE ? ms_simpler_describe_node (run, ref.index)
                                 : ms_simpler_describe_edge (run, ref.index);
}
