#include "model/core/ms-run.h"

#include <pthread.h>

/* Before the index of a record of an args dump, to make its label. */
#define RECORD_PREFIX "arg#"

typedef struct
{
  const MsDerivation *kind;
  guint index;
  pthread_mutex_t lock; /* held while it is built, so that other kinds are not kept waiting */
  gpointer value;
} Derived;

struct MsRunCache
{
  pthread_mutex_t lock;
  GHashTable *derived;      /* a set of Derived */
  gatomicrefcount *sharers; /* the runs that have the same records */
};

static guint
hash_derived (gconstpointer data)
{
  const Derived *derived = data;

  return g_direct_hash (derived->kind) + derived->index;
}

static gboolean
equal_derived (gconstpointer left, gconstpointer right)
{
  const Derived *a = left, *b = right;

  return a->kind == b->kind && a->index == b->index;
}

static void
free_derived (gpointer data)
{
  Derived *derived = data;

  g_clear_pointer (&derived->value, derived->kind->free);
  pthread_mutex_destroy (&derived->lock);
  g_free (derived);
}

static struct MsRunCache *
new_cache (gatomicrefcount *sharers)
{
  struct MsRunCache *cache = g_new (struct MsRunCache, 1);

  cache->derived = g_hash_table_new_full (hash_derived, equal_derived, free_derived, NULL);
  cache->sharers = sharers;
  pthread_mutex_init (&cache->lock, NULL);
  return cache;
}

MsRun *
ms_run_new (const MsFormat *format, const char *path)
{
  MsRun *self = g_atomic_rc_box_new0 (MsRun);

  self->format = format;
  self->path = g_strdup (path);
  self->inputs = g_ptr_array_new_with_free_func (g_free);
  self->names = ms_string_pool_new ();
  self->first_group_name = MS_NONE;
  self->notices = ms_notices_new ();
  self->choices = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_choice_free);
  self->cache = new_cache (g_new (gatomicrefcount, 1));
  g_atomic_ref_count_init (self->cache->sharers);
  return self;
}

MsRun *
ms_run_vary (MsRun *self, const MsOptions *options)
{
  MsRun *variant = g_atomic_rc_box_dup (sizeof *self, self);

  g_atomic_ref_count_inc (self->cache->sharers);
  variant->cache = new_cache (self->cache->sharers);
  variant->options = ms_options_copy (options);
  return variant;
}

