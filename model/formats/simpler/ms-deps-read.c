/* From the text of a deps.json to an MsDeps. */

#include "model/formats/simpler/ms-deps-ports.h"
#include "model/formats/simpler/ms-deps-private.h"

#define EMPTY_VIEW ((MsView){ MS_DEPS_NO_OFFSET, MS_NONE, MS_NONE, MS_NONE, MS_NONE })

/* The members of a view, in the order in which every table of keys below has them. */
enum
{
  VIEW_SHAPE,
  VIEW_STRIDES,
  VIEW_START,
  VIEW_OFFSETS,
  VIEW_DTYPE
};

enum
{
  TASK_ID,
  TASK_KERNELS,
  TASK_BLOCKS,
  TASK_EARLY,
  TASK_SCOPE,
  TASK_ARGS
};
static const char *const task_keys[] = { "task_id",        "kernel_ids", "block_num",
                                         "early_dispatch", "scope",      "args" };

enum
{
  ARG_INDEX,
  ARG_TYPE,
  ARG_TENSOR,
  ARG_VIEW
};
static const char *const arg_keys[] = { "idx",     "type",         "tensor_id", "shape",
                                        "strides", "start_offset", "offset",    "dtype" };

enum
{
  TENSOR_ID,
  TENSOR_ADDRESS,
  TENSOR_VERSION,
  TENSOR_DTYPE,
  TENSOR_ELEMENTS,
  TENSOR_RAW_SHAPE
};
static const char *const tensor_keys[] = { "tensor_id", "buffer_addr",  "version",
                                           "dtype",     "buffer_numel", "raw_shapes" };

enum
{
  ROW_PRED,
  ROW_SUCC,
  ROW_SOURCE,
  ROW_FLAGS,
  ROW_ARG,
  ROW_TENSOR,
  ROW_OVERLAP,
  ROW_CONSUMER,
  ROW_PRODUCER = ROW_CONSUMER + VIEW_DTYPE + 1
};
static const char *const row_keys[] = {
  "pred",
  "succ",
  "source",
  "flags",
  "arg",
  "tensor_id",
  "overlap",
  "consumer_shape",
  "consumer_strides",
  "consumer_start_offset",
  "consumer_offset",
  "consumer_dtype",
  "producer_shape",
  "producer_strides",
  "producer_start_offset",
  "producer_offset",
};

typedef struct
{
  MsJson *json;
  MsDepsDraft draft;
  gboolean with_tensors, has_edges;
  MsJsonKeys task_keys, arg_keys, tensor_keys, row_keys;
  GArray *args, *accesses, *tensors, *integers;
  MsIdMap tensor_numbers;
  guint32 n_tasks, n_tensor_entries;
  guint skipped, repeated, not_integers;
} Reader;

static guint32
read_word (Reader *self)
{
  MsText text;

  return ms_json_read_string (self->json, &text)
             ? ms_string_pool_intern (self->draft.deps->words, text.text, (gssize) text.length)
             : MS_NONE;
}

static guint32
read_list (Reader *self)
{
  gboolean valid = ms_json_enter_array (self->json);
  guint count = 0;

  if (!valid)
    return MS_DEPS_INVALID;
  for (; ms_json_next_element (self->json); count++)
    {
      if (count == self->integers->len)
        g_array_set_size (self->integers, count + 1);
      valid &= ms_json_read_id (self->json, &g_array_index (self->integers, guint64, count));
    }
  return valid ? ms_string_pool_intern_bytes (self->draft.deps->lists, self->integers->data,
                                              count * sizeof (gint64))
               : MS_DEPS_INVALID;
}

static gint32
read_int32 (Reader *self, gint32 fallback)
{
  gint64 value;
  gboolean is_null = ms_json_peek (self->json) == MS_JSON_NULL;

  if (ms_json_read_id (self->json, (guint64 *) &value) && value >= G_MININT32 && value <= G_MAXINT32)
    return (gint32) value;
  self->not_integers += !is_null;
  return fallback;
}

