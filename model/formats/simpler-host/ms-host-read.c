/* Picks the records of a host log out of whatever else a console holds. */

#include "model/formats/simpler-host/ms-host-log.h"
#include "model/io/ms-decimal.h"
#include "model/io/ms-json.h"
#include "model/io/ms-lines.h"

/* Times beyond this, 36 years, are damage; below it no sum of a few overflows. */
#define MAX_TIME (G_GUINT64_CONSTANT (1) << 60)

/* The fields of a record up to its hid, which the records of one call repeat. */
typedef struct
{
  char text[128];
  gsize length; /* 0 if the text is not kept */
  guint64 pid, tid, inv;
  char hid[16];
  gsize hid_length;
  guint32 hid_number; /* MS_NONE until a whole record has it */
} Caller;

typedef struct
{
  MsHostLog *log;
  GArray *spans, *calls;
  MsStringPool *call_keys, *written_names;
  GArray *meanings;  /* MsHostSpan with only a name and family, by written name */
  GArray *on_device; /* guint8, by text */
  guint32 last_call, bind_name;
  Caller caller;      /* of the last record */
  GSequence *orphans; /* old bind lines that await their bind: indexes of spans, by start */
  guint n_unowned;
  GHashTable *drops; /* pid to its greatest total */
  MsIdMap earlier;   /* the spans of earlier files, by their hash */
  GString *scratch;
} Reader;

typedef struct
{
  const char *at, *end;
} Cursor;

static inline MsHostSpan *
get_span (const Reader *self, guint index)
{
  return &g_array_index (self->spans, MsHostSpan, index);
}

static inline gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static inline gboolean
take (Cursor *c, const char *word)
{
  gsize length = strlen (word);

  if ((gsize) (c->end - c->at) < length || memcmp (c->at, word, length) != 0)
    return FALSE;
  c->at += length;
  return TRUE;
}

/* Moves past the next @word, or else stays. */
static gboolean
seek (Cursor *c, const char *word)
{
  const char *found = ms_text_find ((MsText){ c->at, (gsize) (c->end - c->at) }, word);

  if (found != NULL)
    c->at = found + strlen (word);
  return found != NULL;
}

static inline gboolean
take_key (Cursor *c, const char *key)
{
  const char *start = c->at;

  while (c->at < c->end && is_blank (*c->at))
    c->at++;
  return c->at > start && take (c, key);
}

static inline gboolean
take_number (Cursor *c, const char *key, guint64 most, guint64 *value)
{
  if (!take_key (c, key))
    return FALSE;

  const char *start = c->at, *at = start;
  guint64 sum = 0;

  for (; at < c->end && *at >= '0' && *at <= '9'; at++)
    sum = sum * 10 + (guint64) (*at - '0');
  c->at = at;
  *value = sum;
  return at > start && (at - start < 20 || ms_parse_integer (start, (gsize) (at - start), value))
         && *value <= most;
}

static inline MsText
take_word (Cursor *c)
{
  const char *start = c->at, *at = start;

  /* Eight bytes at a time, while none is a space or below. */
  for (guint64 word; c->end - at >= 8; at += 8)
    {
      memcpy (&word, at, sizeof word);
      if ((word - 0x2121212121212121u) & ~word & 0x8080808080808080u)
        break;
    }
  while (at < c->end && !is_blank (*at) && *at != '\r')
    at++;
  c->at = at;
  return (MsText){ start, (gsize) (at - start) };
}

static guint32
intern_call (Reader *self, guint64 pid, guint64 inv)
{
  const MsHostCall *last =
      self->calls->len > 0 ? &g_array_index (self->calls, MsHostCall, self->last_call) : NULL;

  if (last == NULL || last->pid != pid || last->inv != inv)
    self->last_call = ms_string_pool_intern_bytes (self->call_keys, (guint64[]){ pid, inv }, 2 * sizeof pid);
  if (self->last_call == self->calls->len)
    *ms_array_push (self->calls, MsHostCall) = (MsHostCall){ inv, (guint32) pid, MS_NONE, MS_NONE };
  return self->last_call;
}

