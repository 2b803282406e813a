#include "model/formats/simpler-ranks/ms-rank-tree.h"

#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-members.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/io/ms-files.h"

#include <stdlib.h>

static gboolean
parse_numbered (const char *text, const char *prefix, gint64 *number)
{
  return g_str_has_prefix (text, prefix) && g_ascii_isdigit (text[strlen (prefix)])
         && g_ascii_string_to_signed (text + strlen (prefix), 10, 0, G_MAXINT64, number, NULL);
}

gboolean
ms_selector_parse (MsSelector *self, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, ":", -1);
  guint count = g_strv_length (words);

  *self = (MsSelector){ .by_parent = *text != 'd' };
  if (count > 1)
    self->kind = g_str_equal (words[count - 1], "fixed")      ? MS_KIND_FIXED
                 : g_str_equal (words[count - 1], "retained") ? MS_KIND_RETAINED
                                                              : 0;
  count -= self->kind != 0;
  if (!self->by_parent)
    return count == 1 && parse_numbered (words[0], "d", &self->number);
  return count == 2 && parse_numbered (words[0], "", &self->number)
         && parse_numbered (words[1], "", &self->task_slot);
}

static void
free_folder (gpointer data)
{
  MsRankFolder *folder = data;

  g_clear_pointer (&folder->sidecar, g_hash_table_unref);
  g_free (folder->path);
  g_free (folder->place);
  g_free (folder);
}

void
ms_rank_tree_free (MsRankTree *self)
{
  g_ptr_array_unref (self->folders);
  g_array_unref (self->ranks);
  g_free (self->root);
  g_free (self);
}

void
ms_rank_unit_free (MsRankUnit *self)
{
  g_ptr_array_unref (self->folders);
  g_free (self->selector);
  g_free (self);
}

static GPtrArray *
list_retained (const char *folder)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) children = ms_files_list (folder, "swimlane-");

  for (guint i = 0; i < children->len; i++)
    g_ptr_array_extend_and_steal (paths, ms_files_match (children->pdata[i], "records_e*.json"));
  return paths;
}

static void
scan_rank (MsRankTree *self, const char *rank_name, gint64 rank)
{
  g_autofree char *directory = g_build_filename (self->root, rank_name, NULL);
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);
  gint64 dispatch;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (parse_numbered (name, "d", &dispatch))
      {
        g_autofree char *path = g_build_filename (directory, name, NULL);
        g_autofree char *fixed = ms_simpler_find_records (path);
        g_autoptr (GPtrArray) retained = list_retained (path);

        if (fixed == NULL && retained->len == 0)
          continue;

        MsRankFolder folder = { rank, dispatch, g_steal_pointer (&path),
                                g_build_filename (rank_name, name, NULL),
                                (fixed != NULL ? MS_KIND_FIXED : 0)
                                    | (retained->len > 0 ? MS_KIND_RETAINED : 0) };

        g_ptr_array_add (self->folders, g_memdup2 (&folder, sizeof folder));
      }
}

static int
compare_numbers (gconstpointer left, gconstpointer right)
{
  return MS_COMPARE (*(const gint64 *) left, *(const gint64 *) right);
}

static int
compare_by_rank (gconstpointer left, gconstpointer right)
{
  const MsRankFolder *a = *(MsRankFolder *const *) left, *b = *(MsRankFolder *const *) right;

  return a->rank != b->rank ? MS_COMPARE (a->rank, b->rank) : MS_COMPARE (a->dispatch, b->dispatch);
}

