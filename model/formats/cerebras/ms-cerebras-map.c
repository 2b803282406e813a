/* The map of the fabric. It has the rows and columns in which some tile has records, and one empty one for
 * each gap between them, so that a few tiles of a whole wafer can all be seen. */

#include "model/core/ms-sort.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

/* More than twice the tiles of a wafer. */
#define MAX_CELLS (1 << 21)

/* Sets each tile's position along one side. Returns the titles of that side. */
static GPtrArray *
place_tiles (const MsCerebras *self, gboolean is_x, guint32 *positions)
{
  g_autofree MsKeyed *order = g_new (MsKeyed, self->tiles->len + 1);
  GPtrArray *titles = g_ptr_array_new_with_free_func (g_free);

  for (guint t = 0; t < self->tiles->len; t++)
    {
      guint32 index = ((const MsTile *) self->tiles->pdata[t])->index;

      order[t] = (MsKeyed){ is_x ? index % self->width : index / self->width, t };
    }
  ms_sort_keyed (order, self->tiles->len);
  for (guint i = 0; i < self->tiles->len; i++)
    {
      if (i > 0 && order[i].key > order[i - 1].key + 1)
        g_ptr_array_add (titles, g_strdup ("…"));
      if (i == 0 || order[i].key > order[i - 1].key)
        g_ptr_array_add (titles, g_strdup_printf ("%u", (guint) order[i].key));
      positions[order[i].index] = titles->len - 1;
    }
  return titles;
}

MsGrid *
ms_cerebras_build_map (MsRun *run, guint measure, const MsCallScope *range, MsJob *job, GError **error)
{
  const MsCerebras *self = run->records;
  g_autofree guint32 *x = ms_indexes_new (self->tiles->len), *y = ms_indexes_new (self->tiles->len);
  g_autoptr (GPtrArray) columns = place_tiles (self, TRUE, x), rows = place_tiles (self, FALSE, y);

  if ((guint64) rows->len * columns->len > MAX_CELLS)
    {
      ms_fail (error, MS_ERROR_LIMIT, _ ("A map of these tiles would have more than %d cells."), MAX_CELLS);
      return NULL;
    }

  MsGrid *grid = ms_grid_new (rows->len, columns->len, MS_UNIT_NUMBER);

  for (guint i = 0; i < rows->len; i++)
    grid->row_titles[i] = g_steal_pointer (&rows->pdata[i]);
  for (guint i = 0; i < columns->len; i++)
    grid->column_titles[i] = g_steal_pointer (&columns->pdata[i]);
  grid->scale = 1;
  for (guint t = 0; t < self->tiles->len; t++)
    {
      const MsTile *tile = self->tiles->pdata[t];
      guint32 value = ms_tile_measure (tile, measure, range->has_range ? range->from : 0,
                                       range->has_range ? range->until : G_MAXINT64);

      grid->scale = MAX (grid->scale, value);
      ms_grid_add (grid, y[t], x[t], value, ms_ref (MS_REF_GROUP, tile->index));
    }
  return grid;
}