MsRun *
ms_run_ref (MsRun *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_run (gpointer run)
{
  MsRun *self = run;
  gatomicrefcount *sharers = self->cache->sharers;

  g_hash_table_unref (self->cache->derived);
  pthread_mutex_destroy (&self->cache->lock);
  g_free (self->cache);
  g_clear_pointer (&self->options, ms_options_free);
  if (!g_atomic_ref_count_dec (sharers))
    return;
  g_free (sharers);
  g_clear_pointer (&self->records, self->format->free_records);
  g_clear_pointer (&self->archive, self->release_archive);
  g_ptr_array_unref (self->choices);
  g_ptr_array_unref (self->notices);
  ms_string_pool_free (self->names);
  g_ptr_array_unref (self->inputs);
  g_free (self->why_no_dependencies);
  g_free (self->name_kinds);
  g_free (self->tensors_path);
  g_strfreev (self->parts);
  g_free (self->summary);
  g_free (self->place);
  g_free (self->name);
  g_free (self->path);
}

static GThreadPool *reaper;

static void
reap (gpointer remains, gpointer unused)
{
  clear_run (remains);
  g_free (remains);
}

static void
hand_to_reaper (gpointer run)
{
  g_thread_pool_push (reaper, g_memdup2 (run, sizeof (MsRun)), NULL);
}

void
ms_run_free_in_background (void)
{
  reaper = g_thread_pool_new (reap, NULL, 1, FALSE, NULL);
}

void
ms_run_unref (MsRun *self)
{
  g_atomic_rc_box_release_full (self, reaper != NULL ? hand_to_reaper : clear_run);
}

void
ms_run_adopt (MsRun *self, const MsRun *part, const char *title)
{
  for (guint i = 0; i < part->inputs->len; i++)
    g_ptr_array_add (self->inputs, g_strdup (part->inputs->pdata[i]));
  for (guint i = 0; i < part->notices->len; i++)
    {
      const MsNotice *notice = part->notices->pdata[i];

      ms_notices_add (self->notices, notice->kind, "%s: %s", title, notice->text);
    }
}

gconstpointer
ms_run_derive (MsRun *self, const MsDerivation *kind, guint index, MsJob *job, GError **error)
{
  pthread_mutex_lock (&self->cache->lock);

  Derived *derived = g_hash_table_lookup (self->cache->derived, &(Derived){ .kind = kind, .index = index });

  if (derived == NULL)
    {
      derived = g_new (Derived, 1);
      *derived = (Derived){ .kind = kind, .index = index };
      pthread_mutex_init (&derived->lock, NULL);
      g_hash_table_add (self->cache->derived, derived);
    }
  pthread_mutex_unlock (&self->cache->lock);

  pthread_mutex_lock (&derived->lock);
  if (derived->value == NULL)
    derived->value = kind->build (self, index, job, error);

  gconstpointer value = derived->value;

  pthread_mutex_unlock (&derived->lock);
  return value;
}

static gpointer
build_timeline (MsRun *self, guint index, MsJob *job, GError **error)
{
  return self->format->build_timeline (self, job, error);
}

const MsTimeline *
ms_run_get_timeline (MsRun *self, MsJob *job, GError **error)
{
  static const MsDerivation kind = { build_timeline, (GDestroyNotify) ms_timeline_free };

  g_return_val_if_fail (self->shapes & MS_SHAPE_TIMELINE, NULL);
  return ms_run_derive (self, &kind, 0, job, error);
}

static gpointer
build_schedule (MsRun *self, guint index, MsJob *job, GError **error)
{
  return self->format->build_schedule (self, index);
}

const MsSchedule *
ms_run_get_schedule (MsRun *self, guint index)
{
  static const MsDerivation kind = { build_schedule, (GDestroyNotify) ms_schedule_free };

  g_return_val_if_fail (index < self->n_schedules, NULL);
  return ms_run_derive (self, &kind, index, NULL, NULL);
}

static gpointer
build_graph (MsRun *self, guint index, MsJob *job, GError **error)
{
  return self->format->build_graph (self);
}

const MsGraph *
ms_run_get_graph (MsRun *self)
{
  static const MsDerivation kind = { build_graph, (GDestroyNotify) ms_graph_free };

  g_return_val_if_fail (self->shapes & MS_SHAPE_GRAPH, NULL);
  return ms_run_derive (self, &kind, 0, NULL, NULL);
}

static MsRef
get_slice_name (MsRun *self, MsRef slice)
{
  const MsTimeline *timeline = ms_run_get_timeline (self, NULL, NULL);
  MsPlace place;

  if (timeline == NULL || !ms_timeline_locate (timeline, slice.index, &place))
    return MS_NO_REF;
  return ms_ref (MS_REF_NAME, ms_timeline_get_row (timeline, place)->name[place.index]);
}

void
ms_run_append_label (MsRun *self, MsRef ref, GString *out)
{
  if (ref.kind == MS_REF_SLICE && self->format->append_label == NULL)
    ref = get_slice_name (self, ref);
  if (ms_ref_is_name (ref))
    {
      const char *name = ms_string_pool_get (self->names, ref.index);

      g_string_append_len (out, name,
                           ref.kind == MS_REF_FAMILY ? (gssize) ms_name_get_family_length (name) : -1);
    }
  else if (ref.kind == MS_REF_ARG)
    g_string_append_printf (out, RECORD_PREFIX "%u", ref.index);
  else if (ref.kind != MS_REF_NONE && self->format->append_label != NULL)
    self->format->append_label (self, ref, out);
}

MsRef
ms_run_convert (MsRun *self, MsRef ref, MsRefKind kind)
{
  if (ref.kind == kind)
    return ref;
  if (ref.kind == MS_REF_SLICE && kind == MS_REF_NAME)
    return get_slice_name (self, ref);
  if (ref.kind == MS_REF_NONE || ms_ref_is_name (ref) || self->format->convert == NULL)
    return MS_NO_REF;
  return self->format->convert (self, ref, kind);
}

MsRef
ms_run_follow (MsRun *self, MsRef ref, MsDirection direction)
{
  if (ref.kind == MS_REF_NONE || ms_ref_is_name (ref) || self->format->follow == NULL)
    return MS_NO_REF;
  return self->format->follow (self, ref, direction);
}

static MsRef
find_record (MsRun *self, const char *text)
{
  guint64 index;

  return self->count_records != NULL && g_str_has_prefix (text, RECORD_PREFIX)
                 && g_ascii_string_to_unsigned (text + strlen (RECORD_PREFIX), 10, 0, G_MAXUINT32, &index,
                                                NULL)
                 && index < self->count_records (self)
             ? ms_ref (MS_REF_ARG, (guint32) index)
             : MS_NO_REF;
}

MsRef
ms_run_widen (MsRun *self, MsRef ref)
{
  MsRef name = ref.kind == MS_REF_SLICE && self->format->get_summed_name != NULL
                   ? self->format->get_summed_name (self, ref.index)
                   : MS_NO_REF;

  return name.kind != MS_REF_NONE ? name : ref;
}

MsRef
ms_run_find (MsRun *self, const char *text)
{
  MsRef ref = self->format->find != NULL ? self->format->find (self, text) : MS_NO_REF;
  gsize length = strlen (text);

  if (ref.kind == MS_REF_NONE)
    ref = find_record (self, text);
  if (ref.kind == MS_REF_NONE)
    ref = ms_ref (MS_REF_NAME, ms_string_pool_find (self->names, text));
  for (guint32 name = 0; ref.kind == MS_REF_NONE && name < ms_string_pool_get_count (self->names); name++)
    if (ms_name_is_in_family (ms_string_pool_get (self->names, name), text, length))
      ref = ms_ref (MS_REF_FAMILY, name);
  return ref;
}

MsRef
ms_run_find_exactly (MsRun *self, const char *query)
{
  return self->format->find != NULL && strspn (query, "0123456789") < MIN (strlen (query), 6)
             ? self->format->find (self, query)
             : MS_NO_REF;
}

GArray *
ms_run_list_slices (MsRun *self, MsRef ref)
{
  GArray *items = ms_array_new (guint32);
  MsRef task = ms_run_convert (self, ref, MS_REF_TASK);

  if (ref.kind == MS_REF_SLICE)
    g_array_append_val (items, ref.index);
  if (task.kind != MS_REF_NONE)
    self->format->list_slices (self, task, items);
  for (guint i = 1; ref.kind == MS_REF_SLICE && i < items->len; i++)
    if (g_array_index (items, guint32, i) == ref.index)
      g_array_remove_index (items, i--);
  return items;
}

guint8 *
ms_run_flag_names (const MsRun *self, MsRef ref)
{
  guint32 count = ms_string_pool_get_count (self->names);
  guint8 *flags = g_new0 (guint8, count + 1);

  if (ref.kind == MS_REF_NAME && ref.index < self->first_group_name)
    flags[ref.index] = 1;
  if (ref.kind == MS_REF_NAME && self->name_kinds != NULL && self->name_kinds[ref.index] == MS_NONE)
    for (guint32 name = 0; name < count; name++)
      flags[name] |= self->name_kinds[name] == ref.index;
  if (!ms_ref_is_name (ref) || flags[ref.index])
    return flags;

  const char *member = ms_string_pool_get (self->names, ref.index);
  gsize length = ref.kind == MS_REF_FAMILY ? ms_name_get_family_length (member) : strlen (member);

  for (guint32 name = 0; name < count; name++)
    flags[name] = (guint8) ms_name_is_in_family (ms_string_pool_get (self->names, name), member, length);
  return flags;
}
