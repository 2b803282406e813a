#include "model/analysis/ms-ranks-report.h"

#include "model/analysis/ms-summary.h"
#include "model/core/ms-text.h"
#include "model/io/ms-json-writer.h"

/* The columns of a rank; those of its placement begin at FIRST_PLACED, and a saved mapping has the last
 * N_SAVED. */
static const MsColumn rank_columns[] = {
  { "rank", N_ ("Rank"), MS_UNIT_NUMBER },
  { "capture", NULL, MS_UNIT_TEXT },
  { "pairing", N_ ("Paired by"), MS_UNIT_TEXT },
  { "pid", "pid", MS_UNIT_TEXT },
  { "inv", "inv", MS_UNIT_TEXT },
  { "outer_start_ns", NULL, MS_UNIT_NS },
  { "outer_duration_ns", N_ ("Host window"), MS_UNIT_NS },
  { "aicpu_launch_ns", NULL, MS_UNIT_NS },
  { "device_wall_ns", N_ ("Device"), MS_UNIT_NS },
  { "device_extent_ns", NULL, MS_UNIT_NS },
  { "place_lo_ns", NULL, MS_UNIT_NS },
  { "place_hi_ns", NULL, MS_UNIT_NS },
  { "slack_ns", N_ ("Slack"), MS_UNIT_NS },
  { "extra_slack_ns", N_ ("Extra slack"), MS_UNIT_NS },
  { "join_sources", NULL, MS_UNIT_TEXT },
  { "join_residual_ns", NULL, MS_UNIT_NS },
  { "device_anchor_cycles", NULL, MS_UNIT_NUMBER },
  { "host_anchor_ns", NULL, MS_UNIT_NS },
  { "host_anchor_min_ns", NULL, MS_UNIT_NS },
  { "host_anchor_max_ns", NULL, MS_UNIT_NS },
  { "uncertainty_ns", N_ ("Uncertainty"), MS_UNIT_NS },
};

#define N_COLUMNS G_N_ELEMENTS (rank_columns)
#define FIRST_PLACED 3
#define N_SAVED 5

static void
fill_placement (MsValue *cells, const MsPlacement *p)
{
  static const char *const sources[2][2] = { { "[\"device_wall\"]", "[\"orch\",\"device_wall\"]" },
                                             { "[\"sched\",\"device_wall\"]",
                                               "[\"sched\",\"orch\",\"device_wall\"]" } };
  const MsValue values[N_COLUMNS - FIRST_PLACED] = {
    ms_int (p->pid),
    ms_id (p->inv),
    ms_int (p->outer_start),
    ms_int (p->outer_duration),
    ms_value_if (p->launch >= 0, ms_int (p->launch)),
    ms_int (p->wall),
    ms_int (p->device_extent),
    ms_int (p->low),
    ms_int (p->high),
    ms_int (p->high - p->low),
    ms_int (p->extra_slack),
    ms_list (sources[p->joins[0]][p->joins[1]]),
    ms_int ((gint64) __builtin_round (p->residual)),
    ms_int (p->anchor_cycles),
    ms_int (p->anchor),
    ms_int (p->anchor_min),
    ms_int (p->anchor_max),
    ms_int (p->anchor_max - p->anchor_min),
  };

  for (gsize i = p->is_saved ? N_COLUMNS - N_SAVED : FIRST_PLACED; i < N_COLUMNS; i++)
    cells[i] = values[i - FIRST_PLACED];
}

static void
add_text (MsReport *report, const char *key, const char *title, const char *text)
{
  ms_report_add (report, key, text != NULL ? title : NULL, MS_UNIT_TEXT, ms_text (text));
}

static void
add_alignment (MsReport *report, const MsRanks *self)
{
  MsValue cells[N_COLUMNS] = { 0 };

  add_text (report, "status", _ ("Status"), self->status);
  add_text (report, "source", _ ("Source"),
            !self->is_placed           ? NULL
            : self->alignment.is_saved ? "saved"
                                       : "logs");
  add_text (report, "reason", _ ("Reason"), self->reason);
  if (self->is_placed)
    fill_placement (cells, &self->alignment);
  for (gsize i = FIRST_PLACED; i < N_COLUMNS; i++)
    ms_report_add (report, rank_columns[i].key,
                   rank_columns[i].title != NULL && cells[i].type != MS_VALUE_NULL ? _ (rank_columns[i].title)
                                                                                   : NULL,
                   rank_columns[i].unit, cells[i]);
}