static void
set_name (Reader *self, MsHostSpan *span, MsText written)
{
  static const struct
  {
    const char *written, *meant;
    MsHostFamily family;
  } heads[] = {
    { "run_prepared", MS_SPAN_RUN, MS_FAMILY_CHIP },
    { "simpler_run", MS_SPAN_RUN, MS_FAMILY_CHIP },
    { "simpler_prewarm", "chip.prewarm", MS_FAMILY_CHIP },
    { "l3", "node", MS_FAMILY_SCHEDULER },
    { "host", "node", MS_FAMILY_SCHEDULER },
    { "node", "node", MS_FAMILY_SCHEDULER },
    { "network1", "network1", MS_FAMILY_SCHEDULER },
    { "network2", "network2", MS_FAMILY_SCHEDULER },
    { "network3", "network3", MS_FAMILY_SCHEDULER },
    { "ext", "ext", MS_FAMILY_EXTERNAL },
  };
  guint32 number = ms_string_pool_intern_bytes (self->written_names, written.text, written.length);

  if (number == self->meanings->len)
    {
      g_autoptr (GString) name = g_string_new (NULL);
      MsHostSpan meaning = { 0 };

      ms_host_append_unescaped (name, written);

      gsize length = strcspn (name->str, "."), i = 0;

      while (i < G_N_ELEMENTS (heads) && !ms_text_is ((MsText){ name->str, length }, heads[i].written))
        i++;
      if (i < G_N_ELEMENTS (heads))
        {
          g_string_prepend (g_string_erase (name, 0, (gssize) length), heads[i].meant);
          meaning.family = (guint8) heads[i].family;
        }
      meaning.name = ms_string_pool_intern (self->log->names, name->str, (gssize) name->len);
      if (g_str_equal (name->str, MS_SPAN_BIND))
        self->bind_name = meaning.name;
      g_array_append_val (self->meanings, meaning);
    }
  span->name = g_array_index (self->meanings, MsHostSpan, number).name;
  span->family = g_array_index (self->meanings, MsHostSpan, number).family;
}

static void
take_attributes (Reader *self, Cursor *c, MsHostSpan *span)
{
  while (c->at < c->end && is_blank (*c->at))
    c->at++;

  const char *start = c->at, *end = start;

  while (end < c->end && *end != '[' && *end != '\r')
    end++;
  c->at = end;
  while (end > start && is_blank (end[-1]))
    end--;
  span->attributes = ms_string_pool_intern (self->log->texts, start, end - start);
  if (span->attributes >= self->on_device->len)
    {
      g_array_set_size (self->on_device, span->attributes + 1);
      self->on_device->data[span->attributes] =
          (char) ms_text_is (ms_host_get_attribute (self->log, span, "clk"), "dev");
    }
  span->on_device = self->on_device->data[span->attributes] != 0;
}

/* Index 0 stands for the newest span, and sorts before all that start when it does. */
static int
compare_orphans (gconstpointer left, gconstpointer right, gpointer data)
{
  const Reader *self = data;
  guint a = GPOINTER_TO_UINT (left), b = GPOINTER_TO_UINT (right);
  gint64 first = get_span (self, (a > 0 ? a : self->spans->len) - 1)->ts,
         second = get_span (self, (b > 0 ? b : self->spans->len) - 1)->ts;

  return first != second ? MS_COMPARE (first, second) : MS_COMPARE (a, b);
}

