#include "model/core/ms-tensor-survey.h"

#include <math.h>

#define N_BINS 32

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

  MsPlot *plot = ms_plot_new (_ ("value"), MS_UNIT_DIGITS, MS_UNIT_NUMBER);

  for (int i = 0; i < (range > 0 ? N_BINS : 1); i++)
    *ms_array_push (plot->bins, MsPlotBin) =
        (MsPlotBin){ statistics->least + range * i / N_BINS, statistics->least + range * (i + 1) / N_BINS,
                     (double) binning.counts[i] };
  if (statistics->least < 0 && statistics->greatest > 0)
    ms_plot_add_mark (plot, 0, "%s", _ ("zero"));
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

static gboolean
reduce_piece (const MsTensor *tensor, const MsTensorPiece *piece, gpointer data)
{
  MsHeatMap *map = data;
  guint64 columns = ms_tensor_get_columns (tensor);
  guint packing = ms_dtype_get_packing (tensor->dtype);

  for (gsize i = 0; i < piece->count;)
    {
      guint64 column = (piece->first + i) % columns - map->region.column,
              row = (piece->first + i) / columns % ms_tensor_get_rows (tensor) - map->region.row,
              in_block =
                  MIN (map->block_columns - column % map->block_columns, map->region.n_columns - column);
      MsHeatCell *cell = &map->cells[row / map->block_rows * map->n_columns + column / map->block_columns];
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
ms_tensor_new_heat_map (const MsTensor *self, guint64 plane, MsRegion region, MsJob *job, GError **error)
{
  guint64 block_rows = divide_up (region.n_rows, MS_HEAT_SIDE),
          block_columns = divide_up (region.n_columns, MS_HEAT_SIDE);
  gsize n_rows = divide_up (region.n_rows, block_rows),
        n_columns = divide_up (region.n_columns, block_columns);
  g_autofree MsHeatMap *map = g_malloc (sizeof *map + n_rows * n_columns * sizeof (MsHeatCell));

  *map = (MsHeatMap){ region,   block_rows, block_columns, (guint) n_rows, (guint) n_columns,
                      INFINITY, -INFINITY };
  for (gsize i = 0; i < n_rows * n_columns; i++)
    map->cells[i] = (MsHeatCell){ 0, G_MAXUINT64 };

  /* Whole rows are neighbours in the file, and are read as one. */
  guint64 columns = ms_tensor_get_columns (self), step = region.n_columns == columns ? region.n_rows : 1;

  for (guint64 row = region.row; row < region.row + region.n_rows; row += step)
    {
      guint64 from = (plane * ms_tensor_get_rows (self) + row) * columns + region.column;

      if (from >= self->n_available)
        break;
      if (!ms_tensor_visit (self, from, from + step * region.n_columns, reduce_piece, map, job, error))
        return NULL;
    }
  return g_steal_pointer (&map);
}
