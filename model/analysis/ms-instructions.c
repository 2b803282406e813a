#include "model/analysis/ms-instructions.h"

#include "model/analysis/ms-tile-reports.h"

static const MsTileView whole_run = { .until = G_MAXINT64 };

static guint32
choose_tile (MsRun *run, const guint8 *lanes, guint32 favourite)
{
  const MsCerebras *records = run->records;
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  guint32 first = MS_NONE, first_active = MS_NONE;

  for (guint32 lane = 0; lane < timeline->lanes->len; lane++)
    {
      const MsTile *tile = records->tiles->pdata[ms_timeline_get_lane (timeline, lane)->id];

      if (lanes != NULL && !lanes[lane])
        continue;
      if (tile->index == favourite)
        return favourite;
      if (ms_tile_count (tile, MS_RECORD_DISPATCH) > 0)
        first_active = MIN (first_active, tile->index);
      first = MIN (first, tile->index);
    }
  return first_active != MS_NONE ? first_active : first != MS_NONE ? first : 0;
}

MsFocus
ms_focus_find (MsRun *run, MsRef selection, const MsCallScope *scope, guint32 favourite)
{
  MsRecordKind kind = MS_N_RECORD_KINDS;
  guint32 index = 0;
  MsTile tile = selection.kind == MS_REF_SLICE
                    ? *ms_cerebras_find_item (run->records, selection.index, &kind, &index)
                    : ms_cerebras_get_tile (run->records, choose_tile (run, scope->lanes, favourite));
  MsFocus focus = { tile.index, MS_NONE, scope->has_range, scope->from, scope->until };

  if (kind == MS_RECORD_SLICE)
    {
      MsSlice slice = ms_tile_get_slice (&tile, index);

      if (!focus.has_range)
        focus = (MsFocus){ tile.index, MS_NONE, TRUE, slice.start, slice.end + 1 };
      focus.row = ms_tile_get (&tile, kind, MsStackFrame, index)->opener;
    }
  else if ((kind != MS_N_RECORD_KINDS || scope->has_range) && ms_tile_count (&tile, MS_RECORD_DISPATCH) > 0)
    {
      guint32 row = ms_tile_seek_dispatch (
          &tile, kind != MS_N_RECORD_KINDS ? ms_tile_get_cycle (&tile, kind, index) : scope->from);

      focus.row = MIN (row, ms_tile_count (&tile, MS_RECORD_DISPATCH) - 1);
    }
  return focus;
}

MsReport *
ms_instructions_list (MsRun *run, guint32 tile, const char *objdump, GError **error)
{
  MsTileQuery query = { run, &whole_run, ms_cerebras_get_tile (run->records, tile), .objdump = objdump };
  MsReport *report = ms_tile_instructions_report (&query, MS_LISTING_WITH_OPERANDS, error);

  if (report != NULL && query.tile.program != NULL)
    ms_report_set_subtitle (report, "%s", query.tile.program->name);
  return report;
}

MsReport *
ms_instructions_count (MsRun *run, MsFocus focus)
{
  MsTileView view = { .from = focus.from, .until = focus.until };
  MsTileQuery query = { run, focus.has_range ? &view : &whole_run,
                        ms_cerebras_get_tile (run->records, focus.tile) };
  MsReport *report = ms_tile_stats_report (&query, TRUE);
  unsigned long count = ms_report_find (report, "events")->value.integer;

  if (focus.has_range)
    ms_report_set_subtitle (
        report,
        ngettext ("%lu instruction in cycles %lld to %lld", "%lu instructions in cycles %lld to %lld", count),
        count, (long long) focus.from, (long long) focus.until - 1);
  else
    ms_report_set_subtitle (
        report, ngettext ("%lu instruction in the whole run", "%lu instructions in the whole run", count),
        count);
  return report;
}

GArray *
ms_instructions_search (MsRun *run, guint32 tile, const char *pattern)
{
  MsTileQuery query = { run, &whole_run, ms_cerebras_get_tile (run->records, tile), pattern };
  GArray *rows = ms_tile_find_entries (&query, NULL);

  return rows != NULL ? rows : ms_array_new (guint32);
}

guint
ms_instructions_step (const GArray *rows, guint32 row, gboolean backwards)
{
  g_return_val_if_fail (rows->len > 0, 0);

  guint next = 0;

  while (row != MS_NONE && next < rows->len && g_array_index (rows, guint32, next) < row + !backwards)
    next++;
  return (next + (backwards ? rows->len - 1 : 0)) % rows->len;
}