/* Gives @bind, the newest span, the first waiting line of each segment that it contains. */
static void
adopt_orphans (Reader *self, const MsHostSpan *bind)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);
  GHashTableIter chosen;
  gpointer value;

  for (GSequenceIter *at = g_sequence_search (self->orphans, NULL, compare_orphans, self);
       !g_sequence_iter_is_end (at); at = g_sequence_iter_next (at))
    {
      guint number = GPOINTER_TO_UINT (g_sequence_get (at));
      const MsHostSpan *span = get_span (self, number - 1);
      GSequenceIter *rival = g_hash_table_lookup (firsts, GUINT_TO_POINTER (span->name));

      if (span->ts > bind->ts + bind->dur)
        break;
      if (span->ts + span->dur <= bind->ts + bind->dur
          && (rival == NULL || number < GPOINTER_TO_UINT (g_sequence_get (rival))))
        g_hash_table_insert (firsts, GUINT_TO_POINTER (span->name), at);
    }
  for (g_hash_table_iter_init (&chosen, firsts); g_hash_table_iter_next (&chosen, NULL, &value);)
    {
      MsHostSpan *span = get_span (self, GPOINTER_TO_UINT (g_sequence_get (value)) - 1);

      span->call = bind->call;
      span->tid = bind->tid;
      span->hid = bind->hid;
      span->depth = (guint16) MIN (bind->depth + 1, G_MAXUINT16);
      g_sequence_remove (value);
    }
}

static gboolean
take_caller (Cursor *c, Caller *caller)
{
  const char *start = c->at;
  guint64 version;

  if (caller->length > 0 && (gsize) (c->end - start) > caller->length && is_blank (start[caller->length])
      && memcmp (start, caller->text, caller->length) == 0)
    {
      c->at += caller->length;
      return TRUE;
    }
  caller->length = caller->hid_length = 0;
  caller->hid_number = MS_NONE;
  if (!take_number (c, "v=", G_MAXUINT64, &version) || !take_number (c, "pid=", G_MAXUINT32, &caller->pid)
      || !take_number (c, "tid=", G_MAXUINT32, &caller->tid)
      || !take_number (c, "inv=", G_MAXUINT64, &caller->inv) || !take_key (c, "hid="))
    return FALSE;
  for (; caller->hid_length < sizeof caller->hid && c->at < c->end && g_ascii_isxdigit (*c->at); c->at++)
    caller->hid[caller->hid_length++] = (char) (*c->at | ('a' - 'A'));
  if (caller->hid_length == 0)
    return FALSE;
  caller->length = (gsize) (c->at - start) <= sizeof caller->text ? (gsize) (c->at - start) : 0;
  memcpy (caller->text, start, caller->length);
  return TRUE;
}

/* @c is just after "[STRACE]". Returns FALSE if the record is torn. */
static gboolean
read_record (Reader *self, Cursor *c)
{
  Caller *caller = &self->caller;
  guint64 depth, ts, dur;

  if (!take_caller (c, caller) || !take_number (c, "depth=", G_MAXUINT64, &depth) || !take_key (c, "name="))
    return FALSE;

  MsText name = take_word (c);

  if (name.length == 0 || !take_number (c, "ts=", MAX_TIME, &ts) || !take_number (c, "dur=", MAX_TIME, &dur))
    return FALSE;
  if (caller->hid_number == MS_NONE)
    caller->hid_number = ms_string_pool_intern_bytes (self->log->texts, caller->hid, caller->hid_length);

  MsHostSpan span = { (gint64) ts,
                      (gint64) dur,
                      .hid = caller->hid_number,
                      .call = intern_call (self, caller->pid, caller->inv),
                      .tid = (guint32) caller->tid,
                      .depth = (guint16) MIN (depth, G_MAXUINT16) };

  set_name (self, &span, name);
  take_attributes (self, c, &span);
  g_array_append_val (self->spans, span);
  if (span.name == self->bind_name && !g_sequence_is_empty (self->orphans))
    adopt_orphans (self, &span);
  return TRUE;
}

static void
set_segment_name (Reader *self, MsHostSpan *span, const char *parent, MsText segment)
{
  g_string_append_len (g_string_assign (self->scratch, parent), segment.text, (gssize) segment.length);
  set_name (self, span, (MsText){ self->scratch->str, self->scratch->len });
}

