/* Reads the manifest of every generation, and works out what the payload holds of each record. */

#include "model/core/ms-text.h"
#include "model/formats/args-dump/ms-args-dump.h"
#include "model/formats/simpler/ms-task-id.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

/* Those before N_REQUIRED are required. */
enum
{
  KEY_TASK_ID,
  KEY_ROLE,
  KEY_STAGE,
  KEY_ARG_INDEX,
  KEY_DTYPE,
  KEY_SHAPE,
  N_REQUIRED,
  KEY_BIN_OFFSET = N_REQUIRED,
  KEY_BIN_SIZE,
  KEY_KIND,
  KEY_VALUE,
  KEY_RUN_EPOCH,
  KEY_START_OFFSET,
  KEY_FUNC_ID,
  KEY_STRIDES,
  KEY_RAW_SHAPE,
  KEY_OFFSETS,
  KEY_IS_CONTIGUOUS,
  KEY_TRUNCATED,
  KEY_OVERWRITTEN,
  KEY_HOST_DISCARDED,
};

static const char *const record_keys[] = {
  "task_id",   "role",    "stage",         "arg_index", "dtype",        "shape",          "bin_offset",
  "bin_size",  "kind",    "value",         "run_epoch", "start_offset", "func_id",        "strides",
  "raw_shape", "offsets", "is_contiguous", "truncated", "overwritten",  "host_discarded",
};

typedef struct
{
  MsArgsDump *dump;
  MsJson *json, *value; /* the second holds a scalar's value until its dtype is known */
  MsJsonKeys keys;
  GArray *args;
  GString *text;
  gboolean has_records, is_loss_uncertain;
} Reader;

static guint32
intern_text (Reader *self)
{
  return ms_string_pool_intern (self->dump->words, self->text->str, (gssize) self->text->len);
}

static void
append_item (GString *list, gint64 item)
{
  ms_append_int (g_string_append (list, list->len > 1 ? ", " : ""), item);
}

/* A plain integer is a list of one. Returns MS_NONE for anything but integers. */
static guint32
read_list (Reader *self)
{
  MsJsonType type = ms_json_peek (self->json);
  gboolean ok = type == MS_JSON_ARRAY;
  gint64 item = 0;

  g_string_assign (self->text, "[");
  if (type == MS_JSON_ARRAY)
    MS_JSON_FOREACH_ELEMENT (self->json)
      {
        ok = ms_json_read_int (self->json, &item) && ok;
        append_item (self->text, item);
      }
  else if ((ok = ms_json_read_int (self->json, &item)))
    append_item (self->text, item);
  g_string_append_c (self->text, ']');
  return ok ? intern_text (self) : MS_NONE;
}

static gboolean
read_size (MsJson *json, gint64 *size)
{
  return ms_json_read_int (json, size) && *size >= 0;
}

static gboolean
read_flag (MsJson *json)
{
  gboolean flag = FALSE;

  return ms_json_read_boolean (json, &flag) && flag;
}

static gboolean
read_shape (Reader *self, MsArg *arg)
{
  gboolean ok = ms_json_peek (self->json) == MS_JSON_ARRAY;

  arg->first_extent = self->dump->extents->len;
  arg->rank = 0;
  arg->n_elements = 1;
  g_string_assign (self->text, "[");
  MS_JSON_FOREACH_ELEMENT (self->json)
    {
      gint64 extent = 0;

      if (!read_size (self->json, &extent) || arg->rank++ == MS_TENSOR_MAX_RANK
          || !g_uint64_checked_mul (&arg->n_elements, arg->n_elements, (guint64) extent)
          || arg->n_elements > G_MAXINT64)
        return FALSE;
      *ms_array_push (self->dump->extents, guint64) = (guint64) extent;
      append_item (self->text, extent);
    }
  g_string_append_c (self->text, ']');
  arg->shape = intern_text (self);
  return ok;
}

static gboolean
read_task_id (Reader *self, MsArg *arg)
{
  MsText text;

  if (!ms_json_read_text (self->json, &text))
    return FALSE;
  g_string_append_len (g_string_truncate (self->text, 0), text.text, (gssize) text.length);
  return g_ascii_isdigit (self->text->str[0])
         && ms_task_id_parse (MS_RUNTIME_UNSTATED, g_string_ascii_down (self->text)->str, &arg->task_id);
}

static gboolean
read_dtype (Reader *self, MsArg *arg)
{
  MsText text;

  if (!ms_json_read_string (self->json, &text))
    return FALSE;
  g_string_append_len (g_string_truncate (self->text, 0), text.text, (gssize) text.length);
  arg->dtype = (guint8) ms_dtype_from_name (g_string_ascii_up (self->text)->str);
  arg->dtype_name = intern_text (self);
  return TRUE;
}

