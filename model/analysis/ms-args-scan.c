#include "model/analysis/ms-args-scan.h"

#include "model/core/ms-tensor-survey.h"

static gboolean
count_values (const MsArgsDump *dump, guint32 index, MsArgFinding *finding, MsJob *job, GError **error)
{
  MsTensor tensor = ms_args_dump_get_tensor (dump, index);
  const char *value = ms_args_dump_get_word (dump, dump->args[index].value);
  MsTensorStatistics statistics = { 0 };

  if (ms_dtype_can_be_nan (tensor.dtype) && !ms_tensor_measure (&tensor, &statistics, job, error))
    return FALSE;
  finding->is_known = value != NULL || (tensor.n_available > 0 && tensor.dtype != MS_DTYPE_UNKNOWN);
  finding->n_nan = statistics.n_nan + (g_strcmp0 (value, "nan") == 0);
  finding->n_infinite = statistics.n_infinite + (value != NULL && g_str_has_suffix (value, "inf"));
  return TRUE;
}

/* A replayed task is judged once for each execution. */
static guint32
get_execution (MsIdMap *executions, const MsArg *arg)
{
  return ms_id_map_number (executions, ms_pair_key (arg->task, arg->repeat));
}

static void
assign_blame (const MsArgsDump *dump, MsArgFinding *findings)
{
  g_auto (MsIdMap) executions = { 0 };
  g_autofree guint8 *is_dirty = g_malloc0 ((gsize) dump->n_args + 1),
                    *is_partial = g_malloc0 ((gsize) dump->n_args + 1);

  for (guint32 i = 0; i < dump->n_args; i++)
    {
      const MsArg *arg = &dump->args[i];
      guint32 execution = get_execution (&executions, arg);

      if (arg->stage != MS_STAGE_BEFORE)
        continue;
      is_dirty[execution] |= findings[i].n_nan + findings[i].n_infinite > 0;
      is_partial[execution] |= arg->state != MS_ARG_COMPLETE && arg->state != MS_ARG_SCALAR;
    }
  for (guint32 i = 0; i < dump->n_args; i++)
    {
      guint32 execution = get_execution (&executions, &dump->args[i]);

      /* At level 1, inputs that the program did not mark have no record. */
      gboolean is_certain = !is_partial[execution] && dump->level != 1 && dump->dropped_records <= 0;

      if (findings[i].n_nan + findings[i].n_infinite == 0)
        continue;
      if (is_dirty[execution])
        findings[i].blame = MS_BLAME_INHERITED;
      else
        findings[i].blame = is_certain ? MS_BLAME_ORIGIN : MS_BLAME_POSSIBLE;
    }
}

MsArgFinding *
ms_args_scan (const MsArgsDump *dump, MsJob *job, GError **error)
{
  g_autofree MsArgFinding *findings = g_new0 (MsArgFinding, (gsize) dump->n_args + 1);

  for (guint32 i = 0; i < dump->n_args; i++)
    if (ms_dtype_can_be_nan (dump->args[i].dtype))
      ms_job_expect (job, ms_args_dump_get_tensor (dump, i).n_available);
  for (guint32 i = 0; i < dump->n_args; i++)
    if (!count_values (dump, i, &findings[i], job, error))
      return NULL;
  assign_blame (dump, findings);
  return g_steal_pointer (&findings);
}
