/* Nesting, pairing and the reading of events in pieces, against plain and slow ways of doing each. */

#include "model/formats/trace-event/ms-trace.h"
#include "tests/model/formats/ms-test-shapes.h"

#define N_SLICES 60

typedef struct
{
  int start, end, index;
} Slice;

static int
compare_slices (const void *left, const void *right)
{
  const Slice *a = left, *b = right;

  return a->start != b->start ? a->start - b->start
         : a->end != b->end   ? b->end - a->end
                              : a->index - b->index;
}

/* Sets @parents, by index, and returns the number of roots outside the first stack. */
static guint
nest_naively (Slice *slices, guint32 *parents)
{
  int stacks[N_SLICES][N_SLICES], depths[N_SLICES] = { 0 };
  guint n_overlapping = 0;

  qsort (slices, N_SLICES, sizeof *slices, compare_slices);
  for (int i = 0; i < N_SLICES; i++)
    {
      int chosen = -1, parent = -1;

      for (int lane = 0; lane < N_SLICES; lane++)
        {
          while (depths[lane] > 0 && slices[stacks[lane][depths[lane] - 1]].end <= slices[i].start)
            depths[lane]--;

          int top = depths[lane] > 0 ? stacks[lane][depths[lane] - 1] : -1;

          if (top > parent && slices[top].end >= slices[i].end)
            {
              parent = top;
              chosen = lane;
            }
        }
      if (chosen < 0)
        {
          for (chosen = 0; chosen < N_SLICES - 1 && depths[chosen] > 0;)
            chosen++;
          n_overlapping += chosen > 0;
        }
      parents[slices[i].index] = parent >= 0 ? (guint32) slices[parent].index : MS_NONE;
      stacks[chosen][depths[chosen]++] = i;
    }
  return n_overlapping;
}

static void
check_rows (const MsTimeline *timeline)
{
  const MsLane *lane = ms_timeline_get_lane (timeline, 0);

  g_assert_cmpuint (lane->n_slices, ==, N_SLICES);
  for (const MsSliceRow *row = lane->rows; row < lane->rows + lane->n_rows; row++)
    for (guint32 i = 1; i < row->len; i++)
      g_assert_cmpint (row->end[i - 1], <=, row->start[i]);
}

static void
check_random_slices (GRand *random, int span, int longest)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Slice slices[N_SLICES];
  guint32 parents[N_SLICES];

  for (int i = 0; i < N_SLICES; i++)
    {
      int start = g_rand_int_range (random, 0, span);

      slices[i] = (Slice){ start, start + g_rand_int_range (random, 0, longest), i };
      g_string_append_printf (text, "{'ph': 'X', 'name': 'n%d', 'ts': %d, 'dur': %d},", i % 5, start,
                              slices[i].end - start);
    }

  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("t.json", "[%s]", text->str));
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);
  MsCallScope scope = { .lanes = (guint8[]){ 1 }, .has_range = TRUE, span * 200, span * 800 };
  g_autoptr (MsCallTree) by_parents = ms_run_get_call_tree (run, &scope, NULL, NULL);
  g_autoptr (MsCallTree) by_rows = ms_timeline_build_call_tree (timeline, &scope, NULL, NULL);

  g_assert_cmpuint (ms_trace_get (run)->counts.overlapping, ==, nest_naively (slices, parents));
  for (int i = 0; i < N_SLICES; i++)
    g_assert_cmpuint (ms_trace_get (run)->items[i].parent, ==, parents[i]);
  check_rows (timeline);
  g_assert_cmpuint (by_parents->n_nodes, ==, by_rows->n_nodes);
  g_assert_cmpfloat (by_parents->total[MS_CALL_ROOT], ==, by_rows->total[MS_CALL_ROOT]);
}

static void
test_nesting (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 150; round++)
    check_random_slices (random, 10 + round * 2, 2 + round % 30);
}

