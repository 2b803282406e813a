/* From CTF records to the records of tiles. Events and fields are bound by name, and streams read in
 * parallel. */

#include "model/core/ms-parallel.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

#define MAX_FIELDS 11
#define OPERAND_STAGE 6
#define MAX_MNEMONICS (1 << 15)
#define N_NUMBERS (G_MAXUINT16 + 1)

typedef enum
{
  BACKPRESSURE,
  DEBUG,
  DISPATCH,
  PIPE,
  SWITCH,
  WAVELET,
  EARLY_WAVELET,
  PLAIN_WAVELET,
  OTHER
} Form;

/* Fields begin with the cycle, the tile or its x, and its y; "" is one that the form lacks. */
enum
{
  CYCLE,
  TILE,
  TILE_Y,
  OWN
};

static const struct
{
  const char *event;
  MsRecordKind kind;
  guint size;
  const char *fields[MAX_FIELDS];
} forms[] = {
  { "backpressure_trace_entry",
    MS_RECORD_BACKPRESSURE,
    sizeof (MsBackpressure),
    { "cycle", "tile_index", "", "back_pressure", "link" } },
  { "debug_counters_wavelet",
    MS_RECORD_DEBUG,
    sizeof (MsDebugCounters),
    { "", "PE_x", "PE_y", "count_w", "count_t", "count_s", "color" } },
  { "hwm_dispatch_trace_entry",
    MS_RECORD_DISPATCH,
    sizeof (MsDispatch),
    { "cycle", "tile_index", "", "uid", "inst_bin", "inst_ptr", "task_color", "name", "term_op" } },
  { "hwm_pipe_trace_entry",
    MS_RECORD_OPERANDS,
    sizeof (MsOperands),
    { "cycle", "tile_index", "", "stage", "uid", "imm", "dest", "src0", "src1", "src2" } },
  { "switch_pos_trace_entry",
    MS_RECORD_SWITCH,
    sizeof (MsSwitch),
    { "cycle", "tile_index", "", "color", "input_pos", "input_mask", "output_pos", "output_mask" } },
  { "wavelet_trace_entry",
    MS_RECORD_WAVELET,
    sizeof (MsWavelet),
    { "cycle", "tile_index", "", "ident", "index", "data", "fields" } },
  { "wavelet_trace_entry",
    MS_RECORD_WAVELET,
    sizeof (MsWavelet),
    { "cycle", "tile_index", "", "ident", "index", "data", "color", "control" } },
  { "wavelet_entry",
    MS_RECORD_WAVELET,
    sizeof (MsWavelet),
    { "timestamp", "PE_x", "PE_y", "wvlt_idx", "wvlt_data", "color", "wvlt_cnt", "event_type", "ctrlbit",
      "half_wavelet" } },
  { NULL, MS_RECORD_SLICE },
};

typedef struct
{
  Form form;
  guint32 fields[MAX_FIELDS];
} Binding;

typedef struct
{
  const MsCerebras *run;
  const MsCtfSchema *schema;
  const Binding *bindings;
  guint kept_kinds;
  MsJob *job;
  const char *path;
  GPtrArray *tiles;
  MsIdMap tile_of;
  MsStringPool *mnemonics;
  MsCtfTotals totals;
  guint64 n_events[MS_N_RECORD_KINDS];
  gint64 first_cycle, last_cycle;
  GError *error;
  char apart[64]; /* from the cache lines of the next stream's thread */
} Stream;

static gboolean
bind_event (const MsCtfEvent *event, Binding *binding, const char *path, GError **error)
{
  Form form = 0;

  while (form < OTHER && !g_str_equal (forms[form].event, event->name))
    form++;
  if (form == WAVELET && ms_ctf_struct_find (&event->payload, "fields", FALSE) == MS_NONE
      && ms_ctf_struct_find (&event->payload, "color", FALSE) != MS_NONE)
    form = EARLY_WAVELET;
  binding->form = form;
  for (guint i = 0; i < MAX_FIELDS && forms[form].fields[i] != NULL; i++)
    {
      const char *name = forms[form].fields[i];

      binding->fields[i] = ms_ctf_struct_find (&event->payload, name, g_str_equal (name, "name"));
      if (binding->fields[i] == MS_NONE && *name != '\0')
        return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: the event %s lacks the field “%s”"), path,
                        event->name, name);
    }
  return TRUE;
}

