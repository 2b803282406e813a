/* The text ahead of the scanner is cut into pieces where an event seems to begin, and the pieces are parsed
 * at once. A cut may really be inside an event, so a piece counts only if the one before it ended exactly at
 * the cut. Whatever no piece can take is left to the scanner, which alone reports faults. */

#include "model/formats/trace-event/ms-event-arrays.h"

#include "model/core/ms-parallel.h"
#include "model/formats/trace-event/ms-event-batch-private.h"

/* Pieces start small and double, so that a short array costs little. */
#define FIRST_PIECE_SIZE (1 << 10)
#define MAX_PIECE_SIZE (128 << 10)
#define N_PIECES 16

/* Beyond this, a batch's texts are mostly ids that will not be seen again. */
#define MAX_BATCH_TEXTS (1 << 14)

/* What a text of a batch is among the run's names and the trace's strings; MS_NONE until that is needed. */
typedef struct
{
  guint32 name, string;
} Meaning;

typedef struct
{
  MsText text;
  MsEventBatch *batch;
  GArray *meanings;
} Piece;

struct MsEventArrays
{
  MsTraceBuilder *builder;
  MsTrace *trace;
  MsStringPool *names;
  MsIdMap threads; /* tracks, by pid and tid */
  guint32 zero;    /* the string that a missing pid or tid stands for */
  Piece pieces[N_PIECES];
  MsEventTaker take; /* may be NULL */
  gpointer taker;
};

MsEventArrays *
ms_event_arrays_new (MsTraceBuilder *builder, MsStringPool *names)
{
  MsEventArrays *self = g_new (MsEventArrays, 1);

  *self = (MsEventArrays){ builder, ms_trace_builder_get_trace (builder), names };
  self->zero = ms_string_pool_intern (self->trace->strings, "0", -1);
  for (guint i = 0; i < N_PIECES; i++)
    self->pieces[i] = (Piece){ .batch = ms_event_batch_new (), .meanings = ms_array_new (Meaning) };
  return self;
}

void
ms_event_arrays_free (MsEventArrays *self)
{
  for (guint i = 0; i < N_PIECES; i++)
    {
      ms_event_batch_free (self->pieces[i].batch);
      g_array_unref (self->pieces[i].meanings);
    }
  ms_id_map_clear (&self->threads);
  g_free (self);
}

void
ms_event_arrays_divert (MsEventArrays *self, MsEventTaker take, gpointer data)
{
  self->take = take;
  self->taker = data;
}

static MsText
get_text (const Piece *piece, guint32 text)
{
  return (MsText){ ms_string_pool_get (piece->batch->texts, text),
                   ms_string_pool_get_length (piece->batch->texts, text) };
}

static inline guint32
to_name (MsEventArrays *self, Piece *piece, guint32 text)
{
  if (text == MS_NONE)
    return MS_NONE;

  Meaning *meaning = &g_array_index (piece->meanings, Meaning, text);

  if (meaning->name == MS_NONE)
    meaning->name = ms_intern_name (self->names, get_text (piece, text));
  return meaning->name;
}

/* An empty text is like a missing one, and gives @fallback. */
static inline guint32
to_string (MsEventArrays *self, Piece *piece, guint32 text, guint32 fallback)
{
  if (text == MS_NONE)
    return fallback;

  Meaning *meaning = &g_array_index (piece->meanings, Meaning, text);

  if (meaning->string == MS_NONE)
    {
      MsText bytes = get_text (piece, text);

      if (bytes.length == 0)
        return fallback;
      meaning->string = ms_string_pool_intern (self->trace->strings, bytes.text, (gssize) bytes.length);
    }
  return meaning->string;
}

static guint32
find_thread (MsEventArrays *self, guint32 pid, guint32 tid)
{
  guint32 thread = ms_id_map_lookup (&self->threads, ms_pair_key (pid, tid));

  if (thread != MS_NONE)
    return thread;
  thread = ms_trace_builder_find_track (self->builder, (MsTraceKey){ MS_TRACE_KEY_OWN, { pid, tid } },
                                        MS_TRACK_THREAD, ms_trace_builder_find_process (self->builder, pid));
  ms_trace_builder_get_track (self->builder, thread)->identity.id = tid;
  return ms_id_map_add (&self->threads, ms_pair_key (pid, tid), thread);
}

