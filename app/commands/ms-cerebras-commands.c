#include "app/commands/ms-cerebras-commands.h"

#include "model/analysis/ms-instructions.h"
#include "model/analysis/ms-tile-reports.h"

static const MsOption option_tile = {
  "tile", 0, MS_OPTION_TEXT, "N|x.y", .title = N_ ("Tile"), .help = N_ ("The tile, as an index, x.y or x,y")
};
static const MsOption option_pattern = {
  "pattern",
  0,
  MS_OPTION_TEXT,
  "PATTERN",
  .title = N_ ("Function"),
  .help = N_ ("Only functions whose names hold this text or match this glob")
};
static const MsOption option_func = { "func",
                                      0,
                                      MS_OPTION_TEXT,
                                      "PATTERN",
                                      .title = N_ ("Function"),
                                      .help = N_ (
                                          "Only functions whose names hold this text or match this glob") };
static const MsOption option_limit = { "limit", 0,   MS_OPTION_COUNT,
                                       "N",     "0", .help = N_ ("List this many rows; 0 for all") };
static const MsOption option_top = {
  "top", 0, MS_OPTION_COUNT, "N", "15", N_ ("Rows"), N_ ("List this many rows; 0 for all")
};
static const MsOption option_objdump = {
  "objdump", 0, MS_OPTION_FILE, "EXE",
  .help = N_ ("Disassemble with this llvm-objdump of the Cerebras toolchain")
};
static const MsOption option_regs = { "regs", .title = N_ ("Operands"),
                                      .help = N_ ("Add the values of each instruction's operands") };
static const MsOption option_only_values = {
  "only-values", .help = N_ ("Leave out instructions whose operands have no values")
};
static const MsOption option_entries = { "func-timeline", .title = N_ ("Entries"),
                                         .help = N_ ("Count the entries into each function") };
static const MsOption option_colors = { "colors",
                                        0,
                                        MS_OPTION_TEXT,
                                        "LIST",
                                        .title = N_ ("Colours"),
                                        .help = N_ ("Only these colours, with commas between") };

/* The words are in the order of MsFabricMeasure. */
static const MsOption option_measure = {
  "by",
  0,
  MS_OPTION_CHOICE,
  "dispatches|wavelets|backpressure",
  "dispatches",
  N_ ("Measure"),
  N_ ("Count dispatches or wavelets, or take the highest backpressure")
};

static const MsOption *const reader_options[] = { MS_CEREBRAS_READER_OPTIONS, NULL };

static gboolean
check (MsRun *run, GError **error)
{
  return ms_cerebras_get (run) != NULL
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it is not a run of the Cerebras simulator"),
                     run->path);
}

static void
set_default_range (MsOptions *options, gint64 from, gint64 until)
{
  g_autofree char *text =
      g_strdup_printf ("%lld:%lld", (long long) MAX (from, 0), (long long) MAX (until, 0));

  if (ms_options_get (options, &ms_option_cycles) == NULL)
    ms_options_set (options, &ms_option_cycles, text, NULL);
}

static void
follow_range (MsRun *run, MsRef selection, const MsCallScope *range, MsOptions *options)
{
  if (range->has_range)
    set_default_range (options, range->from, range->until);
}

static void
follow_tile (MsRun *run, MsRef selection, const MsCallScope *range, MsOptions *options)
{
  g_autofree char *text = g_strdup_printf ("%u", ms_focus_find (run, selection, range, MS_NONE).tile);

  follow_range (run, selection, range, options);
  if (ms_options_get (options, &option_tile) == NULL)
    ms_options_set (options, &option_tile, text, NULL);
}

/* A selected slice gives the cycles too, unless the tile was typed. */
static void
follow_slice (MsRun *run, MsRef selection, const MsCallScope *range, MsOptions *options)
{
  MsFocus focus = ms_focus_find (run, selection, range, MS_NONE);

  if (ms_options_get (options, &option_tile) == NULL && focus.has_range)
    set_default_range (options, focus.from, focus.until);
  follow_tile (run, selection, range, options);
}

