#include "model/core/ms-table.h"

#include "model/core/ms-text.h"

#include <math.h>

double
ms_value_to_real (MsValue value)
{
  if (value.type == MS_VALUE_REAL)
    return value.real;
  return value.type == MS_VALUE_INT ? (double) value.integer : 0;
}

static const struct
{
  const char *symbol;
  guint decimals; /* of a real value */
} units[] = {
  [MS_UNIT_TEXT] = { "", 2 },        [MS_UNIT_NAME] = { "", 2 },
  [MS_UNIT_NUMBER] = { "", 2 },      [MS_UNIT_NS] = { "ns", 0 },
  [MS_UNIT_US] = { "µs", 2 },        [MS_UNIT_MS] = { "ms", 3 },
  [MS_UNIT_PERCENT] = { "%", 1 },    [MS_UNIT_SHARE] = { "%", 1 },
  [MS_UNIT_HEX] = { "", 0 },         [MS_UNIT_DIGITS] = { "", 4 },
  [MS_UNIT_CHANGE] = { "", 2 },      [MS_UNIT_US_CHANGE] = { "µs", 2 },
  [MS_UNIT_MS_CHANGE] = { "ms", 3 }, [MS_UNIT_PERCENT_CHANGE] = { "%", 1 },
};

/* Numbers keep their brackets, as a shape is written. Words lose those and their quotes. */
static void
append_list (GString *out, const char *json)
{
  g_autoptr (GString) text = g_string_new (json);

  if (g_str_has_prefix (json, "[\"") && g_str_has_suffix (json, "\"]"))
    g_string_replace (g_string_erase (g_string_truncate (text, text->len - 2), 0, 2), "\",\"", ", ", 0);
  ms_append_printable (out, text->str);
}

void
ms_value_append (GString *out, MsValue value, MsUnit unit)
{
  if (unit >= MS_UNIT_CHANGE && ms_value_to_real (value) > 0)
    g_string_append_c (out, '+');
  switch (value.type)
    {
    case MS_VALUE_NULL:
      g_string_append_c (out, '-');
      break;
    case MS_VALUE_BOOL:
      g_string_append (out, value.integer ? _ ("yes") : _ ("no"));
      break;
    case MS_VALUE_INT:
      if (unit == MS_UNIT_HEX)
        g_string_append_printf (out, "0x%04" G_GINT64_MODIFIER "x", value.id);
      else
        ms_append_int (out, value.integer);
      break;
    case MS_VALUE_REAL:
      if (unit == MS_UNIT_DIGITS)
        g_string_append_printf (out, "%.*g", (int) units[unit].decimals, value.real);
      else if (unit == MS_UNIT_MS && value.real != 0 && fabs (value.real) < 0.1)
        ms_append_fixed (out, value.real, units[unit].decimals + 2);
      else
        ms_append_fixed (out, value.real,
                         unit == MS_UNIT_NUMBER && value.real == floor (value.real) ? 0
                                                                                    : units[unit].decimals);
      break;
    case MS_VALUE_ID:
      ms_append_uint (out, value.id);
      break;
    case MS_VALUE_TEXT:
      ms_append_printable (out, value.text);
      break;
    case MS_VALUE_LIST:
      append_list (out, value.text);
      break;
    }
}

void
ms_value_append_with_unit (GString *out, MsValue value, MsUnit unit)
{
  ms_value_append (out, value, unit);
  if (value.type != MS_VALUE_NULL && *units[unit].symbol != '\0')
    g_string_append_printf (out, " %s", units[unit].symbol);
}

void
ms_column_append_heading (GString *out, const MsColumn *column)
{
  g_string_append (out, _ (column->title));
  if (*units[column->unit].symbol != '\0')
    g_string_append_printf (out, " %s", units[column->unit].symbol);
}

typedef struct
{
  guint n_columns;
  GArray *cells, *refs;
  GStringChunk *texts;
} Store;

static MsValue
store_get_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Store *store = data;

  return g_array_index (store->cells, MsValue, (gsize) row * store->n_columns + column);
}

static MsRef
store_get_ref (gconstpointer data, guint32 row)
{
  return g_array_index (((const Store *) data)->refs, MsRef, row);
}

static void
store_free (gpointer data)
{
  Store *store = data;

  g_array_unref (store->cells);
  g_array_unref (store->refs);
  g_string_chunk_free (store->texts);
  g_free (store);
}

static const MsTableSource store_source = { store_get_cell, store_get_ref, store_free };

MsTable *
ms_table_new (const char *key, const char *title, const MsColumn *columns, guint n_columns)
{
  Store *store = g_new (Store, 1);

  *store = (Store){ n_columns, ms_array_new (MsValue), ms_array_new (MsRef), g_string_chunk_new (1024) };
  return ms_table_new_computed (key, title, columns, n_columns, 0, &store_source, store);
}

void
ms_table_add_row (MsTable *self, MsRef ref, const MsValue *cells)
{
  g_return_if_fail (self->source == &store_source);

  Store *store = self->data;

  for (guint i = 0; i < self->n_columns; i++)
    {
      MsValue cell = cells[i];

      if (ms_value_has_text (cell))
        cell.text = g_string_chunk_insert (store->texts, cell.text);
      g_array_append_val (store->cells, cell);
    }
  g_array_append_val (store->refs, ref);
  self->n_rows++;
}

MsTable *
ms_table_new_computed (const char *key,
                       const char *title,
                       const MsColumn *columns,
                       guint n_columns,
                       guint32 n_rows,
                       const MsTableSource *source,
                       gpointer data)
{
  MsTable *self = g_atomic_rc_box_new (MsTable);

  *self = (MsTable){ key, g_strdup (title), columns, n_columns, n_rows, NULL, source, data };
  return self;
}

MsTable *
ms_table_ref (MsTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_table (gpointer table)
{
  MsTable *self = table;

  g_free (self->title);
  g_free (self->colors);
  self->source->free (self->data);
}

void
ms_table_unref (MsTable *self)
{
  g_atomic_rc_box_release_full (self, clear_table);
}

MsValue
ms_table_get_cell (const MsTable *self, guint32 row, guint column, GString *scratch)
{
  return self->source->get_cell (self->data, row, column, g_string_truncate (scratch, 0));
}

MsRef
ms_table_get_ref (const MsTable *self, guint32 row)
{
  return self->source->get_ref != NULL ? self->source->get_ref (self->data, row) : MS_NO_REF;
}

MsValue
ms_table_find_cell (const MsTable *self, guint32 row, const char *key, GString *scratch)
{
  guint column = 0;

  while (g_strcmp0 (self->columns[column].key, key) != 0)
    column++;
  return ms_table_get_cell (self, row, column, scratch);
}