static void
read_old_bind (Reader *self, Cursor c)
{
  MsText name = take_word (&c);
  MsHostSpan span = { .call = MS_NONE };

  if (name.length == 0 || !take_number (&c, "start_ns=", MAX_TIME, (guint64 *) &span.ts)
      || !take_number (&c, "dur_ns=", MAX_TIME, (guint64 *) &span.dur))
    return;
  set_segment_name (self, &span, MS_SPAN_BIND ".", name);
  take_attributes (self, &c, &span);
  g_array_append_val (self->spans, span);
  g_sequence_insert_sorted (self->orphans, GUINT_TO_POINTER (self->spans->len), compare_orphans, self);
}

static gboolean
take_pid (Cursor *c, guint64 *pid)
{
  return take_number (c, "v=", G_MAXUINT64, pid) && take_number (c, "pid=", G_MAXUINT32, pid);
}

static void
read_drops (Reader *self, Cursor c)
{
  guint64 pid, total;

  if (!take_pid (&c, &pid) || !take_number (&c, "new=", G_MAXUINT64, &total)
      || !take_number (&c, "total=", MAX_TIME, &total))
    return;

  const guint64 *before = g_hash_table_lookup (self->drops, GUINT_TO_POINTER (pid));

  if (before != NULL && *before >= total)
    return;
  self->log->n_dropped = MIN (self->log->n_dropped + total - (before != NULL ? *before : 0), MAX_TIME);
  g_hash_table_insert (self->drops, GUINT_TO_POINTER (pid), g_memdup2 (&total, sizeof total));
}

static void
read_anchor (Reader *self, Cursor c)
{
  guint64 pid;
  MsHostAnchor anchor;

  if (take_pid (&c, &pid) && take_number (&c, "mono_ns=", MAX_TIME, (guint64 *) &anchor.mono)
      && take_number (&c, "wall_ns=", 4 * MAX_TIME, (guint64 *) &anchor.wall))
    g_hash_table_insert (self->log->anchors, GUINT_TO_POINTER (pid), g_memdup2 (&anchor, sizeof anchor));
}

/* Reads text in which there is no record. */
static void
read_chatter (Reader *self, Cursor text)
{
  static const char autoload[] = "torch_backend_autoload setting=";
  Cursor c = text;

  if (seek (&c, "bind phase="))
    read_old_bind (self, c);
  c = text;
  if (seek (&c, autoload))
    {
      const char *start = c.at - strlen (autoload);

      if (seek (&c, "torch_npu_loaded=") && (take (&c, "true") || take (&c, "false")))
        ms_string_pool_intern (self->log->autoload, start, c.at - start);
    }
}

static void
read_line (Reader *self, MsText line)
{
  Cursor c = { line.text, line.text + line.length }, rest = c;

  if (self->log->stamp == NULL && take (&c, "[stamp] "))
    self->log->stamp = g_strstrip (g_utf8_make_valid (c.at, c.end - c.at));
  for (const char *bracket; (bracket = memchr (c.at, '[', (gsize) (c.end - c.at))) != NULL;)
    {
      c.at = bracket + 1;
      if (take (&c, "STRACE]"))
        {
          Cursor record = c;

          /* Both kinds of chatter have a “b”, which spares most prefixes the search. */
          if (memchr (rest.at, 'b', (gsize) (bracket - rest.at)) != NULL)
            read_chatter (self, (Cursor){ rest.at, bracket });
          if (read_record (self, &record))
            c = record;
          else if (take_key (&c, "v=") && c.at < c.end && g_ascii_isdigit (*c.at))
            self->log->n_torn++;
          rest = c;
        }
      else if (take (&c, "HOSTLOG_DROPS]"))
        read_drops (self, c);
      else if (take (&c, "CLOCK_ANCHOR]"))
        read_anchor (self, c);
    }
  if (rest.at < rest.end)
    read_chatter (self, rest);
}

/* The flags that follow are derived, and padding must not be compared. */
#define SPAN_KEY_SIZE offsetof (MsHostSpan, family)

