/* The tables of layers, types and tasks. */

#include "model/analysis/ms-npu-reports.h"

typedef struct
{
  MsRun *run;
  const MsNpu *npu;
  GArray *rows;
  gint64 whole, costliest; /* compute time of all rows there might be, and of one */
} Listing;

static void
free_listing (gpointer data)
{
  Listing *self = data;

  ms_run_unref (self->run);
  g_array_unref (self->rows);
  g_free (self);
}

static guint32
get_row (const Listing *self, guint32 row)
{
  return g_array_index (self->rows, guint32, row);
}

static MsValue
get_name (const Listing *self, guint32 name)
{
  return ms_text (ms_string_pool_get (self->run->names, name));
}

static guint32
count_kept (const GArray *rows, gint64 limit)
{
  return limit > 0 ? (guint32) MIN (limit, rows->len) : rows->len;
}

/* Layers and types end alike. */
#define COMPUTE_COLUMNS                                                                                    \
  { "compute_us", N_ ("Compute"), MS_UNIT_US }, { NULL, N_ ("Share"), MS_UNIT_PERCENT },                   \
      { NULL, N_ ("Of the costliest"), MS_UNIT_SHARE }, { "dma_us", "DMA", MS_UNIT_US, MS_NPU_COLOR_DMA }, \
      { "dpu_us", "DPU", MS_UNIT_US, MS_NPU_COLOR_DPU },                                                   \
      { "sw_us", "Shave", MS_UNIT_US, MS_NPU_COLOR_SHAVE },                                                \
      { "m2i_us", "M2I", MS_UNIT_US, MS_NPU_COLOR_M2I },                                                   \
  {                                                                                                        \
    "tasks", N_ ("Tasks"), MS_UNIT_NUMBER                                                                  \
  }

enum
{
  COMPUTE,
  SHARE,
  RELATIVE,
  FIRST_ENGINE,
  TASKS = FIRST_ENGINE + MS_NPU_N_ENGINES,
  N_COMPUTE_COLUMNS,
  N_LEADING_COLUMNS = 2
};

static MsValue
get_compute_cell (const Listing *self, const MsNpuLayer *layer, guint column)
{
  if (column == SHARE || column == RELATIVE)
    return ms_real (
        ms_percent ((double) layer->compute, (double) (column == SHARE ? self->whole : self->costliest)));
  if (column == TASKS)
    return ms_int (layer->n_tasks);
  return ms_npu_to_us (column == COMPUTE ? layer->compute : layer->busy[column - FIRST_ENGINE]);
}

static MsValue
get_layer_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *self = data;
  const MsNpuLayer *layer = &self->npu->layers[get_row (self, row)];

  if (column < N_LEADING_COLUMNS)
    return get_name (self, column == 0 ? get_row (self, row) : layer->type);
  column -= N_LEADING_COLUMNS;
  if (column < N_COMPUTE_COLUMNS)
    return get_compute_cell (self, layer, column);
  return ms_npu_to_us (column == N_COMPUTE_COLUMNS ? layer->start : layer->end - layer->start);
}

static MsRef
get_layer_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_NAME, get_row (data, row));
}

typedef struct
{
  const MsRun *run;
  MsNpuOrder order;
} Ranking;

static int
compare_names (const MsRun *run, guint32 a, guint32 b)
{
  return strcmp (ms_string_pool_get (run->names, a), ms_string_pool_get (run->names, b));
}

static int
compare_layers (gconstpointer left, gconstpointer right, gpointer data)
{
  const Ranking *ranking = data;
  guint32 first = *(const guint32 *) left, second = *(const guint32 *) right;
  const MsNpuLayer *a = &ms_npu_get (ranking->run)->layers[first],
                   *b = &ms_npu_get (ranking->run)->layers[second];
  int order = ranking->order == MS_NPU_BY_COMPUTE ? MS_COMPARE (b->compute, a->compute)
                                                  : MS_COMPARE (b->end - b->start, a->end - a->start);

  return order != 0 ? order : compare_names (ranking->run, first, second);
}

