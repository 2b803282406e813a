#include "tests/support/ms-test.h"

#define N_NAMES 5

static MsStringPool *
new_names (void)
{
  MsStringPool *names = ms_string_pool_new ();

  for (char name[] = "a"; name[0] < 'a' + N_NAMES; name[0]++)
    ms_string_pool_intern (names, name, -1);
  return names;
}

/* Bursts of short slices between long ones and long gaps. */
static MsTimeline *
new_timeline (GRand *random, const MsStringPool *names, guint32 count)
{
  MsTimeline *timeline = ms_timeline_new (names, (MsClock){ .rate = 1e9 });
  g_autofree MsSlice *slices = g_new (MsSlice, count);
  gint64 now = -500;

  for (guint32 i = 0; i < count; i++)
    {
      now += g_rand_int_range (random, 0, g_rand_int_range (random, 0, 40) == 0 ? 900 : 3);
      slices[i] = (MsSlice){ .start = now,
                             .name = (guint32) g_rand_int_range (random, 0, N_NAMES),
                             .item = count - i };
      slices[i].end = now += g_rand_int_range (random, 0, g_rand_int_range (random, 0, 40) == 0 ? 900 : 5);
    }
  ms_timeline_add_group (timeline, 0, "empty", 0);
  ms_timeline_add_lane (timeline, 0, "empty");
  ms_timeline_add_group (timeline, 1, "group", 0);
  ms_lane_set_slices (ms_timeline_add_lane (timeline, 1, "lane"), slices, count);
  ms_timeline_finish (timeline);
  return timeline;
}

static void
check_span (const MsSliceRow *row, const MsSpan *at, guint32 first, gint64 grain)
{
  guint32 last = first + (1u << (at->level * MS_SUMMARY_SHIFT)) - 1, longest = first;
  gint64 covered = 0, extent = at->span.end - at->span.start;

  for (guint32 i = first; i <= last; i++)
    {
      covered += row->end[i] - row->start[i];
      longest = row->end[i] - row->start[i] > row->end[longest] - row->start[longest] ? i : longest;
    }
  g_assert_cmpint (at->span.start, ==, row->start[first]);
  g_assert_cmpint (at->span.end, ==, row->end[last]);
  g_assert_cmpuint (at->span.name, ==, row->name[longest]);
  g_assert_cmpfloat_with_epsilon (at->span.busy * (double) extent, (double) covered,
                                  0.01 + 1e-6 * (double) extent);
  g_assert_true (at->level == 0 || extent <= grain);
}

static void
test_walk_covers_each_slice_once (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (MsStringPool) names = new_names ();

  for (int round = 0; round < 200; round++)
    {
      g_autoptr (MsTimeline) timeline =
          new_timeline (random, names, (guint32) g_rand_int_range (random, 1, 3000));
      const MsSliceRow *row = ms_timeline_get_lane (timeline, 0)->rows;
      gint64 from = g_rand_int_range (random, -600, (int) timeline->end + 2),
             until = from + g_rand_int_range (random, 0, 50000), grain = 1 << round % 16;
      guint32 next = 0, steps = 0;
      MsRowWalk walk;
      MsSpan at;

      while (next < row->len && row->end[next] < from)
        next++;
      for (ms_row_walk_init (&walk, row, from, until, grain); ms_row_walk_next (&walk, &at); steps++)
        {
          check_span (row, &at, next, grain);
          next += 1u << (at.level * MS_SUMMARY_SHIFT);
        }
      g_assert_true (next == row->len || row->start[next] > until);
      g_assert_cmpint (steps, <=, 30 * ((until - from) / grain + 2));
    }
}

static void
test_items_and_occupancy (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  g_autoptr (MsStringPool) names = new_names ();
  g_autoptr (MsTimeline) timeline = new_timeline (random, names, 5000);
  const MsSliceRow *row = ms_timeline_get_lane (timeline, 0)->rows;
  double extent = (double) (timeline->end - timeline->start), busy = 0;
  MsPlace place;

  g_assert_cmpuint (timeline->groups->len, ==, 1);
  g_assert_false (ms_timeline_locate (timeline, 0, &place));
  for (guint32 i = 0; i < row->len; i++)
    {
      g_assert_true (ms_timeline_locate (timeline, row->item[i], &place));
      g_assert_cmpuint (place.index, ==, i);
      busy += (double) (row->end[i] - row->start[i]);
    }
  for (guint count = 10; count <= 10000; count *= 10)
    {
      g_autofree float *levels = g_new (float, count);
      double total = 0;

      ms_timeline_sample_occupancy (timeline, MS_NONE, (double) timeline->start, extent / count, levels,
                                    count);
      for (guint i = 0; i < count; i++)
        total += levels[i] * extent / count;
      g_assert_cmpfloat_with_epsilon (total, busy, busy * 1e-4);
    }
}