static void
read_view_member (Reader *self, MsView *view, int member)
{
  switch (member)
    {
    case VIEW_SHAPE:
      view->shape = read_list (self);
      break;
    case VIEW_STRIDES:
      view->strides = read_list (self);
      break;
    case VIEW_OFFSETS:
      view->offsets = read_list (self);
      break;
    case VIEW_DTYPE:
      view->dtype = read_word (self);
      break;
    default:
      if (!ms_json_read_id (self->json, (guint64 *) &view->start) || view->start < 0)
        view->start = -1;
    }
}

static guint32
add_tensor (Reader *self, guint64 id)
{
  guint32 tensor = ms_id_map_number (&self->tensor_numbers, id);

  if (tensor == self->tensors->len)
    *ms_array_push (self->tensors, MsDepsTensor) =
        (MsDepsTensor){ .id = id, .dtype = MS_NONE, .raw_shape = MS_NONE, .position = MS_NONE };
  return tensor;
}

static guint32
read_tensor_id (Reader *self)
{
  guint64 id;

  return ms_json_read_id (self->json, &id) ? add_tensor (self, id) : MS_NONE;
}

static gboolean
read_arg (Reader *self)
{
  MsDepsArg arg = { .view = EMPTY_VIEW, .index = -1, .type = MS_NONE, .tensor = MS_NONE };

  if (!ms_json_enter_object (self->json))
    return FALSE;
  for (int key; (key = ms_json_next_wanted (self->json, &self->arg_keys)) != MS_JSON_END;)
    switch (key)
      {
      case ARG_INDEX:
        arg.index = read_int32 (self, -1);
        break;
      case ARG_TYPE:
        arg.type = read_word (self);
        break;
      case ARG_TENSOR:
        arg.tensor = read_tensor_id (self);
        break;
      default:
        read_view_member (self, &arg.view, key - ARG_VIEW);
      }
  g_array_append_val (self->args, arg);
  return TRUE;
}

/* Reads an array with @read, which returns FALSE for an element that it had to skip. */
static gboolean
read_each (Reader *self, gboolean (*read) (Reader *))
{
  if (!ms_json_enter_array (self->json))
    return FALSE;
  while (ms_json_next_element (self->json))
    self->skipped += !read (self);
  return TRUE;
}

static void
read_kernels (Reader *self, MsDepsNode *node)
{
  if (!ms_json_enter_array (self->json))
    return;
  for (guint slot = 0; ms_json_next_element (self->json); slot++)
    {
      gint32 func = read_int32 (self, -1);

      if (slot < MS_N_SLOTS)
        node->kernels[slot] = MAX (func, -1);
    }
  node->kind = ms_deps_node_get_kernel (node) >= 0 ? MS_NODE_SUBMIT : MS_NODE_DUMMY;
}

static gboolean
read_task (Reader *self)
{
  static const char *const manual[] = { "manual" };
  MsDepsNode node = { .kernels = { -1, -1, -1 }, .first_arg = self->args->len, .kind = MS_NODE_UNKNOWN };
  gboolean has_id = FALSE, early = FALSE;
  gint32 blocks = 1;

  if (!ms_json_enter_object (self->json))
    return FALSE;
  for (int key; (key = ms_json_next_wanted (self->json, &self->task_keys)) != MS_JSON_END;)
    switch (key)
      {
      case TASK_ID:
        has_id = ms_json_read_id (self->json, &node.id);
        break;
      case TASK_KERNELS:
        read_kernels (self, &node);
        break;
      case TASK_BLOCKS:
        blocks = read_int32 (self, 1);
        node.has_blocks = TRUE;
        break;
      case TASK_EARLY:
        self->draft.deps->knows_early_dispatch |= ms_json_read_boolean (self->json, &early);
        break;
      case TASK_SCOPE:
        node.manual_scope = ms_json_read_word (self->json, manual, 1) == 0;
        break;
      default:
        if (self->with_tensors)
          read_each (self, read_arg);
        else
          ms_json_skip (self->json);
      }
  if (!has_id)
    return FALSE;

  guint32 index = ms_deps_draft_add_node (&self->draft, node.id);
  MsDepsNode *stored = &g_array_index (self->draft.nodes, MsDepsNode, index);

  self->repeated += stored->position != MS_NONE;
  node.position = self->n_tasks++;
  node.blocks = (guint32) MAX (blocks, 1);
  node.n_args = self->args->len - node.first_arg;
  node.early_dispatch = (guint8) early;
  *stored = node;
  return TRUE;
}