static void
clear_query (MsTileQuery *self)
{
  if (self->view != NULL)
    ms_tile_view_free ((MsTileView *) self->view);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MsTileQuery, clear_query)

static gboolean
ask (MsTileQuery *query, MsRun *run, const MsOptions *options, GError **error)
{
  *query = (MsTileQuery){ run, ms_tile_view_new (run->records, options, error),
                          .pattern = ms_options_get (options, &option_func),
                          .objdump = ms_options_get (options, &option_objdump),
                          .limit = ms_options_get_count (options, &option_limit) };
  return query->view != NULL;
}

static gboolean
ask_of_tile (MsTileQuery *query, MsRun *run, const MsOptions *options, GError **error)
{
  const char *tile = ms_options_get (options, &option_tile);
  guint32 index;

  if (tile == NULL)
    return ms_fail (error, MS_ERROR_USAGE, _ ("name the tile with --tile"));
  if (!ask (query, run, options, error) || !ms_cerebras_parse_tile (run->records, tile, &index, error))
    return FALSE;
  query->tile = ms_cerebras_get_tile (run->records, index);
  return TRUE;
}

static gboolean
parse_colors (const char *text, MsIdMap *colors, GError **error)
{
  g_auto (GStrv) words = g_strsplit (text != NULL ? text : "", ",", -1);
  guint64 color;

  for (char **word = words; *word != NULL; word++)
    {
      gboolean is_hex = g_ascii_strncasecmp (g_strstrip (*word), "0x", 2) == 0;

      if (!g_ascii_string_to_unsigned (is_hex ? *word + 2 : *word, is_hex ? 16 : 10, 0, G_MAXUINT64, &color,
                                       NULL))
        return ms_fail (error, MS_ERROR_USAGE, _ ("--colors takes numbers with commas between, not “%s”"),
                        text);
      ms_id_map_number (colors, color);
    }
  return TRUE;
}

static MsReport *
report_tiles (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  return ask (&query, run, options, error) ? ms_tiles_report (&query) : NULL;
}

static const MsCommand tiles = {
  .name = "tiles",
  .title = N_ ("Tiles"),
  .summary = N_ ("The Cerebras tiles that ran instructions, and their programs"),
  .search = { &ms_format_cerebras },
  .reader_options = reader_options,
  .implied = MS_OPTION_LIST (&ms_option_dispatches_only),
  .check = check,
  .report = report_tiles,
};

static MsReport *
report_fabric (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  return ask (&query, run, options, error)
             ? ms_fabric_report (&query, ms_options_get_choice (options, &option_measure))
             : NULL;
}

static const MsCommand fabric = {
  .name = "fabric",
  .title = N_ ("Fabric"),
  .summary = N_ ("How busy or congested each Cerebras tile is"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_measure, &ms_option_cycles),
  .reader_options = reader_options,
  .check = check,
  .report = report_fabric,
  .follow = follow_range,
};

static MsReport *
report_show (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };
  MsListingKind kind =
      ms_options_get (options, &option_regs) != NULL ? MS_LISTING_WITH_OPERANDS : MS_LISTING_PLAIN;

  return ask_of_tile (&query, run, options, error) ? ms_tile_instructions_report (&query, kind, error) : NULL;
}

static const MsCommand show = {
  .name = "show",
  .title = N_ ("Listing"),
  .summary = N_ ("The instructions that one tile ran"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_tile,
                             &ms_option_cycles,
                             &option_func,
                             &option_regs,
                             &option_limit,
                             &option_objdump),
  .reader_options = reader_options,
  .check = check,
  .report = report_show,
  .follow = follow_tile,
};

static MsReport *
report_tile_stats (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  if (!ask_of_tile (&query, run, options, error))
    return NULL;
  query.limit = ms_options_get_count (options, &option_top);
  return ms_tile_stats_report (&query, ms_options_get (options, &option_entries) != NULL);
}