MsRankTree *
ms_rank_tree_scan (const char *root, GError **error)
{
  g_autoptr (MsRankTree) self = g_new (MsRankTree, 1);
  g_autoptr (GDir) dir = g_dir_open (root, 0, NULL);
  g_auto (MsIdMap) seen = { 0 };

  *self =
      (MsRankTree){ g_strdup (root), ms_array_new (gint64), g_ptr_array_new_with_free_func (free_folder) };
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (root, name, NULL);
      gint64 rank;

      if (!g_str_has_prefix (name, "rank") || !g_file_test (path, G_FILE_TEST_IS_DIR))
        continue;
      if (!parse_numbered (name, "rank", &rank)
          || ms_id_map_number (&seen, (guint64) rank) < self->ranks->len)
        {
          ms_fail (error, MS_ERROR_MALFORMED,
                   _ ("%s: a rank directory must be named “rank” and a number of its own"), path);
          return NULL;
        }
      g_array_append_val (self->ranks, rank);
      scan_rank (self, name, rank);
    }
  g_array_sort (self->ranks, compare_numbers);
  g_ptr_array_sort (self->folders, compare_by_rank);
  if (self->ranks->len > 0)
    return g_steal_pointer (&self);
  ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no rank directories, such as rank0"), root);
  return NULL;
}

/* Returns the first member of the sidecar that is wrong, or NULL. */
static const char *
check_sidecar (MsRankFolder *self, GHashTable *members)
{
  gint64 other;
  const struct
  {
    const char *key;
    gint64 least, most, *value;
  } numbers[] = {
    { "schema_version", 1, 1, &other },
    { "run_id", 1, G_MAXINT64, &self->run_id },
    { "task_slot", 0, G_MAXINT64, &self->task_slot },
    { "group_size", 1, G_MAXINT64, &self->group_size },
    { "group_index", 0, G_MAXINT64, &self->group_index },
    { "chip_rank", self->rank, self->rank, &other },
    { "local_capture_index", self->dispatch, self->dispatch, &other },
    { "endpoint_dispatch_id", 1, G_MAXINT64, &other },
    { "pipeline_slot", 0, G_MAXINT64, &other },
    { "pipeline_generation", 1, G_MAXINT64, &other },
  };
  g_autofree char *digest = ms_members_get_string (members, "callable_digest");

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (!ms_members_get_int (members, numbers[i].key, numbers[i].value)
        || *numbers[i].value < numbers[i].least || *numbers[i].value > numbers[i].most)
      return numbers[i].key;
  if (self->group_index >= self->group_size)
    return "group_index";
  if (digest == NULL || strlen (digest) != 64 || strspn (digest, "0123456789abcdef") != 64)
    return "callable_digest";
  if (g_hash_table_contains (members, "host_pid")
      && (!ms_members_get_int (members, "host_pid", &other) || other <= 0))
    return "host_pid";
  return NULL;
}

static gboolean
read_sidecars (const GPtrArray *folders, GError **error)
{
  for (guint i = 0; i < folders->len; i++)
    {
      MsRankFolder *folder = folders->pdata[i];
      g_autofree char *path = folder->sidecar == NULL ? ms_files_find (folder->path, MS_SIDECAR_NAME) : NULL;

      if (path == NULL)
        continue;

      g_autoptr (GHashTable) members = ms_members_read_file (path, error);

      if (members == NULL)
        return FALSE;

      const char *wrong = check_sidecar (folder, members);

      if (wrong != NULL)
        return ms_fail (error, MS_ERROR_MALFORMED,
                        _ ("%s: %s is missing, is not valid, or disagrees with the file’s path"), path,
                        wrong);
      folder->sidecar = g_steal_pointer (&members);
    }
  return TRUE;
}

static gboolean
have_one_parent (const MsRankFolder *a, const MsRankFolder *b)
{
  return a->run_id == b->run_id && a->task_slot == b->task_slot;
}