static gboolean
read_tensor (Reader *self)
{
  MsDepsTensor tensor = { .dtype = MS_NONE, .raw_shape = MS_NONE, .position = self->n_tensor_entries++ };
  gboolean has_id = FALSE;

  if (!ms_json_enter_object (self->json))
    return FALSE;
  for (int key; (key = ms_json_next_wanted (self->json, &self->tensor_keys)) != MS_JSON_END;)
    switch (key)
      {
      case TENSOR_ID:
        has_id = ms_json_read_id (self->json, &tensor.id);
        break;
      case TENSOR_ADDRESS:
        tensor.has_address = (guint8) ms_json_read_id (self->json, &tensor.address);
        break;
      case TENSOR_VERSION:
        ms_json_read_int (self->json, &tensor.version);
        break;
      case TENSOR_DTYPE:
        tensor.dtype = read_word (self);
        break;
      case TENSOR_ELEMENTS:
        tensor.has_elements = (guint8) ms_json_read_id (self->json, &tensor.elements);
        break;
      default:
        tensor.raw_shape = read_list (self);
      }
  if (!has_id)
    return FALSE;

  guint32 index = add_tensor (self, tensor.id);
  MsDepsTensor *stored = &g_array_index (self->tensors, MsDepsTensor, index);

  self->repeated += stored->position != MS_NONE;
  self->draft.deps->n_listed_tensors += stored->position == MS_NONE;
  *stored = tensor;
  return TRUE;
}

/* Returns -1 if the value is not an array. */
static int
read_flags (Reader *self)
{
  static const char *const names[] = { "wait", "retain" };
  int flags = 0;

  if (!ms_json_enter_array (self->json))
    return -1;
  while (ms_json_next_element (self->json))
    {
      int word = ms_json_read_word (self->json, names, G_N_ELEMENTS (names));

      flags |= word >= 0 ? 1 << word : 0;
    }
  return flags;
}

static void
read_access_member (Reader *self, MsDepsAccess *access, int key)
{
  if (!self->with_tensors)
    ms_json_skip (self->json);
  else if (key == ROW_ARG)
    access->arg = read_int32 (self, -1);
  else if (key == ROW_TENSOR)
    access->tensor = read_tensor_id (self);
  else if (key == ROW_OVERLAP)
    access->overlap = read_word (self);
  else if (key < ROW_PRODUCER)
    read_view_member (self, &access->consumer, key - ROW_CONSUMER);
  else
    read_view_member (self, &access->producer, key - ROW_PRODUCER);
}

static gboolean
read_row (Reader *self)
{
  MsDepsAccess access = { EMPTY_VIEW, EMPTY_VIEW, -1, MS_NONE, MS_NONE };
  guint64 ends[2];
  gboolean has_end[2] = { FALSE, FALSE };
  guint32 source = MS_NONE;
  int flags = -1;

  if (ms_json_peek (self->json) == MS_JSON_ARRAY)
    {
      /* Version 1: [pred, succ]. */
      guint count = 0;

      for (ms_json_enter_array (self->json); ms_json_next_element (self->json); count++)
        has_end[count % 2] = ms_json_read_id (self->json, &ends[count % 2]) && count < 2;
      self->draft.has_bare_pairs |= has_end[0] && has_end[1];
    }
  else if (ms_json_enter_object (self->json))
    for (int key; (key = ms_json_next_wanted (self->json, &self->row_keys)) != MS_JSON_END;)
      {
        if (key == ROW_PRED || key == ROW_SUCC)
          has_end[key] = ms_json_read_id (self->json, &ends[key]);
        else if (key == ROW_SOURCE)
          source = read_word (self);
        else if (key == ROW_FLAGS)
          flags = read_flags (self);
        else
          read_access_member (self, &access, key);
      }
  if (!has_end[0] || !has_end[1])
    return FALSE;

  if (flags < 0)
    flags = source == MS_SOURCE_TENSORMAP ? MS_DEP_WAIT : MS_DEP_WAIT | MS_DEP_RETAIN;
  ms_deps_draft_add_row (&self->draft, ends[0], ends[1], source, (MsDepFlags) flags);
  if (self->with_tensors)
    g_array_append_val (self->accesses, access);
  return TRUE;
}

