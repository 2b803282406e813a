#include "model/core/ms-parallel.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

const MsOption ms_option_trace_dir = { "trace-dir", 0, MS_OPTION_FILE, "DIR",
                                       .help = N_ ("Cerebras: the directory that holds stream0") };
const MsOption ms_option_bin_root = { "bin-root", 0, MS_OPTION_FILE, "DIR",
                                      .help = N_ ("Cerebras: the directory that holds bin/*.elf") };
const MsOption ms_option_coroutine_stacks = {
  "coroutine-stacks", .help = N_ ("Cerebras: restore the stack of a task that resumes (the default)")
};
const MsOption ms_option_no_coroutine_stacks = {
  "no-coroutine-stacks", .help = N_ ("Cerebras: do not restore the stack of a task that resumes")
};
const MsOption ms_option_dispatches_only = { "dispatches-only" };
const MsOption ms_option_channels_only = { "channels-only" };
const MsOption ms_option_command_line = { "command-line" };

/* The records that are timeline items, in the order of their numbers. */
static const MsRecordKind item_kinds[] = { MS_RECORD_WAVELET, MS_RECORD_SWITCH, MS_RECORD_SLICE };

static void
free_records (gpointer records)
{
  MsCerebras *self = records;

  g_ptr_array_unref (self->tiles);
  g_ptr_array_unref (self->programs);
  ms_id_map_clear (&self->program_of);
  ms_string_pool_free (self->mnemonics);
  g_free (self->task_names);
  g_free (self->color_names);
  g_free (self->trace_directory);
  g_free (self->bin_root);
  g_free (self);
}

static int
compare_tiles (gconstpointer a, gconstpointer b)
{
  return MS_COMPARE ((*(const MsTile *const *) a)->index, (*(const MsTile *const *) b)->index);
}

static const MsProgram *
get_program (const MsCerebras *self, guint32 tile)
{
  guint32 program = ms_id_map_lookup (&self->program_of, tile);

  return program != MS_NONE ? self->programs->pdata[program] : NULL;
}

MsTile
ms_cerebras_get_tile (const MsCerebras *self, guint32 index)
{
  const MsTile empty = { index, get_program (self, index) }, *key = &empty;
  const MsTile *const *found = self->tiles->len > 0 ? bsearch (&key, self->tiles->pdata, self->tiles->len,
                                                               sizeof (gpointer), compare_tiles)
                                                    : NULL;

  return found != NULL ? **found : empty;
}

char *
ms_cerebras_name_tile (const MsCerebras *self, guint32 index)
{
  return g_strdup_printf ("Tile %u (P%u.%u)", index, index % self->width, index / self->width);
}

const MsTile *
ms_cerebras_find_item (const MsCerebras *self, guint32 item, MsRecordKind *kind, guint32 *index)
{
  const MsTile *const *tile = (const MsTile *const *) self->tiles->pdata;

  *kind = item_kinds[0];
  for (gsize i = 1; i < G_N_ELEMENTS (item_kinds); i++)
    if ((*tile)->first_item[item_kinds[i]] <= item)
      *kind = item_kinds[i];
  for (guint count = self->tiles->len; count > 1; count -= count / 2)
    tile += tile[count / 2]->first_item[*kind] <= item ? count / 2 : 0;
  *index = item - (*tile)->first_item[*kind];
  return *tile;
}

static gboolean
number_items (MsRun *run, GError **error)
{
  MsCerebras *self = run->records;
  guint64 count = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (item_kinds); i++)
    for (guint t = 0; t < self->tiles->len; t++)
      {
        MsTile *tile = self->tiles->pdata[t];

        tile->first_item[item_kinds[i]] = (guint32) count;
        count += ms_tile_count (tile, item_kinds[i]);
        if (item_kinds[i] == MS_RECORD_WAVELET)
          self->n_wavelets = (guint32) count;
      }
  return count < G_MAXINT32
         || ms_fail (error, MS_ERROR_LIMIT, _ ("%s: it has too many slices and markers"), run->path);
}

typedef struct
{
  const MsCerebras *run;
  gboolean with_coroutines;
} Inference;

static void
infer_tile (guint index, gpointer data)
{
  const Inference *self = data;
  MsTile *tile = self->run->tiles->pdata[index];

  tile->program = get_program (self->run, tile->index);
  ms_tile_split_links (tile);
  ms_cerebras_infer_stacks (self->run, tile, self->with_coroutines);
}