static const MsCommand tile_stats = {
  .name = "tile-stats",
  .title = N_ ("Statistics"),
  .summary = N_ ("One tile's instructions, counted by task, function and mnemonic"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_tile, &ms_option_cycles, &option_top, &option_entries),
  .reader_options = reader_options,
  .implied = MS_OPTION_LIST (&ms_option_dispatches_only),
  .check = check,
  .report = report_tile_stats,
  .follow = follow_slice,
};

static MsReport *
report_funcs (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  if (!ask_of_tile (&query, run, options, error))
    return NULL;
  query.pattern = ms_options_get (options, &option_pattern);
  return ms_tile_functions_report (&query, error);
}

static const MsCommand funcs = {
  .name = "funcs",
  .title = N_ ("Symbols"),
  .summary = N_ ("The functions of one tile's program"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_tile, &option_pattern),
  .reader_options = reader_options,
  .implied = MS_OPTION_LIST (&ms_option_dispatches_only),
  .check = check,
  .report = report_funcs,
  .follow = follow_tile,
};

static MsReport *
report_find (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  if (ms_options_get (options, &option_func) == NULL)
    {
      ms_fail (error, MS_ERROR_USAGE, _ ("give the name of a function (--func)"));
      return NULL;
    }
  return ask_of_tile (&query, run, options, error) ? ms_tile_entries_report (&query, error) : NULL;
}

static const MsCommand find = {
  .name = "find",
  .title = N_ ("Entries"),
  .summary = N_ ("When one tile entered the functions that match a pattern"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_tile, &option_func, &ms_option_cycles, &option_limit),
  .reader_options = reader_options,
  .implied = MS_OPTION_LIST (&ms_option_dispatches_only),
  .check = check,
  .report = report_find,
  .follow = follow_tile,
};

static MsReport *
report_regs (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };
  MsListingKind kind =
      ms_options_get (options, &option_only_values) != NULL ? MS_LISTING_VALUES : MS_LISTING_OPERANDS;

  return ask_of_tile (&query, run, options, error) ? ms_tile_instructions_report (&query, kind, error) : NULL;
}

static const MsCommand regs = {
  .name = "regs",
  .title = N_ ("Operands"),
  .summary = N_ ("The operands of one tile's instructions"),
  .search = { &ms_format_cerebras },
  .options =
      MS_OPTION_LIST (&option_tile, &ms_option_cycles, &option_only_values, &option_limit, &option_objdump),
  .reader_options = reader_options,
  .check = check,
  .report = report_regs,
  .follow = follow_tile,
};

static MsReport *
report_wavelets (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };
  g_auto (MsIdMap) colors = { 0 };

  return ask_of_tile (&query, run, options, error)
                 && parse_colors (ms_options_get (options, &option_colors), &colors, error)
             ? ms_tile_wavelets_report (&query, &colors)
             : NULL;
}

static const MsCommand wavelets = {
  .name = "wavelets",
  .title = N_ ("Wavelets"),
  .summary = N_ ("The wavelets at one tile"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (&option_tile, &ms_option_cycles, &option_colors, &option_limit),
  .reader_options = reader_options,
  .check = check,
  .report = report_wavelets,
  .follow = follow_tile,
};

static MsReport *
report_channels (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_auto (MsTileQuery) query = { 0 };

  return ask (&query, run, options, error) ? ms_channels_report (&query, job, error) : NULL;
}

static const MsCommand channels = {
  .name = "channels",
  .title = N_ ("Channels"),
  .summary = N_ ("What each track of a Cerebras run's timeline holds"),
  .search = { &ms_format_cerebras },
  .options = MS_OPTION_LIST (MS_VIEW_OPTIONS),
  .reader_options = MS_OPTION_LIST (MS_CEREBRAS_READER_OPTIONS, MS_CHANNEL_FLAGS),
  .implied = MS_OPTION_LIST (&ms_option_channels_only),
  .check = check,
  .report = report_channels,
  .follow = follow_range,
};

const MsCommand *const ms_cerebras_commands[] = { &tiles, &fabric, &show,     &tile_stats, &funcs,
                                                  &find,  &regs,   &wavelets, &channels,   NULL };
