#include "model/core/ms-id-map.h"
#include "model/core/ms-text.h"
#include "tests/support/ms-test.h"

#include <math.h>

static guint64
random_bits (GRand *random)
{
  return ms_pair_key (g_rand_int (random), g_rand_int (random));
}

static int
compare_keyed (gconstpointer a, gconstpointer b, gpointer data)
{
  return MS_COMPARE (((const MsKeyed *) a)->key, ((const MsKeyed *) b)->key);
}

static void
test_sort_is_stable (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 100; round++)
    {
      int count = g_rand_int_range (random, 1, round % 10 == 0 ? 9000 : 200);
      guint64 mask = random_bits (random);
      g_autofree MsKeyed *items = g_new (MsKeyed, count);

      for (int thinning = round % 5; thinning > 0; thinning--)
        mask &= random_bits (random);
      for (int i = 0; i < count; i++)
        items[i] = (MsKeyed){ random_bits (random) & mask, (guint32) i };

      g_autofree MsKeyed *expected = g_memdup2 (items, count * sizeof *items);

      g_qsort_with_data (expected, count, sizeof *items, compare_keyed, NULL);
      ms_sort_keyed (items, (gsize) count);
      g_assert_cmpmem (items, count * sizeof *items, expected, count * sizeof *items);
    }
}

static void
test_id_map_and_pool (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (GHashTable) expected = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (MsStringPool) pool = ms_string_pool_new ();
  g_auto (MsIdMap) map = { 0 };

  for (int i = 0; i < 20000; i++)
    {
      guint64 key = (guint64) g_rand_int_range (random, 0, 300) << g_rand_int_range (random, 0, 64);
      g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, key);

      if (!g_hash_table_contains (expected, text))
        g_hash_table_insert (expected, g_strdup (text), GUINT_TO_POINTER (g_hash_table_size (expected)));

      guint number = GPOINTER_TO_UINT (g_hash_table_lookup (expected, text));

      g_assert_cmpuint (ms_id_map_number (&map, key), ==, number);
      g_assert_cmpuint (ms_string_pool_intern (pool, text, -1), ==, number);
      g_assert_cmpstr (ms_string_pool_get (pool, number), ==, text);
    }
  g_assert_cmpuint (ms_id_map_lookup (&map, G_MAXUINT64), ==, MS_NONE);
  g_assert_cmpstr (ms_string_pool_get (pool, ms_string_pool_intern (pool, "a\xff\0b", 4)), ==,
                   "a\uFFFD\uFFFDb");
}

static void
test_reals_read_back (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20000; i++)
    {
      double value =
          g_rand_int_range (random, -100000, 100000) / (i % 2 ? 1000.0 : g_rand_int_range (random, 1, 999));

      ms_append_real (g_string_truncate (text, 0), value);
      g_assert_cmpfloat (g_ascii_strtod (text->str, NULL), ==, value);
    }
  ms_append_real (g_string_truncate (text, 0), 0.05);
  g_assert_cmpstr (text->str, ==, "0.05");
}

static void
test_families (void)
{
  static const char *const cases[][2] = { { "gate_0_aic", "gate" },
                                          { "mm_1_2", "mm_1" },
                                          { "a_aic_3", "a_aic" },
                                          { "x_gamma0", "x_gamma0" },
                                          { "k_", "k_" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpuint (ms_name_get_family_length (cases[i][0]), ==, strlen (cases[i][1]));
}

static void
test_numbers_match_printf (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 power = 1;

  for (int round = 0; round < 20000; round++, power = round % 20 == 0 ? 1 : power * 10)
    {
      guint64 whole = round < 40 ? power - round / 20 : random_bits (random) >> round % 64;
      guint decimals = (guint) g_rand_int_range (random, 0, 5),
            digits = (guint) g_rand_int_range (random, 1, 18);
      /* Many lie on or beside a half of the last decimal. */
      double real =
          (double) (gint64) (round % 3 ? whole : -whole) / (round % 2 ? 2000 : pow (10, round % 23));
      g_autofree char *expected = g_strdup_printf ("%" G_GUINT64_FORMAT " %.*f %.*g", whole, (int) decimals,
                                                   real, (int) digits, real);

      ms_append_uint (g_string_truncate (text, 0), whole);
      ms_append_fixed (g_string_append_c (text, ' '), real, decimals);
      ms_append_digits (g_string_append_c (text, ' '), real, digits);
      g_assert_cmpstr (text->str, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/sort/is-stable", test_sort_is_stable);
  g_test_add_func ("/id-map-and-pool/number-by-arrival", test_id_map_and_pool);
  g_test_add_func ("/text/reals-read-back", test_reals_read_back);
  g_test_add_func ("/text/numbers-match-printf", test_numbers_match_printf);
  g_test_add_func ("/names/families", test_families);
  return g_test_run ();
}
