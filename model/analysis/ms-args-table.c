/* Selects records, and lists them. */

#include "model/analysis/ms-args-report.h"
#include "model/core/ms-text.h"

#define MAX_SUGGESTED_TASKS 5
#define MAX_SUGGESTED_POSITIONS 40

static void
refuse_task (MsRun *run, const MsArgsDump *dump, const char *task, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint32 i = 0; i < MIN (dump->task_numbers.len, MAX_SUGGESTED_TASKS); i++)
    ms_args_append_task (run, &dump->args[*ms_buckets_get (&dump->by_task, i)],
                         g_string_append (list, i > 0 ? ", " : ""));
  ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: task %s was not found; the first tasks are: %s"), run->path,
           task, list->str);
}

GArray *
ms_args_select (MsRun *run, const MsArgsFilter *filter, GError **error)
{
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  guint32 task = filter->task != NULL ? ms_args_number_text (run, filter->task) : MS_NONE;
  g_autoptr (GArray) indexes = ms_array_new (guint32);
  g_autoptr (GString) positions = g_string_new (NULL);
  g_auto (MsIdMap) seen = { 0 };

  if (filter->index >= dump->n_args)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE,
               ngettext ("%s: index %lld is out of range; there is %u record",
                         "%s: index %lld is out of range; there are %u records", dump->n_args),
               run->path, (long long) filter->index, dump->n_args);
      return NULL;
    }
  if (filter->index >= 0)
    {
      *ms_array_push (indexes, guint32) = (guint32) filter->index;
      return g_steal_pointer (&indexes);
    }
  if (filter->task != NULL && task == MS_NONE)
    {
      refuse_task (run, dump, filter->task, error);
      return NULL;
    }
  for (guint32 i = 0; i < dump->n_args; i++)
    {
      const MsArg *arg = &dump->args[i];
      guint32 n_seen = seen.len;

      if ((task != MS_NONE && arg->task != task) || (filter->stage >= 0 && arg->stage != filter->stage)
          || (filter->role >= 0 && arg->role != filter->role))
        continue;
      if (filter->arg_index < 0 || arg->arg_index == filter->arg_index)
        g_array_append_val (indexes, i);
      else if (n_seen < MAX_SUGGESTED_POSITIONS
               && ms_id_map_number (&seen, (guint64) arg->arg_index) == n_seen)
        ms_append_int (g_string_append (positions, n_seen > 0 ? ", " : ""), arg->arg_index);
    }
  if (indexes->len > 0 || (filter->stage < 0 && filter->role < 0 && filter->arg_index < 0))
    return g_steal_pointer (&indexes);
  if (positions->len > 0)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no args match; the positions available are: %s"), run->path,
             positions->str);
  else
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no args match the filters"), run->path);
  return NULL;
}

enum
{
  COLUMN_NAN,
  COLUMN_INFINITE,
  COLUMN_BLAME,
  COLUMN_INDEX, /* the first without findings */
  COLUMN_TASK,
  COLUMN_KERNEL,
  COLUMN_TASK_ID,
  COLUMN_TASK_ID_HEX,
  COLUMN_STAGE,
  COLUMN_ROLE,
  COLUMN_ARG_INDEX,
  COLUMN_KIND,
  COLUMN_DTYPE,
  COLUMN_SHAPE,
  COLUMN_IS_CONTIGUOUS,
  COLUMN_FUNC_ID,
  COLUMN_RUN_EPOCH,
  COLUMN_STRIDES,
  COLUMN_START_OFFSET,
  COLUMN_BYTES,
  COLUMN_STATE,
  COLUMN_VALUE,
  COLUMN_FILE_NAME,
  N_COLUMNS
};

static const MsColumn columns[N_COLUMNS] = {
  { "nan_count", N_ ("NaN"), MS_UNIT_NUMBER },
  { "inf_count", N_ ("Infinite"), MS_UNIT_NUMBER },
  { NULL, N_ ("Made here") },
  { "index", N_ ("Index"), MS_UNIT_NUMBER },
  { NULL, N_ ("Task") },
  { NULL, N_ ("Kernel") },
  { "task_id" },
  { "task_id_hex" },
  { "stage", N_ ("Stage") },
  { "role", N_ ("Role") },
  { "arg_index", N_ ("Arg"), MS_UNIT_NUMBER },
  { "kind" },
  { "dtype", N_ ("Type") },
  { "shape", N_ ("Shape") },
  { "is_contiguous" },
  { "func_id" },
  { "run_epoch" },
  { "strides" },
  { "start_offset" },
  { "bytes", N_ ("Bytes"), MS_UNIT_NUMBER },
  { "state", N_ ("State") },
  { "value", N_ ("Value") },
  { "file_name" },
};