static void
add_events (MsEventArrays *self, Piece *piece)
{
  MsEventBatch *batch = piece->batch;

  while (piece->meanings->len < ms_string_pool_get_count (batch->texts))
    *ms_array_push (piece->meanings, Meaning) = (Meaning){ MS_NONE, MS_NONE };
  for (guint32 i = 0; i < batch->n_events; i++)
    {
      const MsParsedEvent *parsed = &batch->events[i];
      MsTraceEvent event = parsed->event;

      event.category = to_string (self, piece, event.category, MS_NONE);
      event.thread = find_thread (self, to_string (self, piece, parsed->pid, self->zero),
                                  to_string (self, piece, parsed->tid, self->zero));
      if (self->take != NULL && event.phase == 'X')
        {
          self->take (self->taker, &event,
                      event.name != MS_NONE ? get_text (piece, event.name) : (MsText){ "", 0 }, parsed->args);
          continue;
        }
      event.name = to_name (self, piece, event.name);
      event.id = to_string (self, piece, event.id, MS_NONE);
      event.scope = to_string (self, piece, event.scope, MS_NONE);
      event.bind_id = to_string (self, piece, event.bind_id, MS_NONE);
      event.process = ms_trace_builder_get_track (self->builder, event.thread)->process;
      event.args = ms_trace_builder_keep_args (self->builder, parsed->args);
      ms_trace_builder_add_event (self->builder, &event);
    }
  self->trace->counts.records += batch->n_events;
  if (piece->meanings->len > MAX_BATCH_TEXTS)
    {
      ms_string_pool_free (batch->texts);
      batch->texts = ms_string_pool_new ();
      g_array_set_size (piece->meanings, 0);
    }
}

static const char *
pass_space (const char *at, const char *end)
{
  while (at < end && g_ascii_isspace (*at))
    at++;
  return at;
}

/* Returns the first object from @at on that follows another in an array, or @end. */
static const char *
guess_event (const char *at, const char *end)
{
  while ((at = memchr (at, '}', (gsize) (end - at))) != NULL && (at = pass_space (at + 1, end)) < end)
    if (*at == ',' && (at = pass_space (at + 1, end)) < end && *at == '{')
      return at;
  return end;
}

static void
parse_piece (guint index, gpointer data)
{
  Piece *piece = &((MsEventArrays *) data)->pieces[index];

  ms_event_batch_parse (piece->batch, piece->text, FALSE);
}

/* Takes as many elements as the pieces can, and returns their length. */
static gsize
read_pieces (MsEventArrays *self, MsText ahead, gsize piece_size)
{
  const char *end = ahead.text + ahead.length;
  guint n_pieces = 0;
  gsize n_taken = 0;

  for (const char *start = ahead.text, *next; start < end && n_pieces < N_PIECES; start = next)
    {
      next = guess_event (start + MIN (piece_size, (gsize) (end - start)), end);
      self->pieces[n_pieces++].text = (MsText){ start, (gsize) (next - start) };
    }
  ms_parallel_for (n_pieces, parse_piece, self);
  for (guint i = 0; i < n_pieces && (i == 0 || self->pieces[i - 1].batch->is_exact); i++)
    {
      Piece *piece = &self->pieces[i];

      add_events (self, piece);
      if (piece->batch->n_taken > 0)
        n_taken = (gsize) (piece->text.text - ahead.text) + piece->batch->n_taken;
    }
  return n_taken;
}

static void
read_one (MsEventArrays *self, MsJson *json)
{
  gboolean is_event = ms_json_peek (json) == MS_JSON_OBJECT;
  MsText text;

  if (!ms_json_read_raw (json, &text))
    {
      self->trace->truncated = is_event;
      return;
    }
  ms_event_batch_parse (self->pieces[0].batch, text, TRUE);
  add_events (self, &self->pieces[0]);
}

void
ms_event_arrays_read (MsEventArrays *self, MsJson *json)
{
  gsize piece_size = FIRST_PIECE_SIZE;

  MS_JSON_FOREACH_ELEMENT (json)
    {
      gsize n_taken = read_pieces (self, ms_json_look_ahead (json, N_PIECES * piece_size), piece_size);

      if (n_taken > 0)
        ms_json_pass (json, n_taken);
      else
        read_one (self, json);
      piece_size = MIN (2 * piece_size, MAX_PIECE_SIZE);
      if (ms_trace_builder_is_full (self->builder))
        ms_json_fail (json, MS_ERROR_LIMIT, _ ("there are more than the limit of %u events of one kind"),
                      MS_TRACE_MAX_RECORDS);
    }
}
