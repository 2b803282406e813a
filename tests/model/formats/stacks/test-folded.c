#include "model/formats/stacks/ms-folded.h"
#include "tests/model/formats/ms-test-shapes.h"

static MsRun *
load (const char *text)
{
  return ms_test_load (ms_test_write ("stacks.txt", text, -1));
}

static MsCallTree *
get_tree (MsRun *run)
{
  return ms_run_get_call_tree (run, NULL, NULL, NULL);
}

static void
test_lines (void)
{
  g_autoptr (MsRun) run = load ("\xef\xbb\xbf# interval: 100\r\n  a;b c;\t2 \r\n\na;;\xff 1.5\nnoise\na "
                                "-3\na 0x10\n 4\na;b 0\na;b c 2e+01");

  ms_test_assert_stacks (get_tree (run), "(unnamed) 4, a;(unnamed);\xef\xbf\xbd 1.5, a;b c 22");
  ms_test_assert_report (run, "info",
                         "{'format': 'folded', 'stacks': 4, 'functions': 5, 'samples': 27.5, "
                         "'samples_before': null, 'max_depth': 3, 'skipped_lines': 3, 'gc_samples': null}");
  g_assert_true (ms_test_has_notice (run, "line 5 of stacks.txt"));
}

static void
test_encodings (void)
{
  g_autoptr (MsRun) returns = load ("a;b 1\ra 2\r");
  g_autoptr (MsRun) wide = ms_test_load (ms_test_write ("wide.txt", "\xff\xfe\xb5\0 \0003\0\r\0\n\0", 12));

  ms_test_assert_stacks (get_tree (returns), "a 2, a;b 1");
  ms_test_assert_stacks (get_tree (wide), "µ 3");
}

static void
test_two_columns (void)
{
  g_autoptr (MsRun) compared = load ("Thread 1 5\nThread 2 0\n");
  g_autoptr (MsOptions) options = ms_options_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  ms_test_assert_report (
      compared, "top",
      "{'total': 5, 'functions': [{'name': 'Thread', 'self': 5, 'self_before': 3, 'total_before': 3}]}");
  ms_options_set (options, &ms_option_no_diff, "", NULL);

  g_autoptr (MsRun) plain = ms_test_try_load (compared->path, options, NULL);

  ms_test_assert_stacks (get_tree (plain), "Thread 1 5");

  /* The line that settles it comes after several batches. */
  for (int i = 0; i < 30000; i++)
    g_string_append (text, "Thread 1 1\n");

  g_autoptr (MsRun) late = load (g_string_append (text, "main 2\n")->str);

  ms_test_assert_stacks (get_tree (late), "Thread 1 30000, main 2");
  ms_test_assert_report (late, "info", "{'functions': 2}");
}

static void
test_directory (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  const char *first = "GARBAGE COLLECTION (mark phase) 3\nmain;RTS: read 2\nExporting 1\n",
             *second = "main;work_[k] 5\nlone 7\n";

  ms_test_gzip (packed, second, strlen (second));
  ms_test_write ("a run/1.folded", first, -1);
  ms_test_write ("a run/2.folded", "", 0);
  ms_test_write ("a run/3.collapsed.gz", packed->str, (gssize) packed->len);
  ms_test_write ("a run/build.log", "other 100\n", -1);

  g_autoptr (MsRun) run = ms_test_load (ms_test_path ("a run"));
  g_autoptr (MsCallTree) tree = get_tree (run);
  guint32 kernel = ms_string_pool_find (run->names, "work_[k]");

  ms_test_assert_report (run, "info",
                         "{'files': 3, 'samples': 18, 'gc_samples': 3, 'rts_samples': 2, "
                         "'unattributed_samples': 0, 'phase_samples': 1, 'bare_leaf_samples': 7}");
  g_assert_true (ms_test_has_notice (run, "deep recursion"));
  g_assert_cmpstr (run->parts[2], ==, "3.collapsed.gz");
  ms_test_assert_stacks (
      ms_run_get_call_tree (run, &(MsCallScope){ .parts = (guint8[]){ 0, 1, 1 } }, NULL, NULL),
      "lone 7, main;work_[k] 5");
  g_assert_cmpuint (ms_call_tree_get_shown_length (tree, kernel), ==, strlen ("work"));
  g_assert_cmphex (ms_call_tree_get_color (tree, kernel), !=, ms_color_for_name ("work_[k]"));
  g_assert_cmphex (ms_call_tree_get_color (tree, ms_string_pool_find (run->names, "RTS: read")), !=,
                   ms_color_for_name ("RTS: read"));
  g_assert_cmphex (ms_call_tree_get_color (tree, ms_string_pool_find (run->names, "main")), ==,
                   ms_color_for_name ("main"));
}

