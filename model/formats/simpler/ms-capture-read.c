/* From the text of a records file to a draft: the document, its metadata and its rows. */

#include "model/formats/simpler/ms-capture-private.h"

#define MAX_COLUMNS 7

static guint8
read_engine (MsCaptureDraft *self)
{
  static const char *const words[] = { "aic", "aiv", "AIC", "AIV" };
  int word = ms_json_read_word (self->json, words, G_N_ELEMENTS (words));

  self->has_unknown_engine |= word < 0;
  return word % 2 == 0 ? MS_ENGINE_AIC : MS_ENGINE_AIV;
}

static gint64
check_stamp (MsCaptureDraft *self, gboolean valid, gint64 stamp, const char *name)
{
  if (G_LIKELY (valid && stamp > -MS_MAX_TICK / 2 && stamp < MS_MAX_TICK / 2))
    return stamp;
  ms_json_fail (self->json, MS_ERROR_MALFORMED,
                _ ("bad timing: %s is not a time below the limit of 2^61 ticks"), name);
  return 0;
}

gint64
ms_capture_read_stamp (MsCaptureDraft *self, const char *name)
{
  gint64 stamp = 0;
  gboolean valid = ms_json_read_id (self->json, (guint64 *) &stamp);

  return check_stamp (self, valid && stamp >= 0, stamp, name);
}

gint64
ms_capture_read_microseconds (MsCaptureDraft *self, const char *name)
{
  gint64 stamp = 0;
  gboolean valid = ms_json_read_scaled (self->json, 3, &stamp);

  return check_stamp (self, valid, stamp, name);
}

MsSchedulerKind
ms_capture_read_producer (MsCaptureDraft *self)
{
  static const char *const words[] = { "aicpu", "aicore" };
  int word = ms_json_read_word (self->json, words, G_N_ELEMENTS (words));

  if (word < 0)
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("the producer is neither aicpu nor aicore"));
  return word == 1 ? MS_SCHEDULER_AICORE : MS_SCHEDULER_AICPU;
}

static guint32
number_epoch (MsCaptureDraft *self, gboolean valid, gint64 epoch)
{
  if (!valid || epoch < 0)
    {
      ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("run_epoch is not a whole number from 0"));
      return MS_NONE;
    }

  guint32 number = ms_id_map_number (&self->epoch_numbers, (guint64) epoch);

  if (number == self->epochs->len)
    g_array_append_val (self->epochs, epoch);
  return number;
}

guint32
ms_capture_read_epoch (MsCaptureDraft *self)
{
  gboolean is_null = ms_json_peek (self->json) == MS_JSON_NULL;
  gint64 epoch = -1;
  gboolean valid = ms_json_read_int (self->json, &epoch);

  return is_null ? MS_NONE : number_epoch (self, valid, epoch);
}

static guint32
number_core (MsCaptureDraft *self, gint64 id)
{
  guint32 core = ms_id_map_number (&self->core_numbers, (guint64) id);

  if (id < 0 || id > G_MAXINT32)
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a core id is not from 0 to 2^31 − 1"));
  if (core == self->cores->len)
    *ms_array_push (self->cores, MsCore) = (MsCore){ .id = id, .thread = -1 };
  return core;
}

static guint32
check_seq (MsCaptureDraft *self, gint64 seq)
{
  if (seq < 0 || seq > G_MAXUINT32)
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a row’s sequence number is not from 0 to 2^32 − 1"));
  return (guint32) seq;
}

/* Reads a row of @table that has from @least to @most columns, the last of which is an epoch. Returns the
 * count. */
static guint
read_columns (MsCaptureDraft *self, const char *table, guint least, guint most, gint64 *columns, guint32 *run)
{
  guint count = 0;

  *run = MS_NONE;
  if (ms_json_enter_array (self->json))
    for (; ms_json_next_element (self->json); count++)
      {
        if (count >= most)
          ms_json_skip (self->json);
        else if (count == most - 1)
          {
            gboolean valid = ms_json_read_int (self->json, &columns[count]);

            *run = number_epoch (self, valid, columns[count]);
          }
        else if (!ms_json_read_id (self->json, (guint64 *) &columns[count]))
          ms_json_fail (self->json, MS_ERROR_MALFORMED,
                        _ ("the columns of %s must be integers, and column %u is not"), table, count + 1);
      }
  if (count < least || count > most)
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("a row of %s has %u columns; it must have %u to %u"),
                  table, count, least, most);
  return count;
}