static gboolean
check_group (const GPtrArray *folders, GError **error)
{
  const MsRankFolder *first = folders->pdata[0];
  g_auto (MsIdMap) indexes = { 0 };

  for (guint i = 0; i < folders->len; i++)
    {
      const MsRankFolder *folder = folders->pdata[i];

      if (folder->group_size != first->group_size
          || (i > 0 && folder->rank == ((MsRankFolder *) folders->pdata[i - 1])->rank)
          || !g_str_equal (g_hash_table_lookup (folder->sidecar, "callable_digest"),
                           g_hash_table_lookup (first->sidecar, "callable_digest")))
        return ms_fail (error, MS_ERROR_MALFORMED,
                        _ ("%s: its group is inconsistent: sizes or programs differ, or a rank occurs twice"),
                        folder->path);
      ms_id_map_number (&indexes, (guint64) folder->group_index);
    }
  return (indexes.len == folders->len && folders->len == first->group_size)
         || ms_fail (error, MS_ERROR_UNSUITABLE,
                     _ ("%s: its group is incomplete: of %lld members, some are missing or repeated"),
                     first->path, (long long) first->group_size);
}

/* Checks that the folders of @unit belong together, and decides whether they are a group. */
static gboolean
check_unit (MsRankUnit *unit, gboolean by_parent, GError **error)
{
  const MsRankFolder *first = unit->folders->pdata[0];

  for (guint i = 0; i < unit->folders->len; i++)
    {
      const MsRankFolder *folder = unit->folders->pdata[i];

      if ((folder->sidecar == NULL) != (first->sidecar == NULL))
        return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: only some of the ranks have a %s"), folder->path,
                        MS_SIDECAR_NAME);
      unit->is_group |= folder->sidecar != NULL && folder->group_size > 1;
    }
  for (guint i = 0; unit->is_group && i < unit->folders->len; i++)
    if (!have_one_parent (first, unit->folders->pdata[i]))
      return ms_fail (error, MS_ERROR_UNSUITABLE,
                      _ ("%s: it served another task than %s; choose the task with --dispatch-id"),
                      ((MsRankFolder *) unit->folders->pdata[i])->path, first->place);
  if (by_parent && !unit->is_group)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: it is an individual submission, not a group; choose it with --dispatch"),
                    first->path);
  return !unit->is_group || check_group (unit->folders, error);
}

static gboolean
is_selected (const MsRankFolder *folder, MsSelector selector)
{
  return selector.by_parent ? folder->sidecar != NULL && folder->run_id == selector.number
                                  && folder->task_slot == selector.task_slot
                            : folder->dispatch == selector.number;
}

MsRankUnit *
ms_rank_tree_select (MsRankTree *self, MsSelector selector, GError **error)
{
  g_autoptr (MsRankUnit) unit = g_new0 (MsRankUnit, 1);
  const char *suffix = selector.kind == 0 ? "" : selector.kind == MS_KIND_FIXED ? ":fixed" : ":retained";

  unit->folders = g_ptr_array_new ();
  unit->selector = selector.by_parent ? g_strdup_printf ("%lld:%lld%s", (long long) selector.number,
                                                         (long long) selector.task_slot, suffix)
                                      : g_strdup_printf ("d%lld%s", (long long) selector.number, suffix);
  if (selector.by_parent && !read_sidecars (self->folders, error))
    return NULL;
  for (guint i = 0; i < self->folders->len; i++)
    {
      MsRankFolder *folder = self->folders->pdata[i];

      if (is_selected (folder, selector) && (selector.kind == 0 || (folder->kinds & selector.kind)))
        {
          g_ptr_array_add (unit->folders, folder);
          unit->kind |= selector.kind != 0 ? selector.kind : folder->kinds;
        }
    }
  for (guint i = 0; !selector.by_parent && i < self->ranks->len; i++)
    if (i >= unit->folders->len
        || ((MsRankFolder *) unit->folders->pdata[i])->rank != g_array_index (self->ranks, gint64, i))
      {
        ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: rank%lld has no capture in %s"), self->root,
                 (long long) g_array_index (self->ranks, gint64, i), unit->selector);
        return NULL;
      }
  if (unit->folders->len == 0)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no capture served the task %s"), self->root, unit->selector);
  else if (unit->kind == (MS_KIND_FIXED | MS_KIND_RETAINED))
    ms_fail (error, MS_ERROR_UNSUITABLE,
             _ ("%s: %s has both kinds of capture; add :fixed or :retained to it"), self->root,
             unit->selector);
  else if (read_sidecars (unit->folders, error) && check_unit (unit, selector.by_parent, error))
    return g_steal_pointer (&unit);
  return NULL;
}

