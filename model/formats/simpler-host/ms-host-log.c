/* Groups a log's spans into runs and callables, and looks up their attributes. */

#include "model/formats/simpler-host/ms-host-log.h"

#include "model/io/ms-decimal.h"

const char *const ms_bind_segments[] = {
  "args",   "arena_build",  "runtime_init", "host_orch", "graph_pack", "graph_upload",    "relocate",
  "sm_h2d", "static_arena", "shared_mem",   "gm_heap",   "arena_h2d",  "host_view_close", NULL
};

void
ms_host_log_free (MsHostLog *self)
{
  ms_string_pool_free (self->texts);
  ms_string_pool_free (self->autoload);
  g_hash_table_unref (self->anchors);
  ms_buckets_clear (&self->spans_by_call);
  ms_buckets_clear (&self->runs_by_callable);
  g_free (self->spans);
  g_free (self->calls);
  g_free (self->callables);
  g_free (self->call_order);
  g_free (self->stamp);
  g_free (self);
}

const MsHostSpan *
ms_host_get_root (const MsHostLog *self, guint32 call)
{
  return self->calls[call].root != MS_NONE ? &self->spans[self->calls[call].root] : NULL;
}

const MsHostSpan *
ms_host_find_stage (const MsHostLog *self, guint32 call, const char *name)
{
  guint32 wanted = ms_string_pool_find (self->names, name);

  MS_BUCKET_FOREACH (i, &self->spans_by_call, call)
    if (self->spans[i].name == wanted && self->spans[i].is_stage)
      return &self->spans[i];
  return NULL;
}

gboolean
ms_host_next_attribute (const char **cursor, MsText *key, MsText *value)
{
  while (**cursor != '\0')
    {
      const char *word = *cursor + strspn (*cursor, " \t");
      gsize length = strcspn (word, " \t");
      const char *equals = memchr (word, '=', length);

      *cursor = word + length;
      if (equals != NULL)
        {
          *key = (MsText){ word, (gsize) (equals - word) };
          *value = (MsText){ equals + 1, length - key->length - 1 };
          return TRUE;
        }
    }
  return FALSE;
}

void
ms_host_append_unescaped (GString *out, MsText text)
{
  for (const char *at = text.text, *end = at + text.length; at < end; at++)
    if (*at == '%' && end - at > 2 && g_ascii_isxdigit (at[1]) && g_ascii_isxdigit (at[2]))
      {
        g_string_append_c (out, (char) (g_ascii_xdigit_value (at[1]) * 16 + g_ascii_xdigit_value (at[2])));
        at += 2;
      }
    else
      g_string_append_c (out, *at);
}

MsText
ms_host_get_attribute (const MsHostLog *self, const MsHostSpan *span, const char *key)
{
  const char *cursor = ms_string_pool_get (self->texts, span->attributes);
  MsText found = { 0 }, word, value;

  while (ms_host_next_attribute (&cursor, &word, &value))
    if (ms_text_is (word, key))
      found = value;
  return found;
}

gboolean
ms_host_get_integer (const MsHostLog *self, const MsHostSpan *span, const char *key, gint64 *value)
{
  MsText text = span != NULL ? ms_host_get_attribute (self, span, key) : (MsText){ 0 };

  return text.length > 0 && ms_parse_integer (text.text, text.length, (guint64 *) value);
}

/* Returns the hid of a run, or MS_NONE for another call. @stages has the last stage seen of each name. */
static guint32
index_call (MsHostLog *self, guint32 call, guint32 root_name, guint32 *stages)
{
  guint32 *root = &self->calls[call].root, hid = MS_NONE;
  gboolean has_stages = FALSE, has_top = FALSE;

  MS_BUCKET_FOREACH (i, &self->spans_by_call, call)
    {
      MsHostSpan *span = &self->spans[i];
      guint32 rival = stages[span->name];

      if (span->family != MS_FAMILY_CHIP || span->is_detail)
        continue;
      hid = hid == MS_NONE ? span->hid : hid;
      has_stages |= span->depth > 0;
      has_top |= span->depth == 0 && span->dur > 0;
      if (span->depth == 0 && span->name == root_name && *root == MS_NONE)
        *root = i;
      if (span->depth == 0)
        continue;
      if (rival != MS_NONE && self->spans[rival].call == call)
        {
          if (self->spans[rival].ts <= span->ts)
            continue;
          self->spans[rival].is_stage = FALSE;
        }
      span->is_stage = TRUE;
      stages[span->name] = i;
    }
  return *root != MS_NONE ? self->spans[*root].hid : has_stages && !has_top ? hid : MS_NONE;
}