static void
check_order (MsCaptureDraft *self,
             gint64 earlier,
             gint64 later,
             const char *earlier_name,
             const char *later_name)
{
  if (G_UNLIKELY (later < earlier))
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("bad timing: a row’s %s is less than its %s"),
                  later_name, earlier_name);
}

static void
read_core_row (MsCaptureDraft *self)
{
  enum
  {
    CORE,
    TASK,
    SEQ,
    START,
    END,
    SETUP
  };
  gint64 columns[MAX_COLUMNS] = { 0 };
  MsRow row = { .func = -1 };

  row.has_receive = read_columns (self, "aicore_tasks", END + 1, MAX_COLUMNS, columns, &row.run) > SETUP;
  row.core = number_core (self, columns[CORE]);
  row.id = (guint64) columns[TASK];
  row.start = check_stamp (self, columns[START] >= 0, columns[START], "start");
  row.end = check_stamp (self, columns[END] >= 0, columns[END], "end");
  row.receive = row.start - check_stamp (self, columns[SETUP] >= 0, columns[SETUP], "setup");
  check_order (self, row.start, row.end, "start", "end");
  check_order (self, 0, row.receive, "setup", "start");
  *ms_array_push (self->rows, MsRow) = row;
  *ms_array_push (self->seqs, guint32) = check_seq (self, columns[SEQ]);
}

static void
read_scheduler_row (MsCaptureDraft *self)
{
  enum
  {
    CORE,
    SEQ,
    DISPATCH,
    FINISH,
    EPOCH
  };
  gint64 columns[MAX_COLUMNS] = { 0 };
  MsSchedulerRow row;

  read_columns (self, self->has_aicpu_tasks ? "aicpu_tasks" : "scheduler_tasks", FINISH + 1, EPOCH + 1,
                columns, &row.run);
  row.core_id = columns[CORE];
  row.seq = check_seq (self, columns[SEQ]);
  row.dispatch = check_stamp (self, columns[DISPATCH] >= 0, columns[DISPATCH], "dispatch");
  row.finish = check_stamp (self, columns[FINISH] >= 0, columns[FINISH], "finish");
  check_order (self, row.dispatch, row.finish, "dispatch", "finish");
  *ms_array_push (self->scheduler_rows, MsSchedulerRow) = row;
}

static gboolean
enter_table (MsCaptureDraft *self, const char *name)
{
  gboolean is_null = ms_json_peek (self->json) == MS_JSON_NULL;

  if (ms_json_enter_array (self->json))
    return TRUE;
  if (!is_null)
    ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("%s is not an array"), name);
  return FALSE;
}

static void
read_table (MsCaptureDraft *self, const char *name, void (*read_row) (MsCaptureDraft *))
{
  if (enter_table (self, name))
    while (ms_json_next_element (self->json))
      read_row (self);
}

static void
read_scheduler_tasks (MsCaptureDraft *self)
{
  MsText key;

  self->has_scheduler_tasks = ms_json_enter_object (self->json);
  while (self->has_scheduler_tasks && ms_json_next_member (self->json, &key))
    {
      if (ms_text_is (key, "producer"))
        self->capture->scheduler = ms_capture_read_producer (self);
      else if (ms_text_is (key, "records"))
        read_table (self, "scheduler_tasks.records", read_scheduler_row);
      else
        ms_json_skip (self->json);
    }
}

static void
read_fanout (MsCaptureDraft *self)
{
  guint64 pair[2] = { 0 };

  if (self->capture->fanout == NULL)
    self->capture->fanout = ms_array_new (guint64);
  if (ms_json_enter_array (self->json))
    while (ms_json_next_element (self->json))
      if (ms_json_read_id (self->json, &pair[1]))
        g_array_append_vals (self->capture->fanout, pair, 2);
}

