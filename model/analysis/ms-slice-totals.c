#include "model/analysis/ms-slice-totals.h"

#define N_LONGEST 6

static MsValue
to_value (const MsTimeline *timeline, double ticks)
{
  return ms_real (timeline->clock.rate > 0 ? ms_clock_to_us (&timeline->clock, ticks) : ticks);
}

static MsUnit
get_unit (const MsTimeline *timeline)
{
  return timeline->clock.rate > 0 ? MS_UNIT_US : MS_UNIT_NUMBER;
}

typedef struct
{
  double total;
  gint64 count, longest;
} Total;

static void
add (Total *total, gint64 ticks)
{
  total->total += (double) ticks;
  total->longest = MAX (total->longest, ticks);
  total->count++;
}

#define TOTAL_COLUMNS(suffix, unit)                                                              \
  {                                                                                              \
    { "name", N_ ("Name"), MS_UNIT_NAME }, { "total" suffix, N_ ("Total"), unit },               \
        { "share_pct", N_ ("Share"), MS_UNIT_SHARE }, { "count", N_ ("Count"), MS_UNIT_NUMBER }, \
        { "mean" suffix, N_ ("Mean"), unit }, { "longest" suffix, N_ ("Longest"), unit },        \
  }

MsTable *
ms_total_range (const MsTimeline *timeline,
                const guint8 *lanes,
                gint64 from,
                gint64 until,
                MsJob *job,
                GError **error)
{
  static const MsColumn timed[] = TOTAL_COLUMNS ("_us", MS_UNIT_US),
                        counted[] = TOTAL_COLUMNS ("", MS_UNIT_NUMBER);
  guint32 n_names = ms_string_pool_get_count (timeline->names), count = 0;
  g_autofree Total *totals = g_new0 (Total, n_names + 1);
  g_autofree MsKeyed *order = g_new (MsKeyed, n_names + 1);
  double whole = 0;

  for (guint32 i = 0; i < timeline->lanes->len; i++)
    {
      const MsLane *lane = ms_timeline_get_lane (timeline, i);

      if (!ms_job_check (job, error))
        return NULL;
      for (guint32 r = 0; lanes[i] && r < lane->n_rows; r++)
        {
          const MsSliceRow *row = &lane->rows[r];

          for (guint32 k = ms_slice_row_seek (row, from); k < row->len && row->start[k] < until; k++)
            if (row->end[k] > from || row->start[k] == from)
              add (&totals[row->name[k]], MIN (row->end[k], until) - MAX (row->start[k], from));
        }
    }
  for (guint32 name = 0; name < n_names; name++)
    if (totals[name].count > 0)
      {
        order[count++] = (MsKeyed){ ~ms_real_key (totals[name].total), name };
        whole += totals[name].total;
      }
  ms_sort_keyed (order, count);

  MsTable *table = ms_table_new ("names", _ ("Selection"), timeline->clock.rate > 0 ? timed : counted,
                                 G_N_ELEMENTS (timed));

  table->colors = g_new (guint32, count);
  for (guint32 i = 0; i < count; i++)
    {
      const Total *total = &totals[order[i].index];

      table->colors[i] = timeline->colors[order[i].index];

      ms_table_add_row (table, ms_ref (MS_REF_NAME, order[i].index),
                        (MsValue[]){ ms_text (ms_string_pool_get (timeline->names, order[i].index)),
                                     to_value (timeline, total->total),
                                     ms_real (ms_percent (total->total, whole)), ms_int (total->count),
                                     to_value (timeline, total->total / (double) total->count),
                                     to_value (timeline, (double) total->longest) });
    }
  return table;
}

/* Appends the duration and item of each slice with one of @names. */
static void
list_durations (const MsLane *lane, const guint8 *names, GArray *durations)
{
  for (guint32 i = 0; i < lane->n_slices; i++)
    if (names[lane->rows->name[i]])
      *ms_array_push (durations, MsKeyed) =
          (MsKeyed){ (guint64) (lane->rows->end[i] - lane->rows->start[i]), lane->rows->item[i] };
}

static void
add_durations (MsRun *run, const MsTimeline *timeline, MsKeyed *durations, guint32 count, MsReport *report)
{
  g_autoptr (GString) label = g_string_new (NULL);
  MsUnit unit = get_unit (timeline);
  double total = 0;

  ms_sort_keyed (durations, count);
  for (guint32 i = 0; i < count; i++)
    total += (double) durations[i].key;
  ms_report_add_heading (report, _ ("Its bars"));
  if (count > 1)
    ms_report_add_plot (report, ms_plot_new_histogram (durations, count, &timeline->clock));
  ms_report_add_count (report, NULL, _ ("Count"), count);
  ms_report_add (report, NULL, _ ("Total"), unit, to_value (timeline, total));
  ms_report_add (report, NULL, _ ("Mean"), unit, to_value (timeline, total / count));
  ms_report_add_heading (report, _ ("Longest"));
  for (guint32 i = count; i-- > count - MIN (count, N_LONGEST);)
    {
      MsRef slice = ms_ref (MS_REF_SLICE, durations[i].index);

      ms_run_append_label (run, slice, g_string_truncate (label, 0));
      ms_report_add (report, NULL, label->str, unit, to_value (timeline, (double) durations[i].key))->ref =
          slice;
    }
}

MsReport *
ms_describe_name (MsRun *run, MsRef name, MsJob *job, GError **error)
{
  const MsTimeline *timeline = run->shapes & MS_SHAPE_TIMELINE ? ms_run_get_timeline (run, job, error) : NULL;
  g_autofree guint8 *names = ms_run_flag_names (run, name);
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (GArray) durations = ms_array_new (MsKeyed);

  if (timeline == NULL && (run->shapes & MS_SHAPE_TIMELINE))
    return NULL;
  ms_run_append_label (run, name, label);

  MsReport *report = ms_report_new (label->str);

  /* Other groups may show the workers' slices again, from another side. */
  for (int any = 0; any < 2 && durations->len == 0; any++)
    for (guint32 i = 0; timeline != NULL && i < timeline->lanes->len; i++)
      if (any
          || (ms_timeline_get_group (timeline, ms_timeline_get_lane (timeline, i)->group)->flags
              & MS_GROUP_WORKERS))
        list_durations (ms_timeline_get_lane (timeline, i), names, durations);
  ms_report_set_subtitle (report, "%s",
                          name.kind == MS_REF_FAMILY ? _ ("Everything in this family")
                                                     : _ ("Everything of this name"));
  if (timeline != NULL && durations->len > 0)
    add_durations (run, timeline, (MsKeyed *) durations->data, durations->len, report);
  return report;
}
