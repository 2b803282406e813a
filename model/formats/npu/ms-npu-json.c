/* The JSON report. The general reader parses its events and keeps its metadata; only the tasks come here. */

#include "model/formats/npu/ms-npu-private.h"
#include "model/formats/trace-event/ms-event-arrays.h"

/* A category's number is its engine, or else one of these. */
enum
{
  CATEGORY_LAYER = MS_NPU_N_ENGINES,
  CATEGORY_OTHER,
};

static const char *const categories[] = { "DMA", "DPU", "Shave", "M2I", "Layer", "SW", "UPA" };

static guint
classify (const char *category)
{
  for (guint i = 0; i < G_N_ELEMENTS (categories); i++)
    if (g_strcmp0 (category, categories[i]) == 0)
      return i <= CATEGORY_LAYER ? i : MS_NPU_SHAVE;
  return CATEGORY_OTHER;
}

gboolean
ms_npu_may_begin_report (const char *head)
{
  return g_regex_match_simple ("\\A\\s*(Parameters:|Task\\()", head, G_REGEX_RAW, 0)
         || g_regex_match_simple ("(?s)\\A\\s*[[{].*?\"cat\"\\s*+:\\s*+\"D(MA|PU)\"", head, G_REGEX_RAW, 0);
}

gboolean
ms_npu_may_be_report (const MsRun *run)
{
  const MsTrace *trace = ms_trace_get (run);
  guint seen = 0;

  for (guint32 i = 0; i < trace->n_items && (seen & 1 << CATEGORY_OTHER) == 0; i++)
    if (trace->items[i].kind == MS_TRACE_SLICE)
      seen |= 1u << classify (ms_trace_get_category (trace, i));
  return strstr (trace->properties->str, "\"taskStatistics\":") != NULL
         || ((seen & (1 << MS_NPU_DMA | 1 << MS_NPU_DPU)) != 0 && (seen & 1 << CATEGORY_OTHER) == 0);
}

typedef struct
{
  MsNpuBuilder *builder;
  MsTraceBuilder *threads;
  const MsTrace *trace;
  MsJson *json, *args;
  guint32 last_category;
  guint last_class;
  guint64 counts[CATEGORY_OTHER + 1], n_untimed;
  gboolean has_statistics;
  char *stated_type;
} Reader;

static const char *
get_string (const Reader *self, guint32 string)
{
  return string != MS_NONE ? ms_string_pool_get (self->trace->strings, string) : NULL;
}

static void
take_type (const char *key, MsText value, gpointer data)
{
  Reader *self = data;

  if (self->stated_type == NULL && value.length > 0 && strcmp (key, "Layer type") == 0)
    self->stated_type = g_strndup (value.text, value.length);
}

/* Threads may be named after their events, so a task's track is at first its thread and engine. */
static void
take_event (gpointer data, const MsTraceEvent *event, MsText name, MsText args)
{
  Reader *self = data;

  if (event->category != self->last_category)
    self->last_class = classify (get_string (self, self->last_category = event->category));
  self->counts[self->last_class]++;
  if (self->last_class == CATEGORY_LAYER)
    {
      ms_npu_visit_members (self->args, args.length > 0 ? args : (MsText){ "", 0 }, take_type, self);
      if (self->stated_type != NULL)
        g_hash_table_insert (self->builder->stated_types, g_utf8_make_valid (name.text, (gssize) name.length),
                             g_steal_pointer (&self->stated_type));
    }
  else if (self->last_class == CATEGORY_OTHER)
    return;
  else if (!event->has_time || !ms_npu_times_are_valid (event->time, event->duration))
    self->n_untimed++;
  else if (self->builder->tasks->len < MS_TRACE_MAX_RECORDS)
    ms_npu_builder_add (self->builder, event->thread * MS_NPU_N_ENGINES + self->last_class, name, args,
                        event->time, event->duration);
}

static guint32
find_track (Reader *self, guint32 thread, MsNpuEngine engine)
{
  const MsTraceTrack *track = ms_trace_builder_get_track (self->threads, thread);
  const char *name = get_string (self, track->identity.name);
  const char *process =
      get_string (self, ms_trace_builder_get_process (self->threads, track->process)->identity.name);
  guint32 cluster = process != NULL && g_regex_match_simple ("^Cluster \\([0-9]{1,9}\\)$", process, 0, 0)
                        ? (guint32) g_ascii_strtoull (strchr (process, '(') + 1, NULL, 10)
                        : MS_NONE;

  return ms_npu_builder_find_track (self->builder, engine, cluster,
                                    engine == MS_NPU_DPU && g_strcmp0 (name, "DPU") != 0, name);
}