static guint
count_active (const MsCerebras *self, gboolean only_unmapped)
{
  guint count = 0;

  for (guint t = 0; t < self->tiles->len; t++)
    {
      const MsTile *tile = self->tiles->pdata[t];

      count += ms_tile_count (tile, MS_RECORD_DISPATCH) > 0 && (!only_unmapped || tile->program == NULL);
    }
  return count;
}

static guint64
count_events (const MsCerebras *self)
{
  guint64 count = 0;

  for (int kind = 0; kind < MS_N_RECORD_KINDS; kind++)
    count += self->n_events[kind];
  return count;
}

static void
summarise (MsRun *run)
{
  const MsCerebras *self = run->records;
  guint n_unmapped = count_active (self, TRUE), n_active = count_active (self, FALSE);
  unsigned long n_events = count_events (self);
  GString *summary = g_string_new (NULL);

  if (n_unmapped > 0)
    ms_warn (run->notices,
             ngettext ("%u active tile has no ELF, so its functions have no names.",
                       "%u active tiles have no ELF, so their functions have no names.", n_unmapped),
             n_unmapped);
  g_string_printf (summary, ngettext ("%u active tile", "%u active tiles", n_active), n_active);
  g_string_append_printf (g_string_append (summary, " · "), ngettext ("%lu event", "%lu events", n_events),
                          n_events);
  run->summary = g_string_free (summary, FALSE);
}

static guint
choose_kinds (const MsOptions *options, const MsTileView *view)
{
  if (ms_options_get (options, &ms_option_dispatches_only) != NULL)
    return 1u << MS_RECORD_DISPATCH;
  if (ms_options_get (options, &ms_option_channels_only) == NULL)
    return G_MAXUINT;
  return 1u << MS_RECORD_DISPATCH | view->shows[MS_SHOW_BACKPRESSURE] << MS_RECORD_BACKPRESSURE
         | (view->shows[MS_SHOW_WAVELETS] || view->shows[MS_SHOW_WAVELET_RATE]) << MS_RECORD_WAVELET
         | view->shows[MS_SHOW_ROUTER] << MS_RECORD_SWITCH
         | view->shows[MS_SHOW_OPERANDS] << MS_RECORD_OPERANDS
         | view->shows[MS_SHOW_DEBUG] << MS_RECORD_DEBUG;
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  MsCerebras *self = run->records = g_new0 (MsCerebras, 1);

  self->programs = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_program_free);
  self->tiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_tile_free);
  self->mnemonics = ms_string_pool_new ();
  self->init_name = ms_string_pool_intern (run->names, "<init>", -1);
  self->unknown_name = ms_string_pool_intern (run->names, "<unknown>", -1);
  self->unmapped_name = ms_string_pool_intern (run->names, "<unmapped>", -1);
  if (!ms_cerebras_read_layout (run, paths[0], options, job, error))
    return FALSE;

  const MsTileView *view = ms_cerebras_get_view (run, error);

  if (view == NULL || !ms_cerebras_read_events (run, choose_kinds (options, view), job, error))
    return FALSE;
  g_ptr_array_sort (self->tiles, compare_tiles);
  ms_parallel_for (self->tiles->len, infer_tile,
                   &(Inference){ self, ms_options_get (options, &ms_option_no_coroutine_stacks) == NULL });
  summarise (run);
  run->shapes = MS_SHAPE_TIMELINE | MS_SHAPE_CALL_TREE | MS_SHAPE_INSTRUCTIONS;
  return number_items (run, error);
}

static void
add_directory (MsReport *report, const char *title, const char *path)
{
  g_autofree char *shown = path != NULL ? g_filename_display_name (path) : NULL;

  ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (shown));
}

