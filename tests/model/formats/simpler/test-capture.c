#include "tests/support/ms-test.h"

#define RECORDS "run/chip_swimlane_records.json"
#define HEADER \
  "'chip_swimlane_level': 2, 'metadata': {'clock_freq_hz': 1000000, 'core_types': ['aic', 'aiv', 'aiv']}"

static void
write_companions (void)
{
  ms_test_write_json ("run/name_map.json",
                      "{'callable_id_to_name': {'0': 'mm_aic', '1': 'mm_aiv', '2': 'norm'}}");
  ms_test_write_json ("run/deps.json", "{'tasks': [{'task_id': '1', 'kernel_ids': [-1, 2, -1], 'block_num': "
                                       "2}, {'task_id': '2', 'kernel_ids': [-1, -1, -1]},"
                                       " {'task_id': '3', 'kernel_ids': [0, -1, 1]}], 'edges': [{'pred': "
                                       "'1', 'succ': '2'}, {'pred': '2', 'succ': '3'}]}");
}

/* An SPMD task, a barrier and a MIX task, twice, with cycle counts beyond 2^53. */
static MsRun *
load_two_runs (void)
{
  write_companions ();
  ms_test_write_json (
      RECORDS,
      "{'scheduler_records': {'streams': [{'metrics': [{'record_index': 0, 'shared_at_end': [1, 2, 3], "
      "'novel': [7]}], 'scheduler_id': 2, 'records': ["
      "  {'kind': 'complete', 'start_cycles': 9007199254741021, 'end_cycles': 9007199254741029, "
      "'tasks_processed': 2, 'task_id': null, 'run_epoch': 0},"
      "  {'kind': 'fanout', 'start_cycles': 9007199254741022, 'end_cycles': 9007199254741023, "
      "'tasks_processed': 1, 'run_epoch': 0},"
      "  {'kind': 'dummy_task', 'start_cycles': 9007199254741030, 'end_cycles': 9007199254741030, 'task_id': "
      "2, 'run_epoch': 0}]}]},"
      " 'scheduler_tasks': {'records': [[1, 1, 9007199254741001, 9007199254741025, 0], [2, 1, "
      "9007199254741002, 9007199254741027, 0], [9, 1, 5, 6, 0]], 'producer': 'aicpu'},"
      " 'aicore_tasks': [[1, 1, 1, 9007199254741101, 9007199254741111, 0, 5], [1, 1, 1, 9007199254741005, "
      "9007199254741015, 2, 0], [2, 1, 1, 9007199254741006, 9007199254741020, 2, 0],"
      "  [0, 3, 1, 9007199254741035, 9007199254741045, 0, 0], [2, 3, 2, 9007199254741036, 9007199254741041, "
      "0, 0]], " HEADER "}");
  return ms_test_load (ms_test_path ("run"));
}

static void
test_rows (void)
{
  g_autoptr (MsRun) run = load_two_runs ();

  ms_test_assert_report (
      run, "info",
      "{'shape': 'rows', 'runs': 2, 'rows': 5, 'tasks': 3, 'spmd_tasks': 2, 'mix_tasks': 1, 'span_us': 106, "
      "'unmatched_scheduler_rows': 1, 'rows_without_scheduler': 3, 'edges': 2, 'arrows': 3, 'lanes': ["
      " {'tid': 30020, 'name': 'Sched_2', 'first': 'complete(2)'}, {'tid': 30021, 'first': 'resolve(1)'}, "
      "{'pid': 3, 'tid': 10010}, {'pid': 3, 'tid': 10020},"
      " {'pid': 4, 'name': 'AIC_0', 'first': 'mm_aic(t3)'}, {'name': 'AIV_1', 'slices': 2, 'first': "
      "'norm_spmd(t1)'}, {'name': 'AIV_2'}, {'tid': 19002, 'first': 'dummy(t2)'}]}");
  ms_test_assert_report (
      run, "stats",
      "{'count': 2, 'total_test_time_us': 26, 'functions': [{'name': 'norm', 'avg_exec_us': 12, "
      "'avg_head_us': 4, 'avg_tail_us': 8.5, 'avg_local_setup_us': 2}]}");
  ms_test_assert_report (run, "critical-path",
                         "{'runs': [{'run_epoch': 0, 'makespan_us': 40, 'data_wait_us': 15, 'observed_path': "
                         "[{'task': 't1'}, {'name': 'mm_aic'}]}, {'run_epoch': 5, 'makespan_us': 10}]}");
  g_assert_true (ms_test_has_notice (run, "no core row"));
}

static void
test_following_passes_barriers (void)
{
  g_autoptr (MsRun) run = load_two_runs ();
  g_autoptr (GString) label = g_string_new (NULL);
  MsRef task = ms_run_find (run, "mm_aic(t3)"), producer = ms_run_follow (run, task, MS_UPSTREAM);
  g_autoptr (GArray) slices = ms_run_list_slices (run, producer);

  ms_run_append_label (run, producer, label);
  g_assert_cmpstr (label->str, ==, "t1");
  g_assert_cmpuint (slices->len, ==, 4);
  g_assert_true (ms_ref_equal (ms_run_follow (run, producer, MS_DOWNSTREAM), task));
  g_assert_true (ms_ref_equal (ms_run_find (run, "0x3"), task));
  g_assert_cmpint (ms_run_find (run, "norm").kind, ==, MS_REF_NAME);
  g_autofree guint8 *family = ms_run_flag_names (run, ms_run_find (run, "mm"));

  g_assert_true (family[ms_run_find (run, "mm_aiv").index] && !family[ms_run_find (run, "norm").index]);
  ms_test_assert_report (run, "top",
                         "{'unit': 'ns', 'total': 49000, 'functions': [{'name': 'norm', 'self': 34000, "
                         "'total': 34000}, {'name': 'mm_aic'}, {'name': 'mm_aiv'}, {'name': 'AIC', 'total': "
                         "10000}, {'name': 'AIV'}, {'name': 'mm', 'total': 15000}]}");
  g_assert_cmpint (ms_run_find (run, "t9").kind, ==, MS_REF_NONE);
}

