#include "model/analysis/ms-top.h"

#include "model/core/ms-sort.h"

#include <math.h>

typedef enum
{
  SELF,
  TOTAL,
  SELF_BEFORE,
  TOTAL_BEFORE,
  SELF_CHANGE,
  TOTAL_CHANGE,
  N_MEASURES
} Measure;

/* Programs get weights as they are, and people get times in a unit that suits them. */
typedef enum
{
  AS_NAME,
  AS_WEIGHT,
  AS_SHOWN,
  AS_SHARE,
} Form;

typedef struct
{
  const char *key, *title;
  Form form;
  Measure measure;
} Column;

/* A table has the columns whose measures it has. */
static const Column layout[] = {
  { "name", N_ ("Function"), AS_NAME },
  { "self", NULL, AS_WEIGHT, SELF },
  { "total", NULL, AS_WEIGHT, TOTAL },
  { "self_before", NULL, AS_WEIGHT, SELF_BEFORE },
  { "total_before", NULL, AS_WEIGHT, TOTAL_BEFORE },
  { "self_delta", NULL, AS_WEIGHT, SELF_CHANGE },
  { "total_delta", NULL, AS_WEIGHT, TOTAL_CHANGE },
  { NULL, N_ ("Self change"), AS_SHOWN, SELF_CHANGE },
  { NULL, N_ ("Total change"), AS_SHOWN, TOTAL_CHANGE },
  { NULL, N_ ("Self"), AS_SHOWN, SELF },
  { NULL, N_ ("Self"), AS_SHARE, SELF },
  { NULL, N_ ("Total"), AS_SHOWN, TOTAL },
  { NULL, N_ ("Total"), AS_SHARE, TOTAL },
  { NULL, N_ ("Self before"), AS_SHOWN, SELF_BEFORE },
  { NULL, N_ ("Total before"), AS_SHOWN, TOTAL_BEFORE },
};

typedef struct
{
  MsRun *run;
  double *weights[N_MEASURES]; /* by name; NULL for those that it does not show */
  double whole;
  double shown_scale; /* 0 if weights are not time */
  MsKeyed *rows;      /* names */
  MsColumn columns[G_N_ELEMENTS (layout)];
  const Column *sources[G_N_ELEMENTS (layout)];
} Functions;

static MsValue
get_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Functions *self = data;
  guint32 name = self->rows[row].index;
  Form form = self->sources[column]->form;
  double weight = self->weights[self->sources[column]->measure][name];

  if (form == AS_NAME)
    return ms_text (ms_string_pool_get (self->run->names, name));
  if (form == AS_SHARE)
    return ms_real (ms_percent (weight, self->whole));
  return form == AS_SHOWN && self->shown_scale > 0 ? ms_real (weight * self->shown_scale)
                                                   : ms_weight_to_value (weight);
}

static MsRef
get_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_NAME, ((const Functions *) data)->rows[row].index);
}

static void
free_functions (gpointer data)
{
  Functions *self = data;

  for (int measure = 0; measure < N_MEASURES; measure++)
    g_free (self->weights[measure]);
  ms_run_unref (self->run);
  g_free (self->rows);
  g_free (self);
}

/* Adds up the @weights of the nodes that are @counted, or of all if that is NULL. */
static double *
sum_by_name (const MsCallTree *tree, const double *weights, const guint8 *counted)
{
  if (weights == NULL)
    return NULL;

  double *sums = g_new0 (double, (gsize) ms_string_pool_get_count (tree->names) + 1);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    if (counted == NULL || counted[node])
      sums[tree->name[node]] += weights[node];
  return sums;
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer names)
{
  return strcmp (ms_string_pool_get (names, ((const MsKeyed *) a)->index),
                 ms_string_pool_get (names, ((const MsKeyed *) b)->index));
}

/* Returns the number of rows. */
static guint32
rank (Functions *self, Measure measure, gint64 limit)
{
  guint32 n_names = ms_string_pool_get_count (self->run->names), count = 0;

  self->rows = g_new (MsKeyed, (gsize) n_names + 1);
  for (guint32 name = 0; name < n_names; name++)
    if (self->weights[TOTAL][name] > 0
        || (self->weights[TOTAL_BEFORE] != NULL && self->weights[TOTAL_BEFORE][name] > 0))
      self->rows[count++] = (MsKeyed){ ~ms_real_key (fabs (self->weights[measure][name])), name };
  ms_sort_keyed (self->rows, count);

  guint32 n_rows = limit > 0 ? (guint32) MIN (limit, count) : count;

  for (guint32 first = 0, last = 0; first < n_rows; first = last)
    {
      while (last < count && self->rows[last].key == self->rows[first].key)
        last++;
      if (last - first > 1)
        g_qsort_with_data (self->rows + first, (int) (last - first), sizeof (MsKeyed), compare_names,
                           self->run->names);
    }
  return n_rows;
}