/* Drops, from @first on, the lines that found no bind and the copies of earlier files' records. */
static void
finish_file (Reader *self, guint first, gboolean is_last)
{
  guint kept = first;

  self->n_unowned += (guint) g_sequence_get_length (self->orphans);
  g_sequence_remove_range (g_sequence_get_begin_iter (self->orphans),
                           g_sequence_get_end_iter (self->orphans));
  for (guint i = first; i < self->spans->len; i++)
    {
      const MsHostSpan *span = get_span (self, i);
      guint32 twin =
          first > 0 ? ms_id_map_lookup (&self->earlier, ms_hash_bytes (span, SPAN_KEY_SIZE)) : MS_NONE;

      if (span->call != MS_NONE
          && (twin == MS_NONE || memcmp (span, get_span (self, twin), SPAN_KEY_SIZE) != 0))
        *get_span (self, kept++) = *span;
    }
  g_array_set_size (self->spans, kept);
  for (guint i = first; i < kept && !is_last; i++)
    ms_id_map_add (&self->earlier, ms_hash_bytes (get_span (self, i), SPAN_KEY_SIZE), i);
}

static gboolean
read_file (Reader *self, const char *path, gboolean is_last, GPtrArray *notices, MsJob *job, GError **error)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, job, error);
  g_autoptr (GError) failure = NULL;
  guint first = self->spans->len;
  MsText line;

  if (lines == NULL)
    return FALSE;
  while (ms_lines_next (lines, &line))
    read_line (self, line);
  finish_file (self, first, is_last);
  if (ms_lines_finish (lines, &failure))
    return TRUE;
  if (g_error_matches (failure, MS_ERROR, MS_ERROR_TRUNCATED))
    {
      ms_warn (notices, "%s", failure->message);
      return TRUE;
    }
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* Appends a phase record to @records as a span without a call; its tid is MS_NONE if it gives none. */
static void
read_detail (Reader *self, MsJson *json, GArray *records)
{
  MsHostSpan span = { .ts = -1, .name = MS_NONE, .is_detail = TRUE };
  gint64 end = -1, tid = MS_NONE, detail;
  char attributes[32] = "";
  MsText key, phase;

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (ms_text_is (key, "phase"))
      {
        if (!ms_json_read_string (json, &phase))
          continue;

        g_autofree char *word = g_strndup (phase.text, phase.length);

        set_segment_name (
            self, &span,
            g_strv_contains (ms_bind_segments, word) ? MS_SPAN_BIND "." : MS_SPAN_BIND ".host_orch.", phase);
        span.depth = g_strv_contains (ms_bind_segments, word) ? 1 : 2;
      }
    else if (ms_text_is (key, "start_ns") || ms_text_is (key, "end_ns") || ms_text_is (key, "tid"))
      ms_json_read_int (json, *key.text == 's' ? &span.ts : *key.text == 'e' ? &end : &tid);
    else if (!ms_text_is (key, "detail"))
      ms_json_skip (json);
    else if (ms_json_read_int (json, &detail))
      g_snprintf (attributes, sizeof attributes, "detail=%" G_GINT64_FORMAT, detail);
  if (span.name == MS_NONE || span.ts < 0 || end < span.ts || end > (gint64) MAX_TIME)
    return;
  span.dur = end - span.ts;
  span.tid = tid > 0 && tid < MS_NONE ? (guint32) tid : MS_NONE;
  span.attributes = ms_string_pool_intern (self->log->texts, attributes, -1);
  g_array_append_val (records, span);
}

/* @logged has the log's own spans, by call and name. */
static void
read_detail_line (Reader *self, MsText line, const MsIdMap *logged)
{
  g_autoptr (MsJson) json = ms_json_new_for_text (line.text, line.length);
  g_autoptr (GArray) records = ms_array_new (MsHostSpan);
  guint64 pid = G_MAXUINT64, inv = 0;
  MsText key;

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (ms_text_is (key, "pid") || ms_text_is (key, "inv"))
      ms_json_read_id (json, *key.text == 'p' ? &pid : &inv);
    else if (ms_text_is (key, "records"))
      MS_JSON_FOREACH_ELEMENT (json)
        read_detail (self, json, records);
    else
      ms_json_skip (json);
  if (!ms_json_finish (json, NULL) || pid > G_MAXUINT32)
    return;

  guint32 call = intern_call (self, pid, inv),
          owner = ms_id_map_lookup (logged, ms_pair_key (call, self->bind_name));

  for (guint i = 0; owner != MS_NONE && i < records->len; i++)
    {
      MsHostSpan span = g_array_index (records, MsHostSpan, i);
      const MsHostSpan *bind = get_span (self, owner);

      if (span.depth == 1 && ms_id_map_lookup (logged, ms_pair_key (call, span.name)) != MS_NONE)
        continue;
      span.call = call;
      span.hid = bind->hid;
      span.depth = (guint16) MIN (span.depth + bind->depth, G_MAXUINT16);
      span.tid = span.tid != MS_NONE ? span.tid : bind->tid;
      g_array_append_val (self->spans, span);
    }
}