static const char *
name_pairing (const MsRankUnit *unit)
{
  return unit->is_group ? "parent_dispatch_identity" : "local_capture_index";
}

static void
add_units (MsReport *report, const GPtrArray *units)
{
  static const MsColumn columns[] = { { "selector", N_ ("Dispatch"), MS_UNIT_TEXT },
                                      { "dispatch_pairing", N_ ("Paired by"), MS_UNIT_TEXT },
                                      { "captures", N_ ("Captures"), MS_UNIT_TEXT } };
  MsTable *table = ms_report_add_table (
      report, ms_table_new ("units", _ ("What can be merged"), columns, G_N_ELEMENTS (columns)));

  for (guint i = 0; i < units->len; i++)
    {
      const MsRankUnit *unit = units->pdata[i];
      g_autoptr (GString) list = g_string_new (NULL);

      for (guint k = 0; k < unit->folders->len; k++)
        ms_json_append_string (g_string_append_c (list, k > 0 ? ',' : '['),
                               ((const MsRankFolder *) unit->folders->pdata[k])->place);
      ms_table_add_row (table, MS_NO_REF,
                        (MsValue[]){ ms_text (unit->selector), ms_text (name_pairing (unit)),
                                     ms_list (g_string_append_c (list, ']')->str) });
    }
}

static void
add_dispatchers (MsReport *report, const MsRanks *self)
{
  static const MsColumn columns[] = { { "pid", "pid", MS_UNIT_TEXT },
                                      { "spans", N_ ("Spans"), MS_UNIT_NUMBER } };
  MsTable *table = ms_report_add_table (
      report, ms_table_new ("dispatchers", _ ("Schedulers"), columns, G_N_ELEMENTS (columns)));
  gint64 count = 0;

  for (guint32 i = 0; i < self->lanes->lanes->len; i++)
    {
      const MsHostLane *lane = ms_host_lanes_get (self->lanes, i);

      count += ms_buckets_size (&self->lanes->spans, i);
      if (i + 1 < self->lanes->lanes->len && lane[1].pid == lane->pid)
        continue;
      if (ms_ranks_find_pid (self, lane->pid) == NULL)
        ms_table_add_row (table, MS_NO_REF, (MsValue[]){ ms_int (lane->pid), ms_int (count) });
      count = 0;
    }
}

static MsValue
find_value (const MsReport *report, const char *key)
{
  const MsItem *item = report != NULL ? ms_report_find (report, key) : NULL;

  return item != NULL ? item->value : ms_null ();
}

static void
add_side_by_side (MsReport *report, const MsRanks *self)
{
  static const MsColumn columns[] = {
    { "rank", N_ ("Rank"), MS_UNIT_NUMBER },
    { "start_us", N_ ("Earliest start"), MS_UNIT_US },
    { "latest_start_us", N_ ("Latest start"), MS_UNIT_US },
    { "order", N_ ("Against the first"), MS_UNIT_TEXT },
    { "makespan_us", N_ ("Makespan"), MS_UNIT_US },
    { "verdict", N_ ("Bound by"), MS_UNIT_TEXT },
  };
  MsTable *table = ms_report_add_table (
      report, ms_table_new ("side_by_side", _ ("Side by side"), columns, G_N_ELEMENTS (columns)));
  const MsPlacement *first = &self->ranks[0].placement;

  for (guint i = 1; i < self->n_ranks; i++)
    first = self->ranks[i].placement.anchor < first->anchor ? &self->ranks[i].placement : first;
  for (guint i = 0; i < self->n_ranks; i++)
    {
      const MsRank *rank = &self->ranks[i];
      g_autoptr (MsReport) summary =
          rank->run->n_schedules > 0 ? ms_summary_report (rank->run, -1, NULL) : NULL;
      gint64 start = rank->placement.anchor - self->origin, slack = ms_placement_get_slack (&rank->placement);
      gboolean is_later = rank->placement.anchor - first->anchor >= slack + ms_placement_get_slack (first);

      ms_table_add_row (table, ms_ref (MS_REF_SLICE, rank->first_item + 1),
                        (MsValue[]){ ms_int (rank->folder->rank), ms_real ((double) start / 1000),
                                     ms_real ((double) (start + slack) / 1000),
                                     ms_text (&rank->placement == first ? NULL
                                              : is_later                ? "later"
                                                                        : "undecided"),
                                     find_value (summary, "makespan_us"), find_value (summary, "verdict") });
    }
}

