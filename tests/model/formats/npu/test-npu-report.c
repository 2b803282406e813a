#include "model/analysis/ms-highlight.h"
#include "model/analysis/ms-npu-reports.h"
#include "model/formats/npu/ms-flat-buffer.h"
#include "tests/support/ms-test.h"

#define EVENT(name, category, start, duration, rest) \
  "{'name':'" name "','cat':'" category "','ph':'X','ts':" #start ",'dur':" #duration rest "}"
#define THREAD(tid, name) "{'name':'thread_name','ph':'M','tid':" #tid ",'args':{'name':'" name "'}}"

static void
test_names (void)
{
  const char *path = ms_test_write (
      "report.txt",
      "Task(DMA): a?b/cluster_7?t_Add/t_a_b/t_/_cluster_1 Time(us): 1 Start(us): 0\n"
      "Task(SW): my Time(us): x?t_A/t_B/cluster_2/tile_0\tTime(us): 1\tCycles:3(4)\tStart(us): 1\n"
      "Task(DPU): old/cluster_1 Time(us): 2 Start(us): 2\n"
      "Task(DPU): old/cluster_1/variant_3 Time(us): 1 Start(us): 2\n"
      "Task(DPU): cut Time(us): 1\n",
      -1);
  g_autoptr (MsRun) run = ms_test_load (path);
  g_autofree char *tasks = ms_test_write_report (run, "npu-tasks", MS_REPORT_JSON, "variants", "", NULL);

  ms_test_assert_report (
      run, "layers",
      "{'layers':[{'name':'a?b/cluster_7','type':'Add'},{'name':'my Time(us): x','type':'B'},"
      "{'name':'old','type':'<unknown>','tasks':1,'dpu_us':2}]}");
  ms_test_assert_json (tasks, "{'tasks':[{'cluster':null},{'cluster':2,'active_cycles':3,'stall_cycles':4},"
                              "{'cluster':1,'variant':null},{'track':'DPU Variants','variant':3}]}");
  g_assert_true (ms_test_has_notice (run, "line 5"));
}

static void
assert_format (const char *json, const char *format)
{
  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("trace.json", "%s", json));

  g_assert_cmpstr (run->format->id, ==, format);
}

static void
test_recognition (void)
{
  g_autofree char *space = g_strnfill (100000, ' ');
  g_autofree char *late = g_strconcat ("{'traceEvents':[", space, EVENT ("a", "DMA", 0, 1, ""), "]}", NULL);

  assert_format ("[" EVENT ("a", "DMA", 0, 1, "") "," EVENT ("a", "Layer", 0, 1, "") "]", "npu-report");
  assert_format ("[" EVENT ("a", "DMA", 0, 1, "") "," EVENT ("b", "cpu", 0, 1, "") "]", "chrome-json");
  assert_format ("[" EVENT ("a", "Shave", 0, 1, "") "]", "chrome-json");
  assert_format ("{'traceEvents':[" EVENT ("a", "Shave", 0, 1, "") "],'taskStatistics':{}}", "npu-report");
  assert_format ("{'traceEvents':[" EVENT ("a", "cpu", 0, 1, "") "],'other':{'taskStatistics':{}}}",
                 "chrome-json");
  assert_format ("Parameters:\n  FPGA: 0\n\n{'traceEvents':[" EVENT ("a", "DMA", 0, 1, "") "]}",
                 "npu-report");
  assert_format (late, "npu-report");
  ms_test_assert_refused (ms_test_write ("banner.txt", "Parameters:\n  FPGA: 0\n", -1), "no report");
  ms_test_assert_refused (ms_test_write_json ("bad.json", "Parameters:\n\n{'traceEvents':\n[}"), "line 4");
}

static void
test_selecting (void)
{
  /* clang-format off */
  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("profiling.json", "{'traceEvents':["
    EVENT ("a?t_Conv", "DMA", 0, 1, ",'args':{'Total bytes:':'64'}") ","
    EVENT ("a?t_Conv", "DPU", 1, 1, ",'tid':1") ","
    EVENT ("a?t_Conv/variant_0", "DPU", 1, 1, ",'tid':2") ","
    EVENT ("b?t_Add", "DPU", 2, 1, ",'tid':1") ","
    EVENT ("c?t_Add", "DPU", 3, 1, ",'tid':1") ","
    EVENT ("b", "Layer", 2, 1, ",'args':{'Layer type':'Conv'}") ","
    THREAD (1, "DPU") "," THREAD (2, "DPU / Variants") "]}"));
  /* clang-format on */
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  MsRef bar = ms_ref (MS_REF_SLICE, ms_timeline_get_lane (timeline, 0)->rows[0].item[0]);
  g_autoptr (MsHighlight) layer = ms_highlight_new_for_ref (run, timeline, ms_run_widen (run, bar));
  g_autoptr (MsHighlight) type = ms_highlight_new_for_ref (run, timeline, ms_run_find (run, "Conv"));

  g_assert_cmpuint (layer->count, ==, 4);
  g_assert_cmpuint (type->count, ==, 6);
  g_assert_true (ms_ref_equal (ms_run_find (run, "c?t_Add"), ms_run_find (run, "t3")));
  g_assert_cmpint (ms_run_find (run, "t4").kind, ==, MS_REF_NONE);
  g_assert_cmpint (ms_npu_get_count_arg (&ms_npu_get (run)->tasks[0], "Total bytes").integer, ==, 64);
}

#define N_TICKS 60
#define N_LAYERS 3