static MsTable *
list_layers (MsRun *run, MsNpuOrder order, gint64 limit)
{
  static const MsColumn columns[] = { { "name", N_ ("Layer"), MS_UNIT_NAME },
                                      { "type", N_ ("Type"), MS_UNIT_TEXT },
                                      COMPUTE_COLUMNS,
                                      { "start_us", N_ ("Start"), MS_UNIT_US },
                                      { "duration_us", N_ ("Duration"), MS_UNIT_US } };
  static const MsTableSource source = { get_layer_cell, get_layer_ref, free_listing };
  const MsNpu *npu = ms_npu_get (run);
  Listing self = { ms_run_ref (run), npu,
                   g_array_append_vals (ms_array_new (guint32), npu->layer_order, npu->n_layers),
                   ms_npu_get_compute (npu) };

  for (guint32 i = 0; i < npu->n_layer_names; i++)
    self.costliest = MAX (self.costliest, npu->layers[i].compute);
  if (order != MS_NPU_BY_START)
    g_array_sort_with_data (self.rows, compare_layers, &(Ranking){ run, order });
  return ms_table_new_computed ("layers", _ ("Layers"), columns, G_N_ELEMENTS (columns),
                                count_kept (self.rows, limit), &source, g_memdup2 (&self, sizeof self));
}

static int
compare_types (gconstpointer left, gconstpointer right, gpointer run)
{
  const MsNpuType *a = left, *b = right;

  return a->sum.compute != b->sum.compute ? MS_COMPARE (b->sum.compute, a->sum.compute)
                                          : compare_names (run, a->name, b->name);
}

GArray *
ms_npu_list_types (const MsRun *run)
{
  const MsNpu *npu = ms_npu_get (run);
  g_autofree guint32 *numbers = ms_indexes_new (ms_string_pool_get_count (run->names));
  GArray *types = ms_array_new (MsNpuType);

  for (guint32 i = 0; i < npu->n_layers; i++)
    {
      const MsNpuLayer *layer = &npu->layers[npu->layer_order[i]];

      if (numbers[layer->type] == MS_NONE)
        {
          numbers[layer->type] = types->len;
          *ms_array_push (types, MsNpuType) = (MsNpuType){ layer->type };
        }

      MsNpuType *type = &g_array_index (types, MsNpuType, numbers[layer->type]);

      type->n_layers++;
      ms_npu_layer_add (&type->sum, layer);
    }
  g_array_sort_with_data (types, compare_types, (gpointer) run);
  return types;
}

static MsValue
get_type_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *self = data;
  const MsNpuType *type = &g_array_index (self->rows, MsNpuType, row);

  if (column < N_LEADING_COLUMNS)
    return column == 0 ? get_name (self, type->name) : ms_int (type->n_layers);
  return get_compute_cell (self, &type->sum, column - N_LEADING_COLUMNS);
}

static MsRef
get_type_ref (gconstpointer data, guint32 row)
{
  return ms_ref (MS_REF_NAME, g_array_index (((const Listing *) data)->rows, MsNpuType, row).name);
}

static MsTable *
list_types (MsRun *run)
{
  static const MsColumn columns[] = { { "type", N_ ("Type"), MS_UNIT_NAME },
                                      { "layers", N_ ("Layers"), MS_UNIT_NUMBER },
                                      COMPUTE_COLUMNS };
  static const MsTableSource source = { get_type_cell, get_type_ref, free_listing };
  Listing self = { ms_run_ref (run), ms_npu_get (run), ms_npu_list_types (run),
                   ms_npu_get_compute (ms_npu_get (run)) };

  self.costliest = g_array_index (self.rows, MsNpuType, 0).sum.compute;
  return ms_table_new_computed ("types", _ ("Types"), columns, G_N_ELEMENTS (columns), self.rows->len,
                                &source, g_memdup2 (&self, sizeof self));
}

MsReport *
ms_npu_layers_report (MsRun *run, MsNpuOrder order, gint64 limit)
{
  MsReport *report = ms_report_new (_ ("Layers"));

  ms_report_add (report, "compute_us", _ ("Compute time of all layers"), MS_UNIT_US,
                 ms_npu_to_us (ms_npu_get_compute (ms_npu_get (run))));
  ms_npu_add_caveats (ms_npu_get (run), MS_NPU_ABOUT_LAYERS, report);
  ms_report_add_table (report, list_layers (run, order, limit));
  ms_report_add_table (report, list_types (run));
  return report;
}

GArray *
ms_npu_list_tasks (const MsNpu *npu, gboolean with_variants)
{
  guint32 end = npu->n_tasks + (with_variants ? npu->n_variants : 0);
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (guint32), end);

  for (guint32 task = 0, variant = npu->n_tasks; task < npu->n_tasks || variant < end;)
    {
      gboolean takes_task =
          variant == end
          || (task < npu->n_tasks && ms_npu_compare_tasks (&task, &variant, (gpointer) npu) <= 0);

      *ms_array_push (rows, guint32) = takes_task ? task++ : variant++;
    }
  return rows;
}