/* Returns FALSE if the record cannot be used. */
static gboolean
read_field (Reader *self, MsArg *arg, int key)
{
  MsJson *json = self->json;
  gboolean flag;
  MsText text;

  switch (key)
    {
    case KEY_TASK_ID:
      return read_task_id (self, arg);
    case KEY_ROLE:
      arg->role = (guint8) ms_json_read_word (json, ms_role_words, MS_N_ROLES);
      return arg->role < MS_N_ROLES;
    case KEY_STAGE:
      arg->stage = (guint8) ms_json_read_word (json, ms_stage_words, MS_N_STAGES);
      return arg->stage < MS_N_STAGES;
    case KEY_ARG_INDEX:
      return read_size (json, &arg->arg_index);
    case KEY_DTYPE:
      return read_dtype (self, arg);
    case KEY_SHAPE:
      return read_shape (self, arg);
    case KEY_BIN_OFFSET:
      return read_size (json, &arg->offset);
    case KEY_BIN_SIZE:
      return read_size (json, &arg->size);
    case KEY_KIND:
      arg->is_scalar = ms_json_read_string (json, &text) && ms_text_is (text, "scalar");
      break;
    case KEY_VALUE:
      if (ms_json_read_raw (json, &text))
        ms_json_set_text (self->value, text.text, text.length);
      break;
    case KEY_RUN_EPOCH:
      ms_json_read_int (json, &arg->run_epoch);
      break;
    case KEY_START_OFFSET:
      return ms_json_peek (json) == MS_JSON_NULL ? !read_flag (json) : read_size (json, &arg->start_offset);
    case KEY_FUNC_ID:
      arg->func_id = read_list (self);
      break;
    case KEY_STRIDES:
      arg->strides = read_list (self);
      break;
    case KEY_RAW_SHAPE:
      arg->raw_shape = read_list (self);
      break;
    case KEY_OFFSETS:
      arg->offsets = read_list (self);
      break;
    case KEY_IS_CONTIGUOUS:
      arg->is_contiguous = (gint8) (ms_json_read_boolean (json, &flag) ? flag : -1);
      break;
    case KEY_TRUNCATED:
      arg->is_truncated = (guint8) read_flag (json);
      break;
    case KEY_OVERWRITTEN:
      arg->is_overwritten = (guint8) read_flag (json);
      break;
    default:
      arg->is_discarded = (guint8) read_flag (json);
    }
  return TRUE;
}

static void
append_real_scalar (MsJson *json, GString *out)
{
  static const char *const infinities[] = { "$Inf", "-$Inf" };
  double value = NAN;

  if (ms_json_peek (json) == MS_JSON_STRING)
    {
      int word = ms_json_read_word (json, infinities, G_N_ELEMENTS (infinities));

      if (word >= 0)
        value = word == 0 ? INFINITY : -INFINITY;
    }
  else
    ms_json_read_real (json, &value);
  ms_append_digits (out, value, 6);
  if (isfinite (value) && strpbrk (out->str, ".e") == NULL)
    g_string_append (out, ".0");
}

static guint32
read_scalar (Reader *self, MsDtype dtype)
{
  GString *out = g_string_truncate (self->text, 0);
  gint64 range = dtype == MS_DTYPE_INT8 ? 1 << 8 : 1 << 16;
  guint64 number;
  MsText text;

  if (dtype == MS_DTYPE_FLOAT32)
    append_real_scalar (self->value, out);
  else if (ms_json_peek (self->value) == MS_JSON_BOOLEAN)
    g_string_append (out, read_flag (self->value) ? "true" : "false");
  else if (ms_json_read_text (self->value, &text))
    g_string_append_len (out, text.text, (gssize) text.length);
  else
    return MS_NONE;

  /* The narrow signed types are written as their bit patterns. */
  if ((dtype == MS_DTYPE_INT8 || dtype == MS_DTYPE_INT16)
      && g_ascii_string_to_unsigned (out->str, 10, (guint64) range / 2, G_MAXINT64, &number, NULL))
    ms_append_int (g_string_truncate (out, 0), (gint64) number - range);
  return intern_text (self);
}

