#include "model/formats/trace-event/ms-trace.h"
#include "tests/model/formats/ms-test-shapes.h"

static MsRun *
load (const char *events)
{
  return ms_test_load (ms_test_write_json ("trace.json", "{'traceEvents': [%s]}", events));
}

static void
test_lanes (void)
{
  g_autoptr (MsRun) run =
      load ("{'ph': 'X', 'name': 'child', 'pid': 10, 'tid': '4', 'ts': '1712195498123456.002', 'dur': 0.003},"
            "{'ph': 'X', 'name': 'parent', 'pid': '10', 'tid': 4, 'ts': 1712195498123456, 'dur': 1e-2},"
            "{'ph': 'X', 'name': 'across', 'pid': 10, 'tid': 4, 'ts': 1712195498123456.008, 'dur': 0.004},"
            "{'ph': 'i', 'name': 'mark', 'pid': 10, 'tid': 4, 'ts': 1712195498123456.003},"
            "{'ph': 'B', 'pid': 9, 'tid': 1, 'ts': 1712195498123456.001},"
            "{'ph': 'C', 'name': 'memory', 'pid': 10, 'ts': 1712195498123456.004, 'args': {'heap': '1.5', "
            "'note': 'x', 'bad': NaN}},"
            "{'ph': 'b', 'name': 'io', 'pid': 10, 'id': 1, 'ts': 1712195498123456}, {'ph': 'e', 'id': 1, "
            "'ts': 1712195498123456.009},"
            "{'ph': 'b', 'name': 'io', 'pid': 10, 'id': 2, 'ts': 1712195498123456.001}, {'ph': 'e', 'id': 2, "
            "'ts': 1712195498123456.002},"
            "{'ph': 'i', 'name': 'vsync', 's': 'g', 'pid': 77, 'ts': 1712195498123456.005},"
            "{'ph': 'E', 'pid': 3, 'ts': 0}, {'ph': 'P', 'ts': 0}, {'ph': 'X'},"
            "{'ph': 'M', 'name': 'thread_name', 'pid': 10, 'tid': 4, 'args': {'name': 'main'}}");

  ms_test_assert_lanes (
      run,
      "Process 9/Thread 1: (unnamed) 1-12; Process 10/memory heap: 4=1.5; Process 10/main: parent 0-10 | "
      "child 2-5 | across 8-12 | mark 3-3; Process 10/io: io 0-9 | io 1-2; Whole trace/Instants: vsync 5-5");
  ms_test_assert_report (run, "info",
                         "{'format': 'chrome-json', 'events': 15, 'processes': 2, 'threads': 2, 'slices': 6, "
                         "'async_slices': 2, 'instants': 2, 'counters': 1, 'unfinished': 1, "
                         "'unmatched_ends': 1, 'overlapping': 1, 'ignored': 2, 'duration_ns': 12}");
  g_assert_cmpuint (run->notices->len, ==, 4);
  g_assert_true (ms_run_get_timeline (run, NULL, NULL)->unfinished[4]);
  ms_test_assert_stacks (
      ms_run_get_call_tree (
          run, &(MsCallScope){ .lanes = (guint8[]){ 0, 0, 1, 1, 0 }, .has_range = TRUE, 1, 4 }, NULL, NULL),
      "io 4, parent 1, parent;child 2");
}

static void
test_order (void)
{
  g_autoptr (MsRun) run =
      load ("{'ph': 'i', 'name': 'a', 'pid': 1, 'tid': 'x', 'ts': 0}, {'ph': 'i', 'name': 'b', 'pid': 1, "
            "'tid': 10, 'ts': 0}, {'ph': 'i', 'name': 'c', 'pid': 1, 'tid': 9, 'ts': 0}, {'ph': 'i', 'name': "
            "'d', 'pid': 2, 'ts': 0},"
            "{'ph': 'M', 'name': 'process_sort_index', 'pid': 2, 'args': {'sort_index': '-1'}}, {'ph': 'M', "
            "'name': 'process_name', 'pid': 2, 'args': {'name': 'old'}}, {'ph': 'M', 'name': 'process_name', "
            "'pid': 2, 'args': {'name': 'GPU'}}");

  ms_test_assert_lanes (run, "GPU/Thread 0: d 0-0; Process 1/Thread 9: c 0-0; Process 1/Thread 10: b 0-0; "
                             "Process 1/Thread x: a 0-0");
}