static MsValue
get_number (guint32 number)
{
  return ms_value_if (number != MS_NONE, ms_int (number));
}

static MsValue
get_task_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  enum
  {
    NAME,
    LAYER,
    ENGINE,
    TRACK,
    CLUSTER,
    VARIANT,
    LANE,
    START,
    DURATION,
    ACTIVE
  };
  const Listing *self = data;
  const MsNpuTask *task = &self->npu->tasks[get_row (self, row)];
  const MsNpuTrack *track = &self->npu->tracks[task->track];

  switch (column)
    {
    case NAME:
      return ms_text (task->name);
    case LAYER:
      return get_name (self, task->layer);
    case ENGINE:
      return ms_text (ms_npu_engines[track->engine].id);
    case TRACK:
      return ms_text (track->name);
    case CLUSTER:
      return get_number (track->cluster);
    case VARIANT:
      return get_number (track->holds_variants ? ms_npu_name_get_variant (task->name) : MS_NONE);
    case LANE:
      return ms_int (task->lane);
    case START:
      return ms_npu_to_us (task->start);
    case DURATION:
      return ms_npu_to_us (task->end - task->start);
    default:
      return track->engine == MS_NPU_SHAVE
                 ? ms_npu_get_count_arg (task, column == ACTIVE ? "Active cycles" : "Stall cycles")
                 : ms_null ();
    }
}

static MsRef
get_task_ref (gconstpointer data, guint32 row)
{
  const Listing *self = data;

  return ms_ref (get_row (self, row) < self->npu->n_tasks ? MS_REF_TASK : MS_REF_SLICE, get_row (self, row));
}

static int
compare_durations (gconstpointer left, gconstpointer right, gpointer tasks)
{
  const MsNpuTask *a = (MsNpuTask *) tasks + *(const guint32 *) left,
                  *b = (MsNpuTask *) tasks + *(const guint32 *) right;

  return MS_COMPARE (b->end - b->start, a->end - a->start);
}

MsReport *
ms_npu_tasks_report (MsRun *run, MsNpuTaskChoice choice)
{
  static const MsColumn columns[] = {
    { "name", N_ ("Task"), MS_UNIT_TEXT },
    { "layer", NULL, MS_UNIT_NAME },
    { "engine", NULL, MS_UNIT_TEXT },
    { "track", N_ ("Track"), MS_UNIT_TEXT },
    { "cluster", N_ ("Cluster"), MS_UNIT_NUMBER },
    { "variant", NULL, MS_UNIT_NUMBER },
    { "lane", N_ ("Lane"), MS_UNIT_NUMBER },
    { "start_us", N_ ("Start"), MS_UNIT_US },
    { "duration_us", N_ ("Duration"), MS_UNIT_US },
    { "active_cycles", N_ ("Active cycles"), MS_UNIT_NUMBER },
    { "stall_cycles", N_ ("Stall cycles"), MS_UNIT_NUMBER },
  };
  static const MsTableSource source = { get_task_cell, get_task_ref, free_listing };
  const MsNpu *npu = ms_npu_get (run);
  Listing self = { ms_run_ref (run), npu, ms_npu_list_tasks (npu, choice.with_variants) };
  guint32 layer = choice.layer != NULL ? ms_string_pool_find (run->names, choice.layer) : MS_NONE, kept = 0;
  MsReport *report = ms_report_new (_ ("Tasks"));

  if (choice.layer != NULL && layer >= npu->n_layer_names)
    ms_warn (report->notices, _ ("There is no layer named “%s”."), choice.layer);
  for (guint32 i = 0; i < self.rows->len; i++)
    {
      guint32 task = get_row (&self, i);

      if ((choice.layer == NULL || npu->tasks[task].layer == layer)
          && (choice.engine < 0 || (int) ms_npu_get_track (npu, task)->engine == choice.engine))
        g_array_index (self.rows, guint32, kept++) = task;
    }
  g_array_set_size (self.rows, kept);
  if (choice.order == MS_NPU_BY_DURATION)
    g_array_sort_with_data (self.rows, compare_durations, npu->tasks);
  ms_report_add_table (report, ms_table_new_computed ("tasks", _ ("Tasks"), columns, G_N_ELEMENTS (columns),
                                                      count_kept (self.rows, choice.limit), &source,
                                                      g_memdup2 (&self, sizeof self)));
  return report;
}
