/* One tile's functions, their entries, and the counts of its instructions. */

#include "model/analysis/ms-tile-reports.h"

#include "model/core/ms-sort.h"

#include <fnmatch.h>

MsReport *
ms_tile_query_new_report (const MsTileQuery *self)
{
  g_autofree char *name = ms_cerebras_name_tile (self->run->records, self->tile.index);
  MsReport *report = ms_report_new (name);

  ms_report_add_count (report, "tile", _ ("Tile"), self->tile.index);
  return report;
}

gboolean
ms_tile_query_matches (const MsTileQuery *self, guint32 name)
{
  const char *text = ms_string_pool_get (self->run->names, name);

  return self->pattern == NULL || strstr (text, self->pattern) != NULL
         || fnmatch (self->pattern, text, FNM_NOESCAPE) == 0;
}

/* Also maps the start of each match to its name, in @starts. */
static MsReport *
list_functions (const MsTileQuery *query, MsIdMap *starts, GError **error)
{
  static const MsColumn columns[] = {
    { "start", N_ ("Start"), MS_UNIT_HEX },
    { "size", N_ ("Bytes"), MS_UNIT_NUMBER },
    { "name", N_ ("Function"), MS_UNIT_NAME },
  };
  const MsProgram *program = query->tile.program;

  if (program == NULL)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: tile %u has no ELF"), query->run->path, query->tile.index);
      return NULL;
    }

  MsReport *report = ms_tile_query_new_report (query);

  ms_report_add (report, "elf", _ ("Program"), MS_UNIT_TEXT, ms_text (program->name));

  MsTable *table = ms_report_add_table (
      report, ms_table_new ("functions", _ ("Functions"), columns, G_N_ELEMENTS (columns)));

  for (guint i = 0; i < program->functions->len; i++)
    {
      const MsSymbol *function = &g_array_index (program->functions, MsSymbol, i);

      if (!ms_tile_query_matches (query, function->name))
        continue;
      ms_id_map_add (starts, function->start, function->name);
      ms_id_map_probe (starts, function->start)->value = function->name;
      ms_table_add_row (table, ms_ref (MS_REF_NAME, function->name),
                        (MsValue[]){ ms_int ((gint64) function->start), ms_int ((gint64) function->size),
                                     ms_text (ms_string_pool_get (query->run->names, function->name)) });
    }
  return report;
}

MsReport *
ms_tile_functions_report (const MsTileQuery *query, GError **error)
{
  g_auto (MsIdMap) starts = { 0 };

  return list_functions (query, &starts, error);
}

static GArray *
find_entries (const MsTileQuery *query, const MsIdMap *starts, GError **error)
{
  if (starts->len == 0)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no function of tile %u matches “%s”"), query->run->path,
               query->tile.index, query->pattern);
      return NULL;
    }

  GArray *entries = ms_array_new (guint32);

  for (guint32 i = ms_tile_seek_dispatch (&query->tile, query->view->from),
               end = ms_tile_seek_dispatch (&query->tile, query->view->until);
       i < end && ms_tile_query_wants_more (query, entries->len); i++)
    if (ms_id_map_lookup (
            starts, ms_dispatch_get_address (ms_tile_get (&query->tile, MS_RECORD_DISPATCH, MsDispatch, i)))
        != MS_NONE)
      g_array_append_val (entries, i);
  return entries;
}

GArray *
ms_tile_find_entries (const MsTileQuery *query, GError **error)
{
  g_auto (MsIdMap) starts = { 0 };
  g_autoptr (MsReport) functions = list_functions (query, &starts, error);

  return functions != NULL ? find_entries (query, &starts, error) : NULL;
}

MsReport *
ms_tile_entries_report (const MsTileQuery *query, GError **error)
{
  static const MsColumn columns[] = {
    { "cycle", N_ ("Cycle"), MS_UNIT_NUMBER },
    { "task", N_ ("Task"), MS_UNIT_NUMBER },
    { "function", N_ ("Function"), MS_UNIT_NAME },
    { "uid", N_ ("Uid"), MS_UNIT_NUMBER },
  };
  g_auto (MsIdMap) starts = { 0 };
  g_autoptr (MsReport) report = list_functions (query, &starts, error);
  g_autoptr (GArray) entries = report != NULL ? find_entries (query, &starts, error) : NULL;

  if (entries == NULL)
    return NULL;

  MsTable *table =
      ms_report_add_table (report, ms_table_new ("entries", _ ("Entries"), columns, G_N_ELEMENTS (columns)));

  report->main_table = "entries";
  for (guint i = 0; i < entries->len; i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      const MsDispatch *dispatch = ms_tile_get (&query->tile, MS_RECORD_DISPATCH, MsDispatch, entry);
      guint32 name = ms_id_map_lookup (&starts, ms_dispatch_get_address (dispatch));

      ms_table_add_row (
          table, ms_ref (MS_REF_SLICE, ms_cerebras_find_frame (query->run->records, &query->tile, entry)),
          (MsValue[]){ ms_int (dispatch->cycle), ms_int (dispatch->task),
                       ms_text (ms_string_pool_get (query->run->names, name)), ms_int (dispatch->uid) });
    }
  return g_steal_pointer (&report);
}