static void
test_flows (void)
{
  g_autoptr (MsRun) run =
      load ("{'ph': 'X', 'name': 'outer', 'ts': 0, 'dur': 10, 'bind_id': 7, 'flow_out': true}, {'ph': 'X', "
            "'name': 'launch', 'ts': 1, 'dur': 1},"
            "{'ph': 'X', 'name': 'busy', 'tid': 1, 'ts': 3, 'dur': 2}, {'ph': 'X', 'name': 'kernel', 'tid': "
            "1, 'ts': 6, 'dur': 2, 'bind_id': '7', 'flow_in': true},"
            "{'ph': 'f', 'id': 1, 'tid': 1, 'ts': 4}, {'ph': 's', 'id': 1, 'ts': 2},"
            "{'ph': 'f', 'id': 2, 'tid': 2, 'ts': 4, 'bp': 'e'}, {'ph': 's', 'id': 2, 'tid': 1, 'ts': 4}, "
            "{'ph': 't', 'id': 2, 'ts': 9}");
  g_autoptr (MsReport) report = run->format->describe (run, ms_ref (MS_REF_SLICE, 3));

  ms_test_assert_arrows (run, "outer@0>kernel@6000 launch@2000>kernel@6000 busy@4000>(flow)@4000");
  ms_test_assert_report (run, "info", "{'flows': 3, 'instants': 0, 'threads': 2}");
  g_assert_cmpuint (ms_run_follow (run, ms_ref (MS_REF_SLICE, 3), MS_UPSTREAM).index, ==, 0);
  g_assert_cmpuint (ms_run_follow (run, ms_ref (MS_REF_SLICE, 1), MS_DOWNSTREAM).index, ==, 3);
  g_assert_cmpuint (ms_report_find (report, "flows_in")->table->n_rows, ==, 2);
  g_assert_cmpint (ms_table_get_ref (ms_report_find (report, "flows_in")->table, 0).kind, ==, MS_REF_SLICE);
}

static void
test_args (void)
{
  g_autoptr (MsRun) run = load ("{'ph': 'B', 'name': 'Source', 'cat': 'a,b', 'ts': 0, 'args': {'detail': "
                                "'x.h', 'n': 1, 'in': {'shape': [1, 2,], 'loss': NaN}}},"
                                "{'ph': 'X', 'name': 'inner', 'ts': 1, 'dur': 3, 'args': 'a\ttab'}, {'ph': "
                                "'E', 'ts': 5, 'args': {'n': 2}}");
  g_autoptr (MsReport) report = run->format->describe (run, ms_ref (MS_REF_SLICE, 0));
  g_autoptr (GString) text = g_string_new (NULL);

  ms_run_append_label (run, ms_ref (MS_REF_SLICE, 0), text);
  g_assert_cmpstr (text->str, ==, "Source x.h");
  g_assert_true (ms_trace_append_args (ms_trace_get (run), 0, g_string_truncate (text, 0)));
  g_assert_cmpstr (text->str, ==, "{\"detail\":\"x.h\",\"in\":{\"shape\":[1,2],\"loss\":\"NaN\"},\"n\":2}");
  g_assert_true (ms_trace_append_args (ms_trace_get (run), 1, g_string_truncate (text, 0)));
  g_assert_cmpstr (text->str, ==, "\"a\\u0009tab\"");
  g_assert_cmpstr (ms_trace_get_category (ms_trace_get (run), 0), ==, "a,b");
  g_assert_cmpfloat (ms_test_get_field (report, "Self time").real, ==, 2);
  g_assert_cmpstr (ms_test_get_field (report, "in.shape").text, ==, "[1,2]");
  g_assert_cmpstr (ms_test_get_field (report, "n").text, ==, "2");
}