/* Returns the number of columns. */
static guint
choose_columns (Functions *self, MsWeightUnit unit)
{
  double ns = ms_weight_unit_get_ns (unit);
  gboolean is_long = self->whole * ns >= 1e9;
  const MsUnit units[] = { [AS_NAME] = MS_UNIT_NAME,
                           [AS_WEIGHT] = MS_UNIT_NUMBER,
                           [AS_SHOWN] = ns == 0   ? MS_UNIT_NUMBER
                                        : is_long ? MS_UNIT_MS
                                                  : MS_UNIT_US,
                           [AS_SHARE] = MS_UNIT_SHARE };
  guint count = 0;

  self->shown_scale = ns / (is_long ? 1e6 : 1e3);
  for (const Column *column = layout; column < layout + G_N_ELEMENTS (layout); column++)
    {
      gboolean is_change = column->measure >= SELF_CHANGE && column->form == AS_SHOWN;

      if (self->weights[column->measure] == NULL)
        continue;
      self->sources[count] = column;
      self->columns[count++] = (MsColumn){ column->key, column->title,
                                           !is_change ? units[column->form]
                                           : ns == 0  ? MS_UNIT_CHANGE
                                           : is_long  ? MS_UNIT_MS_CHANGE
                                                      : MS_UNIT_US_CHANGE };
    }
  return count;
}

static void
subtract_baseline (Functions *self, const MsCallTree *tree, gboolean normalises)
{
  guint32 n_names = ms_string_pool_get_count (tree->names);
  double whole_before = tree->baseline_total[MS_CALL_ROOT];

  for (Measure measure = SELF; measure <= TOTAL; measure++)
    {
      double *before = self->weights[SELF_BEFORE + measure],
             *change = self->weights[SELF_CHANGE + measure] = g_new0 (double, (gsize) n_names + 1);

      for (guint32 name = 0; name < n_names; name++)
        {
          if (normalises && whole_before > 0)
            before[name] = before[name] * self->whole / whole_before;
          change[name] = self->weights[measure][name] - before[name];
        }
    }
}

MsTable *
ms_top_table_new (MsRun *run, const MsCallTree *tree, MsTopChoice choice, MsJob *job, GError **error)
{
  static const MsTableSource source = { get_cell, get_ref, free_functions };
  g_autofree guint8 *outermost = ms_call_tree_find_outermost (tree, job, error);

  if (outermost == NULL)
    return NULL;

  Functions *self = g_new0 (Functions, 1);

  self->run = ms_run_ref (run);
  self->whole = tree->total[MS_CALL_ROOT];
  self->weights[SELF] = sum_by_name (tree, tree->self, NULL);
  self->weights[TOTAL] = sum_by_name (tree, tree->total, outermost);
  self->weights[SELF_BEFORE] = sum_by_name (tree, tree->baseline_self, NULL);
  self->weights[TOTAL_BEFORE] = sum_by_name (tree, tree->baseline_total, outermost);

  if (choice.by_change && tree->baseline_self != NULL)
    subtract_baseline (self, tree, choice.normalises);

  guint32 n_rows = rank (
      self, (self->weights[SELF_CHANGE] != NULL ? SELF_CHANGE : SELF) + (choice.order == MS_TOP_BY_TOTAL),
      choice.limit);

  MsTable *table = ms_table_new_computed ("functions", _ ("Functions"), self->columns,
                                          choose_columns (self, tree->unit), n_rows, &source, self);

  table->colors = tree->style != NULL ? g_new0 (guint32, n_rows) : NULL;
  for (guint32 row = 0; tree->style != NULL && row < n_rows; row++)
    tree->style->override_color (ms_string_pool_get (run->names, self->rows[row].index), &table->colors[row]);
  return table;
}

MsReport *
ms_top_report (MsRun *run, const MsCallTree *tree, MsTopChoice choice, MsJob *job, GError **error)
{
  MsTable *table = ms_top_table_new (run, tree, choice, job, error);

  if (table == NULL)
    return NULL;

  MsReport *report = ms_report_new (run->name);
  g_autoptr (GString) whole = g_string_new (NULL);

  ms_weight_append (whole, tree->total[MS_CALL_ROOT], tree->unit);
  ms_report_add (report, "unit", NULL, MS_UNIT_TEXT, ms_text (ms_weight_unit_get_id (tree->unit)));
  ms_report_add (report, "total", NULL, MS_UNIT_NUMBER, ms_weight_to_value (tree->total[MS_CALL_ROOT]));
  ms_report_add (report, NULL, _ ("Total"), MS_UNIT_TEXT, ms_text (whole->str));
  ms_report_add_table (report, table);
  return report;
}
