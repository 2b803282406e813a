/* What one record holds. */

#include "model/analysis/ms-args-report.h"
#include "model/core/ms-tensor-survey.h"
#include "model/core/ms-text.h"

#include <math.h>

/* People get significant digits, which a report's fixed decimals would lose. */
static void
add_real (MsReport *report, const char *key, const char *title, gboolean is_known, double value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ms_append_digits (text, value, 6);
  if (key != NULL)
    ms_report_add (report, key, NULL, MS_UNIT_NUMBER, ms_value_if (is_known, ms_real (value)));
  ms_report_add (report, NULL, title, MS_UNIT_NUMBER, ms_value_if (is_known, ms_text (text->str)));
}

static gboolean
add_statistics (const MsTensor *tensor,
                MsTensorStatistics *totals,
                MsReport *report,
                MsJob *job,
                GError **error)
{
  if (tensor->dtype != MS_DTYPE_UNKNOWN && !ms_tensor_measure (tensor, totals, job, error))
    return FALSE;

  gboolean has_values = tensor->dtype != MS_DTYPE_UNKNOWN && tensor->n_available > 0,
           has_finite = totals->n_finite > 0;

  ms_report_add_count (report, "elements", _ ("Elements available"), (gint64) tensor->n_available);
  ms_report_add (report, "nan_count", _ ("NaN"), MS_UNIT_NUMBER,
                 ms_value_if (has_values, ms_int ((gint64) totals->n_nan)));
  ms_report_add (report, "inf_count", _ ("Infinite"), MS_UNIT_NUMBER,
                 ms_value_if (has_values, ms_int ((gint64) totals->n_infinite)));
  ms_report_add (report, "zero_count", _ ("Zero"), MS_UNIT_NUMBER,
                 ms_value_if (has_values, ms_int ((gint64) totals->n_zero)));
  add_real (report, "min", _ ("Least"), has_finite, totals->least);
  add_real (report, "max", _ ("Greatest"), has_finite, totals->greatest);
  add_real (report, "mean", _ ("Mean"), has_finite, totals->sum / (double) MAX (totals->n_finite, 1));
  return TRUE;
}

typedef struct
{
  MsRun *run; /* keeps the payload open */
  MsTensor tensor;
} Values;

static gboolean
append_first (const MsTensor *tensor, const MsTensorPiece *piece, gpointer out)
{
  ms_tensor_append_element (tensor, piece, 0, MS_NOTATION_EXPORT, out);
  return FALSE;
}

static MsValue
get_value (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const MsTensor *tensor = &((const Values *) data)->tensor;

  if (column == 0)
    {
      ms_tensor_append_index (tensor, row, scratch);
      return ms_list (scratch->str);
    }
  return ms_tensor_visit (tensor, row, (guint64) row + 1, append_first, scratch, NULL, NULL)
             ? ms_text (scratch->str)
             : ms_null ();
}

static void
free_values (gpointer data)
{
  ms_run_unref (((Values *) data)->run);
  g_free (data);
}

gboolean
ms_args_add_contents (MsRun *run, guint32 index, guint64 limit, MsReport *report, MsJob *job, GError **error)
{
  static const MsColumn columns[] = { { "at", N_ ("Index") }, { "text", N_ ("Value") } };
  static const MsTableSource source = { get_value, NULL, free_values };
  MsTensor tensor = ms_args_dump_get_tensor (ms_args_get (run, NULL, NULL), index);
  guint64 count = limit > 0 ? MIN (limit, tensor.n_available) : tensor.n_available;

  if (count >= MS_NONE)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: a table cannot hold that many values; give --limit"),
                    run->path);
  if (!add_statistics (&tensor, &(MsTensorStatistics){ 0 }, report, job, error))
    return FALSE;

  Values values = { ms_run_ref (run), tensor };

  ms_report_add_table (report,
                       ms_table_new_computed ("values", _ ("Values"), columns, G_N_ELEMENTS (columns),
                                              (guint32) count, &source, g_memdup2 (&values, sizeof values)));
  return TRUE;
}

static void
add_word (const MsArgsDump *dump, MsReport *report, const char *title, guint32 word)
{
  if (word != MS_NONE)
    ms_report_add (report, NULL, title, MS_UNIT_TEXT, ms_text (ms_args_dump_get_word (dump, word)));
}