static void
read_record (Reader *self)
{
  MsArg arg = { .run_epoch = -1, .start_offset = -1, .is_contiguous = -1 };
  guint seen = 0;
  int faulty = -1;

  arg.value = arg.func_id = arg.strides = arg.raw_shape = arg.offsets = MS_NONE;
  if (ms_json_enter_object (self->json))
    for (int key; faulty < 0 && (key = ms_json_next_wanted (self->json, &self->keys)) != MS_JSON_END;)
      {
        seen |= 1u << key;
        faulty = read_field (self, &arg, key) ? -1 : key;
      }
  for (int key = 0; key < N_REQUIRED && faulty < 0; key++)
    faulty = seen >> key & 1 ? -1 : key;
  if (arg.rank > MS_TENSOR_MAX_RANK)
    ms_json_fail (self->json, MS_ERROR_LIMIT,
                  _ ("record %u has no usable shape: it is past the limit of %d dimensions"), self->args->len,
                  MS_TENSOR_MAX_RANK);
  else if (faulty >= 0)
    ms_json_fail (self->json, MS_ERROR_MALFORMED,
                  _ ("record %u has no usable %s: it is absent, negative, too large or of the wrong type"),
                  self->args->len, record_keys[faulty]);
  else if (arg.is_scalar && (seen >> KEY_VALUE & 1))
    arg.value = read_scalar (self, arg.dtype);
  g_array_append_val (self->args, arg);
}

static void
read_bin_format (MsJson *json)
{
  gboolean ok = ms_json_peek (json) == MS_JSON_OBJECT;
  MsText key, text;

  MS_JSON_FOREACH_MEMBER (json, &key)
    if (ms_text_is (key, "type"))
      ok = ms_json_read_string (json, &text) && ms_text_is (text, "logical_contiguous") && ok;
    else if (ms_text_is (key, "byte_order"))
      ok = ms_json_read_string (json, &text) && ms_text_is (text, "little_endian") && ok;
    else
      ms_json_skip (json);
  if (!ok)
    ms_json_fail (json, MS_ERROR_UNSUITABLE, _ ("bin_format is not logical_contiguous and little_endian"));
}

static void
read_bin_file (MsJson *json, MsArgsDump *dump)
{
  gboolean is_null = ms_json_peek (json) == MS_JSON_NULL;
  MsText name;

  g_clear_pointer (&dump->bin_file, g_free);
  if (ms_json_read_string (json, &name) && name.length > 0 && !ms_text_is (name, ".")
      && !ms_text_is (name, "..") && memchr (name.text, '/', name.length) == NULL
      && memchr (name.text, '\0', name.length) == NULL)
    dump->bin_file = g_strndup (name.text, name.length);
  else if (!is_null)
    ms_json_fail (json, MS_ERROR_MALFORMED, _ ("bin_file is not a plain file name"));
}

static void
read_member (Reader *self, MsText key)
{
  static const char *const losses[] = { "dropped_records", "dropped_overwrite", "host_discarded_args",
                                        "metadata_discarded_records", NULL };
  MsArgsDump *dump = self->dump;
  MsJson *json = self->json;
  gboolean flag;
  gint64 count;
  MsText text;

  if (ms_text_is (key, "args") || ms_text_is (key, "tensors"))
    {
      self->has_records |= ms_json_peek (json) == MS_JSON_ARRAY;
      MS_JSON_FOREACH_ELEMENT (json)
        read_record (self);
    }
  else if (ms_text_is (key, "bin_format"))
    read_bin_format (json);
  else if (ms_text_is (key, "bin_file"))
    read_bin_file (json, dump);
  else if (ms_text_is (key, "dump_args_level"))
    ms_json_read_int (json, &dump->level);
  else if (ms_text_is (key, "dropped_records_complete"))
    self->is_loss_uncertain |= ms_json_read_boolean (json, &flag) && !flag;
  else if (ms_text_is (key, "counts_unknown"))
    self->is_loss_uncertain |= read_flag (json);
  else if (ms_text_is (key, "collection_verdict"))
    {
      if (ms_json_read_string (json, &text))
        ms_note (dump->notices, _ ("The verdict of the collection is “%.*s”."), (int) MIN (text.length, 100),
                 text.text);
    }
  else if (!g_strv_contains (losses, key.text))
    ms_json_skip (json);
  else if (!ms_json_read_int (json, &count))
    self->is_loss_uncertain = TRUE;
  else
    {
      if (ms_text_is (key, losses[0]))
        dump->dropped_records = count;
      if (count > 0)
        ms_warn (dump->notices, _ ("Data was lost while the dump was made: %s is %lld."), key.text,
                 (long long) count);
    }
}