static gboolean
read_details (Reader *self, const char *const *paths, MsJob *job, GError **error)
{
  g_auto (MsIdMap) logged = { 0 };
  MsText line;

  for (guint i = 0; *paths != NULL && i < self->spans->len; i++)
    ms_id_map_add (&logged, ms_pair_key (get_span (self, i)->call, get_span (self, i)->name), i);
  for (; *paths != NULL; paths++)
    {
      g_autoptr (MsLines) lines = ms_lines_open (*paths, job, error);

      while (lines != NULL && ms_lines_next (lines, &line))
        read_detail_line (self, line, &logged);
      if (lines == NULL || !ms_lines_finish (lines, error))
        return FALSE;
    }
  return TRUE;
}

static void
report_losses (const Reader *self, GPtrArray *notices)
{
  unsigned long long torn = self->log->n_torn, dropped = self->log->n_dropped;

  if (torn > 0)
    ms_warn (notices, ngettext ("%llu torn record was skipped.", "%llu torn records were skipped.", torn),
             torn);
  if (dropped > 0)
    ms_warn (
        notices,
        ngettext ("The log’s writer dropped %llu record.", "The log’s writer dropped %llu records.", dropped),
        dropped);
  if (self->n_unowned > 0)
    ms_warn (notices,
             ngettext ("%u “bind phase” line lies in no bind, and was skipped.",
                       "%u “bind phase” lines lie in no bind, and were skipped.", self->n_unowned),
             self->n_unowned);
}

MsHostLog *
ms_host_log_read (const char *const *paths,
                  const char *const *details,
                  MsStringPool *names,
                  GPtrArray *notices,
                  MsJob *job,
                  GError **error)
{
  g_autoptr (MsHostLog) log = g_new0 (MsHostLog, 1);
  g_autoptr (MsStringPool) call_keys = ms_string_pool_new ();
  g_autoptr (MsStringPool) written_names = ms_string_pool_new ();
  g_autoptr (GArray) meanings = ms_array_new (MsHostSpan);
  g_autoptr (GArray) on_device = g_array_new (FALSE, TRUE, 1);
  g_autoptr (GSequence) orphans = g_sequence_new (NULL);
  g_autoptr (GHashTable) drops = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GString) scratch = g_string_new (NULL);
  Reader self = { log,
                  ms_array_new (MsHostSpan),
                  ms_array_new (MsHostCall),
                  call_keys,
                  written_names,
                  meanings,
                  on_device,
                  .bind_name = MS_NONE,
                  .orphans = orphans,
                  .drops = drops,
                  .scratch = scratch };
  gboolean ok = TRUE;

  *log = (MsHostLog){ names, ms_string_pool_new (), .autoload = ms_string_pool_new (),
                      .anchors = g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  for (; ok && *paths != NULL; paths++)
    ok = read_file (&self, *paths, paths[1] == NULL, notices, job, error);
  ms_id_map_clear (&self.earlier);
  ok = ok && (details == NULL || read_details (&self, details, job, error));
  log->spans = ms_array_finish (self.spans, &log->n_spans);
  log->calls = ms_array_finish (self.calls, &log->n_calls);
  if (!ok)
    return NULL;
  report_losses (&self, notices);
  ms_host_log_index (log);
  return g_steal_pointer (&log);
}