/* Lines borrow frames from the one before, across batches, even where a name is a prefix of another. */
static void
test_shared_prefixes (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  static const char *const stacks[] = { "longername", "longername;a", "longername;a;b", "longername;ab",
                                        "longernames;a" };
  int sums[G_N_ELEMENTS (stacks)] = { 0 };

  for (int i = 0; i < 40000; i++)
    {
      int stack = g_rand_int_range (random, 0, G_N_ELEMENTS (stacks));

      g_string_append_printf (text, "%s %d\n", stacks[stack], i % 7);
      sums[stack] += i % 7;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    g_string_append_printf (expected, "%s%s %d", i > 0 ? ", " : "", stacks[i], sums[i]);

  g_autoptr (MsRun) run = load (text->str);

  ms_test_assert_stacks (get_tree (run), expected->str);
}

static void
test_deep_and_long (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 100000; i++)
    g_string_append_printf (text, "a rather long name for function %d;", i % 2);

  g_autoptr (MsRun) run = load (g_string_append (text, " 3\n")->str);

  ms_test_assert_report (run, "info", "{'max_depth': 100000, 'stacks': 1}");
  ms_test_assert_report (run, "top", "{'functions': [{'self': 3, 'total': 3}, {'self': 0, 'total': 3}]}");
}

static void
test_cut_off (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);

  ms_test_gzip (packed, "a 1\nb 12", strlen ("a 1\nb 12"));

  g_autoptr (MsRun) run =
      ms_test_load (ms_test_write ("cut.folded.gz", packed->str, (gssize) packed->len - 4));

  ms_test_assert_stacks (get_tree (run), "a 1");
  g_assert_true (ms_test_has_notice (run, "cut off"));
}

static void
test_refusals (void)
{
  g_autofree char *separators = g_strnfill (5 << 20, ';');
  g_autofree char *too_deep = g_strconcat ("a 1\n", separators, "leaf 1\n", NULL);

  ms_test_assert_refused (ms_test_write ("empty.folded", "# comment\n", -1), "no samples");
  ms_test_assert_refused (ms_test_write ("notes.txt", "some\nprose\nwith 1\n", -1), "not recognised");
  ms_test_assert_refused (ms_test_write ("deep.folded", too_deep, -1), "line 2");
  g_assert_cmpint (g_mkdir_with_parents (ms_test_path ("profiles"), 0700), ==, 0);
  ms_test_assert_refused (ms_test_path ("profiles"), "Poly/ML");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/folded/lines", test_lines);
  g_test_add_func ("/folded/encodings", test_encodings);
  g_test_add_func ("/folded/two-columns", test_two_columns);
  g_test_add_func ("/folded/directory", test_directory);
  g_test_add_func ("/folded/shared-prefixes", test_shared_prefixes);
  g_test_add_func ("/folded/deep-and-long", test_deep_and_long);
  g_test_add_func ("/folded/cut-off", test_cut_off);
  g_test_add_func ("/folded/refusals", test_refusals);
  return g_test_run ();
}
