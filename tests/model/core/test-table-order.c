#include "model/core/ms-table-order.h"
#include "tests/support/ms-test.h"

static void
assert_order (MsTableOrder order, const char *expected)
{
  static const MsColumn columns[] = { { "name", "Name", MS_UNIT_TEXT }, { "size", "Size", MS_UNIT_NUMBER } };
  const MsValue rows[][2] = { { ms_text ("t10"), ms_real (-1) },
                              { ms_text ("t9"), ms_null () },
                              { ms_text ("QK(t2)"), ms_int (3) },
                              { ms_text ("t9a"), ms_real (3) },
                              { ms_null (), ms_real (0.5) } };
  g_autoptr (MsTable) table = ms_table_new ("rows", "Rows", columns, G_N_ELEMENTS (columns));
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint32 i = 0; i < G_N_ELEMENTS (rows); i++)
    ms_table_add_row (table, ms_ref (MS_REF_TASK, i), rows[i]);

  g_autoptr (MsTable) arranged = ms_table_arrange (table, order, NULL, NULL);

  for (guint32 i = 0; i < arranged->n_rows; i++)
    g_string_append_printf (actual, "%u", ms_table_get_ref (arranged, i).index);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_sorting (void)
{
  assert_order ((MsTableOrder){ NULL, 0, FALSE }, "21304");
  assert_order ((MsTableOrder){ NULL, 0, TRUE }, "03124");
  assert_order ((MsTableOrder){ NULL, 1, FALSE }, "04231");
  assert_order ((MsTableOrder){ NULL, 1, TRUE }, "23401");
}

static void
test_filtering (void)
{
  assert_order ((MsTableOrder){ "T9", -1 }, "13");
  assert_order ((MsTableOrder){ "^t\\d+$", -1 }, "01");
  assert_order ((MsTableOrder){ "qk(t2)", -1 }, "2");
  assert_order ((MsTableOrder){ "(t", -1 }, "2");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/table/sorting", test_sorting);
  g_test_add_func ("/table/filtering", test_filtering);
  return g_test_run ();
}
