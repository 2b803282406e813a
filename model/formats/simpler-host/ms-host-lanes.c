#include "model/formats/simpler-host/ms-host-lanes.h"

static void
clear_lane (gpointer data)
{
  MsHostLane *lane = data;

  g_free (lane->process);
  g_free (lane->name);
}

void
ms_host_lanes_free (MsHostLanes *self)
{
  g_array_unref (self->lanes);
  g_array_unref (self->flows);
  ms_buckets_clear (&self->spans);
  ms_buckets_clear (&self->flow_ends);
  g_free (self->lane_of);
  g_free (self);
}

static gboolean
is_step (const MsHostLog *log, const MsHostSpan *span, const char *step)
{
  return span->family == MS_FAMILY_SCHEDULER
         && g_strcmp0 (strchr (ms_host_get_name (log, span), '.'), step) == 0;
}

/* Numbers the slots of the roots among one thread's @spans. Returns whether the thread is to be split. */
static gboolean
find_slots (const MsHostLog *log, const guint32 *spans, guint32 count, MsIdMap *slots)
{
  g_autoptr (GArray) roots = ms_array_new (MsKeyed);
  gint64 reach = G_MININT64, slot;
  gboolean overlaps = FALSE;

  for (guint32 i = 0; i < count; i++)
    if (log->calls[log->spans[spans[i]].call].root == spans[i])
      *ms_array_push (roots, MsKeyed) = (MsKeyed){ (guint64) log->spans[spans[i]].ts, spans[i] };
  ms_sort_keyed ((MsKeyed *) roots->data, roots->len);

  g_autofree gint64 *ends = g_new0 (gint64, roots->len + 1);

  for (guint i = 0; i < roots->len; i++)
    {
      const MsHostSpan *root = &log->spans[g_array_index (roots, MsKeyed, i).index];

      if (!ms_host_get_integer (log, root, "slot_id", &slot))
        return FALSE;

      gint64 *end = &ends[ms_id_map_number (slots, (guint64) slot)];

      if (*end > root->ts)
        return FALSE;
      overlaps |= reach > root->ts;
      *end = root->ts + root->dur;
      reach = MAX (reach, *end);
    }
  return overlaps;
}

static void
add_thread (MsHostLanes *self, const MsHostLog *log, const guint32 *spans, guint32 count)
{
  MsHostLane lane = { ms_host_get_pid (log, &log->spans[*spans]), log->spans[*spans].tid };
  g_auto (MsIdMap) slots = { 0 };
  g_autoptr (GArray) slotted = ms_array_new (MsKeyed);
  gboolean splits = find_slots (log, spans, count, &slots);

  for (guint32 i = 0; i < count; i++)
    {
      const MsHostSpan *span = &log->spans[spans[i]], *root = ms_host_get_root (log, span->call);
      gint64 slot;

      if (splits && span->family == MS_FAMILY_CHIP && root != NULL && root->tid == lane.tid
          && ms_host_get_integer (log, root, "slot_id", &slot))
        *ms_array_push (slotted, MsKeyed) = (MsKeyed){ ms_signed_key (slot), spans[i] };
      else
        self->lane_of[spans[i]] = self->lanes->len;
    }
  if (slotted->len < count)
    g_array_append_val (self->lanes, lane);

  MsKeyed *order = (MsKeyed *) slotted->data;

  ms_sort_keyed (order, slotted->len);
  lane.is_split = TRUE;
  for (guint i = 0; i < slotted->len; i++)
    {
      lane.slot = (gint64) ms_signed_key ((gint64) order[i].key);
      if (i == 0 || order[i].key != order[i - 1].key)
        g_array_append_val (self->lanes, lane);
      self->lane_of[order[i].index] = self->lanes->len - 1;
    }
}

/* Returns the producers of some external spans, sorted and with slashes between; NULL if they name none. */
static char *
join_producers (const MsHostLog *log, const guint32 *spans, guint32 count)
{
  g_autoptr (GHashTable) producers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (MsIdMap) seen = { 0 };

  for (guint32 i = 0; i < count; i++)
    if (ms_id_map_add (&seen, log->spans[spans[i]].name, i) == i)
      {
        g_auto (GStrv) parts = g_strsplit (ms_host_get_name (log, &log->spans[spans[i]]), ".", 4);

        if (g_strv_length (parts) >= 3 && *parts[1] != '\0' && *parts[2] != '\0')
          g_hash_table_add (producers, g_strdup (parts[1]));
      }

  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_keys (producers), (GCompareFunc) strcmp);
  GString *text = g_string_new (NULL);

  for (const GList *producer = sorted; producer != NULL; producer = producer->next)
    g_string_append (g_string_append (text, producer != sorted ? "/" : ""), producer->data);
  return g_string_free (text, sorted == NULL);
}