/* Returns the tile that has @index among @tiles, adding it if there is none. */
static inline MsTile *
obtain_tile (GPtrArray *tiles, MsIdMap *tile_of, guint32 index)
{
  guint32 position = ms_id_map_number (tile_of, index);

  if (G_UNLIKELY (position == tiles->len))
    g_ptr_array_add (tiles, g_memdup2 (&(MsTile){ index }, sizeof (MsTile)));
  return tiles->pdata[position];
}

static inline void
fill_record (Stream *self, const Binding *binding, MsCtfValues values, gint64 cycle, gpointer record)
{
#define GET(position) ms_ctf_get (values, binding->fields[OWN + (position)])
  switch (binding->form)
    {
    case BACKPRESSURE:
      *(MsBackpressure *) record = (MsBackpressure){ cycle, GET (0), GET (1) };
      break;
    case DEBUG:
      *(MsDebugCounters *) record = (MsDebugCounters){ cycle, { GET (0), GET (1), GET (2) }, GET (3) };
      break;
    case DISPATCH:
      {
        const char *name = ms_ctf_get_string (values, binding->fields[OWN + 4]);
        guint32 mnemonic = ms_string_pool_intern_bytes (self->mnemonics, name, strlen (name));

        *(MsDispatch *) record =
            (MsDispatch){ cycle, GET (0), GET (1), GET (2), GET (3), mnemonic, GET (5) == 1 };
      }
      break;
    case PIPE:
      *(MsOperands *) record =
          (MsOperands){ cycle, GET (1), GET (2), { GET (3), GET (4), GET (5), GET (6) } };
      break;
    case SWITCH:
      *(MsSwitch *) record = (MsSwitch){ cycle, GET (0), GET (1), GET (2), GET (3), GET (4) };
      break;
    case WAVELET:
      {
        guint64 bits = GET (3);

        *(MsWavelet *) record = (MsWavelet){ cycle,
                                             GET (0),
                                             GET (1),
                                             GET (2),
                                             bits & 0x1f,
                                             .link = 1 + MIN (bits >> 8 & 7, 4),
                                             .has_ident = TRUE,
                                             .is_control = bits >> 5 & 1 };
      }
      break;
    case EARLY_WAVELET:
      *(MsWavelet *) record = (MsWavelet){
        cycle, GET (0), GET (1), GET (2), GET (3), .has_ident = TRUE, .is_control = GET (4) != 0
      };
      break;
    default:
      *(MsWavelet *) record = (MsWavelet){ cycle,
                                           0,
                                           GET (0),
                                           GET (1),
                                           GET (2),
                                           GET (3),
                                           GET (4),
                                           .is_control = GET (5) != 0,
                                           .is_half = GET (6) != 0 };
    }
#undef GET
}

static void
add_event (guint32 event, MsCtfValues header, MsCtfValues values, gpointer data)
{
  Stream *self = data;
  const Binding *binding = &self->bindings[event];
  Form form = binding->form;
  MsRecordKind kind = forms[form].kind;

  self->n_events[kind]++;
  if (form == OTHER)
    return;

  guint64 stamp = form == DEBUG ? ms_ctf_get (header, self->schema->timestamp)
                                : ms_ctf_get (values, binding->fields[CYCLE]);
  gint64 cycle = (gint64) MIN (stamp, MS_MAX_CYCLE - 1);

  if (form != DEBUG)
    {
      self->first_cycle = MIN (self->first_cycle, cycle);
      self->last_cycle = MAX (self->last_cycle, cycle);
    }
  if (!(self->kept_kinds >> kind & 1)
      || (form == PIPE && ms_ctf_get (values, binding->fields[OWN]) != OPERAND_STAGE))
    return;

  MsTile *tile = obtain_tile (self->tiles, &self->tile_of,
                              ms_ctf_get (values, binding->fields[TILE])
                                  + ms_ctf_get (values, binding->fields[TILE_Y]) * self->run->width);

  if (tile->records[kind] == NULL)
    tile->records[kind] = g_array_new (FALSE, FALSE, forms[form].size);
  fill_record (self, binding, values, cycle, ms_array_grow (tile->records[kind], forms[form].size));
}