static void
test_packing_takes_the_lowest_free_row (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 100; round++)
    {
      MsSlice slices[200];
      gint64 free_at[G_N_ELEMENTS (slices)] = { 0 };

      for (gsize i = 0; i < G_N_ELEMENTS (slices); i++)
        {
          slices[i] = (MsSlice){ .start = g_rand_int_range (random, 0, 300) };
          slices[i].end = slices[i].start + g_rand_int_range (random, 0, 2 + 3 * round);
        }
      ms_slices_sort (slices, G_N_ELEMENTS (slices));
      ms_slices_pack (slices, G_N_ELEMENTS (slices));
      for (gsize i = 0; i < G_N_ELEMENTS (slices); i++)
        {
          guint32 row = 0;

          g_assert_true (i == 0 || slices[i - 1].start < slices[i].start
                         || (slices[i - 1].start == slices[i].start && slices[i - 1].end >= slices[i].end));
          while (free_at[row] > slices[i].start)
            row++;
          g_assert_cmpuint (slices[i].row, ==, row);
          free_at[row] = slices[i].end;
        }
    }
}

static void
test_counter_extremes (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  const int count = 1500;
  gint64 *time = g_new (gint64, count);
  double *value = g_new (double, count);

  for (int i = 0; i < count; i++)
    {
      time[i] = g_rand_int_range (random, 0, 4000);
      value[i] = g_rand_double_range (random, -9, 9);
    }

  MsCounter *counter = ms_counter_new (time, value, count);

  for (int round = 0; round < 2000; round++)
    {
      guint32 first = (guint32) g_rand_int_range (random, 0, count), last = first;
      gint64 tick = ms_counter_get_time (counter, first) + g_rand_int_range (random, 0, 2 + 2 * round);
      MsExtremes expected = { 9, -9 };

      for (; last < counter->len && ms_counter_get_time (counter, last) <= tick; last++)
        expected = (MsExtremes){ MIN (expected.min, ms_counter_get_value (counter, last)),
                                 MAX (expected.max, ms_counter_get_value (counter, last)) };
      g_assert_cmpuint (ms_counter_seek (counter, first, tick), ==, last);
      g_assert_cmpfloat (ms_counter_get_extremes (counter, first, last).min, ==, expected.min);
      g_assert_cmpfloat (ms_counter_get_extremes (counter, first, last).max, ==, expected.max);
    }
  ms_counter_free (counter);
}

static void
test_counters_lose_nothing (void)
{
  static const gint64 times[][2] = { { -7, (gint64) G_MAXUINT32 - 7 }, { -7, (gint64) G_MAXUINT32 - 6 } };
  static const double values[][2] = { { 0.5, 16777216 }, { 0.5, 16777217 }, { 0.1, 1 }, { 1e300, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (times) * G_N_ELEMENTS (values); i++)
    {
      const gint64 *time = times[i % 2];
      const double *value = values[i / 2];
      MsCounter *counter =
          ms_counter_new (g_memdup2 (time, sizeof times[0]), g_memdup2 (value, sizeof values[0]), 2);

      for (guint32 k = 0; k < 2; k++)
        {
          g_assert_cmpint (ms_counter_get_time (counter, k), ==, time[k]);
          g_assert_cmpfloat (ms_counter_get_value (counter, k), ==, value[k]);
          g_assert_cmpuint (ms_counter_seek (counter, 0, time[k] - 1), ==, k);
          g_assert_cmpuint (ms_counter_seek (counter, 0, time[k]), ==, k + 1);
        }
      g_assert_cmpuint (ms_counter_seek (counter, 0, G_MAXINT64), ==, 2);
      ms_counter_free (counter);
    }
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/timeline/walk-covers-each-slice-once", test_walk_covers_each_slice_once);
  g_test_add_func ("/timeline/items-and-occupancy", test_items_and_occupancy);
  g_test_add_func ("/timeline/packing-takes-the-lowest-free-row", test_packing_takes_the_lowest_free_row);
  g_test_add_func ("/timeline/counter-extremes", test_counter_extremes);
  g_test_add_func ("/timeline/counters-lose-nothing", test_counters_lose_nothing);
  return g_test_run ();
}