/* Returns why there is no payload, or NULL. A link is not followed, since it could lead out of the run. */
static const char *
open_payload (MsArgsDump *self, const char *manifest)
{
  if (self->bin_file == NULL)
    return _ ("the manifest names none");

  g_autofree char *directory = g_path_get_dirname (manifest);
  g_autofree char *packed = g_strconcat (directory, "/", self->bin_file, ".gz", NULL);
  struct stat status;

  self->payload_path = g_build_filename (directory, self->bin_file, NULL);
  if (lstat (self->payload_path, &status) < 0)
    return g_file_test (packed, G_FILE_TEST_EXISTS) ? _ ("it is compressed, and must be unpacked first")
                                                    : _ ("there is no such file");
  if (!S_ISREG (status.st_mode))
    return _ ("it is a link, or otherwise not a regular file");
  self->payload = open (self->payload_path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  self->payload_size = (guint64) status.st_size;
  self->payload_modified = status.st_mtim;
  return self->payload < 0 ? g_strerror (errno) : NULL;
}

static MsArgState
judge (const MsArgsDump *self, const MsArg *arg)
{
  if (arg->is_overwritten)
    return MS_ARG_OVERWRITTEN;
  if (arg->is_discarded)
    return MS_ARG_DISCARDED;
  if (arg->is_scalar)
    return MS_ARG_SCALAR;
  if (arg->size == 0)
    return MS_ARG_NOT_CAPTURED;
  if (self->payload < 0)
    return MS_ARG_MISSING;
  if ((guint64) arg->offset + (guint64) arg->size > self->payload_size)
    return MS_ARG_SHORT;
  return arg->is_truncated ? MS_ARG_TRUNCATED : MS_ARG_COMPLETE;
}

static void
judge_records (MsArgsDump *self, const char *manifest)
{
  const char *why_missing = open_payload (self, manifest);
  guint counts[MS_N_ARG_STATES] = { 0 }, n_unknown = 0;

  for (MsArg *arg = self->args; arg != NULL && arg < self->args + self->n_args; arg++)
    {
      arg->state = (guint8) judge (self, arg);
      counts[arg->state]++;
      if (arg->dtype == MS_DTYPE_UNKNOWN && n_unknown++ == 0)
        ms_warn (self->notices, _ ("Tensors of an unknown dtype, such as %s, are shown as bytes."),
                 ms_args_dump_get_word (self, arg->dtype_name));
    }
  if (counts[MS_ARG_MISSING] > 0)
    ms_warn (self->notices,
             ngettext ("The bytes of %u record are missing, as the payload cannot be read: %s.",
                       "The bytes of %u records are missing, as the payload cannot be read: %s.",
                       counts[MS_ARG_MISSING]),
             counts[MS_ARG_MISSING], why_missing);
  if (counts[MS_ARG_SHORT] > 0)
    ms_warn (self->notices,
             ngettext ("%u record is short: the payload ends before it does.",
                       "%u records are short: the payload ends before they do.", counts[MS_ARG_SHORT]),
             counts[MS_ARG_SHORT]);
}

static void
number_records (MsArgsDump *self)
{
  g_auto (MsIdMap) positions = { 0 }, names = { 0 };
  g_autofree guint32 *counts = g_new0 (guint32, (gsize) self->n_args + 1);

  for (guint32 i = 0; i < self->n_args; i++)
    {
      MsArg *arg = &self->args[i];
      guint32 position = ms_id_map_number (&positions, (guint64) arg->arg_index);

      arg->task = ms_id_map_number (&self->task_numbers, arg->task_id);
      arg->repeat = ++counts[ms_id_map_number (
          &names, ms_pair_key (arg->task, (position * MS_N_ROLES + arg->role) * MS_N_STAGES + arg->stage))];
    }
  ms_buckets_init_by (&self->by_task, self->task_numbers.len, MsArg, self->args, task, self->n_args);
}

MsArgsDump *
ms_args_dump_read (const char *path, MsJob *job, GError **error)
{
  g_autoptr (MsJson) json = ms_json_open (path, job, error);

  if (json == NULL)
    return NULL;

  g_autoptr (MsArgsDump) self = g_new (MsArgsDump, 1);
  g_autoptr (MsJson) value = ms_json_new_for_text ("", 0);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader reader = { self, json, value, MS_JSON_KEYS (record_keys), ms_array_new (MsArg), text };
  MsText key;

  *self = (MsArgsDump){ .extents = ms_array_new (guint64),
                        .words = ms_string_pool_new (),
                        .level = -1,
                        .dropped_records = -1,
                        .bin_file = g_strdup ("args.bin"),
                        .payload = -1,
                        .notices = ms_notices_new () };
  MS_JSON_FOREACH_MEMBER (json, &key)
    read_member (&reader, key);
  self->args = ms_array_finish (reader.args, &self->n_args);
  if (!reader.has_records)
    ms_json_fail (json, MS_ERROR_MALFORMED, _ ("there is no array of records, named args or tensors"));
  if (!ms_json_finish (json, error))
    return NULL;
  if (reader.is_loss_uncertain)
    ms_warn (self->notices, _ ("The counts of lost records are not known to be complete."));
  judge_records (self, path);
  number_records (self);
  return g_steal_pointer (&self);
}
