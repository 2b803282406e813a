/* What the inspector says of a slice or an instant. */

#include "model/formats/trace-event/ms-trace-private.h"

#include "model/core/ms-search.h"

static MsValue
microseconds (gint64 ns)
{
  return ms_real ((double) ns / 1e3);
}

static gint64
measure_self (const MsTrace *self, guint32 index)
{
  const MsTraceItem *item = &self->items[index];
  const guint32 *slices = ms_buckets_get (&self->slices_by_track, item->track);
  guint32 count = ms_buckets_size (&self->slices_by_track, item->track),
          low = MS_BISECT (at, 0, count, self->items[slices[at]].start < item->start);
  gint64 own = item->end - item->start;

  for (; low < count && self->items[slices[low]].start < item->end; low++)
    if (self->items[slices[low]].parent == index)
      own -= self->items[slices[low]].end - self->items[slices[low]].start;
  return own;
}

/* The arrows that reach an item, or that leave it. */
typedef struct
{
  MsRun *run;
  const guint32 *arrows;
  gboolean incoming;
} Flows;

static MsRef
get_flow_ref (gconstpointer data, guint32 row)
{
  const Flows *flows = data;
  const MsArrow *arrow = &((const MsTrace *) flows->run->records)->arrows[flows->arrows[row]];

  return ms_ref (MS_REF_SLICE, flows->incoming ? arrow->from : arrow->to);
}

static MsValue
get_flow_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Flows *flows = data;
  const MsTrace *trace = flows->run->records;
  const MsArrow *arrow = &trace->arrows[flows->arrows[row]];

  if (column > 0)
    return microseconds (arrow->to_tick - arrow->from_tick);
  ms_trace_append_label (flows->run, get_flow_ref (data, row), scratch);
  return ms_text (scratch->str);
}

static void
free_flows (gpointer data)
{
  ms_run_unref (((Flows *) data)->run);
  g_free (data);
}

static void
add_flows (MsRun *run, MsReport *report, guint32 item, gboolean incoming)
{
  static const MsColumn columns[] = { { "slice", N_ ("Slice"), MS_UNIT_TEXT },
                                      { "delay_us", N_ ("Delay"), MS_UNIT_US } };
  static const MsTableSource source = { get_flow_cell, get_flow_ref, free_flows };
  const MsTrace *self = run->records;
  const MsBuckets *arrows = incoming ? &self->arrows_to : &self->arrows_from;

  if (self->n_arrows == 0 || ms_buckets_size (arrows, item) == 0)
    return;

  Flows *flows = g_new (Flows, 1);

  *flows = (Flows){ ms_run_ref (run), ms_buckets_get (arrows, item), incoming };
  ms_report_add_table (report, ms_table_new_computed (incoming ? "flows_in" : "flows_out",
                                                      incoming ? _ ("Flows from") : _ ("Flows to"), columns,
                                                      G_N_ELEMENTS (columns), ms_buckets_size (arrows, item),
                                                      &source, flows));
}

static void
add_times (const MsTrace *self, MsReport *report, guint32 index)
{
  const MsTraceItem *item = &self->items[index];

  ms_report_add_heading (report, _ ("Timing"));
  ms_report_add (report, "start_us", item->kind == MS_TRACE_SLICE ? _ ("Start") : _ ("Time"), MS_UNIT_US,
                 microseconds (item->start));
  if (item->kind == MS_TRACE_ANCHOR)
    ms_report_add_paragraph (report, _ ("A flow begins or ends here, outside any slice."));
  if (item->kind != MS_TRACE_SLICE)
    return;
  ms_report_add (report, "end_us", _ ("End"), MS_UNIT_US, microseconds (item->end));
  ms_report_add (report, "duration_us", _ ("Duration"), MS_UNIT_US, microseconds (item->end - item->start));
  ms_report_add (report, "self_us", _ ("Self time"), MS_UNIT_US, microseconds (measure_self (self, index)));
  if (item->unfinished)
    ms_report_add_paragraph (report, _ ("Its end was not recorded, so it runs to the end of the trace."));
}

MsReport *
ms_trace_describe (MsRun *run, MsRef ref)
{
  const MsTrace *self = run->records;

  if (ref.kind != MS_REF_SLICE || ref.index >= self->n_items)
    return NULL;

  const MsTraceItem *item = &self->items[ref.index];
  MsReport *report = ms_report_new (ms_string_pool_get (run->names, item->name));
  g_autoptr (GString) text = g_string_new (NULL);

  ms_trace_append_process_name (self, self->tracks[item->track].process, text);
  ms_trace_append_track_name (run, item->track, g_string_append (text, " · "));
  ms_report_set_subtitle (report, "%s", text->str);
  add_times (self, report, ref.index);
  if (item->category != MS_NONE || item->parent != MS_NONE)
    ms_report_add_heading (report, _ ("Context"));
  if (item->category != MS_NONE)
    ms_report_add (report, "category", _ ("Category"), MS_UNIT_TEXT,
                   ms_text (ms_trace_get_category (self, ref.index)));
  if (item->parent != MS_NONE)
    {
      MsRef parent = ms_ref (MS_REF_SLICE, item->parent);

      ms_trace_append_label (run, parent, g_string_truncate (text, 0));
      ms_report_add (report, "parent", _ ("Inside"), MS_UNIT_TEXT, ms_text (text->str))->ref = parent;
    }
  if (ms_trace_append_args (self, ref.index, g_string_truncate (text, 0)))
    {
      ms_report_add_heading (report, _ ("Args"));
      ms_trace_add_flattened (report, text);
    }
  add_flows (run, report, ref.index, TRUE);
  add_flows (run, report, ref.index, FALSE);
  return report;
}