static void
read_stream (guint index, gpointer data)
{
  Stream *self = (Stream *) data + index;

  ms_ctf_decode (self->schema, self->path, add_event, self, &self->totals, self->job, &self->error);
}

static inline void
name_number (MsStringPool *pool, guint32 *names, const char *prefix, guint16 number)
{
  char text[16];

  if (names[number] == MS_NONE)
    names[number] =
        ms_string_pool_intern (pool, text, g_snprintf (text, sizeof text, "%s%u", prefix, number));
}

/* Moves the records of @part to @tile. Returns how many dispatches went back in time. */
static guint64
merge_tile (MsRun *run, MsTile *tile, MsTile *part, const guint32 *mnemonics)
{
  MsCerebras *self = run->records;
  guint32 n_before = ms_tile_count (tile, MS_RECORD_DISPATCH);
  guint64 n_backwards = 0;

  for (guint32 i = 0; i < ms_tile_count (part, MS_RECORD_WAVELET); i++)
    name_number (run->names, self->color_names, "c",
                 ms_tile_get (part, MS_RECORD_WAVELET, MsWavelet, i)->color);
  for (guint32 i = 0; i < ms_tile_count (part, MS_RECORD_SWITCH); i++)
    name_number (run->names, self->color_names, "c",
                 ms_tile_get (part, MS_RECORD_SWITCH, MsSwitch, i)->color);
  for (int kind = 0; kind < MS_N_RECORD_KINDS; kind++)
    if (tile->records[kind] == NULL)
      tile->records[kind] = g_steal_pointer (&part->records[kind]);
    else if (part->records[kind] != NULL)
      g_array_append_vals (tile->records[kind], part->records[kind]->data, part->records[kind]->len);
  for (guint32 i = n_before; i < ms_tile_count (tile, MS_RECORD_DISPATCH); i++)
    {
      MsDispatch *dispatch = ms_tile_get (tile, MS_RECORD_DISPATCH, MsDispatch, i);

      dispatch->mnemonic = mnemonics[dispatch->mnemonic];
      name_number (run->names, self->task_names, "task ", dispatch->task);
      if (i > 0 && dispatch->cycle < dispatch[-1].cycle)
        {
          dispatch->cycle = dispatch[-1].cycle;
          n_backwards++;
        }
    }
  return n_backwards;
}

static gboolean
merge_stream (MsRun *run, Stream *stream, MsIdMap *tile_of, guint64 *n_backwards, GError **error)
{
  MsCerebras *self = run->records;
  guint32 n_mnemonics = ms_string_pool_get_count (stream->mnemonics);
  g_autofree guint32 *mnemonics = ms_indexes_new (n_mnemonics);

  if (stream->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&stream->error));
      return FALSE;
    }
  for (guint32 i = 0; i < n_mnemonics; i++)
    mnemonics[i] = ms_string_pool_intern (self->mnemonics, ms_string_pool_get (stream->mnemonics, i), -1);
  if (MAX (n_mnemonics, ms_string_pool_get_count (self->mnemonics)) > MAX_MNEMONICS)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: there are more than %d different mnemonics"), stream->path,
                    MAX_MNEMONICS);
  for (guint i = 0; i < stream->tiles->len; i++)
    {
      MsTile *part = stream->tiles->pdata[i];

      *n_backwards += merge_tile (run, obtain_tile (self->tiles, tile_of, part->index), part, mnemonics);
    }
  for (int kind = 0; kind < MS_N_RECORD_KINDS; kind++)
    self->n_events[kind] += stream->n_events[kind];
  self->totals.packets += stream->totals.packets;
  self->totals.skipped_bytes += stream->totals.skipped_bytes;
  self->totals.discarded_events += stream->totals.discarded_events;
  self->first_cycle = MIN (self->first_cycle, stream->first_cycle);
  self->last_cycle = MAX (self->last_cycle, stream->last_cycle);
  return TRUE;
}

