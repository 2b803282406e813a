#include "model/core/ms-tensor-survey.h"
#include "tests/support/ms-test.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static guint64
pick (GRand *random, guint64 count)
{
  return (guint64) g_rand_int_range (random, 0, (gint32) count);
}

static MsHeatCell
reduce_naively (const float *values,
                const MsTensor *tensor,
                guint64 plane,
                const MsHeatMap *map,
                guint64 index)
{
  guint64 top = index / map->n_columns * map->block_rows, left = index % map->n_columns * map->block_columns;
  MsHeatCell cell = { 0, G_MAXUINT64 };

  for (guint64 row = top; row < MIN (top + map->block_rows, map->region.n_rows); row++)
    for (guint64 column = left; column < MIN (left + map->block_columns, map->region.n_columns); column++)
      {
        guint64 element = (plane * tensor->shape[1] + map->region.row + row) * tensor->shape[2]
                          + map->region.column + column;

        if (element < tensor->n_available && !isnan (cell.value)
            && (cell.element == G_MAXUINT64 || isnan (values[element])
                || fabsf (values[element]) > fabs (cell.value)))
          cell = (MsHeatCell){ values[element], element };
      }
  return cell;
}

static void
test_any_region_is_reduced (void)
{
  static const guint64 shape[] = { 2, 2 * MS_HEAT_SIDE + 9, MS_HEAT_SIDE + 45 };
  g_autoptr (GRand) random = ms_test_new_random ();
  MsTensor tensor = { MS_DTYPE_FLOAT32, 3, shape, shape[0] * shape[1] * shape[2] };
  g_autofree float *values = g_new (float, tensor.n_elements);
  struct stat status;

  for (guint64 i = 0; i < tensor.n_elements; i++)
    values[i] = pick (random, 500) == 0 ? NAN : (float) g_rand_double_range (random, -9, 9);
  tensor.path = ms_test_write ("args.bin", values, (gssize) (tensor.n_elements * sizeof *values));
  tensor.fd = open (tensor.path, O_RDONLY);
  g_assert_no_errno (fstat (tensor.fd, &status));
  tensor.modified = status.st_mtim;
  for (int trial = 0; trial < 40; trial++)
    {
      MsRegion region = { pick (random, shape[1] / 2), trial % 2 == 0 ? 0 : pick (random, 40) };
      guint64 plane = pick (random, shape[0]);

      region.n_rows = 1 + pick (random, shape[1] - region.row);
      region.n_columns = trial % 2 == 0 ? shape[2] : 1 + pick (random, shape[2] - region.column);
      tensor.n_available = trial % 3 == 0 ? pick (random, tensor.n_elements) : tensor.n_elements;

      g_autofree MsHeatMap *map = ms_tensor_new_heat_map (&tensor, plane, region, NULL, NULL);

      g_assert_cmpuint (MAX (map->n_rows, map->n_columns), <=, MS_HEAT_SIDE);
      g_assert_cmpuint (map->n_rows * map->block_rows, >=, region.n_rows);
      g_assert_cmpuint (map->n_columns * map->block_columns, >=, region.n_columns);
      for (guint i = 0; i < map->n_rows * map->n_columns; i++)
        g_assert_cmpuint (map->cells[i].element, ==, reduce_naively (values, &tensor, plane, map, i).element);
    }
  close (tensor.fd);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/tensor/any-region-is-reduced", test_any_region_is_reduced);
  return g_test_run ();
}