/* Returns the sum of the two greatest slacks, and sets the least and the greatest. */
static gint64
measure_slacks (const MsRanks *self, gboolean with_extra, MsRange *range)
{
  gint64 second = 0;

  *range = (MsRange){ G_MAXINT64, 0 };
  for (guint i = 0; i < self->n_ranks; i++)
    {
      const MsPlacement *placement = &self->ranks[i].placement;
      gint64 slack = with_extra ? ms_placement_get_slack (placement) : placement->high - placement->low;

      second = MAX (second, MIN (slack, range->high));
      *range = (MsRange){ MIN (range->low, slack), MAX (range->high, slack) };
    }
  return range->high + second;
}

static void
add_caution (MsReport *report, const MsRanks *self)
{
  g_autoptr (GString) least = g_string_new (NULL);
  g_autoptr (GString) most = g_string_new (NULL);
  g_autoptr (GString) gap = g_string_new (NULL);
  MsRange range;

  ms_append_duration (gap, (double) measure_slacks (self, TRUE, &range) / 1e9);
  ms_append_duration (least, (double) range.low / 1e9);
  ms_append_duration (most, (double) range.high / 1e9);

  g_autofree char *text =
      self->n_ranks > 1
          ? g_strdup_printf (_ ("A rank may have run later than it is drawn, by %s for the best placed and "
                                "%s for the worst. So the order of two ranks’ "
                                "events less than %s apart may be undecided."),
                             least->str, most->str, gap->str)
          : g_strdup_printf (_ ("The device may have run up to %s later than it is drawn."), most->str);

  ms_report_add_paragraph (report, text);
}

static void
add_merge (MsReport *report, const MsRanks *self)
{
  const MsRankFolder *first = self->ranks[0].folder;
  g_autofree char *id = self->unit->is_group ? g_strdup_printf ("%lld:%lld", (long long) first->run_id,
                                                                (long long) first->task_slot)
                                             : NULL;
  MsTable *table = ms_table_new ("ranks", _ ("Placement"), rank_columns, N_COLUMNS);
  MsRange range;

  report->main_table = "ranks";
  add_text (report, "dispatch_pairing", _ ("Paired by"), name_pairing (self->unit));
  add_text (report, "dispatch_id", _ ("Dispatch"), id);
  add_text (report, "runtime", _ ("Runtime"), ms_runtime_get_name (self->runtime));
  add_text (report, "host_clock_domain_id", NULL, self->clock_domain);
  ms_report_add_count (report, "rank_count", _ ("Ranks"), self->n_ranks);
  ms_report_add (report, "global_origin_ns", NULL, MS_UNIT_NS, ms_int (self->origin));
  ms_report_add (report, "cross_rank_uncertainty_ns", NULL, MS_UNIT_NS,
                 ms_value_if (self->n_ranks > 1, ms_int (measure_slacks (self, FALSE, &range))));
  add_text (report, "parent_dispatch_status", _ ("Scheduler’s spans"), self->parent_status);
  add_side_by_side (report, self);
  for (guint i = 0; i < self->n_ranks; i++)
    {
      const MsRank *rank = &self->ranks[i];
      MsValue cells[N_COLUMNS] = { ms_int (rank->folder->rank), ms_text (rank->file),
                                   ms_text (rank->pairing) };

      fill_placement (cells, &rank->placement);
      ms_table_add_row (table, ms_ref (MS_REF_SLICE, rank->first_item), cells);
    }
  ms_report_add_table (report, table);
  add_dispatchers (report, self);
  add_caution (report, self);
}

MsReport *
ms_ranks_report (MsRun *run)
{
  const MsRanks *self = ms_ranks_get (run);
  MsReport *report = ms_report_new (_ ("Ranks"));

  if (self->tree == NULL)
    add_alignment (report, self);
  else if (self->is_placed)
    add_merge (report, self);
  else
    add_units (report, self->units);
  return report;
}