/* Names are data in reports and exports, so they are the same in every locale. */
static char *
name_process (const MsHostLog *log, const guint32 *spans, guint32 count, guint32 pid)
{
  guint families = 0;

  for (guint32 i = 0; i < count; i++)
    families |= 1u << log->spans[spans[i]].family;
  if (families != 1u << MS_FAMILY_EXTERNAL)
    return g_strdup_printf ("simpler %s (pid=%u)",
                            families & 1u << MS_FAMILY_SCHEDULER ? "node" : "chip child", pid);

  g_autofree char *producers = join_producers (log, spans, count);

  return g_strdup_printf ("external producer %s (pid=%u)", producers != NULL ? producers : "unattributed",
                          pid);
}

static char *
name_lane (const MsHostLog *log, const guint32 *spans, guint32 count, const MsHostLane *lane)
{
  gboolean schedules = FALSE, works = FALSE, has_chip = FALSE, all_external = TRUE, workers_differ = FALSE;
  MsText worker = { 0 };

  if (lane->is_split)
    return g_strdup_printf ("pipeline slot %" G_GINT64_FORMAT " (tid %u)", lane->slot, lane->tid);
  for (guint32 i = 0; i < count; i++)
    {
      const MsHostSpan *span = &log->spans[spans[i]];

      if (span->family == MS_FAMILY_EXTERNAL)
        continue;

      MsText role = ms_host_get_attribute (log, span, "role");

      if (ms_text_is (role, "facade") || is_step (log, span, ".graph_build")
          || is_step (log, span, ".submit"))
        return g_strdup ("orchestrator / facade");
      all_external = FALSE;
      schedules |= ms_text_is (role, "scheduler");
      works |= ms_text_is (role, "worker") || span->family == MS_FAMILY_SCHEDULER;
      has_chip = has_chip || g_str_has_prefix (ms_host_get_name (log, span), "chip.");
      if (ms_text_is (role, "worker"))
        {
          MsText id = ms_host_get_attribute (log, span, "worker_id");

          workers_differ |=
              id.text == NULL
              || (worker.text != NULL
                  && (id.length != worker.length || memcmp (id.text, worker.text, id.length) != 0));
          worker = id;
        }
    }
  if (!schedules && worker.text != NULL && !workers_differ)
    return g_strdup_printf ("worker %.*s", (int) worker.length, worker.text);
  if (schedules || works || has_chip)
    return g_strdup (schedules ? "scheduler" : works ? "worker" : "chip child");

  g_autofree char *producers = all_external ? join_producers (log, spans, count) : NULL;

  return producers != NULL ? g_strconcat ("ext ", producers, NULL) : g_strdup_printf ("tid %u", lane->tid);
}

static void
name_lanes (MsHostLanes *self, const MsHostLog *log)
{
  MsHostLane *lanes = (MsHostLane *) self->lanes->data;

  for (guint32 first = 0, end = 0; first < self->lanes->len; first = end)
    {
      while (end < self->lanes->len && lanes[end].pid == lanes[first].pid)
        end++;

      g_autofree char *process =
          name_process (log, ms_buckets_get (&self->spans, first),
                        self->spans.offsets[end] - self->spans.offsets[first], lanes[first].pid);

      for (guint32 i = first; i < end; i++)
        {
          lanes[i].process = g_strdup (process);
          lanes[i].name =
              name_lane (log, ms_buckets_get (&self->spans, i), ms_buckets_size (&self->spans, i), &lanes[i]);
        }
    }
}

