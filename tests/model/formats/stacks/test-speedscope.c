#include "tests/model/formats/ms-test-shapes.h"

static const char *
write_profiles (const char *profiles)
{
  return ms_test_write_json ("p.json",
                             "{'profiles': [%s], 'activeProfileIndex': null, 'shared': {'frames': [{'name': "
                             "'a'}, {'name': 'b'}, {'name': 'c'}, {'name': 'b', 'line': 9}]}}",
                             profiles);
}

static void
test_sampled (void)
{
  g_autoptr (MsRun) run = ms_test_load (
      write_profiles ("{'type': 'sampled', 'name': 'one', 'unit': 'microseconds', 'startValue': 10, "
                      "'samples': [[0, 1.0], [0, 3], [0, 2], [], [0]], 'weights': [1, 2, 3, 4, 0.5]},"
                      "{'weights': [64], 'samples': [[2]], 'unit': 'bytes', 'type': 'sampled'},"
                      "{'type': 'sampled', 'name': 'two', 'unit': 'microseconds', 'startValue': 11, "
                      "'samples': [[1]], 'weights': [2]}"));
  g_autofree char *heap = ms_test_write_report (run, "top", MS_REPORT_JSON, "profile", "1", NULL);
  g_autoptr (MsReport) described = run->format->describe (run, ms_ref (MS_REF_SLICE, 1));

  ms_test_assert_report (run, "info",
                         "{'format': 'speedscope', 'frames': 4, 'repairs': 0, 'profiles': [{'name': 'one', "
                         "'unit': 'us', 'total': 6.5}, {'unit': 'bytes'}, {'total': 2}]}");
  ms_test_assert_stacks (ms_run_get_call_tree (run, NULL, NULL, NULL), "a 0.5, a;b 3, a;c 3, b 2");
  ms_test_assert_json (heap, "{'unit': 'bytes', 'total': 64}");
  ms_test_assert_lanes (run, "Profiles/one: a 0-6000 a 10000-10500 | b 0-3000 c 3000-6000; Profiles/two: b "
                             "1000-3000; Profiles in other units/Profile 1: c 0-10500");
  ms_test_assert_stacks (
      ms_run_get_call_tree (
          run, &(MsCallScope){ .lanes = (guint8[]){ 1, 0, 0 }, .has_range = TRUE, 2000, 4000 }, NULL, NULL),
      "a;b 1, a;c 1");
  g_assert_cmpstr (described->title, ==, "a");
  g_assert_cmpstr (ms_test_get_field (described, "Total").text, ==, "6.00 µs");
  g_assert_cmpstr (ms_test_get_field (described, "Self").text, ==, "0.00 µs");
}

static void
test_repairs (void)
{
  g_autoptr (MsRun) run = ms_test_load (write_profiles (
      "{'type': 'evented', 'name': 't', 'unit': 'nanoseconds', 'startValue': 0, 'endValue': 20, 'events': ["
      "{'type': 'O', 'frame': 0, 'at': 0}, {'type': 'O', 'frame': 1, 'at': 2}, {'type': 'O', 'frame': 2, "
      "'at': 1}, {'type': 'C', 'frame': 1, 'at': 5},"
      "{'type': 'C', 'frame': 2, 'at': 6}, {'type': 'O', 'frame': 1, 'at': 7}, {'type': 'C', 'frame': 1, "
      "'at': 8}, {'type': 'O', 'frame': 1, 'at': 8}]}"));

  ms_test_assert_report (run, "info", "{'repairs': 5}");
  g_assert_cmpuint (run->notices->len, ==, 4);
  ms_test_assert_lanes (run, "Profiles/t: a 0-20 | b 2-5 b 7-8 b 8-20 | c 2-5");
  ms_test_assert_stacks (ms_run_get_call_tree (run, NULL, NULL, NULL), "a 4, a;b 13, a;b;c 3");
}

static void
test_refusals (void)
{
  ms_test_assert_refused (write_profiles (""), "no profiles");
  ms_test_assert_refused (write_profiles ("{'type': 'heap'}"), "unknown “type”");
  ms_test_assert_refused (write_profiles ("{'type': 'sampled', 'samples': [[4]], 'weights': [1]}"),
                          "frame index 4");
  ms_test_assert_refused (write_profiles ("{'type': 'sampled', 'samples': [[-1]], 'weights': [1]}"),
                          "out of range");
  ms_test_assert_refused (write_profiles ("{'type': 'sampled', 'samples': [[0]], 'weights': [1, 2]}"),
                          "“weights” is 2");
  ms_test_assert_refused (write_profiles ("{'type': 'sampled', 'samples': [[0]], 'weights': [NaN]}"),
                          "line 1");
  ms_test_assert_refused (write_profiles ("{'type': 'evented', 'events': [{'type': 'O', 'frame': 0}]}"),
                          "“at”");
}

static void
test_huge_values (void)
{
  g_autoptr (MsRun) run = ms_test_load (
      write_profiles ("{'type': 'sampled', 'unit': 'seconds', 'samples': [[0]], 'weights': [1e30]}"));

  g_assert_cmpint (run->shapes, ==, MS_SHAPE_CALL_TREE);
  ms_test_assert_stacks (ms_run_get_call_tree (run, NULL, NULL, NULL), "a 1e+30");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/speedscope/sampled", test_sampled);
  g_test_add_func ("/speedscope/repairs", test_repairs);
  g_test_add_func ("/speedscope/refusals", test_refusals);
  g_test_add_func ("/speedscope/huge-values", test_huge_values);
  return g_test_run ();
}