static void
add_stack_counts (const MsCerebras *self, MsReport *report)
{
  MsStackCounts sum = { 0 };
  gint64 n_slices = 0;

  for (guint t = 0; t < self->tiles->len; t++)
    {
      const MsTile *tile = self->tiles->pdata[t];

      n_slices += ms_tile_count (tile, MS_RECORD_SLICE);
      sum.calls += tile->counts.calls;
      sum.returns += tile->counts.returns;
      sum.switches += tile->counts.switches;
      sum.terminations += tile->counts.terminations;
      sum.resumes += tile->counts.resumes;
    }
  ms_report_add_heading (report, _ ("Call stacks"));
  ms_report_add_count (report, "slices", _ ("Slices"), n_slices);
  ms_report_add_count (report, "calls", _ ("Calls"), sum.calls);
  ms_report_add_count (report, "returns", _ ("Returns"), sum.returns);
  ms_report_add_count (report, "task_switches", _ ("Task switches"), sum.switches);
  ms_report_add_count (report, "task_terminations", _ ("Task terminations"), sum.terminations);
  ms_report_add_count (report, "coroutine_resumes", _ ("Coroutine resumes"), sum.resumes);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  static const MsColumn kinds[MS_N_RECORD_KINDS] = {
    { "backpressure_events", N_ ("Backpressure") },
    { "debug_counter_events", N_ ("Debug counters") },
    { "dispatch_events", N_ ("Dispatches") },
    { "pipe_events", N_ ("Pipe stages") },
    { "switch_events", N_ ("Router") },
    { "wavelet_events", N_ ("Wavelets") },
    { "other_events", N_ ("Other events") },
  };
  const MsCerebras *self = run->records;
  const MsProgram *first = self->programs->len > 0 ? self->programs->pdata[0] : NULL;
  gboolean has_cycles = self->first_cycle <= self->last_cycle;

  if (run->archive == NULL)
    {
      add_directory (report, _ ("Trace directory"), self->trace_directory);
      add_directory (report, _ ("Bin root"), self->bin_root);
    }
  ms_report_add_count (report, "grid_width", _ ("Grid width"), self->width);
  ms_report_add_count (report, "grid_height", _ ("Grid height"), self->height);
  ms_report_add (report, "arch", _ ("Architecture"), MS_UNIT_TEXT,
                 first != NULL ? ms_text (first->generation == 2 ? "wse2" : "wse3") : ms_null ());
  ms_report_add_count (report, "elf_files", _ ("Programs"), self->programs->len);
  ms_report_add_count (report, "mapped_tiles", _ ("Tiles with a program"), self->program_of.len);
  ms_report_add_count (report, "active_tiles", _ ("Active tiles"), count_active (self, FALSE));
  ms_report_add_count (report, "streams", _ ("Streams"), self->n_streams);
  ms_report_add_count (report, "packets", _ ("Packets"), (gint64) self->totals.packets);
  ms_report_add_count (report, "skipped_bytes", _ ("Skipped bytes"), (gint64) self->totals.skipped_bytes);
  ms_report_add_count (report, "discarded_events", _ ("Discarded events"),
                       (gint64) self->totals.discarded_events);
  ms_report_add_heading (report, _ ("Events"));
  ms_report_add_count (report, "events", _ ("Total"), (gint64) count_events (self));
  for (int kind = 0; kind < MS_N_RECORD_KINDS; kind++)
    ms_report_add_count (report, kinds[kind].key, _ (kinds[kind].title), (gint64) self->n_events[kind]);
  ms_report_add (report, "first_cycle", _ ("First cycle"), MS_UNIT_NUMBER,
                 ms_value_if (has_cycles, ms_int (self->first_cycle)));
  ms_report_add (report, "last_cycle", _ ("Last cycle"), MS_UNIT_NUMBER,
                 ms_value_if (has_cycles, ms_int (self->last_cycle)));
  add_stack_counts (self, report);
  return TRUE;
}

static MsRef
convert (MsRun *run, MsRef ref, MsRefKind kind)
{
  MsRecordKind record_kind;
  guint32 index;

  return ref.kind == MS_REF_SLICE && kind == MS_REF_GROUP
             ? ms_ref (kind, ms_cerebras_find_item (run->records, ref.index, &record_kind, &index)->index)
             : MS_NO_REF;
}

static const MsOption *const timeline_options[] = { MS_CHANNEL_FLAGS, &ms_option_bin_cycles, NULL };

/* In the order of MsFabricMeasure. */
static const char *const map_measures[] = { N_ ("Dispatches"), N_ ("Wavelets"), N_ ("Backpressure"), NULL };

const MsFormat ms_format_cerebras = {
  .id = "cerebras-ctf",
  .load = load,
  .free_records = free_records,
  .add_info = add_info,
  .build_timeline = ms_cerebras_build_timeline,
  .build_call_tree = ms_cerebras_build_call_tree,
  .convert = convert,
  .describe = ms_cerebras_describe,
  .list_arrows = ms_cerebras_list_arrows,
  .follow = ms_cerebras_follow,
  .timeline_options = timeline_options,
  .build_map = ms_cerebras_build_map,
  .map_measures = map_measures,
};