static void
clear_stream (gpointer data)
{
  Stream *self = data;

  g_ptr_array_unref (self->tiles);
  ms_id_map_clear (&self->tile_of);
  ms_string_pool_free (self->mnemonics);
  g_clear_error (&self->error);
}

static void
warn_of_damage (MsRun *run, guint n_missing, unsigned long n_backwards)
{
  const MsCerebras *self = run->records;
  unsigned long n_skipped = self->totals.skipped_bytes, n_discarded = self->totals.discarded_events;

  if (n_missing > 0)
    ms_warn (run->notices, ngettext ("%u stream is missing.", "%u streams are missing.", n_missing),
             n_missing);
  if (n_skipped > 0)
    ms_warn (run->notices,
             ngettext ("%lu damaged byte was skipped, so call stacks may be wrong.",
                       "%lu damaged bytes were skipped, so call stacks may be wrong.", n_skipped),
             n_skipped);
  if (n_discarded > 0)
    ms_warn (run->notices,
             ngettext ("The simulator discarded %lu event, so call stacks may be wrong.",
                       "The simulator discarded %lu events, so call stacks may be wrong.", n_discarded),
             n_discarded);
  if (n_backwards > 0)
    ms_warn (run->notices,
             ngettext ("%lu dispatch goes backwards, and was given the cycle of the one before it.",
                       "%lu dispatches go backwards, and were given the cycles of the ones before them.",
                       n_backwards),
             n_backwards);
}

gboolean
ms_cerebras_read_events (MsRun *run, guint kept_kinds, MsJob *job, GError **error)
{
  MsCerebras *self = run->records;
  g_autofree char *metadata = g_build_filename (self->trace_directory, "metadata", NULL);
  g_autoptr (MsCtfSchema) schema = ms_ctf_schema_read (metadata, error);

  if (schema == NULL)
    return FALSE;

  g_autofree Binding *bindings = g_new0 (Binding, schema->events->len + 1);
  g_autoptr (GArray) streams = ms_array_new (Stream);
  g_auto (MsIdMap) tile_of = { 0 };
  guint64 n_backwards = 0;

  for (guint i = 0; i < schema->events->len; i++)
    if (!bind_event (&g_array_index (schema->events, MsCtfEvent, i), &bindings[i], metadata, error))
      return FALSE;
  g_ptr_array_add (run->inputs, g_steal_pointer (&metadata));
  g_array_set_clear_func (streams, clear_stream);
  for (guint32 i = 0; i < self->n_streams; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/stream%u", self->trace_directory, i);

      if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
        continue;
      *ms_array_push (streams, Stream) =
          (Stream){ self,
                    schema,
                    bindings,
                    kept_kinds,
                    job,
                    path,
                    g_ptr_array_new_with_free_func ((GDestroyNotify) ms_tile_free),
                    .mnemonics = ms_string_pool_new (),
                    .first_cycle = MS_MAX_CYCLE };
      g_ptr_array_add (run->inputs, g_steal_pointer (&path));
    }
  ms_parallel_for (streams->len, read_stream, streams->data);
  self->first_cycle = MS_MAX_CYCLE;
  self->task_names = ms_indexes_new (N_NUMBERS);
  self->color_names = ms_indexes_new (N_NUMBERS);
  for (guint i = 0; i < streams->len; i++)
    if (!merge_stream (run, &g_array_index (streams, Stream, i), &tile_of, &n_backwards, error))
      return FALSE;
  warn_of_damage (run, self->n_streams - streams->len, n_backwards);
  self->n_streams = streams->len;
  return TRUE;
}