typedef struct
{
  guint32 key, count, terminations;
} Count;

typedef struct
{
  MsIdMap row_of;
  GArray *rows; /* Count, in order of first appearance */
} Tally;

static Count *
count_one (Tally *self, guint32 key)
{
  guint32 row = ms_id_map_number (&self->row_of, key);

  if (row == self->rows->len)
    *ms_array_push (self->rows, Count) = (Count){ key };
  g_array_index (self->rows, Count, row).count++;
  return &g_array_index (self->rows, Count, row);
}

static int
compare_counts (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE (((const Count *) b)->count, ((const Count *) a)->count);
}

/* Without @names, keys are shown as numbers. The table takes as many of the four cells as it has columns. */
static void
fill_table (MsTable *table, const MsTileQuery *query, Tally *tally, const MsStringPool *names, gint64 total)
{
  g_array_sort (tally->rows, compare_counts);
  for (guint i = 0; i < tally->rows->len && ms_tile_query_wants_more (query, i); i++)
    {
      const Count *row = &g_array_index (tally->rows, Count, i);

      ms_table_add_row (
          table, names == query->run->names ? ms_ref (MS_REF_NAME, row->key) : MS_NO_REF,
          (MsValue[]){ names != NULL ? ms_text (ms_string_pool_get (names, row->key)) : ms_int (row->key),
                       ms_int (row->count), ms_real (ms_percent (row->count, (double) total)),
                       ms_int (row->terminations) });
    }
}

MsReport *
ms_tile_stats_report (const MsTileQuery *query, gboolean with_entries)
{
  static const MsColumn of_tasks[] = {
    { "task", N_ ("Task"), MS_UNIT_NUMBER },
    { "count", N_ ("Instructions"), MS_UNIT_NUMBER },
    { "share_pct", N_ ("Share"), MS_UNIT_SHARE },
    { "terminations", N_ ("Terminations"), MS_UNIT_NUMBER },
  };
  static const MsColumn of_names[] = {
    { "name", N_ ("Name"), MS_UNIT_TEXT },
    { "count", N_ ("Count"), MS_UNIT_NUMBER },
    { "share_pct", N_ ("Share"), MS_UNIT_SHARE },
  };
  enum
  {
    TASKS,
    FUNCTIONS,
    MNEMONICS,
    ENTRIES,
    N_TALLIES
  };
  const MsCerebras *run = query->run->records;
  MsReport *report = ms_tile_query_new_report (query);
  Tally tallies[N_TALLIES];
  gint64 total = 0, first = 0, last = 0;
  guint32 previous = MS_NONE;

  for (int i = 0; i < N_TALLIES; i++)
    tallies[i] = (Tally){ .rows = ms_array_new (Count) };
  for (guint32 i = ms_tile_seek_dispatch (&query->tile, query->view->from),
               end = ms_tile_seek_dispatch (&query->tile, query->view->until);
       i < end; i++)
    {
      const MsDispatch *dispatch = ms_tile_get (&query->tile, MS_RECORD_DISPATCH, MsDispatch, i);
      MsLocation at = ms_cerebras_locate (run, query->tile.program, dispatch);

      last = dispatch->cycle;
      first = total++ == 0 ? last : first;
      count_one (&tallies[TASKS], dispatch->task)->terminations += dispatch->is_terminator;
      count_one (&tallies[FUNCTIONS], at.name);
      count_one (&tallies[MNEMONICS], dispatch->mnemonic);
      if (at.is_entry && at.name != previous)
        count_one (&tallies[ENTRIES], at.name);
      previous = at.name;
    }
  ms_report_add_count (report, "events", _ ("Instructions"), total);
  ms_report_add (report, "first_cycle", _ ("First cycle"), MS_UNIT_NUMBER,
                 ms_value_if (total > 0, ms_int (first)));
  ms_report_add (report, "last_cycle", _ ("Last cycle"), MS_UNIT_NUMBER,
                 ms_value_if (total > 0, ms_int (last)));
  ms_report_add (report, "span_cycles", _ ("Cycles"), MS_UNIT_NUMBER,
                 ms_value_if (total > 0, ms_int (last - first + 1)));
  fill_table (ms_report_add_table (report, ms_table_new ("tasks", _ ("Tasks"), of_tasks, 4)), query,
              &tallies[TASKS], NULL, total);
  fill_table (ms_report_add_table (report, ms_table_new ("functions", _ ("Functions"), of_names, 3)), query,
              &tallies[FUNCTIONS], query->run->names, total);
  fill_table (ms_report_add_table (report, ms_table_new ("mnemonics", _ ("Mnemonics"), of_names, 3)), query,
              &tallies[MNEMONICS], run->mnemonics, total);
  if (with_entries)
    fill_table (ms_report_add_table (report, ms_table_new ("entries", _ ("Entries"), of_names, 2)), query,
                &tallies[ENTRIES], query->run->names, total);
  for (int i = 0; i < N_TALLIES; i++)
    {
      ms_id_map_clear (&tallies[i].row_of);
      g_array_unref (tallies[i].rows);
    }
  return report;
}