static MsSelector
get_selector (const MsRankFolder *folder)
{
  return folder->sidecar != NULL && folder->group_size > 1
             ? (MsSelector){ TRUE, folder->run_id, folder->task_slot }
             : (MsSelector){ FALSE, folder->dispatch };
}

static int
compare_by_unit (gconstpointer left, gconstpointer right)
{
  MsSelector a = get_selector (*(MsRankFolder *const *) left),
             b = get_selector (*(MsRankFolder *const *) right);

  return a.by_parent != b.by_parent ? b.by_parent - a.by_parent
         : a.number != b.number     ? MS_COMPARE (a.number, b.number)
                                    : MS_COMPARE (a.task_slot, b.task_slot);
}

/* Adds the unit of @count folders: once for each kind that all hold, if they hold both between them. */
static gboolean
add_units (MsRankTree *self, gpointer *folders, guint count, GPtrArray *units, GError **error)
{
  MsSelector selector = get_selector (folders[0]);
  MsCaptureKinds any = 0, all = MS_KIND_FIXED | MS_KIND_RETAINED;

  for (guint i = 0; i < count; i++)
    {
      any |= ((MsRankFolder *) folders[i])->kinds;
      all &= ((MsRankFolder *) folders[i])->kinds;
    }
  for (MsCaptureKinds kind = MS_KIND_FIXED; kind <= MS_KIND_RETAINED; kind++)
    if (all == 0 || (all & kind))
      {
        selector.kind = any == kind || all == 0 ? 0 : kind;

        MsRankUnit *unit = ms_rank_tree_select (self, selector, error);

        if (unit == NULL)
          return FALSE;
        g_ptr_array_add (units, unit);
      }
  return TRUE;
}

GPtrArray *
ms_rank_tree_list_units (MsRankTree *self, GPtrArray *notices, GError **error)
{
  g_autoptr (GPtrArray) units = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_rank_unit_free);
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  g_auto (MsIdMap) dispatches = { 0 };
  guint n_left = 0;

  if (!read_sidecars (self->folders, error))
    return NULL;
  g_ptr_array_extend (sorted, self->folders, NULL, NULL);
  g_ptr_array_sort (sorted, compare_by_unit);
  for (guint i = 0; i < sorted->len; i++)
    if (!get_selector (sorted->pdata[i]).by_parent)
      {
        n_left++;
        ms_id_map_number (&dispatches, (guint64) get_selector (sorted->pdata[i]).number);
      }

  gboolean is_even = n_left == (guint64) dispatches.len * self->ranks->len;

  for (guint first = 0, end = 0; first < sorted->len - (is_even ? 0 : n_left); first = end)
    {
      while (end < sorted->len && compare_by_unit (&sorted->pdata[first], &sorted->pdata[end]) == 0)
        end++;
      if (!add_units (self, &sorted->pdata[first], end - first, units, error))
        return NULL;
    }
  if (units->len == 0)
    {
      ms_fail (
          error, MS_ERROR_UNSUITABLE,
          is_even
              ? _ ("%s: its ranks hold no capture")
              : _ (
                  "%s: the ranks are asymmetric: they hold different dispatches; choose one with --dispatch"),
          self->root);
      return NULL;
    }
  if (!is_even)
    ms_warn (notices,
             _ ("The captures outside groups are not listed, since the ranks hold different dispatches."));
  return g_steal_pointer (&units);
}