static void
test_deep_args (void)
{
  g_autofree char *openings = g_strnfill (300000, '[');
  g_autofree char *closings = g_strnfill (300000, ']');
  g_autoptr (MsRun) run = ms_test_load (
      ms_test_write_json ("t.json", "[{'ph': 'i', 'ts': 0, 'args': %s%s}]", openings, closings));
  g_autoptr (MsReport) report = run->format->describe (run, ms_ref (MS_REF_SLICE, 0));
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_true (ms_trace_append_args (ms_trace_get (run), 0, text));
  g_assert_cmpuint (text->len, ==, 600000);
  g_assert_true (g_str_has_suffix (ms_test_get_field (report, "[0][0][0][0][0][0][0][0]").text, "[…"));
}

static void
test_cut_anywhere (void)
{
  const char *first = "{'traceEvents': [{'ph': 'X', 'ts': 0, 'dur': 1}",
             *second = "{'ph': 'X', 'ts': 12, 'dur': 1, 'args': {'a': ['b', true]}}";
  g_autofree char *whole = g_strconcat (first, ", ", second, "], 'metadata': {'a': 1}}", NULL);
  gsize start = strlen (first) + 2, end = start + strlen (second);

  for (gsize length = strlen (first); length <= strlen (whole); length++)
    {
      g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("t.json", "%.*s", (int) length, whole));

      g_assert_cmpuint (ms_trace_get (run)->n_items, ==, length < end ? 1 : 2);
      g_assert_cmpint (ms_trace_get (run)->truncated, ==, length > start && length < end);
    }
}

static void
test_cut_gzip (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (GString) packed = g_string_new (NULL);

  for (int i = 0; i < 5000; i++)
    g_string_append_printf (text, "{\"ph\":\"i\",\"ts\":%d},", i);
  ms_test_gzip (packed, text->str, text->len - 3);

  g_autoptr (MsRun) run = ms_test_load (ms_test_write ("t.json.gz", packed->str, (gssize) packed->len - 4));

  ms_test_assert_report (run, "info", "{'instants': 4999, 'truncated': true}");
}

static void
test_properties (void)
{
  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json (
      "t.json",
      "{'device': {'name': 'A100'}, 'samples': [{}], 'stackFrames': {}, 'traceEvents': [{'ph': 'M'}]}"));
  g_autofree char *text = ms_test_write_report (run, "info", MS_REPORT_TEXT, NULL);

  g_assert_nonnull (strstr (text, "device.name"));
  g_assert_cmpuint (run->notices->len, ==, 1);
  g_assert_true (ms_test_has_notice (run, "“samples”"));
  ms_test_assert_lanes (run, "");
  ms_test_assert_report (run, "top", "{'total': 0, 'functions': []}");
}

static void
test_refusals (void)
{
  ms_test_assert_refused (ms_test_write_json ("t.json", "[{}]"), "no events");
  ms_test_assert_refused (ms_test_write_json ("t.json", "[{'ph': 'i', 'ts': 0},\n{'ph': 'i' 'ts': 1}]"),
                          "line 2");
  ms_test_assert_refused (
      ms_test_write_json ("t.json", "[{'ph': 'i', 'ts': -4e15}, {'ph': 'i', 'ts': 4e15}]"), "146 years");
}

static void
test_progress (void)
{
  g_autoptr (MsJob) job = ms_job_new ();
  g_autofree char *space = g_strnfill (1 << 20, ' ');
  g_autoptr (GPtrArray) sources = ms_discover (
      ms_test_write_json ("t.json", "{'traceEvents': [{'ph': 'M'}%s]}", space), (MsSearch){ 0 }, job, NULL);
  g_autoptr (MsRun) run = ms_source_load (sources->pdata[0], NULL, job, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (run);
  g_assert_cmpfloat (ms_job_get_fraction (job), ==, 1);
  ms_job_cancel (job);
  g_assert_null (ms_source_load (sources->pdata[0], NULL, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/trace-event/lanes", test_lanes);
  g_test_add_func ("/trace-event/order", test_order);
  g_test_add_func ("/trace-event/flows", test_flows);
  g_test_add_func ("/trace-event/args", test_args);
  g_test_add_func ("/trace-event/deep-args", test_deep_args);
  g_test_add_func ("/trace-event/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/trace-event/cut-gzip", test_cut_gzip);
  g_test_add_func ("/trace-event/properties", test_properties);
  g_test_add_func ("/trace-event/refusals", test_refusals);
  g_test_add_func ("/trace-event/progress", test_progress);
  return g_test_run ();
}