typedef struct
{
  MsRun *run;
  const MsArgsDump *dump;
  GArray *indexes;
  MsArgFinding *findings;
} Listing;

static MsValue
get_list (const MsArgsDump *dump, guint32 word)
{
  return ms_value_if (word != MS_NONE, ms_list (ms_args_dump_get_word (dump, word)));
}

static MsValue
get_finding (const MsArgFinding *finding, guint column)
{
  if (column != COLUMN_BLAME)
    return ms_value_if (finding->is_known,
                        ms_int ((gint64) (column == COLUMN_NAN ? finding->n_nan : finding->n_infinite)));
  if (finding->blame == MS_BLAME_POSSIBLE)
    return ms_text (_ ("perhaps"));
  return ms_value_if (finding->blame != MS_BLAME_NONE,
                      ms_text (finding->blame == MS_BLAME_ORIGIN ? _ ("yes") : _ ("no")));
}

static MsValue
get_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *self = data;
  guint32 index = g_array_index (self->indexes, guint32, row);
  const MsArg *arg = &self->dump->args[index];

  if (self->findings != NULL && column < COLUMN_INDEX)
    return get_finding (&self->findings[index], column);
  switch (column + (self->findings == NULL ? COLUMN_INDEX : 0))
    {
    case COLUMN_INDEX:
      return ms_int (index);
    case COLUMN_TASK:
      ms_args_append_task (self->run, arg, scratch);
      break;
    case COLUMN_KERNEL:
      return ms_text (ms_args_get_kernel (self->run, arg));
    case COLUMN_TASK_ID:
      return ms_id (arg->task_id);
    case COLUMN_TASK_ID_HEX:
      ms_arg_append_task_id (arg, scratch);
      break;
    case COLUMN_STAGE:
      return ms_text (ms_short_stage_words[arg->stage]);
    case COLUMN_ROLE:
      return ms_text (ms_role_words[arg->role]);
    case COLUMN_ARG_INDEX:
      return ms_int (arg->arg_index);
    case COLUMN_KIND:
      return ms_text (arg->is_scalar ? "scalar" : "tensor");
    case COLUMN_DTYPE:
      return ms_text (ms_args_dump_get_word (self->dump, arg->dtype_name));
    case COLUMN_SHAPE:
      return get_list (self->dump, arg->shape);
    case COLUMN_IS_CONTIGUOUS:
      return ms_value_if (arg->is_contiguous >= 0, ms_bool (arg->is_contiguous));
    case COLUMN_FUNC_ID:
      return get_list (self->dump, arg->func_id);
    case COLUMN_RUN_EPOCH:
      return ms_value_if (arg->run_epoch >= 0, ms_int (arg->run_epoch));
    case COLUMN_STRIDES:
      return get_list (self->dump, arg->strides);
    case COLUMN_START_OFFSET:
      return ms_value_if (arg->start_offset >= 0, ms_int (arg->start_offset));
    case COLUMN_BYTES:
      return ms_int (arg->size);
    case COLUMN_STATE:
      return ms_text (ms_arg_state_words[arg->state]);
    case COLUMN_VALUE:
      return ms_text (ms_args_dump_get_word (self->dump, arg->value));
    default:
      ms_arg_append_file_name (arg, scratch);
    }
  return ms_text (scratch->str);
}

static MsRef
get_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_ARG, g_array_index (((const Listing *) data)->indexes, guint32, row));
}

static void
free_listing (gpointer data)
{
  Listing *self = data;

  ms_run_unref (self->run);
  g_array_unref (self->indexes);
  g_free (self->findings);
  g_free (self);
}

MsTable *
ms_args_table_new (MsRun *run, GArray *indexes, const MsArgFinding *findings)
{
  static const MsTableSource source = { get_cell, get_ref, free_listing };
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  Listing listing = { ms_run_ref (run), dump, g_array_ref (indexes),
                      g_memdup2 (findings, ((gsize) dump->n_args + 1) * sizeof *findings) };
  guint first = findings != NULL ? 0 : COLUMN_INDEX;

  return ms_table_new_computed ("args", _ ("Records"), columns + first, N_COLUMNS - first, indexes->len,
                                &source, g_memdup2 (&listing, sizeof listing));
}
