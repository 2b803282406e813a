#include "model/formats/simpler/ms-simpler.h"
#include "tests/support/ms-test.h"

#include <glib/gstdio.h>
#include <utime.h>

static void
assert_name (const MsNameMap *map, gint32 func, const char *expected)
{
  g_autoptr (GString) name = g_string_new (NULL);

  ms_name_map_append (map, func, name);
  g_assert_cmpstr (name->str, ==, expected);
}

static void
test_kernel_config (void)
{
  g_autoptr (GPtrArray) notices = ms_notices_new ();
  g_autoptr (GError) error = NULL;
  const char *source = "KERNELS = [{'func_id': 9, 'name': 'replaced'}]\r\n"
                       "KERNELS = [  # ] {\r\n"
                       "  {'name': \"a]#\\u00e9\\x41\", 'f': lambda x: {'name': 'inner'}, 'func_id': 0},\r\n"
                       "  {'func_id': 0x1_0, 'name': r'b\\n'}, {'func_id': 2, 'name': '''it's'''},\r\n"
                       "  {'func_id': 1 + 2, 'name': 'sum'}, {'func_id': 4, 'name': f'{x}'}, "
                       "make({'func_id': 5, 'name': 'call'}),\r\n"
                       "]\r\n"
                       "if x:\r\n  KERNELS = []\r\n"
                       "'''\r\nKERNELS = []\r\n'''";
  g_autoptr (MsNameMap) map =
      ms_name_map_read_kernel_config (ms_test_write ("kernel_config.py", source, -1), notices, NULL);

  g_assert_cmpuint (g_hash_table_size (map->names), ==, 3);
  assert_name (map, 0, "a]#éA");
  assert_name (map, 16, "b\\n");
  assert_name (map, 2, "it's");
  assert_name (map, 702, "func_702_aaa");
  g_assert_cmpuint (notices->len, ==, 1);
  g_assert_null (
      ms_name_map_read_kernel_config (ms_test_write ("other.py", "KERNELS = make('\\", -1), notices, &error));
  g_assert_nonnull (strstr (error->message, "KERNELS"));
}

static void
assert_chosen (const char *expected)
{
  g_autoptr (MsRun) run = ms_test_load (ms_test_path ("run"));

  assert_name (ms_simpler_get (run)->name_map, 0, expected);
  g_assert_true (ms_test_has_notice (run, expected));
  const MsChoice *choice = run->choices->pdata[0];

  g_assert_cmpuint (choice->values->len, ==, 2);
  g_assert_nonnull (strstr (choice->labels->pdata[choice->chosen], expected));
}

static void
test_newest_map_is_taken (void)
{
  const char *first = ms_test_write_json ("run/name_map_one.json", "{'0': 'one'}"),
             *second = ms_test_write_json ("run/name_map_two.json", "{'0': 'two'}");

  ms_test_write_json ("run/deps.json", "{'edges': []}");
  g_assert_no_errno (g_utime (first, &(struct utimbuf){ 2000, 2000 }));
  g_assert_no_errno (g_utime (second, &(struct utimbuf){ 1000, 1000 }));
  assert_chosen ("one");
  g_assert_no_errno (g_utime (second, &(struct utimbuf){ 2000, 2000 }));
  assert_chosen ("two");
}

static MsRun *
load_task (const char *members)
{
  return ms_test_load (
      ms_test_write_json ("deps.json", "{'edges': [], 'tasks': [{'task_id': 1, %s}]}", members));
}

static void
test_kernel_ids_are_not_lost_silently (void)
{
  g_autoptr (MsRun) quoted = load_task ("'kernel_ids': ['-1', '7', null], 'block_num': '4'");
  g_autoptr (MsRun) real = load_task ("'kernel_ids': [-1, 7.0, -1], 'block_num': 4.0");

  ms_test_assert_report (quoted, "deps", "{'nodes': [{'kernel_ids': [-1, 7, -1], 'block_num': 4}]}");
  g_assert_false (ms_test_has_notice (quoted, "kernel_ids"));
  g_assert_true (ms_test_has_notice (real, "2 values of kernel_ids"));
}

static void
test_labels_read_back (void)
{
  static const struct
  {
    MsRuntime runtime;
    guint64 id;
    const char *label;
  } cases[] = {
    { MS_RUNTIME_TMR, 7, "r0t7" },
    { MS_RUNTIME_UNSTATED, 7, "t7" },
    { MS_RUNTIME_UNSTATED, 0x200000001, "r2t1" },
    { MS_RUNTIME_HBG, 7, "t7" },
    { MS_RUNTIME_HBG, 0x4000000300000005, "g3t5" },
    { MS_RUNTIME_HBG, 0x8000000000000002, "p2" },
    { MS_RUNTIME_HBG, 0xc000000000000002, "0xc000000000000002" },
    { MS_RUNTIME_TMR, 0x10000000000, "0x0000010000000000" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) label = g_string_new (NULL);
      guint64 id = 0;

      ms_task_id_append_label (label, cases[i].runtime, cases[i].id);
      g_assert_cmpstr (label->str, ==, cases[i].label);
      g_assert_true (ms_task_id_parse (cases[i].runtime, label->str, &id));
      g_assert_cmpuint (id, ==, cases[i].id);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/names/kernel-config", test_kernel_config);
  g_test_add_func ("/names/newest-map-is-taken", test_newest_map_is_taken);
  g_test_add_func ("/names/kernel-ids-are-not-lost-silently", test_kernel_ids_are_not_lost_silently);
  g_test_add_func ("/names/labels-read-back", test_labels_read_back);
  return g_test_run ();
}