static void
add_header (MsRun *run, const MsArgsDump *dump, const MsArg *arg, MsReport *report)
{
  g_autoptr (GString) task = g_string_new (NULL);

  ms_args_append_task (run, arg, task);
  ms_report_add_heading (report, _ ("Record"));
  ms_report_add (report, NULL, _ ("Task"), MS_UNIT_TEXT, ms_text (task->str))->ref =
      ms_args_find_task (run, arg->task_id);
  add_word (dump, report, _ ("Type"), arg->dtype_name);
  add_word (dump, report, _ ("Value"), arg->value);
  ms_report_add (report, NULL, _ ("State"), MS_UNIT_TEXT, ms_text (ms_arg_state_words[arg->state]));
  if (arg->is_scalar)
    return;
  add_word (dump, report, _ ("Shape"), arg->shape);
  ms_report_add_count (report, NULL, _ ("Elements"), (gint64) arg->n_elements);
  add_word (dump, report, _ ("Strides"), arg->strides);
  add_word (dump, report, _ ("Shape of the buffer"), arg->raw_shape);
  add_word (dump, report, _ ("Offsets"), arg->offsets);
  if (arg->start_offset >= 0)
    ms_report_add_count (report, NULL, _ ("Offset"), arg->start_offset);
  if (arg->is_contiguous >= 0)
    ms_report_add (report, NULL, _ ("Contiguous"), MS_UNIT_TEXT, ms_bool (arg->is_contiguous));
}

static gboolean
add_change (const MsArgsDump *dump, guint32 index, MsReport *report, MsJob *job, GError **error)
{
  guint32 partner = ms_args_dump_find_partner (dump, index);
  MsTensor difference;
  MsTensorStatistics totals;

  if (partner == MS_NONE)
    return TRUE;

  MsTensor own = ms_args_dump_get_tensor (dump, index), other = ms_args_dump_get_tensor (dump, partner);

  ms_report_add_heading (report, _ ("Before against after"));
  ms_report_add (report, NULL, _ ("Other stage"), MS_UNIT_TEXT,
                 ms_text (ms_short_stage_words[dump->args[partner].stage]))
      ->ref = ms_ref (MS_REF_ARG, partner);
  if (!ms_tensor_subtract (&own, &other, &difference) || difference.n_available == 0)
    return TRUE;
  if (!ms_tensor_measure (&difference, &totals, job, error))
    return FALSE;
  ms_report_add_count (report, NULL, _ ("Elements compared"), (gint64) difference.n_available);
  ms_report_add_count (report, NULL, _ ("Elements changed"), (gint64) totals.n_changed);
  add_real (report, NULL, _ ("Largest finite change"), totals.n_finite > 0 && own.dtype != MS_DTYPE_UNKNOWN,
            MAX (fabs (totals.least), fabs (totals.greatest)));
  return TRUE;
}

static char *
make_title (const MsArg *arg)
{
  /* Translators: the position of an argument, its role and its stage, as in "Arg 2, output, after". */
  return g_strdup_printf (_ ("Arg %lld, %s, %s"), (long long) arg->arg_index, ms_role_words[arg->role],
                          ms_short_stage_words[arg->stage]);
}

char *
ms_args_name_record (MsRun *run, guint32 index)
{
  const MsArg *arg = &ms_args_get (run, NULL, NULL)->args[index];
  g_autofree char *title = make_title (arg);
  GString *text = g_string_new (NULL);

  ms_args_append_task (run, arg, text);
  g_string_append_printf (text, " · %s", title);
  return g_string_free (text, FALSE);
}

MsReport *
ms_args_describe (MsRun *run, guint32 index, MsJob *job, GError **error)
{
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  const MsArg *arg = &dump->args[index];
  MsTensor tensor = ms_args_dump_get_tensor (dump, index);
  g_autofree char *title = make_title (arg);
  g_autoptr (MsReport) report = ms_report_new (title);
  MsTensorStatistics totals = { 0 };

  report->subtitle = g_strdup (ms_args_get_kernel (run, arg));
  add_header (run, dump, arg, report);
  if (arg->is_scalar)
    return g_steal_pointer (&report);
  ms_report_add_heading (report, _ ("Values"));
  if (!add_statistics (&tensor, &totals, report, job, error))
    return NULL;
  if (totals.n_finite > 0)
    {
      MsPlot *histogram = ms_tensor_new_histogram (&tensor, &totals, job, error);

      if (histogram == NULL)
        return NULL;
      ms_report_add_plot (report, histogram);
    }
  return add_change (dump, index, report, job, error) ? g_steal_pointer (&report) : NULL;
}

void
ms_args_add_task_records (MsRun *run, MsRef ref, MsReport *report)
{
  static const MsColumn columns[] = { { "record", N_ ("Record") }, { "contents", N_ ("Contents") } };
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  guint32 task = ms_args_number_ref (run, ref);

  if (task == MS_NONE)
    return;

  MsTable *table = ms_report_add_table (
      report, ms_table_new ("dumped_args", _ ("Dumped arguments"), columns, G_N_ELEMENTS (columns)));

  MS_BUCKET_FOREACH (index, &dump->by_task, task)
    {
      const MsArg *arg = &dump->args[index];
      g_autofree char *title = make_title (arg);

      ms_table_add_row (table, ms_ref (MS_REF_ARG, index),
                        (MsValue[]){ ms_text (title), ms_text (ms_args_dump_get_word (
                                                          dump, arg->is_scalar ? arg->value : arg->shape)) });
    }
}