enum
{
  OBJECT_TASK,
  OBJECT_CORE,
  OBJECT_START,
  OBJECT_END,
  OBJECT_DISPATCH,
  OBJECT_FINISH,
  OBJECT_RECEIVE,
  OBJECT_FUNC,
  OBJECT_ENGINE,
  OBJECT_EPOCH,
  OBJECT_FANOUT
};
static const char *const object_keys[] = {
  "task_id",         "core_id", "start_time_us", "end_time_us", "dispatch_time_us", "finish_time_us",
  "receive_time_us", "func_id", "core_type",     "run_epoch",   "fanout",
};

static void
read_object_row (MsCaptureDraft *self, MsJsonKeys *keys)
{
  MsRow row = { .run = MS_NONE, .engine = MS_N_ENGINES };
  guint first_pair = self->capture->fanout != NULL ? self->capture->fanout->len : 0;
  gint64 values[OBJECT_FUNC + 1] = { [OBJECT_FUNC] = -1 };
  gboolean has[OBJECT_FUNC + 1] = { FALSE };
  gboolean is_object = ms_json_enter_object (self->json);

  for (int key; is_object && (key = ms_json_next_wanted (self->json, keys)) != MS_JSON_END;)
    {
      if (ms_json_peek (self->json) == MS_JSON_NULL)
        ms_json_skip (self->json);
      else if (key == OBJECT_FANOUT)
        read_fanout (self);
      else if (key == OBJECT_EPOCH)
        row.run = ms_capture_read_epoch (self);
      else if (key == OBJECT_ENGINE)
        row.engine = read_engine (self);
      else if (key < OBJECT_START || key == OBJECT_FUNC)
        has[key] = ms_json_read_id (self->json, (guint64 *) &values[key]);
      else
        {
          values[key] = ms_capture_read_microseconds (self, object_keys[key]);
          has[key] = TRUE;
        }
    }
  for (int key = 0; key <= OBJECT_END; key++)
    if (!has[key])
      ms_json_fail (self->json, MS_ERROR_MALFORMED, _ ("an element of tasks has no usable %s"),
                    object_keys[key]);

  row.id = (guint64) values[OBJECT_TASK];
  row.core = number_core (self, values[OBJECT_CORE]);
  row.func =
      values[OBJECT_FUNC] >= 0 && values[OBJECT_FUNC] <= G_MAXINT32 ? (gint32) values[OBJECT_FUNC] : -1;
  row.start = values[OBJECT_START];
  row.end = values[OBJECT_END];
  row.has_receive = (guint8) has[OBJECT_RECEIVE];
  row.receive = row.has_receive ? values[OBJECT_RECEIVE] : row.start;
  row.timed = values[OBJECT_FINISH] > 0;
  row.dispatch = values[OBJECT_DISPATCH];
  row.finish = values[OBJECT_FINISH];
  check_order (self, row.start, row.end, "start", "end");
  if (row.timed)
    check_order (self, row.dispatch, row.finish, "dispatch", "finish");
  for (guint i = first_pair; self->capture->fanout != NULL && i < self->capture->fanout->len; i += 2)
    g_array_index (self->capture->fanout, guint64, i) = row.id;
  g_array_append_val (self->rows, row);
}

static void
read_objects (MsCaptureDraft *self)
{
  MsJsonKeys keys = MS_JSON_KEYS (object_keys);

  self->has_objects = TRUE;
  if (enter_table (self, "tasks"))
    while (ms_json_next_element (self->json))
      read_object_row (self, &keys);
}

static void
read_core_type (MsCaptureDraft *self)
{
  *ms_array_push (self->capture->core_engines, guint8) = read_engine (self);
}

static void
read_core_thread (MsCaptureDraft *self)
{
  gint64 thread = -1;

  ms_json_read_int (self->json, &thread);
  *ms_array_push (self->capture->core_to_thread, gint64) = thread >= 0 && thread <= G_MAXINT32 ? thread : -1;
}