/* Passes the submits and dispatches in order of time, keeping the latest submit of each task. */
static void
find_flows (MsHostLanes *self, const MsHostLog *log)
{
  g_autoptr (GArray) steps = ms_array_new (MsKeyed);
  g_autoptr (MsStringPool) tasks = ms_string_pool_new ();

  for (guint32 i = 0; i < log->n_spans; i++)
    {
      gboolean dispatches = is_step (log, &log->spans[i], ".dispatch");

      if (self->lane_of[i] != MS_NONE && (dispatches || is_step (log, &log->spans[i], ".submit")))
        *ms_array_push (steps, MsKeyed) =
            (MsKeyed){ (guint64) log->spans[i].ts * 2 + (guint64) dispatches, i };
    }
  ms_sort_keyed ((MsKeyed *) steps->data, steps->len);

  g_autofree guint32 *latest = ms_indexes_new (steps->len + 1);

  for (guint i = 0; i < steps->len; i++)
    {
      MsKeyed step = g_array_index (steps, MsKeyed, i);
      const MsHostSpan *span = &log->spans[step.index];
      gint64 key[] = { ms_host_get_pid (log, span), 0, 0 };

      if (!ms_host_get_integer (log, span, "run_id", &key[1])
          || !(ms_host_get_integer (log, span, "task_slot", &key[2])
               || ms_host_get_integer (log, span, "slot", &key[2])))
        continue;

      guint32 *submit = &latest[ms_string_pool_intern_bytes (tasks, key, sizeof key)];

      if (step.key % 2 == 0)
        *submit = step.index;
      else if (*submit != MS_NONE)
        *ms_array_push (self->flows, MsArrow) =
            (MsArrow){ *submit, step.index, MIN (log->spans[*submit].ts + log->spans[*submit].dur, span->ts),
                       span->ts };
    }

  g_autofree guint32 *ends = g_new (guint32, 2 * (gsize) self->flows->len + 1);

  for (gsize i = 0; i < self->flows->len; i++)
    {
      ends[2 * i] = g_array_index (self->flows, MsArrow, i).from;
      ends[2 * i + 1] = g_array_index (self->flows, MsArrow, i).to;
    }
  ms_buckets_init (&self->flow_ends, log->n_spans, ends, sizeof *ends, 2 * self->flows->len);
}

MsHostLanes *
ms_host_lanes_new (const MsHostLog *log, const guint8 *chosen)
{
  MsHostLanes *self = g_new0 (MsHostLanes, 1);
  g_autoptr (GArray) threads = ms_array_new (MsKeyed);
  g_auto (MsIdMap) numbers = { 0 };
  g_auto (MsBuckets) by_thread = { 0 };

  self->lanes = ms_array_new (MsHostLane);
  self->flows = ms_array_new (MsArrow);
  self->lane_of = ms_indexes_new (log->n_spans + 1);
  g_array_set_clear_func (self->lanes, clear_lane);

  /* At first each span has the number of its thread. */
  for (guint32 i = 0; i < log->n_spans; i++)
    {
      guint64 key = ms_pair_key (ms_host_get_pid (log, &log->spans[i]), log->spans[i].tid);

      if (log->spans[i].on_device || (chosen != NULL && !chosen[i]))
        continue;
      self->lane_of[i] = ms_id_map_number (&numbers, key);
      if (self->lane_of[i] == threads->len)
        *ms_array_push (threads, MsKeyed) = (MsKeyed){ key, self->lane_of[i] };
    }
  ms_buckets_init (&by_thread, threads->len, self->lane_of, sizeof (guint32), log->n_spans);
  ms_sort_keyed ((MsKeyed *) threads->data, threads->len);
  for (guint i = 0; i < threads->len; i++)
    {
      guint32 thread = g_array_index (threads, MsKeyed, i).index;

      add_thread (self, log, ms_buckets_get (&by_thread, thread), ms_buckets_size (&by_thread, thread));
    }
  ms_buckets_init (&self->spans, self->lanes->len, self->lane_of, sizeof (guint32), log->n_spans);
  name_lanes (self, log);
  find_flows (self, log);
  return self;
}

void
ms_host_fill_lane (MsLane *lane, const MsHostLog *log, const guint32 *spans, guint32 count, gint64 origin)
{
  g_autofree MsSlice *slices = g_new (MsSlice, count + 1);

  /* A parent is logged after its children, and must come first where their times are equal. */
  for (guint32 i = 0; i < count; i++)
    {
      guint32 item = spans[count - 1 - i];
      const MsHostSpan *span = &log->spans[item];

      slices[i] = (MsSlice){ span->ts - origin, span->ts + span->dur - origin, span->name, item };
    }
  ms_slices_sort (slices, count);
  ms_slices_pack (slices, count);
  ms_lane_set_slices (lane, slices, count);
}

void
ms_host_lanes_draw (const MsHostLanes *self,
                    const MsHostLog *log,
                    guint32 index,
                    gint64 origin,
                    MsTimeline *timeline)
{
  const MsHostLane *lane = ms_host_lanes_get (self, index);

  ms_host_fill_lane (ms_timeline_add_lane (timeline, lane->tid, "%s", lane->name), log,
                     ms_buckets_get (&self->spans, index), ms_buckets_size (&self->spans, index), origin);
}
