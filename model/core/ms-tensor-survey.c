#include "model/core/ms-tensor-survey.h"

#include <math.h>

#define N_BINS 32
#define MAX_HEAT_SIDE 256

static gboolean
measure_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  MsTensorStatistics totals = *(MsTensorStatistics *) data;
  gsize size = ms_dtype_get_size (tensor->dtype), count = piece->count * ms_dtype_get_packing (tensor->dtype);
  double sum = 0;

  for (gsize i = 0; i < count; i++)
    {
      double value = piece->values[i];

      if (G_UNLIKELY (!isfinite (value)))
        {
          *(isnan (value) ? &totals.n_nan : &totals.n_infinite) += 1;
          continue;
        }
      totals.n_finite++;
      totals.n_zero += value == 0;
      totals.least = MIN (totals.least, value);
      totals.greatest = MAX (totals.greatest, value);
      sum += value;
    }
  for (gsize i = 0; piece->base != NULL && i < piece->count; i++)
    totals.n_changed += memcmp (piece->bytes + i * size, piece->base + i * size, size) != 0;
  totals.sum += sum;
  *(MsTensorStatistics *) data = totals;
  return TRUE;
}

gboolean
ms_tensor_measure (const MsTensor *self, MsTensorStatistics *statistics, MsJob *job, GError **error)
{
  *statistics = (MsTensorStatistics){ .least = INFINITY, .greatest = -INFINITY };
  return ms_tensor_visit (self, 0, G_MAXUINT64, measure_piece, statistics, job, error);
}

typedef struct
{
  double least, scale;
  guint64 counts[N_BINS];
} Binning;

static gboolean
bin_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  Binning *binning = data;

  for (gsize i = 0; i < piece->count * ms_dtype_get_packing (tensor->dtype); i++)
    if (isfinite (piece->values[i]))
      {
        double bin = (piece->values[i] - binning->least) * binning->scale;

        binning->counts[(int) CLAMP (bin, 0, N_BINS - 1)]++;
      }
  return TRUE;
}

MsPlot *
ms_tensor_new_histogram (const MsTensor *self,
                         const MsTensorStatistics *statistics,
                         MsJob *job,
                         GError **error)
{
  double range = statistics->greatest - statistics->least;
  Binning binning = { statistics->least, range > 0 ? N_BINS / range : 0 };

  if (!ms_tensor_visit (self, 0, G_MAXUINT64, bin_piece, &binning, job, error))
    return NULL;

  MsPlot *plot = ms_plot_new (_ ("from least to greatest"), MS_UNIT_PERCENT, MS_UNIT_NUMBER);

  for (int i = 0; i < N_BINS; i++)
    *ms_array_push (plot->bins, MsPlotBin) =
        (MsPlotBin){ 100.0 * i / N_BINS, 100.0 * (i + 1) / N_BINS, (double) binning.counts[i] };
  if (statistics->least < 0 && statistics->greatest > 0)
    ms_plot_add_mark (plot, ms_percent (-statistics->least, range), "%s", _ ("zero"));
  return plot;
}

static gboolean
search_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer found)
{
  guint packing = ms_dtype_get_packing (tensor->dtype);

  for (gsize i = 0; i < piece->count * packing; i++)
    if (!isfinite (piece->values[i]))
      {
        *(guint64 *) found = piece->first + i / packing;
        return FALSE;
      }
  return TRUE;
}

gboolean
ms_tensor_find_nonfinite (const MsTensor *self, guint64 from, guint64 *found, MsJob *job, GError **error)
{
  *found = G_MAXUINT64;
  return ms_tensor_visit (self, from, G_MAXUINT64, search_piece, found, job, error)
         && (*found != G_MAXUINT64 || ms_tensor_visit (self, 0, from, search_piece, found, job, error));
}

typedef struct
{
  MsHeatMap *map;
  guint64 block_rows, block_columns;
} Reduction;

static gboolean
reduce_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  const Reduction *reduction = data;
  MsHeatMap *map = reduction->map;
  guint64 columns = ms_tensor_get_columns (tensor);
  guint packing = ms_dtype_get_packing (tensor->dtype);

  for (gsize i = 0; i < piece->count;)
    {
      guint64 column = (piece->first + i) % columns,
              row = (piece->first + i) / columns % ms_tensor_get_rows (tensor),
              in_block = MIN (reduction->block_columns - column % reduction->block_columns, columns - column);
      MsHeatCell *cell =
          &map->cells[row / reduction->block_rows * map->n_columns + column / reduction->block_columns];
      gsize end = MIN (piece->count, i + in_block);

      for (gsize k = i * packing; k < end * packing; k++)
        {
          double value = piece->values[k];

          if (cell->element == G_MAXUINT64 || fabs (value) > fabs (cell->value)
              || (isnan (value) && !isnan (cell->value)))
            *cell = (MsHeatCell){ value, piece->first + k / packing };
          if (isfinite (value))
            {
              map->least = MIN (map->least, value);
              map->greatest = MAX (map->greatest, value);
            }
        }
      i = end;
    }
  return TRUE;
}

static guint64
divide_up (guint64 count, guint64 by)
{
  return count > 0 ? (count - 1) / by + 1 : 1;
}

MsHeatMap *
ms_tensor_new_heat_map (const MsTensor *self, guint64 plane, MsJob *job, GError **error)
{
  guint64 rows = ms_tensor_get_rows (self), columns = ms_tensor_get_columns (self);
  Reduction reduction = { NULL, divide_up (rows, MAX_HEAT_SIDE), divide_up (columns, MAX_HEAT_SIDE) };
  gsize n_rows = divide_up (rows, reduction.block_rows),
        n_columns = divide_up (columns, reduction.block_columns);
  g_autofree MsHeatMap *map = reduction.map =
      g_malloc (sizeof *map + n_rows * n_columns * sizeof (MsHeatCell));

  *map = (MsHeatMap){ (guint) n_rows, (guint) n_columns, INFINITY, -INFINITY };
  for (gsize i = 0; i < n_rows * n_columns; i++)
    map->cells[i] = (MsHeatCell){ 0, G_MAXUINT64 };
  if (!ms_tensor_visit (self, plane * rows * columns, (plane + 1) * rows * columns, reduce_piece, &reduction,
                        job, error))
    return NULL;
  return g_steal_pointer (&map);
}