/* Returns the members of a file's metadata.collection.dispatch, reading no further than the metadata. */
static GHashTable *
read_dispatch (const char *path)
{
  g_autoptr (MsJson) json = ms_json_open (path, NULL, NULL);
  g_autofree char *text = NULL;
  MsText key, value;
  gboolean is_object = json != NULL && ms_json_enter_object (json);

  while (is_object && text == NULL && ms_json_next_member (json, &key))
    if (!ms_text_is (key, "metadata"))
      ms_json_skip (json);
    else if (ms_json_read_raw (json, &value))
      text = g_strndup (value.text, value.length);

  g_autoptr (GHashTable) metadata = ms_members_parse (text);
  g_autoptr (GHashTable) collection = ms_members_parse (g_hash_table_lookup (metadata, "collection"));

  return ms_members_parse (g_hash_table_lookup (collection, "dispatch"));
}

static gboolean
agrees_with_sidecar (const char *path, GHashTable *sidecar)
{
  g_autoptr (GHashTable) dispatch = read_dispatch (path);
  GHashTableIter at;
  gpointer key, value;

  for (g_hash_table_iter_init (&at, dispatch); g_hash_table_iter_next (&at, &key, &value);)
    {
      const char *stated =
          g_hash_table_lookup (sidecar, g_str_equal (key, "capture_index") ? "local_capture_index" : key);

      if (stated != NULL && !g_str_equal (stated, value))
        return FALSE;
    }
  return g_strcmp0 (g_hash_table_lookup (dispatch, "status"), "\"identified\"") == 0;
}

char *
ms_rank_folder_find_capture (const MsRankFolder *self, MsCaptureKinds kind, GError **error)
{
  char *fixed = kind == MS_KIND_FIXED ? ms_simpler_find_records (self->path) : NULL;

  if (fixed != NULL)
    return fixed;

  g_autoptr (GPtrArray) paths = list_retained (self->path);

  for (guint i = paths->len; self->sidecar != NULL && i-- > 0;)
    if (!agrees_with_sidecar (paths->pdata[i], self->sidecar))
      g_ptr_array_remove_index_fast (paths, i);
  if (paths->len == 1)
    return g_ptr_array_steal_index (paths, 0);
  ms_fail (error, MS_ERROR_UNSUITABLE,
           _ ("%s: exactly one retained capture must be of this dispatch; the number found is %u"),
           self->path, paths->len);
  return NULL;
}

/* @inside is the real path of the root, with its last slash. */
static void
add_linked_logs (const MsRankFolder *folder, const char *inside, GPtrArray *paths)
{
  g_autoptr (GList) keys = g_list_sort (g_hash_table_get_keys (folder->sidecar), (GCompareFunc) strcmp);

  for (const GList *key = keys; key != NULL; key = key->next)
    {
      g_autofree char *link = ms_members_get_string (folder->sidecar, key->data);

      if (link == NULL || !g_str_has_suffix (link, ".log") || g_path_is_absolute (link))
        continue;

      g_autofree char *path = g_build_filename (folder->path, link, NULL);
      g_autofree char *real = realpath (path, NULL);

      if (real != NULL && g_str_has_prefix (real, inside) && g_file_test (real, G_FILE_TEST_IS_REGULAR)
          && !g_ptr_array_find_with_equal_func (paths, real, g_str_equal, NULL))
        g_ptr_array_add (paths, g_steal_pointer (&real));
    }
}

void
ms_rank_tree_list_logs (const MsRankTree *self, const MsRankUnit *unit, GPtrArray *paths)
{
  g_autofree char *real = realpath (self->root, NULL);
  g_autofree char *inside = g_strconcat (real, "/", NULL);

  for (guint i = 0; real != NULL && i < unit->folders->len; i++)
    if (((MsRankFolder *) unit->folders->pdata[i])->sidecar != NULL)
      add_linked_logs (unit->folders->pdata[i], inside, paths);
  if (paths->len > 0)
    return;
  ms_host_list_all_logs (self->root, paths);
}