static void
read_core_to_thread (MsCaptureDraft *self)
{
  g_array_set_size (self->capture->core_to_thread, 0);
  read_table (self, "core_to_thread", read_core_thread);
}

static void
read_host_capture (MsCaptureDraft *self)
{
  MsText key, status;

  if (!ms_json_enter_object (self->json))
    return;
  self->capture->has_host_metadata = TRUE;
  while (ms_json_next_member (self->json, &key))
    {
      if (!ms_text_is (key, "status"))
        ms_json_skip (self->json);
      else if (ms_json_read_string (self->json, &status) && self->host_status == NULL)
        self->host_status = g_strndup (status.text, status.length);
    }
}

/* Replaces @kept with the next value's JSON text, or with its content if @as_string. */
static void
keep_value (MsJson *json, gboolean as_string, char **kept)
{
  MsText text;

  g_clear_pointer (kept, g_free);
  if ((as_string ? ms_json_read_string : ms_json_read_raw) (json, &text) && text.length > 0
      && !ms_text_is (text, "null"))
    *kept = g_utf8_make_valid (text.text, (gssize) text.length);
}

static void
read_metadata (MsCaptureDraft *self)
{
  MsText key;

  if (!ms_json_enter_object (self->json))
    return;
  while (ms_json_next_member (self->json, &key))
    {
      if (ms_text_is (key, "clock_freq_hz"))
        ms_json_read_scaled (self->json, 0, &self->capture->clock_hz);
      else if (ms_text_is (key, "runtime"))
        self->capture->runtime = ms_runtime_read (self->json);
      else if (ms_text_is (key, "core_types"))
        read_table (self, "core_types", read_core_type);
      else if (ms_text_is (key, "core_to_thread"))
        read_core_to_thread (self);
      else if (ms_text_is (key, "host_capture"))
        read_host_capture (self);
      else if (ms_text_is (key, "orchestrator_source"))
        self->capture->has_host_metadata |=
            ms_json_read_word (self->json, (const char *const[]){ "host" }, 1) == 0;
      else if (ms_text_is (key, "host_clock_domain_id"))
        keep_value (self->json, TRUE, &self->capture->clock_domain);
      else if (ms_text_is (key, "collection"))
        keep_value (self->json, FALSE, &self->capture->collection);
      else if (ms_text_is (key, "clock_alignment"))
        keep_value (self->json, FALSE, &self->capture->saved_alignment);
      else if (ms_text_is (key, "host_orchestration_origin_ns"))
        self->has_host_origin = ms_json_read_id (self->json, (guint64 *) &self->host_origin);
      else
        ms_json_skip (self->json);
    }
}

static void
read_member (MsCaptureDraft *self, MsText key)
{
  if (ms_text_is (key, "chip_swimlane_level") || ms_text_is (key, "l2_swimlane_level")
      || ms_text_is (key, "l2_perf_level"))
    {
      self->has_level = TRUE;
      ms_json_read_int (self->json, &self->level);
    }
  else if (ms_text_is (key, "version"))
    {
      self->has_version = TRUE;
      ms_json_skip (self->json);
    }
  else if (ms_text_is (key, "aicore_tasks"))
    {
      self->has_rows = TRUE;
      read_table (self, "aicore_tasks", read_core_row);
    }
  else if (ms_text_is (key, "aicpu_tasks"))
    {
      self->has_aicpu_tasks = TRUE;
      read_table (self, "aicpu_tasks", read_scheduler_row);
    }
  else if (ms_text_is (key, "scheduler_tasks"))
    read_scheduler_tasks (self);
  else if (ms_text_is (key, "tasks"))
    read_objects (self);
  else if (ms_text_is (key, "metadata"))
    read_metadata (self);
  else if (ms_text_is (key, "core_to_thread"))
    read_core_to_thread (self);
  else if (!ms_capture_read_phases (self, key))
    ms_json_skip (self->json);
}