/* Against one look at each tick. */
static void
check_statistics (MsRun *run)
{
  const MsNpu *npu = ms_npu_get (run);
  gint64 expected[MS_NPU_N_STATISTICS] = { 0 }, start = N_TICKS, end = 0, unhidden[N_LAYERS] = { 0 };

  for (guint32 i = 0; i < npu->n_tasks; i++)
    {
      start = MIN (start, npu->tasks[i].start);
      end = MAX (end, npu->tasks[i].end);
    }
  for (gint64 tick = start; tick < end; tick++)
    {
      gboolean busy[MS_NPU_N_ENGINES] = { 0 };
      guint32 first_copier = 0;

      for (guint32 i = npu->n_tasks; i-- > 0;)
        if (npu->tasks[i].start <= tick && tick < npu->tasks[i].end)
          {
            MsNpuEngine engine = ms_npu_get_track (npu, i)->engine;

            busy[engine] = TRUE;
            expected[MS_NPU_SUM + engine]++;
            first_copier = engine == MS_NPU_DMA ? npu->tasks[i].layer : first_copier;
          }

      gboolean dma = busy[MS_NPU_DMA], dpu = busy[MS_NPU_DPU], shave = busy[MS_NPU_SHAVE];

      for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
        expected[MS_NPU_BUSY + engine] += busy[engine];
      expected[MS_NPU_TOTAL]++;
      expected[dma || dpu || shave || busy[MS_NPU_M2I] ? MS_NPU_ANY_BUSY : MS_NPU_IDLE]++;
      expected[MS_NPU_DMA_AND_DPU] += dma && dpu;
      expected[MS_NPU_DMA_AND_SHAVE] += dma && shave;
      expected[MS_NPU_SHAVE_AND_DPU] += shave && dpu;
      expected[MS_NPU_SHAVE_WITHOUT_DPU] += shave && !dpu;
      expected[MS_NPU_DMA_UNHIDDEN] += dma && !dpu && !shave;
      unhidden[first_copier] += dma && !dpu && !shave;
    }
  g_assert_cmpmem (npu->statistics, sizeof expected, expected, sizeof expected);

  g_autoptr (MsReport) overview = ms_npu_overview_report (run);
  gboolean is_of_copying = FALSE;

  for (guint i = 0; i < overview->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (overview, i);

      if (item->kind == MS_ITEM_HEADING)
        is_of_copying = g_str_has_prefix (item->title, "Copying");
      else if (is_of_copying && item->kind == MS_ITEM_GAUGE)
        unhidden[item->ref.index] -= (gint64) (item->value.real * 1000 + 0.5);
    }
  for (guint layer = 0; layer < N_LAYERS; layer++)
    g_assert_cmpint (unhidden[layer], ==, 0);
}

static gboolean
is_lane_free (const MsNpu *npu, guint32 task, guint32 lane)
{
  for (guint32 i = 0; i < task; i++)
    if (npu->tasks[i].track == npu->tasks[task].track && npu->tasks[i].lane == lane
        && npu->tasks[i].end > npu->tasks[task].start)
      return FALSE;
  return TRUE;
}

static void
test_random_tasks (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 200; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      for (int count = g_rand_int_range (random, 1, 25); count > 0; count--)
        {
          const char *kind = ms_npu_engines[g_rand_int_range (random, 0, MS_NPU_N_ENGINES)].kind;
          int layer = g_rand_int_range (random, 0, N_LAYERS), duration = g_rand_int_range (random, 0, 12);

          g_string_append_printf (text, "Task(%s): l%d?/cluster_%d Time(us): 0.%03d Start(us): 0.%03d\n",
                                  kind, layer, count % 2, duration, g_rand_int_range (random, 0, N_TICKS));
        }

      g_autoptr (MsRun) run = ms_test_load (ms_test_write ("random.txt", text->str, -1));
      const MsNpu *npu = ms_npu_get (run);

      check_statistics (run);
      for (guint32 task = 0; task < npu->n_tasks; task++)
        {
          guint32 lane = 0;

          while (!is_lane_free (npu, task, lane))
            lane++;
          g_assert_cmpuint (npu->tasks[task].lane, ==, lane);
          g_assert_true (task == 0 || npu->tasks[task - 1].start < npu->tasks[task].start
                         || (npu->tasks[task - 1].start == npu->tasks[task].start
                             && strcmp (npu->tasks[task - 1].name, npu->tasks[task].name) <= 0));
        }
    }
}

/* A root whose only field is the string "ab", which ends where the buffer does. */
static const guint8 flat[] = { 12, 0, 0, 0, 6, 0, 8, 0, 4, 0, 0, 0,   8,
                               0,  0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 'a', 'b' };

static void
test_flat_buffer (void)
{
  for (gsize size = 1; size <= sizeof flat; size++)
    {
      g_autofree guint8 *bytes = g_memdup2 (flat, size);
      MsFlatBuffer buffer;
      gsize root = ms_flat_buffer_init (&buffer, bytes, size);

      g_assert_cmpint (ms_text_is (ms_flat_get_text (&buffer, root, 0), "ab"), ==, size == sizeof flat);
      g_assert_cmpint (ms_flat_get_number (&buffer, root, 1, 4, -1), ==, -1);
      g_assert_cmpint (buffer.is_damaged, ==, size < sizeof flat);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/npu/names", test_names);
  g_test_add_func ("/npu/recognition", test_recognition);
  g_test_add_func ("/npu/selecting", test_selecting);
  g_test_add_func ("/npu/random-tasks", test_random_tasks);
  g_test_add_func ("/npu/flat-buffer", test_flat_buffer);
  return g_test_run ();
}