static void
read_document (Reader *self)
{
  MsText key;

  if (!ms_json_enter_object (self->json))
    return;
  while (ms_json_next_member (self->json, &key))
    {
      if (ms_text_is (key, "runtime"))
        self->draft.deps->runtime = ms_runtime_read (self->json);
      else if (ms_text_is (key, "tasks"))
        self->draft.deps->has_task_list = read_each (self, read_task);
      else if (ms_text_is (key, "edges"))
        self->has_edges = read_each (self, read_row);
      else if (ms_text_is (key, "tensors") && self->with_tensors)
        read_each (self, read_tensor);
      else
        ms_json_skip (self->json);
    }
}

static void
report_oddities (const Reader *self, const MsDeps *deps, const char *path, GPtrArray *notices)
{
  guint misfits = 0;

  for (guint32 node = 0; node < deps->graph.n_nodes; node++)
    misfits += !ms_task_id_fits (deps->runtime, deps->nodes[node].id);
  if (self->skipped > 0)
    ms_warn (notices,
             ngettext ("%s: skipped %u entry that is not an object or has no usable id.",
                       "%s: skipped %u entries that are not objects or have no usable id.", self->skipped),
             path, self->skipped);
  if (self->repeated > 0)
    ms_warn (notices,
             ngettext ("%s: %u task or tensor id is repeated; the last entry is used.",
                       "%s: %u task or tensor ids are repeated; the last entries are used.", self->repeated),
             path, self->repeated);
  if (self->not_integers > 0)
    ms_warn (notices,
             ngettext ("%s: ignored %u value of kernel_ids, block_num, idx or arg that is not written as a "
                       "32-bit integer.",
                       "%s: ignored %u values of kernel_ids, block_num, idx or arg that are not written as "
                       "32-bit integers.",
                       self->not_integers),
             path, self->not_integers);
  if (misfits > 0)
    ms_warn (notices,
             ngettext ("%s: %u task id does not fit the runtime’s layout and is shown in hexadecimal.",
                       "%s: %u task ids do not fit the runtime’s layout and are shown in hexadecimal.",
                       misfits),
             path, misfits);
  if (deps->graph.order == NULL)
    ms_warn (notices, _ ("%s: the graph has a cycle."), path);
}

MsDeps *
ms_deps_read (const char *path, gboolean with_tensors, GPtrArray *notices, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, job, error);

  if (json == NULL)
    return NULL;

  g_autoptr (GArray) integers = ms_array_new (guint64);
  Reader self = {
    .json = json,
    .with_tensors = with_tensors,
    .task_keys = MS_JSON_KEYS (task_keys),
    .arg_keys = MS_JSON_KEYS (arg_keys),
    .tensor_keys = MS_JSON_KEYS (tensor_keys),
    .row_keys = MS_JSON_KEYS (row_keys),
    .args = ms_array_new (MsDepsArg),
    .accesses = ms_array_new (MsDepsAccess),
    .tensors = ms_array_new (MsDepsTensor),
    .integers = integers,
  };

  ms_deps_draft_init (&self.draft);
  read_document (&self);
  ms_id_map_clear (&self.tensor_numbers);

  g_autoptr (MsDeps) deps = ms_deps_draft_finish (&self.draft);

  deps->args = (MsDepsArg *) g_array_free (self.args, FALSE);
  deps->accesses = (MsDepsAccess *) g_array_free (self.accesses, !with_tensors);
  deps->tensors = ms_array_finish (self.tensors, &deps->n_tensors);
  if (!ms_json_finish (json, error))
    return NULL;
  if (!self.has_edges)
    {
      ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: not a dependency graph: it has no “edges” array"), path);
      return NULL;
    }
  if (deps->accesses != NULL)
    ms_deps_infer_outputs (deps);
  report_oddities (&self, deps, path, notices);
  return g_steal_pointer (&deps);
}