static void
assign_tracks (Reader *self)
{
  g_auto (MsIdMap) tracks = { 0 };

  for (guint32 i = 0; i < self->builder->tasks->len; i++)
    {
      MsNpuTask *task = &g_array_index (self->builder->tasks, MsNpuTask, i);
      guint32 track = ms_id_map_lookup (&tracks, task->track);

      task->track = track != MS_NONE ? track
                                     : ms_id_map_add (&tracks, task->track,
                                                      find_track (self, task->track / MS_NPU_N_ENGINES,
                                                                  task->track % MS_NPU_N_ENGINES));
    }
}

static void
read_statistics (Reader *self)
{
  MsText key;

  self->has_statistics = TRUE;
  MS_JSON_FOREACH_MEMBER (self->json, &key)
    {
      MsNpuStatistic i = 0;

      while (i < MS_NPU_N_STATISTICS && !ms_text_is (key, ms_npu_statistics[i].stored_key))
        i++;
      if (i == MS_NPU_N_STATISTICS)
        ms_json_skip (self->json);
      else if (ms_json_read_scaled (self->json, 3, &self->builder->stored[i]))
        self->builder->is_stored |= 1u << i;
    }
}

static void
read_workpoint (Reader *self)
{
  MsNpu *npu = self->builder->npu;
  MsText key, status;
  gint64 kilohertz;

  MS_JSON_FOREACH_MEMBER (self->json, &key)
    if (ms_text_is (key, "freq"))
      npu->frequency = ms_json_read_scaled (self->json, 3, &kilohertz) ? (double) kilohertz / 1000 : 0;
    else if (!ms_text_is (key, "status"))
      ms_json_skip (self->json);
    else if (ms_json_read_string (self->json, &status))
      npu->frequency_status = g_string_chunk_insert_len (npu->texts, status.text, (gssize) status.length);
}

static void
read_document (Reader *self, MsEventArrays *arrays)
{
  MsText key;

  if (ms_json_peek (self->json) == MS_JSON_ARRAY)
    ms_event_arrays_read (arrays, self->json);
  else
    MS_JSON_FOREACH_MEMBER (self->json, &key)
      {
        if (ms_text_is (key, "traceEvents"))
          ms_event_arrays_read (arrays, self->json);
        else if (ms_text_is (key, "taskStatistics"))
          read_statistics (self);
        else if (ms_text_is (key, "workpoint"))
          read_workpoint (self);
        else
          ms_json_skip (self->json);
      }
}

gboolean
ms_npu_read_json (MsNpuBuilder *builder, const char *path, gsize offset, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open_at (path, offset, job, error);

  if (json == NULL)
    return FALSE;

  g_autoptr (MsStringPool) other_names = ms_string_pool_new ();
  g_autoptr (MsTraceBuilder) threads = ms_trace_builder_new (other_names);
  g_autoptr (MsJson) args = ms_json_new_for_text ("", 0);
  Reader self = {
    builder, threads, ms_trace_builder_get_trace (threads), json, args, MS_NONE, CATEGORY_OTHER
  };
  MsEventArrays *arrays = ms_event_arrays_new (threads, other_names);

  json->loose = TRUE;
  ms_event_arrays_divert (arrays, take_event, &self);
  read_document (&self, arrays);
  ms_event_arrays_free (arrays);
  if (!ms_json_is_cut_off (json) && !ms_json_finish (json, error))
    return FALSE;
  if (!self.has_statistics && offset == 0
      && (self.counts[CATEGORY_OTHER] > 0 || self.counts[MS_NPU_DMA] + self.counts[MS_NPU_DPU] == 0))
    return ms_fail (error, MS_ERROR_UNRECOGNISED, _ ("%s: not an Intel NPU profile"), path);
  if (builder->tasks->len >= MS_TRACE_MAX_RECORDS)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: it has more than the limit of %u events of one kind"),
                    path, MS_TRACE_MAX_RECORDS);

  unsigned long long n_ignored = self.counts[CATEGORY_OTHER] + self.n_untimed;

  if (ms_json_is_cut_off (json))
    ms_warn (builder->run->notices, _ ("The report is cut off, so tasks may be missing."));
  if (n_ignored > 0)
    ms_warn (
        builder->run->notices,
        ngettext ("%llu event was left out: it is of no known engine, or its times are not usable.",
                  "%llu events were left out: they are of no known engine, or their times are not usable.",
                  n_ignored),
        n_ignored);
  assign_tracks (&self);
  return TRUE;
}
