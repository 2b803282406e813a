#include "model/core/ms-table-order.h"

#include "model/core/ms-matcher.h"
#include "model/core/ms-sort.h"

#define CHECK_EVERY 4096

typedef struct
{
  MsTable *table;
  MsKeyed *rows;
} Arrangement;

static MsValue
get_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Arrangement *self = data;

  return ms_table_get_cell (self->table, self->rows[row].index, column, scratch);
}

static MsRef
get_ref (gconstpointer data, guint32 row)
{
  const Arrangement *self = data;

  return ms_table_get_ref (self->table, self->rows[row].index);
}

static void
free_arrangement (gpointer data)
{
  Arrangement *self = data;

  ms_table_unref (self->table);
  g_free (self->rows);
  g_free (self);
}

static gboolean
matches (const MsTable *table, guint32 row, const MsMatcher *matcher, GString *scratch)
{
  for (guint column = 0; column < table->n_columns; column++)
    {
      if (table->columns[column].title == NULL || ms_unit_is_numeric (table->columns[column].unit))
        continue;

      MsValue value = ms_table_get_cell (table, row, column, scratch);

      if (ms_value_has_text (value) && ms_matcher_test (matcher, value.text))
        return TRUE;
    }
  return FALSE;
}

/* Bytewise, but with runs of digits as numbers, so that t9 comes before t10. */
static int
compare_texts (gconstpointer left, gconstpointer right, gpointer texts)
{
  const char *a = ms_string_pool_get (texts, *(const guint32 *) left),
             *b = ms_string_pool_get (texts, *(const guint32 *) right);

  while (*a != '\0' && *b != '\0')
    {
      gsize a_digits = g_ascii_isdigit (*a) ? strspn (a, "0123456789") : 0,
            b_digits = g_ascii_isdigit (*b) ? strspn (b, "0123456789") : 0;
      gsize length = a_digits > 0 && b_digits > 0 ? a_digits : 1;
      int order = a_digits > 0 && b_digits > 0 && a_digits != b_digits ? MS_COMPARE (a_digits, b_digits)
                                                                       : memcmp (a, b, length);

      if (order != 0)
        return order;
      a += length;
      b += length;
    }
  return MS_COMPARE ((guchar) *a, (guchar) *b);
}

/* Returns the place of each of @texts in sorted order. */
static guint32 *
rank_texts (MsStringPool *texts)
{
  guint32 count = ms_string_pool_get_count (texts), *ranks = g_new (guint32, count + 1);
  g_autofree guint32 *sorted = g_new (guint32, count + 1);

  for (guint32 i = 0; i < count; i++)
    sorted[i] = i;
  g_qsort_with_data (sorted, (int) count, sizeof *sorted, compare_texts, texts);
  for (guint32 i = 0; i < count; i++)
    ranks[sorted[i]] = i;
  return ranks;
}

static void
sort_rows (const MsTable *table, MsTableOrder order, MsKeyed *rows, guint32 count, MsJob *job)
{
  g_autoptr (MsStringPool) texts = ms_string_pool_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree guint8 *types = g_new0 (guint8, count + 1);

  for (guint32 i = 0; i < count; i++)
    {
      MsValue value = ms_table_get_cell (table, rows[i].index, (guint) order.column, scratch);

      if (i % CHECK_EVERY == 0 && !ms_job_check (job, NULL))
        return;
      types[i] = ms_value_has_text (value) ? MS_VALUE_TEXT : value.type;
      if (ms_value_has_text (value))
        rows[i].key = ms_string_pool_intern (texts, value.text, -1);
      else
        rows[i].key = value.type == MS_VALUE_ID || value.type == MS_VALUE_BOOL
                          ? value.id
                          : ms_real_key (ms_value_to_real (value));
    }

  g_autofree guint32 *ranks = rank_texts (texts);

  for (guint32 i = 0; i < count; i++)
    {
      guint64 key = types[i] == MS_VALUE_TEXT ? ranks[rows[i].key] : rows[i].key;

      rows[i].key = types[i] == MS_VALUE_NULL ? G_MAXUINT64
                    : order.descending        ? ~key - (key < G_MAXUINT64)
                                              : key;
    }
  ms_sort_keyed (rows, count);
}

MsTable *
ms_table_arrange (MsTable *table, MsTableOrder order, MsJob *job, GError **error)
{
  static const MsTableSource source = { get_cell, get_ref, free_arrangement };
  g_autoptr (MsMatcher) matcher =
      order.filter != NULL && *order.filter != '\0' ? ms_matcher_new (order.filter) : NULL;
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree MsKeyed *rows = g_new (MsKeyed, table->n_rows + 1);
  guint32 count = 0;

  for (guint32 row = 0; row < table->n_rows && (row % CHECK_EVERY != 0 || ms_job_check (job, NULL)); row++)
    if (matcher == NULL || matches (table, row, matcher, scratch))
      rows[count++] = (MsKeyed){ 0, row };
  if (order.column >= 0)
    sort_rows (table, order, rows, count, job);
  if (!ms_job_check (job, error))
    return NULL;

  Arrangement *arrangement = g_new (Arrangement, 1);

  *arrangement = (Arrangement){ ms_table_ref (table), g_steal_pointer (&rows) };
  MsTable *arranged = ms_table_new_computed (table->key, table->title, table->columns, table->n_columns,
                                             count, &source, arrangement);

  arranged->colors = table->colors != NULL ? g_new (guint32, count) : NULL;
  for (guint32 i = 0; table->colors != NULL && i < count; i++)
    arranged->colors[i] = table->colors[arrangement->rows[i].index];
  return arranged;
}

guint32
ms_table_find_arranged (const MsTable *arranged, guint32 row)
{
  const Arrangement *self = arranged->data;

  for (guint32 i = 0; i < arranged->n_rows; i++)
    if (self->rows[i].index == row)
      return i;
  return MS_NONE;
}

guint32
ms_table_get_original_row (const MsTable *arranged, guint32 row)
{
  return ((const Arrangement *) arranged->data)->rows[row].index;
}