static void
report_losses (const MsCaptureDraft *self, GPtrArray *notices)
{
  const MsCapture *capture = self->capture;
  guint unmatched = capture->unmatched_scheduler_rows,
        untimed = capture->level >= 2 ? capture->untimed_rows : 0, lossy = 0;

  for (guint32 i = 0; i < capture->n_tracks; i++)
    lossy += capture->tracks[i].dropped > 0 || capture->tracks[i].truncated;
  if (unmatched > 0)
    ms_warn (notices,
             ngettext ("%u scheduler row has no core row and was dropped.",
                       "%u scheduler rows have no core row and were dropped.", unmatched),
             unmatched);
  if (untimed > 0)
    ms_warn (notices,
             ngettext ("%u row has no scheduler timing.", "%u rows have no scheduler timing.", untimed),
             untimed);
  if (lossy > 0)
    ms_warn (notices,
             ngettext ("The recorder of %u scheduler dropped records or was truncated.",
                       "The recorders of %u schedulers dropped records or were truncated.", lossy),
             lossy);
  if (self->host_status != NULL && strcmp (self->host_status, "complete") != 0)
    ms_warn (notices, _ ("Some host records are missing: the status of host_capture is “%s”."),
             self->host_status);
  if (self->has_unknown_engine)
    ms_warn (notices, _ ("Some core’s type is neither aic nor aiv, and is taken to be aiv."));
  if (capture->runtime == MS_RUNTIME_UNSTATED)
    ms_note (notices, _ ("The capture does not name its runtime, so tasks are labelled by ring."));
}

static MsCapture *
new_capture (void)
{
  static const char *const kinds[MS_N_KNOWN_PHASES] = {
    "complete",      "async_poll", "state_probe", "dispatch",        "worksteal",
    "refill",        "release",    "dummy",       "early_dispatch",  "drain",
    "graph_prepare", "wire",       "resolve",     "drain_prepare",   "drain_publish",
    "bootstrap",     "idle",       "dummy_task",  "predicated_skip", "submit",
  };
  MsCapture *capture = g_new0 (MsCapture, 1);

  capture->scheduler = MS_SCHEDULER_AICPU;
  capture->core_engines = ms_array_new (guint8);
  capture->core_to_thread = ms_array_new (gint64);
  capture->extras = ms_string_pool_new ();
  capture->words = ms_string_pool_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    ms_string_pool_intern (capture->words, kinds[i], -1);
  return capture;
}

MsCapture *
ms_capture_read (const char *path, GPtrArray *notices, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, job, error);

  if (json == NULL)
    return NULL;

  g_autoptr (MsCapture) capture = new_capture ();
  g_autoptr (GArray) epochs = ms_array_new (gint64);
  g_autoptr (GArray) cores = ms_array_new (MsCore);
  g_autoptr (GArray) rows = ms_array_new (MsRow);
  g_autoptr (GArray) seqs = ms_array_new (guint32);
  g_autoptr (GArray) scheduler_rows = ms_array_new (MsSchedulerRow);
  g_autoptr (GArray) phases = ms_array_new (MsPhase);
  g_autoptr (GArray) tracks = ms_array_new (MsTrack);
  MsCaptureDraft draft = { .json = json,
                           .capture = capture,
                           .epochs = epochs,
                           .cores = cores,
                           .rows = rows,
                           .seqs = seqs,
                           .scheduler_rows = scheduler_rows,
                           .phases = phases,
                           .tracks = tracks };
  MsText key;

  if (ms_json_enter_object (json))
    while (ms_json_next_member (json, &key))
      read_member (&draft, key);

  gboolean ok = ms_json_finish (json, error);

  if (ok && !(ok = ms_capture_draft_finish (&draft, error)))
    g_prefix_error (error, "%s: ", path);
  if (ok)
    report_losses (&draft, notices);
  ms_id_map_clear (&draft.epoch_numbers);
  ms_id_map_clear (&draft.core_numbers);
  g_free (draft.host_status);
  return ok ? g_steal_pointer (&capture) : NULL;
}