static void
check_random_pairs (GRand *random)
{
  g_autoptr (GString) text = g_string_new (NULL);
  int names[N_SLICES], ends[N_SLICES], n_begun = 0;
  guint n_unmatched = 0;

  for (int time = 0; time < N_SLICES; time++)
    {
      gboolean begins = time == 0 || g_rand_boolean (random);
      int name = g_rand_int_range (random, 0, 3), innermost = -1, namesake = -1;

      g_string_append_printf (text, "{'ph': '%c', 'name': %d, 'id': 1, 'ts': %d},", begins ? 'b' : 'e', name,
                              time);
      for (int i = 0; i < n_begun; i++)
        if (ends[i] < 0)
          {
            innermost = i;
            namesake = names[i] == name ? i : namesake;
          }
      if (begins)
        {
          names[n_begun] = name;
          ends[n_begun++] = -1;
        }
      else if (innermost >= 0)
        ends[namesake >= 0 ? namesake : innermost] = time;
      else
        n_unmatched++;
    }

  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("t.json", "[%s]", text->str));
  const MsTrace *trace = ms_trace_get (run);

  g_assert_cmpuint (trace->counts.unmatched_ends, ==, n_unmatched);
  for (int i = 0; i < n_begun; i++)
    {
      g_assert_cmpint (trace->items[i].unfinished, ==, ends[i] < 0);
      g_assert_cmpint (trace->items[i].end, ==, ends[i] < 0 ? trace->duration : ends[i] * 1000);
    }
}

static void
test_async_pairs (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 50; round++)
    check_random_pairs (random);
}

/* Names, args and what follows the array all look like places where an event begins. */
static void
test_pieces (void)
{
  static const char *const args[] = { "{}", "{\"list\":[{\"ph\":\"X\",\"ts\":1},{\"ph\":\"X\",\"ts\":2},{}]}",
                                      "{\"text\":\"},{\"}" };
  static const char *const commas[] = { ",", " ,\r\n\t", ",{},", ",123456," };
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint count = 1; count < 30000; count *= 3)
    {
      guint n_numbers = 0;

      g_string_assign (text, "{\"traceEvents\":[");
      for (guint i = 0; i < count; i++)
        {
          int comma = g_rand_int_range (random, 0, G_N_ELEMENTS (commas));

          g_string_append_printf (text, "{\"ph\":\"X\",\"name\":\"},{%u\",\"args\":%s,\"ts\":%u,\"dur\":1}%s",
                                  i, args[i % 50 < 3 ? i % 50 : 0], i, commas[comma]);
          n_numbers += comma == 3;
        }
      g_string_append (text, "],\"other\":[{\"ph\":\"X\",\"ts\":1},{\"ph\":\"X\",\"ts\":2}]}");

      g_autoptr (MsRun) run = ms_test_load (ms_test_write ("t.json", text->str, -1));
      const MsTrace *trace = ms_trace_get (run);

      g_assert_cmpuint (trace->n_items, ==, count);
      g_assert_cmpuint (trace->counts.ignored, ==, n_numbers);
      for (guint i = 0; i < count; i++)
        {
          g_string_printf (found, "},{%u", i);
          g_assert_cmpstr (ms_string_pool_get (run->names, trace->items[i].name), ==, found->str);
          g_assert_cmpint (trace->items[i].start, ==, i * 1000);
          ms_trace_append_args (trace, i, g_string_truncate (found, 0));
          g_assert_cmpstr (found->str, ==, i % 50 == 1 || i % 50 == 2 ? args[i % 50] : "");
        }
    }
}

static void
test_deep_and_wide (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 100000; i++)
    g_string_append_printf (
        text,
        "{'ph':'X','name':'deep','ts':%d,'dur':%d},{'ph':'X','name':'stair','tid':1,'ts':%d,'dur':100000},",
        i, 200000 - 2 * i, i);

  g_autoptr (MsRun) run = ms_test_load (ms_test_write_json ("t.json", "[%s]", text->str));
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);

  ms_test_assert_report (run, "info", "{'overlapping': 99999}");
  ms_test_assert_report (
      run, "top",
      "{'functions': [{'name': 'stair'}, {'name': 'deep', 'self': 200000000, 'total': 200000000}]}");
  g_assert_cmpuint (ms_timeline_get_lane (timeline, 0)->n_rows, ==, 100000);
  g_assert_cmpuint (ms_timeline_get_lane (timeline, 1)->n_rows, ==, 100000);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/trace/nesting", test_nesting);
  g_test_add_func ("/trace/async-pairs", test_async_pairs);
  g_test_add_func ("/trace/pieces", test_pieces);
  g_test_add_func ("/trace/deep-and-wide", test_deep_and_wide);
  return g_test_run ();
}