static int
compare_by_pid (gconstpointer left, gconstpointer right, gpointer calls)
{
  const MsHostCall *a = (MsHostCall *) calls + *(const guint32 *) left,
                   *b = (MsHostCall *) calls + *(const guint32 *) right;

  return a->pid != b->pid ? MS_COMPARE (a->pid, b->pid) : MS_COMPARE (a->inv, b->inv);
}

static int
compare_by_inv (gconstpointer left, gconstpointer right, gpointer calls)
{
  const MsHostCall *a = (MsHostCall *) calls + *(const guint32 *) left,
                   *b = (MsHostCall *) calls + *(const guint32 *) right;

  return a->inv != b->inv ? MS_COMPARE (a->inv, b->inv) : MS_COMPARE (a->pid, b->pid);
}

/* @order has, for each callable as first met, MS_NONE less its count of runs and then its hid. */
static void
order_callables (MsHostLog *self, MsKeyed *order)
{
  g_autofree guint32 *position = ms_indexes_new (ms_string_pool_get_count (self->texts));

  ms_sort_keyed (order, self->n_callables);
  self->callables = g_new (MsHostCallable, self->n_callables + 1);
  for (guint32 i = 0; i < self->n_callables; i++)
    {
      MsHostCallable *callable = &self->callables[i];

      callable->hid = order[i].index;
      position[callable->hid] = i;
      g_snprintf (callable->label, sizeof callable->label, "%.8s",
                  MS_NONE - order[i].key == 1 ? "prefill"
                  : i == 0                    ? "decode"
                                              : ms_string_pool_get (self->texts, callable->hid));
    }
  for (MsHostCall *call = self->calls; call < self->calls + self->n_calls; call++)
    call->callable = call->callable != MS_NONE ? position[call->callable] : MS_NONE;
  ms_buckets_init_by (&self->runs_by_callable, self->n_callables, MsHostCall, self->calls, callable,
                      self->n_calls);
  for (guint32 i = 0; i < self->n_callables; i++)
    ms_sort_indexes (ms_buckets_get (&self->runs_by_callable, i),
                     ms_buckets_size (&self->runs_by_callable, i), compare_by_inv, self->calls);
}

void
ms_host_log_index (MsHostLog *self)
{
  g_autofree guint32 *stages = ms_indexes_new (ms_string_pool_get_count (self->names) + 1);
  g_autofree MsKeyed *order = g_new0 (MsKeyed, self->n_calls + 1);
  g_auto (MsIdMap) numbers = { 0 };
  guint32 root_name = ms_string_pool_find (self->names, MS_SPAN_RUN);

  self->origin = G_MAXINT64;
  for (guint32 i = 0; i < self->n_spans; i++)
    if (!self->spans[i].on_device)
      self->origin = MIN (self->origin, self->spans[i].ts);
  ms_buckets_init_by (&self->spans_by_call, self->n_calls, MsHostSpan, self->spans, call, self->n_spans);
  self->call_order = g_new (guint32, self->n_calls + 1);
  for (guint32 i = 0; i < self->n_calls; i++)
    self->call_order[i] = i;
  ms_sort_indexes (self->call_order, self->n_calls, compare_by_pid, self->calls);
  for (guint32 i = 0; i < self->n_calls; i++)
    {
      guint32 call = self->call_order[i], hid = index_call (self, call, root_name, stages);

      self->calls[call].callable = hid;
      if (hid == MS_NONE)
        continue;

      guint32 number = ms_id_map_number (&numbers, hid);

      if (number == self->n_callables)
        order[self->n_callables++] = (MsKeyed){ MS_NONE, hid };
      order[number].key--;
      self->n_runs++;
    }
  order_callables (self, order);
}