static void
test_every_bar_is_described (void)
{
  g_autoptr (MsRun) run = load_two_runs ();
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  guint described = 0;
  MsPlace place;

  for (guint32 item = 0; item < timeline->n_items; item++)
    if (ms_timeline_locate (timeline, item, &place))
      {
        g_autoptr (MsReport) report = run->format->describe (run, ms_ref (MS_REF_SLICE, item));

        described += report->title != NULL && report->items->len > 0;
      }
  g_assert_cmpuint (described, ==, 10);
}

static void
test_objects (void)
{
  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json (
      "old.json", "{'version': 1, 'tasks': [{'fanout': [4294967297], 'task_id': 7, 'func_id': 26, 'core_id': "
                  "0, 'core_type': 'aic', 'start_time_us': 0.1, 'end_time_us': 1.1004, 'dispatch_time_us': "
                  "0, 'finish_time_us': 2},"
                  " {'task_id': 4294967297, 'func_id': -1, 'core_id': 5, 'core_type': 'aiv', "
                  "'start_time_us': 3, 'end_time_us': 4}]}"));

  ms_test_assert_report (run, "info",
                         "{'shape': 'objects', 'level': 2, 'clock_freq_hz': null, 'edges': 1, 'lanes': "
                         "[{'pid': 3}, {'first': 'func_26_aa(t7)'}, {'first': 'task(r1t1)'}]}");
  ms_test_assert_report (run, "critical-path", "{'runs': [{'static_us': 2, 'stall_us': 1.9}]}");
}

static void
test_host_records_precede_the_device (void)
{
  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json (
      RECORDS,
      "{'aicore_tasks': [[0, 1, 1, 100, 110]], 'host_orchestrator_phases': [[{'task_id': 1, 'start_host_ns': "
      "7000, 'end_host_ns': 9000}]],"
      " 'host_device_uploads': [{'phase': 'graph', 'start_host_ns': 9000, 'end_host_ns': 12000}], " HEADER
      "}"));
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);

  g_assert_true (timeline->has_seam);
  g_assert_cmpint (timeline->start, ==, -5);
  g_assert_cmpint (timeline->end, ==, 10);
  g_assert_true (ms_test_has_notice (run, "deps.json"));
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "JSON", HEADER ", 'aicore_tasks': [[0, 1, 1" },
    { "level", "'chip_swimlane_level': 5, 'aicore_tasks': []" },
    { "clock_freq_hz", "'l2_swimlane_level': 1, 'aicore_tasks': []" },
    { "runtime", "'aicore_tasks': [], 'metadata': {'runtime': 'new'}" },
    { "columns", HEADER ", 'aicore_tasks': [[0, 1, 1, 5]]" },
    { "run_epoch", HEADER ", 'aicore_tasks': [[0, 1, 1, 5, 6, 0, -1]]" },
    { "run_epoch", HEADER ", 'aicore_tasks': [[0, 1, 1, 5, 6, 0, 1]], 'aicpu_tasks': [[0, 1, 4, 7]]" },
    { "duplicate", HEADER ", 'aicore_tasks': [[0, 1, 1, 5, 6], [0, 2, 1, 7, 8]]" },
    { "timing", HEADER ", 'aicore_tasks': [[0, 1, 1, 6, 5]]" },
    { "timing", HEADER ", 'aicore_tasks': [[0, 1, 1, 5, 6, 9]]" },
    { "timing", HEADER ", 'aicore_tasks': [[0, 1, 1, 5, 18446744073709551615]]" },
    { "aicpu_tasks", HEADER ", 'aicpu_tasks': [], 'scheduler_tasks': {'records': []}" },
    { "producer", HEADER ", 'scheduler_tasks': {'producer': 'gpu'}" },
    { "record_index",
      HEADER ", 'scheduler_records': {'streams': [{'records': [], 'metrics': [{'record_index': 0}]}]}" },
    { "orchestrator", HEADER ", 'aicpu_orchestrator_phases': [[{}]], 'host_orchestrator_phases': [[{}]]" },
    { "not recognised", "'name': 'package'" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    ms_test_assert_refused (ms_test_write_json ("bad.json", "{%s}", cases[i][1]), cases[i][0]);
}

static void
test_bad_companions_are_warnings (void)
{
  ms_test_write ("run/deps.json", "{\"edges\": [", -1);
  ms_test_write ("run/name_map.json", "[]", -1);
  ms_test_write_json ("run/swimlane-0/records_e3.json",
                      "{'aicore_tasks': [[2000000000, 1, 1, 5, 6]], " HEADER "}");

  g_autoptr (MsRun) run = ms_test_load (ms_test_path ("run"));

  g_assert_true (ms_test_has_notice (run, "cut off"));
  g_assert_true (ms_test_has_notice (run, "name map"));
  ms_test_assert_report (run, "info", "{'rows': 1, 'edges': null}");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/capture/rows", test_rows);
  g_test_add_func ("/capture/following-passes-barriers", test_following_passes_barriers);
  g_test_add_func ("/capture/every-bar-is-described", test_every_bar_is_described);
  g_test_add_func ("/capture/objects", test_objects);
  g_test_add_func ("/capture/host-records-precede-the-device", test_host_records_precede_the_device);
  g_test_add_func ("/capture/refusals", test_refusals);
  g_test_add_func ("/capture/bad-companions-are-warnings", test_bad_companions_are_warnings);
  return g_test_run ();
}
